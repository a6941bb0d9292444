// What a tile must have for one block to sort it.
#pragma once

#include <cub_ext/agent/tile_sort/layout.cuh>
#include <cub_ext/core/contract.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Tile>
struct tile_contract {
  /// A `tile_sort_layout`.
  CUB_EXT_REQUIRE_TYPE(Tile, layout);
  CUB_EXT_REQUIRE_MEMBER(Tile, typename Tile::layout, memory);
  /// From one to `layout::items` for each thread of the block.
  CUB_EXT_REQUIRE_MEMBER(Tile, int, count);
  /// A sort's order. Only one that `is_numeric` is used, to project keys.
  CUB_EXT_REQUIRE_MEMBER(Tile, void, order());
  /// Whether `memory.pack` is filled in. A place of a pack never changes its segment.
  CUB_EXT_REQUIRE_MEMBER(Tile, bool, is_pack());
  /// Whether `write` asks where keys came from.
  CUB_EXT_REQUIRE_MEMBER(Tile, bool, needs_indices());

  using held = typename Tile::layout::held;
  struct key_reader {
    CUB_EXT_DEVICE held operator()(int place) const;
  };
  struct index_reader {
    CUB_EXT_DEVICE int operator()(int place) const;
  };
  static const thread_rows own;
  static held later, earlier;
  static const int place, rank, threads;
  static const key_reader key_at;
  static const index_reader index_at;

  /// Each thread calls this first. Its own keys must then be in `memory.keys`. Values need be there only after
  /// `finish_staging`.
  CUB_EXT_REQUIRE_MEMBER(Tile, void, load(own));
  /// Whether the `later` of two keys goes before the `earlier`. Their places follow.
  CUB_EXT_REQUIRE_MEMBER(Tile, bool, operator()(later, earlier, place, place));
  /// So many `threads` write the sorted places from one up to another. A place has `key_at(place)`, which came from
  /// `index_at(place)`. A tile may be written in parts.
  CUB_EXT_REQUIRE_MEMBER(Tile, void, write(place, place, rank, threads, key_at, index_at));
};

CUB_EXT_DETAIL_END
