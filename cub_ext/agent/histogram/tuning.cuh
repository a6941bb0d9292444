// Every number that the histogram kernel is tuned by. No result depends on any of them.
#pragma once

#include <cub_ext/core/config.cuh>

CUB_EXT_DETAIL_BEGIN

/// A multiprocessor has one block, so that it has one table to add to the histogram.
inline constexpr int histogram_threads = 1024;

/// How many vectors a thread has in flight, and how many pixels where they do not come in vectors.
inline constexpr int histogram_vectors = 4, histogram_pixels = 8;

/// Counters are repeated, up to once for each bank, while they take no more than this. The rest stays L1.
inline constexpr int most_repeated_bytes = 128 * 1024;

/// Counters leave room in L1 for the levels that samples search, but keep at least this much. On an H200, 65,536 bins
/// take 2.8 times as long with all the shared memory, and about the same time with 7 to 63 KB.
inline constexpr int least_counter_bytes = 31 * 1024;

/// Up to this many pixels, blocks are guests: they leave registers for another kernel's, and two of their tables fit in
/// the 32 KB that a kernel without shared memory leaves. See `as_guest`.
inline constexpr std::int64_t most_guest_pixels = 1 << 21;
inline constexpr int guest_histogram_threads = 768, guest_table_bytes = 15 * 1024;

CUB_EXT_DETAIL_END
