// BlockRadixRank: finds each key's place in the stable order of one digit.
#pragma once

#include <cub_ext/block/block_scan.cuh>
#include <cub_ext/core/radix_keys.cuh>

namespace cub_ext {
namespace detail {

/// The unsigned type that CUB names for a key. A `long` and a `long long` have different ones.
template <class Key>
using unsigned_key =
    typename std::conditional_t<cuda::std::is_integral_v<Key> && (sizeof(Key) > 1), cuda::std::make_unsigned<Key>,
                                std::conditional<sizeof(Key) == 8, unsigned long long, unsigned_of<sizeof(Key)>>>::type;

}  // namespace detail

/// Takes `num_bits` bits, fewer than 32, from `bit_start` on. It is given a `Key` as an unsigned integer that orders as
/// the key does, and makes the two floating-point zeros equal.
template <class Key>
struct ShiftDigitExtractor {
  using UnsignedBits = detail::unsigned_key<Key>;

  CUB_EXT_DEVICE explicit ShiftDigitExtractor(unsigned bit_start = 0, unsigned num_bits = 0)
      : bit_start(bit_start), mask((1U << num_bits) - 1) {}

  /// Gives -0.0 the bits of +0.0, which are the next in order. Other keys keep theirs.
  CUB_EXT_DEVICE static UnsignedBits ProcessFloatMinusZero(UnsignedBits key) {
    if constexpr (detail::is_float_key<Key>) {
      constexpr unsigned long long minus_zero = ~0ULL >> (65 - 8 * sizeof(Key));
      if (key == minus_zero) ++key;
    }
    return key;
  }

  CUB_EXT_DEVICE unsigned Digit(UnsignedBits key) const {
    return static_cast<unsigned>(ProcessFloatMinusZero(key) >> bit_start) & mask;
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
  /// A thread sums its counters as two rows where one would make a counter's bank depend on its digit, which takes 1.14
  /// on an H100. Every other four threads start with their second row, which lies in the other banks.
  static constexpr int rows = pairs == 32 && threads % 256 != 0 ? 2 : 1;
  static constexpr int row_pairs = pairs / rows;
  using scan = BlockScan<std::uint32_t, DimX, InnerScanAlgorithm, DimY, DimZ>;

  /// A thread's counters of a digit in the lower half and of one in the upper. One addition serves both.
  union counter_pair {
    std::uint32_t both;
    std::uint16_t of_half[2];
  };

 public:
  static constexpr int BINS_TRACKED_PER_THREAD = detail::divide_up<int>(digits, threads);

  struct TempStorage : detail::aliased<TempStorage> {
    detail::shared_tile<counter_pair, threads * rows, row_pairs>
        counters;  ///< In the order of the ranks: by digit, then thread.
    typename scan::TempStorage scanning;
  };

  CUB_EXT_DEVICE BlockRadixRank() : BlockRadixRank(detail::static_shared<TempStorage>()) {}
  CUB_EXT_DEVICE BlockRadixRank(TempStorage& storage) : storage_(storage) {}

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
    counts_to_offsets<(pairs >= 32 && Items <= 0xff)>();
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

  /// If it `Packs`, the counts wait for the scan as bytes, in half as many registers.
  template <bool Packs>
  CUB_EXT_DEVICE void counts_to_offsets() {
    const int turn = rows == 2 ? thread_ / 4 % 2 : 0;
    counter_pair counts[rows][row_pairs];
    std::uint32_t sums[2] = {};
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      storage_.counters.read(detail::blocked_layout<row_pairs>{thread_ * rows + (row ^ turn)}, counts[row]);
#pragma unroll
      for (const counter_pair& count : counts[row]) sums[row] += count.both;
#pragma unroll
      for (int pair = 0; Packs && pair < row_pairs; pair += 2)
        counts[row][pair].both = detail::opaque(counts[row][pair].both + (counts[row][pair + 1].both << 8));
    }
    std::uint32_t before = 0;
    std::uint32_t totals = 0;
    scan(storage_.scanning).ExclusiveSum(sums[0] + sums[1], before, totals);
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      // The upper half of the digits comes after all of the lower.
      std::uint32_t offset = before + (totals << 16) + (row != turn ? sums[1 - row] : 0);
#pragma unroll
      for (int pair = 0; Packs && pair < row_pairs; pair += 2) {
        counts[row][pair + 1].both = __byte_perm(counts[row][pair].both, 0, 0x4341);
        counts[row][pair].both &= 0x00ff00ff;
      }
#pragma unroll
      for (counter_pair& count : counts[row]) {
        const std::uint32_t counted = count.both;
        count.both = offset;
        offset += counted;
      }
      storage_.counters.write(detail::blocked_layout<row_pairs>{thread_ * rows + (row ^ turn)}, counts[row]);
    }
  }

  TempStorage& storage_;
  int thread_ = detail::this_thread<DimX, DimY, DimZ>().rank;
};

}  // namespace cub_ext
