// The simulator's side of cub_ext/runtime/launch.cuh, which includes this file inside its namespace.
#pragma once

/// Tests may change this to ask for the storage on another device.
inline thread_local device_properties simulated_device{2, max_shared_bytes};

inline cudaError_t describe(device_properties& properties) {
  properties = simulated_device;
  return cudaSuccess;
}

template <class... Parameters>
cudaError_t describe(void (* /*kernel*/)(Parameters...), const launch_shape& shape, kernel_properties& properties) {
  properties = {};
  properties.resident_blocks = simulator::current_schedule().resident_blocks;
  properties.multiprocessors = simulated_device.multiprocessors;
  properties.resident_warps = 32;
  properties.most_threads = static_cast<int>(shape.threads.x) + warp_threads;  // One warp is enough to test padding.
  return cudaSuccess;
}

template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), const launch_shape& shape, const Arguments&... arguments) {
  if (shape.blocks > max_grid_blocks || shape.shared_bytes > max_shared_bytes) return cudaErrorInvalidValue;
  return simulator::launch_grid(static_cast<unsigned>(shape.blocks), shape.threads, shape.shared_bytes, shape.stream,
                                [=] { kernel(arguments...); });
}
