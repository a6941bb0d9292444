// A segmented sort's segments, and the packs in which short ones share a block.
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
};

CUB_EXT_HOST_DEVICE int longest_packed(const sort_shape& shape) { return shape.pack_items / 4; }

/// How many items the segment adds to its pack. A longer one is a job of its own, and so is one before the arrays.
CUB_EXT_DEVICE unsigned packed_items(segment_range segment, const sort_shape& shape) {
  return static_cast<unsigned>(segment.begin >= 0 && segment.size <= longest_packed(shape) ? segment.size : 0);
}

/// Lists a segment that no pack takes. Levels need its place in the spare buffer, and room in their tables.
CUB_EXT_DEVICE void add_unpacked_segment(const sort_work& work, std::int64_t number, segment_range segment,
                                         bool has_levels) {
  if (segment.begin >= 0) {
    if (segment.size <= work.shape.finish_items) return work.add_range(0, segment.begin, segment.size);
    const bool has_spare = !work.owns_spare || segment.size <= work.capacity - segment.begin;
    if (has_levels && has_spare && work.add_long_segment(0, segment.begin, segment.size)) return;
  }
  work.add_job(0, {number, 1, job_kind::lone});
}

/// Makes work of the segments. Its blocks have as many threads as those that finish, which take a segment each.
template <class Segments, class Count, bool FindsExemplar>
__global__ void __launch_bounds__(most_block_threads<Segments::runs_users_code>)
    pack_segments_kernel(Segments segments, Count count, sort_work work, bool has_levels) {
  follow_previous_kernel();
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
    if (size < own.size) detail::add_unpacked_segment(work, first + thread, own, has_levels);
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
    // Otherwise a pack has the segments that start in one window of the block's short items.
    const unsigned window = work.shape.pack_items - longest_packed(work.shape);
    if (thread > 0 && (thread == 1 ? 0 : through[thread - 2]) / window == before / window) continue;
    const int end =
        1 + detail::bisect(thread, last, [&](int other) { return through[other] < (before / window + 1) * window; });
    if (thread <= last && through[end - 1] > before) work.add_job(0, {first + thread, end - thread, job_kind::pack});
  }
}

struct pack_contents {
  int items;
  bool are_tiny;       ///< See `longest_ranked`.
  std::int64_t begin;  ///< Negative unless each segment begins where the one before it ends.
};

/// The block fills in the table of a pack, for a tile of so many `items` for each thread. Contiguous tiny segments need
/// no `segment_of`.
template <class Segments>
CUB_EXT_DEVICE pack_contents describe_pack(const pack_table& pack, Segments& segments, sort_job job,
                                           const sort_work& work, warp_words<unsigned>& sums, int items,
                                           bool may_rank) {
  const int thread = thread_rank();
  const auto own = thread < job.size ? segments.at(job.begin + thread) : segment_range{};
  const unsigned size = detail::packed_items(own, work.shape);
  const std::int64_t begin = segments.at(job.begin).begin;
  unsigned before = sums.give_sum(size);
  const bool are_tiny = __syncthreads_count(size > longest_ranked_by_thread) <= block_warps() && may_rank &&
                        __syncthreads_count(size > longest_ranked) == 0;
  before += sums.take_sum(warp_rank());
  pack.shifts[thread] = own.begin - before;
  pack.starts[thread + 1] = static_cast<std::uint16_t>(before + size);
  if (thread == 0) pack.starts[0] = 0;
  const bool is_contiguous = __syncthreads_count(size > 0 && own.begin - before != begin) == 0;

  const pack_contents found{pack.starts[block_threads()], are_tiny, is_contiguous ? begin : -1};
  if (are_tiny) {
    if (is_contiguous) return found;
    for (unsigned place = before; place < before + size; ++place)
      pack.segment_of[place] = static_cast<std::uint16_t>(thread);
    __syncthreads();
    return found;
  }
  const int first = thread * items;
  int segment = detail::bisect(0, job.size, [&](int other) { return pack.starts[other + 1] <= first; });
#pragma unroll 1
  for (int place = first, end = first; place < smaller(first + items, found.items); ++place) {
    if (place == end) {
      while (pack.starts[segment + 1] <= place) ++segment;
      end = pack.starts[segment + 1];
    }
    pack.segment_of[place] = static_cast<std::uint16_t>(segment);
  }
  __syncthreads();
  return found;
}

CUB_EXT_DETAIL_END
