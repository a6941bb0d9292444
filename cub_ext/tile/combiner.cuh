// A problem's `combine`, as the operator that the steps of warps take.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Problem>
CUB_EXT_DEVICE auto combiner(Problem& problem) {
  using aggregate = typename Problem::aggregate;
  return [&problem](const aggregate& earlier, const aggregate& later) { return problem.combine(earlier, later); };
}

CUB_EXT_DETAIL_END
