// Every number that one block's sort of a tile is tuned by. No result depends on any of them.
#pragma once

#include <cub_ext/core/config.cuh>

CUB_EXT_DETAIL_BEGIN

/// How many keys each thread has. The number is odd, so that blocked keys meet no bank conflicts.
constexpr int tile_sort_items(int key_bytes, bool looks_up, bool spreads) {
  if (looks_up) return 3;  // A small tile leaves L1 to the rows that the comparator reads.
  if (key_bytes <= 4 && !spreads) return 13;
  if (key_bytes <= 8) return 11;
  return key_bytes <= 16 ? 7 : 3;
}

/// How many slots for each thread the keys are spread over.
inline constexpr int slots_per_thread = 12;

/// If a slot has more keys than this, all are spread a second time.
inline constexpr int fullest_unspread_slot = 24;

/// If a slot has more keys than this even then, the tile is merged.
inline constexpr int fullest_slot = 128;

/// Keys of 64 bits with more high words than this spread well enough by those alone.
inline constexpr int most_closed_gaps = 2048;

/// A pack is ranked by counting if no segment has more keys than this. On an H100, segments of mean length 2 take
/// 1.73 of the time without that, and those of 8 take 1.23.
inline constexpr int longest_ranked = 32;

/// A thread ranks a segment of up to this many keys, and a warp a longer one. That is slower than spreading, so a pack
/// may have only one such segment for each warp.
inline constexpr int longest_ranked_by_thread = 16;

/// Exchanges among keys whose entries tie, before the tile is merged after all.
inline constexpr int most_tie_rounds = 10;

/// Tiles that a block merges without trying to spread them, once two in a row have failed to.
inline constexpr int merges_after_failures = 6;

CUB_EXT_DETAIL_END
