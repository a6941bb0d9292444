// `thrust_ext::par`, and every Thrust algorithm that it sends to our kernels. Include only this header: with a part of
// the overloads, a call would mean different things in different source files.
#pragma once

// Some of the headers of CCCL and of the standard library break under these macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <thrust_ext/detail/elementwise.cuh>
#include <thrust_ext/detail/for_each.cuh>
#include <thrust_ext/detail/merge.cuh>
#include <thrust_ext/detail/partition.cuh>
#include <thrust_ext/detail/reduce.cuh>
#include <thrust_ext/detail/scan.cuh>
#include <thrust_ext/detail/search.cuh>
#include <thrust_ext/detail/select.cuh>
#include <thrust_ext/detail/sequential.cuh>
#include <thrust_ext/detail/sort.cuh>

#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
#include <thrust_ext/detail/adopt.cuh>
#endif

#pragma pop_macro("min")
#pragma pop_macro("max")

#ifdef __CUDA_ARCH__
// The host's call stays in the source, since only kernels that this pass sees get compiled.
#define THRUST_EXT_CHOOSE(name)                  \
  if (false) detail::name(self, first, rest...); \
  return detail::sequential::name(first, rest...)
#else
#define THRUST_EXT_CHOOSE(name) return detail::name(self, first, rest...)
#endif

/// Sends `thrust::name` to `detail::name`, or inside a kernel to the sequential one.
///
/// Thrust finds this by argument-dependent lookup, and it beats the stock overloads by taking the policy's exact type.
/// It withdraws where a user's overload would beat them.
#define THRUST_EXT_ROUTE(name)                                                                       \
  CUB_EXT_ANY_SPACE                                                                                  \
  template <class Resource, class First, class... Rest,                                              \
            detail::if_routed<detail::twins::name##_trial, policy<Resource>, First, Rest...> = 0>    \
  CUB_EXT_ABI_TAG CUB_EXT_HOST_DEVICE auto name(policy<Resource>& self, First&& first, Rest... rest) \
      -> decltype(THRUST_NS_QUALIFIER::name(THRUST_NS_QUALIFIER::seq, first, rest...)) {             \
    THRUST_EXT_CHOOSE(name);                                                                         \
  }

namespace thrust_ext {
#include <thrust_ext/detail/algorithms.inc>
}  // namespace thrust_ext

#undef THRUST_EXT_CHOOSE
#undef THRUST_EXT_COUNT
#undef THRUST_EXT_ROUTE
#undef THRUST_EXT_RUN
#undef THRUST_EXT_RUN_FOR
