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
#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
  // Where the operator hides its result, only an array of numbers or of items says how to stage that.
  namespace ours = cub_ext::detail;
  if constexpr (ours::hides_result<Operator> &&
                !ours::names_staged_difference<decltype(ours::unwrap(out)), value_of<In>>) {
    Policy stock = policy;
    return THRUST_NS_QUALIFIER::cuda_cub::adjacent_difference(stock, first, last, out, op);
  } else
#endif
  {
    THRUST_EXT_RUN(DeviceAdjacentDifference::SubtractLeftCopy, first, out, detail::length(first, last), op);
    return out + detail::length(first, last);
  }
}

/// Items that cannot be copied as bytes are assigned from where they lie. So are those of a map that has no integers,
/// which Thrust's iterators convert and a pointer does not.
template <class Policy, class Map, class In, class Out>
Out gather(const Policy& policy, Map first, Map last, In in, Out out) {
  const std::int64_t size = detail::length(first, last);
  if constexpr (std::is_trivially_copy_constructible_v<value_of<In>> && std::is_integral_v<value_of<Map>>) {
    const auto items =
        THRUST_NS_QUALIFIER::make_permutation_iterator(cub_ext::detail::unwrap(in), cub_ext::detail::unwrap(first));
    detail::finish(policy,
                   cub_ext::DeviceTransform::Transform(items, out, size, cuda::std::identity{}, get_stream(policy)),
                   __func__);
  } else {
    detail::finish(policy,
                   cub_ext::DeviceTransform::TransformStableArgumentAddresses(
                       THRUST_NS_QUALIFIER::make_permutation_iterator(in, first), out, size, cuda::std::identity{},
                       get_stream(policy)),
                   __func__);
  }
  return out + size;
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
