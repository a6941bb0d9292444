// Every block and warp collective.
#pragma once

#include <cub_ext/block/block_adjacent_difference.cuh>
#include <cub_ext/block/block_discontinuity.cuh>
#include <cub_ext/block/block_exchange.cuh>
#include <cub_ext/block/block_histogram.cuh>
#include <cub_ext/block/block_load.cuh>
#include <cub_ext/block/block_merge_sort.cuh>
#include <cub_ext/block/block_radix_rank.cuh>
#include <cub_ext/block/block_radix_sort.cuh>
#include <cub_ext/block/block_reduce.cuh>
#include <cub_ext/block/block_run_length_decode.cuh>
#include <cub_ext/block/block_scan.cuh>
#include <cub_ext/block/block_shuffle.cuh>
#include <cub_ext/block/block_store.cuh>
#include <cub_ext/block/block_top_k.cuh>
#include <cub_ext/warp/warp_exchange.cuh>
#include <cub_ext/warp/warp_load.cuh>
#include <cub_ext/warp/warp_merge_sort.cuh>
#include <cub_ext/warp/warp_reduce.cuh>
#include <cub_ext/warp/warp_reduce_batched.cuh>
#include <cub_ext/warp/warp_scan.cuh>
#include <cub_ext/warp/warp_store.cuh>
#include <cub_ext/warp/warp_top_k.cuh>
