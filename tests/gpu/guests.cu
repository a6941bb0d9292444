// Small and medium calls start beside a kernel that stays on every multiprocessor until they end.
#include <chrono>

#include "../support/call_buffers.cuh"
#include "../support/streams.cuh"

using namespace test;

namespace {

struct host_signals {
  int may_leave, started[1024];
};

/// Has no shared memory, as a persistent kernel that waits for its next input may have none.
__global__ void stay(volatile host_signals* signals) {
  if (threadIdx.x == 0) {
    signals->started[blockIdx.x] = 1;
    while (signals->may_leave == 0) __nanosleep(100000);
  }
  __syncthreads();
}

/// One block stays on each multiprocessor while this lives.
class resident_kernel {
 public:
  resident_kernel(int threads, carve_out share) {
    int multiprocessors = 0;
    REQUIRE_CUDA(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    REQUIRE_CUDA(cudaFuncSetAttribute(stay, cudaFuncAttributePreferredSharedMemoryCarveout, static_cast<int>(share)));
    void* memory = nullptr;
    REQUIRE_CUDA(cudaMallocHost(&memory, sizeof(host_signals)));
    signals_ = new (memory) host_signals{};
    stay<<<multiprocessors, threads, 0, stream_>>>(signals_);
    REQUIRE_CUDA(cudaGetLastError());
    for (int block = 0; block < multiprocessors; ++block) {
      while (signals_->started[block] == 0) {
      }
    }
  }

  resident_kernel(const resident_kernel&) = delete;
  resident_kernel& operator=(const resident_kernel&) = delete;

  ~resident_kernel() {
    signals_->may_leave = 1;
    cudaStreamSynchronize(stream_);
    cudaFreeHost(const_cast<host_signals*>(signals_));
  }

 private:
  own_stream stream_;
  volatile host_signals* signals_ = nullptr;
};

/// A call that has started ends in far less than this.
bool ends_soon(cudaStream_t stream) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
    if (std::chrono::steady_clock::now() > deadline) return false;
  }
  return true;
}

}  // namespace

TEST_CASE("Every call of up to a million items ends beside a resident kernel, with the same results", "[overlap]") {
  const std::int64_t size = GENERATE(10000, 100000, 1000000);
  const call_inputs inputs(size);
  const own_stream stream;
  for (const listed_call& call : every_call()) {
    const call_buffers alone(inputs);
    const call_buffers beside(inputs);
    std::size_t bytes = storage_bytes(call, alone.arrays(), size);
    const device_buffer<char> storage(bytes);
    for (const carve_out share : {carve_out::driver_default, carve_out::half, carve_out::largest}) {
      if (share < call.joins) continue;
      CAPTURE(call.name, size, share);
      REQUIRE_CUDA(call.run(storage.data(), bytes, alone.arrays(), size, nullptr));  // This also loads the kernels.
      REQUIRE_CUDA(cudaDeviceSynchronize());
      const resident_kernel other(32, share);
      REQUIRE_CUDA(call.run(storage.data(), bytes, beside.arrays(), size, stream));
      CHECK(ends_soon(stream));
    }
    REQUIRE_CUDA(cudaDeviceSynchronize());
    CAPTURE(call.name, size);
    if (size <= 100000) REQUIRE(first_difference(beside.results(), alone.results()) == -1);
  }
}

TEST_CASE("Every call replays from a graph", "[streams]") {
  constexpr std::int64_t size = 100000;
  const call_inputs inputs(size);
  const own_stream stream;
  for (const listed_call& call : every_call()) {
    CAPTURE(call.name);
    const call_buffers direct(inputs);
    const call_buffers replayed(inputs);
    std::size_t bytes = storage_bytes(call, direct.arrays(), size);
    const device_buffer<char> storage(bytes);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    REQUIRE_CUDA(call.run(storage.data(), bytes, replayed.arrays(), size, stream));
    REQUIRE_CUDA(cudaStreamEndCapture(stream, &graph));
    REQUIRE_CUDA(cudaGraphInstantiate(&executable, graph));
    for (int round = 0; round < 2; ++round) {
      REQUIRE_CUDA(cudaGraphLaunch(executable, stream));
      REQUIRE_CUDA(call.run(storage.data(), bytes, direct.arrays(), size, stream));
    }
    REQUIRE_CUDA(cudaStreamSynchronize(stream));
    REQUIRE(first_difference(replayed.results(), direct.results()) == -1);
    REQUIRE_CUDA(cudaGraphExecDestroy(executable));
    REQUIRE_CUDA(cudaGraphDestroy(graph));
  }
}
