// The stream-ordered pool from which the one-call API and the Thrust policy take their scratch.
#pragma once

#include <thrust/system/cuda/error.h>
#include <thrust/system/detail/bad_alloc.h>
#include <thrust/system_error.h>

#include <map>
#include <mutex>

#include <cub_ext/util/basics.cuh>

namespace cub_ext {
namespace detail {

/// Throws what Thrust throws, and leaves no error behind for the next call.
inline void throw_on_error(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) throw thrust::system::detail::bad_alloc(cudaGetErrorString(status));
  throw thrust::system_error(status, thrust::cuda_category(), action);
}

/// The pool keeps at most one part in this many of its device's memory once the streams that used it are synchronised.
inline constexpr int pool_share = 32;

inline cudaError_t create_pool(int device, cudaMemPool_t& pool) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  CUB_EXT_TRY(cudaMemGetInfo(&free_bytes, &total_bytes));
  CUB_EXT_TRY(cudaMemPoolCreate(&pool, &properties));
  std::uint64_t kept_bytes = total_bytes / pool_share;
  return cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes);
}

/// The current device's pool. It is ours alone, so that the settings of the device's default pool stay the user's.
inline cudaMemPool_t current_pool() {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  int device = 0;
  throw_on_error(cudaGetDevice(&device), "finding the current device");
  const std::lock_guard<std::mutex> lock(mutex);
  cudaMemPool_t& pool = pools[device];
  if (pool == nullptr) {
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;  // The first call may come during a capture.
    cudaThreadExchangeStreamCaptureMode(&mode);
    const cudaError_t status = create_pool(device, pool);
    cudaThreadExchangeStreamCaptureMode(&mode);
    throw_on_error(status, "creating the scratch pool");
  }
  return pool;
}

struct pool_resource {
  static void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t /*alignment*/) {
    void* memory = nullptr;
    throw_on_error(cudaMallocFromPoolAsync(&memory, bytes, current_pool(), stream), "allocating scratch");
    return memory;
  }

  static void deallocate(cudaStream_t stream, void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    cudaFreeAsync(memory, stream);
  }
};

/// Runs `call(storage, bytes)` through both of its phases, with storage from `resource`.
template <class Resource, class Call>
void call_with_scratch(const Resource& resource, cudaStream_t stream, const char* name, Call call) {
  std::size_t bytes = 0;
  throw_on_error(call(nullptr, bytes), name);
  void* const storage = resource.allocate(stream, bytes, alignof(std::max_align_t));
  const cudaError_t status = call(storage, bytes);
  resource.deallocate(stream, storage, bytes, alignof(std::max_align_t));
  throw_on_error(status, name);
}

}  // namespace detail

/// Gives the current device's unused scratch back to the system. Synchronise first to release that of recent calls too.
inline void release_scratch() {
  detail::throw_on_error(cudaMemPoolTrimTo(detail::current_pool(), 0), "releasing scratch");
}

}  // namespace cub_ext
