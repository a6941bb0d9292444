// DeviceSegmentedReduce and DeviceExpand.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cmath>
#include <numeric>

#include <cub_ext/device/one_call.cuh>

#include "support/draws.cuh"
#include "support/launches.cuh"

using namespace test;
namespace args = cub_ext::args;
using cub_ext::DeviceSegmentedReduce;
using word = std::uint32_t;
using ints = std::vector<int>;

namespace {

/// Lengths that add up to `total`: alike, or of all magnitudes, or mostly zero.
ints draw_lengths(draw& random, std::size_t total) {
  const std::size_t mean = random.run_length();
  const bool is_mixed = random.chance(3);
  const bool is_sparse = mean > 64 && random.chance(2);
  ints lengths(random.below(2));
  for (std::size_t rest = total; rest > 0; rest -= lengths.back()) {
    if (is_sparse) lengths.resize(lengths.size() + random.below(mean > 1000 ? 700 : 20));
    const std::size_t limit = is_mixed ? 4096 / (1 + random.below(1024)) << (random.chance(300) ? 8 : 0) : 2 * mean;
    lengths.push_back(static_cast<int>(std::min(rest, random.below(limit + 1))));
  }
  lengths.resize(lengths.size() + random.below(2) * random.below(300));
  return lengths;
}

ints offsets_of(const ints& lengths, int first = 0) {
  ints offsets{first};
  for (const int length : lengths) offsets.push_back(offsets.back() + length);
  return offsets;
}

/// A capacity at which a reduction no longer counts as one of few segments.
constexpr std::int64_t many = cub_ext::detail::most_few_segments + 1;

auto on_device(const device_buffer<std::int64_t>& size, std::int64_t spare = 0) {
  return args::deferred(size.data(), args::bounds(0, size.front() + size.front() / 2 + spare));
}

device_buffer<std::int64_t> holding(std::size_t size) {
  return device_buffer<std::int64_t>(std::vector{static_cast<std::int64_t>(size)});
}

template <class T>
std::vector<T> compose_each(const std::vector<T>& items, const int* begins, const int* ends, std::size_t segments,
                            const T& initial) {
  std::vector<T> results;
  results.reserve(segments);
  for (std::size_t index = 0; index < segments; ++index) {
    results.push_back(std::accumulate(items.begin() + begins[index],
                                      items.begin() + std::max(begins[index], ends[index]), initial, compose{}));
  }
  return results;
}

}  // namespace

TEMPLATE_TEST_CASE("Segments are reduced in order, wherever they lie", "[segmented reduce]", bytes_1, bytes_4, bytes_12,
                   bytes_400, bytes_1024, bytes_8192, fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto items = random.items<item>(random.size<item>());
    const ints offsets = offsets_of(draw_lengths(random, items.size()));
    const std::size_t segments = offsets.size() - 1;
    ints begins(offsets.begin(), offsets.end() - 1);
    ints ends(offsets.begin() + 1, offsets.end());
    const bool is_one_array = random.chance(2);
    for (std::size_t count = is_one_array ? 0 : segments / random.run_length(); count > 0; --count) {
      const std::size_t one = random.below(segments);
      const std::size_t other = random.below(segments);
      std::swap(begins[one], begins[other]);
      std::swap(ends[one], ends[other]);
      begins[one] = std::clamp(begins[one] + static_cast<int>(random.below(9)) - 4, 0, offsets.back());
    }
    const item initial = format<item>::make(3, 5);
    const witness user;
    const device_buffer in(items, random.shift());
    const device_buffer device_begins(is_one_array ? offsets : begins, random.shift());
    const device_buffer device_ends(ends);
    const device_buffer<item> out(segments + 1, random.shift());
    const auto count = holding(segments);
    const auto size = on_device(count, random.chance(2) ? many : 0);
    RUN(DeviceSegmentedReduce::Reduce, TestType::in(in), TestType::out(out), size, device_begins.data(),
        is_one_array ? device_begins.data() + 1 : device_ends.data(), compose{user.get()}, initial);
    require_only(out, compose_each(items, begins.data(), ends.data(), segments, initial));
  });
}

/// Counts how often each item is read.
struct counted_read {
  const word* items;
  unsigned* reads;

  __device__ word operator()(int index) const {
    atomicAdd(reads + index, 1U);
    return items[index];
  }
};

TEST_CASE("Few segments of any lengths need one launch, which reads each item once", "[segmented reduce]") {
  for_each_draw([](draw& random) {
    ints lengths(1 + random.below(std::size_t{1} << random.below(11)));
    for (int& length : lengths) length = static_cast<int>(random.below(40));
    // These end at or beside the end of a chunk, on both sides of what a warp or a block takes alone.
    for (std::size_t count = random.below(4); count > 0; --count)
      lengths[random.below(lengths.size())] = (2080 << random.below(6)) + static_cast<int>(random.below(3)) - 1;
    const ints offsets = offsets_of(lengths);
    const auto items = random.items<word>(offsets.back());
    const word initial = format<word>::make(3, 5);
    const device_buffer in(items);
    const device_buffer device_offsets(offsets);
    const device_buffer reads(std::vector<unsigned>(items.size(), 0));
    const device_buffer<word> out(lengths.size() + 1);
    const auto counted =
        thrust::make_transform_iterator(thrust::counting_iterator<int>(0), counted_read{in.data(), reads.data()});
    require_launches(1, 1, [&] {
      RUN(DeviceSegmentedReduce::Reduce, counted, out.data(), lengths.size(), device_offsets.data(),
          device_offsets.data() + 1, compose{}, initial);
    });
    require_only(out, compose_each(items, offsets.data(), offsets.data() + 1, lengths.size(), initial));
    require_only(reads, std::vector<unsigned>(items.size(), 1));
  });
}

TEMPLATE_TEST_CASE("Sums in strips agree whichever team takes a segment", "[segmented reduce]", float, double, int) {
  namespace detail = cub_ext::detail;
  constexpr int strip = detail::strip_items<TestType>;
  for_each_draw([](draw& random) {
    ints lengths(1 + random.below(std::size_t{1} << random.below(on_gpu ? 15 : 8)));
    for (int& length : lengths) length = static_cast<int>(random.below(2 * detail::most_items_for_a_lane));
    // These end at or beside the end of a strip, on both sides of what a team takes.
    for (std::size_t count = random.below(4); count > 0; --count) {
      const auto strips = static_cast<int>((1 + random.below(13)) << random.below(5));
      lengths[random.below(lengths.size())] = strips * strip + static_cast<int>(random.below(3)) - 1;
    }
    const ints offsets = offsets_of(lengths);
    const auto items = random.fractions<TestType>(offsets.back());
    const device_buffer in(items, random.shift());
    const device_buffer device_offsets(offsets);
    const int* const begins = device_offsets.data();
    const auto count = holding(lengths.size());
    const device_buffer<TestType> by_teams(lengths.size());
    const device_buffer<TestType> on_a_line(lengths.size());
    require_launches(
        1, 1, [&] { RUN(DeviceSegmentedReduce::Sum, in.data(), by_teams.data(), lengths.size(), begins, begins + 1); });
    RUN(DeviceSegmentedReduce::Sum, in.data(), on_a_line.data(), on_device(count, many), begins, begins + 1);
    const auto sums = by_teams.to_host();
    require_only(on_a_line, sums);
    double worst = 0;
    for (std::size_t index = 0; index < lengths.size(); ++index) {
      const double exact = std::accumulate(items.begin() + offsets[index], items.begin() + offsets[index + 1], 0.0);
      worst = std::max(worst, std::abs(sums[index] - exact) / (lengths[index] + 1));
    }
    REQUIRE(worst <= (std::is_same_v<TestType, float> ? 1e-4 : 1e-12));
  });
}

TEST_CASE("A segment's result may overwrite the number of segments", "[segmented reduce]") {
  for_each_draw([](draw& random) {
    const auto segments = static_cast<std::int64_t>(1 + random.below(600));
    const device_buffer in(std::vector<std::int64_t>(3 * segments, 1 << 20));
    const device_buffer offsets(offsets_of(ints(segments, 3)));
    const device_buffer out(std::vector(2 * segments, segments));
    const auto size = on_device(out, random.chance(2) ? many : 0);
    RUN(DeviceSegmentedReduce::Sum, in.data(), out.data(), size, offsets.data(), offsets.data() + 1);
    std::vector<std::int64_t> expected(segments, 3 << 20);
    expected.resize(2 * segments, segments);
    REQUIRE(out.to_host() == expected);
  });
}

TEST_CASE("Segments of one size need one launch, or two if they are long", "[segmented reduce]") {
  for_each_draw([](draw& random) {
    const auto items = random.items<word>(random.size<word>());
    const std::size_t each = random.chance(3) ? random.below(20) : random.run_length() + random.below(2);
    const std::size_t segments = each == 0 ? 300 : items.size() / each;
    const ints offsets = offsets_of(ints(segments, static_cast<int>(each)));
    const word initial = format<word>::make(3, 5);
    const device_buffer in(items, random.shift());
    const device_buffer<word> out(segments + 1);
    require_launches(segments > 0 ? 1 : 0, each > 32768 ? 2 : 1,
                     [&] { cub_ext::segmented_reduce(in, out, segments, static_cast<int>(each), initial, compose{}); });
    require_only(out, compose_each(items, offsets.data(), offsets.data() + 1, segments, initial));
  });
}

TEST_CASE("Rows give their first extremum, whether a thread, a warp, a block or several take each",
          "[segmented reduce]") {
  const int each = GENERATE(4, 12, 16, 17, 300, 2081, 3121, 33280, 33281, 70000);
  CAPTURE(each);
  draw random(each);
  const int rows = each < 20 ? 9001 : 3;
  std::vector<int> items(std::size_t{1} * rows * each);
  for (int& item : items) item = static_cast<int>(random.below(each));
  std::vector<cuda::std::pair<int, int>> expected;
  for (auto row = items.begin(); row != items.end(); row += each) {
    const auto greatest = std::max_element(row, row + each);
    expected.emplace_back(static_cast<int>(greatest - row), *greatest);
  }
  const device_buffer in(items);
  const device_buffer<cuda::std::pair<int, int>> out(rows + 1);
  const auto count = holding(rows);
  RUN(DeviceSegmentedReduce::ArgMax, in.data(), out.data(), on_device(count), each);
  require_only(out, expected);
}

struct widen {
  __host__ __device__ bytes_16::item operator()(word key) const { return format<bytes_16::item>::make(key, key / 7); }
};

TEST_CASE("Items that an iterator widens are reduced in order, staged or not", "[segmented reduce]") {
  using item = bytes_16::item;
  static_assert(cub_ext::detail::widens_items<thrust::transform_iterator<widen, word*>>());
  for_each_draw([](draw& random) {
    const auto keys = random.items<word>(random.size<word>());
    std::vector<item> items(keys.size(), widen{}(0));
    std::transform(keys.begin(), keys.end(), items.begin(), widen{});
    const ints offsets = offsets_of(draw_lengths(random, items.size()));
    const std::size_t segments = offsets.size() - 1;
    const item initial = widen{}(3);
    const device_buffer in(keys, random.shift());
    const device_buffer device_offsets(offsets);
    const device_buffer<item> out(segments + 1);
    const auto count = holding(segments);
    const auto size = on_device(count, random.chance(2) ? many : 0);
    RUN(DeviceSegmentedReduce::Reduce, thrust::make_transform_iterator(in.data(), widen{}), out.data(), size,
        device_offsets.data(), device_offsets.data() + 1, compose{}, initial);
    require_only(out, compose_each(items, offsets.data(), offsets.data() + 1, segments, initial));
  });
}

struct moments {
  double sum, squares;

  __host__ __device__ moments operator+(const moments& other) const {
    return {sum + other.sum, squares + other.squares};
  }
  bool operator==(const moments& other) const { return sum == other.sum && squares == other.squares; }
};

struct moments_of {
  __host__ __device__ moments operator()(double item) const { return {item, item * item}; }
};

TEST_CASE("An iterator's products give the bits of stored ones, staged or not", "[segmented reduce]") {
  constexpr int rows = 500;
  const int each = GENERATE(2, 100, 200);
  CAPTURE(each);
  const auto items = draw(each).fractions<double>(std::size_t{1} * rows * each);
  std::vector<moments> products(items.size());
  std::transform(items.begin(), items.end(), products.begin(), moments_of{});
  const device_buffer in(items);
  const device_buffer stored(products);
  const device_buffer offsets(offsets_of(ints(rows, each)));
  const auto sums_of = [&](auto first, auto... segments) {
    const device_buffer<moments> out(rows);
    RUN(DeviceSegmentedReduce::Sum, first, out.data(), rows, segments...);
    return out.to_host();
  };
  const auto expected = sums_of(stored.data(), each);
  const auto computed = thrust::make_transform_iterator(in.data(), moments_of{});
  REQUIRE((sums_of(computed, each) == expected));
  REQUIRE((sums_of(computed, offsets.data(), offsets.data() + 1) == expected));
}

TEST_CASE("A segment's sum has the same bits in any batch, and on any device", "[segmented reduce]") {
  draw random(1);
  const auto items = random.fractions<float>(150000);
  const ints lengths{1, 2, 31, 100, 128, 129, 1000, 2080, 2081, 9000, 135000};
  const ints offsets = offsets_of(lengths, 7);
  const std::int64_t spare = GENERATE(0, many);
  const auto sums_of = [&](const ints& begins, const ints& ends, std::size_t shift) {
    const auto count = holding(begins.size());
    const device_buffer in(items, shift);
    const device_buffer device_begins(begins);
    const device_buffer device_ends(ends);
    const device_buffer<float> out(begins.size());
    RUN(DeviceSegmentedReduce::Sum, in.data(), out.data(), on_device(count, spare), device_begins.data(),
        device_ends.data());
    return out.to_host();
  };
  const auto sums = sums_of({offsets.begin(), offsets.end() - 1}, {offsets.begin() + 1, offsets.end()}, 0);
  std::uint32_t digest = 0;
  for (std::size_t index = 0; index < lengths.size(); ++index) {
    const double exact = std::accumulate(&items[offsets[index]], &items[offsets[index + 1]], 0.0);
    REQUIRE(std::abs(sums[index] - exact) < 1e-5 * lengths[index]);
    digest = digest * 31 + cub_ext::detail::from_bytes<std::uint32_t>(&sums[index]);

    const device_buffer alone(std::vector(&items[offsets[index]], &items[offsets[index + 1]]), index);
    const device_buffer<float> out(1);
    RUN(DeviceSegmentedReduce::Sum, alone.data(), out.data(), 1, lengths[index]);
    REQUIRE(out.front() == sums[index]);
    REQUIRE(sums_of({offsets[index]}, {offsets[index + 1]}, 1).front() == sums[index]);
  }
  REQUIRE(digest == 0x4e7fec67);

  const device_buffer in(items);
  const device_buffer<float> row(1);
  RUN(DeviceSegmentedReduce::Sum, in.data(), row.data(), 1, 16);
  REQUIRE(row.front() == sums_of({0}, {16}, 0).front());

  const auto backwards = sums_of({offsets.rbegin() + 1, offsets.rend()}, {offsets.rbegin(), offsets.rend() - 1}, 3);
  REQUIRE(std::equal(sums.rbegin(), sums.rend(), backwards.begin()));
}

/// So large that a line has few cells. Its sum depends on the grouping.
struct wide_sum {
  __host__ __device__ wide_sum(float first) : sum(first), rest{} {}
  __host__ __device__ wide_sum operator+(const wide_sum& later) const { return sum + later.sum; }

  float sum;
  float rest[511];
};

TEST_CASE("The length of a piece does not change how a long segment is grouped", "[segmented reduce]") {
  draw random(2);
  const device_buffer in(random.fractions<float>(100000));
  std::vector<float> sums;
  for (const int segments : {1, 3}) {
    const device_buffer begins(ints(segments, 0));
    const device_buffer ends(ints(segments, 100000));
    const device_buffer<wide_sum> out(segments);
    cub_ext::segmented_reduce(in, out, begins, ends, wide_sum(0));
    for (const wide_sum& each : out.to_host()) sums.push_back(each.sum);
  }
  REQUIRE(sums == std::vector(4, sums.front()));
}

TEST_CASE("Extrema are the first ones, and an empty segment has the type's limit", "[segmented reduce]") {
  using limits = std::numeric_limits<float>;
  std::vector<float> items{INFINITY, INFINITY, 4, 2, 9, 2, 9};
  items.resize(9000, 5);
  items[5000] = items[8000] = 1;
  items[4500] = items[8500] = 7;
  const device_buffer in(items);
  const device_buffer offsets(ints{0, 2, 2, 7, 9000});
  const args::counted begins(offsets.data(), 4);
  const device_buffer<float> out(4);
  RUN(DeviceSegmentedReduce::Min, in.data(), out.data(), 4, offsets.data(), offsets.data() + 1);
  require_only(out, {INFINITY, limits::max(), 2, 1});
  RUN(DeviceSegmentedReduce::Max, in.data(), out.data(), 3, 2);
  REQUIRE(out.to_host(3) == std::vector<float>{INFINITY, 4, 9});

  const device_buffer<cub_ext::KeyValuePair<int, float>> least(4);
  cub_ext::segmented_arg_min(in, least, begins, offsets.data() + 1);
  std::vector<std::pair<int, float>> found;
  for (const auto& pair : least.to_host()) found.emplace_back(pair.key, pair.value);
  REQUIRE(found == decltype(found){{0, INFINITY}, {1, limits::max()}, {1, 2}, {4993, 1}});

  const device_buffer<cuda::std::pair<int, float>> greatest(2);
  RUN(DeviceSegmentedReduce::ArgMax, in.data() + 7, greatest.data(), 2, 4496);
  REQUIRE(greatest.to_host() == std::vector<cuda::std::pair<int, float>>{{4493, 7}, {3997, 7}});
}

/// Counts the visits to each item, and those with a wrong segment or rank.
struct note_visit {
  const int* offsets;
  int segments;
  unsigned *visits, *faults;
  bool is_sorted;

  __device__ void operator()(std::int64_t item, std::int64_t segment, std::int64_t rank) const {
    const bool is_right = segment >= 0 && segment < segments && rank >= 0 &&
                          rank < offsets[segment + 1] - offsets[segment] && item >= offsets[0] &&
                          item < offsets[segments] && (!is_sorted || item == offsets[segment] + rank);
    atomicAdd(is_right ? visits + (item - offsets[0]) : faults, 1U);
  }
};

TEST_CASE("An expansion visits each item once, and with unsorted offsets nothing that is no item", "[expand]") {
  const bool is_sorted = GENERATE(true, false);
  for_each_draw([=](draw& random) {
    const std::size_t total = random.size<word>();
    ints offsets = offsets_of(draw_lengths(random, total), static_cast<int>(random.below(100)) - 50);
    const auto segments = static_cast<int>(offsets.size() - 1);
    for (std::size_t count = is_sorted || segments < 2 ? 0 : 1 + segments / random.run_length(); count > 0; --count)
      offsets[1 + random.below(segments - 1)] = static_cast<int>(random.below(3 * total + 9) - total);
    const device_buffer in(offsets, random.shift());
    const device_buffer visits(std::vector<unsigned>(total, 0));
    const device_buffer faults(std::vector<unsigned>(1, 0));
    const auto count = holding(segments);
    cub_ext::expand(in.data(), on_device(count),
                    note_visit{in.data(), segments, visits.data(), faults.data(), is_sorted});
    REQUIRE(faults.front() == 0);
    if (is_sorted) require_only(visits, std::vector<unsigned>(total, 1));
  });
}

TEMPLATE_TEST_CASE("Repeat appends each value as often as its count says, as far as there is room", "[expand]", bytes_4,
                   bytes_200, bytes_400) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    ints counts = draw_lengths(random, random.size<item>());
    const auto values = random.items<item>(counts.size());
    std::vector<item> expected = random.items<item>(random.below(2) * random.below(50));
    const auto total = holding(expected.size());
    for (std::size_t index = 0; index < counts.size(); ++index) {
      expected.insert(expected.end(), counts[index], values[index]);
      if (counts[index] == 0 && random.chance(2)) counts[index] = -5;
    }
    const std::size_t before = total.front();
    const std::size_t capacity = before + random.below(2 * expected.size() + 1);
    const device_buffer in(values, random.shift());
    const device_buffer device_counts(counts, random.shift());
    const device_buffer<item> out(capacity, random.shift());
    REQUIRE_CUDA(cudaMemcpy(out.data(), expected.data(), before * sizeof(item), cudaMemcpyHostToDevice));
    cub_ext::repeat(in, device_counts, out, args::append(total.data()));
    REQUIRE(total.front() == static_cast<std::int64_t>(expected.size()));
    require_only(out, {expected.begin(), expected.begin() + std::min(capacity, expected.size())});
  });
}

TEST_CASE("Negative and overflowing sizes are refused before any launch", "[segmented reduce][expand]") {
  float* const items = nullptr;
  int* const offsets = nullptr;
  word* const values = nullptr;
  const auto total = holding(1);
  constexpr std::size_t negative = SIZE_MAX;
  std::size_t bytes = 0;
  require_launches(0, 0, [&] {
    for (const cudaError_t status : {
             DeviceSegmentedReduce::Sum(items, items, negative, offsets, offsets),
             DeviceSegmentedReduce::Sum<float*, float*, int*, int*>(nullptr, bytes, items, items, negative, offsets,
                                                                    offsets),
             DeviceSegmentedReduce::Sum(items, items, -1, 1),
             DeviceSegmentedReduce::Sum(items, items, 1, -1, cudaStream_t{}),
             DeviceSegmentedReduce::Sum(items, items, 1 << 30, std::int64_t{1} << 40),
             DeviceSegmentedReduce::ArgMax(items, static_cast<cuda::std::pair<int, float>*>(nullptr), 1,
                                           std::int64_t{1} << 33),
             cub_ext::DeviceExpand::ForEach(offsets, args::deferred(total.data(), args::bounds(0, -1)), note_visit{}),
             cub_ext::DeviceExpand::Repeat(values, offsets, args::bounded(values, 1), args::append(total.data()),
                                           negative),
             cub_ext::DeviceExpand::Repeat(values, offsets, args::bounded(values, -1), args::append(total.data()), 1),
         }) {
      REQUIRE(status == cudaErrorInvalidValue);
    }
  });
}
