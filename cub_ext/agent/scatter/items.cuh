// A scatter's indices and outputs, as the kernels take them.
#pragma once

#include <cub_ext/core/arguments.cuh>

CUB_EXT_DETAIL_BEGIN

/// The most groups of a call. A group's number is `unsigned`, with room for numbers that stand for no group.
inline constexpr std::int64_t most_scatter_groups = INT32_MAX;

template <class Index>
CUB_EXT_DEVICE bool names_group(Index index, unsigned groups) {
  // A negative index becomes a number past all groups.
  return static_cast<std::conditional_t<sizeof(Index) <= 4, std::uint32_t, std::uint64_t>>(index) < groups;
}

/// In the place of the count of skipped items, if the caller did not ask for it.
struct no_skipped_count {};

template <class Indices, class Skipped, class Size, class Groups>
struct group_indices {
  using index = value_of<Indices>;
  static constexpr bool counts_skipped = !std::is_same_v<Skipped, no_skipped_count>;

  Indices indices;
  Skipped skipped;
  Size size;
  Groups groups;

  bool are_valid() const {
    return size.capacity >= 0 && groups.capacity >= 0 && groups.capacity <= most_scatter_groups;
  }
};

/// If it `Combines`, a group's result starts from what its output holds, and a group without items is not written.
template <class Out, bool Combines>
struct group_output {
  using iterator = Out;
  static constexpr bool combines = Combines;

  Out where;

  template <class T>
  CUB_EXT_DEVICE T held(std::int64_t place) {
    const value_of<Out> item = where[place];
    return static_cast<T>(item);
  }
};

CUB_EXT_DETAIL_END
