// What the library needs to know about iterators. Any of Thrust's iterator headers would double a call's compile time.
#pragma once

#include <thrust/version.h>

#include <iterator>

#include <cub_ext/core/maybe.cuh>

THRUST_NAMESPACE_BEGIN
template <class Iterator>
struct proclaim_contiguous_iterator;
template <class Function, class Iterator, class Reference, class Value>
class transform_iterator;
THRUST_NAMESPACE_END

CUB_EXT_DETAIL_BEGIN

template <class It, class = void>
struct traits_of : std::iterator_traits<It> {};

template <class It>
struct traits_of<It, std::void_t<typename It::value_type>> {
  using value_type = typename It::value_type;
};

template <class It>
using value_of = std::remove_cv_t<typename traits_of<std::remove_cv_t<It>>::value_type>;

template <class T, class = void>
inline constexpr bool is_iterator = false;
template <class T>
inline constexpr bool is_iterator<T, std::void_t<decltype(std::declval<T&>()[0])>> = true;

/// Tells overloads apart where an operator or a size may stand in the place of an iterator.
template <class It>
using if_iterator = std::enable_if_t<is_iterator<It>, int>;

/// Whether `It` is a plain pointer to `T`, so that its items can move as bytes.
template <class It, class T>
inline constexpr bool points_to = std::is_same_v<It, T*> || std::is_same_v<It, const T*>;

template <class It, class = void>
inline constexpr bool is_thrust_pointer = false;
template <class It>
inline constexpr bool is_thrust_pointer<It, std::void_t<typename It::raw_pointer>> = true;

template <class It, class = void>
inline constexpr bool is_contiguous = false;
template <class It>
inline constexpr bool
    is_contiguous<It, std::enable_if_t<THRUST_NS_QUALIFIER::proclaim_contiguous_iterator<It>::value>> = true;

template <class T, class = void>
inline constexpr bool is_transform_iterator = false;
template <class T>
inline constexpr bool
    is_transform_iterator<T, std::void_t<decltype(std::declval<T>().base()), decltype(std::declval<T>().functor())>> =
        true;

template <class T, class = void>
inline constexpr bool is_zip_iterator = false;
template <class T>
inline constexpr bool is_zip_iterator<T, std::void_t<decltype(std::declval<T>().get_iterator_tuple())>> = true;

/// Turns a `device_ptr`, or an iterator that Thrust knows to be contiguous, into a pointer. Others pass through.
template <class It>
auto unwrap(It iterator) {
  if constexpr (is_thrust_pointer<It>) {
    return iterator.get();
  } else if constexpr (is_contiguous<It>) {
    return detail::unwrap(&*iterator);
  } else {
    return iterator;
  }
}

template <class It>
auto unwrap_input(It iterator) {
  static_assert(!std::is_void_v<value_of<It>>, "an input must be a readable iterator, but its value type is void");
  return detail::unwrap(iterator);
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
using output_value_of = std::conditional_t<detail::is_placeholder<value_of<It>>(), Fallback, value_of<It>>;

CUB_EXT_DETAIL_END
