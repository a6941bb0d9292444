// The two sorted inputs of a merge or a set operation, and the values that travel with their keys.
#pragma once

#include <cub_ext/core/may_read_memory.cuh>
#include <cub_ext/core/no_values.cuh>
#include <cub_ext/core/operators.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/tile/merge_path.cuh>

CUB_EXT_DETAIL_BEGIN

template <class FirstSize, class SecondSize>
struct two_sizes {
  static constexpr bool is_on_device = FirstSize::is_on_device || SecondSize::is_on_device;
  FirstSize first;
  SecondSize second;
  std::int64_t capacity;

  CUB_EXT_DEVICE split<std::int64_t> each() const { return {first.get(), second.get()}; }
  CUB_EXT_DEVICE std::int64_t get() const { return each().sum(); }
};

template <class First, class Second, class Less, class Sizes>
struct sorted_inputs {
  using key = value_of<First>;
  static constexpr bool looks_up = may_read_memory<First, Second, key, Less>;

  First first;
  Second second;
  Less less;
  Sizes size;

  CUB_EXT_DEVICE sorted_ranges<std::int64_t, First, Second, Less> ranges() {
    return {first, second, size.each(), less};
  }
};

/// The values that travel with the keys of a merge or a set operation. They have the type of the first input's.
template <class First, class Second, class Out>
struct paired_values {
  using value = value_of<First>;

  First first;
  Second second;
  Out out;
};

CUB_EXT_DETAIL_END
