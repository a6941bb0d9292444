// Those of Thrust's item-by-item algorithms in which we are faster: see benchmarks/thrust_elementwise.cu.
#pragma once

#include <thrust/adjacent_difference.h>
#include <thrust/gather.h>
#include <thrust/iterator/permutation_iterator.h>

#include <cub_ext/device/device_adjacent_difference.cuh>
#include <cub_ext/device/device_transform.cuh>
#include <thrust_ext/detail/call.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

/// Unlike CUB's, it subtracts in the type of the items.
template <class Policy, class In, class Out, class Operator = cuda::std::minus<value_of<In>>>
Out adjacent_difference(const Policy& policy, In first, In last, Out out, Operator op = {}) {
  THRUST_EXT_RUN(DeviceAdjacentDifference::SubtractLeftCopy, first, out, detail::length(first, last), op);
  return out + detail::length(first, last);
}

template <class Policy, class Map, class In, class Out>
Out gather(const Policy& policy, Map first, Map last, In in, Out out) {
  const auto items =
      THRUST_NS_QUALIFIER::make_permutation_iterator(cub_ext::detail::unwrap(in), cub_ext::detail::unwrap(first));
  detail::finish(policy,
                 cub_ext::DeviceTransform::Transform(items, out, detail::length(first, last), cuda::std::identity{},
                                                     get_stream(policy)),
                 __func__);
  return out + detail::length(first, last);
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
