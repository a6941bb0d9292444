// Makes Thrust's temporary buffers, and `device_malloc`, allocate through the cache.
#pragma once
#pragma GCC system_header

#include <cub_ext_overlay/config.cuh>

#define CUB_EXT_OVERLAY_SAW_THRUST_MALLOC

// A program that has made macros of the two names keeps its own.
#if defined(CUB_EXT_OVERLAY) && !defined(cudaMalloc) && !defined(cudaFree)

#include <cub_ext/runtime/pool.cuh>

#define cudaMalloc(...) cub_ext::detail::cached_allocate(__VA_ARGS__)
#define cudaFree(...) cub_ext::detail::cached_free(__VA_ARGS__)
#include_next <thrust/system/cuda/detail/malloc_and_free.h>
#undef cudaMalloc
#undef cudaFree

#else
#include_next <thrust/system/cuda/detail/malloc_and_free.h>
#endif
