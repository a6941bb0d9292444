// How much unused memory the library may keep on a device, in its pool and in its cache together.
#pragma once

#include <atomic>
#include <ctime>

#include <cub_ext/core/integers.cuh>
#include <cub_ext/runtime/spin_lock.cuh>
#include <cub_ext/runtime/status.cuh>

namespace cub_ext::detail {

/// An allocation of `cudaMalloc`, as the driver knows it.
struct device_block {
  void* address;
  std::size_t bytes;
  unsigned long long id;  ///< No other allocation of the process ever has it, not even at the same address.
  void* context;
};

/// What is kept on one device. The lock guards all other members.
struct kept_memory {
  std::atomic<bool> is_locked;
  bool has_cache;            ///< Whether a block was ever offered to the cache.
  std::size_t budget;        ///< For the pool and the cache together. Zero while the device is nearly full.
  std::int64_t checked_at;   ///< When that was found out, in nanoseconds.
  std::uint64_t pool_bytes;  ///< What the pool was last told that it may keep.
  device_block ticket;       ///< See `wait_as_cuda_free_does`.
  std::size_t cached_bytes;
  int cached_count;
  device_block cached[256];  ///< The oldest comes first.
};

// Every library in the process shares these arrays, which have a place for each device. So their names never change,
// and nor do their types and the two above.
[[gnu::visibility("default")]] inline std::atomic<cudaMemPool_t> scratch_pools[1024] = {};
[[gnu::visibility("default")]] inline std::atomic<kept_memory*> kept_memories[1024] = {};

/// The same holds for these. Each is null, or 256 KB from its device's pool that no stream is using.
[[gnu::visibility("default")]] inline std::atomic<void*> idle_scratch[1024] = {};
inline constexpr std::size_t idle_scratch_bytes = std::size_t{256} << 10;

inline namespace CUB_EXT_ABI {

/// The budget is one part in this many of the device's memory. With less than that free, the device is nearly full.
inline constexpr int kept_memory_divisor = 32;

// Asking for the free memory takes 6 us on an H100, or half as long as a small call. So blocks under this size go by
// an earlier answer, if that is recent.
inline constexpr std::size_t least_always_checked_bytes = std::size_t{16} << 20;
inline constexpr std::int64_t recent_nanoseconds = 10000000;

/// The current device, or -1 if there is none or the arrays have no place for it.
inline int current_device() {
  int device = 0;
  const bool is_known = reported(cudaGetDevice(&device)) == cudaSuccess;
  return is_known && device < static_cast<int>(std::extent_v<decltype(scratch_pools)>) ? device : -1;
}

/// It is never freed, as calls come from destructors.
inline kept_memory& kept_on(int device) {
  kept_memory* known = kept_memories[device].load();
  if (known != nullptr) return *known;
  auto* const made = new kept_memory{};
  if (kept_memories[device].compare_exchange_strong(known, made)) return *made;
  delete made;  // Another thread was quicker.
  return *known;
}

/// While it lives, this thread may make the calls that a capture of any stream would otherwise refuse.
class relaxed_capture {
 public:
  relaxed_capture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  relaxed_capture(const relaxed_capture&) = delete;
  relaxed_capture& operator=(const relaxed_capture&) = delete;
  ~relaxed_capture() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

/// Brings the budget up to date, before a block of so many bytes is kept. The caller holds the lock.
inline void check_budget(kept_memory& kept, std::size_t block_bytes) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const std::int64_t now = time.tv_sec * std::int64_t{1000000000} + time.tv_nsec;
  if (block_bytes < least_always_checked_bytes && now - kept.checked_at < recent_nanoseconds) return;
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  const relaxed_capture relaxed;
  reported(cudaMemGetInfo(&free_bytes, &total_bytes));
  const std::size_t share = total_bytes / kept_memory_divisor;
  kept.budget = free_bytes >= share ? share : 0;
  kept.checked_at = now;
}

// A device that has both a pool and a cache gives each half of the budget. The caller of these two holds the lock.

inline std::size_t cache_share(const kept_memory& kept, int device) {
  return scratch_pools[device].load() != nullptr ? kept.budget / 2 : kept.budget;
}

/// Tells the device's pool, if it has one, how much it may keep once its streams are synchronised.
inline void limit_pool(kept_memory& kept, int device) {
  cudaMemPool_t pool = scratch_pools[device].load();
  const std::size_t for_cache = kept.has_cache ? larger(kept.cached_bytes, kept.budget / 2) : 0;
  std::uint64_t share = kept.budget - smaller(for_cache, kept.budget);
  if (pool == nullptr || share == kept.pool_bytes) return;
  const relaxed_capture relaxed;
  reported(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &share));
  if (share < kept.pool_bytes) reported(cudaMemPoolTrimTo(pool, share));
  kept.pool_bytes = share;
}

/// Call this when a block of so many bytes goes back to the current device's pool. Returns whether any may be kept.
inline bool review_pool(std::size_t block_bytes) {
  const int device = current_device();
  if (device < 0) return false;
  kept_memory& kept = kept_on(device);
  const spin_lock lock(kept.is_locked);
  check_budget(kept, block_bytes);
  limit_pool(kept, device);
  return kept.budget > 0;
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
