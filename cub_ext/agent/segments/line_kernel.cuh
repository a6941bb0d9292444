// The kernel for a line, whose length only the device knows, and what a problem must have to run on it. Warps take its
// spans in turn, and wait for no other warp. See docs/design-segments.md.
#pragma once

#include <cub_ext/agent/segments/line.cuh>
#include <cub_ext/tile/ranks.cuh>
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
  /// A constant, at least one: how many places each group has after its items.
  CUB_EXT_REQUIRE_MEMBER(Problem, int, padding);
  /// The memory that a warp works in.
  CUB_EXT_REQUIRE_TYPE(Problem, stage);

  static const std::int64_t places, groups;
  static const int warps;
  static copy_group<warp_threads, true> warp;
  static typename Problem::stage staged;
  static const group_part part;

  /// Each thread calls this once, with the size of the line and of the grid.
  CUB_EXT_REQUIRE_MEMBER(Problem, line_plan, plan(places, groups, warps));
  /// A whole warp calls this for each group of which one of its spans has an item, or the first place of padding.
  CUB_EXT_REQUIRE_MEMBER(Problem, void, visit(warp, staged, part));
};

template <class Problem>
struct line_memory {
  static_assert(holds<line_problem_contract<Problem>>);

  typename Problem::stage stages[Problem::shape.warps];
  std::uint64_t load_barriers[Problem::shape.warps];
};

/// The shuffle tells the compiler that all lanes take the same turns.
CUB_EXT_DEVICE int warp_in_block() { return detail::shuffle(static_cast<int>(threadIdx.x / warp_threads), 0); }

/// Warps draw all but their first span from the counter `drawn`, which starts at zero. Without one they take turns.
template <class Problem, class Warp>
CUB_EXT_DEVICE void walk_line(Problem& problem, Warp& warp, int own, typename Problem::stage& staged, unsigned* drawn) {
  constexpr int padding = Problem::padding;
  auto& line = problem.line;
  const std::int64_t segments = line.open();
  if (segments == 0) return;
  const auto groups = divide_up<std::int64_t>(segments, line_group);
  const std::int64_t origin = line.item_of(0);
  const std::int64_t places = line.item_of(groups) - origin + groups * padding;
  const auto warps = static_cast<int>(gridDim.x) * Problem::shape.warps;
  const line_plan plan = problem.plan(places, groups, warps);
  const float groups_per_place = static_cast<float>(groups) / static_cast<float>(places);

  const auto segments_in = [&](std::int64_t group) {
    return static_cast<int>(smaller<std::int64_t>(segments - group * line_group, line_group));
  };
  for (std::int64_t begin = (blockIdx.x * Problem::shape.warps + own) * plan.span_places; begin < plan.places;) {
    const auto even = static_cast<std::int64_t>(static_cast<float>(begin) * groups_per_place);
    const auto has_begun = [&](std::int64_t group) { return line.item_of(group) + group * padding <= origin + begin; };
    std::int64_t group = detail::search_as_warp_near(even, 1, groups, warp.rank, has_begun) - 1;
    // Only unsorted offsets could put more groups in a span.
    const std::int64_t stop = smaller(groups, group + plan.span_places / padding + 2);
    for (std::int64_t first_item = line.item_of(group); group < stop; ++group) {
      const std::int64_t place = first_item - origin + group * padding;
      const std::int64_t from = begin - place;
      if (from + plan.span_places <= 0) break;
      const std::int64_t items = line.item_of(group + 1) - first_item;
      // After a large group, L2 would have dropped them again.
      if (items <= most_items_before_prefetch && items + padding < from + plan.span_places && group + 1 < groups)
        detail::prefetch_offsets(warp, line, (group + 1) * line_group, segments_in(group + 1));
      if (from <= items) {
        problem.visit(warp, staged,
                      {group, segments_in(group), place, first_item, items, larger<std::int64_t>(from, 0),
                       from + plan.span_places});
      }
      first_item += items;
    }
    if (drawn == nullptr || plan.places <= warps * plan.span_places) {
      begin += warps * plan.span_places;
    } else {
      begin = (warps + detail::shuffle(warp.rank == 0 ? atomicAdd(drawn, 1U) : 0, 0)) * plan.span_places;
    }
  }
}

template <class Problem, class Memory>
inline constexpr int resident_line_blocks = Problem::shape.resident.blocks_of(shared_bytes_for<Memory>);

template <class Problem, class Memory = line_memory<Problem>>
__global__ void CUB_EXT_BOUNDS(Problem::shape.threads(), (resident_line_blocks<Problem, Memory>))
    line_kernel(Problem problem, unsigned* drawn, Memory* spill) {
  wait_for_previous_grid();
  Memory& memory = detail::block_memory(spill);
  const int own = warp_in_block();
  copy_group<warp_threads, fits_in_shared<Memory>> warp(lane_rank(), memory.load_barriers + own);
  detail::walk_line(problem, warp, own, memory.stages[own], drawn);
}

CUB_EXT_DETAIL_END
