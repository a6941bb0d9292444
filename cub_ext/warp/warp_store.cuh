// WarpStore: writes a tile from the lanes of a logical warp to memory.
#pragma once

#include <cub_ext/warp/algorithm_names.cuh>
#include <cub_ext/warp/direct_store.cuh>
#include <cub_ext/warp/warp_exchange.cuh>

namespace cub_ext {

/// As for `BlockStore`.
enum WarpStoreAlgorithm : std::uint8_t {
  WARP_STORE_DIRECT,
  WARP_STORE_STRIPED,
  WARP_STORE_VECTORIZE,
  WARP_STORE_TRANSPOSE
};

CUB_EXT_PRINT_BY_NAME(WarpStoreAlgorithm, "WARP_STORE_DIRECT", "WARP_STORE_STRIPED", "WARP_STORE_VECTORIZE",
                      "WARP_STORE_TRANSPOSE")

/// `BlockStore` for each logical warp of `Lanes` adjacent lanes. Each has its own storage, and synchronises before it
/// uses that again.
template <class T, int Items, WarpStoreAlgorithm Algorithm = WARP_STORE_DIRECT, int Lanes = detail::warp_threads>
class WarpStore {
  static constexpr bool transposes = Algorithm == WARP_STORE_TRANSPOSE;
  using exchange = WarpExchange<T, Items, Lanes>;

 public:
  using TempStorage = typename std::conditional_t<transposes, exchange, detail::no_exchange>::TempStorage;

  /// The block has one such storage, so only one logical warp at a time may transpose in it.
  CUB_EXT_DEVICE WarpStore() : WarpStore(detail::static_shared<TempStorage, WarpStore>()) {}
  CUB_EXT_DEVICE WarpStore(TempStorage& storage) : storage_(storage) {}

  template <class It, class... Guard>
  CUB_EXT_DEVICE void Store(It tile, T (&items)[Items], Guard... guard) {
    if constexpr (Algorithm == WARP_STORE_VECTORIZE && sizeof...(Guard) == 0) {
      cub_ext::StoreDirectBlockedVectorized(lane_, tile, items);
    } else if constexpr (Algorithm == WARP_STORE_DIRECT || Algorithm == WARP_STORE_VECTORIZE) {
      cub_ext::StoreDirectBlocked(lane_, tile, items, guard...);
    } else {
      if constexpr (transposes) exchange(storage_).BlockedToStriped(items, items);
      cub_ext::StoreDirectStriped<Lanes>(lane_, tile, items, guard...);
    }
  }

 private:
  TempStorage& storage_;
  int lane_ = detail::logical_warp<Lanes>().lane;
};

}  // namespace cub_ext
