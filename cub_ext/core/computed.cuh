// An input whose items are a function of their indices. Thrust's iterators would double a call's compile time.
#pragma once

#include <cub_ext/core/iterators.cuh>

CUB_EXT_DETAIL_BEGIN

template <class T, class Function>
struct computed {
  using value_type = T;

  mutable Function function;
  std::int64_t first = 0;

  CUB_EXT_DEVICE T operator[](std::int64_t index) const { return function(first + index); }
  CUB_EXT_HOST_DEVICE computed operator+(std::int64_t steps) const { return {function, first + steps}; }
};

template <class It>
inline constexpr bool is_computed = false;
template <class T, class Function>
inline constexpr bool is_computed<computed<T, Function>> = true;

template <class T>
struct own_index {
  CUB_EXT_DEVICE T operator()(std::int64_t index) const { return static_cast<T>(index); }
};

/// Also a generator, which is given no index.
template <class T>
struct same_value {
  T value;
  CUB_EXT_DEVICE T operator()(std::int64_t /*index*/ = 0) const { return value; }
};

struct no_offset {
  CUB_EXT_DEVICE int operator()(std::int64_t /*index*/) const { return 0; }
};

struct multiple_of {
  std::int64_t step;
  CUB_EXT_DEVICE std::int64_t operator()(std::int64_t index) const { return index * step; }
};

/// 0, 1, 2 and so on.
template <class T>
using indices = computed<T, own_index<T>>;

CUB_EXT_DETAIL_END
