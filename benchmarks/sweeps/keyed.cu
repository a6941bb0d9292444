// Calls on runs of equal keys, whose keys, values or equalities look things up.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_scan.cuh>
#include <cub_ext/device/device_select.cuh>

#include "../support/functors.cuh"
#include "sizes.cuh"

namespace {

using namespace bench;

struct same_pair {
  __host__ __device__ bool operator()(int a, int b) const { return a / 2 == b / 2; }
};

void rows(int size) {
  const buffer<int> keys(size, runs_of{16});
  const buffer<float> values(size, uniform<float>{8, 1});
  const buffer<int> keys_out(size);
  const buffer<float> out(size);
  const buffer<std::int64_t> count(1);
  const auto reduce = [&](const std::string& name, auto keys_in, auto values_in) {
    sweep("reduce by key/" + name, size,
          OURS_AND_CUB(DeviceReduce::ReduceByKey, keys_in, keys_out.data(), values_in, out.data(), count.data(),
                       cuda::std::plus<>{}, size),
          {keys_out, out, count});
  };
  const buffer<float> vector(size / 16 + 2000, uniform<float>{8, 2});
  const buffer<int> band(size, [] __device__(std::int64_t index) { return index / 16 + random_bits(index) % 1999; });
  reduce("sparse product", keys.data(),
         thrust::make_transform_iterator(row_numbers, product{values.data(), vector.data(), band.data()}));

  const buffer<int> order(size, own_index{});
  const auto through_order = [&](auto* column) { return thrust::make_permutation_iterator(column, order.data()); };
  reduce("through ordered row numbers", through_order(keys.data()), through_order(values.data()));

  const buffer<int> wider(size, runs_of{10});
  const buffer<int> groups(size, runs_of{4});
  const buffer<unsigned> mask(size / 32 + 1, [] __device__(std::int64_t word) { return ~(1U << word % 32); });
  sweep("unique by key/rows with nulls", size,
        OURS_AND_CUB(DeviceSelect::UniqueByKey, order.data(), values.data(), keys_out.data(), out.data(), count.data(),
                     size, rows_equal{{wider.data()}, {groups.data()}, {mask.data()}}),
        {keys_out, out, count});
  sweep("scan by key/equality through a column", size,
        OURS_AND_CUB(DeviceScan::InclusiveSumByKey, order.data(), values.data(), out.data(), size,
                     column_equal{groups.data()}),
        {out});
  sweep("scan by key/own equality", size,
        OURS_AND_CUB(DeviceScan::InclusiveSumByKey, keys.data(), values.data(), out.data(), size, same_pair{}), {out});

  // As a sort by key leaves them: the rows of one group lie anywhere.
  fill(order, [size] __device__(std::int64_t place) { return place * 2654435761 % size; });
  fill(wider, [=, column = keys.data(), row = order.data()]
       __device__(std::int64_t place) { return column[row[place]] = runs_of{16}(place); });
  reduce("through scattered row numbers", through_order(keys.data()), through_order(values.data()));
}

}  // namespace

void bench::run_all() {
  for_each_size(rows);
  print_worst_rows();
}
