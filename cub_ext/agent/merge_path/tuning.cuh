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
/// On an H100, with five tiles of 24 KB in 132 KB, one by strings takes 2.0, and one by rows that lie anywhere 0.70.
inline constexpr tile_budget merge_lookup_tile{8, 16 * 1024, {6, 100}};

/// About as many tiles as are resident can search for their own cuts in less time than a launch takes.
/// At 384 a merge of 6 million items takes 1.6. At 1536 one of 12 million takes 0.86.
inline constexpr int self_searching_tiles = 768;

/// How many cuts a block of `cut_kernel` finds. At 128 and at 512, times are within 3%.
inline constexpr int cut_thread_bits = 8;
inline constexpr int cut_threads = 1 << cut_thread_bits;
static_assert(self_searching_tiles % cut_threads == 0, "the last tile that searches must end at a base cut");

/// A merge's tile has a warp for each of so many `nested_cuts`. If it needs more, half a warp finds each.
/// With whole warps, merges of 4 and 8 million keys take 1.11 and 1.16 on an H200.
inline constexpr int most_levels_for_whole_warps = merge_tile.warps;

CUB_EXT_DETAIL_END
