// An endless input of one value. No constant iterator is both present and not deprecated in every supported CCCL.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstdint>

namespace test {

template <class T>
struct always {
  T value;
  __host__ __device__ T operator()(std::int64_t /*index*/) const { return value; }
};

template <class T>
auto repeated(T value) {
  return thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0), always<T>{value});
}

}  // namespace test
