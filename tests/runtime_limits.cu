// Scratch, results and errors, where the runtime or the user's allocator asks for care.
#include <thrust/device_vector.h>

#include <cub_ext/device/one_call.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "support/draws.cuh"
#include "support/streams.cuh"

using namespace test;

namespace {

/// Knows no streams, and so must not get memory back that a stream still uses.
struct caching_allocator {
  using value_type = char;
  cudaStream_t stream;
  device_buffer<char> block{std::size_t{1} << 20};
  int returned = 0, returned_early = 0;

  char* allocate(std::size_t /*bytes*/) const { return block.data(); }
  void deallocate(char* /*memory*/, std::size_t /*bytes*/) {
    ++returned;
    if (cudaStreamQuery(stream) != cudaSuccess) ++returned_early;
  }
};

struct slow_sum {
  __host__ __device__ int operator()(int earlier, int later) const {
#ifdef __CUDA_ARCH__
    __nanosleep(1000000);
#endif
    return earlier + later;
  }
};

/// Its assignment reads its target, which it spoils unless a constructor made that.
template <int Words>
struct checked {
  static constexpr int constructed = 0x600d;

  __host__ __device__ explicit checked(int value) : value(value) {}
  checked(const checked&) = default;
  __host__ __device__ checked& operator=(const checked& other) {  // NOLINT(*-self-assignment): it is harmless.
    value = mark[0] == constructed ? other.value : -1;
    return *this;
  }
  __host__ __device__ checked operator+(const checked& other) const { return checked(value + other.value); }

  int value;
  int mark[Words] = {constructed};
};

struct has_odd_value {
  template <class Item>
  __host__ __device__ bool operator()(const Item& item) const {
    return item.value % 2 == 1;
  }
};

void scan_and_sum(int* three_ones) {
  thrust::inclusive_scan(thrust_ext::par, three_ones, three_ones + 3, three_ones);
  cub_ext::inclusive_scan(cub_ext::args::counted(three_ones, 3), three_ones);
  REQUIRE(thrust::reduce(thrust_ext::par, three_ones, three_ones + 3) == 10);
  REQUIRE_CUDA(cudaGetLastError());
}

}  // namespace

TEST_CASE("An allocator gets its memory back only when the stream is done, unless the call does not wait", "[limits]") {
  const own_stream stream;
  caching_allocator allocator{stream};
  const device_buffer<int> data(std::vector(3, 1));
  int* const first = data.data();
  thrust::inclusive_scan(thrust_ext::par(allocator).on(stream), first, first + 3, first, slow_sum{});
  REQUIRE(thrust::reduce(thrust_ext::par_nosync(allocator).on(stream), first, first + 3, 0, slow_sum{}) == 6);
  REQUIRE((allocator.returned == 2 && allocator.returned_early == 0));
  thrust::inclusive_scan(thrust_ext::par_nosync(allocator).on(stream), first, first + 3, first, slow_sum{});
  REQUIRE(allocator.returned == 3);
  REQUIRE_CUDA(cudaStreamSynchronize(stream));
}

TEMPLATE_TEST_CASE("Nothing is assigned to memory in which no item was constructed", "[limits]", checked<1>,
                   checked<100>) {
  const device_buffer<TestType> data(std::vector{TestType(2), TestType(3), TestType(4)});
  TestType* const first = data.data();
  REQUIRE(thrust::reduce(thrust_ext::par, first, first + 3, TestType(1), own_sum{}).value == 10);
  thrust::stable_partition(thrust_ext::par, first, first + 3, has_odd_value{});
  const auto found = data.to_host();
  REQUIRE((found[0].value == 3 && found[1].value == 2 && found[2].value == 4));
}

#ifdef __CUDACC__
TEST_CASE("Calls work with 20 MB free, also many that do not wait", "[limits][overlap]") {
  const device_buffer<int> ones(std::vector(3, 1));
  const device_buffer<int> more_ones(std::vector(3, 1));
  const device_buffer<int> large(15000000);
  scan_and_sum(ones.data());
  cub_ext::release_scratch();
  std::vector<void*> taken;
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  for (std::size_t step = std::size_t{1} << 36; step >= 2 << 20; step /= 2) {
    while (cudaMemGetInfo(&free_bytes, &total_bytes) == cudaSuccess && free_bytes >= step + (20 << 20))
      REQUIRE_CUDA(cudaMalloc(&taken.emplace_back(), step));
  }
  scan_and_sum(more_ones.data());
  for (int call = 0; call < 1000; ++call) cub_ext::inclusive_scan(large, large);
  REQUIRE_CUDA(cudaDeviceSynchronize());
  for (void* memory : taken) REQUIRE_CUDA(cudaFree(memory));
}

// A launch on the legacy stream fails, harmlessly, while a blocking stream is being captured.
TEST_CASE("An error that a call reports is not left for cudaGetLastError", "[limits][overlap]") {
  const device_buffer<int> data(100000);
  const device_buffer<char> storage(100000);
  const auto size = static_cast<int>(data.size());
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  REQUIRE_CUDA(cudaStreamCreate(&stream));
  REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  std::size_t bytes = storage.size();
  CHECK(cub_ext::DeviceScan::InclusiveSum(storage.data(), bytes, data.data(), size, cudaStreamLegacy) != cudaSuccess);
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK_THROWS_AS(thrust::reduce(thrust_ext::par.on(cudaStreamLegacy), data.data(), data.data() + size),
                  thrust::system_error);
  CHECK(cudaGetLastError() == cudaSuccess);
  cudaStreamEndCapture(stream, &graph);
  cudaGetLastError();
  REQUIRE_CUDA(cudaStreamDestroy(stream));
}

TEST_CASE("The scratch that a call leaves for the next outlives a reset, and can be released", "[limits][overlap]") {
  scan_and_sum(device_buffer<int>(std::vector(3, 1)).data());
  void* const idle = cub_ext::detail::current_idle_scratch()->load();
  REQUIRE(idle != nullptr);
  REQUIRE_CUDA(cudaDeviceReset());
  const device_buffer<int> ones(std::vector(1000000, 1));
  REQUIRE(thrust::reduce(thrust_ext::par, ones.data(), ones.data() + ones.size()) == 1000000);
  REQUIRE(cub_ext::detail::current_idle_scratch()->load() == idle);
  cub_ext::release_scratch();
  std::uint64_t kept = 1;
  REQUIRE_CUDA(cudaMemPoolGetAttribute(cub_ext::detail::current_pool(), cudaMemPoolAttrReservedMemCurrent, &kept));
  REQUIRE(kept == 0);
}
#else
TEST_CASE("Calls work without memory pools, with a pool that cannot grow, or without host registration", "[limits]") {
  using features = simulator::runtime_features;
  simulator::current_features() =
      GENERATE(features{false, true, true}, features{true, false, true}, features{true, true, false});
  if (!simulator::current_features().memory_pools) cub_ext::detail::scratch_pools[0] = nullptr;
  const device_buffer<int> ones(std::vector(3, 1));
  scan_and_sum(ones.data());
  REQUIRE(thrust::minmax_element(thrust_ext::par, ones.data(), ones.data() + 3).second == ones.data() + 2);
  cub_ext::release_scratch();
  simulator::current_features() = {};
}
#endif
