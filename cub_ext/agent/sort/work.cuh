// What a sort's kernels leave for each other: jobs for one block, and segments that are too long for that.
//
// Invariant: a table is filled by one kernel, whose blocks take its entries by atomic counters, and read only by later
// kernels. Each kernel waits for the one before it to end, in `follow_previous_kernel`, so no table needs a fence. The
// ranges in a level's tables never overlap, so the blocks that sort them never meet.
#pragma once

#include <cub_ext/agent/sort/problem.cuh>
#include <cub_ext/tile/block_steps.cuh>
#include <cub_ext/tile/kernel_chain.cuh>
#include <cub_ext/tile/sample.cuh>
#include <cub_ext/tile/shared_carver.cuh>

CUB_EXT_DETAIL_BEGIN

/// A radix sort makes at most this many passes by digits, and perhaps a copy.
inline constexpr int most_digits = divide_up(64, digit_bits);
inline constexpr int most_levels = 12;

enum class job_kind : std::uint8_t {
  sort,  ///< A range of items.
  copy,  ///< A range whose keys are all equal.
  pack,  ///< A range of a segmented sort's segments, of which those with `packed_items` count.
  lone,  ///< One segment, by its number, for which the tables have no place. One block sorts it, however long it is.
};

struct sort_job {
  std::int64_t begin;
  int size;
  job_kind kind;
};

inline constexpr int sort_position_bits = 44;

/// A job as it is stored. Its size is at most four tiles of a block, which 18 bits hold.
struct packed_job {
  std::uint64_t bits;

  CUB_EXT_DEVICE void set(sort_job job) {
    bits = static_cast<std::uint64_t>(job.begin) << (64 - sort_position_bits) | static_cast<unsigned>(job.size) << 2 |
           static_cast<unsigned>(job.kind);
  }

  CUB_EXT_DEVICE sort_job get() const {
    const auto low = static_cast<int>(bits & ~0ULL >> sort_position_bits);
    return {static_cast<std::int64_t>(bits >> (64 - sort_position_bits)), low >> 2, static_cast<job_kind>(low & 3)};
  }
};

struct long_segment {
  std::int64_t begin, size;
  std::int64_t first_state, first_item;  ///< In the level's `states` and `bucket_of_item`.
  int first_tile, first_bucket;
};

/// How much of each table a level has taken.
struct level_counts {
  unsigned long long items, states;
  unsigned jobs, segments, tiles, buckets;
};

/// The first kernel of a sort zeroes this, and then fills in its plan.
struct sort_control {
  std::int64_t size;
  unsigned seed;
  int low_bit, digits;               ///< Passes by digits cover these.
  unsigned varying;                  ///< A bit for each of them in which some keys differ.
  int leading_bit;                   ///< Where the leading digit starts, or negative. See `digit_route`.
  unsigned leading_fails;            ///< Not zero if no finish can follow a pass by that digit.
  unsigned negative_zeros;           ///< Not zero if keys that come alone have any.
  unsigned has_longer_segments;      ///< Not zero if `short_segments_kernel` has left any.
  bool digits_suffice;               ///< If not, levels follow.
  column_buffer start;               ///< Of the first level.
  unsigned long long lent_items;     ///< Of the spare buffer. See `sort_work::borrow_spare`.
  unsigned long long exemplar;       ///< The position of an item of some segment.
  unsigned long long spare_objects;  ///< The capacity if there is such an item, and otherwise zero.
  unsigned tickets[most_digits + most_levels];
  level_counts levels[most_levels + 1];
  unsigned long long digit_totals[most_digits][digit_values];
};

/// Decides how work is divided. See `sort_planner`.
struct sort_shape {
  int finish_items;   ///< The most that one block sorts.
  int pack_items;     ///< Neighbouring buckets share a job up to this size.
  int tile_items;     ///< Of a split.
  int widest_split;   ///< In buckets.
  int chain_tiles;    ///< See `bucket_lookback`. A power of two.
  int samples;        ///< The most for each bucket.
  int longest_short;  ///< Of the segments that `short_segments_kernel` sorts. Zero without that kernel.
};

struct sort_work {
  sort_shape shape;
  std::int64_t capacity;
  bool owns_spare;  ///< If so it has `capacity` items. The caller's reaches as far as the input.
  unsigned job_capacity, segment_capacity, anchors_per_pass;
  sort_control* control;
  std::uint64_t* anchors;
  packed_job* jobs;
  long_segment* segment_lists;
  int* segment_of_tile;
  unsigned long long* bucket_totals;  ///< This and the next have an entry for each bucket.
  bool* is_all_equal;
  std::uint32_t* states;
  std::uint8_t* bucket_of_item;

  CUB_EXT_DEVICE long_segment* segments(int level) const { return segment_lists + level % 2 * segment_capacity; }

  /// For each bucket, its splitter's place in its segment. The next level's list is not needed until they are used up.
  CUB_EXT_DEVICE std::int64_t* splitters(int level) const {
    return reinterpret_cast<std::int64_t*>(segments(level + 1));
  }

  CUB_EXT_DEVICE column_buffer source(int level) const {
    if (level == 0) return control->start;
    return level % 2 == 1 ? next_buffer(control->start) : next_buffer(next_buffer(control->start));
  }

  /// A power of two, for buckets of at most half a pack. It is under `4 * size / pack_items`, as `size` exceeds a pack.
  CUB_EXT_DEVICE int buckets_for(std::int64_t size) const {
    if (2 * size >= std::int64_t{shape.widest_split} * shape.pack_items) return shape.widest_split;
    return 1 << (32 - __clz(larger((2 * static_cast<int>(size) - 1) / shape.pack_items, 3)));
  }

  /// Takes `count` entries of the table of jobs, or traps. Only segments with far more items than their call says can
  /// fill it: see `sort_planner::size_tables`.
  CUB_EXT_DEVICE packed_job* take_jobs(int level, unsigned count) const {
    const unsigned first = atomicAdd(&control->levels[level].jobs, count);
    if (first + count > job_capacity) trap();
    return jobs + first;
  }

  CUB_EXT_DEVICE void add_job(int level, sort_job job) const { take_jobs(level, 1)->set(job); }

  /// Returns false, having listed nothing, if the level's long segments would have more items than the tables serve.
  CUB_EXT_DEVICE bool add_long_segment(int level, std::int64_t begin, std::int64_t size) const {
    level_counts& counts = control->levels[level];
    if (size > capacity) return false;
    const auto first_item = static_cast<std::int64_t>(atomicAdd(&counts.items, static_cast<unsigned long long>(size)));
    if (first_item + size > capacity) return false;
    const auto tiles = static_cast<unsigned>(divide_up<std::int64_t>(size, shape.tile_items));
    const auto buckets = static_cast<unsigned>(buckets_for(size));
    segments(level)[atomicAdd(&counts.segments, 1U)] = {
        begin,
        size,
        static_cast<std::int64_t>(atomicAdd(&counts.states, 1ULL * tiles * buckets)),
        first_item,
        static_cast<int>(atomicAdd(&counts.tiles, tiles)),
        static_cast<int>(atomicAdd(&counts.buckets, buckets))};
    return true;
  }

  /// @pre A level's ranges have at most `capacity` items together. They are parts of the whole, or of long segments.
  CUB_EXT_DEVICE void add_range(int level, std::int64_t begin, std::int64_t size) const {
    if (size <= 0) return;
    if (size <= shape.finish_items) return add_job(level, {begin, static_cast<int>(size), job_kind::sort});
    if (!add_long_segment(level, begin, size)) trap();
  }

  CUB_EXT_DEVICE void add_copies(int level, std::int64_t begin, std::int64_t size) const {
    if (source(level) == column_buffer::output) return;
    const std::int64_t piece = 4 * shape.pack_items;
    const auto pieces = static_cast<unsigned>(divide_up(size, piece));
    packed_job* const copies = take_jobs(level, pieces);
    for (unsigned index = 0; index < pieces; ++index)
      copies[index].set(
          {begin + index * piece, static_cast<int>(smaller(piece, size - index * piece)), job_kind::copy});
  }

  /// Whether a segment's own positions lie in the spare buffer.
  CUB_EXT_DEVICE bool has_spare_for(std::int64_t begin, std::int64_t size) const {
    return !owns_spare || (begin >= 0 && size <= capacity - begin);
  }

  /// Lends the block `size` items of the spare buffer that the sort owns, or traps. Returns where they begin.
  ///
  /// Invariant: only one finish of a sort borrows, and none of its blocks uses the spare buffer in another way.
  CUB_EXT_DEVICE std::int64_t borrow_spare(std::int64_t size, std::int64_t& broadcast) const {
    if (threadIdx.x == 0) {
      broadcast = static_cast<std::int64_t>(atomicAdd(&control->lent_items, static_cast<unsigned long long>(size)));
      if (size > capacity - broadcast) trap();
    }
    __syncthreads();
    return broadcast;
  }

  /// Each of `most_buckets` threads hands on its bucket, which lies between two of the `bounds`. Every bucket's keys
  /// precede the next one's, so aligned groups of them that fit a pack become one job.
  CUB_EXT_DEVICE void add_buckets(int level, const std::int64_t* bounds, bool all_equal) const {
    const int bucket = thread_rank();
    int width = 1;
    for (; width < most_buckets; width *= 2) {
      const int first = bucket & -2 * width;
      if (bounds[first + 2 * width] - bounds[first] > shape.pack_items) break;
    }
    if (bucket % width != 0) return;
    const std::int64_t size = bounds[bucket + width] - bounds[bucket];
    if (width == 1 && all_equal) {
      add_copies(level, bounds[bucket], size);
    } else {
      add_range(level, bounds[bucket], size);
    }
  }

  /// The same for a range that is being scattered, from each bucket's `total`. The whole block calls this.
  CUB_EXT_DEVICE void add_buckets(int level, std::int64_t begin, unsigned long long total, bool all_equal,
                                  warp_words<unsigned long long>& sums, std::int64_t* bounds) const {
    const int bucket = thread_rank();
    const unsigned long long in_warp = sums.give_sum(total);
    __syncthreads();
    const auto through = static_cast<std::int64_t>(in_warp + sums.take_sum(warp_rank()) + total);
    if (bucket < most_buckets) bounds[bucket + 1] = begin + through;
    if (bucket == 0) bounds[0] = begin;
    __syncthreads();
    if (bucket < most_buckets) add_buckets(level, bounds, all_equal);
  }

  /// The block that starts a sort calls this.
  CUB_EXT_DEVICE void clear(int passes) const {
    auto* const words = reinterpret_cast<unsigned char*>(control);
    for (int byte = 8 * thread_rank(); byte < bytes_of<sort_control>; byte += 8 * block_threads())
      *reinterpret_cast<uninitialized<std::uint64_t>*>(words + byte) = {};
    for (unsigned index = threadIdx.x; index < passes * anchors_per_pass; index += blockDim.x) anchors[index] = 0;
    __syncthreads();
  }
};

/// Starts a sort that has only levels. Unless it is in segments, all items are one range.
template <class Size>
__global__ void __launch_bounds__(most_buckets)
    start_sort_kernel(sort_work work, Size size, column_buffer start, int levels, bool is_one_range) {
  follow_previous_kernel();
  work.clear(levels);
  if (threadIdx.x > 0) return;
  const std::int64_t count = size.get();
  work.control->size = count;
  work.control->seed = unforeseeable_number();
  work.control->start = start;
  if (is_one_range) work.add_range(0, 0, count);
}

CUB_EXT_DETAIL_END
