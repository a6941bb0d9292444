// The block that turns the tiles' aggregates into their prefixes.
#pragma once

#include <cub_ext/agent/tile_states.cuh>
#include <cub_ext/block/warp_steps.cuh>

namespace cub_ext::detail {

/// Tiles form groups, in which each lane of a warp has a few in a row. A prefix is made of the earlier groups' totals
/// folded from the left, a warp scan over the earlier lanes, and the lane's own tiles folded from the left. That
/// grouping does not depend on timing, so neither do floating-point results.
template <class Aggregate, int Warps>
struct scanner {
  /// A round takes about as long as a load, whatever its size, so it must cover most of the tiles that are resident.
  static constexpr int lane_tiles = sizeof(Aggregate) <= 32 ? (Warps < 8 ? TUNE_LANE_TILES : TUNE_LANE_TILES / 2) : 1;
  static constexpr int group_tiles = lane_tiles * warp_threads;

  // Rounds alternate between two sets, which saves a barrier.
  uninitialized<Aggregate> totals[2][Warps];
  int ready[2][Warps];  ///< How many of each group's tiles, from its first on, have published.

  /// Turns the aggregates of tiles 0 to `count - 1` into the prefixes of tiles `first_served` to `count`.
  ///
  /// In each round the warps poll one group each, from the first that is not complete.
  template <class Combine>
  CUB_EXT_DEVICE void run(const tile_states<Aggregate>& states, std::int64_t count, std::int64_t first_served, Combine combine) {
    const auto lane = static_cast<int>(threadIdx.x % warp_threads);
    const auto warp = static_cast<int>(threadIdx.x / warp_threads);
    const int first = static_cast<int>(threadIdx.x) * lane_tiles;
    maybe<Aggregate> carry{};
    int served = 0;  // Within the window.
    for (std::int64_t window = 0, round = 0; window + served < count; round ^= 1) {
      maybe<Aggregate> own[lane_tiles];
#pragma unroll
      for (int step = 0; step < lane_tiles; ++step) own[step] = states.peek_aggregate(smaller(window + first + step, count - 1));
      int leading = 0;
#pragma unroll
      for (int step = 0; step < lane_tiles; ++step) {
        if (leading == step && own[step].present && window + first + step < count) ++leading;
        if (step > 0 && leading > step) own[step].set(combine(own[step - 1].get(), own[step].get()));
      }
      const unsigned lacking = __ballot_sync(all_lanes, leading < lane_tiles);
      const int whole_lanes = lacking == 0 ? warp_threads : __ffs(static_cast<int>(lacking)) - 1;
      uninitialized<Aggregate> through = own[lane_tiles - 1].value;
      warp_scan_in_place(through, combine, lane, whole_lanes);
      if (lane == smaller(whole_lanes, warp_threads - 1)) {
        totals[round][warp] = through;
        ready[round][warp] = lane * lane_tiles + leading;
      }
      through = shuffle_up(through, 1);
      __syncthreads();

      int reached = 0;
      maybe<Aggregate> before = carry;
#pragma unroll(sizeof(Aggregate) <= 32 ? Warps : 1)
      for (int group = 0; group < Warps && reached == group * group_tiles; ++group) {
        reached += ready[round][group];
        if (ready[round][group] == group_tiles) carry.append(totals[round][group].get(), combine);
        if (group + 1 == warp) before = carry;
      }
      if (first < reached && lane > 0) before.append(through.get(), combine);
#pragma unroll
      for (int step = 0; step < lane_tiles; ++step) {
        const std::int64_t next_tile = window + first + step + 1;
        if (first + step < served || first + step >= reached || next_tile < first_served) continue;
        maybe<Aggregate> prefix = before;
        prefix.append(own[step].get(), combine);
        states.publish_prefix(next_tile, prefix.get());
      }
      if (reached == served) idle();
      window += reached - reached % group_tiles;
      served = reached % group_tiles;
    }
  }

 private:
  static CUB_EXT_DEVICE void idle() {
    if (threadIdx.x == 0) pause_polling(0);
    __syncthreads();
  }
};

}  // namespace cub_ext::detail
