// How errors of the CUDA runtime reach the caller.
#pragma once

#include <cub_ext/util/basics.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

/// Takes a status of the runtime that we pass on or deal with, so that nobody finds it again in `cudaGetLastError`.
inline cudaError_t reported(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
  return status;
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
