// What real programs bring: computed iterators, odd structs, floating-point keys and clusters.
#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <cub/device/device_merge.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

#include <cub_ext/cub_ext.cuh>

#include "support/inputs.cuh"

namespace {

using namespace bench;

struct doubled {
  __host__ __device__ int operator()(int item) const { return 2 * item; }
};

struct widened {
  __host__ __device__ std::int64_t operator()(int item) const { return item; }
};

struct own_sum {
  __host__ __device__ std::int64_t operator()(std::int64_t a, std::int64_t b) const { return a + b; }
};

struct hash_is_even {
  __host__ __device__ bool operator()(int index) const { return random_bits(index) % 2 == 0; }
};

struct first_is_even {
  template <class Tuple>
  __host__ __device__ bool operator()(const Tuple& item) const {
    return cuda::std::get<0>(item) % 2 == 0;
  }
};

struct row_is_even {
  const int* column;
  __host__ __device__ bool operator()(int row) const { return column[row] % 2 == 0; }
};

struct row_product {
  const int *first, *second;
  __host__ __device__ int operator()(int row) const { return first[row] * second[row]; }
};

void iterators() {
  const buffer<int> in(large);
  const buffer<int> other(large);
  const buffer<int> out(large);
  const buffer<int> more(large);
  const buffer<std::int64_t> count(1);
  fill(in, uniform<int>{4});
  fill(other, uniform<int>{2, 1});
  const auto twice = thrust::make_transform_iterator(in.data(), doubled{});
  const auto zipped = thrust::make_zip_iterator(in.data(), other.data());
  const auto zipped_out = thrust::make_zip_iterator(out.data(), more.data());
  const thrust::counting_iterator<int> rows(0);
  measure({"inputs/scan, transform iterator",
           OURS_AND_CUB(DeviceScan::ExclusiveSum, twice, out.data(), large),
           {out},
           exactly(8.0 * large)});
  measure({"inputs/scan, counting iterator",
           OURS_AND_CUB(DeviceScan::ExclusiveSum, thrust::counting_iterator<unsigned>(0), out.data(), large),
           {out},
           exactly(4.0 * large)});
  measure({"inputs/select, transform iterator",
           OURS_AND_CUB(DeviceSelect::If, twice, out.data(), count.data(), large, below<int>{4}),
           {out, count},
           counted(4.0 * large, 4, count)});
  measure({"inputs/select, zip iterators",
           OURS_AND_CUB(DeviceSelect::If, zipped, zipped_out, count.data(), large, first_is_even{}),
           {out, more, count},
           counted(8.0 * large, 8, count)});
  measure({"inputs/select, row numbers",
           OURS_AND_CUB(DeviceSelect::If, rows, out.data(), count.data(), large, row_is_even{in.data()}),
           {out, count},
           counted(4.0 * large, 4, count)});
  measure({"inputs/sum, transform iterator",
           OURS_AND_CUB(DeviceReduce::Sum, twice, out.data(), large),
           {out},
           exactly(4.0 * large)});
  const auto wide = thrust::make_transform_iterator(in.data(), widened{});
  measure({"inputs/sum, widening iterator",
           OURS_AND_CUB(DeviceReduce::Sum, wide, count.data(), large),
           {count},
           exactly(4.0 * large)});
  measure({"inputs/own operator, widening iterator",
           OURS_AND_CUB(DeviceReduce::Reduce, wide, count.data(), large, own_sum{}, std::int64_t{0}),
           {count},
           exactly(4.0 * large)});
  measure({"inputs/sum, counting iterator",
           OURS_AND_CUB(DeviceReduce::Sum, rows, count.data(), large),
           {count},
           exactly(0),
           timing::compute});
  measure({"inputs/count of hashes, counting iterator",
           OURS_AND_CUB(DeviceReduce::TransformReduce, rows, count.data(), large, cuda::std::plus<>{}, hash_is_even{},
                        std::int64_t{0}),
           {count},
           exactly(0),
           timing::compute});
  measure({"inputs/dot product, row numbers",
           OURS_AND_CUB(DeviceReduce::TransformReduce, rows, out.data(), large, cuda::std::plus<>{},
                        row_product{in.data(), other.data()}, 0),
           {out},
           exactly(8.0 * large)});
  fill(in, [] __device__(std::int64_t index) { return uniform<int>{4}(index / 10000); });
  measure({"inputs/select, clusters of 10000",
           OURS_AND_CUB(DeviceSelect::If, in.data(), out.data(), count.data(), large, below<int>{2}),
           {out, count},
           counted(4.0 * large, 4, count)});
}

template <class Word>
struct triple {
  Word x, y, z;

  __host__ __device__ triple operator+(const triple& other) const { return {x + other.x, y + other.y, z + other.z}; }
  __host__ __device__ bool operator<(const triple& other) const { return x < other.x; }
};

template <class Word>
void structs(const std::string& type) {
  using item = triple<Word>;
  const buffer<item> in(large / 4);
  const buffer<item> out(in.size());
  const buffer<std::int64_t> count(1);
  const double input_bytes = 1.0 * in.size() * sizeof(item);
  fill(in, [] __device__(std::int64_t index) { return item{uniform<Word>{4}(index), 1, 2}; });
  measure({"inputs/scan, " + type,
           OURS_AND_CUB(DeviceScan::InclusiveSum, in.data(), out.data(), in.size()),
           {out},
           exactly(2 * input_bytes)});
  measure({"inputs/select, " + type,
           OURS_AND_CUB(DeviceSelect::If, in.data(), out.data(), count.data(), in.size(), below<item>{{2, 0, 0}}),
           {out, count},
           counted(input_bytes, sizeof(item), count)});
}

template <class Key>
void floating_keys(const std::string& type) {
  const buffer<Key> keys(large);
  const buffer<Key> out(large);
  const buffer<std::int64_t> count(1);
  const int half = large / 2;
  const buffer<Key> other(half);
  fill_sorted(other, [] __device__(std::int64_t index) { return one_in<Key>{32}(~index); });
  fill_sorted(keys, one_in<Key>{32});
  measure({"inputs/unique, " + type,
           OURS_AND_CUB(DeviceSelect::Unique, keys.data(), out.data(), count.data(), large),
           {out, count},
           counted(1.0 * large * sizeof(Key), sizeof(Key), count)});
  measure({"inputs/merge, " + type,
           OURS_AND_CUB(DeviceMerge::MergeKeys, keys.data(), half, other.data(), half, out.data()),
           {out},
           exactly(4.0 * half * sizeof(Key))});
}

void halves() {
  const buffer<__half> in(large);
  const buffer<__half> out(large);
  const buffer<std::int64_t> count(1);
  fill(in, one_in<__half>{200000});  // So few ones that sums are exact and can be compared with CUB's.
  measure({"inputs/scan, f16",
           OURS_AND_CUB(DeviceScan::InclusiveSum, in.data(), out.data(), large),
           {out},
           exactly(4.0 * large)});
  fill(in, uniform<__half>{4});
  measure({"inputs/select, f16",
           OURS_AND_CUB(DeviceSelect::If, in.data(), out.data(), count.data(), large, below<__half>{2.0F}),
           {out, count},
           counted(2.0 * large, 2, count)});
}

}  // namespace

void bench::run_all() {
  iterators();
  structs<unsigned>("12-byte struct");
  structs<std::uint64_t>("24-byte struct");
  floating_keys<float>("f32 keys");
  floating_keys<double>("f64 keys");
  halves();
}
