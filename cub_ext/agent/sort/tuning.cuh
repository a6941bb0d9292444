// Every number that the sort kernels are tuned by. No result depends on any of them.
#pragma once

#include <cub_ext/block/radix_rank.cuh>

CUB_EXT_DETAIL_BEGIN

/// How many ways a pass scatters.
inline constexpr int most_buckets = 1 << digit_bits;

/// Wider keys and values stay in global memory while a block orders their tile.
template <class T>
inline constexpr bool is_staged = sizeof(T) <= 32;

// ---- Passes.

inline constexpr int most_scatter_rows = 31;
inline constexpr int least_scatter_rows = 3;
inline constexpr int row_batch = 4;
inline constexpr int scatter_threads = 512;
inline constexpr int scatter_blocks = 2;
inline constexpr int store_mode = 1;
inline constexpr int draw_mode = 0;
inline constexpr int lookback_window = 8;
inline constexpr int common_share = 6;
inline constexpr int count_threads = 1024;
inline constexpr int classify_threads = 256;
inline constexpr int classify_blocks = 6;

// ---- The finish.

inline constexpr int finish_threads = 512;
inline constexpr int finish_blocks = 2;
inline constexpr int lookup_finish_threads = 256;
inline constexpr int lookup_finish_blocks = 3;
constexpr int finish_items(int key_bytes, bool looks_up) {
  return looks_up ? 3 : key_bytes <= 8 ? 11 : key_bytes <= 16 ? 7 : 3;
}
inline constexpr int slots_per_thread = 12;
inline constexpr int crowding_to_spread_again = 6;
inline constexpr int crowding_to_merge = 64;
inline constexpr int least_pack_items = 1024;
inline constexpr int most_samples_per_bucket = 32;
inline constexpr int most_lone_merge_items = 4096;

// ---- Radix sorts.

inline constexpr std::int64_t least_planned_narrow_size = 1 << 24;
inline constexpr std::int64_t least_planned_wide_size = 1 << 21;

CUB_EXT_DETAIL_END
