// Every number that the calls on segments are tuned by.
//
// A figure is a call's time with another value over its time with this one, for the benchmarks' inputs. It is an
// H100's unless it says otherwise.
#pragma once

#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

/// How many segments form a group of a line. A segment's number within its group must fit in a byte.
/// On an H200, a scan of segments of mean length 16 takes 0.99 with half as many, and 1.4 with twice.
inline constexpr int line_group = 256;
inline constexpr int segments_per_lane = line_group / warp_threads;

/// The pass that measures a line, in which a warp has eight groups of segments. With two, small calls take
/// 0.95 and many short segments 1.07. The pass asks L2 for nothing ahead: short segments then take 1.03.
inline constexpr tile_shape measuring_shape{8, 64, {5}};

/// A warp asks L2 for the next group's offsets if this group has up to so many items. Without that, an expansion of
/// one-item segments takes 1.07. At 3000, a sum of segments of mean length 8 takes 1.04.
inline constexpr int most_items_before_prefetch = 512;

/// The most blocks of a line kernel whose stages are in temporary storage. Not measured.
inline constexpr int most_spilling_blocks = 64;

/// An expansion of many segments has up to this many waves of blocks, which evens out their work.
/// A power law takes 1.15 with one, and one-item segments 1.25 with 32.
inline constexpr int most_expand_waves = 8;

/// How many items a warp of an expansion numbers at a time. At 4096 a power law takes 1.06, and long segments 0.97.
inline constexpr int expand_stage_items = 2048;

/// A small expansion has shorter spans, down to about this, so that it fills the device. On an H200,
/// 100,000 items take 1.3 without that, and a million 0.91.
inline constexpr int least_expand_span = 256;

/// Its blocks' warps, and the rows of items that each has in flight. `Repeat` takes up to 1.2 with four rows.
inline constexpr tile_shape expand_shape{8, 8, {4}};

/// A batched copy's warps, and the rows of vectors that each has in flight. On an H200, six blocks of two or three rows
/// take 0.92 to 1.07.
inline constexpr tile_shape copy_shape{8, 4, {4}};

/// How many spans it has for each warp. On an H200, with 4 large buffers take 1.04 and short ones 0.98. With 32 short
/// ones take 1.1.
inline constexpr int copy_spans_per_warp = 16;

/// A span is a whole number of the shortest, and its indices fit an `int`. Not measured.
inline constexpr int least_copy_span = 256, most_copy_span = 1 << 16;

/// The stages of a segmented reduction's warps. Their size and `most_items_for_a_lane` decide how floating-point items
/// are grouped. Segments of mean length 100 take 1.19 with half the size, and 1.14 with twice.
inline constexpr tile_budget segment_tile{4, 33 * 1024, {6}};

/// The same for an iterator that `may_read_memory`. A product of a sparse matrix and a 64 KB vector takes 2.5 to 3.6
/// with 228 KB. With 164 KB it takes 0.88 for short rows, and 1.2 for long ones.
inline constexpr tile_budget segment_lookup_tile{segment_tile.warps, segment_tile.bytes, {6, 132}};

/// The same for an iterator that widens narrow items to at least so many bytes. Lanes fold segments of up to
/// `most_unstaged_items` straight from it, through L1. Segments of mean length 4 to 50 take 1.21 to 1.29 without that.
inline constexpr tile_budget segment_widening_tile{segment_tile.warps, segment_tile.bytes, {6, 196}};
inline constexpr int least_widened_bytes = 16, most_unstaged_items = 128;

/// Segments of one size, with up to so many bytes, have a thread each that reads them where they are. On an H200, rows
/// of 32 bytes take 1.5 when they are staged, and rows of 64 take 1.6 when they are not.
inline constexpr int most_unstaged_segment_bytes = 32;

/// The same for those that are whole aligned vectors. Rows of 64 bytes take 1.10 when they are staged, and on an H200,
/// rows of 128 take 1.26 when they are not. Longer ones go to `equal_segments_kernel`.
inline constexpr int most_unstaged_vectors = 4;

/// How many items a lane folds without predicates. On an H200, 100 segments of mean length 10,000 take 1.24 with none.
inline constexpr int fold_stride = 16;

/// A lane folds a segment of up to this many items alone. A whole warp folds a longer one.
/// Segments of mean length 100 take 1.05 at 64, and rows of 256 take 1.19 at 256.
inline constexpr int most_items_for_a_lane = 128;
static_assert(most_unstaged_items <= most_items_for_a_lane, "staging may not change a grouping");

/// Where the operator commutes, a lane has so many bytes of a strip in flight. Both numbers decide floating-point bits.
inline constexpr int strip_lane_bytes = 64, strips_in_a_chunk = 4;

/// A few such segments need no stage but for one lane's segment, which leaves room for more warps. On an H200, six
/// blocks spill registers, and take up to 1.2. Asking L2 for later strips takes up to 1.25.
inline constexpr tile_shape unstaged_segments_shape{8, most_items_for_a_lane / warp_threads, {4}};

/// There a warp takes so many strips of a segment in about the time that sharing it out would cost. It has room for the
/// totals of at most so many.
inline constexpr int least_direct_strips = 12, most_direct_strips = 128;

/// It may take 2 to this power more, or up to twice that, for each strip that the grid's warps have on average. Memory
/// is busy for that long anyway.
inline constexpr int direct_strip_bits = 2;

/// Where segments lie apart, a lane stages one of up to this many items alone. On an H200, segments of 2, 8
/// and 16 items take 3.7, 2.6 and 1.4 without that.
inline constexpr int most_items_a_lane_gathers = 16;

/// A group of segments costs a reduction about as much as this many items. At 768 and at 6144, times are within 3%.
inline constexpr int segment_group_padding = 2048;

/// How many spans a segmented reduction has for each warp, unless that makes them shorter than the least.
/// Most times are within 3% with half or twice as many, and a small call takes 0.94 with 512 places.
inline constexpr int segment_spans_per_warp = 8, least_segment_span = 1024;

/// A warp has only one span, if that needs no more than this many chunks. Without that, 100,000 segments of mean length
/// 100 take 1.15. With 8, one long segment of 100 million items takes 1.06.
inline constexpr int most_chunks_in_only_span = 2;

/// Up to so many segments with offsets need one launch. At this many, of mean length 100, that takes 0.66 of two
/// launches' time, but 1.14 if one of them has a million items.
inline constexpr int most_few_segments = 16384;

/// That launch has a mailbox for each of at most so many blocks.
inline constexpr int most_few_blocks = 1024;

/// Its warps take a segment directly if all of a warp's together cannot then exceed so many chunks. On an H200, 100
/// segments of mean length 30,000 take 1.17 with 4.
inline constexpr int most_direct_chunks = 8;

/// They also take one of up to so many times the mean length. Without that, 10,000 of mean length 10,000 take 1.09.
inline constexpr int most_direct_means = 3;

/// A block takes a segment of one size if it has over this many half chunks, and a warp takes a shorter one. Rows of
/// 2,100 take 1.08 at 2, and rows of 3,200 take 1.01 at 4.
inline constexpr int most_half_chunks_for_a_warp = 3;

/// Blocks share one of over so many chunks, after a launch that zeroes counters. On an H200, segments of
/// 2^18 and 2^22 items take 1.07 with a block each.
inline constexpr int most_chunks_for_a_block = 16;

/// A warp takes several such segments only if that leaves so many warps. On an H200, rows of 200 and 400 take 2.8
/// and 1.6 with a warp each.
inline constexpr int least_direct_warps = 2048;

/// A segmented reduction's line has at most this many cells, and each needs room for two partial results.
/// With four times as many, times are within 3%.
constexpr int most_line_cells(int accumulator_bytes) { return clamp(128 * 1024 / accumulator_bytes, 64, 16384); }

// ---- Segmented scans.

/// Groups with few items are padded, so that a warp of the scan reads about this many at most.
/// Not measured on its own: `locate` needs fewer groups than a warp has lanes.
inline constexpr int most_segment_groups = 16;

/// The measuring pass before a scan, whose positions need more registers. On an H200, short segments take 1.02 to 1.07
/// with half as many groups for each warp, and 0.95 to 1.08 with twice.
inline constexpr tile_shape scan_measuring_shape{measuring_shape.warps, measuring_shape.items, {4}};

// ---- Reductions of segments of rows.

/// A thread folds up to 2 to this power of rows, or of partial results. That decides floating-point bits.
/// On an H200, sums of 524,288 rows of 128 floats take 1.03 to 1.13 with 6.
inline constexpr int row_fold_chunk_bits = 7;

/// With 64, such sums take 1.07 to 1.4.
inline constexpr int row_fold_threads = 128;

/// The compiler leaves registers for this many blocks. Left alone it takes fewer, and has only two loads in flight.
/// Segments of one row take 1.16 with eight blocks.
template <class Accumulator, int Columns>
inline constexpr int row_fold_blocks = sizeof(Accumulator) * Columns <= 16   ? 10
                                       : sizeof(Accumulator) * Columns <= 64 ? 6
                                                                             : 1;

/// How many loads of `Bytes` each a thread has in flight. It is a power of two.
template <int Bytes>
inline constexpr int row_fold_batch = Bytes <= 16   ? 8
                                      : Bytes <= 64 ? 2
                                                    : 1;

CUB_EXT_DETAIL_END
