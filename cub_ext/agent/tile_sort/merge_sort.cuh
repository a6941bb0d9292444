// Sorts a tile by comparisons: each thread sorts its own keys, and then ever more threads merge theirs.
#pragma once

#include <cub_ext/agent/tile_sort/layout.cuh>
#include <cub_ext/warp/merge_sort_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// What a merge sort does about cuts that disagree, as those of an inconsistent comparator may.
enum class cut_care : std::uint8_t {
  check,  ///< Each thread checks that it stopped where the next one began.
  mend,   ///< Threads agree on their cuts before each merge. On an H100, sorts then take 1.05 to 1.09 of the time.
};

/// Returns false, having written nothing, if a check failed. The tile's memory may then have lost items.
template <class Tile>
CUB_EXT_DEVICE bool merge_sort_tile(const Tile& tile, [[maybe_unused]] cut_care care = cut_care::check) {
  using layout = typename Tile::layout;
  constexpr int items = layout::items;
  const layout& memory = tile.memory;
  const bool needs_indices = tile.needs_indices();
  const int first = thread_rank() * items;
  const bool has_keys = first < tile.count;
  uninitialized<typename layout::held> keys[items] = {};
  uninitialized<int> indices[items] = {};
  const auto put_back = [&] {
#pragma unroll
    for (int item = 0; item < items; ++item) memory.keys[first + item] = keys[item];
    if (!needs_indices) return;
#pragma unroll
    for (int item = 0; item < items; ++item)
      memory.indices[first + item] = static_cast<std::uint16_t>(indices[item].get());
  };

  __syncthreads();
  if (has_keys) {
#pragma unroll
    for (int item = 0; item < items; ++item) {
      keys[item] = memory.keys[first + item];
      indices[item].set(first + item);
    }
    if (needs_indices) {
      detail::sort_in_thread<false>(first, tile.count, tile, keys, indices);
    } else {
      detail::sort_in_thread<false>(first, tile.count, tile, keys);
    }
    put_back();
  }
  constexpr bool may_disagree = !layout::order::is_strict;
  int* const warp_cuts = memory.shared->warp_cuts;
  bool has_disagreed = false;
#pragma unroll 1
  for (int threads = 2; threads / 2 * items < tile.count; threads *= 2) {
    const auto synchronise = [&] {
      if (threads <= warp_threads) {
        __syncwarp();
      } else {
        __syncthreads();
      }
    };
    const run_pair<items> runs(thread_rank(), threads, tile.count);
    synchronise();
    merge_part<int> part{runs.find_cut(memory.keys, tile), {runs.middle, runs.end}};
    int next_cut = 0;
    if constexpr (may_disagree) {
      if (care == cut_care::mend) {
        part = detail::share_merge(part.begin, runs.whole(), {thread_rank() & (threads - 1), threads, items},
                                   warp_cuts + (thread_rank() & -threads) / warp_threads);
      } else if (lane_rank() == 0 && threads > warp_threads) {
        warp_cuts[warp_rank()] = part.begin.taken;
      }
      next_cut = detail::shuffle_down(part.begin.taken, 1);
    }
    int reached = 0;
    if (runs.has_work()) {
      int places[items];
      reached = runs.merge(part, memory.keys, tile, keys, places);
      if (needs_indices) {
#pragma unroll
        for (int item = 0; item < items; ++item) indices[item].set(memory.indices[places[item]]);
      }
    }
    synchronise();
    if (!runs.has_work()) continue;
    put_back();
    if (may_disagree && care == cut_care::check && first + items < runs.end) {
      if (lane_rank() == warp_threads - 1) next_cut = warp_cuts[warp_rank() + 1];
      has_disagreed |= reached != next_cut;
    }
  }
  finish_staging();
  if constexpr (may_disagree) {
    if (__syncthreads_count(has_disagreed) > 0) return false;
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
