// One pass of a radix sort: finds each item's place in the stable order of the digits.
//
// Warp votes find the lanes that hold the same digit, so a warp needs only one counter per digit. A counter per digit
// and thread would leave room for digits only half as wide, and so take twice the passes.
#pragma once

#include <cub_ext/block/scan_steps.cuh>

namespace cub_ext::detail {

inline constexpr int ranked_digit_bits = 8;

/// The counters of eight digits. No count overflows its half of a pair, so one addition serves two digits.
struct alignas(vector_bytes) counter_vector {
  std::uint32_t pairs[4];

  CUB_EXT_DEVICE void add(counter_vector other) {
#pragma unroll
    for (int pair = 0; pair < 4; ++pair) pairs[pair] += other.pairs[pair];
  }
};

inline constexpr int counter_vectors = (1 << ranked_digit_bits) / 8;

/// One warp's counters.
union digit_counters {
  std::uint16_t digits[1 << ranked_digit_bits];
  std::uint32_t pairs[1 << (ranked_digit_bits - 1)];
  counter_vector vectors[counter_vectors];
};

/// Counts one item per lane; `peers` are the lanes with this one's digit. Returns how many of the warp's items have had
/// that digit, up to and including this lane's.
CUB_EXT_DEVICE int count_among_peers(std::uint16_t& counter, unsigned peers, int lane) {
  const unsigned through_me = detail::first_lanes(lane + 1);
  __syncwarp();
  const int seen = counter + __popc(peers & through_me);
  __syncwarp();
  if ((peers & ~through_me) == 0) counter = static_cast<std::uint16_t>(seen);
  return seen;
}

/// The pass of a block whose size is a constant.
template <int Threads>
class radix_ranker {
 public:
  /// `digits` and `ranks` are warp-striped.
  template <int Items>
  CUB_EXT_DEVICE void rank(block_thread<Threads> thread, const unsigned (&digits)[Items], int (&ranks)[Items]) {
    static_assert(Threads * Items <= 0xffff, "a radix sort counts in 16 bits, so its tile has at most 65535 items");
#pragma unroll
    for (int first = 0; first < counter_vectors; first += thread.lanes()) {
      if (first + thread.lane() < counter_vectors) counters_[thread.warp()].vectors[first + thread.lane()] = {};
    }
    std::uint16_t* const counters = counters_[thread.warp()].digits;
    const unsigned lanes = __ballot_sync(all_lanes, 1);
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      ranks[item] = detail::count_among_peers(
          counters[digits[item]], detail::matching_lanes<ranked_digit_bits>(digits[item], lanes), thread.lane());
    }
    __syncthreads();
    if (thread.warp() == 0) counts_to_offsets(thread.lane());
    __syncthreads();
#pragma unroll
    for (int item = 0; item < Items; ++item) ranks[item] += counters[digits[item]] - 1;
  }

 private:
  static constexpr int warps = block_thread<Threads>::warps;
  static constexpr int scanners = smaller(Threads, warp_threads);
  /// Unrolling further holds so many counters in registers that fewer blocks fit.
  static constexpr int warps_at_once = 4;

  /// One warp replaces each count with the sum of those of all smaller digits, and of the same digit in earlier warps.
  /// Each lane takes a vector of digits, so only a block of less than a warp needs several turns.
  CUB_EXT_DEVICE void counts_to_offsets(int lane) {
    unsigned earlier_turns = 0;
    for (int first = 0; first < counter_vectors; first += scanners) {
      const int mine = first + lane;
      const bool exists = counter_vectors % scanners == 0 || mine < counter_vectors;
      counter_vector totals{};
#pragma unroll warps_at_once
      for (int warp = 0; exists && warp < warps; ++warp) totals.add(counters_[warp].vectors[mine]);

      unsigned starts[4];
#pragma unroll
      for (int pair = 0; pair < 4; ++pair) starts[pair] = (totals.pairs[pair] & 0xffff) + (totals.pairs[pair] >> 16);
      unsigned this_turn = 0;
      cuda::std::plus<> plus;
      detail::scan_in_warp<false, scanners>(lane, starts, plus, earlier_turns,
                                            scanners < counter_vectors ? &this_turn : nullptr);
      earlier_turns += this_turn;

      counter_vector offsets;
#pragma unroll
      for (int pair = 0; pair < 4; ++pair) {
        offsets.pairs[pair] = starts[pair] + ((starts[pair] + totals.pairs[pair]) << 16);
      }
#pragma unroll warps_at_once
      for (int warp = 0; exists && warp < warps; ++warp) {
        const counter_vector counts = counters_[warp].vectors[mine];
        counters_[warp].vectors[mine] = offsets;
        offsets.add(counts);
      }
    }
  }

  digit_counters counters_[warps];
};

}  // namespace cub_ext::detail
