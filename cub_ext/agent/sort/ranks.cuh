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

  static constexpr int tally_count = 2 * most_buckets;

  struct alignas(vector_bytes) number_vector {
    Number numbers[vector_numbers];
  };

 public:
  CUB_EXT_HOST_DEVICE row_ranker(shared_carver& carver, int count)
      : count_(count),
        rows_(divide_up(count, warp_threads)),
        ranks_(carver.take<unsigned>(warp_threads)),
        vectors_(
            carver.take<number_vector>(larger(rows_ * row_vectors, tally_count * bytes_of<unsigned> / vector_bytes))) {}

  static CUB_EXT_DEVICE int own_index() { return static_cast<int>(blockIdx.x) * warp_threads + lane_rank(); }

  CUB_EXT_DEVICE Number& operator[](int index) const { return reinterpret_cast<Number*>(vectors_)[index]; }

  /// The whole block calls this, and each thread gets the stable rank of its `own_index`.
  template <class NumberAt>
  CUB_EXT_DEVICE int rank(NumberAt number_at) const {
    read_all(number_at, [&](int index, Number number) { (*this)[index] = number; });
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

  /// The same for numbers below `digit_values`, which it tallies and does not compare. Only the first warp gets its
  /// ranks. Each digit has one tally for the rows before the block's own, and one for the rest.
  template <class DigitAt>
  CUB_EXT_DEVICE int rank_digits(DigitAt digit_at) const {
    constexpr int lane_tallies = tally_count / warp_threads;
    struct alignas(vector_bytes) lane_share {
      unsigned tallies[lane_tallies];
    };
    auto* const tallies = reinterpret_cast<unsigned*>(vectors_);
    const int own_begin = own_index() - lane_rank();
    for (int entry = thread_rank(); entry < tally_count; entry += block_threads()) tallies[entry] = 0;
    __syncthreads();
    read_all(digit_at, [&](int index, Number digit) {
      if (index - lane_rank() == own_begin) ranks_[lane_rank()] = static_cast<unsigned>(digit % digit_values);
      if (index < count_) atomicAdd(tallies + 2 * digit + (index < own_begin ? 0 : 1), 1U);
    });
    __syncthreads();
    if (warp_rank() > 0) return 0;

    const unsigned own = ranks_[lane_rank()];
    unsigned sum = 0;
    auto& stored = reinterpret_cast<lane_share*>(tallies)[lane_rank()];
    lane_share share = stored;
#pragma unroll
    for (unsigned& tally : share.tallies) {
      sum += tally;
      tally = sum;
    }
    stored = share;
    __syncwarp();
    const unsigned before = detail::warp_inclusive_scan(sum, cuda::std::plus<>{}, lane_rank()) - sum;
    const unsigned earlier_lanes = __shfl_sync(all_lanes, before, static_cast<int>(2 * own / lane_tallies));
    const int in_row = __popc(__match_any_sync(all_lanes, own) & ((1U << lane_rank()) - 1));
    return static_cast<int>(earlier_lanes + tallies[2 * own]) + in_row;
  }

 private:
  /// Calls `use(index, number)` for the thread's share of all rows. The last row is filled up with numbers that precede
  /// none.
  template <class NumberAt, class Use>
  CUB_EXT_DEVICE void read_all(NumberAt number_at, Use use) const {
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
        if (index < rows_ * warp_threads) use(index, found[step]);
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
  number_vector* vectors_;  ///< Or the tallies.
};

template <class Problem>
using ranker_of = row_ranker<typename Problem::order_type::projection>;

/// Its blocks leave room for another kernel's.
template <class Problem>
inline constexpr int ranking_threads = smaller(most_guest_finish_threads, Problem::most_threads);

/// Sorts from a buffer that is apart from the output, since blocks write while others still read. Only a sort by one
/// digit `Tallies`.
template <class Problem, class Size, bool Tallies>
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
  const ranker_of<Problem> ranker(carver, count);
  const auto number_at = [&](int index) { return problem.order.project(keys[index]); };
  int rank = 0;
  if constexpr (Tallies) {
    rank =
        ranker.rank_digits([&](int index) { return problem.order.digit(number_at(index), problem.order.begin_bit); });
  } else {
    rank = ranker.rank(number_at);
  }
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
