// BlockHistogram: counts the items of a tile by their values.
#pragma once

#include <cub_ext/block/block_thread.cuh>

namespace cub_ext {

enum BlockHistogramAlgorithm : std::uint8_t {
  BLOCK_HISTO_SORT,    ///< Counts in the storage, and then adds to counters of any type. The name is CUB's.
  BLOCK_HISTO_ATOMIC,  ///< Adds to the counters themselves, which are of a type that `atomicAdd` takes.
};

/// Each item is the number of its bin, and one outside 0 to `Bins - 1` is not counted. The histogram may be in shared
/// or in global memory.
///
/// The whole block makes each call, and synchronises before it reads the histogram or uses the storage again.
template <class T, int DimX, int Items, int Bins, BlockHistogramAlgorithm Algorithm = BLOCK_HISTO_SORT, int DimY = 1,
          int DimZ = 1>
class BlockHistogram {
  static_assert(Bins > 0, "a histogram has at least one bin");
  static constexpr int threads = detail::block_size<DimX, DimY, DimZ>();

 public:
  struct TempStorage : detail::aliased<TempStorage> {
    std::conditional_t<Algorithm == BLOCK_HISTO_SORT, unsigned[Bins], detail::no_storage> counts;
  };

  CUB_EXT_DEVICE BlockHistogram() : BlockHistogram(detail::static_shared<TempStorage>()) {}
  CUB_EXT_DEVICE BlockHistogram(TempStorage& storage) : storage_(storage) {}

  /// Zeroes the counters. Synchronise before `Composite`.
  template <class Counter>
  CUB_EXT_DEVICE void InitHistogram(Counter* histogram) {
    for_own_bins([&](int bin) { histogram[bin] = 0; });
  }

  /// Overwrites the counters with the tile's counts.
  template <class Counter>
  CUB_EXT_DEVICE void Histogram(const T (&items)[Items], Counter* histogram) {
    InitHistogram(histogram);
    __syncthreads();  // Kernels written for CUB may count on this one before the storage is touched.
    Composite(items, histogram);
  }

  /// Adds the tile's counts to the counters.
  template <class Counter>
  CUB_EXT_DEVICE void Composite(const T (&items)[Items], Counter* histogram) {
    if constexpr (Algorithm == BLOCK_HISTO_ATOMIC) {
      count(items, histogram);
    } else {
      InitHistogram(storage_.counts);
      __syncthreads();
      count(items, storage_.counts);
      __syncthreads();
      for_own_bins([&](int bin) { histogram[bin] += storage_.counts[bin]; });
    }
  }

 private:
  template <class Visit>
  CUB_EXT_DEVICE void for_own_bins(Visit visit) const {
#pragma unroll
    for (int first = 0; first < Bins; first += threads) {
      if (first + threads <= Bins || first + thread_ < Bins) visit(first + thread_);
    }
  }

  template <class Counter>
  CUB_EXT_DEVICE static void count(const T (&items)[Items], Counter* counters) {
#pragma unroll
    for (const T& item : items) {
      if (static_cast<std::uint64_t>(item) < Bins) atomicAdd(counters + static_cast<unsigned>(item), Counter{1});
    }
  }

  TempStorage& storage_;
  int thread_ = detail::this_thread<DimX, DimY, DimZ>().rank;
};

}  // namespace cub_ext
