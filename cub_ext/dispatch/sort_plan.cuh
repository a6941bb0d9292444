// The plan of a sort: its route, the shape of each of its launches, and the size of each of its tables.
//
// `plan_sort` is the only place that decides any of these. docs/design-sort.md describes the routes.
#pragma once

#include <cub_ext/agent/sort/digit_passes.cuh>
#include <cub_ext/agent/sort/digit_plan.cuh>
#include <cub_ext/agent/sort/finish.cuh>
#include <cub_ext/agent/sort/short_segments.cuh>
#include <cub_ext/agent/sort/split.cuh>
#include <cub_ext/dispatch/bucket_pass.cuh>
#include <cub_ext/dispatch/medium_sort.cuh>

CUB_EXT_DETAIL_BEGIN

/// What the host knows of a sort.
struct sort_request {
  std::int64_t capacity = 0;
  bool size_is_on_device = false;    ///< In a sort in segments, their number.
  int digits = 0;                    ///< For an order that `has_digits`.
  std::int64_t segments = 0;         ///< The most that the user's offsets may describe.
  std::int64_t longest = INT64_MAX;  ///< Of a segment. If that is known, they have at most `capacity` items together.
  bool counts_keys = false;
};

enum class sort_route : std::uint8_t {
  runs,               ///< Each block sorts a run, and a kernel for each doubling merges them.
  ranks,              ///< Each item counts those that precede it.
  medium,             ///< Blocks order their tiles by a sample's buckets, and then each sorts one bucket.
  short_segments,     ///< Warps sort all segments, which are known to be short.
  each_segment,       ///< A block sorts each segment.
  levels,             ///< Splitters cut long segments, until blocks can finish them.
  digits,             ///< A pass for each digit in which keys differ.
  digits_or_buckets,  ///< The same, or if the leading digit's buckets are even, one pass and a finish.
  sampled_digits,     ///< A sample chooses the digits that get a pass. Levels, or only a finish, do the rest.
};

struct run_plan {
  looping_grid grid;
  int items;   ///< Of each run.
  int merges;  ///< How many times runs double.
};

struct short_segment_plan {
  looping_grid grid;
  int window;  ///< See `batch_dealer`.
};

struct level_plan {
  int count;  ///< Of the levels that split. One more finish follows them.
  looping_grid packing, finish, large_finish, classify;
  scatter_plan split;
  std::int64_t most_tiles;  ///< Of one split.
};

struct digit_plan {
  int count;
  looping_grid planning, counting, passes, cutting;
  int counter_copies;
  digit_tiles tiles;          ///< Without its states.
  unsigned fullest_finished;  ///< See `digit_route`.
  std::int64_t split_size;    ///< See `least_split_size`.
};

/// How many entries each table of `sort_work` has. No route that the types allow needs more, so that storage for one
/// size or range of bits serves any smaller.
struct sort_tables {
  bool are_countable;  ///< Whether jobs and tiles have 32-bit numbers.
  int passes;          ///< With the splits. Each has its anchors.
  std::int64_t anchors_per_pass, jobs, segments, tiles, buckets, states;
  std::int64_t medium_starts;
  std::int64_t item_bytes;  ///< For `bucket_of_item`. Until the first level, these hold the states of passes by digits.
};

struct sort_plan {
  sort_route route;
  std::int64_t capacity;
  bool is_guest;
  sort_shape shape;
  run_plan runs;
  looping_grid ranking;
  bool tallies;  ///< Whether it finds those ranks by `rank_digits`.
  medium_plan medium;
  short_segment_plan short_segments;
  level_plan levels;
  digit_plan digits;
  sort_tables tables;
};

/// Whether a sort of these types can have passes by digits.
template <class Problem, class Segments>
inline constexpr bool may_take_digits = Problem::order_type::has_digits && !Segments::exist;

/// Whether it can have a finish, and so tables of jobs.
template <class Problem, class Segments>
constexpr bool may_finish_jobs() {
  if constexpr (detail::may_split<Problem, Segments>()) {
    return true;
  } else {
    return may_plan<Problem>;
  }
}

/// The steps of `plan_sort`.
template <class Problem, class Segments>
class sort_planner {
  using layout = finish_layout<Problem, Segments>;
  using order = typename Problem::order_type;

  /// A kernel that starts early keeps the split of L1 and shared memory that the one before it had.
  static constexpr launch_order launches =
      order::looks_up || !layout::stages_keys ? launch_order::after_previous : launch_order::beside_previous;

  static constexpr bool splits_at_all = detail::may_split<Problem, Segments>();

 public:
  sort_plan plan{};

  sort_planner(const sort_request& request, const device_properties& device, const plan_thresholds& thresholds)
      : request_(request), device_(device), thresholds_(thresholds), capacity_(request.capacity) {
    plan.capacity = capacity_;
    plan.is_guest = capacity_ <= thresholds.guest_items;
  }

  void shape_levels() {
    level_plan& levels = plan.levels;
    sort_shape& shape = plan.shape;
    finish_with(usual_finish_grid());
    levels.large_finish = finish_grid(most_threads, 1, 2 * levels.finish.threads);

    levels.split =
        detail::plan_scatter<split_items<Problem, true>, split_items<Problem, false>>(capacity_, device_, thresholds_);
    levels.most_tiles = levels.split.most_tiles + most_long_segments();
    levels.classify = {device_.multiprocessors * classify_blocks, most_buckets, bytes_of<splitter_tree<order>>, 0,
                       launches};
    const int packing_threads = levels.finish.threads;
    levels.packing = {device_.multiprocessors * (2048 / packing_threads), packing_threads,
                      bytes_of<warp_words<unsigned>> + packing_threads * bytes_of<unsigned>};

    shape.tile_items = levels.split.tile_items;
    shape.chain_tiles = thresholds_.chain_tiles;
    shape.samples = static_cast<int>(clamp<std::int64_t>(capacity_ / most_buckets / items_per_sample,
                                                         least_samples_per_bucket, most_samples_per_bucket));
    shape.widest_split = most_buckets;
    while (least_tile_items_per_bucket * shape.widest_split > shape.finish_items) shape.widest_split /= 2;
    levels.count = splits_at_all ? levels_for(smaller(capacity_, request_.longest)) : 0;
  }

  void shape_digits() {
    digit_plan& digits = plan.digits;
    digits.count = request_.digits;
    digits.split_size = thresholds_.split_size;
    const scatter_plan pass =
        detail::plan_scatter<digit_items<Problem, true>, digit_items<Problem, false>>(capacity_, device_, thresholds_);
    digits.passes = pass.grid;
    digits.passes.blocks = static_cast<int>(
        clamp<std::int64_t>(divide_up<std::int64_t>(capacity_, pass.tile_items) + 1, 1, pass.grid.blocks));
    digits.tiles = {nullptr,         pass.most_tiles * digit_values,           pass.tile_items,
                    pass.tile_items, digits.passes.blocks * pass.grid.threads, pass.grid.threads};
    if constexpr (may_go_bare<Problem>) {
      const scatter_plan bare =
          detail::plan_scatter<bare_keys<Problem, true>, bare_keys<Problem, false>>(capacity_, device_, thresholds_);
      digits.tiles.bare_items = larger(bare.tile_items, pass.tile_items);
      digits.passes.shared_bytes = larger(bare.grid.shared_bytes, pass.grid.shared_bytes);
    }

    shape_counting(digits.count);
    digits.planning =
        samples_digits() ? looping_grid{1, plan_threads, bytes_of<plan_memory>} : looping_grid{1, most_buckets, 0};
    // Blocks that started early would pile onto the first free multiprocessors, and queue there for their reads.
    digits.cutting = {INT_MAX, most_buckets + warp_threads, (most_buckets + 1) * bytes_of<std::int64_t>, 0,
                      launch_order::after_previous};
  }

  void shape_medium() {
    const int most_threads_each = lone_grid(most_threads, medium_table_bytes<Problem>).threads;
    plan.medium = detail::plan_medium_sort<Problem>(capacity_, most_threads_each, device_, thresholds_);
    plan.tables.medium_starts = detail::most_medium_starts(capacity_, most_threads_each * layout::items);
  }

  /// A warp takes segments for a whole number of batches, if they are as long as their mean.
  void shape_short_segments() {
    const std::int64_t segments = larger<std::int64_t>(request_.segments, 1);
    const auto mean_lanes = clamp<std::int64_t>(divide_up(capacity_, segments * lane_entries), 1, warp_threads);
    const std::int64_t in_batch = warp_threads / mean_lanes;
    const std::int64_t batches = segments / in_batch / (device_.multiprocessors * least_short_segment_warps);
    const std::int64_t warp_segments = in_batch * clamp<std::int64_t>(batches, 1, most_warp_batches);
    const std::int64_t window = smaller(warp_segments, warp_threads / in_batch * in_batch);
    const std::int64_t blocks = smaller<std::int64_t>(divide_up(segments, warp_segments / window * window), INT_MAX);
    plan.short_segments = {{static_cast<int>(blocks), warp_threads, bytes_of<batch_memory<Problem>>},
                           static_cast<int>(window)};
    int longest = longest_short_segment;
    if (capacity_ > most_unpacked_items && 2 * mean_segment() > shortest_packed_mean) longest = shortest_packed_mean;
    plan.shape.longest_short = mean_segment() > longest ? 0 : smaller(longest, thresholds_.longest_short);
  }

  sort_route choose_route() const {
    if (Segments::exist && request_.longest <= plan.shape.longest_short) return sort_route::short_segments;
    if constexpr (Segments::exist) return suits_a_block_each() ? sort_route::each_segment : sort_route::levels;
    if constexpr (layout::spreads) {
      if (capacity_ <= smaller(detail::most_ranked_numbers<Problem>(device_), thresholds_.ranked_items))
        return sort_route::ranks;
      const int most_passes = capacity_ < least_two_pass_items ? 1 : 2;
      if (plan.medium.buckets > 0 && request_.digits > most_passes) return sort_route::medium;
    }
    if constexpr (may_take_digits<Problem, Segments>) {
      if (samples_digits()) return sort_route::sampled_digits;
      if (!is_wide()) {
        const bool may_finish =
            may_plan<Problem> && request_.digits > 2 && holds_even_buckets(plan.levels.large_finish);
        return may_finish ? sort_route::digits_or_buckets : sort_route::digits;
      }
    }
    return fits_runs() ? sort_route::runs : sort_route::levels;
  }

  /// `packs` exceeds `capacity / pack_items`, also with larger blocks, and bounds what a level lists:
  ///
  /// - Its long segments have at most `capacity` items, and so under `4 * packs` buckets: see `buckets_for`.
  /// - A bucket is at most one job, or as copies one more for every four packs of its items. That makes `4.25 * packs`.
  /// - `cut_runs_kernel` cuts every two ninths of a pack, which after rounding makes under `5 * packs` jobs.
  /// - A small radix sort has a job for each of `most_buckets`.
  /// - A user's segment that is a job of its own has over a quarter of a pack. The others share a job for every three
  ///   quarters of a pack, and one more for each block's worth of segments. That makes `4 * packs` and those blocks,
  ///   if the segments have `capacity` items. More can fill the `unforeseen` too, and then the sort traps.
  void size_tables() {
    const sort_shape& shape = plan.shape;
    const level_plan& levels = plan.levels;
    sort_tables& tables = plan.tables;
    const std::int64_t digit_states = plan.digits.tiles.states_per_set;
    const bool splits = splits_at_all && (!may_take_digits<Problem, Segments> || samples_digits() || is_wide());
    const std::int64_t pass_tiles = larger(digit_states / digit_values, splits ? levels.most_tiles : 0);
    tables.passes = plan.digits.count + (splits ? levels.count : 0);
    tables.anchors_per_pass = pass_tiles / shape.chain_tiles * most_buckets;
    tables.item_bytes = 2 * digit_states * bytes_of<std::uint32_t>;
    if constexpr (detail::may_finish_jobs<Problem, Segments>()) {
      const std::int64_t smallest_packs = capacity_ / smaller(least_pack_items, shape.finish_items);
      const std::int64_t full_packs = larger<std::int64_t>(capacity_ / shape.finish_items, levels.finish.blocks);
      const std::int64_t packs = smaller(smallest_packs, full_packs) + 1;
      const std::int64_t unforeseen =
          request_.longest < INT64_MAX ? 0 : smaller<std::int64_t>(request_.segments, most_unforeseen_jobs);
      tables.buckets = splits_at_all ? 4 * packs + 4 : 0;
      tables.jobs = larger<std::int64_t>(5 * packs + 4, most_buckets) +
                    divide_up<std::int64_t>(request_.segments, levels.packing.threads) + unforeseen;
      // A list of segments also holds the splitters of the level before it.
      tables.segments = larger(most_long_segments(), divide_up<std::int64_t>(tables.buckets * bytes_of<std::int64_t>,
                                                                             bytes_of<long_segment>));
    }
    if constexpr (splits_at_all) {
      tables.tiles = levels.most_tiles;
      tables.states = levels.split.most_tiles * shape.widest_split + tables.buckets;
      tables.item_bytes = larger(capacity_ + vector_bytes, tables.item_bytes);
    }
    tables.are_countable = pass_tiles < INT_MAX / 2 && tables.jobs < INT_MAX;
  }

  /// Larger blocks need no more of any table, and `each_segment` uses none, so this may follow `size_tables`.
  void shape_route() {
    if (plan.route == sort_route::each_segment) {
      shape_each_segment();
    } else if (plan.route == sort_route::ranks) {
      if constexpr (layout::spreads) plan.ranking = detail::ranking_grid<Problem>(static_cast<int>(capacity_), device_);
      plan.tallies = request_.digits == 1 && capacity_ >= thresholds_.tallied_items;
    } else if (plan.route == sort_route::runs) {
      shape_runs();
    } else if (plan.route == sort_route::digits_or_buckets) {
      shape_counting(plan.digits.count + 1);  // The leading digit may be one more.
      if (!holds_even_buckets(plan.levels.finish)) finish_with(plan.levels.large_finish);
      const auto most_for_one_block = static_cast<int>(capacity_ / least_finishing_blocks);
      plan.digits.fullest_finished = smaller(plan.shape.finish_items, most_for_one_block);
    } else if (plan.shape.longest_short > 0) {
      // Long segments are then the exception, and each level costs three launches. Blocks stream through what is left.
      plan.levels.count = smaller(plan.levels.count, 1);
    } else if (plan.route == sort_route::levels && gains_from_large_blocks()) {
      finish_with(plan.levels.large_finish);
      plan.levels.count = levels_for(capacity_);
    }
  }

 private:
  static constexpr int most_threads = 1024;

  static int items_of(const looping_grid& finish) { return finish.threads * layout::items; }

  void shape_counting(int counted) {
    digit_plan& digits = plan.digits;
    const int table_bytes = counted * digit_values * bytes_of<unsigned>;
    const bool fills_device = capacity_ > count_batch<Problem> * count_threads<Problem> * device_.multiprocessors;
    digits.counter_copies = fills_device ? warp_threads : 1;
    while (digits.counter_copies * table_bytes > device_.shared_bytes) digits.counter_copies /= 2;
    digits.counting = {device_.multiprocessors, count_threads<Problem>, digits.counter_copies * table_bytes,
                       device_.shared_bytes};
  }

  /// Whether the keys have too many digits for a pass each.
  bool is_wide() const { return request_.digits > detail::most_plain_digits(layout::spreads); }

  bool samples_digits() const {
    if constexpr (may_take_digits<Problem, Segments>) {
      const std::int64_t least_size = is_wide() ? thresholds_.planned_wide_size : thresholds_.planned_narrow_size;
      return may_plan<Problem> && request_.digits > 3 && capacity_ >= least_size;
    } else {
      return false;
    }
  }

  bool fits_runs() const {
    return !layout::spreads && !request_.size_is_on_device && capacity_ <= thresholds_.merged_items;
  }

  std::int64_t mean_segment() const { return divide_up(capacity_, larger<std::int64_t>(request_.segments, 1)); }

  /// Where a segment may be far longer than the mean, one block then sorts it as CUB would: a pass for each digit.
  bool suits_a_block_each() const {
    if (!layout::stages_all || request_.size_is_on_device || request_.segments > INT_MAX / 2) return false;
    const std::int64_t mean = mean_segment();
    const bool fits = mean <= items_of(lone_grid(most_threads));
    if (std::is_same_v<Segments, equal_rows> && fits) return mean > shortest_packed_mean;
    if (!layout::spreads || plan.shape.longest_short > 0 || !thresholds_.streams_segments) return false;
    const bool are_few = request_.segments <= 2 * finish_blocks * device_.multiprocessors;
    if (fits && are_few && capacity_ <= most_unpacked_items) return true;
    const bool are_enough = request_.segments >= least_streamed_segments || request_.counts_keys;
    return request_.digits <= 1 && are_enough && mean >= least_streamed_mean && mean <= most_streamed_mean;
  }

  /// Blocks hold a row. For a user's offsets they hold twice the mean, and no less than the usual ones do.
  void shape_each_segment() {
    constexpr bool are_rows = std::is_same_v<Segments, equal_rows>;
    const auto wanted = static_cast<int>(divide_up<std::int64_t>((are_rows ? 1 : 2) * mean_segment(), layout::items));
    const bool streams_many = layout::spreads && request_.digits <= 1 && request_.segments > device_.multiprocessors;
    const int threads = clamp(round_up(wanted, warp_threads), are_rows ? warp_threads : finish_threads,
                              streams_many ? finish_threads : most_threads);
    looping_grid grid = lone_grid(threads);
    grid.blocks = device_.multiprocessors * (most_threads / grid.threads);
    finish_with(grid);
  }

  /// Whether such blocks can finish the buckets of one digit, if those are even to within 4%.
  bool holds_even_buckets(const looping_grid& finish) const {
    return capacity_ <= items_of(finish) * (digit_values - digit_values / 25);
  }

  bool gains_from_large_blocks() const {
    if (Segments::exist || layout::spreads || order::looks_up) return false;
    const double fullness = static_cast<double>(capacity_) / (plan.shape.widest_split * plan.shape.finish_items);
    return fullness > least_fullness_for_large_blocks &&
           fullness <= detail::most_fullness_for_large_blocks(bytes_of<typename layout::held>);
  }

  void shape_runs() {
    constexpr int items = run_layout<Problem>::items;
    constexpr int lone_items = items < layout::items ? most_lone_merge_items / 2 : most_lone_merge_items;
    const auto size = static_cast<int>(capacity_);
    const int wanted = layout::stages_all ? lone_items : larger(size / unstaged_runs, least_unstaged_run);
    const int longest = smaller(lone_grid(Problem::most_threads).threads * items, wanted);
    run_plan& runs = plan.runs;
    while (longest << runs.merges < size) ++runs.merges;
    const int threads = larger(divide_up(divide_up(size, 1 << runs.merges), items), 1);
    runs.items = threads * items;
    runs.grid = lone_grid(round_up(threads, warp_threads));
    runs.grid.shared_bytes = detail::carved_bytes<run_layout<Problem>>(runs.grid.threads);
    runs.grid.blocks = divide_up(size, runs.items);
  }

  void finish_with(const looping_grid& grid) {
    sort_shape& shape = plan.shape;
    plan.levels.finish = grid;
    shape.finish_items = items_of(grid);
    shape.pack_items =
        static_cast<int>(clamp<std::int64_t>(divide_up<std::int64_t>(capacity_, grid.blocks),
                                             smaller(least_pack_items, shape.finish_items), shape.finish_items));
  }

  std::int64_t most_long_segments() const { return capacity_ / (plan.shape.finish_items + 1); }

  /// How many levels leave buckets that blocks can finish. A small tile holds few samples, which give uneven buckets.
  int levels_for(std::int64_t size) const {
    const sort_shape& shape = plan.shape;
    const bool has_few_samples = 20 * shape.widest_split > shape.finish_items;
    const int gain = has_few_samples ? shape.widest_split * 2 / 3 : shape.widest_split;
    const bool needs_less = plan.is_guest && !has_few_samples && shape.samples > samples_for_less_headroom;
    const auto fullest = static_cast<int>(shape.finish_items / (needs_less ? guest_bucket_headroom : bucket_headroom));
    int levels = 0;
    for (; size > (levels == 0 ? shape.finish_items : fullest); size /= gain) ++levels;
    return smaller(levels, thresholds_.levels);
  }

  bool is_roomy() const { return device_.shared_bytes > 2 * max_shared_bytes; }

  /// Where shared memory is too scarce for `finish_blocks` of the usual size, one block takes it all.
  looping_grid usual_finish_grid() const {
    const int limit = thresholds_.most_finish_threads;
    if (order::looks_up) return finish_grid(finish_threads, 1, limit);
    const bool fit = detail::carved_bytes<layout>(finish_threads) <= shared_bytes_of_one(device_, finish_blocks);
    return is_roomy() || fit ? finish_grid(finish_threads, finish_blocks, limit) : lone_grid(most_threads);
  }

  /// Blocks of up to `threads` and up to `limit`, of which `blocks_each` share a multiprocessor.
  looping_grid finish_grid(int threads, int blocks_each, int limit, int other_bytes = 0) const {
    threads = smaller(smaller(threads, limit), most_finish_threads<Problem, Segments>);
    int room = shared_bytes_of_one(device_, blocks_each) - other_bytes;
    if (plan.is_guest && threads > finish_threads && blocks_each == 1) {
      threads = smaller(threads, most_guest_finish_threads);
      if (is_roomy()) room -= hosts_shared_bytes;
    }
    while (detail::carved_bytes<layout>(threads) > room) threads -= warp_threads;
    return {device_.multiprocessors * blocks_each, threads, detail::carved_bytes<layout>(threads), device_.shared_bytes,
            launches};
  }

  /// Blocks that have a multiprocessor to themselves, and leave room for `other_bytes` of shared memory.
  looping_grid lone_grid(int threads, int other_bytes = 0) const {
    return finish_grid(threads, 1, thresholds_.most_finish_threads, other_bytes);
  }

  const sort_request& request_;
  const device_properties& device_;
  const plan_thresholds& thresholds_;
  std::int64_t capacity_;
};

/// @pre The request's sizes are `is_sortable_size`.
template <class Problem, class Segments = no_segments>
sort_plan plan_sort(const sort_request& request, const device_properties& device,
                    const plan_thresholds& thresholds = {}) {
  sort_planner<Problem, Segments> planner(request, device, thresholds);
  planner.shape_levels();
  if constexpr (may_take_digits<Problem, Segments>) planner.shape_digits();
  if constexpr (!Segments::exist && has_staged_numbers<Problem>) planner.shape_medium();
  if constexpr (Segments::exist && has_staged_numbers<Problem>) planner.shape_short_segments();
  planner.plan.route = planner.choose_route();
  planner.size_tables();
  planner.shape_route();
  return planner.plan;
}

CUB_EXT_DETAIL_END
