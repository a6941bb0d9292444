// Every number that one warp's or block's selection is tuned by. No result depends on any of them.
#pragma once

#include <cub_ext/core/integers.cuh>

namespace cub_ext::detail {

/// A histogram has this many bins for each thread, which then reads its own as one vector.
inline constexpr int bins_per_thread = 4;

/// So many candidates are put in order by counting, for each, all those that precede it.
inline constexpr int most_counted_candidates = 64;

/// More go into bins first, and count only within their bin. If one has more than this, and they do not all tie, a
/// network sorts them instead.
inline constexpr int fullest_counted_bin = 96;

/// The k-th of the threads' least keys is a good bound while k is at most three quarters of the threads. Some 1.85 k
/// random keys then lie within it.
CUB_EXT_HOST_DEVICE constexpr bool is_few(std::int64_t k, int threads) { return k <= threads * 3 / 4; }

/// More than this within such a bound are likely to be its ties.
CUB_EXT_HOST_DEVICE constexpr int most_by_chance(int k) { return 2 * k + 32; }

/// How many candidates beyond k are cheaper to put in order than to rule out.
CUB_EXT_HOST_DEVICE constexpr int slack_for(int k) { return k / 8 + 32; }

/// The room for the candidates from which a group orders the first k. Sorted keys leave it one for each thread.
CUB_EXT_HOST_DEVICE constexpr int room_for(int k, int threads) { return larger(k + slack_for(k), 2 * threads); }

/// The most keys that a thread holds, where each takes so many `bytes` of its registers.
CUB_EXT_HOST_DEVICE constexpr int held_keys(int bytes) { return clamp(64 / bytes / 4 * 4, 1, 16); }

/// The code that finds the first few comes with tiles of halving sizes, down to this part of the largest.
inline constexpr int few_tile_ratio = 8;

/// A key that a comparator orders is held whole, in registers and in shared memory. A filter's buffers of wider ones
/// would not fit every GPU.
inline constexpr int widest_compared_key = 96;

}  // namespace cub_ext::detail
