// Segmented sorts of every kind of key, over many lengths. The peer is the faster of CUB's two classes.
#pragma once

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include <optional>

#include <cub_ext/device/device_segmented_radix_sort.cuh>

#include "../support/lengths.cuh"
#include "../support/sort_keys.cuh"
#include "key_kinds.cuh"

namespace bench {

/// Choosing the peer takes far longer than a row does, so the first kind of key decides for all.
template <class Key, bool HasValues>
void sweep_segments(const std::string& prefix, const segment_list& list) {
  std::optional<bool> radix_is_faster;
  for_each_kind<Key>(prefix, list.items, [&](auto name, auto make_key) {
    const unsorted<Key> data(list.items, HasValues, make_key);
    const auto measure = [&](const call& ours, const call& by_radix, const call& by_lengths) {
      if (!radix_is_faster) radix_is_faster = is_faster(by_radix, by_lengths);
      data.measure(name, ours, *radix_is_faster ? by_radix : by_lengths);
    };
    const Key* const in = data.in.data();
    Key* const out = data.out.data();
    const int* const begins = list.offsets.data();
    if constexpr (HasValues) {
      measure(OURS_AND_CUB(DeviceSegmentedRadixSort::SortPairs, in, out, data.values_in.data(), data.values_out.data(),
                           list.items, list.count, begins, begins + 1),
              CUB(DeviceSegmentedSort::StableSortPairs, in, out, data.values_in.data(), data.values_out.data(),
                  list.items, list.count, begins, begins + 1));
    } else {
      measure(OURS_AND_CUB(DeviceSegmentedRadixSort::SortKeys, in, out, list.items, list.count, begins, begins + 1),
              CUB(DeviceSegmentedSort::StableSortKeys, in, out, list.items, list.count, begins, begins + 1));
    }
  });
}

template <class Key, bool HasValues>
void sweep_segmented_sort(const std::string& type) {
  for (const int items : {250000, 8000000}) {
    const std::string prefix = "segments/" + type + "/" + std::to_string(items) + "/";
    const auto sweep = [&](const std::string& lengths, int mean, auto length) {
      sweep_segments<Key, HasValues>(prefix + lengths + "/", segment_list(items / mean, length));
    };
    for (const int length : {2, 5, 16, 17, 32, 64, 128, 260, 520, 1500, 4096, 6000, 32000})
      sweep("all " + std::to_string(length), length, one_length{length});
    for (const int mean : {10, 100, 1000}) sweep("mean " + std::to_string(mean), mean, around{1ULL * mean});
    sweep("power law", 14, power_law{});
    sweep("mostly empty", 2, mostly_empty{{200}});
  }
}

}  // namespace bench
