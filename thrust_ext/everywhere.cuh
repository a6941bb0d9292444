// Sends a program's existing Thrust calls to our kernels, under every CUDA policy and under none. The overlay does that
// and more, so with it this header adds nothing.
//
// Every CUDA source file of a program must include this first, or none: otherwise one Thrust function has two
// definitions, and the linker picks either.
#pragma once

#ifdef __CUDACC__
#include <thrust_ext/thrust_ext.cuh>
#endif

#if defined(__CUDACC__) && THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA && !defined(CUB_EXT_OVERLAY_ROUTES_THRUST)
#define THRUST_EXT_ROUTE(name) THRUST_EXT_OVERLOAD_STOCK(name, pool_resource)
#include <thrust_ext/detail/algorithms.inc>
#undef THRUST_EXT_ROUTE
#endif
