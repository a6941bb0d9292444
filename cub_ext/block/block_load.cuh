// BlockLoad and the LoadDirect functions: read a tile from memory into the threads of a block.
#pragma once

#include <cub_ext/block/block_exchange.cuh>

namespace cub_ext {
namespace detail {

template <class Layout, class It, class T, int Items>
CUB_EXT_DEVICE void load_items(Layout layout, It tile, T (&items)[Items]) {
#pragma unroll
  for (int item = 0; item < Items; ++item) items[item] = tile[layout[item]];
}

template <class Layout, class It, class T, int Items>
CUB_EXT_DEVICE void load_items(Layout layout, It tile, T (&items)[Items], int valid) {
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    if (layout[item] < valid) items[item] = tile[layout[item]];
  }
}

template <class Layout, class It, class T, int Items, class Fill>
CUB_EXT_DEVICE void load_items(Layout layout, It tile, T (&items)[Items], int valid, const Fill& fill) {
#pragma unroll
  for (int item = 0; item < Items; ++item) items[item] = fill;
  detail::load_items(layout, tile, items, valid);
}

}  // namespace detail

// Each of these reads the items of the thread of rank `thread`. `guard` is nothing, `valid` or `valid, fill`: only the
// tile's first `valid` items are read, and the thread's other items become `fill` or else keep their values.

template <class T, int Items, class It, class... Guard>
CUB_EXT_DEVICE void LoadDirectBlocked(int thread, It tile, T (&items)[Items], Guard... guard) {
  detail::load_items(detail::blocked_layout<Items>{thread}, tile, items, guard...);
}

template <int Threads, class T, int Items, class It, class... Guard>
CUB_EXT_DEVICE void LoadDirectStriped(int thread, It tile, T (&items)[Items], Guard... guard) {
  detail::load_items(detail::striped_layout{thread, Threads}, tile, items, guard...);
}

template <class T, int Items, class It, class... Guard>
CUB_EXT_DEVICE void LoadDirectWarpStriped(int thread, It tile, T (&items)[Items], Guard... guard) {
  detail::load_items(detail::warp_striped_layout<Items>(thread), tile, items, guard...);
}

/// Reads in vectors if `tile` is a pointer to `T` that is aligned for them, and otherwise item by item.
template <class T, int Items, class It>
CUB_EXT_DEVICE void LoadDirectBlockedVectorized(int thread, It tile, T (&items)[Items]) {
  if constexpr (detail::is_plain_memory<It, T>) {
    if (detail::misalignment(tile) % detail::wide_word<T[Items]>::bytes == 0) {
      const auto* row = reinterpret_cast<const unsigned char*>(tile + thread * Items);
      return detail::read_wide(items, [=](int offset) { return row + offset; });
    }
  }
  cub_ext::LoadDirectBlocked(thread, tile, items);
}

/// All but `STRIPED` give blocked items.
enum BlockLoadAlgorithm : std::uint8_t {
  BLOCK_LOAD_DIRECT,                     ///< Each thread reads its own items.
  BLOCK_LOAD_STRIPED,                    ///< The same for striped items, so accesses coalesce.
  BLOCK_LOAD_VECTORIZE,                  ///< `DIRECT` in vectors, for a whole tile behind an aligned pointer.
  BLOCK_LOAD_TRANSPOSE,                  ///< Coalesced accesses, and an exchange across the block.
  BLOCK_LOAD_WARP_TRANSPOSE,             ///< Coalesced accesses, and an exchange within each warp.
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED,  ///< The same by shuffles, with little storage.
};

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
  CUB_EXT_DEVICE explicit BlockLoad(TempStorage& storage) : storage_(storage) {}

  /// `guard` is nothing, `valid` or `valid, fill`: only the tile's first `valid` items are read, and the others become
  /// `fill` or else unspecified.
  template <class It, class... Guard>
  CUB_EXT_DEVICE void Load(It tile, T (&items)[Items], Guard... guard) {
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

 private:
  TempStorage& storage_;
  int thread_ = detail::this_thread<DimX, DimY, DimZ>().rank;
};

}  // namespace cub_ext
