// Three ways to find a *bound*: a candidate, real or not, that the first k candidates do not follow.
#pragma once

#include <cub_ext/core/hash.cuh>
#include <cub_ext/warp/selection/bins.cuh>
#include <cub_ext/warp/selection/tiles.cuh>

CUB_EXT_DETAIL_BEGIN

// ---- From each thread's first candidate.

/// The `count`-th least of the lanes' integers.
template <class Word>
CUB_EXT_DEVICE Word counted_lane_word(Word own, int count) {
  Word found = 0;
#pragma unroll 1
  do {
    found = detail::warp_least(own);
    count -= __popc(__ballot_sync(all_lanes, own == found));
    if (own == found) own = ~Word{0};
  } while (count > 0);
  return found;
}

/// The same for candidates.
template <class Group, class Order>
CUB_EXT_DEVICE typename Order::candidate counted_lane_candidate(Order& order, typename Order::candidate own,
                                                                int count) {
  using candidate = typename Order::candidate;
  candidate found = own;
#pragma unroll 1
  for (; count > 0; --count) {
    found = Group::first_of_lanes(own, [&](const candidate& a, const candidate& b) { return order.precedes(a, b); });
    if (own.position == found.position) own = Order::last();
  }
  return found;
}

/// Each thread finds its first candidate, and k of those lie within the bound. That takes one visit and no histogram,
/// but nothing limits how many others lie within it too. They seldom are many, if k `is_few`.
template <class Tiles>
CUB_EXT_DEVICE typename Tiles::candidate bound_by_threads(Tiles& tiles, int k) {
  using order = typename Tiles::order_type;
  using group = typename Tiles::group_type;
  const int from_each_warp = tiles.group.per_thread(k * warp_threads + group::threads() - 1);
  [[maybe_unused]] const int warps_needed = from_each_warp > 2 ? group::warps() : from_each_warp == 2 ? (k + 1) / 2 : k;
  if constexpr (order::is_numeric) {
    using key = typename Tiles::key;
    key least = ~key{0};
    tiles.for_each_tile([&] {
      key of_tile = least;
      tiles.for_each_item([&](int item) { of_tile = smaller(of_tile, tiles.key_of(item)); });
      if (tiles.valid() != 0) least = of_tile;
    });
    key limit = detail::counted_lane_word(least, from_each_warp);
    if constexpr (!group::is_warp) {
      const key each = tiles.group.of_each_warp(limit, limit);
      const bool is_left_over = tiles.group.lane() >= group::warps();
      limit = 4 * warps_needed > 3 * group::warps()
                  ? detail::warp_greatest(each)
                  : detail::counted_lane_word(is_left_over ? ~key{0} : each, warps_needed);
    }
    return order::make(limit, Tiles::candidate::no_position);
  } else {
    auto first = order::last();
    tiles.for_each_tile([&] {
      tiles.for_each_item([&](int item) {
        if (tiles.is_valid(item) && tiles.order.precedes(tiles.candidate_of(item), first))
          first = tiles.candidate_of(item);
      });
    });
    const auto of_warp = detail::counted_lane_candidate<group>(tiles.order, first, from_each_warp);
    if constexpr (group::is_warp) {
      return of_warp;
    } else {
      const auto each = tiles.group.of_each_warp(of_warp, order::last());
      return detail::counted_lane_candidate<group>(tiles.order, each, warps_needed);
    }
  }
}

// ---- By histograms, for numbers.

/// Narrows a range of integers that holds the k-th of some, a histogram at a time. Each one spans only what the range
/// really holds, so bits that those integers share cost no round.
template <class Tiles, class Word>
class narrowed_range {
  using position = typename Tiles::position;
  using counter = bin_counter<position>;

 public:
  Word low = 0;
  Word high;
  position k;  ///< Counted from `low`.

  CUB_EXT_DEVICE narrowed_range(Tiles& tiles, thread_bins<counter>* bins, Word high, position k)
      : high(high), k(k), tiles_(tiles), bins_(bins) {}

  /// Returns true once at most `k + slack` of the integers `word_of(item)` are in the range, or else false once it has
  /// only one value.
  template <class WordOf>
  CUB_EXT_DEVICE bool narrow(position slack, WordOf word_of) {
    // A round takes seven bits or more. The limit matters only if an input changes while it is read.
#pragma unroll 1
    for (int round = 0; round <= 2 * bytes_of<Word>; ++round) {
      tighten(word_of);
      if (low == high) return false;
      const bin_scale<Word> scale(low, high, Tiles::group_type::threads() * bins_per_thread);
      count(scale, word_of);
      const chosen_bin chosen = choose(slack);
      low = scale.first_of(chosen.bin);
      high = scale.last_of(chosen.bin);
      k -= chosen.earlier;
      if (chosen.is_enough) break;
    }
    return true;
  }

 private:
  struct chosen_bin {
    position earlier;
    std::uint16_t bin;
    bool is_enough;
  };

  /// The distance to an integer outside the range wraps around, or passes the other end, and so is never the least.
  template <class WordOf>
  CUB_EXT_DEVICE void tighten(WordOf word_of) {
    Word above_low = high - low;
    Word below_high = high - low;
    tiles_.for_each_tile([&] {
      tiles_.for_each_item([&](int item) {
        above_low = smaller<Word>(above_low, word_of(item) - low);
        below_high = smaller<Word>(below_high, high - word_of(item));
      });
    });
    tiles_.group.take_least(above_low, below_high);
    low += above_low;
    high -= below_high;
  }

  /// What does not count goes to a bin that nobody reads, which is quicker than a branch.
  template <class WordOf>
  CUB_EXT_DEVICE void count(const bin_scale<Word>& scale, WordOf word_of) {
    auto& group = tiles_.group;
    const unsigned unread_bin = group.threads() * bins_per_thread;
    auto* const counters = reinterpret_cast<counter*>(bins_);
    bins_[group.rank()] = {};
    group.synchronise();
    tiles_.for_each_tile([&] {
      tiles_.for_each_item([&](int item) {
        const bool counts = tiles_.is_valid(item) && scale.has(word_of(item));
        atomicAdd(counters + (counts ? scale.bin_of(word_of(item)) : unread_bin), counter{1});
      });
    });
    group.synchronise();
  }

  CUB_EXT_DEVICE chosen_bin choose(position slack) {
    auto& group = tiles_.group;
    const thread_bins<counter> own = bins_[group.rank()];
    auto earlier = static_cast<position>(group.prefix_sum(own.sum()));
    const bool has_it = earlier < k && k - earlier <= static_cast<position>(own.sum());
    chosen_bin chosen{};
#pragma unroll
    for (int bin = 0; bin < bins_per_thread; ++bin) {
      const position through = earlier + static_cast<position>(own.counts[bin]);
      if (earlier < k)
        chosen = {earlier, static_cast<std::uint16_t>(group.rank() * bins_per_thread + bin), through - k <= slack};
      earlier = through;
    }
    return group.offered(has_it, chosen);
  }

  Tiles& tiles_;
  thread_bins<counter>* bins_;
};

/// Narrows the keys, and then the positions of those that tie with the k-th. At least k lie within `known`.
template <class Tiles, class Bins>
CUB_EXT_DEVICE typename Tiles::candidate bound_by_bins(Tiles& tiles, Bins* bins, typename Tiles::position k,
                                                       typename Tiles::position slack,
                                                       const typename Tiles::candidate& known) {
  using order = typename Tiles::order_type;
  using place = std::make_unsigned_t<typename Tiles::position>;
  constexpr auto no_position = Tiles::candidate::no_position;

  narrowed_range<Tiles, typename Tiles::key> keys(tiles, bins, known.key.get(), k);
  if (keys.narrow(slack, [&](int item) { return tiles.key_of(item); })) return order::make(keys.high, no_position);

  narrowed_range<Tiles, place> ties(tiles, bins, no_position, keys.k);
  ties.narrow(slack, [&](int item) {
    return tiles.key_of(item) == keys.high ? static_cast<place>(tiles.position_of(item)) : ~place{0};
  });
  return order::make(keys.high, static_cast<typename Tiles::position>(ties.high & no_position));
}

// ---- By pivots, for a comparator.

/// Each round draws a pivot from between the two ends, and makes it one of them. That takes about 2 ln n rounds.
template <class Tiles>
CUB_EXT_DEVICE typename Tiles::candidate bound_by_pivots(Tiles& tiles, typename Tiles::position k,
                                                         typename Tiles::position slack,
                                                         const typename Tiles::candidate& known) {
  using candidate = typename Tiles::candidate;
  using count = bin_counter<typename Tiles::position>;
  constexpr unsigned most_rounds = 256;  // Only an inconsistent comparator needs as many.
  constexpr unsigned no_lot = ~0U;

  candidate low = known;
  candidate high = known;
  bool has_low = false;
#pragma unroll 1
  for (unsigned round = 0; round < most_rounds; ++round) {
    candidate drawn = high;
    unsigned own_lot = no_lot;
    tiles.for_each_tile([&] {
      unsigned between = tiles.within(high);
      if (has_low) between &= ~tiles.within(low);
      tiles.for_each_item([&](int item) {
        const auto place = static_cast<std::uint64_t>(tiles.position_of(item));
        const auto lot = static_cast<unsigned>(noise_of(place * most_rounds + round + 1) >> 33);
        if ((between >> item & 1U) == 0 || lot >= own_lot) return;
        own_lot = lot;
        drawn = tiles.candidate_of(item);
      });
    });
    unsigned least_lot = own_lot;
    unsigned unused = 0;
    tiles.group.take_least(least_lot, unused);
    if (least_lot == no_lot) break;
    const candidate pivot = tiles.group.offered(own_lot == least_lot, drawn);

    count own_count = 0;
    tiles.for_each_tile([&] { own_count += __popc(tiles.within(pivot)); });
    const auto through = static_cast<typename Tiles::position>(tiles.group.sum(own_count));
    if (through < k) {
      low = pivot;
      has_low = true;
    } else {
      high = pivot;
      if (through - k <= slack) break;
    }
  }
  return high;
}

CUB_EXT_DETAIL_END
