// The finish: the kernel in which each block sorts tiles by itself. See docs/design-sort.md.
#pragma once

#include <cub_ext/agent/sort/finish_tile.cuh>
#include <cub_ext/agent/sort/long_by_digits.cuh>
#include <cub_ext/agent/sort/merge_runs.cuh>
#include <cub_ext/agent/tile_sort/sort_tile.cuh>

CUB_EXT_DETAIL_BEGIN

/// Makes `tile` the sample of a long segment, and readies the tables of the segment's split.
template <class Tile>
CUB_EXT_DEVICE void prepare_split(Tile& tile, const sort_work& work, int level, const long_segment& segment,
                                  int index) {
  const int buckets = work.buckets_for(segment.size);
  for (int bucket = thread_rank(); bucket < buckets; bucket += block_threads())
    work.bucket_totals[segment.first_bucket + bucket] = 0;
  for (std::int64_t ordinal = threadIdx.x; ordinal * work.shape.tile_items < segment.size; ordinal += blockDim.x)
    work.segment_of_tile[segment.first_tile + ordinal] = index;
  // Buckets may well be uneven if they will be far smaller than a block's tile, or be split once more with ease.
  const std::int64_t tiles = std::int64_t{buckets} * work.shape.finish_items;
  const std::int64_t wanted = segment.size > tiles && segment.size < 16 * tiles ? 0 : 64 * segment.size / tiles;
  tile.samples_per_bucket = static_cast<int>(smaller<std::int64_t>(
      clamp<std::int64_t>(wanted, least_samples_per_bucket, work.shape.samples), work.shape.finish_items / buckets));
  tile.count = tile.samples_per_bucket * buckets;
  tile.stretch = segment.size / tile.count;
  tile.splitters = work.splitters(level) + segment.first_bucket;
  tile.seed = work.control->seed + static_cast<unsigned>(segment.begin);
}

/// One thread asks L2 for a job's items. For a pack that is a guess: all that lies between its first and last segment.
template <class Problem, class Segments>
CUB_EXT_DEVICE void prefetch_job(Problem& problem, [[maybe_unused]] Segments& segments,
                                 [[maybe_unused]] const sort_work& work, column_buffer from, sort_job job) {
  if constexpr (Segments::exist) {
    if (job.kind == job_kind::lone) {
      const segment_range segment = segments.at(job.begin);
      job.begin = segment.begin;
      job.size = static_cast<int>(smaller<std::int64_t>(segment.size, work.shape.finish_items));
    } else if (job.kind == job_kind::pack) {
      segments.prefetch(job.begin, job.size);
      const auto last = segments.at(job.begin + job.size - 1);
      job.begin = segments.at(job.begin).begin;
      const std::int64_t size = last.begin + last.size - job.begin;
      job.size = size > 0 && size <= work.shape.finish_items ? static_cast<int>(size) : 0;
    }
  }
  problem.prefetch(from, job.begin, job.size);
}

/// What a launch of the finish does.
enum class finish_mode : std::uint8_t {
  each_segment,  ///< One block sorts each of the user's segments whole, but for those that must borrow.
  borrowers,     ///< The same for those: long segments that do not lie within the spare buffer. It follows the first.
  level,         ///< Blocks sort a level's jobs, and a sample of each of its long segments.
  last_level,    ///< The same, but no split follows, so one block sorts each long segment whole.
};

struct finish_launch {
  finish_mode mode;
  bool ends_sort;
  int level;
  bool input_is_apart;  ///< From the output.
  column_buffer from;   ///< This and the next are for the first two modes. A level has both in its tables.
  unsigned segments;
};

/// One block's part in a finish. The launch has a list of *tasks*: first its long segments, and then its jobs.
///
/// Each kind of task has a step that describes it as a `finish_tile`. All then share one call of `sort_tile`, whose
/// code is large.
template <class Problem, class Segments>
class finishing_block {
  using layout = finish_layout<Problem, Segments>;
  using tile_type = finish_tile<Problem, Segments>;

  /// A prefetch would compete with the tile's own loads: 8-byte pairs take 1.04 of the time on an H100. Short segments
  /// are done too soon to wait.
  static constexpr bool prefetches_late = layout::spreads && !Segments::exist;

 public:
  CUB_EXT_DEVICE finishing_block(Problem& problem, Segments& segments, const sort_work& work,
                                 const finish_launch& launch, const layout& memory)
      : problem_(problem), segments_(segments), work_(work), launch_(launch), memory_(memory) {
    if (takes_each_segment()) {
      if (launch.mode == finish_mode::each_segment && blockIdx.x == 0 && threadIdx.x == 0) work.control->lent_items = 0;
      return;
    }
    const level_counts& counts = work.control->levels[launch.level];
    long_segments_ = counts.segments;
    tasks_ = long_segments_ + counts.jobs;
    from_ = work.source(launch.level);
  }

  CUB_EXT_DEVICE void run() {
    for (unsigned task = blockIdx.x; task < tasks_; task += gridDim.x) {
      tile_type tile{problem_, memory_, from_, column_buffer::output};
      std::int64_t size = 0;
      if (task < long_segments_) {
        size = describe_long_segment(tile, task);
      } else {
        const sort_job job = job_of(task);
        size = describe_job(tile, job);
        if (!prefetches_late) prefetch_after(task);
        if (job.kind == job_kind::copy) {
          problem_.copy({from_, job.begin}, {column_buffer::output, job.begin}, job.size);
          continue;
        }
      }
      sort_items(tile, size, task);
    }
  }

 private:
  CUB_EXT_DEVICE bool takes_each_segment() const { return Segments::exist && launch_.mode <= finish_mode::borrowers; }

  CUB_EXT_DEVICE sort_job job_of(unsigned task) const {
    return takes_each_segment() ? sort_job{task, 1, job_kind::lone} : work_.jobs[task - long_segments_].get();
  }

  /// Makes `tile` a sample of the segment, or on the last level its start. Returns how many items are to be sorted.
  CUB_EXT_DEVICE std::int64_t describe_long_segment(tile_type& tile, unsigned index) const {
    const long_segment segment = work_.segments(launch_.level)[index];
    tile.begin = segment.begin;
    if (launch_.mode == finish_mode::last_level) return segment.size;
    detail::prepare_split(tile, work_, launch_.level, segment, static_cast<int>(index));
    return tile.count;
  }

  /// Makes `tile` the start of the job. Returns how many items are to be sorted.
  CUB_EXT_DEVICE std::int64_t describe_job(tile_type& tile, sort_job job) const {
    tile.begin = job.begin;
    std::int64_t size = job.size;
    if constexpr (Segments::exist) {
      if (job.kind == job_kind::pack) {
        size = describe_pack(tile, job);
      } else if (job.kind == job_kind::lone) {
        const segment_range segment = segments_.at(job.begin);
        tile.begin = segment.begin;
        size = segment.size;
      }
      if (takes_each_segment()) {
        if (detail::needs_no_spare(problem_, from_, launch_.input_is_apart)) return size;
        const bool borrows = size > work_.shape.finish_items && !work_.has_spare_for(tile.begin, size);
        if (borrows != (launch_.mode == finish_mode::borrowers)) return 0;
        if (!borrows) return size;
      }
      // The user's segments may lie beyond the spare buffer, so they have no place of their own in it.
      const bool needs_spare = !layout::stages_all || size > work_.shape.finish_items;
      if (launch_.level == 0 && work_.owns_spare && needs_spare)
        tile.borrowed = work_.borrow_spare(size, memory_.shared->broadcast);
    }
    return size;
  }

  CUB_EXT_DEVICE int describe_pack(tile_type& tile, sort_job job) const {
    const pack_contents pack =
        detail::describe_pack(memory_.pack, segments_, job, work_, memory_.shared->sums, layout::items);
    tile.is_packed = true;
    tile.begin = larger<std::int64_t>(pack.begin, 0);
    tile.has_gaps = pack.begin < 0;
    return pack.items;
  }

  /// Sorts `size` items from the tile's start on. More than a tile's take a pass for each digit, or are sorted tile by
  /// tile and then merged.
  CUB_EXT_DEVICE void sort_items(tile_type& tile, std::int64_t size, unsigned task) {
    const int most = work_.shape.finish_items;
    const std::int64_t begin = tile.begin;
    const buffer_place spare{column_buffer::spare, Segments::exist && tile.borrowed >= 0 ? tile.borrowed : begin};
    if constexpr (may_count_keys<Problem>) {
      if (detail::counts_keys(problem_) && size > 0 && !tile.is_pack() && !tile.is_sample())
        return long_digit_sort(problem_, memory_, size).run_counted({from_, begin});
    }
    if constexpr (has_staged_numbers<Problem>) {
      if (size > most)
        return long_digit_sort(problem_, memory_, size).run({from_, begin}, launch_.input_is_apart, spare);
    }
    while (tile.begin < begin + size) {
      tile.count = static_cast<int>(smaller<std::int64_t>(begin + size - tile.begin, most));
      const bool is_sorted = detail::sort_tile(tile, history_, [&] {
        if (prefetches_late) prefetch_after(task);
      });
      if (!is_sorted) continue;
      tile.bring_wide_items_home();
      tile.begin += most;
    }
    if constexpr (!has_staged_numbers<Problem>) {
      if (size > most)
        detail::merge_runs(problem_, {column_buffer::output, begin}, spare, size, most, memory_.shared->warp_cuts);
    }
  }

  /// The last thread asks L2 for the items of the job that the block takes after this one.
  CUB_EXT_DEVICE void prefetch_after(unsigned task) const {
    const unsigned next = task + gridDim.x;
    if (Segments::exist && launch_.mode == finish_mode::borrowers) return;
    if (threadIdx.x == blockDim.x - 1 && task >= long_segments_ && next < tasks_)
      detail::prefetch_job(problem_, segments_, work_, from_, job_of(next));
  }

  Problem& problem_;
  Segments& segments_;
  const sort_work& work_;
  const finish_launch& launch_;
  const layout& memory_;
  unsigned long_segments_ = 0;
  unsigned tasks_ = launch_.segments;
  column_buffer from_ = launch_.from;
  sort_history history_;
};

template <class Problem, class Segments>
inline constexpr int most_finish_threads = most_block_threads<(Problem::runs_users_code || Segments::runs_users_code)>;

template <class Problem, class Segments>
__global__ void __launch_bounds__((most_finish_threads<Problem, Segments>))
    finish_kernel(Problem problem, Segments segments, sort_work work, finish_launch launch) {
  follow_previous_kernel(launch.ends_sort);
  shared_carver carver{dynamic_shared()};
  const finish_layout<Problem, Segments> memory(carver, block_threads());
  finishing_block<Problem, Segments>(problem, segments, work, launch, memory).run();
}

/// Only the latency of a run's sort counts, so threads that would have many narrow keys have few.
template <class Problem, int Usual = finish_layout<Problem, no_segments>::items>
using run_layout = tile_sort_layout<Problem, /*HasPacks=*/false, (Usual > most_kept_run_items ? run_items : Usual)>;

/// Each block sorts one run of a small sort by comparisons.
template <class Problem>
__global__ void __launch_bounds__(Problem::most_threads, 1)
    sort_runs_kernel(Problem problem, column_buffer from, column_buffer to, int size, int run, bool ends_sort) {
  follow_previous_kernel(ends_sort);
  shared_carver carver{dynamic_shared()};
  const run_layout<Problem> memory(carver, block_threads());
  const int begin = static_cast<int>(blockIdx.x) * run;
  const finish_tile<Problem, no_segments, run_layout<Problem>> tile{problem, memory, from,
                                                                    to,      begin,  smaller(size - begin, run)};
  sort_history history;
  history.expects_order = false;  // Looking would take 3 to 5% of so short a sort, on an H200.
  while (!detail::sort_tile(tile, history, [] {})) {
  }
  tile.bring_wide_items_home();
}

CUB_EXT_DETAIL_END
