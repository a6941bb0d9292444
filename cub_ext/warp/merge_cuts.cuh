// Makes the cuts of one merge agree, so that its threads take every item exactly once whatever the comparator says.
//
// Each thread searches for its own cut. Under an inconsistent comparator, such as `a < b` on NaNs, one thread's cut may
// lie behind its neighbour's in either run, and both would then take the same items. Such cuts are moved as little as
// makes them a path again. Those of a consistent comparator stay where they are.
#pragma once

#include <cub_ext/warp/warp_steps.cuh>

namespace cub_ext::detail {

/// A point on a merge's path: of the `merged` items before it, `taken` are from the first run. Either number may be
/// counted from any origin.
template <class Index>
struct merge_cut {
  Index taken, merged;
};

/// The part of a merge from one cut to another.
template <class Index>
struct merge_part {
  merge_cut<Index> begin, end;

  /// Whether it has a number of items from each run that is not negative.
  CUB_EXT_DEVICE bool runs_forwards() const {
    using natural = std::make_unsigned_t<Index>;
    return static_cast<natural>(end.taken - begin.taken) <= static_cast<natural>(end.merged - begin.merged);
  }

  /// The nearest cut to `found` that a path through this part can have at the same diagonal.
  CUB_EXT_DEVICE merge_cut<Index> nearest_cut(merge_cut<Index> found) const {
    const Index least = larger<Index>(begin.taken, end.taken - (end.merged - found.merged));
    const Index most = smaller<Index>(end.taken, begin.taken + (found.merged - begin.merged));
    return {clamp(found.taken, least, most), found.merged};
  }
};

/// The threads of one merge, which are an aligned power of two, or all that are left of a block.
struct merging_threads {
  int rank;                      ///< Among them.
  int count;                     ///< The power of two.
  int items;                     ///< Of each thread.
  unsigned members = all_lanes;  ///< All lanes of the warp that make the call, for this merge or for others.
};

/// Gives each of up to a warp's threads its part of a merge that ends at `end`. The first thread's cut is right.
CUB_EXT_DEVICE merge_part<int> share_among_lanes(merge_cut<int> own, merge_cut<int> end, merging_threads lanes) {
  const auto part_from = [&](merge_cut<int> begin) {
    const merge_cut<int> next{detail::shuffle_down(begin.taken, 1, lanes.members), begin.merged + lanes.items};
    const bool is_last = next.merged >= end.merged;
    return merge_part<int>{begin, {is_last ? end.taken : next.taken, is_last ? end.merged : next.merged}};
  };
  const merge_part<int> found = part_from(own);
  if (__all_sync(lanes.members, found.runs_forwards()) != 0) return found;
#pragma unroll 1
  for (int turn = 1; turn < lanes.count; ++turn) {
    const merge_part<int> rest{detail::shuffle_up(own, 1, lanes.members), end};
    if (lanes.rank == turn) own = rest.nearest_cut(own);
  }
  return part_from(own);
}

/// Gives each thread its part of the `whole` merge, from the cut that it found. Threads past the end pass that end.
///
/// For more than a warp it has a block barrier inside, and needs a word of `warp_cuts` for each of the merge's warps.
CUB_EXT_DEVICE merge_part<int> share_merge(merge_cut<int> own, merge_part<int> whole, merging_threads threads,
                                           int* warp_cuts) {
  if (threads.count <= warp_threads) return share_among_lanes(own, whole.end, threads);
  const auto warp = static_cast<int>(static_cast<unsigned>(threads.rank) / warp_threads);
  const auto lane = static_cast<int>(static_cast<unsigned>(threads.rank) % warp_threads);
  if (lane == 0) warp_cuts[warp] = own.taken;
  __syncthreads();
  const auto cut_of = [&](int other_warp) {
    const int merged = whole.begin.merged + other_warp * warp_threads * threads.items;
    const bool exists = merged < whole.end.merged;
    return merge_cut<int>{exists ? warp_cuts[other_warp] : whole.end.taken, exists ? merged : whole.end.merged};
  };

  // Invariant: every warp mends the warps' cuts in the same way, so a warp's part ends where the next one's begins.
  merge_part<int> of_warp{cut_of(warp), cut_of(warp + 1)};
  const merge_part<int> checked{cut_of(lane), cut_of(lane + 1)};
  if (threads.members != all_lanes || __all_sync(all_lanes, checked.runs_forwards()) == 0) {
    of_warp.end = whole.begin;
#pragma unroll 1
    for (int next = 1; next <= warp + 1; ++next) {
      const merge_part<int> rest{of_warp.end, whole.end};
      of_warp = {rest.begin, rest.nearest_cut(cut_of(next))};
    }
  }
  if (lane == 0) own = of_warp.begin;
  return share_among_lanes(own, of_warp.end, {lane, warp_threads, threads.items, threads.members});
}

/// The cuts between tiles whose blocks cannot talk to each other. They form a binary tree: the cut in the middle of all
/// tiles comes first, and each further one is kept between the two above it.
///
/// Invariant: any two tiles find the same cut at one diagonal, since they search for it in the same way. So they agree
/// on the cuts above them, and a tile ends where the next one begins.
template <class Index>
struct nested_cuts {
  Index tile;
  int tile_items;
  merge_part<Index> whole;

  /// How many cuts a tile needs, one on each level of the tree.
  CUB_EXT_DEVICE int levels() const {
    const Index last_tile = (whole.end.merged - whole.begin.merged - 1) / tile_items;
    return 32 - __clz(static_cast<int>(last_tile));
  }

  /// Where the tile's cut on that level is. Level 0 parts neighbours.
  CUB_EXT_DEVICE Index diagonal(int level) const {
    return smaller<Index>(whole.begin.merged + ((tile >> level | 1) << level) * tile_items, whole.end.merged);
  }

  /// The part of the `1 << lowest_level` tiles around this one, from what was `taken` at each level's diagonal. A whole
  /// warp calls this. Its lanes check a level each, and only cuts that disagree are mended one after another.
  CUB_EXT_DEVICE merge_part<Index> part(const Index* taken, int lane, int lowest_level = 0) const {
    bool agrees = true;
    if (lane >= lowest_level && lane < levels()) {
      const merge_cut<Index> own = cut_on(taken, lane);
      agrees = unmended_part(taken, lane + 1).nearest_cut(own).taken == own.taken;
    }
    if (__all_sync(all_lanes, agrees) != 0) return unmended_part(taken, lowest_level);

    merge_part<Index> found = whole;
#pragma unroll 1
    for (int level = levels() - 1; level >= lowest_level; --level) {
      const merge_cut<Index> middle = found.nearest_cut(cut_on(taken, level));
      if ((tile >> level & 1) == 0) {
        found.end = middle;
      } else {
        found.begin = middle;
      }
    }
    return found;
  }

 private:
  CUB_EXT_DEVICE merge_cut<Index> cut_on(const Index* taken, int level) const {
    return {taken[level], diagonal(level)};
  }

  /// A level's cut lies before the tile where the tile's number has a one, and after it where that has a zero. The
  /// nearest cut on each side is the one on the lowest such level.
  CUB_EXT_DEVICE merge_part<Index> unmended_part(const Index* taken, int lowest_level) const {
    const unsigned used_levels = ((1U << levels()) - 1) >> lowest_level << lowest_level;
    const auto before = static_cast<int>(static_cast<unsigned>(tile) & used_levels);
    const auto after = static_cast<int>(~static_cast<unsigned>(tile) & used_levels);
    return {before == 0 ? whole.begin : cut_on(taken, __ffs(before) - 1),
            after == 0 ? whole.end : cut_on(taken, __ffs(after) - 1)};
  }
};

/// A grid has fewer than 2^31 tiles.
inline constexpr int most_cut_levels = 31;

}  // namespace cub_ext::detail
