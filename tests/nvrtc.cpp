// Compiles every block and warp collective with NVRTC, which needs no GPU. The arguments are NVRTC's options.
#include <nvrtc.h>

#include <cstdio>
#include <string>

constexpr const char* source = R"(
#include <cub_ext/block/block.cuh>

using namespace cub_ext;

template <class Collective>
__device__ Collective make() {
  __shared__ typename Collective::TempStorage storage;
  return Collective(storage);
}

template <class T>
__device__ void use_all(T* data, int count) {
  T items[4];
  int values[4] = {};
  make<BlockLoad<T, 128, 4, BLOCK_LOAD_WARP_TRANSPOSE>>().Load(data, items, count, T{});
  BlockLoad<T, 128, 4, BLOCK_LOAD_VECTORIZE>().Load(data, items);
  make<BlockExchange<T, 128, 4>>().BlockedToStriped(items, items);
  make<BlockScan<T, 128>>().ExclusiveSum(items, items);
  make<BlockScan<T, 128>>().InclusiveScan(items, items, cuda::maximum<>{});
  make<BlockRadixSort<T, 128, 4, int>>().SortDescending(items, values);
  make<BlockMergeSort<T, 128, 4, int>>().Sort(items, values, [](T a, T b) { return a < b; }, count, T{});
  make<WarpMergeSort<T, 4>>().Sort(items, [](T a, T b) { return a > b; });
  make<BlockShuffle<T, 128>>().Up(items, items);
  make<WarpScan<T>>().InclusiveSum(items[0], items[0]);
  items[1] = make<WarpReduce<T, 8>>().Sum(items[1]) + make<BlockReduce<T, 128>>().Sum(items) + values[0];
  make<BlockDiscontinuity<T, 128>>().FlagHeads(values, items, [](T a, T b) { return a != b; });
  make<BlockAdjacentDifference<T, 128>>().SubtractLeft(items, items, [](T a, T b) { return a - b; });
  make<BlockRadixRank<128, 4, false>>().RankKeys(values, values, BFEDigitExtractor<unsigned>(0, 4));
  make<BlockHistogram<int, 128, 4, 512>>().Histogram(values, data);
  BlockRunLengthDecode<T, 128, 4, 4>(items, values, count).RunLengthDecode(items);
  make<WarpLoad<T, 4, WARP_LOAD_TRANSPOSE>>().Load(data, items, count);
  make<WarpExchange<T, 4, 8, WARP_EXCHANGE_SHUFFLE>>().BlockedToStriped(items, items);
  items[2] = make<WarpReduceBatched<T, 4>>().Sum(items);
  make<WarpStore<T, 4, WARP_STORE_VECTORIZE>>().Store(data, items);
  make<WarpScan<T>>().InclusiveScanPartial(items[0], items[0], cuda::maximum<>{}, count);
  items[3] = make<WarpReduce<T>>().Min(items);
  make<BlockStore<T, 128, 4, BLOCK_STORE_TRANSPOSE>>().Store(data, items, count);
}

struct with_constructor {
  __device__ with_constructor(int value) : value(value) {}
  __device__ with_constructor(const with_constructor& other) : value(other.value) {}
  int value;
};

extern "C" __global__ void on_objects(int* data) {
  with_constructor items[] = {data[0], data[1]};
  make<BlockExchange<with_constructor, 128, 2, true>>().BlockedToStriped(items);
  const auto less = [](const with_constructor& a, const with_constructor& b) { return a.value < b.value; };
  make<BlockMergeSort<with_constructor, 128, 2>>().Sort(items, less);
  data[threadIdx.x] = items[0].value;
}

extern "C" __global__ void choose(float* data, int count) {
  float items[] = {data[threadIdx.x], data[threadIdx.x + 128]};
  int values[] = {0, 1};
  make<BlockTopK<float, 128, 2, 8, int>>().Max(items, values, count);
  make<WarpTopK<float, 2, 8>>().Min(items, count, nan_greatest<>{});
  data[values[0]] = items[0];
}

// One kernel's static shared memory would not hold the storage for both types.
extern "C" __global__ void on_integers(int* data, int count) { use_all(data, count); }
extern "C" __global__ void on_reals(double* data, int count) { use_all(data, count); }
)";

int main(int argc, char** argv) {
  nvrtcProgram program = nullptr;
  if (nvrtcCreateProgram(&program, source, "collectives.cu", 0, nullptr, nullptr) != NVRTC_SUCCESS) return 1;
  const nvrtcResult status = nvrtcCompileProgram(program, argc - 1, argv + 1);
  std::size_t length = 0;
  nvrtcGetProgramLogSize(program, &length);
  std::string log(length, '\0');
  nvrtcGetProgramLog(program, log.data());
  std::fputs(log.c_str(), stderr);
  return status == NVRTC_SUCCESS && length <= 1 ? 0 : 1;
}
