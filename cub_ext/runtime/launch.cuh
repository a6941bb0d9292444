// Launches kernels, and remembers what the device offers each. The tests' simulator has its own `describe` and
// `launch`.
#pragma once

#include <atomic>
#include <initializer_list>

#include <cub_ext/platform/platform.cuh>
#include <cub_ext/runtime/sanitizer.cuh>
#include <cub_ext/runtime/status.cuh>

CUB_EXT_DETAIL_BEGIN

/// initcheck does not see a bulk store, and would report every later read of a call's output.
inline store_method usual_stores() { return suits_sanitizer() ? store_method::plain : store_method::bulk; }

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

/// What the driver adds to each block's shared memory.
inline constexpr int reserved_shared_bytes = 1024;

/// What the current device offers one kernel.
struct kernel_properties {
  int resident_blocks;  ///< How many of its blocks fit on the device at once.
  bool can_overlap;     ///< Its code has a real `wait_for_previous_grid()`; code built for older GPUs has none.
  int multiprocessors;
  int resident_warps;       ///< How many of its warps a multiprocessor holds, whatever their shared memory.
  int most_threads;         ///< In a block.
  int static_shared_bytes;  ///< What a user's functions declare `__shared__`.
  int most_dynamic_bytes;   ///< What is left beside that.
  bool names_carve_out;     ///< Its `shared_limit` decides the number of its blocks.
};

/// What the current device offers any kernel.
struct device_properties {
  int multiprocessors;
  int shared_bytes;    ///< The most for a block that has a multiprocessor to itself.
  int threads = 2048;  ///< How many a multiprocessor holds.
};

/// Whether a kernel whose code has this `ptxVersion` was compiled with Hopper's instructions.
///
/// Code that is optimised at link time takes its version from the linker's target. Its source was compiled for the
/// latest of the file's `architectures` up to that.
inline bool is_hopper_code(int ptx_version, std::initializer_list<int> architectures) {
  constexpr int hopper = 900;
  int compiled_for = 0;
  for (const int architecture : architectures) {
    if (architecture <= 10 * ptx_version) compiled_for = larger(compiled_for, architecture);
  }
  return compiled_for >= hopper;
}

#ifdef CUB_EXT_SIMULATOR
#include <tests/sim/launch.hpp>
#else

inline cudaError_t describe(device_properties& properties) {
  int device = 0;
  CUB_EXT_TRY(reported(cudaGetDevice(&device)));
  CUB_EXT_TRY(reported(cudaDeviceGetAttribute(&properties.multiprocessors, cudaDevAttrMultiProcessorCount, device)));
  CUB_EXT_TRY(reported(cudaDeviceGetAttribute(&properties.threads, cudaDevAttrMaxThreadsPerMultiProcessor, device)));
  return reported(cudaDeviceGetAttribute(&properties.shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
}

inline cudaError_t allow_shared_bytes(const void* kernel, const launch_shape& shape,
                                      const kernel_properties& properties) {
  constexpr int allowed_by_default = 48 * 1024;
  if (shape.shared_bytes + properties.static_shared_bytes <= allowed_by_default) return cudaSuccess;
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              smaller(shape.most_shared_bytes, properties.most_dynamic_bytes));
}

inline cudaError_t ask_runtime(const void* kernel, const launch_shape& shape, kernel_properties& properties) {
  constexpr int first_with_launch_carve_outs = 12050;
  device_properties device{};
  cudaFuncAttributes attributes{};
  int driver = 0;
  CUB_EXT_TRY(describe(device));
  CUB_EXT_TRY(cudaFuncGetAttributes(&attributes, kernel));
  CUB_EXT_TRY(cudaDriverGetVersion(&driver));
#ifdef __CUDA_ARCH_LIST__
  properties.can_overlap = is_hopper_code(attributes.ptxVersion, {__CUDA_ARCH_LIST__});
#endif
  properties.multiprocessors = device.multiprocessors;
  properties.most_threads = attributes.maxThreadsPerBlock;
  properties.static_shared_bytes = round_up(static_cast<int>(attributes.sharedSizeBytes), reserved_shared_bytes);
  properties.most_dynamic_bytes = device.shared_bytes - properties.static_shared_bytes;
  CUB_EXT_TRY(allow_shared_bytes(kernel, shape, properties));

  // Registers are dealt out in quarters of a multiprocessor, so blocks of four warps leave none over.
  const int few_warps = smaller(4, properties.most_threads / warp_threads);
  int blocks_each = 0;
  CUB_EXT_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel, few_warps * warp_threads, 0));
  properties.resident_warps = blocks_each * few_warps;
  CUB_EXT_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel, static_cast<int>(shape.threads.x),
                                                            shape.shared_bytes));
  // Where registers allow fewer blocks than the limit does, the driver picks a smaller carve-out by itself.
  properties.names_carve_out = shape.limit.percent < 100 && blocks_each >= shape.limit.blocks &&
                               smaller(driver, CUDART_VERSION) >= first_with_launch_carve_outs;
  properties.resident_blocks = device.multiprocessors * (properties.names_carve_out ? shape.limit.blocks : blocks_each);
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
  CUB_EXT_TRY(reported(ask_runtime(kernel, shape, properties)));
  auto* const entry = new known_kernel{kernel, device, properties, known.load()};
  while (!known.compare_exchange_weak(entry->next, entry)) {
  }
  return cudaSuccess;
}

template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), const launch_shape& shape, const Arguments&... arguments) {
  if (shape.blocks > max_grid_blocks) return cudaErrorInvalidValue;
  kernel_properties properties{};
  CUB_EXT_TRY(detail::describe(kernel, shape, properties));
  CUB_EXT_TRY(reported(allow_shared_bytes(reinterpret_cast<const void*>(kernel), shape, properties)));
  cudaLaunchAttribute attributes[2] = {};
  unsigned count = 0;
  if (shape.order == launch_order::beside_previous && properties.can_overlap) {
    attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[count].val.programmaticStreamSerializationAllowed = 1;
    ++count;
  }
#if CUDART_VERSION >= 12050
  if (shape.limit.percent < 100 && properties.names_carve_out) {
    attributes[count].id = cudaLaunchAttributePreferredSharedMemoryCarveout;
    attributes[count].val.sharedMemCarveout = shape.limit.percent;
    ++count;
  }
#endif
  const cudaLaunchConfig_t config{dim3(static_cast<unsigned>(shape.blocks)),
                                  shape.threads,
                                  static_cast<std::size_t>(shape.shared_bytes),
                                  shape.stream,
                                  attributes,
                                  count};
  // `cudaLaunchKernelEx` does the same, but a library would export its helpers for each of our enumerations.
  const auto start = [&](Parameters... parameters) {
    void* addresses[] = {static_cast<void*>(__builtin_addressof(parameters))..., nullptr};
    return cudaLaunchKernelExC(&config, reinterpret_cast<const void*>(kernel), addresses);
  };
  return detail::reported(start(arguments...));
}

#endif

/// The same grid as a guest: one that can join multiprocessors which another kernel keeps at a carve-out of
/// `kilobytes` or more. A grid that would then need a second wave asks for the room of one wave, and stays as it is if
/// that is more than `most_guest_kilobytes`.
///
/// The driver starts a block only where the carve-out has room for as many blocks as could be resident. So the blocks
/// get more threads, until the registers allow few enough of them. Those threads leave at once, which takes no time
/// that can be measured.
inline launch_shape as_guest(launch_shape shape, const kernel_properties& properties, int kilobytes) {
  const int block_bytes = shape.shared_bytes + properties.static_shared_bytes + reserved_shared_bytes;
  const auto blocks_in = [&](int room_kilobytes) { return larger(room_kilobytes * 1024 / block_bytes, 1); };
  const auto one_wave = divide_up<std::int64_t>(shape.blocks, properties.multiprocessors);
  if (one_wave > blocks_in(most_guest_kilobytes)) return shape;
  const int blocks_each = larger(blocks_in(kilobytes), static_cast<int>(one_wave));
  const int enough_threads = (properties.resident_warps / (blocks_each + 1) + 1) * warp_threads;
  shape.threads = larger<unsigned>(shape.threads.x, smaller(enough_threads, properties.most_threads));
  shape.limit = {};  // A kernel that names a carve-out cannot join a multiprocessor that has another.
  return shape;
}

/// Launches a kernel that has `CUB_EXT_PADDED_BOUNDS`, `as_guest` if it is small.
template <class... Parameters, class... Arguments>
cudaError_t launch_padded(void (*kernel)(Parameters...), const launch_shape& shape, int kilobytes,
                          const Arguments&... arguments) {
  kernel_properties properties{};
  CUB_EXT_TRY(detail::describe(kernel, shape, properties));
  return detail::launch(kernel, detail::as_guest(shape, properties, kilobytes), arguments...);
}

/// Takes from the `device` the shared memory that a kernel has before its launch, because a user's function declares
/// it.
template <class... Parameters>
cudaError_t leave_room_for(void (*kernel)(Parameters...), device_properties& device) {
  kernel_properties properties{};
  CUB_EXT_TRY(detail::describe(kernel, {1, warp_threads}, properties));
  device.shared_bytes -= properties.static_shared_bytes;
  return cudaSuccess;
}

CUB_EXT_DETAIL_END
