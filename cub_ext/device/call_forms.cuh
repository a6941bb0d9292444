// Gives a public call its forms, so that it states its arguments once.
#pragma once

#include <cub_ext/core/sizes.cuh>
#include <cub_ext/device/environment.cuh>

#define CUB_EXT_UNPACK(...) __VA_ARGS__

/// Defines two forms of `Name` as the expression that comes last, in which `call` is a `call_context`.
///
///     Name(d_temp_storage, temp_storage_bytes, parameters..., env = {})
///     Name(parameters..., env = {})
///
/// With a null `d_temp_storage`, the first only sets `temp_storage_bytes`. The second takes its storage from the memory
/// resource in `env`, or from our pool. Both enqueue their work on the stream in `env`, and return without waiting. A
/// negative size or too little storage gives `cudaErrorInvalidValue` before any launch.
///
/// `types` must tell the forms apart: as a rule they end with `if_size<Size, Second>`, where `Second` is the type of
/// the second parameter, since the first form has a size there.
#define CUB_EXT_CALL(Name, types, parameters, ...) CUB_EXT_CALL_(with_scratch, Name, types, parameters, __VA_ARGS__)

#define CUB_EXT_CALL_(run, Name, types, parameters, ...)                                                    \
  template <CUB_EXT_UNPACK types>                                                                           \
  CUB_EXT_ABI_TAG static cudaError_t Name(void* d_temp_storage, std::size_t& temp_storage_bytes,            \
                                          CUB_EXT_UNPACK parameters, const detail::environment& env = {}) { \
    const detail::call_context call{d_temp_storage, temp_storage_bytes, env.stream()};                      \
    return __VA_ARGS__;                                                                                     \
  }                                                                                                         \
  template <CUB_EXT_UNPACK types>                                                                           \
  CUB_EXT_ABI_TAG static cudaError_t Name(CUB_EXT_UNPACK parameters, const detail::environment& env = {}) { \
    return env.run([&](detail::call_context call) { return __VA_ARGS__; });                                 \
  }
