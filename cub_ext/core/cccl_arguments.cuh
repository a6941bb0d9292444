// Opens the wrappers in `cuda::args`. Lookup by argument finds their functions, so that no CCCL has to have them.
#pragma once

#include <cub_ext/core/iterators.cuh>

CUB_EXT_DETAIL_BEGIN

template <class T, class = void>
inline constexpr bool is_cccl_argument = false;
template <class T>
inline constexpr bool
    is_cccl_argument<T, std::void_t<typename T::__element_type, decltype(__unwrap(std::declval<T>()))>> = true;

template <class T, class = void>
inline constexpr bool is_span = false;
template <class T>
inline constexpr bool is_span<T, std::void_t<decltype(std::declval<T>().data())>> = true;

/// The value of a `constant` or an `immediate`, or an iterator to that of a `deferred`.
template <class T>
auto held_by(const T& argument) {
  if constexpr (is_span<decltype(__unwrap(argument))>) {
    return __unwrap(argument).data();
  } else {
    return __unwrap(argument);
  }
}

template <class T, class = void>
inline constexpr bool is_cccl_deferred = false;
template <class T>
inline constexpr bool is_cccl_deferred<T, std::enable_if_t<is_cccl_argument<T>>> =
    !std::is_same_v<decltype(detail::held_by(std::declval<T>())), typename T::__element_type>;

CUB_EXT_DETAIL_END
