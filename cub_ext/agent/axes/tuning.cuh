// Every number that the scans and reductions along an axis are tuned by.
//
// A figure is a call's time with another value over its time with this one, on an H200, for 256 MB of floats.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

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

// ---- Tiles.

/// With 128, a scan of one line takes 1.08, and a reduction of bytes in rows of an odd length 1.6.
inline constexpr int axis_threads = 256;

/// For a tile's items and the totals of its stretches, if it has whole lines. It holds 512 stretches of 4-byte items.
inline constexpr int axis_tile_bytes = 36 * 1024;

/// Any other tile has a power of two of stretches of each line, and so from half of this up to this.
/// With 24 KB a reduction of aligned rows takes 1.02 to 1.14, and with 78 KB a scan of one line takes 1.14.
inline constexpr int chained_tile_bytes = 48 * 1024;

/// So many tiles fit on a Hopper multiprocessor. Wide partial results need more registers than that would leave.
constexpr int axis_blocks_for(int accumulator_bytes) {
  if (accumulator_bytes <= 8) return 6;
  return accumulator_bytes <= 32 ? 4 : 1;
}

/// How much of each row a tile of a wide array of long lines has. A wider tile has fewer rows, and so more nodes.
/// A scan 4,096 wide takes 1.11 with 64 bytes, and 1.07 with 256.
inline constexpr int usual_strip_bytes = 128;

/// Where rows are not whole sectors of this size, neighbouring tiles share sectors, and so strips are twice as long.
/// A scan 1,001 wide takes 1.13 without that.
inline constexpr int strip_boundary_bytes = 32;

/// Strips are shorter where a tile would otherwise have fewer stretches of each line than this.
inline constexpr int fewest_tile_stretches = 4;

/// No tile of long lines has more than twice as many columns, so each line has a thread to pass its nodes on.
inline constexpr int most_usual_columns = 64;
static_assert(2 * most_usual_columns <= axis_threads);

/// The widest item and partial result of which a tile holds `fewest_tile_stretches`, with room to spare.
inline constexpr int widest_axis_item = 1024;

/// A reduction fills its stage up to this many times, if its lines then need only one tile.
/// With one fill, rows of 9,000 items take 1.38, and a middle axis of 1,024 takes 1.06.
inline constexpr int most_fills_for_whole_lines = 4;

/// The same for longer lines. With one they take 0.98 to 1.05, and with four 0.98 to 1.04.
inline constexpr int chained_fills = 2;

// ---- Packs.

/// How many columns a thread takes together, where alignment allows.
inline constexpr int pack_columns = 4;

/// Without packs, halves and bytes 4,096 wide take 1.1 to 1.3. Floats would gain nothing from them.
inline constexpr int widest_packed_item = 2;

// ---- Copies.

/// Scans of rows of 100 and of 1,024 items take 1.04 with bulk stores.
inline constexpr store_method axis_stores = store_method::plain;

/// Up to so many strips are copied one by one, by the whole block. Of more, a thread takes the same item of several.
inline constexpr int most_long_strips = 4;

/// How many registers a thread fills while it copies a tile item by item.
inline constexpr int axis_load_batch = 8;

/// How many staged items a thread reads before it combines them.
template <class Item>
inline constexpr int stretch_batch = sizeof(Item) <= 8 ? 4 : 1;

/// How far ahead the tiles of a scan of long lines ask L2 for items.
/// Such scans take 1.06 to 1.1 with no prefetch, and reductions would take 1.06 to 1.15 with one.
inline constexpr int axis_prefetch_bytes = 4 << 20;

/// They ask at least a tile's rows ahead, and not at all if those have more than this. Not measured.
inline constexpr int most_prefetched_bytes = 6 << 20;

// ---- Nodes.

/// Teams are as large as keeps the nodes of a group of tiles within this, since its tiles all read them.
/// A scan of doubles 64 wide takes 1.11 at twice as much, and 1.03 at half.
inline constexpr int group_node_bytes = 2048;

/// But they have this many lanes if there are enough threads. A scan of one line takes 1.1 with only so many.
inline constexpr int smallest_team = 4;

/// A tile that waits for a node of up to so many words reads them all in each poll.
inline constexpr int most_polled_words = 2;

/// The most blocks that clear nodes. Not measured.
inline constexpr int node_clearing_blocks = 256;

CUB_EXT_DETAIL_END
