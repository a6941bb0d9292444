// Reductions and for-each with the functions that real programs pass, and at sizes where the grid is a wave or two.
#include <cub/device/device_for.cuh>
#include <cub/device/device_reduce.cuh>

#include <cub_ext/cub_ext.cuh>

#include "support/functors.cuh"

namespace {

using namespace bench;

template <class T>
struct moments {
  T count, mean, squares;
};

template <class T>
struct one_sample {
  __host__ __device__ moments<T> operator()(float sample) const { return {1, sample, 0}; }
};

struct pool_moments {
  template <class T>
  __host__ __device__ moments<T> operator()(moments<T> a, moments<T> b) const {
    const T count = a.count + b.count;
    const T delta = b.mean - a.mean;
    const T weight = count != 0 ? b.count / count : 0;
    return {count, a.mean + delta * weight, a.squares + b.squares + delta * delta * a.count * weight};
  }
};

struct squared {
  __host__ __device__ std::int64_t operator()(int item) const { return std::int64_t{item} * item; }
};

struct dart_hits {
  __host__ __device__ int operator()(int index) const {
    const std::uint64_t x = random_bits(index) >> 33;
    const std::uint64_t y = random_bits(index) >> 1 & INT32_MAX;
    return x * x + y * y < 1ULL << 62 ? 1 : 0;
  }
};

/// A row of a column with nulls, which become the operator's identity.
struct null_as_lowest {
  const int* column;
  const unsigned* mask;
  __host__ __device__ int operator()(int row) const {
    return (mask[row / 32] >> row % 32 & 1) != 0 ? column[row] : INT_MIN;
  }
};

struct own_maximum {
  __host__ __device__ int operator()(int a, int b) const { return a < b ? b : a; }
};

struct stretch_key {
  std::uint64_t* out;

  __host__ __device__ void operator()(int index) const {
    std::uint64_t key = index;
    for (int round = 0; round < 1000; ++round) key = random_bits(key);
    out[index] = key;
  }
};

struct increment {
  __host__ __device__ void operator()(int& item) const { ++item; }
};

template <class T>
void mean_and_variance(const std::string& type, const buffer<float>& in) {
  const buffer<T> result(3);
  auto* const out = reinterpret_cast<moments<T>*>(result.data());
  const auto row = [&](const std::string& name, const call& ours, const call& peer) {
    measure({"functor/reduce/mean and variance in " + name, ours, peer, {rounded(result)}, exactly(4.0 * table_rows)});
  };
  row(type, OURS_AND_CUB(DeviceReduce::TransformReduce, in.data(), out, table_rows, pool_moments{}, one_sample<T>{},
                         moments<T>{}));
  if constexpr (std::is_same_v<T, double>) {
    const auto samples = thrust::make_transform_iterator(in.data(), one_sample<T>{});
    row(type + ", by an iterator",
        OURS_AND_CUB(DeviceReduce::Reduce, samples, out, table_rows, pool_moments{}, moments<T>{}));
  }
}

template <class In, class Operator, class T>
void reduce(const std::string& name, In in, int size, double read, Operator op, T initial) {
  const buffer<T> out(1);
  measure({"functor/reduce/" + name,
           OURS_AND_CUB(DeviceReduce::Reduce, in, out.data(), size, op, initial),
           {out},
           exactly(read * size)});
}

void operators() {
  const buffer<float> floats(2 * table_rows, uniform<float>{100, 3});
  mean_and_variance<float>("f32", floats);
  mean_and_variance<double>("f64", floats);
  const cuda::std::plus<> plus;
  reduce("gradients", thrust::make_transform_iterator(reinterpret_cast<float2*>(floats.data()), widen_gradient{}),
         table_rows, 8, plus, gradient{});
  fill(floats, uniform<float>{1 << 24, 4});
  reduce("arg-max by a zip", thrust::make_zip_iterator(floats.data(), row_numbers), table_rows, 4, best_score{},
         scored{-1, 0});
  const buffer<int> integers(2 * table_rows, uniform<int>{100000, 5});
  reduce("48-byte struct", reinterpret_cast<counters<12>*>(integers.data()), table_rows / 6, 48, plus, counters<12>{});
  reduce("64-byte struct", reinterpret_cast<counters<16>*>(integers.data()), table_rows / 8, 64, plus, counters<16>{});
  reduce("sum of squares", thrust::make_transform_iterator(integers.data(), squared{}), table_rows, 4, plus,
         std::int64_t{0});
  const buffer<unsigned> mask(table_rows / 32 + 1, uniform<unsigned>{1ULL << 32});
  reduce("maximum of a column with nulls",
         thrust::make_transform_iterator(row_numbers, null_as_lowest{integers.data(), mask.data()}), table_rows, 4.125,
         own_maximum{}, INT_MIN);
  const buffer<std::uint64_t> out(1 << 17);
  measure({"functor/reduce/darts in a circle",
           OURS_AND_CUB(DeviceReduce::TransformReduce, row_numbers, out.data(), table_rows, plus, dart_hits{}, 0),
           {out},
           exactly(0),
           timing::compute});
  measure({"functor/for-each/1000 hashes, 131072",
           OURS_AND_CUB(DeviceFor::Bulk, 1 << 17, stretch_key{out.data()}),
           {out},
           exactly(0),
           timing::compute});
}

void few_waves(int size) {
  const buffer<float> in(size, uniform<float>{1 << 24, 4});
  const buffer<int> items(size);
  const buffer<float> out(1);
  const buffer<std::int64_t> index(1);
  const auto row = [&](const std::string& name, const call& ours, const call& peer) {
    const std::vector<output> outputs{name == "sum" ? rounded(out) : out, index, items};
    measure({"few waves/" + name + "/" + std::to_string(size), ours, peer, outputs, exactly(0), timing::compute});
  };
  row("sum", OURS_AND_CUB(DeviceReduce::Sum, in.data(), out.data(), size));
  row("max", OURS_AND_CUB(DeviceReduce::Max, in.data(), out.data(), size));
  row("arg-max", OURS_AND_CUB(DeviceReduce::ArgMax, in.data(), out.data(), index.data(), size));
  row("for-each", OURS_AND_CUB(DeviceFor::ForEachN, items.data(), size, increment{}));
}

}  // namespace

void bench::run_all() {
  operators();
  for (const int size : {100000, 1000000, 3000000, 6000000, 10000000, 20000000}) few_waves(size);
}
