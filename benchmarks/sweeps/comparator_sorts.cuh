// Sorts by a comparator of every kind of key.
#pragma once

#include <cub/device/device_merge_sort.cuh>

#include <cub_ext/device/device_merge_sort.cuh>

#include "../support/sort_keys.cuh"
#include "key_kinds.cuh"

namespace bench {

inline constexpr int compared_sizes[] = {1000, 4000, 8000, 30000, 130000, 140000, 400000, 1000000, 4500000, 20000000};

template <class Key, class Less>
void sweep_comparator(const std::string& comparator, Less less) {
  for (const int size : compared_sizes) {
    for_each_kind<Key>("compare/" + comparator + "/" + std::to_string(size) + "/", size, [&](auto name, auto make_key) {
      const unsorted<Key> data(size, false, make_key);
      data.measure(name,
                   OURS_AND_CUB(DeviceMergeSort::StableSortKeysCopy, data.in.data(), data.out.data(), size, less));
    });
  }
}

struct by_column {
  const unsigned* column;
  __host__ __device__ bool operator()(unsigned a, unsigned b) const { return column[a] < column[b]; }
};

/// Row numbers, by a column that has each kind of key.
inline void sweep_rows_by_column() {
  for (const int size : compared_sizes) {
    for_each_kind<unsigned>("compare/rows/" + std::to_string(size) + "/", size, [&](auto name, auto make_key) {
      const buffer<unsigned> column(size, make_key);
      const unsorted<unsigned> rows(size, false, position{});
      rows.measure(name, OURS_AND_CUB(DeviceMergeSort::StableSortKeysCopy, rows.in.data(), rows.out.data(), size,
                                      by_column{column.data()}));
    });
  }
}

}  // namespace bench
