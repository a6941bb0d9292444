// The plug-ins of a scatter that sorts its items by group, and then reduces segments.
#pragma once

#include <cub_ext/agent/scatter/items.cuh>
#include <cub_ext/agent/segments/problems/reduce_folds.cuh>
#include <cub_ext/core/maybe.cuh>

CUB_EXT_DETAIL_BEGIN

/// The for-each problem that writes the pairs to sort. A skipped item has the key after the last group's.
template <class Items, class Values, class Value>
struct writing_group_pairs {
  Items items;
  Values values;
  unsigned* keys;
  Value* copies;

  struct pair {
    std::int64_t position;
    typename Items::index index;
    Value value;
  };

  CUB_EXT_DEVICE pair read(std::int64_t position) {
    return {position, static_cast<typename Items::index>(items.indices[position]),
            static_cast<Value>(values[position])};
  }

  CUB_EXT_DEVICE void visit(const pair& item) {
    const auto groups = static_cast<unsigned>(items.groups.get());
    keys[item.position] = detail::names_group(item.index, groups) ? static_cast<unsigned>(item.index) : groups;
    ::new (static_cast<void*>(copies + item.position)) Value(item.value);
  }
};

/// A for-each problem of one index. The skipped items are those after the last group's.
template <class Items>
struct writing_sorted_skipped {
  Items items;
  const std::int64_t* offsets;

  CUB_EXT_DEVICE void visit(std::int64_t /*index*/) { *items.skipped = items.size.get() - offsets[items.groups.get()]; }
};

/// The fold that finds, for each column of a group's rows, the first least or greatest item and the row that has it.
template <bool SeeksLeast, class Value, class Output, class Positions>
struct extreme_row_fold {
  struct accumulator {
    std::uint32_t row;
    Value value;
  };

  Output out;
  Positions positions;
  Value limit;  ///< The value of a group without rows.
  first_extreme_value<SeeksLeast> op = {};

  CUB_EXT_DEVICE accumulator lift(accumulator partial, std::int64_t /*row*/) const { return partial; }
  CUB_EXT_DEVICE accumulator lift(const Value& item, std::int64_t row) const {
    return {static_cast<std::uint32_t>(row), item};
  }

  CUB_EXT_DEVICE void put(std::int64_t place, const maybe<accumulator>& total) {
    if constexpr (Output::combines) {
      if (!total.present || !op.beats(total.get().value, out.template held<Value>(place))) return;
    }
    const std::int64_t row = total.present ? std::int64_t{total.get().row} : -1;
    out.where[place] = total.present ? total.get().value : limit;
    positions[place] = static_cast<output_value_of<Positions, std::int64_t>>(row);
  }
};

CUB_EXT_DETAIL_END
