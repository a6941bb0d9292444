#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/reverse_iterator.h>

#include <catch2/generators/catch_generators_range.hpp>
#include <cfloat>
#include <cmath>
#include <numeric>

#include <cub_ext/device/device_for.cuh>
#include <cub_ext/device/device_reduce.cuh>

#include "support/draws.cuh"

using namespace test;

TEMPLATE_TEST_CASE("Reduce folds in order, with the initial value on the left", "[reduce]", bytes_1, bytes_3, bytes_4,
                   bytes_16, bytes_48, bytes_400, bytes_8192, fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto items = random.items<item>(random.size<item>());
    const item initial = format<item>::make(5, 3);
    const device_buffer<item> in(items, random.shift());
    const device_buffer<item> out(1);
    const witness user;
    RUN(DeviceReduce::Reduce, TestType::in(in), TestType::out(out), items.size(), compose{user.get()}, initial);
    require_only(out, {std::accumulate(items.begin(), items.end(), initial, compose{})});
  });
}

/// Sizes at which a reduction's plan changes: for a second block, for longer lanes, and for more fills.
template <class Item, class Operator>
std::vector<int> sizes_around_plans() {
  namespace detail = cub_ext::detail;
  using reduction = detail::fold<Item, Item*, Operator, detail::unchanged, detail::no_initial, detail::no_initial>;
  using problem = detail::reduce_problem<reduction, Item*, detail::host_size, sizeof(Item)>;
  using planner = typename problem::planner;
  constexpr std::int64_t step = std::int64_t{planner::threads} * detail::parts_before_lanes_grow;
  constexpr std::int64_t fill = std::int64_t{planner::threads} * problem::shape.items * detail::parts_before_fills;
  constexpr std::int64_t most_items = on_gpu ? 100000000 : 1100000;
  constexpr std::int64_t most_bytes = on_gpu ? 1000000000 : 7000000;
  std::vector<int> sizes;
  for (const std::int64_t size : {planner::most_lone_size, planner::most_lone_size + 1, 2 * step + 1, 8 * step + 1,
                                  20 * step + 77, fill + 1, 2 * fill + 12345, 8 * fill + 1}) {
    if (size <= most_items && size * std::int64_t{sizeof(Item)} <= most_bytes) sizes.push_back(static_cast<int>(size));
  }
  return sizes;
}

TEMPLATE_TEST_CASE("Every plan of a reduction folds in order, wherever the size is given", "[reduce]", bytes_1, bytes_4,
                   bytes_12, bytes_400) {
  using item = typename TestType::item;
  const int size = GENERATE(from_range(sizes_around_plans<item, compose>()));
  CAPTURE(size);
  draw random(size);
  const auto items = random.items<item>(size);
  const item initial = format<item>::make(5, 3);
  const device_buffer<item> in(items, 1);
  const device_buffer<int> count(std::vector{size});
  const device_buffer<item> out(3);
  const device_buffer<int> index(1);
  const witness user;
  const compose op{user.get()};
  // This capacity may have fewer parts, and shorter lanes, than the size.
  const cub_ext::args::deferred bounded(count.data(), cub_ext::args::bounds(0, size + 1));
  RUN(DeviceReduce::Reduce, in.data(), out.data(), size, op, initial);
  RUN(DeviceReduce::Reduce, fancy<item>::in(in), out.data() + 1, bounded, op, initial);
  RUN(DeviceReduce::Reduce, in.data(), out.data() + 2, cub_ext::args::deferred(count.data()), op, initial);
  require_only(out, std::vector(3, std::accumulate(items.begin(), items.end(), initial, compose{})));
  RUN(DeviceReduce::ArgMin, in.data(), out.data(), index.data(), size, by_key{user.get()});
  REQUIRE(index.front() == std::min_element(items.begin(), items.end(), by_key{}) - items.begin());
}

TEST_CASE("Warps that take several fills fold them in order", "[reduce]") {
  namespace detail = cub_ext::detail;
  constexpr int shaped_bytes = 1024;  // A part then has one warp, whose lanes have one item each.
  constexpr int size = 140000;
  draw random(size);
  const auto items = random.items<std::uint32_t>(size);
  const std::uint32_t initial = format<std::uint32_t>::make(5, 3);
  const device_buffer<std::uint32_t> in(items);
  const device_buffer<std::uint32_t> out(1);
  const auto reduction =
      detail::make_fold<std::uint32_t>(out.data(), compose{}, detail::unchanged{}, detail::as_initial(initial));
  using problem =
      detail::reduce_problem<std::decay_t<decltype(reduction)>, std::uint32_t*, detail::host_size, shaped_bytes>;
  REQUIRE(problem::planner::plan(size).fills > 1);
  run_two_phase([&](void* storage, std::size_t& bytes) {
    return detail::run_reduction<shaped_bytes>({storage, bytes, nullptr}, reduction, in.data(), size);
  });
  require_only(out, {std::accumulate(items.begin(), items.end(), initial, compose{})});
}

TEST_CASE("Every plan of a sum gives one result, wherever the size is given", "[reduce]") {
  const int size = GENERATE(from_range(sizes_around_plans<float, cuda::std::plus<>>()));
  CAPTURE(size);
  draw random(size);
  const auto items = random.fractions<float>(size);
  const device_buffer<float> in(items, 1);
  const device_buffer<int> count(std::vector{size});
  const device_buffer<float> sums(2);
  const device_buffer<std::int64_t> counted(1);
  RUN(DeviceReduce::Sum, in.data(), sums.data(), size);
  RUN(DeviceReduce::Sum, in.data(), sums.data() + 1, cub_ext::args::deferred(count.data()));
  require_only(sums, std::vector(2, sums.front()));
  RUN(DeviceReduce::Sum, thrust::counting_iterator<std::int64_t>(1), counted.data(), size);
  REQUIRE(counted.front() == std::int64_t{size} * (size + 1) / 2);
}

TEMPLATE_TEST_CASE("TransformReduce transforms each item once", "[reduce]", bytes_4, fancy_4) {
  for_each_draw([](draw& random) {
    const auto items = random.items<std::uint32_t>(random.size<std::uint32_t>());
    const device_buffer<std::uint32_t> in(items, random.shift());
    const device_buffer<std::int64_t> out(2);
    const witness user;
    RUN(DeviceReduce::TransformReduce, TestType::in(in), out.data(), items.size(), cuda::std::plus<>{},
        key_below{5, user.get()}, 7);
    REQUIRE(user.predicate_calls() == items.size());
    RUN(DeviceReduce::TransformReduce, TestType::in(in), out.data() + 1, items.size(), own_sum{},
        key_below{5, user.get()}, 7);
    require_only(out, std::vector<std::int64_t>(2, 7 + std::count_if(items.begin(), items.end(), key_below{5})));
    REQUIRE(user.predicate_calls() == 2 * items.size());
  });
}

TEMPLATE_TEST_CASE("The arg-extrema break ties as the standard library does", "[reduce]", bytes_1, bytes_4, bytes_12) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto items = random.runs<item>(1 + random.size<item>(), random.run_length());
    const device_buffer<item> in(items, random.shift());
    const device_buffer<item> values(6);
    const device_buffer<std::ptrdiff_t> indices(6);
    item* const value = values.data();
    std::ptrdiff_t* const index = indices.data();
    const witness user;
    const by_key less{user.get()};
    RUN(DeviceReduce::ArgMin, in.data(), value, index, items.size(), less);
    RUN(DeviceReduce::ArgMax, in.data(), value + 1, index + 1, items.size(), less);
    RUN(DeviceReduce::ArgMinMax, in.data(), value + 2, index + 2, value + 3, index + 3, items.size(), less);
    RUN(DeviceReduce::ArgMinLastMax, in.data(), value + 4, index + 4, value + 5, index + 5, items.size(), less);
    const auto [least, last_greatest] = std::minmax_element(items.begin(), items.end(), by_key{});
    const auto greatest = std::max_element(items.begin(), items.end(), by_key{});
    require_only(values, {*least, *greatest, *least, *greatest, *least, *last_greatest});
    const auto at = [&](auto found) { return found - items.begin(); };
    require_only(indices, {at(least), at(greatest), at(least), at(greatest), at(least), at(last_greatest)});
  });
}

TEMPLATE_TEST_CASE("Built-in operators over integers agree with the standard library", "[reduce]", std::int8_t,
                   std::uint8_t, std::int16_t, std::int64_t) {
  for_each_draw([](draw& random) {
    // Often a narrow band, so that extremes are tied, and all items may be on one side of zero.
    std::vector<TestType> items(1 + random.size<TestType>());
    const std::size_t lowest = random.below(1 << 16);
    const std::size_t spread = std::size_t{1} << random.below(17);
    for (TestType& item : items) item = static_cast<TestType>(static_cast<std::int16_t>(lowest + random.below(spread)));
    const device_buffer<TestType> in(items, random.shift());
    const device_buffer<TestType> values(6);
    const device_buffer<std::int64_t> numbers(5);
    TestType* const value = values.data();
    std::int64_t* const number = numbers.data();
    const auto backwards = std::make_reverse_iterator(items.end());
    const auto backwards_in = thrust::make_reverse_iterator(in.data() + items.size());
    RUN(DeviceReduce::Min, in.data(), value, items.size());
    RUN(DeviceReduce::Max, backwards_in, value + 1, items.size());
    RUN(DeviceReduce::ArgMinLastMax, in.data(), value + 2, number, value + 3, number + 1, items.size());
    RUN(DeviceReduce::ArgMax, backwards_in, value + 4, number + 2, items.size());
    RUN(DeviceReduce::Reduce, in.data(), value + 5, items.size(), cuda::maximum<>{}, TestType{7});
    RUN(DeviceReduce::Sum, in.data(), number + 3, items.size());
    RUN(DeviceReduce::Sum, backwards_in, number + 4, items.size());
    const auto [least, greatest] = std::minmax_element(items.begin(), items.end());
    const std::int64_t sum = std::accumulate(items.begin(), items.end(), std::int64_t{0});
    require_only(values, {*least, *greatest, *least, *greatest, *greatest, std::max(*greatest, TestType{7})});
    require_only(numbers, {least - items.begin(), greatest - items.begin(),
                           std::max_element(backwards, backwards + items.size()) - backwards, sum, sum});
  });
}

struct square {
  __host__ __device__ float operator()(float item) const { return item * item; }
};

TEST_CASE("A sum has the same bits whether its items are stored or computed", "[reduce]") {
  for_each_draw([](draw& random) {
    auto items = random.fractions<float>(random.size<float>());
    const device_buffer<float> roots(items, random.shift());
    std::transform(items.begin(), items.end(), items.begin(), square{});
    const device_buffer<float> squares(items);
    const device_buffer<float> sums(3);
    RUN(DeviceReduce::Sum, squares.data(), sums.data(), items.size());
    RUN(DeviceReduce::Sum, thrust::make_transform_iterator(roots.data(), square{}), sums.data() + 1, items.size());
    RUN(DeviceReduce::TransformReduce, roots.data(), sums.data() + 2, items.size(), cuda::std::plus<>{}, square{},
        0.0F);
    const double exact = std::accumulate(items.begin(), items.end(), 0.0);
    REQUIRE(std::abs(sums.front() - exact) <= exact * 1e-5);
    require_only(sums, std::vector(3, sums.front()));
  });
}

struct dequantized {
  __host__ __device__ float operator()(const std::int8_t& item) const { return static_cast<float>(item) * 0.1F; }
};

struct same_byte {
  __host__ __device__ std::int8_t operator()(std::int8_t item) const { return item; }
};

TEST_CASE("A sum of transformed bytes has the same bits through any iterator", "[reduce]") {
  for_each_draw([](draw& random) {
    std::vector<std::int8_t> items(random.size<std::int8_t>());
    for (std::int8_t& item : items) item = static_cast<std::int8_t>(static_cast<int>(random.below(255)) - 127);
    const device_buffer in(items, random.shift());
    const device_buffer<float> sums(2);
    const auto sum = [&](auto first, int place) {
      RUN(DeviceReduce::TransformReduce, first, sums.data() + place, items.size(), cuda::std::plus<>{}, dequantized{},
          0.0F);
    };
    sum(in.data(), 0);
    sum(thrust::make_transform_iterator(in.data(), same_byte{}), 1);
    require_only(sums, std::vector(2, sums.front()));
  });
}

struct powers {
  double first, second;

  __host__ __device__ powers operator+(const powers& other) const {
    return {first + other.first, second + other.second};
  }
  bool operator==(const powers& other) const { return first == other.first && second == other.second; }
};

struct powers_of_copy {
  __host__ __device__ powers operator()(float item) const { return {item / 3.0, item * (item / 3.0)}; }
};

/// Gives a wrong result unless its item lies in the input.
struct powers_of_original {
  std::uint32_t begin;  ///< The low half of the input's address, which does not look like a pointer.
  std::uint32_t bytes;

  __host__ __device__ powers operator()(const float& item) const {
    const auto offset = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(&item) - begin);
    return offset < bytes ? powers_of_copy{}(item) : powers{};
  }
};

TEST_CASE("A reduction has the same bits whether its items are stored or widened by an iterator", "[reduce]") {
  for_each_draw([](draw& random) {
    const auto items = random.fractions<float>(random.size<float>());
    std::vector<powers> widened(items.size());
    std::transform(items.begin(), items.end(), widened.begin(), powers_of_copy{});
    const device_buffer<float> narrow(items, random.shift());
    const device_buffer<powers> wide(widened);
    const device_buffer<powers> sums(3);
    const auto sum = [&](auto in, int place) {
      RUN(DeviceReduce::Reduce, in, sums.data() + place, items.size(), cuda::std::plus<>{}, powers{});
    };
    const powers_of_original in_place{static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(narrow.data())),
                                      static_cast<std::uint32_t>(items.size() * sizeof(float))};
    sum(wide.data(), 0);
    sum(thrust::make_transform_iterator(narrow.data(), powers_of_copy{}), 1);
    sum(thrust::make_transform_iterator(narrow.data(), in_place), 2);
    require_only(sums, std::vector(3, sums.front()));
  });
}

TEST_CASE("A sum of negative zeros keeps its sign", "[reduce]") {
  const int size = GENERATE(1, 100, 30000);
  const device_buffer<double> in(std::vector(size, -0.0));
  const device_buffer<double> out(1);
  RUN(DeviceReduce::Reduce, in.data(), out.data(), size, cuda::std::plus<>{}, -0.0);
  REQUIRE(std::signbit(out.front()));
}

TEST_CASE("The answer for an empty input does not compete with infinities", "[reduce]") {
  const float sign = GENERATE(1.0F, -1.0F);
  const int size = GENERATE(0, 10);
  const device_buffer<float> in(std::vector<float>(10, sign * INFINITY));
  const device_buffer<float> values(2);
  const device_buffer<int> index(1);
  const device_buffer<cub_ext::KeyValuePair<int, float>> pair(1);
  if (sign > 0) {
    RUN(DeviceReduce::Min, in.data(), values.data(), size);
    RUN(DeviceReduce::ArgMin, in.data(), values.data() + 1, index.data(), size);
    RUN(DeviceReduce::ArgMin, in.data(), pair.data(), size);
  } else {
    RUN(DeviceReduce::Max, in.data(), values.data(), size);
    RUN(DeviceReduce::ArgMax, in.data(), values.data() + 1, index.data(), size);
    RUN(DeviceReduce::ArgMax, in.data(), pair.data(), size, nullptr);
  }
  const float expected = sign * (size > 0 ? INFINITY : FLT_MAX);
  require_only(values, {expected, expected});
  REQUIRE(index.front() == (size > 0 ? 0 : 1));
  REQUIRE(pair.front().key == index.front());
  REQUIRE(pair.front().value == expected);
}

TEST_CASE("Sum accumulates in the output's type, and the arg-extrema compare in it", "[reduce]") {
  const device_buffer<std::uint32_t> words(std::vector<std::uint32_t>(3, UINT32_MAX));
  const device_buffer<std::int64_t> out(2);
  RUN(DeviceReduce::Sum, words.data(), out.data(), 3);
  RUN(DeviceReduce::Sum, words.data(), out.data() + 1, 0);
  require_only(out, {3 * std::int64_t{UINT32_MAX}, 0});

  const device_buffer<float> fractions(std::vector{2.0F, 1.75F, 1.25F});
  RUN(DeviceReduce::ArgMin, fractions.data(), out.data(), out.data() + 1, 3);
  require_only(out, {1, 1});
}

struct add_at {
  unsigned* counts;

  __device__ void operator()(std::size_t index) const { atomicAdd(counts + index, 1U); }
  __device__ void operator()(int index, int x, int y, int z) const {
    atomicAdd(counts + index, x * 10000U + y * 100 + z);
  }
};

struct twice {
  __device__ bool operator()(unsigned& item) const { return (item *= 2) > 0; }
};

TEST_CASE("ArgMinMax and ArgMinLastMax compare the items as they are", "[reduce]") {
  const device_buffer<std::int64_t> in(std::vector<std::int64_t>{7, (std::int64_t{1} << 32) + 1, 3});
  const device_buffer<int> out(8);
  int* const at = out.data();
  RUN(DeviceReduce::ArgMinMax, in.data(), at, at + 1, at + 2, at + 3, 3);
  RUN(DeviceReduce::ArgMinLastMax, in.data(), at + 4, at + 5, at + 6, at + 7, 3);
  require_only(out, {3, 2, 1, 1, 3, 2, 1, 1});
}

TEST_CASE("DeviceFor visits each index or item once", "[for]") {
  const std::size_t size = GENERATE(0, 1, 1023, 1024, 5000, 300001, cub_ext::detail::uneven_small_size + 70001);
  std::vector<std::size_t> indices(size);
  std::iota(indices.rbegin(), indices.rend(), 0);
  const device_buffer<std::size_t> in(indices);
  const device_buffer<unsigned> counts{std::vector<unsigned>(size)};
  RUN(DeviceFor::Bulk, size, add_at{counts.data()});
  RUN(DeviceFor::ForEachCopy, in.data(), in.data() + size, add_at{counts.data()});
  RUN(DeviceFor::ForEachCopyN, in.data(), size, add_at{counts.data()});
  RUN(DeviceFor::ForEach, counts.data(), counts.data() + size, twice{});
  RUN(DeviceFor::ForEachN, counts.data(), size, twice{});
  require_only(counts, std::vector<unsigned>(size, 12));
}

TEST_CASE("ForEachInExtents runs in row-major order, and refuses more points than the index can count", "[for]") {
  std::vector<unsigned> expected(7 * 30 * 11);
  for (unsigned point = 0; point < expected.size(); ++point)
    expected[point] = point / 330 * 10000 + point / 11 % 30 * 100 + point % 11;
  const device_buffer<unsigned> out{std::vector<unsigned>(expected.size())};
  using extents = cuda::std::extents<int, cuda::std::dynamic_extent, 30, 11>;
  RUN(DeviceFor::ForEachInExtents, extents(7), add_at{out.data()});
  require_only(out, expected);
  REQUIRE(cub_ext::DeviceFor::ForEachInExtents(extents(1 << 30), add_at{out.data()}) == cudaErrorInvalidValue);
}
