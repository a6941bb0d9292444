// What the programs of this folder share. They use nothing of the project but what release 0.1 made public, and they
// never change: a later release must build and pass them as they are.
#pragma once

#include <cuda_runtime_api.h>
#include <thrust/device_vector.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <vector>

#define EXPECT(...) released::expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)

namespace released {

using ints = thrust::device_vector<int>;

inline void expect(bool holds, const char* what, int line) {
  if (holds) return;
  std::fprintf(stderr, "Line %d does not hold: %s\n", line, what);
  std::exit(1);
}

template <class T>
T* raw(thrust::device_vector<T>& items) {
  return thrust::raw_pointer_cast(items.data());
}

template <class T>
bool starts_with(const thrust::device_vector<T>& items, const std::vector<T>& expected) {
  std::vector<T> found(items.size());
  thrust::copy(items.begin(), items.end(), found.begin());
  return expected.size() <= found.size() && std::equal(expected.begin(), expected.end(), found.begin());
}

struct is_odd {
  __host__ __device__ bool operator()(int item) const { return item % 2 == 1; }
};

struct is_two {
  __host__ __device__ bool operator()(int item) const { return item == 2; }
};

struct twice {
  __host__ __device__ int operator()(int item) const { return 2 * item; }
};

struct increment {
  __host__ __device__ void operator()(int& item) const { ++item; }
};

/// The arrays of one call, fresh each time. `a` and `b` are sorted.
struct arrays {
  ints a{1, 1, 2, 3, 3}, b{1, 3, 4, 4, 6}, values{5, 4, 9, 2, 9}, flags{0, 1, 0, 3, 1}, offsets{0, 2, 5};
  ints x = ints(10), y = ints(10), z = ints(10), count = ints(2);
  thrust::device_vector<std::int64_t> total = thrust::device_vector<std::int64_t>(1);
};

/// Runs `body`, and returns the program's exit code.
inline int run(void (*body)()) try {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess) {
    std::puts("Skipped: this program needs a GPU, and there is none.");
    return 77;
  }
  body();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

}  // namespace released
