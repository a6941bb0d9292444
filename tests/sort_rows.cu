// Sorts of segments that have one length.
#include <cub_ext/cub_ext.cuh>

#include "support/radix_case.cuh"

using namespace test;
namespace args = cub_ext::args;

namespace {

/// Rows on both sides of every length at which the method changes.
template <class Key>
struct row_case {
  std::size_t length, rows;
  radix_case<Key> in;

  explicit row_case(draw& random)
      : length(draw_length(random)),
        rows(sort_size(random, 8) / (length + 8) + random.below(3)),
        in(random, rows * length) {
    in.begin_bit = 0;
    in.end_bit = in.bits;
  }

  static std::size_t draw_length(draw& random) {
    return random.chance(3) ? (std::size_t{1} << random.below(10)) + random.below(2)
                            : random.below(std::size_t{4} << random.below(on_gpu ? 15 : 12));
  }

  /// Of the items of the first `used` rows.
  std::vector<std::size_t> order(std::size_t used) const {
    std::vector<std::size_t> all;
    for (std::size_t row = 0; row < used; ++row) {
      const auto sorted = in.order(row * length, (row + 1) * length);
      all.insert(all.end(), sorted.begin(), sorted.end());
    }
    return all;
  }
};

struct by_remainder {
  __host__ __device__ bool operator()(std::uint32_t a, std::uint32_t b) const { return a % 7 < b % 7; }
};

}  // namespace

TEMPLATE_TEST_CASE("Rows of keys are sorted each by itself", "[sort_rows]", float, std::uint8_t) {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const row_case<TestType> rows(random);
    const device_buffer<TestType> in(rows.in.keys, random.shift());
    const device_buffer<TestType> other(in.size());
    const auto& out = random.chance(2) ? in : other;
    CAPTURE(rows.rows, rows.length);
    if (rows.in.descending) {
      RUN(DeviceSegmentedSort::SortKeysDescending, in.data(), out.data(), rows.rows, rows.length, plan);
    } else {
      RUN(DeviceSegmentedSort::SortKeys, in.data(), out.data(), rows.rows, rows.length, plan);
    }
    require_in_order(out, rows.in.keys, rows.order(rows.rows));
  });
}

TEST_CASE("An arg-sort of rows gives positions in the row, for as many rows as the device says", "[sort_rows]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    row_case<std::int64_t> rows(random);
    rows.in.descending = true;
    const std::size_t used = random.below(rows.rows + 1);
    const device_buffer<std::size_t> count(std::vector{used});
    const device_buffer<std::int64_t> in(rows.in.keys);
    const device_buffer<std::int64_t> out(in.size());
    const device_buffer<int> positions(in.size());
    CAPTURE(rows.rows, used, rows.length);
    RUN(DeviceSegmentedSort::ArgSortDescending, in.data(), out.data(), positions.data(),
        args::deferred(count.data(), args::bounds(0, static_cast<std::int64_t>(rows.rows))), rows.length, plan);
    const auto order = rows.order(used);
    std::vector<int> expected(order.size());
    for (std::size_t index = 0; index < order.size(); ++index)
      expected[index] = static_cast<int>(order[index] % rows.length);
    require_in_order(out, rows.in.keys, order);
    require_only(positions, expected);
  });
}

TEST_CASE("Values move with the keys of their rows, in the plain order and under a comparator", "[sort_rows]") {
  for_each_draw([](draw& random) {
    row_case<std::uint32_t> rows(random);
    const auto values = numbered<std::uint32_t>(rows.in.keys.size());
    const auto unsorted = rows.in.keys;
    const device_buffer<std::uint32_t> keys(unsorted);
    const device_buffer<std::uint32_t> payloads(values);
    rows.in.descending = false;
    if (random.chance(2)) {
      RUN(DeviceSegmentedSort::SortPairs, keys.data(), keys.data(), payloads.data(), payloads.data(), rows.rows,
          rows.length);
    } else {
      cub_ext::sort_rows_by_key(cuda::std::span(keys.data(), keys.size()),
                                cuda::std::span(payloads.data(), payloads.size()), rows.rows,
                                static_cast<std::int64_t>(rows.length), by_remainder{});
      for (std::uint32_t& key : rows.in.keys) key %= 7;
    }
    const auto order = rows.order(rows.rows);
    require_in_order(keys, unsorted, order);
    require_in_order(payloads, values, order);
  });
}

TEST_CASE("Sorts of rows refuse bad sizes before any launch", "[sort_rows]") {
  using sort = cub_ext::DeviceSegmentedSort;
  const device_buffer<float> keys(600);
  const device_buffer<std::uint8_t> positions(600);
  REQUIRE(sort::SortKeys(keys.data(), keys.data(), -1, 4) == cudaErrorInvalidValue);
  REQUIRE(sort::SortKeys(keys.data(), keys.data(), 4, -1) == cudaErrorInvalidValue);
  REQUIRE(sort::SortKeys(keys.data(), keys.data(), INT64_MAX / 2, 4) == cudaErrorInvalidValue);
  REQUIRE(sort::ArgSort(keys.data(), keys.data(), positions.data(), 2, 257) == cudaErrorInvalidValue);
  REQUIRE_THROWS(cub_ext::sort_rows(cuda::std::span(keys.data(), keys.size()), 7, 100));
  REQUIRE(keys.untouched_from(0));
  REQUIRE(positions.untouched_from(0));
}
