// What the library needs to know about operators.
#pragma once

#include <cuda/std/numeric>  // Brings `plus`, `less` and `equal_to`. <cuda/std/functional> compiles far slower.
#include <cuda/std/type_traits>

#include <cub_ext/core/iterators.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Function, class... Arguments>
using result_of = std::decay_t<cuda::std::invoke_result_t<Function&, Arguments...>>;

template <class Function, class... Arguments>
inline constexpr bool is_callable = cuda::std::is_invocable_v<Function&, Arguments...>;

/// Whether `Operator` is `Standard<>` or `Standard<T>` over a built-in type, so that no user code sees how it is used.
template <template <class> class Standard, class Operator, class T>
inline constexpr bool is_built_in = std::is_arithmetic_v<T> && sizeof(T) <= 8 && !std::is_same_v<T, bool> &&
                                    (std::is_same_v<Operator, Standard<void>> || std::is_same_v<Operator, Standard<T>>);

/// Such sums have an exact identity and an exact inverse.
template <class Operator, class T>
inline constexpr bool is_integer_sum = std::is_integral_v<T> && is_built_in<cuda::std::plus, Operator, T>;

struct any_number {
  template <class T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
  operator T() const;
};

struct any_member {
  template <class T>
  operator T() const;
};

template <class T, class Void, class... Members>
inline constexpr bool takes_members = false;
template <class T, class... Members>
inline constexpr bool takes_members<T, std::void_t<decltype(T{Members{}...})>, Members...> = true;

/// Whether `T` is an aggregate of up to eight numbers, and so holds no pointer.
template <class T, class... Numbers>
constexpr bool is_all_numbers() {
  if constexpr (!std::is_aggregate_v<T> || sizeof...(Numbers) > 8) {
    return false;
  } else if constexpr (takes_members<T, void, Numbers..., any_number>) {
    return detail::is_all_numbers<T, Numbers..., any_number>();
  } else {
    return !takes_members<T, void, Numbers..., any_member>;
  }
}

template <class T>
constexpr bool may_hold_pointer() {
  if constexpr (is_transform_iterator<T>) {
    return detail::may_hold_pointer<std::decay_t<decltype(std::declval<T>().base())>>() ||
           detail::may_hold_pointer<std::decay_t<decltype(std::declval<T>().functor())>>();
  } else if constexpr (std::is_class_v<T> && alignof(T) >= alignof(void*)) {
    return !detail::is_all_numbers<T>();
  } else {
    return false;
  }
}

/// Whether any of these functions, iterators or items may lead to other memory. It is a guess, which affects only
/// speed. Plain pointers do not count: the library streams through them.
template <class... Types>
inline constexpr bool may_read_memory = (detail::may_hold_pointer<Types>() || ...);

CUB_EXT_DETAIL_END
