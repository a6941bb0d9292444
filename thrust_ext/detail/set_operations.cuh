// Thrust's set operations.
#pragma once

#include <cub_ext/device/device_set_operations.cuh>
#include <thrust_ext/detail/call.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

#define THRUST_EXT_SET_OF_KEYS(name, Name)                                                                          \
  template <class Policy, class First, class Second, class Out, class Less = typed_less<value_of<First>>>           \
  Out name(const Policy& policy, First first1, First last1, Second first2, Second last2, Out out, Less less = {}) { \
    return out + THRUST_EXT_COUNT(DeviceSetOperations::Name, first1, detail::length(first1, last1), first2,         \
                                  detail::length(first2, last2), out, result, less);                                \
  }

#define THRUST_EXT_SET_OF_PAIRS(name, Name)                                                                          \
  template <class Policy, class First, class Second, class Values1, class Values2, class Out, class ValuesOut,       \
            class Less = typed_less<value_of<First>>>                                                                \
  cuda::std::pair<Out, ValuesOut> name(const Policy& policy, First first1, First last1, Second first2, Second last2, \
                                       Values1 values1, Values2 values2, Out out, ValuesOut values_out,              \
                                       Less less = {}) {                                                             \
    const auto count =                                                                                               \
        THRUST_EXT_COUNT(DeviceSetOperations::Name, first1, values1, detail::length(first1, last1), first2, values2, \
                         detail::length(first2, last2), out, values_out, result, less);                              \
    return {out + count, values_out + count};                                                                        \
  }

THRUST_EXT_SET_OF_KEYS(set_union, Union)
THRUST_EXT_SET_OF_KEYS(set_intersection, Intersection)
THRUST_EXT_SET_OF_KEYS(set_difference, Difference)
THRUST_EXT_SET_OF_KEYS(set_symmetric_difference, SymmetricDifference)
THRUST_EXT_SET_OF_PAIRS(set_union_by_key, UnionPairs)
THRUST_EXT_SET_OF_PAIRS(set_difference_by_key, DifferencePairs)
THRUST_EXT_SET_OF_PAIRS(set_symmetric_difference_by_key, SymmetricDifferencePairs)

#undef THRUST_EXT_SET_OF_KEYS
#undef THRUST_EXT_SET_OF_PAIRS

template <class Policy, class First, class Second, class Values1, class Out, class ValuesOut,
          class Less = typed_less<value_of<First>>>
cuda::std::pair<Out, ValuesOut> set_intersection_by_key(const Policy& policy, First first1, First last1, Second first2,
                                                        Second last2, Values1 values1, Out out, ValuesOut values_out,
                                                        Less less = {}) {
  const auto count =
      THRUST_EXT_COUNT(DeviceSetOperations::IntersectionPairs, first1, values1, detail::length(first1, last1), first2,
                       values1, detail::length(first2, last2), out, values_out, result, less);
  return {out + count, values_out + count};
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
