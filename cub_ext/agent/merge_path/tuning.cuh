// Every number that the merge-path kernels are tuned by. TUNING_METHOD
#pragma once

#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

/// Merges wait for no prefix. Fewer and larger tiles mean fewer cuts to find. MEASURED_merge_tile
inline constexpr tile_budget merge_tile{8, 46 * 1024, {4}};

/// MEASURED_merge_lookup
inline constexpr tile_budget merge_lookup_tile{8, 24 * 1024, {5, 132}};

/// About as many tiles as are resident can search for their own cuts in less time than a launch takes. MEASURED_self
inline constexpr int self_searching_tiles = 768;

/// How many cuts a block of `cut_kernel` finds. MEASURED_cut
inline constexpr int cut_threads = 256;

CUB_EXT_DETAIL_END
