// How a program written with CUB learns a size that is on the device.
#pragma once

#include "harness.cuh"

namespace bench {

/// Brings a count to the host on a stream of its own, so that the default stream can go on working.
class count_reader {
 public:
  count_reader() {
    check(cudaMallocHost(&pinned_, sizeof(int)));
    check(cudaEventCreateWithFlags(&written_, cudaEventDisableTiming));
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  }
  count_reader(const count_reader&) = delete;
  count_reader& operator=(const count_reader&) = delete;
  ~count_reader() {
    cudaStreamDestroy(stream_);
    cudaEventDestroy(written_);
    cudaFreeHost(pinned_);
  }

  /// Enqueues `meanwhile` before it waits.
  int operator()(const int* count, const call& meanwhile = [] {}) const {
    check(cudaEventRecord(written_));
    meanwhile();
    check(cudaStreamWaitEvent(stream_, written_));
    check(cudaMemcpyAsync(pinned_, count, sizeof(int), cudaMemcpyDeviceToHost, stream_));
    check(cudaStreamSynchronize(stream_));
    return *pinned_;
  }

 private:
  int* pinned_ = nullptr;
  cudaEvent_t written_ = nullptr;
  cudaStream_t stream_ = nullptr;
};

}  // namespace bench
