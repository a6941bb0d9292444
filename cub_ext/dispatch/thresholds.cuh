// The sizes at which the plans of passes, sorts and selections change. A plan is made from these, the call's sizes and
// the device. Lower ones give a small input the plan of a huge one, with the same result.
#pragma once

#include <cub_ext/agent/keys/tuning.cuh>
#include <cub_ext/agent/scatter/tuning.cuh>
#include <cub_ext/agent/sort/tuning.cuh>
#include <cub_ext/agent/sort/work.cuh>
#include <cub_ext/agent/top_k/tuning.cuh>
#include <cub_ext/runtime/storage_layout.cuh>

CUB_EXT_DETAIL_BEGIN

/// The tunings say what each of these means, and why it has its value.
struct plan_thresholds {
  int most_scatter_rows = INT_MAX;
  int chain_tiles = most_chain_tiles;
  std::int64_t guest_items = most_guest_items;

  std::int64_t cached_limb_bytes = most_cached_limb_bytes;
  int lone_range_items = most_lone_range_items;

  std::int64_t tabled_rows = least_tabled_rows;
  int table_probes = most_table_probes;
  int table_shared_bytes = INT_MAX;

  int most_finish_threads = 1024;
  int levels = most_levels;
  int merged_items = most_merged_items;
  int longest_short = longest_short_segment;
  bool streams_segments = true;
  int ranked_items = INT_MAX;
  int tallied_items = least_tallied_items;
  int medium_items = INT_MAX;
  double bucket_deviations = medium_bucket_deviations;
  std::int64_t planned_narrow_size = least_planned_narrow_size;
  std::int64_t planned_wide_size = least_planned_wide_size;
  std::int64_t split_size = least_split_size;

  std::int64_t narrow_items = INT_MAX;
  int unfiltered_items = INT_MAX;
  int lone_candidates = INT_MAX;
  int lone_draws = most_lone_draws;
  int unit_items = least_unit_items;
  int ragged_slots = most_ragged_slots;
  int most_select_threads = 1024;
  int ranked_results = INT_MAX;
  float deviations = sample_deviations;
};

inline plan_thresholds thresholds_of(const call_context& call) {
  return call.thresholds != nullptr ? *call.thresholds : plan_thresholds{};
}

CUB_EXT_DETAIL_END
