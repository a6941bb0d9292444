#include <iterator>

#include <cub_ext/device/device_partition.cuh>

#include "support/draws.cuh"
#include "support/flags.cuh"

using namespace test;

TEMPLATE_TEST_CASE("If puts selected items first, and the others reversed after them", "[partition]", bytes_1, bytes_2,
                   bytes_4, bytes_12, bytes_8192, fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    auto items = random.runs<item>(random.size<item>(), random.chance(2) ? 1 : random.run_length());
    const auto sixteenths = static_cast<unsigned>(random.below(17));
    const device_buffer<item> in(items, random.shift());
    const device_buffer<item> out(items.size(), random.shift());
    const device_buffer<int> count(1);
    const witness user;
    RUN(DevicePartition::If, TestType::in(in), TestType::out(out), count.data(), items.size(),
        key_below{sixteenths, user.get()});
    const auto rejected = std::stable_partition(items.begin(), items.end(), key_below{sixteenths});
    std::reverse(rejected, items.end());
    REQUIRE(count.front() == rejected - items.begin());
    require_only(out, items);
    REQUIRE(user.predicate_calls() == items.size());
  });
}

TEMPLATE_TEST_CASE("The three-way If keeps the order, and asks again only about refused items", "[partition]", bytes_1,
                   bytes_4, bytes_12, fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto items = random.items<item>(random.size<item>());
    const auto low = static_cast<unsigned>(random.below(17));
    const auto high = static_cast<unsigned>(random.below(17));
    const device_buffer<item> in(items, random.shift());
    const device_buffer<item> first(items.size(), random.shift());
    const device_buffer<item> second(items.size(), random.shift());
    const device_buffer<item> rest(items.size(), random.shift());
    const device_buffer<std::size_t> counts(2);
    const witness user;
    RUN(DevicePartition::If, TestType::in(in), TestType::out(first), TestType::out(second), TestType::out(rest),
        counts.data(), items.size(), key_below{low}, key_below{high, user.get()});
    std::vector<item> parts[3];
    for (const item& each : items) parts[key_below{low}(each) ? 0 : 2 - key_below{high}(each)].push_back(each);
    require_only(counts, {parts[0].size(), parts[1].size()});
    require_only(first, parts[0]);
    require_only(second, parts[1]);
    require_only(rest, parts[2]);
    REQUIRE(user.predicate_calls() == items.size() - parts[0].size());
  });
}

TEMPLATE_TEST_CASE("IfCopy and StableIf keep the order on both sides", "[partition]", bytes_2, bytes_4, bytes_400) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    auto items = random.items<item>(random.size<item>());
    const key_below keep{static_cast<unsigned>(random.below(17))};
    const device_buffer<item> data(items, random.shift());
    const device_buffer<item> selected(items.size(), random.shift());
    const device_buffer<item> rejected(items.size(), random.shift());
    const device_buffer<int> counts(2);
    RUN(DevicePartition::IfCopy, data.data(), selected.data(), rejected.data(), counts.data(), items.size(), keep);
    RUN(DevicePartition::StableIf, data.data(), counts.data() + 1, items.size(), keep);
    const auto middle = std::stable_partition(items.begin(), items.end(), keep);
    require_only(counts, std::vector<int>(2, static_cast<int>(middle - items.begin())));
    require_only(selected, {items.begin(), middle});
    require_only(rejected, {middle, items.end()});
    require_only(data, items);
  });
}

TEST_CASE("Every partition takes flags or a bit mask", "[partition]") {
  for_each_draw([](draw& random) {
    const auto items = random.items<std::uint32_t>(random.size<std::uint32_t>());
    const flags chosen(random, items.size());
    const device_buffer<std::uint32_t> data(items, random.shift());
    const device_buffer<std::uint32_t> both(items.size(), random.shift());
    const device_buffer<std::uint32_t> selected(items.size(), random.shift());
    const device_buffer<std::uint32_t> rejected(items.size(), random.shift());
    const device_buffer<std::size_t> counts(3);
    chosen.visit(random, [&](auto marks) {
      RUN(DevicePartition::Flagged, data.data(), marks, both.data(), counts.data(), items.size());
      RUN(DevicePartition::FlaggedCopy, data.data(), marks, selected.data(), rejected.data(), counts.data() + 1,
          items.size());
      RUN(DevicePartition::StableFlagged, data.data(), marks, counts.data() + 2, items.size());
    });
    auto expected = chosen.side(items, true);
    const auto others = chosen.side(items, false);
    require_only(counts, std::vector<std::size_t>(3, expected.size()));
    require_only(selected, expected);
    require_only(rejected, others);
    expected.insert(expected.end(), others.begin(), others.end());
    require_only(data, expected);
    std::copy(others.begin(), others.end(), expected.rbegin());
    require_only(both, expected);
  });
}
