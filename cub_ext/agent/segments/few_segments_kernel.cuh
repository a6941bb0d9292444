// Reduces a few segments with offsets in one launch. Block 0 measures their line while the others take segments
// directly, and all then share out those that were too long for that. See docs/design-segments.md.
#pragma once

#include <cub_ext/agent/lookback/size_snapshot.cuh>
#include <cub_ext/agent/segments/direct_kernel.cuh>
#include <cub_ext/agent/segments/line_table.cuh>
#include <cub_ext/tile/ranks.cuh>

CUB_EXT_DETAIL_BEGIN

/// The most chunks of a segment that is taken directly, for this `each` of `take_segments`. It estimates their mean as
/// if the segments were contiguous.
template <class Problem>
CUB_EXT_DEVICE int direct_chunks(Problem& problem, int segments, int each) {
  if (each <= 1) return smaller(most_direct_chunks * (each == 0 ? Problem::shape.warps : 1), warp_threads);
  const value_of<decltype(problem.line.begins)> begin = problem.line.begins[0];
  const value_of<decltype(problem.line.ends)> end = problem.line.ends[segments - 1];
  const auto usual = detail::length_between(begin, end) / (segments * Problem::chunks::items / most_direct_means);
  return larger(larger(most_direct_chunks / each, 1), usual <= warp_threads ? static_cast<int>(usual) : 0);
}

/// Returns whether any segment is too long to be taken directly. Block 0 also counts each group's items.
template <class Problem>
CUB_EXT_DEVICE bool find_long_segments(Problem& problem, int own, int lane, std::int64_t* group_items, int segments) {
  cuda::std::plus<> plus;
  bool is_long = false;
  const auto note = [&](int /*index*/, auto begin, auto end) {
    is_long |= detail::length_between(begin, end) > problem.most_direct;
  };
#pragma unroll 1
  for (int first = own * line_group; first < segments; first += Problem::shape.warps * line_group) {
    const std::int64_t items = detail::count_items<false>(problem.line, first, lane, segments - first - 1, note);
    if (blockIdx.x > 0) continue;
    const std::int64_t total = detail::warp_reduce<warp_threads>(items, plus, lane, warp_threads);
    if (lane == 0) group_items[first / line_group] = total;
  }
  return __syncthreads_count(is_long) != 0;
}

/// Block 0 writes what the measuring pass would, but for the gaps.
template <class Line, class Counters>
CUB_EXT_DEVICE void write_line(Line& line, const std::int64_t* group_items, int segments, const Counters& counters) {
  std::int64_t items = 0;
  if (threadIdx.x == 0) {
    *line.segments = segments;
    line.first_items[0] = 0;
  }
  for (int group = 0; group * line_group < segments; ++group) {
    items += group_items[group];
    if (threadIdx.x == 0) line.first_items[group + 1] = items;
  }
  const unsigned pairs = counters.pairs_before(segments, items);
  for (unsigned pair = threadIdx.x; pair < pairs; pair += blockDim.x) counters.pairs[pair] = {};
  __syncthreads();
}

/// The grid has at least two blocks, and they wait only for block 0.
template <class Problem, class Size, class Counters, class Memory = direct_memory<Problem>>
__global__ void CUB_EXT_BOUNDS(Problem::shape.threads(), (resident_line_blocks<Problem, Memory>))
    few_segments_kernel(Problem problem, Size size, size_snapshot<Size> snapshot, mailbox<bool>* verdicts,
                        mailbox_tag tag, Counters counters, unsigned* drawn) {
  constexpr int warps = Problem::shape.warps;
  Memory& memory = detail::block_memory<Memory>(nullptr);
  const int own = warp_in_block();
  copy_group<warp_threads, true> warp(lane_rank(), memory.load_barriers + own);
  wait_for_previous_grid();
  const auto segments = static_cast<int>(snapshot.get(size, memory.segments, blockDim.x, tag));
  const auto takers = static_cast<int>(gridDim.x) - 1;
  const int each = segments <= takers ? 0 : divide_up(segments, takers * warps);
  problem.most_direct = detail::direct_chunks(problem, segments, each) * Problem::chunks::items;

  // Where one round of loads reads all offsets, that is quicker than hearing from block 0 that none is long.
  bool has_long = true;
  const bool all_look = segments <= warps * line_group;
  if (all_look || blockIdx.x == 0)
    has_long = detail::find_long_segments(problem, own, warp.rank, memory.group_items, segments);
  if (blockIdx.x > 0) detail::take_segments(problem, warp, own, memory, blockIdx.x - 1, each, segments);
  if (all_look && !has_long) return;

  // Invariant: a block that hears of long segments sees the line and the zeroed counters. Without either fence, it
  // could read what an earlier call left there.
  if (blockIdx.x == 0) {
    if (has_long) {
      detail::write_line(problem.line, memory.group_items, segments, counters);
      memory_fence();
    }
    for (unsigned block = threadIdx.x + 1; block < gridDim.x; block += blockDim.x)
      verdicts[block].publish(has_long, tag);
  } else {
    has_long = threadIdx.x == blockDim.x - 1 && verdicts[blockIdx.x].receive(tag);
    if (has_long) memory_fence();
    has_long = __syncthreads_count(has_long) != 0;
  }
  if (has_long) detail::walk_line(problem, warp, own, memory.stages[own], drawn);
}

CUB_EXT_DETAIL_END
