// The plan of a top-k or of a list of ranks. `plan_selection` is the only place that decides which kernels they run.
#pragma once

#include <cub_ext/agent/top_k/lane_kernel.cuh>
#include <cub_ext/dispatch/filter_plan.cuh>

CUB_EXT_DETAIL_BEGIN

struct selection_plan {
  int lane_bits = 0;  ///< If positive, the only kernel is the one with a lane for each item.
  std::int64_t longest_for_warp = 0;
  group_plan warps, blocks;
  slot_table slot_list;  ///< Without its storage.
  filters_plan filters;

  bool claims_slots() const { return slot_list.least_size < INT64_MAX; }
};

template <class Problem>
class selection_planner {
  using order = typename Problem::order_type;
  using setting = selection_setting<order>;

 public:
  explicit selection_planner(const setting& given)
      : given_(given), request_(given.request), has_many_(given.are_many(given.request.segments)) {}

  selection_plan run() {
    if (order::is_numeric && request_.longest <= warp_threads && !request_.needs_bounds) {
      plan_.lane_bits = larger(detail::bit_width(larger<std::int64_t>(request_.longest - 1, 0)), least_lane_bits);
      return plan_;
    }
    const bool is_filtered = request_.longest > longest_unfiltered();
    if (is_filtered) {
      plan_slots();
      plan_.filters = filter_planner<Problem>(given_, plan_.slot_list).run();
    }
    if (!is_filtered || plan_.claims_slots()) plan_groups();
    return plan_;
  }

 private:
  /// Blocks of the largest size overlap their loads badly, so many segments are filtered sooner.
  std::int64_t longest_unfiltered() const {
    if (request_.shares_bound) return given_.thresholds.unit_items;
    const int held = has_many_ ? block_held_items<order> : held_items(block_held_items<order>, setting::most_threads);
    return smaller(larger(setting::most_threads * held, least_list_limit), given_.thresholds.unfiltered_items);
  }

  void plan_slots() {
    slot_table& table = plan_.slot_list;
    const std::int64_t most_slots = request_.is_ragged ? given_.thresholds.ragged_slots : INT_MAX;
    table.count = static_cast<int>(smaller(request_.segments, most_slots));
    table.units = table.count;
    if (request_.shares_bound) {
      table.unit_items = larger(longest_unfiltered(), divide_up(request_.longest, most_slots));
      table.least_size = table.unit_items;
      const auto whole = static_cast<int>(divide_up(request_.longest, table.unit_items));
      table.count = smaller(table.count, whole);
      table.units = whole + table.count;  // Each claim is rounded up.
    } else if (request_.segments > most_slots) {
      table.least_size = larger(longest_unfiltered() + 1, request_.longest / filtered_size_ratio);
    }
  }

  /// Where sizes differ, warps take the short segments and blocks the others.
  void plan_groups() {
    const bool is_mixed = request_.is_ragged && (has_many_ || plan_.claims_slots());
    const bool fits_warp = request_.longest <= warp_threads * held_items(warp_held_items<order>, warp_threads);
    if (is_mixed || (fits_warp && (has_many_ || detail::is_few(request_.most_k, warp_threads)))) plan_warps();
    if (request_.longest <= plan_.longest_for_warp) return;

    const bool is_large = large_k_ratio * request_.most_k > request_.longest;
    const int held = is_large ? block_held_items<order> : held_items(block_held_items<order>, setting::most_threads);
    const int limit = is_mixed && has_many_ ? most_ragged_threads : setting::most_threads;
    plan_.blocks = given_.plan_blocks(request_.segments, request_.longest, held, request_.ranked(), limit);
    if (is_mixed) plan_.blocks.grid.blocks = given_.device.multiprocessors * ragged_blocks;
  }

  void plan_warps() {
    constexpr std::int64_t most_items = most_warp_tiles * warp_threads * warp_held_items<order>;
    constexpr int alignment = alignof(warp_message<typename order::candidate>);
    plan_.longest_for_warp = smaller(smaller(request_.longest, most_items), plan_.slot_list.least_size - 1);
    group_plan& warps = plan_.warps;
    warps.room = setting::room_of(smaller(request_.ranked(), plan_.longest_for_warp), warp_threads);
    warps.group_bytes = round_up(detail::carved_bytes<select_layout<order>>(warp_threads, warps.room), alignment);
    const int count = clamp(max_shared_bytes / warps.group_bytes, 1, warp_kernel_threads / warp_threads);
    warps.grid = {INT_MAX, count * warp_threads, count * warps.group_bytes, max_shared_bytes};
  }

  /// How many items each of so many `threads` can hold, where it usually holds these.
  int held_items(int usual, int threads) const {
    const bool wants_few = request_.keeps_first && detail::is_few(request_.most_k, threads);
    return wants_few ? larger(few_factor<order>, 1) * usual : usual;
  }

  const setting& given_;
  const selection_request& request_;
  bool has_many_;
  selection_plan plan_;
};

template <class Problem>
selection_plan plan_selection(const selection_request& request, const device_properties& device,
                              const plan_thresholds& thresholds = {}) {
  const selection_setting<typename Problem::order_type> given{request, device, thresholds};
  return selection_planner<Problem>(given).run();
}

CUB_EXT_DETAIL_END
