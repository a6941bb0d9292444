// Every number that top-k and the ranks are tuned by. No result depends on any of them.
#pragma once

#include <cub_ext/platform/platform.cuh>
#include <cub_ext/warp/selection/tuning.cuh>

CUB_EXT_DETAIL_BEGIN

// ---- A warp or a block for each segment.

template <class Order>
using held_key = typename Order::key;
template <class Order>
using held_candidate = typename Order::candidate;

/// How many keys a thread of a block holds, out of the items of a segment or the candidates of a list.
template <class Order>
inline constexpr int block_held_items =
    smaller(detail::held_keys(bytes_of<held_key<Order>>), Order::is_numeric ? 16 : 8);
template <class Order>
inline constexpr int list_held_items =
    smaller(detail::held_keys(bytes_of<held_candidate<Order>>), block_held_items<Order>);

/// A lane of a warp holds fewer, so that more warps fit. Its segment is short, and it mostly waits.
template <class Order>
inline constexpr int warp_held_items = smaller(block_held_items<Order>, 8);

/// To find the first few numbers, a thread holds so many times as many.
template <class Order>
inline constexpr int few_factor = Order::is_numeric ? 2 : 0;

/// The threads of a block whose warps each take a segment, and how many of those blocks should fit a multiprocessor.
inline constexpr int warp_kernel_threads = 256, warp_kernel_blocks = 6;

/// Where sizes differ, a warp takes segments of up to so many of its tiles, and blocks have at most so many threads.
inline constexpr int most_warp_tiles = 4, most_ragged_threads = 256;

/// A k of more than this part of its segment is large. Histograms then do the work, and a thread puts so many in order.
inline constexpr int large_k_ratio = 8;

/// A thread holds at most so many items where there are few blocks, or where it has to draw them itself.
inline constexpr int quick_held_items = 4;

/// The most threads of a block that selects. Wide candidates and wide counters need the shared memory of more.
template <class Order>
constexpr int most_select_threads() {
  constexpr int bytes = bytes_of<typename Order::candidate>;
  if (!Order::is_numeric) return bytes <= 64 ? 256 : 128;
  return smaller(sizeof(typename Order::position) == 4 ? 1024 : 512, most_block_threads<true>);
}

/// A block puts so many bytes of candidates in order. More are left to a sort.
inline constexpr int most_ranked_bytes = 32 * 1024;

// ---- Filters.

/// A segment is filtered if it is longer than one tile of the largest block, and a list if it is longer than this many.
inline constexpr double most_lone_list_tiles = 2.5;

/// A sample is never limited to less than this, nor a list that one block finishes.
inline constexpr int least_list_limit = 8192;

/// A filter keeps all of a pool of up to so many candidates, if it has the room.
inline constexpr int most_unsampled_candidates = 4096;

/// Up to so many queries leave most of the GPU idle. Their samples are larger, so that their lists are finished sooner.
inline constexpr int most_idle_queries = 16;

/// That is done only if it leaves a list of at most so many tiles. A second filter is quicker than more.
inline constexpr double most_dense_list_tiles = 1.25;

/// A larger sample has at most so many times the usual size.
inline constexpr int most_idle_density = 4;

/// Of more segments than this whose sizes differ, only so many are filtered, since each needs the storage of the
/// longest. They are among those within `filtered_size_ratio` of the longest.
inline constexpr int most_ragged_slots = 128, filtered_size_ratio = 32;

/// Where slots are claimed, the filter's grid has this many blocks for each, so that one long segment among many is
/// still read quickly. Those of unused slots help the others.
inline constexpr int blocks_per_claim = 64;

/// Where all segments share one bound, a unit of the lists serves at least so many items. Its room is its share, and so
/// many candidates more, since a small pool keeps a larger part of itself.
inline constexpr int least_unit_items = 65536, spare_unit_room = 2048;

/// Their samples have one candidate for at least so many items of a unit.
inline constexpr int unit_items_per_sample = 16;

/// The most ranks of one segment that are filtered in one read. Each has buffers in shared memory.
constexpr int most_filtered_ranks(int candidate_bytes) { return clamp(160 / candidate_bytes, 1, 8); }

/// So many filters shrink the longest segment to a list that one block finishes.
inline constexpr int most_filters = 10;

/// The threads of a block that filters, and how many items each reads at a time.
inline constexpr int filter_threads = 256;
CUB_EXT_HOST_DEVICE constexpr int filter_items(int item_bytes) {
  int items = 32;
  while (items > 1 && items * item_bytes > 64) items /= 2;
  return items;
}

/// How many blocks that filter should fit a multiprocessor. Many items or several queries need the registers of one.
constexpr int resident_filter_blocks(int items, bool has_one_query) { return items <= 16 && has_one_query ? 5 : 4; }

/// How many it gets in all.
inline constexpr int filter_blocks = 20;

/// A warp that filters collects so many bytes of candidates before it draws places for them. Each query has a part.
inline constexpr int warp_buffer_bytes = 2048;

/// Chosen items are moved so many at a time, so that their loads are in flight together.
inline constexpr int moved_together = 4;

/// Where sizes differ, how many blocks a multiprocessor gets for the segments that are not the warps'.
inline constexpr int ragged_blocks = 32;

/// The filter's margin, in standard deviations. With it, a sample misleads the filter about once in a million times.
inline constexpr float sample_deviations = 5.0F;

/// Small counts are not normally distributed. These are added to their standard deviations, in the window's margin and
/// in the room for what it keeps.
inline constexpr float margin_floor = 0.75F, room_floor = 2.2F;

/// A sample's bounds may be wider than the margin by this part of it, which often saves a histogram.
inline constexpr float bound_slack = 0.125F;

/// A sample has at least so many candidates. It grows until each of the two terms of what the filter keeps in vain is
/// `candidates_per_sample` times its size, since a scattered read costs about as much as keeping so many.
inline constexpr int fewest_samples = 512, candidates_per_sample = 6;

/// One multiprocessor takes two cycles for each scattered read, so many of them draw a sample larger than this.
inline constexpr int most_lone_draws = 2560;

/// For a small k, a sample may have up to `most_grouped_draws`. It is cut into `sample_groups`, of which each keeps
/// only its first candidate. That serves if the bound is among the first sixteenth of those.
inline constexpr int sample_groups = 1024, most_grouped_draws = 1 << 18, deepest_grouped_rank = sample_groups / 16;

/// A grouped sample is so dense that the filter keeps about so many candidates beyond k.
inline constexpr int grouped_excess = 2048;

// ---- Many results in order.

/// How many blocks a multiprocessor gets, to copy the chosen items of long segments.
inline constexpr int copying_blocks = 16;

/// Where sizes differ, so many segments with slots are enough to give it those.
inline constexpr int few_long_segments = 8;

CUB_EXT_DETAIL_END
