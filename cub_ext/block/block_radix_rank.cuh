// BlockRadixRank: finds each key's place in the stable order of one digit.
#pragma once

#include <cub_ext/block/block_scan.cuh>
#include <cub_ext/block/radix_keys.cuh>

namespace cub_ext {

/// Takes `num_bits` bits, fewer than 32, from `bit_start` on. It is given a `Key` as an unsigned integer that orders as
/// the key does, and makes the two floating-point zeros equal.
template <class Key>
struct ShiftDigitExtractor {
  CUB_EXT_DEVICE explicit ShiftDigitExtractor(unsigned bit_start = 0, unsigned num_bits = 0)
      : bit_start(bit_start), mask((1U << num_bits) - 1) {}

  template <class Bits>
  CUB_EXT_DEVICE unsigned Digit(Bits key) const {
    auto bits = static_cast<std::conditional_t<(sizeof(Key) > 8), Bits, detail::unsigned_of<sizeof(Key)>>>(key);
    if constexpr (detail::is_float_key<Key>) {
      if (bits == ~0ULL >> (65 - 8 * sizeof(Key))) ++bits;
    }
    return static_cast<unsigned>(bits >> bit_start) & mask;
  }

  unsigned bit_start, mask;
};

template <class Key>
struct BFEDigitExtractor : ShiftDigitExtractor<Key> {
  CUB_EXT_DEVICE explicit BFEDigitExtractor(unsigned bit_start = 0, unsigned num_bits = 0)
      : ShiftDigitExtractor<Key>(bit_start, num_bits), num_bits(num_bits) {}

  unsigned num_bits;
};

/// Ranks a blocked tile of at most 65,535 keys by `extractor.Digit(key)`, of which the low `RadixBits` bits count.
/// Equal digits keep their order, also if `Descending`.
///
/// The whole block makes each call, and synchronises before it uses the storage again. That has two bytes for each
/// digit and thread. `MemoizeOuterScan` and `SharedMemConfig` tune CUB's class, and have no effect here.
template <int DimX, int RadixBits, bool Descending, bool MemoizeOuterScan = true,
          BlockScanAlgorithm InnerScanAlgorithm = BLOCK_SCAN_WARP_SCANS,
          cudaSharedMemConfig SharedMemConfig = cudaSharedMemBankSizeFourByte, int DimY = 1, int DimZ = 1>
class BlockRadixRank {
  static_assert(RadixBits > 0 && RadixBits < 16, "a digit has 1 to 15 bits");
  static constexpr int threads = detail::block_size<DimX, DimY, DimZ>();
  static constexpr unsigned digits = 1U << RadixBits;
  static constexpr int pairs = digits / 2;
  using scan = BlockScan<std::uint32_t, DimX, InnerScanAlgorithm, DimY, DimZ>;

  /// A thread's counters of a digit in the lower half and of one in the upper. One addition serves both.
  union counter_pair {
    std::uint32_t both;
    std::uint16_t of_half[2];
  };

 public:
  static constexpr int BINS_TRACKED_PER_THREAD = detail::divide_up<int>(digits, threads);

  struct TempStorage {
    detail::shared_tile<counter_pair, threads, pairs> counters;  ///< In the order of the ranks: by digit, then thread.
    typename scan::TempStorage scanning;
  };

  CUB_EXT_DEVICE BlockRadixRank() : BlockRadixRank(detail::static_shared<TempStorage>()) {}
  CUB_EXT_DEVICE explicit BlockRadixRank(TempStorage& storage) : storage_(storage) {}

  template <class Key, int Items, class Extractor>
  CUB_EXT_DEVICE void RankKeys(const Key (&keys)[Items], int (&ranks)[Items], Extractor extractor) {
    static_assert(threads * Items <= 0xffff, "ranks are counted in 16 bits, so a tile has at most 65535 keys");
#pragma unroll
    for (int pair = 0; pair < pairs; ++pair) storage_.counters.at(thread_, pair * threads) = counter_pair{};
    std::uint16_t* counters[Items];
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      Key key = keys[item];  // An extractor may take a reference that is not const.
      counters[item] = &counter(extractor.Digit(key), thread_);
      ranks[item] = (*counters[item])++;
    }
    __syncthreads();
    counts_to_offsets();
    __syncthreads();
#pragma unroll
    for (int item = 0; item < Items; ++item) ranks[item] += *counters[item];
  }

  /// Also gives the rank at which each digit starts. The digits are blocked, in ascending order.
  template <class Key, int Items, class Extractor>
  CUB_EXT_DEVICE void RankKeys(const Key (&keys)[Items], int (&ranks)[Items], Extractor extractor,
                               int (&digit_starts)[BINS_TRACKED_PER_THREAD]) {
    RankKeys(keys, ranks, extractor);
#pragma unroll
    for (int bin = 0; bin < BINS_TRACKED_PER_THREAD; ++bin) {
      const unsigned digit = thread_ * BINS_TRACKED_PER_THREAD + bin;
      if (digit < digits) digit_starts[bin] = counter(digit, 0);
    }
  }

 private:
  CUB_EXT_DEVICE std::uint16_t& counter(unsigned digit, int thread) {
    const unsigned place = Descending ? ~digit : digit;
    return storage_.counters.at(thread, place % pairs * threads).of_half[place / pairs % 2];
  }

  CUB_EXT_DEVICE void counts_to_offsets() {
    const detail::blocked_layout<pairs> row{thread_};
    counter_pair counts[pairs];
    storage_.counters.read(row, counts);
    std::uint32_t own = 0;
#pragma unroll
    for (const counter_pair& count : counts) own += count.both;
    std::uint32_t offset = 0;
    auto lower_half_first = [](std::uint32_t total) { return total << 16; };
    scan(storage_.scanning).ExclusiveSum(own, offset, lower_half_first);
#pragma unroll
    for (counter_pair& count : counts) {
      const std::uint32_t counted = count.both;
      count.both = offset;
      offset += counted;
    }
    storage_.counters.write(row, counts);
  }

  TempStorage& storage_;
  int thread_ = detail::this_thread<DimX, DimY, DimZ>().rank;
};

}  // namespace cub_ext
