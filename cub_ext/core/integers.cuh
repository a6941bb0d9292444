// Arithmetic on counts, sizes and alignments.
#pragma once

#include <cub_ext/core/config.cuh>

namespace cub_ext::detail {

inline constexpr int warp_threads = 32;
inline constexpr unsigned all_lanes = 0xffffffffU;

/// The widest access of one thread, and the alignment that bulk copies need.
inline constexpr int vector_bytes = 16;

template <class T>
inline constexpr int bytes_of = static_cast<int>(sizeof(T));

template <class T>
CUB_EXT_HOST_DEVICE constexpr T smaller(T a, T b) {
  static_assert(std::is_arithmetic_v<T>);
  return b < a ? b : a;
}

template <class T>
CUB_EXT_HOST_DEVICE constexpr T larger(T a, T b) {
  static_assert(std::is_arithmetic_v<T>);
  return a < b ? b : a;
}

template <class T>
CUB_EXT_HOST_DEVICE constexpr T clamp(T value, T low, T high) {
  return smaller(larger(value, low), high);
}

/// For a dividend that is not negative. Cannot overflow.
template <class T>
CUB_EXT_HOST_DEVICE constexpr T divide_up(T dividend, T divisor) {
  return dividend / divisor + (dividend % divisor != 0 ? 1 : 0);
}

template <class T>
CUB_EXT_HOST_DEVICE constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

CUB_EXT_HOST_DEVICE constexpr bool is_power_of_two(int number) { return number > 0 && (number & (number - 1)) == 0; }

/// How many bits a number that is not negative has. Those below 2^n have at most n.
CUB_EXT_HOST_DEVICE constexpr int bit_width(std::int64_t number) {
  int bits = 0;
  while (number >> bits > 0) ++bits;
  return bits;
}

/// The widest access, at most a vector, that divides `bytes`.
CUB_EXT_HOST_DEVICE constexpr int access_width(int bytes) { return smaller(bytes & -bytes, vector_bytes); }

/// How many bytes `pointer` lies past a vector boundary.
CUB_EXT_HOST_DEVICE int misalignment(const void* pointer) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(pointer) % vector_bytes);
}

template <std::size_t Bytes>
using unsigned_of = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t, std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

/// The type of an atomic that can hold a `T`.
template <class T>
using atomic_word = std::conditional_t<sizeof(T) <= 4, unsigned, unsigned long long>;

}  // namespace cub_ext::detail
