// Runs our kernels under the stream, the allocator and the waiting rule of a Thrust CUDA policy.
#pragma once

#include <thrust/system/cuda/detail/util.h>
#include <thrust/system/cuda/execution_policy.h>

#include <thrust_ext/detail/policy.cuh>

namespace thrust_ext {
namespace detail {

namespace cuda_system = THRUST_NS_QUALIFIER::cuda_cub;

namespace resources {

/// Draws scratch as Thrust would under a policy. `Policy` may be a reference.
template <class Policy>
struct policy_resource {
  mutable holder<Policy> held;

  void* allocate(cudaStream_t /*stream*/, std::size_t bytes, std::size_t /*alignment*/) const {
    const auto buffer = THRUST_NS_QUALIFIER::get_temporary_buffer<char>(held.value, static_cast<std::ptrdiff_t>(bytes));
    if (static_cast<std::size_t>(buffer.second) < bytes) cub_ext::detail::throw_on_error(cudaErrorMemoryAllocation, "");
    return THRUST_NS_QUALIFIER::raw_pointer_cast(buffer.first);
  }

  void deallocate(cudaStream_t /*stream*/, void* memory, std::size_t bytes, std::size_t /*alignment*/) const {
    using pointer = decltype(THRUST_NS_QUALIFIER::get_temporary_buffer<char>(held.value, 0).first);
    THRUST_NS_QUALIFIER::return_temporary_buffer(held.value, pointer(static_cast<char*>(memory)),
                                                 static_cast<std::ptrdiff_t>(bytes));
  }
};

}  // namespace resources

/// Under these Thrust would call `cudaMalloc`, so they get our pool.
template <class Policy>
inline constexpr bool has_no_allocator =
    std::is_same_v<Policy, cuda_system::tag> || std::is_same_v<Policy, cuda_system::par_t> ||
    std::is_same_v<Policy, cuda_system::par_nosync_t> || std::is_same_v<Policy, cuda_system::execute_on_stream> ||
    std::is_same_v<Policy, cuda_system::execute_on_stream_nosync>;

/// Whether `Policy` is the type by which Thrust dispatches a CUDA policy that is not ours.
template <class Policy, class Base>
std::is_same<Policy, Base> is_stock(Policy*, cuda_system::execution_policy<Base>*);
template <class Resource, class Base>
std::false_type is_stock(policy<Resource>*, cuda_system::execution_policy<Base>*);

template <class Policy>
using if_stock =
    std::enable_if_t<decltype(detail::is_stock(std::declval<Policy*>(), std::declval<Policy*>()))::value, int>;

/// `Held` is `Policy`, or a reference to it.
template <class Held, class Policy>
CUB_EXT_ABI_TAG inline auto adopt_as(Policy& other) {
  const bool waits = cuda_system::must_perform_optional_synchronization(other);
  if constexpr (has_no_allocator<Policy>) {
    return policy<>(waits, cuda_system::stream(other));
  } else {
    return policy<resources::policy_resource<Held>>(waits, cuda_system::stream(other), {{other}});
  }
}

}  // namespace detail

/// A policy of ours with the stream, the allocator and the waiting rule of `other`. It keeps a copy of that, or a
/// reference if there can be no copy.
template <class Policy>
CUB_EXT_ABI_TAG inline auto adopt(const detail::cuda_system::execution_policy<Policy>& other) {
  using held = std::conditional_t<std::is_copy_constructible_v<Policy>, Policy, Policy&>;
  return detail::adopt_as<held>(const_cast<Policy&>(static_cast<const Policy&>(other)));
}

template <class Resource>
policy<Resource> adopt(policy<Resource> ours) {
  return ours;
}

}  // namespace thrust_ext
