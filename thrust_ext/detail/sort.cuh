// Thrust's sorts. All are stable.
#pragma once

#include <thrust/functional.h>

#include <cub_ext/dispatch/any_sort.cuh>
#include <thrust_ext/detail/call.cuh>

#if THRUST_VERSION < 300000  // Later, these are other names for libcu++'s.
CUB_EXT_DETAIL_BEGIN
template <class T, class Key>
inline constexpr bool is_plain_less<THRUST_NS_QUALIFIER::less<T>, Key> = is_plain_less<cuda::std::less<T>, Key>;
template <class T, class Key>
inline constexpr bool is_plain_greater<THRUST_NS_QUALIFIER::greater<T>, Key> =
    is_plain_greater<cuda::std::greater<T>, Key>;
CUB_EXT_DETAIL_END
#endif

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

/// Whether Thrust sorts keys of this class by their bits. It does so for the 16-bit floats, if they have their
/// operators.
template <class Key>
inline constexpr bool thrust_sorts_by_bits = false;
#if !defined(__CUDA_NO_HALF_OPERATORS__) && !defined(__CUDA_NO_HALF_CONVERSIONS__)
template <>
inline constexpr bool thrust_sorts_by_bits<__half> = true;
#endif
#if !defined(__CUDA_NO_BFLOAT16_OPERATORS__) && !defined(__CUDA_NO_BFLOAT16_CONVERSIONS__)
template <>
inline constexpr bool thrust_sorts_by_bits<__nv_bfloat16> = true;
#endif

/// Hides a plain-looking comparator from the radix sort wherever Thrust would call it.
///
/// The small floating-point types are classes, so a program may give one its own `<`, or specialise `less` for it.
template <class Key, class Less>
auto as_sort_order(Less less) {
  namespace ours = cub_ext::detail;
  if constexpr (std::is_class_v<Key> && ours::is_radix_order<Less, Key>) {
    constexpr bool is_from_std = std::is_same_v<Less, std::less<Key>> || std::is_same_v<Less, std::greater<Key>>;
    constexpr bool thrust_calls_it = is_from_std || !thrust_sorts_by_bits<Key>;
    constexpr bool is_called = thrust_calls_it && ours::is_callable<Less, const Key&, const Key&>;
    return std::conditional_t<is_called, satisfies<Less>, Less>{less};
  } else {
    return less;
  }
}

#define THRUST_EXT_SORT(name, name_by_key)                                                         \
  template <class Policy, class Keys, class Values, class Less = typed_less<value_of<Keys>>>       \
  void name_by_key(const Policy& policy, Keys first, Keys last, Values values, Less less = {}) {   \
    const auto order = detail::as_sort_order<value_of<Keys>>(less);                                \
    detail::run(policy, std::is_same_v<Values, cub_ext::detail::no_values> ? #name : #name_by_key, \
                [&](void* storage, std::size_t& bytes, cudaStream_t stream) {                      \
                  return cub_ext::detail::sort_in_place({storage, bytes, stream}, first, values,   \
                                                        detail::length(first, last), order);       \
                });                                                                                \
  }                                                                                                \
  template <class Policy, class Keys, class Less = typed_less<value_of<Keys>>>                     \
  void name(const Policy& policy, Keys first, Keys last, Less less = {}) {                         \
    detail::name_by_key(policy, first, last, cub_ext::detail::no_values{}, less);                  \
  }

THRUST_EXT_SORT(sort, sort_by_key)
THRUST_EXT_SORT(stable_sort, stable_sort_by_key)

#undef THRUST_EXT_SORT

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
