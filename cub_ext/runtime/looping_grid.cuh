// The launch of a kernel whose blocks loop over their work, so that any number of them will do.
#pragma once

#include <cub_ext/runtime/launch.cuh>

CUB_EXT_DETAIL_BEGIN

struct looping_grid {
  int blocks = 0;
  int threads = 0;
  int shared_bytes = 0;
  int most_shared_bytes = shared_bytes;
  launch_order order = launch_order::beside_previous;

  /// The launch on `stream`, for work that has use for at most `most_blocks`.
  launch_shape on(cudaStream_t stream, std::int64_t most_blocks = INT_MAX) const {
    return {clamp<std::int64_t>(most_blocks, 1, blocks),
            static_cast<unsigned>(threads),
            shared_bytes,
            stream,
            order,
            {},
            most_shared_bytes};
  }
};

/// The most shared memory for each of so many `blocks` on one multiprocessor.
inline int shared_bytes_of_one(const device_properties& device, int blocks) {
  return (device.shared_bytes + reserved_shared_bytes) / blocks - reserved_shared_bytes;
}

CUB_EXT_DETAIL_END
