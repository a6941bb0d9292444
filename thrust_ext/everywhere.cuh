// Sends a program's existing Thrust calls to our kernels, under every CUDA policy and under none.
//
// Every CUDA source file of a program must include this first, or none: otherwise one Thrust function has two
// definitions, and the linker picks either. The CMake target `cub_ext::everywhere` sees to that.
#pragma once

#ifdef __CUDACC__
#include <thrust_ext/thrust_ext.cuh>
#endif

#if defined(__CUDACC__) && THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA

#ifdef __CUDA_ARCH__
// The host's call stays in the source, since only kernels that this pass sees get compiled.
#define THRUST_EXT_CHOOSE(name)                                                                       \
  if (false) ::thrust_ext::detail::name(::thrust_ext::detail::adopt_as<Policy&>(self), arguments...); \
  return THRUST_NS_QUALIFIER::name(THRUST_NS_QUALIFIER::seq, arguments...)
#else
#define THRUST_EXT_CHOOSE(name) \
  return ::thrust_ext::detail::name(::thrust_ext::detail::adopt_as<Policy&>(self), arguments...)
#endif

/// Beats Thrust's own overloads, which take a base of the policy, and loses to a user's for one kind of policy.
#define THRUST_EXT_ROUTE(name)                                                            \
  CUB_EXT_ANY_SPACE                                                                       \
  template <class Policy, class... Arguments, ::thrust_ext::detail::if_stock<Policy> = 0> \
  CUB_EXT_ABI_TAG CUB_EXT_HOST_DEVICE auto name(Policy& self, Arguments... arguments)     \
      -> decltype(THRUST_NS_QUALIFIER::name(THRUST_NS_QUALIFIER::seq, arguments...)) {    \
    THRUST_EXT_CHOOSE(name);                                                              \
  }

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {
#include <thrust_ext/detail/algorithms.inc>
}  // namespace cuda_cub
THRUST_NAMESPACE_END

#undef THRUST_EXT_CHOOSE
#undef THRUST_EXT_ROUTE

#endif
