// Sends `cub::DispatchSegmentedRadixSort` to our kernels. It has this header from CCCL 3.2 on.
#pragma once
#pragma GCC system_header

#include <cub/version.cuh>

#include <cub_ext_overlay/config.cuh>

#if CUB_VERSION < 300200
#include <cub/device/dispatch/dispatch_radix_sort.cuh>
#elif defined(CUB_EXT_OVERLAY)
#pragma push_macro("DispatchSegmentedRadixSort")
#define DispatchSegmentedRadixSort StockDispatchSegmentedRadixSort
#include_next <cub/device/dispatch/dispatch_segmented_radix_sort.cuh>
#pragma pop_macro("DispatchSegmentedRadixSort")

#include <cub_ext_overlay/segmented_sort_dispatch.cuh>
#else
#include_next <cub/device/dispatch/dispatch_segmented_radix_sort.cuh>
#endif
