// A thread's place in a block of one dimension, as signed numbers.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

CUB_EXT_DEVICE int thread_rank() { return static_cast<int>(threadIdx.x); }
CUB_EXT_DEVICE int warp_rank() { return static_cast<int>(threadIdx.x / warp_threads); }
CUB_EXT_DEVICE int lane_rank() { return static_cast<int>(threadIdx.x % warp_threads); }
CUB_EXT_DEVICE int block_threads() { return static_cast<int>(blockDim.x); }
CUB_EXT_DEVICE int block_warps() { return static_cast<int>(blockDim.x / warp_threads); }

CUB_EXT_DETAIL_END
