// Reductions of segments whose items are whole rows.
#include <cub_ext/device/device_segmented_row_reduce.cuh>

#include <limits>
#include <numeric>

#include "support/draws.cuh"
#include "support/launches.cuh"

using namespace test;
using cub_ext::DeviceSegmentedRowReduce;

namespace {

/// Segments of very different lengths, with some rows before the first and after the last.
struct row_case {
  std::int64_t width;
  std::vector<int> offsets;
  std::int64_t rows;

  explicit row_case(draw& random) {
    const std::int64_t widths[] = {1, 2, 3, 4, 8, 16, 33, 48};
    const std::size_t lengths[] = {0, 1, 127, 128, 129, 256, 16384, 16385};
    width = widths[random.below(std::size(widths))];
    offsets.push_back(random.chance(2) ? 0 : static_cast<int>(random.below(100)));
    const std::int64_t most_rows = static_cast<std::int64_t>(random.below(on_gpu ? 2000000 : 60000)) / width;
    while (offsets.back() < most_rows && offsets.size() < 100) {
      const std::size_t limit = random.chance(8) ? most_rows : 200;
      const std::size_t length = random.chance(3) ? lengths[random.below(std::size(lengths))] : random.below(limit);
      offsets.push_back(offsets.back() + static_cast<int>(length));
    }
    rows = offsets.back() + (random.chance(2) ? 0 : static_cast<int>(random.below(100)));
  }

  std::int64_t segments() const { return static_cast<std::int64_t>(offsets.size()) - 1; }

  /// What `reduce(column)` returns for each column of each segment.
  template <class T, class Reduce>
  std::vector<T> of_each_column(const std::vector<T>& items, Reduce reduce) const {
    std::vector<T> results;
    for (std::int64_t place = 0; place < segments() * width; ++place) {
      std::vector<T> column;
      for (int row = offsets[place / width]; row < offsets[place / width + 1]; ++row)
        column.push_back(items[row * width + place % width]);
      results.push_back(reduce(column));
    }
    return results;
  }
};

/// The grouping that docs/design-segments.md describes.
float sum_in_chunks(std::vector<float> items) {
  constexpr std::size_t chunk = 128;
  while (items.size() > 1) {
    std::vector<float> sums((items.size() - 1) / chunk + 1);
    for (std::size_t rank = 0; rank < items.size(); ++rank) sums[rank / chunk] += items[rank];
    items = sums;
  }
  return items.empty() ? 0 : items[0];
}

}  // namespace

TEMPLATE_TEST_CASE("A reduction of segments of rows keeps each column's order", "[segmented_rows]", bytes_1, bytes_4,
                   bytes_12, fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const row_case drawn(random);
    CAPTURE(drawn.rows, drawn.width, drawn.segments());
    const auto items = random.items<item>(drawn.rows * drawn.width);
    const item initial = random.items<item>(1)[0];
    const witness witnessed;
    const device_buffer<item> in(items, random.shift());
    const device_buffer<int> offsets(drawn.offsets);
    const device_buffer<item> out(drawn.segments() * drawn.width, random.shift());
    RUN(DeviceSegmentedRowReduce::Reduce, TestType::in(in), TestType::out(out), drawn.rows, drawn.width,
        drawn.segments(), offsets.data(), compose{witnessed.get()}, initial);
    require_only(out, drawn.of_each_column(items, [&](const auto& column) {
      return std::accumulate(column.begin(), column.end(), initial, compose{});
    }));
  });
}

TEST_CASE("A floating-point sum of rows depends only on its own segment and column", "[segmented_rows]") {
  for_each_draw([](draw& random) {
    const row_case drawn(random);
    CAPTURE(drawn.rows, drawn.width, drawn.segments());
    const auto items = random.fractions<float>(drawn.rows * drawn.width);
    const device_buffer<float> in(items, random.shift());
    const device_buffer<int> offsets(drawn.offsets);
    const device_buffer<std::int64_t> count(std::vector{drawn.segments()});
    const std::int64_t capacity = drawn.segments() + 3;
    const device_buffer<float> out(capacity * drawn.width, random.shift());
    RUN(DeviceSegmentedRowReduce::Sum, in.data(), out.data(), drawn.rows, drawn.width,
        cub_ext::args::deferred(count.data(), cub_ext::args::bounds(0, capacity)), offsets.data());
    require_only(out, drawn.of_each_column(items, sum_in_chunks));
  });
}

TEST_CASE("The kernels of segments of rows can read the rows through their numbers", "[segmented_rows]") {
  namespace detail = cub_ext::detail;
  for_each_draw([](draw& random) {
    const row_case drawn(random);
    constexpr int table_rows = 50;
    const auto table = random.fractions<float>(table_rows * drawn.width);
    std::vector<int> numbers(drawn.rows);
    std::vector<float> gathered;
    for (int& number : numbers) {
      number = static_cast<int>(random.below(table_rows));
      gathered.insert(gathered.end(), table.begin() + number * drawn.width, table.begin() + (number + 1) * drawn.width);
    }
    const device_buffer<float> in(table);
    const device_buffer<int> row_numbers(numbers);
    const device_buffer<int> offsets(drawn.offsets);
    const device_buffer<float> out(drawn.segments() * drawn.width);
    const auto zero = detail::as_initial(0.0F);
    const detail::segment_fold<float, float*, cuda::std::plus<>, std::decay_t<decltype(zero)>, detail::no_initial> sum{
        out.data(), {}, zero, {}};
    const auto segments = detail::segments_of_rows(drawn.rows, drawn.width, drawn.segments(), offsets.data());
    run_two_phase([&](void* storage, std::size_t& bytes) {
      return detail::reduce_row_segments({storage, bytes, nullptr}, in.data(), row_numbers.data(), sum, segments);
    });
    require_only(out, drawn.of_each_column(gathered, sum_in_chunks));
  });
}

TEST_CASE("Offsets are clamped to the rows, and an empty segment's extrema are its type's limits", "[segmented_rows]") {
  using limits = std::numeric_limits<int>;
  const device_buffer<int> in(std::vector{1, 9, 5, 2, 7, 8});
  const device_buffer<int> offsets(std::vector{-4, 2, 2, 1000});
  const device_buffer<int> out(6);
  RUN(DeviceSegmentedRowReduce::Min, in.data(), out.data(), 3, 2, 3, offsets.data());
  require_only(out, {1, 2, limits::max(), limits::max(), 7, 8});
  RUN(DeviceSegmentedRowReduce::Max, in.data(), out.data(), 3, 2, 3, offsets.data());
  require_only(out, {5, 9, limits::lowest(), limits::lowest(), 7, 8});
  RUN(DeviceSegmentedRowReduce::Max, in.data(), out.data(), 0, 2, 3, offsets.data());
  require_only(out, std::vector(6, limits::lowest()));
}

// Such segments overlap, so they race for the slots of their partial results.
TEST_CASE("Offsets that do not ascend lead to no write outside the output and the storage", "[segmented_rows]") {
  constexpr int rows = 9000;
  constexpr int width = 2;
  const device_buffer<int> in(std::vector(rows * width, 1));
  for_each_draw([&](draw& random) {
    std::vector<int> wild(2 + random.below(20));
    for (int& offset : wild) offset = static_cast<int>(random.below(2 * rows)) - rows / 2;
    const device_buffer<int> offsets(wild);
    const device_buffer<int> out(wild.size() * width);
    const auto segments = static_cast<int>(wild.size()) - 1;
    RUN(DeviceSegmentedRowReduce::Max, in.data(), out.data(), rows, width, segments, offsets.data());
    REQUIRE(out.untouched_from(segments * width));
  });
}

TEST_CASE("A reduction of rows refuses a negative size, and has no work without columns", "[segmented_rows]") {
  int* const none = nullptr;
  require_launches(0, 0, [&] {
    REQUIRE(DeviceSegmentedRowReduce::Max(none, none, -1, 1, 1, none) == cudaErrorInvalidValue);
    REQUIRE(DeviceSegmentedRowReduce::Max(none, none, 1, -1, 1, none) == cudaErrorInvalidValue);
    REQUIRE(DeviceSegmentedRowReduce::Max(none, none, 1, 1, -1, none) == cudaErrorInvalidValue);
    REQUIRE_CUDA(DeviceSegmentedRowReduce::Max(none, none, 1000, 0, 5, none));
    REQUIRE_CUDA(DeviceSegmentedRowReduce::Max(none, none, 1000, 5, 0, none));
  });
}
