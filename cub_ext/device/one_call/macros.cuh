// How the one-call API passes its arguments on, with their names for its errors. one_call.cuh undefines these.
#pragma once

#include <cub_ext/device/one_call_arguments.cuh>

#define CUB_EXT_HOLDING(argument, needed) detail::start_of(argument, needed, name, #argument)
#define CUB_EXT_AS_LONG_AS(argument, input) CUB_EXT_HOLDING(argument, detail::capacity_of(input))
#define CUB_EXT_KEYS(keys) detail::start_of(keys), detail::size_of(keys)
#define CUB_EXT_PAIRS(keys, values) detail::start_of(keys), CUB_EXT_AS_LONG_AS(values, keys), detail::size_of(keys)
#define CUB_EXT_ONE_CALL(function, ...)                                                                                \
  detail::call_with_scratch(where, where.stream(), __func__, [&, name = __func__](void* storage, std::size_t& bytes) { \
    return function(storage, bytes, __VA_ARGS__, where.stream());                                                      \
  })
/// For a call that has no `Device*` form, and whose input is named `keys`.
#define CUB_EXT_ONE_DISPATCH(function, ...)                                                                            \
  detail::call_with_scratch(where, where.stream(), __func__, [&, name = __func__](void* storage, std::size_t& bytes) { \
    const detail::traced_call trace(storage != nullptr, name, detail::size_of(keys));                                  \
    return function(detail::call_context{storage, bytes, where.stream()}, __VA_ARGS__);                                \
  })
