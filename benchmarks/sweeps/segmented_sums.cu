// Sums of segments with offsets, from a few items each to very many.
#include <cub/device/device_segmented_reduce.cuh>

#include <cub_ext/device/device_segmented_reduce.cuh>

#include "../support/lengths.cuh"
#include "sizes.cuh"

namespace {

using namespace bench;

template <class T>
void sum(const std::string& name, const segment_list& list) {
  const buffer<T> in(list.items, uniform<T>{4});
  const buffer<T> out(list.count);
  const int* const offsets = list.offsets.data();
  sweep("segmented sum/" + name, list.items,
        OURS_AND_CUB(DeviceSegmentedReduce::Sum, in.data(), out.data(), list.count, offsets, offsets + 1), {out});
}

void rows(int size) {
  for (const int length : {30, 300, 2500, 10000, 40000, 300000}) {
    if (length > size) continue;
    const segment_list equal(size / length, one_length{length});
    sum<unsigned>("u32/" + std::to_string(length) + " each", equal);
    sum<float>("f32/" + std::to_string(length) + " each", equal);
    sum<float>("f32/mean " + std::to_string(length), segment_list(size / length, around{1ULL * length}));
  }
}

}  // namespace

void bench::run_all() {
  for (const int size : {100, 10000, 300000, 3000000, 10000000, 40000000, 100000000}) rows(size);
  print_worst_rows();
}
