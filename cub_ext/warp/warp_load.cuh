// WarpLoad: reads a tile from memory into the lanes of a logical warp.
#pragma once

#include <cub_ext/warp/algorithm_names.cuh>
#include <cub_ext/warp/direct_load.cuh>
#include <cub_ext/warp/warp_exchange.cuh>

namespace cub_ext {

/// As for `BlockLoad`.
enum WarpLoadAlgorithm : std::uint8_t { WARP_LOAD_DIRECT, WARP_LOAD_STRIPED, WARP_LOAD_VECTORIZE, WARP_LOAD_TRANSPOSE };

CUB_EXT_PRINT_BY_NAME(WarpLoadAlgorithm, "WARP_LOAD_DIRECT", "WARP_LOAD_STRIPED", "WARP_LOAD_VECTORIZE",
                      "WARP_LOAD_TRANSPOSE")

/// `BlockLoad` for each logical warp of `Lanes` adjacent lanes. Each has its own storage, and synchronises before it
/// uses that again.
template <class T, int Items, WarpLoadAlgorithm Algorithm = WARP_LOAD_DIRECT, int Lanes = detail::warp_threads>
class WarpLoad {
  static constexpr bool transposes = Algorithm == WARP_LOAD_TRANSPOSE;
  using exchange = WarpExchange<T, Items, Lanes>;

 public:
  using TempStorage = typename std::conditional_t<transposes, exchange, detail::no_exchange>::TempStorage;

  /// The block has one such storage, so only one logical warp at a time may transpose in it.
  CUB_EXT_DEVICE WarpLoad() : WarpLoad(detail::static_shared<TempStorage, WarpLoad>()) {}
  CUB_EXT_DEVICE WarpLoad(TempStorage& storage) : storage_(storage) {}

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
    if constexpr (Algorithm == WARP_LOAD_VECTORIZE && sizeof...(Guard) == 0) {
      cub_ext::LoadDirectBlockedVectorized(lane_, tile, items);
    } else if constexpr (Algorithm == WARP_LOAD_DIRECT || Algorithm == WARP_LOAD_VECTORIZE) {
      cub_ext::LoadDirectBlocked(lane_, tile, items, guard...);
    } else {
      cub_ext::LoadDirectStriped<Lanes>(lane_, tile, items, guard...);
      if constexpr (transposes) exchange(storage_).StripedToBlocked(items, items);
    }
  }

  TempStorage& storage_;
  int lane_ = detail::logical_warp<Lanes>().lane;
};

}  // namespace cub_ext
