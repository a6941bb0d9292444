// Thrust's merges.
#pragma once

#include <cub_ext/device/device_merge.cuh>
#include <thrust_ext/detail/call.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

template <class Policy, class First, class Second, class Out, class Less = cuda::std::less<>>
Out merge(const Policy& policy, First first1, First last1, Second first2, Second last2, Out out, Less less = {}) {
  THRUST_EXT_RUN(DeviceMerge::MergeKeys, first1, detail::length(first1, last1), first2, detail::length(first2, last2),
                 out, less);
  return out + (detail::length(first1, last1) + detail::length(first2, last2));
}

template <class Policy, class First, class Second, class Values1, class Values2, class Out, class ValuesOut,
          class Less = cuda::std::less<>>
cuda::std::pair<Out, ValuesOut> merge_by_key(const Policy& policy, First first1, First last1, Second first2,
                                             Second last2, Values1 values1, Values2 values2, Out out,
                                             ValuesOut values_out, Less less = {}) {
  THRUST_EXT_RUN(DeviceMerge::MergePairs, first1, values1, detail::length(first1, last1), first2, values2,
                 detail::length(first2, last2), out, values_out, less);
  const auto count = detail::length(first1, last1) + detail::length(first2, last2);
  return {out + count, values_out + count};
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
