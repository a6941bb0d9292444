// Segmented reductions and expansions.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_segmented_reduce.cuh>

#include <cub_ext/device/device_expand.cuh>
#include <cub_ext/device/device_segmented_reduce.cuh>

#include "support/lengths.cuh"
#include "support/stock_expansion.cuh"

namespace {

using namespace bench;

/// One segment has this `length`, among short ones.
struct one_giant {
  around others;
  int length;
  __device__ int operator()(std::int64_t index) const { return index == 333 ? length : others(index); }
};

/// Small whole numbers, so that both libraries' sums are exact or close.
void sums(const std::string& name, const segment_list& list, timing kind = timing::bandwidth, bool is_skewed = false) {
  if (!wanted(name)) return;
  const buffer<float> in(list.items, uniform<float>{4});
  const buffer<float> out(list.count);
  const int* const begins = list.offsets.data();
  const buffer<int> own_ends(list.count, [=, lengths = list.lengths.data()]
                             __device__(std::int64_t index) { return begins[index] + lengths[index]; });
  const int* const ends = list.padding > 0 ? own_ends.data() : begins + 1;
  measure({name,
           OURS_AND_CUB(DeviceSegmentedReduce::Sum, in.data(), out.data(), list.count, begins, ends),
           {list.count < 100 || is_skewed ? rounded(out) : output(out)},
           exactly(4.0 * (list.items - list.padding * list.count) + (list.padding > 0 ? 12.0 : 8.0) * list.count),
           kind});
}

struct product_with_vector {
  const float *values, *vector;
  const int* columns;
  __host__ __device__ float operator()(int entry) const { return values[entry] * vector[columns[entry]]; }
};

/// A sparse matrix times a vector of `width` items.
void sparse_product(const std::string& name, const segment_list& list, std::uint64_t width) {
  if (!wanted(name)) return;
  const buffer<float> values(list.items, uniform<float>{4});
  const buffer<int> columns(list.items, uniform<int>{width, 1});
  const buffer<float> vector(static_cast<std::int64_t>(width), uniform<float>{4, 2});
  const buffer<float> out(list.count);
  const int* const offsets = list.offsets.data();
  const auto products = thrust::make_transform_iterator(
      thrust::counting_iterator<int>(0), product_with_vector{values.data(), vector.data(), columns.data()});
  measure({name,
           OURS_AND_CUB(DeviceSegmentedReduce::Sum, products, out.data(), list.count, offsets, offsets + 1),
           {out},
           exactly(8.0 * list.items + 8.0 * list.count)});
}

/// What a mean, a variance and a range need.
struct moments {
  int count, sum, squares, greatest;
};

struct moments_of {
  __host__ __device__ moments operator()(int item) const { return {1, item, item * item, item}; }
};

struct add_moments {
  __host__ __device__ moments operator()(const moments& a, const moments& b) const {
    return {a.count + b.count, a.sum + b.sum, a.squares + b.squares, a.greatest > b.greatest ? a.greatest : b.greatest};
  }
};

/// The iterator makes wide items of narrow ones.
void statistics(const std::string& name, const segment_list& list) {
  if (!wanted(name)) return;
  const buffer<int> in(list.items, uniform<int>{16});
  const buffer<moments> out(list.count);
  const int* const offsets = list.offsets.data();
  const auto items = thrust::make_transform_iterator(in.data(), moments_of{});
  measure({name,
           OURS_AND_CUB(DeviceSegmentedReduce::Reduce, items, out.data(), list.count, offsets, offsets + 1,
                        add_moments{}, moments{}),
           {out},
           exactly(4.0 * list.items + 20.0 * list.count)});
}

void arg_max(const std::string& name, const segment_list& list) {
  if (!wanted(name)) return;
  const buffer<float> in(list.items, uniform<float>{1000});
  const buffer<cub::KeyValuePair<int, float>> out(list.count);
  const int* const offsets = list.offsets.data();
  measure({name,
           OURS_AND_CUB(DeviceSegmentedReduce::ArgMax, in.data(), out.data(), list.count, offsets, offsets + 1),
           {out},
           exactly(4.0 * list.items + 12.0 * list.count)});
}

/// Older CUB has no form for one size, and gets offsets.
template <class T = float, class Sum = float>
void sums_of_rows(const std::string& name, int rows, int size, timing kind = timing::bandwidth) {
  if (!wanted(name)) return;
  const buffer<T> in(std::int64_t{rows} * size, uniform<T>{4});
  const buffer<Sum> out(rows);
#if CCCL_VERSION >= 3001000
  const call peer = CUB(DeviceSegmentedReduce::Sum, in.data(), out.data(), rows, size);
#else
  const buffer<int> offsets(rows + 1, [=] __device__(std::int64_t row) { return static_cast<int>(row) * size; });
  const int* const begins = offsets.data();
  const call peer = CUB(DeviceSegmentedReduce::Sum, in.data(), out.data(), rows, begins, begins + 1);
#endif
  measure({name,
           OURS(DeviceSegmentedReduce::Sum, in.data(), out.data(), rows, size),
           peer,
           {out},
           exactly(rows * (size * sizeof(T) + sizeof(Sum))),
           kind});
}

struct write_position {
  int* out;

  template <class Index>
  __device__ void operator()(Index item, Index segment, Index rank) const {
    out[item] = static_cast<int>(segment ^ rank);
  }
};

struct write_value {
  const int* values;
  int* out;
  __device__ void operator()(int item, int segment, int /*rank*/) const { out[item] = values[segment]; }
};

void expansions(const std::string& lengths, const segment_list& list, timing kind = timing::bandwidth) {
  const buffer<int> out(list.items);
  int* const offsets = list.offsets.data();
  if (const std::string name = "expand/for each/" + lengths; wanted(name)) {
    measure({name,
             OURS(DeviceExpand::ForEach, offsets, list.count, write_position{out.data()}),
             stock_expansion(offsets, list.count, list.items, write_position{out.data()}),
             {out},
             exactly(4.0 * list.items + 4.0 * list.count),
             kind});
  }
  if (const std::string name = "expand/repeat/" + lengths; wanted(name)) {
    const buffer<int> values(list.count, uniform<int>{1 << 30});
    const buffer<std::int64_t> total(1);
    const call scan = CUB(DeviceScan::ExclusiveSum, list.lengths.data(), offsets, list.count + 1);
    const call write = stock_expansion(offsets, list.count, list.items, write_value{values.data(), out.data()});
    measure({name,
             OURS(DeviceExpand::Repeat, values.data(), list.lengths.data(), out.data(), total.data(), list.count),
             [&] { scan(), write(); },
             {out},
             exactly(4.0 * list.items + 8.0 * list.count),
             kind});
  }
}

void both(const std::string& lengths, const segment_list& list, timing kind = timing::bandwidth) {
  sums("segmented sum/" + lengths, list, kind);
  expansions(lengths, list, kind);
}

}  // namespace

void bench::run_all() {
  for (const int mean : {1, 8, 32, 100, 1000, 100000})
    both("mean " + std::to_string(mean), {std::min(large / mean, large / 4), around{1ULL * mean}});
  both("power law", {large / 15, power_law{}});
  both("1% filled, mean 100", {1 << 26, mostly_empty{{100}}});
  both("1000 of mean 100", {1000, around{100}}, timing::back_to_back);
  for (const auto& [count, mean] :
       {std::pair{100, 10}, {100, 10000}, {1000, 1000}, {4000, 100}, {8000, 100}, {10000, 100}}) {
    sums("segmented sum/" + std::to_string(count) + " of mean " + std::to_string(mean), {count, around{1ULL * mean}},
         timing::back_to_back);
  }
  sums("segmented sum/one giant among 1000", {1000, one_giant{{100}, 100000000}}, timing::bandwidth, true);
  sums("segmented sum/mean 10000", {large / 10000, around{10000}});
  sums("segmented sum/eight segments", {8, around{large / 8}});
  sums("segmented sum/mean 4, padded", {1 << 24, around{4}, 1});
  sums("segmented sum/mean 100, padded", {1 << 21, around{100}, 4});
  sparse_product("segmented sum/sparse product, mean 32, 16K columns", {large / 64, around{32}}, 1 << 14);
  sparse_product("segmented sum/sparse product, mean 32, 1M columns", {large / 64, around{32}}, 1 << 20);
  sparse_product("segmented sum/sparse product, mean 2000, 16K columns", {large / 4000, around{2000}}, 1 << 14);
  for (const int mean : {4, 16, 50, 1000})
    statistics("segmented sum/moments, mean " + std::to_string(mean), {large / 2 / mean, around{1ULL * mean}});
  arg_max("segmented arg-max/mean 100", {large / 100, around{100}});
  arg_max("segmented arg-max/mean 10000", {large / 10000, around{10000}});
  for (const int size : {2, 4, 8, 16, 32, 128, 256, 4096, 1 << 20})
    sums_of_rows("segmented sum/rows of " + std::to_string(size), static_cast<int>(large / size), size);
  sums_of_rows<std::int16_t, int>("segmented sum/i16, rows of 4096", 2 * large / 4096, 4096);
  sums_of_rows("segmented sum/1000 rows of 1000", 1000, 1000, timing::back_to_back);
}
