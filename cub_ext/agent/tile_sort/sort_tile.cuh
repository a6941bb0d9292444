// One block's stable sort of a tile. See docs/design-sort.md.
#pragma once

#include <cub_ext/agent/tile_sort/contract.cuh>
#include <cub_ext/agent/tile_sort/merge_sort.cuh>
#include <cub_ext/agent/tile_sort/rank_sort.cuh>
#include <cub_ext/agent/tile_sort/spread.cuh>

CUB_EXT_DETAIL_BEGIN

/// How a block's last tiles went. Keys that did not spread are likely to have neighbours that will not either.
class spread_history {
 public:
  CUB_EXT_DEVICE bool should_spread() const { return state_ <= trusting; }

  /// Takes whether the tile was sorted by spreading.
  CUB_EXT_DEVICE void note(bool has_spread) {
    if (has_spread) {
      state_ = trusting;
    } else if (state_ < trusting) {
      state_ = merges_after_failures;
    } else if (state_ <= 1) {
      state_ = doubting;
    } else {
      --state_;
    }
  }

 private:
  /// A block that is doubting gives up at its next failure. A positive state counts the tiles that it will then merge.
  static constexpr int doubting = -1, trusting = 0;

  int state_ = trusting;
};

/// Loads, sorts and writes the tile. The whole block calls this, and may use its memory again afterwards.
///
/// Where keys are spread, every thread calls `near_the_end()` once they are in their slots.
template <class Tile, class Step>
CUB_EXT_DEVICE void sort_tile(const Tile& tile, [[maybe_unused]] spread_history& history,
                              [[maybe_unused]] Step near_the_end) {
  static_assert(holds<tile_contract<Tile>>);
  const thread_rows own(tile.count, Tile::layout::items);
  if constexpr (Tile::layout::spreads) {
    tile.load(own);
    if (tile.is_pack() && tile.has_tiny_segments) return detail::rank_sort_tile(tile);
    const bool has_spread = history.should_spread() && spread_sort<Tile>(tile, own)(near_the_end);
    history.note(has_spread);
    if (!has_spread) detail::merge_sort_tile(tile);
  } else {
    // Only an inconsistent comparator needs a second try, which cannot fail.
#pragma unroll 1
    for (cut_care care = cut_care::check;; care = cut_care::mend) {
      tile.load(own);
      if (detail::merge_sort_tile(tile, care)) return;
    }
  }
}

CUB_EXT_DETAIL_END
