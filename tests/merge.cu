#include <cmath>
#include <iterator>

#include <cub_ext/device/device_merge.cuh>

#include "support/sorted_inputs.cuh"

using namespace test;

namespace {

template <class Kind>
void check_merge(const sorted_inputs<typename Kind::item>& in, bool with_values) {
  const witness user;
  if (with_values) {
    RUN(DeviceMerge::MergePairs, Kind::in(in.first), in.first_values.data(), in.first.size(), Kind::in(in.second),
        in.second_values.data(), in.second.size(), Kind::out(in.keys_out), in.values_out.data(), by_key{user.get()});
  } else {
    RUN(DeviceMerge::MergeKeys, Kind::in(in.first), in.first.size(), Kind::in(in.second), in.second.size(),
        Kind::out(in.keys_out), by_key{user.get()});
  }
  in.require_result(with_values, [](auto... arguments) { std::merge(arguments...); });
}

}  // namespace

TEMPLATE_TEST_CASE("Merges agree with std::merge, also among equal keys", "[merge]", bytes_1, bytes_3, bytes_4, bytes_8,
                   bytes_12, bytes_400, bytes_8192, fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) { check_merge<TestType>(sorted_inputs<item>(random), random.chance(2)); });
}

TEST_CASE("A merge with too many tiles to search for themselves is cut in two levels", "[merge]") {
  draw random(1);
  const std::uint64_t distinct = GENERATE(3, 60000);
  const std::size_t size = cub_ext::detail::self_searching_tiles * 40;  // A tile has 64 of these items.
  check_merge<bytes_400>(sorted_inputs<bytes_400::item>(random, size, size + 99, distinct), false);
}

TEST_CASE("The second input is converted to the first's type", "[merge]") {
  const device_buffer<int> first(std::vector{1, 2});
  const device_buffer<double> second(std::vector{0.5, 1.5});
  const device_buffer<double> out(4);
  RUN(DeviceMerge::MergeKeys, first.data(), 2, second.data(), 2, out.data());
  require_only(out, {0.0, 1.0, 1.0, 2.0});
}
