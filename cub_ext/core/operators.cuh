// What the library needs to know about operators.
#pragma once

// Some of the headers of CCCL and of the standard library break under these macros.
#ifndef __CUDACC_RTC__
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
#endif
#include <cuda/std/type_traits>
#if CCCL_VERSION >= 2008000
#include <cuda/std/numeric>  // Brings `plus`, `less` and `equal_to`. <cuda/std/functional> compiles far slower.
#else
#include <cuda/std/functional>
#endif
#ifndef __CUDACC_RTC__
#pragma pop_macro("min")
#pragma pop_macro("max")
#endif

#include <cub_ext/core/maybe.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Function, class... Arguments>
using result_of = std::decay_t<cuda::std::invoke_result_t<Function&, Arguments...>>;

/// To nvcc's host pass, a `__device__` lambda that does not name its return type returns `int`.
template <class Function>
inline constexpr bool hides_result =
#ifdef __CUDACC_EXTENDED_LAMBDA__
    __nv_is_extended_device_lambda_closure_type(Function) &&
    !__nv_is_extended_device_lambda_with_preserved_return_type(Function);
#else
    false;
#endif

template <class Function, class... Arguments>
using host_result_of = std::conditional_t<hides_result<Function>, int, result_of<Function, Arguments...>>;

template <class Function, class... Arguments>
inline constexpr bool is_callable = cuda::std::is_invocable_v<Function&, Arguments...>;

/// Whether `Operator` is `Standard<>` or `Standard<T>` over a built-in type, so that no user code sees how it is used.
template <template <class> class Standard, class Operator, class T>
inline constexpr bool is_built_in = std::is_arithmetic_v<T> && sizeof(T) <= 8 && !std::is_same_v<T, bool> &&
                                    (std::is_same_v<Operator, Standard<void>> || std::is_same_v<Operator, Standard<T>>);

/// Whether `Less` is known to be a strict weak order on all keys. For floating-point keys, even `less` is not.
template <class Less, class Key>
inline constexpr bool is_strict_order =
    std::is_integral_v<Key> && (is_built_in<cuda::std::less, Less, Key> || is_built_in<cuda::std::greater, Less, Key>);

/// Whether `Equal` is what a keyed call uses when it is given no equality.
template <class Equal>
inline constexpr bool is_standard_equality = false;
template <class T>
inline constexpr bool is_standard_equality<cuda::std::equal_to<T>> = true;

/// Such sums have an exact identity and an exact inverse.
template <class Operator, class T>
inline constexpr bool is_integer_sum = std::is_integral_v<T> && is_built_in<cuda::std::plus, Operator, T>;

CUB_EXT_DETAIL_END
