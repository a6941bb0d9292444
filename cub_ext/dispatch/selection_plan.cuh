// The plan of a top-k or of a list of ranks. `plan_selection` is the only place that decides which kernels they run.
#pragma once

#include <cub_ext/agent/top_k/filter_kernels.cuh>
#include <cub_ext/agent/top_k/lane_kernel.cuh>
#include <cub_ext/agent/top_k/segment_kernels.cuh>
#include <cub_ext/agent/top_k/windows.cuh>
#include <cub_ext/dispatch/thresholds.cuh>
#include <cub_ext/runtime/looping_grid.cuh>

CUB_EXT_DETAIL_BEGIN

/// What the host knows of a call.
struct selection_request {
  std::int64_t segments;
  std::int64_t longest;
  std::int64_t most_k;        ///< At most `longest`.
  std::int64_t most_ranked;   ///< The most results that a group could put in order.
  int queries = 1;            ///< For each segment.
  bool keeps_first = false;   ///< Whether filters must keep all of the first k, and so take none.
  bool needs_bounds = false;  ///< Whether a later kernel goes by the bound of the first k.
  bool is_ragged = false;     ///< Whether each segment has a size of its own.
};

struct group_plan {
  looping_grid grid;  ///< Without blocks, the kernel does not run.
  int room = 0;
  int group_bytes = 0;
};

struct filter_plan {
  filter_shape shape;
  looping_grid windows;
  int draw_parts, filter_parts;
};

struct selection_plan {
  int lane_bits = 0;  ///< If positive, the only kernel is the one with a lane for each item.
  group_plan warps, blocks, lists;
  std::int64_t longest_for_warp = 0;
  int slots = 0;
  std::int64_t least_claiming_size = INT64_MAX;  ///< Unless this is lowered, each segment has a slot, or none has.
  int filters = 0;
  int reserved_filters = 0;  ///< Storage is taken for so many, though a dense sample may make some of them needless.
  std::int64_t most_samples = 0;  ///< Neither this nor a room falls as a size or k grows.
  filter_plan filter[most_filters];

  bool claims_slots() const { return least_claiming_size < INT64_MAX; }
};

/// How large a sample should be, and how many candidates its window then holds.
///
/// With s candidates for each draw, and a variance of v / s in the number of draws among the first k, the window is
/// `spread * sqrt(v * s) + edge * s` wide. Each of those terms asks for a number of samples, and the larger is taken.
/// Each term is then estimated from its own number, so that no estimate falls as the size or k grows.
struct window_estimate {
  double samples;
  double expected;  ///< To be kept, with that many samples.
  double kept;      ///< At least that, and it never falls.
  double room;

  window_estimate(double size, const selection_request& request, double most_samples, double per_sample,
                  double deviations) {
    const double k = smaller(static_cast<double>(request.most_k), size / 2);
    const double variance = k * (1 - k / size);
    const double spread = 2 * deviations * (1 + bound_slack);
    const double edge = 0.75 * spread + 3;
    const auto limited = [&](double wanted) { return clamp<double>(wanted, fewest_samples, most_samples); };
    const double for_spread = limited(std::cbrt(std::pow(spread / per_sample, 2) * variance * size));
    const double for_edge = limited(std::sqrt(edge / per_sample * size));
    const double stretch = size / for_edge + 1;
    const double width = spread * std::sqrt(variance * (size / for_spread + 1)) + edge * stretch;
    samples = larger(for_spread, for_edge);
    const double own_stretch = size / samples + 1;
    const double own_width = spread * std::sqrt(variance * own_stretch) + edge * own_stretch;
    const auto first_k = static_cast<double>(request.most_k);
    expected = smaller(request.keeps_first ? own_width / 2 + own_stretch + first_k : own_width, size);
    kept =
        smaller((request.keeps_first ? width / 2 + stretch : width) + static_cast<double>(request.most_ranked), size);
    room = smaller(kept + deviations * (std::sqrt(kept * stretch) + 2.2 * stretch), size);
  }
};

template <class Problem>
class selection_planner {
  using order = typename Problem::order_type;
  static constexpr int most_threads = most_select_threads<order>();
  static constexpr int list_limit = larger(most_threads * list_held_items<order>, least_list_limit);
  static constexpr int most_samples = order::is_numeric ? 2 * list_limit : list_limit / 2;

 public:
  selection_planner(const selection_request& request, const device_properties& device,
                    const plan_thresholds& thresholds)
      : request_(request), device_(device), thresholds_(thresholds) {}

  selection_plan run() {
    if (order::is_numeric && request_.longest <= warp_threads && !request_.needs_bounds) {
      plan_.lane_bits = least_lane_bits;
      while (1 << plan_.lane_bits < request_.longest) ++plan_.lane_bits;
      return plan_;
    }
    // Blocks of the largest size overlap their loads badly, so many segments are filtered sooner.
    const int held = has_many_segments() ? block_held_items<order> : held_items(block_held_items<order>, most_threads);
    const std::int64_t longest_unfiltered =
        smaller(larger(most_threads * held, least_list_limit), thresholds_.unfiltered_items);
    const bool is_filtered = request_.longest > longest_unfiltered;
    if (is_filtered) {
      plan_slots(longest_unfiltered);
      plan_filters();
    }
    if (!is_filtered || plan_.claims_slots()) plan_groups();
    return plan_;
  }

 private:
  void plan_slots(std::int64_t longest_unfiltered) {
    const std::int64_t most_slots = request_.is_ragged ? thresholds_.ragged_slots : INT_MAX;
    plan_.slots = static_cast<int>(smaller(request_.segments, most_slots));
    if (request_.segments > most_slots)
      plan_.least_claiming_size = larger(longest_unfiltered + 1, request_.longest / filtered_size_ratio);
  }

  void plan_filters() {
    const double most_lone = smaller<double>(most_lone_list_tiles * list_limit, thresholds_.lone_candidates);
    auto expected = static_cast<double>(request_.longest);
    double most = expected;
    double kept = expected;
    bool has_shrunk = true;
    do {
      filter_plan& filter = plan_.filter[plan_.reserved_filters++];
      const window_estimate largest(most, request_, most_samples, candidates_per_sample, thresholds_.deviations);
      filter.shape.room = static_cast<std::int64_t>(largest.room) + 1;
      most = largest.room;
      if (plan_.filters == 0) plan_.most_samples = samples_to_reserve(largest.samples);
      if (plan_.filters == 0 || kept > most_lone) kept = plan_filter(filter, kept);

      const double usual =
          window_estimate(expected, request_, most_samples, candidates_per_sample, thresholds_.deviations).kept;
      has_shrunk = usual < expected / 2;
      expected = usual;
    } while (expected > most_lone && has_shrunk && plan_.reserved_filters < most_filters);
    const int threads = threads_for(static_cast<std::int64_t>(kept), list_held_items<order>, all_queries(), ranked());
    plan_.lists = block_plan(threads);
  }

  /// For both ends of all windows.
  std::int64_t samples_to_reserve(double usual) const {
    const auto each = larger<std::int64_t>(static_cast<std::int64_t>(usual), sample_groups);
    const std::int64_t when_idle = smaller<std::int64_t>(most_samples, 4 * each);
    return 2 * larger(all_queries() * each, smaller<std::int64_t>(all_queries(), most_idle_queries) * when_idle);
  }

  /// Adds a filter for pools of about this size. Returns how many candidates it is expected to keep.
  double plan_filter(filter_plan& filter, double size) {
    const auto estimate = [&](double per_sample) {
      return window_estimate(size, request_, most_samples, per_sample, thresholds_.deviations);
    };
    window_estimate chosen = estimate(candidates_per_sample);
    if (all_queries() <= most_idle_queries && chosen.expected > list_limit) chosen = estimate(1);
    filter.shape.samples = static_cast<int>(chosen.samples);
    filter.shape.sides = request_.keeps_first ? 1 : 2;
    filter.shape.deviations = thresholds_.deviations;
    filter.shape.draws_apart = chosen.samples > thresholds_.lone_draws && all_queries() < device_.multiprocessors / 2;
    filter.draw_parts = divide_up(filter.shape.samples, filter_threads);

    const bool is_first = plan_.filters++ == 0;
    const double grouped_kept = is_first && filter.shape.draws_apart ? group_sample(filter) : 0;
    filter.windows = window_grid(filter.shape);
    const int item_bytes =
        is_first ? bytes_of<typename Problem::source_type::item> : bytes_of<typename order::candidate>;
    const auto tiles =
        divide_up<std::int64_t>(static_cast<std::int64_t>(size), filter_threads * filter_items(item_bytes));
    const std::int64_t slots_in_use = plan_.claims_slots() ? few_claimed_slots : larger(plan_.slots, 1);
    const auto blocks_each = divide_up<std::int64_t>(device_.multiprocessors * filter_blocks,
                                                     slots_in_use * (is_first ? 1 : request_.queries));
    filter.filter_parts = static_cast<int>(clamp<std::int64_t>(tiles, 1, blocks_each));
    return grouped_kept > 0 ? grouped_kept : chosen.expected;
  }

  /// Makes the first sample dense and grouped, if k is small enough. Returns how many candidates are then kept, or
  /// zero.
  double group_sample(filter_plan& filter) const {
    const double edge = filter.shape.margin_for(0) + 2;
    const std::int64_t plain_stretch = filter.shape.stretch_for(request_.longest);
    const std::int64_t stretch = larger(static_cast<std::int64_t>(grouped_excess / edge),
                                        divide_up<std::int64_t>(request_.longest, most_grouped_draws));
    const std::int64_t used_stretch = smaller(stretch, plain_stretch);
    const auto mean = static_cast<float>(request_.most_k) / static_cast<float>(used_stretch);
    const double rank = mean + (1 + bound_slack) * filter.shape.margin_for(mean) + 2;
    const bool has_no_low_end = filter.shape.sides == 1 || mean < filter.shape.margin_for(mean);
    if (rank > deepest_grouped_rank || !has_no_low_end) return 0;
    filter.shape.grouped_stretch = used_stretch;
    filter.shape.samples = sample_groups;
    filter.shape.sides = 1;
    filter.draw_parts = sample_groups * warp_threads / filter_threads;
    return rank * static_cast<double>(used_stretch);
  }

  looping_grid window_grid(const filter_shape& shape) const {
    const int held = shape.draws_apart ? list_held_items<order> : smaller(list_held_items<order>, 4);
    const int threads = threads_for(shape.samples, held, all_queries() * shape.sides, 0);
    return {INT_MAX, threads, detail::carved_bytes<select_layout<order>>(threads, 0), max_shared_bytes};
  }

  void plan_groups() {
    const int warp_tile = warp_threads * held_items(warp_held_items<order>, warp_threads);
    const bool has_many = has_many_segments();
    const bool is_mixed = request_.is_ragged && (has_many || plan_.claims_slots());
    const bool suits_warps = request_.longest <= warp_tile && (has_many || is_few(request_.most_k, warp_threads));
    if (is_mixed || suits_warps) {
      plan_.longest_for_warp =
          smaller<std::int64_t>(request_.longest, most_warp_tiles * warp_threads * warp_held_items<order>);
      plan_.longest_for_warp = smaller(plan_.longest_for_warp, plan_.least_claiming_size - 1);
      plan_warps();
    }
    if (request_.longest <= plan_.longest_for_warp) return;
    const int held = 8 * request_.most_k <= request_.longest ? held_items(block_held_items<order>, most_threads)
                                                             : block_held_items<order>;
    const int threads = threads_for(request_.longest, held, request_.segments, ranked());
    plan_.blocks = block_plan(is_mixed ? smaller(threads, most_ragged_threads) : threads);
    if (is_mixed) plan_.blocks.grid.blocks = device_.multiprocessors * ragged_blocks;
  }

  void plan_warps() {
    group_plan& warps = plan_.warps;
    warps.room = room_of(smaller(ranked(), plan_.longest_for_warp), warp_threads);
    warps.group_bytes = round_up(detail::carved_bytes<select_layout<order>>(warp_threads, warps.room),
                                 static_cast<int>(alignof(warp_message<typename order::candidate>)));
    const int count = clamp(max_shared_bytes / warps.group_bytes, 1, warp_kernel_threads / warp_threads);
    warps.grid = {INT_MAX, count * warp_threads, count * warps.group_bytes, max_shared_bytes};
  }

  group_plan block_plan(int threads) const {
    const int room = room_of(ranked(), threads);
    const int bytes = detail::carved_bytes<select_layout<order>>(threads, room);
    return {{INT_MAX, threads, bytes, max_shared_bytes}, room, bytes};
  }

  std::int64_t ranked() const { return request_.keeps_first ? request_.most_ranked : 0; }

  static int room_of(std::int64_t ranked, int threads) {
    return ranked == 0 ? 0 : room_for(static_cast<int>(ranked), threads);
  }

  /// How many items each of so many `threads` can hold, where it usually holds these.
  int held_items(int usual, int threads) const {
    const bool wants_few = request_.keeps_first && is_few(request_.most_k, threads);
    return wants_few ? larger(few_factor<order>, 1) * usual : usual;
  }

  /// Enough to hold the candidates. If k is a small part of them, also enough to find a bound from the threads' own,
  /// and otherwise enough to put k in order. Where blocks are few, they are larger.
  int threads_for(std::int64_t size, int held, std::int64_t blocks, std::int64_t ranked) const {
    const bool is_spacious = blocks <= 2 * device_.multiprocessors;
    const std::int64_t to_hold = divide_up<std::int64_t>(size, is_spacious ? smaller(held, 4) : held);
    const std::int64_t for_k = 8 * ranked <= size ? smaller(2 * ranked, size / 8) : ranked / 8;
    const auto threads = round_up<std::int64_t>(larger(to_hold, for_k), warp_threads);
    return static_cast<int>(
        clamp<std::int64_t>(threads, warp_threads, smaller(most_threads, thresholds_.most_select_threads)));
  }

  bool has_many_segments() const { return request_.segments > 2 * device_.multiprocessors; }
  std::int64_t all_queries() const { return std::int64_t{plan_.slots} * request_.queries; }

  selection_request request_;
  device_properties device_;
  plan_thresholds thresholds_;
  selection_plan plan_{};
};

template <class Problem>
selection_plan plan_selection(const selection_request& request, const device_properties& device,
                              const plan_thresholds& thresholds = {}) {
  return selection_planner<Problem>(request, device, thresholds).run();
}

CUB_EXT_DETAIL_END
