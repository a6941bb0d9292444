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

inline constexpr int row_batch = 4;
inline constexpr int store_batch = 6;
inline constexpr int KR = 63, MI = 13, IT = 512, IB = 1, IW = 76, SECTOR = 32;

struct scatter_budget {
  int threads, blocks, rows;
};

inline constexpr scatter_budget key_scatter{IT, IB, KR};

constexpr scatter_budget indexed_scatter(int key_bytes, int value_bytes) {
  const int words = larger(divide_up(key_bytes, 4) + divide_up(value_bytes, 4), 1);
  const int rows = smaller(IW / words, 208 * 1024 / IB / IT / (4 + 4 * words));
  return {words <= 6 ? IT : most_buckets, IB, larger(rows - row_batch + 1, 0) | (row_batch - 1)};
}

inline constexpr int prefetches = 0;
inline constexpr int lookback_window = 8;
inline constexpr int least_equal_neighbours = 20;
inline constexpr int count_threads = 1024;
inline constexpr int classify_threads = 256;
inline constexpr int classify_blocks = 4;

// ---- The finish.

inline constexpr int finish_threads = 512;
inline constexpr int finish_blocks = 2;
inline constexpr int lookup_finish_threads = 512;
inline constexpr int lookup_finish_blocks = 1;
constexpr int finish_items(int key_bytes, bool looks_up, bool spreads) {
  return looks_up ? 3 : key_bytes <= 4 && !spreads ? MI : key_bytes <= 8 ? 11 : key_bytes <= 16 ? 7 : 3;
}
inline constexpr int slots_per_thread = 12;
inline constexpr int fullest_unspread_slot = 24;
inline constexpr int fullest_slot = 128;
inline constexpr int merges_after_failures = 6;
inline constexpr int most_tie_rounds = 10;
inline constexpr int most_merged_items = 131072;
inline constexpr int least_pack_items = 1024;
inline constexpr int items_per_sample = 512;
inline constexpr int most_samples_per_bucket = 32;
inline constexpr int most_lone_merge_items = 4096;

// ---- Radix sorts.

inline constexpr std::int64_t least_planned_narrow_size = 1 << 23;
inline constexpr std::int64_t least_planned_wide_size = 1 << 20;

// ---- Top-k.

inline constexpr int select_threads = 512;
inline constexpr int select_blocks = 2;
inline constexpr int least_part_items = 16384;

CUB_EXT_DETAIL_END
