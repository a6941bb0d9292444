// Calls along an axis, and on segments of rows, with more than 2^32 items.
#include <thrust/iterator/counting_iterator.h>

#include <cub_ext/device/device_axis_reduce.cuh>
#include <cub_ext/device/device_axis_scan.cuh>
#include <cub_ext/device/device_segmented_row_reduce.cuh>

#include "support/draws.cuh"

using namespace test;
using cub_ext::AxisShape;

namespace {

constexpr std::int64_t past_32_bits = (std::int64_t{1} << 32) + 54321;

/// The sum of the positions of `count` items, `step` apart, that begin at `first`. It wraps around.
__host__ __device__ std::uint64_t sum_of_positions(std::uint64_t first, std::uint64_t count, std::uint64_t step) {
  const std::uint64_t pairs = count % 2 == 0 ? count / 2 * (count - 1) : (count - 1) / 2 * count;
  return first * count + step * pairs;
}

/// What an inclusive sum of positions gives at `place`.
__host__ __device__ std::uint64_t scanned_at(const AxisShape& shape, std::int64_t place) {
  const std::int64_t rank = place / shape.inner % shape.length;
  return sum_of_positions(place - rank * shape.inner, rank + 1, shape.inner);
}

/// Counts the wrong results, and every 1,024th write.
struct check_write {
  AxisShape shape;
  bool is_reduced;
  unsigned long long* counts;

  __device__ void operator()(std::int64_t index, std::uint64_t found) const {
    const std::int64_t line_end = ((index / shape.inner + 1) * shape.length - 1) * shape.inner + index % shape.inner;
    if (found != scanned_at(shape, is_reduced ? line_end : index)) atomicAdd(counts, 1);
    if (index % 1024 == 0) atomicAdd(counts + 1, 1);
  }
};

__global__ void number_bytes(std::uint8_t* items, std::int64_t size) {
  for (std::int64_t place = blockIdx.x * blockDim.x + threadIdx.x; place < size; place += gridDim.x * blockDim.x)
    items[place] = static_cast<std::uint8_t>(place);
}

__global__ void count_wrong_bytes(const std::uint8_t* items, AxisShape shape, unsigned long long* wrong) {
  const std::int64_t size = shape.outer * shape.length * shape.inner;
  for (std::int64_t place = blockIdx.x * blockDim.x + threadIdx.x; place < size; place += gridDim.x * blockDim.x) {
    if (items[place] != static_cast<std::uint8_t>(scanned_at(shape, place))) atomicAdd(wrong, 1);
  }
}

using counts = std::vector<unsigned long long>;

}  // namespace

TEST_CASE("Any of the three sizes along an axis may pass 2^32", "[large]") {
  const AxisShape shape = GENERATE(AxisShape{past_32_bits, 1, 1}, AxisShape{1, past_32_bits, 1},
                                   AxisShape{1, 2, past_32_bits}, AxisShape{3, 1500001, 1001});
  const bool is_reduced = GENERATE(true, false);
  CAPTURE(shape.outer, shape.length, shape.inner, is_reduced);
  const thrust::counting_iterator<std::uint64_t> positions(0);
  const device_buffer<unsigned long long> found{counts(2)};
  const write_only<check_write> out{{shape, is_reduced, found.data()}};
  if (is_reduced) {
    REQUIRE_CUDA(cub_ext::DeviceAxisReduce::Reduce(positions, out, shape, own_sum{}, std::uint64_t{0}));
  } else {
    REQUIRE_CUDA(cub_ext::DeviceAxisScan::InclusiveSum(positions, out, shape));
  }
  const std::uint64_t results = shape.outer * shape.inner * (is_reduced ? 1 : shape.length);
  REQUIRE(found.to_host() == counts{0, (results + 1023) / 1024});
}

TEST_CASE("A scan along an axis takes more than 2^32 bytes in place", "[large]") {
  const AxisShape shape{2, 2200001, 1004};
  const std::int64_t size = shape.outer * shape.length * shape.inner;
  if (!has_free_bytes(2 * size)) SKIP("This GPU has too little memory.");
  const device_buffer<std::uint8_t> items(size);
  const device_buffer<unsigned long long> wrong{counts(1)};
  run_kernel(number_bytes, 2048, 256, items.data(), size);
  REQUIRE_CUDA(cub_ext::DeviceAxisScan::InclusiveSum(items.data(), items.data(), shape));
  run_kernel(count_wrong_bytes, 2048, 256, items.data(), shape, wrong.data());
  REQUIRE(wrong.front() == 0);
}

TEST_CASE("A segment may have more than 2^32 rows", "[large]") {
  constexpr std::int64_t width = 2;
  const std::vector<std::int64_t> bounds{3, 1000, past_32_bits, past_32_bits + 200};
  const device_buffer<std::int64_t> offsets(bounds);
  const device_buffer<std::uint64_t> sums(3 * width);
  const thrust::counting_iterator<std::uint64_t> positions(0);
  REQUIRE_CUDA(cub_ext::DeviceSegmentedRowReduce::Sum(positions, sums.data(), bounds.back(), width, 3, offsets.data()));
  std::vector<std::uint64_t> expected(sums.size());
  for (std::size_t place = 0; place < expected.size(); ++place) {
    const std::int64_t begin = bounds[place / width];
    expected[place] = sum_of_positions(begin * width + place % width, bounds[place / width + 1] - begin, width);
  }
  require_only(sums, expected);
}
