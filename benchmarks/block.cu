// The block collectives that move, scan, reduce and sort, beside CUB's.
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_shuffle.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_merge_sort.cuh>

#include "support/collectives.cuh"

using namespace collectives;

namespace {

// ---- Loads and stores: a copy whose other half is striped.

struct load : streaming {
  template <class Load, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    T mine[items];
    Load().Load(in, mine);
    cub_ext::StoreDirectStriped<Threads>(thread, out, mine);
  }
};

struct store : streaming {
  template <class Store, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    T mine[items];
    cub_ext::LoadDirectStriped<Threads>(thread, in, mine);
    Store().Store(out, mine);
  }
};

// ---- The others repeat a step on items in registers, so that memory plays no part.

struct to_striped : repeated<items_per_thread> {
  template <class Exchange, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    repeat<Threads>(thread, in, out, [](auto& mine) { Exchange().BlockedToStriped(mine, mine); });
  }
};

struct from_warp_striped : repeated<items_per_thread> {
  template <class Exchange, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    repeat<Threads>(thread, in, out, [](auto& mine) { Exchange().WarpStripedToBlocked(mine, mine); });
  }
};

struct scatter : repeated<items_per_thread> {
  template <class Exchange, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    int ranks[items];
    for (int item = 0; item < items; ++item) {
      // A polynomial whose linear term alone is odd permutes the numbers below a power of two.
      const int place = item * Threads + thread;
      ranks[item] = place * (2 * place + 77) % (Threads * items);
    }
    repeat<Threads>(thread, in, out, [&](auto& mine) { Exchange().ScatterToBlocked(mine, mine, ranks); });
  }
};

struct shift_up : repeated<1> {
  template <class Shuffle, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    repeat<Threads, 100>(thread, in, out, [](auto& mine) { Shuffle().Up(mine, mine); });
  }
};

// Sums are added up on the side, as they would grow if fed back. Small whole numbers add exactly in any order.

template <int Items>
struct block_scan : repeated<Items> {
  template <class Scan, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    T results[Items] = {};
    repeated<Items>::template repeat<Threads, 64>(thread, in, out, [&](auto& mine) {
      T sums[Items];
      Scan().ExclusiveSum(mine, sums);
      for (int item = 0; item < Items; ++item) {
        results[item] += sums[item];
        advance(mine[item]);
      }
    });
    cub_ext::StoreDirectStriped<Threads>(thread, out, results);
  }
};

struct block_reduce : repeated<1> {
  template <class Reduce, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    T result = 0;
    repeat<Threads, 64>(thread, in, out, [&](auto& mine) { result += Reduce().Sum(advance(mine[0])); });
    if (thread == 0) out[thread] = result;
  }
};

struct warp_scan : repeated<1> {
  template <class Scan, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    __shared__ typename Scan::TempStorage storage[Threads / 32];
    T result = 0;
    repeat<Threads, 64, false>(thread, in, out, [&](auto& mine) {
      T sum;
      Scan(storage[thread / 32]).InclusiveSum(advance(mine[0]), sum);
      result += sum;
    });
    out[thread] = result;
  }
};

struct warp_reduce : repeated<1> {
  template <class Reduce, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    __shared__ typename Reduce::TempStorage storage[Threads / 32];
    T result = 0;
    repeat<Threads, 64, false>(thread, in, out,
                               [&](auto& mine) { result += Reduce(storage[thread / 32]).Sum(advance(mine[0])); });
    if (thread % 32 == 0) out[thread] = result;
  }
};

/// A multiplication scrambles the keys before each round.
template <int Items, bool Pairs>
struct sort : repeated<Items> {
  template <class Sort, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    unsigned values[Items];
    for (int item = 0; item < Items; ++item) values[item] = thread * Items + item;
    repeated<Items>::template repeat<Threads, 2>(thread, in, out, [&](auto& keys) {
      for (T& key : keys) key *= static_cast<T>(0x9e3779b97f4a7c15ULL);
      if constexpr (Pairs) {
        Sort().Sort(keys, values);
        for (int item = 0; item < Items; ++item) keys[item] += values[item];
      } else {
        Sort().Sort(keys);
      }
    });
  }
};

/// The same with a comparator, for groups of `Lanes` threads or for the block.
template <int Items, bool Pairs, int Lanes = 0>
struct merge_sort : repeated<Items> {
  template <class Sort, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    constexpr int group = Lanes > 0 ? Lanes : Threads;
    __shared__ typename Sort::TempStorage storage[Threads / group];
    unsigned values[Items];
    for (int item = 0; item < Items; ++item) values[item] = thread * Items + item;
    repeated<Items>::template repeat<Threads, 2>(thread, in, out, [&](auto& keys) {
      for (T& key : keys) key *= static_cast<T>(0x9e3779b97f4a7c15ULL);
      if constexpr (Pairs) {
        Sort(storage[thread / group]).StableSort(keys, values, cuda::std::less<>{});
        for (int item = 0; item < Items; ++item) keys[item] += values[item];
      } else {
        Sort(storage[thread / group]).StableSort(keys, cuda::std::less<>{});
      }
    });
  }
};

// ---- The rows.

template <class T, int Threads>
struct rows {
  row_maker<T, Threads> row;

  // Both libraries number their algorithms alike.

  template <int Algorithm>
  using loads = rivals<cub_ext::BlockLoad<T, Threads, items_per_thread, cub_ext::BlockLoadAlgorithm(Algorithm)>,
                       cub::BlockLoad<T, Threads, items_per_thread, cub::BlockLoadAlgorithm(Algorithm)>>;
  template <int Algorithm>
  using stores = rivals<cub_ext::BlockStore<T, Threads, items_per_thread, cub_ext::BlockStoreAlgorithm(Algorithm)>,
                        cub::BlockStore<T, Threads, items_per_thread, cub::BlockStoreAlgorithm(Algorithm)>>;
  template <bool TimeSliced>
  using exchanges = rivals<cub_ext::BlockExchange<T, Threads, items_per_thread, TimeSliced>,
                           cub::BlockExchange<T, Threads, items_per_thread, TimeSliced>>;
  template <int Algorithm>
  using scans = rivals<cub_ext::BlockScan<T, Threads, cub_ext::BlockScanAlgorithm(Algorithm)>,
                       cub::BlockScan<T, Threads, cub::BlockScanAlgorithm(Algorithm)>>;
  template <int Algorithm>
  using reductions = rivals<cub_ext::BlockReduce<T, Threads, cub_ext::BlockReduceAlgorithm(Algorithm)>,
                            cub::BlockReduce<T, Threads, cub::BlockReduceAlgorithm(Algorithm)>>;
  template <int Items, int RadixBits>
  using key_sorts = rivals<cub_ext::BlockRadixSort<T, Threads, Items>,
                           cub::BlockRadixSort<T, Threads, Items, cub::NullType, RadixBits>>;
  template <int Items, int RadixBits>
  using pair_sorts = rivals<cub_ext::BlockRadixSort<T, Threads, Items, unsigned>,
                            cub::BlockRadixSort<T, Threads, Items, unsigned, RadixBits>>;

  template <int Items>
  using key_merges = rivals<cub_ext::BlockMergeSort<T, Threads, Items>, cub::BlockMergeSort<T, Threads, Items>>;
  template <int Items>
  using pair_merges =
      rivals<cub_ext::BlockMergeSort<T, Threads, Items, unsigned>, cub::BlockMergeSort<T, Threads, Items, unsigned>>;
  template <int Items, int Lanes>
  using warp_merges = rivals<cub_ext::WarpMergeSort<T, Items, Lanes>, cub::WarpMergeSort<T, Items, Lanes>>;

  void moves() const {
    row.template measure<load, loads<cub::BLOCK_LOAD_DIRECT>, loads<cub::BLOCK_LOAD_VECTORIZE>,
                         loads<cub::BLOCK_LOAD_TRANSPOSE>, loads<cub::BLOCK_LOAD_WARP_TRANSPOSE>>("load");
    row.template measure<store, stores<cub::BLOCK_STORE_VECTORIZE>, stores<cub::BLOCK_STORE_TRANSPOSE>,
                         stores<cub::BLOCK_STORE_WARP_TRANSPOSE>>("store");
    row.template measure<to_striped, exchanges<false>>("to_striped");
    row.template measure<from_warp_striped, exchanges<false>>("from_warp_striped");
    row.template measure<from_warp_striped, exchanges<true>>("from_warp_striped_time_sliced");
    row.template measure<scatter, exchanges<false>>("scatter");
    row.template measure<shift_up, rivals<cub_ext::BlockShuffle<T, Threads>, cub::BlockShuffle<T, Threads>>>("shuffle");
  }

  void sums() const {
    using raking = scans<cub::BLOCK_SCAN_RAKING>;
    using memoize = scans<cub::BLOCK_SCAN_RAKING_MEMOIZE>;
    using warp_scans = scans<cub::BLOCK_SCAN_WARP_SCANS>;
    row.template measure<block_scan<1>, raking, memoize, warp_scans>("scan");
    row.template measure<block_scan<items_per_thread>, raking, memoize, warp_scans>("scan_8_items");
    row.template measure<block_reduce, reductions<cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>,
                         reductions<cub::BLOCK_REDUCE_RAKING>, reductions<cub::BLOCK_REDUCE_WARP_REDUCTIONS>>("reduce");
    row.template measure<warp_scan, rivals<cub_ext::WarpScan<T>, cub::WarpScan<T>>>("warp_scan");
    row.template measure<warp_reduce, rivals<cub_ext::WarpReduce<T>, cub::WarpReduce<T>>>("warp_reduce");
  }

  void sorts() const {
    row.template measure<sort<8, false>, key_sorts<8, 4>, key_sorts<8, 5>>("sort_keys");
    row.template measure<sort<16, false>, key_sorts<16, 4>, key_sorts<16, 5>, key_sorts<16, 6>>("sort_keys_16_items");
    row.template measure<sort<8, true>, pair_sorts<8, 4>, pair_sorts<8, 5>, pair_sorts<8, 6>>("sort_pairs");
    row.template measure<merge_sort<8, false>, key_merges<8>>("merge_sort_keys");
    row.template measure<merge_sort<11, false>, key_merges<11>>("merge_sort_keys_11_items");
    row.template measure<merge_sort<4, true>, pair_merges<4>>("merge_sort_pairs");
    row.template measure<merge_sort<4, false, 32>, warp_merges<4, 32>>("warp_merge_sort");
    row.template measure<merge_sort<7, false, 8>, warp_merges<7, 8>>("warp_merge_sort_8_lanes");
  }
};

template <int Threads>
void run_with() {
  rows<std::uint32_t, Threads>{{"u32"}}.moves();
  rows<std::uint64_t, Threads>{{"u64"}}.moves();
  rows<std::int32_t, Threads>{{"i32"}}.sums();
  rows<long long, Threads>{{"i64"}}.sums();  // CUB has a fast path for this type, and none for `long`.
  rows<float, Threads>{{"f32"}}.sums();
  rows<double, Threads>{{"f64"}}.sums();
  rows<std::uint32_t, Threads>{{"u32"}}.sorts();
  rows<std::uint64_t, Threads>{{"u64"}}.sorts();
}

}  // namespace

void bench::run_all() {
  run_with<128>();
  run_with<256>();
}
