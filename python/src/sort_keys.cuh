#pragma once

#include <cub_ext/device/device_radix_sort.cuh>
#include <cub_ext/device/device_segmented_sort.cuh>

#include "masked_rows.cuh"
#include "storage.hpp"
#include "typed.hpp"

namespace cub_ext_python {

template <class Key>
void sort_keys(const context& where, const Key* in, Key* out, std::int64_t* positions, std::int64_t rows,
               std::int64_t length, bool descending) {
  using whole = cub_ext::DeviceRadixSort;
  using by_rows = cub_ext::DeviceSegmentedSort;
  constexpr int bits = 8 * sizeof(Key);
  cudaStream_t stream = where.stream;
  if (rows > 1 && positions != nullptr) {
    const auto arg_sort_rows = [&](auto count) {
      with_storage(where, [&](void* storage, std::size_t& bytes) {
        return descending ? by_rows::ArgSortDescending(storage, bytes, in, out, positions, count, length, stream)
                          : by_rows::ArgSort(storage, bytes, in, out, positions, count, length, stream);
      });
    };
    if (!may_be_masked(rows, length)) return arg_sort_rows(rows);
    return sort_if_masked(where, in, out, positions, rows, length, descending, arg_sort_rows);
  }
  with_storage(where, [&](void* storage, std::size_t& bytes) {
    if (rows == 1 && positions == nullptr) {
      return descending ? whole::SortKeysDescending(storage, bytes, in, out, length, 0, bits, stream)
                        : whole::SortKeys(storage, bytes, in, out, length, 0, bits, stream);
    }
    if (rows == 1) {
      return descending ? whole::ArgSortDescending(storage, bytes, in, out, positions, length, 0, bits, stream)
                        : whole::ArgSort(storage, bytes, in, out, positions, length, 0, bits, stream);
    }
    return descending ? by_rows::SortKeysDescending(storage, bytes, in, out, rows, length, stream)
                      : by_rows::SortKeys(storage, bytes, in, out, rows, length, stream);
  });
}

}  // namespace cub_ext_python
