#include <cmath>
#include <cuda/std/functional>
#include <numeric>

#include <cub_ext/device/device_scan.cuh>

#include "support/draws.cuh"

using namespace test;

TEMPLATE_TEST_CASE("InclusiveScan agrees with std::inclusive_scan, in place too", "[scan]", bytes_1, bytes_2, bytes_3,
                   bytes_4, bytes_8, bytes_12, bytes_16, bytes_400, bytes_8192, fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    auto items = random.items<item>(random.size<item>());
    const device_buffer<item> in(items, random.shift());
    const device_buffer<item> apart(items.size(), random.shift());
    const auto& out = random.chance(3) ? in : apart;
    const witness user;
    RUN(DeviceScan::InclusiveScan, TestType::in(in), TestType::out(out), compose{user.get()}, items.size());
    std::inclusive_scan(items.begin(), items.end(), items.begin(), compose{});
    require_only(out, items);
  });
}

TEMPLATE_TEST_CASE("Scans from an initial value put it on the left, once", "[scan]", bytes_4, bytes_12) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    auto items = random.items<item>(random.size<item>());
    const item initial = format<item>::make(5, 3);
    const device_buffer<item> future(std::vector{initial});
    const device_buffer<item> data(items, random.shift());
    const witness user;
    if (random.chance(2)) {
      RUN(DeviceScan::ExclusiveScan, data.data(), compose{user.get()}, cub_ext::FutureValue<item>(future.data()),
          items.size());
      std::exclusive_scan(items.begin(), items.end(), items.begin(), initial, compose{});
    } else {
      RUN(DeviceScan::InclusiveScanInit, data.data(), data.data(), compose{user.get()}, initial, items.size());
      std::inclusive_scan(items.begin(), items.end(), items.begin(), compose{}, initial);
    }
    require_only(data, items);
  });
}

TEMPLATE_TEST_CASE("Keyed scans restart in each run, also when written over keys or values", "[scan]", bytes_1, bytes_4,
                   bytes_12, bytes_8192, fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto size = random.size<item>();
    const auto keys = random.runs<item>(size, random.run_length());
    auto values = random.items<item>(size);
    const device_buffer<item> buffers[] = {device_buffer<item>(keys, random.shift()),
                                           device_buffer<item>(values, random.shift()),
                                           device_buffer<item>(size, random.shift())};
    const auto& out = buffers[random.below(3)];
    const item initial = format<item>::make(5, 3);
    const bool exclusive = random.chance(2);
    const witness user;
    if (exclusive) {
      RUN(DeviceScan::ExclusiveScanByKey, TestType::in(buffers[0]), TestType::in(buffers[1]), TestType::out(out),
          compose{user.get()}, initial, size, same_key{user.get()});
    } else {
      RUN(DeviceScan::InclusiveScanByKey, TestType::in(buffers[0]), TestType::in(buffers[1]), TestType::out(out),
          compose{user.get()}, size, same_key{user.get()});
    }
    for (std::size_t first = 0, last = 0; first < size; first = last) {
      while (last < size && same_key{}(keys[first], keys[last])) ++last;
      item* const run = values.data() + first;
      exclusive ? std::exclusive_scan(run, values.data() + last, run, initial, compose{})
                : std::inclusive_scan(run, values.data() + last, run, compose{});
    }
    require_only(out, values);
  });
}

TEMPLATE_TEST_CASE("Narrow integers keep their signs", "[scan]", std::int8_t, std::int16_t) {
  for_each_draw([](draw& random) {
    std::vector<TestType> items(random.size<TestType>());
    for (TestType& item : items) item = static_cast<TestType>(random.below(1 << 16));
    std::vector<std::int64_t> expected(items.size());
    std::exclusive_scan(items.begin(), items.end(), expected.begin(), std::int64_t{0});
    const device_buffer<TestType> in(items, random.shift());
    const device_buffer<std::int64_t> out(items.size());
    RUN(DeviceScan::ExclusiveScan, in.data(), out.data(), cuda::std::plus<>{}, std::int64_t{0}, items.size());
    require_only(out, expected);
    RUN(DeviceScan::ExclusiveSum, in.data(), items.size());
    require_only(in, std::vector<TestType>(expected.begin(), expected.end()));
  });
}

TEST_CASE("Sums start from zero, with and without keys", "[scan]") {
  const device_buffer<int> keys(std::vector{1, 1, 2, 2, 2});
  const device_buffer<int> data(std::vector{3, 4, 5, 6, 7});
  const device_buffer<int> out(5);
  RUN(DeviceScan::ExclusiveSumByKey, keys.data(), data.data(), out.data(), 5);
  require_only(out, {0, 3, 0, 5, 11});
  RUN(DeviceScan::InclusiveSumByKey, keys.data(), data.data(), out.data(), 5);
  require_only(out, {3, 7, 5, 11, 18});
  RUN(DeviceScan::ExclusiveSum, data.data(), 5);
  require_only(data, {0, 3, 7, 12, 18});
  RUN(DeviceScan::InclusiveSum, data.data(), 5, nullptr);
  require_only(data, {0, 3, 10, 22, 40});
}

TEST_CASE("A scan accumulates in the operator's type, not the input's or the output's", "[scan]") {
  const device_buffer<std::uint8_t> ones(std::vector<std::uint8_t>(260, 1));
  const device_buffer<std::int64_t> sums(260, /*shift=*/1);
  RUN(DeviceScan::InclusiveSum, ones.data(), sums.data(), 260);
  REQUIRE(sums.to_host().back() == 260);

  const device_buffer<std::uint32_t> words(std::vector<std::uint32_t>{3, 4, UINT32_MAX});
  const device_buffer<std::int64_t> wide(3, /*shift=*/1);
  RUN(DeviceScan::InclusiveSum, words.data(), wide.data(), 3);
  require_only(wide, {3, 7, 6});
}

TEST_CASE("An exclusive scan in place takes 0 for its stream", "[scan]") {
  const device_buffer<int> data(std::vector{1, 2, 3});
  RUN(DeviceScan::ExclusiveScan, data.data(), cuda::std::plus<>{}, 5, 3, 0);  // NOLINT(modernize-use-nullptr)
  require_only(data, {5, 6, 8});
}

TEST_CASE("A scan never adds a zero of its own", "[scan]") {
  const device_buffer<float> data(std::vector<float>(20000, -0.0F));
  RUN(DeviceScan::InclusiveSum, data.data(), data.size());
  const auto sums = data.to_host();
  REQUIRE(std::all_of(sums.begin(), sums.end(), [](float sum) { return std::signbit(sum); }));
}

TEST_CASE("The scanner carries prefixes across its groups and windows", "[scan]") {
  using item = bytes_400::item;  // A tile has 64 of these.
  draw random(1);
  auto items = random.items<item>(64 * 70 + 5);
  const device_buffer<item> in(items);
  std::inclusive_scan(items.begin(), items.end(), items.begin(), compose{});
  for_each_schedule([&] {
    const device_buffer<item> out(items.size());
    RUN(DeviceScan::InclusiveScan, bytes_400::in(in), out.data(), compose{}, items.size());
    require_only(out, items);
  });
}
