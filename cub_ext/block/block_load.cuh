// BlockLoad: reads a tile from memory into the threads of a block.
#pragma once

#include <cub_ext/block/block_exchange.cuh>
#include <cub_ext/warp/algorithm_names.cuh>
#include <cub_ext/warp/direct_load.cuh>

namespace cub_ext {

/// All but `STRIPED` give blocked items.
enum BlockLoadAlgorithm : std::uint8_t {
  BLOCK_LOAD_DIRECT,                     ///< Each thread reads its own items.
  BLOCK_LOAD_STRIPED,                    ///< The same for striped items, so accesses coalesce.
  BLOCK_LOAD_VECTORIZE,                  ///< `DIRECT` in vectors, for a whole tile behind an aligned pointer.
  BLOCK_LOAD_TRANSPOSE,                  ///< Coalesced accesses, and an exchange across the block.
  BLOCK_LOAD_WARP_TRANSPOSE,             ///< Coalesced accesses, and an exchange within each warp.
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED,  ///< The same by shuffles, with little storage.
};

CUB_EXT_PRINT_BY_NAME(BlockLoadAlgorithm, "BLOCK_LOAD_DIRECT", "BLOCK_LOAD_STRIPED", "BLOCK_LOAD_VECTORIZE",
                      "BLOCK_LOAD_TRANSPOSE", "BLOCK_LOAD_WARP_TRANSPOSE", "BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED")

/// Reads a tile of `Items` items per thread.
///
/// The whole block makes each call, and synchronises before it uses the storage again.
template <class T, int DimX, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int DimY = 1, int DimZ = 1>
class BlockLoad {
  static constexpr int threads = detail::block_size<DimX, DimY, DimZ>();
  static_assert(Algorithm < BLOCK_LOAD_WARP_TRANSPOSE || threads % detail::warp_threads == 0,
                "a warp transpose needs a block of whole warps");
  using exchange = BlockExchange<T, DimX, Items, Algorithm == BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED, DimY, DimZ>;

 public:
  using TempStorage =
      typename std::conditional_t<(Algorithm >= BLOCK_LOAD_TRANSPOSE), exchange, detail::no_exchange>::TempStorage;

  CUB_EXT_DEVICE BlockLoad() : BlockLoad(detail::static_shared<TempStorage, BlockLoad>()) {}
  CUB_EXT_DEVICE BlockLoad(TempStorage& storage) : storage_(storage) {}

  template <class It>
  CUB_EXT_DEVICE void Load(It tile, T (&items)[Items]) {
    load(tile, items);
  }

  /// Reads only the tile's first `valid` items. The others are unspecified.
  template <class It>
  CUB_EXT_DEVICE void Load(It tile, T (&items)[Items], int valid) {
    load(tile, items, valid);
  }

  /// Reads only the tile's first `valid` items. The others become `fill`.
  template <class It, class Fill>
  CUB_EXT_DEVICE void Load(It tile, T (&items)[Items], int valid, Fill fill) {
    load(tile, items, valid, fill);
  }

 private:
  /// `guard` is nothing, `valid` or `valid, fill`.
  template <class It, class... Guard>
  CUB_EXT_DEVICE void load(It tile, T (&items)[Items], Guard... guard) {
    // Unqualified calls would find CUB's functions too, through one of its iterators.
    if constexpr (Algorithm == BLOCK_LOAD_VECTORIZE && sizeof...(Guard) == 0) {
      cub_ext::LoadDirectBlockedVectorized(thread_, tile, items);
    } else if constexpr (Algorithm == BLOCK_LOAD_DIRECT || Algorithm == BLOCK_LOAD_VECTORIZE) {
      cub_ext::LoadDirectBlocked(thread_, tile, items, guard...);
    } else if constexpr (Algorithm == BLOCK_LOAD_STRIPED) {
      cub_ext::LoadDirectStriped<threads>(thread_, tile, items, guard...);
    } else if constexpr (Algorithm == BLOCK_LOAD_TRANSPOSE) {
      cub_ext::LoadDirectStriped<threads>(thread_, tile, items, guard...);
      exchange(storage_).StripedToBlocked(items);
    } else {
      cub_ext::LoadDirectWarpStriped(thread_, tile, items, guard...);
      exchange(storage_).WarpStripedToBlocked(items);
    }
  }

  TempStorage& storage_;
  int thread_ = detail::this_thread<DimX, DimY, DimZ>().rank;
};

}  // namespace cub_ext
