// Makes `device_vector` allocate through the cache.
//
// It specialises two members of Thrust's resource, so every type keeps its name. Files without the overlay have other
// definitions of the two, and the linker may pick either: see block_cache.cuh.
#pragma once
#pragma GCC system_header

#include_next <thrust/system/cuda/memory_resource.h>

#include <cub_ext_overlay/config.cuh>

#ifdef CUB_EXT_OVERLAY

#include <cub_ext/device/scratch.cuh>

THRUST_NAMESPACE_BEGIN
namespace system::cuda::detail {

template <>
inline device_memory_resource::pointer device_memory_resource::do_allocate(::std::size_t bytes,
                                                                           ::std::size_t /*alignment*/) {
  void* memory = nullptr;
  ::cub_ext::detail::throw_on_error(::cub_ext::detail::cached_allocate(&memory, bytes), "allocating a vector");
  return pointer(memory);
}

/// It reports no error, since destructors call it.
template <>
inline void device_memory_resource::do_deallocate(pointer memory, ::std::size_t /*bytes*/,
                                                  ::std::size_t /*alignment*/) {
  ::cub_ext::detail::cached_free(memory.get());
}

}  // namespace system::cuda::detail
THRUST_NAMESPACE_END

#endif
