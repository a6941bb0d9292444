// The manual's examples. manual_blocks.cmake checks that each of its code blocks stands here or in another source file.
#include <cuda_fp16.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/permutation_iterator.h>

#include <cub_ext/cub.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "support/harness.cuh"

struct is_odd {
  __host__ __device__ bool operator()(int item) const { return item % 2 != 0; }
};

using ints = std::vector<int>;
namespace args = cub_ext::args;

template <class T>
ints first(const thrust::device_vector<T>& items, int count) {
  return ints(items.begin(), items.begin() + count);
}

ints whole(const thrust::device_vector<int>& items) { return ints(items.begin(), items.end()); }

namespace readme {
int main() {
  thrust::device_vector<int> items{1, 0, 2, 3}, count(1), sum(1);
  thrust::inclusive_scan(thrust_ext::par, items.begin(), items.end(), items.begin());  // Thrust's call: 1 1 3 6
  cub_ext::DeviceSelect::Unique(items.data(), count.data(), 4);                        // CUB's call: 1 3 6
  cub_ext::reduce(cub_ext::args::first(items, count.data()), sum, 0);  // The size is read on the device: 10
  return sum[0] == 10 ? 0 : 1;
}
}  // namespace readme

TEST_CASE("The README's program", "[manual]") { REQUIRE(readme::main() == 0); }

TEST_CASE("Two phases", "[manual]") {
  const test::device_buffer<int> items(ints{3, 1, 4});
  const auto sum_in_place = [](int* d_items, int num_items, cudaStream_t stream) {
    std::size_t bytes = 0;
    CUB_EXT_TRY(cub_ext::DeviceScan::InclusiveSum(nullptr, bytes, d_items, num_items, stream));
    thrust::device_vector<char> storage(bytes);
    CUB_EXT_TRY(cub_ext::DeviceScan::InclusiveSum(storage.data().get(), bytes, d_items, num_items, stream));
    return cudaStreamSynchronize(stream);
  };
  REQUIRE_CUDA(sum_in_place(items.data(), 3, nullptr));
  REQUIRE(items.to_host() == ints{3, 4, 8});
}

TEST_CASE("Scatters", "[manual]") {
  thrust::device_vector<int> indices{2, 0, 2, 7}, counts(3), skipped(1);
  thrust::device_vector<float> values{1, 5, 2, 9}, sums(3);
  cub_ext::DeviceScatter::Sum(indices.data(), values.data(), sums.data(), 4, /*num_groups=*/3);             // 5 0 3
  cub_ext::DeviceScatter::Count(args::count_skipped(indices.data(), skipped.data()), counts.data(), 4, 3);  // 1 0 2
  REQUIRE(first(sums, 3) == ints{5, 0, 3});
  REQUIRE(whole(counts) == ints{1, 0, 2});
  REQUIRE(whole(skipped) == ints{1});
}

#ifdef __CUDACC__
__global__ void add_atomically(const int* indices, const float* values, float* sums, int num_items) {
  const unsigned item = blockIdx.x * blockDim.x + threadIdx.x;
  if (item < static_cast<unsigned>(num_items)) atomicAdd(sums + indices[item], values[item]);
}
#endif

TEST_CASE("Repeatable scatters", "[manual]") {
  thrust::device_vector<int> indices{0, 1, 0, 0};
  thrust::device_vector<float> values{1e30F, 5, 1, -1e30F}, sums{100, 200};
  cub_ext::scatter_sum(indices, values, args::combine_into(sums.data()), sums.size());  // 101 205
  REQUIRE(first(sums, 2) == ints{101, 205});
#ifdef __CUDACC__
  test::run_kernel(add_atomically, 1, 32, indices.data().get(), values.data().get(), sums.data().get(), 4);
  REQUIRE((first(sums, 2) == ints{0, 210} || first(sums, 2) == ints{1, 210}));
#endif
}

TEST_CASE("Policies", "[manual]") {
  thrust::device_vector<int> items{1, 1, 2, 3, 3};
  cudaStream_t stream = nullptr;
  const auto end = thrust::unique(thrust_ext::par.on(stream), items.begin(), items.end());
  thrust::exclusive_scan(thrust_ext::par_nosync.on(stream), items.begin(), end, items.begin());
  REQUIRE(first(items, 3) == ints{0, 1, 3});
}

TEST_CASE("Sizes on the device", "[manual]") {
  thrust::device_vector<int> items{1, 2, 3, 4, 5}, odd(5), count(1), sum(1);
  cub_ext::copy_if(items, odd, count, is_odd{});
  cub_ext::reduce(args::first(odd, count.data()), sum, 0);  // 9

  const args::deferred size(count.data(), args::bounds(0, 5));  // The same for a Device call.
  std::size_t bytes = 0;
  cub_ext::DeviceReduce::Sum(nullptr, bytes, odd.data(), sum.data(), size);
  REQUIRE(sum[0] == 9);
  REQUIRE(bytes > 0);
}

TEST_CASE("Bounded outputs", "[manual]") {
  thrust::device_vector<int> items{1, 2, 3, 4, 5}, odd, count(1);
  cub_ext::copy_if(items, odd, count, is_odd{});  // No room, so it only counts.
  odd.resize(count[0]);
  cub_ext::copy_if(items, odd, count, is_odd{});  // 1 3 5
  REQUIRE(first(odd, count[0]) == ints{1, 3, 5});
}

TEST_CASE("Sizes to offsets", "[manual]") {
  thrust::device_vector<int> sizes{2, 0, 3}, offsets(4);
  thrust::device_vector<std::int64_t> total(1);
  cub_ext::sizes_to_offsets(sizes, offsets, total);  // 0 2 2 5, and 5
  REQUIRE(first(offsets, 4) == ints{0, 2, 2, 5});
  REQUIRE(total[0] == 5);
}

TEST_CASE("Accumulators", "[manual]") {
  thrust::device_vector<__half> halves(4000, __half(1.0F));  // A sum in __half would stall at 2048.
  thrust::device_vector<float> sums(4000);
  cub_ext::inclusive_scan(args::counted(args::accumulate_as<float>(halves.data()), 4000), sums);
  REQUIRE(sums[3998] == 3999.0F);
}

TEST_CASE("Bit masks", "[manual]") {
  thrust::device_vector<int> items{10, 20, 30, 40}, kept(4), count(1);
  thrust::device_vector<std::uint8_t> valid(1, 0b10110);
  cub_ext::copy_flagged(items, args::bitmask(valid.data().get(), /*offset=*/1), kept, count);  // 10 20 40
  REQUIRE(first(kept, count[0]) == ints{10, 20, 40});
}

TEST_CASE("Segments", "[manual]") {
  thrust::device_vector<int> items{1, 2, 3, 4, 5}, offsets{0, 2, 2, 5};
  cub_ext::inclusive_segmented_scan(items, items, args::counted(offsets.data(), 3), offsets.data() + 1);  // 1 3 3 7 12
  REQUIRE(first(items, 5) == ints{1, 3, 3, 7, 12});
}

TEST_CASE("Sorts", "[manual]") {
  thrust::device_vector<int> items{7, 2, 9, 4, 1}, odd(5), count(1), greatest(2);
  cub_ext::copy_if(items, odd, count, is_odd{});
  cub_ext::sort(args::first(odd, count.data()));                // 1 7 9
  cub_ext::top_k(args::first(odd, count.data()), greatest, 2);  // 9 7
  REQUIRE(first(odd, 3) == ints{1, 7, 9});
  REQUIRE(first(greatest, 2) == ints{9, 7});
}

TEST_CASE("A join", "[manual]") {
  thrust::device_vector<int> customers{1, 2, 4}, buyers{1, 1, 3, 4}, cents{10, 20, 30, 40};
  thrust::device_vector<int> customer_rows(8), order_rows(8), offsets(4), spent(3);
  thrust::device_vector<std::int64_t> pairs(1);
  cub_ext::inner_join(customers, buyers, customer_rows, order_rows, pairs);               // 0 0 2, and 0 1 3
  cub_ext::sorted_keys_to_offsets(args::first(customer_rows, pairs.data()), offsets, 3);  // 0 2 2 3
  const auto paid = thrust::make_permutation_iterator(cents.begin(), order_rows.begin());
  cub_ext::segmented_reduce(paid, spent, args::counted(offsets.data(), 3), offsets.data() + 1, 0);  // 30 0 40
  REQUIRE(first(order_rows, 3) == ints{0, 1, 3});
  REQUIRE(first(spent, 3) == ints{30, 0, 40});
}

TEST_CASE("Carry in, carry out", "[manual]") {
  thrust::device_vector<int> chunk, odd(6), carry(1, 0), count(1, 0);
  for (const ints& next : {ints{1, 2, 3}, ints{1, 2, 4}}) {
    chunk = next;
    cub_ext::inclusive_scan_init(chunk, chunk, args::carry(carry.data()));  // 1 3 6, then 7 9 13
    cub_ext::copy_if(chunk, odd, args::append(count.data()), is_odd{});     // 1 3, then 1 3 7 9 13
  }
  REQUIRE(first(odd, count[0]) == ints{1, 3, 7, 9, 13});
  REQUIRE(carry[0] == 13);
}

TEST_CASE("Sparse vectors", "[manual]") {
  thrust::device_vector<int> a_keys{1, 4}, a_values{10, 40}, b_keys{4, 7}, b_values{2, 3}, keys(4), sums(4), count(1);
  cub_ext::set_union_by_key(a_keys, a_values, b_keys, b_values, keys, sums, count, {}, cuda::std::plus<>{});  // 10 42 3
  REQUIRE(first(keys, count[0]) == ints{1, 4, 7});
  REQUIRE(first(sums, count[0]) == ints{10, 42, 3});
}

TEST_CASE("Many columns", "[manual]") {
  thrust::device_vector<int> ids{10, 20, 30, 40}, kept_ids(4), count(1);
  thrust::device_vector<double> prices{1.5, 2.5, 3.5, 4.5}, kept_prices(4);
  thrust::device_vector<std::uint32_t> valid(1, 0b0111), kept_valid(1);
  const thrust::device_vector<bool> keep{false, true, false, true};
  const cub_ext::Column columns[] = {
      {ids.data().get(), kept_ids.data().get(), sizeof(int)},
      {prices.data().get(), kept_prices.data().get(), sizeof(double), valid.data().get(), kept_valid.data().get()}};
  cub_ext::filter_columns(columns, keep, 4, count);  // 20 40, and 2.5 null
  REQUIRE(first(kept_ids, count[0]) == ints{20, 40});
  REQUIRE(kept_prices[0] == 2.5);
  REQUIRE(kept_valid[0] == 0b01);
}

// ---- The reference: one example for each class.

TEST_CASE("DeviceScan", "[manual]") {
  thrust::device_vector<int> keys{7, 7, 8, 8}, in{3, 1, 4, 2}, sums(4), sums_by_key(4);
  cub_ext::DeviceScan::ExclusiveSum(in.data(), sums.data(), 4);                           // 0 3 4 8
  cub_ext::DeviceScan::InclusiveSumByKey(keys.data(), in.data(), sums_by_key.data(), 4);  // 3 4 4 6
  REQUIRE(whole(sums) == ints{0, 3, 4, 8});
  REQUIRE(whole(sums_by_key) == ints{3, 4, 4, 6});
}

TEST_CASE("DeviceSegmentedScan", "[manual]") {
  thrust::device_vector<int> in{1, 2, 3, 4, 5}, offsets{0, 2, 5}, out(5);
  cub_ext::DeviceSegmentedScan::InclusiveSegmentedSum(in.data(), out.data(), offsets.data(), offsets.data() + 1, 2);
  // out: 1 3, 3 7 12
  REQUIRE(whole(out) == ints{1, 3, 3, 7, 12});
}

TEST_CASE("DeviceSelect", "[manual]") {
  thrust::device_vector<int> in{1, 1, 2, 3, 3}, odd(5), count(1);
  cub_ext::DeviceSelect::If(in.data(), odd.data(), count.data(), 5, is_odd{});  // odd: 1 1 3 3, count: 4
  cub_ext::DeviceSelect::Unique(in.data(), count.data(), 5);                    // in: 1 2 3, count: 3
  REQUIRE(first(odd, 4) == ints{1, 1, 3, 3});
  REQUIRE(first(in, count[0]) == ints{1, 2, 3});
}

TEST_CASE("DevicePartition", "[manual]") {
  thrust::device_vector<int> in{1, 2, 3, 4, 5}, out(5), count(1);
  cub_ext::DevicePartition::If(in.data(), out.data(), count.data(), 5, is_odd{});  // out: 1 3 5 4 2, count: 3
  cub_ext::DevicePartition::StableIf(in.data(), count.data(), 5, is_odd{});        // in: 1 3 5 2 4
  REQUIRE(whole(out) == ints{1, 3, 5, 4, 2});
  REQUIRE(whole(in) == ints{1, 3, 5, 2, 4});
  REQUIRE(count[0] == 3);
}

TEST_CASE("DeviceReduce", "[manual]") {
  thrust::device_vector<int> in{3, 9, 4, 9}, sum(1), greatest(1), index(1);
  cub_ext::DeviceReduce::Sum(in.data(), sum.data(), 4);                        // 25
  cub_ext::DeviceReduce::ArgMax(in.data(), greatest.data(), index.data(), 4);  // 9, at index 1
  REQUIRE(ints{sum[0], greatest[0], index[0]} == ints{25, 9, 1});
}

TEST_CASE("DeviceSegmentedReduce", "[manual]") {
  thrust::device_vector<int> in{1, 2, 3, 4, 5, 6}, offsets{0, 2, 2, 6}, sums(3), row_sums(2);
  cub_ext::DeviceSegmentedReduce::Sum(in.data(), sums.data(), 3, offsets.data(), offsets.data() + 1);  // 3 0 18
  cub_ext::DeviceSegmentedReduce::Sum(in.data(), row_sums.data(), 2, /*segment_size=*/3);              // 6 15
  REQUIRE(whole(sums) == ints{3, 0, 18});
  REQUIRE(whole(row_sums) == ints{6, 15});
}

TEST_CASE("DeviceAxisScan and DeviceAxisReduce", "[manual]") {
  thrust::device_vector<int> in{1, 2, 3, 10, 20, 30}, down(6), across(2);
  cub_ext::DeviceAxisScan::InclusiveSum(in.data(), down.data(), {/*outer=*/1, /*length=*/2, /*inner=*/3});
  const cuda::std::mdspan matrix(in.data().get(), 2, 3);
  cub_ext::DeviceAxisReduce::Sum(matrix, across.data(), /*axis=*/1);
  // down: 1 2 3 11 22 33, across: 6 60
  REQUIRE(whole(down) == ints{1, 2, 3, 11, 22, 33});
  REQUIRE(whole(across) == ints{6, 60});
}

TEST_CASE("DeviceRunLengthEncode", "[manual]") {
  thrust::device_vector<int> in{7, 7, 2, 7, 7, 7}, keys(6), lengths(6), count(1);
  cub_ext::DeviceRunLengthEncode::Encode(in.data(), keys.data(), lengths.data(), count.data(), 6);
  // keys: 7 2 7, lengths: 2 1 3, count: 3
  REQUIRE(first(keys, count[0]) == ints{7, 2, 7});
  REQUIRE(first(lengths, count[0]) == ints{2, 1, 3});
}

TEST_CASE("DeviceMerge", "[manual]") {
  thrust::device_vector<int> a{1, 4, 6}, b{2, 4}, out(5);
  cub_ext::DeviceMerge::MergeKeys(a.data(), 3, b.data(), 2, out.data());  // 1 2 4 4 6
  REQUIRE(whole(out) == ints{1, 2, 4, 4, 6});
}

TEST_CASE("DeviceSetOperations", "[manual]") {
  thrust::device_vector<int> a{1, 4, 4, 6}, b{4, 6, 7}, out(4), count(1);
  cub_ext::DeviceSetOperations::Difference(a.data(), 4, b.data(), 3, out.data(), count.data());  // out: 1 4, count: 2
  REQUIRE(first(out, count[0]) == ints{1, 4});
}

TEST_CASE("DeviceRadixSort", "[manual]") {
  thrust::device_vector<int> keys{30, 10, 30, 20}, values{0, 1, 2, 3}, keys_out(4), values_out(4);
  cub_ext::DeviceRadixSort::SortPairs(keys.data().get(), keys_out.data().get(), values.data().get(),
                                      values_out.data().get(), 4);
  // keys_out: 10 20 30 30, values_out: 1 3 0 2

  thrust::device_vector<int> spare(4);
  cub_ext::DoubleBuffer<int> buffers(keys.data().get(), spare.data().get());
  cub_ext::DeviceRadixSort::SortKeysDescending(buffers, 4);  // buffers.Current(): 30 30 20 10
  REQUIRE(whole(keys_out) == ints{10, 20, 30, 30});
  REQUIRE(whole(values_out) == ints{1, 3, 0, 2});
  REQUIRE(whole(buffers.selector == 0 ? keys : spare) == ints{30, 30, 20, 10});
}

TEST_CASE("Sorting by a key function", "[manual]") {
  thrust::device_vector<int> words{25, 11, 20, 13}, by_digits(4);
  const auto last_digit_first = [] __host__ __device__(int word) { return cuda::std::pair(word % 10, word / 10); };
  cub_ext::DeviceRadixSort::SortBy(words.begin(), by_digits.begin(), 4, last_digit_first);  // 20 11 13 25
  REQUIRE(whole(by_digits) == ints{20, 11, 13, 25});
}

TEST_CASE("DeviceMergeSort", "[manual]") {
  thrust::device_vector<int> keys{25, 11, 20, 13};
  const auto by_tens = [] __host__ __device__(int a, int b) { return a / 10 < b / 10; };
  cub_ext::DeviceMergeSort::SortKeys(keys.data(), 4, by_tens);  // 11 13 25 20
  REQUIRE(whole(keys) == ints{11, 13, 25, 20});
}

TEST_CASE("DeviceSegmentedSort", "[manual]") {
  thrust::device_vector<int> keys{9, 4, 7, 1, 5}, offsets{0, 2, 5}, out(5);
  cub_ext::DeviceSegmentedSort::SortKeys(keys.data().get(), out.data().get(), 5, 2, offsets.data(), offsets.data() + 1);
  // out: 4 9, 1 5 7
  REQUIRE(whole(out) == ints{4, 9, 1, 5, 7});
}

TEST_CASE("DeviceTopK and DeviceBatchedTopK", "[manual]") {
  thrust::device_vector<int> scores{5, 9, 2, 9, 7, 8}, best(2), positions(2);
  cub_ext::DeviceTopK::ArgMax(scores.data(), best.data(), positions.data(), 6, /*k=*/2);  // best: 9 9, positions: 1 3

  thrust::device_vector<int> row_best(4);  // The same scores as two rows of three.
  const thrust::device_vector<int*> rows{scores.data().get(), scores.data().get() + 3};
  const thrust::device_vector<int*> outputs{row_best.data().get(), row_best.data().get() + 2};
  cub_ext::DeviceBatchedTopK::MaxKeys(rows.data(), outputs.data(), 3, /*k=*/2, /*num_segments=*/2);  // 9 5, 9 8
  REQUIRE(whole(best) == ints{9, 9});
  REQUIRE(whole(positions) == ints{1, 3});
  REQUIRE(whole(row_best) == ints{9, 5, 9, 8});
}

TEST_CASE("DeviceRank and DeviceSegmentedRank", "[manual]") {
  thrust::device_vector<float> times{7, 1, 9, 3, 5, 11}, found(2), medians(2);
  cub_ext::DeviceRank::Select(times.data(), found.data(), 6, std::array{0, 4});                                // 1 9
  cub_ext::DeviceSegmentedRank::Median(times.data(), medians.data(), /*num_segments=*/2, /*segment_size=*/3);  // 7 5
  REQUIRE(std::vector<float>(found.begin(), found.end()) == std::vector<float>{1, 9});
  REQUIRE(std::vector<float>(medians.begin(), medians.end()) == std::vector<float>{7, 5});
}

TEST_CASE("DeviceFind", "[manual]") {
  thrust::device_vector<int> range{10, 20, 20, 30}, values{20, 5, 35}, lower(3), upper(3);
  cub_ext::DeviceFind::EqualRange(range.data(), 4, values.data(), 3, lower.data(), upper.data());
  // lower: 1 0 4, upper: 3 0 4
  REQUIRE(whole(lower) == ints{1, 0, 4});
  REQUIRE(whole(upper) == ints{3, 0, 4});
}

TEST_CASE("DeviceExpand", "[manual]") {
  thrust::device_vector<int> values{7, 8, 9}, counts{2, 0, 3}, out(5);
  thrust::device_vector<std::int64_t> total(1);
  cub_ext::DeviceExpand::Repeat(values.data(), counts.data(), out.data(), total.data(), 3);  // out: 7 7 9 9 9, total: 5
  REQUIRE(whole(out) == ints{7, 7, 9, 9, 9});
  REQUIRE(total[0] == 5);
}

TEST_CASE("DeviceJoin", "[manual]") {
  thrust::device_vector<int> left{1, 2, 4}, right{1, 1, 4}, left_indices(4), right_indices(4);
  thrust::device_vector<std::int64_t> count(1);
  cub_ext::DeviceJoin::Left(left.data(), 3, right.data(), 3, left_indices.data(), right_indices.data(), count.data());
  // left_indices: 0 0 1 2, right_indices: 0 1 -1 2, count: 4
  REQUIRE(whole(left_indices) == ints{0, 0, 1, 2});
  REQUIRE(whole(right_indices) == ints{0, 1, -1, 2});
  REQUIRE(count[0] == 4);
}

TEST_CASE("DeviceFor", "[manual]") {
  thrust::device_vector<int> items{1, 2, 3};
  cub_ext::DeviceFor::ForEachN(items.data(), 3, [] __device__(int& item) { item *= item; });  // 1 4 9
  REQUIRE(whole(items) == ints{1, 4, 9});
}

TEST_CASE("DeviceTransform", "[manual]") {
  thrust::device_vector<int> a{1, 2, 3}, b{10, 20, 30}, out(3);
  cub_ext::DeviceTransform::Transform(cuda::std::make_tuple(a.data(), b.data()), out.data(), 3, cuda::std::plus<>{});
  // out: 11 22 33
  REQUIRE(whole(out) == ints{11, 22, 33});
}

TEST_CASE("DeviceAdjacentDifference", "[manual]") {
  thrust::device_vector<int> items{1, 4, 9, 16};
  cub_ext::DeviceAdjacentDifference::SubtractLeft(items.data(), 4);  // 1 3 5 7
  REQUIRE(whole(items) == ints{1, 3, 5, 7});
}

TEST_CASE("DeviceCopy", "[manual]") {
  thrust::device_vector<int> a{1, 2}, b{3, 4, 5}, joined(5), sizes{2, 3};
  const thrust::device_vector<int*> inputs{a.data().get(), b.data().get()};
  const thrust::device_vector<int*> outputs{joined.data().get(), joined.data().get() + 2};
  cub_ext::DeviceCopy::Batched(inputs.data(), outputs.data(), sizes.data(), 2);  // joined: 1 2 3 4 5
  REQUIRE(whole(joined) == ints{1, 2, 3, 4, 5});
}

TEST_CASE("DeviceHistogram", "[manual]") {
  thrust::device_vector<float> samples{0.5F, 2.5F, 2.0F, 3.0F};
  thrust::device_vector<int> counters(3);
  cub_ext::DeviceHistogram::HistogramEven(samples.data(), counters.data().get(), /*num_levels=*/4, 0.0F, 3.0F, 4);
  // counters: 1 0 2. The sample 3.0 is in no bin.
  REQUIRE(whole(counters) == ints{1, 0, 2});
}

TEST_CASE("DeviceColumns", "[manual]") {
  thrust::device_vector<int> ids{10, 20, 30}, rows{2, 0}, ids_out(2);
  thrust::device_vector<double> prices{1.5, 2.5, 3.5}, prices_out(2);
  const cub_ext::Column columns[] = {{ids.data().get(), ids_out.data().get(), sizeof(int)},
                                     {prices.data().get(), prices_out.data().get(), sizeof(double)}};
  cub_ext::DeviceColumns::Gather(columns, rows.data(), 2, /*num_source_rows=*/3);  // Gives 30 10, and 3.5 1.5
  REQUIRE(whole(ids_out) == ints{30, 10});
  REQUIRE(std::vector<double>(prices_out.begin(), prices_out.end()) == std::vector<double>{3.5, 1.5});
}

TEST_CASE("CUB's small types", "[manual]") {
  using pair = cub_ext::KeyValuePair<int, double>;
  const thrust::device_vector<int> items{5, 1, 9, 1, 9};
  thrust::device_vector<pair> found(1);
  cub_ext::ArgIndexInputIterator<const int*, int, double> indexed(items.data().get());
  const auto reduced = [&](auto in, int size, auto op) {
    REQUIRE_CUDA(cub_ext::DeviceReduce::Reduce(in, found.data(), size, op, pair{INT_MAX, 5}));
    return static_cast<pair>(found[0]);
  };
  REQUIRE(reduced(indexed, 5, cub_ext::ArgMin{}) == pair{1, 1});
  REQUIRE(reduced(indexed, 5, cub_ext::ArgMax{}) == pair{2, 9});
  REQUIRE(pair{2, 9} != pair{4, 9});
  REQUIRE(reduced(indexed + 2, 3, cub_ext::ArgMin{}) == pair{3, 1});
  REQUIRE(indexed + 2 - indexed == 2);
  indexed += 2;
  indexed.normalize();
  REQUIRE(reduced(indexed, 3, cub_ext::ArgMin{}) == pair{1, 1});

  cub_ext::NullType nothing(1);
  nothing = 2.0;
  REQUIRE(nothing == cub_ext::NullType{});
  using room = cub_ext::Uninitialized<cub_ext::DoubleBuffer<int>>;
  static_assert(std::is_trivial_v<room> && sizeof(room) == sizeof(cub_ext::DoubleBuffer<int>));
  room buffer{};
  REQUIRE(static_cast<void*>(&buffer.Alias()) == &buffer);
}
