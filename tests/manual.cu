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

TEST_CASE("The three front ends", "[manual]") {
  thrust::device_vector<int> in{1, 2, 3, 4, 5}, out(5), count(1);

  // Thrust's calls, with another policy.
  thrust::inclusive_scan(thrust_ext::par, in.begin(), in.end(), in.begin());  // 1 3 6 10 15

  // CUB's calls, in another namespace.
  std::size_t bytes = 0;
  cub_ext::DeviceSelect::If(nullptr, bytes, in.data(), out.data(), count.data(), 5, is_odd{});
  thrust::device_vector<char> storage(bytes);
  cub_ext::DeviceSelect::If(storage.data().get(), bytes, in.data(), out.data(), count.data(), 5, is_odd{});  // 1 3 15

  // Or one call, whose size here is the count on the device.
  cub_ext::exclusive_scan(cub_ext::args::first(out, count.data()), out, 0);  // 0 1 4
  REQUIRE(first(in, 5) == ints{1, 3, 6, 10, 15});
  REQUIRE(first(out, count[0]) == ints{0, 1, 4});
}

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
