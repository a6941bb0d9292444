// Ranks, medians, quantiles and `nth_element` agree with a stable sort.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <cmath>

#include <cub_ext/device/one_call.cuh>

#include "support/radix_case.cuh"

using namespace test;
namespace args = cub_ext::args;
using cub_ext::quantile_method;

namespace {

template <class Key>
radix_case<Key> rising_keys(draw& random, std::size_t size) {
  radix_case<Key> in(random, size);
  in.descending = false;
  in.begin_bit = 0;
  in.end_bit = in.bits;
  return in;
}

/// Often an end, and sometimes beyond one.
std::int64_t some_rank(draw& random, std::size_t size) {
  const auto near_end = static_cast<std::int64_t>(random.below(5)) - 2;
  if (random.chance(4)) return random.chance(2) ? near_end : static_cast<std::int64_t>(size) + near_end;
  return static_cast<std::int64_t>(random.below(size + 1));
}

std::size_t clamped(std::int64_t rank, std::size_t size) {
  return static_cast<std::size_t>(std::clamp<std::int64_t>(rank, 0, static_cast<std::int64_t>(size) - 1));
}

double quantile_of(const std::vector<double>& sorted, double fraction, quantile_method method) {
  const double place = fraction * static_cast<double>(sorted.size() - 1);
  const double low = sorted[static_cast<std::size_t>(std::floor(place))];
  const double high = sorted[static_cast<std::size_t>(std::ceil(place))];
  if (method == quantile_method::lower) return low;
  if (method == quantile_method::higher) return high;
  if (method == quantile_method::nearest) return sorted[static_cast<std::size_t>(std::nearbyint(place))];
  return low + (high - low) * (method == quantile_method::midpoint ? 0.5 : place - std::floor(place));
}

struct by_last_digit {
  __host__ __device__ bool operator()(std::uint32_t a, std::uint32_t b) const { return a % 10 < b % 10; }
};

/// Checks each of a type's bit patterns against the next.
template <class Key, class Word>
void require_nans_greatest() {
  const cub_ext::nan_greatest<> less;
  const auto key_of = [](std::uint32_t bits) { return cub_ext::detail::from_bytes<Key>(&bits); };
  int wrong = 0;
  for (std::uint32_t bits = 0; bits <= std::numeric_limits<Word>::max(); ++bits) {
    const Key a = key_of(bits), b = key_of(bits * 40503 + 7);
    const auto x = static_cast<float>(a), y = static_cast<float>(b);
    wrong += less(a, b) != (!std::isnan(x) && (std::isnan(y) || x < y)) ? 1 : 0;
  }
  REQUIRE(wrong == 0);
}

}  // namespace

TEST_CASE("A list of ranks on the device is clamped, and names a stable sort's items", "[ranks]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const std::size_t capacity = 1 + sort_size(random, 4);
    const std::size_t size = random.chance(2) ? capacity : random.below(capacity + 1);
    std::vector<std::int64_t> ranks(random.below(random.chance(6) ? 11 : 4));
    for (std::int64_t& rank : ranks) rank = some_rank(random, size);
    CAPTURE(capacity, size, ranks);
    const auto in = rising_keys<float>(random, capacity);
    const device_buffer<float> keys(in.keys, random.shift());
    const device_buffer<float> out(ranks.size());
    const device_buffer<int> positions(ranks.size());
    const device_buffer list(ranks);
    const device_buffer<std::size_t> count(std::vector{size});
    RUN(DeviceRank::ArgSelect, keys.data(), out.data(), positions.data(),
        args::deferred(count.data(), args::bounds(0, static_cast<std::int64_t>(capacity))),
        args::deferred_list(list.data(), static_cast<std::int64_t>(ranks.size())), plan);
    const auto sorted = in.order(0, size);
    std::vector<std::size_t> order;
    for (const std::int64_t rank : ranks) {
      if (size > 0) order.push_back(sorted[clamped(rank, size)]);
    }
    require_only(positions, std::vector<int>(order.begin(), order.end()));
    require_in_order(out, in.keys, order);
  });
}

TEST_CASE("Each segment has a rank of its own under a comparator, and an empty one writes nothing", "[ranks]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const int segments = static_cast<int>(random.below(on_gpu ? 400 : 12));
    std::vector<int> offsets{0};
    std::vector<std::int64_t> ranks;
    for (int segment = 0; segment < segments; ++segment) {
      const std::size_t size = random.below(std::size_t{2} << random.below(on_gpu ? 15 : 11));
      offsets.push_back(offsets.back() + static_cast<int>(size));
      ranks.push_back(some_rank(random, size));
    }
    CAPTURE(offsets, ranks);
    const auto items = rising_keys<std::uint32_t>(random, offsets.back()).keys;
    const device_buffer keys(items);
    const device_buffer<std::uint32_t> out(segments);
    std::vector<int> expected(segments, -1);
    const device_buffer positions(expected), bounds(offsets);
    const device_buffer list(ranks);
    RUN(DeviceSegmentedRank::ArgSelect, keys.data(), out.data(), positions.data(), offsets.back(), segments,
        bounds.data(), bounds.data() + 1, args::deferred_sequence(list.data()), by_last_digit{}, plan);
    for (int segment = 0; segment < segments; ++segment) {
      const std::uint32_t* const own = items.data() + offsets[segment];
      const auto order = stable_order(offsets[segment + 1] - offsets[segment],
                                      [&](std::size_t a, std::size_t b) { return by_last_digit{}(own[a], own[b]); });
      if (!order.empty()) expected[segment] = static_cast<int>(order[clamped(ranks[segment], order.size())]);
    }
    require_only(positions, expected);
  });
}

TEST_CASE("Several ranks of the widest keys that a comparator may order fit the filters", "[ranks]") {
  using key = record<std::uint32_t, 24>;
  draw random(1);
  planning plan;
  plan.filter_short_segments();
  constexpr int size = 3000;
  const auto items = random.items<key>(size);
  const device_buffer<key> keys(items), out(3);
  const witness user;
  RUN(DeviceRank::Select, keys.data(), out.data(), size, std::array{0, 1700, size - 1}, by_key{user.get()}, plan);
  const auto order = stable_order(
      size, [&](std::size_t a, std::size_t b) { return format<key>::key(items[a]) < format<key>::key(items[b]); });
  require_in_order(out, items, {order[0], order[1700], order[size - 1]});
}

TEST_CASE("Segments share their storage, which is about a copy of their keys, even if they overlap", "[ranks]") {
  std::size_t before = 0;
  for (int size = 1000; size < INT_MAX / 2; size += size / 7) {
    std::size_t bytes = 0;
    float* const none = nullptr;
    const int* const offsets = nullptr;
    REQUIRE_CUDA(cub_ext::DeviceSegmentedRank::Median(nullptr, bytes, none, none, size, 100, offsets, offsets));
    CAPTURE(size);
    REQUIRE(bytes <= sizeof(float) * size * 3 / 2 + 4000000);
    REQUIRE(bytes >= before);
    before = bytes;
  }

  constexpr int size = 2000, segments = 7;
  planning plan;
  plan.filter_short_segments();
  const device_buffer<float> keys(std::vector<float>(size, 3)), out(segments);
  const device_buffer<int> begins(std::vector<int>(segments, 0)), ends(std::vector<int>(segments, size));
  RUN(DeviceSegmentedRank::Median, keys.data(), out.data(), size, segments, static_cast<const int*>(begins.data()),
      static_cast<const int*>(ends.data()), plan);
  require_only(out, std::vector<float>(segments, 3));
}

TEST_CASE("Quantiles of rows are NumPy's, by each method", "[ranks]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const int length = 1 + static_cast<int>(random.below(std::size_t{8} << random.below(on_gpu ? 14 : 10)));
    const int rows = 1 + static_cast<int>(random.below(std::min(on_gpu ? 3000000 / length : 6000 / length, 600) + 1));
    const auto method = static_cast<quantile_method>(random.below(5));
    const std::array fractions{0.5, static_cast<double>(random.below(65)) / 64};  // So that all arithmetic is exact.
    CAPTURE(rows, length, method, fractions);
    const auto items = rising_keys<std::int16_t>(random, std::size_t{1} * rows * length).keys;
    const device_buffer keys(items);
    const device_buffer<double> out(rows * fractions.size());
    RUN(DeviceSegmentedRank::Quantiles, keys.data(), out.data(), rows, length, fractions, method, plan);
    std::vector<double> expected;
    for (auto row = items.begin(); row != items.end(); row += length) {
      std::vector<double> sorted(row, row + length);
      std::sort(sorted.begin(), sorted.end());
      for (const double fraction : fractions) expected.push_back(quantile_of(sorted, fraction, method));
    }
    require_only(out, expected);
  });
}

TEST_CASE("A median counts every NaN as the greatest, and lies between infinite or huge keys", "[ranks]") {
  constexpr double infinity = std::numeric_limits<double>::infinity(), nan = std::numeric_limits<double>::quiet_NaN();
  const auto median_of = [](const std::vector<double>& items) {
    const device_buffer<double> keys(items), out(1);
    cub_ext::median(args::counted(keys.data(), static_cast<int>(items.size())), out);
    return out.front();
  };
  CHECK(median_of({-nan, 1, 2}) == 2);
  CHECK(median_of({infinity, infinity}) == infinity);
  CHECK(median_of({-infinity, 1}) == -infinity);
  CHECK(median_of({-1.5e308, 1.5e308}) == 0);
  CHECK(std::isnan(median_of({1, nan})));
}

TEST_CASE("nth_element leaves lesser keys before the rank, and greater ones after it", "[ranks]") {
  for_each_draw([](draw& random) {
    const int size = 1 + static_cast<int>(sort_size(random, 4) / 4);
    const auto rank = static_cast<int>(random.below(size));
    auto items = rising_keys<std::int32_t>(random, size).keys;
    const device_buffer keys(items);
    cub_ext::nth_element(args::counted(keys.data(), size), rank, cuda::std::greater<>{});
    auto found = keys.to_host();
    std::sort(found.begin(), found.begin() + rank, std::greater<>{});
    std::sort(found.begin() + rank + 1, found.end(), std::greater<>{});
    std::sort(items.begin(), items.end(), std::greater<>{});
    REQUIRE(first_difference(found, items) == -1);
  });
}

TEST_CASE("Ranks and quantiles as one call fill their outputs, and refuse ones that are too short", "[ranks]") {
  const device_buffer keys(std::vector<std::int16_t>{40, 10, 30, 20, 70, 50, 60});
  const device_buffer<int> begins(std::vector{0, 4}), ends(std::vector{4, 7}), positions(2);
  const std::array ranks{0, 2};
  const std::array fractions{0.5, 1.0};
  const device_buffer<std::int16_t> of_whole(2), of_segments(4);
  const device_buffer<double> quantiles(4);

  cub_ext::arg_select_ranks(keys, of_whole, positions, ranks);
  CHECK(of_whole.to_host() == std::vector<std::int16_t>{10, 30});
  CHECK(positions.to_host() == std::vector{1, 2});
  cub_ext::segmented_select_ranks(keys, of_segments, begins, ends, ranks);
  CHECK(of_segments.to_host() == std::vector<std::int16_t>{10, 30, 50, 70});
  cub_ext::segmented_quantiles(keys, quantiles, begins, ends, fractions);
  CHECK(quantiles.to_host() == std::vector<double>{25, 40, 60, 70});

  CHECK_THROWS_AS(cub_ext::arg_select_ranks(keys, of_whole, args::counted(positions.data(), 1), ranks),
                  std::length_error);
  CHECK_THROWS_AS(cub_ext::segmented_select_ranks(keys, args::counted(of_segments.data(), 3), begins, ends, ranks),
                  std::length_error);
  CHECK_THROWS_AS(cub_ext::segmented_quantiles(keys, args::counted(quantiles.data(), 3), begins, ends, fractions),
                  std::length_error);
}

TEST_CASE("Ranks and fractions out of range, and negative sizes, are refused before any launch", "[ranks]") {
  using cub_ext::DeviceSegmentedRank;
  const device_buffer<std::int16_t> items(20);
  const device_buffer<double> out(4);
  const auto select = [&](int rows, int length, int rank) {
    return DeviceSegmentedRank::Select(items.data(), out.data(), rows, length, std::array{0, rank});
  };
  const auto at = [&](double fraction) {
    return DeviceSegmentedRank::Quantiles(items.data(), out.data(), 2, 10, std::array{0.5, fraction},
                                          quantile_method::linear);
  };
  CHECK(select(2, 10, -1) == cudaErrorInvalidValue);
  CHECK(select(2, 10, 10) == cudaErrorInvalidValue);
  CHECK(select(2, 0, 0) == cudaErrorInvalidValue);
  CHECK(select(-1, 10, 0) == cudaErrorInvalidValue);
  CHECK(select(2, -1, 0) == cudaErrorInvalidValue);
  for (const double fraction : {-0.1, 1.1, std::nan("")}) CHECK(at(fraction) == cudaErrorInvalidValue);
  CHECK(select(0, 10, 0) == cudaSuccess);
  REQUIRE(out.untouched_from(0));
  CHECK(select(2, 10, 9) == cudaSuccess);
}

TEST_CASE("nan_greatest knows the NaNs of each small type", "[ranks]") {
  require_nans_greatest<__half, std::uint16_t>();
  require_nans_greatest<__nv_bfloat16, std::uint16_t>();
  require_nans_greatest<__nv_fp8_e4m3, std::uint8_t>();
  require_nans_greatest<__nv_fp8_e5m2, std::uint8_t>();
}

TEST_CASE("Sorts take nan_greatest as a comparator or as a decomposer, and keep NaNs in their order", "[ranks]") {
  for_each_draw([](draw& random) {
    const int size = static_cast<int>(sort_size(random, 4) / 4);
    const auto items = rising_keys<float>(random, size).keys;
    const device_buffer<float> keys(items), out(size);
    const auto is_less = [&](std::size_t a, std::size_t b) {
      return !std::isnan(items[a]) && (std::isnan(items[b]) || items[a] < items[b]);
    };
    RUN(DeviceRadixSort::SortKeys, keys.data(), out.data(), size, cub_ext::nan_greatest<>{});
    require_in_order(out, items, stable_order(size, is_less));
    cub_ext::sort(keys, cub_ext::nan_greatest<cuda::std::greater<>>{});
    require_in_order(keys, items, stable_order(size, [&](std::size_t a, std::size_t b) { return is_less(b, a); }));
  });
}
