// Every number that gathers are tuned by. No result depends on any of them.
//
// A figure is a call's time with another value over its time with this one, on an H200, for the benchmarks' inputs.
#pragma once

#include <cub_ext/agent/for_each/tuning.cuh>
#include <cub_ext/core/column.cuh>
#include <cub_ext/tile/ranks.cuh>

CUB_EXT_DETAIL_BEGIN

/// A gather samples so many pairs of neighbouring row numbers, and a pair is scattered if its rows lie further apart
/// than this. Not measured.
inline constexpr int gather_samples = 8, near_rows = 1 << 16;

/// How many narrow words of a wide item a lane has in flight for each of its rows. Items of 12 bytes take 1.07 with
/// one, on an H100. Three spill registers.
inline constexpr int gather_passes = 2;

/// The columns of a short table are shared out among blocks, until there are about this many indices. Without that,
/// 200 columns of 10,000 rows take 4 to 5.
inline constexpr int least_gather_indices = for_each_items * for_each_small_size;

// ---- Clustered gathers. On an H100, random gathers of 17 to 250 million rows take up to 1.84 without them.

inline constexpr int cluster_threads = 512, cluster_items = 16, cluster_tile_bits = 13;
inline constexpr int cluster_tile = cluster_threads * cluster_items;
static_assert(cluster_tile == 1 << cluster_tile_bits);

/// The place in its tile of one of a thread's items.
CUB_EXT_DEVICE int cluster_place(int item) { return thread_rank() + item * cluster_threads; }

/// How many blocks of the first pass and of the last a multiprocessor holds. Three of the last, with a fetch of two
/// items, take 1.06 to 1.2.
inline constexpr int cluster_blocks = 3, decluster_blocks = 2;

/// How many tiles a plan looks at. Not measured.
inline constexpr int sampled_tiles = 4;

/// How many slices the source is cut into. Half as many take 0.94 to 1.06.
inline constexpr int gather_slices = 128;

/// What a load that misses L2 brings from memory.
inline constexpr int missed_bytes = 64;

/// Rows that cover less than this are served well enough by L2 as they come.
inline constexpr std::int64_t least_clustered_bytes = std::int64_t{72} << 20;

/// L2 must hold much of a slice, and each line of it should be read at least twice.
inline constexpr std::int64_t most_slice_bytes = std::int64_t{32} << 20, most_bytes_per_row = missed_bytes / 2;

/// A shorter gather would feel the plan and the idle passes.
inline constexpr std::int64_t least_clustered_rows = std::int64_t{1} << 24;

/// Of all columns together, so that clusters have 32-bit numbers.
inline constexpr std::int64_t most_clustered_items = std::int64_t{1} << 37;

/// How many of a cluster's items a lane has in flight.
inline constexpr int fetch_items = 3;

/// An item must have room for its row's offset, and a wider one costs more to move three times than to miss.
CUB_EXT_HOST_DEVICE constexpr bool is_clustered_width(int item_bytes) { return item_bytes == 4 || item_bytes == 8; }

/// Whether the column moves in clusters, in a large gather from scattered rows of so many.
CUB_EXT_HOST_DEVICE bool suits_clusters(const Column& column, std::int64_t source_rows) {
  return is_clustered_width(column.item_bytes) && source_rows >= least_clustered_bytes / column.item_bytes &&
         ((misalignment(column.d_in) | misalignment(column.d_out)) & (column.item_bytes - 1)) == 0;
}

CUB_EXT_DETAIL_END
