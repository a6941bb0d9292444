// Reads and writes the bits of an item whose type is known only at run time. `Word` is the unsigned integer of its
// size.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include <cub_ext/core/uninitialized.cuh>

#include "arrays.hpp"

namespace cub_ext_python {

using cub_ext::detail::from_bytes;

template <class T>
CUB_EXT_HOST_DEVICE T value_as(const number& value) {
  if (value.held == number::kind::signed_integer) return static_cast<T>(static_cast<std::int64_t>(value.integer));
  if (value.held == number::kind::unsigned_integer) return static_cast<T>(value.integer);
  if constexpr (std::is_unsigned_v<T>) {
    if (value.real < 0) return static_cast<T>(static_cast<std::int64_t>(value.real));
  }
  return static_cast<T>(value.real);
}

template <class Word>
CUB_EXT_HOST_DEVICE number read_number(Word bits, dtype type) {
  if constexpr (sizeof(Word) == 1) {
    if (type == dtype::boolean) return unsigned_number(bits != 0 ? 1 : 0);
  } else if constexpr (sizeof(Word) == 2) {
    if (type == dtype::float16) return floating_number(__half2float(from_bytes<__half>(&bits)));
    if (type == dtype::bfloat16) return floating_number(__bfloat162float(from_bytes<__nv_bfloat16>(&bits)));
  } else if constexpr (sizeof(Word) == 4) {
    if (type == dtype::float32) return floating_number(from_bytes<float>(&bits));
  } else {
    if (type == dtype::float64) return floating_number(from_bytes<double>(&bits));
  }
  return is_signed_integer(type) ? signed_number(static_cast<std::make_signed_t<Word>>(bits)) : unsigned_number(bits);
}

template <class Word>
CUB_EXT_HOST_DEVICE Word bits_of(const number& value, dtype type) {
  if constexpr (sizeof(Word) == 1) {
    if (type == dtype::boolean) return value.integer != 0 || value.real != 0 ? 1 : 0;
  } else if constexpr (sizeof(Word) == 2) {
    if (type == dtype::float16) return __half_as_ushort(__double2half(value_as<double>(value)));
    if (type == dtype::bfloat16) return __bfloat16_as_ushort(__double2bfloat16(value_as<double>(value)));
  } else if constexpr (sizeof(Word) == 4) {
    const auto real = value_as<float>(value);
    if (type == dtype::float32) return from_bytes<Word>(&real);
  } else {
    const auto real = value_as<double>(value);
    if (type == dtype::float64) return from_bytes<Word>(&real);
  }
  return static_cast<Word>(value_as<std::uint64_t>(value));
}

template <class T>
CUB_EXT_HOST_DEVICE bool is_nan([[maybe_unused]] T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value != value;  // NOLINT(misc-redundant-expression)
  } else {
    return false;
  }
}

}  // namespace cub_ext_python
