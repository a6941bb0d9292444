// The seam's steps behave the same on the simulator and on a GPU.
#include <numeric>

#include <cub_ext/block/warp_steps.cuh>

#include "support/harness.cuh"

namespace {

__global__ void count_up(int* out) {
  const int thread = static_cast<int>(threadIdx.x);
  const int lane = thread % 32;
  auto& totals = cub_ext::detail::static_shared<int[2]>();
  const int sum = cub_ext::detail::warp_inclusive_scan(1, [](int a, int b) { return a + b; }, lane);
  if (lane == 31) totals[thread / 32] = sum;
  __syncthreads();
  out[blockIdx.x * 64 + thread] = static_cast<int>(blockIdx.x) * 64 + sum + (thread >= 32 ? totals[0] : 0);
}

}  // namespace

TEST_CASE("Shuffles, barriers and shared memory carry a block scan", "[seam]") {
  std::vector<int> expected(640);
  std::iota(expected.begin(), expected.end(), 1);
  test::for_each_schedule([&] {
    const test::device_buffer<int> out(expected.size());
    test::run_kernel(count_up, 10, 64, out.data());
    REQUIRE(out.to_host() == expected);
  });
}
