// The example in the comment of each `Device*` class. header_examples.cmake checks that each stands here.
#include <thrust/device_vector.h>

#include <cub_ext/cub.cuh>

#include "support/harness.cuh"

namespace {

using numbers = std::vector<std::int64_t>;

template <class T>
numbers on_host(const thrust::device_vector<T>& items) {
  return numbers(items.begin(), items.end());
}

}  // namespace

TEST_CASE("The example of DeviceAdjacentDifference gives what it says", "[examples]") {
  thrust::device_vector<int> items{1, 4, 9};
  const cudaError_t status = cub_ext::DeviceAdjacentDifference::SubtractLeft(items.begin(), 3);
  // Now `items` is 1 3 5.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(items) == numbers{1, 3, 5});
}

TEST_CASE("The example of DeviceAxisReduce gives what it says", "[examples]") {
  thrust::device_vector<int> in{1, 2, 3, 10, 20, 30}, sums(3);
  const cuda::std::mdspan matrix(in.data().get(), 2, 3);
  const cudaError_t status = cub_ext::DeviceAxisReduce::Sum(matrix, sums.begin(), 0);
  // Now `sums` is 11 22 33.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(sums) == numbers{11, 22, 33});
}

TEST_CASE("The example of DeviceAxisScan gives what it says", "[examples]") {
  thrust::device_vector<int> in{1, 2, 3, 10, 20, 30}, out(6);  // Two rows of three.
  const cudaError_t status = cub_ext::DeviceAxisScan::InclusiveSum(in.begin(), out.begin(), {1, 2, 3});
  // Now `out` is 1 2 3 11 22 33.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(out) == numbers{1, 2, 3, 11, 22, 33});
}

TEST_CASE("The example of DeviceBatchedTopK gives what it says", "[examples]") {
  thrust::device_vector<int> keys{4, 9, 1, 7, 2, 3}, top(2);
  thrust::device_vector<int*> inputs{keys.data().get(), keys.data().get() + 3};
  thrust::device_vector<int*> outputs{top.data().get(), top.data().get() + 1};
  const cudaError_t status = cub_ext::DeviceBatchedTopK::MaxKeys(inputs.begin(), outputs.begin(), 3, 1, 2);
  // Now `top` is 9 7.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(top) == numbers{9, 7});
}

TEST_CASE("The example of DeviceColumns gives what it says", "[examples]") {
  thrust::device_vector<int> in{10, 20, 30}, rows{2, 0}, out(2);
  const cub_ext::Column columns[] = {{in.data().get(), out.data().get(), sizeof(int)}};
  const cudaError_t status = cub_ext::DeviceColumns::Gather(columns, rows.begin(), 2, 3);
  // Now `out` is 30 10.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(out) == numbers{30, 10});
}

TEST_CASE("The example of DeviceCopy gives what it says", "[examples]") {
  thrust::device_vector<int> from{1, 2, 3}, to(3), sizes{2, 1};
  thrust::device_vector<int*> inputs{from.data().get(), from.data().get() + 2};
  thrust::device_vector<int*> outputs{to.data().get() + 1, to.data().get()};
  const cudaError_t status = cub_ext::DeviceCopy::Batched(inputs.begin(), outputs.begin(), sizes.begin(), 2);
  // Now `to` is 3 1 2.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(to) == numbers{3, 1, 2});
}

TEST_CASE("The example of DeviceExpand gives what it says", "[examples]") {
  thrust::device_vector<int> values{7, 8}, counts{1, 2}, out(3);
  thrust::device_vector<std::int64_t> total(1);
  const cudaError_t status =
      cub_ext::DeviceExpand::Repeat(values.begin(), counts.begin(), out.begin(), total.begin(), 2);
  // Now `out` is 7 8 8, and `total` is 3.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(out) == numbers{7, 8, 8});
  REQUIRE(on_host(total) == numbers{3});
}

TEST_CASE("The example of DeviceFind gives what it says", "[examples]") {
  thrust::device_vector<int> range{10, 20, 30}, values{25, 10}, bounds(2);
  const cudaError_t status = cub_ext::DeviceFind::LowerBound(range.begin(), 3, values.begin(), 2, bounds.begin());
  // Now `bounds` is 2 0.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(bounds) == numbers{2, 0});
}

TEST_CASE("The example of DeviceFor gives what it says", "[examples]") {
  thrust::device_vector<int> items{1, 2, 3};
  const auto twice = [] __host__ __device__(int& item) { item *= 2; };
  const cudaError_t status = cub_ext::DeviceFor::ForEachN(items.begin(), 3, twice);
  // Now `items` is 2 4 6.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(items) == numbers{2, 4, 6});
}

TEST_CASE("The example of DeviceHistogram gives what it says", "[examples]") {
  thrust::device_vector<int> samples{0, 4, 5, 10}, counters(2);
  const cudaError_t status =
      cub_ext::DeviceHistogram::HistogramEven(samples.begin(), counters.data().get(), 3, 0, 10, 4);
  // Now `counters` is 2 1.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(counters) == numbers{2, 1});
}

TEST_CASE("The example of DeviceJoin gives what it says", "[examples]") {
  thrust::device_vector<int> left{1, 2, 4}, right{2, 2, 4}, rows(2), count(1);
  const cudaError_t status = cub_ext::DeviceJoin::Semi(left.begin(), 3, right.begin(), 3, rows.begin(), count.begin());
  // Now `rows` is 1 2, and `count` is 2.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(rows) == numbers{1, 2});
  REQUIRE(on_host(count) == numbers{2});
}

TEST_CASE("The example of DeviceMemcpy gives what it says", "[examples]") {
  thrust::device_vector<int> from{1, 2, 3}, to(3), bytes{8, 4};
  thrust::device_vector<int*> inputs{from.data().get(), from.data().get() + 2};
  thrust::device_vector<int*> outputs{to.data().get() + 1, to.data().get()};
  const cudaError_t status = cub_ext::DeviceMemcpy::Batched(inputs.begin(), outputs.begin(), bytes.begin(), 2);
  // Now `to` is 3 1 2.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(to) == numbers{3, 1, 2});
}

TEST_CASE("The example of DeviceMerge gives what it says", "[examples]") {
  thrust::device_vector<int> first{1, 5}, second{2, 3}, out(4);
  const cudaError_t status = cub_ext::DeviceMerge::MergeKeys(first.begin(), 2, second.begin(), 2, out.begin());
  // Now `out` is 1 2 3 5.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(out) == numbers{1, 2, 3, 5});
}

TEST_CASE("The example of DeviceMergeSort gives what it says", "[examples]") {
  thrust::device_vector<int> keys{1, 3, 2};
  const cudaError_t status = cub_ext::DeviceMergeSort::SortKeys(keys.begin(), 3, cuda::std::greater<>{});
  // Now `keys` is 3 2 1.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(keys) == numbers{3, 2, 1});
}

TEST_CASE("The example of DevicePartition gives what it says", "[examples]") {
  thrust::device_vector<int> in{1, 2, 3, 4}, out(4), count(1);
  const auto is_odd = [] __host__ __device__(int item) { return item % 2 != 0; };
  const cudaError_t status = cub_ext::DevicePartition::If(in.begin(), out.begin(), count.begin(), 4, is_odd);
  // Now `out` is 1 3 4 2, and `count` is 2.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(out) == numbers{1, 3, 4, 2});
  REQUIRE(on_host(count) == numbers{2});
}

TEST_CASE("The example of DeviceRadixSort gives what it says", "[examples]") {
  thrust::device_vector<int> keys{30, 10, 20}, values{0, 1, 2};
  int* const d_keys = keys.data().get();
  int* const d_values = values.data().get();
  const cudaError_t status = cub_ext::DeviceRadixSort::SortPairs(d_keys, d_keys, d_values, d_values, 3);
  // Now `keys` is 10 20 30, and `values` is 1 2 0.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(keys) == numbers{10, 20, 30});
  REQUIRE(on_host(values) == numbers{1, 2, 0});
}

TEST_CASE("The example of DeviceReduce gives what it says", "[examples]") {
  thrust::device_vector<int> in{3, 1, 4}, sum(1);
  const cudaError_t status = cub_ext::DeviceReduce::Sum(in.begin(), sum.begin(), 3);
  // Now `sum` is 8.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(sum) == numbers{8});
}

TEST_CASE("The example of DeviceRunLengthEncode gives what it says", "[examples]") {
  thrust::device_vector<int> in{7, 7, 2}, keys(2), lengths(2), count(1);
  const cudaError_t status =
      cub_ext::DeviceRunLengthEncode::Encode(in.begin(), keys.begin(), lengths.begin(), count.begin(), 3);
  // Now `keys` is 7 2, `lengths` is 2 1, and `count` is 2.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(keys) == numbers{7, 2});
  REQUIRE(on_host(lengths) == numbers{2, 1});
  REQUIRE(on_host(count) == numbers{2});
}

TEST_CASE("The example of DeviceScan gives what it says", "[examples]") {
  thrust::device_vector<int> in{3, 1, 4}, out(3);
  const cudaError_t status = cub_ext::DeviceScan::ExclusiveSum(in.begin(), out.begin(), 3);
  // Now `out` is 0 3 4.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(out) == numbers{0, 3, 4});
}

TEST_CASE("The example of DeviceSegmentedReduce gives what it says", "[examples]") {
  thrust::device_vector<int> in{1, 2, 3, 4}, offsets{0, 1, 4}, sums(2);
  const auto begins = offsets.begin();
  const cudaError_t status = cub_ext::DeviceSegmentedReduce::Sum(in.begin(), sums.begin(), 2, begins, begins + 1);
  // Now `sums` is 1 9.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(sums) == numbers{1, 9});
}

TEST_CASE("The example of DeviceRowScatter gives what it says", "[examples]") {
  thrust::device_vector<int> indices{1, 0, 1}, rows{1, 2, 10, 20, 100, 200}, sums(4);  // Three rows of two.
  const cudaError_t status = cub_ext::DeviceRowScatter::Sum(indices.begin(), rows.begin(), sums.begin(), 3, 2, 2);
  // Now `sums` is 10 20 101 202.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(sums) == numbers{10, 20, 101, 202});
}

TEST_CASE("The example of DeviceScatter gives what it says", "[examples]") {
  thrust::device_vector<int> indices{2, 0, 2, 2};
  thrust::device_vector<float> values{1e30F, 5, 1, -1e30F}, sums(3);
  const cudaError_t status = cub_ext::DeviceScatter::Sum(indices.begin(), values.begin(), sums.begin(), 4, 3);
  // Now `sums` is 5 0 1.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(sums) == numbers{5, 0, 1});
}

TEST_CASE("The example of DeviceWeightedHistogram gives what it says", "[examples]") {
  thrust::device_vector<float> samples{0.5F, 2.5F, 0.25F, 9}, weights{1, 2, 4, 8}, histogram(3);
  const cudaError_t status = cub_ext::DeviceWeightedHistogram::HistogramEven(samples.begin(), weights.begin(),
                                                                             histogram.begin(), 4, 0.0F, 3.0F, 4);
  // Now `histogram` is 5 0 2.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(histogram) == numbers{5, 0, 2});
}

TEST_CASE("The example of DeviceSegmentedRowReduce gives what it says", "[examples]") {
  thrust::device_vector<int> in{1, 2, 10, 20, 100, 200}, offsets{0, 1, 3}, sums(4);  // Three rows of two.
  const cudaError_t status = cub_ext::DeviceSegmentedRowReduce::Sum(in.begin(), sums.begin(), 3, 2, 2, offsets.begin());
  // Now `sums` is 1 2 110 220.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(sums) == numbers{1, 2, 110, 220});
}

TEST_CASE("The example of DeviceSegmentedScan gives what it says", "[examples]") {
  thrust::device_vector<int> in{1, 2, 3, 4}, offsets{0, 1, 4}, out(4);
  const auto begins = offsets.begin();
  const cudaError_t status =
      cub_ext::DeviceSegmentedScan::InclusiveSegmentedSum(in.begin(), out.begin(), begins, begins + 1, 2);
  // Now `out` is 1 2 5 9.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(out) == numbers{1, 2, 5, 9});
}

TEST_CASE("The example of DeviceSegmentedSort gives what it says", "[examples]") {
  thrust::device_vector<int> keys{5, 4, 3, 1, 2}, offsets{0, 2, 5};
  int* const d_keys = keys.data().get();
  const auto begins = offsets.begin();
  const cudaError_t status = cub_ext::DeviceSegmentedSort::SortKeys(d_keys, d_keys, 5, 2, begins, begins + 1);
  // Now `keys` is 4 5 1 2 3.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(keys) == numbers{4, 5, 1, 2, 3});
}

TEST_CASE("The example of DeviceSegmentedRadixSort gives what it says", "[examples]") {
  thrust::device_vector<unsigned> keys{3, 4, 7, 6}, offsets{0, 2, 4};
  unsigned* const d_keys = keys.data().get();
  const auto begins = offsets.begin();
  const cudaError_t status =
      cub_ext::DeviceSegmentedRadixSort::SortKeys(d_keys, d_keys, 4, 2, begins, begins + 1, 0, 2);
  // Now `keys` is 4 3 6 7.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(keys) == numbers{4, 3, 6, 7});
}

TEST_CASE("The example of DeviceSelect gives what it says", "[examples]") {
  thrust::device_vector<int> in{1, 2, 3, 4}, out(2), count(1);
  const auto is_odd = [] __host__ __device__(int item) { return item % 2 != 0; };
  const cudaError_t status = cub_ext::DeviceSelect::If(in.begin(), out.begin(), count.begin(), 4, is_odd);
  // Now `out` is 1 3, and `count` is 2.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(out) == numbers{1, 3});
  REQUIRE(on_host(count) == numbers{2});
}

TEST_CASE("The example of DeviceSetOperations gives what it says", "[examples]") {
  thrust::device_vector<int> first{1, 3}, second{3, 4}, out(4), count(1);
  const cudaError_t status =
      cub_ext::DeviceSetOperations::Union(first.begin(), 2, second.begin(), 2, out.begin(), count.begin());
  // Now `out` is 1 3 4 0, and `count` is 3.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(out) == numbers{1, 3, 4, 0});
  REQUIRE(on_host(count) == numbers{3});
}

TEST_CASE("The example of DeviceRank gives what it says", "[examples]") {
  thrust::device_vector<int> keys{4, 9, 1, 7}, found(2);
  const cudaError_t status = cub_ext::DeviceRank::Select(keys.begin(), found.begin(), 4, std::array{1, 3});
  // Now `found` is 4 9.
  REQUIRE_CUDA(status);
  REQUIRE(on_host(found) == numbers{4, 9});
}

TEST_CASE("The example of DeviceSegmentedRank gives what it says", "[examples]") {
  thrust::device_vector<float> keys{4, 9, 1, 7, 2, 3}, medians(2);
  const cudaError_t status = cub_ext::DeviceSegmentedRank::Median(keys.begin(), medians.begin(), 2, 3);
  // Now `medians` is 4 3.
  REQUIRE_CUDA(status);
  REQUIRE(on_host(medians) == numbers{4, 3});
}

TEST_CASE("The example of DeviceTopK gives what it says", "[examples]") {
  thrust::device_vector<int> keys{4, 9, 1, 7}, top(2);
  const cudaError_t status = cub_ext::DeviceTopK::MaxKeys(keys.begin(), top.begin(), 4, 2);
  // Now `top` is 9 7.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(top) == numbers{9, 7});
}

TEST_CASE("The example of DeviceTransform gives what it says", "[examples]") {
  thrust::device_vector<int> a{1, 2}, b{10, 20}, sums(2);
  const auto inputs = cuda::std::make_tuple(a.begin(), b.begin());
  const cudaError_t status = cub_ext::DeviceTransform::Transform(inputs, sums.begin(), 2, cuda::std::plus<>{});
  // Now `sums` is 11 22.
  REQUIRE(status == cudaSuccess);
  REQUIRE(on_host(sums) == numbers{11, 22});
}
