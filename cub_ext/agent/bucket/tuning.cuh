// Every number that the bucket pass is tuned by. No result depends on any of them.
//
// A block has a multiprocessor to itself, since large tiles give long stretches of each bucket, which DRAM takes
// faster.
#pragma once

#include <cub_ext/core/copies.cuh>
#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// How many ways a pass can scatter. A bucket's number is one byte, and a block has a thread for each bucket.
inline constexpr int most_buckets = 256;

/// Wider items stay in global memory while a block orders their tile. So do those that cannot move as bytes.
template <class T>
inline constexpr bool is_staged = sizeof(T) <= 32 && moves_as_bytes<T>;

/// Up to this size a pass is a *guest*: its blocks leave a multiprocessor room for another kernel's.
inline constexpr std::int64_t most_guest_items = 1 << 20;

/// So many tiles have fewer than 2^30 items, which a tile's state can count. See `bucket_lookback`.
inline constexpr int most_chain_tiles = 1 << 14;

/// What L2 writes at once.
inline constexpr int sector_bytes = 32;

/// Rows that share a branch, and rows whose stores are under way together.
inline constexpr int row_batch = 4;
inline constexpr int store_batch = 6;

/// A thread holds an item of each row. There is one row less than a multiple of `row_batch`.
struct scatter_budget {
  int threads, rows;
};

/// For keys that are their own handles.
inline constexpr scatter_budget key_scatter{512, 63};

/// The staged columns of a tile have at most so many 32-bit words for each item. Further columns are not staged.
inline constexpr int most_staged_words = 16;

/// For items of so many staged `words`. A tile fits in 76 registers of each thread, and with its handles in 208 KB of
/// shared memory.
constexpr scatter_budget indexed_scatter(int words) {
  words = larger(words, 1);
  const int rows = smaller(76 / words, 208 * 1024 / 512 / (4 + 4 * words));
  return {words <= 6 ? 512 : most_buckets, larger(rows - row_batch + 1, 0) | (row_batch - 1)};
}

/// The `whole` budget, for blocks of at most `most_threads`. A guest's tile fits in 32 registers of each thread.
constexpr scatter_budget fitted_scatter(scatter_budget whole, int words, bool is_guest, int most_threads) {
  const int guest_rows = clamp(32 / larger(words, 1), row_batch, 16) / row_batch * row_batch - 1;
  return {smaller(whole.threads, most_threads), is_guest ? smaller(guest_rows, whole.rows) : whole.rows};
}

/// For `__launch_bounds__`. Room for half as many threads again leaves a third of the registers to another kernel.
constexpr int bounded_scatter_threads(scatter_budget budget, bool is_guest, int most_threads) {
  return smaller(is_guest ? budget.threads * 3 / 2 : budget.threads, most_threads);
}

/// Earlier tiles whose states are read at once.
inline constexpr int lookback_window = 8;

/// With this many lanes of three rows in the bucket of their neighbour, matching is quicker than atomics.
inline constexpr int least_equal_neighbours = 20;

/// The kernel that counts the buckets of a lone pass: its block, and how many items a thread has in flight.
inline constexpr int bucket_count_threads = 256, bucket_count_batch = 8;

/// How many of its blocks a multiprocessor has. Not measured.
inline constexpr int bucket_count_blocks = 6;

CUB_EXT_DETAIL_END
