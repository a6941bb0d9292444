// Selection, unique and every partition: a marker says where each item goes, and channels take it there.
#pragma once

#include <cub_ext/agent/problems/markers.cuh>
#include <cub_ext/tile/compaction.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

/// How many items each of a marker's parts has.
template <int Parts>
struct part_counts {
  std::int64_t of[Parts];
};

// ---- Destinations. `before` counts the items of earlier chunks.

template <class Sink>
struct selected_only {
  static constexpr int rest_step = 0;
  Sink selected;

  template <class Chunk, class Column, int Items>
  CUB_EXT_DEVICE void write(const Chunk& chunk, Column& items, const share<Items> (&parts)[1], part_counts<1> before) {
    write_kept(chunk, items, parts[0], selected, before.of[0]);
  }
};

template <class Selected, class Rejected>
struct selected_and_rejected {
  static constexpr int rest_step = 1;
  Selected selected;
  Rejected rejected;

  template <class Chunk, class Column, int Items>
  CUB_EXT_DEVICE void write(const Chunk& chunk, Column& items, const share<Items> (&parts)[1], part_counts<1> before) {
    write_part(chunk, items, parts[0], 0, selected, before.of[0]);
    write_part(chunk, items, rest_of(chunk, parts), parts[0].count, rejected, chunk.offset - before.of[0]);
  }
};

/// One output, which selected items fill from the front and rejected ones from the back.
template <class Sink>
struct front_and_back {
  static constexpr int rest_step = -1;
  Sink both;

  template <class Chunk, class Column, int Items>
  CUB_EXT_DEVICE void write(const Chunk& chunk, Column& items, const share<Items> (&parts)[1], part_counts<1> before) {
    const share<Items> rest = rest_of(chunk, parts);
    write_part(chunk, items, parts[0], 0, both, before.of[0]);
    write_part<-1>(chunk, items, rest, Chunk::capacity - rest.count, both,
                   chunk.size - (chunk.offset - before.of[0]) - rest.count);
  }
};

template <class First, class Second, class Rest>
struct three_parts {
  static constexpr int rest_step = 1;
  First first;
  Second second;
  Rest rest;

  template <class Chunk, class Column, int Items>
  CUB_EXT_DEVICE void write(const Chunk& chunk, Column& items, const share<Items> (&parts)[2], part_counts<2> before) {
    write_part(chunk, items, parts[0], 0, first, before.of[0]);
    write_part(chunk, items, parts[1], parts[0].count, second, before.of[1]);
    write_part(chunk, items, rest_of(chunk, parts), parts[0].count + parts[1].count, rest,
               chunk.offset - before.of[0] - before.of[1]);
  }
};

// ---- Channels: an input and its destination.

template <class In, class Destination>
struct channel {
  static constexpr int staged_bytes = bytes_of<value_of<In>>;
  template <int Items>
  using stage = column<value_of<In>, Items>;

  In in;
  Destination destination;

  template <class Chunk, class Column>
  CUB_EXT_DEVICE void fetch(const Chunk& chunk, Column& items) const {
    chunk.fetch(items, in, /*prefetches=*/Destination::rest_step != 0);
  }

  template <class Chunk, class Column, class Shares>
  CUB_EXT_DEVICE void pack(const Chunk& chunk, Column& items, const Shares& parts) const {
    if constexpr (Destination::rest_step == 0) {
      pack_kept(chunk, items, parts[0]);
    } else {
      pack_parts<Destination::rest_step>(chunk, items, parts);
    }
  }

  template <class Chunk, class Column, class Shares, class Counts>
  CUB_EXT_DEVICE void write(const Chunk& chunk, Column& items, const Shares& parts, Counts before) {
    destination.write(chunk, items, parts, before);
  }
};

/// Stages the positions of the selected items, and reads only those. The reads come after the tile has published, so
/// the output cannot be the input.
template <class In, class Sink>
struct gathering_channel {
  static constexpr int staged_bytes = bytes_of<std::uint16_t>;
  template <int Items>
  using stage = column<std::uint16_t, Items>;

  In in;
  selected_only<Sink> destination;

  template <class Chunk, class Column>
  CUB_EXT_DEVICE void fetch(const Chunk& /*chunk*/, Column& /*positions*/) const {}

  template <class Chunk, int Items>
  CUB_EXT_DEVICE void pack(const Chunk& chunk, stage<Items>& positions, const share<Items> (&parts)[1]) const {
    std::uint16_t* slot = positions.items() + parts[0].rank;
    parts[0].marks.for_each([&](int index) { *slot++ = static_cast<std::uint16_t>(chunk.strip_start() + index); });
  }

  template <class Chunk, int Items>
  CUB_EXT_DEVICE void write(const Chunk& chunk, stage<Items>& positions, const share<Items> (&parts)[1],
                            part_counts<1> before) {
    using item = value_of<In>;
    In from = in + chunk.offset;
    auto to = destination.selected.items + before.of[0];
    chunk.template copy<item>(
        destination.selected.room(before.of[0], parts[0].count), static_cast<int>(before.of[0] % warp_threads),
        [&](std::ptrdiff_t index) { return static_cast<item>(from[positions.items()[index]]); },
        [&](std::ptrdiff_t index, const item& value) { to[index] = value; });
  }
};

struct no_channel {
  static constexpr int staged_bytes = 0;
  template <int Items>
  struct stage {};

  template <class... Anything>
  CUB_EXT_DEVICE void fetch(const Anything&... /*anything*/) const {}
  template <class... Anything>
  CUB_EXT_DEVICE void pack(const Anything&... /*anything*/) const {}
  template <class... Anything>
  CUB_EXT_DEVICE void write(const Anything&... /*anything*/) const {}
};

/// The marker sees the items of `Items`. Those of `Values` travel with them.
template <class Marker, class Counter, class Size, class Items, class Values = no_channel>
struct select_problem {
  static constexpr int parts = Marker::parts;
  using aggregate = part_counts<parts>;
  static constexpr bool is_tight =
      Items::staged_bytes < 4 || (decltype(Items::destination)::rest_step != 0 && Marker::staged_bytes == 0);
  static constexpr tile_shape shape = shape_of_columns(Values::staged_bytes > 0 ? keyed_tile
                                                       : is_tight               ? tight_tile
                                                                                : usual_tile,
                                                       Items::staged_bytes, Values::staged_bytes, Marker::staged_bytes);

  struct stage {
    typename Items::template stage<shape.items> items[shape.warps];
    typename Values::template stage<shape.items> values[shape.warps];
    typename Marker::template stage<shape.items> marker[shape.warps];
  };

  struct summary {
    uninitialized<aggregate> total;
    marks<shape.items, parts> marked;
  };

  struct prepared {
    share<shape.items> shares[parts];
  };

  Marker marker;
  Counter counter;
  Size size;
  Items items;
  Values values;

  CUB_EXT_DEVICE aggregate combine(aggregate earlier, const aggregate& later) const {
    for (int part = 0; part < parts; ++part) earlier.of[part] += later.of[part];
    return earlier;
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return just(aggregate{{counter.start()}}); }

  template <class Chunk>
  CUB_EXT_DEVICE summary summarize(Chunk& chunk, stage& staged) {
    items.fetch(chunk, staged.items[chunk.warp]);
    values.fetch(chunk, staged.values[chunk.warp]);
    summary mine{
        {}, marker.template mark<shape.items>(chunk, staged.marker[chunk.warp], staged.items[chunk.warp], items.in)};
    for (int part = 0; part < parts; ++part) mine.total.get().of[part] = mine.marked.of[part].count();
    return mine;
  }

  template <class Chunk>
  CUB_EXT_DEVICE prepared prepare(Chunk& chunk, stage& staged, const summary& mine, const chunk_sums<aggregate>& sums) {
    prepared packed;
    for (int part = 0; part < parts; ++part) {
      packed.shares[part] = share_of(mine.marked.of[part], sums, [=](const aggregate& sum) { return sum.of[part]; });
    }
    items.pack(chunk, staged.items[chunk.warp], packed.shares);
    values.pack(chunk, staged.values[chunk.warp], packed.shares);
    return packed;
  }

  template <class Chunk>
  CUB_EXT_DEVICE void emit(Chunk& chunk, stage& staged, const prepared& packed, const prefixes<aggregate>& known) {
    if (chunk.count == 0) return;
    items.write(chunk, staged.items[chunk.warp], packed.shares, known.before_chunk.get());
    values.write(chunk, staged.values[chunk.warp], packed.shares, known.before_chunk.get());
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t /*size*/) {
    for (int part = 0; part < parts; ++part) counter.put(total.get().of[part], part);
  }
};

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
