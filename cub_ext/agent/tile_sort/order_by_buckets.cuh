// Puts the places of a tile in the stable order of up to 256 buckets, in a time that does not depend on the buckets.
#pragma once

#include <cub_ext/agent/tile_sort/layout.cuh>
#include <cub_ext/block/radix_rank.cuh>

CUB_EXT_DETAIL_BEGIN

/// Calls `body(row)` for each row in which the thread's warp has an item.
template <int MostRows, class Body>
CUB_EXT_DEVICE void for_each_used_row(thread_rows own, Body body) {
  const int in_warp = own.in_warp();
#pragma unroll
  for (int row = 0; row < MostRows; ++row) {
    if (row * warp_threads >= in_warp) break;
    body(row);
  }
}

/// One step of a block. It leaves its result in `order()`, and uses the layout's `indices` and `counters`.
template <class Layout>
class bucket_ordering {
  static constexpr int items = Layout::items;
  static constexpr int place_bits = 14;
  static constexpr unsigned last_bucket = (1 << ranked_digit_bits) - 1;
  static_assert(1024 * items <= 1 << place_bits &&
                sizeof(digit_counters) <= 2 * Layout::slots_per_thread * warp_threads);

 public:
  CUB_EXT_DEVICE bucket_ordering(const Layout& memory, thread_rows own)
      : counters_(reinterpret_cast<digit_counters*>(memory.indices)), order_(memory.counters), own_(own) {}

  /// For each new place, what was given for its item.
  CUB_EXT_DEVICE unsigned* order() const { return order_; }

  /// Where a bucket begins in the order. It holds until the next `give`.
  CUB_EXT_DEVICE int start_of(int bucket) const { return counters_[0].digits[bucket]; }

  /// Comes for each used row. `place` is what `order()` will say for the row's item.
  CUB_EXT_DEVICE void give(int row, unsigned place, unsigned bucket) {
    entries_[row] = (own_.has(row) ? bucket : last_bucket) << place_bits | place;
  }

  /// The whole block calls this. It ends with a barrier.
  CUB_EXT_DEVICE void run() {
    constexpr int rank_shift = place_bits + ranked_digit_bits;
    constexpr int half_bits = ranked_digit_bits / 2;
    digit_counters& own_counters = counters_[warp_rank()];
    own_counters.vectors[lane_rank()] = {};
    const unsigned lanes = __ballot_sync(all_lanes, 1);
    detail::for_each_used_row<items>(own_, [&](int row) {
      const unsigned bucket = entries_[row] >> place_bits;
      // All bits at once would take every predicate register, and ptxas 13.0 then fails if the caller holds one.
      const unsigned peers = detail::matching_lanes<half_bits>(bucket, lanes) &
                             detail::matching_lanes<half_bits>(detail::opaque(bucket >> half_bits), lanes);
      const unsigned seen = detail::count_among_peers(own_counters.digits[bucket], peers, lane_rank());
      entries_[row] |= seen << rank_shift;
    });
    __syncthreads();
    if (warp_rank() == 0) detail::counts_to_offsets<warp_threads>(counters_, block_warps(), lane_rank());
    __syncthreads();
    detail::for_each_used_row<items>(own_, [&](int row) {
      const unsigned entry = entries_[row];
      const unsigned end = own_counters.digits[entry >> place_bits & last_bucket] + (entry >> rank_shift);
      if (own_.has(row)) order_[end - 1] = entry % (1U << place_bits);
    });
    __syncthreads();
  }

 private:
  digit_counters* counters_;
  unsigned* order_;
  thread_rows own_;
  unsigned entries_[items] = {};  ///< A rank in the warp's part of the bucket, above the bucket, above the place.
};

CUB_EXT_DETAIL_END
