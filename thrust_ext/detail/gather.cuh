// Thrust's gather.
#pragma once

#include <thrust/iterator/permutation_iterator.h>

#include <cub_ext/device/device_transform.cuh>
#include <cub_ext/dispatch/clustered_gather.cuh>
#include <thrust_ext/detail/call.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

/// Items that cannot be copied as bytes are assigned from where they lie. So are those of a map that has no integers,
/// which Thrust's iterators convert and a pointer does not.
template <class Policy, class Map, class In, class Out>
Out gather(const Policy& policy, Map first, Map last, In in, Out out) {
  namespace ours = cub_ext::detail;
  const std::int64_t size = detail::length(first, last);
  if constexpr (ours::are_gathered_arrays<decltype(ours::unwrap(first)), decltype(ours::unwrap(in)),
                                          decltype(ours::unwrap(out))>) {
    const auto arrays = ours::make_array_gather(ours::unwrap(first), size, ours::unwrap(in), ours::unwrap(out));
    const auto in_clusters = [&](void* storage, std::size_t& bytes, cudaStream_t stream) {
      return arrays.run_in_clusters({storage, bytes, stream},
                                    THRUST_NS_QUALIFIER::make_permutation_iterator(arrays.in, arrays.map));
    };
    if (arrays.may_cluster() && detail::try_run(policy, __func__, in_clusters)) return out + size;
  }
  if constexpr (std::is_trivially_copy_constructible_v<value_of<In>> && std::is_integral_v<value_of<Map>>) {
    const auto items = THRUST_NS_QUALIFIER::make_permutation_iterator(ours::unwrap(in), ours::unwrap(first));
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
