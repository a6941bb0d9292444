// How many items the tiles of one launch of the lookback kernel have.
#pragma once

#include <cub_ext/agent/lookback/tuning.cuh>

CUB_EXT_DETAIL_BEGIN

/// Whether a problem has a member `shortens_tiles` that is true. Any of its warps may then be less than whole, and so
/// its results must not depend on where warps begin.
template <class Problem, class = void>
inline constexpr bool has_short_tiles = false;
template <class Problem>
inline constexpr bool has_short_tiles<Problem, std::enable_if_t<Problem::shortens_tiles>> = true;

/// An empty input has one tile too, which writes the count.
CUB_EXT_HOST_DEVICE std::int64_t tiles_for(std::int64_t size, int tile_items) {
  return larger<std::int64_t>(divide_up<std::int64_t>(size, tile_items), 1);
}

/// Every tile but the last fills its stage, which has room for `Items` items for each lane.
template <int Warps, int Items>
struct whole_tiles {
  static whole_tiles for_size(std::int64_t /*size*/) { return {}; }
  static std::int64_t most_tiles_up_to(std::int64_t size) { return tiles(size); }

  static CUB_EXT_HOST_DEVICE constexpr int warp_items() { return warp_threads * Items; }
  static CUB_EXT_HOST_DEVICE constexpr int tile_items() { return Warps * warp_items(); }
  static CUB_EXT_HOST_DEVICE std::int64_t tiles(std::int64_t size) { return detail::tiles_for(size, tile_items()); }
};

/// A small call lasts as long as one lane takes over its items. So its warps take fewer rows, and it has more tiles.
template <int Warps, int Items>
struct short_tiles {
  int rows;  ///< Of a warp's items, with one for each lane.

  static short_tiles for_size(std::int64_t size) {
    const bool is_one_tile = size <= threads * most_lone_short_rows;
    const std::int64_t wanted = detail::tiles_for(size, is_one_tile ? threads : threads * most_short_tiles);
    return {wanted <= smaller(most_short_rows, Items) ? static_cast<int>(wanted) : Items};
  }

  /// A smaller size may have more tiles, and storage for one size must serve those too.
  static std::int64_t most_tiles_up_to(std::int64_t size) {
    const std::int64_t while_short = smaller<std::int64_t>(detail::tiles_for(size, threads), most_short_tiles);
    return larger(while_short, whole_tiles<Warps, Items>::tiles(size));
  }

  CUB_EXT_HOST_DEVICE int warp_items() const { return warp_threads * rows; }
  CUB_EXT_HOST_DEVICE int tile_items() const { return threads * rows; }
  CUB_EXT_HOST_DEVICE std::int64_t tiles(std::int64_t size) const { return detail::tiles_for(size, tile_items()); }

 private:
  static constexpr int threads = Warps * warp_threads;
};

CUB_EXT_DETAIL_END
