// Merges and set operations as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_merge.cuh>
#include <cub_ext/device/device_set_operations.cuh>
#include <cub_ext/device/one_call/macros.cuh>

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// `DeviceMerge::MergeKeys`.
template <class First, class Second, class Out, class Less = cuda::std::less<>>
void merge(First&& first, Second&& second, Out&& out, Less less = {}, const env& where = {}) {
  const std::int64_t size = detail::capacity_of(first) + detail::capacity_of(second);
  CUB_EXT_ONE_CALL(DeviceMerge::MergeKeys, CUB_EXT_KEYS(first), CUB_EXT_KEYS(second), CUB_EXT_HOLDING(out, size),
                   detail::operator_of(less));
}

/// `DeviceMerge::MergePairs`.
template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut,
          class Less = cuda::std::less<>>
void merge_by_key(Keys1&& keys1, Values1&& values1, Keys2&& keys2, Values2&& values2, KeysOut&& keys_out,
                  ValuesOut&& values_out, Less less = {}, const env& where = {}) {
  const std::int64_t size = detail::capacity_of(keys1) + detail::capacity_of(keys2);
  CUB_EXT_ONE_CALL(DeviceMerge::MergePairs, CUB_EXT_PAIRS(keys1, values1), CUB_EXT_PAIRS(keys2, values2),
                   CUB_EXT_HOLDING(keys_out, size), CUB_EXT_HOLDING(values_out, size), detail::operator_of(less));
}

#define CUB_EXT_SET_OF_KEYS(function, Name)                                                                        \
  template <class First, class Second, class Out, class Count, class Less = cuda::std::less<>>                     \
  void function(First&& first, Second&& second, Out&& out, Count&& count, Less less = {}, const env& where = {}) { \
    CUB_EXT_ONE_CALL(DeviceSetOperations::Name, CUB_EXT_KEYS(first), CUB_EXT_KEYS(second), detail::sink_of(out),   \
                     CUB_EXT_HOLDING(count, 1), detail::operator_of(less));                                        \
  }

#define CUB_EXT_SET_OF_PAIRS(function, Name)                                                                     \
  template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut, class Count, \
            class Less = cuda::std::less<>>                                                                      \
  void function(Keys1&& keys1, Values1&& values1, Keys2&& keys2, Values2&& values2, KeysOut&& keys_out,          \
                ValuesOut&& values_out, Count&& count, Less less = {}, const env& where = {}) {                  \
    CUB_EXT_ONE_CALL(DeviceSetOperations::Name, CUB_EXT_PAIRS(keys1, values1), CUB_EXT_PAIRS(keys2, values2),    \
                     detail::sink_of(keys_out), detail::sink_of(values_out), CUB_EXT_HOLDING(count, 1),          \
                     detail::operator_of(less));                                                                 \
  }

/// By default matched keys get the first input's value.
#define CUB_EXT_COMBINING_SET_OPERATION(function, Name)                                                               \
  template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut, class Count,      \
            class Less = cuda::std::less<>, class Combine = keep_first>                                               \
  void function(Keys1&& keys1, Values1&& values1, Keys2&& keys2, Values2&& values2, KeysOut&& keys_out,               \
                ValuesOut&& values_out, Count&& count, Less less = {}, Combine combine = {}, const env& where = {}) { \
    CUB_EXT_ONE_CALL(DeviceSetOperations::Name, CUB_EXT_PAIRS(keys1, values1), CUB_EXT_PAIRS(keys2, values2),         \
                     detail::sink_of(keys_out), detail::sink_of(values_out), CUB_EXT_HOLDING(count, 1),               \
                     detail::operator_of(less), detail::operator_of(combine));                                        \
  }

CUB_EXT_SET_OF_KEYS(set_union, Union)
CUB_EXT_SET_OF_KEYS(set_intersection, Intersection)
CUB_EXT_SET_OF_KEYS(set_difference, Difference)
CUB_EXT_SET_OF_KEYS(set_symmetric_difference, SymmetricDifference)
CUB_EXT_COMBINING_SET_OPERATION(set_union_by_key, UnionPairs)
CUB_EXT_COMBINING_SET_OPERATION(set_intersection_by_key, IntersectionPairs)
CUB_EXT_SET_OF_PAIRS(set_difference_by_key, DifferencePairs)
CUB_EXT_SET_OF_PAIRS(set_symmetric_difference_by_key, SymmetricDifferencePairs)

#undef CUB_EXT_COMBINING_SET_OPERATION
#undef CUB_EXT_SET_OF_KEYS
#undef CUB_EXT_SET_OF_PAIRS

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
