// Every number that the reduction kernel is tuned by. Those of the first part decide floating-point bits.
//
// A figure is a call's time with another value over its time with this one, on an H200, for the benchmarks' inputs.
#pragma once

#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

// ---- Grouping.

/// Where the operator commutes, a thread has up to this many striped items in flight.
inline constexpr tile_shape striped_reduction_shape{8, 16, {4}};

/// Otherwise lanes have consecutive items, which a stage holds. Over 16 bytes, fewer warps give a lane more items, for
/// each fill ends with five steps across the lanes. A stage that `is_narrow` holds what the items are made of, which
/// leaves room for more blocks. A mean and variance through an iterator takes 1.25 with eight warps, and up to 1.25
/// with six blocks.
constexpr tile_budget reduction_tile_for(int item_bytes, bool is_narrow) {
  if (item_bytes <= 8) return {8, 46 * 1024, {4}};
  if (item_bytes <= 16) return {8, 62 * 1024, {is_narrow ? 4 : 3}};
  return {4, 62 * 1024, {is_narrow && item_bytes <= 32 ? 5 : 3}};
}

/// One block takes the whole input, if that gives a lane at most so many bytes. A second costs about a microsecond.
inline constexpr int most_lone_lane_bytes = 64;

/// In a larger call a lane has at least so many bytes. It has more only once the input makes so many parts.
inline constexpr int least_lane_bytes = 16, parts_before_lanes_grow = 512;

/// A lane with at most so many bytes reads its consecutive items where they lie, as does any lane of a lone block.
inline constexpr int most_unstaged_lane_bytes = 32;

/// Where lanes can grow no more, a warp takes a further fill for each so many parts, up to `usual_fills`. That spreads
/// the cost of a part, which counts for short lanes and for wide aggregates. With half as many fills, sums are within
/// 1%.
inline constexpr int parts_before_fills = 1024;
constexpr int usual_fills(bool is_striped, int aggregate_bytes) { return is_striped || aggregate_bytes > 16 ? 4 : 1; }

/// How many parts' totals each thread of a gathering block receives.
constexpr int gathered_by_a_thread(int aggregate_bytes) { return aggregate_bytes <= 16 ? 2 : 1; }

/// The most sections, each of which is what such a block gathers. That limits the storage.
constexpr int most_sections(int aggregate_bytes) { return clamp(4096 / aggregate_bytes, 8, 64); }

// ---- Loads.

/// An iterator that widens items to at most so many bytes runs after the stage. Not measured for wider ones.
inline constexpr int most_widened_bytes = 32;

/// How many bytes of an iterator's items a lane loads in one trip. Those of 8 bytes have the fewest registers to spare:
/// an arg-max by a zip takes 1.13 with all of its lane's, and a bounding box 1.2 with half.
CUB_EXT_HOST_DEVICE constexpr int most_loading_bytes(int item_bytes) {
  return item_bytes > 4 && item_bytes <= 8 ? 128 : 248;
}

/// Fewer rows than a whole lane's load in batches of this many, of half as many, and so on.
inline constexpr int short_lane_batch = 8;

/// A stage holds few of an iterator's items, so L2 fetches what lies beneath it so many fills ahead.
/// Reductions through widening iterators take 1.05 with no prefetch, and 1.03 to 1.05 at 1024.
inline constexpr int reduction_prefetch_fills = 3072;

/// A reduction that transforms items where they lie stages so many bytes of results for each lane. Not measured.
inline constexpr int most_original_bytes = 240;

// ---- Launches.

/// The least carve-out that a small reduction can join, which is the one that a kernel without shared memory leaves.
/// A reduction of up to so many items is small.
inline constexpr int reduction_guest_kilobytes = 32, most_guest_reduction_items = 1 << 20;

/// The most blocks whose memory is in temporary storage. Not measured.
inline constexpr int most_spilling_reduction_blocks = 128;

CUB_EXT_DETAIL_END
