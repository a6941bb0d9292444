// The block and warp collectives that release 0.2 added. Place p of a tile holds the number p.
#include <cub_ext/block/block.cuh>

#include "../program.cuh"

using namespace cub_ext;

namespace {

constexpr int threads = 64;
constexpr int tile = 2 * threads;

__device__ int failed_line = 0;

#define HOLDS(...)                              \
  do {                                          \
    if (!(__VA_ARGS__)) failed_line = __LINE__; \
    __syncthreads();                            \
  } while (false)

__device__ int rank() { return static_cast<int>(threadIdx.x); }
__device__ int lane() { return rank() % 32; }
__device__ int warp() { return rank() / 32; }
__device__ bool are(const int (&items)[2], int first, int second) { return items[0] == first && items[1] == second; }
__device__ bool is_blocked(const int (&items)[2]) { return are(items, 2 * rank(), 2 * rank() + 1); }

struct fours_differ {
  __device__ bool operator()(int a, int b) const { return a / 4 != b / 4; }
};

__global__ void discontinuity(const int* /*in*/, int* /*out*/) {
  using Runs = BlockDiscontinuity<int, threads, 1, 1>;
  __shared__ Runs::TempStorage storage;
  int items[] = {2 * rank(), 2 * rank() + 1};
  const int odd = rank() % 2;
  int heads[2];
  int tails[2];
  int earlier[2];
  Runs().FlagHeads(heads, items, fours_differ{});
  HOLDS(are(heads, 1 - odd, 0));
  Runs(storage).FlagHeads(heads, items, fours_differ{}, 0);
  HOLDS(are(heads, rank() == 0 ? 0 : 1 - odd, 0));
  Runs(storage).FlagHeads(heads, items, earlier, fours_differ{}, -1);
  HOLDS(are(earlier, items[0] - 1, items[0]));
  Runs(storage).FlagTails(tails, items, fours_differ{});
  HOLDS(are(tails, 0, odd));
  Runs(storage).FlagTails(tails, items, fours_differ{}, tile - 1);
  HOLDS(are(tails, 0, rank() == threads - 1 ? 0 : odd));
  Runs(storage).FlagHeadsAndTails(heads, tails, items, fours_differ{});
  HOLDS(are(heads, 1 - odd, 0) && are(tails, 0, odd));
  Runs(storage).FlagHeadsAndTails(heads, 0, tails, tile, items, fours_differ{});
  HOLDS(are(heads, rank() == 0 ? 0 : 1 - odd, 0) && are(tails, 0, odd));
}

__global__ void differences(const int* /*in*/, int* /*out*/) {
  using Differences = BlockAdjacentDifference<int, threads, 1, 1>;
  __shared__ Differences::TempStorage storage;
  const cuda::std::minus<> minus;
  int items[] = {2 * rank(), 2 * rank() + 1};
  int out[2];
  Differences().SubtractLeft(items, out, minus);
  HOLDS(are(out, rank() == 0 ? 0 : 1, 1));
  Differences(storage).SubtractLeft(items, out, minus, -1);
  HOLDS(are(out, 1, 1));
  Differences(storage).SubtractRight(items, out, minus);
  HOLDS(are(out, -1, rank() == threads - 1 ? tile - 1 : -1));
  Differences(storage).SubtractRight(items, out, minus, tile);
  HOLDS(are(out, -1, -1));
  Differences(storage).SubtractLeftPartialTile(items, out, minus, 10, -1);
  HOLDS(rank() < 5 ? are(out, 1, 1) : is_blocked(out));
  Differences(storage).SubtractRightPartialTile(items, out, minus, 11);
  HOLDS(rank() < 5 ? are(out, -1, -1) : is_blocked(out));
}

__global__ void run_length_decode(const int* /*in*/, int* /*out*/) {
  using Decode = BlockRunLengthDecode<int, threads, 1, 2>;
  __shared__ Decode::TempStorage storage;
  int values[] = {rank()};
  int lengths[] = {2};
  int starts[] = {2 * rank()};
  int total = 0;
  int items[2];
  int ranks[2];
  Decode(storage, values, lengths, total).RunLengthDecode(items, ranks);
  HOLDS(total == tile && are(items, rank(), rank()) && are(ranks, 0, 1));
  Decode(values, starts).RunLengthDecode(items, 2U);
  HOLDS(rank() == threads - 1 || are(items, rank() + 1, rank() + 1));
}

template <BlockHistogramAlgorithm Algorithm>
__global__ void histogram(const int* /*in*/, int* out) {
  using Histogram = BlockHistogram<int, threads, 2, 8, Algorithm, 1, 1>;
  __shared__ typename Histogram::TempStorage storage;
  int items[] = {rank() % 8, rank() / 8};
  Histogram().Histogram(items, out);
  __syncthreads();
  HOLDS(out[rank() % 8] == 16);
  Histogram(storage).Composite(items, out);
  __syncthreads();
  HOLDS(out[rank() % 8] == 32);
  Histogram(storage).InitHistogram(out);
  __syncthreads();
  HOLDS(out[rank() % 8] == 0);
}

__global__ void radix_rank(const int* /*in*/, int* /*out*/) {
  using Rank = BlockRadixRank<threads, 1, false>;
  __shared__ Rank::TempStorage storage;
  unsigned keys[] = {2U * rank(), 2U * rank() + 1};
  int ranks[2];
  int digit_starts[Rank::BINS_TRACKED_PER_THREAD];
  Rank().RankKeys(keys, ranks, BFEDigitExtractor<unsigned>(0, 1));
  HOLDS(are(ranks, rank(), threads + rank()));
  Rank(storage).RankKeys(keys, ranks, ShiftDigitExtractor<unsigned>(0, 1), digit_starts);
  HOLDS(rank() > 1 || digit_starts[0] == rank() * threads);
}

__global__ void merge_sorts(const int* /*in*/, int* /*out*/) {
  using Block = BlockMergeSort<int, threads, 2, int, 1, 1>;
  using Warp = WarpMergeSort<int, 2, 32, NullType>;
  __shared__ Block::TempStorage block_storage;
  __shared__ Warp::TempStorage warp_storage[2];
  const cuda::std::less<> less;
  int keys[] = {rank(), rank() + threads};
  int values[] = {keys[0], keys[1]};
  Block().Sort(keys, values, less);
  HOLDS(is_blocked(keys) && is_blocked(values));
  Block(block_storage).StableSort(keys, cuda::std::greater<>{}, 10, -1);
  HOLDS(rank() < 5 ? are(keys, 9 - 2 * rank(), 8 - 2 * rank()) : are(keys, -1, -1));
  keys[0] = lane();
  keys[1] = lane() + 32;
  Warp(warp_storage[warp()]).Sort(keys, less);
  HOLDS(are(keys, 2 * lane(), 2 * lane() + 1));
}

template <WarpLoadAlgorithm Loading, WarpStoreAlgorithm Storing>
__global__ void warp_load_and_store(const int* in, int* out) {
  using Load = WarpLoad<int, 2, Loading, 32>;
  using Store = WarpStore<int, 2, Storing, 32>;
  __shared__ typename Load::TempStorage load[2];
  __shared__ typename Store::TempStorage store[2];
  const int first = 64 * warp();
  int items[2];
  Load(load[warp()]).Load(in + first, items, 0, -5);
  Store(store[warp()]).Store(out + first, items, 64);
  __syncthreads();
  HOLDS(out[2 * rank()] == -5);
  Load(load[warp()]).Load(in + first, items);
  HOLDS(Loading == WARP_LOAD_STRIPED ? are(items, first + lane(), first + lane() + 32) : is_blocked(items));
  Store(store[warp()]).Store(out + first, items);
  __syncthreads();
  HOLDS(out[2 * rank()] == 2 * rank());
}

template <WarpExchangeAlgorithm Algorithm>
__global__ void warp_exchange(const int* /*in*/, int* /*out*/) {
  using Exchange = WarpExchange<int, 2, 32, Algorithm>;
  __shared__ typename Exchange::TempStorage storage[2];
  int blocked[] = {2 * lane(), 2 * lane() + 1};
  int items[2];
  Exchange(storage[warp()]).BlockedToStriped(blocked, items);
  HOLDS(are(items, lane(), lane() + 32));
  Exchange(storage[warp()]).StripedToBlocked(items, items);
  HOLDS(are(items, blocked[0], blocked[1]));
  if constexpr (Algorithm == WARP_EXCHANGE_SMEM) {
    Exchange(storage[warp()]).ScatterToStriped(items, blocked);
    HOLDS(are(items, lane(), lane() + 32));
  }
}

__global__ void batched_reductions(const int* /*in*/, int* /*out*/) {
  using Pairs = WarpReduceBatched<int, 4, 2>;
  __shared__ Pairs::TempStorage storage;
  const int inputs[] = {0, 1, 2, 3};
  const int own = rank() % 2;
  int outputs[2];
  HOLDS(WarpReduceBatched<int, 4>().Sum(inputs) == 32 * lane() || lane() >= 4);
  HOLDS(WarpReduceBatched<int, 4, 4, true>().Reduce(inputs, cuda::maximum<>{}) == rank() % 4);
  Pairs(storage).SumToStriped(inputs, outputs);
  HOLDS(are(outputs, 2 * own, 2 * own + 4));
  Pairs(storage).ReduceToBlocked(inputs, outputs, cuda::std::plus<>{});
  HOLDS(are(outputs, 4 * own, 4 * own + 2));
}

void (*const kernels[])(const int*, int*) = {discontinuity,
                                             differences,
                                             run_length_decode,
                                             histogram<BLOCK_HISTO_SORT>,
                                             histogram<BLOCK_HISTO_ATOMIC>,
                                             radix_rank,
                                             merge_sorts,
                                             warp_load_and_store<WARP_LOAD_DIRECT, WARP_STORE_DIRECT>,
                                             warp_load_and_store<WARP_LOAD_STRIPED, WARP_STORE_STRIPED>,
                                             warp_load_and_store<WARP_LOAD_VECTORIZE, WARP_STORE_VECTORIZE>,
                                             warp_load_and_store<WARP_LOAD_TRANSPOSE, WARP_STORE_TRANSPOSE>,
                                             warp_exchange<WARP_EXCHANGE_SMEM>,
                                             warp_exchange<WARP_EXCHANGE_SHUFFLE>,
                                             batched_reductions};

}  // namespace

int main() {
  return released::run([] {
    std::vector<int> places(tile);
    for (int place = 0; place < tile; ++place) places[place] = place;
    released::ints in(places);
    released::ints out(tile);
    for (const auto kernel : kernels) {
      kernel<<<1, threads>>>(released::raw(in), released::raw(out));
      EXPECT(cudaGetLastError() == cudaSuccess);
      int line = 0;
      EXPECT(cudaMemcpyFromSymbol(&line, failed_line, sizeof line) == cudaSuccess);
      released::expect(line == 0, "a collective's result", line);
    }
  });
}
