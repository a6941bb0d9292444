// Adds two sparse matrices in coordinate form, in one call.
#pragma once

#include <thrust/device_vector.h>

#include <random>
#include <vector>

#include <cub_ext/cub_ext.cuh>

namespace sparse {

/// Entries in row-major order. A place is `row << 32 | column`.
template <template <class...> class Array>
struct matrix {
  Array<std::uint64_t> places;
  Array<float> values;
};

/// A banded matrix, in which one in four of the 128 places from the diagonal on has an entry.
inline matrix<std::vector> random_matrix(std::uint64_t rows, unsigned seed) {
  std::mt19937 random(seed);
  matrix<std::vector> made;
  for (std::uint64_t row = 0; row < rows; ++row) {
    for (std::uint64_t column = row; column < row + 128; ++column) {
      if (random() % 4 != 0) continue;
      made.places.push_back(row << 32 | column);
      made.values.push_back(static_cast<float>(random() % 1000) / 8);
    }
  }
  return made;
}

using device_matrix = matrix<thrust::device_vector>;

inline device_matrix upload(const matrix<std::vector>& on_host) { return {on_host.places, on_host.values}; }

inline device_matrix room_for_sum(const device_matrix& a, const device_matrix& b) {
  const std::size_t most = a.places.size() + b.places.size();
  return {thrust::device_vector<std::uint64_t>(most), thrust::device_vector<float>(most)};
}

inline void add(const device_matrix& a, const device_matrix& b, device_matrix& sum,
                thrust::device_vector<int>& entries) {
  cub_ext::set_union_by_key(a.places, a.values, b.places, b.values, sum.places, sum.values, entries,
                            cuda::std::less<>{}, cuda::std::plus<>{});
}

}  // namespace sparse
