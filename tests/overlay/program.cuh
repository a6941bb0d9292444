// What the overlay's tests share. They are written for stock CCCL, and see from the launches whose kernels ran.
#pragma once

#include <vector>

#include "../support/launches.cuh"

namespace test {

/// Takes `call(storage, bytes)` through both of its phases, and waits. Returns how many of our kernels it launched.
template <class Call>
std::int64_t launches_of(Call call) {
  const std::int64_t before = launch_count();
  std::size_t bytes = 0;
  REQUIRE_CUDA(call(nullptr, bytes));
  const device_buffer<char> storage(bytes);
  REQUIRE_CUDA(call(storage.data(), bytes));
  REQUIRE_CUDA(cudaDeviceSynchronize());
  return launch_count() - before;
}

}  // namespace test

/// Makes a call whose first two arguments are left out.
#define LAUNCHES(function, ...) \
  test::launches_of([&](void* storage, std::size_t& bytes) { return function(storage, bytes, __VA_ARGS__); })
#define REQUIRE_OURS(function, ...) REQUIRE(LAUNCHES(function, __VA_ARGS__) > 0)
#define REQUIRE_STOCK(function, ...) REQUIRE(LAUNCHES(function, __VA_ARGS__) == 0)
