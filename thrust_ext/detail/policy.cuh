// The class of our execution policies, and the sources of their scratch.
#pragma once

#include <thrust/mr/allocator.h>

#include <cuda/std/utility>

#include <cub_ext/device/environment.cuh>
#include <cub_ext/device/scratch.cuh>
#include <thrust_ext/detail/thrust_parts.cuh>

namespace thrust_ext {

using cub_ext::release_scratch;

namespace detail {

using cub_ext::detail::pool_resource;

/// A value or a reference. Policies are copied in code for both sides, but a `T` may exist on the host alone.
template <class T>
struct holder {
  T value;

  holder(const T& value) : value(value) {}
  CUB_EXT_ANY_SPACE
  CUB_EXT_HOST_DEVICE holder(const holder& other) : value(other.value) {}
  holder& operator=(const holder&) = default;
  CUB_EXT_ANY_SPACE
  CUB_EXT_HOST_DEVICE ~holder() {}  // NOLINT(*-trivially-destructible): a defaulted one would warn.
};

/// Thrust's temporary iterators name their policy, so argument-dependent lookup searches its resource's namespace.
/// It must not find our algorithms there.
namespace resources {

/// Draws scratch from a Thrust allocator. `Allocator` is a reference if the policy was given a variable.
template <class Allocator>
struct allocator_resource {
  using unit = typename std::decay_t<Allocator>::value_type;

  mutable holder<Allocator> held;

  static std::size_t units(std::size_t bytes) { return cub_ext::detail::divide_up(bytes, sizeof(unit)); }

  void* allocate(cudaStream_t /*stream*/, std::size_t bytes, std::size_t /*alignment*/) const {
    return THRUST_NS_QUALIFIER::raw_pointer_cast(held.value.allocate(units(bytes)));
  }

  void deallocate(cudaStream_t /*stream*/, void* memory, std::size_t bytes, std::size_t /*alignment*/) const {
    using pointer = decltype(held.value.allocate(1));
    held.value.deallocate(pointer(static_cast<unit*>(memory)), units(bytes));
  }
};

/// Draws scratch from a `cuda::mr` resource, or from a reference to one. `Resource` may be a reference itself.
template <class Resource>
struct stream_ordered_resource {
  mutable holder<Resource> held;

  void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t alignment) const {
    return held.value.allocate(stream, bytes, alignment);
  }

  void deallocate(cudaStream_t stream, void* memory, std::size_t bytes, std::size_t alignment) const {
    held.value.deallocate(stream, memory, bytes, alignment);
  }
};

}  // namespace resources

template <class T>
using allocator_member = typename T::value_type;

template <class T>
inline constexpr bool is_stream_ordered =
    cub_ext::detail::has<cub_ext::detail::stream_ordered_memory, T> && !cub_ext::detail::has<allocator_member, T>;

/// A variable that is not const is held by reference, and anything else as a copy.
template <class Argument>
using held_as =
    std::conditional_t<std::is_const_v<std::remove_reference_t<Argument>>, std::decay_t<Argument>, Argument>;

/// The base of our `Policy` with such a resource.
template <class Resource, class Policy>
struct base_of {
  using type = THRUST_NS_QUALIFIER::device_execution_policy<Policy>;
};

}  // namespace detail

/// A stream, a source of scratch, and whether calls wait. Algorithms that we do not cover use the same three.
template <class Resource = detail::pool_resource>
class policy : public detail::base_of<Resource, policy<Resource>>::type {
 public:
  CUB_EXT_HOST_DEVICE constexpr explicit policy(bool waits, cudaStream_t stream = nullptr,
                                                const Resource& resource = {})
      : waits_(waits), stream_(stream), resource_(resource) {}

  CUB_EXT_HOST_DEVICE policy on(cudaStream_t stream) const { return policy(waits_, stream, resource_); }

  /// Takes scratch from an allocator, which is held by reference if it is a variable that is not const. It gets its
  /// memory back once the stream is done with it, unless the call does not wait: then it must be ordered by the stream.
  template <class Allocator, class = typename std::decay_t<Allocator>::value_type>
  auto operator()(Allocator&& allocator) const {
    return policy<detail::resources::allocator_resource<detail::held_as<Allocator>>>(waits_, stream_, {{allocator}});
  }

  /// Takes scratch from a `cuda::mr` resource or a reference to one, which is held in the same way.
  template <class Memory, std::enable_if_t<detail::is_stream_ordered<std::decay_t<Memory>>, int> = 0>
  auto operator()(Memory&& resource) const {
    return policy<detail::resources::stream_ordered_resource<detail::held_as<Memory>>>(waits_, stream_, {{resource}});
  }

  /// Takes scratch from a `thrust::mr` or a `cuda::mr` resource.
  template <class Memory>
  auto operator()(Memory* resource) const {
    if constexpr (detail::is_stream_ordered<Memory>) {
      return (*this)(*resource);
    } else {
      return (*this)(THRUST_NS_QUALIFIER::mr::allocator<std::max_align_t, Memory>(resource));
    }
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
  auto* const memory = THRUST_NS_QUALIFIER::raw_pointer_cast(buffer);
#ifdef __CUDA_ARCH__
  ::free(memory);
#else
  scratch_resource(self).deallocate(get_stream(self), memory, count * sizeof(*memory), alignof(decltype(*memory)));
#endif
}

}  // namespace thrust_ext
