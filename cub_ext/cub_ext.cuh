// Everything in cub_ext but the calls across GPUs, which need NCCL, and the iterator, which is slow to compile.
#pragma once

// Some of the headers of CCCL and of the standard library break under these macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <cuda/functional>
#include <cuda/std/functional>

#include <cub_ext/block/block.cuh>
#include <cub_ext/device/device_adjacent_difference.cuh>
#include <cub_ext/device/device_axis_reduce.cuh>
#include <cub_ext/device/device_axis_scan.cuh>
#include <cub_ext/device/device_batched_topk.cuh>
#include <cub_ext/device/device_columns.cuh>
#include <cub_ext/device/device_copy.cuh>
#include <cub_ext/device/device_expand.cuh>
#include <cub_ext/device/device_find.cuh>
#include <cub_ext/device/device_for.cuh>
#include <cub_ext/device/device_histogram.cuh>
#include <cub_ext/device/device_join.cuh>
#include <cub_ext/device/device_memcpy.cuh>
#include <cub_ext/device/device_merge.cuh>
#include <cub_ext/device/device_merge_sort.cuh>
#include <cub_ext/device/device_partition.cuh>
#include <cub_ext/device/device_radix_sort.cuh>
#include <cub_ext/device/device_rank.cuh>
#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_row_scatter.cuh>
#include <cub_ext/device/device_run_length_encode.cuh>
#include <cub_ext/device/device_scan.cuh>
#include <cub_ext/device/device_scatter.cuh>
#include <cub_ext/device/device_segmented_rank.cuh>
#include <cub_ext/device/device_segmented_reduce.cuh>
#include <cub_ext/device/device_segmented_row_reduce.cuh>
#include <cub_ext/device/device_segmented_scan.cuh>
#include <cub_ext/device/device_segmented_sort.cuh>
#include <cub_ext/device/device_select.cuh>
#include <cub_ext/device/device_set_operations.cuh>
#include <cub_ext/device/device_topk.cuh>
#include <cub_ext/device/device_transform.cuh>
#include <cub_ext/device/device_weighted_histogram.cuh>
#include <cub_ext/device/one_call.cuh>
#include <cub_ext/thread/thread_operators.cuh>
#include <cub_ext/util_type.cuh>
#include <cub_ext/version.cuh>

#pragma pop_macro("min")
#pragma pop_macro("max")
