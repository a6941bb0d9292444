// `cudaMalloc` and `cudaFree` with a cache between them. The overlay sends Thrust's allocations here.
//
// Each block is a whole allocation of `cudaMalloc`, so it serves IPC, peers and NCCL as any other does. Nothing is
// noted about a block that is in use: the driver says what a pointer is when it comes back. So code without the cache
// may free our blocks, and we may keep its blocks.
//
// Invariant: no work on the device uses a cached block. It is handed out or freed only if the driver still knows it by
// its id, which it does not after `cudaDeviceReset`.
#pragma once

#include <cuda.h>

#include <cub_ext/runtime/kept_memory.cuh>
#include <cub_ext/runtime/sanitizer.cuh>

CUB_EXT_DETAIL_BEGIN

/// A cache would hide a program's own faults from compute-sanitizer. `CUB_EXT_CACHE=0` turns it off for other tools.
inline bool caches_blocks() {
  static const bool is_on = [] {
    const char* const setting = std::getenv("CUB_EXT_CACHE");
    return (setting == nullptr || *setting != '0') && !suits_sanitizer();
  }();
  return is_on;
}

// ---- What the driver knows.

/// The runtime finds the driver's functions, so that programs need not link to it. Null if there is no driver.
template <class Function>
Function* driver_function(const char* name) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  constexpr unsigned interface_version = 12000;
  reported(cudaGetDriverEntryPointByVersion(name, &function, interface_version, cudaEnableDefault, nullptr));
#else
  reported(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault, nullptr));
#endif
  return reinterpret_cast<Function*>(function);
}

inline void* current_context() {
  static auto* const get_current = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  CUcontext context = nullptr;
  return get_current != nullptr && get_current(&context) == CUDA_SUCCESS ? context : nullptr;
}

/// The allocation of `cudaMalloc` that starts at `address`. If there is none, the result's address is null.
inline device_block block_at(void* address) {
  static auto* const get_attributes = driver_function<decltype(cuPointerGetAttributes)>("cuPointerGetAttributes");
  device_block block{};
  unsigned type = 0;
  unsigned is_managed = 0;
  CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                                 CU_POINTER_ATTRIBUTE_BUFFER_ID,        CU_POINTER_ATTRIBUTE_CONTEXT,
                                 CU_POINTER_ATTRIBUTE_MEMORY_TYPE,      CU_POINTER_ATTRIBUTE_IS_MANAGED};
  void* values[] = {static_cast<void*>(&block.address), &block.bytes, &block.id,
                    static_cast<void*>(&block.context), &type,        &is_managed};
  const bool is_known =
      get_attributes != nullptr && get_attributes(std::extent_v<decltype(names)>, names, values,
                                                  reinterpret_cast<CUdeviceptr>(address)) == CUDA_SUCCESS;
  // Memory from a pool has no context.
  const bool is_plain = type == CU_MEMORYTYPE_DEVICE && is_managed == 0 && block.context != nullptr;
  return is_known && is_plain && block.address == address ? block : device_block{};
}

inline bool is_alive(const device_block& block) {
  return block.address != nullptr && block_at(block.address).id == block.id;
}

inline void free_if_alive(const device_block& block) {
  if (is_alive(block)) reported(cudaFree(block.address));
}

// ---- The cache of one device.

/// The caller holds the lock.
inline device_block remove_cached(kept_memory& kept, int index) {
  const device_block block = kept.cached[index];
  --kept.cached_count;
  kept.cached_bytes -= block.bytes;
  for (; index < kept.cached_count; ++index) kept.cached[index] = kept.cached[index + 1];
  return block;
}

/// The largest block that may serve a request. The program cannot use the rest of it, so that must be small.
inline std::size_t largest_fit(std::size_t bytes) {
  constexpr std::size_t slack_divisor = 8;
  constexpr std::size_t least_slack = 4096;
  return bytes + larger(bytes / slack_divisor, least_slack);
}

/// Takes out the smallest block of the current context that fits, and of those the newest. Its address is null if none
/// fits.
inline device_block take_cached(kept_memory& kept, std::size_t bytes) {
  const void* const context = current_context();
  const spin_lock lock(kept.is_locked);
  std::size_t most_bytes = largest_fit(bytes);
  int best = -1;
  for (int index = 0; index < kept.cached_count; ++index) {
    const device_block& block = kept.cached[index];
    if (block.context != context || block.bytes < bytes || block.bytes > most_bytes) continue;
    best = index;
    most_bytes = block.bytes;
  }
  return best >= 0 ? remove_cached(kept, best) : device_block{};
}

/// Frees the oldest blocks, until at most `most_bytes` are left. It holds no lock while `cudaFree` waits.
inline void trim_cache(kept_memory& kept, std::size_t most_bytes) {
  for (;;) {
    device_block oldest{};
    {
      const spin_lock lock(kept.is_locked);
      if (kept.cached_bytes <= most_bytes) return;
      oldest = remove_cached(kept, 0);
    }
    free_if_alive(oldest);
  }
}

inline device_block exchange_ticket(kept_memory& kept, const device_block& next) {
  const spin_lock lock(kept.is_locked);
  const device_block last = kept.ticket;
  kept.ticket = next;
  return last;
}

inline void empty_cache(kept_memory& kept) {
  trim_cache(kept, 0);
  free_if_alive(exchange_ticket(kept, {}));
}

/// Waits for the device by freeing one byte, the *ticket*. `cudaDeviceSynchronize` would break another thread's capture
/// where `cudaFree` does not. The next ticket is allocated first, so that the driver keeps their page.
inline cudaError_t wait_as_cuda_free_does(kept_memory& kept) {
  void* address = nullptr;
  CUB_EXT_TRY(cudaMalloc(&address, 1));
  const device_block next = block_at(address);
  const device_block last = exchange_ticket(kept, next);
  if (last.context == next.context && is_alive(last)) return cudaFree(last.address);
  free_if_alive(last);
  CUB_EXT_TRY(cudaMalloc(&address, 1));
  return cudaFree(address);
}

/// How many bytes the cache may hold, now that it is offered a block of that size.
inline std::size_t room_for_cache(kept_memory& kept, int device, std::size_t block_bytes) {
  const spin_lock lock(kept.is_locked);
  kept.has_cache = true;
  check_budget(kept, block_bytes);
  limit_pool(kept, device);
  return cache_share(kept, device);
}

/// Puts in a block that is at most as large as the cache's `room`, in the place of the oldest if need be.
inline void put_cached(kept_memory& kept, const device_block& block, std::size_t room) {
  device_block oldest{};
  {
    const spin_lock lock(kept.is_locked);
    if (kept.cached_count == static_cast<int>(std::extent_v<decltype(kept.cached)>)) oldest = remove_cached(kept, 0);
    kept.cached[kept.cached_count] = block;
    ++kept.cached_count;
    kept.cached_bytes += block.bytes;
  }
  free_if_alive(oldest);
  trim_cache(kept, room);
}

/// A program that frees a block twice must not get it twice.
inline bool is_cached(kept_memory& kept, const device_block& block) {
  const spin_lock lock(kept.is_locked);
  for (int index = 0; index < kept.cached_count; ++index) {
    if (kept.cached[index].id == block.id) return true;
  }
  return false;
}

// ---- Allocating and freeing.

/// Gives back all that the current device's cache and pool keep and no call uses.
inline cudaError_t give_back_kept_memory() {
  const int device = current_device();
  if (device < 0) return cudaSuccess;
  empty_cache(kept_on(device));
  cudaMemPool_t pool = scratch_pools[device].load();
  if (pool == nullptr) return cudaSuccess;
  if (void* const idle = idle_scratch[device].exchange(nullptr); idle != nullptr) CUB_EXT_TRY(cudaFree(idle));
  return cudaMemPoolTrimTo(pool, 0);
}

/// `cudaMalloc`, which fails only after all kept memory has gone back.
inline cudaError_t allocate_or_give_back(void** memory, std::size_t bytes) {
  const cudaError_t status = cudaMalloc(memory, bytes);
  if (status != cudaErrorMemoryAllocation) return status;
  cudaGetLastError();
  // The pool gives back only what the host has seen its streams finish with.
  const int device = current_device();
  if (device >= 0 && scratch_pools[device].load() != nullptr) reported(wait_as_cuda_free_does(kept_on(device)));
  reported(give_back_kept_memory());
  return cudaMalloc(memory, bytes);
}

/// As `cudaMalloc`.
inline cudaError_t cached_allocate(void** memory, std::size_t bytes) {
  const int device = caches_blocks() && bytes > 0 ? current_device() : -1;
  if (device >= 0) {
    kept_memory& kept = kept_on(device);
    for (device_block block = take_cached(kept, bytes); block.address != nullptr; block = take_cached(kept, bytes)) {
      if (!is_alive(block)) continue;
      *memory = block.address;
      return cudaSuccess;
    }
  }
  return allocate_or_give_back(memory, bytes);
}

/// What the caller knows of the work that uses a block.
enum class block_use : std::uint8_t { unknown, ended };

/// As `cudaFree`, but without its wait if the block's `use` has ended.
inline cudaError_t cached_free(void* memory, block_use use = block_use::unknown) {
  const device_block block = caches_blocks() && memory != nullptr ? block_at(memory) : device_block{};
  const int device = block.address != nullptr && block.context == current_context() ? current_device() : -1;
  if (device < 0) return cudaFree(memory);
  kept_memory& kept = kept_on(device);
  if (is_cached(kept, block)) return cudaErrorInvalidValue;
  const std::size_t room = room_for_cache(kept, device, block.bytes);
  if (room == 0) empty_cache(kept);
  const bool is_kept =
      block.bytes <= room && (use == block_use::ended || reported(wait_as_cuda_free_does(kept)) == cudaSuccess);
  if (!is_kept) return cudaFree(memory);
  put_cached(kept, block, room);
  return cudaSuccess;
}

CUB_EXT_DETAIL_END
