// BlockExchange: moves a tile's items between the threads of a block.
#pragma once

#include <cub_ext/block/block_thread.cuh>
#include <cub_ext/warp/shared_tile.cuh>
#include <cub_ext/warp/warp_transpose.cuh>

namespace cub_ext {

/// Changes the layout of a tile of which each thread holds `Items` items.
///
/// The whole block makes each call, and synchronises before it uses the storage again. `input` and `output` may be one
/// array. With `TimeSliced` the storage holds only one warp's items, and exchanges across warps take a turn per warp.
template <class T, int DimX, int Items, bool TimeSliced = false, int DimY = 1, int DimZ = 1>
class BlockExchange {
  static constexpr int threads = detail::block_size<DimX, DimY, DimZ>();
  static constexpr int rows = TimeSliced ? detail::smaller(threads, detail::warp_threads) : threads;
  /// From four items on, sorting registers for the shuffles costs more than shared memory does (measured on an H100).
  static constexpr bool shuffles = threads % detail::warp_threads == 0 && (TimeSliced || Items < 4);

 public:
  struct TempStorage : detail::aliased<TempStorage> {
    detail::exchange_tile<T, rows, Items> tile;
  };

  CUB_EXT_DEVICE BlockExchange() : BlockExchange(detail::static_shared<TempStorage>()) {}
  CUB_EXT_DEVICE BlockExchange(TempStorage& storage) : storage_(storage) {}

  template <class Output>
  CUB_EXT_DEVICE void BlockedToStriped(const T (&input)[Items], Output (&output)[Items]) {
    exchange(input, blocked(), output, striped());
  }

  template <class Output>
  CUB_EXT_DEVICE void StripedToBlocked(const T (&input)[Items], Output (&output)[Items]) {
    exchange(input, striped(), output, blocked());
  }

  template <class Output>
  CUB_EXT_DEVICE void BlockedToWarpStriped(const T (&input)[Items], Output (&output)[Items]) {
    exchange_in_warp(input, blocked(), output, warp_striped());
  }

  template <class Output>
  CUB_EXT_DEVICE void WarpStripedToBlocked(const T (&input)[Items], Output (&output)[Items]) {
    exchange_in_warp(input, warp_striped(), output, blocked());
  }

  /// Moves each item to the place in the tile that its rank names. Ranks are distinct, and below the tile's size.
  template <class Output, class Rank>
  CUB_EXT_DEVICE void ScatterToBlocked(const T (&input)[Items], Output (&output)[Items], const Rank (&ranks)[Items]) {
    exchange(input, detail::scattered(ranks), output, blocked());
  }

  template <class Output, class Rank>
  CUB_EXT_DEVICE void ScatterToStriped(const T (&input)[Items], Output (&output)[Items], const Rank (&ranks)[Items]) {
    exchange(input, detail::scattered(ranks), output, striped());
  }

  /// Skips the items of negative rank. Places that receive no item hold unspecified values.
  template <class Output, class Rank>
  CUB_EXT_DEVICE void ScatterToStripedGuarded(const T (&input)[Items], Output (&output)[Items],
                                              const Rank (&ranks)[Items]) {
    exchange(input, detail::scattered(ranks, [&](int item) { return ranks[item] >= 0; }), output, striped());
  }

  /// Skips the items whose flag is false. Places that receive no item hold unspecified values.
  template <class Output, class Rank, class Flag>
  CUB_EXT_DEVICE void ScatterToStripedFlagged(const T (&input)[Items], Output (&output)[Items],
                                              const Rank (&ranks)[Items], const Flag (&is_valid)[Items]) {
    exchange(input, detail::scattered(ranks, [&](int item) { return bool(is_valid[item]); }), output, striped());
  }

  // The same, in place.

  CUB_EXT_DEVICE void BlockedToStriped(T (&items)[Items]) { BlockedToStriped(items, items); }
  CUB_EXT_DEVICE void StripedToBlocked(T (&items)[Items]) { StripedToBlocked(items, items); }
  CUB_EXT_DEVICE void BlockedToWarpStriped(T (&items)[Items]) { BlockedToWarpStriped(items, items); }
  CUB_EXT_DEVICE void WarpStripedToBlocked(T (&items)[Items]) { WarpStripedToBlocked(items, items); }

  template <class Rank>
  CUB_EXT_DEVICE void ScatterToBlocked(T (&items)[Items], const Rank (&ranks)[Items]) {
    ScatterToBlocked(items, items, ranks);
  }

  template <class Rank>
  CUB_EXT_DEVICE void ScatterToStriped(T (&items)[Items], const Rank (&ranks)[Items]) {
    ScatterToStriped(items, items, ranks);
  }

  template <class Rank>
  CUB_EXT_DEVICE void ScatterToStripedGuarded(T (&items)[Items], const Rank (&ranks)[Items]) {
    ScatterToStripedGuarded(items, items, ranks);
  }

  template <class Rank, class Flag>
  CUB_EXT_DEVICE void ScatterToStripedFlagged(T (&items)[Items], const Rank (&ranks)[Items],
                                              const Flag (&is_valid)[Items]) {
    ScatterToStripedFlagged(items, items, ranks, is_valid);
  }

 private:
  CUB_EXT_DEVICE detail::blocked_layout<Items> blocked() const { return {thread_.rank}; }
  CUB_EXT_DEVICE detail::striped_layout striped() const { return {thread_.rank, threads}; }
  CUB_EXT_DEVICE detail::striped_layout warp_striped() const {
    return detail::warp_striped_layout<Items>(thread_.rank, thread_.lanes());
  }

  template <class From, class Output, class To>
  CUB_EXT_DEVICE void exchange(const T (&input)[Items], From from, Output (&output)[Items], To to) {
    if constexpr (detail::exchanges_as_bytes<T>) {
      exchange_bytes(input, from, output, to);
    } else if constexpr (rows == threads) {
      storage_.tile.exchange(input, from, output, to, [] { __syncthreads(); });
    } else {
      detail::item_copies<T, Items> sent(input);  // An early slice's outputs may be a later one's inputs.
      for (int first = 0; first < threads * Items; first += rows * Items) {
        if (first > 0) __syncthreads();
        storage_.tile.exchange(sent.get(), from, output, to, [] { __syncthreads(); }, first);
      }
    }
  }

  template <class From, class Output, class To>
  CUB_EXT_DEVICE void exchange_bytes(const T (&input)[Items], From from, Output (&output)[Items], To to) {
    detail::item_array<T, Items> moved;
    if constexpr (rows == threads) {
      storage_.tile.write(from, input);
      __syncthreads();
      storage_.tile.read(to, moved.get());
    } else {
#pragma unroll
      for (int first = 0; first < threads * Items; first += rows * Items) {
        if (first > 0) __syncthreads();
        exchange_slice(first, input, from, moved.get(), to);
      }
    }
    detail::assign_items(output, moved.get());
  }

  /// Moves the items whose places are the `rows * Items` from `first` on.
  template <class From, class To>
  CUB_EXT_DEVICE void exchange_slice(int first, const T (&input)[Items], From from, T (&output)[Items], To to) {
    const auto in_slice = [&](int place) { return static_cast<unsigned>(place - first) < rows * Items; };
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      if (detail::has_place(from, item) && in_slice(from[item])) storage_.tile.put(from[item] - first, input[item]);
    }
    __syncthreads();
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      if (in_slice(to[item])) output[item] = storage_.tile.get(to[item] - first);
    }
  }

  template <class From, class Output, class To>
  CUB_EXT_DEVICE void exchange_in_warp(const T (&input)[Items], From from, Output (&output)[Items], To to) {
    if constexpr (detail::exchanges_as_bytes<T>) {
      exchange_bytes_in_warp(input, from, output, to);
    } else if constexpr (rows == threads) {
      storage_.tile.exchange(input, from, output, to, [] { __syncwarp(); });
    } else {
      exchange(input, from, output, to);
    }
  }

  template <class From, class Output, class To>
  CUB_EXT_DEVICE void exchange_bytes_in_warp(const T (&input)[Items], From from, Output (&output)[Items], To to) {
    detail::item_array<T, Items> moved;
    if constexpr (shuffles) {
      detail::assign_items(moved.get(), input);
      detail::warp_transpose<T, Items>::into(to, moved.get(), thread_.lane());
    } else if constexpr (rows == threads) {
      storage_.tile.write(from, input);
      __syncwarp();
      storage_.tile.read(to, moved.get());
    } else {
      exchange(input, from, moved.get(), to);
    }
    detail::assign_items(output, moved.get());
  }

  TempStorage& storage_;
  detail::block_thread<threads> thread_ = detail::this_thread<DimX, DimY, DimZ>();
};

}  // namespace cub_ext
