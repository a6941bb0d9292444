// A warp's staged items of one input or output. Each lane owns a strip: `Items` consecutive ones.
#pragma once

#include <cub_ext/util/seam.cuh>

namespace cub_ext::detail {

template <class T>
inline constexpr int stage_alignment = larger(vector_bytes, static_cast<int>(alignof(T)));

template <class T, int Items>
struct alignas(stage_alignment<T>) column {
  static constexpr int capacity_bytes = warp_threads * Items * bytes_of<T>;
  unsigned char bytes[capacity_bytes];

  CUB_EXT_DEVICE T* items() { return reinterpret_cast<T*>(bytes); }
  CUB_EXT_DEVICE uninitialized<T>* slots() { return reinterpret_cast<uninitialized<T>*>(bytes); }
  CUB_EXT_DEVICE T* strip(int lane) { return items() + lane * Items; }
};

/// A column of inputs and one of results, in the same memory if their items have the same size.
template <class In, class Out, int Items, bool Overlaid = sizeof(In) == sizeof(Out)>
struct column_pair {
  column<In, Items> in;
  column<Out, Items> out;
};

template <class In, class Out, int Items>
struct column_pair<In, Out, Items, true> {
  union {
    column<In, Items> in;
    column<Out, Items> out;
  };
};

/// The fewest items that fill a whole number of the widest accesses that a strip's alignment allows.
template <class T, int Items>
inline constexpr int packet_items = access_width(Items * bytes_of<T>) / access_width(bytes_of<T>);

/// Consecutive items that move together. Narrow ones stay packed, several to a register.
template <class T, int Count>
struct alignas(larger(access_width(Count* bytes_of<T>), static_cast<int>(alignof(T)))) packet {
  using word = unsigned_of<larger(smaller(access_width(Count* bytes_of<T>), 4), smaller(access_width(sizeof(T)), 8))>;
  static constexpr int per_word = sizeof(T) <= 2 ? bytes_of<word> / bytes_of<T> : 0;
  word words[Count * bytes_of<T> / bytes_of<word>];

  CUB_EXT_DEVICE T get(int index) const {
    if constexpr (per_word > 1) {
      constexpr unsigned lowest = sizeof(T) == 1 ? 0x4440 : 0x4410;  // Picks the lowest item, and zeros above it.
      const unsigned selector = lowest + index % per_word * (sizeof(T) == 1 ? 0x01 : 0x22);
      const auto bits = static_cast<unsigned_of<sizeof(T)>>(__byte_perm(words[index / per_word], 0, selector));
      return from_bytes<T>(&bits);
    } else {
      return from_bytes<T>(reinterpret_cast<const unsigned char*>(words) + index * sizeof(T));
    }
  }

  /// @pre Items are set in order.
  CUB_EXT_DEVICE void set(int index, const T& item) {
    if constexpr (per_word > 1) {
      const word bits = from_bytes<unsigned_of<sizeof(T)>>(&item);
      word& target = words[index / per_word];
      constexpr unsigned second = sizeof(T) == 1 ? 0x3240 : 0x5410;  // Keeps the lower items, and puts this one above.
      const int place = index % per_word;
      target = place == 0 ? bits : __byte_perm(target, bits, place == 1 ? second : place == 2 ? 0x3410 : 0x4210);
    } else {
      memcpy(reinterpret_cast<unsigned char*>(words) + index * sizeof(T), static_cast<const void*>(&item), sizeof(T));
    }
  }
};

/// Calls `visit(first, valid)` for each packet of `Width` items that holds some of a strip's first `count`.
template <int Items, int Width, class Visit>
CUB_EXT_DEVICE void for_each_packet(int count, Visit visit) {
  if (count == Items) {
#pragma unroll
    for (int first = 0; first < Items; first += Width) visit(first, Width);
  } else {
#pragma unroll 1
    for (int first = 0; first < count; first += Width) visit(first, count - first);
  }
}

/// Calls `visit(index, item)` on the first `count` items of a strip, in order.
template <int Items, class T, class Visit>
CUB_EXT_DEVICE void walk_strip(const T* strip, int count, Visit visit) {
  if constexpr (Items == 1) {
    if (count > 0) visit(0, *strip);
  } else {
    constexpr int width = packet_items<T, Items>;
    for_each_packet<Items, width>(count, [&](int first, int valid) {
      const packet<T, width> items = *reinterpret_cast<const packet<T, width>*>(strip + first);
#pragma unroll
      for (int index = 0; index < width; ++index) {
        if (index == 0 || index < valid) visit(first + index, items.get(index));
      }
    });
  }
}

/// The same, and writes what `visit` returns to `results`, which may be the same memory.
template <int Items, class T, class Result, class Visit>
CUB_EXT_DEVICE void rewrite_strip(const T* strip, Result* results, int count, Visit visit) {
  if constexpr (Items == 1) {
    if (count == 0) return;
    const Result result = visit(0, *strip);
    ::new (static_cast<void*>(results)) Result(result);
  } else {
    constexpr int width = larger(packet_items<T, Items>, packet_items<Result, Items>);
    for_each_packet<Items, width>(count, [&](int first, int valid) {
      const packet<T, width> items = *reinterpret_cast<const packet<T, width>*>(strip + first);
      packet<Result, width> written{};
#pragma unroll
      for (int index = 0; index < width; ++index) {
        if (index == 0 || index < valid) written.set(index, visit(first + index, items.get(index)));
      }
      *reinterpret_cast<packet<Result, width>*>(results + first) = written;
    });
  }
}

/// A whole strip in registers, valid or not, so that the stage can be overwritten.
template <class T, int Items>
struct strip_copy {
  static constexpr int width = packet_items<T, Items>;
  packet<uninitialized<T>, width> packets[Items / width];

  CUB_EXT_DEVICE explicit strip_copy(const T* strip) {
#pragma unroll
    for (int index = 0; index < Items / width; ++index) {
      packets[index] = reinterpret_cast<const packet<uninitialized<T>, width>*>(strip)[index];
    }
  }

  CUB_EXT_DEVICE uninitialized<T> operator[](int index) const { return packets[index / width].get(index % width); }
};

}  // namespace cub_ext::detail
