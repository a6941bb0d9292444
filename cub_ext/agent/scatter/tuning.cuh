// Every number that the kernels of scatters are tuned by. No result depends on any of them.
#pragma once

#include <cub_ext/core/config.cuh>

CUB_EXT_DETAIL_BEGIN

/// A multiprocessor has one block, so that it has one table to add to the totals.
inline constexpr int group_table_threads = 1024;

/// Up to so many items, blocks are guests: they leave registers and shared memory for another kernel's.
inline constexpr std::int64_t most_guest_scatter_items = 1 << 21;
inline constexpr int guest_group_table_threads = 768;
inline constexpr int guest_group_table_bytes = 128 * 1024;

/// How many items a thread has in flight.
inline constexpr int pair_batch = 8;

/// The same if only the indices or only the values come from an array.
inline constexpr int single_batch = 16;

/// With fewer copies than 2 to this power, a run of one group is merged in registers before it reaches the window.
inline constexpr int least_uncrowded_copy_bits = 3;

/// A group's entries are repeated, up to once for each bank, while the window takes no more bytes than this.
inline constexpr int most_repeated_window_bytes = 128 * 1024;

/// So many slots of a table's cache are kept for totals that a thread meets twice in a row.
inline constexpr int reserved_cache_slots = 512;

/// The fewest other slots of a cache.
inline constexpr int least_open_cache_slots = 512;

/// Atomics beat a sort while the limbs in use take no more bytes than this. On an H200, 2^26 items take 0.9 ms with
/// 1.6 MB and 1.6 ms with 16 MB, and their sort takes 1.05 ms.
inline constexpr std::int64_t most_cached_limb_bytes = std::int64_t{8} << 20;

/// Indices are skewed if at least one in so many of a sample equals another there.
inline constexpr int skewed_sample_ratio = 8;

/// Blocks' caches take many of such items, so their limbs may be so many times as large. With 16 MB, Zipf's
/// distribution takes 0.85 ms.
inline constexpr int skewed_limb_factor = 3;

/// A limb is in use if it has at least one in so many items.
inline constexpr int busy_limb_ratio = 64;

/// With fewer items than this for each group, clearing and reading all the limbs moves more bytes than a sort does.
inline constexpr int least_items_for_atomics = 8;

/// A range has 2 to this power of groups, and its block a thread for each. Two passes sort 2^24 groups into ranges.
inline constexpr int group_range_bits = 8;

/// How many blocks of ranges share a multiprocessor. More would leave too few registers to round a sum.
inline constexpr int group_range_blocks = 4;

/// A range of more items than this is shared out among blocks.
inline constexpr int most_lone_range_items = 1 << 15;

CUB_EXT_DETAIL_END
