// A weighted histogram is a scattered sum, whose indices are the samples' bins.
#pragma once

#include <cub_ext/agent/scatter/bins.cuh>
#include <cub_ext/dispatch/histogram.cuh>
#include <cub_ext/dispatch/scatter.cuh>

CUB_EXT_DETAIL_BEGIN

/// `levels` are the lower and the upper one, or a pointer to all.
template <class Samples, class Weights, class Out, class Size, class... Levels>
cudaError_t weighted_histogram(call_context call, Samples samples, Weights weights, Out out, Size num_samples,
                               int num_levels, Levels... levels) {
  if (num_levels < 2) return cudaErrorInvalidValue;
  auto bins = detail::bins_of<value_of<Samples>>(num_levels - 1, levels...);
  if (bins.count == 0) return cudaErrorInvalidValue;
  const sample_bins<decltype(detail::unwrap(samples)), decltype(bins)> found{{detail::unwrap_input(samples), bins}};
  return detail::scatter_sum(call, detail::indices_of(found, num_samples, num_levels - 1), weights, out);
}

CUB_EXT_DETAIL_END
