// The block that turns the tiles' aggregates into their prefixes.
#pragma once

#include <cub_ext/agent/tile_states.cuh>
#include <cub_ext/block/warp_steps.cuh>

namespace cub_ext::detail {

/// Tiles form groups of 32. A prefix is the earlier groups' totals, folded from the left, combined with a warp scan
/// inside the tile's own group. That grouping does not depend on timing, so neither do floating-point results.
///
/// Each round polls a window that starts at the first incomplete group, of which each warp takes one in each of
/// `Turns`. Tiles wait for whole rounds, so every instruction here shows in the speed of a call.
template <class Aggregate, int Warps, int Turns>
struct scanner {
  static constexpr int group_tiles = warp_threads;
  static constexpr int groups = Turns * Warps;
  static constexpr bool is_small = sizeof(Aggregate) <= 32;
  static_assert(groups < warp_threads);

  // Rounds alternate between two sets, which saves a barrier.
  uninitialized<Aggregate> totals[2][groups];
  int ready[2][groups];  ///< How many of each group's tiles, from its first on, have published.

  /// Delivers the prefix of tile `last`, and if it `serves_all` those of the tiles before.
  template <class Combine>
  CUB_EXT_DEVICE void run(const tile_states<Aggregate>& states, unsigned last, bool serves_all, Combine combine) {
    const auto lane = static_cast<int>(threadIdx.x % warp_threads);
    const auto warp = static_cast<int>(threadIdx.x / warp_threads);
    // Tile t + 1 is answered once tile t + lag has published.
    const unsigned lag = states.clears_itself && last > 0 ? 1 : 0;
    const unsigned count = last + lag;
    const unsigned first_served = serves_all || lag > 0 ? 0 : last;
    if (lag > 0) {
      for (unsigned tile = threadIdx.x; tile < count; tile += Warps * warp_threads) states.aggregates[tile].clear();
      __syncthreads();
    }
    maybe<Aggregate> carry{};
    for (unsigned served = 0, round = 0; served < count; round ^= 1) {
      const unsigned window = served - served % group_tiles;
      const auto tile_at = [&](int turn) { return window + turn * Warps * warp_threads + threadIdx.x; };
      maybe<Aggregate> own[Turns];
#pragma unroll
      for (int turn = 0; turn < Turns; ++turn) own[turn] = states.peek_aggregate(smaller(tile_at(turn), count - 1));
      int leading[Turns];
      int any_leading = 0;
#pragma unroll
      for (int turn = 0; turn < Turns; ++turn) {
        const unsigned missing = __ballot_sync(all_lanes, !own[turn].present || tile_at(turn) >= count);
        any_leading |= leading[turn] = missing == 0 ? group_tiles : __ffs(static_cast<int>(missing)) - 1;
        if (lane == 0) ready[round][turn * Warps + warp] = leading[turn];
      }
      // Without this branch the compiler may scan one turn before it polls for the next.
      if (Turns == 1 || any_leading != 0) {
#pragma unroll
        for (int turn = 0; turn < Turns; ++turn) {
          warp_scan_in_place(own[turn].value, combine, lane, leading[turn]);
          if (lane == warp_threads - 1) totals[round][turn * Warps + warp] = own[turn].value;
        }
      }
      __syncthreads();

      const int mine = lane < groups ? ready[round][lane] : 0;
      const int whole_groups = __ffs(static_cast<int>(__ballot_sync(all_lanes, mine < group_tiles))) - 1;
      const unsigned reached = window + whole_groups * group_tiles + shuffle(mine, whole_groups);
      // No thread has the tile before the window. Tile 0 ignores the value of its answer.
      if (lag > 0 && threadIdx.x == 0 && served == window && reached > window)
        states.publish_prefix(window, carry.get());
      const auto answer = [&](int folded_groups) {
#pragma unroll
        for (int turn = 0; turn < Turns; ++turn) {
          maybe<Aggregate> before{};
#pragma unroll(is_small ? Warps : 1)
          for (int group = turn * Warps; group < (turn + 1) * Warps; ++group) {
            if (group % Warps == warp) before = carry;
            if (group < folded_groups) carry.append(totals[round][group].get(), combine);
          }
          const unsigned tile = tile_at(turn);
          if (tile + lag < served || tile + lag >= reached || tile + 1 < first_served) continue;
          before.append(own[turn].get(), combine);
          states.publish_prefix(tile + 1, before.get());
        }
      };
      // A scanner that is behind finds its window full. That case compiles to a fold without branches.
      if (is_small && whole_groups == groups && carry.present) {
        answer(groups);
      } else {
        answer(whole_groups);
      }
      if (reached == served) {
        if (threadIdx.x == 0) pause_polling(0);
        __syncthreads();
      }
      served = reached;
    }
  }
};

}  // namespace cub_ext::detail
