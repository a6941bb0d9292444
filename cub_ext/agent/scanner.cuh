// The block that turns the tiles' aggregates into their prefixes.
#pragma once

#include <cub_ext/agent/tile_states.cuh>
#include <cub_ext/block/warp_steps.cuh>

namespace cub_ext::detail {

/// Tiles form groups of 32. A prefix is the earlier groups' totals, folded from the left, combined with a warp scan
/// inside the tile's own group. That grouping does not depend on timing, so neither do floating-point results.
template <class Aggregate, int Warps>
struct scanner {
  static constexpr int group_tiles = warp_threads;

  /// Each round polls a window of this many groups, which starts at the first one that is not complete.
  static constexpr int groups = sizeof(Aggregate) <= 32 ? clamp(TUNE_GROUPS, Warps, 4 * Warps) : Warps;
  static constexpr int turns = groups / Warps;

  // Rounds alternate between two sets, which saves a barrier.
  uninitialized<Aggregate> totals[2][groups];
  int ready[2][groups];  ///< How many of each group's tiles, from its first on, have published.

  /// Turns the aggregates of tiles 0 to `count - 1` into the prefixes of tiles `first_served` to `count`.
  template <class Combine>
  CUB_EXT_DEVICE void run(const tile_states<Aggregate>& states, unsigned count, unsigned first_served, Combine combine) {
    const auto lane = static_cast<int>(threadIdx.x % warp_threads);
    const auto warp = static_cast<int>(threadIdx.x / warp_threads);
    maybe<Aggregate> carry{};
#ifdef TUNING
    long long rounds = 0, waited = 0, began = clock64();
#endif
    for (unsigned served = 0, round = 0; served < count; round ^= 1) {
      const unsigned window = served - served % group_tiles;
      const auto tile_at = [&](int turn) { return window + turn * Warps * warp_threads + threadIdx.x; };
      maybe<Aggregate> own[turns];
#ifdef TUNING
      long long t0 = clock64();
#endif
#pragma unroll
      for (int turn = 0; turn < turns; ++turn) own[turn] = states.peek_aggregate(smaller(tile_at(turn), count - 1));
#pragma unroll
      for (int turn = 0; turn < turns; ++turn) {
        const unsigned missing = __ballot_sync(all_lanes, !own[turn].present || tile_at(turn) >= count);
        const int leading = missing == 0 ? group_tiles : __ffs(static_cast<int>(missing)) - 1;
        warp_scan_in_place(own[turn].value, combine, lane, leading);
        if (lane == warp_threads - 1) {
          totals[round][turn * Warps + warp] = own[turn].value;
          ready[round][turn * Warps + warp] = leading;
        }
      }
      __syncthreads();
#ifdef TUNING
      ++rounds; waited += clock64() - t0;
#endif

      const int mine = lane < groups ? ready[round][lane] : 0;
      const int whole_groups = __ffs(static_cast<int>(__ballot_sync(all_lanes, mine < group_tiles))) - 1;
      const unsigned reached = window + whole_groups * group_tiles + shuffle(mine, whole_groups);
      maybe<Aggregate> before[turns] = {};
#pragma unroll(sizeof(Aggregate) <= 32 ? groups : 1)
      for (int group = 0; group < groups; ++group) {
        if (group % Warps == warp) before[group / Warps] = carry;
        if (group < whole_groups) carry.append(totals[round][group].get(), combine);
      }
#pragma unroll
      for (int turn = 0; turn < turns; ++turn) {
        const unsigned tile = tile_at(turn);
        if (tile < served || tile >= reached || tile + 1 < first_served) continue;
        before[turn].append(own[turn].get(), combine);
        states.publish_prefix(tile + 1, before[turn].get());
      }
      if (reached == served) {
        if (threadIdx.x == 0) pause_polling(0);
        __syncthreads();
      }
      served = reached;
    }
#ifdef TUNING
    if (threadIdx.x == 0) { debug[0] = rounds; debug[1] = waited; debug[2] = clock64() - began; }
#endif
  }
};

}  // namespace cub_ext::detail
