// Large gathers from scattered rows, which move in clusters.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <array>
#include <numeric>

#include <cub_ext/device/device_columns.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "support/draws.cuh"
#include "support/launches.cuh"

using namespace test;
namespace args = cub_ext::args;
namespace detail = cub_ext::detail;

namespace {

constexpr std::int64_t tile = detail::cluster_tile;

template <class Item>
constexpr std::int64_t source_rows = detail::least_clustered_bytes / sizeof(Item) * 3 / 2;

/// Never zero.
template <class Item>
Item item_at(std::int64_t row) {
  return static_cast<Item>((row + 1) * 0x9e3779b97f4a7c15);
}

template <class Item>
std::vector<Item> source(std::int64_t rows) {
  std::vector<Item> items(rows);
  for (std::int64_t row = 0; row < rows; ++row) items[row] = item_at<Item>(row);
  return items;
}

/// Random rows of all but the source's ends. One tile's crowd into a slice or two, and one's are those ends.
template <class Number>
std::vector<Number> scattered_rows(draw& random, std::int64_t size, std::int64_t rows) {
  std::vector<Number> numbers(size);
  for (Number& number : numbers) number = static_cast<Number>(rows / 32 + random.below(rows - rows / 16));
  for (std::int64_t place = 0; place < tile; ++place) {
    numbers[place] = static_cast<Number>(rows / 2 + random.below(1000));
    numbers[size - 1 - place] = static_cast<Number>(place % 2 * (rows - 1));
  }
  return numbers;
}

__global__ void read_plan(const detail::gather_plan* plan, unsigned* sliced) { *sliced = plan->slices().count; }

enum class pattern : std::uint8_t { random, few, hot, sliding, transposed, sparse };

struct patterned_row {
  pattern kind;

  __host__ __device__ std::int64_t operator()(std::int64_t place) const {
    const auto mixed = [](std::uint64_t bits) {
      bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
      return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9 >> 20;
    };
    constexpr std::uint64_t rows = 1 << 26;
    const std::uint64_t bits = mixed(place + 1);
    const std::uint64_t row = kind == pattern::random       ? bits % rows
                              : kind == pattern::few        ? bits % (rows / 8)
                              : kind == pattern::hot        ? mixed(bits % 300000 + 1) % rows
                              : kind == pattern::sliding    ? place + bits % (rows / 32)
                              : kind == pattern::transposed ? place % tile * tile + place / tile
                                                            : bits % (rows * 12);
    return static_cast<std::int64_t>(row);
  }
};

}  // namespace

TEST_CASE("Only rows that L2 would not serve, and that share its lines, are clustered", "[gather]") {
  const auto kind =
      GENERATE(pattern::random, pattern::few, pattern::hot, pattern::sliding, pattern::transposed, pattern::sparse);
  CAPTURE(kind);
  const auto numbers = thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0), patterned_row{kind});
  using rows = detail::gathered_rows<std::decay_t<decltype(numbers)>, detail::host_size, detail::unchecked_size>;
  const device_buffer<detail::gather_plan> plan(1);
  const device_buffer<unsigned> sliced(1);
  run_kernel(detail::gather_plan_kernel<rows>, detail::sampled_tiles, detail::cluster_threads,
             rows{numbers, {1 << 26}, {}}, 4, plan.data());
  run_kernel(read_plan, 1, 1, plan.data(), sliced.data());
  REQUIRE((sliced.front() > 0) == (kind == pattern::random));
}

TEMPLATE_TEST_CASE_SIG("Thrust's gather takes scattered rows, negative rows, and its map as its output", "[gather]",
                       ((class Item, class Number, int Shift), Item, Number, Shift), (std::uint32_t, int, 1),
                       (std::uint64_t, std::int64_t, 0)) {
  draw random(Shift);
  constexpr std::int64_t rows = source_rows<Item>;
  constexpr std::int64_t size = detail::least_clustered_rows + tile / 3;
  const device_buffer in(source<Item>(rows), Shift);
  auto numbers = scattered_rows<Number>(random, size, rows);
  std::vector<Item> expected(size);
  std::transform(numbers.begin(), numbers.end(), expected.begin(), item_at<Item>);
  constexpr std::int64_t origin = Shift * rows;
  for (Number& number : numbers) number -= origin;
  const device_buffer map(numbers);
  const device_buffer<Item> out(size + 1, Shift);
  require_launches(
      5, 5, [&] { thrust::gather(thrust_ext::par, map.data(), map.data() + size, in.data() + origin, out.data()); });
  require_only(out, expected);
  if constexpr (on_gpu) {
    auto* const in_place = reinterpret_cast<Item*>(map.data());
    thrust::gather(thrust_ext::par, map.data(), map.data() + size, in.data() + origin, in_place);
    REQUIRE(first_difference(map.to_host(), std::vector<Number>(expected.begin(), expected.end())) == -1);
  }
}

TEST_CASE("Thrust's gather may overwrite its source, if no item that it reads changes", "[gather]") {
  draw random(3);
  constexpr std::int64_t rows = source_rows<std::uint32_t>;
  constexpr std::int64_t size = detail::least_clustered_rows + tile / 3;
  // The output is the source's start, or lies after or before nearly all rows that are read.
  const std::int64_t start = on_gpu ? GENERATE_COPY(std::int64_t{0}, rows, -size) : rows;
  CAPTURE(start);
  auto numbers = scattered_rows<int>(random, size, rows);
  // A place that is read names itself. A few such places are read from tiles that no plan samples.
  const auto is_written = [&](std::int64_t row) { return row >= start && row < start + size; };
  for (int& number : numbers) number -= is_written(number) ? number % 17 : 0;
  for (std::int64_t reader = 1; reader < 10; ++reader)
    numbers[reader * 3 * tile + 1] = static_cast<int>(start + size - 1 - reader * 5 * tile);
  for (const int number : std::vector(numbers)) {
    if (is_written(number)) numbers[number - start] = number;
  }
  // One more is read although it names a row elsewhere, whose item it already has.
  const std::int64_t copy = size / 3 / 17 * 17 + 1;
  const int original = static_cast<int>(rows - 2);
  numbers[copy] = original;
  numbers[tile + 1] = static_cast<int>(start + copy);

  const std::int64_t origin = start < 0 ? size : 0;
  auto items = source<std::uint32_t>(rows + size);
  items[origin + start + copy] = items[origin + original];
  std::vector<std::uint32_t> expected = items;
  for (std::int64_t place = 0; place < size; ++place) expected[origin + start + place] = items[origin + numbers[place]];
  const device_buffer data(items);
  const device_buffer map(numbers);
  std::uint32_t* const in = data.data() + origin;
  thrust::gather(thrust_ext::par, map.data(), map.data() + size, in, in + start);
  require_only(data, expected);
}

TEST_CASE("A gather of columns clusters those that suit, beside masks, other widths and missing rows", "[gather]") {
  draw random(2);
  constexpr std::int64_t rows = source_rows<std::uint32_t>;
  constexpr std::int64_t size = rows * sizeof(std::uint32_t) / detail::most_bytes_per_row + 77;
  const bool is_scattered = !on_gpu || GENERATE(true, false);
  auto numbers = scattered_rows<int>(random, size, is_scattered ? rows : 1000);
  for (std::int64_t place = 5; place < size; place += 101) numbers[place] = place % 2 == 0 ? -1 : rows;

  const device_buffer narrow(source<std::uint32_t>(rows));
  const device_buffer wide(source<std::uint64_t>(rows));
  const device_buffer bytes(source<std::uint8_t>(rows));
  const device_buffer<std::uint32_t> narrow_out(size + 1), mask(size / 32 + 1);
  const device_buffer<std::uint64_t> wide_out(size + 1, 1);
  const device_buffer<std::uint8_t> bytes_out(size + 1);
  const std::array columns{cub_ext::Column{narrow.data(), narrow_out.data(), 4, nullptr, mask.data()},
                           cub_ext::Column{bytes.data(), bytes_out.data(), 1},
                           cub_ext::Column{wide.data(), wide_out.data(), 8}};
  const device_buffer map(numbers);
  const device_buffer length(std::vector{size});
  RUN(DeviceColumns::Gather, columns, map.data(),
      args::deferred(length.data(), args::bounds(0, detail::least_clustered_rows)), rows);

  const auto exists = [](int row) { return row >= 0 && row < rows; };
  const auto require_rows = [&](const auto& out, auto zero) {
    std::vector<decltype(zero)> expected(size);
    std::transform(numbers.begin(), numbers.end(), expected.begin(),
                   [&](int row) { return exists(row) ? item_at<decltype(zero)>(row) : zero; });
    require_only(out, expected);
  };
  require_rows(narrow_out, std::uint32_t{});
  require_rows(wide_out, std::uint64_t{});
  require_rows(bytes_out, std::uint8_t{});
  const auto bits = mask.to_host();
  std::int64_t wrong = 0;
  for (std::int64_t place = 0; place < size; ++place)
    wrong += (bits[place / 32] >> place % 32 & 1) != exists(numbers[place]);
  REQUIRE(wrong == 0);
}
