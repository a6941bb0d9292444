// BlockTopK: the greatest or least few of a block's keys, or keys and values, without sorting the rest.
#pragma once

#include <cub_ext/block/block_thread.cuh>
#include <cub_ext/warp/selection/tile_top_k.cuh>

namespace cub_ext {

/// Chooses up to `MostK` of a blocked tile of `Items` keys per thread, with `Max` or `Min`: see tile_top_k.cuh.
///
/// The block has whole warps. All of it makes each call, and synchronises before it uses the storage again.
template <class Key, int DimX, int Items, int MostK, class Value = NullType, int DimY = 1, int DimZ = 1>
class BlockTopK : public detail::tile_top_k<Key, Value, detail::block_size<DimX, DimY, DimZ>(), Items, MostK> {
  using base = detail::tile_top_k<Key, Value, DimX * DimY * DimZ, Items, MostK>;

 public:
  CUB_EXT_DEVICE BlockTopK() : BlockTopK(detail::static_shared<typename base::TempStorage>()) {}
  CUB_EXT_DEVICE explicit BlockTopK(typename base::TempStorage& storage)
      : base(storage, detail::this_thread<DimX, DimY, DimZ>().rank) {}
};

}  // namespace cub_ext
