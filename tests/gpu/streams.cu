// Graphs, many streams and threads, a crowded device, and the Thrust policy's dealings with the runtime.
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <atomic>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <thread>

#include <cub_ext/cub_ext.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "support/draws.cuh"
#include "support/repeated.cuh"

using namespace test;
namespace args = cub_ext::args;
using word = std::uint32_t;

/// Holds its block's place until `*release` is set, or for some seconds.
__global__ void wait_for(const volatile int* release) {
  for (int polls = 0; polls < 3000 && *release == 0; ++polls) __nanosleep(1000000);
}

__global__ void thrust_inside_a_kernel(word* data, word* result) {
  thrust::inclusive_scan(thrust_ext::par, data, data + 3, data);
  *result = thrust::reduce(thrust_ext::par, data, data + 3);
}

struct own_stream {
  own_stream() { REQUIRE_CUDA(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking)); }
  ~own_stream() { cudaStreamDestroy(handle); }
  operator cudaStream_t() const { return handle; }
  cudaStream_t handle = nullptr;
};

/// Occupies this many multiprocessors, or if negative all but that many, while it lives. Kernels must be loaded before
/// that.
class occupant {
 public:
  explicit occupant(int multiprocessors) {
    cudaDeviceProp device{};
    REQUIRE_CUDA(cudaGetDeviceProperties(&device, 0));
    REQUIRE_CUDA(cudaMallocHost(&release_, sizeof(int)));
    *release_ = 0;
    const int count = multiprocessors > 0 ? multiprocessors : device.multiProcessorCount + multiprocessors;
    const auto all_shared = static_cast<int>(device.sharedMemPerBlockOptin);
    REQUIRE_CUDA(cudaFuncSetAttribute(wait_for, cudaFuncAttributeMaxDynamicSharedMemorySize, all_shared));
    wait_for<<<count, 1, all_shared, stream>>>(release_);
  }

  ~occupant() {
    *release_ = 1;
    cudaStreamSynchronize(stream);
    cudaFreeHost(release_);
  }

  own_stream stream;

 private:
  int* release_ = nullptr;
};

// First, so that the pool is made during the capture.
TEST_CASE("A chain of calls with sizes on the device replays from a graph on new data", "[streams]") {
  const int capacity = GENERATE(5000, 200000, 12000000);
  const own_stream stream;
  const device_buffer<word> in(capacity), kept(capacity), sums(capacity), keys(capacity), totals(capacity),
      out(capacity);
  const device_buffer<int> counts(4);
  int* const count = counts.data();

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  cub_ext::copy_if(
      args::first(in, count), kept, count + 1, [] __device__(word item) { return item < 8; }, stream.handle);
  cub_ext::inclusive_scan(args::first(kept, count + 1), sums, {}, stream.handle);
  cub_ext::reduce_by_key(args::first(sums, count + 1), kept, keys, totals, count + 2, {}, {}, stream.handle);
  cub_ext::set_difference(args::first(sums, count + 1), args::first(keys, count + 2), out, count + 3, {},
                          stream.handle);
  REQUIRE_CUDA(cudaStreamEndCapture(stream, &graph));
  REQUIRE_CUDA(cudaGraphInstantiate(&replay, graph));

  draw random(1);
  for (const int size : {capacity, 0, capacity / 100, capacity - 1}) {
    std::vector<word> items(size);
    for (word& item : items) item = random.below(16);
    REQUIRE_CUDA(cudaMemcpyAsync(in.data(), items.data(), size * sizeof(word), cudaMemcpyHostToDevice, stream));
    REQUIRE_CUDA(cudaMemcpyAsync(count, &size, sizeof size, cudaMemcpyHostToDevice, stream));
    REQUIRE_CUDA(cudaGraphLaunch(replay, stream));
    REQUIRE_CUDA(cudaStreamSynchronize(stream));
    items.erase(std::remove_if(items.begin(), items.end(), [](word item) { return item >= 8; }), items.end());
    std::inclusive_scan(items.begin(), items.end(), items.begin());
    std::vector<word> repeats;
    for (std::size_t index = 1; index < items.size(); ++index) {
      if (items[index] == items[index - 1]) repeats.push_back(items[index]);
    }
    REQUIRE(first_difference(out.to_host(counts.to_host()[3]), repeats) == -1);
  }
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
}

/// Scans ones in place, and selects from the result. Returns whether the counts are right.
bool scan_and_count(word* data, int size, cudaStream_t stream) {
  const auto policy = thrust_ext::par_nosync.on(stream);
  thrust::for_each(policy, data, data + size, [] __device__(word & item) { item = 1; });
  thrust::exclusive_scan(policy, data, data + size, data);
  const word* const end =
      thrust::remove_if(policy, data, data + size, [] __device__(word item) { return item % 2 == 1; });
  const std::int64_t evens = (size + 1) / 2;
  return end - data == evens && thrust::reduce(policy, data, data + evens, std::int64_t{0}) == evens * (evens - 1);
}

TEST_CASE("32 host threads keep calls in flight on a stream each", "[streams]") {
  constexpr int threads = 32;
  constexpr int most = 9000000;
  const device_buffer<word> data(std::size_t{threads} * most);
  const std::vector<own_stream> streams(threads);
  REQUIRE_CUDA(cudaDeviceSynchronize());
  std::atomic<int> failures = 0;
  std::vector<std::thread> workers;
  workers.reserve(threads);
  for (int thread = 0; thread < threads; ++thread) {
    workers.emplace_back([&, thread] {
      draw random(thread);
      for (int round = 0; round < 10; ++round) {
        const auto size = static_cast<int>(random.below(most) >> random.below(8));
        failures += scan_and_count(data.data() + std::size_t{most} * thread, size, streams[thread]) ? 0 : 1;
      }
    });
  }
  for (std::thread& worker : workers) worker.join();
  REQUIRE(failures == 0);
}

TEST_CASE("Calls finish beside a kernel that holds most of the device, and wait only for their own stream",
          "[streams]") {
  const int size = GENERATE(1000, 100000, 3000000, 20000000);
  CAPTURE(size);
  const own_stream stream;
  const device_buffer<word> data(size);
  REQUIRE_CUDA(cudaDeviceSynchronize());
  REQUIRE(scan_and_count(data.data(), size, stream));
  const occupant all_but_one(-1);
  REQUIRE(scan_and_count(data.data(), size, stream));
  REQUIRE(cudaStreamQuery(all_but_one.stream) == cudaErrorNotReady);
}

TEST_CASE("par_nosync returns while its stream is still busy", "[streams]") {
  const device_buffer<word> data(std::vector<word>{1, 2, 3});
  thrust::inclusive_scan(thrust_ext::par, data.data(), data.data() + 3, data.data());
  {
    const occupant busy(1);
    thrust::inclusive_scan(thrust_ext::par_nosync.on(busy.stream), data.data(), data.data() + 3, data.data());
    require_only(data, {1, 3, 6});
  }
  require_only(data, {1, 4, 10});
}

struct tracking_allocator {
  using value_type = char;
  int calls = 0;

  char* allocate(std::size_t bytes) {
    ++calls;
    return thrust::raw_pointer_cast(thrust::device_allocator<char>().allocate(bytes));
  }
  static void deallocate(char* memory, std::size_t /*bytes*/) { cudaFree(memory); }
};

TEST_CASE("Algorithms that we do not cover use the policy's stream and allocator", "[streams]") {
  auto items = draw(1).items<word>(100000);
  const device_buffer<word> pooled(items), allocated(items);
  const own_stream stream;
  tracking_allocator allocator;
  REQUIRE_CUDA(cudaDeviceSynchronize());
  thrust::sort(thrust_ext::par.on(stream), pooled.data(), pooled.data() + items.size());
  thrust::sort(thrust_ext::par(allocator).on(stream), allocated.data(), allocated.data() + items.size());
  std::sort(items.begin(), items.end());
  require_only(pooled, items);
  require_only(allocated, items);
  REQUIRE(allocator.calls > 0);
  auto policy = thrust_ext::par.on(stream);
  REQUIRE(thrust::cuda_cub::stream(policy) == stream.handle);
}

TEST_CASE("Inside a kernel a call runs in its own thread", "[streams]") {
  const device_buffer<word> data(std::vector<word>{1, 2, 3, 0});
  run_kernel(thrust_inside_a_kernel, 1, 1, data.data(), data.data() + 3);
  require_only(data, {1, 3, 6, 10});
}

TEST_CASE("Out of memory throws bad_alloc, leaves the input whole, and the next call works", "[streams]") {
  const device_buffer<word> data(std::vector<word>{1, 2, 3});
  const auto all_the_same = thrust::make_permutation_iterator(data.data(), repeated(0));
  REQUIRE_THROWS_AS(thrust::stable_partition(thrust_ext::par, all_the_same, all_the_same + (1LL << 40), key_below{5}),
                    std::bad_alloc);
  REQUIRE(thrust::reduce(thrust_ext::par, data.data(), data.data() + 3) == 6);
}

TEST_CASE("The pool keeps a bounded amount, which can be released", "[streams]") {
  const auto kept_bytes = [] {
    std::uint64_t bytes = 0;
    REQUIRE_CUDA(cudaMemPoolGetAttribute(cub_ext::detail::current_pool(), cudaMemPoolAttrReservedMemCurrent, &bytes));
    return bytes;
  };
  cudaDeviceProp device{};
  REQUIRE_CUDA(cudaGetDeviceProperties(&device, 0));
  const device_buffer<word> data(device.totalGlobalMem / 16 / sizeof(word));
  thrust::stable_partition(thrust_ext::par, data.data(), data.data() + data.size(), key_below{5});
  REQUIRE(kept_bytes() <= device.totalGlobalMem / 32);
  thrust_ext::release_scratch();
  REQUIRE(kept_bytes() == 0);
}

TEST_CASE("CUB's headers and its FutureValue work beside ours", "[streams]") {
  const device_buffer<int> data(std::vector{1, 2, 3});
  const device_buffer<int> initial(std::vector{10});
  RUN(DeviceScan::ExclusiveScan, data.data(), cuda::std::plus<>{}, cub::FutureValue<int>(initial.data()), 3);
  run_two_phase(
      [&](void* storage, std::size_t& bytes) { return cub::DeviceScan::InclusiveSum(storage, bytes, data.data(), 3); });
  require_only(data, {10, 21, 34});
}
