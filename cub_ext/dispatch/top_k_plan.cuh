// The plan of a top-k. `plan_top_k` is the only place that decides whether it samples, filters, ranks or sorts.
#pragma once

#include <cub_ext/agent/top_k/kernels.cuh>
#include <cub_ext/dispatch/thresholds.cuh>
#include <cub_ext/runtime/looping_grid.cuh>

CUB_EXT_DETAIL_BEGIN

/// What the host knows of a top-k.
struct top_k_request {
  std::int64_t segments;
  std::int64_t longest;
  std::int64_t most_k;  ///< At most `longest`.
  bool needs_order;
  bool is_ragged;  ///< Whether each segment has a size of its own.

  bool may_filter() const { return !is_ragged || segments <= most_filtered_ragged_segments; }
};

struct top_k_plan {
  selection_shape shape;
  looping_grid drawing, selecting, filtering;
  int filter_parts;  ///< How many blocks filter each segment.
};

/// Gives the `shape` a filter. Returns how many candidates it is expected to keep at most.
inline std::int64_t add_filter(selection_shape& shape, const top_k_request& request,
                               const plan_thresholds& thresholds) {
  const std::int64_t longest = request.longest;
  shape.stretch = clamp<std::int64_t>(longest / 512, 2, static_cast<std::int64_t>(std::sqrt(longest) / 2));
  const auto items_in = [&](double stretches) {
    return static_cast<std::int64_t>(stretches * static_cast<double>(shape.stretch));
  };

  // Where any order will do, what surely lies among the first k goes straight to the outputs, and is not kept.
  const double margin = shape.sample_margin(request.most_k);
  const double among_first_k = shape.expected_samples(request.most_k);
  const double kept_stretches = margin + 2 + (request.needs_order ? among_first_k : smaller(among_first_k, margin));
  const double most_stretches = kept_stretches + shape.deviations * (std::sqrt(kept_stretches) + 2.2);
  shape.room = clamp(items_in(most_stretches), longest / shape.stretch, longest);
  const std::int64_t expected = items_in(kept_stretches);

  // Denser samples leave fewer candidates. Groups serve only if the bound is among the first few of them.
  selection_shape dense = shape;
  dense.stretch = larger<std::int64_t>(shape.stretch / grouped_density, 1);
  dense.is_grouped = true;
  const double bound_rank = dense.expected_samples(request.most_k) + dense.sample_margin(request.most_k);
  if (request.segments == 1 && shape.room >= sample_groups && longest >= thresholds.grouped_items &&
      bound_rank < sample_groups / 16.0)
    shape = dense;
  return expected;
}

/// Neither the room nor the need for a sort falls as `longest` or `most_k` grows.
inline selection_shape shape_selection(const top_k_request& request, const plan_thresholds& thresholds) {
  selection_shape shape{};
  shape.segments = request.segments;
  shape.deviations = thresholds.deviations;
  shape.is_sorted_after = request.needs_order && request.most_k > most_ranked_items;
  if (request.may_filter() && request.longest >= thresholds.filtered_items)
    shape.is_sorted_after |= add_filter(shape, request, thresholds) > thresholds.lone_candidates;

  const std::int64_t selected = smaller(request.most_k + slack_for(request.most_k), request.longest);
  if (!request.needs_order) {
    shape.end = selection_end::written;
  } else if (shape.is_sorted_after) {
    shape.end = selection_end::kept;
    shape.room = larger(shape.room, selected);
  } else {
    shape.end = selection_end::ranked;
    shape.ranked = static_cast<int>(selected);
  }
  return shape;
}

inline int threads_to_select(const selection_shape& shape, std::int64_t longest, const device_properties& device) {
  const std::int64_t candidates = shape.has_filter() ? shape.room : longest;
  const int items_per_thread = shape.segments > device.multiprocessors ? 2 * select_rows : select_rows;
  int threads = 2 * warp_threads;
  while (threads < select_threads && threads * items_per_thread < candidates) threads *= 2;
  if (shape.has_filter() && !shape.is_grouped && longest / shape.stretch > select_threads * select_rows)
    threads = most_select_threads;
  return smaller(threads, most_block_threads<true>);
}

template <class Problem>
top_k_plan plan_top_k(const top_k_request& request, const device_properties& device,
                      const plan_thresholds& thresholds = {}) {
  using candidate = typename Problem::candidate;
  top_k_plan plan{};
  plan.shape = shape_selection(request, thresholds);
  const int threads = threads_to_select(plan.shape, request.longest, device);
  plan.selecting = {INT_MAX, threads, detail::carved_bytes<select_layout<candidate>>(threads, plan.shape.ranked),
                    max_shared_bytes};
  plan.drawing = {sample_groups * warp_threads / filter_threads, filter_threads, 0};
  plan.filtering = {INT_MAX, filter_threads, bytes_of<select_memory<candidate>>};
  const auto tiles = divide_up<std::int64_t>(request.longest, filter_threads * detail::filter_rows(Problem::key_bits));
  const auto blocks_each =
      divide_up<std::int64_t>(device.multiprocessors * filter_blocks, larger<std::int64_t>(request.segments, 1));
  plan.filter_parts = static_cast<int>(smaller(tiles, blocks_each));
  return plan;
}

CUB_EXT_DETAIL_END
