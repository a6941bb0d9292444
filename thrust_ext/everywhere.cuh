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
#define THRUST_EXT_CHOOSE(name)                                                                         \
  if (false) ::thrust_ext::detail::name(::thrust_ext::detail::adopt_as<Policy&>(self), first, rest...); \
  return ::thrust_ext::detail::sequential::name(first, rest...)
#else
#define THRUST_EXT_CHOOSE(name) \
  return ::thrust_ext::detail::name(::thrust_ext::detail::adopt_as<Policy&>(self), first, rest...)
#endif

/// Beats Thrust's own overloads, which take a base of the policy, and withdraws where a user's would beat them.
#define THRUST_EXT_ROUTE(name)                                                                                      \
  CUB_EXT_ANY_SPACE                                                                                                 \
  template <class Policy, class First, class... Rest, ::thrust_ext::detail::if_stock<Policy> = 0,                   \
            ::thrust_ext::detail::if_routed<::thrust_ext::detail::twins::name##_trial, Policy, First, Rest...> = 0> \
  CUB_EXT_ABI_TAG CUB_EXT_HOST_DEVICE auto name(Policy& self, First&& first, Rest... rest)                          \
      -> decltype(THRUST_NS_QUALIFIER::name(THRUST_NS_QUALIFIER::seq, first, rest...)) {                            \
    THRUST_EXT_CHOOSE(name);                                                                                        \
  }

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {
#include <thrust_ext/detail/algorithms.inc>

template <class Policy>
::std::true_type thrust_ext_is_found(const Policy&);
}  // namespace cuda_cub
THRUST_NAMESPACE_END

// That namespace has no public name. If Thrust's policies left it, calls would silently miss our overloads.
static_assert(decltype(thrust_ext_is_found(THRUST_NS_QUALIFIER::cuda::tag{}))::value);

#undef THRUST_EXT_CHOOSE
#undef THRUST_EXT_ROUTE

#endif
