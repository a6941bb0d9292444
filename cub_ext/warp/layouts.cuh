// The ways to share a tile among threads. In each, `layout[item]` is the place in the tile of one of this thread's
// items.
#pragma once

#include <cub_ext/warp/logical_warp.cuh>

namespace cub_ext::detail {

template <int Items>
struct blocked_layout {
  int thread;

  CUB_EXT_DEVICE int operator[](int item) const { return thread * Items + item; }
};

struct striped_layout {
  int first;
  int stride;

  CUB_EXT_DEVICE int operator[](int item) const { return first + item * stride; }
};

/// Stripes over the share of the thread's warp, which has `lanes` threads.
template <int Items>
CUB_EXT_DEVICE striped_layout warp_striped_layout(int thread, int lanes = warp_threads) {
  const int lane = thread & (warp_threads - 1);
  return {(thread - lane) * Items + lane, lanes};
}

/// Places chosen by the caller. Items for which `has(item)` is false have none.
template <class Rank, class Has>
struct scattered_layout {
  const Rank* ranks;
  Has has;

  CUB_EXT_DEVICE int operator[](int item) const { return static_cast<int>(ranks[item]); }
};

struct every_item {
  CUB_EXT_DEVICE bool operator()(int /*item*/) const { return true; }
};

template <class Rank, class Has = every_item>
CUB_EXT_DEVICE scattered_layout<Rank, Has> scattered(const Rank* ranks, Has has = {}) {
  return {ranks, has};
}

template <class Layout>
CUB_EXT_DEVICE bool has_place(const Layout& /*layout*/, int /*item*/) {
  return true;
}

template <class Rank, class Has>
CUB_EXT_DEVICE bool has_place(const scattered_layout<Rank, Has>& layout, int item) {
  return layout.has(item);
}

template <class From, class To, int Items>
CUB_EXT_DEVICE void assign_items(To (&to)[Items], const From (&from)[Items]) {
#pragma unroll
  for (int item = 0; item < Items; ++item) to[item] = from[item];
}

}  // namespace cub_ext::detail
