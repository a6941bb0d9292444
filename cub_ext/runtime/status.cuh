// How errors of the CUDA runtime reach the caller.
#pragma once

#include <cub_ext/core/config.cuh>

/// Returns from the enclosing function with the status of the call, unless that is `cudaSuccess`.
#define CUB_EXT_TRY(...)                                                                                        \
  do {                                                                                                          \
    if (const cudaError_t cub_ext_status = (__VA_ARGS__); cub_ext_status != cudaSuccess) return cub_ext_status; \
  } while (false)

CUB_EXT_DETAIL_BEGIN

/// Takes a status of the runtime that we pass on or deal with, so that nobody finds it again in `cudaGetLastError`.
inline cudaError_t reported(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
  return status;
}

CUB_EXT_DETAIL_END
