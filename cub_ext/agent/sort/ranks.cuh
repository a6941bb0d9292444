// Ranks numbers by counting, for each, those that precede it. The work is quadratic, but spreads over the whole device
// and does not depend on the numbers. That makes it the quickest way for a few thousand.
#pragma once

#include <cub_ext/agent/sort/finish_tile.cuh>

CUB_EXT_DETAIL_BEGIN

/// Every block reads all numbers, and ranks the *row* of 32 that has the block's own index.
template <class Number>
class row_ranker {
  static constexpr int vector_numbers = vector_bytes / sizeof(Number);
  static constexpr int row_vectors = warp_threads / vector_numbers;

  struct alignas(vector_bytes) number_vector {
    Number numbers[vector_numbers];
  };

 public:
  CUB_EXT_HOST_DEVICE row_ranker(shared_carver& carver, int count)
      : count_(count),
        rows_(divide_up(count, warp_threads)),
        ranks_(carver.take<unsigned>(warp_threads)),
        vectors_(carver.take<number_vector>(rows_ * row_vectors)) {}

  static CUB_EXT_DEVICE int own_index() { return static_cast<int>(blockIdx.x) * warp_threads + lane_rank(); }

  CUB_EXT_DEVICE Number& operator[](int index) const { return reinterpret_cast<Number*>(vectors_)[index]; }

  /// The whole block calls this, and each thread gets the stable rank of its `own_index`.
  template <class NumberAt>
  CUB_EXT_DEVICE int rank(NumberAt number_at) const {
    load(number_at);
    if (warp_rank() == 0) ranks_[lane_rank()] = 0;
    __syncthreads();

    const auto own_row = static_cast<int>(blockIdx.x);
    const Number own = (*this)[own_index()];
    unsigned rank = 0;
    int row = warp_rank();
#pragma unroll 1
    for (; row < own_row; row += block_warps()) count_in_row(row, rank, [&](Number other) { return other <= own; });
    if (row == own_row) rank += __popc(__match_any_sync(all_lanes, own) & ((1U << lane_rank()) - 1));
#pragma unroll 1
    for (; row < rows_; row += block_warps()) count_in_row(row, rank, [&](Number other) { return other < own; });
    atomicAdd(ranks_ + lane_rank(), rank);
    __syncthreads();
    return static_cast<int>(ranks_[lane_rank()]);
  }

 private:
  /// The last row is filled up with numbers that precede none.
  template <class NumberAt>
  CUB_EXT_DEVICE void load(NumberAt number_at) const {
    constexpr int batch = 4;
#pragma unroll 1
    for (int first = thread_rank(); first < rows_ * warp_threads; first += batch * block_threads()) {
      Number found[batch];
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        const int index = first + step * block_threads();
        found[step] = index < count_ ? number_at(index) : ~Number{0};
      }
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        const int index = first + step * block_threads();
        if (index < rows_ * warp_threads) (*this)[index] = found[step];
      }
    }
  }

  template <class Counts>
  CUB_EXT_DEVICE void count_in_row(int row, unsigned& count, Counts counts) const {
#pragma unroll
    for (int vector = 0; vector < row_vectors; ++vector) {
      const number_vector others = vectors_[row * row_vectors + vector];
#pragma unroll
      for (const Number other : others.numbers) detail::add_in_place_if(counts(other), count, 1);
    }
  }

  int count_, rows_;
  unsigned* ranks_;
  number_vector* vectors_;
};

template <class Problem>
using ranker_of = row_ranker<typename Problem::order_type::projection>;

/// Its blocks leave room for another kernel's.
template <class Problem>
inline constexpr int ranking_threads = smaller(most_guest_finish_threads, Problem::most_threads);

/// Sorts from a buffer that is apart from the output, since blocks write while others still read.
template <class Problem, class Size>
__global__ void __launch_bounds__(ranking_threads<Problem>)
    rank_sort_kernel(Problem problem, column_buffer from, Size size) {
  follow_previous_kernel(/*is_last=*/true);
  const auto count = static_cast<int>(size.get());
  const int own = ranker_of<Problem>::own_index();
  if (own - lane_rank() >= count) return;
  const bool moves_item = warp_rank() == 0 && own < count;
  const auto keys = detail::view_of(problem.keys, from);
  uninitialized<typename Problem::key> key{};
  constexpr bool holds_value = Problem::values_type::staged_bytes > 0;
  [[maybe_unused]] uninitialized<std::conditional_t<holds_value, typename Problem::value, no_values>> value{};
  if (moves_item) {
    key.set(keys[own]);
    if constexpr (holds_value) value.set(detail::view_of(problem.values, from)[own]);
  }

  shared_carver carver{dynamic_shared()};
  const int rank =
      ranker_of<Problem>(carver, count).rank([&](int index) { return problem.order.project(keys[index]); });
  if (!moves_item) return;
  detail::view_of(problem.keys, column_buffer::output).write(rank, key.get());
  if constexpr (holds_value) {
    detail::view_of(problem.values, column_buffer::output).write(rank, value.get());
  } else if constexpr (Problem::has_values) {
    detail::view_of(problem.values, column_buffer::output).write(rank, detail::view_of(problem.values, from)[own]);
  }
}

/// Comes before that if the items are not apart. Each thread copies one to the spare buffer.
template <class Problem, class Size>
__global__ void __launch_bounds__(most_buckets) set_aside_kernel(Problem problem, column_buffer from, Size size) {
  follow_previous_kernel();
  const std::int64_t begin = blockIdx.x * blockDim.x;
  problem.copy({from, begin}, {column_buffer::spare, begin}, smaller<std::int64_t>(size.get() - begin, blockDim.x));
}

CUB_EXT_DETAIL_END
