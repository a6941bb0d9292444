// Runs our kernels under the stream, the allocator and the waiting rule of a Thrust CUDA policy.
#pragma once

#include <thrust_ext/detail/waiting.cuh>

namespace thrust_ext {
namespace detail {

namespace resources {

/// Draws scratch as Thrust would under a policy. `Policy` may be a reference.
template <class Policy>
struct policy_resource {
  mutable holder<Policy> held;

  void* allocate(cudaStream_t /*stream*/, std::size_t bytes, std::size_t /*alignment*/) const {
    const auto buffer = THRUST_NS_QUALIFIER::get_temporary_buffer<char>(held.value, static_cast<std::ptrdiff_t>(bytes));
    if (static_cast<std::size_t>(buffer.second) < bytes) {
      THRUST_NS_QUALIFIER::return_temporary_buffer(held.value, buffer.first, buffer.second);
      cub_ext::detail::throw_on_error(cudaErrorMemoryAllocation, "allocating scratch");
    }
    return THRUST_NS_QUALIFIER::raw_pointer_cast(buffer.first);
  }

  void deallocate(cudaStream_t /*stream*/, void* memory, std::size_t bytes, std::size_t /*alignment*/) const {
    using pointer = decltype(THRUST_NS_QUALIFIER::get_temporary_buffer<char>(held.value, 0).first);
    THRUST_NS_QUALIFIER::return_temporary_buffer(held.value, pointer(static_cast<char*>(memory)),
                                                 static_cast<std::ptrdiff_t>(bytes));
  }
};

/// Scratch under the overlay, for a policy under which Thrust would call `cudaMalloc`. A call that waits takes it from
/// the cache, which spares it the 10 ms of a pool's first allocation. Any other call takes it from the pool.
struct overlay_resource {
  bool waits;

  CUB_EXT_ABI_TAG void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t alignment) const {
    if (!waits) return pool_resource::allocate(stream, bytes, alignment);
    void* memory = nullptr;
    cub_ext::detail::throw_on_error(cub_ext::detail::cached_allocate(&memory, bytes), "allocating scratch");
    return memory;
  }

  /// @pre If the call `waits`, it has done so.
  CUB_EXT_ABI_TAG void deallocate(cudaStream_t stream, void* memory, std::size_t bytes, std::size_t alignment) const {
    if (!waits) return pool_resource::deallocate(stream, memory, bytes, alignment);
    cub_ext::detail::reported(cub_ext::detail::cached_free(memory, cub_ext::detail::block_use::ended));
  }
};

/// Enables a hook for an adopted policy that has hooks for waiting. `Policy` may be a reference.
template <class Policy>
using if_hooked = std::enable_if_t<has_own_waits<std::remove_reference_t<Policy>>, int>;

/// Whether the hooks of an adopted policy wait for the right stream. They do not if `on` has replaced it.
template <class Policy>
bool has_adopted_stream(const policy<policy_resource<Policy>>& self) {
  return get_stream(self) == cuda_system::stream(scratch_resource(self).held.value);
}

// Thrust's algorithms and ours find these two by argument-dependent lookup. Neither waits inside a kernel.

/// Waits as the adopted policy does when a call must wait.
template <class Policy, if_hooked<Policy> = 0>
CUB_EXT_ABI_TAG CUB_EXT_HOST_DEVICE cudaError_t
synchronize_stream([[maybe_unused]] policy<policy_resource<Policy>>& self) {
#ifdef __CUDA_ARCH__
  return cudaErrorNotSupported;
#else
  if (resources::has_adopted_stream(self)) return cuda_system::synchronize(scratch_resource(self).held.value);
  return cudaStreamSynchronize(get_stream(self));
#endif
}

/// Waits as the adopted policy does when a call may wait.
template <class Policy, if_hooked<Policy> = 0>
CUB_EXT_ABI_TAG CUB_EXT_HOST_DEVICE cudaError_t
synchronize_stream_optional([[maybe_unused]] policy<policy_resource<Policy>>& self) {
#ifdef __CUDA_ARCH__
  return cudaErrorNotSupported;
#else
  if (resources::has_adopted_stream(self)) return cuda_system::synchronize_optional(scratch_resource(self).held.value);
  return must_perform_optional_stream_synchronization(self) ? cudaStreamSynchronize(get_stream(self)) : cudaSuccess;
#endif
}

}  // namespace resources

// A program need not include the header that defines `device_execution_policy`.
template <class Adopted, class Policy>
struct base_of<resources::policy_resource<Adopted&>, Policy> {
  using type = THRUST_NS_QUALIFIER::cuda::execution_policy<Policy>;
};
template <class Policy>
struct base_of<resources::overlay_resource, Policy> {
  using type = THRUST_NS_QUALIFIER::cuda::execution_policy<Policy>;
};

/// Whether `Policy` is the type of `par`, or of `par.on(stream)`.
template <class Policy, class Par>
inline constexpr bool is_form_of = std::is_same_v<Policy, std::remove_cv_t<Par>> ||
                                   std::is_same_v<Policy, decltype(std::declval<Par&>().on(cudaStream_t{}))>;

/// Under these Thrust would call `cudaMalloc` and wait in its own way, so they get our pool.
template <class Policy>
inline constexpr bool is_bare_policy =
    !has_own_waits<Policy> && (std::is_same_v<Policy, THRUST_NS_QUALIFIER::cuda::tag> ||
                               is_form_of<Policy, decltype(THRUST_NS_QUALIFIER::cuda::par)> ||
                               is_form_of<Policy, decltype(THRUST_NS_QUALIFIER::cuda::par_nosync)>);

/// Whether `Policy` is the type by which Thrust dispatches a CUDA policy that is not ours.
template <class Policy, class Base>
std::is_same<Policy, Base> is_stock(Policy*, THRUST_NS_QUALIFIER::cuda::execution_policy<Base>*);
template <class Resource, class Base>
std::false_type is_stock(policy<Resource>*, THRUST_NS_QUALIFIER::cuda::execution_policy<Base>*);

template <class Policy>
using if_stock =
    std::enable_if_t<decltype(detail::is_stock(std::declval<Policy*>(), std::declval<Policy*>()))::value, int>;

/// `Held` is `Policy`, or a reference to it. A bare policy gets a `Resource`.
template <class Held, class Resource = pool_resource, class Policy>
CUB_EXT_ABI_TAG inline auto adopt_as(Policy& other) {
  const bool waits = cuda_system::must_perform_optional_synchronization(other);
  if constexpr (!is_bare_policy<Policy>) {
    return policy<resources::policy_resource<Held>>(waits, cuda_system::stream(other), {{other}});
  } else if constexpr (std::is_same_v<Resource, resources::overlay_resource>) {
    return policy<Resource>(waits, cuda_system::stream(other), {waits});
  } else {
    return policy<Resource>(waits, cuda_system::stream(other));
  }
}

}  // namespace detail

/// A policy of ours with the stream, the allocator and the way of waiting of `other`. It keeps a copy of that, or a
/// reference if there can be no copy.
template <class Policy>
CUB_EXT_ABI_TAG inline auto adopt(const THRUST_NS_QUALIFIER::cuda::execution_policy<Policy>& other) {
  using held = std::conditional_t<std::is_copy_constructible_v<Policy>, Policy, Policy&>;
  return detail::adopt_as<held>(const_cast<Policy&>(static_cast<const Policy&>(other)));
}

template <class Resource>
policy<Resource> adopt(policy<Resource> ours) {
  return ours;
}

}  // namespace thrust_ext
