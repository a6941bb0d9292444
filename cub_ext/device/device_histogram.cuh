#pragma once

#include <cuda/std/array>

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/histogram.cuh>

namespace cub_ext {

/// Histograms of samples, or of the channels of pixels. The temporary storage is one byte.
///
/// Integer samples and levels have exact bins. Others are worked out in `float` or `double`. If given levels do not
/// ascend, which bins the samples get is unspecified.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::HistogramEven<Arguments...>` and its siblings say whether a call
/// takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> samples{0, 4, 5, 10}, counters(2);
/// const cudaError_t status =
///     cub_ext::DeviceHistogram::HistogramEven(samples.begin(), counters.data().get(), 3, 0, 10, 4);
/// // Now `counters` is 2 1.
/// ```
struct DeviceHistogram {
  /// Counts the samples in bins of equal width. A bin reaches from one level up to the next. A NaN, or a sample outside
  /// the levels or at the last one, is in no bin.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples.
  /// @param d_histogram `num_levels - 1` counters on the device, which are overwritten. They are integers of 32 or 64
  ///   bits.
  /// @param num_levels The number of levels, which is one more than that of bins.
  /// @param lower_level Where the first bin starts.
  /// @param upper_level Where the last bin ends.
  /// @param num_pixels How many samples there are: an integer, or `args::deferred` with bounds.
  /// @note The counters overlap no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are fewer than two levels, or the upper level is
  ///   no finite distance above the lower. Otherwise the status of the launches.
  template <class SampleIt, class Counter, class Level, class Size>
  CUB_EXT_ABI_TAG static cudaError_t HistogramEven(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                   SampleIt d_samples, Counter* d_histogram, int num_levels,
                                                   Level lower_level, Level upper_level, Size num_pixels,
                                                   cudaStream_t stream = nullptr) {
    using needs = detail::needs::histogram<SampleIt, Counter, Level, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHistogram::HistogramEven", num_pixels);
      return detail::histogram(call, detail::pixels_of<1, 1>(d_samples, num_pixels), &d_histogram, &num_levels,
                               &lower_level, &upper_level);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Counts the samples in bins of equal width. A bin reaches from one level up to the next. A NaN, or a sample outside
  /// the levels or at the last one, is in no bin.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples.
  /// @param d_histogram `num_levels - 1` counters on the device, which are overwritten. They are integers of 32 or 64
  ///   bits.
  /// @param num_levels The number of levels, which is one more than that of bins.
  /// @param lower_level Where the first bin starts.
  /// @param upper_level Where the last bin ends.
  /// @param num_row_pixels How many samples a row has.
  /// @param num_rows How many rows there are.
  /// @param row_stride_bytes How many bytes lie between the starts of two rows.
  /// @note The counters overlap no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are fewer than two levels, or the upper level is
  ///   no finite distance above the lower, or the stride splits a sample. Otherwise the status of the launches.
  template <class SampleIt, class Counter, class Level, class Size>
  CUB_EXT_ABI_TAG static cudaError_t HistogramEven(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                   SampleIt d_samples, Counter* d_histogram, int num_levels,
                                                   Level lower_level, Level upper_level, Size num_row_pixels,
                                                   Size num_rows, std::size_t row_stride_bytes,
                                                   cudaStream_t stream = nullptr) {
    using needs = detail::needs::histogram<SampleIt, Counter, Level, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHistogram::HistogramEven", num_row_pixels);
      return detail::histogram(call, detail::pixels_of<1, 1>(d_samples, num_row_pixels, num_rows, row_stride_bytes),
                               &d_histogram, &num_levels, &lower_level, &upper_level);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Counts the samples in the bins between given levels. A bin reaches from one level up to the next. A NaN, or a
  /// sample outside the levels or at the last one, is in no bin.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples.
  /// @param d_histogram `num_levels - 1` counters on the device, which are overwritten. They are integers of 32 or 64
  ///   bits.
  /// @param num_levels The number of levels, which is one more than that of bins.
  /// @param d_levels The ascending levels, on the device.
  /// @param num_pixels How many samples there are: an integer, or `args::deferred` with bounds.
  /// @note The counters overlap no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are fewer than two levels. Otherwise the status of
  ///   the launches.
  template <class SampleIt, class Counter, class Level, class Size>
  CUB_EXT_ABI_TAG static cudaError_t HistogramRange(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                    SampleIt d_samples, Counter* d_histogram, int num_levels,
                                                    const Level* d_levels, Size num_pixels,
                                                    cudaStream_t stream = nullptr) {
    using needs = detail::needs::histogram<SampleIt, Counter, Level, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHistogram::HistogramRange", num_pixels);
      return detail::histogram(call, detail::pixels_of<1, 1>(d_samples, num_pixels), &d_histogram, &num_levels,
                               &d_levels);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Counts the samples in the bins between given levels. A bin reaches from one level up to the next. A NaN, or a
  /// sample outside the levels or at the last one, is in no bin.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples.
  /// @param d_histogram `num_levels - 1` counters on the device, which are overwritten. They are integers of 32 or 64
  ///   bits.
  /// @param num_levels The number of levels, which is one more than that of bins.
  /// @param d_levels The ascending levels, on the device.
  /// @param num_row_pixels How many samples a row has.
  /// @param num_rows How many rows there are.
  /// @param row_stride_bytes How many bytes lie between the starts of two rows.
  /// @note The counters overlap no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are fewer than two levels, or the stride splits a
  ///   sample. Otherwise the status of the launches.
  template <class SampleIt, class Counter, class Level, class Size>
  CUB_EXT_ABI_TAG static cudaError_t HistogramRange(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                    SampleIt d_samples, Counter* d_histogram, int num_levels,
                                                    const Level* d_levels, Size num_row_pixels, Size num_rows,
                                                    std::size_t row_stride_bytes, cudaStream_t stream = nullptr) {
    using needs = detail::needs::histogram<SampleIt, Counter, Level, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHistogram::HistogramRange", num_row_pixels);
      return detail::histogram(call, detail::pixels_of<1, 1>(d_samples, num_row_pixels, num_rows, row_stride_bytes),
                               &d_histogram, &num_levels, &d_levels);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Counts the samples in bins of equal width, with a histogram for each of the first `Active` of a pixel's `Channels`
  /// samples. A bin reaches from one level up to the next. A NaN, or a sample outside the levels or at the last one, is
  /// in no bin.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples, pixel after pixel.
  /// @param d_histogram For each active channel, `num_levels - 1` counters on the device, which are overwritten. They
  ///   are integers of 32 or 64 bits.
  /// @param num_levels For each active channel, the number of levels, which is one more than that of bins.
  /// @param lower_level For each active channel, where the first bin starts.
  /// @param upper_level For each active channel, where the last bin ends.
  /// @param num_pixels How many pixels there are: an integer, or `args::deferred` with bounds.
  /// @note The counters overlap no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are fewer than two levels, or the upper level is
  ///   no finite distance above the lower. Otherwise the status of the launches.
  template <int Channels, int Active, class SampleIt, class Counter, class Level, class Size>
  CUB_EXT_ABI_TAG static cudaError_t MultiHistogramEven(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        SampleIt d_samples,
                                                        cuda::std::array<Counter*, Active> d_histogram,
                                                        cuda::std::array<int, Active> num_levels,
                                                        cuda::std::array<Level, Active> lower_level,
                                                        cuda::std::array<Level, Active> upper_level, Size num_pixels,
                                                        cudaStream_t stream = nullptr) {
    using needs = detail::needs::histogram<SampleIt, Counter, Level, Size, Channels, Active>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHistogram::MultiHistogramEven", num_pixels);
      return detail::histogram(call, detail::pixels_of<Channels, Active>(d_samples, num_pixels), d_histogram.data(),
                               num_levels.data(), lower_level.data(), upper_level.data());
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Counts the samples in bins of equal width, with a histogram for each of the first `Active` of a pixel's `Channels`
  /// samples. A bin reaches from one level up to the next. A NaN, or a sample outside the levels or at the last one, is
  /// in no bin.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples, pixel after pixel.
  /// @param d_histogram For each active channel, `num_levels - 1` counters on the device, which are overwritten. They
  ///   are integers of 32 or 64 bits.
  /// @param num_levels For each active channel, the number of levels, which is one more than that of bins.
  /// @param lower_level For each active channel, where the first bin starts.
  /// @param upper_level For each active channel, where the last bin ends.
  /// @param num_row_pixels How many pixels a row has.
  /// @param num_rows How many rows there are.
  /// @param row_stride_bytes How many bytes lie between the starts of two rows.
  /// @note The counters overlap no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are fewer than two levels, or the upper level is
  ///   no finite distance above the lower, or the stride splits a sample. Otherwise the status of the launches.
  template <int Channels, int Active, class SampleIt, class Counter, class Level, class Size>
  CUB_EXT_ABI_TAG static cudaError_t MultiHistogramEven(
      void* d_temp_storage, std::size_t& temp_storage_bytes, SampleIt d_samples,
      cuda::std::array<Counter*, Active> d_histogram, cuda::std::array<int, Active> num_levels,
      cuda::std::array<Level, Active> lower_level, cuda::std::array<Level, Active> upper_level, Size num_row_pixels,
      Size num_rows, std::size_t row_stride_bytes, cudaStream_t stream = nullptr) {
    using needs = detail::needs::histogram<SampleIt, Counter, Level, Size, Channels, Active>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHistogram::MultiHistogramEven", num_row_pixels);
      return detail::histogram(
          call, detail::pixels_of<Channels, Active>(d_samples, num_row_pixels, num_rows, row_stride_bytes),
          d_histogram.data(), num_levels.data(), lower_level.data(), upper_level.data());
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Counts the samples in the bins between given levels, with a histogram for each of the first `Active` of a pixel's
  /// `Channels` samples. A bin reaches from one level up to the next. A NaN, or a sample outside the levels or at the
  /// last one, is in no bin.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples, pixel after pixel.
  /// @param d_histogram For each active channel, `num_levels - 1` counters on the device, which are overwritten. They
  ///   are integers of 32 or 64 bits.
  /// @param num_levels For each active channel, the number of levels, which is one more than that of bins.
  /// @param d_levels For each active channel, the ascending levels, on the device.
  /// @param num_pixels How many pixels there are: an integer, or `args::deferred` with bounds.
  /// @note The counters overlap no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are fewer than two levels. Otherwise the status of
  ///   the launches.
  template <int Channels, int Active, class SampleIt, class Counter, class Level, class Size>
  CUB_EXT_ABI_TAG static cudaError_t MultiHistogramRange(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         SampleIt d_samples,
                                                         cuda::std::array<Counter*, Active> d_histogram,
                                                         cuda::std::array<int, Active> num_levels,
                                                         cuda::std::array<const Level*, Active> d_levels,
                                                         Size num_pixels, cudaStream_t stream = nullptr) {
    using needs = detail::needs::histogram<SampleIt, Counter, Level, Size, Channels, Active>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHistogram::MultiHistogramRange", num_pixels);
      return detail::histogram(call, detail::pixels_of<Channels, Active>(d_samples, num_pixels), d_histogram.data(),
                               num_levels.data(), d_levels.data());
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Counts the samples in the bins between given levels, with a histogram for each of the first `Active` of a pixel's
  /// `Channels` samples. A bin reaches from one level up to the next. A NaN, or a sample outside the levels or at the
  /// last one, is in no bin.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples, pixel after pixel.
  /// @param d_histogram For each active channel, `num_levels - 1` counters on the device, which are overwritten. They
  ///   are integers of 32 or 64 bits.
  /// @param num_levels For each active channel, the number of levels, which is one more than that of bins.
  /// @param d_levels For each active channel, the ascending levels, on the device.
  /// @param num_row_pixels How many pixels a row has.
  /// @param num_rows How many rows there are.
  /// @param row_stride_bytes How many bytes lie between the starts of two rows.
  /// @note The counters overlap no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are fewer than two levels, or the stride splits a
  ///   sample. Otherwise the status of the launches.
  template <int Channels, int Active, class SampleIt, class Counter, class Level, class Size>
  CUB_EXT_ABI_TAG static cudaError_t MultiHistogramRange(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         SampleIt d_samples,
                                                         cuda::std::array<Counter*, Active> d_histogram,
                                                         cuda::std::array<int, Active> num_levels,
                                                         cuda::std::array<const Level*, Active> d_levels,
                                                         Size num_row_pixels, Size num_rows,
                                                         std::size_t row_stride_bytes, cudaStream_t stream = nullptr) {
    using needs = detail::needs::histogram<SampleIt, Counter, Level, Size, Channels, Active>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHistogram::MultiHistogramRange", num_row_pixels);
      return detail::histogram(
          call, detail::pixels_of<Channels, Active>(d_samples, num_row_pixels, num_rows, row_stride_bytes),
          d_histogram.data(), num_levels.data(), d_levels.data());
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Counts the samples in bins of equal width, with a histogram for each of the first `Active` of a pixel's `Channels`
  /// samples. A bin reaches from one level up to the next. A NaN, or a sample outside the levels or at the last one, is
  /// in no bin.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples, pixel after pixel.
  /// @param d_histogram For each active channel, `num_levels - 1` counters on the device, which are overwritten. They
  ///   are integers of 32 or 64 bits.
  /// @param num_levels For each active channel, the number of levels, which is one more than that of bins.
  /// @param lower_level For each active channel, where the first bin starts.
  /// @param upper_level For each active channel, where the last bin ends.
  /// @param num_pixels How many pixels there are: an integer, or `args::deferred` with bounds.
  /// @note The counters overlap no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are fewer than two levels, or the upper level is
  ///   no finite distance above the lower. Otherwise the status of the launches.
  template <int Channels, int Active, class SampleIt, class Counter, class Level, class Size>
  CUB_EXT_ABI_TAG static cudaError_t MultiHistogramEven(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        SampleIt d_samples, Counter* const* d_histogram,
                                                        const int* num_levels, const Level* lower_level,
                                                        const Level* upper_level, Size num_pixels,
                                                        cudaStream_t stream = nullptr) {
    using needs = detail::needs::histogram<SampleIt, Counter, Level, Size, Channels, Active>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHistogram::MultiHistogramEven", num_pixels);
      return detail::histogram(call, detail::pixels_of<Channels, Active>(d_samples, num_pixels), d_histogram,
                               num_levels, lower_level, upper_level);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Counts the samples in bins of equal width, with a histogram for each of the first `Active` of a pixel's `Channels`
  /// samples. A bin reaches from one level up to the next. A NaN, or a sample outside the levels or at the last one, is
  /// in no bin.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples, pixel after pixel.
  /// @param d_histogram For each active channel, `num_levels - 1` counters on the device, which are overwritten. They
  ///   are integers of 32 or 64 bits.
  /// @param num_levels For each active channel, the number of levels, which is one more than that of bins.
  /// @param lower_level For each active channel, where the first bin starts.
  /// @param upper_level For each active channel, where the last bin ends.
  /// @param num_row_pixels How many pixels a row has.
  /// @param num_rows How many rows there are.
  /// @param row_stride_bytes How many bytes lie between the starts of two rows.
  /// @note The counters overlap no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are fewer than two levels, or the upper level is
  ///   no finite distance above the lower, or the stride splits a sample. Otherwise the status of the launches.
  template <int Channels, int Active, class SampleIt, class Counter, class Level, class Size>
  CUB_EXT_ABI_TAG static cudaError_t MultiHistogramEven(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        SampleIt d_samples, Counter* const* d_histogram,
                                                        const int* num_levels, const Level* lower_level,
                                                        const Level* upper_level, Size num_row_pixels, Size num_rows,
                                                        std::size_t row_stride_bytes, cudaStream_t stream = nullptr) {
    using needs = detail::needs::histogram<SampleIt, Counter, Level, Size, Channels, Active>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHistogram::MultiHistogramEven", num_row_pixels);
      return detail::histogram(
          call, detail::pixels_of<Channels, Active>(d_samples, num_row_pixels, num_rows, row_stride_bytes), d_histogram,
          num_levels, lower_level, upper_level);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Counts the samples in the bins between given levels, with a histogram for each of the first `Active` of a pixel's
  /// `Channels` samples. A bin reaches from one level up to the next. A NaN, or a sample outside the levels or at the
  /// last one, is in no bin.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples, pixel after pixel.
  /// @param d_histogram For each active channel, `num_levels - 1` counters on the device, which are overwritten. They
  ///   are integers of 32 or 64 bits.
  /// @param num_levels For each active channel, the number of levels, which is one more than that of bins.
  /// @param d_levels For each active channel, the ascending levels, on the device.
  /// @param num_pixels How many pixels there are: an integer, or `args::deferred` with bounds.
  /// @note The counters overlap no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are fewer than two levels. Otherwise the status of
  ///   the launches.
  template <int Channels, int Active, class SampleIt, class Counter, class Level, class Size>
  CUB_EXT_ABI_TAG static cudaError_t MultiHistogramRange(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         SampleIt d_samples, Counter* const* d_histogram,
                                                         const int* num_levels, const Level* const* d_levels,
                                                         Size num_pixels, cudaStream_t stream = nullptr) {
    using needs = detail::needs::histogram<SampleIt, Counter, Level, Size, Channels, Active>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHistogram::MultiHistogramRange", num_pixels);
      return detail::histogram(call, detail::pixels_of<Channels, Active>(d_samples, num_pixels), d_histogram,
                               num_levels, d_levels);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Counts the samples in the bins between given levels, with a histogram for each of the first `Active` of a pixel's
  /// `Channels` samples. A bin reaches from one level up to the next. A NaN, or a sample outside the levels or at the
  /// last one, is in no bin.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_samples The samples, pixel after pixel.
  /// @param d_histogram For each active channel, `num_levels - 1` counters on the device, which are overwritten. They
  ///   are integers of 32 or 64 bits.
  /// @param num_levels For each active channel, the number of levels, which is one more than that of bins.
  /// @param d_levels For each active channel, the ascending levels, on the device.
  /// @param num_row_pixels How many pixels a row has.
  /// @param num_rows How many rows there are.
  /// @param row_stride_bytes How many bytes lie between the starts of two rows.
  /// @note The counters overlap no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are fewer than two levels, or the stride splits a
  ///   sample. Otherwise the status of the launches.
  template <int Channels, int Active, class SampleIt, class Counter, class Level, class Size>
  CUB_EXT_ABI_TAG static cudaError_t MultiHistogramRange(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         SampleIt d_samples, Counter* const* d_histogram,
                                                         const int* num_levels, const Level* const* d_levels,
                                                         Size num_row_pixels, Size num_rows,
                                                         std::size_t row_stride_bytes, cudaStream_t stream = nullptr) {
    using needs = detail::needs::histogram<SampleIt, Counter, Level, Size, Channels, Active>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHistogram::MultiHistogramRange", num_row_pixels);
      return detail::histogram(
          call, detail::pixels_of<Channels, Active>(d_samples, num_row_pixels, num_rows, row_stride_bytes), d_histogram,
          num_levels, d_levels);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_histogram.inc>
};

}  // namespace cub_ext
