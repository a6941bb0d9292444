// The k greatest floats, and ranks. The peer of a top-k is CUB's `DeviceTopK`, whose result is in no order, or without
// that class a sort.
#if __has_include(<cub/device/device_topk.cuh>)
#include <cub/device/device_topk.cuh>
#define CUB_SELECTS
#endif

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include <cub_ext/device/device_batched_topk.cuh>
#include <cub_ext/device/device_segmented_rank.cuh>
#include <cub_ext/device/device_topk.cuh>

#include "support/columns.cuh"
#include "support/rows.cuh"
#include "support/sort_keys.cuh"

namespace {

using namespace bench;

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

/// Both sides' results are sorted before they are compared, outside the time.
void greatest_in_any_order([[maybe_unused]] int size, [[maybe_unused]] int k) {
#ifdef CUB_SELECTS
  const std::string name = "top-k/" + std::to_string(k) + " of " + std::to_string(size) + ", any order";
  if (!wanted(name)) return;
  namespace execution = cuda::execution;
  const auto any_order =
      execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted);
  const unsorted<float> data(size, false, keys::normal);
  const buffer<float> top(k), sorted(k);
  const call sort = CUB(DeviceRadixSort::SortKeys, top.data(), sorted.data(), k);
  output in_order(top);
  in_order.numbers = [&] {
    sort();
    return rounded(sorted).numbers();
  };
  measure({name,
           OURS_AND_CUB(DeviceTopK::MaxKeys, data.in.data(), top.data(), size, k, any_order),
           {in_order},
           exactly(0),
           timing::compute});
#endif
}

/// The peer is a sort, after which the ranks are only read.
template <std::size_t Count>
void ranks(const std::string& row, int rows, int size, std::array<int, Count> list) {
  const std::string name = "ranks/" + row;
  if (!wanted(name)) return;
  const unsorted<float> data(rows * size, false, keys::normal);
  const buffer<float> found(rows * std::int64_t{Count});
  const buffer<int> offsets(rows + 1, [=] __device__(std::int64_t index) { return own_index{}(index * size); });
  const call sort = rows == 1 ? CUB(DeviceRadixSort::SortKeys, data.in.data(), data.out.data(), size)
                              : CUB(DeviceSegmentedSort::SortKeys, data.in.data(), data.out.data(), rows * size, rows,
                                    offsets.data(), offsets.data() + 1);
  const call sort_and_read = [&] {
    sort();
    for (std::size_t query = 0; query < Count; ++query) {
      check(cudaMemcpy2DAsync(found.data() + query, Count * sizeof(float), data.out.data() + list[query],
                              size * sizeof(float), sizeof(float), rows, cudaMemcpyDeviceToDevice));
    }
  };
  measure({name,
           OURS(DeviceSegmentedRank::Select, data.in.data(), found.data(), rows, size, list),
           sort,
           {found},
           exactly(1.0 * rows * size * sizeof(float)),
           timing::bandwidth,
           [] {},
           sort_and_read});
}

}  // namespace

void bench::run_all() {
  greatest("100 of 2^28", keys::normal, large, 100);
  greatest("1M of 2^28", keys::normal, large, 1000000);
  for (const keys shape : {keys::ascending, keys::all_equal, keys::thousand_values})
    greatest("100 of 2^28, " + name_of(shape), shape, large, 100);
  greatest("2^22 of 2^24", keys::normal, 1 << 24, 1 << 22);
  greatest("all of 2^24", keys::normal, 1 << 24, 1 << 24);
  greatest("100 of 10M", keys::normal, 10000000, 100);
  greatest("100 of 1M", keys::normal, 1000000, 100);
  greatest("10 of 5000", keys::normal, 5000, 10);
  greatest("50 of 151936", keys::normal, 151936, 50);
  greatest("50 of 151936, 64 rows", keys::normal, 151936, 50, 64);
  greatest_in_any_order(16384, 2048);
  greatest_in_any_order(130000, 13000);
  greatest_in_any_order(130000, 65000);
  greatest_in_any_order(524288, 52428);
  greatest_in_any_order(4000000, 40000);
  ranks("median of 2^26", 1, 1 << 26, std::array{(1 << 25) - 1});
  ranks("quartiles of 2^26", 1, 1 << 26, std::array{1 << 24, 1 << 25, 3 << 24});
  ranks("median of 1M", 1, 1000000, std::array{500000});
  ranks("medians of 8192 rows of 8192", 8192, 8192, std::array{4095});
  ranks("medians of 524288 rows of 128", 524288, 128, std::array{63});
}
