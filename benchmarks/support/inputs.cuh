// The inputs and the shorthand that the benchmarks share.
#pragma once

#include <cub/device/device_scan.cuh>
#include <string>

#include "harness.cuh"

/// The call `library::Class::Function(storage, bytes, ...)` in our namespace and in CUB's, for a row.
#define OURS(function, ...) \
  bench::two_phase([&](void* storage, std::size_t& bytes) { return cub_ext::function(storage, bytes, __VA_ARGS__); })
#define CUB(function, ...) \
  bench::two_phase([&](void* storage, std::size_t& bytes) { return cub::function(storage, bytes, __VA_ARGS__); })
#define OURS_AND_CUB(...) OURS(__VA_ARGS__), CUB(__VA_ARGS__)

namespace bench {

/// Fewer of the items that are wider than 8 bytes, to save memory.
template <class T>
inline constexpr std::int64_t large_of = sizeof(T) <= 8 ? large : large / 2;

/// Whole numbers from 0 to `limit - 1`.
template <class T>
struct uniform {
  std::uint64_t limit;
  std::uint64_t seed = 0;

  __device__ T operator()(std::int64_t index) const {
    return static_cast<T>(static_cast<unsigned>(random_bits(index + (seed << 40)) % limit));
  }
};

/// 1 with the probability `1 / mean`, else 0. A mean of zero gives only zeros.
template <class T>
struct one_in {
  std::uint64_t mean;

  __device__ T operator()(std::int64_t index) const { return mean > 0 && random_bits(index) % mean == 0 ? 1 : 0; }
};

template <class T>
struct below {
  T limit;

  __host__ __device__ bool operator()(const T& item) const { return item < limit; }
};

/// Fills `items` with the running sum of `step(i)`.
template <class T, class Step>
void fill_sorted(const buffer<T>& items, Step step) {
  fill(items, step);
  CUB(DeviceScan::InclusiveSum, items.data(), items.size())();
}

/// The traffic of a call that moves `fixed` bytes, and `each` more for every unit of `count`.
inline auto counted(double fixed, double each, const buffer<std::int64_t>& count) {
  return [=, &count] { return fixed + each * static_cast<double>(count.front()); };
}

template <class Number>
auto exactly(Number bytes) {
  return [=] { return static_cast<double>(bytes); };
}

}  // namespace bench
