// The execution policies `thrust_ext::par` and `thrust_ext::par_nosync`.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/memory.h>
#include <thrust/mr/allocator.h>

#include <cuda/std/utility>

#include <cub_ext/device/scratch.cuh>

namespace thrust_ext {

using cub_ext::release_scratch;

namespace detail {

using cub_ext::detail::pool_resource;

/// Draws scratch from a Thrust allocator. `Allocator` is a reference if the policy was given a variable.
template <class Allocator>
struct allocator_resource {
  using unit = typename std::decay_t<Allocator>::value_type;

  struct holder {
    Allocator allocator;
  };
  mutable holder held;

  static std::size_t units(std::size_t bytes) { return cub_ext::detail::divide_up(bytes, sizeof(unit)); }

  void* allocate(cudaStream_t /*stream*/, std::size_t bytes, std::size_t /*alignment*/) const {
    return thrust::raw_pointer_cast(held.allocator.allocate(units(bytes)));
  }

  void deallocate(cudaStream_t /*stream*/, void* memory, std::size_t bytes, std::size_t /*alignment*/) const {
    using pointer = decltype(held.allocator.allocate(1));
    held.allocator.deallocate(pointer(static_cast<unit*>(memory)), units(bytes));
  }
};

}  // namespace detail

/// A stream, a source of scratch, and whether calls wait. Algorithms that we do not cover use the same three.
template <class Resource = detail::pool_resource>
class policy : public thrust::device_execution_policy<policy<Resource>> {
 public:
  CUB_EXT_HOST_DEVICE constexpr explicit policy(bool waits, cudaStream_t stream = nullptr,
                                                const Resource& resource = {})
      : waits_(waits), stream_(stream), resource_(resource) {}

  CUB_EXT_HOST_DEVICE policy on(cudaStream_t stream) const { return policy(waits_, stream, resource_); }

  /// Takes scratch from an allocator, which is held by reference if it is a variable that is not const. It gets its
  /// memory back once the stream is done with it, unless the call does not wait: then it must be ordered by the stream.
  template <class Allocator, class = typename std::decay_t<Allocator>::value_type>
  auto operator()(Allocator&& allocator) const {
    using held =
        std::conditional_t<std::is_const_v<std::remove_reference_t<Allocator>>, std::decay_t<Allocator>, Allocator>;
    return policy<detail::allocator_resource<held>>(waits_, stream_, {{std::forward<Allocator>(allocator)}});
  }

  /// Takes scratch from a `thrust::mr` memory resource.
  template <class MemoryResource>
  auto operator()(MemoryResource* resource) const {
    return (*this)(thrust::mr::allocator<std::max_align_t, MemoryResource>(resource));
  }

  // Thrust finds these by argument-dependent lookup.
  friend CUB_EXT_HOST_DEVICE cudaStream_t get_stream(const policy& self) { return self.stream_; }
  friend CUB_EXT_HOST_DEVICE bool must_perform_optional_stream_synchronization(const policy& self) {
    return self.waits_;
  }
  friend const Resource& scratch_resource(const policy& self) { return self.resource_; }

 private:
  bool waits_;
  cudaStream_t stream_;
  Resource resource_;
};

/// Serves the stock algorithms. Inside a kernel they take from the device's heap, as they do under `thrust::seq`.
template <class T, class Resource>
CUB_EXT_HOST_DEVICE cuda::std::pair<T*, std::ptrdiff_t> get_temporary_buffer([[maybe_unused]] policy<Resource>& self,
                                                                             std::ptrdiff_t count) {
#ifdef __CUDA_ARCH__
  void* const memory = ::malloc(count * sizeof(T));
#else
  void* const memory = scratch_resource(self).allocate(get_stream(self), count * sizeof(T), alignof(T));
#endif
  return {static_cast<T*>(memory), memory != nullptr ? count : 0};
}

template <class Pointer, class Resource>
CUB_EXT_HOST_DEVICE void return_temporary_buffer([[maybe_unused]] policy<Resource>& self, Pointer buffer,
                                                 [[maybe_unused]] std::ptrdiff_t count) {
  auto* const memory = thrust::raw_pointer_cast(buffer);
#ifdef __CUDA_ARCH__
  ::free(memory);
#else
  scratch_resource(self).deallocate(get_stream(self), memory, count * sizeof(*memory), alignof(decltype(*memory)));
#endif
}

#ifdef __CUDA_ARCH__
#define THRUST_EXT_CONSTANT static constexpr __device__
#else
#define THRUST_EXT_CONSTANT inline constexpr
#endif

/// Calls wait for their stream, and for no other.
THRUST_EXT_CONSTANT policy<> par(true);

/// Calls wait only if they return something that depends on the data.
THRUST_EXT_CONSTANT policy<> par_nosync(false);

#undef THRUST_EXT_CONSTANT

}  // namespace thrust_ext
