// Scatters of more than 2^32 items, and of as many groups as make an exact sum sort.
#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_scatter.cuh>

#include "support/big_sum.cuh"
#include "support/draws.cuh"

using namespace test;
using cub_ext::detail::computed;

namespace {

constexpr std::int64_t past_32_bits = (std::int64_t{1} << 32) + 54321;

/// It has the greatest amount that a limb can get, so the limb wraps around every 2^25 items.
constexpr float heavy = 0x1.fffffep0F;

struct position_modulo {
  std::int64_t groups;

  __device__ int operator()(std::int64_t position) const { return static_cast<int>(position % groups); }
};

/// The last item is the greatest.
struct heavy_then_last {
  std::int64_t size;

  __device__ float operator()(std::int64_t position) const { return position == size - 1 ? 1e6F : heavy; }
};

float sum_of(std::int64_t items, bool has_last) {
  big_sum sum;
  sum.add(heavy, has_last ? items - 1 : items);
  if (has_last) sum.add(1e6F);
  return sum.rounded(binary32);
}

}  // namespace

TEST_CASE("Billions of items in one group are summed exactly, counted and searched", "[scatter][large]") {
  const computed<int, position_modulo> indices{{1}};
  const computed<float, heavy_then_last> values{{past_32_bits}};
  const device_buffer<float> out(1);
  const device_buffer<std::int64_t> number(1);
  RUN(DeviceReduce::ExactSum, values, out.data(), past_32_bits);
  require_only(out, {sum_of(past_32_bits, true)});
  RUN(DeviceScatter::ArgMax, indices, values, out.data(), number.data(), past_32_bits, 1);
  require_only(out, {1e6F});
  require_only(number, {past_32_bits - 1});
  RUN(DeviceScatter::Count, indices, number.data(), past_32_bits, 1);
  require_only(number, {past_32_bits});
}

TEST_CASE("Exact sums of few and of many groups serve more than 2^32 items", "[scatter][large]") {
  const std::int64_t groups = GENERATE(3, 5000000);
  const computed<int, position_modulo> indices{{groups}};
  const computed<float, heavy_then_last> values{{past_32_bits}};
  const device_buffer<float> out(groups);
  std::size_t bytes = 0;
  REQUIRE_CUDA(cub_ext::DeviceScatter::Sum(nullptr, bytes, indices, values, out.data(), past_32_bits, groups));
  if (!has_free_bytes(bytes + (1 << 30))) SKIP("The GPU has too little memory");
  void* storage = nullptr;
  REQUIRE_CUDA(cudaMalloc(&storage, bytes));
  REQUIRE_CUDA(cub_ext::DeviceScatter::Sum(storage, bytes, indices, values, out.data(), past_32_bits, groups));
  REQUIRE_CUDA(cudaDeviceSynchronize());
  REQUIRE_CUDA(cudaFree(storage));

  const std::int64_t fewest = past_32_bits / groups;
  const std::int64_t last_group = (past_32_bits - 1) % groups;
  std::vector<float> expected(groups, sum_of(fewest, false));
  std::fill_n(expected.begin(), last_group, sum_of(fewest + 1, false));
  expected[last_group] = sum_of((past_32_bits - 1) / groups + 1, true);
  require_only(out, expected);
}
