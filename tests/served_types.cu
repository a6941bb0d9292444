// `can_serve` says whether a call takes arguments of some types, and asking never stops the build.
#include <cuda_fp16.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>

#include <cub_ext/cub.cuh>

#include "support/harness.cuh"

using namespace cub_ext;

namespace {

struct point {
  float x, y;
};

struct labelled {
  point place;
  int label;
};

struct by_coordinates {
  __host__ __device__ cuda::std::tuple<float&, float&> operator()(point& key) const { return {key.x, key.y}; }
};

struct by_place {
  __host__ __device__ cuda::std::tuple<point&> operator()(labelled& key) const { return {key.place}; }
};

struct is_odd {
  __host__ __device__ bool operator()(int item) const { return item % 2 != 0; }
};

using plus = cuda::std::plus<>;
using less = cuda::std::less<>;
using counting = thrust::counting_iterator<int>;
using discarding = thrust::discard_iterator<>;
using in_vector = thrust::device_vector<int>::iterator;
using size_on_device = args::deferred<int*, args::bounds>;

}  // namespace

TEST_CASE("A radix sort serves numbers, and keys that a decomposer turns into numbers", "[served]") {
  using sort = DeviceRadixSort::can_serve;
  STATIC_REQUIRE(sort::SortKeys<const __half*, __half*, int>);
  STATIC_REQUIRE(sort::SortKeys<DoubleBuffer<int>, size_on_device, int, int>);
  STATIC_REQUIRE(sort::SortPairs<int*, int*, point*, point*, std::size_t>);
  STATIC_REQUIRE(sort::SortKeys<point*, point*, int, by_coordinates>);
  STATIC_REQUIRE_FALSE(sort::SortKeys<point*, point*, int>);
  STATIC_REQUIRE_FALSE(sort::SortKeys<labelled*, labelled*, int, by_place>);
  STATIC_REQUIRE_FALSE(sort::ArgSort<int*, int*, float*, int>);
  STATIC_REQUIRE_FALSE(DeviceSegmentedSort::can_serve::SortKeys<point*, point*, int, int, int*, int*>);
  STATIC_REQUIRE(DeviceTopK::can_serve::MaxKeys<counting, int*, int, args::any_order<int>>);
  STATIC_REQUIRE_FALSE(DeviceTopK::can_serve::MaxKeys<point*, point*, int, int>);
}

TEST_CASE("A histogram serves counters that are integers of 32 or 64 bits", "[served]") {
  using histogram = DeviceHistogram::can_serve;
  STATIC_REQUIRE(histogram::HistogramEven<const float*, unsigned*, int, float, float, int>);
  STATIC_REQUIRE_FALSE(histogram::HistogramEven<const float*, float*, int, float, float, int>);
  STATIC_REQUIRE_FALSE(histogram::HistogramEven<const float*, short*, int, float, float, int>);
  STATIC_REQUIRE_FALSE(histogram::HistogramEven<point*, int*, int, float, float, int>);
  STATIC_REQUIRE(histogram::MultiHistogramEven<4, 3, char*, int**, int*, int*, int*, int>);
  STATIC_REQUIRE_FALSE(histogram::MultiHistogramEven<3, 4, char*, int**, int*, int*, int*, int>);
}

TEST_CASE("An output must take the results, and a function the items", "[served]") {
  STATIC_REQUIRE(DeviceScan::can_serve::ExclusiveSum<counting, in_vector, int>);
  STATIC_REQUIRE(DeviceScan::can_serve::ExclusiveSum<int*, discarding, int>);
  STATIC_REQUIRE_FALSE(DeviceScan::can_serve::ExclusiveSum<int*, const int*, int>);
  STATIC_REQUIRE_FALSE(DeviceScan::can_serve::ExclusiveSum<int*, point*, int>);
  STATIC_REQUIRE_FALSE(DeviceScan::can_serve::InclusiveScan<point*, point*, plus, int>);
  STATIC_REQUIRE(DeviceSelect::can_serve::If<int*, args::bounded<int*>, args::append<int*>, int, is_odd>);
  STATIC_REQUIRE_FALSE(DeviceSelect::can_serve::If<point*, point*, int*, int, is_odd>);
  STATIC_REQUIRE_FALSE(DevicePartition::can_serve::If<int*, int*, args::append<int*>, int, is_odd>);
  STATIC_REQUIRE(DeviceMergeSort::can_serve::SortPairs<in_vector, point*, int, less>);
  STATIC_REQUIRE_FALSE(DeviceMergeSort::can_serve::SortPairs<point*, in_vector, int, less>);
  STATIC_REQUIRE(DeviceMerge::can_serve::MergeKeys<int*, int, short*, int, int*>);
  STATIC_REQUIRE_FALSE(DeviceMerge::can_serve::MergeKeys<int*, int, point*, int, int*>);
}

TEST_CASE("Only a reduction to one value serves a size without bounds", "[served]") {
  STATIC_REQUIRE(DeviceReduce::can_serve::Sum<int*, int*, args::deferred<int*>>);
  STATIC_REQUIRE_FALSE(DeviceScan::can_serve::InclusiveSum<int*, int*, args::deferred<int*>>);
  STATIC_REQUIRE_FALSE(DeviceReduce::can_serve::Sum<int*, int*, args::deferred<float*>>);
}

TEST_CASE("Arguments that fit no overload, or are no iterators, are not served", "[served]") {
  STATIC_REQUIRE_FALSE(DeviceRadixSort::can_serve::SortPairs<int*, int*, float*, double*, int>);
  STATIC_REQUIRE_FALSE(DeviceReduce::can_serve::Sum<in_vector, in_vector>);
  STATIC_REQUIRE_FALSE(DeviceReduce::can_serve::Sum<>);
  STATIC_REQUIRE_FALSE(DeviceReduce::can_serve::Sum<void*, int*, int>);
  STATIC_REQUIRE_FALSE(DeviceReduce::can_serve::Sum<int*, void*, int>);
  STATIC_REQUIRE_FALSE(DeviceReduce::can_serve::Sum<point, int*, int>);
  STATIC_REQUIRE(env::can_serve<cudaStream_t>);
  STATIC_REQUIRE_FALSE(env::can_serve<is_odd>);
}

TEST_CASE("A program can choose another way for the types that a call does not serve", "[served]") {
  const auto sort_if_served = [](auto* keys, int size) {
    if constexpr (DeviceRadixSort::can_serve::SortKeys<decltype(keys), decltype(keys), int>) {
      return DeviceRadixSort::SortKeys(keys, keys, size);
    } else {
      return cudaErrorNotSupported;
    }
  };
  const test::device_buffer<int> numbers(std::vector{3, 1, 2});
  const test::device_buffer<point> points(3);
  REQUIRE(sort_if_served(points.data(), 3) == cudaErrorNotSupported);
  REQUIRE_CUDA(sort_if_served(numbers.data(), 3));
  REQUIRE(numbers.to_host() == std::vector{1, 2, 3});
}
