// An expansion as CUB's users write it.
#pragma once

#include <cub/device/device_for.cuh>
#include <cuda/functional>
#include <memory>

#include "inputs.cuh"

namespace bench {

/// Calls `visit(item, segment, rank)` in the faster of two ways: by a thread for each segment, or by a fill, a scatter
/// and a scan that give each item its segment.
template <class Visit>
call stock_expansion(const int* offsets, int segments, int items, Visit visit) {
  const auto owners = std::make_shared<buffer<int>>(items);
  int* const owner = owners->data();
  const auto mark = [=] __device__(int segment) {
    if (offsets[segment] < offsets[segment + 1]) owner[offsets[segment]] = segment;
  };
  const auto each_item = [=] __device__(int item) { visit(item, owner[item], item - offsets[owner[item]]); };
  const auto each_segment = [=] __device__(int segment) {
    const int first = offsets[segment];
    for (int item = first, end = offsets[segment + 1]; item < end; ++item) visit(item, segment, item - first);
  };
  const call spread = two_phase([=](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveScan(storage, bytes, owner, cuda::maximum<>{}, items);
  });
  const call by_items = [=] {
    check(cudaMemsetAsync(owners->data(), 0, items * sizeof(int)));
    check(cub::DeviceFor::Bulk(segments, mark));
    spread();
    check(cub::DeviceFor::Bulk(items, each_item));
  };
  return items / segments > 10 ? by_items
                               : faster(by_items, [=] { check(cub::DeviceFor::Bulk(segments, each_segment)); });
}

}  // namespace bench
