// The kernel in which blocks sort tiles: the jobs of a level, and samples of its long segments. See
// docs/design-sort.md.
#pragma once

#include <cub_ext/agent/sort/merge_runs.cuh>
#include <cub_ext/agent/sort/rank_sort.cuh>
#include <cub_ext/agent/sort/spread.cuh>
#include <cub_ext/warp/merge_sort_steps.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Tile>
CUB_EXT_DEVICE void merge_sort_tile(const Tile& tile) {
  using layout = typename Tile::layout;
  constexpr int items = layout::items;
  const layout& memory = tile.memory;
  const bool needs_indices = Tile::has_values || tile.is_sample();
  const int first = thread_rank() * items;
  const bool has_keys = first < tile.count;
  uninitialized<typename layout::held> keys[items] = {};
  uninitialized<int> indices[items] = {};
  const auto put_back = [&] {
#pragma unroll
    for (int item = 0; item < items; ++item) memory.keys[first + item] = keys[item];
    if (!needs_indices) return;
#pragma unroll
    for (int item = 0; item < items; ++item)
      memory.indices[first + item] = static_cast<std::uint16_t>(indices[item].get());
  };

  __syncthreads();
  if (has_keys) {
#pragma unroll
    for (int item = 0; item < items; ++item) {
      keys[item] = memory.keys[first + item];
      indices[item].set(first + item);
    }
    if (needs_indices) {
      detail::sort_in_thread<false>(first, tile.count, tile, keys, indices);
    } else {
      detail::sort_in_thread<false>(first, tile.count, tile, keys);
    }
    put_back();
  }
#pragma unroll 1
  for (int threads = 2; threads / 2 * items < tile.count; threads *= 2) {
    const auto synchronise = [&] { threads <= warp_threads ? __syncwarp() : __syncthreads(); };
    const run_pair<items> runs(thread_rank(), threads, tile.count);
    const merging_threads merging{thread_rank() & (threads - 1), threads, items};
    int* const warp_cuts = memory.shared->warp_cuts + (thread_rank() & -threads) / warp_threads;
    synchronise();
    const auto part = runs.template find_part<layout::order::is_strict>(memory.keys, tile, merging, warp_cuts);
    if (runs.has_work()) {
      int places[items];
      runs.merge(part, memory.keys, tile, keys, places);
      if (needs_indices) {
#pragma unroll
        for (int item = 0; item < items; ++item) indices[item].set(memory.indices[places[item]]);
      }
    }
    synchronise();
    if (runs.has_work()) put_back();
  }
  finish_staging();
  __syncthreads();
  tile.write(
      0, tile.count, thread_rank(), block_threads(), [&](int place) { return memory.keys[place].get(); },
      [&](int place) { return int{memory.indices[place]}; });
  __syncthreads();
}

/// The whole block calls this, and may use its memory again afterwards. Keys that did not spread are likely to have
/// neighbours that will not, so the block then has some `merges_ahead`. See `spread_sort` for `near_the_end`.
template <class Tile, class Step>
CUB_EXT_DEVICE void sort_tile(const Tile& tile, [[maybe_unused]] int& merges_ahead,
                              [[maybe_unused]] Step near_the_end) {
  const thread_rows own(tile.count, Tile::layout::items);
  tile.load(own);
  bool is_sorted = false;
  if constexpr (Tile::layout::spreads) {
    if (tile.is_pack() && tile.has_tiny_segments) {
      detail::rank_sort_tile(tile);
      return tile.bring_wide_items_home();
    }
    // One failure is not enough: the first leaves -1.
    if (merges_ahead <= 0) is_sorted = spread_sort<Tile>(tile, own)(near_the_end);
    merges_ahead = is_sorted ? 0 : merges_ahead < 0 ? merges_after_failures : merges_ahead <= 1 ? -1 : merges_ahead - 1;
  }
  if (!is_sorted) detail::merge_sort_tile(tile);
  tile.bring_wide_items_home();
}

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
  tile.samples_per_bucket = static_cast<int>(
      smaller<std::int64_t>(clamp<std::int64_t>(wanted, 8, work.shape.samples), work.shape.finish_items / buckets));
  tile.count = tile.samples_per_bucket * buckets;
  tile.stretch = segment.size / tile.count;
  tile.splitters = work.splitters(level) + segment.first_bucket;
  tile.seed = work.control->seed + static_cast<unsigned>(segment.begin);
}

/// One thread asks L2 for a job's items. For a pack that is a guess: all that lies between its first and last segment.
template <class Problem, class Segments>
CUB_EXT_DEVICE void prefetch_job(Problem& problem, [[maybe_unused]] Segments& segments,
                                 [[maybe_unused]] const sort_work& work, sort_buffer from, sort_job job) {
  if constexpr (Segments::exist) {
    if (job.kind == job_kind::lone) return;
    if (job.kind == job_kind::pack) {
      if constexpr (std::is_pointer_v<decltype(segments.begins)>)
        copy_group<warp_threads, false>(0, nullptr).prefetch(segments.begins + job.begin, job.size);
      const auto last = segments.at(job.begin + job.size - 1);
      job.begin = segments.at(job.begin).begin;
      const std::int64_t size = last.begin + last.size - job.begin;
      job.size = size > 0 && size <= work.shape.finish_items ? static_cast<int>(size) : 0;
    }
  }
  problem.prefetch(from, job.begin, job.size);
}

/// Where a launch that has no `control` finds its items, and leaves them. Each block sorts a run of `finish_items`.
struct run_buffers {
  sort_buffer from, to;
};

/// A launch that `is_large` has blocks of twice the size, and takes only the level's large jobs.
template <class Problem, class Segments>
__global__ void __launch_bounds__(finish_layout<Problem, Segments>::most_threads)
    finish_kernel(Problem problem, [[maybe_unused]] Segments segments, sort_work work, run_buffers runs, int level,
                  bool is_large, bool is_last) {
  follow_previous_kernel(is_last);
  shared_carver carver{dynamic_shared()};
  const finish_layout<Problem, Segments> memory(carver, block_threads());
  const bool is_alone = work.control == nullptr;
  const level_counts* const counts = is_alone ? nullptr : work.control->levels + level;
  const unsigned long_ones = is_alone || is_large ? 0 : counts->segments;
  const unsigned all = is_alone ? gridDim.x : long_ones + (is_large ? counts->large_jobs : counts->jobs);
  const sort_buffer from = is_alone ? runs.from : work.source(level);
  const std::int64_t run = std::int64_t{blockIdx.x} * work.shape.finish_items;

  // A prefetch would compete with the tile's own loads: 8-byte pairs take 1.04 of the time on an H100. Short segments
  // are done too soon to wait.
  constexpr bool prefetches_late = finish_layout<Problem, Segments>::spreads && !Segments::exist;
  int merges_ahead = 0;
  for (unsigned index = blockIdx.x; index < all; index += gridDim.x) {
    finish_tile<Problem, Segments> tile{problem, memory, from, runs.to};
    std::int64_t size = 0;
    const auto prefetch_next = [&](bool is_time) {
      if (is_time && threadIdx.x == blockDim.x - 1 && index >= long_ones && index + gridDim.x < all)
        detail::prefetch_job(problem, segments, work, from, work.jobs[index + gridDim.x - long_ones].get());
    };
    if (index < long_ones) {
      const long_segment segment = work.segments(level)[index];
      tile.begin = segment.begin;
      if (!is_last) detail::prepare_split(tile, work, level, segment, static_cast<int>(index));
      size = is_last ? segment.size : tile.count;
    } else {
      const sort_job job =
          is_alone
              ? sort_job{run, static_cast<int>(smaller<std::int64_t>(work.capacity - run, work.shape.finish_items)),
                         job_kind::sort}
              : work.jobs[index - long_ones].get();
      tile.is_packed = job.kind == job_kind::pack;
      tile.begin = job.begin;
      size = job.size;
      if constexpr (Segments::exist) {
        if (tile.is_packed) {
          const auto pack = memory.pack.build(segments, job, work, memory.shared->sums, memory.items, memory.spreads);
          size = pack.items;
          tile.begin = larger<std::int64_t>(pack.begin, 0);
          tile.has_gaps = pack.begin < 0;
          tile.has_tiny_segments = pack.are_tiny;
        } else if (job.kind == job_kind::lone) {
          const segment_range segment = segments.at(job.begin);
          tile.begin = segment.begin;
          size = segment.size;
        }
        const bool needs_spare = !memory.stages_all || size > work.shape.finish_items;
        if (level == 0 && work.owns_spare && needs_spare)
          tile.borrowed = work.borrow_spare(size, memory.shared->borrowed);
      }
      prefetch_next(!prefetches_late);
      if (job.kind == job_kind::copy) {
        problem.copy({from, job.begin}, {sort_buffer::output, job.begin}, job.size);
        continue;
      }
    }
    const std::int64_t begin = tile.begin;
    for (; tile.begin < begin + size; tile.begin += work.shape.finish_items) {
      tile.count = static_cast<int>(smaller<std::int64_t>(begin + size - tile.begin, work.shape.finish_items));
      detail::sort_tile(tile, merges_ahead, [&] { prefetch_next(prefetches_late); });
    }
    if (size > work.shape.finish_items) {
      const buffer_place spare{sort_buffer::spare, Segments::exist && tile.borrowed >= 0 ? tile.borrowed : begin};
      detail::merge_runs(problem, {sort_buffer::output, begin}, spare, size, work.shape.finish_items,
                         memory.shared->warp_cuts);
    }
  }
}

CUB_EXT_DETAIL_END
