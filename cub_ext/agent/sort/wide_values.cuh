// For-each problems around a radix sort whose values are too wide to stage. Positions go through the sort in their
// place, and each value then moves once or twice, not once for each pass.
#pragma once

#include <cub_ext/agent/sort/finish_tile.cuh>

CUB_EXT_DETAIL_BEGIN

/// The keys' spare buffer must be able to hold the positions at the end.
template <class Problem, class Value = typename Problem::value, class Key = typename Problem::key>
inline constexpr bool gathers_values =
    Problem::has_values && finish_layout<Problem, no_segments>::spreads && !is_staged<Value> && moves_as_bytes<Value> &&
    alignof(Key) >= alignof(std::uint32_t);

struct numbering {
  std::uint32_t* positions;

  CUB_EXT_DEVICE void visit(std::int64_t index) const { positions[index] = static_cast<std::uint32_t>(index); }
};

struct copying_positions {
  const std::uint32_t* from;
  std::uint32_t* to;

  CUB_EXT_DEVICE void visit(std::int64_t index) const { to[index] = from[index]; }
};

/// Moves a column's items between two buffers: from the `positions`, or if those are null, in their order.
template <class Column>
struct moving_values {
  Column column;
  column_buffer from, to;
  const std::uint32_t* positions;

  CUB_EXT_DEVICE void visit(std::int64_t index) {
    const std::int64_t source = positions == nullptr ? index : positions[index];
    detail::view_of(column, to).write(index, detail::view_of(column, from)[source]);
  }
};

CUB_EXT_DETAIL_END
