// DeviceTransform, DeviceAdjacentDifference, DeviceMemcpy and DeviceCopy.
#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>

#include <numeric>

#include <cub_ext/device/device_adjacent_difference.cuh>
#include <cub_ext/device/device_copy.cuh>
#include <cub_ext/device/device_memcpy.cuh>
#include <cub_ext/device/device_transform.cuh>

#include "support/draws.cuh"
#include "support/launches.cuh"

using namespace test;
namespace args = cub_ext::args;
using cub_ext::DeviceTransform;
using cuda::std::make_tuple;
using ints = std::vector<int>;

namespace {

struct sum_and_difference {
  __device__ cuda::std::tuple<int, int> operator()(std::int8_t a, int b) const { return {a + b, a - b}; }
};

struct swapped {
  __device__ cuda::std::tuple<int, int> operator()(int a, int b) const { return {b, a}; }
};

struct position_in {
  const int* first;
  __device__ int operator()(const int& item) const { return static_cast<int>(&item - first); }
};

struct tagged {
  std::int16_t tag, value;

  __device__ tagged& operator=(int given) {
    value = static_cast<std::int16_t>(given);
    return *this;
  }
};

struct next_number {
  int* counter;
  __device__ int operator()() const { return atomicAdd(counter, 1); }
};

/// Ranges of many lengths with gaps between them, each as its first item's position and its size.
struct ranges {
  explicit ranges(draw& random) : sizes(random.chance(3) ? random.below(3) : random.below(on_gpu ? 5000 : 400)) {
    const std::size_t longest = std::size_t{2} << random.below(9);
    for (int& size : sizes) {
      size = static_cast<int>(random.below(random.chance(90) ? 30000 : longest)) - 1;
      sources.push_back(random.below(100));
      targets.push_back(end + random.below(3));
      end = targets.back() + std::max(size, 0);
    }
  }

  ints sizes;
  std::vector<std::size_t> sources, targets;
  std::size_t end = 0;
};

template <class T>
std::vector<T*> pointers(T* first, const std::vector<std::size_t>& offsets) {
  std::vector<T*> made(offsets.size());
  std::transform(offsets.begin(), offsets.end(), made.begin(), [=](std::size_t offset) { return first + offset; });
  return made;
}

}  // namespace

TEMPLATE_TEST_CASE("A transform sees only real items, at any alignment, also in place", "[transform]", bytes_1, bytes_2,
                   bytes_4, bytes_12) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const std::size_t size = random.size<item>() / (on_gpu ? 1 : 8);
    const std::size_t used = random.chance(2) ? size : random.below(size + 1);
    const auto first = random.items<item>(size);
    const auto second = random.items<item>(size);
    const device_buffer a(first, random.shift()), b(second, random.shift());
    const device_buffer count(std::vector<std::size_t>{used});
    const witness witnessed;
    auto expected = first;
    std::transform(first.data(), first.data() + used, second.data(), expected.data(), compose{});
    RUN(DeviceTransform::Transform, make_tuple(a.data(), b.data()), a.data(),
        args::deferred(count.data(), args::bounds(0, static_cast<std::int64_t>(size))), compose{witnessed.get()});
    require_only(a, expected);
  });
}

TEMPLATE_TEST_CASE("A transform whose threads have several vectors each ends where its items do", "[transform]",
                   std::int8_t, int) {
  constexpr int blocks = 8 / sizeof(TestType) * (cub_ext::detail::for_each_small_size + 2048);
  const auto [size, in_shift, out_shift] =
      GENERATE_COPY(table<int, int, int>({{blocks - 1, 0, 0}, {blocks, 1, 0}, {blocks + 3, 1, 1}, {blocks + 9, 2, 3}}));
  std::vector<TestType> numbers(size);
  for (int index = 0; index < size; ++index) numbers[index] = static_cast<TestType>(index % 127);
  const device_buffer in(numbers, in_shift);
  const device_buffer<TestType> out(size + 1, out_shift);
  REQUIRE_CUDA(DeviceTransform::Transform(in.data(), out.data(), size, cuda::std::negate<>{}));
  std::transform(numbers.begin(), numbers.end(), numbers.begin(), std::negate<>{});
  require_only(out, numbers);
  REQUIRE_CUDA(DeviceTransform::Transform(thrust::counting_iterator<int>(0), out.data(), size, cuda::std::identity{}));
  for (int index = 0; index < size; ++index) numbers[index] = static_cast<TestType>(index);
  require_only(out, numbers);
}

TEST_CASE("A transform takes narrow arrays that each have their own alignment", "[transform]") {
  for_each_draw([](draw& random) {
    const std::size_t size = random.below(random.chance(2) ? 20 : 3000);
    const auto narrow = random.items<std::uint8_t>(size);
    const auto wide = random.items<std::uint32_t>(size);
    const device_buffer a(narrow, random.shift());
    const device_buffer b(ints(wide.begin(), wide.end()), random.shift());
    const device_buffer<int> low(size + 1, random.shift()), high(size + 1, random.shift());
    RUN(DeviceTransform::Transform, make_tuple(a.data(), b.data()), make_tuple(low.data(), high.data()), size,
        swapped{});
    require_only(low, b.to_host());
    require_only(high, ints(narrow.begin(), narrow.end()));
  });
}

TEST_CASE("A transform of counted numbers fills narrow arrays at any alignment", "[transform]") {
  for_each_draw([](draw& random) {
    const std::size_t size = random.below(random.chance(2) ? 20 : 3000);
    const auto items = random.items<std::uint8_t>(size);
    const device_buffer in(items, random.shift());
    const device_buffer<std::uint8_t> out(size + 1, random.shift());
    RUN(DeviceTransform::Transform, make_tuple(thrust::counting_iterator<std::int64_t>(7), in.data()), out.data(), size,
        cuda::std::plus<>{});
    auto expected = items;
    for (std::size_t index = 0; index < size; ++index) expected[index] += static_cast<std::uint8_t>(7 + index);
    require_only(out, expected);
  });
}

TEST_CASE("Transforms have several outputs or no inputs, skip items, and keep addresses", "[transform]") {
  const int size = GENERATE(0, 1, 1027);
  ints numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  const device_buffer in(numbers);
  const device_buffer<int> out(size + 1);
  const auto expect = [&](auto function) {
    ints expected(size);
    std::transform(numbers.begin(), numbers.end(), expected.begin(), function);
    require_only(out, expected);
  };
  const device_buffer<std::int8_t> narrow(size, 1);
  REQUIRE_CUDA(DeviceTransform::Fill(narrow.data(), size, -3));
  REQUIRE_CUDA(DeviceTransform::Transform(make_tuple(narrow.data(), in.data()), make_tuple(in.data(), out.data()), size,
                                          sum_and_difference{}));
  expect([](int index) { return -3 - index; });
  REQUIRE_CUDA(DeviceTransform::TransformIf(make_tuple(in.data(), thrust::counting_iterator<int>(9)), out.data(), size,
                                            cuda::std::less<>{}, cuda::std::plus<>{}));
  expect([](int index) { return 2 * index + 6; });
  REQUIRE_CUDA(DeviceTransform::TransformIf(in.data(), out.data(), size, cuda::std::logical_not<>{},
                                            cuda::std::negate<>{}, cudaStream_t{}));
  expect([](int index) { return index == 3 ? 0 : 2 * index + 6; });
  RUN(DeviceTransform::TransformStableArgumentAddresses,
      thrust::make_permutation_iterator(thrust::device_pointer_cast(in.data()), thrust::counting_iterator<int>(0)),
      out.data(), size, position_in{in.data()});
  require_only(out, numbers);

  const device_buffer counter(ints{0});
  REQUIRE_CUDA(DeviceTransform::Generate(in.data(), size, next_number{counter.data()}));
  ints drawn = in.to_host();
  std::sort(drawn.begin(), drawn.end());
  REQUIRE(drawn == numbers);
  REQUIRE(counter.front() == size);
}

TEMPLATE_TEST_CASE("Adjacent differences take the neighbour as it was, also in place", "[adjacent difference]", bytes_1,
                   bytes_2, bytes_4, bytes_200, bytes_400) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto items = random.items<item>(random.size<item>());
    const std::size_t size = items.size();
    const bool is_left = random.chance(2);
    auto expected = items;
    for (std::size_t index = is_left ? 1 : 0; index + (is_left ? 0 : 1) < size; ++index)
      expected[index] = compose{}(items[index], items[is_left ? index - 1 : index + 1]);
    const device_buffer in(items, random.shift());
    const device_buffer<item> out(size + 1, random.shift());
    const witness witnessed;
    const compose op{witnessed.get()};
    if (is_left) {
      RUN(DeviceAdjacentDifference::SubtractLeftCopy, in.data(), out.data(), size, op);
      RUN(DeviceAdjacentDifference::SubtractLeft, in.data(), size, op);
    } else {
      RUN(DeviceAdjacentDifference::SubtractRightCopy, in.data(), out.data(), size, op, nullptr);
      RUN(DeviceAdjacentDifference::SubtractRight, in.data(), size, op, nullptr);
    }
    require_only(out, expected);
    require_only(in, expected);
  });
}

TEST_CASE("Outputs are assigned to, so they keep what their assignment leaves", "[transform][adjacent difference]") {
  const device_buffer<tagged> out(std::vector<tagged>(3, {5, 0}));
  const device_buffer in(ints{4, 5, 6});
  REQUIRE_CUDA(DeviceTransform::Fill(out.data(), 3, 1));
  for (const tagged item : out.to_host()) REQUIRE((item.tag == 5 && item.value == 1));
  REQUIRE_CUDA(cub_ext::DeviceAdjacentDifference::SubtractRightCopy(in.data(), out.data(), 3));
  REQUIRE((out.front().tag == 5 && out.front().value == -1));
}

TEST_CASE("Differences have the operator's type, and so does the item without a neighbour", "[adjacent difference]") {
  const device_buffer in(std::vector<std::uint8_t>{200, 10, 255});
  const device_buffer<int> out(3);
  REQUIRE_CUDA(cub_ext::DeviceAdjacentDifference::SubtractLeftCopy(in.data(), out.data(), 3));
  require_only(out, {200, -190, 245});
  REQUIRE_CUDA(cub_ext::DeviceAdjacentDifference::SubtractLeftCopy(in.data(), out.data(), 3, cuda::std::greater<>{}));
  require_only(out, {1, 0, 1});
}

TEST_CASE("Batched copies move exactly their ranges, at any alignments", "[copy]") {
  for_each_draw([](draw& random) {
    const ranges all(random);
    const auto items = random.items<std::uint8_t>(30100);
    std::vector<std::uint8_t> expected(all.end, garbage);
    for (std::size_t range = 0; range < all.sizes.size(); ++range)
      std::copy_n(items.data() + all.sources[range], all.sizes[range], expected.data() + all.targets[range]);
    const device_buffer in(items);
    const device_buffer<std::uint8_t> out(all.end);
    const device_buffer inputs(pointers(in.data(), all.sources)), outputs(pointers(out.data(), all.targets));
    const device_buffer sizes(all.sizes);
    RUN(DeviceMemcpy::Batched, reinterpret_cast<const void* const*>(inputs.data()),
        reinterpret_cast<void**>(outputs.data()), sizes.data(), sizes.size());
    require_only(out, expected);

    const device_buffer wide(ints(all.end, garbage));
    const device_buffer wide_outputs(pointers(wide.data(), all.targets));
    RUN(DeviceCopy::Batched, inputs.data(), wide_outputs.data(), sizes.data(), sizes.size());
    require_only(wide, ints(expected.begin(), expected.end()));

    const device_buffer again(ints(all.end, garbage));
    const device_buffer last_outputs(pointers(again.data(), all.targets));
    RUN(DeviceCopy::Batched, wide_outputs.data(), last_outputs.data(), sizes.data(), sizes.size());
    require_only(again, ints(expected.begin(), expected.end()));
  });
}

TEST_CASE("An mdspan is copied to any layout, and only to the same extents", "[copy]") {
  using extents = cuda::std::dextents<int, 2>;
  using by_rows = cuda::std::mdspan<int, extents>;
  const device_buffer in(ints{1, 2, 3, 4, 5, 6});
  const device_buffer<int> out(7);
  REQUIRE(cub_ext::DeviceCopy::Copy(by_rows(in.data(), 2, 3), by_rows(out.data(), 3, 2)) == cudaErrorInvalidValue);
  require_only(out, {});
  RUN(DeviceCopy::Copy, by_rows(in.data(), 2, 3), by_rows(out.data(), 2, 3));
  require_only(out, in.to_host());
  RUN(DeviceCopy::Copy, by_rows(in.data(), 2, 3),
      cuda::std::mdspan<int, extents, cuda::std::layout_left>(out.data(), 2, 3));
  require_only(out, {1, 4, 2, 5, 3, 6});
}

TEST_CASE("Negative sizes are refused before any launch", "[transform][adjacent difference][copy]") {
  int* const items = nullptr;
  int** const lists = nullptr;
  require_launches(0, 0, [&] {
    REQUIRE(DeviceTransform::Fill(items, -1, 0) == cudaErrorInvalidValue);
    REQUIRE(cub_ext::DeviceAdjacentDifference::SubtractRight(items, -1) == cudaErrorInvalidValue);
    REQUIRE(cub_ext::DeviceCopy::Batched(lists, lists, items, SIZE_MAX) == cudaErrorInvalidValue);
  });
}
