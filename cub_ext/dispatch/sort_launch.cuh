// Reserves the storage that a sort's plan asks for, and launches the kernels of its route. It decides nothing.
#pragma once

#include <cub_ext/agent/sort/spare.cuh>
#include <cub_ext/dispatch/for_each.cuh>
#include <cub_ext/dispatch/sort_plan.cuh>

CUB_EXT_DETAIL_BEGIN

/// Where a sort's items start, and what it must provide.
struct sort_start {
  column_buffer buffer;
  bool has_spare = false;       ///< The caller gave it, in a `DoubleBuffer`.
  bool input_is_apart = false;  ///< From the output.
  bool copies_input = false;    ///< To the spare buffer, before anything else is read or written.
};

template <class Problem, class Segments = no_segments>
class sort_launch {
 public:
  /// Takes the tables, and the spare buffers unless the caller gave them.
  sort_launch(storage_layout& space, const sort_plan& plan, Problem problem, Segments segments, sort_start start,
              cudaStream_t stream)
      : plan_(plan), problem_(problem), segments_(segments), start_(start), stream_(stream) {
    work_.shape = plan.shape;
    work_.capacity = plan.capacity;
    work_.owns_spare = !start.has_spare;
    if (work_.owns_spare) {
      problem_.keys.spare = space.take<typename Problem::key>(plan.capacity);
      if constexpr (Problem::has_values) problem_.values.spare = space.take<typename Problem::value>(plan.capacity);
    }
    const sort_tables& tables = plan.tables;
    space.require(tables.are_countable);
    work_.anchors_per_pass = static_cast<unsigned>(tables.anchors_per_pass);
    work_.job_capacity = static_cast<unsigned>(tables.jobs);
    work_.segment_capacity = static_cast<unsigned>(tables.segments);
    work_.control = space.take<sort_control>(1);
    work_.anchors = space.take<std::uint64_t>(tables.passes * tables.anchors_per_pass);
    work_.jobs = space.take<packed_job>(tables.jobs);
    work_.segment_lists = space.take<long_segment>(2 * tables.segments);
    work_.segment_of_tile = space.take<int>(tables.tiles);
    work_.bucket_totals = space.take<unsigned long long>(tables.buckets);
    work_.is_all_equal = space.take<bool>(tables.buckets);
    work_.states = space.take<std::uint32_t>(tables.states);
    work_.bucket_of_item = space.take<std::uint8_t>(tables.item_bytes);
    if constexpr (!Segments::exist && has_staged_numbers<Problem>) {
      medium_work_.splitters = space.take<medium_splitter<typename Problem::order_type::projection>>(most_buckets);
      medium_work_.starts = space.take<std::uint16_t>(tables.medium_starts);
    }
  }

  /// A sort without segments. Around its route, it fills and empties the spare buffer if need be.
  template <class Size>
  cudaError_t sort_whole(Size size) const {
    if (!start_.copies_input && !has_objects()) return follow_route(size, start_);
    CUB_EXT_TRY(detail::for_each(filling_spare<Problem>{problem_, start_.buffer}, size, stream_));
    CUB_EXT_TRY(follow_route(size, {column_buffer::spare}));
    return empty_spare(size);
  }

  /// A sort of `count` segments.
  template <class Size, class Count>
  cudaError_t sort_each_segment(Size size, Count count) const {
    constexpr bool may_have_objects = emptying_spare<Problem>::is_needed;
    const looping_grid& packing = plan_.levels.packing;
    if (plan_.route == sort_route::each_segment) return run_each_segment(count.capacity);
    if (plan_.route == sort_route::short_segments) return sort_short_segments(count, nullptr);
    CUB_EXT_TRY(start_levels(size, start_.buffer));
    if (plan_.shape.longest_short > 0) CUB_EXT_TRY(sort_short_segments(count, &work_.control->has_longer_segments));
    CUB_EXT_TRY(detail::launch(pack_segments_kernel<Segments, Count, may_have_objects>,
                               packing.on(stream_, divide_up<std::int64_t>(count.capacity, packing.threads)), segments_,
                               count, work_, plan_.levels.count > 0));
    if constexpr (may_have_objects) {
      if (has_objects()) {  // What lies between segments need not be objects, so all are copies of one item.
        const auto objects = detail::make_device_size(&work_.control->spare_objects, 0, size.capacity);
        CUB_EXT_TRY(detail::for_each(filling_spare<Problem>{problem_, start_.buffer, &work_.control->exemplar}, objects,
                                     stream_));
        CUB_EXT_TRY(run_levels());
        return empty_spare(objects);
      }
    }
    return run_levels();
  }

 private:
  bool has_objects() const { return emptying_spare<Problem>::is_needed && work_.owns_spare; }

  template <class Size>
  cudaError_t empty_spare([[maybe_unused]] Size size) const {
    if constexpr (emptying_spare<Problem>::is_needed) {
      if (has_objects()) return detail::for_each(emptying_spare<Problem>{problem_}, size, stream_);
    }
    return cudaSuccess;
  }

  /// Only the kernels of the routes that the types allow are compiled.
  template <class Size>
  cudaError_t follow_route(Size size, sort_start start) const {
    if constexpr (finish_layout<Problem, Segments>::spreads) {
      if (plan_.route == sort_route::ranks) return run_ranks(size, start);
    } else if constexpr (!Size::is_on_device) {
      if (plan_.route == sort_route::runs) return run_runs(start.buffer);
    }
    if constexpr (has_staged_numbers<Problem>) {
      if (plan_.route == sort_route::medium) {
        medium_work_of<Problem> work = medium_work_;
        work.from = start.buffer;
        return detail::launch_medium_sort(plan_.medium, problem_, work, size, stream_);
      }
    }
    if constexpr (may_take_digits<Problem, Segments>) {
      if (plan_.route != sort_route::levels) return run_digits(size, start);
    }
    if constexpr (detail::may_split<Problem, Segments>()) {
      CUB_EXT_TRY(start_levels(size, start.buffer));
      return run_levels();
    } else {
      return cudaErrorInvalidValue;
    }
  }

  cudaError_t finish(const launch_shape& grid, finish_launch task) const {
    return detail::launch(finish_kernel<Problem, Segments>, grid, problem_, segments_, work_, task);
  }

  template <class Size>
  cudaError_t run_ranks(Size size, sort_start start) const {
    const bool is_apart = start.buffer == column_buffer::spare || start.input_is_apart;
    if (!is_apart) {
      const looping_grid copying{divide_up(static_cast<int>(plan_.capacity), most_buckets), most_buckets, 0};
      CUB_EXT_TRY(detail::launch(set_aside_kernel<Problem, Size>, copying.on(stream_), problem_, start.buffer, size));
    }
    const auto kernel = plan_.tallies ? rank_sort_kernel<Problem, Size, true> : rank_sort_kernel<Problem, Size, false>;
    return detail::launch(kernel, plan_.ranking.on(stream_), problem_, is_apart ? start.buffer : column_buffer::spare,
                          size);
  }

  template <class Count>
  cudaError_t sort_short_segments([[maybe_unused]] Count count, [[maybe_unused]] unsigned* has_longer) const {
    if constexpr (has_staged_numbers<Problem>) {
      const short_segment_plan& plan = plan_.short_segments;
      const short_segments_launch task{plan_.shape.longest_short, plan.window, start_.buffer, has_longer};
      return detail::launch(short_segments_kernel<Problem, Segments, Count>, plan.grid.on(stream_), problem_, segments_,
                            count, task);
    } else {
      return cudaSuccess;  // No segment is short.
    }
  }

  /// Only a user's offsets can lead beyond the spare buffer.
  cudaError_t run_each_segment(std::int64_t segments) const {
    const bool may_borrow = !std::is_same_v<Segments, equal_rows> && work_.owns_spare &&
                            !detail::needs_no_spare(problem_, start_.buffer, start_.input_is_apart);
    const auto run = [&](finish_mode mode, bool ends_sort) {
      return finish(plan_.levels.finish.on(stream_, segments), {mode, ends_sort, /*level=*/0, start_.input_is_apart,
                                                                start_.buffer, static_cast<unsigned>(segments)});
    };
    CUB_EXT_TRY(run(finish_mode::each_segment, /*ends_sort=*/!may_borrow));
    return may_borrow ? run(finish_mode::borrowers, /*ends_sort=*/true) : cudaSuccess;
  }

  cudaError_t run_runs(column_buffer start) const {
    const run_plan& runs = plan_.runs;
    const auto size = static_cast<int>(plan_.capacity);
    column_buffer buffer = runs.merges % 2 == 0 ? column_buffer::output : column_buffer::spare;
    CUB_EXT_TRY(detail::launch(sort_runs_kernel<Problem>, runs.grid.on(stream_), problem_, start, buffer, size,
                               runs.items, /*ends_sort=*/runs.merges == 0));
    for (int merge = 0; merge < runs.merges; ++merge) {
      const int run = runs.items << merge;
      const int tiles_each = divide_up(2 * run, merged_run_items);
      const bool ends_sort = merge == runs.merges - 1;
      const looping_grid merging{divide_up(size, 2 * run) * tiles_each, most_buckets, bytes_of<merge_runs_memory>};
      CUB_EXT_TRY(detail::launch(merge_runs_kernel<Problem>, merging.on(stream_), problem_, buffer, size, run,
                                 tiles_each, ends_sort));
      buffer = next_buffer(buffer);
    }
    return cudaSuccess;
  }

  template <class Size>
  cudaError_t start_levels(Size size, column_buffer start) const {
    return detail::launch(start_sort_kernel<Size>, looping_grid{1, most_buckets, 0}.on(stream_), work_, size, start,
                          plan_.levels.count, /*is_one_range=*/!Segments::exist);
  }

  cudaError_t finish_level(int level, bool is_last) const {
    const finish_mode mode = is_last ? finish_mode::last_level : finish_mode::level;
    return finish(plan_.levels.finish.on(stream_, work_.job_capacity),
                  {mode, /*ends_sort=*/is_last, level, start_.input_is_apart, {}, 0});
  }

  /// Follows the kernels that fill the first level. Splits number their passes after those by digits.
  cudaError_t run_levels([[maybe_unused]] int earlier_passes = 0) const {
    if constexpr (detail::may_split<Problem, Segments>()) CUB_EXT_TRY(run_splits(earlier_passes));
    return finish_level(plan_.levels.count, /*is_last=*/true);
  }

  cudaError_t run_splits(int earlier_passes) const {
    const level_plan& levels = plan_.levels;
    const auto split = plan_.is_guest ? split_kernel<Problem, true> : split_kernel<Problem, false>;
    for (int level = 0; level < levels.count; ++level) {
      CUB_EXT_TRY(finish_level(level, /*is_last=*/false));
      CUB_EXT_TRY(detail::launch(classify_kernel<Problem>, levels.classify.on(stream_, plan_.capacity / most_buckets),
                                 problem_, work_, level));
      CUB_EXT_TRY(detail::launch(split, levels.split.grid.on(stream_, levels.most_tiles + 1), problem_, work_, level,
                                 earlier_passes + level));
    }
    return cudaSuccess;
  }

  /// The three routes that start with passes by digits.
  template <class Size>
  cudaError_t run_digits(Size size, sort_start start) const {
    const digit_plan& digits = plan_.digits;
    const bool samples = plan_.route == sort_route::sampled_digits;
    const bool may_finish = plan_.route == sort_route::digits_or_buckets;
    const digit_route route{start.buffer, start.input_is_apart, digits.fullest_finished};
    digit_tiles tiles = digits.tiles;
    tiles.states = reinterpret_cast<std::uint32_t*>(work_.bucket_of_item);

    CUB_EXT_TRY(detail::launch(plan_kernel<Problem, Size>, digits.planning.on(stream_), problem_, work_, size,
                               start.buffer, plan_.tables.passes, samples, digits.split_size));
    if (digits.count > 0) {
      const auto blocks = divide_up<std::int64_t>(plan_.capacity, least_counted_items);
      CUB_EXT_TRY(detail::launch(count_digits_kernel<Problem>, digits.counting.on(stream_, blocks), problem_,
                                 work_.control, route, tiles, digits.counter_copies));
    }
    const auto kernel = plan_.is_guest ? digit_pass_kernel<Problem, true> : digit_pass_kernel<Problem, false>;
    const bool needs_copy = route.after(digits.count, digits.count) != column_buffer::output;
    const int launches = larger(digits.count + (needs_copy ? 1 : 0), 1);
    for (int pass = 0; pass < launches; ++pass) {
      const bool ends_sort = plan_.route == sort_route::digits && pass == launches - 1;
      CUB_EXT_TRY(detail::launch(kernel, digits.passes.on(stream_), problem_, work_, route, tiles, pass, ends_sort));
    }
    if constexpr (may_plan<Problem>) {
      if (may_finish) return finish_level(0, /*is_last=*/true);
      if (samples) {
        const std::int64_t blocks = plan_.capacity / cut_spacing(plan_.shape) / most_buckets + 1;
        CUB_EXT_TRY(
            detail::launch(cut_runs_kernel<Problem>, digits.cutting.on(stream_, blocks), problem_, work_, route));
        return run_levels(digits.count);
      }
    }
    return cudaSuccess;
  }

  const sort_plan& plan_;
  Problem problem_;
  Segments segments_;
  sort_start start_;
  cudaStream_t stream_;
  sort_work work_{};
  medium_work_of<Problem> medium_work_{};
};

CUB_EXT_DETAIL_END
