// Captures calls on two streams as one CUDA graph, with scratch of its own.
#pragma once

#include <thrust/device_vector.h>

#include <functional>
#include <stdexcept>

namespace example {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// A stream and its scratch, which a call takes as its environment. The simulator runs all branches on one stream.
class branch {
 public:
  branch(const branch&) = delete;
  branch& operator=(const branch&) = delete;

#ifdef __CUDACC__
  branch() {
    check(cudaStreamCreate(&stream_));
    check(cudaEventCreateWithFlags(&reached_, cudaEventDisableTiming));
  }

  ~branch() {
    cudaEventDestroy(reached_);
    cudaStreamDestroy(stream_);
  }

  /// Later calls on this branch start when the calls that `other` has by now have ended.
  void wait_for(const branch& other) const {
    check(cudaEventRecord(reached_, other.stream_));
    check(cudaStreamWaitEvent(stream_, reached_));
  }
#else
  branch() = default;
  void wait_for(const branch& /*other*/) const {}
#endif

  cudaStream_t stream() const { return stream_; }

  /// Calls on one stream take turns, so one block serves them all.
  void* allocate(cudaStream_t /*stream*/, std::size_t bytes, std::size_t /*alignment*/) {
    if (scratch_.size() < bytes) scratch_ = thrust::device_vector<char>(bytes);
    return scratch_.data().get();
  }
  static void deallocate(cudaStream_t /*stream*/, void* /*block*/, std::size_t /*bytes*/, std::size_t /*alignment*/) {}

 private:
  thrust::device_vector<char> scratch_;
  cudaStream_t stream_ = nullptr;
#ifdef __CUDACC__
  cudaEvent_t reached_ = nullptr;
#endif
};

class replay {
 public:
  using calls = std::function<void(branch& main, branch& side)>;

  /// Runs `enqueue` once to learn how much scratch it needs, and once more to capture it.
  explicit replay(calls enqueue) : enqueue_(std::move(enqueue)) {
    fork_and_join();
#ifdef __CUDACC__
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(main_.stream(), cudaStreamCaptureModeThreadLocal));
    fork_and_join();
    check(cudaStreamEndCapture(main_.stream(), &graph));
    check(cudaGraphInstantiate(&graph_, graph));
    check(cudaGraphDestroy(graph));
#endif
  }

  /// The same for calls that need only one branch.
  explicit replay(const std::function<void(branch&)>& enqueue)
      : replay([enqueue](branch& main, branch& /*side*/) { enqueue(main); }) {}

  replay(const replay&) = delete;
  replay& operator=(const replay&) = delete;

#ifdef __CUDACC__
  ~replay() { cudaGraphExecDestroy(graph_); }

  /// Enqueues the calls on the default stream.
  void operator()() { check(cudaGraphLaunch(graph_, nullptr)); }
#else
  void operator()() { fork_and_join(); }  // The simulator has no graphs.
#endif

 private:
  void fork_and_join() {
    side_.wait_for(main_);
    enqueue_(main_, side_);
    main_.wait_for(side_);
  }

  calls enqueue_;
  branch main_, side_;
#ifdef __CUDACC__
  cudaGraphExec_t graph_ = nullptr;
#endif
};

}  // namespace example
