// The kernel for a line, whose length only the device knows, and what a problem must have to run on it. Warps take its
// spans in turn, and wait for no other warp. See docs/design-merge.md.
#pragma once

#include <cub_ext/agent/merge_path/line.cuh>
#include <cub_ext/tile/search.cuh>

CUB_EXT_DETAIL_BEGIN

struct line_plan {
  std::int64_t places;  ///< How much of the line has work.
  std::int64_t span_places;
};

template <class Problem>
struct line_problem_contract {
  CUB_EXT_REQUIRE_MEMBER(Problem, void, line);
  static_assert(holds<line_contract<decltype(Problem::line)>>);
  CUB_EXT_REQUIRE_MEMBER(Problem, tile_shape, shape);
  /// The memory that a warp works in.
  CUB_EXT_REQUIRE_TYPE(Problem, stage);

  static const std::int64_t places, groups;
  static const int warps;
  static copy_group<warp_threads, true> warp;
  static typename Problem::stage staged;
  static const group_part part;

  /// Each thread calls this once, with the size of the line and of the grid.
  CUB_EXT_REQUIRE_MEMBER(Problem, line_plan, plan(places, groups, warps));
  /// A whole warp calls this for each group that reaches into one of its spans.
  CUB_EXT_REQUIRE_MEMBER(Problem, void, visit(warp, staged, part));
};

template <class Problem>
struct line_memory {
  static_assert(holds<line_problem_contract<Problem>>);

  typename Problem::stage stages[Problem::shape.warps];
  std::uint64_t load_barriers[Problem::shape.warps];
};

template <class Problem, class Memory = line_memory<Problem>>
__global__ void __launch_bounds__(Problem::shape.threads(), Problem::shape.resident.blocks_of(shared_bytes_for<Memory>))
    line_kernel(Problem problem, Memory* spill) {
  wait_for_previous_grid();
  auto& line = problem.line;
  const std::int64_t segments = line.open();
  if (segments == 0) return;
  const auto groups = divide_up<std::int64_t>(segments, line_group);
  const std::int64_t places = line.place_of(groups);
  const auto warps = static_cast<int>(gridDim.x) * Problem::shape.warps;
  const line_plan plan = problem.plan(places, groups, warps);
  const float groups_per_place = static_cast<float>(groups) / static_cast<float>(places);

  Memory& memory = detail::block_memory(spill);
  const auto own = static_cast<int>(threadIdx.x / warp_threads);
  copy_group<warp_threads, fits_in_shared<Memory>> warp(lane_id(), memory.load_barriers + own);
  for (std::int64_t span = blockIdx.x * Problem::shape.warps + own; span * plan.span_places < plan.places;
       span += warps) {
    const std::int64_t begin = span * plan.span_places;
    const std::int64_t end = begin + plan.span_places;
    const auto even = static_cast<std::int64_t>(static_cast<float>(begin) * groups_per_place);
    std::int64_t group =
        detail::search_as_warp_near(even, 1, groups, warp.rank,
                                    [&](std::int64_t later) { return line.place_of(later) <= begin; }) -
        1;
    // Only unsorted offsets could put more groups in a span.
    const std::int64_t stop = smaller(groups, group + plan.span_places / line_group + 2);
    for (std::int64_t place = line.place_of(group); group < stop && place < end; ++group) {
      line.prefetch(warp, group);
      const std::int64_t next = line.place_of(group + 1);
      problem.visit(warp, memory.stages[own],
                    {span, group, larger<std::int64_t>(begin - place, 0), next <= end ? INT64_MAX : end - place,
                     static_cast<int>(smaller<std::int64_t>(segments - group * line_group, line_group))});
      place = next;
    }
  }
}

CUB_EXT_DETAIL_END
