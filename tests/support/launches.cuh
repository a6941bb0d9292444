// Counts the kernels that the library launches. Only the simulator can.
#pragma once

#include "harness.cuh"

namespace test {

/// Runs `call`. On the simulator it must launch from `least` to `most` kernels; stock Thrust launches none there.
template <class Call>
void require_launches([[maybe_unused]] int least, [[maybe_unused]] int most, Call call) {
#ifdef __CUDACC__
  call();
#else
  const std::int64_t before = simulator::launch_count();
  call();
  REQUIRE(simulator::launch_count() - before >= least);
  REQUIRE(simulator::launch_count() - before <= most);
#endif
}

}  // namespace test
