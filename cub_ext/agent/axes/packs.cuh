// Lets the kernels take several neighbouring columns of narrow items for one, which saves most of their instructions.
//
// Each column keeps its grouping, so no result depends on whether a call uses packs.
#pragma once

#include <cub_ext/agent/axes/tuning.cuh>
#include <cub_ext/core/copies.cuh>

CUB_EXT_DETAIL_BEGIN

/// One row's items of `pack_columns` neighbouring columns.
template <class T>
struct alignas(pack_columns * sizeof(T)) column_pack {
  using item = T;

  uninitialized<T> columns[pack_columns];

  template <class Make>
  static CUB_EXT_DEVICE column_pack made_by(Make make) {
    column_pack pack;
#pragma unroll
    for (int column = 0; column < pack_columns; ++column) pack.columns[column].set(static_cast<T>(make(column)));
    return pack;
  }

  CUB_EXT_DEVICE const T& operator[](int column) const { return columns[column].get(); }

  template <class Other>
  CUB_EXT_DEVICE operator column_pack<Other>() const {
    return column_pack<Other>::made_by([&](int column) { return (*this)[column]; });
  }
};

template <class T>
inline constexpr bool fits_in_pack =
    moves_as_bytes<T> && detail::is_power_of_two(bytes_of<T>) && pack_columns * sizeof(T) <= vector_bytes;

/// Whether a call whose items and other values have these types may use packs.
template <class Item, class... Others>
inline constexpr bool are_packable =
    sizeof(Item) <= widest_packed_item && (fits_in_pack<Item> && ... && fits_in_pack<Others>);

template <class T>
bool starts_pack(const T* items) {
  return reinterpret_cast<std::uintptr_t>(items) % alignof(column_pack<T>) == 0;
}

/// The size of a `T`, or if that is a pack of one of its columns.
template <class T>
inline constexpr int column_bytes = bytes_of<T>;
template <class T>
inline constexpr int column_bytes<column_pack<T>> = bytes_of<T>;

template <class Operator>
struct on_packs {
  Operator op;

  template <class T>
  CUB_EXT_DEVICE column_pack<T> operator()(const column_pack<T>& earlier, const column_pack<T>& later) {
    return column_pack<T>::made_by([&](int column) { return op(earlier[column], later[column]); });
  }
};

/// Gives every column the same initial value.
template <class Initial>
struct initial_pack {
  Initial initial;

  template <class Pack>
  CUB_EXT_DEVICE maybe<Pack> get() const {
    const auto value = initial.template get<typename Pack::item>();
    if (!value.present) return {};
    return detail::just(Pack::made_by([&](int /*column*/) { return value.get(); }));
  }
};

CUB_EXT_DETAIL_END
