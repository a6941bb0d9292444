// Items that a lane moves between the stage and its registers in one access.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// The fewest items that fill a whole number of the widest accesses that the alignment of a lane's `Items` allows.
template <class T, int Items>
inline constexpr int vector_items = access_width(Items * bytes_of<T>) / access_width(bytes_of<T>);

/// Consecutive items that move together. Narrow ones stay packed, several to a register.
template <class T, int Count>
struct alignas(larger(access_width(Count* bytes_of<T>), static_cast<int>(alignof(T)))) item_vector {
  using word = unsigned_of<larger(smaller(access_width(Count* bytes_of<T>), 4), smaller(access_width(sizeof(T)), 8))>;
  static constexpr int per_word = sizeof(T) <= 2 ? bytes_of<word> / bytes_of<T> : 0;
  word words[Count * bytes_of<T> / bytes_of<word>];

  CUB_EXT_DEVICE T get(int index) const {
    if constexpr (per_word > 1 && std::is_integral_v<T> && std::is_signed_v<T>) {
      // The multiplier can shift left, and an addition absorbs the shift back. Sign extension would be two more steps.
      constexpr int bits = 8 * bytes_of<T>;
      const auto on_top =
          opaque<std::uint32_t>(std::uint32_t{words[index / per_word]} << (32 - bits - index % per_word * bits));
      return static_cast<T>(static_cast<std::int32_t>(on_top) >> (32 - bits));
    } else if constexpr (per_word > 1) {
      constexpr unsigned lowest = sizeof(T) == 1 ? 0x4440 : 0x4410;  // Picks the lowest item, and zeros above it.
      const unsigned selector = lowest + index % per_word * (sizeof(T) == 1 ? 0x01 : 0x22);
      const auto bits = static_cast<unsigned_of<sizeof(T)>>(__byte_perm(words[index / per_word], 0, selector));
      return detail::from_bytes<T>(&bits);
    } else {
      return detail::from_bytes<T>(reinterpret_cast<const unsigned char*>(words) + index * sizeof(T));
    }
  }

  /// A narrow item in the top bits of a word, whose low 16 bits are `low`.
  CUB_EXT_DEVICE std::uint32_t get_above(int index, std::uint16_t low) const {
    constexpr unsigned lowest = sizeof(T) == 1 ? 0x0654 : 0x1054;
    return __byte_perm(words[index / per_word], low, lowest + index % per_word * (sizeof(T) == 1 ? 0x1000 : 0x2200));
  }

  /// @pre Items are set in order.
  CUB_EXT_DEVICE void set(int index, const T& item) {
    if constexpr (per_word > 1) {
      const word bits = detail::from_bytes<unsigned_of<sizeof(T)>>(&item);
      word& target = words[index / per_word];
      constexpr unsigned second = sizeof(T) == 1 ? 0x3240 : 0x5410;  // Keeps the lower items, and puts this one above.
      const int place = index % per_word;
      target = place == 0 ? bits : __byte_perm(target, bits, place == 1 ? second : place == 2 ? 0x3410 : 0x4210);
    } else {
      memcpy(reinterpret_cast<unsigned char*>(words) + index * sizeof(T), static_cast<const void*>(&item), sizeof(T));
    }
  }
};

/// All of a lane's items in registers, valid or not, so that the stage can be overwritten.
template <class T, int Items>
struct lane_copy {
  static constexpr int width = vector_items<T, Items>;
  item_vector<uninitialized<T>, width> vectors[Items / width];

  CUB_EXT_DEVICE explicit lane_copy(const T* own) {
#pragma unroll
    for (int index = 0; index < Items / width; ++index) {
      vectors[index] = reinterpret_cast<const item_vector<uninitialized<T>, width>*>(own)[index];
    }
  }

  CUB_EXT_DEVICE uninitialized<T> operator[](int index) const { return vectors[index / width].get(index % width); }
};

/// `items[index]` for an index that is known only at run time, which would send the array to local memory.
template <class T, int Count>
CUB_EXT_DEVICE T pick(const T (&items)[Count], int index) {
  T picked = items[0];
#pragma unroll
  for (int other = 1; other < Count; ++other) picked = other == index ? items[other] : picked;
  return picked;
}

CUB_EXT_DETAIL_END
