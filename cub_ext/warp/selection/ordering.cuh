// Puts the candidates that a group has collected in shared memory in order.
#pragma once

#include <cub_ext/warp/selection/bins.cuh>
#include <cub_ext/warp/selection/number_keys.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Order, class Group>
class candidate_ordering {
  using candidate = typename Order::candidate;
  using key_order = decltype(Order::order);
  using counter = bin_counter<typename Order::position>;

 public:
  /// `members` has room for `count` indices. A barrier lies between the writing of the candidates and `run`.
  CUB_EXT_DEVICE candidate_ordering(Order& order, Group& group, candidate* candidates, int count,
                                    thread_bins<counter>* bins, std::uint16_t* members)
      : order_(order), group_(group), candidates_(candidates), count_(count), bins_(bins), members_(members) {}

  /// Some thread calls `emit(rank, position)` for each of the first `k`.
  template <class Emit>
  CUB_EXT_DEVICE void run(int k, Emit emit) {
    if constexpr (Order::is_numeric) {
      if (count_ <= most_counted_candidates) return count_all(k, emit);
      if (count_in_bins(k, emit)) return;
    }
    sort_by_network();
#pragma unroll 1
    for (int rank = group_.rank(); rank < k; rank += group_.threads()) emit(rank, candidates_[rank].position);
  }

 private:
  template <class Emit>
  CUB_EXT_DEVICE void count_all(int k, Emit emit) {
#pragma unroll 1
    for (int index = group_.rank(); index < count_; index += group_.threads()) {
      const candidate own = candidates_[index];
      unsigned rank = 0;
#pragma unroll 4
      for (int other = 0; other < count_; ++other)
        detail::add_in_place_if(order_.precedes(candidates_[other], own), rank, 1);
      if (static_cast<int>(rank) < k) emit(static_cast<int>(rank), own.position);
    }
  }

  /// Returns false, having emitted nothing, if a bin is too full. Where all keys tie, the bins are of positions.
  template <class Emit>
  CUB_EXT_DEVICE bool count_in_bins(int k, Emit emit) {
    using word = unsigned_of<larger(sizeof(typename Order::key), sizeof(typename Order::position))>;
    bool by_position = false;
    closed_gaps<word> closed{};
    const auto word_of = [&](const candidate& own) {
      return by_position ? static_cast<word>(own.position) : closed(own.key.get());
    };
    bins_[group_.rank()] = {};
    bin_scale<word> scale = scale_of<word>(word_of);
    if (scale.low == scale.high) {
      by_position = true;
      scale = scale_of<word>(word_of);
    } else if constexpr (orders_floats<key_order>) {
      if (scale.has(key_order::zero)) {
        closed = gaps_in(scale);
        scale = {scale.low, closed(scale.high), group_.threads() * bins_per_thread};
      }
    }
    auto* const counters = reinterpret_cast<counter*>(bins_);
    const auto bin_of = [&](const candidate& own) { return scale.bin_of(word_of(own)); };

    group_.synchronise();
    for_each_index([&](int index) { atomicAdd(counters + bin_of(candidates_[index]), counter{1}); });
    group_.synchronise();
    if (!counts_to_starts(k)) return false;
    for_each_index([&](int index) {
      const counter place = atomicAdd(counters + bin_of(candidates_[index]), counter{1});
      members_[place] = static_cast<std::uint16_t>(index);
    });
    group_.synchronise();

    // Each counter now says where its bin ends.
    for_each_index([&](int place) {
      const candidate own = candidates_[members_[place]];
      const unsigned bin = bin_of(own);
      const int begin = bin == 0 ? 0 : static_cast<int>(counters[bin - 1]);
      const int end = begin < k ? static_cast<int>(counters[bin]) : begin;
      auto rank = static_cast<unsigned>(begin);
#pragma unroll 2
      for (int other = begin; other < end; ++other)
        detail::add_in_place_if(order_.precedes(candidates_[members_[other]], own), rank, 1);
      if (static_cast<int>(rank) < k) emit(static_cast<int>(rank), own.position);
    });
    return true;
  }

  /// Floating-point keys leave most of their range empty on both sides of zero. This takes those gaps out.
  template <class Word>
  struct closed_gaps {
    Word before, after;

    CUB_EXT_DEVICE Word operator()(Word word) const {
      if constexpr (orders_floats<key_order>) {
        return word - (word >= key_order::zero ? before : 0) - (word > key_order::zero ? after : 0);
      } else {
        return word;
      }
    }
  };

  /// A distance to the wrong side wraps around, and so is never the least.
  template <class Word>
  CUB_EXT_DEVICE closed_gaps<Word> gaps_in(const bin_scale<Word>& scale) {
    constexpr Word zero = key_order::zero;
    closed_gaps<Word> gaps{zero - scale.low, scale.high - zero};
    for_each_index([&](int index) {
      gaps.before = smaller<Word>(gaps.before, zero - 1 - candidates_[index].key.get());
      gaps.after = smaller<Word>(gaps.after, candidates_[index].key.get() - zero - 1);
    });
    group_.take_least(gaps.before, gaps.after);
    return gaps;
  }

  template <class Word, class WordOf>
  CUB_EXT_DEVICE bin_scale<Word> scale_of(WordOf word_of) {
    Word least = ~Word{0};
    Word least_complement = ~Word{0};
    for_each_index([&](int index) {
      least = smaller<Word>(least, word_of(candidates_[index]));
      least_complement = smaller<Word>(least_complement, ~word_of(candidates_[index]));
    });
    group_.take_least(least, least_complement);
    return {least, ~least_complement, group_.threads() * bins_per_thread};
  }

  /// Returns whether the bins of the first `k` are small enough.
  CUB_EXT_DEVICE bool counts_to_starts(int k) {
    thread_bins<counter> own = bins_[group_.rank()];
    counter start = group_.prefix_sum(own.sum());
    bool is_too_full = false;
#pragma unroll
    for (counter& bin : own.counts) {
      const counter count = bin;
      is_too_full |= count > fullest_counted_bin && start < static_cast<counter>(k);
      bin = start;
      start += count;
    }
    bins_[group_.rank()] = own;
    return !group_.any(is_too_full);
  }

  /// A bitonic network in which every exchange puts the earlier candidate first, so places past the count need none.
  /// It only exchanges, and so loses no candidate even to an inconsistent comparator.
  CUB_EXT_DEVICE void sort_by_network() {
#pragma unroll 1
    for (int half = 1; half < count_; half *= 2) {
#pragma unroll 1
      for (int distance = half; distance > 0; distance /= 4) {
        exchange_twice(distance, distance == half ? 2 * half - 1 : distance);
        group_.synchronise();
      }
    }
  }

  /// Two steps of the network, on four places at a time. In the first, each place that lacks the bit `distance` meets
  /// the one that differs from it by `flip`. In the second, places that are half the distance apart meet, if there are
  /// any.
  CUB_EXT_DEVICE void exchange_twice(int distance, int flip) {
    const int near = distance > 1 ? distance / 2 : 2;
    const int below = smaller(near, distance) - 1;
#pragma unroll 1
    for (int four = group_.rank();; four += group_.threads()) {
      const int first = (four & below) | (four & ~below) << 2;
      if (first >= count_) return;
      const int far = smaller(first ^ flip, first ^ near ^ flip);
      const int places[] = {first, first | near, far, far | near};
      candidate held[4];
#pragma unroll
      for (int turn = 0; turn < 4; ++turn)
        held[turn] = places[turn] < count_ ? candidates_[places[turn]] : Order::last();
      const bool is_mirrored = flip != distance;
      if (is_mirrored) exchange(held[2], held[3]);
      order_pair(held[0], held[2]);
      order_pair(held[1], held[3]);
      if (is_mirrored) exchange(held[2], held[3]);
      if (distance > 1) {
        order_pair(held[0], held[1]);
        order_pair(held[2], held[3]);
      }
#pragma unroll
      for (int turn = 0; turn < 4; ++turn) {
        if (places[turn] < count_) candidates_[places[turn]] = held[turn];
      }
    }
  }

  static CUB_EXT_DEVICE void exchange(candidate& a, candidate& b) {
    const candidate kept = a;
    a = b;
    b = kept;
  }

  CUB_EXT_DEVICE void order_pair(candidate& earlier, candidate& later) {
    if (order_.precedes(later, earlier)) exchange(earlier, later);
  }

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
  std::uint16_t* members_;
};

CUB_EXT_DETAIL_END
