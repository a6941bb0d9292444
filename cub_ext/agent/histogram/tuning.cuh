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

CUB_EXT_DETAIL_END
