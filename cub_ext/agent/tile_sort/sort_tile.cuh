// One block's stable sort of a tile. See docs/design-sort.md.
#pragma once

#include <cub_ext/agent/tile_sort/contract.cuh>
#include <cub_ext/agent/tile_sort/digit_sort.cuh>
#include <cub_ext/agent/tile_sort/merge_sort.cuh>
#include <cub_ext/agent/tile_sort/spread.cuh>

CUB_EXT_DETAIL_BEGIN

/// How a block's last tiles went. Keys that did not spread are likely to have neighbours that will not either, and a
/// comparator that was inconsistent is likely to be so again.
class sort_history {
 public:
  bool mends_cuts = false;
  bool expects_order = true;  ///< Whether to look for a `presorted_tile` before merging.

  CUB_EXT_DEVICE bool should_spread() const { return state_ <= trusting; }

  /// Takes whether the tile was sorted by spreading.
  CUB_EXT_DEVICE void note(bool has_spread) {
    if (has_spread) {
      state_ = trusting;
    } else if (state_ < trusting) {
      state_ = skips_after_failures;
    } else if (state_ <= 1) {
      state_ = doubting;
    } else {
      --state_;
    }
  }

 private:
  /// A block that is doubting gives up at its next failure. A positive state counts the tiles that it will then skip.
  static constexpr int doubting = -1, trusting = 0;

  int state_ = trusting;
};

/// Loads, sorts and writes the tile. The whole block calls this, and may use its memory again afterwards. Where keys
/// are numbers, every thread calls `near_the_end()` when no more loads are under way.
///
/// Returns false, having written nothing, the first time that a block finds its comparator inconsistent. The caller
/// then calls it again. A loop in here would cost a kernel some 100 bytes of spilled registers.
template <class Tile, class Step>
[[nodiscard]] CUB_EXT_DEVICE bool sort_tile(const Tile& tile, [[maybe_unused]] sort_history& history,
                                            [[maybe_unused]] Step near_the_end) {
  static_assert(holds<tile_contract<Tile>>);
  const thread_rows own(tile.count, Tile::layout::items);
  tile.load(own);
  if constexpr (Tile::layout::spreads) {
    spread_sort<Tile> spread(tile, own);
    const auto range = spread.measure();
    if (range.digits() > most_unspread_digits || tile.is_pack()) {
      const bool has_spread = history.should_spread() && spread(range, near_the_end);
      history.note(has_spread);
      if (has_spread) return true;
    }
    near_the_end();
    detail::digit_sort_tile(tile, range);
    return true;
  } else if constexpr (Tile::layout::order::is_strict) {
    return detail::merge_sort_tile<cut_care::none>(tile, history.expects_order);
  } else {
    if (history.mends_cuts) return detail::merge_sort_tile<cut_care::mend>(tile, /*may_be_presorted=*/false);
    history.mends_cuts = !detail::merge_sort_tile<cut_care::check>(tile, history.expects_order);
    return !history.mends_cuts;
  }
}

CUB_EXT_DETAIL_END
