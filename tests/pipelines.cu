// Sizes on the device, bounded outputs, carries and explicit accumulators, through the one-call API.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cuda/std/span>
#include <cuda/stream_ref>
#include <iterator>
#include <numeric>

#include <cub_ext/device/one_call.cuh>

#include "support/draws.cuh"

using namespace test;
namespace args = cub_ext::args;
using word = std::uint32_t;
using words = device_buffer<word>;
using counts = device_buffer<int>;

namespace {

/// Calls `call(a, b, out, more, count)` with sizes on the device, and with the sizes that they should mean. Both must
/// write the same.
template <class Call>
void compare_with_host_sizes(Call call) {
  for_each_draw([&](draw& random) {
    const auto capacity = static_cast<int>(random.size<word>());
    const std::uint64_t distinct = 1 + capacity / random.run_length();
    const words a(random.sorted<word>(capacity, distinct));
    const words b(random.sorted<word>(capacity, distinct));
    const auto some = [&] { return static_cast<int>(random.below(2 * capacity + 5)) - capacity / 2 - 2; };
    const std::vector<int> sizes{some(), some()};
    const counts on_device(sizes);
    const auto run = [&](auto first, auto second) {
      const words out(2 * capacity + 1);
      const words more(2 * capacity + 1);
      const device_buffer<std::int64_t> count(2);
      call(first, second, out.data(), more.data(), count.data());
      return std::tuple(out.to_host(), more.to_host(), count.to_host());
    };
    const bool same = run(args::first(a, on_device.data()), args::first(b, on_device.data() + 1)) ==
                      run(args::counted(a.data(), std::clamp(sizes[0], 0, capacity)),
                          args::counted(b.data(), std::clamp(sizes[1], 0, capacity)));
    REQUIRE(same);
  });
}

}  // namespace

#define SAME_WITH_DEVICE_SIZES(...)                                                                     \
  SECTION(#__VA_ARGS__) {                                                                               \
    compare_with_host_sizes([](auto a, [[maybe_unused]] auto b, word* out, [[maybe_unused]] word* more, \
                               [[maybe_unused]] std::int64_t* count) { cub_ext::__VA_ARGS__; });        \
  }

TEST_CASE("A size on the device acts as the same size on the host, clamped to its capacity", "[pipelines]") {
  SAME_WITH_DEVICE_SIZES(inclusive_scan(a, out))
  SAME_WITH_DEVICE_SIZES(exclusive_scan_by_key(a, b.data(), out, 3U, same_key{}))
  SAME_WITH_DEVICE_SIZES(sizes_to_offsets(a, out, count))
  SAME_WITH_DEVICE_SIZES(copy_if(a, out, count, key_below{9}))
  SAME_WITH_DEVICE_SIZES(unique_copy(a, out, count, same_key{}))
  SAME_WITH_DEVICE_SIZES(partition(a, out, count, key_below{9}))
  SAME_WITH_DEVICE_SIZES(inclusive_scan(a, out);
                         cub_ext::stable_partition(args::counted(out, a.size()), count, key_below{9}))
  SAME_WITH_DEVICE_SIZES(reduce(a, out, 3U))
  SAME_WITH_DEVICE_SIZES(reduce_by_key(a, b.data(), out, more, count, same_key{}))
  SAME_WITH_DEVICE_SIZES(run_length_encode(a, out, more, count))
  SAME_WITH_DEVICE_SIZES(merge(a, b, out, by_key{}))
  SAME_WITH_DEVICE_SIZES(set_difference(a, b, out, count, by_key{}))
}

TEST_CASE("A selection may leave its count where its size came from, unless the count can grow", "[pipelines]") {
  for_each_draw([](draw& random) {
    auto items = random.items<word>(random.size<word>());
    const words data(items);
    const counts size(std::vector{static_cast<int>(items.size())});
    for (const unsigned sixteenths : {9, 1})
      cub_ext::keep_if(args::first(data, size.data()), size, key_below{sixteenths});
    items.erase(std::stable_partition(items.begin(), items.end(), key_below{1}), items.end());
    REQUIRE(first_difference(data.to_host(size.front()), items) == -1);
    const auto in = args::first(data, size.data());
    REQUIRE_THROWS_AS(cub_ext::set_union(in, in, data, size), thrust::system_error);
    REQUIRE_THROWS_AS(cub_ext::copy_if(in, data, args::append(size.data()), key_below{1}), thrust::system_error);
  });
}

namespace {

/// Calls `call(a, b, out, more, count)` with room for everything and with less. It must write the start of the same.
template <class Call>
void compare_with_room_for_all(Call call) {
  for_each_draw([&](draw& random) {
    const std::size_t size = random.size<word>();
    const words a(random.sorted<word>(size / (random.chance(3) ? 300 : 1), 1 + size / random.run_length()));
    const words b(random.sorted<word>(size, 1 + size));
    const words all_out(2 * size);
    const words all_more(2 * size);
    const counts count(2);
    call(a, b, all_out, all_more, count.data());
    const std::size_t room = random.chance(4) ? 0 : random.below(count.front() + 1);
    const words out(room);
    const words more(room);
    call(a, b, out, more, count.data() + 1);
    require_only(count, std::vector<int>(2, count.front()));
    require_only(out, all_out.to_host(room));
    require_only(more, all_more.to_host(room));
  });
}

}  // namespace

#define SAME_WITH_LESS_ROOM(...)                                                                             \
  SECTION(#__VA_ARGS__) {                                                                                    \
    compare_with_room_for_all([](const words& a, [[maybe_unused]] const words& b, const words& out,          \
                                 [[maybe_unused]] const words& more, int* count) { cub_ext::__VA_ARGS__; }); \
  }

TEST_CASE("A bounded output gets the first results, and the count is the true one", "[pipelines]") {
  SAME_WITH_LESS_ROOM(copy_if(a, out, count, key_below{9}));
  SAME_WITH_LESS_ROOM(copy_flagged(a, args::bitmask(b.data()), out, count));
  SAME_WITH_LESS_ROOM(unique_by_key_copy(a, b, out, more, count, same_key{}));
  SAME_WITH_LESS_ROOM(reduce_by_key(a, b, out, more, count, same_key{}));
  SAME_WITH_LESS_ROOM(run_length_encode(a, out, more, count));
  SAME_WITH_LESS_ROOM(set_union(a, b, out, count, by_key{}));
  SAME_WITH_LESS_ROOM(set_intersection_by_key(a, a, b, b, out, more, count, by_key{}));
}

TEST_CASE("An input streams through in chunks, with a carry and an appending count", "[pipelines]") {
  for_each_draw([](draw& random) {
    auto items = random.items<word>(random.size<word>());
    const words in(items);
    const words sums(items.size());
    const words kept(items.size());
    const word initial = format<word>::make(5, 3);
    const words carries(std::vector{initial, initial});
    const counts count(std::vector{0});
    for (std::size_t first = 0, size = 0; first < items.size(); first += size) {
      size = std::min(items.size() - first, random.below(items.size() + 1));
      const cuda::std::span<word> chunk(in.data() + first, size);
      cub_ext::exclusive_scan(chunk, sums.data() + first, args::carry(carries.data()), compose{});
      cub_ext::reduce(chunk, carries.data() + 1, args::deferred(carries.data() + 1), compose{});
      cub_ext::copy_if(chunk, kept, args::append(count.data()), key_below{9});
    }
    std::vector<word> expected;
    std::copy_if(items.begin(), items.end(), std::back_inserter(expected), key_below{9});
    REQUIRE(count.front() == static_cast<int>(expected.size()));
    require_only(kept, expected);
    require_only(carries, std::vector<word>(2, std::accumulate(items.begin(), items.end(), initial, compose{})));
    std::exclusive_scan(items.begin(), items.end(), items.begin(), initial, compose{});
    require_only(sums, items);
  });
}

TEST_CASE("SizesToOffsets writes one offset more, and its total shows an overflow", "[pipelines]") {
  const words data(std::vector<word>{3, 0, UINT32_MAX, 99});
  const device_buffer<std::int64_t> total(1);
  cub_ext::sizes_to_offsets(args::counted(data.data(), 3), data, total);
  require_only(data, {0, 3, 3, 2});
  REQUIRE(total.front() == std::int64_t{UINT32_MAX} + 3);
  cub_ext::sizes_to_offsets(args::counted(data.data() + 1, 0), data.data() + 1, total);
  require_only(data, {0, 0, 3, 2});
  REQUIRE(total.front() == 0);
}

TEMPLATE_TEST_CASE("Half-precision items can be summed in float", "[pipelines]", __half, __nv_bfloat16) {
  const device_buffer<TestType> ones(std::vector<TestType>(20480, TestType(1.0F)));
  const device_buffer<TestType> sums(ones.size());
  const device_buffer<float> total(1);
  const args::counted as_floats(args::accumulate_as<float>(ones.data()), ones.size());
  cub_ext::inclusive_scan(as_floats, sums);
  cub_ext::reduce(as_floats, total, 0);
  REQUIRE(static_cast<float>(sums.to_host().back()) == 20480);
  REQUIRE(total.front() == 20480);
}

TEST_CASE("Bytes can be summed in 64 bits", "[pipelines]") {
  const device_buffer<std::uint8_t> bytes(std::vector<std::uint8_t>(5000, 255));
  const device_buffer<std::uint64_t> products(bytes.size());
  cub_ext::inclusive_scan(args::counted(args::accumulate_as<std::uint64_t>(bytes.data()), bytes.size()), products,
                          cuda::std::multiplies<>{});
  std::vector<std::uint64_t> expected(bytes.size(), 255);
  std::inclusive_scan(expected.begin(), expected.end(), expected.begin(), std::multiplies<>{});
  require_only(products, expected);
}

TEST_CASE("A range that is too short is named, and nothing is written", "[pipelines]") {
  using Catch::Matchers::Message;
  const words five(std::vector<word>(5));
  const words four(4);
  const words none(0);
  REQUIRE_THROWS_MATCHES(cub_ext::inclusive_scan(five, four), std::length_error,
                         Message("cub_ext::inclusive_scan: `out` has 4 items, but needs 5"));
  REQUIRE_THROWS_MATCHES(cub_ext::copy_if(five, four, none, key_below{9}), std::length_error,
                         Message("cub_ext::copy_if: `count` has 0 items, but needs 1"));
  REQUIRE_THROWS_MATCHES(cub_ext::merge(five, five, four), std::length_error,
                         Message("cub_ext::merge: `out` has 4 items, but needs 10"));
  REQUIRE(four.untouched_from(0));
}

TEST_CASE("Scratch comes from the caller's resource, and goes back to it", "[pipelines]") {
  struct lender {
    device_buffer<char> memory{4096};
    int loans = 0, returns = 0;

    void* allocate(cuda::stream_ref /*stream*/, std::size_t bytes, std::size_t /*alignment*/) {
      REQUIRE(bytes <= memory.size());
      ++loans;
      return memory.data();
    }
    void deallocate(cuda::stream_ref /*stream*/, void* lent, std::size_t /*bytes*/, std::size_t /*alignment*/) {
      returns += lent == memory.data() ? 1 : 0;
    }
  } resource;
  const words data(std::vector<word>{1, 2, 3});
  cub_ext::inclusive_scan(data, data, {}, {cuda::stream_ref(cudaStream_t{}), resource});
  require_only(data, {1, 3, 6});
  REQUIRE((resource.loans == 1 && resource.returns == 1));
}
