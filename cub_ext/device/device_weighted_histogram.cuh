#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/scatter.cuh>
#include <cub_ext/dispatch/weighted_histogram.cuh>

namespace cub_ext {

/// Histograms in which each sample adds its own weight. The bins are those of `DeviceHistogram`. Sums of `float` and
/// of 16-bit floats are exact, and rounded once.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::HistogramEven<Arguments...>` and its siblings say whether a call
/// takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<float> samples{0.5F, 2.5F, 0.25F, 9}, weights{1, 2, 4, 8}, histogram(3);
/// const cudaError_t status = cub_ext::DeviceWeightedHistogram::HistogramEven(samples.begin(), weights.begin(),
///                                                                            histogram.begin(), 4, 0.0F, 3.0F, 4);
/// // Now `histogram` is 5 0 2.
/// ```
struct DeviceWeightedHistogram {
  /// Writes the sum of the weights in each of some bins of equal width, as `DeviceScatter::Sum` adds them.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples, which are numbers of up to 64 bits. One that is in no bin is skipped.
  /// @param d_weights Each sample's weight.
  /// @param d_histogram Gets a sum for each bin. With `args::combine_into(d_histogram)`, a bin starts from what it
  ///   holds.
  /// @param num_levels One more than there are bins.
  /// @param lower_level The least sample of the first bin.
  /// @param upper_level Where the last bin ends. It is in no bin itself.
  /// @param num_samples How many samples there are: an integer, or `args::deferred` with bounds.
  /// @note The histogram overlaps no input.
  /// @return `cudaErrorInvalidValue` if `num_samples` is negative or over 2^40, or the levels enclose no bin. Otherwise
  ///   the status of the launches.
  template <class SampleIt, class WeightIt, class OutputIt, class Level, class Size,
            detail::if_size<Size, WeightIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t HistogramEven(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                   SampleIt d_samples, WeightIt d_weights, OutputIt d_histogram,
                                                   int num_levels, Level lower_level, Level upper_level,
                                                   Size num_samples, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::binned_samples<SampleIt, Level>,
                                        detail::needs::group_sum<WeightIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceWeightedHistogram::HistogramEven", num_samples);
      return detail::weighted_histogram(call, d_samples, d_weights, d_histogram, num_samples, num_levels, lower_level,
                                        upper_level);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the sum of the weights in each bin between given levels, as `DeviceScatter::Sum` adds them.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples, which are numbers of up to 64 bits. One that is in no bin is skipped.
  /// @param d_weights Each sample's weight.
  /// @param d_histogram Gets a sum for each bin. With `args::combine_into(d_histogram)`, a bin starts from what it
  ///   holds.
  /// @param num_levels One more than there are bins.
  /// @param d_levels The ascending levels, on the device. Bin i is from `d_levels[i]` up to `d_levels[i + 1]`.
  /// @param num_samples How many samples there are: an integer, or `args::deferred` with bounds.
  /// @note The histogram overlaps no input.
  /// @return `cudaErrorInvalidValue` if `num_samples` is negative or over 2^40, or there are under two levels.
  ///   Otherwise the status of the launches.
  template <class SampleIt, class WeightIt, class OutputIt, class Level, class Size,
            detail::if_size<Size, WeightIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t HistogramRange(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                    SampleIt d_samples, WeightIt d_weights, OutputIt d_histogram,
                                                    int num_levels, const Level* d_levels, Size num_samples,
                                                    cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::binned_samples<SampleIt, Level>,
                                        detail::needs::group_sum<WeightIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceWeightedHistogram::HistogramRange", num_samples);
      return detail::weighted_histogram(call, d_samples, d_weights, d_histogram, num_samples, num_levels, d_levels);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_weighted_histogram.inc>
};

}  // namespace cub_ext
