// Streams, and a device on which something else leaves little room.
#pragma once

#include "harness.cuh"

namespace test {

class own_stream {
 public:
  /// A higher `level` gets free slots first.
  explicit own_stream(int level = 0) {
    REQUIRE_CUDA(cudaStreamCreateWithPriority(&handle, cudaStreamNonBlocking, -level));
  }
  own_stream(const own_stream&) = delete;
  own_stream& operator=(const own_stream&) = delete;
  ~own_stream() { cudaStreamDestroy(handle); }

  operator cudaStream_t() const { return handle; }
  cudaStream_t handle = nullptr;
};

#ifdef __CUDACC__

struct occupant_signals {
  int may_leave, gave_up, started[1024];
};

/// Holds its block's place until it may leave, or for some seconds.
template <int = 0>
__global__ void occupy(volatile occupant_signals* signals, int first) {
  signals->started[first + blockIdx.x] = 1;
  for (int polls = 0; signals->may_leave == 0; ++polls) {
    if (polls == 8000) signals->may_leave = signals->gave_up = 1;
    __nanosleep(1000000);
  }
}

/// Takes the shared memory of some multiprocessors while it lives. Kernels must be loaded before that.
class occupant {
 public:
  /// Takes this many, or if negative all but that many. Of one more it takes all but `left_bytes`, unless that is zero.
  explicit occupant(int multiprocessors, int left_bytes = 0) {
    cudaDeviceProp device{};
    REQUIRE_CUDA(cudaGetDeviceProperties(&device, 0));
    void* memory = nullptr;
    REQUIRE_CUDA(cudaMallocHost(&memory, sizeof(occupant_signals)));
    signals_ = new (memory) occupant_signals{};
    const int count = multiprocessors > 0 ? multiprocessors : device.multiProcessorCount + multiprocessors;
    const auto all_shared = static_cast<int>(device.sharedMemPerBlockOptin);
    REQUIRE_CUDA(cudaFuncSetAttribute(occupy<>, cudaFuncAttributeMaxDynamicSharedMemorySize, all_shared));
    REQUIRE_CUDA(cudaFuncSetAttribute(occupy<>, cudaFuncAttributePreferredSharedMemoryCarveout, 100));
    occupy<<<count, 1, all_shared, stream>>>(signals_, 0);
    if (left_bytes > 0) occupy<<<1, 1, all_shared - left_bytes, second_stream_>>>(signals_, count);
    REQUIRE_CUDA(cudaGetLastError());
    for (int block = 0; block < count + (left_bytes > 0 ? 1 : 0); ++block) {
      while (signals_->started[block] == 0) {
      }
    }
  }

  occupant(const occupant&) = delete;
  occupant& operator=(const occupant&) = delete;

  ~occupant() {
    CHECK(signals_->gave_up == 0);
    signals_->may_leave = 1;
    cudaStreamSynchronize(stream);
    cudaStreamSynchronize(second_stream_);
    cudaFreeHost(const_cast<occupant_signals*>(signals_));
  }

  own_stream stream;

 private:
  own_stream second_stream_;
  volatile occupant_signals* signals_ = nullptr;
};

/// Leaves room for about `tiles` blocks of the library's kernels in all, and for exactly one if that is 1.
struct crowd : occupant {
  explicit crowd(int tiles) : occupant(-1, tiles == 1 ? 54 * 1024 : tiles * 32 * 1024) {}
};

#else

struct crowd {
  explicit crowd(int tiles) { simulator::current_schedule().resident_blocks = tiles; }
  crowd(const crowd&) = delete;
  crowd& operator=(const crowd&) = delete;
  ~crowd() { simulator::current_schedule() = {}; }
};

#endif

}  // namespace test
