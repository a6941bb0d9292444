// Every number that the sort kernels are tuned by. No result depends on any of them.
#pragma once

#include <cub_ext/block/radix_rank.cuh>
#include <cub_ext/core/copies.cuh>

CUB_EXT_DETAIL_BEGIN

/// How many ways a pass scatters.
inline constexpr int most_buckets = 1 << digit_bits;

/// Wider keys and values stay in global memory while a block orders their tile. So do those that cannot move as bytes.
template <class T>
inline constexpr bool is_staged = sizeof(T) <= 32 && moves_as_bytes<T>;

/// Up to this size a sort is a *guest*: its blocks leave a multiprocessor room for another kernel's.
inline constexpr std::int64_t most_guest_items = 1 << 20;

/// What a guest leaves of the shared memory, and the most threads of its finish, which have up to 64 registers each.
inline constexpr int hosts_shared_bytes = 4 * 1024;
inline constexpr int most_guest_finish_threads = 1024 - warp_threads;

// ---- Passes. A block has a multiprocessor to itself, since large tiles give long runs in each bucket.

/// What L2 writes at once.
inline constexpr int sector_bytes = 32;

/// Rows that share a branch, and rows whose stores are under way together.
inline constexpr int row_batch = 4;
inline constexpr int store_batch = 6;

/// A thread holds an item of each row. There is one row less than a multiple of `row_batch`.
struct scatter_budget {
  int threads, rows;
  int bounded_threads = threads;  ///< For `__launch_bounds__`. More leave each thread fewer registers.
};

/// For keys that are their own handles.
inline constexpr scatter_budget key_scatter{512, 63};

/// A tile fits in 76 registers of each thread, and with its handles in 208 KB of shared memory.
constexpr scatter_budget indexed_scatter(int key_bytes, int value_bytes) {
  const int words = larger(divide_up(key_bytes, 4) + divide_up(value_bytes, 4), 1);
  const int rows = smaller(76 / words, 208 * 1024 / 512 / (4 + 4 * words));
  return {words <= 6 ? 512 : most_buckets, larger(rows - row_batch + 1, 0) | (row_batch - 1)};
}

/// A guest's tile fits in 32 registers of each thread, and its block in five eighths of a multiprocessor's.
constexpr scatter_budget guest_scatter(scatter_budget whole, int item_bytes) {
  const int rows = clamp(32 / larger(divide_up(item_bytes, 4), 1), row_batch, 16) / row_batch * row_batch - 1;
  return {whole.threads, smaller(rows, whole.rows), whole.threads * 3 / 2};
}

/// Earlier tiles whose states are read at once.
inline constexpr int lookback_window = 8;

/// With this many lanes of three rows in the bucket of their neighbour, matching is quicker than atomics.
inline constexpr int least_equal_neighbours = 20;

inline constexpr int count_threads = 1024;

/// A block that counts digits has at least so many items, since it must add its sums to the others'. With four times as
/// many, sorts of 20,000 to 300,000 keys take 1.05 to 1.09 of the time on an H200.
inline constexpr int least_counted_items = 4096;

/// On each multiprocessor.
inline constexpr int classify_blocks = 4;

// ---- The finish. Under a comparator that looks things up, tiles are small and alone, so that L1 holds their rows.

inline constexpr int finish_threads = 512;
inline constexpr int finish_blocks = 2;

/// For each thread. It is odd, so that blocked items meet no bank conflicts.
constexpr int finish_items(int key_bytes, bool looks_up, bool spreads) {
  return looks_up ? 3 : key_bytes <= 4 && !spreads ? 13 : key_bytes <= 8 ? 11 : key_bytes <= 16 ? 7 : 3;
}

inline constexpr int slots_per_thread = 12;

/// A fuller slot has keys spread a second time, and one that is fuller than the next even then has them merged.
inline constexpr int fullest_unspread_slot = 24;
inline constexpr int fullest_slot = 128;

/// Keys with more high words than this spread well enough by those alone.
inline constexpr int most_closed_gaps = 2048;

/// Where a pack has no segment longer than the first, keys are ranked by counting: by a thread up to the second length,
/// and otherwise by a warp. That is slower than spreading, so each warp may have only one such segment.
inline constexpr int longest_ranked = 32;
inline constexpr int longest_ranked_by_thread = 16;

/// Exchanges among keys whose entries tie, before the tile is merged after all.
inline constexpr int most_tie_rounds = 10;

/// Tiles that a block merges without trying to spread them, once two in a row have failed to.
inline constexpr int merges_after_failures = 6;

/// A sort by a comparator is one block's up to the first size, and merges runs up to the second. Levels cost more.
inline constexpr int most_lone_merge_items = 4096;
inline constexpr int most_merged_items = 131072;

/// Items that are not staged move slowly through one multiprocessor. So a block alone spreads only the first number of
/// them, and runs of at least the second make about as many blocks as the third. On an H100, sorts of 3,000 to 10,000
/// take 2 to 4 times as long without that.
inline constexpr int most_lone_unstaged_items = 2048, least_unstaged_run = 192, unstaged_runs = 32;

/// Segments may hold more items than their call says. The table of jobs has room for so many of those.
inline constexpr int most_unforeseen_jobs = 1 << 18;

/// Small sorts have smaller packs, so that every multiprocessor gets some.
inline constexpr int least_pack_items = 1024;

/// One block sorts a segment's sample while the others may idle, so smaller sorts take fewer.
inline constexpr int items_per_sample = 256;
inline constexpr int most_samples_per_bucket = 32;

/// From this size on, a launch for each level has blocks of twice the size finish the buckets that just miss the
/// others.
inline constexpr std::int64_t least_size_with_large_jobs = 1 << 26;

/// The mean bucket of a sort's first level fills some share of a block. Between these shares, a sort by a comparator
/// has blocks of twice the size, which spare it most of a second level. On an H100 it then takes 0.83 to 1.0 of the
/// time, and beyond them up to 1.2.
inline constexpr double least_fullness_for_large_blocks = 0.45;
constexpr double most_fullness_for_large_blocks(int key_bytes) { return key_bytes <= 4 ? 2.5 : 1.1; }

// ---- Radix sorts.

/// From these sizes on, a plan repays its launches: for keys that plain passes would otherwise sort, and for wider
/// ones.
inline constexpr std::int64_t least_planned_narrow_size = 1 << 25;
inline constexpr std::int64_t least_planned_wide_size = 1 << 20;

/// Below this size, levels gain little on a pass for each digit, and lose where a finish cannot spread the keys.
inline constexpr std::int64_t least_split_size = 1 << 23;

/// Where the top two digits leave long buckets, a key with its value gets a third pass if it has up to so many bytes.
/// On an H100, levels then take 1.02 to 1.09 of the time for 8 bytes, 0.93 to 1.05 for 12, and 0.88 to 0.97 for 16.
inline constexpr int widest_for_third_pass = 12;

// ---- Top-k.

/// A block that selects has the second number of threads if the first would need two steps for its sample.
inline constexpr int select_threads = 512, most_select_threads = 1024;
inline constexpr int select_rows = 8;

inline constexpr int filter_threads = 256;
CUB_EXT_HOST_DEVICE constexpr int filter_rows(int key_bits) { return clamp(512 / key_bits, 4, 16); }

/// On each multiprocessor, in several waves.
inline constexpr int filter_blocks = 32;

/// Shorter segments are not sampled.
inline constexpr int least_filtered_items = 16384;

/// Nor are more segments than this whose sizes differ, since each would need the storage of the longest.
inline constexpr int most_filtered_ragged_segments = 128;

/// From this size on, many blocks sample a lone segment this many times as densely, and keep the least of each group.
inline constexpr int least_grouped_items = 1 << 19;
inline constexpr int grouped_density = 8;
inline constexpr int sample_groups = 1024;

/// With this margin, a sample misleads the filter about once in ten million times.
inline constexpr float sample_deviations = 5.5F;

/// A block finishes a segment alone if it has about so many candidates at most, and no more than the second number of
/// results to put in order.
inline constexpr int most_lone_candidates = 65536;
inline constexpr int most_ranked_items = 384;

CUB_EXT_DETAIL_END
