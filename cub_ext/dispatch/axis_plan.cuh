// Cuts an array into the tiles of a scan or a reduction along an axis. No result depends on how.
#pragma once

#include <cub_ext/agent/axes/tiling.cuh>
#include <cub_ext/agent/axes/tuning.cuh>

CUB_EXT_DETAIL_BEGIN

/// What a call's types take of a tile's shared memory.
struct axis_costs {
  int item_bytes;
  int staged_bytes;  ///< For an item and its result.
  int accumulator_bytes;
  int stretch_items;

  std::int64_t stretches_in(std::int64_t rows) const { return divide_up<std::int64_t>(rows, stretch_items); }
  int stretch_bytes() const { return stretch_items * staged_bytes + accumulator_bytes; }

  /// A line of one stretch has no tree.
  std::int64_t line_bytes(std::int64_t length) const {
    return length * staged_bytes + (length > stretch_items ? stretches_in(length) * accumulator_bytes : 0);
  }
};

/// For a positive number.
inline int round_down_to_power_of_two(int number) {
  int power = 1;
  while (2 * power <= number) power *= 2;
  return power;
}

/// The items between staged slabs. Without them, a warp that reads many small slabs of an even number of vectors would
/// meet only a few banks.
inline int slab_padding(const AxisShape& shape, const axis_costs& costs) {
  constexpr int half_of_the_banks = 64;
  const bool is_even = shape.length * shape.inner * costs.item_bytes % (2 * vector_bytes) == 0;
  const bool is_narrow = costs.stretches_in(shape.length) * shape.inner * costs.item_bytes < half_of_the_banks;
  return shape.length > 1 && is_even && is_narrow ? vector_bytes / costs.item_bytes : 0;
}

/// Tiles of so many rows and columns of one slab.
inline axis_tiling tiles_within_slabs(const AxisShape& shape, int rows, int columns) {
  const auto row_tiles = divide_up<std::int64_t>(shape.length, rows);
  const auto column_tiles = divide_up<std::int64_t>(shape.inner, columns);
  axis_tiling tiling{shape, 1, rows, columns, rows * columns, row_tiles, column_tiles};
  while ((2 << tiling.team_bits) <= smaller(axis_threads / columns, warp_threads)) ++tiling.team_bits;
  return tiling;
}

/// For a valid shape that has items. Tiles take whole slabs if they can, or else whole lines, since they then wait for
/// no other tile.
inline axis_tiling plan_axis(const AxisShape& shape, const axis_costs& costs) {
  const int whole_lines =
      shape.length > axis_tile_bytes ? 0 : static_cast<int>(axis_tile_bytes / costs.line_bytes(shape.length));
  if (whole_lines >= shape.inner) {
    const auto rows = static_cast<int>(shape.length);
    const auto columns = static_cast<int>(shape.inner);
    const int padding = slab_padding(shape, costs);
    const std::int64_t slab_bytes = columns * costs.line_bytes(rows) + padding * costs.staged_bytes;
    const auto slabs = static_cast<int>(clamp<std::int64_t>(axis_tile_bytes / slab_bytes, 1, shape.outer));
    return {shape, slabs, rows, columns, rows * columns + padding, 1, 1};
  }

  const int most_stretches = axis_tile_bytes / costs.stretch_bytes();
  const int usual_columns = round_down_to_power_of_two(most_stretches / axis_tile_depth);
  const int fewest_columns = divide_up(usual_columns, 2);
  if (whole_lines >= fewest_columns)
    return tiles_within_slabs(shape, static_cast<int>(shape.length), whole_lines - whole_lines % fewest_columns);

  // A tile that has all the columns is one strip.
  const int columns = shape.inner < 2 * usual_columns ? static_cast<int>(shape.inner) : usual_columns;
  const int stretches = round_down_to_power_of_two(chained_tile_bytes / costs.stretch_bytes() / columns);
  const auto rows = static_cast<int>(smaller<std::int64_t>(stretches * costs.stretch_items, shape.length));
  axis_tiling tiling = tiles_within_slabs(shape, rows, columns);
  const std::int64_t band_items = rows * shape.inner;
  if (axis_prefetch_bytes > 0 && band_items * costs.item_bytes <= most_prefetched_band_bytes)
    tiling.prefetch_items = larger(static_cast<int>(band_items), axis_prefetch_bytes / costs.item_bytes);
  return tiling;
}

CUB_EXT_DETAIL_END
