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

CUB_EXT_DETAIL_END
