// Sums and other reductions by group number, beside atomics and beside CUB's sort and reduction by key.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_row_scatter.cuh>
#include <cub_ext/device/device_scatter.cuh>

#include "support/inputs.cuh"

namespace {

using namespace bench;

constexpr int items = (1 << 26) - 12345;
constexpr int threads = 256;

/// Sums of rows are not exact, so they could not be checked if they cancelled.
constexpr double row_mean = 8;

enum class spread : std::uint8_t { even, zipf, sorted, padded };

std::string name_of(spread keys) {
  const char* const names[] = {"even", "Zipf", "sorted", "padded"};
  return names[static_cast<int>(keys)];
}

__device__ double random_fraction(std::uint64_t index) {
  return (static_cast<double>(random_bits(index) >> 11) + 0.5) * 0x1p-53;
}

struct group_number {
  spread keys;
  int groups;
  int size;

  __device__ int operator()(std::int64_t index) const {
    constexpr int sequence = 100000;  // The second half of each is padding, which is all in one group.
    if (keys == spread::sorted) return static_cast<int>(index * groups / size);
    if (keys == spread::padded && index % sequence >= sequence / 2) return 0;
    if (keys == spread::zipf) index = static_cast<std::int64_t>(pow(groups, random_fraction(index)));
    return static_cast<int>(random_bits(index) % groups);
  }
};

/// Normally distributed, times a power of two from -`exponents` to `exponents`.
struct normal_value {
  int exponents;
  double mean = 0;

  __device__ float operator()(std::int64_t index) const {
    const int exponent = static_cast<int>(random_bits(index + items) % (2 * exponents + 1)) - exponents;
    return static_cast<float>(ldexp(mean + normcdfinv(random_fraction(~index)), exponent));
  }
};

template <class Function>
__global__ void visit_kernel(std::int64_t size, Function function) {
  const std::int64_t index = std::int64_t{blockIdx.x} * threads + threadIdx.x;
  if (index < size) function(index);
}

template <class Function>
void visit(std::int64_t size, Function function) {
  visit_kernel<<<static_cast<unsigned>(size / threads + 1), threads>>>(size, function);
  check(cudaGetLastError());
}

template <class T>
void clear(const buffer<T>& out) {
  check(cudaMemsetAsync(out.data(), 0, out.size() * sizeof(T)));
}

template <class Sum>
struct atomic_add {
  const int* indices;
  const float* values;
  Sum* sums;
  int width;

  __device__ void operator()(std::int64_t index) const {
    const auto place = static_cast<unsigned>(index);
    const unsigned row = width == 1 ? place : place / width;
    atomicAdd(sums + std::int64_t{indices[row]} * width + (place - row * width), Sum{values[place]});
  }
};

struct atomic_count {
  const int* indices;
  int* counts;

  __device__ void operator()(std::int64_t index) const { atomicAdd(counts + indices[index], 1); }
};

struct narrowed {
  const double* sums;

  __device__ float operator()(std::int64_t index) const { return static_cast<float>(sums[index]); }
};

struct grouped {
  int groups;
  int width;
  buffer<int> indices;
  buffer<float> values;
  buffer<float> sums;

  grouped(int size, int groups, spread keys, int exponents, int width = 1)
      : groups(groups),
        width(width),
        indices(size, group_number{keys, groups, size}),
        values(std::int64_t{size} * width, normal_value{exponents, width > 1 ? row_mean : 0}),
        sums(std::int64_t{groups} * width) {}

  template <class Sum>
  void add_with_atomics(const buffer<Sum>& out) const {
    clear(out);
    visit(values.size(), atomic_add<Sum>{indices.data(), values.data(), out.data(), width});
  }

  /// The sums in `double`, which are close to the exact ones.
  void add_as_reference() const {
    const buffer<double> wide(sums.size());
    add_with_atomics(wide);
    fill(sums, narrowed{wide.data()});
  }

  row beside(const std::string& name, const call& ours, const call& peer) const {
    row made{name, ours, peer, {rounded(sums)}, exactly(4 * (indices.size() + values.size() + sums.size()))};
    made.reference = [this] { add_as_reference(); };
    return made;
  }
};

std::string name_of(int groups, spread keys) { return std::to_string(groups) + " groups/" + name_of(keys); }

enum class peer : std::uint8_t { atomics, sort };

void sum(peer other, int groups, spread keys, int exponents = 0) {
  const std::string name = "scatter/sum f32/" + name_of(groups, keys) + (exponents > 0 ? "/wide exponents" : "") +
                           (other == peer::sort ? "/beside a sort" : "/beside atomics");
  if (!wanted(name)) return;
  const grouped data(items, groups, keys, exponents);
  const call ours = OURS(DeviceScatter::Sum, data.indices.data(), data.values.data(), data.sums.data(), items, groups);
  if (other == peer::atomics) {
    measure(data.beside(name, ours, [&] { data.add_with_atomics(data.sums); }));
    return;
  }
  const buffer<int> sorted_indices(items);
  const buffer<float> sorted_values(items);
  const buffer<int> present(groups);
  const buffer<int> runs(1);
  const call sort = CUB(DeviceRadixSort::SortPairs, data.indices.data(), sorted_indices.data(), data.values.data(),
                        sorted_values.data(), items, 0, 32 - __builtin_clz(groups - 1));
  const call reduce = CUB(DeviceReduce::ReduceByKey, sorted_indices.data(), present.data(), sorted_values.data(),
                          data.sums.data(), runs.data(), cuda::std::plus<>{}, items);
  measure(data.beside(name, ours, [&] {
    sort();
    reduce();
  }));
}

void count(int groups, spread keys) {
  const std::string name = "scatter/count/" + name_of(groups, keys) + "/beside atomics";
  if (!wanted(name)) return;
  const buffer<int> indices(items, group_number{keys, groups, items});
  const buffer<int> counts(groups);
  const call atomics = [&] {
    clear(counts);
    visit(items, atomic_count{indices.data(), counts.data()});
  };
  measure({name,
           OURS(DeviceScatter::Count, indices.data(), counts.data(), items, groups),
           atomics,
           {counts},
           exactly(4.0 * (items + groups))});
}

void sum_rows(int rows, int width, int groups, spread keys) {
  const std::string name =
      "scatter/rows of " + std::to_string(width) + " f32/" + name_of(groups, keys) + "/beside atomics";
  if (!wanted(name)) return;
  const grouped data(rows, groups, keys, 0, width);
  const call ours =
      OURS(DeviceRowScatter::Sum, data.indices.data(), data.values.data(), data.sums.data(), rows, width, groups);
  measure(data.beside(name, ours, [&] { data.add_with_atomics(data.sums); }));
}

/// The peer's sum is not exact.
void sum_all(int exponents) {
  const std::string name = std::string("scatter/exact sum of all f32") + (exponents > 0 ? "/wide exponents" : "");
  if (!wanted(name)) return;
  const buffer<float> values(large, normal_value{exponents});
  const buffer<float> total(1);
  measure({name,
           OURS(DeviceReduce::ExactSum, values.data(), total.data(), large),
           CUB(DeviceReduce::Sum, values.data(), total.data(), large),
           {rounded(total)},
           exactly(4 * large)});
}

}  // namespace

void bench::run_all() {
  constexpr int wide = 100;
  for (const int groups : {16, 1000, 10000, 100000, 1000000, 1 << 24}) {
    for (const spread keys : {spread::even, spread::zipf}) sum(peer::sort, groups, keys);
    sum(peer::sort, groups, spread::even, wide);
  }
  for (const int groups : {10000, 1000000}) {
    for (const spread keys : {spread::even, spread::zipf}) sum(peer::atomics, groups, keys);
    for (const spread keys : {spread::sorted, spread::padded}) sum(peer::sort, groups, keys);
    sum(peer::sort, groups, spread::zipf, wide);
    count(groups, spread::even);
  }
  for (const spread keys : {spread::even, spread::zipf}) sum_rows(1 << 19, 128, 10000, keys);
  for (const int exponents : {0, wide}) sum_all(exponents);
}
