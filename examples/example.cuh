// What the examples' `main` functions share.
#pragma once

#include <cuda_runtime_api.h>
#include <thrust/device_vector.h>

#include <cstdio>
#include <exception>
#include <vector>

namespace example {

template <class T>
std::vector<T> to_host(const thrust::device_vector<T>& items, std::size_t count) {
  std::vector<T> copy(count);
  thrust::copy_n(items.begin(), count, copy.begin());
  return copy;
}

template <class T>
std::vector<T> to_host(const thrust::device_vector<T>& items) {
  return to_host(items, items.size());
}

/// Runs `agrees`, which says whether the answer is the CPU's, and returns the program's exit code.
template <class Check>
int run(Check agrees) try {
#ifdef __CUDACC__
  cudaDeviceProp device{};
  if (cudaGetDeviceProperties(&device, 0) != cudaSuccess) {
    std::puts("Skipped: this program needs a GPU, and there is none.");
    return 77;
  }
  std::printf("Running on the GPU: %s\n", device.name);
#else
  std::puts("Running the kernels on the CPU simulator.");
#endif
  const bool same = agrees();
  std::puts(same ? "The results agree with the CPU's." : "The results DIFFER from the CPU's.");
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

}  // namespace example
