// What the library needs to know about iterators and operators.
#pragma once

#include <thrust/type_traits/unwrap_contiguous_iterator.h>

#include <cuda/std/iterator>
#include <cuda/std/type_traits>

#include <cub_ext/util/basics.cuh>

namespace cub_ext::detail {

template <class It>
using value_of = std::remove_cv_t<typename cuda::std::iterator_traits<It>::value_type>;

/// Whether `It` is a plain pointer to `T`, so that its items can move as bytes.
template <class It, class T>
inline constexpr bool points_to = std::is_same_v<It, T*> || std::is_same_v<It, const T*>;

/// Turns a contiguous iterator, such as a `device_vector`'s, into a pointer. Others pass through.
template <class It>
auto unwrap(It iterator) {
  return thrust::try_unwrap_contiguous_iterator(iterator);
}

template <class It>
auto unwrap_input(It iterator) {
  static_assert(!std::is_void_v<value_of<It>>, "an input must be a readable iterator, but its value type is void");
  return unwrap(iterator);
}

/// Thrust's discard iterator has a value type that is empty, and can be made from anything.
template <class T>
constexpr bool is_placeholder() {
  struct anything {};
  if constexpr (std::is_void_v<T>) {
    return true;
  } else {
    return std::is_empty_v<T> && std::is_assignable_v<T&, anything>;
  }
}

/// The value type of an output iterator, or `Fallback` if it has no real one.
template <class It, class Fallback>
using output_value_of = std::conditional_t<is_placeholder<value_of<It>>(), Fallback, value_of<It>>;

template <class Function, class... Arguments>
using result_of = std::decay_t<cuda::std::invoke_result_t<Function&, Arguments...>>;

}  // namespace cub_ext::detail
