#include <cuda/std/functional>
#include <map>

#include <cub_ext/device/device_set_operations.cuh>

#include "support/sorted_inputs.cuh"

using namespace test;

namespace {

#define OPERATION(name, Function)                              \
  struct name {                                                \
    template <class... Arguments>                              \
    static void keys(Arguments... arguments) {                 \
      RUN(DeviceSetOperations::Function, arguments...);        \
    }                                                          \
    template <class... Arguments>                              \
    static void pairs(Arguments... arguments) {                \
      RUN(DeviceSetOperations::Function##Pairs, arguments...); \
    }                                                          \
    template <class... Arguments>                              \
    void operator()(Arguments... arguments) const {            \
      std::name(arguments...);                                 \
    }                                                          \
  }

OPERATION(set_union, Union);
OPERATION(set_intersection, Intersection);
OPERATION(set_difference, Difference);
OPERATION(set_symmetric_difference, SymmetricDifference);

template <class Operation, class Kind, bool WithValues>
void check(const sorted_inputs<typename Kind::item>& in) {
  const device_buffer<std::size_t> count(1);
  const witness user;
  if constexpr (WithValues) {
    Operation::pairs(Kind::in(in.first), in.first_values.data(), in.first.size(), Kind::in(in.second),
                     in.second_values.data(), in.second.size(), Kind::out(in.keys_out), in.values_out.data(),
                     count.data(), by_key{user.get()});
  } else {
    Operation::keys(Kind::in(in.first), in.first.size(), Kind::in(in.second), in.second.size(), Kind::out(in.keys_out),
                    count.data(), by_key{user.get()});
  }
  REQUIRE(count.front() == in.require_result(WithValues, Operation{}));
}

template <class Operation>
std::size_t capacity(std::size_t first, std::size_t second) {
  if (std::is_same_v<Operation, set_intersection>) return std::min(first, second);
  return std::is_same_v<Operation, set_difference> ? first : first + second;
}

}  // namespace

TEMPLATE_TEST_CASE("Set operations choose the same copies as the standard library", "[sets]", set_union,
                   set_intersection, set_difference, set_symmetric_difference) {
  for_each_draw([](draw& random) {
    check<TestType, bytes_4, false>(sorted_inputs<std::uint32_t>(random));
    check<TestType, bytes_8, true>(sorted_inputs<std::uint64_t>(random));
  });
}

TEMPLATE_TEST_CASE("Set operations take any item and iterator", "[sets]", bytes_1, bytes_12, bytes_8192, fancy_4) {
  for_each_draw([](draw& random) {
    check<set_union, TestType, false>(sorted_inputs<typename TestType::item>(random));
    check<set_intersection, TestType, true>(sorted_inputs<typename TestType::item>(random));
  });
}

TEST_CASE("A set operation with too many tiles to search for themselves is cut in two levels", "[sets]") {
  draw random(1);
  const std::uint64_t distinct = GENERATE(1, 3, 20000);
  const std::size_t size = cub_ext::detail::self_searching_tiles * 40;  // A tile has 64 of these items.
  check<set_symmetric_difference, bytes_400, false>(sorted_inputs<bytes_400::item>(random, size, size - 999, distinct));
}

TEMPLATE_TEST_CASE("An operator combines the values of matched keys, the first input's on the left", "[sets]",
                   set_union, set_intersection) {
  for_each_draw([](draw& random) {
    const sorted_inputs<std::uint64_t> in(random);
    const device_buffer<std::size_t> count(1);
    TestType::pairs(in.first.data(), in.first_values.data(), in.first.size(), in.second.data(), in.second_values.data(),
                    in.second.size(), in.keys_out.data(), in.values_out.data(), count.data(), by_key{},
                    cuda::std::minus<>{});
    std::map<std::uint64_t, std::vector<std::uint32_t>[2]> positions;
    std::uint32_t position = 0;
    for (const std::uint64_t key : in.first.to_host())
      positions[format<std::uint64_t>::key(key)][0].push_back(position++);
    for (const std::uint64_t key : in.second.to_host())
      positions[format<std::uint64_t>::key(key)][1].push_back(position++);
    std::vector<std::uint32_t> expected;
    for (const auto& [key, copies] : positions) {
      const auto& more = copies[copies[0].size() < copies[1].size() ? 1 : 0];
      for (std::size_t copy = 0; copy < more.size(); ++copy) {
        if (copy < copies[0].size() && copy < copies[1].size()) {
          expected.push_back(copies[0][copy] - copies[1][copy]);
        } else if (std::is_same_v<TestType, set_union>) {
          expected.push_back(more[copy]);
        }
      }
    }
    REQUIRE(count.front() == expected.size());
    require_only(in.values_out, expected);
  });
}

TEMPLATE_TEST_CASE("Unsorted inputs stay within the documented capacity", "[sets]", set_union, set_intersection,
                   set_difference, set_symmetric_difference) {
  for_each_draw([](draw& random) {
    const auto unsorted = [&] {
      auto items = random.items<std::uint32_t>(random.size<std::uint32_t>() / (random.chance(4) ? 200 : 1));
      const std::size_t distinct = 1 + random.run_length();
      for (std::uint32_t& item : items) item = format<std::uint32_t>::make(random.below(distinct), 1);
      return device_buffer<std::uint32_t>(items, random.shift());
    };
    const auto first = unsorted();
    const auto second = unsorted();
    const device_buffer<std::uint32_t> out(capacity<TestType>(first.size(), second.size()));
    const device_buffer<std::size_t> count(1);
    const witness user;
    TestType::keys(bytes_4::in(first), first.size(), bytes_4::in(second), second.size(), out.data(), count.data(),
                   by_key{user.get()});
    const auto written = out.to_host(count.front());
    REQUIRE(std::all_of(written.begin(), written.end(), format<std::uint32_t>::is_real));
  });
}

TEMPLATE_TEST_CASE("NaN keys stay within the documented capacity", "[sets]", set_union, set_intersection) {
  for_each_draw([](draw& random) {
    const device_buffer<float> first(sorted_with_nans(random));
    const device_buffer<float> second(sorted_with_nans(random));
    const device_buffer<float> out(capacity<TestType>(first.size(), second.size()));
    const device_buffer<std::size_t> count(1);
    TestType::keys(first.data(), first.size(), second.data(), second.size(), out.data(), count.data());
    const auto written = out.to_host(count.front());
    REQUIRE(std::none_of(written.begin(), written.end(), [](float key) { return key < 0; }));  // Garbage is negative.
  });
}
