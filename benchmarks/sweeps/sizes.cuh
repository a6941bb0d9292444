// The sizes and the form of a row that the sweeps of everything but sorts share.
#pragma once

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "../support/columns.cuh"

namespace bench {

inline constexpr int swept_sizes[] = {100,    500,     4000,    12000,    100000,   300000,
                                      600000, 1048576, 3000000, 10000000, 30000000, 100000000};

/// Calls `rows(size)` for each swept size up to `most`.
template <class Rows>
void for_each_size(Rows rows, int most = INT_MAX) {
  for (const int size : swept_sizes) {
    if (size <= most) rows(size);
  }
}

/// Times one input, without the copy that would give it a floor.
inline void sweep(const std::string& name, std::int64_t size, const call& ours, const call& peer,
                  std::vector<output> outputs) {
  measure({name + "/" + std::to_string(size), ours, peer, std::move(outputs), exactly(0), timing::compute});
}

/// Between 0 and 1.
__device__ inline double random_fraction(std::uint64_t index) {
  return (static_cast<double>(random_bits(index) >> 11) + 0.5) * 0x1p-53;
}

/// From 1 to `most`, with a probability that falls as the rank rises.
__device__ inline std::int64_t zipf_rank(std::uint64_t index, double most) {
  return static_cast<std::int64_t>(pow(most, random_fraction(index)));
}

}  // namespace bench
