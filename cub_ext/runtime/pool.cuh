// The stream-ordered pool from which the one-call API and the Thrust policy take their scratch.
#pragma once

#include <cub_ext/runtime/block_cache.cuh>

CUB_EXT_DETAIL_BEGIN

inline cudaError_t create_pool(int device) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  const relaxed_capture relaxed;  // The first call may come during a capture.
  cudaMemPool_t pool = nullptr;
  CUB_EXT_TRY(cudaMemPoolCreate(&pool, &properties));
  cudaMemPool_t first = nullptr;
  const bool is_first = scratch_pools[device].compare_exchange_strong(first, pool);
  if (!is_first) return cudaMemPoolDestroy(pool);  // Another thread was quicker.
  review_pool(0);
  return cudaSuccess;
}

/// The current device's pool, or null if it can have none. It is ours alone, so that the settings of the device's
/// default pool stay the user's.
inline cudaMemPool_t current_pool() {
  const int device = current_device();
  if (device < 0) return nullptr;
  if (scratch_pools[device].load() == nullptr) reported(create_pool(device));
  return scratch_pools[device].load();
}

/// The current device's place for idle scratch, or null if it has no pool.
inline std::atomic<void*>* current_idle_scratch() {
  return current_pool() != nullptr ? idle_scratch + current_device() : nullptr;
}

/// A pool grows by tens of megabytes at a time. Where it cannot, or there is none, `cudaMalloc` may still succeed.
inline cudaError_t allocate_scratch(void** memory, std::size_t bytes, cudaStream_t stream) {
  if (cudaMemPool_t pool = current_pool(); pool != nullptr) {
    const cudaError_t status = reported(cudaMallocFromPoolAsync(memory, bytes, pool, stream));
    if (status != cudaErrorMemoryAllocation && status != cudaErrorNotSupported) return status;
  }
  const cudaError_t status = reported(cudaMalloc(memory, bytes));
  if (status != cudaErrorMemoryAllocation) return status;
  CUB_EXT_TRY(cudaStreamSynchronize(stream));  // Earlier calls may hold what is left.
  return allocate_or_give_back(memory, bytes);
}

inline cudaError_t free_scratch(void* memory, std::size_t bytes, cudaStream_t stream) {
  review_pool(bytes);
  const cudaError_t status = reported(cudaFreeAsync(memory, stream));
  if (status != cudaErrorNotSupported) return status;
  CUB_EXT_TRY(cudaStreamSynchronize(stream));
  return cudaFree(memory);
}

CUB_EXT_DETAIL_END
