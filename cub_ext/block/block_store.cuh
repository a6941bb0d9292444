// BlockStore: writes a tile from the threads of a block to memory.
#pragma once

#include <cub_ext/block/block_exchange.cuh>
#include <cub_ext/warp/algorithm_names.cuh>
#include <cub_ext/warp/direct_store.cuh>

namespace cub_ext {

/// All but `STRIPED` take blocked items.
enum BlockStoreAlgorithm : std::uint8_t {
  BLOCK_STORE_DIRECT,                     ///< Each thread writes its own items.
  BLOCK_STORE_STRIPED,                    ///< The same for striped items, so accesses coalesce.
  BLOCK_STORE_VECTORIZE,                  ///< `DIRECT` in vectors, for a whole tile behind an aligned pointer.
  BLOCK_STORE_TRANSPOSE,                  ///< Coalesced accesses, and an exchange across the block.
  BLOCK_STORE_WARP_TRANSPOSE,             ///< Coalesced accesses, and an exchange within each warp.
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED,  ///< The same by shuffles, with little storage.
};

CUB_EXT_PRINT_BY_NAME(BlockStoreAlgorithm, "BLOCK_STORE_DIRECT", "BLOCK_STORE_STRIPED", "BLOCK_STORE_VECTORIZE",
                      "BLOCK_STORE_TRANSPOSE", "BLOCK_STORE_WARP_TRANSPOSE", "BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED")

/// Writes a tile of `Items` items per thread.
///
/// The whole block makes each call, and synchronises before it uses the storage again.
template <class T, int DimX, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int DimY = 1, int DimZ = 1>
class BlockStore {
  static constexpr int threads = detail::block_size<DimX, DimY, DimZ>();
  static_assert(Algorithm < BLOCK_STORE_WARP_TRANSPOSE || threads % detail::warp_threads == 0,
                "a warp transpose needs a block of whole warps");
  using exchange = BlockExchange<T, DimX, Items, Algorithm == BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED, DimY, DimZ>;

 public:
  using TempStorage =
      typename std::conditional_t<(Algorithm >= BLOCK_STORE_TRANSPOSE), exchange, detail::no_exchange>::TempStorage;

  CUB_EXT_DEVICE BlockStore() : BlockStore(detail::static_shared<TempStorage, BlockStore>()) {}
  CUB_EXT_DEVICE BlockStore(TempStorage& storage) : storage_(storage) {}

  /// `guard` is nothing, or `valid` to write only the tile's first `valid` items. The transposes overwrite `items`.
  template <class It, class... Guard>
  CUB_EXT_DEVICE void Store(It tile, T (&items)[Items], Guard... guard) {
    if constexpr (Algorithm == BLOCK_STORE_VECTORIZE && sizeof...(Guard) == 0) {
      cub_ext::StoreDirectBlockedVectorized(thread_, tile, items);
    } else if constexpr (Algorithm == BLOCK_STORE_DIRECT || Algorithm == BLOCK_STORE_VECTORIZE) {
      cub_ext::StoreDirectBlocked(thread_, tile, items, guard...);
    } else if constexpr (Algorithm == BLOCK_STORE_STRIPED) {
      cub_ext::StoreDirectStriped<threads>(thread_, tile, items, guard...);
    } else if constexpr (Algorithm == BLOCK_STORE_TRANSPOSE) {
      exchange(storage_).BlockedToStriped(items);
      cub_ext::StoreDirectStriped<threads>(thread_, tile, items, guard...);
    } else {
      exchange(storage_).BlockedToWarpStriped(items);
      cub_ext::StoreDirectWarpStriped(thread_, tile, items, guard...);
    }
  }

 private:
  TempStorage& storage_;
  int thread_ = detail::this_thread<DimX, DimY, DimZ>().rank;
};

}  // namespace cub_ext
