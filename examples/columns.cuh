// Columns on the device, and random ones made there.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace example {

template <class T>
using column = thrust::device_vector<T>;

template <class T>
T* raw(column<T>& items) {
  return items.data().get();
}
template <class T>
const T* raw(const column<T>& items) {
  return items.data().get();
}

/// Reads an item of 4 or 8 bytes that the running kernel does not write. The compiler may then start the reads of a
/// thread's later calls before the writes of its earlier ones.
template <class T>
__device__ T read_only(const T* item) {
#ifdef __CUDA_ARCH__
  using word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static_assert(sizeof(T) == sizeof(word) && alignof(T) == alignof(word));
  const word bits = __ldg(reinterpret_cast<const word*>(item));
  T copy;
  memcpy(&copy, &bits, sizeof copy);
  return copy;
#else
  return *item;
#endif
}

/// Item i is `make(i)`.
template <class Make>
auto tabulated(int size, Make make) {
  column<decltype(make(0))> items(size);
  thrust::tabulate(items.begin(), items.end(), make);
  return items;
}

/// For each index, a whole number from 0 to `limit - 1`.
struct random_below {
  int limit;
  std::uint64_t seed;

  __host__ __device__ int operator()(std::int64_t index) const {
    std::uint64_t bits = (index + (seed << 32)) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return static_cast<int>((bits ^ bits >> 31) % limit);
  }
};

/// How many bits the numbers below `limit` need.
constexpr int bits_below(int limit) { return limit <= 1 ? 0 : 1 + bits_below(limit - limit / 2); }

}  // namespace example
