// The slower way through shared memory, item by item. It serves items that have a copy constructor or a destructor of
// their own, and storage that is aligned for its items but not for vectors.
#pragma once

#include <cub_ext/warp/layouts.cuh>

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's names, declared here to spare everyone their headers.
struct __half2;
struct __nv_bfloat162;
// NOLINTEND(bugprone-reserved-identifier)

namespace cub_ext::detail {

/// Whether a copy of an item's bytes is a copy of the item. CUDA's pairs of halves have a copy constructor, which does
/// no more than that.
template <class T>
inline constexpr bool exchanges_as_bytes =
    has_trivial_copies<T> || std::is_same_v<T, __half2> || std::is_same_v<T, __nv_bfloat162>;

template <class T>
CUB_EXT_DEVICE void construct_in(uninitialized<T>& room, const T& item) {
  if constexpr (exchanges_as_bytes<T>) {
    room.set(item);
  } else {
    ::new (static_cast<void*>(&room)) T(item);
  }
}

/// Copies of a thread's items, which last as long as this does.
template <class T, int Items>
class item_copies {
 public:
  CUB_EXT_DEVICE explicit item_copies(const T (&items)[Items]) {
#pragma unroll
    for (int item = 0; item < Items; ++item) detail::construct_in(copies_.room[item], items[item]);
  }

  item_copies(const item_copies&) = delete;
  item_copies& operator=(const item_copies&) = delete;

  CUB_EXT_DEVICE ~item_copies() {
#pragma unroll
    for (T& copy : get()) copy.~T();
  }

  CUB_EXT_DEVICE auto& get() { return copies_.get(); }

 private:
  item_array<T, Items> copies_;
};

/// Room for `Count` items. If it is `Padded`, rows of a power of two of items start in different banks.
template <class T, int Count, bool Padded = false>
class object_tile {
 public:
  /// Moves each item from its place in the layout `from` to the thread that has that place in `to`, if the place is one
  /// of the `Count` from `first` on. `meet()` is a barrier for all threads that use the tile.
  ///
  /// `input` is read before `output` is written. Every copy in the tile is destroyed again by the thread that made it.
  template <int Items, class From, class Output, class To, class Meet>
  CUB_EXT_DEVICE void exchange(const T (&input)[Items], From from, Output (&output)[Items], To to, Meet meet,
                               int first = 0) {
    const auto is_here = [&](int place) { return static_cast<unsigned>(place - first) < Count; };
    const auto is_sent = [&](int item) { return detail::has_place(from, item) && is_here(from[item]); };
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      if (is_sent(item)) detail::construct_in(at(from[item] - first), input[item]);
    }
    meet();
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      if (is_here(to[item])) output[item] = at(to[item] - first).get();
    }
    if constexpr (!std::is_trivially_destructible_v<T>) {
      meet();
#pragma unroll
      for (int item = 0; item < Items; ++item) {
        if (is_sent(item)) at(from[item] - first).get().~T();
      }
    }
  }

 private:
  CUB_EXT_DEVICE uninitialized<T>& at(unsigned place) { return items_[place + (Padded ? place / warp_threads : 0)]; }

  uninitialized<T> items_[Count + (Padded ? Count / warp_threads : 0)];
};

/// The tile for `Rows` threads with `Items` items each.
template <class T, int Rows, int Items>
using object_rows = object_tile<T, Rows * Items, (Items > 4 && detail::is_power_of_two(Items))>;

}  // namespace cub_ext::detail
