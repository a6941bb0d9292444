// The GPU's side of the seam, on the host. Include seam.cuh instead.
#pragma once

#include <cuda_runtime.h>

#include <forward_list>

#include <cub_ext/util/basics.cuh>

namespace cub_ext::detail {

inline cudaError_t allow_shared_bytes(const void* kernel, int shared_bytes) {
  constexpr int allowed_by_default = 48 * 1024;
  if (shared_bytes <= allowed_by_default) return cudaSuccess;
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
}

struct known_kernel {
  const void* kernel;
  int device;
  kernel_facts facts;
};

/// Asks the runtime once per kernel, device and host thread, so a kernel must always come with the same shape.
///
/// Each signature has a list of its own, which is therefore short. A `std::map` would add 5% to the compile time.
template <class... Parameters>
cudaError_t describe(void (*function)(Parameters...), int threads, int shared_bytes, kernel_facts& facts) {
  thread_local std::forward_list<known_kernel> known;
  const auto* const kernel = reinterpret_cast<const void*>(function);
  int device = 0;
  CUB_EXT_TRY(cudaGetDevice(&device));
  for (const known_kernel& entry : known) {
    if (entry.kernel != kernel || entry.device != device) continue;
    facts = entry.facts;
    return cudaSuccess;
  }
  cudaFuncAttributes attributes{};
  int multiprocessors = 0;
  int blocks_each = 0;
  int cooperative = 0;
  CUB_EXT_TRY(cudaFuncGetAttributes(&attributes, kernel));
  CUB_EXT_TRY(allow_shared_bytes(kernel, shared_bytes));
  CUB_EXT_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel, threads, shared_bytes));
  CUB_EXT_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  CUB_EXT_TRY(cudaDeviceGetAttribute(&cooperative, cudaDevAttrCooperativeLaunch, device));
  facts = {multiprocessors * blocks_each, cooperative != 0, attributes.ptxVersion >= 90};
  known.push_front({kernel, device, facts});
  return cudaSuccess;
}

/// @pre `all_at_once` is used only where the kernel's facts allow it.
template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), launch_shape shape, const Arguments&... arguments) {
  if (shape.blocks > max_grid_blocks) return cudaErrorInvalidValue;
  if (shape.order == launch_order::beside_previous) {
    kernel_facts facts{};
    CUB_EXT_TRY(describe(kernel, static_cast<int>(shape.threads.x), shape.shared_bytes, facts));
    if (!facts.can_overlap) shape.order = launch_order::after_previous;
  }
  CUB_EXT_TRY(allow_shared_bytes(reinterpret_cast<const void*>(kernel), shape.shared_bytes));
  cudaLaunchAttribute attribute{};
  if (shape.order == launch_order::all_at_once) {
    attribute.id = cudaLaunchAttributeCooperative;
    attribute.val.cooperative = 1;
  } else {
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = 1;
  }
  const cudaLaunchConfig_t config{dim3(static_cast<unsigned>(shape.blocks)),
                                  shape.threads,
                                  static_cast<std::size_t>(shape.shared_bytes),
                                  shape.stream,
                                  &attribute,
                                  shape.order == launch_order::after_previous ? 0U : 1U};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

}  // namespace cub_ext::detail
