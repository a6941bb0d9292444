// The plug-ins of a scatter that sorts its items by group, and then reduces segments.
#pragma once

#include <cub_ext/agent/scatter/items.cuh>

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

CUB_EXT_DETAIL_END
