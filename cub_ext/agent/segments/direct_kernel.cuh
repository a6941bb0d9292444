// Segmented reductions in which warps take segments by their numbers, without a line. See docs/design-segments.md.
#pragma once

#include <cub_ext/agent/segments/problems/reduce.cuh>
#include <cub_ext/tile/ranks.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Problem>
struct direct_memory : line_memory<Problem> {
  uninitialized<typename Problem::accumulator>
      totals[Problem::is_unstaged ? Problem::shape.warps * most_direct_strips : warp_threads];
  std::int64_t group_items[most_few_segments / line_group];
  std::int64_t segments;
};

/// These kernels have no memory but the shared.
template <class Problem>
inline constexpr bool can_take_directly = Problem::chunks::are_small && fits_in_shared<direct_memory<Problem>>;

/// Whether every block reads all offsets of so few segments. That is quicker than hearing from block 0 that none is
/// long.
template <class Problem>
CUB_EXT_DEVICE bool all_blocks_look(int segments) {
  return segments <= Problem::shape.threads() * segments_per_lane;
}

/// Each warp of a `block` takes `each` consecutive segments. If that is zero, they take one together.
template <class Problem, class Warp>
CUB_EXT_DEVICE void take_segments(Problem& problem, Warp& warp, int own, direct_memory<Problem>& memory,
                                  std::int64_t block, int each, std::int64_t segments) {
  constexpr int warps = Problem::shape.warps;
  const typename Problem::team team{each == 0 ? warps : 1, each == 0 ? own : 0, memory.totals};
  std::int64_t first = each == 0 ? block : (block * warps + own) * each;
  const std::int64_t end = smaller(first + larger(each, 1), segments);
#pragma unroll 1
  for (; first < end; first += warp_threads)
    problem.reduce_directly(warp, memory.stages[own], team, first,
                            smaller(static_cast<int>(end - first), warp_threads));
}

/// For segments of one size. Where several blocks share one, each takes a piece of `most_direct` items.
template <class Problem, class Memory = direct_memory<Problem>>
__global__ void CUB_EXT_BOUNDS(Problem::shape.threads(), (resident_line_blocks<Problem, Memory>))
    equal_segments_kernel(Problem problem, int each, int blocks_each) {
  Memory& memory = detail::block_memory<Memory>(nullptr);
  const int own = warp_in_block();
  copy_group<warp_threads, true> warp(lane_rank(), memory.load_barriers + own);
  wait_for_previous_grid();
  const std::int64_t segments = problem.line.size.get();
  if (blocks_each == 1) return detail::take_segments(problem, warp, own, memory, blockIdx.x, each, segments);

  const int segment = static_cast<int>(blockIdx.x) / blocks_each;
  const int piece = static_cast<int>(blockIdx.x) % blocks_each;
  if (segment >= segments) return;
  const std::int64_t length = problem.line.ends[0];
  const std::int64_t rank = std::int64_t{piece} * problem.most_direct;
  const auto count = static_cast<int>(smaller<std::int64_t>(length - rank, problem.most_direct));
  auto total = problem.fold_as_team(warp, memory.stages[own], {Problem::shape.warps, own, memory.totals},
                                    segment * length, rank, count);
  if (own > 0) return;
  const bool has_root =
      problem.pieces.add(total.value, segment * blocks_each, piece, blocks_each, problem.reduction.op, warp.rank);
  if (has_root && warp.rank == 0) problem.reduction.put(segment, total);
}

CUB_EXT_DETAIL_END
