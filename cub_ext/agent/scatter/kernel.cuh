// Each block adds a stretch of the items to its table, and then its table to the totals.
//
// Invariant: one kernel clears the totals, this one adds to them only with atomics, and a third reads them. Each waits
// for the one before it to end.
#pragma once

#include <cub_ext/agent/scatter/batches.cuh>
#include <cub_ext/warp/word_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// What the kernels of one call share, beside the totals.
struct scatter_state {
  unsigned long long skipped;
  std::int64_t sorted_items;  ///< All or none.
  bool is_sorted;             ///< The items go to ranges.cuh, and not to this file's kernel.
};

/// The block adds up what its threads skipped. It also serves as a barrier.
CUB_EXT_DEVICE void report_skipped(unsigned own, unsigned long long* total) {
  if (__syncthreads_count(own != 0) == 0) return;
  const unsigned in_warp = detail::warp_sum(own);
  if (lane_rank() == 0 && in_warp != 0) atomicAdd(total, static_cast<unsigned long long>(in_warp));
}

/// The position that this thread draws for a sample of `count` items, of which there is at least one.
CUB_EXT_DEVICE std::int64_t drawn_position(std::int64_t count) {
  return static_cast<std::int64_t>((noise_of(std::uint64_t{threadIdx.x}) >> 16) % count);
}

/// How many items of a sample go to each limb.
struct limb_census {
  unsigned of[item_limbs];

  /// Each thread of the block draws one of `count` items from `begin` on. The census is in shared memory.
  template <class Values>
  CUB_EXT_DEVICE void take(Values values, std::int64_t begin, std::int64_t count) {
    if (thread_rank() < item_limbs) of[thread_rank()] = 0;
    __syncthreads();
    if (count > 0) {
      const exact_term term = detail::exact_term_of<value_of<Values>>(values[begin + detail::drawn_position(count)]);
      if (!term.is_mark()) atomicAdd(of + term.place, 1U);
    }
    __syncthreads();
  }

  /// The lowest of the `width` neighbouring limbs that have the most items.
  CUB_EXT_DEVICE int fullest_window(int width) const {
    int best = 0;
    unsigned most = 0;
    unsigned inside = 0;
#pragma unroll 1
    for (int limb = 0; limb < item_limbs; ++limb) {
      inside += of[limb] - (limb >= width ? of[limb - width] : 0);
      if (inside > most) best = larger(limb + 1 - width, 0);
      most = larger(most, inside);
    }
    return best;
  }
};

template <class Indices, class Values>
inline constexpr int table_threads_for =
    smaller(group_table_threads, most_block_threads<!std::is_pointer_v<Indices> || !std::is_pointer_v<Values>>);

/// `Items` is a `group_indices`. If `may_be_sorted`, the state says whether this kernel has anything to do.
template <int Threads, class Items, class Values, class Totals>
__global__ void __launch_bounds__(Threads, 1)
    add_to_groups_kernel(Items items, Values values, Totals totals, group_table_shape shape, scatter_state* state,
                         bool may_be_sorted) {
  wait_for_previous_grid();
  if (may_be_sorted && state->is_sorted) return;
  const std::int64_t size = items.size.get();
  const auto share = round_up<std::int64_t>(divide_up<std::int64_t>(size, gridDim.x), Threads);
  const std::int64_t begin = blockIdx.x * share;
  if (begin >= size) return;
  const auto count = static_cast<int>(smaller(share, size - begin));

  int lowest_place = 0;
  if constexpr (Totals::places > 1) {
    if (shape.window_places > 0 && shape.window_places < Totals::places) {
      auto& census = detail::static_shared<limb_census>();
      census.take(values, begin, count);
      lowest_place = census.fullest_window(shape.window_places);
    }
  }
  group_table<Totals> table(totals, shape, lowest_place, 0);
  table.clear(/*salt=*/noise_of(blockIdx.x));
  const indexed_values<decltype(Items::indices), Values> own{items.indices, values,
                                                             static_cast<unsigned>(items.groups.get())};
  const unsigned skipped = detail::add_to_table(table, own, begin, count);
  if constexpr (Items::counts_skipped) {
    detail::report_skipped(skipped, &state->skipped);
  } else {
    __syncthreads();
  }
  table.flush();
}

/// Says which groups have totals in global memory.
struct every_group {
  static CUB_EXT_DEVICE bool has(std::int64_t /*group*/) { return true; }
};

/// The for-each problem that comes first. It visits one index more than there can be groups.
template <class Totals, class Which = every_group>
struct clearing_totals {
  Totals totals;
  std::int64_t capacity;
  scatter_state* state;
  Which which = {};

  CUB_EXT_DEVICE void visit(std::int64_t group) const {
    if (group == capacity) {
      state->skipped = 0;
    } else if (which.has(group)) {
      totals.clear(static_cast<unsigned>(group));
    }
  }
};

/// The for-each problem that comes last. `results.put(group, total)` writes a group's outputs.
template <class Totals, class Results, class Which = every_group>
struct writing_results {
  Totals totals;
  Results results;
  Which which = {};

  CUB_EXT_DEVICE void visit(std::int64_t group) {
    if (which.has(group)) results.put(group, totals.get(static_cast<unsigned>(group)));
  }
};

/// A for-each problem of one index. It has its own launch, since the count may replace a size that others read.
template <class Skipped>
struct writing_skipped {
  const scatter_state* state;
  Skipped out;

  CUB_EXT_DEVICE void visit(std::int64_t /*index*/) { *out = static_cast<std::int64_t>(state->skipped); }
};

CUB_EXT_DETAIL_END
