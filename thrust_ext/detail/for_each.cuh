// Thrust's for-each.
#pragma once

#include <cub_ext/device/device_for.cuh>
#include <thrust_ext/detail/call.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

template <class Policy, class It, class Size, class Function>
It for_each_n(const Policy& policy, It first, Size size, Function function) {
  const auto count = cub_ext::detail::larger<std::int64_t>(size, 0);
  detail::finish(policy, cub_ext::DeviceFor::ForEachN(first, count, function, get_stream(policy)), __func__);
  return first + count;
}

template <class Policy, class It, class Function>
It for_each(const Policy& policy, It first, It last, Function function) {
  return detail::for_each_n(policy, first, detail::length(first, last), function);
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
