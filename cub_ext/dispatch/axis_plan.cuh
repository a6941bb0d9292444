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
  bool keeps_items;  ///< A scan needs a tile's items again once it has its prefix. A reduction does not.

  std::int64_t stretches_in(std::int64_t rows) const { return divide_up<std::int64_t>(rows, stretch_items); }
  int stretch_bytes() const { return stretch_items * staged_bytes + accumulator_bytes; }

  /// A line of one stretch has no tree.
  std::int64_t line_bytes(std::int64_t length) const {
    return length * staged_bytes + (length > stretch_items ? stretches_in(length) * accumulator_bytes : 0);
  }
};

/// At least one.
inline int round_down_to_power_of_two(int number) { return 1 << detail::bit_width(larger(number, 1) / 2); }

/// The items between staged slabs. Without them, a warp that reads many small slabs of an even number of vectors would
/// meet only a few banks.
inline int slab_padding(const AxisShape& shape, const axis_costs& costs) {
  constexpr int half_of_the_banks = 64;
  const bool is_even = shape.length * shape.inner * costs.item_bytes % (2 * vector_bytes) == 0;
  const bool is_narrow = costs.stretches_in(shape.length) * shape.inner * costs.item_bytes < half_of_the_banks;
  return shape.length > 1 && is_even && is_narrow ? vector_bytes / costs.item_bytes : 0;
}

/// Tiles of as many whole slabs as fit, at least one.
inline axis_tiling tiles_of_slabs(const AxisShape& shape, const axis_costs& costs) {
  const auto rows = static_cast<int>(shape.length);
  const auto columns = static_cast<int>(shape.inner);
  const int padding = slab_padding(shape, costs);
  const std::int64_t slab_bytes = columns * costs.line_bytes(rows) + padding * costs.staged_bytes;
  const auto slabs = static_cast<int>(clamp<std::int64_t>(axis_tile_bytes / slab_bytes, 1, shape.outer));
  return {shape, slabs, rows, columns, rows, rows * columns + padding, 1, 1};
}

/// Tiles of so many rows and columns of one slab.
inline axis_tiling tiles_within_slabs(const AxisShape& shape, int rows, int columns, int staged_rows) {
  const auto row_tiles = divide_up<std::int64_t>(shape.length, rows);
  const auto column_tiles = divide_up<std::int64_t>(shape.inner, columns);
  return {shape, 1, rows, columns, staged_rows, staged_rows * columns, row_tiles, column_tiles};
}

/// The columns of a tile of long lines whose strips should have so many bytes.
inline int columns_for(int strip_bytes, const axis_costs& costs) {
  const int fitting = axis_tile_bytes / (fewest_tile_stretches * costs.stretch_bytes());
  return round_down_to_power_of_two(smaller(smaller(strip_bytes / costs.item_bytes, fitting), most_usual_columns));
}

/// A narrow array is cut evenly, in whole vectors, so that no tile is left nearly empty.
inline int columns_of_long_lines(std::int64_t inner, const axis_costs& costs) {
  const int usual = columns_for(usual_strip_bytes, costs);
  if (inner >= 4 * usual)
    return inner * costs.item_bytes % strip_boundary_bytes == 0 ? usual : columns_for(2 * usual_strip_bytes, costs);
  const auto width = static_cast<int>(inner);
  if (width < 2 * usual) return width;
  return round_up(divide_up(width, width / usual), clamp(vector_bytes / costs.item_bytes, 1, usual));
}

/// How often a tile may fill its stage with `staged` stretches of each line. Each fill makes its trees larger.
inline int most_fills_of(const AxisShape& shape, const axis_costs& costs, int staged, int columns) {
  if (costs.keeps_items) return 1;
  constexpr int spare_bytes = (max_shared_bytes - chained_tile_bytes) / 2;
  const int fitting = 1 + spare_bytes / (staged * columns * costs.accumulator_bytes);
  const bool may_be_whole = costs.stretches_in(shape.length) <= most_fills_for_whole_lines * staged;
  return round_down_to_power_of_two(smaller(may_be_whole ? most_fills_for_whole_lines : chained_fills, fitting));
}

inline int team_bits_for(int columns, const axis_costs& costs) {
  const int node_bytes = 2 * round_up(costs.accumulator_bytes, 4);
  const int wanted = clamp(group_node_bytes / (columns * node_bytes), smallest_team, warp_threads);
  return detail::bit_width(smaller(wanted, axis_threads / columns) / 2);
}

/// Tiles of lines that do not fit in the stage.
inline axis_tiling tiles_of_long_lines(const AxisShape& shape, const axis_costs& costs) {
  const int columns = columns_of_long_lines(shape.inner, costs);
  const int staged = round_down_to_power_of_two(chained_tile_bytes / (columns * costs.stretch_bytes()));
  const int most_rows = most_fills_of(shape, costs, staged, columns) * staged * costs.stretch_items;
  const auto rows = static_cast<int>(smaller<std::int64_t>(most_rows, shape.length));
  const auto stretches = static_cast<int>(costs.stretches_in(rows));
  const int even_fill = divide_up(stretches, divide_up(stretches, staged)) * costs.stretch_items;
  axis_tiling tiling = tiles_within_slabs(shape, rows, columns, smaller(even_fill, rows));
  tiling.team_bits = team_bits_for(columns, costs);
  if (costs.keeps_items && shape.inner <= most_prefetched_bytes / (rows * costs.item_bytes))
    tiling.prefetch_items = larger(static_cast<int>(rows * shape.inner), axis_prefetch_bytes / costs.item_bytes);
  return tiling;
}

/// For a valid shape that has items. Tiles take whole slabs if they can, or else whole lines, since they then wait for
/// no other tile. To that end a scan accepts strips of half the usual width.
inline axis_tiling plan_axis(const AxisShape& shape, const axis_costs& costs) {
  const std::int64_t line_bytes = costs.line_bytes(smaller<std::int64_t>(shape.length, axis_tile_bytes + 1));
  const auto whole_lines = static_cast<int>(axis_tile_bytes / line_bytes);
  if (whole_lines >= shape.inner) return tiles_of_slabs(shape, costs);
  const int fewest_columns = divide_up(columns_for(usual_strip_bytes, costs), costs.keeps_items ? 2 : 1);
  if (whole_lines < fewest_columns) return tiles_of_long_lines(shape, costs);
  const auto rows = static_cast<int>(shape.length);
  return tiles_within_slabs(shape, rows, whole_lines - whole_lines % fewest_columns, rows);
}

CUB_EXT_DETAIL_END
