// The k greatest floats. The peer is CUB's `DeviceTopK`, whose result is in no order, or without that class a sort.
#if __has_include(<cub/device/device_topk.cuh>)
#include <cub/device/device_topk.cuh>
#define CUB_SELECTS
#endif

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>

#include <cub_ext/device/device_batched_topk.cuh>
#include <cub_ext/device/device_topk.cuh>

#include "support/columns.cuh"
#include "support/sort_keys.cuh"

namespace {

using namespace bench;

template <class T>
struct row_start {
  T* items;
  int pitch;
  __host__ __device__ T* operator()(int row) const { return items + std::int64_t{row} * pitch; }
};

template <class T>
auto rows_of(T* items, int pitch) {
  return thrust::make_transform_iterator(row_numbers, row_start<T>{items, pitch});
}

void greatest(const std::string& row, keys shape, int size, int k, int rows = 1) {
  const std::string name = "top-k/" + row;
  if (!wanted(name)) return;
  const unsorted<float> data(rows * size, false, shape);
  const buffer<float> top(rows * k);
  const buffer<int> offsets(rows + 1, [=] __device__(std::int64_t index) { return own_index{}(index * size); });
  const float* const in = data.in.data();
  const call sort = rows == 1 ? CUB(DeviceRadixSort::SortKeysDescending, in, data.out.data(), size)
                              : CUB(DeviceSegmentedRadixSort::SortKeysDescending, in, data.out.data(), rows * size,
                                    rows, offsets.data(), offsets.data() + 1);
  call peer = sort;
#ifdef CUB_SELECTS
  namespace execution = cuda::execution;
  const auto any_order =
      execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted);
  int current = 0;
  const call select = CUB(DeviceTopK::MaxKeys, in + current * size, top.data() + current * k, size, k, any_order);
  peer = faster(sort, [&] {
    for (current = 0; current < rows; ++current) select();
  });
#endif
  const call ours = rows == 1
                        ? OURS(DeviceTopK::MaxKeys, in, top.data(), size, k)
                        : OURS(DeviceBatchedTopK::MaxKeys, rows_of(in, size), rows_of(top.data(), k), size, k, rows);
  measure({name,
           ours,
           peer,
           {top},
           exactly(0),
           timing::compute,
           [] {},
           [&] {
             sort();
             check(cudaMemcpy2DAsync(top.data(), k * sizeof(float), data.out.data(), size * sizeof(float),
                                     k * sizeof(float), rows, cudaMemcpyDeviceToDevice));
           }});
}

}  // namespace

void bench::run_all() {
  greatest("100 of 2^28", keys::normal, large, 100);
  greatest("1M of 2^28", keys::normal, large, 1000000);
  for (const keys shape : {keys::ascending, keys::all_equal, keys::thousand_values})
    greatest("100 of 2^28, " + name_of(shape), shape, large, 100);
  greatest("100 of 10M", keys::normal, 10000000, 100);
  greatest("100 of 1M", keys::normal, 1000000, 100);
  greatest("10 of 5000", keys::normal, 5000, 10);
  greatest("50 of 151936", keys::normal, 151936, 50);
  greatest("50 of 151936, 64 rows", keys::normal, 151936, 50, 64);
}
