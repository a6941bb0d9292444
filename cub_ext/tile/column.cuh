// A warp's staged items of one input or output. Each lane owns a strip: `Items` consecutive ones.
#pragma once

#include <cub_ext/util/seam_warp.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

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
      return from_bytes<T>(&bits);
    } else {
      return from_bytes<T>(reinterpret_cast<const unsigned char*>(words) + index * sizeof(T));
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

/// Calls `visit(first, valid)` for each packet of `Width` items that holds some of a lane's first `count`.
///
/// A short input waits for its last chunk, which is not whole. If that path `Unrolls`, its full packets have fixed
/// indices, which makes marks much cheaper.
template <int Items, int Width, bool Unrolls = true, class Visit>
CUB_EXT_DEVICE void for_each_packet(bool is_whole, int count, Visit visit) {
  if (is_whole) {
#pragma unroll
    for (int first = 0; first < Items; first += Width) visit(first, Width);
  } else if constexpr (Unrolls && Width > 1) {
#pragma unroll
    for (int first = 0; first < Items; first += Width) {
      if (first + Width > count) break;
      visit(first, Width);
    }
    if (count % Width != 0) visit(count - count % Width, count % Width);
  } else {
#pragma unroll 1
    for (int first = 0; first < count; first += Width) visit(first, count - first);
  }
}

/// Calls `visit(index, item)` on the items of the lane's strip, in order.
template <class Chunk, class T, int Items, class Visit>
CUB_EXT_DEVICE void walk_strip(const Chunk& chunk, column<T, Items>& stage, Visit visit) {
  const T* const strip = stage.strip(chunk.lane());
  if constexpr (Items == 1) {
    if (chunk.strip_count() > 0) visit(0, *strip);
  } else {
    constexpr int width = packet_items<T, Items>;
    for_each_packet<Items, width>(chunk.is_whole(), chunk.strip_count(), [&](int first, int valid) {
      const packet<T, width> items = *reinterpret_cast<const packet<T, width>*>(strip + first);
#pragma unroll
      for (int index = 0; index < width; ++index) {
        if (index == 0 || index < valid) visit(first + index, items.get(index));
      }
    });
  }
}

/// The same over `stage.in`, and writes what `visit` returns to `stage.out`.
template <class Chunk, class T, class Result, int Items, class Visit>
CUB_EXT_DEVICE void rewrite_strip(const Chunk& chunk, column_pair<T, Result, Items>& stage, Visit visit) {
  const T* const strip = stage.in.strip(chunk.lane());
  Result* const results = stage.out.strip(chunk.lane());
  if constexpr (Items == 1) {
    if (chunk.strip_count() == 0) return;
    const Result result = visit(0, *strip);
    ::new (static_cast<void*>(results)) Result(result);
  } else {
    constexpr int width = larger(packet_items<T, Items>, packet_items<Result, Items>);
    constexpr bool unrolls = sizeof(T) >= 4;  // A second copy of a longer strip would spill registers.
    for_each_packet<Items, width, unrolls>(chunk.is_whole(), chunk.strip_count(), [&](int first, int valid) {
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

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
