// Calls that ask for all of a block's shared memory leave room for what a user's function declares.
#include <thrust/iterator/transform_iterator.h>

#include <cub_ext/cub_ext.cuh>

#include "../support/sorts.cuh"

using namespace test;
using word = std::uint32_t;

namespace {

/// Takes a word through shared memory of its own.
__host__ __device__ word through_shared(word item) {
#ifdef __CUDA_ARCH__
  volatile __shared__ word slots[2][1024];
  slots[item % 2][threadIdx.x] = item;
  return slots[item % 2][threadIdx.x];
#else
  return item;
#endif
}

struct shared_less {
  __host__ __device__ bool operator()(word a, word b) const { return through_shared(a) < b; }
};

struct shared_sum {
  __host__ __device__ word operator()(word a, word b) const { return through_shared(a) + b; }
};

struct shared_copy {
  __host__ __device__ word operator()(word item) const { return through_shared(item); }
};

}  // namespace

TEST_CASE("Sorts, histograms, merges and reductions take a function with static shared memory", "[static shared]") {
  constexpr int bins = 100000;
  const std::size_t size = GENERATE(5000, 700000, 4000000);
  draw random(1);
  std::vector<word> items(size);
  std::vector<int> counts(bins);
  for (word& item : items) ++counts[item = static_cast<word>(random.below(bins))];
  const device_buffer<word> keys(items);
  const device_buffer<word> values(items);
  const device_buffer<word> merged(2 * size);
  const device_buffer<int> histogram(bins);
  const auto copies = thrust::make_transform_iterator(keys.data(), shared_copy{});
  RUN(DeviceHistogram::HistogramEven, copies, histogram.data(), bins + 1, 0U, word{bins}, size);
  require_only(histogram, counts);
  RUN(DeviceReduce::Reduce, keys.data(), merged.data(), size, shared_sum{}, 0U);
  REQUIRE(merged.front() == std::accumulate(items.begin(), items.end(), 0U));

  RUN(DeviceMergeSort::SortPairs, keys.data(), values.data(), size, shared_less{});
  std::sort(items.begin(), items.end());
  require_only(keys, items);
  require_only(values, items);
  RUN(DeviceMerge::MergeKeys, keys.data(), size, values.data(), size, merged.data(), shared_less{});
  std::vector<word> twice(2 * size);
  std::merge(items.begin(), items.end(), items.begin(), items.end(), twice.begin());
  require_only(merged, twice);
}
