// The functions that both a benchmark and the sweep of its call pass.
#pragma once

#include "columns.cuh"

namespace bench {

using scored = thrust::tuple<float, int>;

struct best_score {
  __host__ __device__ scored operator()(const scored& a, const scored& b) const {
    using thrust::get;
    return get<0>(b) > get<0>(a) || (get<0>(b) == get<0>(a) && get<1>(b) < get<1>(a)) ? b : a;
  }
};

struct gradient {
  double first, second;
  __host__ __device__ gradient operator+(const gradient& other) const {
    return {first + other.first, second + other.second};
  }
};

struct widen_gradient {
  __host__ __device__ gradient operator()(float2 pair) const { return {pair.x, pair.y}; }
};

/// An entry of a sparse matrix, times its entry of a vector.
struct product {
  const float *entries, *vector;
  const int* columns;
  __host__ __device__ float operator()(int index) const { return entries[index] * vector[columns[index]]; }
};

struct is_valid {
  const unsigned* mask;
  __host__ __device__ bool operator()(int row) const { return (mask[row / 32] >> row % 32 & 1) != 0; }
};

/// Compares rows of two columns, of which the second has nulls. These equal each other.
struct rows_equal {
  column_equal first, second;
  is_valid valid;

  __host__ __device__ bool operator()(int a, int b) const {
    return first(a, b) && valid(a) == valid(b) && (!valid(a) || second(a, b));
  }
};

}  // namespace bench
