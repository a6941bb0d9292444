// What the front ends that bring their own scratch have in common: they allocate, and they throw.
#pragma once

#include <thrust/system/cuda/error.h>
#include <thrust/system/detail/bad_alloc.h>  // Programs written for Thrust catch it by this name.
#include <thrust/system_error.h>

#include <cub_ext/runtime/pool.cuh>
#include <cub_ext/runtime/sanitizer.cuh>
#include <cub_ext/runtime/trace.cuh>
#include <cub_ext/runtime/two_phases.cuh>

namespace cub_ext {
namespace detail {
inline namespace CUB_EXT_ABI {

/// Throws what Thrust throws.
inline void throw_on_error(cudaError_t status, const char* action) {
  if (reported(status) == cudaSuccess) return;
  if (status == cudaErrorMemoryAllocation)
    throw THRUST_NS_QUALIFIER::system::detail::bad_alloc(cudaGetErrorString(status));
  throw THRUST_NS_QUALIFIER::system_error(status, THRUST_NS_QUALIFIER::cuda_category(), action);
}

/// Storage from a memory resource, whose exceptions reach the caller.
template <class Resource>
struct resource_storage {
  Resource& resource;
  cudaStream_t stream;

  cudaError_t allocate(void*& storage, std::size_t bytes) const {
    storage = resource.allocate(stream, bytes, scratch_alignment);
    return cudaSuccess;
  }

  cudaError_t deallocate(void* storage, std::size_t bytes) const {
    resource.deallocate(stream, storage, bytes, scratch_alignment);
    return cudaSuccess;
  }
};

/// Runs `call(storage, bytes)` through both of its phases, with storage from `resource`.
template <class Resource, class Call>
void call_with_scratch(Resource&& resource, cudaStream_t stream, const char* name, Call call) {
  two_phases<resource_storage<std::remove_reference_t<Resource>>> phases({resource, stream});
  while (phases.remain()) {
    cudaError_t status = cudaSuccess;
    try {
      status = call(phases.storage(), phases.bytes());
    } catch (...) {  // A policy's own way to wait may throw.
      phases.finish(cudaErrorUnknown);
      throw;
    }
    phases.finish(status);
  }
  detail::throw_on_error(phases.status(), name);
}

}  // namespace CUB_EXT_ABI

struct pool_resource {
  CUB_EXT_ABI_TAG static void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t /*alignment*/) {
    void* memory = nullptr;
    throw_on_error(allocate_scratch(&memory, bytes, stream), "allocating scratch");
    return memory;
  }

  CUB_EXT_ABI_TAG static void deallocate(cudaStream_t stream, void* memory, std::size_t bytes,
                                         std::size_t /*alignment*/) {
    reported(free_scratch(memory, bytes, stream));
  }
};

inline namespace CUB_EXT_ABI {

/// The pool, for one call that then waits. Small scratch passes straight to the next such call, since allocating and
/// freeing it would take as long as a launch. Large scratch goes back before the wait, in which the pool trims itself.
class waiting_resource {
 public:
  cudaError_t waited = cudaSuccess;

  void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t alignment) {
    idle_ = bytes <= idle_scratch_bytes && !suits_sanitizer() ? current_idle_scratch() : nullptr;
    void* memory = idle_ != nullptr ? idle_->exchange(nullptr) : nullptr;
    was_idle_ = memory != nullptr;
    if (was_idle_) return memory;
    if (idle_ != nullptr &&
        reported(cudaMallocFromPoolAsync(&memory, idle_scratch_bytes, current_pool(), stream)) == cudaSuccess)
      return memory;
    idle_ = nullptr;
    return pool_resource::allocate(stream, bytes, alignment);
  }

  void deallocate(cudaStream_t stream, void* memory, std::size_t bytes, std::size_t alignment) {
    if (idle_ != nullptr && !review_pool(bytes)) idle_ = nullptr;  // This runs beside the call's kernels.
    if (idle_ == nullptr) pool_resource::deallocate(stream, memory, bytes, alignment);
    waited = cudaStreamSynchronize(stream);
    if (idle_ == nullptr) return;
    if (waited == cudaSuccess || (was_idle_ && is_captured(stream))) memory = idle_->exchange(memory);
    if (memory != nullptr) pool_resource::deallocate(stream, memory, bytes, alignment);
  }

 private:
  /// Such a stream has run nothing, and can free nothing.
  static bool is_captured(cudaStream_t stream) {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    return reported(cudaStreamIsCapturing(stream, &capture)) == cudaSuccess && capture != cudaStreamCaptureStatusNone;
  }

  std::atomic<void*>* idle_ = nullptr;
  bool was_idle_ = false;
};

}  // namespace CUB_EXT_ABI
}  // namespace detail

/// Gives the memory that the current device's pool and cache keep back to the system. Synchronise first to release the
/// scratch of recent calls too.
CUB_EXT_ABI_TAG inline void release_scratch() {
  detail::throw_on_error(detail::give_back_kept_memory(), "releasing scratch");
}

}  // namespace cub_ext
