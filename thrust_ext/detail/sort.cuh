// Thrust's sorts. All are stable.
#pragma once

#include <thrust/functional.h>
#include <thrust/sort.h>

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

#define THRUST_EXT_SORT(name, name_by_key)                                                         \
  template <class Policy, class Keys, class Values, class Less = cuda::std::less<>>                \
  void name_by_key(const Policy& policy, Keys first, Keys last, Values values, Less less = {}) {   \
    detail::run(policy, std::is_same_v<Values, cub_ext::detail::no_column> ? #name : #name_by_key, \
                [&](void* storage, std::size_t& bytes, cudaStream_t stream) {                      \
                  return cub_ext::detail::sort_in_place({storage, bytes, stream}, first, values,   \
                                                        detail::length(first, last), less);        \
                });                                                                                \
  }                                                                                                \
  template <class Policy, class Keys, class Less = cuda::std::less<>>                              \
  void name(const Policy& policy, Keys first, Keys last, Less less = {}) {                         \
    detail::name_by_key(policy, first, last, cub_ext::detail::no_column{}, less);                  \
  }

THRUST_EXT_SORT(sort, sort_by_key)
THRUST_EXT_SORT(stable_sort, stable_sort_by_key)

#undef THRUST_EXT_SORT

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
