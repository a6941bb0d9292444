// Lengths of segments, and lists made of them.
#pragma once

#include <thrust/iterator/transform_iterator.h>

#include "inputs.cuh"

namespace bench {

struct one_length {
  int length;
  __device__ int operator()(std::int64_t /*index*/) const { return length; }
};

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

struct segment_list {
  /// Each segment is followed by `padding` unused items.
  template <class Length>
  segment_list(std::int64_t segments, Length length, int padding = 0)
      : count(static_cast<int>(segments)), padding(padding), lengths(segments + 1, length), offsets(segments + 1) {
    const auto padded = thrust::make_transform_iterator(lengths.data(), more_by{padding});
    CUB(DeviceScan::ExclusiveSum, padded, offsets.data(), count + 1)();
    check(cudaMemcpy(&items, offsets.data() + count, sizeof(int), cudaMemcpyDeviceToHost));
  }

  struct more_by {
    int step;
    __host__ __device__ int operator()(int length) const { return length + step; }
  };

  int count, padding, items = 0;
  buffer<int> lengths, offsets;
};

}  // namespace bench
