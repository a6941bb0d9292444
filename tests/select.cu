#include <iterator>

#include <cub_ext/device/device_select.cuh>

#include "support/draws.cuh"
#include "support/flags.cuh"

using namespace test;

/// In place, what follows the kept items is unspecified.
template <class T>
void require_kept(const device_buffer<T>& out, bool in_place, const device_buffer<int>& count,
                  const std::vector<T>& expected) {
  REQUIRE(count.front() == static_cast<int>(expected.size()));
  REQUIRE(first_difference(out.to_host(expected.size()), expected) == -1);
  REQUIRE((in_place || out.untouched_from(expected.size())));
}

TEMPLATE_TEST_CASE("If agrees with std::copy_if, and asks about each item once", "[select]", bytes_1, bytes_2, bytes_3,
                   bytes_4, bytes_8, bytes_12, bytes_16, bytes_400, bytes_8192, fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto items = random.runs<item>(random.size<item>(), random.chance(2) ? 1 : random.run_length());
    const auto sixteenths = static_cast<unsigned>(random.below(17));
    const device_buffer<item> in(items, random.shift());
    const device_buffer<item> apart(items.size(), random.shift());
    const device_buffer<int> count(1);
    const bool in_place = random.chance(2);
    const witness user;
    RUN(DeviceSelect::If, TestType::in(in), TestType::out(in_place ? in : apart), count.data(), items.size(),
        key_below{sixteenths, user.get()});
    std::vector<item> expected;
    std::copy_if(items.begin(), items.end(), std::back_inserter(expected), key_below{sixteenths});
    require_kept(in_place ? in : apart, in_place, count, expected);
    REQUIRE(user.predicate_calls() == items.size());
  });
}

TEMPLATE_TEST_CASE("Flagged keeps the items whose flag or bit is set", "[select]", bytes_1, bytes_4, bytes_12,
                   bytes_8192) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto items = random.items<item>(random.size<item>());
    const flags chosen(random, items.size());
    const device_buffer<item> in(items, random.shift());
    const device_buffer<item> out(items.size(), random.shift());
    const device_buffer<int> count(1);
    const bool in_place = random.chance(2);
    chosen.visit(random, [&](auto marks) {
      if (in_place) {
        RUN(DeviceSelect::Flagged, in.data(), marks, count.data(), items.size());
      } else {
        RUN(DeviceSelect::Flagged, in.data(), marks, out.data(), count.data(), items.size());
      }
    });
    require_kept(in_place ? in : out, in_place, count, chosen.side(items, true));
  });
}

TEST_CASE("FlaggedIf tests the flags, which in place may be the items", "[select]") {
  for_each_draw([](draw& random) {
    const auto items = random.items<std::uint32_t>(random.size<std::uint32_t>());
    const device_buffer<std::uint32_t> data(items, random.shift());
    const device_buffer<std::uint32_t> out(items.size());
    const device_buffer<int> count(1);
    std::vector<std::uint32_t> expected;
    std::copy_if(items.begin(), items.end(), std::back_inserter(expected), key_below{7});
    const witness user;
    RUN(DeviceSelect::FlaggedIf, fancy_4::in(data), fancy_4::in(data), fancy_4::out(out), count.data(), items.size(),
        key_below{7, user.get()});
    require_kept(out, false, count, expected);
    RUN(DeviceSelect::FlaggedIf, data.data(), data.data(), count.data(), items.size(), key_below{7, user.get()});
    require_kept(data, true, count, expected);
    REQUIRE(user.predicate_calls() == 2 * items.size());
  });
}

TEST_CASE("Flags are converted to bool, not summed", "[select]") {
  const device_buffer<char> letters(std::vector{'a', 'b', 'c', 'd', 'e'});
  const device_buffer<int> marks(std::vector{0, 2, 16, 0, -1});
  const device_buffer<char> out(5);
  const device_buffer<int> count(1);
  RUN(DeviceSelect::Flagged, letters.data(), marks.data(), out.data(), count.data(), 5);
  require_kept(out, false, count, {'b', 'c', 'e'});
}

TEMPLATE_TEST_CASE("Unique and UniqueByKey keep the first of each run, in place too", "[select]", bytes_1, bytes_4,
                   bytes_12, bytes_8192, fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto size = random.size<item>();
    const auto keys = random.runs<item>(size, random.run_length());
    const auto values = random.items<std::uint16_t>(size);
    std::vector<item> expected_keys;
    std::vector<std::uint16_t> expected_values;
    for (std::size_t index = 0; index < size; ++index) {
      if (index > 0 && same_key{}(keys[index - 1], keys[index])) continue;
      expected_keys.push_back(keys[index]);
      expected_values.push_back(values[index]);
    }
    const bool in_place = random.chance(2);
    const device_buffer<item> keys_in(keys, random.shift());
    const device_buffer<item> keys_apart(size, random.shift());
    const auto& keys_out = in_place ? keys_in : keys_apart;
    const device_buffer<int> count(1);
    const witness user;
    if (random.chance(2)) {
      RUN(DeviceSelect::Unique, TestType::in(keys_in), TestType::out(keys_out), count.data(), size,
          same_key{user.get()});
    } else {
      const device_buffer<std::uint16_t> data(values, random.shift());
      RUN(DeviceSelect::UniqueByKey, TestType::in(keys_in), data.data(), TestType::out(keys_out), data.data(),
          count.data(), size, same_key{user.get()});
      require_kept(data, true, count, expected_values);
    }
    require_kept(keys_out, in_place, count, expected_keys);
  });
}

struct one_more {
  __host__ __device__ bool operator()(int previous, int current) const { return current == previous + 1; }
};

TEST_CASE("Unique compares each item with its neighbour in the input, the earlier one first", "[select]") {
  const device_buffer<int> data(std::vector{1, 2, 3, 2, 1, 1});
  const device_buffer<int> count(1);
  RUN(DeviceSelect::Unique, data.data(), count.data(), 6, one_more{});
  require_kept(data, true, count, {1, 2, 1, 1});
  RUN(DeviceSelect::Unique, data.data(), count.data(), 4, cudaStream_t{});
  require_kept(data, true, count, {1, 2, 1});
}
