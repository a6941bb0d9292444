// Every number that the scans and reductions along an axis are tuned by.
#pragma once

#include <cub_ext/core/integers.cuh>

CUB_EXT_DETAIL_BEGIN

#ifndef AX_THREADS
#define AX_THREADS 256
#endif
#ifndef AX_BYTES
#define AX_BYTES (36 * 1024)
#endif
#ifndef AX_BLOCKS
#define AX_BLOCKS 6
#endif
#ifndef AX_LEAST
#define AX_LEAST 16
#endif

/// How many items one thread folds from left to right. This is the only number here that decides floating-point bits.
///
/// It is odd, so that the threads of one line read different banks. One more than a power of two also keeps the threads
/// of neighbouring lines apart, and cuts a length that is a power of two into nearly even stretches.
constexpr int stretch_items_for(int item_bytes, int accumulator_bytes) {
  const int bytes = accumulator_bytes <= vector_bytes ? item_bytes : larger(item_bytes, accumulator_bytes);
  if (bytes <= 2) return 33;
  if (bytes <= 8) return 17;
  if (bytes <= 16) return 9;
  if (bytes <= 64) return 5;
  return bytes <= 128 ? 3 : 1;
}

inline constexpr int axis_threads = AX_THREADS;

/// For a tile's items and the totals of its stretches. It holds 512 stretches of 4-byte items.
inline constexpr int axis_tile_bytes = AX_BYTES;

/// So many tiles fit on a Hopper multiprocessor. Wide partial results need more registers than that would leave.
constexpr int axis_blocks_for(int accumulator_bytes) {
  if (accumulator_bytes <= 8) return AX_BLOCKS;
  return accumulator_bytes <= 32 ? 4 : 1;
}

/// A tile of a wide array has as many columns as leave it this many stretches of each. For 4-byte items those are 64.
inline constexpr int axis_tile_depth = AX_LEAST;

/// The widest item and partial result of which a tile holds `axis_tile_depth`.
inline constexpr int widest_axis_item = 1024;

/// Up to so many strips are copied one by one, by the whole block. Of more, a thread takes the same item of several.
inline constexpr int most_long_strips = 4;

/// How many registers a thread fills while it copies a tile item by item.
inline constexpr int axis_load_batch = 8;

/// How many staged items a thread reads before it combines them.
template <class Item>
inline constexpr int stretch_batch = sizeof(Item) <= 8 ? 4 : 1;

#ifndef AX_AHEAD
#define AX_AHEAD 0
#endif
#ifndef AX_CHAIN
#define AX_CHAIN (48 * 1024)
#endif
/// A tile of lines that go on in other tiles has a power of two of stretches, and so from half of this up to this.
inline constexpr int chained_tile_bytes = AX_CHAIN;

/// How far ahead a tile asks L2 for items.
inline constexpr int axis_prefetch_bytes = AX_AHEAD;
inline constexpr int most_prefetched_band_bytes = 6 << 20;

/// The most blocks that clear nodes.
inline constexpr int node_clearing_blocks = 256;

CUB_EXT_DETAIL_END
