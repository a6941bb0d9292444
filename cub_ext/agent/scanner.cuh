// The block that turns the tiles' aggregates into their prefixes.
#pragma once

#include <cub_ext/agent/tile_states.cuh>
#include <cub_ext/block/warp_steps.cuh>

namespace cub_ext::detail {

/// Tiles form groups of 32. A prefix is the earlier groups' totals, folded from the left, combined with a warp scan
/// inside the tile's own group. That grouping does not depend on timing, so neither do floating-point results.
template <class Aggregate, int Warps>
struct scanner {
  /// Each round polls a window of this many groups, which starts at the first one that is not complete.
  static constexpr int groups = sizeof(Aggregate) <= 32 ? larger(Warps, 8) : Warps;
  static constexpr int groups_per_warp = groups / Warps;

  uninitialized<Aggregate> totals[groups];
  int ready[groups];  ///< How many of each group's tiles, from its first on, have published.

  /// Gives tiles 1 to `count` their prefixes, from the aggregates of tiles 0 to `count - 1`.
  template <class Combine>
  CUB_EXT_DEVICE void run(const tile_states<Aggregate>& states, std::int64_t count, Combine combine) {
    const int lane = static_cast<int>(threadIdx.x) % warp_threads;
    const int warp = static_cast<int>(threadIdx.x) / warp_threads;
    maybe<Aggregate> carry;
    int served = 0;  // Within the window.
    for (std::int64_t window = 0; window + served < count;) {
      maybe<Aggregate> mine[groups_per_warp];
#pragma unroll
      for (int turn = 0; turn < groups_per_warp; ++turn) {
        const std::int64_t tile = window + (turn * Warps + warp) * warp_threads + lane;
        if (tile < count) mine[turn] = states.peek_aggregate(tile);
      }
#pragma unroll
      for (int turn = 0; turn < groups_per_warp; ++turn) {
        const unsigned missing = ~__ballot_sync(all_lanes, mine[turn].present);
        const int leading = missing == 0 ? warp_threads : __ffs(static_cast<int>(missing)) - 1;
        mine[turn].value.set(warp_inclusive_scan(mine[turn].get(), combine, lane, leading));
        if (lane == warp_threads - 1) {
          totals[turn * Warps + warp] = mine[turn].value;
          ready[turn * Warps + warp] = leading;
        }
      }
      __syncthreads();

      int reached = 0;
#pragma unroll(sizeof(Aggregate) <= 32 ? groups : 1)
      for (int group = 0; group < groups; ++group) {
        const int slot = reached + lane;
        reached += ready[group];
        if (group % Warps == warp && slot >= served && slot < reached) {
          maybe<Aggregate> prefix = carry;
          prefix.append(mine[group / Warps].get(), combine);
          states.publish_prefix(window + slot + 1, prefix.get());
        }
        if (ready[group] < warp_threads) break;
        carry.append(totals[group].get(), combine);
      }
      if (reached == served && threadIdx.x == 0) pause_polling(0);
      window += reached - reached % warp_threads;
      served = reached % warp_threads;
      __syncthreads();
    }
  }
};

}  // namespace cub_ext::detail
