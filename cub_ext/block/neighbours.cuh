// Gives each thread the items on either side of its own, in a blocked tile.
#pragma once

#include <cub_ext/block/block_thread.cuh>
#include <cub_ext/core/maybe.cuh>

namespace cub_ext::detail {

template <class T, int Threads>
class neighbours {
  static_assert(detail::check_item<T>());

 public:
  /// The whole block calls this before `before` or `after`, and says which of them it will call.
  template <bool Before, bool After, int Items>
  CUB_EXT_DEVICE void offer(int thread, const T (&items)[Items]) {
    if (Before) last_[thread].set(items[Items - 1]);
    if (After) first_[thread].set(items[0]);
    __syncthreads();
  }

  /// `outside` is the item beside the tile, if there is one.
  CUB_EXT_DEVICE maybe<T> before(int thread, maybe<T> outside) const {
    if (thread > 0) outside.set(last_[thread - 1].get());
    return outside;
  }

  CUB_EXT_DEVICE maybe<T> after(int thread, maybe<T> outside) const {
    if (thread + 1 < Threads) outside.set(first_[thread + 1].get());
    return outside;
  }

 private:
  uninitialized<T> first_[Threads], last_[Threads];
};

}  // namespace cub_ext::detail
