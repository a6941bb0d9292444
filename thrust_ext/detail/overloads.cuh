// The overloads by which Thrust finds our algorithms.
//
// Thrust finds them by argument-dependent lookup. They beat its own, which take a base of the policy, by taking the
// policy's exact type. They withdraw where a user's overload would beat Thrust's.
#pragma once

#include <thrust_ext/detail/call.cuh>
#include <thrust_ext/detail/sequential.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

/// The size of a call for the report. Every algorithm starts with two iterators, or with an iterator and a size.
template <class First, class Second, class... Rest>
std::int64_t size_of_call([[maybe_unused]] const First& first, const Second& second, const Rest&... /*rest*/) {
  if constexpr (cub_ext::detail::is_only_size<Second>) {
    return static_cast<std::int64_t>(second);
  } else {
    return detail::length(first, second);
  }
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail

/// The body of an overload. It runs our algorithm under the policy `...`, or inside a kernel the sequential one.
#ifdef __CUDA_ARCH__
// The host's call stays in the source, since only kernels that this pass sees get compiled.
#define THRUST_EXT_CHOOSE(name, ...)                                  \
  if (false) ::thrust_ext::detail::name(__VA_ARGS__, first, rest...); \
  return ::thrust_ext::detail::sequential::name(first, rest...)
#else
#define THRUST_EXT_CHOOSE(name, ...)                                                              \
  const ::cub_ext::detail::traced_call trace(true, "thrust::" #name,                              \
                                             ::thrust_ext::detail::size_of_call(first, rest...)); \
  return ::thrust_ext::detail::name(__VA_ARGS__, first, rest...)
#endif

/// The overload of `thrust::name` for our policies.
#define THRUST_EXT_OVERLOAD_OURS(name)                                                               \
  namespace thrust_ext {                                                                             \
  CUB_EXT_ANY_SPACE                                                                                  \
  template <class Resource, class First, class... Rest,                                              \
            detail::if_routed<detail::twins::name##_trial, policy<Resource>, First, Rest...> = 0>    \
  CUB_EXT_ABI_TAG CUB_EXT_HOST_DEVICE auto name(policy<Resource>& self, First&& first, Rest... rest) \
      -> decltype(THRUST_NS_QUALIFIER::name(THRUST_NS_QUALIFIER::seq, first, rest...)) {             \
    THRUST_EXT_CHOOSE(name, self);                                                                   \
  }                                                                                                  \
  }

/// The overload for every other CUDA policy. Those under which Thrust would call `cudaMalloc` get a `Resource`.
#define THRUST_EXT_OVERLOAD_STOCK(name, Resource)                                                                   \
  THRUST_NAMESPACE_BEGIN                                                                                            \
  namespace cuda_cub {                                                                                              \
  CUB_EXT_ANY_SPACE                                                                                                 \
  template <class Policy, class First, class... Rest, ::thrust_ext::detail::if_stock<Policy> = 0,                   \
            ::thrust_ext::detail::if_routed<::thrust_ext::detail::twins::name##_trial, Policy, First, Rest...> = 0> \
  CUB_EXT_ABI_TAG CUB_EXT_HOST_DEVICE auto name(Policy& self, First&& first, Rest... rest)                          \
      -> decltype(THRUST_NS_QUALIFIER::name(THRUST_NS_QUALIFIER::seq, first, rest...)) {                            \
    THRUST_EXT_CHOOSE(name, ::thrust_ext::detail::adopt_as<Policy&, ::thrust_ext::detail::Resource>(self));         \
  }                                                                                                                 \
  }                                                                                                                 \
  THRUST_NAMESPACE_END

#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
#include <thrust_ext/detail/adopt.cuh>

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {
template <class Policy>
::std::true_type thrust_ext_is_found(const Policy&);
}
THRUST_NAMESPACE_END

// That namespace has no public name. If Thrust's policies left it, calls would silently miss our overloads.
static_assert(decltype(thrust_ext_is_found(THRUST_NS_QUALIFIER::cuda::tag{}))::value);
#endif
