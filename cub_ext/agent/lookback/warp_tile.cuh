// What the lookback kernel tells a problem about one warp's part of a tile.
#pragma once

#include <cub_ext/agent/lookback/tuning.cuh>
#include <cub_ext/tile/stage.cuh>

CUB_EXT_DETAIL_BEGIN

/// Lane l has the `Items` items from `l * Items` on. The warp's lanes are a `copy_group`, whose `rank` is l.
template <int Items, bool StageIsShared>
struct warp_tile : copy_group<warp_threads, StageIsShared> {
  static constexpr int capacity = warp_threads * Items;

  int index;            ///< Of the warp in its block.
  std::int64_t tile;    ///< The number of the block's tile.
  std::int64_t offset;  ///< Of the warp's first item in the input.
  std::int64_t size;    ///< Of the whole input.
  int count;            ///< Less than `capacity`, perhaps zero, in the last tile and in `short_tiles`.

  CUB_EXT_DEVICE bool is_whole() const { return count == capacity; }
  CUB_EXT_DEVICE int lane_offset() const { return this->rank * Items; }
  CUB_EXT_DEVICE int lane_items() const { return clamp(count - lane_offset(), 0, Items); }

  /// Starts to load this warp's part of an input, which is there after `finish_loads`. It asks L2 for the part
  /// that lies `ahead` warp tiles later, unless that is zero.
  template <int Batch = load_batch, class T, class It>
  CUB_EXT_DEVICE void fetch(staged_items<T, Items>& stage, It input, int ahead = prefetch_warp_tiles) const {
    const std::int64_t distance = std::int64_t{ahead} * capacity;
    if (count > 0) stage.template load<Batch>(*this, input + offset, count);
    if (ahead > 0 && offset + distance + capacity <= size) this->prefetch(input + offset + distance, capacity);
  }

  /// Starts to store this warp's part of an output, which the lanes have written to the stage.
  template <class It, class T>
  CUB_EXT_DEVICE void deliver(It output, staged_items<T, Items>& stage) const {
    this->hand_over_stage();
    if (count > 0) this->store(output + offset, stage.items(), count);
  }
};

/// The `summary` of a problem whose lanes need to remember nothing else.
template <class Aggregate>
struct lane_total {
  uninitialized<Aggregate> total;
};

/// What a warp knows without its tile's prefix.
template <class Aggregate>
struct warp_sums {
  maybe<Aggregate> before_lane;  ///< Absent in lane 0, and in a lane without items.
  maybe<Aggregate> total;        ///< Absent in a warp without items.
};

/// Everything earlier in the input, and the problem's seed.
template <class Aggregate>
struct prefixes {
  maybe<Aggregate> before_warp;
  maybe<Aggregate> before_lane;
};

CUB_EXT_DETAIL_END
