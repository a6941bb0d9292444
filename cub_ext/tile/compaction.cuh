// Writes the marked items of a chunk to an output, packed and in order.
//
// Packing needs only the chunk's own counts, so it happens in the stage while the tile's prefix is on its way.
#pragma once

#include <cub_ext/tile/bit_set.cuh>
#include <cub_ext/tile/chunk.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

/// The items of a chunk that go to one output.
template <int Items>
struct share {
  bit_set<Items> marks;  ///< This lane's.
  int rank;              ///< How many the lanes before it have.
  int count;             ///< How many the chunk has.

  /// Up to one item for each row of the chunk is cheaper to write from where it is.
  CUB_EXT_DEVICE bool is_worth_packing() const { return Items > 1 && count > Items; }
};

/// The share of `marks`, where `count_of` picks their number out of an aggregate.
template <int Items, class Aggregate, class CountOf>
CUB_EXT_DEVICE share<Items> share_of(const bit_set<Items>& marks, const chunk_sums<Aggregate>& sums, CountOf count_of) {
  const auto get = [&](const maybe<Aggregate>& sum) { return sum.present ? static_cast<int>(count_of(sum.get())) : 0; };
  return {marks, get(sums.before_strip), get(sums.total)};
}

/// The items of the chunk that are in none of `parts`.
template <class Chunk, int Items, int Parts>
CUB_EXT_DEVICE share<Items> rest_of(const Chunk& chunk, const share<Items> (&parts)[Parts]) {
  share<Items> rest{bit_set<Items>::below(chunk.strip_count()), chunk.strip_start(), chunk.count};
#pragma unroll
  for (const share<Items>& part : parts) {
    rest = {rest.marks.without(part.marks), rest.rank - part.rank, rest.count - part.count};
  }
  return rest;
}

/// Moves the lane's marked `items`, a strip in registers, to the front of the stage.
template <class T, int Items, class Strip>
CUB_EXT_DEVICE void pack_strip(column<T, Items>& stage, const Strip& items, const share<Items>& kept) {
  uninitialized<T>* slot = stage.slots() + kept.rank;
#pragma unroll
  for (int index = 0; index < Items; ++index) {
    if (kept.marks.has(index)) *slot++ = items[index];
  }
}

/// Comes before `write_kept`, and overwrites the items that are not kept.
template <class Chunk, class T, int Items>
CUB_EXT_DEVICE void pack_kept(const Chunk& chunk, column<T, Items>& stage, const share<Items>& kept) {
  if constexpr (Items > 1) {
    if (!kept.is_worth_packing()) return;
    const strip_copy<T, Items> items(stage.strip(chunk.lane()));
    chunk.sync();
    pack_strip(stage, items, kept);
  }
}

/// Comes before `write_part`. Lays the parts out one after another, and then the rest: with a `RestStep` of -1 in
/// reverse, from the end of the stage. A strip's unused places count as rest, and land where nothing is read.
template <int RestStep, class Chunk, class T, int Items, int Parts>
CUB_EXT_DEVICE void pack_parts(const Chunk& chunk, column<T, Items>& stage, const share<Items> (&parts)[Parts]) {
  if constexpr (Items > 1) {
    const strip_copy<T, Items> items(stage.strip(chunk.lane()));
    chunk.sync();
    if (chunk.strip_count() == 0) return;
    int next[Parts];  // In bytes, as is `rest`.
    int start = 0;
#pragma unroll
    for (int part = 0; part < Parts; ++part) {
      next[part] = (start + parts[part].rank) * bytes_of<T>;
      start += parts[part].count;
    }
    int rest = ((RestStep > 0 ? start : Chunk::capacity - 1) + RestStep * rest_of(chunk, parts).rank) * bytes_of<T>;
#pragma unroll
    for (int index = 0; index < Items; ++index) {
      int byte = rest;
      bool is_rest = true;
#pragma unroll
      for (int part = 0; part < Parts; ++part) {
        if (!parts[part].marks.has(index)) continue;
        byte = next[part];
        next[part] += bytes_of<T>;
        is_rest = false;
      }
      if (is_rest) rest += RestStep * bytes_of<T>;
      *reinterpret_cast<uninitialized<T>*>(stage.bytes + byte) = items[index];
    }
  }
}

/// Starts to store `count` packed items at position `first` of a sink.
template <class Chunk, class T, class Sink>
CUB_EXT_DEVICE void write_packed(const Chunk& chunk, const T* packed, int count, Sink& sink, std::int64_t first) {
  chunk.hand_over_stage();
  chunk.store(sink.items + first, packed, sink.room(first, count));
}

template <int Step, class T, int Items, class Sink>
CUB_EXT_DEVICE void write_unpacked(const T* strip, const share<Items>& part, Sink& sink, std::int64_t first) {
  int slot = Step > 0 ? part.rank : part.count - 1 - part.rank;
  const int room = sink.room(first, part.count);
  part.marks.for_each([&](int index) {
    if constexpr (points_to<typename Sink::iterator, T>) {  // As bytes, like packed items: this may be raw memory.
      if (slot < room) reinterpret_cast<uninitialized<T>*>(sink.items)[first + slot].set(strip[index]);
    } else {
      if (slot < room) sink.items[first + slot] = strip[index];
    }
    slot += Step;
  });
}

template <class Chunk, class T, int Items, class Sink>
CUB_EXT_DEVICE void write_kept(const Chunk& chunk, column<T, Items>& stage, const share<Items>& kept, Sink& sink,
                               std::int64_t first) {
  if (kept.is_worth_packing()) return write_packed(chunk, stage.items(), kept.count, sink, first);
  write_unpacked<1>(stage.strip(chunk.lane()), kept, sink, first);
}

/// Writes the part that `pack_parts` laid out from `start` on.
template <int Step = 1, class Chunk, class T, int Items, class Sink>
CUB_EXT_DEVICE void write_part(const Chunk& chunk, column<T, Items>& stage, const share<Items>& part, int start,
                               Sink& sink, std::int64_t first) {
  if constexpr (Items > 1) {
    write_packed(chunk, stage.items() + start, part.count, sink, first);
  } else {
    write_unpacked<Step>(stage.strip(chunk.lane()), part, sink, first);
  }
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
