// Thrust's adjacent difference. This needs Thrust's own header before it, since it may call that.
#pragma once

#include <cub_ext/device/device_adjacent_difference.cuh>
#include <thrust_ext/detail/call.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

/// Unlike CUB's, it subtracts in the type of the items.
template <class Policy, class In, class Out, class Operator = typed_minus<value_of<In>>>
Out adjacent_difference(const Policy& policy, In first, In last, Out out, Operator op = {}) {
#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
  // Where the operator hides its result, only an array of numbers or of items says how to stage that.
  namespace ours = cub_ext::detail;
  if constexpr (ours::hides_result<Operator> &&
                !ours::names_staged_difference<decltype(ours::unwrap(out)), value_of<In>>) {
    Policy stock = policy;
    return cuda_system::adjacent_difference(stock, first, last, out, op);
  } else
#endif
  {
    THRUST_EXT_RUN(DeviceAdjacentDifference::SubtractLeftCopy, first, out, detail::length(first, last), op);
    return out + detail::length(first, last);
  }
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
