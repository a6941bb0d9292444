// Sorts of pairs with `float` keys in segments. The peer is the faster of CUB's two classes.
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include <cub_ext/device/device_segmented_sort.cuh>

#include "support/lengths.cuh"
#include "support/sort_keys.cuh"

namespace {

using namespace bench;

constexpr int items = 1 << 26;

template <class Length>
void sort(const std::string& row, int segments, Length length, keys shape = keys::normal) {
  const std::string name = "segmented sort/" + row;
  if (!wanted(name)) return;
  const segment_list list(segments, length);
  const unsorted<float> data(list.items, true, shape);
  const float* const in = data.in.data();
  const unsigned* const values = data.values_in.data();
  const int* const begins = list.offsets.data();
  data.measure(name,
               OURS(DeviceSegmentedSort::StableSortPairsDescending, in, data.out.data(), values, data.values_out.data(),
                    list.items, segments, begins, begins + 1),
               faster(CUB(DeviceSegmentedSort::StableSortPairsDescending, in, data.out.data(), values,
                          data.values_out.data(), list.items, segments, begins, begins + 1),
                      CUB(DeviceSegmentedRadixSort::SortPairsDescending, in, data.out.data(), values,
                          data.values_out.data(), list.items, segments, begins, begins + 1)));
}

}  // namespace

void bench::run_all() {
  for (const int mean : {2, 8, 15, 30, 100, 500, 4096, 131072})
    sort("mean " + std::to_string(mean), items / mean, around{1ULL * mean});
  sort("mean 4096, two values", items / 4096, around{4096}, keys::two_values);
  sort("mean 4096, ascending", items / 4096, around{4096}, keys::ascending);
  sort("power law", items / 14, power_law{});
  sort("mostly empty", items / 8, mostly_empty{{100}});
  sort("1000 segments of mean 20", 1000, around{20});
  sort("1 row of 151936 logits", 1, one_length{151936});
  sort("64 rows of 151936 logits", 64, one_length{151936});
}
