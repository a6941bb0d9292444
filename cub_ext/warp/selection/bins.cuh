// A group's histogram in shared memory, over a range of unsigned integers.
#pragma once

#include <cub_ext/warp/selection/group.cuh>

namespace cub_ext::detail {

template <class Position>
using bin_counter = std::conditional_t<sizeof(Position) == 4, unsigned, unsigned long long>;

/// The counters of one thread's bins. A histogram has one of these more than threads, for what it leaves out.
template <class Counter>
struct alignas(vector_bytes) thread_bins {
  Counter counts[bins_per_thread];

  CUB_EXT_DEVICE Counter sum() const {
    Counter total = 0;
#pragma unroll
    for (const Counter count : counts) total += count;
    return total;
  }
};

/// Cuts the integers from `low` through `high` into at most so many `bins`, whose width is a power of two.
template <class Word>
struct bin_scale {
  Word low, high;
  int shift = 0;

  CUB_EXT_DEVICE bin_scale(Word low, Word high, int bins) : low(low), high(high) {
    const int range_bits = 64 - __clzll(static_cast<long long>(std::uint64_t{high - low}));
    const int bin_bits = 31 - __clz(bins);
    shift = larger(range_bits - bin_bits, 0);
  }

  CUB_EXT_DEVICE bool has(Word word) const { return word - low <= high - low; }
  CUB_EXT_DEVICE unsigned bin_of(Word word) const { return static_cast<unsigned>((word - low) >> shift); }
  CUB_EXT_DEVICE Word first_of(unsigned bin) const { return low + (Word{bin} << shift); }

  CUB_EXT_DEVICE Word last_of(unsigned bin) const {
    return first_of(bin) + smaller<Word>(high - first_of(bin), (Word{1} << shift) - 1);
  }
};

}  // namespace cub_ext::detail
