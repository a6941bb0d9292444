// An output iterator that has no value type and cannot be read. It calls `write(index, value)`.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace test {

template <class Write>
struct write_only {
  using value_type = void;

  struct place {
    Write write;
    std::ptrdiff_t index;

    template <class T>
    __device__ place& operator=(const T& value) {
      write(index, value);
      return *this;
    }
  };

  Write write;
  std::ptrdiff_t first = 0;

  __host__ __device__ place operator*() const { return {write, first}; }
  __host__ __device__ place operator[](std::ptrdiff_t index) const { return {write, first + index}; }
  __host__ __device__ write_only operator+(std::ptrdiff_t step) const { return {write, first + step}; }
};

}  // namespace test
