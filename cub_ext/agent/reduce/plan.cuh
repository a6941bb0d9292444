// How a reduction cuts its input. That follows from types and the size alone, and so do its floating-point bits.
#pragma once

#include <cub_ext/agent/reduce/tuning.cuh>

CUB_EXT_DETAIL_BEGIN

/// A block takes a *part* of the input. Each of its warps takes `fills` times `lane_items` items for each lane.
struct reduction_plan {
  int lane_items;
  std::int64_t fills;
  bool has_short_lanes;  ///< They need no stage.
};

/// For items of `ItemBytes`, of which a lane takes at most `MostItems` at a time.
template <int ItemBytes, int AggregateBytes, int Warps, int MostItems, bool IsStriped>
struct reduction_planner {
  static constexpr int threads = Warps * warp_threads;

  /// A *section* is the parts whose totals one block gathers. The last such block also gathers the other sections'.
  static constexpr int parts_for_a_thread = gathered_by_a_thread(AggregateBytes);
  static constexpr int section_parts = threads * parts_for_a_thread;
  static constexpr int most_parts =
      smaller(most_sections(AggregateBytes), warp_threads* parts_for_a_thread) * section_parts;

  /// A staged lane has an odd number of steps, so that lanes read their vectors without bank conflicts. Or it has a
  /// smaller power of two of items, so that it has whole vectors or none.
  static constexpr int step = MostItems & -MostItems;

  /// Narrow items would take too many loads without a stage, and a guest has room for only three vectors in a lane.
  static constexpr bool is_narrow = ItemBytes < 4;
  static constexpr int most_lone_items = is_narrow ? 3 * step : larger(most_lone_lane_bytes / ItemBytes, 1);
  static constexpr int least_items = larger(least_lane_bytes / ItemBytes, 1);
  static constexpr int most_usual_fills = usual_fills(IsStriped, AggregateBytes);
  static constexpr bool has_short_lone_lanes = !is_narrow && ItemBytes <= most_lone_lane_bytes;
  static constexpr std::int64_t most_lone_size = std::int64_t{threads} * most_lone_items;

  static CUB_EXT_HOST_DEVICE reduction_plan plan(std::int64_t size) {
    constexpr int growing_lanes = threads * smaller(parts_before_lanes_grow, most_parts);
    if (size <= most_lone_size) return lone_plan(static_cast<int>(size));
    if (size > std::int64_t{growing_lanes} * MostItems) {
      const std::int64_t whole_fills = (size - 1) / (threads * MostItems);
      const auto usual = smaller<std::int64_t>(whole_fills / parts_before_fills, most_usual_fills);
      return {MostItems, larger(usual, whole_fills / most_parts + 1), false};
    }
    const int wanted = round_up(divide_up(static_cast<int>(size), growing_lanes), least_items);
    return plan_for_lanes(wanted, !is_narrow && wanted * ItemBytes <= most_unstaged_lane_bytes);
  }

  static CUB_EXT_HOST_DEVICE reduction_plan lone_plan(int size) {
    return plan_for_lanes(larger(divide_up(size, threads), 1), has_short_lone_lanes);
  }

  static CUB_EXT_HOST_DEVICE reduction_plan plan_for_lanes(int wanted, bool is_short) {
    if (IsStriped || is_short) return {wanted, 1, is_short};
    if (wanted < step) return {1 << detail::bit_width(wanted - 1), 1, false};
    return {smaller((divide_up(wanted, step) | 1) * step, MostItems), 1, false};
  }

  static CUB_EXT_HOST_DEVICE std::int64_t part_items(const reduction_plan& plan) {
    return plan.fills * plan.lane_items * threads;
  }

  static CUB_EXT_HOST_DEVICE int parts(std::int64_t size) {
    return size == 0 ? 0 : static_cast<int>((size - 1) / part_items(plan(size)) + 1);
  }

  /// For any size up to `capacity`.
  static int parts_at_most(std::int64_t capacity) {
    if (capacity <= most_lone_size) return 1;
    const std::int64_t while_lanes_grow = smaller<std::int64_t>((capacity - 1) / threads + 1, parts_before_lanes_grow);
    const std::int64_t afterwards = (capacity - 1) / (threads * MostItems) + 1;
    return static_cast<int>(smaller<std::int64_t>(larger(while_lanes_grow, afterwards), most_parts));
  }
};

CUB_EXT_DETAIL_END
