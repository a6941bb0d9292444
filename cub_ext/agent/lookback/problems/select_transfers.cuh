// The ways in which a selection's or a partition's items reach their outputs.
#pragma once

#include <cub_ext/agent/lookback/warp_tile.cuh>
#include <cub_ext/tile/compaction.cuh>

CUB_EXT_DETAIL_BEGIN

/// How many items each of a test's parts has.
template <int Parts>
struct part_counts {
  std::int64_t of[Parts];
};

// ---- Destinations. `pack` lays the items out in the stage, and `write` stores them after those of earlier warps.

struct writes_first_part {
  static constexpr bool writes_rest = false;

  template <class Warp, class Staged, int Items>
  static CUB_EXT_DEVICE void pack(const Warp& warp, Staged& items, const selection<Items> (&parts)[1]) {
    detail::pack_kept(warp, items, parts[0]);
  }
};

template <bool Reverse>
struct writes_every_item {
  static constexpr bool writes_rest = true;

  template <class Warp, class Staged, class Selections>
  static CUB_EXT_DEVICE void pack(const Warp& warp, Staged& items, const Selections& parts) {
    detail::pack_parts<Reverse>(warp, items, parts);
  }
};

template <class Sink>
struct selected_only : writes_first_part {
  Sink selected;

  template <class Warp, class Staged, int Items>
  CUB_EXT_DEVICE void write(const Warp& warp, Staged& items, const selection<Items> (&parts)[1],
                            part_counts<1> before) {
    detail::write_kept(warp, items, parts[0], selected, before.of[0]);
  }
};

template <class Selected, class Rejected>
struct selected_and_rejected : writes_every_item<false> {
  Selected selected;
  Rejected rejected;

  template <class Warp, class Staged, int Items>
  CUB_EXT_DEVICE void write(const Warp& warp, Staged& items, const selection<Items> (&parts)[1],
                            part_counts<1> before) {
    detail::write_part(warp, items, parts[0], 0, selected, before.of[0]);
    detail::write_part(warp, items, detail::rest_of(warp, parts), parts[0].count, rejected, warp.offset - before.of[0]);
  }
};

/// One output, which selected items fill from the front and rejected ones from the back.
template <class Sink>
struct front_and_back : writes_every_item<true> {
  Sink both;

  template <class Warp, class Staged, int Items>
  CUB_EXT_DEVICE void write(const Warp& warp, Staged& items, const selection<Items> (&parts)[1],
                            part_counts<1> before) {
    const selection<Items> rest = detail::rest_of(warp, parts);
    detail::write_part(warp, items, parts[0], 0, both, before.of[0]);
    detail::write_part<-1>(warp, items, rest, Warp::capacity - rest.count, both,
                           warp.size - (warp.offset - before.of[0]) - rest.count);
  }
};

template <class First, class Second, class Rest>
struct three_parts : writes_every_item<false> {
  First first;
  Second second;
  Rest rest;

  template <class Warp, class Staged, int Items>
  CUB_EXT_DEVICE void write(const Warp& warp, Staged& items, const selection<Items> (&parts)[2],
                            part_counts<2> before) {
    detail::write_part(warp, items, parts[0], 0, first, before.of[0]);
    detail::write_part(warp, items, parts[1], parts[0].count, second, before.of[1]);
    detail::write_part(warp, items, detail::rest_of(warp, parts), parts[0].count + parts[1].count, rest,
                       warp.offset - before.of[0] - before.of[1]);
  }
};

// ---- Transfers: how the items of an input reach their destination.

template <class In, class Destination>
struct staged_transfer : stages<value_of<In>> {
  static constexpr bool looks_up = may_read_memory<In, value_of<In>>;

  In in;
  Destination destination;

  template <class Warp, class Staged>
  CUB_EXT_DEVICE void fetch(const Warp& warp, Staged& items) const {
    warp.fetch(items, in, Destination::writes_rest ? prefetch_warp_tiles : 0);
  }

  template <class Warp, class Staged, class Selections>
  CUB_EXT_DEVICE void pack(const Warp& warp, Staged& items, const Selections& parts) const {
    Destination::pack(warp, items, parts);
  }

  template <class Warp, class Staged, class Selections, class Counts>
  CUB_EXT_DEVICE void write(const Warp& warp, Staged& items, const Selections& parts, Counts before) {
    destination.write(warp, items, parts, before);
  }
};

/// The base of a transfer that stages the positions of the selected items, and reads only those. The reads come after
/// the tile has published, so the output cannot be the input.
struct staged_positions : stages<std::uint16_t> {
  template <class Warp, class Staged>
  CUB_EXT_DEVICE void fetch(const Warp& /*warp*/, Staged& /*positions*/) const {}

  template <class Warp, int Items>
  CUB_EXT_DEVICE void pack(const Warp& warp, stage<Items>& positions, const selection<Items> (&parts)[1]) const {
    std::uint16_t* slot = positions.items() + parts[0].rank;
    parts[0].flags.for_each([&](int index) { *slot++ = static_cast<std::uint16_t>(warp.lane_offset() + index); });
  }
};

template <class In, class Sink>
struct gathered_transfer : staged_positions {
  static constexpr bool looks_up = may_read_memory<In>;

  In in;
  selected_only<Sink> destination;

  template <class Warp, int Items>
  CUB_EXT_DEVICE void write(const Warp& warp, stage<Items>& positions, const selection<Items> (&parts)[1],
                            part_counts<1> before) {
    using item = value_of<In>;
    In from = in + warp.offset;
    auto to = destination.selected.items + before.of[0];
    warp.template copy<item>(
        destination.selected.room(before.of[0], parts[0].count), static_cast<int>(before.of[0] % warp_threads),
        [&](std::ptrdiff_t index) { return static_cast<item>(from[positions.items()[index]]); },
        [&](std::ptrdiff_t index, const item& value) { to[index] = value; });
  }
};

CUB_EXT_DETAIL_END
