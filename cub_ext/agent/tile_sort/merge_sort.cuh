// Sorts a tile by comparisons: each thread sorts its own keys, and then ever more threads merge theirs.
#pragma once

#include <cub_ext/agent/tile_sort/layout.cuh>
#include <cub_ext/agent/tile_sort/presorted.cuh>
#include <cub_ext/warp/merge_sort_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// What a merge sort does about cuts that disagree, as those of an inconsistent comparator may.
enum class cut_care : std::uint8_t {
  none,   ///< The order is known to be strict.
  check,  ///< Each thread checks that it stopped where the next one began.
  mend,   ///< Threads agree on their cuts before each merge. On an H100, sorts then take 1.05 to 1.09 of the time.
};

/// A thread's consecutive keys, and the place in the tile that each came from.
template <class Tile>
struct thread_keys {
  static constexpr int items = Tile::layout::items;

  uninitialized<typename Tile::layout::held> keys[items];
  uninitialized<int> indices[items];

  CUB_EXT_DEVICE void put_back(const Tile& tile) const {
    const int first = thread_rank() * items;
#pragma unroll
    for (int item = 0; item < items; ++item) tile.memory.keys[first + item] = keys[item];
    if (!tile.needs_indices()) return;
#pragma unroll
    for (int item = 0; item < items; ++item)
      tile.memory.indices[first + item] = static_cast<std::uint16_t>(indices[item].get());
  }
};

template <class Tile>
CUB_EXT_DEVICE void sort_own_keys(const Tile& tile, thread_keys<Tile>& own) {
  constexpr int items = Tile::layout::items;
  const int first = thread_rank() * items;
  if (first >= tile.count) return;
#pragma unroll
  for (int item = 0; item < items; ++item) {
    own.keys[item] = tile.memory.keys[first + item];
    own.indices[item].set(first + item);
  }
  if (tile.needs_indices()) {
    detail::sort_in_thread<false>(first, tile.count, tile, own.keys, own.indices);
  } else {
    detail::sort_in_thread<false>(first, tile.count, tile, own.keys);
  }
  own.put_back(tile);
}

/// A barrier for aligned groups of so many `threads`.
CUB_EXT_DEVICE void synchronise_groups(int threads) {
  if (threads <= warp_threads) {
    __syncwarp();
  } else {
    __syncthreads();
  }
}

/// Each group of `threads` merges its two sorted halves. Returns whether this thread's check failed.
template <cut_care Care, class Tile>
CUB_EXT_DEVICE bool merge_halves(const Tile& tile, int threads, thread_keys<Tile>& own) {
  constexpr int items = Tile::layout::items;
  const auto& memory = tile.memory;
  int* const warp_cuts = memory.shared->warp_cuts;
  const run_pair<items> runs(thread_rank(), threads, tile.count);
  synchronise_groups(threads);
  merge_part<int> part{runs.find_cut(memory.keys, tile), {runs.middle, runs.end}};
  int next_cut = 0;
  if constexpr (Care == cut_care::mend) {
    part = detail::share_merge(part.begin, runs.whole(), {thread_rank() & (threads - 1), threads, items},
                               warp_cuts + (thread_rank() & -threads) / warp_threads);
  } else if constexpr (Care == cut_care::check) {
    if (lane_rank() == 0 && threads > warp_threads) warp_cuts[warp_rank()] = part.begin.taken;
    next_cut = detail::shuffle_down(part.begin.taken, 1);
  }

  int reached = 0;
  if (runs.has_work()) {
    int places[items];
    reached = runs.merge(part, memory.keys, tile, own.keys, places);
    // Even where nobody needs them, the places replace the old indices, which would otherwise keep their registers.
#pragma unroll
    for (int item = 0; item < items; ++item) own.indices[item].set(places[item]);
    if (tile.needs_indices()) {
#pragma unroll
      for (int item = 0; item < items; ++item) own.indices[item].set(memory.indices[places[item]]);
    }
  }
  synchronise_groups(threads);
  if (!runs.has_work()) return false;
  own.put_back(tile);

  const bool is_last = runs.first + items >= runs.end;
  if (Care != cut_care::check || is_last) return false;
  if (lane_rank() == warp_threads - 1) next_cut = warp_cuts[warp_rank() + 1];
  return reached != next_cut;
}

/// Returns false, having written nothing, if a check failed. The tile's memory may then have lost items.
template <cut_care Care, class Tile>
CUB_EXT_DEVICE bool merge_sort_tile(const Tile& tile, bool may_be_presorted) {
  const auto& memory = tile.memory;
  thread_keys<Tile> own{};  // Without a value here, ptxas keeps its registers all through the kernel.
  bool has_failed = false;
  may_be_presorted &= Tile::layout::stages_keys;  // With wider keys, looking takes 3% of a sort on an H200.
  presorted_tile<Tile> presorted(tile);
  if (may_be_presorted && presorted.recognise()) {
    presorted.arrange();
  } else {
    if (!may_be_presorted) __syncthreads();
    detail::sort_own_keys(tile, own);
#pragma unroll 1
    for (int threads = 2; threads / 2 * Tile::layout::items < tile.count; threads *= 2)
      has_failed |= detail::merge_halves<Care>(tile, threads, own);
  }
  finish_staging();
  if constexpr (Care == cut_care::check) {
    if (__syncthreads_count(has_failed) > 0) return false;
  } else {
    __syncthreads();
  }
  tile.write(
      0, tile.count, thread_rank(), block_threads(), [&](int place) { return memory.keys[place].get(); },
      [&](int place) { return int{memory.indices[place]}; });
  __syncthreads();
  return true;
}

CUB_EXT_DETAIL_END
