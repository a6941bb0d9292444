// Puts the places of a tile in the stable order of up to 256 buckets, in a time that does not depend on the buckets.
#pragma once

#include <cub_ext/agent/bucket/items.cuh>
#include <cub_ext/agent/tile_sort/layout.cuh>
#include <cub_ext/block/radix_rank.cuh>

CUB_EXT_DETAIL_BEGIN

inline constexpr int narrow_digit_bits = ranked_digit_bits / 2;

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
  CUB_EXT_DEVICE bucket_ordering(const Layout& memory, int count)
      : counters_(reinterpret_cast<digit_counters*>(memory.indices)),
        totals_(memory.digit_totals),
        order_(memory.counters),
        own_(count, static_cast<int>((count + blockDim.x - 1) / blockDim.x) | (row_batch - 1)),
        rows_(own_.in_warp() == 0 ? 0 : divide_up(own_.in_warp(), warp_threads) | (row_batch - 1)),
        used_warps_(divide_up(count, own_.rows * warp_threads)) {}

  /// For each new place, the `place` of its `bucketed_item`.
  CUB_EXT_DEVICE unsigned* order() const { return order_; }

  /// Where a bucket begins in the order. It holds until the next step.
  CUB_EXT_DEVICE int start_of(int bucket) const { return counters_[0].digits[bucket]; }

  /// The whole block calls this. `item_at(place)` gives the `bucketed_item` that has a place now, and may read the
  /// order there. It ends with a barrier.
  ///
  /// If it `is_narrow`, all buckets have at most `narrow_digit_bits`, which takes half the votes. The starts of later
  /// buckets are then of no use.
  template <class ItemAt>
  CUB_EXT_DEVICE void run(ItemAt item_at, bool is_narrow = false) const {
    constexpr int rank_shift = place_bits + ranked_digit_bits;
    const unsigned padding = is_narrow ? (1U << narrow_digit_bits) - 1 : last_bucket;
    unsigned entries[items] = {};  // A rank in the warp's part of the bucket, above the bucket, above the place.
    digit_counters& own_counters = counters_[warp_rank()];
    own_counters.vectors[lane_rank()] = {};
    const unsigned lanes = __ballot_sync(all_lanes, 1);
    detail::for_each_row<items>(rows_, [&](int row) {
      // Places without an item come last, and stay there.
      const bucketed_item item = item_at(own_.has(row) ? own_.place(row) : own_.end - 1);
      entries[row] = ((own_.has(row) ? item.bucket : padding) << place_bits) + item.place;
    });
    const auto rank_rows = [&](auto peers_of) {
      detail::for_each_row<items>(rows_, [&](int row) {
        const unsigned bucket = entries[row] >> place_bits;
        const unsigned seen = detail::count_among_peers(own_counters.digits[bucket], peers_of(bucket), lane_rank());
        entries[row] += seen << rank_shift;
      });
    };
    const auto narrow_peers = [&](unsigned bucket) { return detail::matching_lanes<narrow_digit_bits>(bucket, lanes); };
    if (is_narrow) {
      rank_rows(narrow_peers);
    } else {
      // All bits at once would take every predicate register, and ptxas 13.0 then fails if the caller holds one.
      rank_rows([&](unsigned bucket) {
        return narrow_peers(bucket) & narrow_peers(detail::opaque(bucket >> narrow_digit_bits));
      });
    }
    __syncthreads();
    sum_over_warps();
    __syncthreads();
    if (rows_ > 0) add_bucket_starts(own_counters);
    detail::for_each_row<items>(rows_, [&](int row) {
      const unsigned entry = entries[row];
      const unsigned end = own_counters.digits[entry >> place_bits & last_bucket] + (entry >> rank_shift);
      order_[end - 1] = entry % (1U << place_bits);
    });
    __syncthreads();
  }

 private:
  /// Replaces each count by the sum of earlier warps' counts, and fills in the totals. A thread takes two buckets.
  CUB_EXT_DEVICE void sum_over_warps() const {
    constexpr int batch = 4;
    for (int pair = thread_rank(); pair < static_cast<int>(last_bucket + 1) / 2; pair += block_threads()) {
      const auto pair_of = [&](digit_counters& counters) -> unsigned& { return counters.pairs[pair]; };
      unsigned sum = 0;
#pragma unroll 1
      for (int first = 0; first < used_warps_; first += batch) {
        unsigned counts[batch];
#pragma unroll
        for (int step = 0; step < batch; ++step)
          counts[step] = first + step < used_warps_ ? pair_of(counters_[first + step]) : 0;
#pragma unroll
        for (int step = 0; step < batch; ++step) {
          if (first + step < used_warps_) pair_of(counters_[first + step]) = sum;
          sum += counts[step];
        }
      }
      pair_of(*totals_) = sum;
    }
  }

  /// Each warp works out where the buckets start, which is quicker than waiting for one that does.
  CUB_EXT_DEVICE void add_bucket_starts(digit_counters& own_counters) const {
    const counter_vector totals = totals_->vectors[lane_rank()];
    counter_vector offsets = own_counters.vectors[lane_rank()];
    constexpr unsigned both_halves = 0x10001;
    unsigned sum = 0;
#pragma unroll
    for (int pair = 0; pair < 4; ++pair) {
      offsets.pairs[pair] += sum * both_halves + (totals.pairs[pair] << 16);
      sum += totals.pairs[pair] * both_halves >> 16;
    }
    const unsigned before = detail::warp_inclusive_scan(sum, cuda::std::plus<>{}, lane_rank()) - sum;
#pragma unroll
    for (unsigned& pair : offsets.pairs) pair += before * both_halves;
    own_counters.vectors[lane_rank()] = offsets;
    __syncwarp();
  }

  digit_counters* counters_;
  digit_counters* totals_;
  unsigned* order_;
  thread_rows own_;  ///< In as few whole batches of rows as will do.
  int rows_;         ///< Of the thread's warp.
  int used_warps_;
};

CUB_EXT_DETAIL_END
