// Scans and reductions along an axis, and reductions of segments of rows. CUB has none of these, so the peer is the
// faster of two ways to build one from it: a keyed or segmented call through strided iterators, and a loop for each
// line.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>

#include <cub/device/device_for.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include <cub_ext/device/device_axis_reduce.cuh>
#include <cub_ext/device/device_axis_scan.cuh>
#include <cub_ext/device/device_segmented_row_reduce.cuh>

#include "support/lengths.cuh"

namespace {

using namespace bench;

constexpr int array_bytes = 1 << 28;

/// A loop over a longer line cannot win, and would take seconds.
constexpr int longest_loop = 1 << 15;

/// So few items are ones that every sum of floats is exact, and the outputs can be compared bit for bit.
constexpr int items_for_each_one = 8;

template <class Function>
auto tabulated(Function function) {
  return thrust::make_transform_iterator(thrust::make_counting_iterator(0), function);
}

struct lines {
  int outer, length, inner;

  int count() const { return outer * inner; }
  int items() const { return count() * length; }
  cub_ext::AxisShape shape() const { return {outer, length, inner}; }
  __host__ __device__ int start_of(int line) const { return line / inner * length * inner + line % inner; }

  std::string name() const {
    return std::to_string(outer) + " x [" + std::to_string(length) + "] x " + std::to_string(inner);
  }
};

/// Where an item lies, given its place when the lines follow each other.
struct place_in_array {
  lines of;
  __host__ __device__ int operator()(int index) const {
    return of.start_of(index / of.length) + index % of.length * of.inner;
  }
};

struct quotient {
  int divisor;
  __host__ __device__ int operator()(int index) const { return index / divisor; }
};

struct multiple {
  int factor;
  __host__ __device__ int operator()(int index) const { return index * factor; }
};

template <class T, bool Scans>
struct line_loop {
  lines of;
  const T* __restrict__ in;
  T* __restrict__ out;

  __device__ void operator()(int line) const {
    const int start = of.start_of(line);
    T sum = 0;
#pragma unroll 8
    for (int rank = 0; rank < of.length; ++rank) {
      sum += in[start + rank * of.inner];
      if (Scans) out[start + rank * of.inner] = sum;
    }
    if (!Scans) out[line] = sum;
  }
};

template <class T, bool Scans>
call or_loop(const call& other, const lines& of, const T* in, T* out) {
  if (of.length > longest_loop) return other;
  return faster(other, [=] { check(cub::DeviceFor::Bulk(of.count(), line_loop<T, Scans>{of, in, out})); });
}

/// Lines of one `length` and `inner` size, in as many slabs as fill the array.
template <class T>
lines filling(int length, int inner) {
  return {static_cast<int>(array_bytes / sizeof(T)) / length / inner, length, inner};
}

template <class T>
void scan(const std::string& type, const lines& of) {
  const std::string name = "axis scan/" + type + "/" + of.name();
  if (!wanted(name)) return;
  const buffer<T> in(of.items(), one_in<T>{items_for_each_one});
  const buffer<T> out(of.items());
  const auto keys = tabulated(quotient{of.length});
  const auto strided_in = thrust::make_permutation_iterator(in.data(), tabulated(place_in_array{of}));
  const auto strided_out = thrust::make_permutation_iterator(out.data(), tabulated(place_in_array{of}));
  const call by_key = of.count() == 1 ? CUB(DeviceScan::InclusiveSum, in.data(), out.data(), of.items())
                      : of.inner == 1 ? CUB(DeviceScan::InclusiveSumByKey, keys, in.data(), out.data(), of.items())
                                      : CUB(DeviceScan::InclusiveSumByKey, keys, strided_in, strided_out, of.items());
  measure({name,
           OURS(DeviceAxisScan::InclusiveSum, in.data(), out.data(), of.shape()),
           or_loop<T, true>(by_key, of, in.data(), out.data()),
           {out},
           exactly(2.0 * of.items() * sizeof(T))});
}

template <class T>
void sum(const std::string& type, const lines& of) {
  const std::string name = "axis sum/" + type + "/" + of.name();
  if (!wanted(name)) return;
  const buffer<T> in(of.items(), one_in<T>{items_for_each_one});
  const buffer<T> out(of.count());
  const buffer<int> runs(1);
  const auto keys = tabulated(quotient{of.length});
  const auto strided = thrust::make_permutation_iterator(in.data(), tabulated(place_in_array{of}));
  const call by_key = CUB(DeviceReduce::ReduceByKey, keys, thrust::make_discard_iterator(), strided, out.data(),
                          runs.data(), cuda::std::plus<>{}, of.items());
  const auto bounds = tabulated(multiple{of.length});
  const call segmented = of.count() == 1 ? CUB(DeviceReduce::Sum, in.data(), out.data(), of.items())
                         : of.inner == 1
                             ? CUB(DeviceSegmentedReduce::Sum, in.data(), out.data(), of.count(), bounds, bounds + 1)
                             : CUB(DeviceSegmentedReduce::Sum, strided, out.data(), of.count(), bounds, bounds + 1);
  measure({name,
           OURS(DeviceAxisReduce::Sum, in.data(), out.data(), of.shape()),
           or_loop<T, false>(faster(by_key, segmented), of, in.data(), out.data()),
           {out},
           exactly((1.0 * of.items() + of.count()) * sizeof(T))});
}

template <class T>
void scan_and_sum(const std::string& type, const lines& of) {
  scan<T>(type, of);
  sum<T>(type, of);
}

/// Where a column of a segment begins or ends, when the matrix is read column after column.
struct column_bound {
  const int* offsets;
  int rows, width;
  __host__ __device__ int operator()(int place) const { return place % width * rows + offsets[place / width]; }
};

struct segment_loop {
  const int* offsets;
  int width;
  const float* __restrict__ in;
  float* __restrict__ out;

  __device__ void operator()(int place) const {
    const int end = offsets[place / width + 1];
    float sum = 0;
#pragma unroll 8
    for (int row = offsets[place / width]; row < end; ++row) sum += in[row * width + place % width];
    out[place] = sum;
  }
};

template <class Length>
void row_sum(const std::string& lengths, int width, std::int64_t segments, Length length) {
  const std::string name = "row sum/" + std::to_string(width) + " wide/" + lengths;
  if (!wanted(name)) return;
  const segment_list list(segments, length);
  const int rows = list.items;
  const int* const offsets = list.offsets.data();
  const buffer<float> in(std::int64_t{rows} * width, one_in<float>{items_for_each_one});
  const buffer<float> out(segments * width);
  const auto columns = thrust::make_permutation_iterator(in.data(), tabulated(place_in_array{{1, rows, width}}));
  const call segmented =
      CUB(DeviceSegmentedReduce::Sum, columns, out.data(), out.size(), tabulated(column_bound{offsets, rows, width}),
          tabulated(column_bound{offsets + 1, rows, width}));
  const call loop = [&] {
    check(cub::DeviceFor::Bulk(list.count * width, segment_loop{offsets, width, in.data(), out.data()}));
  };
  measure({name,
           OURS(DeviceSegmentedRowReduce::Sum, in.data(), out.data(), rows, width, segments, offsets),
           faster(segmented, loop),
           {out},
           exactly(4 * (in.size() + out.size() + segments))});
}

}  // namespace

void bench::run_all() {
  constexpr int floats = array_bytes / sizeof(float);
  for (const int inner : {1, 2, 3, 33, 64, 100, 1001, 4096, 1 << 20})
    scan_and_sum<float>("f32", filling<float>(floats / inner, inner));
  for (const int length : {2, 5, 32, 100, 1024, 50000}) scan_and_sum<float>("f32", filling<float>(length, 1));
  scan_and_sum<float>("f32", filling<float>(2, floats / 2));
  scan_and_sum<float>("f32", filling<float>(64, 64));
  scan_and_sum<float>("f32", filling<float>(1024, 1024));
  for (const int inner : {200, 1001})
    scan_and_sum<std::uint8_t>("u8", filling<std::uint8_t>(array_bytes / inner, inner));
  for (const int inner : {1001, 4096})
    scan_and_sum<std::uint16_t>("u16", filling<std::uint16_t>(array_bytes / 2 / inner, inner));
  for (const int inner : {1, 4096}) {
    scan_and_sum<std::uint8_t>("u8", filling<std::uint8_t>(4096, inner));
    scan_and_sum<double>("f64", filling<double>(4096, inner));
  }

  constexpr int rows = floats / 128;
  for (const int mean : {1, 8, 1000}) row_sum("mean " + std::to_string(mean), 128, rows / mean, around{1ULL * mean});
  row_sum("one segment", 128, 1, one_length{rows});
  row_sum("power law", 128, rows / 12, power_law{});
  for (const int width : {3, 16, 1001}) row_sum("mean 30", width, floats / width / 30, around{30});
}
