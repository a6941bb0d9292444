// Scans and reductions along an axis.
#include <cub_ext/device/device_axis_reduce.cuh>
#include <cub_ext/device/device_axis_scan.cuh>

#include <cmath>
#include <limits>
#include <numeric>

#include "support/draws.cuh"
#include "support/launches.cuh"

using namespace test;
using cub_ext::AxisShape;
using cub_ext::DeviceAxisReduce;
using cub_ext::DeviceAxisScan;

namespace {

/// A number up to `most`. Small ones are as likely as large ones, and so are those at or next to a power of two.
std::int64_t draw_extent(draw& random, std::int64_t most) {
  int bits = 0;
  while (std::int64_t{2} << bits <= most) ++bits;
  const std::size_t power = std::size_t{1} << random.below(bits + 1);
  const std::size_t extent = random.chance(2) ? power + random.below(power) : power - 1 + random.below(3);
  return std::clamp<std::int64_t>(static_cast<std::int64_t>(extent), 1, std::max<std::int64_t>(most, 1));
}

/// The same, but often whole packs of columns.
std::int64_t draw_inner(draw& random, std::int64_t most) {
  const std::int64_t inner = draw_extent(random, most);
  return inner > 4 && random.chance(3) ? inner - inner % 4 : inner;
}

/// A shape of a few tiles, or on a GPU sometimes of more than are resident. Any of its sizes may be the large one.
template <class T>
AxisShape draw_shape(draw& random) {
  const std::size_t tiles = on_gpu && random.chance(8) ? 1200 : 1 + random.below(14);
  const auto items = static_cast<std::int64_t>(tiles * 32 * 1024 / std::max<std::size_t>(sizeof(T), 2));
  if (random.chance(2)) {
    const std::int64_t outer = draw_extent(random, 3);
    const std::int64_t inner = draw_inner(random, std::min<std::int64_t>(items / 256, 300));
    return {outer, items / outer / inner + static_cast<std::int64_t>(random.below(40)), inner};
  }
  const std::int64_t length = draw_extent(random, std::min<std::int64_t>(items, 1024));
  const std::int64_t inner = draw_inner(random, items / length);
  return {items / length / inner, length, inner};
}

std::size_t lines_in(const AxisShape& shape) { return shape.outer * shape.inner; }
std::size_t items_in(const AxisShape& shape) { return lines_in(shape) * shape.length; }

std::size_t place_of(const AxisShape& shape, std::size_t line, std::size_t rank) {
  return (line / shape.inner * shape.length + rank) * shape.inner + line % shape.inner;
}

template <class T>
std::vector<T> line_of(const std::vector<T>& items, const AxisShape& shape, std::size_t line) {
  std::vector<T> found;
  found.reserve(shape.length);
  for (std::int64_t rank = 0; rank < shape.length; ++rank) found.push_back(items[place_of(shape, line, rank)]);
  return found;
}

/// The array in which `change(line)` has rewritten each line.
template <class T, class Change>
std::vector<T> with_each_line(std::vector<T> items, const AxisShape& shape, Change change) {
  for (std::size_t number = 0; number < lines_in(shape); ++number) {
    std::vector<T> line = line_of(items, shape, number);
    change(line);
    for (std::size_t rank = 0; rank < line.size(); ++rank) items[place_of(shape, number, rank)] = line[rank];
  }
  return items;
}

/// What `reduce(line)` returns for each line.
template <class T, class Reduce>
auto of_each_line(const std::vector<T>& items, const AxisShape& shape, Reduce reduce) {
  std::vector<decltype(reduce(items))> results;
  results.reserve(lines_in(shape));
  for (std::size_t line = 0; line < lines_in(shape); ++line) results.push_back(reduce(line_of(items, shape, line)));
  return results;
}

/// The grouping of a line's sums of floats that docs/design-axes.md describes.
class grouped_sums {
 public:
  static constexpr std::size_t stretch_items = 17;

  explicit grouped_sums(const std::vector<float>& line) : line_(line), nodes_(1) {
    for (std::size_t rank = 0; rank < line.size(); ++rank) {
      if (rank % stretch_items == 0) nodes_[0].push_back(0);
      nodes_[0].back() += line[rank];
    }
    while (nodes_.back().size() > 1) {
      std::vector<float> parents(nodes_.back().size() / 2);
      for (std::size_t node = 0; node < parents.size(); ++node)
        parents[node] = nodes_.back()[2 * node] + nodes_.back()[2 * node + 1];
      nodes_.push_back(parents);
    }
  }

  float total() const { return prefix(nodes_[0].size() - 1) + nodes_[0].back(); }

  std::vector<float> inclusive() const {
    std::vector<float> sums(line_.size());
    for (std::size_t rank = 0; rank < sums.size(); ++rank)
      sums[rank] = (rank % stretch_items == 0 ? prefix(rank / stretch_items) : sums[rank - 1]) + line_[rank];
    return sums;
  }

 private:
  float prefix(std::size_t stretch) const {
    float sum = 0;
    for (std::size_t height = nodes_.size(); height-- > 0;) {
      if ((stretch >> height) % 2 != 0) sum += nodes_[height][(stretch >> height) - 1];
    }
    return sum;
  }

  std::vector<float> line_;
  std::vector<std::vector<float>> nodes_;  ///< By height.
};

}  // namespace

TEMPLATE_TEST_CASE("Scans and reductions along an axis keep each line's order", "[axes]", bytes_1, bytes_4, bytes_12,
                   bytes_400, fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const AxisShape shape = draw_shape<item>(random);
    CAPTURE(shape.outer, shape.length, shape.inner);
    const auto items = random.items<item>(items_in(shape));
    const item initial = random.items<item>(1)[0];
    const witness witnessed;
    const compose op{witnessed.get()};
    const device_buffer<item> in(items, random.shift());
    const device_buffer<item> apart(items.size(), random.shift());

    RUN(DeviceAxisReduce::Reduce, TestType::in(in), TestType::out(apart), shape, op, initial);
    require_only(apart, of_each_line(items, shape, [&](const auto& line) {
                   return std::accumulate(line.begin(), line.end(), initial, compose{});
                 }));

    const device_buffer<item>& out = random.chance(3) ? in : apart;
    if (random.chance(2)) {
      RUN(DeviceAxisScan::InclusiveScan, TestType::in(in), TestType::out(out), shape, op);
      require_only(out, with_each_line(items, shape, [](auto& line) {
                     std::partial_sum(line.begin(), line.end(), line.begin(), compose{});
                   }));
    } else {
      RUN(DeviceAxisScan::ExclusiveScan, TestType::in(in), TestType::out(out), shape, op, initial);
      require_only(out, with_each_line(items, shape, [&](auto& line) {
                     std::exclusive_scan(line.begin(), line.end(), line.begin(), initial, compose{});
                   }));
    }
  });
}

TEST_CASE("A line's floating-point sums have one grouping, whatever the array's other sizes", "[axes]") {
  for_each_draw([](draw& random) {
    const AxisShape shape = draw_shape<float>(random);
    CAPTURE(shape.outer, shape.length, shape.inner);
    const auto items = random.fractions<float>(items_in(shape));
    const device_buffer<float> in(items, random.shift());
    const device_buffer<float> out(items.size(), random.shift());
    RUN(DeviceAxisReduce::Sum, in.data(), out.data(), shape);
    require_only(out, of_each_line(items, shape, [](const auto& line) { return grouped_sums(line).total(); }));
    RUN(DeviceAxisScan::InclusiveSum, in.data(), out.data(), shape);
    require_only(out, with_each_line(items, shape, [](auto& line) { line = grouped_sums(line).inclusive(); }));
  });
}

TEST_CASE("Narrow items give the same sums in packs, as words and one by one", "[axes]") {
  const AxisShape shape = GENERATE(AxisShape{2, 1500, 36}, AxisShape{1, 700, 264}, AxisShape{2, 300, 259});
  CAPTURE(shape.outer, shape.length, shape.inner);
  const auto items = draw(1).items<std::uint16_t>(items_in(shape));
  const auto results = [&](auto kind, std::size_t shift) {
    const device_buffer<std::uint16_t> in(items, shift);
    const device_buffer<float> sums(lines_in(shape));
    const device_buffer<float> scanned(items.size());
    const auto as_floats = cub_ext::args::accumulate_as<float>(decltype(kind)::in(in));
    RUN(DeviceAxisReduce::Sum, as_floats, sums.data(), shape);
    RUN(DeviceAxisScan::ExclusiveSum, as_floats, scanned.data(), shape);
    return std::pair(sums.to_host(), scanned.to_host());
  };
  const auto [sums, scanned] = results(fancy<std::uint16_t>{}, 0);
  const std::vector<std::uint16_t> last_line = line_of(items, shape, lines_in(shape) - 1);
  const double exact = std::accumulate(last_line.begin(), last_line.end(), 0.0);
  REQUIRE(std::abs(sums.back() - exact) < 1e-5 * exact);
  REQUIRE(std::abs(scanned.back() + last_line.back() - exact) < 1e-5 * exact);
  for (const std::size_t shift : {0, 1}) {
    const auto [other_sums, other_scanned] = results(bytes_2{}, shift);
    REQUIRE(first_difference(other_sums, sums) == -1);
    REQUIRE(first_difference(other_scanned, scanned) == -1);
  }
}

TEST_CASE("A scan along an axis may widen its items, and start from a value on the device", "[axes]") {
  for_each_draw([](draw& random) {
    const AxisShape shape = draw_shape<std::uint64_t>(random);
    CAPTURE(shape.outer, shape.length, shape.inner);
    const auto items = random.items<std::uint16_t>(items_in(shape));
    constexpr std::uint64_t start = std::uint64_t{1} << 40;
    const device_buffer<std::uint16_t> in(items, random.shift());
    const device_buffer<std::uint64_t> initial(std::vector{start});
    const device_buffer<std::uint64_t> out(items.size(), random.shift());
    RUN(DeviceAxisScan::InclusiveScanInit, in.data(), out.data(), shape, own_sum{},
        cub_ext::FutureValue(initial.data()));
    require_only(out, with_each_line(std::vector<std::uint64_t>(items.begin(), items.end()), shape, [&](auto& line) {
                   std::inclusive_scan(line.begin(), line.end(), line.begin(), std::plus<>{}, start);
                 }));
  });
}

TEST_CASE("The extrema along an axis are each line's first", "[axes]") {
  for_each_draw([](draw& random) {
    const AxisShape shape = draw_shape<std::int64_t>(random);
    CAPTURE(shape.outer, shape.length, shape.inner);
    std::vector<int> items(items_in(shape));
    for (int& item : items) item = static_cast<int>(random.below(shape.length / 3 + 2)) - 5;
    const bool wants_least = random.chance(2);
    const auto find = [&](const std::vector<int>& line) {
      return wants_least ? std::min_element(line.begin(), line.end()) : std::max_element(line.begin(), line.end());
    };
    const device_buffer<int> in(items, random.shift());
    const device_buffer<int> values(lines_in(shape));
    const device_buffer<int> values_alone(lines_in(shape));
    const device_buffer<std::ptrdiff_t> indices(lines_in(shape));
    if (wants_least) {
      RUN(DeviceAxisReduce::ArgMin, in.data(), values.data(), indices.data(), shape);
      RUN(DeviceAxisReduce::Min, in.data(), values_alone.data(), shape);
    } else {
      RUN(DeviceAxisReduce::ArgMax, in.data(), values.data(), indices.data(), shape);
      RUN(DeviceAxisReduce::Max, in.data(), values_alone.data(), shape);
    }
    require_only(values, of_each_line(items, shape, [&](const auto& line) { return *find(line); }));
    require_only(values_alone, values.to_host());
    require_only(indices, of_each_line(items, shape, [&](const auto& line) { return find(line) - line.begin(); }));
  });
}

TEMPLATE_TEST_CASE("An mdspan's axis means the same in both layouts", "[axes]", cuda::std::layout_right,
                   cuda::std::layout_left) {
  using cube = cuda::std::mdspan<int, cuda::std::dextents<int, 3>, TestType>;
  using sheet = cuda::std::mdspan<int, cuda::std::dextents<int, 2>, TestType>;
  const int axis = GENERATE(0, 1, 2);
  const int extents[] = {3, 40, 5};
  const int kept[] = {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2};
  const typename cube::mapping_type in_cube{typename cube::extents_type{extents[0], extents[1], extents[2]}};
  const typename sheet::mapping_type in_sheet{typename sheet::extents_type{extents[kept[0]], extents[kept[1]]}};

  std::vector<int> items(in_cube.required_span_size());
  std::iota(items.begin(), items.end(), 1);
  std::vector<int> before(items.size());
  std::vector<int> sums(items.size() / extents[axis]);
  for (std::size_t point = 0; point < items.size(); ++point) {
    const auto number = static_cast<int>(point);
    const int at[] = {number / extents[2] / extents[1], number / extents[2] % extents[1], number % extents[2]};
    int& sum = sums[in_sheet(at[kept[0]], at[kept[1]])];
    const int place = in_cube(at[0], at[1], at[2]);
    before[place] = sum;
    sum += items[place];
  }

  const device_buffer<int> in(items);
  const device_buffer<int> dropped(sums.size());
  RUN(DeviceAxisReduce::Sum, cube(in.data(), in_cube), sheet(dropped.data(), in_sheet), axis);
  require_only(dropped, sums);
  const device_buffer<int> flat(sums.size());
  const cube with_one(flat.data(), axis == 0 ? 1 : extents[0], axis == 1 ? 1 : extents[1], axis == 2 ? 1 : extents[2]);
  RUN(DeviceAxisReduce::Sum, cub_ext::args::accumulate_as<int>(cube(in.data(), in_cube)), with_one, axis);
  require_only(flat, sums);
  RUN(DeviceAxisScan::ExclusiveSum, cube(in.data(), in_cube), cube(in.data(), in_cube), axis);
  require_only(in, before);
}

TEST_CASE("Empty lines get the initial value, and an array without lines gets nothing", "[axes]") {
  int* const none = nullptr;
  const device_buffer<int> out(7);
  RUN(DeviceAxisScan::ExclusiveSum, none, out.data(), {2, 0, 3});
  RUN(DeviceAxisReduce::Sum, none, out.data(), {0, 5, 3});
  RUN(DeviceAxisReduce::Sum, none, out.data(), {2, 5, 0});
  REQUIRE(out.untouched_from(0));
  RUN(DeviceAxisReduce::Sum, none, out.data(), {2, 0, 3});
  require_only(out, std::vector(6, 0));
  RUN(DeviceAxisReduce::Max, none, out.data(), {2, 0, 3});
  require_only(out, std::vector(6, std::numeric_limits<int>::lowest()));
}

TEST_CASE("Calls along an axis refuse bad shapes before any launch", "[axes]") {
  using matrix = cuda::std::mdspan<int, cuda::std::dextents<int, 2>>;
  using transposed = cuda::std::mdspan<int, cuda::std::dextents<int, 2>, cuda::std::layout_left>;
  using row = cuda::std::mdspan<int, cuda::std::dextents<int, 1>>;
  const device_buffer<int> buffer(6);
  int* const data = buffer.data();
  const matrix in(data, 2, 3);
  constexpr std::int64_t huge = std::int64_t{1} << 32;
  require_launches(0, 0, [&] {
    for (const AxisShape shape : {AxisShape{-1, 1, 1}, {1, -1, 0}, {0, 1, -1}, {-1, 1, -1}, {huge, huge, huge}}) {
      REQUIRE(DeviceAxisScan::ExclusiveSum(data, data, shape) == cudaErrorInvalidValue);
      REQUIRE(DeviceAxisReduce::Sum(data, data, shape) == cudaErrorInvalidValue);
    }
    REQUIRE(DeviceAxisScan::ExclusiveSum(in, in, 2) == cudaErrorInvalidValue);
    REQUIRE(DeviceAxisScan::ExclusiveSum(in, in, -1) == cudaErrorInvalidValue);
    REQUIRE(DeviceAxisScan::ExclusiveSum(in, matrix(data, 3, 2), 0) == cudaErrorInvalidValue);
    REQUIRE(DeviceAxisScan::ExclusiveSum(in, transposed(data, 3, 2), 0) == cudaErrorInvalidValue);
    REQUIRE(DeviceAxisScan::ExclusiveSum(in, row(data, 3), 0) == cudaErrorInvalidValue);
    REQUIRE(DeviceAxisReduce::Sum(in, row(data, 2), 0) == cudaErrorInvalidValue);
    REQUIRE(DeviceAxisReduce::Sum(in, in, 0) == cudaErrorInvalidValue);
    auto* const narrow = reinterpret_cast<std::uint8_t*>(data);
    REQUIRE(DeviceAxisReduce::ArgMin(data, data, narrow, {1, 0, 1}) == cudaErrorInvalidValue);
    REQUIRE(DeviceAxisReduce::ArgMin(data, data, narrow, {1, 257, 1}) == cudaErrorInvalidValue);
  });
  REQUIRE(buffer.untouched_from(0));
}

TEST_CASE("Storage along an axis stays under 3% of an input of 4-byte items plus 1 KB", "[axes]") {
  int* const none = nullptr;
  for (const std::int64_t length : {1, 100, 273, 5000, 1 << 24}) {
    for (std::int64_t inner = 1; inner < 300; ++inner) {
      CAPTURE(length, inner);
      std::size_t bytes = 0;
      REQUIRE_CUDA(DeviceAxisScan::ExclusiveSum(nullptr, bytes, none, none, {7, length, inner}));
      REQUIRE(bytes < items_in({7, length, inner}) * sizeof(int) * 3 / 100 + 1024);
    }
  }
}

TEMPLATE_TEST_CASE("Every plan along an axis fits a block, and covers the array", "[axes]",
                   (cub_ext::detail::axis_memory<char, char>), (cub_ext::detail::axis_memory<float, float>),
                   (cub_ext::detail::axis_memory<char, bytes_16::item, bytes_16::item>),
                   (cub_ext::detail::axis_memory<char, bytes_1024::item>),
                   (cub_ext::detail::axis_memory<bytes_3::item, int, double>),
                   (cub_ext::detail::axis_memory<bytes_1024::item, bytes_1024::item, bytes_400::item>)) {
  namespace detail = cub_ext::detail;
  const bool keeps_items = GENERATE(true, false);
  const detail::axis_costs costs{sizeof(typename TestType::item), TestType::staged_bytes,
                                 sizeof(typename TestType::accumulator), TestType::stretch_items, keeps_items};
  int faults = 0;
  for (std::int64_t length = 1; length < 1 << 22; length += length / 7 + 1) {
    for (std::int64_t inner = 1; inner < 1 << 20; inner += inner / 40 + 1) {
      const detail::axis_tiling plan = detail::plan_axis({1 << 20, length, inner}, costs);
      const bool fits = detail::carved_bytes<TestType>(plan) <= detail::max_shared_bytes;
      const bool covers = plan.rows * plan.row_tiles >= length && plan.columns * plan.column_tiles >= inner;
      const bool chains = plan.rows % costs.stretch_items == 0 &&
                          plan.columns << plan.team_bits <= detail::axis_threads &&
                          detail::is_power_of_two(plan.rows / costs.stretch_items);
      if (fits && covers && (plan.row_tiles == 1 || chains)) continue;
      UNSCOPED_INFO("length " << length << ", inner " << inner);
      ++faults;
    }
  }
  REQUIRE(faults == 0);
}
