// WarpTopK: the greatest or least few of a warp's keys, or keys and values, without sorting the rest.
#pragma once

#include <cub_ext/warp/selection/tile_top_k.cuh>

namespace cub_ext {

/// `BlockTopK` for each whole warp. Each has its own storage.
template <class Key, int Items, int MostK, class Value = NullType>
class WarpTopK : public detail::tile_top_k<Key, Value, detail::warp_threads, Items, MostK> {
  using base = detail::tile_top_k<Key, Value, detail::warp_threads, Items, MostK>;

 public:
  CUB_EXT_DEVICE explicit WarpTopK(typename base::TempStorage& storage) : base(storage, detail::lane_id()) {}
};

}  // namespace cub_ext
