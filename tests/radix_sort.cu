#include <cuda_fp16.h>

#include <cmath>

#include <cub_ext/device/device_radix_sort.cuh>
#include <cub_ext/device/device_segmented_sort.cuh>

#include "support/radix_case.cuh"

using namespace test;
using cub_ext::DoubleBuffer;
namespace args = cub_ext::args;

namespace {

#define RUN_EITHER_WAY(descending, Name, ...) (descending) ? RUN(Name##Descending, __VA_ARGS__) : RUN(Name, __VA_ARGS__)

/// Tries every form of the call. `decomposer` is one or none.
template <class Key, class Value, class... Decomposer>
void check_radix_sort(draw& random, std::size_t capacity, Decomposer... decomposer) {
  constexpr bool has_values = !std::is_void_v<Value>;
  using value = std::conditional_t<has_values, Value, std::uint8_t>;
  const planning plan = random_planning(random);
  const radix_case<Key> in(random, capacity);
  const auto values = numbered<value>(has_values ? capacity : 0);
  const device_buffer<Key> keys[2] = {device_buffer<Key>(in.keys, random.shift()),
                                      device_buffer<Key>(capacity, random.shift())};
  const device_buffer<value> payloads[2] = {device_buffer<value>(values, random.shift()),
                                            device_buffer<value>(values.size())};
  const auto sort = [&](auto size, auto&... arrays) {
    if constexpr (has_values) {
      RUN_EITHER_WAY(in.descending, DeviceRadixSort::SortPairs, arrays..., size, decomposer..., in.begin_bit,
                     in.end_bit, plan);
    } else {
      RUN_EITHER_WAY(in.descending, DeviceRadixSort::SortKeys, arrays..., size, decomposer..., in.begin_bit, in.end_bit,
                     plan);
    }
  };
  const std::size_t form = random.below(5);
  const std::size_t size = form == 4 ? random.below(capacity + 1) >> random.below(4) : capacity;
  CAPTURE(form, size, in.descending, in.begin_bit, in.end_bit);
  int result = form == 1 ? 0 : 1;
  if (form == 2 || form == 3) {
    const int selector = static_cast<int>(form % 2);
    DoubleBuffer<Key> key_buffer(keys[selector].data(), keys[1 - selector].data());
    DoubleBuffer<value> value_buffer(payloads[0].data(), payloads[1].data());
    key_buffer.selector = selector;
    if constexpr (has_values) {
      sort(size, key_buffer, value_buffer);
      REQUIRE(value_buffer.selector == (key_buffer.selector ^ selector));
    } else {
      sort(size, key_buffer);
    }
    result = key_buffer.selector ^ selector;
  } else {
    const device_buffer<std::size_t> count(std::vector{size});
    const auto with_size = [&](auto&&... arrays) {
      form == 4 ? sort(args::deferred(count.data(), args::bounds(0, static_cast<std::int64_t>(capacity))), arrays...)
                : sort(size, arrays...);
    };
    if constexpr (has_values) {
      with_size(keys[0].data(), keys[result].data(), payloads[0].data(), payloads[result].data());
    } else {
      with_size(keys[0].data(), keys[result].data());
    }
    if (result == 1) require_in_order(keys[0], in.keys, stable_order(capacity, std::less<>{}));
  }
  const auto order = in.order(0, size);
  require_in_order(keys[result], in.keys, order);
  if constexpr (has_values) require_in_order(payloads[result], values, order);
}

/// No key has a bit from `end_bit` on.
void check_pairs(const std::vector<std::uint64_t>& keys, int end_bit, const planning& plan = {}) {
  const std::vector<std::int64_t> signed_keys(keys.begin(), keys.end());
  const auto values = numbered<std::uint32_t>(keys.size());
  const device_buffer<std::int64_t> in(signed_keys);
  const device_buffer<std::int64_t> out(keys.size());
  const device_buffer<std::uint32_t> values_in(values);
  const device_buffer<std::uint32_t> values_out(keys.size());
  RUN(DeviceRadixSort::SortPairs, in.data(), out.data(), values_in.data(), values_out.data(), keys.size(), 0, end_bit,
      plan);
  const auto order = stable_order(keys.size(), [&](std::size_t a, std::size_t b) { return keys[a] < keys[b]; });
  require_in_order(out, signed_keys, order);
  require_in_order(values_out, values, order);
}

/// The route that `check_pairs` takes.
cub_ext::detail::sort_route route_of_pairs(std::size_t size, int end_bit, const planning& plan = {}) {
  namespace ours = cub_ext::detail;
  using problem = ours::sort_problem<ours::moved_column<const std::int64_t*, std::int64_t*>,
                                     ours::moved_column<const std::uint32_t*, std::uint32_t*>,
                                     ours::radix_order<std::int64_t, ours::whole_key>>;
  ours::device_properties device{};
  REQUIRE_CUDA(ours::describe(device));
  const ours::sort_request request{static_cast<std::int64_t>(size), false, ours::divide_up(end_bit, ours::digit_bits)};
  return ours::plan_sort<problem>(request, device, plan.thresholds).route;
}

/// A GPU with less shared memory has smaller blocks, and so takes other routes.
void require_finish_route(std::size_t size, int end_bit, const planning& plan) {
  if (!on_gpu) REQUIRE(route_of_pairs(size, end_bit, plan) == cub_ext::detail::sort_route::digits_or_buckets);
}

template <class Key, class Value = void>
struct kind {
  using key = Key;
  using value = Value;
};

using floats = kind<float>;
using bytes = kind<std::int8_t>;
using halves = kind<__half>;
using float_pairs = kind<float, std::uint32_t>;
using long_pairs = kind<std::int64_t, std::uint32_t>;
using doubles = kind<double>;
using wide_keys = kind<__int128_t>;
using wide_values = kind<std::int8_t, record<std::uint32_t, 25>>;
using gathered_values = kind<float, record<std::uint8_t, 37>>;

/// Segments of every length, with gaps, in any order. Some are reversed.
struct random_segments {
  std::vector<int> begins, ends;

  random_segments(draw& random, std::size_t size) {
    const std::size_t scale = 2 + random.below(14);
    const bool has_gaps = random.chance(2);
    for (std::size_t at = 0; at < size;) {
      const std::size_t end =
          std::min(at + random.below(std::size_t{1} << (random.chance(200) ? 14 : scale - random.below(2))), size);
      const bool is_reversed = has_gaps && random.chance(20);
      begins.push_back(static_cast<int>(is_reversed ? end : at));
      ends.push_back(static_cast<int>(is_reversed ? at : end));
      at = end + (has_gaps ? random.below(3) : 0);
      const std::size_t other = has_gaps ? random.below(begins.size()) : begins.size() - 1;
      std::swap(begins.back(), begins[other]);
      std::swap(ends.back(), ends[other]);
    }
  }
};

}  // namespace

TEMPLATE_TEST_CASE("Radix sorts are stable in every form, direction and range of bits", "[radix_sort]", floats, bytes,
                   halves, float_pairs, long_pairs, doubles, wide_keys, wide_values, gathered_values) {
  for_each_draw([](draw& random) {
    check_radix_sort<typename TestType::key, typename TestType::value>(
        random, sort_size(random, std::is_same_v<TestType, wide_values> ? 100 : 8));
  });
}

TEST_CASE("A decomposer's fields make the key", "[radix_sort]") {
  for_each_draw(
      [](draw& random) { check_radix_sort<reading, void>(random, sort_size(random, 8), by_level_and_station{}); });
}

TEST_CASE("A small sort is right whether or not its leading digit leaves buckets that a block can finish",
          "[radix_sort]") {
  const int varying_bits = GENERATE(17, 24, 32);
  const int end_bit = GENERATE_COPY(varying_bits, std::min(varying_bits + 3, 32));
  const std::size_t crowd = GENERATE(0, 2000);
  CAPTURE(varying_bits, end_bit, crowd);
  draw random(varying_bits + end_bit);
  std::vector<std::uint64_t> keys(15000);
  for (std::uint64_t& key : keys)
    key = random.below(std::size_t{1} << (random.below(keys.size()) < crowd ? 9 : varying_bits));
  planning plan;
  plan.thresholds.medium_items = 0;
  require_finish_route(keys.size(), end_bit, plan);
  check_pairs(keys, end_bit, plan);
}

TEST_CASE("A key that differs above the leading digit is sorted too", "[radix_sort]") {
  const int outlier_bit = GENERATE(19, 23, 31);
  CAPTURE(outlier_bit);
  draw random(outlier_bit);
  std::vector<std::uint64_t> keys(15000);
  for (std::uint64_t& key : keys) key = std::uint64_t{1} << 30 | random.below(1 << 19);
  keys[keys.size() / 2] = std::uint64_t{1} << 30 | std::uint64_t{1} << outlier_bit;
  planning plan;
  plan.thresholds.medium_items = 0;
  require_finish_route(keys.size(), 32, plan);
  check_pairs(keys, 32, plan);
}

TEST_CASE("A small sort by one digit is stable", "[radix_sort]") {
  const int bits = GENERATE(1, 4, 8);
  const std::size_t size = GENERATE(1, 33, 550);
  CAPTURE(bits, size);
  draw random(bits + size);
  std::vector<std::uint64_t> keys(size);
  for (std::uint64_t& key : keys) key = random.below(std::size_t{1} << bits);
  planning plan;
  plan.thresholds.tallied_items = 0;
  REQUIRE(route_of_pairs(size, bits, plan) == cub_ext::detail::sort_route::ranks);
  check_pairs(keys, bits, plan);
}

TEST_CASE("A medium sort is right when its buckets are too full for their blocks", "[radix_sort]") {
  draw random(GENERATE(1, 2, 3));
  planning plan;
  plan.thresholds.most_finish_threads = 32;
  plan.thresholds.ranked_items = 0;
  plan.thresholds.bucket_deviations = -2;
  std::vector<std::uint64_t> keys = key_bits(random, 11000, 62);
  for (std::uint64_t& key : keys) key %= std::uint64_t{1} << 62;
  REQUIRE(route_of_pairs(keys.size(), 62, plan) == cub_ext::detail::sort_route::medium);
  check_pairs(keys, 62, plan);
}

TEST_CASE("Buckets that are too full for a finish's usual blocks get larger ones", "[radix_sort]") {
  draw random(5);
  planning plan;
  if (!on_gpu) plan.thresholds.most_finish_threads = 32;
  std::vector<std::uint64_t> keys(on_gpu ? 2000000 : 100000);
  for (std::uint64_t& key : keys) key = random.below(std::size_t{1} << 32);
  require_finish_route(keys.size(), 32, plan);
  check_pairs(keys, 32, plan);
}

TEST_CASE("Keys of two fields are sorted, however much of its word the lower one uses", "[radix_sort]") {
  const std::uint64_t rows = GENERATE(3, 40, 5000);
  const std::uint64_t columns = GENERATE(1ULL, 1000ULL, 1ULL << 26, 1ULL << 32);
  const std::uint64_t first_column = ((1ULL << 32) - columns) / GENERATE(1, 3);
  CAPTURE(rows, columns, first_column);
  draw random(static_cast<unsigned>(rows + columns));
  planning plan = random_planning(random);
  plan.always_sample();
  std::vector<std::uint64_t> keys(on_gpu ? 1200000 : 12000);
  for (std::uint64_t& key : keys) key = random.below(rows) << 32 | (first_column + random.below(columns));
  check_pairs(keys, 45, plan);
}

TEST_CASE("An arg-sort gives the positions, if their type can hold them", "[radix_sort]") {
  draw random(3);
  const std::size_t size = GENERATE(100, 32768);
  std::vector<std::uint8_t> flags(size);
  for (std::uint8_t& flag : flags) flag = random.chance(2) ? 1 : 0;
  const device_buffer<std::uint8_t> in(flags);
  const device_buffer<std::uint8_t> out(size);
  const device_buffer<std::int16_t> positions(size);
  const auto* const keys_in = reinterpret_cast<const bool*>(in.data());
  auto* const keys_out = reinterpret_cast<bool*>(out.data());
  REQUIRE(cub_ext::DeviceRadixSort::ArgSortDescending(keys_in, keys_out, positions.data(), 32769) ==
          cudaErrorInvalidValue);
  REQUIRE_CUDA(cub_ext::DeviceRadixSort::ArgSortDescending(keys_in, keys_out, positions.data(), size));
  const auto order = stable_order(size, [&](std::size_t a, std::size_t b) { return flags[a] > flags[b]; });
  require_in_order(out, flags, order);
  require_only(positions, std::vector<std::int16_t>(order.begin(), order.end()));
}

TEST_CASE("Bad arguments are refused before any launch", "[radix_sort]") {
  const device_buffer<float> keys(100);
  DoubleBuffer<float> buffer(keys.data(), keys.data() + 50);
  const auto sort = [&](int size, int begin_bit, int end_bit) {
    return cub_ext::DeviceRadixSort::SortKeys(buffer, size, begin_bit, end_bit);
  };
  REQUIRE(sort(-1, 0, 8) == cudaErrorInvalidValue);
  REQUIRE(sort(50, -1, 8) == cudaErrorInvalidValue);
  REQUIRE(sort(50, 9, 8) == cudaErrorInvalidValue);
  REQUIRE(sort(50, 0, 33) == cudaErrorInvalidValue);
  REQUIRE(sort(50, INT_MIN, INT_MAX) == cudaErrorInvalidValue);
  std::size_t bytes = 0;
  REQUIRE_CUDA(cub_ext::DeviceRadixSort::SortKeys(nullptr, bytes, buffer, 50, 0, 8));
  REQUIRE(cub_ext::DeviceRadixSort::SortKeys(keys.data(), --bytes, buffer, 50, 0, 8) == cudaErrorInvalidValue);
  REQUIRE(buffer.selector == 0);
  REQUIRE(keys.untouched_from(0));
}

TEMPLATE_TEST_CASE("Segments are sorted each by itself, and nothing between them is written", "[segmented_sort]",
                   float_pairs, doubles) {
  using key = typename TestType::key;
  constexpr bool has_values = !std::is_void_v<typename TestType::value>;
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const std::size_t size = sort_size(random, 8);
    radix_case<key> in(random, size);
    const random_segments segments(random, size);
    const device_buffer<int> begins(segments.begins);
    const device_buffer<int> ends(segments.ends);
    const auto values = numbered<std::uint32_t>(size);
    const device_buffer<key> keys[2] = {device_buffer<key>(in.keys, random.shift()), device_buffer<key>(in.keys)};
    const device_buffer<std::uint32_t> payloads[2] = {device_buffer<std::uint32_t>(values),
                                                      device_buffer<std::uint32_t>(values)};
    int result = 1;
    if constexpr (has_values) {
      RUN_EITHER_WAY(in.descending, DeviceSegmentedRadixSort::SortPairs, keys[0].data(), keys[1].data(),
                     payloads[0].data(), payloads[1].data(), size, begins.size(), begins.data(), ends.data(),
                     in.begin_bit, in.end_bit, plan);
    } else {
      in.begin_bit = 0;
      in.end_bit = in.bits;
      DoubleBuffer<key> buffer(keys[0].data(), keys[1].data());
      const device_buffer<std::size_t> count(std::vector{begins.size()});
      RUN_EITHER_WAY(in.descending, DeviceSegmentedSort::StableSortKeys, buffer, size,
                     args::deferred(count.data(), args::bounds(0, 1 << 21)), begins.data(), ends.data(), plan);
      result = buffer.selector;
    }
    auto order = stable_order(size, std::less<>{});
    for (std::size_t segment = 0; segment < begins.size(); ++segment) {
      const auto sorted =
          in.order(segments.begins[segment], std::max(segments.begins[segment], segments.ends[segment]));
      std::copy(sorted.begin(), sorted.end(), order.begin() + segments.begins[segment]);
    }
    require_in_order(keys[result], in.keys, order);
    if (has_values) require_in_order(payloads[result], values, order);
  });
}

TEST_CASE("Rows of bytes are sorted by all their bits or a few, also beyond the size", "[segmented_sort]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const std::size_t length = 300 + random.below(random.chance(2) ? 1000 : 7000);
    const std::size_t rows = 1 + random.below(4);
    const std::size_t skipped = random.below(2) * rows * length;
    const std::size_t extent = skipped + rows * length;
    const radix_case<std::int8_t> in(random, extent);
    std::vector<int> offsets{static_cast<int>(skipped)};
    auto order = stable_order(extent, std::less<>{});
    for (std::size_t begin = skipped; begin < extent; begin += length) {
      offsets.push_back(static_cast<int>(begin + length));
      const auto sorted = in.order(begin, begin + length);
      std::copy(sorted.begin(), sorted.end(), order.begin() + static_cast<std::ptrdiff_t>(begin));
    }
    const device_buffer<int> bounds(offsets);
    const device_buffer<std::int8_t> keys[2] = {device_buffer<std::int8_t>(in.keys, random.shift()),
                                                device_buffer<std::int8_t>(in.keys, random.shift())};
    const std::size_t result = random.below(2);
    CAPTURE(length, rows, skipped, result, in.begin_bit, in.end_bit);
    RUN_EITHER_WAY(in.descending, DeviceSegmentedRadixSort::SortKeys, keys[0].data(), keys[result].data(),
                   rows * length, rows, bounds.data(), bounds.data() + 1, in.begin_bit, in.end_bit, plan);
    require_in_order(keys[result], in.keys, order);
  });
}

TEST_CASE("Segments that overlap lead nowhere else", "[segmented_sort]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const std::size_t size = random.below(8000);
    const device_buffer<double> in(random.fractions<double>(size));
    const device_buffer<double> out(size);
    std::vector<int> offsets(8);
    for (int& offset : offsets) offset = static_cast<int>(random.below(size + 1));
    const device_buffer<int> bounds(offsets);
    RUN(DeviceSegmentedSort::SortKeys, in.data(), out.data(), 7 * size, 7, bounds.data(), bounds.data() + 1, plan);
  });
}

TEMPLATE_TEST_CASE("Segments are sorted wherever their offsets lie, whatever the size says", "[segmented_sort]",
                   bytes_4, bytes_48) {
  using value = typename TestType::item;
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const std::size_t length = 1 + sort_size(random, 8 * sizeof(value)) / (random.chance(2) ? 2 : 60);
    const std::size_t rows = 2 + random.below(length < 400 ? 60 : 3);
    const std::size_t pitch = length + random.below(length + 1);
    const std::size_t skipped = random.below(2) * rows * pitch;  // As in a later batch.
    const std::size_t extent = skipped + rows * pitch;
    const auto origin = static_cast<int>(random.chance(4) ? random.below(extent) : 0);
    radix_case<float> in(random, extent);
    const auto values = numbered<value>(extent);
    std::vector<int> begins;
    std::vector<int> ends;
    auto order = stable_order(extent, std::less<>{});
    for (std::size_t begin = skipped; begin < extent; begin += pitch) {
      begins.push_back(static_cast<int>(begin) - origin);
      ends.push_back(static_cast<int>(begin + length) - origin);
      const auto sorted = in.order(begin, begin + length);
      std::copy(sorted.begin(), sorted.end(), order.begin() + static_cast<std::ptrdiff_t>(begin));
    }
    const device_buffer<int> offsets[2] = {device_buffer<int>(begins), device_buffer<int>(ends)};
    const device_buffer<float> keys[2] = {device_buffer<float>(in.keys), device_buffer<float>(in.keys)};
    const device_buffer<value> payloads[2] = {device_buffer<value>(values), device_buffer<value>(values)};

    // The caller's second buffers serve any size. So does storage, for short segments that need none of it.
    const bool has_buffers = random.chance(2);
    const bool may_be_short = has_buffers || (sizeof(value) <= 32 && length < 300);
    const std::size_t size = may_be_short && random.chance(2) ? 1 + random.below(rows * length) : rows * length;
    int result = 1;
    if (has_buffers) {
      DoubleBuffer<float> both_keys(keys[0].data() + origin, keys[1].data() + origin);
      DoubleBuffer<value> both_values(payloads[0].data() + origin, payloads[1].data() + origin);
      RUN_EITHER_WAY(in.descending, DeviceSegmentedRadixSort::SortPairs, both_keys, both_values, size, rows,
                     offsets[0].data(), offsets[1].data(), in.begin_bit, in.end_bit, plan);
      result = both_keys.selector;
    } else {
      RUN_EITHER_WAY(in.descending, DeviceSegmentedRadixSort::SortPairs, keys[0].data() + origin,
                     keys[1].data() + origin, payloads[0].data() + origin, payloads[1].data() + origin, size, rows,
                     offsets[0].data(), offsets[1].data(), in.begin_bit, in.end_bit, plan);
    }
    require_in_order(keys[result], in.keys, order);
    require_in_order(payloads[result], values, order);
  });
}

TEST_CASE("Long segments beyond the size need room only for themselves", "[segmented_sort]") {
  draw random(11);
  const std::vector<int> offsets =
      GENERATE(std::vector{0, 20000, 26000, 26000, 26000, 26000, 26000, 26000, 26000}, std::vector{0, 1100, 3100});
  const radix_case<double> in = [&] {
    radix_case<double> made(random, offsets.back());
    made.descending = false;
    made.begin_bit = 0;
    made.end_bit = made.bits;
    return made;
  }();
  const device_buffer<double> keys(in.keys);
  const device_buffer<int> bounds(offsets);
  RUN(DeviceSegmentedSort::SortKeys, keys.data(), keys.data(), offsets[1], offsets.size() - 1, bounds.data(),
      bounds.data() + 1);
  auto order = in.order(0, offsets[1]);
  const auto beyond = in.order(offsets[1], offsets[2]);
  order.insert(order.end(), beyond.begin(), beyond.end());
  require_in_order(keys, in.keys, order);
}

#ifndef __CUDACC__  // On a GPU, a trap ends the process's work for good.
TEST_CASE("A segmented sort traps if its storage cannot serve the segments, and writes nothing past it",
          "[segmented_sort]") {
  const device_buffer<double> in(draw(1).fractions<double>(50000));
  const device_buffer<double> out(in.size());
  const device_buffer<int> offsets(std::vector{0, 50000});
  const auto sort = [&](void* storage, std::size_t& bytes) {
    return cub_ext::DeviceSegmentedSort::SortKeys(storage, bytes, in.data(), out.data(), 100, 1, offsets.data(),
                                                  offsets.data() + 1);
  };
  std::size_t bytes = 0;
  REQUIRE_CUDA(sort(nullptr, bytes));
  const device_buffer<char> storage(bytes);
  REQUIRE(sort(storage.data(), bytes) == cudaErrorLaunchFailure);
}
#endif
