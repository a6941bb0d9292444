// What becomes of an index that is out of range.
#pragma once

#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

#include <cstdio>

#include <cub_ext/device/device_scatter.cuh>

#include "arrays.hpp"

namespace cub_ext_python {

/// Fails the stream, as PyTorch's kernels do.
CUB_EXT_HOST_DEVICE void fail_for_an_index() {
#if defined(__CUDA_ARCH__)
  __assert_fail("index out of bounds", __FILE__, __LINE__, "cub_ext");
#elif defined(CUB_EXT_SIMULATOR)
  simulator::trap();
#endif
}

/// Gets the number of skipped indices.
struct checking_skipped {
  bool is_strict;

  CUB_EXT_HOST_DEVICE std::int64_t operator()(std::int64_t skipped) const {
    if (is_strict && skipped != 0) fail_for_an_index();
    return skipped;
  }
};

inline auto checked_indices(const std::int64_t* indices, bool is_strict) {
  const auto check = thrust::make_transform_output_iterator(thrust::discard_iterator<>(), checking_skipped{is_strict});
  return cub_ext::args::count_skipped(indices, check);
}

}  // namespace cub_ext_python
