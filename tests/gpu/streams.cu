// Graphs, many streams and threads, a crowded device, and the Thrust policy's dealings with the runtime.
#include <cuda.h>
#include <thrust/device_vector.h>
#include <thrust/random.h>
#include <thrust/shuffle.h>

#include <atomic>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <thread>

#include <cub_ext/cub_ext.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "support/draws.cuh"
#include "support/repeated.cuh"
#include "support/streams.cuh"

using namespace test;
namespace args = cub_ext::args;
using word = std::uint32_t;

__global__ void thrust_inside_a_kernel(word* data, word* result) {
  thrust::inclusive_scan(thrust_ext::par, data, data + 3, data);
  *result = thrust::reduce(thrust_ext::par, data, data + 3);
}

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

TEST_CASE("A join, offsets and a segmented sum replay from a graph on new data", "[streams]") {
  const int capacity = GENERATE(5000, 3000000);
  const own_stream stream;
  const device_buffer<int> keys(capacity), left(3 * capacity), right(3 * capacity), offsets(capacity + 1),
      sums(capacity), rows(1);
  const device_buffer<std::int64_t> pairs(1);
  const auto table = args::first(keys, rows.data());

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  cub_ext::inner_join(table, table, left, right, pairs, {}, stream.handle);
  cub_ext::sorted_keys_to_offsets(args::first(left, pairs.data()), offsets, table.size(), stream.handle);
  cub_ext::segmented_reduce(right, sums, args::counted(offsets.data(), table.size()), offsets.data() + 1, 0, {},
                            stream.handle);
  REQUIRE_CUDA(cudaStreamEndCapture(stream, &graph));
  REQUIRE_CUDA(cudaGraphInstantiate(&replay, graph));

  for (const auto& [size, copies] : {std::pair{capacity, 2}, {0, 1}, {99, 3}, {capacity - 1, 1}}) {
    std::vector<int> items(size), expected(size);
    for (int row = 0; row < size; ++row) {
      items[row] = row / copies;
      expected[row] = copies * (row - row % copies) + copies * (copies - 1) / 2;
    }
    REQUIRE_CUDA(cudaMemcpyAsync(keys.data(), items.data(), size * sizeof(int), cudaMemcpyHostToDevice, stream));
    REQUIRE_CUDA(cudaMemcpyAsync(rows.data(), &size, sizeof size, cudaMemcpyHostToDevice, stream));
    REQUIRE_CUDA(cudaGraphLaunch(replay, stream));
    REQUIRE_CUDA(cudaStreamSynchronize(stream));
    REQUIRE(pairs.front() == size * copies);
    REQUIRE(first_difference(sums.to_host(size), expected) == -1);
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
  REQUIRE(scan_and_count(data.data(), size, stream));
  const occupant all_but_one(-1);
  REQUIRE(scan_and_count(data.data(), size, stream));
  REQUIRE(cudaStreamQuery(all_but_one.stream) == cudaErrorNotReady);
}

/// Through the runtime, so that nothing links against the driver.
#define DRIVER(function, ...)                                                                           \
  do {                                                                                                  \
    void* entry = nullptr;                                                                              \
    REQUIRE_CUDA(cudaGetDriverEntryPointByVersion(#function, &entry, CUDA_VERSION, cudaEnableDefault)); \
    REQUIRE(reinterpret_cast<decltype(&function)>(entry)(__VA_ARGS__) == CUDA_SUCCESS);                 \
  } while (false)

TEST_CASE("A scan and a segmented scan replay on a green context of 16 multiprocessors", "[streams]") {
  constexpr int size = 15000000;
  const device_buffer<word> data(std::vector<word>(size, 0));
  const device_buffer<int> offsets(std::vector{0, 5, size});
  const device_buffer<char> storage(1000000);
  CUdevResource all{}, part{};
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  CUstream stream = nullptr;
  unsigned groups = 1;
  DRIVER(cuDeviceGetDevResource, 0, &all, CU_DEV_RESOURCE_TYPE_SM);
  DRIVER(cuDevSmResourceSplitByCount, &part, &groups, &all, nullptr, 0, 16);
  DRIVER(cuDevResourceGenerateDesc, &description, &part, 1);
  DRIVER(cuGreenCtxCreate, &green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
  DRIVER(cuGreenCtxStreamCreate, &stream, green, CU_STREAM_NON_BLOCKING, 0);

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  std::size_t bytes = storage.size();
  REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  REQUIRE_CUDA(cub_ext::DeviceScan::ExclusiveScan(storage.data(), bytes, data.data(), cuda::std::plus<>{}, word{1},
                                                  size, stream));
  REQUIRE_CUDA(cub_ext::DeviceSegmentedScan::InclusiveSegmentedSum(storage.data(), bytes, data.data(), data.data(),
                                                                   offsets.data(), offsets.data() + 1, 2, stream));
  REQUIRE_CUDA(cudaStreamEndCapture(stream, &graph));
  REQUIRE_CUDA(cudaGraphInstantiate(&replay, graph));
  REQUIRE_CUDA(cudaGraphLaunch(replay, stream));
  REQUIRE_CUDA(cudaStreamSynchronize(stream));
  REQUIRE(data.to_host().back() == size - 5);
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
  DRIVER(cuStreamDestroy, stream);
  DRIVER(cuGreenCtxDestroy, green);
}

TEST_CASE("A graph of calls with the caller's scratch can be cloned, nested and instantiated twice", "[streams]") {
  struct arena {
    device_buffer<char> memory{1000000};
    void* allocate(cudaStream_t /*stream*/, std::size_t /*bytes*/, std::size_t /*alignment*/) { return memory.data(); }
    void deallocate(cudaStream_t /*stream*/, void* /*memory*/, std::size_t /*bytes*/, std::size_t /*alignment*/) {}
  } scratch;
  const int size = GENERATE(100000, 15000000);
  const device_buffer<word> ones(std::vector<word>(size, 1)), out(size), total(std::vector<word>{0});
  const own_stream stream;
  cudaGraph_t graph = nullptr, clone = nullptr, parent = nullptr;
  cudaGraphNode_t child = nullptr;
  REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  cub_ext::exclusive_scan(ones, out, args::carry(total.data()), {}, {stream.handle, scratch});
  REQUIRE_CUDA(cudaStreamEndCapture(stream, &graph));
  REQUIRE_CUDA(cudaGraphClone(&clone, graph));
  REQUIRE_CUDA(cudaGraphCreate(&parent, 0));
  REQUIRE_CUDA(cudaGraphAddChildGraphNode(&child, parent, nullptr, 0, graph));
  std::vector<cudaGraphExec_t> replays;
  for (cudaGraph_t each : {graph, graph, clone, parent})
    REQUIRE_CUDA(cudaGraphInstantiate(&replays.emplace_back(), each));
  for (cudaGraphExec_t replay : replays) REQUIRE_CUDA(cudaGraphLaunch(replay, stream));
  REQUIRE_CUDA(cudaStreamSynchronize(stream));
  REQUIRE(total.front() == 4U * size);
  for (cudaGraphExec_t replay : replays) cudaGraphExecDestroy(replay);
  for (cudaGraph_t each : {graph, clone, parent}) cudaGraphDestroy(each);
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
  std::vector<word> items(100000);
  std::iota(items.begin(), items.end(), 0);
  const device_buffer<word> pooled(items), allocated(items);
  const own_stream stream;
  tracking_allocator allocator;
  thrust::shuffle(thrust_ext::par.on(stream), pooled.data(), pooled.data() + items.size(),
                  thrust::default_random_engine{});
  thrust::shuffle(thrust_ext::par(allocator).on(stream), allocated.data(), allocated.data() + items.size(),
                  thrust::default_random_engine{});
  std::vector<word> shuffled = pooled.to_host();
  REQUIRE(first_difference(shuffled, items) != -1);
  require_only(allocated, shuffled);
  std::sort(shuffled.begin(), shuffled.end());
  REQUIRE(first_difference(shuffled, items) == -1);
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

std::uint64_t kept_bytes() {
  std::uint64_t bytes = 0;
  REQUIRE_CUDA(cudaMemPoolGetAttribute(cub_ext::detail::current_pool(), cudaMemPoolAttrReservedMemCurrent, &bytes));
  return bytes;
}

TEST_CASE("The pool keeps a bounded amount, which can be released", "[streams]") {
  cudaDeviceProp device{};
  REQUIRE_CUDA(cudaGetDeviceProperties(&device, 0));
  const device_buffer<word> data(device.totalGlobalMem / 16 / sizeof(word));
  thrust::stable_partition(thrust_ext::par, data.data(), data.data() + data.size(), key_below{5});
  REQUIRE(kept_bytes() <= device.totalGlobalMem / 32);
  thrust_ext::release_scratch();
  REQUIRE(kept_bytes() == 0);
}

TEST_CASE("A call that would wait during a capture throws, and loses no scratch", "[streams]") {
  const own_stream stream;
  const device_buffer<word> data(std::vector<word>{1, 2, 3});
  const auto scan = [&] {
    thrust::inclusive_scan(thrust_ext::par.on(stream), data.data(), data.data() + 3, data.data());
  };
  scan();
  cudaGraph_t graph = nullptr;
  REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  REQUIRE_THROWS_AS(scan(), thrust::system_error);
  REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
  cudaGetLastError();
  scan();
  require_only(data, {1, 4, 10});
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
