// Writes the marked items of a chunk to an output, packed and in order.
#pragma once

#include <cub_ext/tile/bit_set.cuh>
#include <cub_ext/tile/chunk.cuh>

namespace cub_ext::detail {

/// The items of a chunk that go to one output.
template <int Items>
struct share {
  bit_set<Items> marks;  ///< This lane's.
  int rank;              ///< How many the lanes before it have.
  int count;             ///< How many the chunk has.
  std::int64_t first;    ///< Where the chunk's first goes in the output.
};

/// The share of `marks`, where `count_of` picks their number out of an aggregate.
template <int Items, class Aggregate, class CountOf>
CUB_EXT_DEVICE share<Items> share_of(const bit_set<Items>& marks, const prefixes<Aggregate>& known, CountOf count_of) {
  const auto get = [&](const maybe<Aggregate>& sum) { return sum.present ? count_of(sum.get()) : std::int64_t{0}; };
  return {marks, static_cast<int>(get(known.within_chunk)), static_cast<int>(get(known.chunk_total)),
          get(known.before_chunk)};
}

/// A share and its output. With a `Step` of -1 the items are written in reverse.
template <class Sink, int Items, int Step = 1>
struct route {
  Sink& sink;
  share<Items> part;

  CUB_EXT_DEVICE int first_slot() const { return Step > 0 ? part.rank : part.count - 1 - part.rank; }
  CUB_EXT_DEVICE int room() const { return sink.room(part.first, part.count); }

  /// The first place from `free` on that is aligned as the output is, so that one bulk copy can store the items.
  template <class T>
  CUB_EXT_DEVICE T* place(unsigned char* stage, int& free) const {
    int start = round_up(free, stage_alignment<T>);
    if constexpr (points_to<typename Sink::iterator, T>) start += misalignment(sink.items + part.first);
    free = start + part.count * bytes_of<T>;
    return reinterpret_cast<T*>(stage + start);
  }

  /// Writes each of the lane's marked `items` to its slot of `packed`.
  template <class T, class Strip>
  CUB_EXT_DEVICE void scatter(T* packed, const Strip& items) const {
    auto* slot = reinterpret_cast<uninitialized<T>*>(packed) + first_slot();
#pragma unroll
    for (int index = 0; index < Items; ++index) {
      if (part.marks.has(index)) {
        *slot = items[index];
        slot += Step;
      }
    }
  }

  /// Writes the lane's marked items straight to the output.
  template <class T>
  CUB_EXT_DEVICE void write_directly(const T* strip) const {
    int slot = first_slot();
    const int limit = room();
    part.marks.for_each([&](int index) {
      if (slot < limit) sink.items[part.first + slot] = strip[index];
      slot += Step;
    });
  }
};

template <int Step = 1, class Sink, int Items>
CUB_EXT_DEVICE route<Sink, Items, Step> route_to(Sink& sink, const share<Items>& part) {
  return {sink, part};
}

/// Packs each route's `items`, a strip in registers, into the stage and starts to store them.
template <class Chunk, class T, int Items, int Slack, class Strip, class... Routes>
CUB_EXT_DEVICE void pack_and_store(const Chunk& chunk, column<T, Items, Slack>& stage, const Strip& items,
                                   const Routes&... routes) {
  static_assert(sizeof...(Routes) <= Slack);
  int free = 0;
  (routes.scatter(routes.template place<T>(stage.bytes, free), items), ...);
  chunk.hand_over_stage();
  free = 0;
  (chunk.template store<true>(routes.sink.items + routes.part.first, routes.template place<T>(stage.bytes, free), routes.room()), ...);
}

/// Up to this many items of a chunk are cheaper to write one by one than to pack first.
inline constexpr int few_items = 32;

/// Writes the staged items along their routes. May overwrite the stage.
template <class Chunk, class T, int Items, int Slack, class... Routes>
CUB_EXT_DEVICE void distribute(const Chunk& chunk, column<T, Items, Slack>& stage, const Routes&... routes) {
  if ((routes.part.count + ...) <= Items * KNOB(1, 4) / 4 || Items == 1) {
    (routes.write_directly(stage.strip(chunk.lane())), ...);
  } else if constexpr (Items > 1) {
    const strip_copy<T, Items> items(stage.strip(chunk.lane()));
    chunk.sync();
    pack_and_store(chunk, stage, items, routes...);
  }
}

}  // namespace cub_ext::detail
