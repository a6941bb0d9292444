// Gives a public call its forms, so that it states its arguments once.
#pragma once

#include <cub_ext/core/operators.cuh>
#include <cub_ext/runtime/storage_layout.cuh>

#define CUB_EXT_UNPACK(...) __VA_ARGS__

/// Defines `Name(d_temp_storage, temp_storage_bytes, parameters..., stream)` as the expression that comes last, in
/// which `call` is a `call_context`.
///
/// With a null `d_temp_storage`, a call only sets `temp_storage_bytes`. Otherwise it enqueues its work on `stream` and
/// returns without waiting. A negative size or too little storage gives `cudaErrorInvalidValue` before any launch.
#define CUB_EXT_CALL(Name, types, parameters, ...)                                                    \
  template <CUB_EXT_UNPACK types>                                                                     \
  CUB_EXT_ABI_TAG static cudaError_t Name(void* d_temp_storage, std::size_t& temp_storage_bytes,      \
                                          CUB_EXT_UNPACK parameters, cudaStream_t stream = nullptr) { \
    const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};                      \
    return __VA_ARGS__;                                                                               \
  }
