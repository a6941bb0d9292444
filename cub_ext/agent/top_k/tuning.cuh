// Every number that top-k is tuned by. No result depends on any of them.
#pragma once

#include <cub_ext/core/config.cuh>

CUB_EXT_DETAIL_BEGIN

/// The most threads of a block that selects.
inline constexpr int select_threads = 512;

/// It has this many instead, if the usual number would need two steps for its sample.
inline constexpr int most_select_threads = 1024;

/// How many candidates each of its threads reads at a time.
inline constexpr int select_rows = 8;

/// The threads of a block that filters, and how many keys each reads at a time.
inline constexpr int filter_threads = 256;
CUB_EXT_HOST_DEVICE constexpr int filter_rows(int key_bits) { return clamp(512 / key_bits, 4, 16); }

/// How many blocks that filter a multiprocessor gets, in several waves.
inline constexpr int filter_blocks = 32;

/// A segment with fewer items than this is not sampled.
inline constexpr int least_filtered_items = 16384;

/// Nor are more segments than this whose sizes differ, since each would need the storage of the longest.
inline constexpr int most_filtered_ragged_segments = 128;

/// When k is small and there is one segment of at least this many items, several blocks take its sample.
inline constexpr int least_grouped_items = 1 << 19;

/// That sample is this many times as dense.
inline constexpr int grouped_density = 8;

/// It is cut into this many groups, and only the least candidate of each is kept.
inline constexpr int sample_groups = 1024;

/// The filter's margin, in standard deviations. With it, a sample misleads the filter about once in ten million times.
inline constexpr float sample_deviations = 5.5F;

/// One block finishes a segment alone only if it expects at most this many candidates.
inline constexpr int most_lone_candidates = 65536;

/// It puts at most this many results in order. More are left to a sort.
inline constexpr int most_ranked_items = 384;

CUB_EXT_DETAIL_END
