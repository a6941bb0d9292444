// The stream-ordered pool from which the one-call API and the Thrust policy take their scratch.
#pragma once

#include <atomic>

#include <cub_ext/runtime/status.cuh>

namespace cub_ext::detail {

/// One pool for each device. Every library in the process shares this array, so its name and its type never change.
[[gnu::visibility("default")]] inline std::atomic<cudaMemPool_t> scratch_pools[1024] = {};

/// The same holds for these. Each is null, or 256 KB from its device's pool that no stream is using.
[[gnu::visibility("default")]] inline std::atomic<void*> idle_scratch[1024] = {};
inline constexpr std::size_t idle_scratch_bytes = std::size_t{256} << 10;

inline namespace CUB_EXT_ABI {

/// The pool keeps at most one part in this many of its device's memory once the streams that used it are synchronised.
inline constexpr int kept_memory_divisor = 32;

inline cudaError_t create_pool(int device) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  cudaMemPool_t pool = nullptr;
  CUB_EXT_TRY(cudaMemGetInfo(&free_bytes, &total_bytes));
  CUB_EXT_TRY(cudaMemPoolCreate(&pool, &properties));
  std::uint64_t kept_bytes = total_bytes / kept_memory_divisor;
  CUB_EXT_TRY(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  cudaMemPool_t first = nullptr;
  if (scratch_pools[device].compare_exchange_strong(first, pool)) return cudaSuccess;
  return cudaMemPoolDestroy(pool);  // Another thread was quicker.
}

/// The current device's pool, or null if it can have none. It is ours alone, so that the settings of the device's
/// default pool stay the user's.
inline cudaMemPool_t current_pool() {
  int device = 0;
  if (reported(cudaGetDevice(&device)) != cudaSuccess ||
      device >= static_cast<int>(std::extent_v<decltype(scratch_pools)>))
    return nullptr;
  if (scratch_pools[device].load() == nullptr) {
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;  // The first call may come during a capture.
    cudaThreadExchangeStreamCaptureMode(&mode);
    reported(create_pool(device));
    cudaThreadExchangeStreamCaptureMode(&mode);
  }
  return scratch_pools[device].load();
}

/// The current device's place for idle scratch, or null if it has no pool.
inline std::atomic<void*>* current_idle_scratch() {
  int device = 0;
  return current_pool() != nullptr && reported(cudaGetDevice(&device)) == cudaSuccess ? idle_scratch + device : nullptr;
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
  return cudaMalloc(memory, bytes);
}

inline cudaError_t free_scratch(void* memory, cudaStream_t stream) {
  const cudaError_t status = reported(cudaFreeAsync(memory, stream));
  if (status != cudaErrorNotSupported) return status;
  CUB_EXT_TRY(cudaStreamSynchronize(stream));
  return cudaFree(memory);
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
