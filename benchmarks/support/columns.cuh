// Columns, and functions that read them through row numbers, as dataframe and graph libraries pass them.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

#include "inputs.cuh"

namespace bench {

/// Functions that look things up are slow, so these rows have fewer items. They still take several times L2.
inline constexpr int table_rows = (1 << 25) + 12345;

inline const thrust::counting_iterator<int> row_numbers(0);

template <int Count>
struct counters {
  unsigned of[Count];

  __host__ __device__ counters operator+(counters other) const {
    for (int index = 0; index < Count; ++index) other.of[index] += of[index];
    return other;
  }
};

struct own_index {
  __device__ int operator()(std::int64_t index) const { return static_cast<int>(index); }
};

/// Sorted, with random gaps and duplicates. Two seeds interleave at random.
struct rising {
  std::uint64_t seed;
  __device__ int operator()(std::int64_t index) const { return own_index{}(3 * index) + uniform<int>{4, seed}(index); }
};

/// Runs of equal keys, of random lengths with this mean.
struct runs_of {
  int mean;
  __device__ int operator()(std::int64_t index) const {
    return own_index{}(index / mean) + (index % mean >= uniform<int>{1ULL * mean}(index / mean) ? 1 : 0);
  }
};

struct column_equal {
  const int* column;
  __host__ __device__ bool operator()(int a, int b) const { return column[a] == column[b]; }
};

struct column_less {
  const int* column;
  __host__ __device__ bool operator()(int a, int b) const { return column[a] < column[b]; }
};

/// Orders the rows of a column of strings, laid out as in Apache Arrow.
struct string_less {
  const int* offsets;
  const char* letters;

  __host__ __device__ bool operator()(int a, int b) const {
    int left = offsets[a];
    int right = offsets[b];
    const int left_end = offsets[a + 1];
    const int right_end = offsets[b + 1];
    for (; left < left_end && right < right_end; ++left, ++right) {
      if (letters[left] != letters[right]) return letters[left] < letters[right];
    }
    return right < right_end;
  }
};

/// Calls `row(name, values)` with values through an index: from a 64 KB dictionary, and from a column no cache holds.
template <class Row>
void for_each_permutation(Row row) {
  for (const std::uint64_t size : {std::uint64_t{1} << 14, std::uint64_t{4} * table_rows}) {
    const buffer<int> values(static_cast<std::int64_t>(size), uniform<int>{100, 1});
    const buffer<int> indices(table_rows, uniform<int>{size, 2});
    row(size < table_rows ? "warm permutation" : "cold permutation",
        thrust::make_permutation_iterator(values.data(), indices.data()));
  }
}

}  // namespace bench
