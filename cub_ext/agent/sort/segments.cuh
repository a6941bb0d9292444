// A segmented sort's segments, and the packs in which several share a block.
#pragma once

#include <cub_ext/agent/sort/work.cuh>
#include <cub_ext/agent/tile_sort/layout.cuh>
#include <cub_ext/tile/search.cuh>

CUB_EXT_DETAIL_BEGIN

/// The items of a sort that has no segments.
struct no_segments {
  static constexpr bool exist = false;
  static constexpr bool runs_users_code = false;
};

struct segment_range {
  std::int64_t begin, size;
};

template <class Begins, class Ends>
struct sort_segments {
  static constexpr bool exist = true;
  static constexpr bool runs_users_code = !std::is_pointer_v<Begins> || !std::is_pointer_v<Ends>;
  Begins begins;
  Ends ends;

  /// Offsets may pass the size that the call was given, as they may in CUB.
  CUB_EXT_DEVICE segment_range at(std::int64_t segment) {
    const auto offset = [&](auto iterator) {
      return static_cast<std::int64_t>(static_cast<value_of<decltype(iterator)>>(iterator[segment]));
    };
    const std::int64_t begin = offset(begins);
    const std::int64_t end = offset(ends);
    return {begin, end > begin ? end - begin : 0};
  }

  /// One thread asks L2 for the offsets of `count` segments.
  CUB_EXT_DEVICE void prefetch([[maybe_unused]] std::int64_t first, [[maybe_unused]] int count) const {
    if constexpr (std::is_pointer_v<Begins>)
      copy_group<warp_threads, false>(0, nullptr).prefetch(begins + first, count);
  }
};

/// Segments of one length that lie end to end.
struct equal_rows {
  static constexpr bool exist = true;
  static constexpr bool runs_users_code = false;
  std::int64_t length;

  CUB_EXT_DEVICE segment_range at(std::int64_t row) const { return {row * length, length}; }
  CUB_EXT_DEVICE void prefetch(std::int64_t /*first*/, int /*count*/) const {}
};

CUB_EXT_HOST_DEVICE int longest_packed(const sort_shape& shape) { return shape.pack_items / 4; }

/// Whether `short_segments_kernel` sorts a segment, if it takes those up to `longest`. Empty ones count as short.
CUB_EXT_DEVICE bool is_short(segment_range segment, int longest) {
  return segment.size <= (segment.begin >= 0 ? longest : 0);
}

/// How many items the segment adds to its pack. A short one adds none. A longer one is a job of its own, and so is one
/// before the arrays.
CUB_EXT_DEVICE unsigned packed_items(segment_range segment, const sort_shape& shape) {
  const bool is_packed =
      segment.begin >= 0 && segment.size > shape.longest_short && segment.size <= longest_packed(shape);
  return is_packed ? static_cast<unsigned>(segment.size) : 0;
}

/// Lists a segment that no pack takes. Levels need its place in the spare buffer, and room in their tables.
CUB_EXT_DEVICE void add_unpacked_segment(const sort_work& work, std::int64_t number, segment_range segment,
                                         bool has_levels) {
  if (segment.begin >= 0) {
    if (segment.size <= work.shape.finish_items) return work.add_range(0, segment.begin, segment.size);
    const bool has_spare = work.has_spare_for(segment.begin, segment.size);
    if (has_levels && has_spare && work.add_long_segment(0, segment.begin, segment.size)) return;
  }
  work.add_job(0, {number, 1, job_kind::lone});
}

/// Makes work of the segments. Its blocks have as many threads as those that finish, which take a segment each.
template <class Segments, class Count, bool FindsExemplar>
__global__ void __launch_bounds__(most_block_threads<Segments::runs_users_code>)
    pack_segments_kernel(Segments segments, Count count, sort_work work, bool has_levels) {
  follow_previous_kernel();
  if (work.shape.longest_short > 0 && work.control->has_longer_segments == 0) return;
  shared_carver carver{dynamic_shared()};
  auto& sums = *carver.take<warp_words<unsigned>>(1);
  unsigned* const through = carver.take<unsigned>(block_threads());
  const std::int64_t total = count.get();
  const int thread = thread_rank();
  const auto segment_at = [&](std::int64_t first) {
    return first + thread < total ? segments.at(first + thread) : segment_range{};
  };
  auto next = segment_at(std::int64_t{blockIdx.x} * blockDim.x);
  for (std::int64_t first = std::int64_t{blockIdx.x} * blockDim.x; first < total; first += gridDim.x * blockDim.x) {
    const auto own = next;
    next = segment_at(first + gridDim.x * blockDim.x);
    const unsigned size = detail::packed_items(own, work.shape);
    if (size == 0 && !detail::is_short(own, work.shape.longest_short))
      detail::add_unpacked_segment(work, first + thread, own, has_levels);
    if (FindsExemplar && own.size > 0) {
      atomicMax(&work.control->exemplar, static_cast<unsigned long long>(own.begin));
      atomicMax(&work.control->spare_objects, static_cast<unsigned long long>(work.capacity));
    }
    unsigned before = sums.give_sum(size);
    __syncthreads();
    before += sums.take_sum(warp_rank());
    through[thread] = before + size;
    __syncthreads();

    const auto last = static_cast<int>(smaller<std::int64_t>(total - first, blockDim.x)) - 1;
    if (static_cast<int>(through[last]) <= work.shape.pack_items) {
      if (thread == 0 && through[last] > 0) work.add_job(0, {first, last + 1, job_kind::pack});
      continue;
    }
    // Otherwise a pack has the segments that start in one window of the block's packed items.
    const unsigned window = work.shape.pack_items - longest_packed(work.shape);
    if (thread > 0 && (thread == 1 ? 0 : through[thread - 2]) / window == before / window) continue;
    const int end =
        1 + detail::bisect(thread, last, [&](int other) { return through[other] < (before / window + 1) * window; });
    if (thread <= last && through[end - 1] > before) work.add_job(0, {first + thread, end - thread, job_kind::pack});
  }
}

struct pack_contents {
  int items;
  std::int64_t begin;  ///< Negative unless each segment begins where the one before it ends.
};

/// The block fills in the table of a pack, for a tile of so many `items` for each thread.
template <class Segments>
CUB_EXT_DEVICE pack_contents describe_pack(const pack_table& pack, Segments& segments, sort_job job,
                                           const sort_work& work, warp_words<unsigned>& sums, int items) {
  const int thread = thread_rank();
  const auto own = thread < job.size ? segments.at(job.begin + thread) : segment_range{};
  const unsigned size = detail::packed_items(own, work.shape);
  const std::int64_t begin = segments.at(job.begin).begin;
  unsigned before = sums.give_sum(size);
  __syncthreads();
  before += sums.take_sum(warp_rank());
  pack.shifts[thread] = own.begin - before;
  pack.starts[thread + 1] = static_cast<std::uint16_t>(before + size);
  if (thread == 0) pack.starts[0] = 0;
  const bool is_contiguous = __syncthreads_count(size > 0 && own.begin - before != begin) == 0;

  const pack_contents found{pack.starts[block_threads()], is_contiguous ? begin : -1};
  const int first = thread * items;
  const auto segment_at = [&](int place) {
    return detail::bisect(0, job.size, [&](int other) { return pack.starts[other + 1] <= place; });
  };
  int segment = 0;
#pragma unroll 1
  for (int place = first, end = first; place < smaller(first + items, found.items); ++place) {
    if (place == end) {
      if (pack.starts[segment + 1] <= place) ++segment;
      if (pack.starts[segment + 1] <= place) segment = segment_at(place);  // Many that are not packed may lie between.
      end = pack.starts[segment + 1];
    }
    pack.segment_of[place] = static_cast<std::uint16_t>(segment);
  }
  __syncthreads();
  return found;
}

CUB_EXT_DETAIL_END
