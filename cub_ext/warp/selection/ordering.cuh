// Puts the candidates that a group has collected in shared memory in order.
#pragma once

#include <cub_ext/warp/selection/bins.cuh>
#include <cub_ext/warp/selection/network.cuh>
#include <cub_ext/warp/selection/number_keys.cuh>

CUB_EXT_DETAIL_BEGIN

/// A group's shared memory, beside its messages. Only numbers need the bins and the indices.
template <class Order>
struct select_memory {
  thread_bins<bin_counter<typename Order::position>>* bins;  ///< One for each thread, and one more.
  typename Order::candidate* collected;
  std::uint16_t* indices;  ///< Two for each of those.
  int room;                ///< For collected candidates: `room_for` the greatest k that is put in order.
};

template <class Order, class Group>
class candidate_ordering {
  using candidate = typename Order::candidate;
  using key = typename Order::key;
  using key_order = decltype(Order::order);
  using counter = bin_counter<typename Order::position>;

 public:
  /// A barrier lies between the writing of the `count` candidates and `run`.
  CUB_EXT_DEVICE candidate_ordering(Order& order, Group& group, const select_memory<Order>& memory, int count)
      : order_(order),
        group_(group),
        candidates_(memory.collected),
        count_(count),
        bins_(memory.bins),
        bin_of_(memory.indices),
        members_(Order::is_numeric ? memory.indices + count : nullptr) {}

  /// Some thread calls `deliver(rank, position)` for each of the first `k`.
  template <class Deliver>
  CUB_EXT_DEVICE void run(int k, Deliver deliver) {
    if constexpr (Order::is_numeric) {
      if (count_ <= most_counted_candidates) return count_all(k, deliver);
      if (put_in_bins(k)) return count_in_bins(k, deliver);
    }
    candidate_network<Order, Group>(order_, group_, candidates_, count_).sort();
#pragma unroll 1
    for (int rank = group_.rank(); rank < k; rank += group_.threads()) deliver(rank, candidates_[rank].position);
  }

 private:
  /// Where a bin's members lie, once they are placed.
  struct member_range {
    int begin, end;

    CUB_EXT_DEVICE bool is_too_full(int k) const { return end - begin > fullest_counted_bin && begin < k; }
  };

  template <class Deliver>
  CUB_EXT_DEVICE void count_all(int k, Deliver deliver) {
    for_each_index([&](int index) {
      const candidate own = candidates_[index];
      unsigned rank = 0;
#pragma unroll 2
      for (int other = 0; other < count_; ++other)
        detail::add_in_place_if(order_.precedes(candidates_[other], own), rank, 1);
      if (static_cast<int>(rank) < k) deliver(static_cast<int>(rank), own.position);
    });
  }

  template <class Deliver>
  CUB_EXT_DEVICE void count_in_bins(int k, Deliver deliver) {
    for_each_index([&](int place) {
      const int index = members_[place];
      const member_range bin = bin_around(index);
      if (bin.begin >= k) return;
      const candidate own = candidates_[index];
      auto rank = static_cast<unsigned>(bin.begin);
#pragma unroll 2
      for (int other = bin.begin; other < bin.end; ++other)
        detail::add_in_place_if(order_.precedes(candidates_[members_[other]], own), rank, 1);
      if (static_cast<int>(rank) < k) deliver(static_cast<int>(rank), own.position);
    });
  }

  /// Bins go by keys, and if only ties make some too full, then by those ties' positions too. Returns whether the bins
  /// of the first `k` ended up small enough.
  CUB_EXT_DEVICE bool put_in_bins(int k) {
    choose_bins_by_keys();
#pragma unroll 1
    for (int round = 0;; ++round) {
      if (place_members(k)) return true;
      if (round == 1 || !spread_ties(k)) return false;
    }
  }

  /// Floating-point keys leave most of their range empty on both sides of zero, so those gaps are taken out.
  CUB_EXT_DEVICE void choose_bins_by_keys() {
    key least = ~key{0};
    key least_complement = ~key{0};
    for_each_index([&](int index) {
      least = smaller<key>(least, key_at(index));
      least_complement = smaller<key>(least_complement, ~key_at(index));
    });
    group_.take_least(least, least_complement);
    const key greatest = ~least_complement;

    key zero = 0;
    key gap_before = 0;
    key gap_after = 0;
    if constexpr (orders_floats<key_order>) {
      zero = key_order::zero;
      if (least <= zero && zero <= greatest) {
        // A distance to the wrong side wraps around, and so is never the least.
        gap_before = zero - least;
        gap_after = greatest - zero;
        for_each_index([&](int index) {
          gap_before = smaller<key>(gap_before, zero - 1 - key_at(index));
          gap_after = smaller<key>(gap_after, key_at(index) - zero - 1);
        });
        group_.take_least(gap_before, gap_after);
      }
    }
    const auto closed = [&](key own) { return own - (own >= zero ? gap_before : 0) - (own > zero ? gap_after : 0); };
    const bin_scale<key> scale(least, closed(greatest), all_bins());
    for_each_index(
        [&](int index) { bin_of_[index] = static_cast<std::uint16_t>(scale.bin_of(closed(key_at(index)))); });
  }

  /// A counting sort by bins, which leaves each counter at its bin's end. Returns whether no bin is too full.
  CUB_EXT_DEVICE bool place_members(int k) {
    bins_[group_.rank()] = {};
    group_.synchronise();
    for_each_index([&](int index) { atomicAdd(counters() + bin_of_[index], counter{1}); });
    group_.synchronise();

    thread_bins<counter> own = bins_[group_.rank()];
    auto begin = static_cast<int>(group_.prefix_sum(own.sum()));
    bool is_too_full = false;
#pragma unroll
    for (counter& count : own.counts) {
      const member_range bin{begin, begin + static_cast<int>(count)};
      is_too_full |= bin.is_too_full(k);
      count = bin.begin;
      begin = bin.end;
    }
    bins_[group_.rank()] = own;
    group_.synchronise();

    for_each_index([&](int index) {
      members_[atomicAdd(counters() + bin_of_[index], counter{1})] = static_cast<std::uint16_t>(index);
    });
    return !group_.any(is_too_full);
  }

  /// Gives each candidate a new bin, by the rank that it is likely to have. In a bin that is too full, that goes by its
  /// position. Returns false if such a bin holds different keys.
  CUB_EXT_DEVICE bool spread_ties(int k) {
    using place = std::make_unsigned_t<typename Order::position>;
    place first = ~place{0};
    place last_complement = ~place{0};
    bool has_different = false;
    for_each_index([&](int index) {
      const member_range bin = bin_around(index);
      if (!bin.is_too_full(k)) return;
      has_different |= key_at(index) != key_at(members_[bin.begin]);
      first = smaller<place>(first, candidates_[index].position);
      last_complement = smaller<place>(last_complement, ~static_cast<place>(candidates_[index].position));
    });
    if (group_.any(has_different)) return false;
    group_.take_least(first, last_complement);

    constexpr int fraction_bits = 12;
    const bin_scale<place> fractions(first, ~last_complement, 1 << fraction_bits);
    const unsigned ranks_per_bin = divide_up(count_, all_bins());
    for_each_index([&](int index) {
      const member_range bin = bin_around(index);
      auto rank = static_cast<unsigned>(bin.begin);
      if (bin.is_too_full(k))
        rank += fractions.bin_of(candidates_[index].position) * (bin.end - bin.begin) >> fraction_bits;
      bin_of_[index] = static_cast<std::uint16_t>(rank / ranks_per_bin);
    });
    group_.synchronise();
    return true;
  }

  CUB_EXT_DEVICE member_range bin_around(int index) const {
    const int bin = bin_of_[index];
    return {bin == 0 ? 0 : static_cast<int>(counters()[bin - 1]), static_cast<int>(counters()[bin])};
  }

  CUB_EXT_DEVICE int all_bins() const { return group_.threads() * bins_per_thread; }
  CUB_EXT_DEVICE counter* counters() const { return reinterpret_cast<counter*>(bins_); }
  CUB_EXT_DEVICE const key& key_at(int index) const { return candidates_[index].key.get(); }

  template <class Visit>
  CUB_EXT_DEVICE void for_each_index(Visit visit) const {
#pragma unroll 1
    for (int index = group_.rank(); index < count_; index += group_.threads()) visit(index);
  }

  Order& order_;
  Group& group_;
  candidate* candidates_;
  int count_;
  thread_bins<counter>* bins_;
  std::uint16_t* bin_of_;   ///< For each candidate.
  std::uint16_t* members_;  ///< The candidates' indices, bin by bin.
};

CUB_EXT_DETAIL_END
