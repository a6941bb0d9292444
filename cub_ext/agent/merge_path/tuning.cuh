// Every number that the merge-path kernels are tuned by.
//
// A figure is a call's time with another value over its time with this one, on an H200, for the benchmarks' inputs.
#pragma once

#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

/// Merges wait for no prefix. Fewer and larger tiles mean fewer cuts to find.
/// A merge takes 1.02 at 30 KB, and 0.99 at 62 KB.
inline constexpr tile_budget merge_tile{8, 46 * 1024, {4}};

/// For comparators and iterators that `may_read_memory`. A merge by a column takes about 2.6 with the plain tile.
inline constexpr tile_budget merge_lookup_tile{8, 24 * 1024, {5, 132}};

/// About as many tiles as are resident can search for their own cuts in less time than a launch takes.
/// At 384 a merge of 6 million items takes 1.6. At 1536 one of 12 million takes 0.86.
inline constexpr int self_searching_tiles = 768;

/// How many cuts a block of `cut_kernel` finds. At 128 and at 512, times are within 3%.
inline constexpr int cut_threads = 256;

// ---- Bounds, expansions and segments. These figures are an H100's.

/// For the bounds of sorted needles.
inline constexpr tile_budget bounds_tile{8, 54 * 1024, {4}};

/// How many segments form a group of a line. A segment's number within its group must fit in a byte.
inline constexpr int line_group = 256;

/// A warp asks L2 for the next group's offsets if this group has up to so many items.
inline constexpr int most_items_before_prefetch = 512;

/// An expansion of many segments has up to this many waves of blocks.
inline constexpr int most_expand_waves = 8;

/// How many items a warp of an expansion numbers at a time.
inline constexpr int expand_stage_items = 2048;

/// A small expansion has shorter spans, down to about this, so that it fills the device. Not measured.
inline constexpr int least_expand_span = 256;

/// Its blocks' warps, and the rows of items that each has in flight.
inline constexpr tile_shape expand_shape{8, 8, {4}};

/// The stages of a segmented reduction's warps. Their size and `most_items_for_a_lane` decide how floating-point items
/// are grouped.
inline constexpr tile_budget segment_tile{4, 33 * 1024, {6}};

/// The same, for an iterator that `may_read_memory`.
inline constexpr tile_budget segment_lookup_tile{segment_tile.warps, segment_tile.bytes, {6, 164}};

/// A lane folds a segment of up to this many items alone. A whole warp folds a longer one.
inline constexpr int most_items_for_a_lane = 128;

/// Where segments lie apart, a lane stages one of up to this many items alone. Not measured.
inline constexpr int most_items_a_lane_gathers = 16;

/// A group of segments costs a reduction about as much as this many items.
inline constexpr int segment_group_padding = 2048;

/// How many spans a segmented reduction has for each warp, unless that makes them shorter than the least.
inline constexpr int segment_spans_per_warp = 8, least_segment_span = 1024;

/// Its line has at most this many cells, and each needs room for two partial results.
constexpr int most_line_cells(int accumulator_bytes) { return clamp(128 * 1024 / accumulator_bytes, 64, 16384); }

/// The most blocks of a line kernel whose stages are in temporary storage. Not measured.
inline constexpr int most_spilling_blocks = 64;

CUB_EXT_DETAIL_END
