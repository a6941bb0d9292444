// Reductions by group number, weighted histograms, and exact sums.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <limits>
#include <map>

#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_row_scatter.cuh>
#include <cub_ext/device/device_scatter.cuh>
#include <cub_ext/device/device_weighted_histogram.cuh>

#include "support/big_sum.cuh"
#include "support/launches.cuh"
#include "support/sorts.cuh"

using namespace test;
using cub_ext::DeviceScatter;
namespace args = cub_ext::args;

namespace {

using float_limits = std::numeric_limits<float>;

/// Indices that are even, crowded or sorted, of which some may name no group. The buffers have room for more.
template <class Index>
struct scatter_case {
  std::int64_t groups;
  std::int64_t size;
  std::vector<Index> indices;
  device_buffer<Index> on_device;
  device_buffer<std::int64_t> sizes;
  device_buffer<std::int64_t> skipped{1};

  scatter_case(draw& random, std::size_t most_groups, std::size_t most_items)
      : groups(draw_up_to(random, most_groups)),
        size(draw_up_to(random, most_items)),
        indices(draw_indices(random)),
        on_device(indices, random.shift()),
        sizes(std::vector{size, groups}) {}

  std::int64_t capacity() const { return size + 7; }
  std::int64_t group_capacity() const { return groups + 3; }
  auto counted_indices() const { return args::count_skipped(on_device.data(), skipped.data()); }
  auto deferred_size() const { return args::deferred(sizes.data(), args::bounds(0, capacity())); }
  auto deferred_groups() const { return args::deferred(sizes.data() + 1, args::bounds(0, group_capacity())); }

  /// Calls `visit(group, position)` for each item that has a group.
  template <class Visit>
  void for_each_item(Visit visit) const {
    for (std::int64_t position = 0; position < size; ++position) {
      if (indices[position] >= 0 && indices[position] < groups) visit(indices[position], position);
    }
  }

  void require_skipped() const {
    std::int64_t expected = size;
    for_each_item([&](std::int64_t, std::int64_t) { --expected; });
    REQUIRE(skipped.front() == expected);
  }

 private:
  static std::int64_t draw_up_to(draw& random, std::size_t most) {
    return static_cast<std::int64_t>(random.below(random.chance(2) ? most : (most >> random.below(14)) + 1));
  }

  std::vector<Index> draw_indices(draw& random) const {
    const Index strays[] = {-1, static_cast<Index>(groups), static_cast<Index>(groups + 256),
                            std::numeric_limits<Index>::max(), std::numeric_limits<Index>::min()};
    const bool has_strays = random.chance(2);
    const bool ends_crowded = random.chance(2);
    std::vector<Index> made(capacity());
    for (std::int64_t position = 0; position < capacity(); ++position) {
      const bool is_crowded = ends_crowded && position > size / 2;
      made[position] = static_cast<Index>(is_crowded ? groups / 2 : random.below(groups + 1));
      if (has_strays && random.chance(10)) made[position] = strays[random.below(std::size(strays))];
    }
    if (random.chance(4)) std::sort(made.begin(), made.end());
    return made;
  }
};

/// Numbers of a narrow or a wide range of exponents, or a few that cancel, with zeros and rarely what is not finite.
template <class T>
std::vector<T> awkward_numbers(draw& random, std::size_t count) {
  const float specials[] = {float_limits::infinity(), -float_limits::infinity(), float_limits::quiet_NaN(),
                            float_limits::max(), float_limits::denorm_min()};
  const int reach = std::is_same_v<T, __half> ? 26 : 152;
  const int exponents = 1 + static_cast<int>(random.below(random.chance(2) ? 4 : 2 * reach - 24));
  const int lowest = static_cast<int>(random.below(2 * reach - 23 - exponents)) - reach;
  const std::size_t fractions = random.chance(3) ? 1 : 1 << 23;
  const bool has_specials = random.chance(4);
  const bool has_zeros = random.chance(2);
  std::vector<T> made;
  while (made.size() < count) {
    const double significand = 1 + static_cast<double>(random.below(fractions)) * 0x1p-23;
    auto number = static_cast<float>(std::ldexp(significand, lowest + static_cast<int>(random.below(exponents)) - 1));
    if (has_zeros && random.chance(2)) number = 0;
    if (random.chance(2)) number = -number;
    if (has_specials && random.chance(50)) number = specials[random.below(std::size(specials))];
    made.push_back(static_cast<T>(number));
  }
  return made;
}

template <class T>
constexpr binary_format format_of = std::is_same_v<T, float>    ? binary32
                                    : std::is_same_v<T, __half> ? binary16
                                                                : brain16;

template <class T>
std::vector<std::uint32_t> bits_of(const std::vector<T>& numbers) {
  std::vector<std::uint32_t> bits;
  bits.reserve(numbers.size());
  for (const T& number : numbers) bits.push_back(telling_bits(static_cast<float>(number)));
  return bits;
}

/// What `out` holds after the exact sums have been combined into it.
template <class Index, class Value, class Sum>
std::vector<Sum> with_exact_sums(const scatter_case<Index>& drawn, const std::vector<Value>& values,
                                 std::vector<Sum> out, bool combines) {
  std::map<std::int64_t, std::vector<float>> members;
  drawn.for_each_item([&](std::int64_t group, std::int64_t position) {
    members[group].push_back(static_cast<float>(values[position]));
  });
  if (!combines) std::fill_n(out.begin(), drawn.groups, static_cast<Sum>(0.0F));
  for (const auto& [group, items] : members) {
    big_sum sum;
    if (combines) sum.add(static_cast<float>(out[group]));
    for (const float item : items) sum.add(item);
    out[group] = static_cast<Sum>(sum.rounded(format_of<Sum>));
  }
  return out;
}

template <class Sum, class Value>
void require_exact_sum(const std::vector<Value>& items) {
  big_sum expected;
  for (const Value& item : items) expected.add(static_cast<float>(item));
  const device_buffer<Value> in(items);
  const device_buffer<Sum> out(1);
  RUN(DeviceReduce::ExactSum, in.data(), out.data(), static_cast<std::int64_t>(items.size()));
  REQUIRE(telling_bits(static_cast<float>(out.front())) == telling_bits(expected.rounded(format_of<Sum>)));
}

/// Adds an item `times` times, a block's share at a time, to a sum in global memory and to a thread's own.
__global__ void add_many_times(cub_ext::detail::exact_sums sums, float item, std::int64_t times, float last,
                               float* out) {
  namespace detail = cub_ext::detail;
  constexpr int share = detail::most_items_without_carry;
  detail::exact_term term = detail::exact_term_of(item);
  term.amount *= share;
  detail::exact_sum own{};
  sums.clear(0);
  for (std::int64_t done = 0; done < times; done += share) {
    sums.add(0, term);
    own.add(term);
  }
  sums.add(0, last);
  own.add(last);
  detail::exact_sum twice = sums.get(0);
  twice.merge(own);
  out[0] = sums.get(0).rounded<float>();
  out[1] = own.rounded<float>();
  out[2] = twice.rounded<float>();
}

constexpr std::size_t most_items = on_gpu ? 1000000 : 30000;

}  // namespace

TEMPLATE_TEST_CASE("A scatter's sums of floats are exact, in every kind of table and after a sort", "[scatter]", int,
                   std::int64_t) {
  for_each_draw([](draw& random) {
    const bool may_sort = random.chance(2);
    const scatter_case<TestType> drawn(random, may_sort ? 3000 : 40000, most_items);
    planning plan = random_planning(random);
    if (may_sort) {
      plan.thresholds.cached_limb_bytes = random.chance(2) ? 0 : 16 * drawn.groups;
      plan.thresholds.lone_range_items = 100 + static_cast<int>(random.below(3000));
    }
    CAPTURE(drawn.size, drawn.groups, may_sort);
    const auto values = awkward_numbers<float>(random, drawn.capacity());
    const auto held = awkward_numbers<float>(random, drawn.group_capacity());
    const device_buffer<float> in(values, random.shift());
    const device_buffer<float> out(held);
    const bool combines = random.chance(2);
    if (combines) {
      RUN(DeviceScatter::Sum, drawn.counted_indices(), in.data(), args::combine_into(out.data()), drawn.deferred_size(),
          drawn.deferred_groups(), plan);
      drawn.require_skipped();
    } else {
      RUN(DeviceScatter::Sum, drawn.on_device.data(), in.data(), out.data(), drawn.size, drawn.groups, plan);
    }
    REQUIRE(first_difference(bits_of(out.to_host()), bits_of(with_exact_sums(drawn, values, held, combines))) == -1);
  });
}

TEMPLATE_TEST_CASE("Sums of 16-bit floats are exact, and rounded once", "[scatter]", __half, __nv_bfloat16) {
  for_each_draw([](draw& random) {
    const scatter_case<std::int16_t> drawn(random, 2000, 3000);
    const auto values = awkward_numbers<TestType>(random, drawn.capacity());
    const auto held = awkward_numbers<TestType>(random, drawn.groups);
    const device_buffer<TestType> in(values, random.shift());
    const device_buffer<TestType> out(held);
    RUN(DeviceScatter::Sum, drawn.on_device.data(), in.data(), args::combine_into(out.data()), drawn.size,
        drawn.groups);
    REQUIRE(first_difference(bits_of(out.to_host()), bits_of(with_exact_sums(drawn, values, held, true))) == -1);
    require_exact_sum<TestType>(awkward_numbers<float>(random, 3));
  });
}

TEST_CASE("An exact sum rounds ties to even, overflows, cancels and keeps the sign of zero", "[scatter]") {
  constexpr float most = float_limits::max();
  constexpr float least = float_limits::denorm_min();
  constexpr float infinity = float_limits::infinity();
  const std::vector<float> cases[] = {{},
                                      {-0.0F},
                                      {-0.0F, -0.0F},
                                      {-0.0F, 0.0F},
                                      {-0.0F, 1, -1},
                                      {-0.0F, 2, -1, -1},
                                      {-least},
                                      {1, 0x1p-24F},
                                      {1, 0x1p-24F, least},
                                      {1, 0x1p-24F, -least},
                                      {1, 0x1p-23F, 0x1p-24F},
                                      {1, 0x1p-11F, least},
                                      {0x1p-25F},
                                      {0x1p-25F, least},
                                      {65504, 16},
                                      {65504, 16, -least},
                                      {most, 0x1p103F},
                                      {most, 0x1p103F, -least},
                                      {most, most, -most},
                                      {most, least, -most},
                                      {-most, -most, infinity},
                                      {infinity, -infinity}};
  for (const auto& items : cases) {
    CAPTURE(items);
    require_exact_sum<float>(items);
    require_exact_sum<__half>(items);
  }
  for_each_draw(
      [](draw& random) { require_exact_sum<float>(awkward_numbers<float>(random, random.below(most_items))); });
}

TEST_CASE("A limb that wraps around carries into a higher one", "[scatter]") {
  const float item =
      GENERATE(0x1.fffffep0F, -0x1.fffffep0F, 1.0F, -1.0F, 0x1.fffffep80F, float_limits::max(), -0x1.fffffep-112F);
  const std::int64_t times = GENERATE(std::int64_t{1} << 26, std::int64_t{777} << 24);
  CAPTURE(item, times);
  const device_buffer<unsigned long long> words(cub_ext::detail::exact_sums::words_each);
  const device_buffer<float> out(3);
  run_kernel(add_many_times, 1, 1, cub_ext::detail::exact_sums{words.data(), 1}, item, times, -0.0F, out.data());
  big_sum expected;
  expected.add(item, times);
  const float once = expected.rounded(binary32);
  expected.add(item, times);
  REQUIRE(bits_of(out.to_host()) == bits_of(std::vector{once, once, expected.rounded(binary32)}));
}

TEST_CASE("A scatter counts its groups' items, and sums integers", "[scatter]") {
  for_each_draw([](draw& random) {
    const scatter_case<std::int64_t> drawn(random, 100000, most_items);
    CAPTURE(drawn.size, drawn.groups);
    std::vector<int> values(drawn.capacity());
    for (int& value : values) value = static_cast<int>(random.below(std::size_t{1} << 32));
    std::vector<int> counts(drawn.groups);
    std::vector<std::int64_t> sums(drawn.groups, -5);
    const device_buffer<int> in(values, random.shift());
    const device_buffer<int> counts_out(drawn.group_capacity());
    const device_buffer<std::int64_t> sums_out(sums);
    drawn.for_each_item([&](std::int64_t group, std::int64_t position) {
      ++counts[group];
      sums[group] += values[position];
    });
    RUN(DeviceScatter::Count, drawn.counted_indices(), counts_out.data(), drawn.deferred_size(),
        drawn.deferred_groups());
    require_only(counts_out, counts);
    drawn.require_skipped();
    RUN(DeviceScatter::Sum, drawn.on_device.data(), in.data(), args::combine_into(sums_out.data()), drawn.size,
        drawn.groups);
    require_only(sums_out, sums);
  });
}

TEMPLATE_TEST_CASE("A scatter finds each group's first extreme", "[scatter]", std::int8_t, double) {
  using limits = std::numeric_limits<TestType>;
  for_each_draw([](draw& random) {
    const scatter_case<int> drawn(random, 40000, most_items / 2);
    CAPTURE(drawn.size, drawn.groups);
    std::vector<TestType> values(drawn.capacity());
    for (TestType& value : values) value = static_cast<TestType>(static_cast<int>(random.below(256)) - 128);
    const device_buffer<TestType> in(values, random.shift());
    const bool combines = random.chance(2);
    std::vector<TestType> best(drawn.groups, combines ? 3 : limits::max());
    std::vector<int> positions(drawn.groups, -1);
    const device_buffer<TestType> best_out(std::vector<TestType>(drawn.groups, 3));
    const device_buffer<int> positions_out(std::vector(drawn.groups, combines ? -1 : 0));
    drawn.for_each_item([&](std::int64_t group, std::int64_t position) {
      const bool is_better =
          combines ? values[position] > best[group] : positions[group] < 0 || values[position] < best[group];
      if (!is_better) return;
      best[group] = values[position];
      positions[group] = static_cast<int>(position);
    });
    if (combines) {
      RUN(DeviceScatter::ArgMax, drawn.counted_indices(), in.data(), args::combine_into(best_out.data()),
          positions_out.data(), drawn.size, drawn.groups);
      drawn.require_skipped();
    } else {
      RUN(DeviceScatter::ArgMin, drawn.on_device.data(), in.data(), best_out.data(), positions_out.data(), drawn.size,
          drawn.groups);
    }
    require_only(best_out, best);
    require_only(positions_out, positions);
  });
}

TEST_CASE("Among a scatter's extremes a NaN wins, and -0 is less than +0", "[scatter]") {
  constexpr float nan = float_limits::quiet_NaN();
  constexpr float infinity = float_limits::infinity();
  const device_buffer<int> indices(std::vector{0, 0, 1, 1, 1, 2, 3});
  const device_buffer<float> values(std::vector{0.0F, -0.0F, 1.0F, -nan, 2.0F, infinity, -infinity});
  const device_buffer<float> out(5);
  RUN(DeviceScatter::Min, indices.data(), values.data(), out.data(), 7, 5);
  REQUIRE(bits_of(out.to_host()) == bits_of(std::vector{-0.0F, nan, infinity, -infinity, float_limits::max()}));
  RUN(DeviceScatter::Max, indices.data(), values.data(), out.data(), 7, 5);
  REQUIRE(bits_of(out.to_host()) == bits_of(std::vector{0.0F, nan, infinity, -infinity, float_limits::lowest()}));
}

TEST_CASE("A scatter with any operator keeps each group's order, for items and for rows", "[scatter]") {
  using item = std::uint32_t;
  for_each_draw([](draw& random) {
    const scatter_case<int> drawn(random, 1000, most_items / 4);
    const bool has_rows = random.chance(2);
    const auto width = static_cast<std::int64_t>(has_rows ? random.below(9) : 1);
    const bool combines = random.chance(2);
    CAPTURE(drawn.size, drawn.groups, has_rows, width, combines);
    const auto values = random.items<item>(drawn.capacity() * width);
    auto expected = random.items<item>(drawn.group_capacity() * width);
    const item initial = random.items<item>(1)[0];
    const device_buffer<item> in(values, random.shift());
    const device_buffer<item> out(expected, random.shift());
    const auto run = [&](auto output) {
      if (has_rows) {
        RUN(DeviceRowScatter::Reduce, drawn.counted_indices(), in.data(), output, drawn.deferred_size(), width,
            drawn.deferred_groups(), compose{}, initial);
      } else {
        RUN(DeviceScatter::Reduce, drawn.counted_indices(), in.data(), output, drawn.deferred_size(),
            drawn.deferred_groups(), compose{}, initial);
      }
    };
    if (combines) {
      run(args::combine_into(out.data()));
    } else {
      run(out.data());
      std::fill_n(expected.begin(), drawn.groups * width, initial);
    }
    drawn.for_each_item([&](std::int64_t group, std::int64_t position) {
      for (std::int64_t column = 0; column < width; ++column) {
        item& total = expected[group * width + column];
        total = compose{}(total, values[position * width + column]);
      }
    });
    require_only(out, expected);
    drawn.require_skipped();
  });
}

TEST_CASE("A sum of doubles depends only on its own group's items and their order", "[scatter]") {
  for_each_draw([](draw& random) {
    const scatter_case<int> drawn(random, 20, most_items / 2);
    const auto values = random.fractions<double>(drawn.capacity());
    std::vector<double> first_group;
    drawn.for_each_item([&](std::int64_t group, std::int64_t position) {
      if (group == 0) first_group.push_back(values[position]);
    });
    const device_buffer<double> in(values);
    const device_buffer<double> among_others(drawn.group_capacity());
    RUN(DeviceScatter::Sum, drawn.on_device.data(), in.data(), among_others.data(), drawn.size, drawn.groups);
    if (drawn.groups == 0) return;
    const auto size = static_cast<std::int64_t>(first_group.size());
    const device_buffer<int> zeros(std::vector<int>(size, 0));
    const device_buffer<double> own(first_group);
    const device_buffer<double> alone(1);
    RUN(DeviceScatter::Sum, zeros.data(), own.data(), alone.data(), size, std::int64_t{1});
    REQUIRE(among_others.front() == alone.front());
    REQUIRE(std::abs(alone.front() - std::accumulate(first_group.begin(), first_group.end(), 0.0)) < 1e-5);
  });
}

TEST_CASE("Rows of 16-bit floats are summed as floats, and rows have extremes", "[scatter]") {
  const device_buffer<int> indices(std::vector{1, 1, 1});
  const device_buffer<__half> halves(std::vector<__half>{2048.0F, 1.0F, 1.0F});
  const device_buffer<__half> sums(2);
  RUN(DeviceRowScatter::Sum, indices.data(), halves.data(), sums.data(), 3, 1, 2);
  REQUIRE(bits_of(sums.to_host()) == bits_of(std::vector{0.0F, 2050.0F}));

  const device_buffer<int> rows(std::vector{1, 9, 5, 2, 7, 8});
  const device_buffer<int> out(4);
  RUN(DeviceRowScatter::Min, indices.data(), rows.data(), out.data(), 3, 2, 2);
  require_only(out, {INT_MAX, INT_MAX, 1, 2});
  RUN(DeviceRowScatter::Max, indices.data(), rows.data(), out.data(), 3, 2, 2);
  require_only(out, {INT_MIN, INT_MIN, 7, 9});
}

TEST_CASE("Each column of a group's rows has its first extreme and that item's row", "[scatter]") {
  using item = std::int16_t;
  for_each_draw([](draw& random) {
    const scatter_case<int> drawn(random, 100, most_items / 8);
    const auto width = static_cast<std::int64_t>(random.chance(2) ? 8 : random.below(6));
    const bool combines = random.chance(2);
    CAPTURE(drawn.size, drawn.groups, width, combines);
    auto values = random.items<item>(drawn.capacity() * width);
    for (item& value : values) value %= 50;  // So that extremes tie.
    std::vector<item> best(drawn.group_capacity() * width, 40);
    std::vector<int> rows(best.size(), -2);
    const device_buffer<item> in(values, random.shift());
    const device_buffer<item> best_out(best);
    const device_buffer<int> rows_out(rows);
    if (combines) {
      RUN(DeviceRowScatter::ArgMax, drawn.on_device.data(), in.data(), args::combine_into(best_out.data()),
          rows_out.data(), drawn.size, width, drawn.groups);
    } else {
      RUN(DeviceRowScatter::ArgMin, drawn.on_device.data(), in.data(), best_out.data(), rows_out.data(), drawn.size,
          width, drawn.groups);
      std::fill_n(best.begin(), drawn.groups * width, INT16_MAX);
      std::fill_n(rows.begin(), drawn.groups * width, -1);
    }
    drawn.for_each_item([&](std::int64_t group, std::int64_t row) {
      for (std::int64_t column = 0; column < width; ++column) {
        const item value = values[row * width + column];
        const std::int64_t place = group * width + column;
        if (combines ? value <= best[place] : value >= best[place]) continue;
        best[place] = value;
        rows[place] = static_cast<int>(row);
      }
    });
    require_only(best_out, best);
    require_only(rows_out, rows);
  });
}

TEST_CASE("A weighted histogram sums the weights of the samples that are in its bins", "[scatter]") {
  const device_buffer<float> samples(std::vector<float>{0, 2.5, -1, 0.5, 3, float_limits::quiet_NaN(), 0.75});
  const device_buffer<float> weights(std::vector<float>{1e30F, 2, 4, 8, 16, 32, -1e30F});
  const device_buffer<float> histogram(3);
  planning sorting;
  sorting.thresholds.cached_limb_bytes = GENERATE(0, 1 << 20);
  RUN(DeviceWeightedHistogram::HistogramEven, samples.data(), weights.data(), histogram.data(), 4, 0.0F, 3.0F, 7,
      sorting);
  require_only(histogram, {8, 0, 2});

  const device_buffer<float> levels(std::vector<float>{-1, 0.5, 10});
  const device_buffer<int> whole_weights(std::vector{1, 2, 4, 8, 16, 32, 64});
  const device_buffer<int> totals(std::vector{1000, 2000});
  RUN(DeviceWeightedHistogram::HistogramRange, samples.data(), whole_weights.data(), args::combine_into(totals.data()),
      3, levels.data(), 7);
  require_only(totals, {1005, 2090});
}

TEST_CASE("A scatter refuses bad numbers of groups, levels and widths, and narrow positions", "[scatter]") {
  int* const ints = nullptr;
  float* const floats = nullptr;
  std::int8_t* const bytes = nullptr;
  require_launches(0, 0, [&] {
    for (const std::int64_t groups : {std::int64_t{-1}, std::int64_t{1} << 31, INT64_MAX}) {
      REQUIRE(DeviceScatter::Sum(ints, floats, floats, std::int64_t{1}, groups) == cudaErrorInvalidValue);
      REQUIRE(DeviceScatter::Max(ints, floats, floats, 1, groups) == cudaErrorInvalidValue);
      REQUIRE(cub_ext::DeviceRowScatter::Max(ints, ints, ints, 1, 1, groups) == cudaErrorInvalidValue);
    }
    REQUIRE(cub_ext::DeviceRowScatter::Max(ints, ints, ints, 1, -1, 1) == cudaErrorInvalidValue);
    REQUIRE(DeviceScatter::ArgMin(ints, bytes, bytes, bytes, 129, 1) == cudaErrorInvalidValue);
    REQUIRE(cub_ext::DeviceRowScatter::ArgMin(ints, bytes, bytes, bytes, 129, 1, 1) == cudaErrorInvalidValue);
    REQUIRE(cub_ext::DeviceWeightedHistogram::HistogramEven(floats, floats, floats, 1, 0.0F, 1.0F, 1) ==
            cudaErrorInvalidValue);
    REQUIRE(cub_ext::DeviceWeightedHistogram::HistogramEven(floats, floats, floats, 2, 1.0F, 1.0F, 1) ==
            cudaErrorInvalidValue);
  });
}

TEST_CASE("The storage of exact sums grows with the groups, by under 200 bytes each", "[scatter]") {
  int* const ints = nullptr;
  float* const floats = nullptr;
  const std::int64_t size = GENERATE(0, 100000, 1 << 26);
  std::size_t before = 0;
  for (std::int64_t groups = 0; groups <= INT32_MAX; groups += groups / 3 + 1) {
    CAPTURE(size, groups);
    std::size_t bytes = 0;
    REQUIRE_CUDA(DeviceScatter::Sum(nullptr, bytes, ints, floats, floats, size, groups));
    REQUIRE(bytes >= before);
    REQUIRE(bytes < static_cast<std::size_t>(200 * groups + 18 * size + (4 << 20)));
    before = bytes;
  }
}
