// Every number that finds and searches are tuned by. No result depends on any of them.
//
// A figure is a call's time with another value over its time with this one, for the benchmarks' inputs. It is an
// H100's unless it says otherwise.
#pragma once

#include <cub_ext/agent/for_each/tuning.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

/// How many bytes of items a thread of `find_kernel` has in flight.
/// A hit halfway takes 1.13 with 64, and one at the start 2.7 with 128.
inline constexpr int find_thread_bytes = 32;

/// Without guides, a thread bisects for its needles in step if the range has up to this many bytes. That takes 0.6 in
/// 4 KB, but up to 1.5 in 256 MB. Not measured between those.
inline constexpr int most_bytes_in_step = 64 * 1024;

/// Two guides are near if at most this share of the range lies between their bounds. Not measured.
inline constexpr int near_guides_share = 128;

/// Fewer needles each bisect the whole range, in one launch. On an H200, 600,000 to 2 million needles in a large range
/// take 0.7 to 0.9 with guides if they are random, but 1.4 to 2.4 if they are sorted or have few values.
inline constexpr int least_guided_needles = 1 << 22;

/// A shorter range has no guides, since L1 serves much of it. On an H200, skewed needles in 100,000 8-byte items
/// take 1.07 to 1.3 with them, and sorted ones 0.6.
inline constexpr int least_guided_bytes = 1 << 20;

/// Warps bisect windows only where the range has at most this many bytes for each needle. On an H200, sorted needles
/// take 0.85 in windows at 40 bytes, and 1.5 to 2.2 at 76.
inline constexpr int most_bytes_per_window_needle = 64;

/// A needle reads a whole node of an index of items up to this size, and bisects a node of wider ones. On an H200,
/// skewed 8-byte needles take 1.2 to 1.5 with whole nodes, and random 4-byte ones 1.35 without.
inline constexpr int most_bytes_in_whole_nodes = 4;

/// The finest level of a sampled index has an item for every so many bytes of the range, and stays small enough for L2.
/// Random needles take 0.97 with twice the samples, and 1.17 with half.
inline constexpr int bytes_per_sample = 128, most_sample_bytes = 8 << 20;

/// Sorted needles are looked up one by one, where the range has this many bytes for each. At 192, needles in the ratio
/// 1:64 take 1.24 in 2^26 items, and 0.91 in 2^28.
inline constexpr int bytes_per_sorted_needle = 384;

/// For the bounds of sorted needles. They take 1.02 with six tiles of 36 KB, and 1.04 with eight of 26 KB.
inline constexpr tile_budget bounds_tile{8, 54 * 1024, {4}};

CUB_EXT_DETAIL_END
