// Thrust's partitions.
#pragma once

#include <cub_ext/device/device_partition.cuh>
#include <thrust_ext/detail/call.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

template <class Policy, class It, class Predicate>
It partition(const Policy& policy, It first, It last, Predicate keep) {
  return first + THRUST_EXT_COUNT(DevicePartition::If, first, result, detail::length(first, last), keep);
}

template <class Policy, class It, class Predicate>
It stable_partition(const Policy& policy, It first, It last, Predicate keep) {
  return first + THRUST_EXT_COUNT(DevicePartition::StableIf, first, result, detail::length(first, last), keep);
}

template <class Policy, class In, class Selected, class Rejected, class Predicate>
cuda::std::pair<Selected, Rejected> partition_copy(const Policy& policy, In first, In last, Selected selected,
                                                   Rejected rejected, Predicate keep) {
  const auto count =
      THRUST_EXT_COUNT(DevicePartition::IfCopy, first, selected, rejected, result, detail::length(first, last), keep);
  return {selected + count, rejected + (detail::length(first, last) - count)};
}

template <class Policy, class It, class Stencil, class Predicate>
It partition(const Policy& policy, It first, It last, Stencil stencil, Predicate keep) {
  return first +
         THRUST_EXT_COUNT(DevicePartition::FlaggedIf, first, stencil, result, detail::length(first, last), keep);
}

template <class Policy, class It, class Stencil, class Predicate>
It stable_partition(const Policy& policy, It first, It last, Stencil stencil, Predicate keep) {
  return first +
         THRUST_EXT_COUNT(DevicePartition::StableFlaggedIf, first, stencil, result, detail::length(first, last), keep);
}

template <class Policy, class In, class Stencil, class Selected, class Rejected, class Predicate>
cuda::std::pair<Selected, Rejected> partition_copy(const Policy& policy, In first, In last, Stencil stencil,
                                                   Selected selected, Rejected rejected, Predicate keep) {
  const auto count = THRUST_EXT_COUNT(DevicePartition::FlaggedIfCopy, first, stencil, selected, rejected, result,
                                      detail::length(first, last), keep);
  return {selected + count, rejected + (detail::length(first, last) - count)};
}

template <class Policy, class... Arguments>
auto stable_partition_copy(const Policy& policy, Arguments... arguments) {
  return detail::partition_copy(policy, arguments...);
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
