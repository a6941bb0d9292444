// What Thrust calls in the place of `cudaMalloc` and `cudaFree`.
#pragma once

#include <cub_ext_overlay/config.cuh>

#ifdef CUB_EXT_OVERLAY

#include <cub_ext/runtime/block_cache.cuh>

// Thrust may write `::` before these names. It also makes them arguments of a base of `device_allocator`, so a vector
// has one type in all files only if they lie in no namespace that depends on the build.

inline cudaError_t cub_ext_cached_malloc(void** memory, std::size_t bytes) {
  return cub_ext::detail::cached_allocate(memory, bytes);
}

inline cudaError_t cub_ext_cached_free(void* memory) { return cub_ext::detail::cached_free(memory); }

#endif
