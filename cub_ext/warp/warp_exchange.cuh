// WarpExchange: moves a tile's items between the lanes of a logical warp.
#pragma once

#include <cub_ext/warp/shared_tile.cuh>
#include <cub_ext/warp/warp_transpose.cuh>

namespace cub_ext {

enum WarpExchangeAlgorithm : std::uint8_t {
  WARP_EXCHANGE_SMEM,     ///< Through the storage, which holds the tile.
  WARP_EXCHANGE_SHUFFLE,  ///< By shuffles, with no storage. It cannot scatter, and `Lanes` is a power of two.
};

/// `BlockExchange` for each logical warp of `Lanes` adjacent lanes. Each has its own storage, and synchronises before
/// it uses that again. `input` and `output` may be one array.
template <class T, int Items, int Lanes = detail::warp_threads, WarpExchangeAlgorithm Algorithm = WARP_EXCHANGE_SMEM>
class WarpExchange {
  static constexpr bool has_tile = Algorithm == WARP_EXCHANGE_SMEM;

 public:
  struct TempStorage : detail::aliased<TempStorage> {
    std::conditional_t<has_tile, detail::exchange_tile<T, Lanes, Items>, detail::no_storage> tile;
  };

  CUB_EXT_DEVICE explicit WarpExchange(TempStorage& storage) : storage_(storage) {}

  template <class Output>
  CUB_EXT_DEVICE void BlockedToStriped(const T (&input)[Items], Output (&output)[Items]) {
    exchange(input, blocked(), output, striped());
  }

  template <class Output>
  CUB_EXT_DEVICE void StripedToBlocked(const T (&input)[Items], Output (&output)[Items]) {
    exchange(input, striped(), output, blocked());
  }

  /// Moves each item to the place in the tile that its rank names. Ranks are distinct, and below the tile's size.
  template <class Output, class Rank>
  CUB_EXT_DEVICE void ScatterToStriped(const T (&input)[Items], Output (&output)[Items], const Rank (&ranks)[Items]) {
    static_assert(has_tile, "a scatter needs WARP_EXCHANGE_SMEM");
    exchange(input, detail::scattered(ranks), output, striped());
  }

  template <class Rank>
  CUB_EXT_DEVICE void ScatterToStriped(T (&items)[Items], const Rank (&ranks)[Items]) {
    ScatterToStriped(items, items, ranks);
  }

 private:
  CUB_EXT_DEVICE detail::blocked_layout<Items> blocked() const { return {warp_.lane}; }
  CUB_EXT_DEVICE detail::striped_layout striped() const { return {warp_.lane, Lanes}; }

  template <class From, class Output, class To>
  CUB_EXT_DEVICE void exchange(const T (&input)[Items], From from, Output (&output)[Items], To to) {
    [[maybe_unused]] const auto meet = [&] { __syncwarp(warp_.members); };
    if constexpr (!has_tile) {  // NOLINT(bugprone-branch-clone): only this one is known at compile time.
      exchange_bytes(input, from, output, to);
    } else if constexpr (!detail::exchanges_as_bytes<T>) {
      storage_.tile.exchange(input, from, output, to, meet);
    } else if (detail::takes_vectors(storage_)) {
      exchange_bytes(input, from, output, to);
    } else {
      reinterpret_cast<detail::object_tile<T, Lanes * Items>&>(storage_).exchange(input, from, output, to, meet);
    }
  }

  template <class From, class Output, class To>
  CUB_EXT_DEVICE void exchange_bytes(const T (&input)[Items], [[maybe_unused]] From from, Output (&output)[Items],
                                     To to) {
    detail::item_array<T, Items> moved;
    if constexpr (has_tile) {
      storage_.tile.write(from, input);
      __syncwarp(warp_.members);
      storage_.tile.read(to, moved.get());
    } else {
      detail::assign_items(moved.get(), input);
      detail::warp_transpose<T, Items, Lanes>::into(to, moved.get(), warp_.lane, warp_.members);
    }
    detail::assign_items(output, moved.get());
  }

  TempStorage& storage_;
  detail::logical_warp<Lanes> warp_;
};

}  // namespace cub_ext
