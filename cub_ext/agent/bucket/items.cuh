// What the pass needs of the items that it holds: one tile in registers while that is counted, and the tile before it,
// in order, in shared memory.
//
// `indexed_items` holds the items of any problem. Another type is only for a problem that can do with less.
#pragma once

#include <cub_ext/agent/bucket/contract.cuh>
#include <cub_ext/agent/bucket/lookback.cuh>
#include <cub_ext/tile/block_steps.cuh>
#include <cub_ext/tile/shared_carver.cuh>

CUB_EXT_DETAIL_BEGIN

/// In shared memory, a tile's buckets lie in the order of their *labels*.
///
/// Each ordered item has a 32-bit *handle*, with its label in the top bits. Without their `unordered_bits`, the
/// handles of a tile that is in stable order never fall.
template <class Items>
struct items_contract {
  /// Constants: the block's threads and the most rows of a tile, and the threads for `__launch_bounds__`.
  CUB_EXT_REQUIRE_MEMBER(Items, scatter_budget, budget);
  CUB_EXT_REQUIRE_MEMBER(Items, int, bounded_threads);
  /// A constant: the size of the narrowest item that is written.
  CUB_EXT_REQUIRE_MEMBER(Items, int, narrowest_bytes);
  /// A constant: the label of the places in a warp's rows that have no item. No item has a later one.
  CUB_EXT_REQUIRE_MEMBER(Items, int, padding_label);
  /// A constant: whether labels differ from their buckets. See `label_of`.
  CUB_EXT_REQUIRE_MEMBER(Items, bool, scrambles);
  /// Its shared memory, made of a `shared_carver` and the number of a tile's places.
  CUB_EXT_REQUIRE_TYPE(Items, stage);
  CUB_EXT_REQUIRE_MEMBER(Items, unsigned, unordered_bits);

  static const scatter_tile tile;
  static const thread_rows own;
  static const int row, rows, place;
  static const unsigned handle;

  /// One thread calls this shortly before a tile is loaded. It may ask L2 for the items.
  CUB_EXT_REQUIRE_MEMBER(Items, void, prefetch(tile));
  /// Starts to load a tile. It returns a function that loads one row, into the registers of a row that has been `put`.
  CUB_EXT_REQUIRE_MEMBER(Items, void, start_loads(tile, own));
  /// Comes when all rows are loaded.
  CUB_EXT_REQUIRE_MEMBER(Items, void, find_buckets(tile, own, rows));
  CUB_EXT_REQUIRE_MEMBER(Items, unsigned, label_of_row(row));
  CUB_EXT_REQUIRE_MEMBER(Items, unsigned, label_of_handle(handle));
  /// Comes between counting and ordering. Without it, the compiler would keep a register for every row's bucket.
  CUB_EXT_REQUIRE_MEMBER(Items, void, forget_buckets());
  /// Puts a row's item at a place of the ordered tile, and returns its handle.
  CUB_EXT_REQUIRE_MEMBER(Items, unsigned, put(row, own, place));
  /// Returns a writer that stands at a place of the ordered tile. Its `write(offset, handle, shift)` stores the item
  /// `offset` places on, at the position that is `shift` beyond that item's place. Its `advance(places)` moves it on.
  CUB_EXT_REQUIRE_MEMBER(Items, void, writer_at(tile.begin, place));
};

/// The labels of the buckets in those bytes of a word that have a one in `bytes`. It also turns labels into buckets.
///
/// A bucket's top three bits decide which of its low three are flipped, and a byte of ones stays as it is. Otherwise
/// the buckets of regular keys, such as every eighth, would share a few banks for their counters and for their places.
template <class Items>
CUB_EXT_DEVICE unsigned label_of(unsigned buckets, unsigned bytes = 1) {
  return Items::scrambles ? buckets ^ (~(buckets >> 5) & 7 * bytes) : buckets;
}

/// One instruction, which the compiler does not merge into the arithmetic around it.
CUB_EXT_DEVICE unsigned top_byte(unsigned word) { return __byte_perm(word, 0, 0x4443); }

/// Calls `body(first, last)` for each batch of rows up to `rows`, which is one less than a multiple of `row_batch`. A
/// branch around each row would cost as much as its work.
template <int MostRows, class Body>
CUB_EXT_DEVICE void for_each_batch(int rows, Body body) {
#pragma unroll
  for (int last = row_batch - 1; last <= MostRows; last += row_batch) {
    if (last > rows) break;
    body(larger(last - row_batch, 0), last);
  }
}

template <int MostRows, class Body>
CUB_EXT_DEVICE void for_each_row(int rows, Body body) {
  detail::for_each_batch<MostRows>(rows, [&](int first, int last) {
#pragma unroll
    for (int step = 0; step < row_batch; ++step) {
      if (first + step < last) body(first + step);
    }
  });
}

CUB_EXT_DETAIL_END
