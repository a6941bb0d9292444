#pragma once

#include <cuda/std/array>

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/histogram.cuh>

/// Two overloads: one for a number of pixels, and one for rows. `levels` are the parameters that give the levels, and
/// what comes last passes them on.
#define CUB_EXT_HISTOGRAM(Name, channels, Channels, Active, levels, ...)                                               \
  CUB_EXT_CALL_AFTER(channels, Name, (class SampleIt, class Counter, class Level, class Size),                         \
                     (SampleIt d_samples, CUB_EXT_UNPACK levels, Size num_pixels),                                     \
                     detail::histogram(call, detail::pixels_of<Channels, Active>(d_samples, num_pixels), __VA_ARGS__)) \
  CUB_EXT_CALL_AFTER(                                                                                                  \
      channels, Name, (class SampleIt, class Counter, class Level, class Size),                                        \
      (SampleIt d_samples, CUB_EXT_UNPACK levels, Size num_row_pixels, Size num_rows, std::size_t row_stride_bytes),   \
      detail::histogram(call,                                                                                          \
                        detail::pixels_of<Channels, Active>(d_samples, num_row_pixels, num_rows, row_stride_bytes),    \
                        __VA_ARGS__))

#define CUB_EXT_MULTI_HISTOGRAM(Name, levels, ...) \
  CUB_EXT_HISTOGRAM(Name, (int Channels, int Active, ), Channels, Active, levels, __VA_ARGS__)

namespace cub_ext {

/// Overwrites `num_levels - 1` counters with the number of samples from each level up to the next. A NaN, or a sample
/// outside the levels or at the last one, is in no bin. Counters are integers of 32 or 64 bits.
///
/// Each call has a second form for rows that start `row_stride_bytes` apart. Fewer than two levels, or a stride that
/// splits a sample, gives `cudaErrorInvalidValue`. The storage is one byte.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceHistogram {
  /// The levels are evenly spaced, and the upper lies above the lower by a finite amount. Integer samples and levels
  /// have exact bins. Others are worked out in `float`, or in `double` if either is one.
  CUB_EXT_HISTOGRAM(HistogramEven, (), 1, 1,
                    (Counter * d_histogram, int num_levels, Level lower_level, Level upper_level), &d_histogram,
                    &num_levels, &lower_level, &upper_level)

  /// The levels ascend. If they do not, which bins the samples get is unspecified.
  CUB_EXT_HISTOGRAM(HistogramRange, (), 1, 1, (Counter * d_histogram, int num_levels, const Level* d_levels),
                    &d_histogram, &num_levels, &d_levels)

  /// For pixels of `Channels` samples, of which the first `Active` each have a histogram and levels of their own.
  CUB_EXT_MULTI_HISTOGRAM(MultiHistogramEven,
                          (cuda::std::array<Counter*, Active> d_histogram, cuda::std::array<int, Active> num_levels,
                           cuda::std::array<Level, Active> lower_level, cuda::std::array<Level, Active> upper_level),
                          d_histogram.data(), num_levels.data(), lower_level.data(), upper_level.data())
  CUB_EXT_MULTI_HISTOGRAM(MultiHistogramRange,
                          (cuda::std::array<Counter*, Active> d_histogram, cuda::std::array<int, Active> num_levels,
                           cuda::std::array<const Level*, Active> d_levels),
                          d_histogram.data(), num_levels.data(), d_levels.data())

  /// The same with plain arrays on the host.
  CUB_EXT_MULTI_HISTOGRAM(MultiHistogramEven,
                          (Counter* const* d_histogram, const int* num_levels, const Level* lower_level,
                           const Level* upper_level),
                          d_histogram, num_levels, lower_level, upper_level)
  CUB_EXT_MULTI_HISTOGRAM(MultiHistogramRange,
                          (Counter* const* d_histogram, const int* num_levels, const Level* const* d_levels),
                          d_histogram, num_levels, d_levels)
};

}  // namespace cub_ext

#undef CUB_EXT_MULTI_HISTOGRAM
#undef CUB_EXT_HISTOGRAM
