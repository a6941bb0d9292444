// Lengths of segments.
#pragma once

#include "inputs.cuh"

namespace bench {

/// From 1 to `2 * mean - 1`.
struct around {
  std::uint64_t mean;
  __device__ int operator()(std::int64_t index) const { return 1 + uniform<int>{2 * mean - 1}(index); }
};

/// Lengths from 1 to about a million, of which those above x have a share of 1 / x.
struct power_law {
  __device__ int operator()(std::int64_t index) const { return (1 << 20) / (1 + uniform<int>{1 << 20}(index)); }
};

/// One segment in a hundred has items.
struct mostly_empty {
  around length;
  __device__ int operator()(std::int64_t index) const { return one_in<int>{100}(~index) * length(index); }
};

}  // namespace bench
