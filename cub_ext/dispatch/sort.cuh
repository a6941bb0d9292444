// Shapes a sort to its size and its device, reserves its storage, and launches its levels.
#pragma once

#include <cub_ext/agent/sort/finish.cuh>
#include <cub_ext/agent/sort/problems/comparator.cuh>
#include <cub_ext/agent/sort/spare.cuh>
#include <cub_ext/agent/sort/split.cuh>
#include <cub_ext/dispatch/for_each.cuh>
#include <cub_ext/dispatch/overlap.cuh>

CUB_EXT_DETAIL_BEGIN

/// A column that is sorted from `input` into `output`.
template <class In, class Out>
auto make_column(In input, Out output) {
  using column = sort_column<decltype(detail::unwrap(input)), decltype(detail::unwrap(output))>;
  static_assert(!std::is_void_v<value_of<Out>>, "a sort reads its outputs back, so they must be readable iterators");
  static_assert(std::is_constructible_v<value_of<Out>, value_of<In>>, "a sort's inputs must convert to its outputs");
  if constexpr (std::is_same_v<decltype(detail::unwrap(input)), value_of<Out>*>) {
    return detail::make_column(static_cast<const value_of<Out>*>(detail::unwrap(input)), output);
  } else {
    return column{detail::unwrap_input(input), detail::unwrap(output), nullptr};
  }
}

/// A column that is sorted where it is.
template <class It>
auto make_column(It items) {
  return detail::make_column(static_cast<const value_of<It>*>(nullptr), items);
}

template <class Keys, class Values, class Order>
sort_problem<Keys, Values, Order> make_sort_problem(Keys keys, Values values, Order order) {
  return {keys, values, order};
}

template <class Begins, class Ends>
auto make_sort_segments(Begins begins, Ends ends) {
  static_assert(std::is_integral_v<value_of<Begins>> && std::is_integral_v<value_of<Ends>>,
                "segment offsets must be integers");
  return sort_segments<decltype(detail::unwrap(begins)), decltype(detail::unwrap(ends))>{detail::unwrap(begins),
                                                                                         detail::unwrap(ends)};
}

/// Where a sort's items start, and what it must provide.
struct sort_start {
  sort_buffer buffer;
  bool has_spare = false;       ///< The caller gave it, in a `DoubleBuffer`.
  bool input_is_apart = false;  ///< From the output.
  bool copies_input = false;    ///< To the spare buffer, before anything else is read or written.
};

template <>
inline constexpr bool is_counting_iterator<own_positions> = true;

/// Tests lower these, to reach with few items what otherwise takes billions.
struct sort_limits {
  int finish_threads = 1024;
  int scatter_rows = INT_MAX;
  int chain_tiles = 1 << 14;
  int levels = most_levels;
  std::int64_t planned_size = INT64_MAX;
  std::int64_t guest_items = most_guest_items;
  int merged_items = INT_MAX;
  int filtered_items = INT_MAX;
  int lone_candidates = INT_MAX;
  float deviations = sample_deviations;
};

#ifdef CUB_EXT_SIMULATOR
inline thread_local sort_limits limits_of_sorts;
#else
inline constexpr sort_limits limits_of_sorts;
#endif

/// The blocks of a kernel that loops over its work.
struct looping_grid {
  int blocks, threads, shared_bytes;
  int most_shared_bytes = shared_bytes;
  launch_order order = launch_order::beside_previous;

  launch_shape on(cudaStream_t stream, std::int64_t most_blocks = INT_MAX) const {
    return {clamp<std::int64_t>(most_blocks, 1, blocks),
            static_cast<unsigned>(threads),
            shared_bytes,
            stream,
            order,
            {},
            most_shared_bytes};
  }
};

inline int shared_bytes_of_one(const device_properties& device, int blocks) {
  return (device.shared_bytes + reserved_shared_bytes) / blocks - reserved_shared_bytes;
}

inline bool is_guest_sort(std::int64_t capacity) { return capacity <= limits_of_sorts.guest_items; }

/// What the device offers a sort. Any code of the user's that its kernels run, the finish runs too.
template <class Problem, class Segments = no_segments>
cudaError_t describe_for_sort(device_properties& device) {
  CUB_EXT_TRY(describe(device));
  if (!Problem::runs_users_code && !Segments::runs_users_code) return cudaSuccess;
  return detail::leave_room_for(finish_kernel<Problem, Segments>, device);
}

struct scatter_grid : looping_grid {
  int tile_items;
  std::int64_t most_tiles;  ///< For this capacity or any less.
};

/// Tiles are as large as fit, and then shrunk until they fill whole waves. They have an odd number of rows, or regular
/// keys would put the starts of all buckets in one bank.
template <class Items>
scatter_grid shape_of_scatter(const device_properties& device, std::int64_t capacity) {
  constexpr int threads = Items::budget.threads;
  const auto bytes = [](int rows) { return detail::carved_bytes<scatter_layout<Items>>(threads * rows); };
  int most_rows = smaller(Items::most_rows, limits_of_sorts.scatter_rows);
  while (most_rows > row_batch && bytes(most_rows) > device.shared_bytes) most_rows -= row_batch;
  const int blocks = device.multiprocessors;
  const std::int64_t all_rows = divide_up<std::int64_t>(larger<std::int64_t>(capacity, 1), threads);
  const std::int64_t tiles = round_up<std::int64_t>(divide_up<std::int64_t>(all_rows, most_rows), blocks);
  const int rows = static_cast<int>(divide_up(all_rows, tiles)) | (row_batch - 1);
  return {{blocks, threads, bytes(rows), device.shared_bytes},
          threads * rows,
          smaller(tiles, divide_up<std::int64_t>(all_rows, row_batch - 1))};
}

/// The grid of a pass whose `Items` are a guest's if the sort is one. Its `most_tiles` serve either kind.
template <template <class, bool> class Items, class Problem>
scatter_grid shape_of_pass(const device_properties& device, std::int64_t capacity) {
  const scatter_grid guest =
      detail::shape_of_scatter<Items<Problem, true>>(device, smaller(capacity, limits_of_sorts.guest_items));
  if (is_guest_sort(capacity)) return guest;
  scatter_grid grid = detail::shape_of_scatter<Items<Problem, false>>(device, capacity);
  grid.most_tiles = larger(grid.most_tiles, guest.most_tiles);
  return grid;
}

/// Runs `sort(start)`, around which it fills and empties the spare buffer of a sort without segments if need be.
template <class Problem, class Size, class Sort>
cudaError_t with_spare(const Problem& problem, Size size, sort_start start, cudaStream_t stream, Sort sort) {
  const bool has_objects = emptying_spare<Problem>::is_needed && !start.has_spare;
  if (!start.copies_input && !has_objects) return sort(start);
  CUB_EXT_TRY(detail::for_each(filling_spare<Problem>{problem, start.buffer}, size, stream));
  CUB_EXT_TRY(sort(sort_start{sort_buffer::spare}));
  if constexpr (emptying_spare<Problem>::is_needed)
    CUB_EXT_TRY(detail::for_each(emptying_spare<Problem>{problem}, size, stream));
  return cudaSuccess;
}

/// The finishes and splits of one sort.
template <class Problem, class Segments = no_segments>
class sort_levels {
  using layout = finish_layout<Problem, Segments>;
  using order = typename Problem::order_type;

  /// A kernel that starts early keeps the split of L1 and shared memory that the one before it had.
  static constexpr launch_order launches =
      order::looks_up || !layout::stages_keys ? launch_order::after_previous : launch_order::beside_previous;

 public:
  sort_work work{};
  int count = 0;  ///< Of levels that split.

  /// No segment has more than `longest` items.
  sort_levels(const device_properties& device, std::int64_t capacity, std::int64_t longest = INT64_MAX)
      : device_(device), split_(detail::shape_of_pass<split_items, Problem>(device, capacity)) {
    sort_shape& shape = work.shape;
    work.capacity = capacity;
    finish_with(finish_grid(finish_threads, order::looks_up ? 1 : finish_blocks));
    if (layout::spreads && !Segments::exist && large_grid().threads > finish_.threads &&
        capacity >= smaller(least_size_with_large_jobs, limits_of_sorts.planned_size))
      shape.large_items = large_grid().threads * layout::items;
    shape.tile_items = split_.tile_items;
    shape.chain_tiles = limits_of_sorts.chain_tiles;
    shape.samples =
        static_cast<int>(clamp<std::int64_t>(capacity / most_buckets / items_per_sample, 8, most_samples_per_bucket));
    for (shape.widest_split = most_buckets; 12 * shape.widest_split > shape.finish_items;) shape.widest_split /= 2;
    count = levels_for(smaller(capacity, longest));
  }

  /// Whether blocks had better sort a run each, with no levels. Keys that spread do only if one block can have them
  /// all.
  bool is_small() const {
    if (!layout::spreads) return work.capacity <= smaller(most_merged_items, limits_of_sorts.merged_items);
    return work.capacity <= finish_grid(1024, 1).threads * layout::items &&
           (layout::stages_all || work.capacity <= most_lone_unstaged_items);
  }

  int finish_threads_per_block() const { return finish_.threads; }

  /// For a sort with one finish and no split: whether blocks can finish `most_buckets` even buckets, large ones if need
  /// be.
  bool shape_for_even_buckets() {
    const auto fits = [&](int threads) { return work.capacity <= threads * layout::items * (most_buckets - 10); };
    if (fits(finish_.threads)) return true;
    if (!fits(large_grid().threads)) return false;
    finish_with(large_grid());
    return true;
  }

  /// Takes the buffers that the caller did not give.
  void reserve_spare(storage_layout& space, Problem& problem, sort_start start) {
    work.owns_spare = !start.has_spare;
    if (start.has_spare) return;
    problem.keys.spare = space.take<typename Problem::key>(work.capacity);
    if constexpr (Problem::has_values) problem.values.spare = space.take<typename Problem::value>(work.capacity);
  }

  /// For `passes` of up to `tiles` tiles each.
  void reserve_control(storage_layout& space, int passes, std::int64_t tiles) {
    space.require(tiles < INT_MAX / 2);
    work.control = space.take<sort_control>(1);
    work.anchors_per_pass = static_cast<unsigned>(tiles / work.shape.chain_tiles * most_buckets);
    work.anchors = space.take<std::uint64_t>(std::int64_t{passes} * work.anchors_per_pass);
  }

  std::int64_t most_segments() const { return work.capacity / (work.shape.finish_items + 1); }
  std::int64_t most_tiles() const { return split_.most_tiles + most_segments(); }

  /// `work.bucket_of_item` gets at least `least_bytes`, which are free until the first level.
  ///
  /// `packs` exceeds `capacity / pack_items`, also after `finish_with`, and bounds what a level lists:
  ///
  /// - Its long segments have at most `capacity` items, and so under `4 * packs` buckets: see `buckets_for`.
  /// - A bucket is at most one job, or as copies one more for every four packs of its items. That makes `4.25 * packs`.
  /// - `cut_runs_kernel` cuts every two ninths of a pack, which after rounding makes under `5 * packs` jobs.
  /// - A small radix sort has a job for each of `most_buckets`.
  /// - A user's segment that is a job of its own has over a quarter of a pack. The others share a job for every three
  ///   quarters of a pack, and one more for each block's worth of segments. That makes `4 * packs` and those blocks,
  ///   if the segments have `capacity` items. More can fill the `unforeseen_jobs` too, and then the sort traps.
  void reserve_tables(storage_layout& space, std::int64_t user_segments = 0, std::int64_t unforeseen_jobs = 0,
                      std::int64_t least_bytes = 0) {
    const sort_shape& shape = work.shape;
    const std::int64_t packs = smaller(work.capacity / smaller(least_pack_items, shape.finish_items),
                                       larger<std::int64_t>(work.capacity / shape.finish_items, finish_.blocks)) +
                               1;
    const std::int64_t buckets = 4 * packs + 4;
    const std::int64_t jobs = larger<std::int64_t>(5 * packs + 4, most_buckets) +
                              divide_up<std::int64_t>(user_segments, finish_.threads) + unforeseen_jobs;
    space.require(jobs < INT_MAX);
    work.job_capacity = static_cast<unsigned>(jobs);
    work.segment_capacity = static_cast<unsigned>(
        larger(most_segments(), divide_up<std::int64_t>(buckets * bytes_of<std::int64_t>, bytes_of<long_segment>)));
    work.jobs = space.take<packed_job>(jobs);
    work.large_jobs = space.take<packed_job>(shape.large_items > 0 ? most_segments() : 0);
    work.segment_lists = space.take<long_segment>(std::int64_t{2} * work.segment_capacity);
    work.segment_of_tile = space.take<int>(most_tiles());
    work.bucket_totals = space.take<unsigned long long>(buckets);
    work.is_all_equal = space.take<bool>(buckets);
    work.states = space.take<std::uint32_t>(split_.most_tiles * shape.widest_split + buckets);
    work.bucket_of_item = space.take<std::uint8_t>(larger(work.capacity + vector_bytes, least_bytes));
  }

  cudaError_t launch_small(const Problem& problem, sort_buffer start, cudaStream_t stream) const {
    const auto size = static_cast<int>(work.capacity);
    const int wanted = layout::stages_all ? most_lone_merge_items : larger(size / unstaged_runs, least_unstaged_run);
    const int longest = layout::spreads ? size : smaller(finish_grid(1024, 1).threads * layout::items, wanted);
    int merges = 0;
    while (longest << merges < size) ++merges;
    const int threads = divide_up(divide_up(size, 1 << merges), layout::items);
    const looping_grid grid = finish_grid(round_up(threads, warp_threads), 1);
    sort_work runs = work;
    runs.control = nullptr;
    int& run = runs.shape.finish_items = threads * layout::items;
    sort_buffer buffer = merges % 2 == 0 ? sort_buffer::output : sort_buffer::spare;
    launch_shape shape = grid.on(stream);
    shape.blocks = divide_up(size, run);
    CUB_EXT_TRY(detail::launch(finish_kernel<Problem, Segments>, shape, problem, Segments{}, runs,
                               run_buffers{start, buffer}, 0, false, merges == 0));
    if constexpr (!layout::spreads) {
      for (; merges > 0; --merges, run *= 2, buffer = next_buffer(buffer)) {
        const int tiles_each = divide_up(2 * run, merged_run_items);
        const looping_grid merging{divide_up(size, 2 * run) * tiles_each, most_buckets, bytes_of<merge_runs_memory>};
        CUB_EXT_TRY(detail::launch(merge_runs_kernel<Problem>, merging.on(stream), problem, buffer, size, run,
                                   tiles_each, merges == 1));
      }
    }
    return cudaSuccess;
  }

  cudaError_t launch_finish(const Problem& problem, const Segments& segments, int level, bool is_last,
                            cudaStream_t stream) const {
    if (work.shape.large_items > 0) {
      sort_work large = work;
      large.jobs = work.large_jobs;
      large.shape.finish_items = work.shape.large_items;
      CUB_EXT_TRY(detail::launch(finish_kernel<Problem, Segments>, large_grid().on(stream), problem, segments, large,
                                 run_buffers{{}, sort_buffer::output}, level, true, false));
    }
    return detail::launch(finish_kernel<Problem, Segments>, finish_.on(stream, work.job_capacity), problem, segments,
                          work, run_buffers{{}, sort_buffer::output}, level, false, is_last);
  }

  /// Follows the kernels that fill the first level, and `passes` others.
  cudaError_t launch(const Problem& problem, const Segments& segments, int passes, cudaStream_t stream) const {
    const looping_grid classify{device_.multiprocessors * classify_blocks, most_buckets,
                                bytes_of<splitter_tree<Problem>>, 0, launches};
    const auto split = is_guest_sort(work.capacity) ? split_kernel<Problem, true> : split_kernel<Problem, false>;
    for (int level = 0;; ++level) {
      CUB_EXT_TRY(launch_finish(problem, segments, level, level == count, stream));
      if (level == count) return cudaSuccess;
      CUB_EXT_TRY(detail::launch(classify_kernel<Problem>, classify.on(stream, work.capacity / most_buckets), problem,
                                 work, level));
      CUB_EXT_TRY(detail::launch(split, split_.on(stream, most_tiles() + 1), problem, work, level, passes + level));
    }
  }

  /// A whole sort that has only levels.
  template <class Size>
  cudaError_t launch_whole(const Problem& problem, Size size, sort_buffer start, cudaStream_t stream) {
    if (!Size::is_on_device && is_small()) return launch_small(problem, start, stream);
    const double fullness = static_cast<double>(work.capacity) / (work.shape.widest_split * work.shape.finish_items);
    if (!layout::spreads && !order::looks_up && fullness > least_fullness_for_large_blocks &&
        fullness <= detail::most_fullness_for_large_blocks(bytes_of<typename layout::held>)) {
      finish_with(large_grid());
      count = levels_for(work.capacity);
    }
    CUB_EXT_TRY(detail::launch(start_sort_kernel<Size>, looping_grid{1, most_buckets, 0}.on(stream), work, size, start,
                               count, true));
    return launch(problem, {}, 0, stream);
  }

 private:
  /// Larger blocks need no more of any table, so they may follow the reservations.
  void finish_with(const looping_grid& grid) {
    sort_shape& shape = work.shape;
    finish_ = grid;
    shape.finish_items = grid.threads * layout::items;
    shape.pack_items =
        static_cast<int>(clamp<std::int64_t>(divide_up<std::int64_t>(work.capacity, grid.blocks),
                                             smaller(least_pack_items, shape.finish_items), shape.finish_items));
  }

  /// Levels go on until a bucket three times as large as expected would fit. Fewer samples give less even buckets.
  int levels_for(std::int64_t size) const {
    const sort_shape& shape = work.shape;
    const int gain = 20 * shape.widest_split > shape.finish_items ? shape.widest_split * 2 / 3 : shape.widest_split;
    int levels = 0;
    for (; size > (levels == 0 ? shape.finish_items : shape.finish_items / 3); size /= gain) ++levels;
    return smaller(levels, limits_of_sorts.levels);
  }

  /// Blocks of up to `threads`, of which `blocks_each` share a multiprocessor if it is roomy.
  looping_grid finish_grid(int threads, int blocks_each, int most_threads = limits_of_sorts.finish_threads) const {
    if (device_.shared_bytes <= 2 * max_shared_bytes) blocks_each = 1;
    threads = smaller(smaller(threads, most_threads), layout::most_threads);
    int room = shared_bytes_of_one(device_, blocks_each);
    if (is_guest_sort(work.capacity) && threads > finish_threads && blocks_each == 1) {
      threads = smaller(threads, most_guest_finish_threads);
      room -= device_.shared_bytes > 2 * max_shared_bytes ? hosts_shared_bytes : 0;
    }
    while (detail::carved_bytes<layout>(threads) > room) threads -= warp_threads;
    return {device_.multiprocessors * blocks_each, threads, detail::carved_bytes<layout>(threads), device_.shared_bytes,
            launches};
  }

  looping_grid large_grid() const { return finish_grid(1024, 1, 2 * finish_.threads); }

  device_properties device_;
  scatter_grid split_;
  looping_grid finish_{};
};

/// Whether no device has the memory for so many items. Below that, no count overflows.
inline bool is_sortable_size(std::int64_t capacity) {
  return capacity >= 0 && capacity < std::int64_t{1} << sort_position_bits;
}

/// Both phases of a sort that has only levels.
template <class Problem, class Size>
cudaError_t sort_by_levels(call_context call, Problem problem, Size size, sort_start start) {
  if (!detail::is_sortable_size(size.capacity)) return cudaErrorInvalidValue;
  device_properties device{};
  CUB_EXT_TRY(detail::describe_for_sort<Problem>(device));
  sort_levels<Problem> levels(device, size.capacity);
  storage_layout space(call);
  levels.reserve_spare(space, problem, start);
  levels.reserve_control(space, levels.count, levels.most_tiles());
  levels.reserve_tables(space);
  if (!space.ready()) return space.status();
  if (size.capacity == 0) return cudaSuccess;
  using keys = typename Problem::keys_type;
  const bool reads_keys_once = !Size::is_on_device && levels.is_small() && keys::staged_bytes > 0;
  start.copies_input |=
      start.buffer == sort_buffer::input && !reads_keys_once && !detail::repeats_items<decltype(keys::input)>();
  return detail::with_spare(problem, size, start, call.stream, [&](sort_start from) {
    return levels.launch_whole(problem, size, from.buffer, call.stream);
  });
}

template <class Keys, class Values, class Size, class Less>
cudaError_t comparison_sort(call_context call, Keys keys, Values values, Size size, Less less, sort_buffer start) {
  using order = comparator_order<typename Keys::item, Less>;
  return detail::sort_by_levels(call, detail::make_sort_problem(keys, values, order{less}), detail::as_size(size),
                                {start});
}

/// Both phases of a sort in segments. Where the caller knows the `longest`, they have at most `size` items together.
template <class Problem, class Size, class Count, class Begins, class Ends>
cudaError_t sort_segments_by_levels(call_context call, Problem problem, Size size, Count count,
                                    sort_segments<Begins, Ends> segments, sort_start start,
                                    std::int64_t longest = INT64_MAX) {
  if (!detail::is_sortable_size(size.capacity) || !detail::is_sortable_size(count.capacity))
    return cudaErrorInvalidValue;
  device_properties device{};
  CUB_EXT_TRY(detail::describe_for_sort<Problem, decltype(segments)>(device));
  sort_levels<Problem, decltype(segments)> levels(device, size.capacity, longest);
  storage_layout space(call);
  levels.reserve_spare(space, problem, start);
  levels.reserve_control(space, levels.count, levels.most_tiles());
  levels.reserve_tables(space, count.capacity,
                        longest < INT64_MAX ? 0 : smaller<std::int64_t>(count.capacity, most_unforeseen_jobs));
  if (!space.ready()) return space.status();
  if (size.capacity == 0 || count.capacity == 0) return cudaSuccess;
  CUB_EXT_TRY(detail::launch(start_sort_kernel<Size>, looping_grid{1, most_buckets, 0}.on(call.stream), levels.work,
                             size, start.buffer, levels.count, false));
  const int threads = levels.finish_threads_per_block();
  const looping_grid packing{device.multiprocessors * (2048 / threads), threads,
                             bytes_of<warp_words<unsigned>> + threads * bytes_of<unsigned>};
  constexpr bool has_objects = emptying_spare<Problem>::is_needed;
  CUB_EXT_TRY(detail::launch(pack_segments_kernel<decltype(segments), Count, has_objects>,
                             packing.on(call.stream, divide_up<std::int64_t>(count.capacity, threads)), segments, count,
                             levels.work, levels.count > 0));
  if constexpr (has_objects) {
    if (!start.has_spare) {  // What lies between segments need not be objects, so all are copies of one item.
      sort_control* const control = levels.work.control;
      const auto objects = detail::make_device_size(&control->spare_objects, 0, size.capacity);
      CUB_EXT_TRY(
          detail::for_each(filling_spare<Problem>{problem, start.buffer, &control->exemplar}, objects, call.stream));
      CUB_EXT_TRY(levels.launch(problem, segments, 0, call.stream));
      return detail::for_each(emptying_spare<Problem>{problem}, objects, call.stream);
    }
  }
  return levels.launch(problem, segments, 0, call.stream);
}

CUB_EXT_DETAIL_END
