// The small steps, inputs and outputs of a grouping.
#pragma once

#include <cub_ext/agent/keys/codes.cuh>
#include <cub_ext/agent/keys/collect.cuh>
#include <cub_ext/agent/scatter/results.cuh>

CUB_EXT_DETAIL_BEGIN

// ---- After a sort.

/// The step that ends the last group, so that `starts` are the offsets of segments.
struct closing_starts {
  std::uint32_t* starts;
  const group_control* control;

  CUB_EXT_DEVICE std::int64_t read(std::int64_t /*index*/) const { return control->sorted_groups; }
  CUB_EXT_DEVICE void visit(std::int64_t /*index*/, std::int64_t groups) const {
    starts[groups] = static_cast<std::uint32_t>(control->sorted_rows);
  }
};

struct length_at {
  const std::uint32_t* starts;

  CUB_EXT_DEVICE std::int64_t operator()(std::int64_t group) const { return starts[group + 1] - starts[group]; }
};

/// 1 where a group other than the first starts. Its running sum is the group's number.
template <class Code>
struct later_start_at {
  const Code* codes;

  CUB_EXT_DEVICE std::uint32_t operator()(std::int64_t position) const {
    return position > 0 && codes[position - 1] < codes[position] ? 1 : 0;
  }
};

/// A column in the sorted order.
template <class Values>
struct value_of_sorted_row {
  Values values;
  const std::uint32_t* rows;

  CUB_EXT_DEVICE value_of<Values> operator()(std::int64_t position) { return values[rows[position]]; }
};

/// Takes an item for each sorted position to the row that it came from.
template <class Out>
struct unsorting_writer {
  Out out;
  const std::uint32_t* rows;

  CUB_EXT_DEVICE void operator()(std::int64_t position, std::uint32_t item) { out[rows[position]] = item; }
};

/// The items of an input, as another type.
template <class T, class In>
struct converted_at {
  In in;

  CUB_EXT_DEVICE T operator()(std::int64_t row) {
    const value_of<In> item = in[row];
    return static_cast<T>(item);
  }
};

/// A segment's least or greatest number, by the same rule as a scatter's.
template <class Number, bool SeeksLeast, class Out>
struct segment_merit {
  using merits = merit_of<Number, SeeksLeast>;
  using accumulator = typename merits::word;

  struct better {
    CUB_EXT_DEVICE accumulator operator()(accumulator a, accumulator b) const { return larger(a, b); }
  };

  Out out;
  better op = {};

  template <class Item>
  CUB_EXT_DEVICE accumulator lift(const Item& item, std::int64_t /*rank*/) const {
    return merits::of(static_cast<Number>(item));
  }

  CUB_EXT_DEVICE void put(std::int64_t segment, const maybe<accumulator>& total) {
    out[segment] = merits::number_with(total.get());
  }
};

// ---- After a table.

/// What an index of distinct codes answers: a code's position.
struct own_position {
  template <class Code>
  CUB_EXT_DEVICE std::uint32_t note_run(const Code* /*sorted*/, std::int64_t first, std::int64_t /*size*/) const {
    return at(first);
  }

  CUB_EXT_DEVICE std::uint32_t at(std::int64_t position) const { return static_cast<std::uint32_t>(position); }
};

/// The size of a scatter that runs only if there are more than `fewest` groups, and at most `most`.
struct rows_in_tier {
  static constexpr bool is_on_device = true;
  std::int64_t capacity;
  const group_control* control;
  std::int64_t fewest, most;

  CUB_EXT_DEVICE std::int64_t get() const {
    return fewest < control->tabled_groups && control->tabled_groups <= most ? control->tabled_rows : 0;
  }
};

template <class Totals>
struct clearing_groups {
  Totals totals;

  CUB_EXT_DEVICE unsigned read(std::int64_t group) const { return static_cast<unsigned>(group); }
  CUB_EXT_DEVICE void visit(std::int64_t /*index*/, unsigned group) const { totals.clear(group); }
};

template <class Totals, class Results>
struct writing_groups {
  Totals totals;
  Results results;

  CUB_EXT_DEVICE unsigned read(std::int64_t group) const { return static_cast<unsigned>(group); }
  CUB_EXT_DEVICE void visit(std::int64_t /*index*/, unsigned group) { results.put(group, totals.get(group)); }
};

// ---- After either.

template <class Count>
struct writing_group_count {
  Count count;
  const group_control* control;

  CUB_EXT_DEVICE std::int64_t read(std::int64_t /*index*/) const {
    return control->sorted_groups + control->tabled_groups;
  }
  CUB_EXT_DEVICE void visit(std::int64_t /*index*/, std::int64_t groups) { count.put(groups); }
};

CUB_EXT_DETAIL_END
