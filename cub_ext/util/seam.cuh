// The seam: all PTX, polling, shared memory and launching. Nothing above it knows what runs the kernels.
#pragma once

#include <cub_ext/util/status.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

/// How a grid starts.
enum class launch_order : std::uint8_t {
  after_previous,   ///< Plain stream order.
  beside_previous,  ///< May overlap the previous grid, until it calls `wait_for_previous_grid()`.
};

struct launch_shape {
  std::int64_t blocks;
  dim3 threads;
  int shared_bytes = 0;
  cudaStream_t stream = nullptr;
  launch_order order = launch_order::after_previous;
};

inline constexpr std::int64_t max_grid_blocks = 0x7fffffff;

/// The most shared memory that a block can have on every supported GPU.
inline constexpr int max_shared_bytes = 64 * 1024;

/// What the current device offers one kernel.
struct kernel_facts {
  int resident_blocks;  ///< How many of its blocks fit on the device at once.
  bool can_overlap;     ///< Its code has a real `wait_for_previous_grid()`; code built for older GPUs has none.
};

/// Two words that travel in one access. Each is atomic; the pair is not.
struct alignas(vector_bytes) word_pair {
  std::uint64_t first, second;
};

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail

#ifdef CUB_EXT_SEAM_HEADER
#include CUB_EXT_SEAM_HEADER
#else
#include <cub_ext/util/seam_device.cuh>
#include <cub_ext/util/seam_launch.cuh>
#endif
