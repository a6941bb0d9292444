#include <cmath>
#include <cuda/std/functional>
#include <numeric>

#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_run_length_encode.cuh>

#include "support/draws.cuh"

using namespace test;

/// Calls `visit(first, last)` for each run.
template <class T, class Visit>
void for_each_run(const std::vector<T>& keys, Visit visit) {
  for (std::size_t first = 0, last = 0; first < keys.size(); first = last) {
    while (last < keys.size() && keys[last] == keys[first]) ++last;
    visit(first, last);
  }
}

/// Adds values, which hold their key in the high half, and counts those that do not belong together.
struct add_within_run {
  witness::handle witnessed;

  __host__ __device__ std::uint64_t operator()(std::uint64_t a, std::uint64_t b) const {
    if (a >> 32 != b >> 32) witnessed.add(0);
    return a + static_cast<std::uint32_t>(b);
  }
};

TEMPLATE_TEST_CASE("ReduceByKey folds each run in order", "[runs]", bytes_1, bytes_4, bytes_12, bytes_400, bytes_8192,
                   fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto size = random.size<item>();
    const auto keys = random.runs<std::uint32_t>(size, random.run_length(), /*identical=*/true);
    const auto values = random.items<item>(size);
    const device_buffer<std::uint32_t> keys_in(keys, random.shift());
    const device_buffer<std::uint32_t> keys_out(size, random.shift());
    const device_buffer<item> values_in(values, random.shift());
    const device_buffer<item> values_out(size, random.shift());
    const device_buffer<std::size_t> count(1);
    const witness user;
    RUN(DeviceReduce::ReduceByKey, keys_in.data(), keys_out.data(), TestType::in(values_in), TestType::out(values_out),
        count.data(), compose{user.get()}, size);
    std::vector<std::uint32_t> expected_keys;
    std::vector<item> expected_values;
    for_each_run(keys, [&](std::size_t first, std::size_t last) {
      expected_keys.push_back(keys[first]);
      expected_values.push_back(std::accumulate(&values[first] + 1, values.data() + last, values[first], compose{}));
    });
    REQUIRE(count.front() == expected_keys.size());
    require_only(keys_out, expected_keys);
    require_only(values_out, expected_values);
  });
}

TEST_CASE("A keyed operator never sees values of two runs", "[runs]") {
  for_each_draw([](draw& random) {
    std::vector<std::uint64_t> values(random.size<std::uint64_t>());
    const std::size_t mean = random.run_length();
    std::uint64_t run = 0;
    for (std::uint64_t& value : values) value = (run += random.chance(mean) ? 1 : 0) << 32 | 1;
    std::vector<std::uint64_t> expected;
    for_each_run(values,
                 [&](std::size_t first, std::size_t last) { expected.push_back(values[first] + last - first - 1); });
    const device_buffer<std::uint64_t> in(values);
    const device_buffer<std::uint64_t> keys_out(values.size());
    const device_buffer<std::uint64_t> out(values.size());
    const device_buffer<int> count(1);
    const witness user;
    RUN(DeviceReduce::ReduceByKey, in.data(), keys_out.data(), in.data(), out.data(), count.data(),
        add_within_run{user.get()}, values.size());
    require_only(out, expected);
  });
}

TEMPLATE_TEST_CASE("Encode and NonTrivialRuns find every run", "[runs]", bytes_1, bytes_4, bytes_12, bytes_8192,
                   fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto size = random.size<item>();
    const auto keys = random.runs<item>(size, random.run_length(), /*identical=*/true);
    std::vector<item> last_keys;
    std::vector<std::uint32_t> lengths;
    std::vector<std::uint64_t> long_offsets;
    std::vector<std::uint32_t> long_lengths;
    for_each_run(keys, [&](std::size_t first, std::size_t last) {
      last_keys.push_back(keys[last - 1]);
      lengths.push_back(static_cast<std::uint32_t>(last - first));
      if (last - first == 1) return;
      long_offsets.push_back(first);
      long_lengths.push_back(lengths.back());
    });
    const device_buffer<item> in(keys, random.shift());
    const device_buffer<item> keys_out(size, random.shift());
    const device_buffer<std::uint32_t> lengths_out(size, random.shift());
    const device_buffer<std::uint64_t> offsets_out(size, random.shift());
    const device_buffer<std::uint32_t> long_lengths_out(size, random.shift());
    const device_buffer<std::size_t> counts(2);
    RUN(DeviceRunLengthEncode::Encode, TestType::in(in), TestType::out(keys_out), lengths_out.data(), counts.data(),
        size);
    const auto find_long_runs = [&](auto where) {
      RUN(DeviceRunLengthEncode::NonTrivialRuns, TestType::in(in), offsets_out.data(), where, counts.data() + 1, size);
    };
    if (random.chance(3)) {
      find_long_runs(fancy_4::out(long_lengths_out));
    } else {
      find_long_runs(long_lengths_out.data());
    }
    require_only(counts, {lengths.size(), long_lengths.size()});
    require_only(keys_out, last_keys);
    require_only(lengths_out, lengths);
    require_only(offsets_out, long_offsets);
    require_only(long_lengths_out, long_lengths);
  });
}

TEST_CASE("Each NaN is a run, and a run is named by its last key", "[runs]") {
  const device_buffer<float> in(std::vector<float>{NAN, NAN, 5, 5, 0.0F, -0.0F});
  const device_buffer<float> keys(6);
  const device_buffer<int> lengths(6);
  const device_buffer<int> count(1);
  RUN(DeviceRunLengthEncode::Encode, in.data(), keys.data(), lengths.data(), count.data(), 1);
  require_only(lengths, {1});
  RUN(DeviceRunLengthEncode::Encode, in.data(), keys.data(), lengths.data(), count.data(), 6);
  require_only(lengths, {1, 1, 2, 2});
  REQUIRE(std::signbit(keys.to_host()[3]));
}

TEST_CASE("ReduceByKey compares keys in the output's type, and sums bytes as int", "[runs]") {
  const device_buffer<float> keys(std::vector{1.25F, 1.75F, 2.5F});
  const device_buffer<std::uint8_t> values(std::vector<std::uint8_t>{200, 100, 7});
  const device_buffer<int> keys_out(3);
  const device_buffer<int> sums(3);
  const device_buffer<int> count(1);
  RUN(DeviceReduce::ReduceByKey, keys.data(), keys_out.data(), values.data(), sums.data(), count.data(),
      cuda::std::plus<>{}, 3);
  require_only(keys_out, {1, 2});
  require_only(sums, {300, 7});
}
