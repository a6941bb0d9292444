// Stock Thrust at its best, as the peer of calls that CUB lacks: its scratch comes from a pool, not from `cudaMalloc`.
#pragma once

#include <thrust/execution_policy.h>

#include "harness.cuh"

namespace bench {

struct pool_allocator {
  using value_type = char;

  static char* allocate(std::size_t bytes) {
    char* memory = nullptr;
    check(cudaMallocAsync(&memory, bytes, nullptr));
    return memory;
  }
  static void deallocate(char* memory, std::size_t /*bytes*/) { check(cudaFreeAsync(memory, nullptr)); }
};

inline auto warm_thrust() { return thrust::cuda::par_nosync(pool_allocator{}); }

}  // namespace bench
