// Every block and warp collective, with each of its methods and algorithms. Place p of a tile holds the number p.
#include <cuda/std/tuple>

#include <cub_ext/block/block.cuh>

#include "program.cuh"

using namespace cub_ext;

namespace {

constexpr int threads = 64;
constexpr int tile = 2 * threads;
using plus = cuda::std::plus<>;

__device__ int failed_line = 0;

#define HOLDS(...)                              \
  do {                                          \
    if (!(__VA_ARGS__)) failed_line = __LINE__; \
    __syncthreads();                            \
  } while (false)

__device__ int rank() { return static_cast<int>(threadIdx.x); }
__device__ int lane() { return rank() % 32; }
__device__ int sum_below(int count) { return count * (count - 1) / 2; }
__device__ bool is_blocked(const int (&items)[2]) { return items[0] == 2 * rank() && items[1] == items[0] + 1; }
__device__ bool is_striped(const int (&items)[2]) { return items[0] == rank() && items[1] == items[0] + threads; }
__device__ bool is_warp_striped(const int (&items)[2]) {
  return items[0] == 2 * rank() - lane() && items[1] == items[0] + 32;
}

/// Whether the block has just stored the tile. Spoils it for the next store.
__device__ bool was_stored(int* memory) {
  __syncthreads();
  const int found[] = {memory[2 * rank()], memory[2 * rank() + 1]};
  memory[2 * rank()] = memory[2 * rank() + 1] = -1;
  return is_blocked(found);
}

template <BlockLoadAlgorithm Loading, BlockStoreAlgorithm Storing>
__global__ void load_and_store(const int* in, int* out) {
  using Load = BlockLoad<int, threads, 2, Loading, 1, 1>;
  using Store = BlockStore<int, threads, 2, Storing, 1, 1>;
  __shared__ typename Load::TempStorage load;
  __shared__ typename Store::TempStorage store;
  int items[2];
  Load(load).Load(in, items, 0, -5);
  HOLDS(items[0] == -5);
  Load().Load(in, items);
  HOLDS(Loading == BLOCK_LOAD_STRIPED ? is_striped(items) : is_blocked(items));
  Store().Store(out, items);
  HOLDS(was_stored(out));
  Load(load).Load(in, items, tile);
  Store(store).Store(out, items, tile);
  HOLDS(was_stored(out));
}

__global__ void direct(const int* in, int* out) {
  int items[2];
  LoadDirectBlocked(rank(), in, items);
  StoreDirectBlockedVectorized(rank(), out, items);
  HOLDS(was_stored(out) && is_blocked(items));
  LoadDirectStriped<threads>(rank(), in, items, tile);
  StoreDirectStriped<threads>(rank(), out, items);
  HOLDS(was_stored(out) && is_striped(items));
  LoadDirectBlockedVectorized(rank(), in, items);
  StoreDirectBlocked(rank(), out, items, tile);
  HOLDS(was_stored(out) && is_blocked(items));
  LoadDirectWarpStriped(rank(), in, items, tile, 0);
  StoreDirectWarpStriped(rank(), out, items);
  HOLDS(was_stored(out) && is_warp_striped(items));
}

template <bool TimeSliced>
__global__ void exchange(const int* /*in*/, int* /*out*/) {
  using Exchange = BlockExchange<int, threads, 2, TimeSliced, 1, 1>;
  __shared__ typename Exchange::TempStorage storage;
  const int blocked[] = {2 * rank(), 2 * rank() + 1};
  const int striped[] = {rank(), rank() + threads};
  const bool valid[] = {true, true};
  int items[2];
  int more[2];
#define MOVES(layout, array, ...) \
  Exchange(storage).__VA_ARGS__;  \
  HOLDS(is_##layout(array))
  Exchange().BlockedToStriped(blocked, items);
  HOLDS(is_striped(items));
  MOVES(blocked, more, StripedToBlocked(items, more));
  MOVES(warp_striped, items, BlockedToWarpStriped(more, items));
  MOVES(blocked, more, WarpStripedToBlocked(items, more));
  MOVES(striped, more, BlockedToStriped(more));
  MOVES(blocked, more, StripedToBlocked(more));
  MOVES(warp_striped, more, BlockedToWarpStriped(more));
  MOVES(blocked, more, WarpStripedToBlocked(more));
  MOVES(striped, items, ScatterToStriped(blocked, items, blocked));
  MOVES(blocked, items, ScatterToBlocked(items, striped));
  MOVES(striped, items, ScatterToStripedGuarded(items, blocked));
  MOVES(blocked, items, ScatterToBlocked(striped, items, striped));
  MOVES(striped, items, ScatterToStripedFlagged(items, blocked, valid));
  MOVES(striped, more, ScatterToStriped(more, blocked));
  MOVES(striped, more, ScatterToStripedGuarded(blocked, more, blocked));
  MOVES(striped, items, ScatterToStripedFlagged(blocked, items, blocked, valid));
}

__global__ void shuffle(const int* /*in*/, int* /*out*/) {
  using Shuffle = BlockShuffle<int, threads, 1, 1>;
  __shared__ Shuffle::TempStorage storage;
  const int blocked[] = {2 * rank(), 2 * rank() + 1};
  int items[] = {-1, -1};
  int item = threads;
  Shuffle().Offset(rank(), item);
  HOLDS(item == rank() + 1);
  Shuffle(storage).Offset(rank(), item, 0);
  HOLDS(item == rank());
  Shuffle(storage).Select(rank(), item, 7);
  HOLDS(item == 7);
  Shuffle(storage).Rotate(rank(), item);
  HOLDS(item == (rank() + 1) % threads);
  Shuffle(storage).Rotate(rank(), item, 3);
  HOLDS(item == (rank() + 3) % threads);
  Shuffle(storage).Up(blocked, items);
  HOLDS(items[0] == blocked[0] - 1);
  Shuffle(storage).Down(blocked, items, item);
  HOLDS(item == 0);
  Shuffle(storage).Up(blocked, items, item);
  HOLDS(item == tile - 1);
  Shuffle(storage).Down(blocked, items);
  HOLDS(items[0] == blocked[1]);
}

struct seven {
  __device__ int operator()(int /*aggregate*/) const { return 7; }
};

/// The calls that blocks and warps have in common, for a group of `size` threads in which this one is number `own`.
template <class Scan>
__device__ void scan_scalars(Scan scan, int own, int size) {
  int out = 0;
  int all = 0;
#define SCANS(expected, ...) \
  scan.__VA_ARGS__;          \
  HOLDS(out == (expected))
#define TOTALS(...) \
  all = 0;          \
  scan.__VA_ARGS__; \
  HOLDS(all == sum_below(size))
  SCANS(sum_below(own + 1), InclusiveSum(own, out));
  SCANS(sum_below(own), ExclusiveSum(own, out));
  SCANS(sum_below(own + 1), InclusiveScan(own, out, plus{}));
  SCANS(own == 0 ? out : sum_below(own), ExclusiveScan(own, out, plus{}));
  SCANS(7 + sum_below(own + 1), InclusiveScan(own, out, 7, plus{}));
  SCANS(7 + sum_below(own), ExclusiveScan(own, out, 7, plus{}));
  TOTALS(InclusiveSum(own, out, all));
  TOTALS(ExclusiveSum(own, out, all));
  TOTALS(InclusiveScan(own, out, plus{}, all));
  TOTALS(ExclusiveScan(own, out, plus{}, all));
  TOTALS(InclusiveScan(own, out, 7, plus{}, all));
  TOTALS(ExclusiveScan(own, out, 7, plus{}, all));
}

template <BlockScanAlgorithm Algorithm>
__global__ void block_scan(const int* /*in*/, int* /*out*/) {
  using Scan = BlockScan<int, threads, Algorithm, 1, 1>;
  __shared__ typename Scan::TempStorage storage;
  scan_scalars(Scan(), rank(), threads);
  Scan scan(storage);
  seven callback;
  int out = 0;
  SCANS(7 + sum_below(rank() + 1), InclusiveSum(rank(), out, callback));
  SCANS(7 + sum_below(rank()), ExclusiveSum(rank(), out, callback));
  SCANS(7 + sum_below(rank() + 1), InclusiveScan(rank(), out, plus{}, callback));
  SCANS(7 + sum_below(rank()), ExclusiveScan(rank(), out, plus{}, callback));
  int items[] = {1, 1};
  scan.ExclusiveSum(items, items);
  HOLDS(is_blocked(items));
}

template <BlockReduceAlgorithm Algorithm>
__global__ void block_reduce(const int* /*in*/, int* /*out*/) {
  using Reduce = BlockReduce<int, threads, Algorithm, 1, 1>;
  __shared__ typename Reduce::TempStorage storage;
  const int blocked[] = {2 * rank(), 2 * rank() + 1};
  HOLDS(Reduce().Sum(rank()) == sum_below(threads) || rank() > 0);
  HOLDS(Reduce(storage).Sum(rank(), 40) == sum_below(40) || rank() > 0);
  HOLDS(Reduce(storage).Sum(blocked) == sum_below(tile) || rank() > 0);
  HOLDS(Reduce(storage).Reduce(rank(), plus{}) == sum_below(threads) || rank() > 0);
  HOLDS(Reduce(storage).Reduce(rank(), plus{}, 40) == sum_below(40) || rank() > 0);
  HOLDS(Reduce(storage).Reduce(blocked, plus{}) == sum_below(tile) || rank() > 0);
}

struct only_field {
  __device__ cuda::std::tuple<int&> operator()(int& key) const { return {key}; }
};

__global__ void block_sort(const int* /*in*/, int* /*out*/) {
  using Keys =
      BlockRadixSort<int, threads, 2, NullType, 4, true, BLOCK_SCAN_WARP_SCANS, cudaSharedMemBankSizeFourByte, 1, 1>;
  using Pairs = BlockRadixSort<int, threads, 2, int>;
  __shared__ Pairs::TempStorage storage;
  int keys[] = {rank(), rank() + threads};
  Keys().Sort(keys);
  HOLDS(is_blocked(keys));
  Keys().SortDescending(keys, 0, 8);
  HOLDS(keys[0] == tile - 1 - 2 * rank());
  Keys().SortBlockedToStriped(keys, only_field{});
  HOLDS(is_striped(keys));
  Keys().SortDescendingBlockedToStriped(keys, only_field{}, 0, 8);
  HOLDS(keys[0] == tile - 1 - rank());
  int values[] = {keys[0], keys[1]};
  Pairs(storage).Sort(keys, values);
  HOLDS(is_blocked(values));
  Pairs(storage).SortDescending(keys, values, 0, 8);
  HOLDS(values[0] == tile - 1 - 2 * rank());
  Pairs(storage).SortBlockedToStriped(keys, values, only_field{});
  HOLDS(is_striped(values));
  Pairs(storage).SortDescendingBlockedToStriped(keys, values);
  HOLDS(values[0] == tile - 1 - rank());
}

__global__ void warps(const int* /*in*/, int* /*out*/) {
  __shared__ WarpScan<int, 8>::TempStorage scan_storage;
  __shared__ WarpReduce<int>::TempStorage reduce_storage;
  scan_scalars(WarpScan<int, 8>(scan_storage), rank() % 8, 8);
  WarpScan<int> scan;
  int inclusive = 0;
  int out = 0;
  SCANS(lane() == 0 ? out : inclusive - lane(), Scan(lane(), inclusive, out, plus{}));
  SCANS(7 + sum_below(lane()), Scan(lane(), inclusive, out, 7, plus{}));
  HOLDS(scan.Broadcast(lane(), 3) == 3);

  WarpReduce<int> reduce(reduce_storage);
  HOLDS(WarpReduce<int, 8>().Sum(1) == 8 || lane() > 0);
  HOLDS(reduce.Sum(1, 5) == 5 || lane() > 0);
  HOLDS(reduce.Reduce(1, plus{}) == 32 || lane() > 0);
  HOLDS(reduce.Reduce(1, plus{}, 5) == 5 || lane() > 0);
  HOLDS(reduce.HeadSegmentedSum(1, lane() == 4) == 4 || lane() > 0);
  HOLDS(reduce.TailSegmentedSum(1, lane() == 4) == 5 || lane() > 0);
  HOLDS(reduce.HeadSegmentedReduce(1, lane() == 4, plus{}) == 4 || lane() > 0);
  HOLDS(reduce.TailSegmentedReduce(1, lane() == 4, plus{}) == 5 || lane() > 0);
}

void (*const kernels[])(const int*, int*) = {
    load_and_store<BLOCK_LOAD_DIRECT, BLOCK_STORE_DIRECT>,
    load_and_store<BLOCK_LOAD_STRIPED, BLOCK_STORE_STRIPED>,
    load_and_store<BLOCK_LOAD_VECTORIZE, BLOCK_STORE_VECTORIZE>,
    load_and_store<BLOCK_LOAD_TRANSPOSE, BLOCK_STORE_TRANSPOSE>,
    load_and_store<BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE>,
    load_and_store<BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED>,
    direct,
    exchange<false>,
    exchange<true>,
    shuffle,
    block_scan<BLOCK_SCAN_RAKING>,
    block_scan<BLOCK_SCAN_RAKING_MEMOIZE>,
    block_scan<BLOCK_SCAN_WARP_SCANS>,
    block_reduce<BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>,
    block_reduce<BLOCK_REDUCE_RAKING>,
    block_reduce<BLOCK_REDUCE_WARP_REDUCTIONS>,
    block_reduce<BLOCK_REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC>,
    block_sort,
    warps};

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
