// Top-k in one read: a sample gives a bound, a filter keeps what lies within it, and a block selects among those.
// Short segments need only the last. See docs/design-sort.md.
#pragma once

#include <cub_ext/agent/top_k/selection.cuh>
#include <cub_ext/tile/kernel_chain.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

enum class selection_step : std::uint8_t { find_bounds, finish };

/// A block takes one segment at a time.
template <class Problem>
__global__ void __launch_bounds__(smaller(most_select_threads, most_block_threads<true>))
    select_kernel(Problem problem, select_work<typename Problem::candidate> work, selection_step step) {
  detail::follow_previous_kernel(step == selection_step::finish && !work.is_sorted_after);
  shared_carver carver{dynamic_shared()};
  const select_layout<typename Problem::candidate> memory(carver, block_threads(), work.ranked);
  for (std::int64_t segment = blockIdx.x; segment < work.segments; segment += gridDim.x) {
    segment_selection<Problem> selection(problem, work, memory, segment);
    if (step == selection_step::find_bounds) {
      selection.find_bounds();
    } else {
      selection.finish();
    }
  }
}

/// One multiprocessor takes two cycles for each scattered read, so a long segment is sampled by many. A warp keeps the
/// least of its group of samples. The few least of all seldom share a group, since their places are independent.
template <class Problem>
__global__ void __launch_bounds__(filter_threads)
    draw_groups_kernel(Problem problem, select_work<typename Problem::candidate> work) {
  follow_previous_kernel();
  const int group = static_cast<int>(blockIdx.x) * block_warps() + warp_rank();
  const std::int64_t size = problem.sizes.at(0);
  const std::int64_t samples = size / work.stretch;
  const std::uint64_t seed = std::uint64_t{unforeseeable_number()} << 32;
  auto keys = problem.keys.input(0);
  auto least = detail::complement(typename Problem::candidate{});
  const auto offer = [&](const auto& other) { least = other < least ? other : least; };
#pragma unroll 4
  for (int sample = lane_rank() * sample_groups + group; sample < samples; sample += warp_threads * sample_groups) {
    const std::uint64_t noise = noise_of(seed + sample);
    const auto position =
        static_cast<std::int64_t>(static_cast<double>(noise >> 12) * 0x1p-52 * static_cast<double>(size));
    offer(problem.candidate_of(keys[position], position));
  }
  for (int flip = 1; flip < warp_threads; flip *= 2) offer(detail::shuffle_xor(least, flip));
  if (lane_rank() == 0) work.candidates[group] = least;
}

/// A mask of the rows that may lie within the bound. They all get the first one's position, so only keys are compared.
template <class Problem, class Keys, int Rows>
CUB_EXT_DEVICE unsigned possible_rows(Problem& problem, Keys keys, const candidate_rows<Rows>& rows,
                                      const typename Problem::candidate& bound) {
  const std::int64_t first = rows.index(0);
  uninitialized<typename Problem::key> items[Rows] = {};
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    if (rows.has(row)) items[row].set(keys[first + row * warp_threads]);
  }
  unsigned possible = 0;
#pragma unroll
  for (int row = 0; row < Rows; ++row)
    possible |= bound < problem.candidate_of(items[row].get(), first) ? 0 : 1U << row;
  return possible & ((1U << divide_up(larger(rows.end - rows.first, 0), warp_threads)) - 1);
}

/// Each segment has `parts` blocks.
template <class Problem>
__global__ void CUB_EXT_BOUNDS(filter_threads, 4)
    filter_kernel(Problem problem, select_work<typename Problem::candidate> work, int parts) {
  using candidate = typename Problem::candidate;
  constexpr int tile_rows = detail::filter_rows(Problem::key_bits);
  constexpr int tile_items = filter_threads * tile_rows;
  follow_previous_kernel();
  auto& shared = *reinterpret_cast<select_memory<candidate>*>(dynamic_shared());
  const std::int64_t segment = blockIdx.x / parts;
  const std::int64_t size = problem.sizes.at(segment);
  const std::int64_t k = smaller(problem.ks.at(segment), size);
  const candidate sure = work.bounds[2 * segment];
  const candidate bound = work.bounds[2 * segment + 1];
  auto keys = problem.keys.input(segment);
  for (std::int64_t tile = blockIdx.x % parts; tile * tile_items < size; tile += parts) {
    const candidate_rows<tile_rows> rows(tile * tile_items, size);
    const auto candidate_at = [&](int row) { return problem.candidate_of(keys[rows.index(row)], rows.index(row)); };
    unsigned kept = 0;
    unsigned written = 0;
#pragma unroll 1
    for (unsigned rest = detail::possible_rows(problem, keys, rows, bound); rest != 0; rest &= rest - 1) {
      const int row = __ffs(static_cast<int>(rest)) - 1;
      const candidate own = candidate_at(row);
      written |= own < sure ? 1U << row : 0;
      kept |= own < sure || bound < own ? 0 : 1U << row;
    }
    detail::append_rows(shared, kept, work.counts + segment, [&](std::int64_t rank, int row) {
      if (rank < work.room) work.candidates[segment * work.room + rank] = candidate_at(row);
    });
    if (work.needs_order()) continue;
    detail::append_rows(shared, written, work.written + segment, [&](std::int64_t rank, int row) {
      if (rank < k) problem.write(segment, rank, candidate_at(row));
    });
  }
}

/// For the for-each kernel: fills each segment's outputs from its sorted candidates.
template <class Problem>
struct write_top_k {
  Problem problem;
  select_work<typename Problem::candidate> work;
  std::int64_t most_each;

  CUB_EXT_DEVICE void visit(std::int64_t index) {
    const std::int64_t segment = index / most_each;
    const std::int64_t place = index - segment * most_each;
    const std::int64_t rank = place + static_cast<std::int64_t>(work.written[segment]);
    if (rank < smaller(problem.ks.at(segment), problem.sizes.at(segment)))
      problem.write(segment, rank, work.candidates[segment * work.room + place]);
  }
};

CUB_EXT_DETAIL_END
