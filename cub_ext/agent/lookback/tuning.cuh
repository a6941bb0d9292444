// Every number and choice that the lookback kernel is tuned by.
//
// A figure is a call's time with another value over its time with this one, on an H200, for the benchmarks' inputs.
#pragma once

#include <cub_ext/core/may_read_memory.cuh>
#include <cub_ext/core/operators.cuh>
#include <cub_ext/tile/call_order.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

// ---- Tiles. Their shapes decide how floating-point items are grouped, so a change here may change the tests' digests.

/// Seven of these fit on a Hopper multiprocessor, which keeps enough bytes in flight while tiles wait.
/// A select takes 1.06 at 22 KB, and 1.03 at 38 KB.
inline constexpr tile_budget usual_tile{4, 30 * 1024, {7}};

/// For lanes that pack their items in registers beside many flags or cursors.
/// A select of bytes takes 1.03 at 22 KB, and 1.07 at 30 KB. A three-way partition takes 1.04 with six blocks.
inline constexpr tile_budget tight_tile{4, 26 * 1024, {7}};

/// For keys with values, which the usual size cuts into more tiles than the scanner can serve on an H200.
/// `ReduceByKey` takes 1.07 at 28 KB, and 0.99 at 44 KB.
inline constexpr tile_budget keyed_tile{4, 36 * 1024, {7}};

/// A row of a table is far more work than its staged position, so a tile has only about 3,000. A filter takes up to 1.2
/// with seven blocks, and up to 2.3 with a third of the rows.
inline constexpr tile_budget column_tile{4, 9 * 1024, {9}};

/// Set operations keep their merged keys in registers.
/// An intersection of keys takes 1.06 at 24 KB and 1.05 at 32 KB; a union of pairs 1.00 at 20 KB and 1.05 at 28 KB.
inline constexpr tile_budget set_keys_tile{4, 28 * 1024, {7}}, set_pairs_tile{4, 24 * 1024, {7}};

/// For keys with values over 8 bytes, whose aggregates slow the scanner.
/// `ReduceByKey` of 24-byte structs takes 1.5 with 8 warps in 62 KB, and 1.4 with 2 in 42 KB.
inline constexpr tile_budget wide_keyed_tile{4, 55 * 1024, {4}};

/// A user's operator may be slow, and a lane calls it twice for each item in turn. So lanes have fewer.
/// A scan by log-add-exp takes 1.2 with the usual tile.
inline constexpr tile_budget operator_tile{8, 36 * 1024, {6}};

// ---- Calls whose functions or iterators `may_read_memory`. Their look-ups need L1, and warps to hide their latency.

/// With five tiles of 28 KB in 164 KB, a hash probe takes 1.2, and a test of two columns 1.1 to 1.3.
/// On an H100, a scan into an iterator that scatters takes 1.25 with the usual tile.
inline constexpr tile_budget lookup_tile{8, 20 * 1024, {6, 132}};

/// A partition's cursors need registers, so it has fewer blocks, or fewer items for each lane. Wide items would then
/// make too many tiles. On an H100, three parts of row numbers take 1.23 with five blocks, and a decision tree's split
/// 0.96.
constexpr tile_budget partition_lookup_tile(int item_bytes) {
  return item_bytes <= 4 ? tile_budget{8, 12 * 1024, {6, 100}} : tile_budget{8, 20 * 1024, {5, 132}};
}

/// For keys with values, or items with flags. An equality through a 64 KB table takes 1.3 with a sixth tile, in four
/// warps each. On an H100, one of rows with nulls takes 1.27 with four warps and 0.88 with eight, and one through a
/// column 0.99 and 1.12.
inline constexpr tile_budget keyed_lookup_tile{6, 30 * 1024, {5, 164}};

/// A selection of keys with values has fewer registers in use, which leaves room for more warps. One of rows with nulls
/// takes 1.26 with the tile above, and 1.05 to 1.36 with twelve warps.
inline constexpr tile_budget unique_lookup_tile{8, 26 * 1024, {6, 164}};

/// For keyed scans and reductions. No guess may decide how floating-point values are grouped. So there every equality
/// but the standard one has the shape that suits look-ups, and the guess decides only how many tiles are resident.
/// A scan by an equality that looks nothing up takes 1.1 of its time with the plain tile.
template <class Accumulator, class Equal>
constexpr tile_budget keyed_tile_for() {
  if (may_read_memory<Equal>) return keyed_lookup_tile;
  if (is_standard_equality<Equal> || std::is_integral_v<Accumulator>) return keyed_tile;
  return {keyed_lookup_tile.warps, keyed_lookup_tile.bytes, keyed_tile.resident};
}

/// A union by a column takes about 3 with the plain tile and no room for L1.
inline constexpr tile_budget set_lookup_tile{8, 16 * 1024, {5, 132}};

/// Narrow items have many flags, and a partition has cursors unless its own flags shorten the lanes.
constexpr tile_budget selection_tile(int item_bytes, int flag_bytes, int value_bytes, bool writes_rest, bool looks_up) {
  if (looks_up && value_bytes >= 4) return unique_lookup_tile;
  if (looks_up && flag_bytes + value_bytes >= 4) return keyed_lookup_tile;
  if (looks_up) return writes_rest ? partition_lookup_tile(item_bytes) : lookup_tile;
  if (value_bytes > 0) return keyed_tile;
  return item_bytes < 4 || (writes_rest && flag_bytes == 0) ? tight_tile : usual_tile;
}

/// For tiles whose shape must stay as it is, since it groups floating-point items.
/// A scan through a permutation of a 64 KB table takes about 2.8 with all 228 KB.
constexpr tile_budget leaving_cache(tile_budget budget, bool looks_up) {
  return looks_up ? tile_budget{budget.warps, budget.bytes, {budget.resident.blocks, 164}} : budget;
}

// ---- Loads.

/// How far ahead a warp asks L2 for items: about 2 MB. That pays only where a call writes as much as it reads.
/// A scan takes 1.01 at 64, and at 1024.
inline constexpr int prefetch_warp_tiles = 256;

/// The same for set operations: about 5 MB. A union takes 1.01 at 48, and 1.25 at 768.
inline constexpr int set_prefetch_tiles = 192;

/// How many registers a lane of a keyed reduction fills with looked-up keys or values before it waits for them.
/// A sparse product takes 1.2 with the usual batch, and keys and values through row numbers 1.4.
inline constexpr int keyed_lookup_batch = 36;

/// A lane of a filter of columns has up to this many words in flight, and this many bytes. Two batches cover its rows.
inline constexpr int column_batch_words = 13, column_batch_bytes = 64;

// ---- The scanner.

/// The thread that has read an aggregate of up to so many bytes erases it. The block shares out wider ones' words.
/// Their stores then coalesce. Without that, a keyed reduction of 24-byte values takes 1.04, and their scan 1.01.
inline constexpr int widest_erased_alone = 16;

/// After this many idle rounds the scanner gives up its place. That is some 50 us, several times what a full device
/// takes to load its first tiles. At 8 and at 512, times are within 1%.
inline constexpr unsigned polls_before_leaving = 64;

/// A tile looks this seldom at whether it must take over, since all tiles read that one word.
/// At 1 a scan takes 1.03, or 1.18 for a million items; at 16 it takes 1.00.
inline constexpr unsigned polls_per_handover_check = 4;

// ---- Launches.

/// Up to this many waves of tiles, a call is small: block 0 hands out a size that is on the device, and a flagged
/// selection loads its items beside its flags. For 1,000 items, the first takes 1.15 without that, and the second 1.28.
/// But 5 million flagged items then take 0.87.
inline constexpr int small_call_waves = 2;

/// A selection whose test looks things up gives each lane fewer items, so long as that makes at most so many tiles.
/// Without that, 500 to 100,000 points in a polygon take 2.0 to 2.4, and unique rows with nulls 1.7 to 1.9. But a cheap
/// predicate that only seems to hold a pointer takes 0.75 to 0.9 from 4,000 to 300,000 items. With 512 tiles, that
/// predicate takes up to 1.35, and the polygon down to 0.85.
inline constexpr int most_short_tiles = 256;

/// A lane of a short tile takes its items one by one, so it has at most so many. With 4, 300,000 points take 1.34.
inline constexpr int most_short_rows = 9;

/// One short tile takes the whole input, if that gives a lane at most so many items. With 1, a test of 500 items by a
/// table takes 1.2.
inline constexpr int most_lone_short_rows = 2;

/// The least carve-out for small partitions, and selections of keys with values. CUB's can join it too.
inline constexpr int partition_guest_kilobytes = 64;

/// A set operation's look-up of one key costs about as much as streaming this many bytes.
/// An intersection of inputs in the ratio 1:96 takes 1.15 at 512, and one in the ratio 1:192 takes 1.6 at 1024.
inline constexpr int bytes_per_lookup = 384;

CUB_EXT_DETAIL_END
