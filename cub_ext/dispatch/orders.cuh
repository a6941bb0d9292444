// Turns a caller's comparator or decomposer into the order that kernels use.
#pragma once

#include <functional>

#include <cub_ext/agent/sort/orders/comparator.cuh>
#include <cub_ext/agent/sort/orders/tuples.cuh>
#include <cub_ext/core/nan_greatest.cuh>
#include <cub_ext/warp/selection/candidates.cuh>
#include <cub_ext/warp/selection/number_keys.cuh>

CUB_EXT_DETAIL_BEGIN

template <template <class> class Standard, class Less, class Key>
inline constexpr bool is_standard = std::is_same_v<Less, Standard<void>> || std::is_same_v<Less, Standard<Key>>;

template <class Less, class Key>
inline constexpr bool is_plain_less = is_standard<cuda::std::less, Less, Key> || is_standard<std::less, Less, Key>;
template <class Less, class Key>
inline constexpr bool is_plain_greater =
    is_standard<cuda::std::greater, Less, Key> || is_standard<std::greater, Less, Key>;

/// Whether a sort by the keys' bits gives the order of `Less`.
template <class Less, class Key>
inline constexpr bool is_radix_order =
    is_radix_number<Key> && (is_plain_less<Less, Key> || is_plain_greater<Less, Key>);

/// Whether `Less` is one of libcu++'s comparators, and no program's specialisation of it. Only libcu++'s own have a
/// `__result_type`, and a specialisation that inherits that inherits its call too.
template <class Less, class Key, class = void>
inline constexpr bool is_unspecialised =
    std::is_same_v<Less, cuda::std::less<>> || std::is_same_v<Less, cuda::std::greater<>>;
template <template <class> class Standard, class Key>
inline constexpr bool is_unspecialised<Standard<Key>, Key, std::void_t<typename Standard<Key>::__result_type>> =
    std::is_same_v<decltype(&Standard<Key>::operator()), bool (Standard<Key>::*)(const Key&, const Key&) const>;

/// Whether `Less` orders a tuple or a pair field by field, and its fields fit one number.
template <class Less, class Key>
constexpr bool is_tuple_order() {
  if constexpr (number_tuple<Key>::has_only_built_in && number_tuple<Key>::bits <= 64) {
    return (is_standard<cuda::std::less, Less, Key> || is_standard<cuda::std::greater, Less, Key>) &&
           is_unspecialised<Less, Key>;
  } else {
    return false;
  }
}

template <class Less>
inline constexpr bool is_nan_order =
    std::is_same_v<Less, nan_greatest<>> || std::is_same_v<Less, nan_greatest<cuda::std::greater<>>>;

/// The quickest order that agrees with `less`, or if it `IsReversed`, with its opposite.
template <class Key, bool IsReversed = false, class Less>
auto order_of([[maybe_unused]] Less less) {
  if constexpr (is_radix_order<Less, Key>) {
    return radix_order<Key, whole_key>(is_plain_greater<Less, Key> != IsReversed, {});
  } else if constexpr (is_nan_order<Less> && is_radix_number<Key>) {
    using fields = std::conditional_t<is_float_key<Key>, nan_greatest<>, whole_key>;
    return radix_order<Key, fields>(std::is_same_v<Less, nan_greatest<>> == IsReversed, {});
  } else if constexpr (detail::is_tuple_order<Less, Key>()) {
    return radix_order<Key, tuple_fields>(is_plain_greater<Less, Key> != IsReversed, {});
  } else if constexpr (IsReversed) {
    return comparator_order<Key, reversed_less<Less>>{{less}};
  } else {
    return comparator_order<Key, Less>{less};
  }
}

template <class Function, class Key, class = void>
inline constexpr bool returns_fields = false;
template <class Function, class Key>
inline constexpr bool
    returns_fields<Function, Key, std::void_t<decltype(cuda::std::tuple_size<result_of<Function, Key&>>::value)>> =
        true;

/// Tells a decomposer from a comparator. Both of nvcc's passes must agree, so a lambda that hides its result compares.
template <class Order, class Key>
constexpr bool is_decomposer() {
  if constexpr (std::is_same_v<Order, whole_key>) {
    return true;
  } else if constexpr (hides_result<Order> || is_nan_order<Order>) {
    return false;
  } else {
    return returns_fields<Order, Key>;
  }
}

/// The order in which the least keys come first, or the `Greatest`, under a decomposer or a comparator.
template <class Key, bool Greatest, class Order>
auto selection_order_of([[maybe_unused]] Order order) {
  if constexpr (is_small_number<Key> && (std::is_same_v<Order, whole_key> || is_radix_order<Order, Key>)) {
    return number_keys<Key, Greatest != is_plain_greater<Order, Key>>{};
  } else if constexpr (is_small_number<Key> && is_nan_order<Order>) {
    return number_keys<Key, Greatest == std::is_same_v<Order, nan_greatest<>>, is_float_key<Key>>{};
  } else if constexpr (detail::is_decomposer<Order, Key>()) {
    return radix_order<Key, Order>(Greatest, order);
  } else {
    return detail::order_of<Key, Greatest>(order);
  }
}

/// A sort's order that agrees with one of those.
template <class Order>
Order as_sort_order(const Order& order) {
  return order;
}

template <class Key, bool IsDescending, bool HasOneNan>
auto as_sort_order(const number_keys<Key, IsDescending, HasOneNan>& /*order*/) {
  return radix_order<Key, std::conditional_t<HasOneNan, nan_greatest<>, whole_key>>(IsDescending, {});
}

CUB_EXT_DETAIL_END
