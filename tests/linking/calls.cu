// One call of each engine links and runs as relocatable code, with a function that has many registers.
#include <thrust/device_vector.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

#include <cub_ext/cub_ext.cuh>

using word = std::uint32_t;
using words = thrust::device_vector<word>;

__device__ word costly_copy(word item);

namespace {

struct copy_of {
  __device__ word operator()(word item) const { return costly_copy(item); }
};

struct is_odd {
  __device__ bool operator()(word item) const { return costly_copy(item) % 2 == 1; }
};

struct less {
  __device__ bool operator()(word a, word b) const { return costly_copy(a) < b; }
};

struct sum {
  __device__ word operator()(word a, word b) const { return costly_copy(a) + b; }
};

int failures = 0;

/// The call succeeded, and `found` starts with `expected`.
void expect(const char* name, cudaError_t status, const words& found, const std::vector<word>& expected) {
  std::vector<word> front(expected.size());
  const cudaError_t copied =
      cudaMemcpy(front.data(), found.data().get(), front.size() * sizeof(word), cudaMemcpyDeviceToHost);
  if (status == cudaSuccess && copied == cudaSuccess && front == expected) return;
  std::printf("%s failed: %s\n", name, cudaGetErrorString(status != cudaSuccess ? status : copied));
  ++failures;
}

void run_calls(int size) {
  std::vector<word> ascending(size);
  std::iota(ascending.begin(), ascending.end(), 0);
  std::vector<word> shuffled(size);
  for (int index = 0; index < size; ++index) shuffled[index] = static_cast<word>(index * 7919LL % size);
  const word total = std::accumulate(ascending.begin(), ascending.end(), 0U);
  const words given(shuffled.begin(), shuffled.end());
  const thrust::device_vector<int> offsets{0, size};
  words out(size);
  words merged(size);
  words count(1);
  const word* const in = given.data().get();
  const auto copies = thrust::make_transform_iterator(in, copy_of{});
  using namespace cub_ext;

  expect("Select", DeviceSelect::If(in, out.begin(), count.begin(), size, is_odd{}), count, {word(size / 2)});
  expect("Reduce", DeviceReduce::TransformReduce(in, out.begin(), size, sum{}, copy_of{}, 0U), out, {total});
  expect("SegmentedReduce",
         DeviceSegmentedReduce::Reduce(in, count.begin(), 1, offsets.begin(), offsets.begin() + 1, sum{}, 0U), count,
         {total});
  expect("Histogram", DeviceHistogram::HistogramEven(copies, out.data().get(), 2, 0U, word(size), size), out,
         {word(size)});
  expect("TopK", DeviceTopK::MinKeys(copies, out.begin(), size, 3), out, {0, 1, 2});
  expect("RadixSort", DeviceRadixSort::SortKeys(in, out.data().get(), size), out, ascending);
  expect("Merge", DeviceMerge::MergeKeys(out.begin() + 5, size - 5, out.begin(), 5, merged.begin(), less{}), merged,
         ascending);
  out = given;
  expect("MergeSort", DeviceMergeSort::SortKeys(out.begin(), size, less{}), out, ascending);
}

}  // namespace

int main() try {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("Skipped: the program linked, but running it needs a GPU, and there is none.");
    return 77;
  }
  for (const int size : {10000, 1500000}) run_calls(size);
  return failures;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
