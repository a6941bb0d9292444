// The block that turns the tiles' aggregates into their prefixes.
#pragma once

#include <cub_ext/agent/lookback/handover.cuh>
#include <cub_ext/agent/lookback/tuning.cuh>

CUB_EXT_DETAIL_BEGIN

/// Tiles form groups of 32. A prefix is the earlier groups' totals, folded from the left, combined with a warp scan
/// inside the tile's own group. That grouping does not depend on timing, so neither do floating-point results.
///
/// Each round polls a window that starts at the first incomplete group, of which each warp takes
/// `GroupsPerWarp`. Tiles wait for whole rounds, so every instruction here shows in the speed of a call.
///
/// A scanner that hears nothing for a while may be in the way of the very tile that it waits for. It then leaves, and
/// the first tile without a prefix takes over. That block is resident, or else no block of the call is left waiting.
template <class Aggregate, int Warps, int GroupsPerWarp>
struct scanner {
  static constexpr int group_tiles = warp_threads;
  static constexpr int groups = GroupsPerWarp * Warps;
  static constexpr bool is_small = sizeof(Aggregate) <= 32 * GroupsPerWarp;
  static constexpr bool erases_together = sizeof(Aggregate) > widest_erased_alone;
  static_assert(groups < warp_threads);

  // Rounds alternate between two sets, which saves a barrier.
  uninitialized<Aggregate> totals[2][groups];
  int ready[2][groups];  ///< How many of each group's tiles, from its first on, have published.

  /// Delivers the prefix of tile `last`, and if it `serves_all` those of the tiles before, or hands that work over.
  /// A block that has taken over passes its `own_tile`, whose prefix it gets before it leaves. The first passes -1.
  template <class States, class Combine>
  CUB_EXT_DEVICE void run(const States& states, unsigned thread, int own_tile, maybe<Aggregate>& own_prefix,
                          unsigned last, bool serves_all, Combine combine) {
    const auto lane = static_cast<int>(thread % warp_threads);
    const auto warp = static_cast<int>(thread / warp_threads);
    const unsigned first_served = serves_all ? 0 : last;
    unsigned served = 0;
    maybe<Aggregate> carry{};
    if (own_tile >= 0 && !states.last_tile_scans) {
      served = states.handover->served;
      carry = states.handover->carry;
    }
    for (unsigned round = 0, idle_rounds = 0; served < last; round ^= 1) {
      const unsigned window = served - served % group_tiles;
      const auto tile_at = [&](int pass) { return window + pass * Warps * warp_threads + thread; };
      maybe<Aggregate> own[GroupsPerWarp];
      maybe<unsigned> next_address[GroupsPerWarp];
#pragma unroll
      for (int pass = 0; pass < GroupsPerWarp; ++pass) {
        own[pass] = states.peek_aggregate(smaller(tile_at(pass), last - 1));
        next_address[pass] = states.peek_address(tile_at(pass) + 1);
      }
      int leading[GroupsPerWarp];
      int any_leading = 0;
#pragma unroll
      for (int pass = 0; pass < GroupsPerWarp; ++pass) {
        const bool is_ready = own[pass].present && next_address[pass].present && tile_at(pass) < last;
        const unsigned missing = __ballot_sync(all_lanes, !is_ready);
        any_leading |= leading[pass] = missing == 0 ? group_tiles : __ffs(static_cast<int>(missing)) - 1;
        if (lane == 0) ready[round][pass * Warps + warp] = leading[pass];
      }
      // Without this branch the compiler may scan one group before it polls for the next.
      if (GroupsPerWarp == 1 || any_leading != 0) {
#pragma unroll
        for (int pass = 0; pass < GroupsPerWarp; ++pass) {
          detail::warp_scan_in_place(own[pass].value, combine, lane, leading[pass]);
          if (lane == warp_threads - 1) totals[round][pass * Warps + warp] = own[pass].value;
        }
      }
      __syncthreads();

      const int mine = lane < groups ? ready[round][lane] : 0;
      const int whole_groups = __ffs(static_cast<int>(__ballot_sync(all_lanes, mine < group_tiles))) - 1;
      const unsigned reached = window + whole_groups * group_tiles + shuffle(mine, whole_groups);
      if constexpr (erases_together) {
        const unsigned next_window = reached == last ? last : reached - reached % group_tiles;
        states.erase_aggregates(window, next_window, thread, Warps * warp_threads);
      }
      const auto answer = [&](int folded_groups) {
#pragma unroll
        for (int pass = 0; pass < GroupsPerWarp; ++pass) {
          maybe<Aggregate> before{};
#pragma unroll(is_small ? Warps : 1)
          for (int group = pass * Warps; group < (pass + 1) * Warps; ++group) {
            if (group % Warps == warp) before = carry;
            if (group < folded_groups) carry.append(totals[round][group].get(), combine);
          }
          const unsigned tile = tile_at(pass);
          if (tile >= reached) continue;
          if (!erases_together && (pass * Warps + warp < folded_groups || reached == last))
            states.erase_aggregate(tile);
          if (tile < served || tile + 1 < first_served) continue;
          before.append(own[pass].get(), combine);
          if (static_cast<int>(tile + 1) == own_tile) {
            own_prefix = before;
          } else {
            states.publish_prefix(tile + 1, next_address[pass].get(), before.get());
          }
        }
      };
      // A scanner that is behind finds its window full. That case compiles to a fold without branches.
      if (is_small && whole_groups == groups && carry.present) {
        answer(groups);
      } else {
        answer(whole_groups);
      }
      idle_rounds = reached == served ? idle_rounds + 1 : 0;
      if (reached == served) {
        const unsigned successor = larger(served + 1, first_served);
        if (idle_rounds >= poll_limit(polls_before_leaving) && static_cast<int>(successor) > own_tile) {
          if (thread == 0) states.handover->pass_to(successor, served, carry, states.tag);
          return;
        }
        if (thread == 0) pause_polling();
        __syncthreads();
      }
      served = reached;
    }
  }
};

CUB_EXT_DETAIL_END
