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

/// Narrow items of a transform move in groups, of which the widest has this many bytes.
inline constexpr int transform_vector_bytes = 8;

/// Groups start where the first output is aligned to this many bytes. A misaligned output takes 1.05 at 8.
inline constexpr int transform_line_bytes = 128;

/// How much a warp copies when a partition in place takes its rejected items back. It takes 1.04 at 1024, and 0.99 at
/// 4096.
inline constexpr int rejoin_bytes = 2048;

// ---- Searches. These figures are an H100's.

/// How many bytes of items a thread of `find_kernel` has in flight.
/// A hit halfway takes 1.13 with 64, and one at the start 2.7 with 128.
inline constexpr int find_thread_bytes = 32;

/// Without guides, a thread bisects for its needles in step if the range has up to this many bytes. That takes 0.6 in
/// 4 KB, but up to 1.5 in 256 MB. Not measured between those.
inline constexpr int most_bytes_in_step = 64 * 1024;

/// Two guides are near if at most this share of the range lies between their bounds. Not measured.
inline constexpr int near_guides_share = 128;

/// Fewer needles each bisect the whole range, in one launch. With guides, 300,000 random ones take 1.06.
inline constexpr int least_guided_needles = for_each_small_size + 1;

/// The finest level of a sampled index has an item for every so many bytes of the range, and stays small enough for L2.
/// Random needles take 0.97 with twice the samples, and 1.17 with half.
inline constexpr int bytes_per_sample = 128, most_sample_bytes = 8 << 20;

/// Sorted needles are looked up one by one, where the range has this many bytes for each. At 192, needles in the ratio
/// 1:64 take 1.24 in 2^26 items, and 0.91 in 2^28.
inline constexpr int bytes_per_sorted_needle = 384;

CUB_EXT_DETAIL_END
