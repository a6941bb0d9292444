// The StoreDirect functions: write a thread's items to a tile in memory.
#pragma once

#include <cub_ext/warp/layouts.cuh>
#include <cub_ext/warp/wide_access.cuh>

namespace cub_ext {
namespace detail {

template <class Layout, class It, class T, int Items>
CUB_EXT_DEVICE void store_items(Layout layout, It tile, const T (&items)[Items]) {
#pragma unroll
  for (int item = 0; item < Items; ++item) tile[layout[item]] = items[item];
}

template <class Layout, class It, class T, int Items>
CUB_EXT_DEVICE void store_items(Layout layout, It tile, const T (&items)[Items], int valid) {
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    if (layout[item] < valid) tile[layout[item]] = items[item];
  }
}

}  // namespace detail

// Each of these writes the items of the thread of rank `thread`. `guard` is nothing, or `valid` to write only the
// tile's first `valid` items.

template <class T, int Items, class It, class... Guard>
CUB_EXT_DEVICE void StoreDirectBlocked(int thread, It tile, const T (&items)[Items], Guard... guard) {
  detail::store_items(detail::blocked_layout<Items>{thread}, tile, items, guard...);
}

template <int Threads, class T, int Items, class It, class... Guard>
CUB_EXT_DEVICE void StoreDirectStriped(int thread, It tile, const T (&items)[Items], Guard... guard) {
  detail::store_items(detail::striped_layout{thread, Threads}, tile, items, guard...);
}

template <class T, int Items, class It, class... Guard>
CUB_EXT_DEVICE void StoreDirectWarpStriped(int thread, It tile, const T (&items)[Items], Guard... guard) {
  detail::store_items(detail::warp_striped_layout<Items>(thread), tile, items, guard...);
}

/// Writes in vectors if `tile` is a pointer to `T` that is aligned for them, and otherwise item by item.
template <class T, int Items, class It>
CUB_EXT_DEVICE void StoreDirectBlockedVectorized(int thread, It tile, const T (&items)[Items]) {
  if constexpr (detail::is_plain_memory<It, T>) {
    if (detail::misalignment(tile) % detail::wide_word<T[Items]>::bytes == 0) {
      auto* row = reinterpret_cast<unsigned char*>(tile + thread * Items);
      return detail::write_wide(items, [=](int offset) { return row + offset; });
    }
  }
  cub_ext::StoreDirectBlocked(thread, tile, items);
}

}  // namespace cub_ext
