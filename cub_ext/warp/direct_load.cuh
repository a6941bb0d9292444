// The LoadDirect functions: read a thread's items from a tile in memory.
#pragma once

#include <cub_ext/warp/layouts.cuh>
#include <cub_ext/warp/wide_access.cuh>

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

template <class... Types>
using if_at_most_one = std::enable_if_t<sizeof...(Types) <= 1, int>;

}  // namespace detail

// Each of these reads the items of the thread of rank `thread`. With `valid`, only the tile's first `valid` items are
// read, and the thread's other items become `fill` or else keep their values.

template <class T, int Items, class It, class... Valid, detail::if_at_most_one<Valid...> = 0>
CUB_EXT_DEVICE void LoadDirectBlocked(int thread, It tile, T (&items)[Items], Valid... valid) {
  detail::load_items(detail::blocked_layout<Items>{thread}, tile, items, valid...);
}

template <class T, class Fill, int Items, class It>
CUB_EXT_DEVICE void LoadDirectBlocked(int thread, It tile, T (&items)[Items], int valid, Fill fill) {
  detail::load_items(detail::blocked_layout<Items>{thread}, tile, items, valid, fill);
}

template <int Threads, class T, int Items, class It, class... Valid, detail::if_at_most_one<Valid...> = 0>
CUB_EXT_DEVICE void LoadDirectStriped(int thread, It tile, T (&items)[Items], Valid... valid) {
  detail::load_items(detail::striped_layout{thread, Threads}, tile, items, valid...);
}

template <int Threads, class T, class Fill, int Items, class It>
CUB_EXT_DEVICE void LoadDirectStriped(int thread, It tile, T (&items)[Items], int valid, Fill fill) {
  detail::load_items(detail::striped_layout{thread, Threads}, tile, items, valid, fill);
}

template <class T, int Items, class It, class... Valid, detail::if_at_most_one<Valid...> = 0>
CUB_EXT_DEVICE void LoadDirectWarpStriped(int thread, It tile, T (&items)[Items], Valid... valid) {
  detail::load_items(detail::warp_striped_layout<Items>(thread), tile, items, valid...);
}

template <class T, class Fill, int Items, class It>
CUB_EXT_DEVICE void LoadDirectWarpStriped(int thread, It tile, T (&items)[Items], int valid, Fill fill) {
  detail::load_items(detail::warp_striped_layout<Items>(thread), tile, items, valid, fill);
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

}  // namespace cub_ext
