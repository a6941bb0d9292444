// Sorts by a key function, and of tuples under the default order.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <tuple>

#include <cub_ext/cub_ext.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "support/counted_look_up.cuh"
#include "support/sorts.cuh"

using namespace test;
namespace args = cub_ext::args;

namespace {

template <int Padding>
struct particle {
  std::int32_t cell;
  float depth;
  std::uint32_t name[Padding];
};

template <int Padding>
std::vector<particle<Padding>> draw_particles(draw& random, std::size_t size) {
  const auto cells = key_bits(random, size, 32);
  std::vector<particle<Padding>> made(size);
  for (std::size_t index = 0; index < size; ++index) {
    made[index].cell = static_cast<std::int32_t>(cells[index]);
    made[index].depth = static_cast<float>(random.below(41)) * (random.chance(2) ? 0.25F : -0.25F);
    made[index].name[Padding - 1] = static_cast<std::uint32_t>(index);
  }
  return made;
}

struct by_depth {
  template <class Particle>
  __host__ __device__ float operator()(const Particle& item) const {
    return item.depth;
  }
};

struct by_cell_and_depth {
  template <class Particle>
  __host__ __device__ cuda::std::tuple<const std::int32_t&, const float&> operator()(const Particle& item) const {
    return cuda::std::tie(item.cell, item.depth);
  }
};

/// Of 96 bits.
struct by_depth_and_square {
  template <class Particle>
  __host__ __device__ cuda::std::pair<float, std::int64_t> operator()(const Particle& item) const {
    return {item.depth, std::int64_t{item.cell} * item.cell - 5};
  }
};

template <class Item, class KeyOf>
std::vector<std::size_t> order_by(const std::vector<Item>& items, std::size_t size, KeyOf key_of, bool descending) {
  return stable_order(size, [&](std::size_t a, std::size_t b) {
    return descending ? key_of(items[b]) < key_of(items[a]) : key_of(items[a]) < key_of(items[b]);
  });
}

template <int Padding, class KeyOf>
void check_sort_by(draw& random) {
  const planning plan = random_planning(random);
  const std::size_t capacity = sort_size(random, sizeof(particle<Padding>));
  const std::size_t size = random.chance(2) ? capacity : random.below(capacity + 1);
  const bool descending = random.chance(2);
  const auto items = draw_particles<Padding>(random, capacity);
  const device_buffer<particle<Padding>> in(items);
  const device_buffer<particle<Padding>> other(capacity);
  const bool is_in_place = random.chance(2);
  const auto& out = is_in_place ? in : other;
  const device_buffer<std::size_t> count(std::vector{size});
  const auto deferred = args::deferred(count.data(), args::bounds(0, static_cast<std::int64_t>(capacity)));
  CAPTURE(capacity, size, descending, is_in_place);
  if (descending) {
    RUN(DeviceRadixSort::SortByDescending, in.data(), out.data(), deferred, KeyOf{}, plan);
  } else {
    RUN(DeviceRadixSort::SortBy, in.data(), out.data(), deferred, KeyOf{}, plan);
  }
  require_in_order(out, items, order_by(items, size, KeyOf{}, descending), /*is_rest_untouched=*/!is_in_place);
}

using edge = cuda::std::tuple<int, int>;
using backwards = cuda::std::tuple<short, short>;
using by_second = cuda::std::pair<short, short>;

}  // namespace

template <>
struct cuda::std::less<backwards> : cuda::std::greater<backwards> {};

template <>
struct cuda::std::less<by_second> {
  __host__ __device__ constexpr bool operator()(const by_second& a, const by_second& b) const {
    return a.second < b.second;
  }
};

TEST_CASE("Items are sorted stably by a number that a function computes", "[sort_by]") {
  for_each_draw(check_sort_by<1, by_depth>);
}

TEST_CASE("Wide items are sorted stably by a tuple of references", "[sort_by]") {
  for_each_draw(check_sort_by<8, by_cell_and_depth>);
}

TEST_CASE("A computed key may have more than 64 bits", "[sort_by]") {
  for_each_draw(check_sort_by<8, by_depth_and_square>);
}

TEST_CASE("A key function sees each item once, and an arg-sort gives the items' positions", "[sort_by]") {
  draw random(7);
  const int size = GENERATE(0, 1, 700, 9000);
  std::vector<std::int16_t> scores(size);
  for (std::int16_t& score : scores) score = static_cast<std::int16_t>(random.below(600) - 300);
  const device_buffer<std::int16_t> column(scores);
  const device_buffer<unsigned> calls{std::vector<unsigned>(size)};
  const device_buffer<std::uint32_t> rows(size);
  const counted_look_up<std::int16_t> score_of{column.data(), calls.data()};
  const thrust::counting_iterator<int> numbers(0);
  const auto span = cuda::std::span(rows.data(), rows.size());
  bool descending = false;
  SECTION("row numbers from an iterator") { RUN(DeviceRadixSort::SortBy, numbers, rows.data(), size, score_of); }
  SECTION("an arg-sort in one call") {
    descending = true;
    cub_ext::arg_sort_by(args::counted(numbers, size), span, score_of, cuda::std::greater<>{});
  }
  SECTION("a sort in one call") {
    const device_buffer<std::uint32_t> numbered_rows(numbered<std::uint32_t>(size));
    REQUIRE_CUDA(cudaMemcpy(rows.data(), numbered_rows.data(), size * sizeof(std::uint32_t), cudaMemcpyDeviceToDevice));
    cub_ext::sort_by(span, score_of);
  }
  const auto order = order_by(scores, size, [](std::int16_t score) { return score; }, descending);
  require_only(rows, std::vector<std::uint32_t>(order.begin(), order.end()));
  require_only(calls, std::vector<unsigned>(size, 1));
}

TEST_CASE("A sort by a key function refuses bad sizes before any launch", "[sort_by]") {
  const device_buffer<particle<1>> items(300);
  const device_buffer<std::uint8_t> positions(300);
  REQUIRE(cub_ext::DeviceRadixSort::SortBy(items.data(), items.data(), -1, by_depth{}) == cudaErrorInvalidValue);
  REQUIRE(cub_ext::DeviceRadixSort::ArgSortBy(items.data(), positions.data(), 257, by_depth{}) ==
          cudaErrorInvalidValue);
  REQUIRE(items.untouched_from(0));
  REQUIRE(positions.untouched_from(0));
  STATIC_REQUIRE_FALSE(cub_ext::DeviceRadixSort::can_serve::SortBy<int*, int*, int, counted_look_up<std::int16_t>*>);
  STATIC_REQUIRE_FALSE(
      cub_ext::DeviceRadixSort::can_serve::SortBy<particle<1>*, particle<1>*, int, cuda::std::identity>);
}

TEST_CASE("Tuples are radix keys under the plain order, unless a program has specialised it", "[sort_by]") {
  using cub_ext::detail::is_tuple_order;
  STATIC_REQUIRE(is_tuple_order<cuda::std::less<>, edge>());
  STATIC_REQUIRE(is_tuple_order<cuda::std::less<edge>, edge>());
  STATIC_REQUIRE(is_tuple_order<cuda::std::greater<by_second>, by_second>());
  STATIC_REQUIRE_FALSE(is_tuple_order<cuda::std::less<backwards>, backwards>());
  STATIC_REQUIRE_FALSE(is_tuple_order<cuda::std::less<by_second>, by_second>());

  const std::vector<by_second> pairs{{1, 3}, {2, 1}, {0, 2}};
  const device_buffer<by_second> data(pairs);
  thrust::sort(thrust_ext::par, data.data(), data.data() + 3);
  require_in_order(data, pairs, {1, 2, 0});
}

TEST_CASE("Zipped keys are sorted field by field, and stably", "[sort_by]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const auto items = draw_particles<1>(random, sort_size(random, 12));
    std::vector<std::int32_t> cells;
    std::vector<float> depths;
    for (const particle<1>& item : items) {
      cells.push_back(item.cell);
      depths.push_back(item.depth);
    }
    const auto values = numbered<std::uint32_t>(items.size());
    const device_buffer<std::int32_t> first(cells);
    const device_buffer<float> second(depths);
    const device_buffer<std::uint32_t> third(values);
    const auto keys = thrust::make_zip_iterator(first.data(), second.data());
    const bool descending = random.chance(2);
    if (descending) {
      RUN(DeviceMergeSort::SortPairs, keys, third.data(), items.size(), cuda::std::greater<>{}, plan);
    } else {
      thrust::sort_by_key(thrust_ext::par, keys, keys + static_cast<std::ptrdiff_t>(items.size()), third.data());
    }
    const auto order = order_by(items, items.size(), by_cell_and_depth{}, descending);
    require_in_order(first, cells, order);
    require_in_order(second, depths, order);
    require_in_order(third, values, order);
  });
}
