// How an array is cut into tiles along an axis, and where one tile's items lie.
//
// A *slab* is the items of one outer index: `length` rows of `inner` columns. Each of its columns is a line.
#pragma once

#include <cub_ext/core/axis_shape.cuh>
#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// The plan of a call. A tile has whole slabs, or some columns of one slab.
struct axis_tiling {
  AxisShape shape;
  int slabs;
  int rows;  ///< A power of two of stretches, unless it is the whole length.
  int columns;
  int staged_rows;  ///< A reduction may fill its stage several times, with so many rows. They are whole stretches.
  int slab_pitch;   ///< How many items apart a tile's slabs are staged.
  std::int64_t row_tiles;
  std::int64_t column_tiles;
  int team_bits = 0;       ///< If lines have several tiles, 2 to this power of threads wait for each line's nodes.
  int prefetch_items = 0;  ///< How far ahead a tile asks L2 for items, unless that is zero.

  std::int64_t tiles() const { return divide_up<std::int64_t>(shape.outer, slabs) * row_tiles * column_tiles; }
};

/// Divides by one multiplication. That is exact while the dividend is under 2^16, and its product with the divisor
/// under 7 * 2^28.
class small_divisor {
 public:
  CUB_EXT_DEVICE explicit small_divisor(int divisor)
      : reciprocal_(static_cast<unsigned>(quick_quotient(above_2_to_31, static_cast<float>(divisor))) + 1) {}

  CUB_EXT_DEVICE int divide(int dividend) const { return static_cast<int>(__umulhi(2 * dividend, reciprocal_)); }

 private:
  /// By more than the error of the quick division, so that the reciprocal is never too small.
  static constexpr float above_2_to_31 = 0x1.00001p31F;

  unsigned reciprocal_;
};

/// A tile as the pieces that are contiguous both in the array and in the stage.
struct tile_strips {
  std::int64_t first;   ///< Where the first strip begins in the array.
  int count;            ///< How many strips there are.
  int items;            ///< In each.
  std::int64_t stride;  ///< How many items apart they lie in the array.
  int pitch;            ///< The same in the stage.
};

/// One block's part of the array. Tiles are numbered as items are, so a line's earlier tiles have smaller numbers.
struct axis_tile {
  unsigned row_tile;  ///< How many tiles of its lines come before this one.
  bool is_last;       ///< Whether its lines end here.
  std::int64_t first_slab, first_row, first_column;
  int slabs, rows, columns;

  CUB_EXT_DEVICE axis_tile(const axis_tiling& tiling, unsigned number) {
    const auto column_tiles = static_cast<unsigned>(tiling.column_tiles);
    const auto row_tiles = static_cast<unsigned>(tiling.row_tiles);
    const unsigned band = number / column_tiles;
    row_tile = band % row_tiles;
    is_last = row_tile == row_tiles - 1;
    first_slab = std::int64_t{band / row_tiles} * tiling.slabs;
    first_row = std::int64_t{row_tile} * tiling.rows;
    first_column = std::int64_t{number % column_tiles} * tiling.columns;
    slabs = static_cast<int>(smaller<std::int64_t>(tiling.shape.outer - first_slab, tiling.slabs));
    rows = static_cast<int>(smaller<std::int64_t>(tiling.shape.length - first_row, tiling.rows));
    columns = static_cast<int>(smaller<std::int64_t>(tiling.shape.inner - first_column, tiling.columns));
  }

  /// The part that fills the stage from its row `begin` on.
  CUB_EXT_DEVICE axis_tile fill_from(const axis_tiling& tiling, int begin) const {
    axis_tile part = *this;
    part.first_row += begin;
    part.rows = smaller(rows - begin, tiling.staged_rows);
    return part;
  }

  CUB_EXT_DEVICE int lines() const { return slabs * columns; }

  CUB_EXT_DEVICE std::int64_t first_item(const AxisShape& shape) const {
    return (first_slab * shape.length + first_row) * shape.inner + first_column;
  }

  /// The number of its first line in the array. Its other lines follow that one.
  CUB_EXT_DEVICE std::int64_t first_line(const axis_tiling& tiling) const {
    return first_slab * tiling.shape.inner + first_column;
  }

  /// Whether the array goes on for at least `margin` items before and after each of its strips.
  CUB_EXT_DEVICE bool has_margins(const axis_tiling& tiling, int margin) const {
    const AxisShape& shape = tiling.shape;
    const std::int64_t first = first_item(shape);
    const std::int64_t end = first + (slabs * rows - 1) * shape.inner + columns;
    return first >= margin && end + margin <= shape.outer * shape.length * shape.inner;
  }

  CUB_EXT_DEVICE tile_strips strips(const axis_tiling& tiling) const {
    const std::int64_t first = first_item(tiling.shape);
    if (tiling.column_tiles > 1) return {first, rows, columns, tiling.shape.inner, columns};
    const int slab_items = rows * columns;
    if (tiling.slab_pitch != slab_items) return {first, slabs, slab_items, slab_items, tiling.slab_pitch};
    return {first, 1, slabs * slab_items, 0, 0};
  }
};

/// The items of a line that one thread takes in order.
struct line_stretch {
  int line;   ///< Among the tile's.
  int index;  ///< Among that line's stretches in the tile.
  int start;  ///< Where its first item is staged. The others follow at steps of the tile's columns.
  int items;
};

/// Calls `visit(stretch)` for the stretches of a tile that are this thread's. Neighbouring threads have neighbouring
/// columns.
template <int StretchItems, int Threads, class Visit>
CUB_EXT_DEVICE void for_each_stretch(const axis_tiling& tiling, const axis_tile& tile, Visit visit) {
  const int depth = divide_up(tile.rows, StretchItems);
  const small_divisor by_columns(tile.columns);
  const small_divisor by_depth(depth);
#pragma unroll 1
  for (auto number = static_cast<int>(threadIdx.x); number < tile.lines() * depth; number += Threads) {
    const int band = by_columns.divide(number);
    const int column = number - band * tile.columns;
    const int slab = by_depth.divide(band);
    const int index = band - slab * depth;
    const int row = index * StretchItems;
    const int start = slab * tiling.slab_pitch + row * tile.columns + column;
    visit(line_stretch{slab * tile.columns + column, index, start, smaller(tile.rows - row, StretchItems)});
  }
}

CUB_EXT_DETAIL_END
