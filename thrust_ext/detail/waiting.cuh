// How a call waits for its stream: through the policy's hooks if it has any, as Thrust's calls do.
#pragma once

#include <thrust_ext/detail/policy.cuh>
#include <thrust_ext/detail/routing.cuh>

namespace thrust_ext::detail {

#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA

/// Thrust has no public names for its hooks, or for the functions that call them.
namespace cuda_system = THRUST_NS_QUALIFIER::cuda_cub;

// Our policies define these hooks, and a Thrust that had dropped one would silently ignore ours.
#define THRUST_EXT_REQUIRE_HOOK(Result, name) \
  static_assert(std::is_same_v<decltype(cuda_system::name(std::declval<THRUST_NS_QUALIFIER::cuda::tag&>())), Result>)
THRUST_EXT_REQUIRE_HOOK(cudaStream_t, get_stream);
THRUST_EXT_REQUIRE_HOOK(bool, must_perform_optional_stream_synchronization);
THRUST_EXT_REQUIRE_HOOK(cudaError_t, synchronize_stream);
THRUST_EXT_REQUIRE_HOOK(cudaError_t, synchronize_stream_optional);
#undef THRUST_EXT_REQUIRE_HOOK

/// Each trial of a hook is ambiguous between Thrust's default and its twin, unless the policy has a hook of its own.
namespace twins {

template <class Policy>
CUB_EXT_HOST_DEVICE twin_result synchronize_stream(THRUST_NS_QUALIFIER::cuda::execution_policy<Policy>&);
template <class Policy>
CUB_EXT_HOST_DEVICE twin_result synchronize_stream_optional(THRUST_NS_QUALIFIER::cuda::execution_policy<Policy>&);

template <class Policy>
auto try_wait(int) -> decltype(synchronize_stream(std::declval<Policy&>()));
template <class Policy>
no_result try_wait(...);

template <class Policy>
auto try_optional_wait(int) -> decltype(synchronize_stream_optional(std::declval<Policy&>()));
template <class Policy>
no_result try_optional_wait(...);

}  // namespace twins

/// Whether a policy has a `synchronize_stream` or a `synchronize_stream_optional` of its own.
template <class Policy>
inline constexpr bool has_own_waits = twins::is_users<decltype(twins::try_wait<Policy>(0))> ||
                                      twins::is_users<decltype(twins::try_optional_wait<Policy>(0))>;

#else

template <class Policy>
inline constexpr bool has_own_waits = false;

#endif

/// Why a call waits.
enum class wait_reason {
  policy,  ///< The call returns nothing that depends on the data, so the policy decides whether it waits.
  result,  ///< The host is about to read what a kernel writes.
};

inline namespace CUB_EXT_ABI {

/// Whether the host waits for the stream, under a policy without hooks for that.
template <class Policy>
bool is_waiting(const Policy& policy, wait_reason reason) {
  return reason == wait_reason::result || must_perform_optional_stream_synchronization(policy);
}

/// Waits for the policy's stream, unless the policy says not to and there is no result to wait for.
template <class Policy>
cudaError_t wait(const Policy& policy, wait_reason reason) {
#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
  if constexpr (has_own_waits<Policy>) {
    auto& hooked = const_cast<Policy&>(policy);  // Thrust passes every policy to its hooks in this way.
    if (reason == wait_reason::policy) return cuda_system::synchronize_optional(hooked);
    // A hook may do nothing, so the result needs a wait of its own. Thrust has one too, when it copies the result.
    const cudaError_t from_hook = cuda_system::synchronize(hooked);
    const cudaError_t from_stream = cudaStreamSynchronize(get_stream(policy));
    return from_hook != cudaSuccess ? from_hook : from_stream;
  }
#endif
  return detail::is_waiting(policy, reason) ? cudaStreamSynchronize(get_stream(policy)) : cudaSuccess;
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
