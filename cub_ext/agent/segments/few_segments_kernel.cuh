// Reduces a few segments with offsets in one launch. Block 0 measures their line while the others take segments
// directly, and all then share out those that were too long for that. See docs/design-segments.md.
#pragma once

#include <cub_ext/agent/lookback/size_snapshot.cuh>
#include <cub_ext/agent/segments/direct_kernel.cuh>
#include <cub_ext/agent/segments/line_table.cuh>
#include <cub_ext/agent/segments/strip_teams.cuh>
#include <cub_ext/tile/ranks.cuh>

CUB_EXT_DETAIL_BEGIN

/// Has the members of `strip_teams`, for segments that pass through a stage. A block takes one, or a warp takes
/// several.
template <class Problem>
class chunk_teams {
  static constexpr int block_warps = Problem::shape.warps;
  static constexpr int chunk = Problem::chunks::items;

 public:
  CUB_EXT_DEVICE chunk_teams(Problem& problem, int block, int blocks, int /*own*/, int segments)
      : block_(block), segments_(segments), each_(segments <= blocks ? 0 : divide_up(segments, blocks * block_warps)) {
    if (each_ <= 1) return;
    first_begin_ = problem.line.begins[0];
    last_end_ = problem.line.ends[segments - 1];
  }

  CUB_EXT_DEVICE unsigned surely_direct() const { return most_direct(); }

  /// It estimates the mean length as if the segments were contiguous.
  CUB_EXT_DEVICE unsigned most_direct() const {
    if (each_ <= 1) return smaller(most_direct_chunks * (each_ == 0 ? block_warps : 1), warp_threads) * chunk;
    const auto usual = detail::length_between(first_begin_, last_end_) / (segments_ * chunk / most_direct_means);
    return larger(larger(most_direct_chunks / each_, 1), usual <= warp_threads ? static_cast<int>(usual) : 0) * chunk;
  }

  template <class Warp>
  CUB_EXT_DEVICE void take(Problem& problem, Warp& warp, int own, direct_memory<Problem>& memory) const {
    detail::take_segments(problem, warp, own, memory, block_, each_, segments_);
  }

 private:
  int block_, segments_, each_;
  value_of<decltype(Problem::line.begins)> first_begin_{};
  value_of<decltype(Problem::line.ends)> last_end_{};
};

/// The longest of a thread's share of the segments.
template <int Threads, class Line>
CUB_EXT_DEVICE auto find_longest(Line& line, int segments) {
  using begin_offset = value_of<decltype(line.begins)>;
  using end_offset = value_of<decltype(line.ends)>;
  length_type<begin_offset, end_offset> longest = 0;
  const auto look_at = [&](int segment) {
    const begin_offset begin = line.begins[segment];
    const end_offset end = line.ends[segment];
    longest = larger(longest, detail::length_between(begin, end));
  };
  if (segments <= Threads) {
    if (thread_rank() < segments) look_at(thread_rank());
    return longest;
  }
#pragma unroll 1
  for (int first = thread_rank(); first < segments; first += segments_per_lane * Threads) {
#pragma unroll
    for (int row = 0; row < segments_per_lane; ++row) look_at(smaller(first + row * Threads, segments - 1));
  }
  return longest;
}

/// Block 0 writes what the measuring pass would, but for the gaps.
template <int Warps, class Line, class Counters>
CUB_EXT_DEVICE void write_line(Line& line, int own, int lane, std::int64_t* group_items, int segments,
                               const Counters& counters) {
  cuda::std::plus<> plus;
#pragma unroll 1
  for (int first = own * line_group; first < segments; first += Warps * line_group) {
    const std::int64_t lane_items =
        detail::count_items<false>(line, first, lane, segments - first - 1, [](int, auto, auto) {});
    const std::int64_t total = detail::warp_reduce<warp_threads>(lane_items, plus, lane, warp_threads);
    if (lane == 0) group_items[first / line_group] = total;
  }
  __syncthreads();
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
  using teams = std::conditional_t<Problem::is_unstaged, strip_teams<Problem>, chunk_teams<Problem>>;
  teams takers(problem, static_cast<int>(blockIdx.x) - 1, static_cast<int>(gridDim.x) - 1, own, segments);

  // Invariant: all blocks have the same `most_direct`. Otherwise a segment could be taken twice, or never.
  const bool all_look = detail::all_blocks_look<Problem>(segments);
  const bool looks = all_look || blockIdx.x == 0;
  const auto longest = detail::find_longest<Problem::shape.threads()>(problem.line, looks ? segments : 0);
  problem.most_direct = takers.most_direct();
  bool has_long = looks && __syncthreads_count(longest > problem.most_direct) != 0;
  if (all_look && has_long) problem.most_direct = takers.surely_direct();
  if (blockIdx.x > 0) takers.take(problem, warp, own, memory);
  if (all_look && !has_long) return;

  // Invariant: a block that hears of long segments sees the line and the zeroed counters. Without either fence, it
  // could read what an earlier call left there.
  if (blockIdx.x == 0) {
    if (has_long) {
      detail::write_line<warps>(problem.line, own, warp.rank, memory.group_items, segments, counters);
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
