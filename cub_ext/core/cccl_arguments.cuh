// Opens the wrappers in `cuda::args`, which CCCL has from 3.5 on.
//
// Their types are public, but nothing public reads them. The private functions that do are called here alone, by their
// full names and outside any test of validity, so that a CCCL without them stops the build.
#pragma once

#include <cuda/version>

#include <cub_ext/core/iterators.cuh>

#if CCCL_VERSION >= 3005000
#include <cuda/argument>
#endif

CUB_EXT_DETAIL_BEGIN

/// Whether `T` wraps a value that is read on the device.
template <class T>
inline constexpr bool is_cccl_deferred = false;

/// Whether `T` wraps a value, on the host or on the device.
template <class T>
inline constexpr bool is_cccl_argument = is_cccl_deferred<T>;

/// Reads a wrapper. It is defined only where CCCL has them.
template <class T>
struct cccl_argument;

#if CCCL_VERSION >= 3005000
template <class It, class Bounds>
inline constexpr bool is_cccl_deferred<cuda::args::deferred<It, Bounds>> = true;
template <class It, class Bounds>
inline constexpr bool is_cccl_deferred<cuda::args::deferred_sequence<It, Bounds>> = true;

template <class T, class Bounds>
inline constexpr bool is_cccl_argument<cuda::args::immediate<T, Bounds>> = true;
template <auto Value, class T>
inline constexpr bool is_cccl_argument<cuda::args::constant<Value, T>> = true;

template <class T, class = void>
inline constexpr bool is_span = false;
template <class T>
inline constexpr bool is_span<T, std::void_t<decltype(std::declval<T>().data())>> = true;

template <class T>
struct cccl_argument {
  /// The value of a `constant` or an `immediate`, or an iterator to that of a `deferred`.
  static auto held(const T& wrapper) {
    const auto& content = cuda::args::__unwrap(wrapper);
    if constexpr (is_cccl_deferred<T> && is_span<decltype(content)>) {
      return content.data();
    } else {
      return content;
    }
  }

  /// The bounds of a `deferred`. Where it was given none, they are those of its value's type.
  static auto lowest(const T& wrapper) { return cuda::args::__lowest_(wrapper); }
  static auto highest(const T& wrapper) { return cuda::args::__highest_(wrapper); }
};
#endif

CUB_EXT_DETAIL_END
