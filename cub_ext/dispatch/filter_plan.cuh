// Plans the filters that shrink long segments to lists which one block can finish.
#pragma once

#include <cub_ext/agent/top_k/filter_work.cuh>
#include <cub_ext/dispatch/selection_request.cuh>

CUB_EXT_DETAIL_BEGIN

/// The window of a pool of some size.
///
/// With s candidates for each draw, the number of draws among the first k has a variance of v / s. The window is then
/// `spread * sqrt(v * s) + edge * s` wide. Each of those two terms asks for a number of samples, and the larger is
/// taken.
class window_estimate {
 public:
  /// Neither term is to exceed `per_sample` candidates for each sample.
  window_estimate(double size, const selection_request& request, double deviations, double per_sample,
                  double most_samples)
      : size_(size),
        request_(request),
        deviations_(deviations),
        spread_(2 * deviations * (1 + bound_slack)),
        edge_(margin_floor * spread_ + 3) {
    const double k = smaller(static_cast<double>(request.most_k), size / 2);
    variance_ = k * (1 - k / size);
    const double ratio = spread_ / per_sample;
    for_spread_ = clamp<double>(std::cbrt(ratio * ratio * variance_ * size), fewest_samples, most_samples);
    for_edge_ = clamp<double>(std::sqrt(edge_ / per_sample * size), fewest_samples, most_samples);
  }

  double samples() const { return larger(for_spread_, for_edge_); }

  /// How many candidates the filter keeps on average.
  double kept() const { return kept_with(samples(), samples(), request_.ranked()); }

  /// At least that. Each term goes by its own number of samples, so this never falls as the size or k grows.
  double steady_kept() const { return kept_with(for_spread_, for_edge_, request_.most_ranked); }

  /// What it keeps is as unlikely to exceed this as the window is to miss.
  double room() const {
    const double stretch = stretch_for(for_edge_);
    return smaller(steady_kept() + deviations_ * (std::sqrt(steady_kept() * stretch) + room_floor * stretch), size_);
  }

 private:
  double stretch_for(double samples) const { return size_ / samples + 1; }

  double kept_with(double for_spread, double for_edge, std::int64_t first_k) const {
    const double width = spread_ * std::sqrt(variance_ * stretch_for(for_spread)) + edge_ * stretch_for(for_edge);
    const double beside_first_k = request_.keeps_first ? width / 2 + stretch_for(for_edge) : width;
    return smaller(beside_first_k + static_cast<double>(first_k), size_);
  }

  double size_;
  const selection_request& request_;
  double deviations_, spread_, edge_;
  double variance_ = 0, for_spread_ = 0, for_edge_ = 0;
};

struct filter_plan {
  filter_shape shape;
  std::int64_t unit_room;
  looping_grid windows;
  int draw_parts;            ///< How many blocks draw each sample, if they do so apart.
  std::int64_t blocks_each;  ///< That filter, for each slot of the first filter and for each query of a later one.
};

/// No table shrinks as a size or k grows.
struct filters_plan {
  int count = 0;
  int reserved = 0;  ///< Storage is taken for so many, though dense samples may make some of them needless.
  std::int64_t samples = 0;
  filter_plan each[most_filters] = {};
  group_plan finish;
};

template <class Problem>
class filter_planner {
  using order = typename Problem::order_type;
  using setting = selection_setting<order>;
  static constexpr int list_tile = larger(setting::most_threads * list_held_items<order>, least_list_limit);
  static constexpr int most_samples = order::is_numeric ? 2 * list_tile : list_tile / 2;

 public:
  filter_planner(const setting& given, const slot_table& slot_list)
      : given_(given),
        request_(given.request),
        slots_(slot_list),
        queries_(std::int64_t{slot_list.count} * given.request.queries),
        most_lone_(smaller<double>(most_lone_list_tiles * list_tile, given.thresholds.lone_candidates)) {}

  filters_plan run() {
    reserve();
    auto pool = static_cast<double>(request_.longest);
    do {
      pool = add_filter(pool);
    } while (pool > most_lone_ && plan_.count < plan_.reserved);
    plan_.finish =
        given_.plan_blocks(queries_, static_cast<std::int64_t>(pool), list_held_items<order>, request_.ranked());
    return plan_;
  }

 private:
  window_estimate estimate(double size, double per_sample = candidates_per_sample) const {
    return {size, request_, given_.thresholds.deviations, per_sample, static_cast<double>(sample_limit())};
  }

  std::int64_t sample_limit() const {
    return clamp<std::int64_t>(slots_.unit_items / unit_items_per_sample, fewest_samples, most_samples);
  }

  /// Each filter has room for the largest pool that the one before may leave it.
  void reserve() {
    auto usual = static_cast<double>(request_.longest);
    double largest = usual;
    const auto samples = larger<std::int64_t>(static_cast<std::int64_t>(estimate(usual).samples()), sample_groups);
    const std::int64_t when_idle = smaller(sample_limit(), most_idle_density * samples);
    plan_.samples = 2 * larger(queries_ * samples, smaller<std::int64_t>(queries_, most_idle_queries) * when_idle);

    const auto units_of_longest = divide_up(request_.longest, slots_.unit_items);
    bool has_shrunk = true;
    do {
      largest = estimate(largest).room();
      const std::int64_t share = static_cast<std::int64_t>(largest) / units_of_longest + 1;
      plan_.each[plan_.reserved++].unit_room = share + (request_.shares_bound ? spare_unit_room : 0);
      const double kept = estimate(usual).steady_kept();
      has_shrunk = kept < usual / 2;
      usual = kept;
    } while (usual > most_lone_ && has_shrunk && plan_.reserved < most_filters);
  }

  /// For pools of about this size. Returns how many candidates it is expected to keep.
  double add_filter(double size) {
    const bool is_first = plan_.count == 0;
    filter_plan& filter = plan_.each[plan_.count++];
    const bool is_dense = queries_ <= most_idle_queries && estimate(size).kept() > list_tile &&
                          estimate(size, 1).kept() <= most_dense_list_tiles * list_tile;
    const window_estimate window = estimate(size, is_dense ? 1 : candidates_per_sample);
    double kept = window.kept();

    filter_shape& shape = filter.shape;
    shape.samples = static_cast<int>(window.samples());
    shape.sides = request_.keeps_first ? 1 : 2;
    shape.deviations = given_.thresholds.deviations;
    shape.draws_apart = shape.samples > given_.thresholds.lone_draws && 2 * queries_ < given_.device.multiprocessors;
    if (is_first && shape.draws_apart) try_groups(shape, kept);
    filter.draw_parts = divide_up(shape.samples * (shape.is_grouped() ? warp_threads : 1), filter_threads);

    const int held = shape.draws_apart ? list_held_items<order> : smaller(list_held_items<order>, quick_held_items);
    filter.windows = given_.plan_blocks(queries_ * shape.sides, shape.samples, held, /*ranked=*/0).grid;
    filter.blocks_each = blocks_to_filter(static_cast<std::int64_t>(size), is_first);
    return kept;
  }

  /// Makes a sample dense and grouped if k is small enough, and then says how many candidates are `kept`.
  void try_groups(filter_shape& shape, double& kept) const {
    const auto for_excess = static_cast<std::int64_t>(grouped_excess / (shape.margin_for(0) + 2));
    const std::int64_t wanted = larger(for_excess, divide_up<std::int64_t>(request_.longest, most_grouped_draws));
    const std::int64_t stretch = smaller(wanted, shape.stretch_for(request_.longest));
    const float mean = static_cast<float>(request_.most_k) / static_cast<float>(stretch);
    const double rank = mean + (1 + bound_slack) * shape.margin_for(mean) + 2;
    const bool has_low_end = shape.sides == 2 && mean >= shape.margin_for(mean);
    if (rank > deepest_grouped_rank || has_low_end) return;
    shape.grouped_stretch = stretch;
    shape.samples = sample_groups;
    shape.sides = 1;
    kept = rank * static_cast<double>(stretch);
  }

  std::int64_t blocks_to_filter(std::int64_t size, bool is_first) const {
    const int item_bytes =
        is_first ? bytes_of<typename Problem::source_type::item> : bytes_of<typename order::candidate>;
    const auto tiles = divide_up<std::int64_t>(size, filter_threads * detail::filter_items(item_bytes));
    const auto jobs = larger<std::int64_t>(is_first ? slots_.count : queries_, 1);
    const auto share = divide_up<std::int64_t>(given_.device.multiprocessors * filter_blocks, jobs);
    const bool is_claimed = slots_.least_size < INT64_MAX;
    return clamp<std::int64_t>(tiles, 1,
                               is_claimed && is_first ? larger<std::int64_t>(share, blocks_per_claim) : share);
  }

  const setting& given_;
  const selection_request& request_;
  const slot_table& slots_;
  std::int64_t queries_;  ///< Of all slots.
  double most_lone_;      ///< The longest list that one block finishes.
  filters_plan plan_;
};

CUB_EXT_DETAIL_END
