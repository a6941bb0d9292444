// Decides from a few tiles of its rows whether a gather is clustered.
#pragma once

#include <cub_ext/agent/gather/rows.cuh>
#include <cub_ext/core/hash.cuh>
#include <cub_ext/tile/block_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// What a block found in one tile of rows.
struct alignas(vector_bytes) row_sample {
  std::int64_t least;
  unsigned span;  ///< Zero if the tile's rows lie too close, or too far apart, to cluster.
  unsigned reuses;
};

/// The `count` rows from `least` on are cut into slices. There are none if the gather is direct.
struct sliced_rows {
  std::int64_t least;
  unsigned count;
};

struct gather_plan {
  row_sample samples[sampled_tiles];
  std::int64_t direct_rows;  ///< How many rows are left to the direct gather: none or all. The first pass raises it.
  unsigned drawn;            ///< The counter from which the second pass draws clusters.

  /// The first tile's span and a little more, if the other tiles' are about the same.
  CUB_EXT_DEVICE sliced_rows slices() const {
    constexpr double pairs_found = 0.736 * cluster_tile * cluster_tile / 2;
    constexpr auto most_reuses =
        static_cast<unsigned>(sampled_tiles * pairs_found * missed_bytes / least_clustered_bytes);
    const row_sample first = samples[0];
    const unsigned slack = first.span / gather_slices / 2;
    unsigned reuses = 0;
    bool agree = true;
#pragma unroll
    for (const row_sample sample : samples) {
      agree &= static_cast<std::uint64_t>(sample.least) - first.least + slack < 2 * slack &&
               sample.span - first.span + slack < 2 * slack;
      reuses += sample.reuses;
    }
    return {first.least - slack, agree && reuses <= most_reuses ? first.span + 2 * slack : 0};
  }
};

/// Counts the signs that L2 would serve these rows although they lie far apart: rows that share a line, and rows that
/// have one stride, as a transposition's do.
///
/// Each row writes its line to a hash table, and notices another's of the same line. That finds 2 / e of such pairs.
template <class Word, class Exists>
CUB_EXT_DEVICE unsigned count_reuses(const Word (&rows)[cluster_items], Exists exists, int line_bits) {
  auto& table = detail::static_shared<unsigned[cluster_tile]>();
  const auto hash = [&](int item) { return hash_of(static_cast<unsigned>(rows[item] >> line_bits)); };
  const auto slot = [&](int item) { return table + (hash(item) >> (32 - cluster_tile_bits)); };
  const auto entry = [&](int item) { return hash(item) << cluster_tile_bits | cluster_place(item); };
#pragma unroll
  for (int item = 0; item < cluster_items; ++item) {
    if (exists(rows[item])) atomicExch(slot(item), entry(item));
  }
  __syncthreads();
  unsigned reuses = exists(rows[0]) && rows[1] - rows[0] == rows[2] - rows[1] ? 1 : 0;
#pragma unroll
  for (int item = 0; item < cluster_items; ++item) {
    if (exists(rows[item]) && (*slot(item) ^ entry(item)) - 1 < cluster_tile - 1) ++reuses;
  }
  return reuses;
}

/// Each block samples one tile, for items of `item_bytes`.
template <class Rows>
__global__ void __launch_bounds__(cluster_threads, 1) gather_plan_kernel(Rows rows, int item_bytes, gather_plan* plan) {
  using word = typename Rows::word;
  wait_for_previous_grid();
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    plan->direct_rows = 0;
    plan->drawn = 0;
  }
  const std::int64_t size = rows.size.get();
  row_sample found{};
  if (size >= cluster_tile) {
    auto& shared = detail::static_shared<warp_words<word>[3]>();
    const std::int64_t first = (size - cluster_tile) / (2 * sampled_tiles) * (2 * blockIdx.x + 1);
    const auto exists = rows.existence();
    word own[cluster_items];
    word least = ~word{0};
    word greatest = 0;
#pragma unroll
    for (int item = 0; item < cluster_items; ++item) own[item] = rows.at(first + cluster_place(item));
#pragma unroll
    for (const word row : own) {
      if (!exists(row)) continue;
      least = smaller(least, row);
      greatest = larger(greatest, row);
    }
    shared[0].give(detail::warp_greatest<word>(~least));
    shared[1].give(detail::warp_greatest(greatest));
    __syncthreads();
    least = ~shared[0].take_greatest();
    const word span = shared[1].take_greatest() - least;
    const auto rows_in = [&](std::int64_t bytes) { return static_cast<word>(item_bytes == 4 ? bytes / 4 : bytes / 8); };
    if (span >= rows_in(least_clustered_bytes) &&
        span <= rows_in(smaller(gather_slices * most_slice_bytes, size * most_bytes_per_row))) {
      const int line_bits = __ffs(static_cast<int>(rows_in(missed_bytes))) - 1;
      shared[2].give(detail::warp_sum(detail::count_reuses(own, exists, line_bits)));
      __syncthreads();
      found = {Rows::number(least), static_cast<unsigned>(span + 1),
               static_cast<unsigned>(shared[2].take_sum(block_warps()))};
    }
  }
  if (threadIdx.x == 0) plan->samples[blockIdx.x] = found;
}

CUB_EXT_DETAIL_END
