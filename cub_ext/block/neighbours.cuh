// Gives each thread the items on either side of its own, in a blocked tile.
#pragma once

#include <cub_ext/block/block_thread.cuh>
#include <cub_ext/core/maybe.cuh>
#include <cub_ext/warp/object_tile.cuh>

namespace cub_ext::detail {

/// A `maybe` that refers to its item where it lies.
template <class T>
struct maybe_reference {
  const T* item = nullptr;
  bool present = false;

  CUB_EXT_DEVICE const T& get() const { return *item; }

  CUB_EXT_DEVICE void set(const T& other) {
    item = &other;
    present = true;
  }
};

/// The item beside a thread's own, if there is one. A copy of its bytes stays in registers.
template <class T>
using adjacent_item = std::conditional_t<exchanges_as_bytes<T>, maybe<T>, maybe_reference<T>>;

template <class T>
CUB_EXT_DEVICE adjacent_item<T> adjacent(const T& item) {
  adjacent_item<T> result;
  result.set(item);
  return result;
}

template <class T, int Threads>
class neighbours {
 public:
  /// The whole block calls this before `before` or `after`, and says which of them it will call.
  template <bool Before, bool After, int Items>
  CUB_EXT_DEVICE void offer(int thread, const T (&items)[Items]) {
    if (Before) detail::construct_in(last_[thread], items[Items - 1]);
    if (After) detail::construct_in(first_[thread], items[0]);
    __syncthreads();
  }

  /// `outside` is the item beside the tile, if there is one.
  CUB_EXT_DEVICE adjacent_item<T> before(int thread, adjacent_item<T> outside) const {
    if (thread > 0) outside.set(last_[thread - 1].get());
    return outside;
  }

  CUB_EXT_DEVICE adjacent_item<T> after(int thread, adjacent_item<T> outside) const {
    if (thread + 1 < Threads) outside.set(first_[thread + 1].get());
    return outside;
  }

  /// The whole block calls this once it is done with its neighbours, to destroy the copies that `offer` made.
  template <bool Before, bool After>
  CUB_EXT_DEVICE void withdraw([[maybe_unused]] int thread) {
    if constexpr (!std::is_trivially_destructible_v<T>) {
      __syncthreads();
      if (Before) last_[thread].get().~T();
      if (After) first_[thread].get().~T();
    }
  }

 private:
  uninitialized<T> first_[Threads], last_[Threads];
};

}  // namespace cub_ext::detail
