// Every number that the for-each kernel is tuned by.
//
// A figure is a call's time with another value over its time with this one, on an H200, for the benchmarks' inputs.
#pragma once

#include <cub_ext/core/config.cuh>

CUB_EXT_DETAIL_BEGIN

/// An increment of each item takes 1.00 with 128, and 1.01 with 512.
inline constexpr int for_each_threads = 256;

/// How many items a thread has in flight. An increment takes 1.09 with 2, and 1.05 with 8.
inline constexpr int for_each_items = 4;

/// Up to this size a thread has two items, and up to half of it one, so that costly functions fill one wave of an H100.
/// 131,072 costly calls take 1.2 with four items to a thread, and 300,000 searches 1.26 with one.
inline constexpr int for_each_small_size = 1 << 19;

/// A user's function keeps two items for each thread until four would fill that wave. Just past the size above, a
/// function that follows links takes 1.3 with four.
inline constexpr int uneven_small_size = 2 * for_each_small_size;

/// How many blocks share out a stretch of items for a user's function. A thread's items then lie so many rows of
/// `for_each_threads` apart, and a shorter run of costly items gives no thread more than one. A call whose first
/// 4,096 items are costly then takes half of the time. Other numbers are not measured.
inline constexpr int uneven_group_blocks = 128;

/// Narrow items of a transform move in groups, of which the widest has this many bytes.
inline constexpr int transform_vector_bytes = 8;

/// Groups start where the first output is aligned to this many bytes. A misaligned output takes 1.05 at 8.
inline constexpr int transform_line_bytes = 128;

/// How much a warp copies when a partition in place takes its rejected items back. It takes 1.04 at 1024, and 0.99 at
/// 4096.
inline constexpr int rejoin_bytes = 2048;

CUB_EXT_DETAIL_END
