// Captures a chain of calls as one CUDA graph, with scratch of its own.
#pragma once

#include <thrust/device_vector.h>

#include <functional>

#include <cub_ext/device/one_call.cuh>

namespace example {

class replay {
 public:
  /// Calls `enqueue` once to learn how much scratch it needs, and once more to capture it.
  explicit replay(std::function<void(const cub_ext::env&)> enqueue) : enqueue_(std::move(enqueue)) {
    enqueue_({cudaStream_t{}, scratch_});
#ifdef __CUDACC__
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal));
    enqueue_({cudaStreamPerThread, scratch_});
    check(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    check(cudaGraphInstantiate(&graph_, graph));
    check(cudaGraphDestroy(graph));
#endif
  }

  replay(const replay&) = delete;
  replay& operator=(const replay&) = delete;

#ifdef __CUDACC__
  ~replay() { cudaGraphExecDestroy(graph_); }

  /// Enqueues the chain on the default stream.
  void operator()() { check(cudaGraphLaunch(graph_, nullptr)); }
#else
  void operator()() { enqueue_({cudaStream_t{}, scratch_}); }  // The simulator has no graphs.
#endif

  static void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  }

 private:
  /// Calls on one stream take turns, so one block serves them all.
  struct one_block {
    thrust::device_vector<char> memory;

    void* allocate(cudaStream_t /*stream*/, std::size_t bytes, std::size_t /*alignment*/) {
      if (memory.size() < bytes) memory = thrust::device_vector<char>(bytes);
      return memory.data().get();
    }
    static void deallocate(cudaStream_t /*stream*/, void* /*block*/, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    }
  };

  std::function<void(const cub_ext::env&)> enqueue_;
  one_block scratch_;
#ifdef __CUDACC__
  cudaGraphExec_t graph_ = nullptr;
#endif
};

}  // namespace example
