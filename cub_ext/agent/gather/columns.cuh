// The for-each problem that gathers the rows of every column of a table.
#pragma once

#include <cub_ext/agent/gather/rows.cuh>
#include <cub_ext/tile/columns.cuh>
#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/warp/warp_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// A block takes `steps` steps, and each moves one tile of one column. A tile has as many rows as the block visits
/// indices at once.
///
/// Steps go through the columns of a tile, whose row numbers are then read once. But if those are scattered, they go
/// through the tiles of a column, so that the caches hold one column at a time.
template <class Rows>
struct gather_columns {
  column_list columns;
  Rows rows;
  int steps;
  const std::int64_t* direct_rows;  ///< If there is one, zero says that the columns that suit clusters have moved.

  CUB_EXT_DEVICE void visit(std::int64_t index) { gather<1>(index); }
  CUB_EXT_DEVICE void visit_together(uninitialized<std::int64_t> (&indices)[for_each_items]) {
    gather<for_each_items>(indices[0].get());
  }

 private:
  template <int Count>
  CUB_EXT_DEVICE void gather(std::uint64_t index) {
    constexpr int tile_rows = Count * for_each_threads;
    const std::int64_t places = rows.size.get();
    const auto tiles = static_cast<unsigned>(divide_up<std::int64_t>(places, tile_rows));
    const std::uint64_t first = index / tile_rows * steps;
    const auto count = static_cast<unsigned>(columns.count);
    if (first >= std::uint64_t{tiles} * count) return;
    const bool by_column = count > 1 && rows.source_size.get() > near_rows && rows.are_scattered();
    const bool was_clustered = direct_rows != nullptr && *direct_rows == 0;
    const unsigned inner_size = by_column ? tiles : count;
    auto outer = static_cast<unsigned>(first / inner_size);
    auto inner = static_cast<unsigned>(first - std::uint64_t{outer} * inner_size);
    std::int64_t sources[Count];
    bool has_sources = false;
#pragma unroll 1
    for (int step = 0; step < steps && outer < (by_column ? count : tiles); ++step) {
      const std::int64_t place = std::int64_t{by_column ? inner : outer} * tile_rows + threadIdx.x - lane_rank();
      const auto remaining = static_cast<int>(smaller<std::int64_t>(places - place, tile_rows));
      Column column = columns[static_cast<int>(by_column ? outer : inner)];
      if (by_column || inner == 0) has_sources = false;
      if (++inner == inner_size) inner = 0, ++outer;
      if (was_clustered && detail::suits_clusters(column, rows.source_size.capacity)) {
        if (column.d_validity_out == nullptr) continue;
        column.item_bytes = 0;
      }
      if (!has_sources) {
        has_sources = true;
        const std::int64_t source_rows = rows.source_size.get();
#pragma unroll
        for (int row = 0; row < Count; ++row)
          sources[row] = Rows::number(rows.at(place + smaller(lane_rank() + row * for_each_threads, remaining - 1)));
#pragma unroll
        for (int row = 0; row < Count; ++row) {
          if (sources[row] >= source_rows) sources[row] = -1;
        }
      }
      move(column, sources, place, remaining);
    }
  }

  /// The warp's rows go to `place`, and to those below it in the block's next rows, of which `remaining` exist. A
  /// negative source gives a null.
  template <int Count>
  static CUB_EXT_DEVICE void move(const Column column, const std::int64_t (&sources)[Count], std::int64_t place,
                                  int remaining) {
    const int lane = lane_rank();
    unsigned validity[Count] = {};
    if (column.d_validity_out != nullptr) {
#pragma unroll
      for (int row = 0; row < Count; ++row) {
        if (sources[row] >= 0)
          validity[row] = detail::validity_byte(column, (column.validity_offset + sources[row]) >> 3);
      }
    }
    detail::with_words(column, lane, [&](auto* in, auto* out, word_cursor cursor) {
      move_items(in, out + place * cursor.stride, cursor, sources, remaining);
    });
    if (column.d_validity_out == nullptr) return;
    unsigned valid = 0;
#pragma unroll
    for (int row = 0; row < Count; ++row) {
      const unsigned votes =
          __ballot_sync(all_lanes, validity[row] >> ((column.validity_offset + sources[row]) & 7) & 1);
      if (lane == row) valid = votes;
    }
    if (lane < Count && lane * for_each_threads < remaining) {
      detail::write_validity(column.d_validity_out + ((place + lane * for_each_threads) >> 5),
                             detail::bits_below(remaining - lane * for_each_threads), valid);
    }
  }

  template <class Word, int Count>
  static CUB_EXT_DEVICE void move_items(const Word* in, Word* out, word_cursor cursor,
                                        const std::int64_t (&sources)[Count], int remaining) {
    constexpr int passes = sizeof(Word) <= 4 ? gather_passes : 1;
    const std::size_t stride = cursor.stride;
#pragma unroll 1
    for (unsigned first = 0; first < cursor.stride; first += passes) {
      Word words[passes][Count] = {};
      word_cursor written = cursor;
#pragma unroll
      for (int pass = 0; pass < passes; ++pass, cursor.advance()) {
#pragma unroll
        for (int row = 0; row < Count && first + pass < cursor.stride; ++row) {
          const std::int64_t source = stride == 1 ? sources[row] : detail::shuffle(sources[row], cursor.item);
          if (source >= 0) words[pass][row] = in[source * stride + cursor.word];
        }
      }
#pragma unroll
      for (int pass = 0; pass < passes; ++pass, written.advance()) {
#pragma unroll
        for (int row = 0; row < Count; ++row) {
          const int item = written.item + row * for_each_threads;
          if (first + pass < cursor.stride && item < remaining) out[item * stride + written.word] = words[pass][row];
        }
      }
    }
  }
};

/// Stores the columns that a kernel's parameters have no room for. A copy from the host could not replay from a graph.
struct store_columns {
  column_list columns;
  Column* out;

  CUB_EXT_DEVICE void visit(std::int64_t index) const { out[index] = columns.first[index]; }
};

CUB_EXT_DETAIL_END
