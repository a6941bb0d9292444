// Functions that could tell an item from its copy get the item itself, and iterators are read as stock reads them.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

#include <cmath>

#include <cub_ext/cub_ext.cuh>

#include "support/sorts.cuh"

using namespace test;

namespace {

/// Finds an item's row from its address. A copy's row is -1.
template <class T>
struct row_of {
  const T* base;
  std::size_t size;

  __host__ __device__ std::int64_t operator()(const T& item) const {
    const std::uintptr_t row =
        (reinterpret_cast<std::uintptr_t>(&item) - reinterpret_cast<std::uintptr_t>(base)) / sizeof(T);
    return row < size ? static_cast<std::int64_t>(row) : -1;
  }
};

template <class T>
struct is_in_row {
  row_of<T> row;
  std::int64_t wanted;

  __host__ __device__ bool operator()(const T& item) const { return row(item) == wanted; }
};

/// Orders items and needles by their rows alone. Needles count from the back.
struct by_rows {
  row_of<int> item_row;
  row_of<short> needle_row;

  __host__ __device__ bool operator()(const int& item, const short& needle) const {
    return item_row(item) < static_cast<std::int64_t>(needle_row.size) - needle_row(needle);
  }
};

/// A stretch of rows. Two join only if the second begins where the first ends.
template <int Padding>
struct stretch {
  std::int64_t begin, end;
  std::int64_t padding[Padding] = {};
};

template <class T, class Stretch>
struct stretch_of {
  row_of<T> row;

  __host__ __device__ Stretch operator()(const T& item) const { return {row(item), row(item) + 1}; }
};

struct join_stretches {
  template <class Stretch>
  __host__ __device__ Stretch operator()(const Stretch& a, const Stretch& b) const {
    return {a.end == b.begin ? a.begin : -1, a.end == b.begin ? b.end : -1};
  }
};

/// Adds a zip's first column to its second, and returns the sum.
struct add_to_second {
  template <class Row>
  __host__ __device__ int operator()(Row row) const {
    return thrust::get<1>(row) += thrust::get<0>(row);
  }
};

struct always {
  template <class Row>
  __host__ __device__ bool operator()(const Row& /*row*/) const {
    return true;
  }
};

struct is_negative_sum {
  template <class Row>
  __host__ __device__ bool operator()(Row row) const {
    return add_to_second{}(row) < 0;
  }
};

struct halve_by_value {
  __host__ __device__ double operator()(float item) const { return item * 0.5F; }
};

struct halve_by_reference {
  __host__ __device__ double operator()(const float& item) const { return item * 0.5F; }
};

struct next_random {
  std::uint32_t* states;

  __host__ __device__ std::uint32_t operator()(std::int64_t index) const {
    return states[index] = states[index] * 1664525U + 1013904223U;
  }
};

struct own_less {
  template <class T>
  __host__ __device__ bool operator()(T a, T b) const {
    return a < b;
  }
};

}  // namespace

TEMPLATE_TEST_CASE("Reductions and FindIf give a function each item at its own address", "[originals]", char, float) {
  for_each_draw([](draw& random) {
    const device_buffer<TestType> items(std::vector<TestType>(random.size<TestType>()), random.shift());
    const auto size = static_cast<std::int64_t>(items.size());
    const row_of<TestType> row{items.data(), items.size()};
    const device_buffer<std::int64_t> number(1);
    RUN(DeviceReduce::TransformReduce, items.data(), number.data(), size, cuda::std::plus<>{}, row, std::int64_t{0});
    REQUIRE(number.front() == size * (size - 1) / 2);

    const auto wanted = static_cast<std::int64_t>(random.below(items.size() + 1));
    RUN(DeviceFind::FindIf, items.data(), number.data(), is_in_row<TestType>{row, wanted}, size);
    REQUIRE(number.front() == wanted);

    const auto require_in_order = [&](auto none) {
      using result = decltype(none);
      const device_buffer<result> whole(1);
      RUN(DeviceReduce::TransformReduce, items.data(), whole.data(), size, join_stretches{},
          stretch_of<TestType, result>{row}, none);
      REQUIRE(whole.front().begin == 0);
      REQUIRE(whole.front().end == size);
    };
    require_in_order(stretch<1>{0, 0});
    require_in_order(stretch<14>{0, 0});
  });
}

TEST_CASE("A reduction has the same bits whether its transform takes items by value or by reference", "[originals]") {
  for_each_draw([](draw& random) {
    const device_buffer<float> items(random.fractions<float>(random.size<float>()), random.shift());
    const device_buffer<double> sums(2);
    const auto require_same_sums = [&](auto op) {
      RUN(DeviceReduce::TransformReduce, items.data(), sums.data(), items.size(), op, halve_by_value{}, 0.0);
      RUN(DeviceReduce::TransformReduce, items.data(), sums.data() + 1, items.size(), op, halve_by_reference{}, 0.0);
      REQUIRE(sums.to_host()[0] == sums.to_host()[1]);
    };
    require_same_sums(own_sum{});
    require_same_sums(cuda::std::plus<>{});
  });
}

TEST_CASE("A search gives its comparator items and needles at their own addresses", "[originals]") {
  const std::size_t count = GENERATE(1000, cub_ext::detail::least_guided_needles + 1000);
  const device_buffer<int> items(std::vector<int>(300000, 0));
  const device_buffer<short> needles(std::vector<short>(count, 0));
  const device_buffer<int> bounds(count);
  RUN(DeviceFind::LowerBound, items.data(), items.size(), needles.data(), count, bounds.data(),
      by_rows{{items.data(), items.size()}, {needles.data(), count}});
  std::vector<int> expected(count);
  for (std::size_t index = 0; index < count; ++index)
    expected[index] = static_cast<int>(std::min(count - index, items.size()));
  require_only(bounds, expected);
}

TEST_CASE("Functions write through a zip's references", "[originals]") {
  for_each_draw([](draw& random) {
    const auto size = static_cast<int>(random.size<std::uint64_t>());
    const device_buffer<int> ones(std::vector<int>(size, 1));
    const device_buffer<int> calls(std::vector<int>(size, 0));
    const device_buffer<int> out(size + 1);
    const auto rows = thrust::make_zip_iterator(ones.data(), calls.data());
    RUN(DeviceFor::ForEachCopyN, rows, size, add_to_second{});
    RUN(DeviceTransform::Transform, rows, out.data(), size, add_to_second{});
    require_only(out, std::vector<int>(size, 2));
    RUN(DeviceTransform::TransformIf, rows, out.data(), size, always{}, add_to_second{});
    RUN(DeviceReduce::TransformReduce, rows, out.data(), size, cuda::std::plus<>{}, add_to_second{}, 0);
    REQUIRE(out.front() == 4 * size);
    RUN(DeviceReduce::TransformReduce, rows, out.data(), size, own_sum{}, add_to_second{}, 0);
    REQUIRE(out.front() == 5 * size);
    RUN(DeviceFind::FindIf, rows, out.data(), is_negative_sum{}, size);
    require_only(calls, std::vector<int>(size, 6));
  });
}

TEST_CASE("A sort reads each key of an iterator once, so the iterator may draw them", "[originals]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    std::vector<std::uint32_t> states = random.items<std::uint32_t>(sort_size(random, 4));
    const device_buffer<std::uint32_t> generators(states);
    const device_buffer<std::uint32_t> keys(states.size());
    const auto drawn =
        thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0), next_random{generators.data()});
    RUN(DeviceMergeSort::SortKeysCopy, drawn, keys.data(), states.size(), own_less{}, plan);
    for (std::size_t index = 0; index < states.size(); ++index)
      next_random{states.data()}(static_cast<std::int64_t>(index));
    require_only(generators, states);
    std::sort(states.begin(), states.end());
    require_only(keys, states);
  });
}

TEST_CASE("Bounds among numbers that NaNs precede or follow are right wherever a bisection's are", "[originals]") {
  const std::size_t size = GENERATE(3000, 300000);  // Needles bisect the first in step, and the second by an index.
  const std::size_t count = cub_ext::detail::least_guided_needles + 1000;
  const std::size_t numbers = size * 8 / 10;
  draw random(1);
  std::vector<float> items(size + size - numbers, NAN);  // A range has the NaNs on one side.
  std::iota(items.begin() + static_cast<std::ptrdiff_t>(size - numbers),
            items.begin() + static_cast<std::ptrdiff_t>(size), 0.0F);
  std::vector<float> needles(count);
  const std::size_t least_needle = numbers / 10;
  for (float& needle : needles) needle = static_cast<float>(least_needle + random.below(numbers * 8 / 10));
  const device_buffer<float> range(items);
  const device_buffer<float> values(needles);
  const device_buffer<int> lower(count);
  const device_buffer<int> upper(count);
  const auto require_bounds = [&](const device_buffer<int>& found, std::size_t offset) {
    std::vector<int> expected;
    expected.reserve(count);
    for (const float needle : needles) expected.push_back(static_cast<int>(needle) + static_cast<int>(offset));
    require_only(found, expected);
  };

  const float* const before_nans = range.data() + (size - numbers);
  RUN(DeviceFind::UpperBound, before_nans, size, values.data(), count, upper.data(), own_less{});
  require_bounds(upper, 1);
  RUN(DeviceFind::LowerBound, range.data(), size, values.data(), count, lower.data(), cuda::std::less<>{});
  require_bounds(lower, size - numbers);
  RUN(DeviceFind::EqualRange, before_nans, size, values.data(), count, lower.data(), upper.data(), cuda::std::less<>{});
  require_bounds(lower, 0);
  require_bounds(upper, 1);
}
