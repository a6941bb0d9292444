// The threads that select together, and the ways in which they agree on a value.
#pragma once

#include <cub_ext/warp/selection/tuning.cuh>
#include <cub_ext/warp/word_steps.cuh>

namespace cub_ext::detail {

/// As the number of a group's threads: those of the whole block, which has one dimension.
inline constexpr int whole_block = 0;

/// What one warp tells the others: a candidate, or up to 16 bytes.
template <class Candidate>
struct alignas(larger<std::size_t>(alignof(Candidate), vector_bytes)) warp_message {
  unsigned char bytes[larger<std::size_t>(sizeof(Candidate), vector_bytes)];
};

template <class Count>
struct prefix_and_total {
  Count prefix, total;
};

/// One warp, if `Threads` is 32, or else a block of whole warps. All of its threads make each call.
template <int Threads, class Candidate>
class select_group {
 public:
  static constexpr bool has_fixed_size = Threads != whole_block;
  static constexpr bool is_warp = Threads == warp_threads;

  static CUB_EXT_HOST_DEVICE constexpr int messages_for(int threads) { return 2 * (threads / warp_threads); }

  CUB_EXT_DEVICE select_group(int rank, warp_message<Candidate>* messages) : rank_(rank), messages_(messages) {}

  CUB_EXT_DEVICE int rank() const { return rank_; }
  CUB_EXT_DEVICE int lane() const { return static_cast<int>(static_cast<unsigned>(rank_) % warp_threads); }
  CUB_EXT_DEVICE int warp() const { return static_cast<int>(static_cast<unsigned>(rank_) / warp_threads); }
  static CUB_EXT_DEVICE int threads() { return Threads == whole_block ? static_cast<int>(blockDim.x) : Threads; }
  static CUB_EXT_DEVICE int warps() { return static_cast<int>(static_cast<unsigned>(threads()) / warp_threads); }

  /// `count / threads()`, for a count from zero to 65,535.
  CUB_EXT_DEVICE int per_thread(int count) const {
    if constexpr (Threads == whole_block) {
      return static_cast<int>(static_cast<unsigned>(count) / warp_threads * per_warp_ >> 16);
    } else {
      return static_cast<int>(static_cast<unsigned>(count) / Threads);
    }
  }

  static CUB_EXT_DEVICE void synchronise() {
    if constexpr (is_warp) {
      __syncwarp();
    } else {
      __syncthreads();
    }
  }

  /// Lane w of every warp gets what warp w's first lane gave. The lanes that are left over get `otherwise`.
  ///
  /// Calls use two rows of messages in turn. A warp writes a row again only after the barrier of the call between,
  /// which the others reach only when they have read that row.
  template <class T>
  CUB_EXT_DEVICE T of_each_warp(const T& given, const T& otherwise) {
    static_assert(!is_warp && sizeof(T) <= sizeof(warp_message<Candidate>));
    auto* const row = reinterpret_cast<uninitialized<T>*>(messages_ + turn_);
    turn_ = warps() - turn_;
    if (lane() == 0) row[warp()].set(given);
    __syncthreads();
    return lane() < warps() ? row[lane()].get() : otherwise;
  }

  /// The sum of the earlier warps' counts, and that of all. A warp's lanes give the same one.
  template <class Count>
  CUB_EXT_DEVICE prefix_and_total<Count> sum_of_warps(Count of_warp) {
    if constexpr (is_warp) {
      return {0, of_warp};
    } else {
      const Count each = of_each_warp(of_warp, Count{0});
      return {detail::warp_sum(lane() < warp() ? each : Count{0}), detail::warp_sum(each)};
    }
  }

  template <class Count>
  CUB_EXT_DEVICE Count sum(Count own) {
    return sum_of_warps(detail::warp_sum(own)).total;
  }

  /// The sum of the earlier threads' counts.
  template <class Count>
  CUB_EXT_DEVICE Count prefix_sum(Count own) {
    const Count through = detail::warp_inclusive_scan(own, cuda::std::plus<>{}, lane());
    return sum_of_warps(detail::shuffle(through, warp_threads - 1)).prefix + through - own;
  }

  /// Replaces each of two unsigned integers by the least that any thread has in its place.
  template <class Word>
  CUB_EXT_DEVICE void take_least(Word& first, Word& second) {
    struct alignas(2 * sizeof(Word)) both {
      Word first, second;
    };
    first = detail::warp_least(first);
    second = detail::warp_least(second);
    if constexpr (!is_warp) {
      const both each = of_each_warp(both{first, second}, both{first, second});
      first = detail::warp_least(each.first);
      second = detail::warp_least(each.second);
    }
  }

  /// The candidate that `precedes` those of all other threads.
  template <class Precedes>
  CUB_EXT_DEVICE Candidate first(const Candidate& own, Precedes precedes) {
    const Candidate of_warp = first_of_lanes(own, precedes);
    if constexpr (is_warp) {
      return of_warp;
    } else {
      // The first warp's candidate fills the other lanes, so that every warp compares the same ones.
      const Candidate each = of_each_warp(of_warp, of_warp);
      return first_of_lanes(detail::shuffle(each, lane() < warps() ? lane() : 0), precedes);
    }
  }

  /// The same among a warp's lanes. They agree even if `precedes` is inconsistent.
  template <class Precedes>
  static CUB_EXT_DEVICE Candidate first_of_lanes(Candidate own, Precedes precedes) {
#pragma unroll 1
    for (int flip = 1; flip < warp_threads; flip *= 2) {
      const Candidate other = detail::shuffle_xor(own, flip);
      if (precedes(other, own)) own = other;
    }
    return detail::shuffle(own, 0);
  }

  /// What the first thread that `offers` has, or else the first of all.
  template <class T>
  CUB_EXT_DEVICE T offered(bool offers, const T& own) {
    const unsigned lanes = __ballot_sync(all_lanes, offers);
    const T of_warp = detail::shuffle(own, first_of(lanes));
    if constexpr (is_warp) {
      return of_warp;
    } else {
      const unsigned offering_warps = __ballot_sync(all_lanes, of_each_warp(lanes, 0U) != 0);
      return detail::shuffle(of_each_warp(of_warp, of_warp), first_of(offering_warps));
    }
  }

  /// What the first thread has.
  template <class T>
  CUB_EXT_DEVICE T broadcast(const T& own) {
    if constexpr (is_warp) {
      return detail::shuffle(own, 0);
    } else {
      return detail::shuffle(of_each_warp(own, own), 0);
    }
  }

  /// It also orders the threads' accesses to shared memory.
  static CUB_EXT_DEVICE bool any(bool own) {
    if constexpr (is_warp) {
      __syncwarp();
      return __ballot_sync(all_lanes, own) != 0;
    } else {
      return __syncthreads_count(own) != 0;
    }
  }

  /// A warp calls `put(slot, item)` for each bit of its lanes' masks, with the slots from `slot` on. Neighbouring lanes
  /// get neighbouring slots.
  template <class Slot, class Put>
  CUB_EXT_DEVICE void deal_slots(unsigned mask, Slot slot, Put put) const {
    const unsigned earlier_lanes = (1U << lane()) - 1;
#pragma unroll 1
    for (unsigned lanes = __ballot_sync(all_lanes, mask != 0); lanes != 0;
         lanes = __ballot_sync(all_lanes, mask != 0)) {
      if (mask != 0) put(slot + __popc(lanes & earlier_lanes), __ffs(static_cast<int>(mask)) - 1);
      slot += __popc(lanes);
      mask &= mask - 1;
    }
  }

 private:
  static CUB_EXT_DEVICE int first_of(unsigned bits) { return larger(__ffs(static_cast<int>(bits)) - 1, 0); }

  int rank_;
  int turn_ = 0;
  unsigned per_warp_ =
      (1U << 16) / static_cast<unsigned>(warps()) + 1;  ///< A reciprocal, with 16 bits after the point.
  warp_message<Candidate>* messages_;
};

}  // namespace cub_ext::detail
