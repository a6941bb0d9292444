// Makes `device_vector` allocate through the cache.
#pragma once
#pragma GCC system_header

#include <cub_ext_overlay/allocation.cuh>

#pragma push_macro("cudaMalloc")
#pragma push_macro("cudaFree")

// A program that has made macros of these names keeps its own.
#if defined(CUB_EXT_OVERLAY) && !defined(cudaMalloc) && !defined(cudaFree)
#define cudaMalloc cub_ext_cached_malloc
#define cudaFree cub_ext_cached_free
#endif

#include_next <thrust/system/cuda/memory_resource.h>

#pragma pop_macro("cudaMalloc")
#pragma pop_macro("cudaFree")
