// Sorts a tile of numbers by their values: each key takes a slot between the least and the greatest, which leaves it
// only a few places from where it belongs.
#pragma once

#include <cub_ext/agent/tile_sort/layout.cuh>
#include <cub_ext/agent/tile_sort/network.cuh>
#include <cub_ext/agent/tile_sort/numbers.cuh>

CUB_EXT_DETAIL_BEGIN

/// The keys stay where they are. What is sorted is a 32-bit entry for each: its slot, a fraction of that, and its
/// place.
template <class Tile>
class spread_sort {
  using layout = typename Tile::layout;
  using number = typename layout::order::projection;
  static constexpr int items = layout::items;
  static constexpr int slots_per_thread = layout::slots_per_thread;
  static constexpr int window = items * warp_threads;
  static constexpr int most_in_slot = smaller(fullest_slot, window / 2);
  static constexpr bool may_spread_twice = 8 * sizeof(number) > most_digits_spread_once* ranked_digit_bits;
  static_assert(items <= slots_per_thread && slots_per_thread % 4 == 0);

 public:
  CUB_EXT_DEVICE spread_sort(const Tile& tile, thread_rows own) : tile_(tile), memory_(tile.memory), own_(own) {
    place_bits_ = 32 - __clz(block_threads() * slots_per_thread);
  }

  /// Comes first. It has a barrier, after which all keys are loaded.
  CUB_EXT_DEVICE number_range<number> measure() {
    number greatest = 0;
    number least = ~number{0};
    __syncwarp();
    for_each_row([&](int row) {
      numbers_[row] = number_at(place_of(row));
      greatest = larger(greatest, numbers_[row]);
      least = smaller(least, numbers_[row]);
    });
    auto& extremes = memory_.shared->extremes;
    extremes[0].give(detail::warp_greatest(greatest));
    extremes[1].give(detail::warp_greatest<number>(~least));
    clear_counters();
    __syncthreads();
    return {~extremes[1].take_greatest(), extremes[0].take_greatest()};
  }

  /// Ends with a barrier. Returns false, having written nothing, if keys crowd into too few slots. Otherwise it calls
  /// `near_the_end` once all keys are in their slots.
  template <class Step>
  CUB_EXT_DEVICE bool operator()(number_range<number> range, Step near_the_end) {
    const int digits = range.digits();
    bool is_exact = spread_over_range(numbers_, range.least, range.greatest);
    int fullest = find_starts();
    if (may_spread_twice && digits > most_digits_spread_once && fullest > fullest_unspread_slot) {
      spread_within_slots();
      is_exact = false;
      fullest = find_starts();
    }
    if (fullest > clamp(digits * slot_keys_per_digit, fullest_unspread_slot, most_in_slot)) return false;
    unsigned* const entries = memory_.counters;
    for_each_row([&](int row) {
      const unsigned claimed = place_in(claims_[row]);
      const unsigned place = *start_of(claims_[row]) + claimed;
      if (own_.has(row)) entries[place] = claims_[row] - claimed + own_.place(row);
    });
    finish_staging();
    __syncthreads();

    // A warp sorts whole slots, as many as surely fit its window.
    const int pitch = window + 1 - fullest;
    const int count = tile_.count;
    std::uint16_t* const cuts = memory_.shared->cuts;
    if ((thread_rank() - 1) * pitch < count)
      cuts[threadIdx.x] =
          thread_rank() * pitch < count ? *start_of(entries[thread_rank() * pitch]) : static_cast<std::uint16_t>(count);
    __syncthreads();
    near_the_end();
    for (int part = warp_rank(); part * pitch < count; part += block_warps())
      sort_slots(cuts[part], cuts[part + 1], fullest, is_exact);
    __syncthreads();
    return true;
  }

 private:
  struct alignas(vector_bytes) four_counts {
    unsigned counts[4];
  };
  struct alignas(8) four_starts {
    std::uint16_t starts[4];
  };

  /// Also where the last warp has no item, since branches would cost more. There it repeats the last key.
  template <class Body>
  CUB_EXT_DEVICE void for_each_row(Body body) {
    if (own_.in_warp() == 0) return;
#pragma unroll
    for (int row = 0; row < items; ++row) body(row);
  }

  CUB_EXT_DEVICE int place_of(int row) const { return smaller(own_.place(row), tile_.count - 1); }
  CUB_EXT_DEVICE number number_at(unsigned place) const { return tile_.order().project(memory_.keys[place].get()); }
  CUB_EXT_DEVICE int fraction_bits() const { return 32 - 2 * place_bits_; }
  CUB_EXT_DEVICE unsigned place_in(unsigned entry) const { return entry & ((1U << place_bits_) - 1); }
  CUB_EXT_DEVICE unsigned slot_in(unsigned entry) const { return entry >> (32 - place_bits_); }
  CUB_EXT_DEVICE const std::uint16_t* start_of(unsigned entry) const { return memory_.indices + slot_in(entry); }

  CUB_EXT_DEVICE void clear_counters() const {
#pragma unroll
    for (int vector = 0; vector < slots_per_thread / 4; ++vector)
      reinterpret_cast<four_counts*>(memory_.counters)[thread_rank() * (slots_per_thread / 4) + vector] = {};
  }

  /// `slot` has `fraction_bits`. A row without an item adds nothing, in a bank of its own.
  CUB_EXT_DEVICE void claim(int row, unsigned slot) {
    const unsigned counter = own_.has(row) ? slot >> fraction_bits() : lane_rank();
    claims_[row] = (slot << place_bits_) + atomicAdd(memory_.counters + counter, own_.has(row) ? 1U : 0U);
  }

  /// In a pack, a segment has as many slots as items. Returns whether keys that differ have entries that say so.
  CUB_EXT_DEVICE bool spread_over_range(number (&numbers)[items], number least, number greatest) {
    close_gaps(numbers, least, greatest);
    const number range = larger<number>(greatest - least, 1);
    const int shift = detail::leading_zeros(range);
    const auto top_bits = [&](number distance) {
      return static_cast<unsigned>(distance << shift >> (8 * sizeof(number) - 32));
    };
    unsigned shares[items] = {};
    float reciprocal = 0x0.fffp32F / static_cast<float>(top_bits(range));
    const bool goes_by_value = share_out_values(numbers, least, range, shares);
    if (goes_by_value) {
      reciprocal = 0x0.fffp0F;
    } else {
      for_each_row([&](int row) { shares[row] = top_bits(numbers[row] - least); });
    }
    if (tile_.is_pack()) {
      for_each_row([&](int row) {
        const std::uint16_t* const start = memory_.pack.starts + memory_.pack.segment_of[place_of(row)];
        const unsigned share = 2 * __umulhi(shares[row], static_cast<unsigned>(0x1p31F * reciprocal));
        claim(row, (start[0] << fraction_bits()) + __umulhi(share, (start[1] - start[0]) << fraction_bits()));
      });
      return false;
    }
    const unsigned steps = block_threads() * slots_per_thread << fraction_bits();
    const auto scale = static_cast<unsigned>(static_cast<float>(steps) * reciprocal);
    for_each_row([&](int row) { claim(row, __umulhi(shares[row], scale)); });
    return range < steps - steps / 16;
  }

  /// A key of 64 bits is often two fields, of which the lower uses little of its word: a row and a column, say. If the
  /// tile has few high words, this leaves out the low words that no key has, and keeps the keys distinct and in order.
  CUB_EXT_DEVICE void close_gaps([[maybe_unused]] number (&numbers)[items], [[maybe_unused]] number& least,
                                 [[maybe_unused]] number& greatest) {
    if constexpr (sizeof(number) == 8 && !std::is_floating_point_v<typename layout::key>) {
      const number high_range = (greatest >> 32) - (least >> 32);
      if (high_range == 0 || high_range > most_closed_gaps) return;
      unsigned low = ~0U;
      unsigned high = 0;
      for_each_row([&](int row) {
        low = smaller(low, static_cast<unsigned>(numbers[row]));
        high = larger(high, static_cast<unsigned>(numbers[row]));
      });
      auto& extremes = memory_.shared->low_extremes;
      extremes[0].give(detail::warp_greatest(high));
      extremes[1].give(detail::warp_greatest(~low));
      __syncthreads();
      const unsigned gap = ~(extremes[0].take_greatest() - ~extremes[1].take_greatest());
      const auto close = [&](number& key) { key -= (key >> 32) * gap; };
      close(least);
      close(greatest);
      for_each_row([&](int row) { close(numbers[row]); });
    }
  }

  /// Over several exponents, floating-point keys spread more evenly by their values than by their bits. If these do,
  /// it gives their `shares` of the range, in 32 bits.
  CUB_EXT_DEVICE bool share_out_values([[maybe_unused]] const number (&numbers)[items], [[maybe_unused]] number least,
                                       [[maybe_unused]] number range, [[maybe_unused]] unsigned (&shares)[items]) {
    if constexpr (std::is_floating_point_v<typename layout::key> && layout::order::is_whole_key) {
      constexpr int mantissa_bits = sizeof(number) == 4 ? 23 : 52;
      const auto& order = tile_.order();
      const float low = order.value_of(least);
      const float span = order.value_of(least + range) - low;
      if (!order.ties_are_identical() || range >> mantissa_bits < 2 || !(span > 1e-25F && span < 1e37F)) return false;
      const float scale = 0x0.fffp32F / span;
      for_each_row([&](int row) { shares[row] = static_cast<unsigned>((order.value_of(numbers[row]) - low) * scale); });
      return true;
    } else {
      return false;
    }
  }

  /// Real keys cluster, and repeat. So a slot of n keys becomes n slots about its first claimant, the pivot: lesser
  /// keys by their distance from it, then equal ones by that of their places, then greater ones by their distance.
  CUB_EXT_DEVICE void spread_within_slots() {
    // As shares of the old slot: lesser keys go from 0.005 to 0.295, equal ones from 0.3 to 0.7, and greater ones from
    // 0.705 to 0.995. The gaps keep the three apart, and inside the slot, in spite of rounding.
    constexpr float top_of_lesser = 0.295F;
    constexpr float middle_of_equal = 0.5F;
    constexpr float bottom_of_greater = 0.705F;
    constexpr float reach_of_unequal = 0.29F;
    constexpr float reach_of_equal = 0.2F;

    for_each_row([&](int row) {
      if (own_.has(row) && place_in(claims_[row]) == 0) memory_.counters[slot_in(claims_[row])] = own_.place(row);
    });
    __syncthreads();
    float distances[items] = {};
    unsigned ties = 0;
    float widest[2] = {1, 1};  // Of keys, and of the places of equal ones.
    for_each_row([&](int row) {
      const unsigned pivot_place = memory_.counters[slot_in(claims_[row])];
      const number own = number_at(place_of(row));
      const number pivot = number_at(pivot_place);
      const auto apart = static_cast<float>(larger(own, pivot) - smaller(own, pivot));
      const auto places_apart = static_cast<float>(own == pivot ? place_of(row) - static_cast<int>(pivot_place) : 0);
      const float keys_apart = own < pivot ? -apart : apart;
      distances[row] = own == pivot ? places_apart : keys_apart;
      ties |= own == pivot ? 1U << row : 0;
      widest[0] = larger(widest[0], apart);
      widest[1] = larger(widest[1], larger(places_apart, -places_apart));
    });
    warp_words<unsigned>* const shared[2] = {&memory_.shared->sums, &memory_.shared->fullest};
#pragma unroll
    for (int kind = 0; kind < 2; ++kind)
      shared[kind]->give(detail::warp_greatest(detail::from_bytes<unsigned>(widest + kind)));
    __syncthreads();
#pragma unroll
    for (int kind = 0; kind < 2; ++kind) {
      const unsigned bits = shared[kind]->take_greatest();  // Positive floats order as their bits do.
      widest[kind] = (kind == 0 ? reach_of_unequal : reach_of_equal) / detail::from_bytes<float>(&bits);
    }
    clear_counters();
    __syncthreads();
    for_each_row([&](int row) {
      const std::uint16_t* const start = start_of(claims_[row]);
      const bool is_tie = (ties >> row & 1) != 0;
      const float edge = distances[row] < 0 ? top_of_lesser : bottom_of_greater;
      const float share = (is_tie ? middle_of_equal : edge) + distances[row] * (is_tie ? widest[1] : widest[0]);
      claim(row, (start[0] << fraction_bits()) +
                     static_cast<unsigned>(share * static_cast<float>((start[1] - start[0]) << fraction_bits())));
    });
  }

  /// Turns the counts into starts, and returns the greatest.
  CUB_EXT_DEVICE int find_starts() const {
    constexpr int vectors = slots_per_thread / 4;
    const four_counts* const own = reinterpret_cast<four_counts*>(memory_.counters) + thread_rank() * vectors;
    __syncthreads();
    unsigned sum = 0;
    unsigned fullest = 0;
    std::uint32_t pairs[2 * vectors];
#pragma unroll
    for (int vector = 0; vector < vectors; ++vector) {
      const four_counts four = own[vector];
#pragma unroll
      for (int index = 0; index < 4; ++index) {
        std::uint32_t& pair = pairs[2 * vector + index / 2];
        pair = index % 2 == 0 ? sum : pair + (sum << 16);
        sum += four.counts[index];
        fullest = larger(fullest, four.counts[index]);
      }
    }
    unsigned before = memory_.shared->sums.give_sum(sum);
    memory_.shared->fullest.give(detail::warp_greatest(fullest));
    __syncthreads();
    before += memory_.shared->sums.take_sum(warp_rank());
    fullest = memory_.shared->fullest.take_greatest();
#pragma unroll
    for (int vector = 0; vector < vectors; ++vector) {
      const std::uint32_t both[2] = {pairs[2 * vector] + before * 0x10001, pairs[2 * vector + 1] + before * 0x10001};
      reinterpret_cast<uninitialized<four_starts>*>(memory_.indices)[thread_rank() * vectors + vector] =
          detail::from_bytes<uninitialized<four_starts>>(both);
    }
    if (threadIdx.x == 0) memory_.indices[block_threads() * slots_per_thread] = static_cast<std::uint16_t>(tile_.count);
    __syncthreads();
    return static_cast<int>(fullest);
  }

  /// Calls `order(a, b)` once for each two neighbours among a warp's blocked items. `last` goes before none.
  template <class Item, class Order>
  static CUB_EXT_DEVICE void order_neighbours(Item (&own)[items], Item last, Order order) {
#pragma unroll
    for (int item = 1; item < items; item += 2) order(own[item - 1], own[item]);
#pragma unroll
    for (int item = 2; item < items; item += 2) order(own[item - 1], own[item]);
    Item next = detail::shuffle_down(own[0], 1);
    if (lane_rank() == warp_threads - 1) next = last;
    order(own[items - 1], next);
    next = detail::shuffle_up(next, 1);
    if (lane_rank() > 0) own[0] = next;
  }

  /// Whether none of a warp's blocked items `goes_before` the one before it.
  template <class Item, class GoesBefore>
  static CUB_EXT_DEVICE bool are_sorted(const Item (&own)[items], GoesBefore goes_before) {
    bool is_sorted = !goes_before(own[0], detail::shuffle_up(own[items - 1], 1)) || lane_rank() == 0;
#pragma unroll
    for (int item = 1; item < items; ++item) is_sorted &= !goes_before(own[item], own[item - 1]);
    return __all_sync(all_lanes, is_sorted);
  }

  /// A key's number in words, so that this has no padding to shuffle.
  struct numbered_entry {
    unsigned words[sizeof(number) / 4];
    unsigned entry;

    CUB_EXT_DEVICE number value() const {
      return sizeof(number) == 4 ? words[0] : std::uint64_t{words[sizeof(number) / 4 - 1]} << 32 | words[0];
    }

    static CUB_EXT_DEVICE numbered_entry of(number value, unsigned entry) {
      numbered_entry made{{static_cast<unsigned>(value)}, entry};
      if constexpr (sizeof(number) == 8) made.words[1] = static_cast<unsigned>(value >> 32);
      return made;
    }
  };

  /// Keys that differ may have entries that tie but for their places. This exchanges those by their whole numbers.
  CUB_EXT_DEVICE void break_ties(unsigned (&own)[items]) const {
    numbered_entry keys[items];
#pragma unroll
    for (int item = 0; item < items; ++item) {
      const bool exists = own[item] != no_entry;
      const number found = number_at(exists ? place_in(own[item]) : 0);
      keys[item] = numbered_entry::of(exists ? found : ~number{0}, own[item]);
    }
    const unsigned fixed_bits = tile_.is_pack() ? ~0U << place_bits_ : 0;  // No key may leave its segment.
    const auto goes_before = [&](const numbered_entry& later, const numbered_entry& earlier) {
      return (later.value() < earlier.value()) & (((later.entry ^ earlier.entry) & fixed_bits) == 0);
    };
    while (!are_sorted(keys, goes_before)) {
      order_neighbours(keys, numbered_entry::of(~number{0}, no_entry), [&](numbered_entry& a, numbered_entry& b) {
        const bool exchanges = goes_before(b, a);
        const numbered_entry old_a = a;
        a = numbered_entry::of(exchanges ? b.value() : a.value(), exchanges ? b.entry : a.entry);
        b = numbered_entry::of(exchanges ? old_a.value() : b.value(), exchanges ? old_a.entry : b.entry);
      });
    }
#pragma unroll
    for (int item = 0; item < items; ++item) own[item] = keys[item].entry;
  }

  /// A warp sorts the entries from `begin` up to `end` by exchanging neighbours, and writes their items.
  CUB_EXT_DEVICE void sort_slots(int begin, int end, int fullest, bool is_exact) const {
    unsigned* const entries = memory_.counters;
    const int first = begin + lane_rank() * items;
    unsigned own[items];
#pragma unroll
    for (int item = 0; item < items; ++item) own[item] = item < end - first ? entries[first + item] : no_entry;
    for (bool is_sorted = fullest < 2; !is_sorted;) {
#pragma unroll 1
      for (int round = smaller(fullest, 8); round > 0; round -= 2) {
        order_neighbours(own, no_entry, [](unsigned& a, unsigned& b) { detail::order_entries(a, b); });
      }
      is_sorted = are_sorted(own, [](unsigned later, unsigned earlier) { return later < earlier; });
    }
    if (!is_exact && fullest > 1) break_ties(own);
#pragma unroll
    for (int item = 0; item < items; ++item) {
      if (item < end - first) entries[first + item] = place_in(own[item]);
    }
    __syncwarp();
    tile_.write(
        begin, end, lane_rank(), warp_threads, [&](int place) { return memory_.keys[entries[place]].get(); },
        [&](int place) { return static_cast<int>(entries[place]); });
  }

  const Tile& tile_;
  const layout& memory_;
  thread_rows own_;
  int place_bits_;
  number numbers_[items] = {};
  unsigned claims_[items] = {};  ///< An entry, but in place of its place, how many keys claimed its slot before.
};

CUB_EXT_DETAIL_END
