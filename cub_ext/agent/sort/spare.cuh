// For-each problems that construct and destroy the items of a sort's spare buffer.
#pragma once

#include <cub_ext/agent/sort/problem.cuh>

CUB_EXT_DETAIL_BEGIN

/// Copies the items in `from` to the spare buffer. With an `exemplar`, every copy is of the item at that position.
template <class Problem>
struct filling_spare {
  Problem problem;
  column_buffer from;
  const unsigned long long* exemplar = nullptr;

  CUB_EXT_DEVICE void visit(std::int64_t index) {
    const std::int64_t source = exemplar == nullptr ? index : static_cast<std::int64_t>(*exemplar);
    construct(problem.keys, index, source);
    if constexpr (Problem::has_values) construct(problem.values, index, source);
  }

 private:
  template <class Column, class Item = typename Column::item>
  CUB_EXT_DEVICE void construct(Column& column, std::int64_t index, std::int64_t source) const {
    if constexpr (moves_as_bytes<Item>) {
      detail::view_of(column, column_buffer::spare).write(index, detail::view_of(column, from)[source]);
    } else {
      ::new (static_cast<void*>(column.spare + index)) Item(detail::view_of(column, from)[source]);
    }
  }
};

template <class Problem>
struct emptying_spare {
  using key = typename Problem::key;
  using value = typename Problem::value;
  static constexpr bool is_needed = needs_objects_in_spare<key> || needs_objects_in_spare<value>;

  Problem problem;

  CUB_EXT_DEVICE void visit(std::int64_t index) const {
    if constexpr (needs_objects_in_spare<key>) problem.keys.spare[index].~key();
    if constexpr (needs_objects_in_spare<value>) problem.values.spare[index].~value();
  }
};

CUB_EXT_DETAIL_END
