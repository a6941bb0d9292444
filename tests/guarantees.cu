// What holds for every call: errors before any launch, little storage, one launch, and the same bits everywhere.
#include <thrust/device_vector.h>

#include <cub_ext/cub_ext.cuh>

#include "support/call_buffers.cuh"
#include "support/launches.cuh"

using namespace test;

namespace {

/// Calls `check(name, call)` for the calls that take one launch, where `call(storage, bytes, size)` runs it on these
/// arrays.
template <class T, class Check>
void for_each_call(T* in, T* out, T* more, std::int64_t* count, Check check) {
#define CALL(function, ...)                                                    \
  check(#function, [=](void* storage, std::size_t& bytes, std::int64_t size) { \
    return cub_ext::function(storage, bytes, __VA_ARGS__);                     \
  })
  CALL(DeviceScan::InclusiveScan, in, out, compose{}, size);
  CALL(DeviceScan::InclusiveScanByKey, in, in, out, compose{}, size);
  CALL(DeviceSelect::If, in, out, count, size, key_below{5});
  CALL(DeviceSelect::Unique, in, out, count, size);
  CALL(DevicePartition::If, in, out, count, size, key_below{5});
  CALL(DeviceReduce::Reduce, in, out, size, compose{}, format<T>::make(0, 1));
  CALL(DeviceReduce::ReduceByKey, in, out, in, more, count, compose{}, size);
  CALL(DeviceMerge::MergeKeys, in, size, in, 0, out, by_key{});
  CALL(DeviceSetOperations::Difference, in, size, in, 0, out, count, by_key{});
#undef CALL
}

/// FNV-1a of the items' bytes.
template <class T>
std::uint64_t digest(const std::vector<T>& items) {
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto* const bytes = reinterpret_cast<const unsigned char*>(items.data());
  for (std::size_t index = 0; index < items.size() * sizeof(T); ++index) hash = (hash ^ bytes[index]) * 0x100000001b3;
  return hash;
}

}  // namespace

TEST_CASE("Thrust's contiguous iterators reach the kernels as pointers, and so take the bulk copies", "[guarantees]") {
  using cub_ext::detail::unwrap;
  thrust::device_vector<int> items(2);
  int* const first = items.data().get();
  REQUIRE(unwrap(items.data()) == first);
  REQUIRE(unwrap(items.begin()) == first);
  REQUIRE(unwrap(items.cend()) == first + 2);
  STATIC_REQUIRE(std::is_same_v<decltype(unwrap(items.rbegin())), decltype(items.rbegin())>);
}

TEST_CASE("Every call refuses a negative or absurd size, or too little storage, before any launch", "[guarantees]") {
  constexpr std::int64_t size = 20000;
  const call_buffers buffers{call_inputs(size)};
  const std::vector<std::uint32_t> before = buffers.results();
  const device_buffer<char> storage(1 << 22);
  for (const listed_call& call : every_call()) {
    CAPTURE(call.name);
    const auto run = [&](void* given, std::size_t bytes, std::int64_t items) {
      return call.run(given, bytes, buffers.arrays(), items, nullptr);
    };
    require_launches(0, 0, [&] {
      for (const std::int64_t negative : {std::int64_t{-1}, INT64_MIN}) {
        REQUIRE(run(nullptr, 0, negative) == cudaErrorInvalidValue);
        REQUIRE(run(storage.data(), storage.size(), negative) == cudaErrorInvalidValue);
      }
      if (call.name.find("DeviceFind::FindIf") != 0 &&
          call.name.find("DeviceExpand::ForEach") != 0)  // These serve any size.
        REQUIRE(run(storage.data(), storage.size(), INT64_MAX) == cudaErrorInvalidValue);
      if (call.storage != storage_need::none)
        REQUIRE(run(storage.data(), storage_bytes(call, buffers.arrays(), size) - 1, size) == cudaErrorInvalidValue);
    });
    REQUIRE_CUDA(cudaGetLastError());
  }
  std::size_t bytes = 0;
  REQUIRE(cub_ext::DeviceScan::InclusiveScan(nullptr, bytes, buffers.arrays().data, compose{}, UINT64_MAX) ==
          cudaErrorInvalidValue);
  REQUIRE(first_difference(buffers.results(), before) == -1);
  REQUIRE(storage.untouched_from(0));
}

TEST_CASE("Every call's storage is within its promise, and serves any smaller size", "[guarantees]") {
  const call_buffers buffers{call_inputs(1)};
  for (const listed_call& call : every_call()) {
    std::size_t before = 1;
    for (std::int64_t size = 0; size < std::int64_t{1} << 34; size += size / 3 + 1) {
      CAPTURE(call.name, size);
      const std::size_t bytes = storage_bytes(call, buffers.arrays(), size);
      REQUIRE(bytes >= before);
      if (call.storage == storage_need::none) REQUIRE(bytes == 1);
      if (call.storage == storage_need::small) REQUIRE(bytes < size * sizeof(std::uint32_t) / 100 + 65536);
      before = bytes;
    }
  }
}

TEMPLATE_TEST_CASE("Storage stays under 1% of the input plus 64 KB", "[guarantees]", bytes_4, bytes_16) {
  using item = typename TestType::item;
  const std::int64_t size = GENERATE(0, 1000000, (std::int64_t{1} << 31) - 1, std::int64_t{1} << 33);
  for_each_call<item>(nullptr, nullptr, nullptr, nullptr, [&](const char* name, auto call) {
    CAPTURE(name, size);
    std::size_t bytes = 0;
    REQUIRE_CUDA(call(nullptr, bytes, size));
    REQUIRE(bytes > 0);
    REQUIRE(bytes < size * sizeof(item) / 100 + 65536);
  });
}

TEMPLATE_TEST_CASE("A segmented scan's storage stays under 3% of its offsets plus 160 KB", "[guarantees]", bytes_4,
                   bytes_16) {
  typename TestType::item* const items = nullptr;
  const int* const offsets = nullptr;
  const std::int64_t segments = GENERATE(0, 1000000, std::int64_t{1} << 33);
  std::size_t bytes = 0;
  REQUIRE_CUDA(cub_ext::DeviceSegmentedScan::InclusiveSegmentedScan(nullptr, bytes, items, items, offsets, offsets,
                                                                    segments, compose{}));
  REQUIRE(bytes < segments * sizeof(int) * 3 / 100 + 160 * 1024);
}

TEMPLATE_TEST_CASE("A segmented reduction's storage stays under 2% of its offsets plus 464 KB", "[guarantees]", bytes_1,
                   bytes_8, bytes_16, bytes_400) {
  using item = typename TestType::item;
  const std::int64_t segments = GENERATE(1, 100000, 1LL << 32);
  item* const items = nullptr;
  const int* const offsets = nullptr;
  std::size_t bytes = 0;
  REQUIRE_CUDA(cub_ext::DeviceSegmentedReduce::Reduce(
      nullptr, bytes, items, items, cub_ext::args::deferred(offsets, cub_ext::args::bounds(0, segments)), offsets,
      offsets, compose{}, format<item>::make(3, 5)));
  REQUIRE(bytes <= segments * sizeof(int) / 50 + 464 * 1024);
}

TEST_CASE("A million items take one launch on a device that holds their tiles", "[guarantees]") {
  const device_buffer<std::uint32_t> in(draw(1).sorted<std::uint32_t>(1000000, 60000));
  const device_buffer<std::uint32_t> out(in.size());
  const device_buffer<std::uint32_t> more(in.size());
  const device_buffer<std::int64_t> count(1);
#ifndef __CUDACC__
  simulator::current_schedule() = {simulator::block_order::random, 150, true, 1};
#endif
  for_each_call(in.data(), out.data(), more.data(), count.data(), [&](const char* name, auto call) {
    CAPTURE(name);
    require_launches(
        1, 1, [&] { run_two_phase([&](void* storage, std::size_t& bytes) { return call(storage, bytes, 1000000); }); });
  });
}

// The digests are the simulator's and the GPU's alike. They change only with the shape of a tile or of the scanner.
TEST_CASE("Floating-point bits depend on neither schedule, load, alignment, iterator nor machine", "[guarantees]") {
  constexpr int size = 300000;
  draw fixed(1);
  const auto floats = fixed.fractions<float>(size);
  const auto doubles = fixed.fractions<double>(size);
  const device_buffer<std::uint32_t> keys(fixed.runs<std::uint32_t>(size, 50000, /*identical=*/true));
  const device_buffer<int> offsets(std::vector{0, 17, 90000, size});
  for_each_draw([&](draw& random) {
    const device_buffer<float> in(floats, random.shift());
    const device_buffer<double> wide_in(doubles, random.shift());
    const device_buffer<float> out(size, random.shift());
    const device_buffer<double> wide_out(size);
    const device_buffer<std::uint32_t> keys_out(size);
    const device_buffer<int> count(1);
    switch (random.below(7)) {
      case 0:
        RUN(DeviceScan::InclusiveSum, in.data(), out.data(), size);
        CHECK(digest(out.to_host()) == 0x73adacb49f54295aU);
        break;
      case 1:
        RUN(DeviceScan::InclusiveSum, fancy<float>::in(in), fancy<float>::out(out), size);
        CHECK(digest(out.to_host()) == 0x73adacb49f54295aU);
        break;
      case 2:
        RUN(DeviceScan::InclusiveSumByKey, keys.data(), in.data(), out.data(), size);
        CHECK(digest(out.to_host()) == 0x3ad6977e8932cff1U);
        break;
      case 3:
        RUN(DeviceReduce::ReduceByKey, keys.data(), keys_out.data(), wide_in.data(), wide_out.data(), count.data(),
            cuda::std::plus<>{}, size);
        CHECK(digest(wide_out.to_host(count.front())) == 0x4e8718655a71696dU);
        break;
      case 4:
        RUN(DeviceReduce::Sum, in.data(), out.data(), size);
        CHECK(digest(out.to_host(1)) == 0x7ceb556f306c6c7cU);
        break;
      case 5:
        RUN(DeviceReduce::Reduce, in.data(), out.data(), size, own_sum{}, 0.0F);
        CHECK(digest(out.to_host(1)) == 0x9e278a22da5a5baaU);
        break;
      default:
        RUN(DeviceSegmentedScan::InclusiveSegmentedSum, in.data(), out.data(), offsets.data(), offsets.data() + 1, 3);
        CHECK(digest(out.to_host()) == 0xe7ed8b757f384975U);
    }
  });
}
