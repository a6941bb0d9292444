// Scans and keyed calls with the operators and iterators that real programs pass.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>

#include <cub_ext/cub_ext.cuh>

#include "support/functors.cuh"

/// An output for the scan of some flags, which moves each flagged row to its rank.
/// In an unnamed namespace, nvcc would warn of the members that one CCCL does not call.
struct place_flagged {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = int;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = place_flagged;

  const int* flags;
  int* rows;
  std::ptrdiff_t row = 0;

  __host__ __device__ place_flagged operator+(std::ptrdiff_t count) const { return {flags, rows, row + count}; }
  __host__ __device__ place_flagged operator[](std::ptrdiff_t index) const { return *this + index; }
  __host__ __device__ place_flagged operator*() const { return *this; }
  __host__ __device__ place_flagged& operator=(int rank) {
    if (flags[row] != 0) rows[rank] = static_cast<int>(row);
    return *this;
  }
};

namespace {

using namespace bench;

struct matrix {
  unsigned a, b, c, d;
};

struct times_modulo_prime {
  static __host__ __device__ unsigned dot(std::uint64_t p, std::uint64_t q, std::uint64_t r, std::uint64_t s) {
    return (p * q + r * s) % 1000000007;
  }
  __host__ __device__ matrix operator()(matrix m, matrix n) const {
    return {dot(m.a, n.a, m.b, n.c), dot(m.a, n.b, m.b, n.d), dot(m.c, n.a, m.d, n.c), dot(m.c, n.b, m.d, n.d)};
  }
};

struct log_add_exp {
  __host__ __device__ float operator()(float a, float b) const { return fmaxf(a, b) + log1pf(expf(-fabsf(a - b))); }
};

struct max_and_sum {
  using pair = thrust::tuple<int, std::int64_t>;
  __host__ __device__ pair operator()(const pair& a, const pair& b) const {
    return {max(thrust::get<0>(a), thrust::get<0>(b)), thrust::get<1>(a) + thrust::get<1>(b)};
  }
};

struct degree {
  const int* offsets;
  __host__ __device__ int operator()(int vertex) const { return offsets[vertex + 1] - offsets[vertex]; }
};

struct statistics {
  double sum, least;
  std::int64_t count;

  __host__ __device__ statistics operator+(const statistics& other) const {
    return {sum + other.sum, fmin(least, other.least), count + other.count};
  }
};

struct day_of {
  __host__ __device__ int operator()(std::int64_t seconds) const { return static_cast<int>(seconds / 86400); }
};

void costly_operators(int size) {
  const buffer<matrix> matrices(size, [] __device__(std::int64_t index) {
    const uniform<unsigned> entry{1000000007};
    return matrix{entry(4 * index), entry(4 * index + 1), entry(4 * index + 2), entry(4 * index + 3)};
  });
  const buffer<matrix> products(size);
  measure({"functor/scan/matrices modulo a prime, " + std::to_string(size),
           OURS_AND_CUB(DeviceScan::InclusiveScan, matrices.data(), products.data(), times_modulo_prime{}, size),
           {products},
           exactly(32.0 * size)});
  const buffer<float> logs(size, uniform<float>{20, 6});
  const buffer<float> sums(size);
  measure({"functor/scan/log-add-exp, " + std::to_string(size),
           OURS_AND_CUB(DeviceScan::InclusiveScan, logs.data(), sums.data(), log_add_exp{}, size),
           {rounded(sums)},
           exactly(8.0 * size)});
}

void iterators() {
  const buffer<int> out(table_rows);
  for_each_permutation([&](const std::string& name, auto in) {
    measure({"functor/scan/" + name,
             OURS_AND_CUB(DeviceScan::InclusiveSum, in, out.data(), table_rows),
             {out},
             exactly(12.0 * table_rows)});
  });
  const buffer<int> vertices(table_rows, uniform<int>{1 << 22, 2});
  const buffer<int> offsets((1 << 22) + 1, rising{1});
  measure(
      {"functor/scan/degrees of a frontier",
       OURS_AND_CUB(DeviceScan::ExclusiveSum, thrust::make_transform_iterator(vertices.data(), degree{offsets.data()}),
                    out.data(), table_rows),
       {out},
       exactly(8.0 * table_rows)});
  const buffer<std::int64_t> wide(table_rows, uniform<std::int64_t>{100, 8});
  const buffer<std::int64_t> wide_out(table_rows);
  measure({"functor/scan/zip",
           OURS_AND_CUB(DeviceScan::InclusiveScan, thrust::make_zip_iterator(vertices.data(), wide.data()),
                        thrust::make_zip_iterator(out.data(), wide_out.data()), max_and_sum{}, table_rows),
           {out, wide_out},
           exactly(24.0 * table_rows)});
  const buffer<int> flags(table_rows, one_in<int>{2});
  measure({"functor/scan/into a scattering iterator",
           OURS_AND_CUB(DeviceScan::ExclusiveSum, flags.data(), (place_flagged{flags.data(), out.data()}), table_rows),
           {out},
           exactly(6.0 * table_rows)});
}

void keyed() {
  const buffer<int> keys(table_rows, runs_of{16});
  const buffer<int> outer_keys(table_rows, runs_of{100});
  const buffer<int> values(table_rows, uniform<int>{100, 6});
  const buffer<int> out(table_rows);
  const buffer<int> second(table_rows);
  const buffer<int> third(table_rows);
  const buffer<std::int64_t> count(1);
  const auto row = [&](const std::string& name, double read, double each, const call& ours, const call& peer) {
    measure({"functor/" + name, ours, peer, {out, second, third, count}, counted(read, each, count)});
  };
  const int few = 1000000;
  row("reduce by key/1000000", 8.0 * few, 8,
      OURS_AND_CUB(DeviceReduce::ReduceByKey, keys.data(), out.data(), values.data(), second.data(), count.data(),
                   cuda::std::plus<>{}, few));
  row("run-length/1000000", 4.0 * few, 8,
      OURS_AND_CUB(DeviceRunLengthEncode::Encode, keys.data(), out.data(), second.data(), count.data(), few));
  row("unique by key/1000000", 8.0 * few, 8,
      OURS_AND_CUB(DeviceSelect::UniqueByKey, keys.data(), values.data(), out.data(), second.data(), count.data(),
                   few));
  row("scan by key/1000000", 12.0 * few, 0,
      OURS_AND_CUB(DeviceScan::InclusiveSumByKey, keys.data(), values.data(), out.data(), few));
  const buffer<int> rows(table_rows, own_index{});
  const buffer<int> groups(table_rows, runs_of{4});
  row("scan by key/equality through a column", 16.0 * table_rows, 0,
      OURS_AND_CUB(DeviceScan::InclusiveSumByKey, rows.data(), values.data(), out.data(), table_rows,
                   column_equal{groups.data()}));
#if CUB_VERSION < 300100  // CUB 3.5 does not compile this call.
  row("reduce by key/zipped keys", 12.0 * table_rows, 12,
      OURS_AND_CUB(DeviceReduce::ReduceByKey, thrust::make_zip_iterator(outer_keys.data(), keys.data()),
                   thrust::make_zip_iterator(out.data(), second.data()), values.data(), third.data(), count.data(),
                   cuda::std::plus<>{}, table_rows));
#endif
  const buffer<std::int64_t> seconds(table_rows, [] __device__(std::int64_t index) { return 3000 * index; });
  row("run-length/days of time stamps", 8.0 * table_rows, 8,
      OURS_AND_CUB(DeviceRunLengthEncode::Encode, thrust::make_transform_iterator(seconds.data(), day_of{}), out.data(),
                   second.data(), count.data(), table_rows));

  const buffer<float> entries(table_rows, uniform<float>{8, 1});
  const buffer<float> vector(table_rows / 16 + 2000, uniform<float>{8, 2});
  const buffer<int> band(table_rows,
                         [] __device__(std::int64_t index) { return index / 16 + random_bits(index) % 1999; });
  const auto products =
      thrust::make_transform_iterator(row_numbers, product{entries.data(), vector.data(), band.data()});
  row("reduce by key/sparse matrix times vector", 12.0 * table_rows, 8,
      OURS_AND_CUB(DeviceReduce::ReduceByKey, keys.data(), out.data(), products,
                   reinterpret_cast<float*>(second.data()), count.data(), cuda::std::plus<>{}, table_rows));
}

void aggregates(int mean) {
  const buffer<int> keys(2 * table_rows, runs_of{mean});
  const buffer<statistics> values(keys.size(), [] __device__(std::int64_t index) {
    return statistics{uniform<double>{7}(index), uniform<double>{100, 1}(index), 1};
  });
  const buffer<int> keys_out(keys.size() / 2);
  const buffer<statistics> out(keys_out.size());
  const buffer<std::int64_t> count(1);
  measure({"functor/reduce by key/24-byte struct, runs of " + std::to_string(mean),
           OURS_AND_CUB(DeviceReduce::ReduceByKey, keys.data(), keys_out.data(), values.data(), out.data(),
                        count.data(), cuda::std::plus<>{}, 2 * table_rows),
           {keys_out, out, count},
           counted(56.0 * table_rows, 28, count)});
}

}  // namespace

void bench::run_all() {
  for (const int size : {1 << 20, 1 << 23}) costly_operators(size);
  iterators();
  keyed();
  for (const int mean : {4, 100}) aggregates(mean);
}
