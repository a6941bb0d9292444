// Sorting networks for 32-bit entries in a warp's registers. They do the same work whatever the entries are.
#pragma once

#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/warp/logical_warp.cuh>

CUB_EXT_DETAIL_BEGIN

/// How many entries a lane has. A power of two.
inline constexpr int lane_entries = 16;

/// Fills the entries that a lane does not use.
inline constexpr unsigned no_entry = ~0U;

/// The neighbouring lanes that sort their entries together. A warp may have groups of any sizes.
struct lane_group {
  int rank;   ///< Of the calling lane.
  int lanes;  ///< Only the last may have fewer than `lane_entries`.
};

CUB_EXT_DEVICE void order_entries(unsigned& earlier, unsigned& later) {
  const unsigned least = smaller(earlier, later);
  later = larger(earlier, later);
  earlier = least;
}

/// Batcher's odd-even merge of every `Step`-th of `Size` entries, whose two halves are sorted.
template <int First, int Size, int Step = 1>
CUB_EXT_DEVICE void merge_in_lane(unsigned (&entries)[lane_entries]) {
  if constexpr (2 * Step < Size) {
    detail::merge_in_lane<First, Size, 2 * Step>(entries);
    detail::merge_in_lane<First + Step, Size, 2 * Step>(entries);
#pragma unroll
    for (int item = First + Step; item + Step < First + Size; item += 2 * Step)
      detail::order_entries(entries[item], entries[item + Step]);
  } else {
    detail::order_entries(entries[First], entries[First + Step]);
  }
}

template <int First, int Size>
CUB_EXT_DEVICE void sort_in_lane([[maybe_unused]] unsigned (&entries)[lane_entries]) {
  if constexpr (Size > 1) {
    detail::sort_in_lane<First, Size / 2>(entries);
    detail::sort_in_lane<First + Size / 2, Size / 2>(entries);
    detail::merge_in_lane<First, Size>(entries);
  }
}

/// One step of a bitonic merge, with the lane of the group whose rank differs in the bits of `flip`. If it `Mirrors`,
/// each entry meets the one at the opposite end. The lower lane keeps the lesser entries, so a lane that the group
/// lacks counts as full of `no_entry`.
template <bool Mirrors>
CUB_EXT_DEVICE void order_across_lanes(unsigned (&entries)[lane_entries], lane_group group, int flip) {
  const int partner = group.rank ^ flip;
  const bool exists = partner < group.lanes;
  const int source = exists ? lane_rank() - group.rank + partner : lane_rank();
  const bool keeps_lesser = group.rank < partner;
  const auto keep = [&](unsigned& own, unsigned other) {
    if (exists || !Mirrors) own = keeps_lesser ? smaller(own, other) : larger(own, other);
  };
#pragma unroll
  for (int item = 0; item < lane_entries / 2; ++item) {
    unsigned& low = entries[item];
    unsigned& high = entries[lane_entries - 1 - item];
    const unsigned for_low = __shfl_sync(all_lanes, Mirrors ? high : low, source);
    const unsigned for_high = __shfl_sync(all_lanes, Mirrors ? low : high, source);
    keep(low, for_low);
    keep(high, for_high);
  }
}

/// Sorts each group's entries, blocked over its lanes. No group of the warp has more than `longest`.
CUB_EXT_DEVICE void sort_in_groups(unsigned (&entries)[lane_entries], lane_group group, int longest) {
  detail::sort_in_lane<0, lane_entries>(entries);
#pragma unroll 1
  for (int half = 1; half * lane_entries < longest; half *= 2) {
    detail::order_across_lanes<true>(entries, group, 2 * half - 1);
#pragma unroll 1
    for (int flip = half / 2; flip > 0; flip /= 2) detail::order_across_lanes<false>(entries, group, flip);
#pragma unroll
    for (int flip = lane_entries / 2; flip > 0; flip /= 2) {
#pragma unroll
      for (int item = 0; item < lane_entries; ++item) {
        if ((item & flip) == 0) detail::order_entries(entries[item], entries[item | flip]);
      }
    }
  }
}

CUB_EXT_DETAIL_END
