// The indices of a weighted histogram.
#pragma once

#include <cub_ext/agent/histogram/bins.cuh>
#include <cub_ext/core/computed.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Samples, class Bins>
struct bin_at {
  Samples samples;
  Bins bins;

  CUB_EXT_DEVICE unsigned operator()(std::int64_t position) {
    const value_of<Samples> sample = samples[position];
    return bins(sample);
  }
};

/// Each sample's bin, or a number past them all.
template <class Samples, class Bins>
using sample_bins = computed<unsigned, bin_at<Samples, Bins>>;

CUB_EXT_DETAIL_END
