// Calls of `cub::Device*` reach our kernels however they are written, and CUB's where we cannot serve them.
#define CUB_IGNORE_DEPRECATED_API
#define CCCL_IGNORE_DEPRECATED_API
#include <cub/cub.cuh>
#include <type_traits>

#include "program.cuh"

using namespace CUB_NS_QUALIFIER;
using test::device_buffer;

namespace {

using ints = std::vector<int>;

struct is_odd {
  __host__ __device__ bool operator()(int item) const { return item % 2 == 1; }
};

struct add {
  __host__ __device__ int operator()(int a, int b) const { return a + b; }
};

struct descending {
  __host__ __device__ bool operator()(int a, int b) const { return a > b; }
};

/// CUB sorts this by its bits, since `NumericTraits` says how.
struct own_number {
  unsigned bits;
};

struct sizes {
  static const int undefined = 3;  // No reference may bind to this.
  int narrow : 8;                  // Nor to this.
};

}  // namespace

template <>
class cuda::std::numeric_limits<own_number> : public cuda::std::numeric_limits<unsigned> {};

CUB_NAMESPACE_BEGIN
template <>
#if CUB_VERSION >= 300000
struct NumericTraits<own_number> : BaseTraits<UNSIGNED_INTEGER, true, unsigned, own_number> {
};
#else
struct NumericTraits<own_number> : BaseTraits<UNSIGNED_INTEGER, true, false, unsigned, own_number> {
};
#endif
CUB_NAMESPACE_END

TEST_CASE("Each class reaches our kernels", "[overlay]") {
  const device_buffer<int> items(ints{3, 1, 1});
  const device_buffer<int> offsets(ints{0, 2, 3});
  const device_buffer<int> results(3);
  const device_buffer<int> more(3);
  const device_buffer<int> count(1);
  const int* const in = items.data();
  int* const out = results.data();

  REQUIRE_OURS(DeviceScan::ExclusiveSum, in, out, 3);
  REQUIRE(results.to_host() == ints{0, 3, 4});
  REQUIRE_OURS(DeviceReduce::Sum, in, out, 3);
  REQUIRE(results.front() == 5);
  REQUIRE_OURS(DeviceSelect::If, offsets.data(), out, count.data(), 3, is_odd{});
  REQUIRE((count.front() == 1 && results.front() == 3));
  REQUIRE_OURS(DevicePartition::If, offsets.data(), out, count.data(), 3, is_odd{});
  REQUIRE(results.to_host() == ints{3, 2, 0});
  REQUIRE_OURS(DeviceRunLengthEncode::Encode, in, out, more.data(), count.data(), 3);
  REQUIRE(more.to_host(2) == ints{1, 2});
  REQUIRE_OURS(DeviceSegmentedReduce::Sum, in, out, 2, offsets.data(), offsets.data() + 1);
  REQUIRE(results.to_host(2) == ints{4, 1});
  REQUIRE_OURS(DeviceAdjacentDifference::SubtractLeftCopy, in, out, 3);
  REQUIRE(results.to_host() == ints{3, -2, 0});
  REQUIRE_OURS(DeviceHistogram::HistogramEven, in, out, 3, 0, 4, 3);
  REQUIRE(results.to_host(2) == ints{2, 1});
  REQUIRE_OURS(DeviceRadixSort::SortKeys, in, out, 3);
  REQUIRE(results.to_host() == ints{1, 1, 3});
  REQUIRE_OURS(DeviceMergeSort::SortKeys, out, 3, descending{});
  REQUIRE(results.to_host() == ints{3, 1, 1});
  REQUIRE_OURS(DeviceSegmentedSort::SortKeys, in, out, 3, 2, offsets.data(), offsets.data() + 1);
  REQUIRE(results.to_host() == ints{1, 3, 1});
  DoubleBuffer<int> keys(items.data(), more.data());
  REQUIRE_OURS(DeviceSegmentedRadixSort::SortKeys, keys, 3, 2, offsets.data(), offsets.data() + 1);
  REQUIRE((keys.selector == 0 ? items : more).to_host() == ints{1, 3, 1});
}

TEST_CASE("A call may be written in any way that CUB's signature allows", "[overlay]") {
  const device_buffer<int> items(ints{3, 1, 2});
  const device_buffer<int> results(3);
  const int* const in = items.data();
  int* const out = results.data();
  sizes size{3};

  std::size_t bytes = 0;
  CubDebugExit(DeviceScan::InclusiveSum(NULL, bytes, in, out, 3, 0));  // NOLINT(modernize-use-nullptr)
  REQUIRE(bytes > 0);
  REQUIRE_OURS(DeviceScan::InclusiveSum, in, out, sizes::undefined, {});
  REQUIRE_OURS(DeviceScan::InclusiveSum, in, out, size.narrow);
  REQUIRE_OURS(DeviceAdjacentDifference::SubtractLeftCopy, in, out, 3, {}, cudaStreamPerThread);
  REQUIRE_OURS((DeviceScan::InclusiveScan<const int*, int*, add>), in, out, add{}, 3);
  REQUIRE(results.to_host() == ints{3, 4, 6});

  cudaError_t (*const sum)(void*, std::size_t&, const int*, int*, int, cudaStream_t) = DeviceReduce::Sum;
  REQUIRE_OURS(sum, in, out, 3, nullptr);
  REQUIRE(results.front() == 6);

  int* histograms[] = {out};
  int levels[] = {3};
  int lower[] = {0};
  int upper[] = {4};
  REQUIRE_OURS((DeviceHistogram::MultiHistogramEven<1, 1>), in, histograms, levels, lower, upper, 3, 0);
  REQUIRE(results.to_host(2) == ints{1, 2});

#if CUB_VERSION < 300000
  REQUIRE_STOCK(DeviceScan::ExclusiveSum, in, out, 3, 0, /*debug_synchronous=*/false);
  REQUIRE(results.to_host() == ints{0, 3, 4});
#endif
}

TEST_CASE("Bits past the key, and fewer than no segments, mean what they mean to CUB", "[overlay]") {
  const device_buffer<int> items(ints{3, -1, 2});
  const device_buffer<int> results(3);
  REQUIRE(LAUNCHES(DeviceSegmentedReduce::Sum, items.data(), results.data(), -1, items.data(), items.data()) == 0);
  REQUIRE(results.untouched_from(0));
  REQUIRE_OURS(DeviceRadixSort::SortKeys, items.data(), results.data(), 3, 0, 33);
  REQUIRE(results.to_host() == ints{-1, 2, 3});
}

TEST_CASE("Types that we do not serve go to CUB", "[overlay]") {
  const device_buffer<own_number> keys(std::vector<own_number>{{7}, {5}});
  const device_buffer<own_number> sorted(2);
  REQUIRE_STOCK(DeviceRadixSort::SortKeys, keys.data(), sorted.data(), 2);
  REQUIRE(sorted.front().bits == 5);

  const device_buffer<int> samples(ints{3, 1, 1});
  const device_buffer<float> counters(2);
  REQUIRE_STOCK(DeviceHistogram::HistogramEven, samples.data(), counters.data(), 3, 0, 4, 3);
  REQUIRE(counters.to_host() == std::vector{2.0F, 1.0F});
}

TEST_CASE("CUB's utilities and collectives stay its own", "[overlay]") {
  CachingDeviceAllocator allocator;
  void* memory = nullptr;
  REQUIRE_CUDA(allocator.DeviceAllocate(&memory, 100));
  REQUIRE_CUDA(allocator.DeviceFree(memory));
  STATIC_REQUIRE(std::is_class_v<BlockScan<int, 64, BLOCK_SCAN_RAKING>::TempStorage>);
}

#if CUB_VERSION >= 300200
TEST_CASE("Calls with an environment reach our kernels", "[overlay]") {
  const device_buffer<int> items(ints{3, 1, 2});
  const device_buffer<int> results(3);
  const auto repeatable = ::cuda::execution::require(::cuda::execution::determinism::run_to_run);
  test::require_launches(1, 1, [&] { REQUIRE_CUDA(DeviceReduce::Sum(items.data(), results.data(), 3, repeatable)); });
  REQUIRE(results.front() == 6);
  test::require_launches(1, 1, [&] { REQUIRE_CUDA(DeviceScan::ExclusiveSum(items.data(), results.data(), 3)); });
  REQUIRE(results.to_host() == ints{0, 3, 4});
}
#endif
