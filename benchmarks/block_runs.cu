// The collectives on neighbours, runs and digits, and a warp's moves and batched reductions, beside CUB's.
#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_radix_rank.cuh>
#include <cub/block/block_run_length_decode.cuh>
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_store.cuh>
#if CCCL_VERSION >= 3004000
#include <cub/warp/warp_reduce_batched.cuh>
#define CUB_HAS_BATCHED_REDUCTION
#endif

#include "support/collectives.cuh"

using namespace collectives;

namespace {

using stepping = repeated<items_per_thread>;

struct heads : stepping {
  template <class Discontinuity, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    repeat<Threads>(thread, in, out, [](auto& mine) {
      int flags[items];
      Discontinuity().FlagHeads(flags, mine, cuda::std::less<>{});
      for (int item = 0; item < items; ++item) mine[item] += flags[item];
    });
  }
};

struct differences : stepping {
  template <class Difference, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    const auto valid = static_cast<int>(in[0] % (Threads * items));
    repeat<Threads>(thread, in, out, [&](auto& mine) {
      Difference().SubtractLeft(mine, mine, cuda::std::minus<>{});
      __syncthreads();
      Difference().SubtractLeftPartialTile(mine, mine, cuda::std::minus<>{}, valid);
    });
  }
};

constexpr int bins = 256;

struct histogram : stepping {
  template <class Histogram, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    __shared__ unsigned counters[bins];
    repeat<Threads, 8>(thread, in, out, [&](auto& mine) {
      T samples[items];
      for (int item = 0; item < items; ++item) samples[item] = mine[item] % bins;
      Histogram().Histogram(samples, counters);
      __syncthreads();
      for (T& item : mine) item += counters[thread];
    });
  }
};

template <int Bits>
struct rank : stepping {
  template <class Rank, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    repeat<Threads>(thread, in, out, [](auto& mine) {
      int ranks[items];
      Rank().RankKeys(mine, ranks, cub::BFEDigitExtractor<T>(3, Bits));
      for (int item = 0; item < items; ++item) mine[item] += ranks[item];
    });
  }
};

/// Runs of 1 to 16 items.
struct decode : repeated<2> {
  template <class Decode, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    repeat<Threads, 16>(thread, in, out, [&](auto& mine) {
      unsigned lengths[] = {1 + static_cast<unsigned>(mine[0] % 16), 1 + static_cast<unsigned>(mine[1] % 16)};
      unsigned total = 0;
      Decode decoder(mine, lengths, total);
      for (unsigned first = 0; first < total; first += Threads * items_per_thread) {
        T decoded[items_per_thread];
        decoder.RunLengthDecode(decoded, first);
        for (int item = 0; item < items_per_thread; ++item) mine[item % 2] += decoded[item];
      }
    });
  }
};

/// One for each logical warp of a block.
template <class Collective, int Threads, int Lanes>
__device__ Collective own(int thread) {
  __shared__ typename Collective::TempStorage storage[Threads / Lanes];
  return Collective(storage[thread / Lanes]);
}

template <int Lanes>
struct warp_load : streaming {
  template <class Load, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    T mine[items];
    own<Load, Threads, Lanes>(thread).Load(in + thread / Lanes * Lanes * items, mine);
    cub_ext::StoreDirectStriped<Threads>(thread, out, mine);
  }
};

template <int Lanes>
struct warp_store : streaming {
  template <class Store, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    T mine[items];
    cub_ext::LoadDirectStriped<Threads>(thread, in, mine);
    own<Store, Threads, Lanes>(thread).Store(out + thread / Lanes * Lanes * items, mine);
  }
};

template <int Lanes>
struct warp_exchange : stepping {
  template <class Exchange, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    repeat<Threads, 32, false>(thread, in, out, [&](auto& mine) {
      own<Exchange, Threads, Lanes>(thread).BlockedToStriped(mine, mine);
      __syncwarp();
    });
  }
};

template <int Batches>
struct batched_sums : repeated<Batches> {
  template <class Reduce, int Threads, class T>
  __device__ static void run(int thread, T* in, T* out) {
    T result = 0;
    repeated<Batches>::template repeat<Threads, 64, false>(thread, in, out, [&](auto& mine) {
      for (T& item : mine) advance(item);
      result += own<Reduce, Threads, 32>(thread).Sum(mine);
    });
    if (thread % 32 < Batches) out[thread] = result;
  }
};

template <class T, int Threads>
struct rows {
  static constexpr int items = items_per_thread;
  row_maker<T, Threads> row;

  // Both libraries number their algorithms alike.

  template <int Algorithm>
  using histograms =
      rivals<cub_ext::BlockHistogram<T, Threads, items, bins, cub_ext::BlockHistogramAlgorithm(Algorithm)>,
             cub::BlockHistogram<T, Threads, items, bins, cub::BlockHistogramAlgorithm(Algorithm)>>;
  template <int Bits, bool Memoize>
  using ranks =
      rivals<cub_ext::BlockRadixRank<Threads, Bits, false>, cub::BlockRadixRank<Threads, Bits, false, Memoize>>;
  template <int Lanes, int Algorithm>
  using loads = rivals<cub_ext::WarpLoad<T, items, cub_ext::WarpLoadAlgorithm(Algorithm), Lanes>,
                       cub::WarpLoad<T, items, cub::WarpLoadAlgorithm(Algorithm), Lanes>>;
  template <int Lanes, int Algorithm>
  using stores = rivals<cub_ext::WarpStore<T, items, cub_ext::WarpStoreAlgorithm(Algorithm), Lanes>,
                        cub::WarpStore<T, items, cub::WarpStoreAlgorithm(Algorithm), Lanes>>;
  template <int Lanes, int Algorithm>
  using exchanges = rivals<cub_ext::WarpExchange<T, items, Lanes, cub_ext::WarpExchangeAlgorithm(Algorithm)>,
                           cub::WarpExchange<T, items, Lanes, cub::WarpExchangeAlgorithm(Algorithm)>>;

  void blocks() const {
    row.template measure<heads, rivals<cub_ext::BlockDiscontinuity<T, Threads>, cub::BlockDiscontinuity<T, Threads>>>(
        "heads");
    row.template measure<
        differences, rivals<cub_ext::BlockAdjacentDifference<T, Threads>, cub::BlockAdjacentDifference<T, Threads>>>(
        "differences");
    row.template measure<histogram, histograms<cub::BLOCK_HISTO_SORT>, histograms<cub::BLOCK_HISTO_ATOMIC>>(
        "histogram");
    row.template measure<rank<4>, ranks<4, true>, ranks<4, false>>("rank_4_bits");
    row.template measure<rank<6>, ranks<6, true>, ranks<6, false>>("rank_6_bits");
    row.template measure<decode, rivals<cub_ext::BlockRunLengthDecode<T, Threads, 2, items>,
                                        cub::BlockRunLengthDecode<T, Threads, 2, items>>>("decode");
  }

  void warps() const {
    row.template measure<warp_load<32>, loads<32, cub::WARP_LOAD_VECTORIZE>, loads<32, cub::WARP_LOAD_TRANSPOSE>>(
        "warp_load");
    row.template measure<warp_store<32>, stores<32, cub::WARP_STORE_VECTORIZE>, stores<32, cub::WARP_STORE_TRANSPOSE>>(
        "warp_store");
    row.template measure<warp_exchange<32>, exchanges<32, cub::WARP_EXCHANGE_SMEM>>("warp_exchange");
    row.template measure<warp_exchange<8>, exchanges<8, cub::WARP_EXCHANGE_SMEM>,
                         exchanges<8, cub::WARP_EXCHANGE_SHUFFLE>>("warp_exchange_8_lanes");
  }

  void sums() const {
#ifdef CUB_HAS_BATCHED_REDUCTION
    row.template measure<batched_sums<3>, rivals<cub_ext::WarpReduceBatched<T, 3>, cub::WarpReduceBatched<T, 3>>>(
        "warp_reduce_3_batches");
    row.template measure<batched_sums<32>, rivals<cub_ext::WarpReduceBatched<T, 32>, cub::WarpReduceBatched<T, 32>>>(
        "warp_reduce_32_batches");
#endif
  }
};

template <int Threads>
void run_with() {
  rows<std::uint32_t, Threads>{{"u32"}}.blocks();
  rows<std::uint64_t, Threads>{{"u64"}}.blocks();
  rows<std::uint32_t, Threads>{{"u32"}}.warps();
  rows<std::uint64_t, Threads>{{"u64"}}.warps();
  rows<std::int32_t, Threads>{{"i32"}}.sums();
  rows<float, Threads>{{"f32"}}.sums();
}

}  // namespace

void bench::run_all() {
  run_with<128>();
  run_with<256>();
}
