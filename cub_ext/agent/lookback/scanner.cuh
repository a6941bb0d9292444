// The block that turns the tiles' aggregates into their prefixes.
#pragma once

#include <cub_ext/agent/lookback/handover.cuh>
#include <cub_ext/agent/lookback/tuning.cuh>

CUB_EXT_DETAIL_BEGIN

/// Tiles form groups of 32. A prefix is the earlier groups' totals, folded from the left, combined with a warp scan
/// inside the tile's own group. That grouping does not depend on timing, so neither do floating-point results.
///
/// Each round polls a window that starts at the first incomplete group, of which each warp takes one. Tiles wait for
/// whole rounds, so every instruction here shows in the speed of a call.
///
/// A scanner that hears nothing for a while may be in the way of the very tile that it waits for. It then leaves, and
/// the first tile without a prefix takes over. That block is resident, or else no block of the call is left waiting.
template <class Aggregate, int Warps>
struct scanner {
  static constexpr int group_tiles = warp_threads;
  static constexpr bool is_small = sizeof(Aggregate) <= 32;
  static constexpr bool erases_together = sizeof(Aggregate) > widest_erased_alone;
  static_assert(Warps < warp_threads);

  // Rounds alternate between two sets, which saves a barrier.
  uninitialized<Aggregate> totals[2][Warps];
  int ready[2][Warps];  ///< How many of each group's tiles, from its first on, have published.

  /// Delivers the prefixes of the tiles up to `last`, or hands that work over. A block that has taken over passes its
  /// `own_tile`, whose prefix it gets before it leaves. The first passes -1.
  template <class States, class Combine>
  CUB_EXT_DEVICE void run(const States& states, unsigned thread, int own_tile, maybe<Aggregate>& own_prefix,
                          unsigned last, Combine combine) {
    const auto lane = static_cast<int>(thread % warp_threads);
    const auto warp = static_cast<int>(thread / warp_threads);
    unsigned served = 0;
    maybe<Aggregate> carry{};
    if (own_tile >= 0) {
      served = states.handover->served;
      carry = states.handover->carry;
    }
    for (unsigned round = 0, idle_rounds = 0; served < last; round ^= 1) {
      const unsigned window = served - served % group_tiles;
      const unsigned tile = window + thread;
      maybe<Aggregate> own = states.peek_aggregate(smaller(tile, last - 1));
      const maybe<unsigned> next_address = states.peek_address(tile + 1);
      const bool is_ready = own.present && next_address.present && tile < last;
      const unsigned missing = __ballot_sync(all_lanes, !is_ready);
      const int leading = missing == 0 ? group_tiles : __ffs(static_cast<int>(missing)) - 1;
      if (lane == 0) ready[round][warp] = leading;
      detail::warp_scan_in_place(own.value, combine, lane, leading);
      if (lane == warp_threads - 1) totals[round][warp] = own.value;
      __syncthreads();

      const int mine = lane < Warps ? ready[round][lane] : 0;
      const int whole_groups = __ffs(static_cast<int>(__ballot_sync(all_lanes, mine < group_tiles))) - 1;
      const unsigned reached = window + whole_groups * group_tiles + shuffle(mine, whole_groups);
      if constexpr (erases_together) {
        const unsigned next_window = reached == last ? last : reached - reached % group_tiles;
        states.erase_aggregates(window, next_window, thread, Warps * warp_threads);
      }
      const auto answer = [&](int folded_groups) {
        maybe<Aggregate> before{};
#pragma unroll(is_small ? Warps : 1)
        for (int group = 0; group < Warps; ++group) {
          if (group == warp) before = carry;
          if (group < folded_groups) carry.append(totals[round][group].get(), combine);
        }
        if (tile >= reached) return;
        if (!erases_together && (warp < folded_groups || reached == last)) states.erase_aggregate(tile);
        if (tile < served) return;
        before.append(own.get(), combine);
        if (static_cast<int>(tile + 1) == own_tile) {
          own_prefix = before;
        } else {
          states.publish_prefix(tile + 1, next_address.get(), before.get());
        }
      };
      // A scanner that is behind finds its window full. That case compiles to a fold without branches.
      if (is_small && whole_groups == Warps && carry.present) {
        answer(Warps);
      } else {
        answer(whole_groups);
      }
      idle_rounds = reached == served ? idle_rounds + 1 : 0;
      if (reached == served) {
        const unsigned successor = served + 1;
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
