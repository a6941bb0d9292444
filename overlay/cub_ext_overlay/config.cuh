// Defines `CUB_EXT_OVERLAY` in a source file that the library can serve. In any other, the overlay changes nothing.
#pragma once

#if defined(__NVCC__) && defined(__CUDACC__) && !defined(__CUDACC_RTC__)

// nvcc lists the architectures from the oldest to the newest.
#define CUB_EXT_OVERLAY_FIRST_(first, ...) first
#define CUB_EXT_OVERLAY_FIRST(...) CUB_EXT_OVERLAY_FIRST_(__VA_ARGS__, 0)

#if __cplusplus >= 201703L && CUB_EXT_OVERLAY_FIRST(__CUDA_ARCH_LIST__) >= 750 && \
    __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1204
#define CUB_EXT_OVERLAY
#elif !defined(__CUDA_ARCH__)
#pragma message("cub_ext's overlay leaves this file to stock CCCL: it needs CUDA 12.4, C++17, and only sm_75 or later")
#endif

#undef CUB_EXT_OVERLAY_FIRST
#undef CUB_EXT_OVERLAY_FIRST_

#endif
