// Thrust's scans. Unlike CUB's, most accumulate in the type of the items or of the initial value.
#pragma once

#include <thrust/iterator/transform_iterator.h>

#include <cub_ext/device/device_scan.cuh>
#include <thrust_ext/detail/call.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

using cub_ext::args::accumulate_as;

template <class It, class Transform>
auto transformed(It items, Transform transform) {
  return THRUST_NS_QUALIFIER::make_transform_iterator(cub_ext::detail::unwrap(items), transform);
}

template <class Policy, class In, class Out, class Operator = cuda::std::plus<>>
Out inclusive_scan(const Policy& policy, In first, In last, Out out, Operator op = {}) {
  THRUST_EXT_RUN(DeviceScan::InclusiveScan, detail::accumulate_as<value_of<In>>(first), out, op,
                 detail::length(first, last));
  return out + detail::length(first, last);
}

template <class Policy, class In, class Out, class T, class Operator>
Out inclusive_scan(const Policy& policy, In first, In last, Out out, T initial, Operator op) {
  THRUST_EXT_RUN(DeviceScan::InclusiveScanInit, first, out, op, initial, detail::length(first, last));
  return out + detail::length(first, last);
}

template <class Policy, class In, class Out, class T = value_of<In>, class Operator = cuda::std::plus<>>
Out exclusive_scan(const Policy& policy, In first, In last, Out out, T initial = {}, Operator op = {}) {
  THRUST_EXT_RUN(DeviceScan::ExclusiveScan, detail::accumulate_as<T>(first), out, op, initial,
                 detail::length(first, last));
  return out + detail::length(first, last);
}

template <class Policy, class In, class Out, class Transform, class... Rest>
Out transform_inclusive_scan(const Policy& policy, In first, In last, Out out, Transform transform, Rest... rest) {
  const auto items = detail::transformed(first, transform);
  return detail::inclusive_scan(policy, items, items + detail::length(first, last), out, rest...);
}

/// The transform's results are converted to `T`, so it may be a `__device__` lambda that does not name its return type.
template <class Policy, class In, class Out, class Transform, class T, class Operator>
Out transform_exclusive_scan(const Policy& policy, In first, In last, Out out, Transform transform, T initial,
                             Operator op) {
  const auto input = cub_ext::detail::unwrap(first);
  const THRUST_NS_QUALIFIER::transform_iterator<Transform, std::decay_t<decltype(input)>, T, T> items(input, transform);
  return detail::exclusive_scan(policy, items, items + detail::length(first, last), out, initial, op);
}

template <class Policy, class Keys, class In, class Out, class Equal = cuda::std::equal_to<>,
          class Operator = cuda::std::plus<>>
Out inclusive_scan_by_key(const Policy& policy, Keys first, Keys last, In values, Out out, Equal equal = {},
                          Operator op = {}) {
  THRUST_EXT_RUN(DeviceScan::InclusiveScanByKey, first, detail::accumulate_as<value_of<In>>(values), out, op,
                 detail::length(first, last), equal);
  return out + detail::length(first, last);
}

template <class Policy, class Keys, class In, class Out, class T = value_of<In>, class Equal = cuda::std::equal_to<>,
          class Operator = cuda::std::plus<>>
Out exclusive_scan_by_key(const Policy& policy, Keys first, Keys last, In values, Out out, T initial = {},
                          Equal equal = {}, Operator op = {}) {
  THRUST_EXT_RUN(DeviceScan::ExclusiveScanByKey, first, detail::accumulate_as<T>(values), out, op, initial,
                 detail::length(first, last), equal);
  return out + detail::length(first, last);
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
