// Writes the flagged items of a warp tile to an output, packed and in order.
//
// Packing needs only the warp tile's own counts, so it happens in the stage while the tile's prefix is on its way.
#pragma once

#include <cub_ext/tile/bit_set.cuh>
#include <cub_ext/tile/item_vector.cuh>
#include <cub_ext/tile/stage.cuh>

CUB_EXT_DETAIL_BEGIN

/// The items of a warp tile that go to one output.
template <int Items>
struct selection {
  bit_set<Items> flags;  ///< This lane's.
  int rank;              ///< How many the lanes before it have.
  int count;             ///< How many the warp tile has.

  /// Up to one item for each row of the warp tile is cheaper to write from where it is.
  CUB_EXT_DEVICE bool is_worth_packing() const { return Items > 1 && count > Items; }
};

/// The selection of `flags`, where `count_of` picks their number out of the warp's `sums`.
template <int Items, class Sums, class CountOf>
CUB_EXT_DEVICE selection<Items> selection_of(const bit_set<Items>& flags, const Sums& sums, CountOf count_of) {
  const auto get = [&](const auto& sum) { return sum.present ? static_cast<int>(count_of(sum.get())) : 0; };
  return {flags, get(sums.before_lane), get(sums.total)};
}

/// The items of the warp tile that are in none of `parts`.
template <class Warp, int Items, int Parts>
CUB_EXT_DEVICE selection<Items> rest_of(const Warp& warp, const selection<Items> (&parts)[Parts]) {
  selection<Items> rest{bit_set<Items>::below(warp.lane_items()), warp.lane_offset(), warp.count};
#pragma unroll
  for (const selection<Items>& part : parts) {
    rest = {rest.flags.without(part.flags), rest.rank - part.rank, rest.count - part.count};
  }
  return rest;
}

/// Moves the lane's flagged `items`, which are in registers, to the front of the stage.
template <class T, int Items, class Registers>
CUB_EXT_DEVICE void pack_lane(staged_items<T, Items>& stage, const Registers& items, const selection<Items>& kept) {
  uninitialized<T>* slot = stage.places() + kept.rank;
#pragma unroll
  for (int index = 0; index < Items; ++index) {
    if (kept.flags.has(index)) *slot++ = items[index];
  }
}

/// Comes before `write_kept`, and overwrites the items that are not kept.
template <class Warp, class T, int Items>
CUB_EXT_DEVICE void pack_kept(const Warp& warp, staged_items<T, Items>& stage, const selection<Items>& kept) {
  if constexpr (Items > 1) {
    if (!kept.is_worth_packing()) return;
    const lane_copy<T, Items> items(stage.of_thread(warp.rank));
    warp.sync();
    detail::pack_lane(stage, items, kept);
  }
}

/// Comes before `write_part`. Lays the parts out one after another, and then the rest, or that in
/// `Reverse` from the end of the stage. A lane's unused places count as rest, and land where nothing is read.
template <bool Reverse, class Warp, class T, int Items, int Parts>
CUB_EXT_DEVICE void pack_parts(const Warp& warp, staged_items<T, Items>& stage,
                               const selection<Items> (&parts)[Parts]) {
  if constexpr (Items > 1) {
    const lane_copy<T, Items> items(stage.of_thread(warp.rank));
    warp.sync();
    if (warp.lane_items() == 0) return;
    constexpr int rest_direction = Reverse ? -1 : 1;
    int next[Parts];  // In bytes, as is `rest`.
    int start = 0;
#pragma unroll
    for (int part = 0; part < Parts; ++part) {
      next[part] = (start + parts[part].rank) * bytes_of<T>;
      start += parts[part].count;
    }
    int rest =
        ((Reverse ? Warp::capacity - 1 : start) + rest_direction * detail::rest_of(warp, parts).rank) * bytes_of<T>;
#pragma unroll
    for (int index = 0; index < Items; ++index) {
      int byte = rest;
      bool is_rest = true;
#pragma unroll
      for (int part = 0; part < Parts; ++part) {
        if (!parts[part].flags.has(index)) continue;
        byte = next[part];
        next[part] += bytes_of<T>;
        is_rest = false;
      }
      if (is_rest) rest += rest_direction * bytes_of<T>;
      *reinterpret_cast<uninitialized<T>*>(stage.bytes + byte) = items[index];
    }
  }
}

/// Starts to store `count` packed items at position `first` of a sink.
template <class Warp, class T, class Sink>
CUB_EXT_DEVICE void write_packed(const Warp& warp, const T* packed, int count, Sink& sink, std::int64_t first) {
  warp.hand_over_stage();
  warp.store(sink.items + first, packed, sink.room(first, count));
}

template <int Step, class T, int Items, class Sink>
CUB_EXT_DEVICE void write_unpacked(const T* own, const selection<Items>& part, Sink& sink, std::int64_t first) {
  int slot = Step > 0 ? part.rank : part.count - 1 - part.rank;
  const int room = sink.room(first, part.count);
  part.flags.for_each([&](int index) {
    if constexpr (points_to_bytes<typename Sink::iterator,
                                  T>) {  // As bytes, like packed items: this may be raw memory.
      if (slot < room) reinterpret_cast<uninitialized<T>*>(sink.items)[first + slot].set(own[index]);
    } else {
      if (slot < room) sink.items[first + slot] = own[index];
    }
    slot += Step;
  });
}

template <class Warp, class T, int Items, class Sink>
CUB_EXT_DEVICE void write_kept(const Warp& warp, staged_items<T, Items>& stage, const selection<Items>& kept,
                               Sink& sink, std::int64_t first) {
  if (kept.is_worth_packing()) return detail::write_packed(warp, stage.items(), kept.count, sink, first);
  detail::write_unpacked<1>(stage.of_thread(warp.rank), kept, sink, first);
}

/// Writes the part that `pack_parts` laid out from `start` on.
template <int Step = 1, class Warp, class T, int Items, class Sink>
CUB_EXT_DEVICE void write_part(const Warp& warp, staged_items<T, Items>& stage, const selection<Items>& part, int start,
                               Sink& sink, std::int64_t first) {
  if constexpr (Items > 1) {
    detail::write_packed(warp, stage.items() + start, part.count, sink, first);
  } else {
    detail::write_unpacked<Step>(stage.of_thread(warp.rank), part, sink, first);
  }
}

CUB_EXT_DETAIL_END
