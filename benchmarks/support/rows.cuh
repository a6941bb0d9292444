// Rows of one length, as the iterator of pointers that a batched call takes.
#pragma once

#include "columns.cuh"

namespace bench {

template <class T>
struct row_start {
  T* items;
  int pitch;
  __host__ __device__ T* operator()(int row) const { return items + std::int64_t{row} * pitch; }
};

template <class T>
auto rows_of(T* items, int pitch) {
  return thrust::make_transform_iterator(row_numbers, row_start<T>{items, pitch});
}

}  // namespace bench
