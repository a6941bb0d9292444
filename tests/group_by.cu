// Groupings by keys in any order.
#include <cmath>
#include <limits>
#include <map>

#include <cub_ext/device/one_call.cuh>

#include "support/any_keys.cuh"

namespace {

using namespace test;
namespace args = cub_ext::args;
namespace per_group = cub_ext::per_group;

/// Keys, from one kind to more than the table holds, and the rows of each.
template <class Key>
struct keyed_rows {
  explicit keyed_rows(draw& random)
      : keys(unsorted_keys<Key>(random, random.size<std::int64_t>(), 1 + random.below(4U << random.below(13)))),
        d_keys(keys, random.shift()),
        plan(table_planning(random)) {
    std::map<Key, std::vector<std::size_t>> sorted;
    for (std::size_t row = 0; row < keys.size(); ++row) sorted[keys[row]].push_back(row);
    for (const auto& [key, rows] : sorted) {
      distinct.push_back(key);
      groups.push_back(rows);
    }
    room = random.chance(4) ? random.below(groups.size() + 1) : groups.size();
  }

  template <class T>
  args::bounded<T*> bounded(const device_buffer<T>& out) const {
    return {out.data(), static_cast<std::int64_t>(room)};
  }

  /// The first `room` groups' `values`, each folded from the left.
  template <class Result, class T, class Operator>
  std::vector<Result> folded(const std::vector<T>& values, Operator op) const {
    std::vector<Result> results;
    for (std::size_t group = 0; group < room; ++group) {
      auto total = static_cast<Result>(values[groups[group][0]]);
      for (std::size_t rank = 1; rank < groups[group].size(); ++rank)
        total = op(total, static_cast<Result>(values[groups[group][rank]]));
      results.push_back(total);
    }
    return results;
  }

  std::vector<int> counts() const { return folded<int>(std::vector<int>(keys.size(), 1), std::plus<>{}); }

  void require_keys(const device_buffer<Key>& found, const device_buffer<std::int64_t>& count) const {
    REQUIRE(count.front() == static_cast<std::int64_t>(distinct.size()));
    require_only(found, std::vector<Key>(distinct.begin(), distinct.begin() + static_cast<std::ptrdiff_t>(room)));
  }

  std::vector<Key> keys, distinct;
  std::vector<std::vector<std::size_t>> groups;
  device_buffer<Key> d_keys;
  planning plan;
  std::size_t room = 0;
};

std::vector<int> random_integers(draw& random, std::size_t count) {
  std::vector<int> made(count);
  for (int& item : made) item = static_cast<int>(random.below(std::size_t{1} << 32));
  return made;
}

/// Floats whose sums a `__int128` holds exactly, in units of 2^-40. With `is_spread`, a `double` does not.
std::vector<float> random_floats(draw& random, std::size_t count, bool is_spread) {
  std::vector<float> made(count);
  for (float& item : made) {
    const auto significand = static_cast<float>(static_cast<int>(random.below(1 << 24)) - (1 << 23));
    item = std::ldexp(significand, static_cast<int>(random.below(is_spread ? 70 : 4)) - 40);
  }
  return made;
}

std::vector<float> exact_sums(const keyed_rows<int>& in, const std::vector<float>& values) {
  std::vector<__int128> units;
  units.reserve(values.size());
  for (const float value : values) units.push_back(static_cast<__int128>(std::ldexp(double{value}, 40)));
  std::vector<float> sums;
  for (const __int128 sum : in.folded<__int128>(units, std::plus<>{}))
    sums.push_back(std::ldexp(static_cast<float>(sum), -40));
  return sums;
}

template <class T>
std::vector<std::uint32_t> bits_of(const std::vector<T>& items) {
  std::vector<std::uint32_t> bits;
  bits.reserve(items.size());
  for (const T& item : items) bits.push_back(cub_ext::detail::from_bytes<std::uint32_t>(&item));
  return bits;
}

/// Composes the maps `x -> a * x + b` on 16 bits, which does not commute.
struct compose_maps {
  __host__ __device__ unsigned operator()(unsigned first, unsigned second) const {
    const unsigned factor = second >> 16 | 1;
    return (first >> 16 | 1) * factor << 16 | ((first * factor + second) & 0xffff);
  }
};

planning with_table(bool has_table) {
  planning made;
  made.thresholds.tabled_rows = has_table ? 0 : INT64_MAX;
  return made;
}

}  // namespace

TEMPLATE_TEST_CASE("Distinct gives each key once and in order, as far as there is room", "[group_by]", int,
                   (cuda::std::tuple<std::int8_t, float>), wide_key) {
  for_each_draw([](draw& random) {
    const keyed_rows<TestType> in(random);
    const device_buffer<TestType> keys_out(in.room + 3);
    const device_buffer<std::int64_t> count(std::vector{static_cast<std::int64_t>(in.keys.size())});
    const args::deferred size(count.data(), args::bounds(0, static_cast<std::int64_t>(in.keys.size()) + 999));
    RUN(DeviceGroupBy::Distinct, in.d_keys.data(), in.bounded(keys_out), count.data(), size, in.plan);
    REQUIRE(count.front() == static_cast<std::int64_t>(in.distinct.size()));
    REQUIRE(keys_out.to_host(in.room) == decltype(in.distinct)(in.distinct.begin(), in.distinct.begin() + in.room));
    REQUIRE(keys_out.untouched_from(in.room));
  });
}

TEST_CASE("Count gives each key's rows, and a sum of integers is taken in the output's type", "[group_by]") {
  for_each_draw([](draw& random) {
    const keyed_rows<int> in(random);
    const std::vector<int> values = random_integers(random, in.keys.size());
    const device_buffer<int> d_values(values, random.shift()), keys_out(in.room + 3), counts(in.room + 3);
    const device_buffer<std::int64_t> sums(in.room + 3), count(1);
    RUN(DeviceGroupBy::Count, in.d_keys.data(), in.bounded(keys_out), in.bounded(counts), count.data(), in.keys.size(),
        in.plan);
    in.require_keys(keys_out, count);
    require_only(counts, in.counts());
    RUN(DeviceGroupBy::Aggregate, in.d_keys.data(), in.bounded(keys_out),
        per_group::sum(d_values.data(), in.bounded(sums)), count.data(), in.keys.size(), in.plan);
    require_only(sums, in.folded<std::int64_t>(values, std::plus<>{}));
  });
}

TEST_CASE("One call gives aggregates of several columns, exact sums of floats, and each row's group", "[group_by]") {
  for_each_draw([](draw& random) {
    const keyed_rows<int> in(random);
    const std::size_t size = in.keys.size();
    const std::vector<int> integers = random_integers(random, size);
    const std::vector<float> floats = random_floats(random, size, random.chance(2));
    const device_buffer<int> d_integers(integers), keys_out(in.room + 3), counts(in.room + 3), numbers(size);
    const device_buffer<float> d_floats(floats), sums(in.room + 3), least(in.room + 3);
    const device_buffer<unsigned> wrapped(in.room + 3);
    const device_buffer<std::int64_t> count(1);
    const cuda::std::tuple aggregates{
        per_group::sum(d_integers.data(), in.bounded(wrapped)), per_group::sum(d_floats.data(), in.bounded(sums)),
        per_group::count(in.bounded(counts)), per_group::minimum(d_floats.data(), in.bounded(least)),
        cub_ext::per_row::group_number(numbers.data())};
    RUN(DeviceGroupBy::Aggregate, in.d_keys.data(), in.bounded(keys_out), aggregates, count.data(), size, in.plan);

    in.require_keys(keys_out, count);
    require_only(wrapped, in.folded<unsigned>(integers, std::plus<>{}));
    require_only(sums, exact_sums(in, floats));
    require_only(counts, in.counts());
    require_only(least, in.folded<float>(floats, [](float a, float b) { return std::min(a, b); }));
    std::vector<int> expected(size);
    for (std::size_t group = 0; group < in.groups.size(); ++group) {
      for (const std::size_t row : in.groups[group]) expected[row] = static_cast<int>(group);
    }
    require_only(numbers, expected);
  });
}

TEST_CASE("Aggregates of one type each read their own array, whether or not those are the same", "[group_by]") {
  for_each_draw([](draw& random) {
    const keyed_rows<int> in(random);
    const std::vector<int> first = random_integers(random, in.keys.size());
    const bool are_same = random.chance(2);
    const std::vector<int> last = are_same ? first : random_integers(random, in.keys.size());
    const device_buffer<int> d_first(first), d_last(last), keys_out(in.room + 3), counts(in.room + 3);
    const device_buffer<int> least(in.room + 3), greatest(in.room + 3);
    const device_buffer<std::int64_t> sums(in.room + 3), count(1);
    const cuda::std::tuple aggregates{per_group::sum(d_first.data(), in.bounded(sums)),
                                      per_group::count(in.bounded(counts)),
                                      per_group::minimum(d_first.data(), in.bounded(least)),
                                      per_group::maximum((are_same ? d_first : d_last).data(), in.bounded(greatest))};
    RUN(DeviceGroupBy::Aggregate, in.d_keys.data(), in.bounded(keys_out), aggregates, count.data(), in.keys.size(),
        in.plan);

    in.require_keys(keys_out, count);
    require_only(sums, in.folded<std::int64_t>(first, std::plus<>{}));
    require_only(counts, in.counts());
    require_only(least, in.folded<int>(first, [](int a, int b) { return std::min(a, b); }));
    require_only(greatest, in.folded<int>(last, [](int a, int b) { return std::max(a, b); }));
  });
}

TEST_CASE("A reduction takes a group's values in the order of their rows", "[group_by]") {
  for_each_draw([](draw& random) {
    const keyed_rows<int> in(random);
    std::vector<unsigned> values = bits_of(random_integers(random, in.keys.size()));
    const device_buffer<unsigned> d_values(values), results(in.room + 3);
    const device_buffer<int> keys_out(in.room + 3);
    const device_buffer<std::int64_t> count(1);
    RUN(DeviceGroupBy::Aggregate, in.d_keys.data(), in.bounded(keys_out),
        per_group::reduce(d_values.data(), in.bounded(results), compose_maps{}), count.data(), in.keys.size(), in.plan);
    in.require_keys(keys_out, count);
    require_only(results, in.folded<unsigned>(values, compose_maps{}));
  });
}

TEST_CASE("Both routes sum zeros, infinities, NaNs and cancelling floats as IEEE arithmetic would", "[group_by]") {
  using limits = std::numeric_limits<float>;
  const float huge = limits::max();
  const float tiny = limits::denorm_min();
  const float infinity = limits::infinity();
  // Each group is filled up with negative zeros: to fit a lane, a warp, and several cells.
  const std::size_t length = GENERATE(4, cub_ext::detail::most_rows_for_a_lane + 1, 5000);
  const std::vector<std::vector<float>> cases{
      {}, {1, -1}, {huge, tiny, -huge}, {huge, huge}, {-infinity, huge}, {1, 0x1p-24F, tiny}, {infinity, -infinity}};
  std::vector<int> keys;
  std::vector<float> values;
  for (std::size_t rank = 0; rank < length; ++rank) {
    for (std::size_t group = 0; group < cases.size(); ++group) {
      keys.push_back(static_cast<int>(group));
      values.push_back(rank < cases[group].size() ? cases[group][rank] : -0.0F);
    }
  }
  const device_buffer<int> d_keys(keys), keys_out(cases.size());
  const device_buffer<float> d_values(values), sums(cases.size());
  const device_buffer<std::int64_t> count(1);
  const auto room = static_cast<std::int64_t>(cases.size());
  const planning plan = with_table(GENERATE(false, true));
  RUN(DeviceGroupBy::Aggregate, d_keys.data(), args::bounded(keys_out.data(), room),
      per_group::sum(d_values.data(), sums.data()), count.data(), keys.size(), plan);
  REQUIRE(bits_of(sums.to_host(6)) == bits_of<float>({-0.0F, 0.0F, tiny, infinity, -infinity, 1 + 0x1p-23F}));
  REQUIRE(std::isnan(sums.to_host().back()));
}

TEST_CASE("Exact sums of sorted rows are the same once a large capacity makes their cells grow", "[group_by]") {
  using cub_ext::detail::exact_cells_before_growth;
  using cub_ext::detail::least_exact_cell_rows;
  constexpr std::int64_t capacity = std::int64_t{exact_cells_before_growth} * least_exact_cell_rows + 1;
  const int kinds = GENERATE(5, 30, 400);  // Groups cross several cells, fit a warp, and fit a lane.
  std::vector<int> keys(6000);
  for (std::size_t row = 0; row < keys.size(); ++row) keys[row] = static_cast<int>(row) % kinds;
  draw random(1);
  const auto values = random_floats(random, keys.size(), /*is_spread=*/true);
  const device_buffer<int> d_keys(keys), keys_out(keys.size()), rows(std::vector{static_cast<int>(keys.size())});
  const device_buffer<float> d_values(values);
  const device_buffer<std::int64_t> count(1);
  const auto sums_with = [&](std::int64_t most_rows) {
    const device_buffer<float> sums(keys.size());
    RUN(DeviceGroupBy::Aggregate, d_keys.data(), keys_out.data(), per_group::sum(d_values.data(), sums.data()),
        count.data(), args::deferred(rows.data(), args::bounds(0, most_rows)), with_table(false));
    return bits_of(sums.to_host(count.front()));
  };
  REQUIRE(sums_with(capacity) == sums_with(rows.front()));
}

TEST_CASE("Both routes take the two zeros for one key, and put NaNs at the ends", "[group_by]") {
  using key = cuda::std::tuple<std::int8_t, float>;
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const device_buffer<key> keys(std::vector<key>{{1, -0.0F}, {1, nan}, {1, 0.0F}, {1, -nan}, {1, nan}, {1, -0.0F}});
  const device_buffer<key> keys_out(3);
  const device_buffer<std::int64_t> count(std::vector<std::int64_t>{6});
  const planning plan = with_table(GENERATE(false, true));
  RUN(DeviceGroupBy::Distinct, keys.data(), args::bounded(keys_out.data(), 3), count.data(),
      args::deferred(count.data(), args::bounds(0, 6)), plan);
  std::vector<float> found;
  for (const key& each : keys_out.to_host()) found.push_back(cuda::std::get<1>(each));
  REQUIRE(count.front() == 3);
  REQUIRE(bits_of(found) == bits_of<float>({-nan, 0.0F, nan}));
}

TEST_CASE("The one-call groupings stop at the end of a range", "[group_by]") {
  const device_buffer<int> keys(std::vector{7, 3, 7, 9}), distinct(2), counts(2), greatest(3);
  const device_buffer<std::int64_t> count(1);
  cub_ext::distinct(keys, distinct, count);
  REQUIRE(distinct.to_host() == std::vector{3, 7});
  cub_ext::value_counts(keys, distinct, counts, count);
  REQUIRE(counts.to_host() == std::vector{1, 2});
  cub_ext::group_by(keys, distinct, per_group::maximum(keys.data(), greatest.data()), count);
  REQUIRE(greatest.to_host() == std::vector{3, 7, 9});
  REQUIRE(count.front() == 3);
}

TEST_CASE("A grouping refuses a negative size or room, and more rows than it can number", "[group_by]") {
  int* const keys = nullptr;
  unsigned* const values = nullptr;
  std::int64_t* const count = nullptr;
  const auto ask = [&](std::size_t size, std::int64_t room) {
    std::size_t bytes = 0;
    const per_group::reduce composed(values, args::bounded(values, room), compose_maps{});
    return cub_ext::DeviceGroupBy::Aggregate(nullptr, bytes, keys, args::bounded(keys, 1), composed, count, size);
  };
  REQUIRE(ask(UINT32_MAX, 1) == cudaSuccess);
  REQUIRE(ask(std::size_t{UINT32_MAX} + 1, 1) == cudaErrorInvalidValue);
  REQUIRE(ask(SIZE_MAX, 1) == cudaErrorInvalidValue);
  REQUIRE(ask(1, -1) == cudaErrorInvalidValue);
}

TEST_CASE("A grouping's storage never shrinks as its rows grow, and stays near a sort's", "[group_by]") {
  int* const keys = nullptr;
  float* const values = nullptr;
  std::int64_t* const count = nullptr;
  std::size_t before = 0;
  for (std::size_t size = 0; size <= UINT32_MAX; size += size / 7 + 1) {
    CAPTURE(size);
    std::size_t bytes = 0;
    REQUIRE_CUDA(cub_ext::DeviceGroupBy::Aggregate(nullptr, bytes, keys, args::bounded(keys, 1),
                                                   per_group::sum(values, values), count, size));
    REQUIRE(bytes >= before);
    REQUIRE(bytes < 22 * size + (4 << 20));
    before = bytes;
  }
}
