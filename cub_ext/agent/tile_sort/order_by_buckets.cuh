// Puts the places of a tile in the stable order of up to 256 buckets, in a time that does not depend on the buckets.
#pragma once

#include <cub_ext/agent/bucket/items.cuh>
#include <cub_ext/agent/tile_sort/layout.cuh>
#include <cub_ext/block/radix_rank.cuh>

CUB_EXT_DETAIL_BEGIN

/// A thread's places in a tile of `count` items, in as few whole batches of rows as will do.
CUB_EXT_DEVICE thread_rows batched_rows(int count) {
  return {count, static_cast<int>((count + blockDim.x - 1) / blockDim.x) | (row_batch - 1)};
}

struct bucketed_item {
  unsigned place, bucket;
};

/// One step of a block. It leaves its result in `order()`, and uses the layout's `indices` and `counters`.
template <class Layout>
class bucket_ordering {
  static constexpr int items = Layout::items;
  static constexpr int place_bits = 14;
  static constexpr unsigned last_bucket = (1 << ranked_digit_bits) - 1;
  static_assert(items % row_batch == row_batch - 1 && 1024 * items <= 1 << place_bits);
  static_assert(sizeof(digit_counters) <= 2 * Layout::slots_per_thread * warp_threads);

 public:
  /// `own` are `batched_rows`.
  CUB_EXT_DEVICE bucket_ordering(const Layout& memory, thread_rows own)
      : counters_(reinterpret_cast<digit_counters*>(memory.indices)),
        order_(memory.counters),
        own_(own),
        rows_(own.in_warp() == 0 ? 0 : divide_up(own.in_warp(), warp_threads) | (row_batch - 1)) {}

  /// For each new place, the `place` of its `bucketed_item`.
  CUB_EXT_DEVICE unsigned* order() const { return order_; }

  /// Where a bucket begins in the order. It holds until the next step.
  CUB_EXT_DEVICE int start_of(int bucket) const { return counters_[0].digits[bucket]; }

  /// The whole block calls this. `item_at(place)` gives the `bucketed_item` that has a place now, and may read the
  /// order there. It ends with a barrier.
  template <class ItemAt>
  CUB_EXT_DEVICE void run(ItemAt item_at) const {
    constexpr int rank_shift = place_bits + ranked_digit_bits;
    constexpr int half_bits = ranked_digit_bits / 2;
    unsigned entries[items] = {};  // A rank in the warp's part of the bucket, above the bucket, above the place.
    digit_counters& own_counters = counters_[warp_rank()];
    own_counters.vectors[lane_rank()] = {};
    const unsigned lanes = __ballot_sync(all_lanes, 1);
    detail::for_each_row<items>(rows_, [&](int row) {
      // Places without an item come last, and stay there.
      const bucketed_item item = item_at(own_.has(row) ? own_.place(row) : own_.end - 1);
      entries[row] = ((own_.has(row) ? item.bucket : last_bucket) << place_bits) + item.place;
    });
    detail::for_each_row<items>(rows_, [&](int row) {
      const unsigned bucket = entries[row] >> place_bits;
      // All bits at once would take every predicate register, and ptxas 13.0 then fails if the caller holds one.
      const unsigned peers = detail::matching_lanes<half_bits>(bucket, lanes) &
                             detail::matching_lanes<half_bits>(detail::opaque(bucket >> half_bits), lanes);
      const unsigned seen = detail::count_among_peers(own_counters.digits[bucket], peers, lane_rank());
      entries[row] += seen << rank_shift;
    });
    __syncthreads();
    if (warp_rank() == 0) detail::counts_to_offsets<warp_threads>(counters_, block_warps(), lane_rank());
    __syncthreads();
    detail::for_each_row<items>(rows_, [&](int row) {
      const unsigned entry = entries[row];
      const unsigned end = own_counters.digits[entry >> place_bits & last_bucket] + (entry >> rank_shift);
      order_[end - 1] = entry % (1U << place_bits);
    });
    __syncthreads();
  }

 private:
  digit_counters* counters_;
  unsigned* order_;
  thread_rows own_;
  int rows_;  ///< Of the thread's warp.
};

CUB_EXT_DETAIL_END
