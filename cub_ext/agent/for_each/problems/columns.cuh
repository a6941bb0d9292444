// Gathers the rows of every column of a table.
#pragma once

#include <cub_ext/agent/for_each/tuning.cuh>
#include <cub_ext/core/iterators.cuh>
#include <cub_ext/tile/columns.cuh>

CUB_EXT_DETAIL_BEGIN

/// Runs on `whole_warps_of` its size, since a warp votes on each word of a mask.
template <class Rows, class Size, class SourceSize>
struct gather_columns {
  static_assert(std::is_integral_v<value_of<Rows>> && sizeof(value_of<Rows>) <= 8,
                "row numbers must be integers of at most 64 bits");

  struct gathered_row {
    std::int64_t place;
    std::int64_t source;  ///< Negative if there is no such row.
  };

  column_list columns;
  Rows rows;
  Size size;
  SourceSize source_size;

  CUB_EXT_DEVICE gathered_row read(std::int64_t place) {
    if (place >= size.get()) return {-1, -1};
    const value_of<Rows> number = rows[place];
    const auto row = static_cast<std::int64_t>(number);
    return {place, row < source_size.get() ? row : -1};
  }

  CUB_EXT_DEVICE void visit(gathered_row row) const {
    uninitialized<gathered_row> alone[1];
    alone[0].set(row);
    gather(alone);
  }

  CUB_EXT_DEVICE void visit_together(uninitialized<gathered_row> (&together)[for_each_items]) const {
    gather(together);
  }

 private:
  template <int Count>
  CUB_EXT_DEVICE void gather(const uninitialized<gathered_row> (&own)[Count]) const {
#pragma unroll 1
    for (int index = 0; index < columns.count; ++index) {
      const Column column = columns[index];
      detail::for_each_word(column, [&](auto* from, auto* to, std::size_t stride) {
        std::remove_pointer_t<decltype(to)> items[Count] = {};
#pragma unroll
        for (int row = 0; row < Count; ++row) {
          if (own[row].get().source >= 0) items[row] = from[own[row].get().source * stride];
        }
#pragma unroll
        for (int row = 0; row < Count; ++row) {
          if (own[row].get().place >= 0) to[own[row].get().place * stride] = items[row];
        }
      });
      if (column.d_validity_out == nullptr) continue;
      bool valid[Count];
#pragma unroll
      for (int row = 0; row < Count; ++row)
        valid[row] = own[row].get().source >= 0 && detail::is_valid(column, own[row].get().source);
#pragma unroll
      for (int row = 0; row < Count; ++row) {
        const std::int64_t place = own[row].get().place;
        detail::write_validity(column.d_validity_out + place / warp_threads, lane_id(), place >= 0, valid[row]);
      }
    }
  }
};

/// Stores the columns that a kernel's parameters have no room for. A copy from the host could not replay from a graph.
struct store_columns {
  column_list columns;
  Column* out;

  CUB_EXT_DEVICE std::int64_t read(std::int64_t index) const { return index; }
  CUB_EXT_DEVICE void visit(std::int64_t index) const { out[index] = columns.first[index]; }
};

CUB_EXT_DETAIL_END
