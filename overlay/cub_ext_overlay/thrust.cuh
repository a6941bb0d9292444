// Defines `CUB_EXT_OVERLAY_ROUTES_THRUST` and `CUB_EXT_OVERLAY_ROUTE`, if Thrust's device is a GPU that we serve.
#pragma once

#include <cub_ext_overlay/config.cuh>

#if defined(CUB_EXT_OVERLAY) && THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
#define CUB_EXT_OVERLAY_ROUTES_THRUST

#include <thrust_ext/detail/overloads.cuh>

// This header has no public name. If Thrust allocated in another, its buffers would silently miss the cache.
#ifndef CUB_EXT_OVERLAY_SAW_THRUST_MALLOC
#error "cub_ext's overlay must come before CCCL on the include path, and does not know how this CCCL allocates"
#endif

/// Sends `thrust::name` to our kernels, under every CUDA policy and under none.
#define CUB_EXT_OVERLAY_ROUTE(name) \
  THRUST_EXT_IN_SEQUENCE(name)      \
  THRUST_EXT_OVERLOAD_STOCK(name, resources::overlay_resource)

#endif
