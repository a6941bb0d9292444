// Batched copies of records and strings, which lie anywhere in the input and follow each other in the output.
#include <cub/device/device_memcpy.cuh>

#include <cub_ext/device/device_memcpy.cuh>

#include "../support/lengths.cuh"
#include "sizes.cuh"

namespace {

using namespace bench;

/// Each source starts at a multiple of `alignment`.
void copy(const std::string& name, const segment_list& list, int alignment) {
  const buffer<char> in(2 * std::int64_t{list.items}, uniform<char>{100});
  const buffer<char> out(list.items);
  const uniform<int> place{list.items + 1ULL};
  const buffer<char*> inputs(list.count, [=, bytes = in.data()]
                             __device__(std::int64_t index) { return bytes + (place(index) & -alignment); });
  const buffer<char*> outputs(list.count, [bytes = out.data(), offsets = list.offsets.data()]
                              __device__(std::int64_t index) { return bytes + offsets[index]; });
  sweep("batched copy/" + name + "/aligned to " + std::to_string(alignment), list.items,
        OURS_AND_CUB(DeviceMemcpy::Batched, inputs.data(), outputs.data(), list.lengths.data(), list.count), {out});
}

void rows(int bytes) {
  for (const int length : {8, 24, 32, 48, 64, 256, 4096, 100000}) {
    if (length > bytes) continue;
    const int count = bytes / length;
    for (const int alignment : {1, 8})
      copy(std::to_string(length) + " bytes", segment_list(count, one_length{length}), alignment);
    copy("mean " + std::to_string(length), segment_list(count, around{1ULL * length}), 1);
  }
}

}  // namespace

void bench::run_all() {
  for (const int bytes : {100, 100000, 3000000, 40000000, 100000000}) rows(bytes);
  print_worst_rows();
}
