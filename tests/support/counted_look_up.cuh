// A function that shows how often a call asks for each item.
#pragma once

#include <cuda_runtime_api.h>

namespace test {

/// Adds one to an item's count of reads, and gives its value.
template <class T>
struct counted_look_up {
  const T* values;
  unsigned* reads;

  __device__ T operator()(int row) const {
    atomicAdd(reads + row, 1U);
    return values[row];
  }
};

}  // namespace test
