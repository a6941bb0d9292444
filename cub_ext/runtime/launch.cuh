// Launches kernels, and remembers what the device offers each. The tests' simulator has its own `describe` and
// `launch`.
#pragma once

#include <atomic>

#include <cub_ext/platform/platform.cuh>
#include <cub_ext/runtime/status.cuh>

CUB_EXT_DETAIL_BEGIN

/// How a grid starts.
enum class launch_order : std::uint8_t {
  after_previous,   ///< Plain stream order.
  beside_previous,  ///< May overlap the previous grid, until it calls `wait_for_previous_grid()`.
};

/// Keeps a kernel's blocks from taking all of a multiprocessor's L1 for shared memory.
struct shared_limit {
  int blocks = 0;
  int percent = 100;  ///< Of the most shared memory: enough for that many blocks.
};

struct launch_shape {
  std::int64_t blocks;
  dim3 threads;
  int shared_bytes = 0;
  cudaStream_t stream = nullptr;
  launch_order order = launch_order::after_previous;
  shared_limit limit = {};
  int most_shared_bytes = shared_bytes;  ///< Of any launch of the kernel, which another host thread may be making.
};

inline constexpr std::int64_t max_grid_blocks = 0x7fffffff;

/// What the current device offers one kernel.
struct kernel_properties {
  int resident_blocks;  ///< How many of its blocks fit on the device at once.
  bool can_overlap;     ///< Its code has a real `wait_for_previous_grid()`; code built for older GPUs has none.
};

/// What the current device offers any kernel.
struct device_properties {
  int multiprocessors;
  int shared_bytes;  ///< The most for a block that has a multiprocessor to itself.
};

#ifdef CUB_EXT_SIMULATOR
#include <tests/sim/launch.hpp>
#else

inline cudaError_t describe(device_properties& properties) {
  int device = 0;
  CUB_EXT_TRY(reported(cudaGetDevice(&device)));
  CUB_EXT_TRY(reported(cudaDeviceGetAttribute(&properties.multiprocessors, cudaDevAttrMultiProcessorCount, device)));
  return reported(cudaDeviceGetAttribute(&properties.shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
}

inline cudaError_t allow_shared_bytes(const void* kernel, const launch_shape& shape) {
  constexpr int allowed_by_default = 48 * 1024;
  if (shape.shared_bytes <= allowed_by_default) return cudaSuccess;
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shape.most_shared_bytes);
}

inline cudaError_t ask_runtime(const void* kernel, int device, const launch_shape& shape,
                               kernel_properties& properties) {
  cudaFuncAttributes attributes{};
  int multiprocessors = 0;
  int blocks_each = 0;
  CUB_EXT_TRY(cudaFuncGetAttributes(&attributes, kernel));
  CUB_EXT_TRY(allow_shared_bytes(kernel, shape));
  const auto count_blocks = [&] {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel, static_cast<int>(shape.threads.x),
                                                         shape.shared_bytes);
  };
  CUB_EXT_TRY(count_blocks());
  // A kernel that names a carve-out cannot join a multiprocessor that has another. Where registers limit its blocks,
  // the driver picks a small one by itself.
  if (shape.limit.percent < 100 && blocks_each > shape.limit.blocks) {
    CUB_EXT_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, shape.limit.percent));
    CUB_EXT_TRY(count_blocks());
  }
  CUB_EXT_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  properties = {multiprocessors * blocks_each, attributes.ptxVersion >= 90};
  return cudaSuccess;
}

struct known_kernel {
  const void* kernel;
  int device;
  kernel_properties properties;
  const known_kernel* next;
};

/// Asks the runtime once per kernel and device, so `resident_blocks` holds for the shape that it first came with.
///
/// Each signature has a list of its own, which is therefore short. It is never freed, as calls come from destructors.
template <class... Parameters>
cudaError_t describe(void (*function)(Parameters...), const launch_shape& shape, kernel_properties& properties) {
  static std::atomic<const known_kernel*> known{nullptr};
  const auto* const kernel = reinterpret_cast<const void*>(function);
  int device = 0;
  CUB_EXT_TRY(reported(cudaGetDevice(&device)));
  for (const known_kernel* entry = known.load(); entry != nullptr; entry = entry->next) {
    if (entry->kernel != kernel || entry->device != device) continue;
    properties = entry->properties;
    return cudaSuccess;
  }
  CUB_EXT_TRY(reported(ask_runtime(kernel, device, shape, properties)));
  auto* const entry = new known_kernel{kernel, device, properties, known.load()};
  while (!known.compare_exchange_weak(entry->next, entry)) {
  }
  return cudaSuccess;
}

template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), const launch_shape& shape, const Arguments&... arguments) {
  if (shape.blocks > max_grid_blocks) return cudaErrorInvalidValue;
  kernel_properties properties{};
  if (shape.order == launch_order::beside_previous) CUB_EXT_TRY(detail::describe(kernel, shape, properties));
  CUB_EXT_TRY(reported(allow_shared_bytes(reinterpret_cast<const void*>(kernel), shape)));
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(static_cast<unsigned>(shape.blocks)),
                                  shape.threads,
                                  static_cast<std::size_t>(shape.shared_bytes),
                                  shape.stream,
                                  &overlap,
                                  properties.can_overlap ? 1U : 0U};
  return detail::reported(cudaLaunchKernelEx(&config, kernel, arguments...));
}

#endif

CUB_EXT_DETAIL_END
