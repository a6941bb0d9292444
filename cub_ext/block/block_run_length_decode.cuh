// BlockRunLengthDecode: repeats each of a tile's values for the length of its run.
#pragma once

#include <cub_ext/block/block_scan.cuh>

namespace cub_ext {

/// Takes a blocked tile of `Runs` runs per thread, and gives out the decoded items in windows of `Items` per thread.
/// Any run may be empty.
///
/// The whole block calls the constructor. `RunLengthDecode` only reads the storage, so it needs no barrier, but the
/// block synchronises before it uses the storage for something else. As in CUB, nothing destroys the copies of the
/// values that the storage holds.
template <class T, int DimX, int Runs, int Items, class Offset = std::uint32_t, int DimY = 1, int DimZ = 1>
class BlockRunLengthDecode {
  static constexpr int threads = detail::block_size<DimX, DimY, DimZ>();
  static constexpr int runs = threads * Runs;
  using scan = BlockScan<Offset, DimX, BLOCK_SCAN_RAKING, DimY, DimZ>;

  struct run_table {
    detail::uninitialized<T> values[runs];
    Offset starts[runs];
  };

 public:
  struct TempStorage : detail::aliased<TempStorage> {
    union {
      typename scan::TempStorage scanning;
      run_table table;
    };
  };

  /// Every thread gets the `total` of the lengths, which `Offset` can hold.
  template <class Length, class Total>
  CUB_EXT_DEVICE BlockRunLengthDecode(TempStorage& storage, const T (&values)[Runs], const Length (&lengths)[Runs],
                                      Total& total)
      : table_(storage.table) {
    Offset starts[Runs];
    Offset sum = 0;
    detail::assign_items(starts, lengths);
    scan(storage.scanning).ExclusiveSum(starts, starts, sum);
    total = static_cast<Total>(sum);
    __syncthreads();
    keep(values, starts);
  }

  /// From where each run `starts`, in ascending order.
  template <class Start>
  CUB_EXT_DEVICE BlockRunLengthDecode(TempStorage& storage, const T (&values)[Runs], const Start (&starts)[Runs])
      : table_(storage.table) {
    keep(values, starts);
  }

  template <class Length, class Total>
  CUB_EXT_DEVICE BlockRunLengthDecode(const T (&values)[Runs], const Length (&lengths)[Runs], Total& total)
      : BlockRunLengthDecode(detail::static_shared<TempStorage>(), values, lengths, total) {}

  template <class Start>
  CUB_EXT_DEVICE BlockRunLengthDecode(const T (&values)[Runs], const Start (&starts)[Runs])
      : BlockRunLengthDecode(detail::static_shared<TempStorage>(), values, starts) {}

  /// Gives the blocked items from place `window` on, and the rank of each in its run. The last run has no end.
  template <class Rank>
  CUB_EXT_DEVICE void RunLengthDecode(T (&items)[Items], Rank (&ranks)[Items], Offset window = 0) {
    const auto first = static_cast<Offset>(window + thread_ * Items);
    const auto end_of = [&](int run) { return run + 1 < runs ? table_.starts[run + 1] : first; };
    int run = find(first);
    Offset start = table_.starts[run];
    Offset end = end_of(run);
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      const auto place = static_cast<Offset>(first + item);
      const bool is_next = item > 0 && place == end;
      if (is_next) {
        start = place;
        end = end_of(++run);
      }
      if (item > 0 && place == end) end = end_of(run = find<1>(place));  // The next run is empty.
      items[item] = item == 0 || is_next ? table_.values[run].get() : items[item - 1];
      ranks[item] = static_cast<Rank>(place - start);
    }
  }

  CUB_EXT_DEVICE void RunLengthDecode(T (&items)[Items], Offset window = 0) {
    Offset ranks[Items];
    RunLengthDecode(items, ranks, window);
  }

 private:
  template <class Start>
  CUB_EXT_DEVICE void keep(const T (&values)[Runs], const Start (&starts)[Runs]) {
#pragma unroll
    for (int run = 0; run < Runs; ++run) {
      detail::construct_in(table_.values[thread_ * Runs + run], values[run]);
      table_.starts[thread_ * Runs + run] = static_cast<Offset>(starts[run]);
    }
    __syncthreads();
  }

  /// The last run that starts at or before `place`, or else the first.
  template <int Unroll = 32>
  CUB_EXT_DEVICE int find(Offset place) const {
    int run = 0;
#pragma unroll Unroll
    for (int count = runs; count > 1; count -= count / 2) {
      if (table_.starts[run + count / 2] <= place) run += count / 2;
    }
    return run;
  }

  run_table& table_;
  int thread_ = detail::this_thread<DimX, DimY, DimZ>().rank;
};

}  // namespace cub_ext
