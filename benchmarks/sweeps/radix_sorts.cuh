// Radix sorts of every kind of key, at sizes on both sides of each change of route, ours or CUB's.
#pragma once

#include <cub/device/device_radix_sort.cuh>

#include <cub_ext/device/device_radix_sort.cuh>

#include "../support/sort_keys.cuh"
#include "key_kinds.cuh"

namespace bench {

inline constexpr int swept_sizes[] = {300,    1000,    2200,    4000,    5000,    9000,    12000,    30000,   100000,
                                      400000, 1000000, 1400000, 2500000, 5000000, 8400000, 20000000, 34000000};

template <class Key, bool HasValues>
void sweep_radix_sort(const std::string& type, int end_bit = 8 * sizeof(Key)) {
  for (const int size : swept_sizes) {
    for_each_kind<Key>("radix/" + type + "/" + std::to_string(size) + "/", size, [&](auto name, auto make_key) {
      const unsorted<Key> data(size, HasValues, make_key);
      if constexpr (HasValues) {
        data.measure(name, OURS_AND_CUB(DeviceRadixSort::SortPairs, data.in.data(), data.out.data(),
                                        data.values_in.data(), data.values_out.data(), size, 0, end_bit));
      } else {
        data.measure(name, OURS_AND_CUB(DeviceRadixSort::SortKeys, data.in.data(), data.out.data(), size, 0, end_bit));
      }
    });
  }
}

}  // namespace bench
