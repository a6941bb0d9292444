// Every number that one block's sort of a tile is tuned by. No result depends on any of them.
#pragma once

#include <cub_ext/core/integers.cuh>

CUB_EXT_DETAIL_BEGIN

inline constexpr int most_tile_sort_items = 13;

/// How many keys each thread has. The number is odd, so that blocked keys meet no bank conflicts.
constexpr int tile_sort_items(int key_bytes, bool looks_up, bool spreads) {
  if (looks_up) return 3;  // A small tile leaves L1 to the rows that the comparator reads.
  if (key_bytes <= 4 && !spreads) return most_tile_sort_items;
  if (key_bytes <= 8) return 11;
  return key_bytes <= 16 ? 7 : 3;
}

/// How many slots for each thread the keys are spread over.
inline constexpr int tile_slots = 12;

/// The same two for a tile whose latency is all that counts.
inline constexpr int quick_tile_items = 3, quick_tile_slots = 8;

/// A tile whose range has up to so many digits is sorted by those, and not spread.
inline constexpr int most_unspread_digits = 1;

/// Exchanges can put a slot of so many keys in order in about the time of one step by a digit.
inline constexpr int slot_keys_per_digit = 12;

/// Where a tile's range has more digits than this, and a slot has more keys than `fullest_unspread_slot`, all keys are
/// spread a second time.
inline constexpr int most_digits_spread_once = 4;
inline constexpr int fullest_unspread_slot = 24;

/// If a slot has more keys than this even then, the tile is sorted by its digits.
inline constexpr int fullest_slot = 128;

/// Keys of 64 bits with more high words than this spread well enough by those alone.
inline constexpr int most_closed_gaps = 2048;

/// Tiles that a block does not try to spread, once two in a row have failed to.
inline constexpr int skips_after_failures = 6;

/// Before a merge sort, each thread glances at two neighbouring keys. The tile may be made of reversed runs if at most
/// one in so many of those pairs does not fall.
inline constexpr int glances_per_break = 8;

CUB_EXT_DETAIL_END
