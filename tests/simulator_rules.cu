// The seam's steps behave the same on the simulator and on a GPU.
#include <deque>
#include <numeric>

#include <cub_ext/warp/warp_steps.cuh>

#include "support/streams.cuh"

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

TEST_CASE("Shuffles, barriers and shared memory carry a block scan", "[simulator]") {
  std::vector<int> expected(640);
  std::iota(expected.begin(), expected.end(), 1);
  test::for_each_schedule([&] {
    const test::device_buffer<int> out(expected.size());
    test::run_kernel(count_up, 10, 64, out.data());
    REQUIRE(out.to_host() == expected);
  });
}

#ifndef __CUDACC__
namespace {

using cub_ext::detail::word_pair;

/// Each block raises its flag, and waits for that of the block `distance` further on.
__global__ void wait_for_neighbour(word_pair* flags, int distance) {
  cub_ext::detail::store_relaxed(flags + blockIdx.x, {1, 1});
  const unsigned other = blockIdx.x + distance;
  while (other < gridDim.x && cub_ext::detail::load_relaxed(flags + other).first != 1) cub_ext::detail::pause_polling();
}

/// Runs a grid on each of `count` streams of rising priority.
cudaError_t run_together(int count, int blocks, int distance) {
  const test::device_buffer<word_pair> flags(count * blocks);
  std::deque<test::own_stream> streams;
  for (int index = 0; index < count; ++index) {
    REQUIRE_CUDA(cub_ext::detail::launch(wait_for_neighbour, {blocks, 1, 0, streams.emplace_back(index)},
                                         flags.data() + index * blocks, distance));
  }
  return cudaDeviceSynchronize();
}

}  // namespace

TEST_CASE("The simulator shows a kernel that needs two resident blocks, or needs them to start in order",
          "[simulator]") {
  simulator::schedule& plan = simulator::current_schedule() = {};
  plan.resident_blocks = 1;
  CHECK(run_together(1, 2, 1) == cudaErrorLaunchFailure);
  CHECK(run_together(1, 20, -1) == cudaSuccess);
  plan.starts_in_order = false;
  CHECK(run_together(1, 20, -1) == cudaErrorLaunchFailure);
  plan = {};
  plan.resident_blocks = 3;
  CHECK(run_together(2, 2, 1) == cudaSuccess);
  CHECK(run_together(3, 2, 1) == cudaErrorLaunchFailure);
  plan = {};
}
#endif

TEST_CASE("Launches overlap only in code that was compiled for Hopper, whatever it was linked for", "[simulator]") {
  using cub_ext::detail::is_hopper_code;
  CHECK(is_hopper_code(90, {800, 900}));
  CHECK(is_hopper_code(120, {900}));
  CHECK_FALSE(is_hopper_code(80, {800, 900}));
  CHECK_FALSE(is_hopper_code(90, {800}));
  CHECK_FALSE(is_hopper_code(90, {800, 1000}));
}
