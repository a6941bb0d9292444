// How a tile of a pass learns where its items of each bucket go. A thread has one bucket.
#pragma once

#include <cub_ext/agent/bucket/tuning.cuh>

CUB_EXT_DETAIL_BEGIN

/// A tile of a pass. Buckets are counted from the start of its segment.
struct scatter_tile {
  std::int64_t begin;
  std::int64_t segment_begin;
  std::int64_t first_stored;         ///< Where its items' buckets begin, if they are stored.
  const unsigned long long* totals;  ///< Of the segment's buckets.
  std::uint32_t* states;             ///< Its own, which follow those of the tile before it.
  int count;                         ///< Zero past the last tile.
  int buckets;
  int number;   ///< In the pass.
  int ordinal;  ///< In the segment.
};

/// A tile of a pass whose items are all one segment. `states` has `buckets` entries for each tile.
CUB_EXT_DEVICE scatter_tile tile_of_whole(int number, int tile_items, std::int64_t size, int buckets,
                                          const unsigned long long* totals, std::uint32_t* states) {
  const std::int64_t begin = std::int64_t{number} * tile_items;
  const auto count = static_cast<int>(smaller<std::int64_t>(size - begin, tile_items));
  return {begin, 0, 0, totals, states + std::int64_t{number} * buckets, count, buckets, number, number};
}

/// Decoupled lookback, for each bucket by itself. A tile has one 32-bit *state* for each bucket. It is zero, or the
/// tile's own count, or the count of its whole *chain* so far.
///
/// To keep counts within 30 bits, a chain ends with its segment or after `chain_tiles`. Its last tile then leaves an
/// *anchor*: one more than the position at which the next chain starts.
///
/// Invariant: states and anchors are zero when the pass starts. Each is one word that holds both its value and the news
/// that it has one, so relaxed accesses suffice. Only a tile's own block writes its states, and whichever of its two
/// values a reader sees gives the same sum. A tile waits only for tiles with lower numbers, and a block publishes a
/// tile's counts without waiting for any later tile, so the lowest tile that is not done can always go on.
struct bucket_lookback {
  static constexpr std::uint32_t is_own = 1U << 30, is_inclusive = 1U << 31, count_bits = is_own - 1;

  std::uint64_t* anchors;
  int chain_tiles;
  int tiles;

  CUB_EXT_DEVICE int earlier_in_chain(const scatter_tile& tile) const {
    return smaller(tile.ordinal, tile.number & (chain_tiles - 1));
  }

  CUB_EXT_DEVICE void publish(const scatter_tile& tile, int bucket, unsigned count) const {
    detail::store_relaxed(tile.states + bucket, count | (earlier_in_chain(tile) == 0 ? is_inclusive : is_own));
  }

  /// The position of the tile's first item of a bucket that starts at `start`. It waits only for earlier tiles.
  CUB_EXT_DEVICE std::int64_t position(const scatter_tile& tile, int bucket, unsigned count, std::int64_t start) const {
    const int earlier = earlier_in_chain(tile);
    const int stride = tile.buckets;
    std::uint32_t* const own = tile.states + bucket;
    unsigned before = 0;
    for (int back = 1; back <= earlier;) {
      std::uint32_t seen[lookback_window];
#pragma unroll
      for (int step = 0; step < lookback_window; ++step)
        seen[step] = detail::load_relaxed(own - smaller(back + step, earlier) * stride);
      bool goes_on = true;
#pragma unroll
      for (const std::uint32_t state : seen) {
        goes_on = goes_on && state != 0;
        before += goes_on ? state & count_bits : 0;
        if (goes_on) back = state >= is_inclusive ? INT_MAX : back + 1;
        goes_on = goes_on && state < is_inclusive;
      }
      if (seen[0] == 0) pause_polling();
    }
    if (earlier > 0) detail::store_relaxed(own, (before + count) | is_inclusive);

    const bool ends_chain = ((tile.number + 1) & (chain_tiles - 1)) == 0 && tile.number + 1 < tiles;
    if (earlier == tile.ordinal && !ends_chain) return start + before;
    std::uint64_t* const next_anchor = anchors + tile.number / chain_tiles * most_buckets + bucket;
    if (earlier < tile.ordinal) {
      while ((start = static_cast<std::int64_t>(detail::load_relaxed(next_anchor - most_buckets)) - 1) < 0)
        pause_polling();
    }
    if (ends_chain) detail::store_relaxed(next_anchor, static_cast<std::uint64_t>(start + before + count + 1));
    return start + before;
  }
};

CUB_EXT_DETAIL_END
