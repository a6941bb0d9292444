// Counts the kernels that the library launches.
#pragma once

#include "harness.cuh"

namespace test {

#ifdef __CUDACC__
std::int64_t& launch_count();  // In launch_count.cpp.
#else
using simulator::launch_count;
#endif

/// Runs `call`, which must launch from `least` to `most` kernels. Those of stock Thrust do not count.
template <class Call>
void require_launches(int least, int most, Call call) {
  const std::int64_t before = launch_count();
  call();
  REQUIRE(launch_count() - before >= least);
  REQUIRE(launch_count() - before <= most);
}

}  // namespace test
