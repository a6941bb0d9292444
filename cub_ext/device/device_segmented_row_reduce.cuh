#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/segmented_row_reduce.cuh>

namespace cub_ext {

/// Reduces each segment of a matrix's rows to one row, column by column. The width is known only at run time, and the
/// work is shared out evenly, whatever the segments' lengths.
///
/// A floating-point result depends only on the items of its own segment and column, and on the call's types.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Sum<Arguments...>` and its siblings say whether a call
/// takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> in{1, 2, 10, 20, 100, 200}, offsets{0, 1, 3}, sums(4);  // Three rows of two.
/// const cudaError_t status =
///     cub_ext::DeviceSegmentedRowReduce::Sum(in.begin(), sums.begin(), 3, 2, 2, offsets.begin());
/// // Now `sums` is 1 2 110 220.
/// ```
struct DeviceSegmentedRowReduce {
  /// Writes for each segment and column `initial_value` combined with the items there, in order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items, row after row.
  /// @param d_out Gets a row of `width` results for each segment.
  /// @param num_rows How many rows `d_in` has.
  /// @param width How many items a row has.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_offsets `num_segments + 1` ascending row numbers, which are clamped to `num_rows`. Segment i is the rows
  ///   from `d_offsets[i]` up to `d_offsets[i + 1]`. If they do not ascend, the results are unspecified.
  /// @param reduction_op Combines two values. It must be associative, but need not commute.
  /// @param initial_value What every column starts from, and its result in an empty segment.
  /// @note `d_out` overlaps no input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class OffsetIt, class Operator, class Initial, class Size,
            detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Reduce(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, std::int64_t num_rows, std::int64_t width,
                                            Size num_segments, OffsetIt d_offsets, Operator reduction_op,
                                            Initial initial_value, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::offsets<OffsetIt>,
                                        detail::needs::no_carry<Initial>,
                                        detail::needs::reduce<InputIt, OutputIt, Size, Operator, Initial>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const auto segments = detail::segments_of_rows(num_rows, width, num_segments, d_offsets);
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRowReduce::Reduce", num_segments);
      return detail::segmented_row_reduce(call, d_in, d_out, segments,
                                          detail::make_operator_rule(reduction_op, initial_value));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the sum of each segment's rows, starting from zeros of the output's type.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items, row after row.
  /// @param d_out Gets a row of `width` results for each segment.
  /// @param num_rows How many rows `d_in` has.
  /// @param width How many items a row has.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_offsets `num_segments + 1` ascending row numbers, which are clamped to `num_rows`. Segment i is the rows
  ///   from `d_offsets[i]` up to `d_offsets[i + 1]`. If they do not ascend, the results are unspecified.
  /// @note `d_out` overlaps no input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class OffsetIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Sum(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, std::int64_t num_rows, std::int64_t width, Size num_segments,
                                         OffsetIt d_offsets, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::offsets<OffsetIt>,
                                        detail::needs::sum<InputIt, OutputIt, Size>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const auto segments = detail::segments_of_rows(num_rows, width, num_segments, d_offsets);
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRowReduce::Sum", num_segments);
      return detail::segmented_row_reduce(call, d_in, d_out, segments, detail::sum_rule{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the least item of each column of each segment. An empty segment gets the greatest value of the items' type.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items, row after row.
  /// @param d_out Gets a row of `width` results for each segment.
  /// @param num_rows How many rows `d_in` has.
  /// @param width How many items a row has.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_offsets `num_segments + 1` ascending row numbers, which are clamped to `num_rows`. Segment i is the rows
  ///   from `d_offsets[i]` up to `d_offsets[i + 1]`. If they do not ascend, the results are unspecified.
  /// @note `d_out` overlaps no input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class OffsetIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Min(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, std::int64_t num_rows, std::int64_t width, Size num_segments,
                                         OffsetIt d_offsets, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::offsets<OffsetIt>,
                                        detail::needs::segment_extreme_value<InputIt, OutputIt, Size>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const auto segments = detail::segments_of_rows(num_rows, width, num_segments, d_offsets);
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRowReduce::Min", num_segments);
      return detail::segmented_row_reduce(call, d_in, d_out, segments,
                                          detail::extreme_rule<detail::extreme::first_least>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the greatest item of each column of each segment. An empty segment gets the lowest value of the items'
  /// type.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items, row after row.
  /// @param d_out Gets a row of `width` results for each segment.
  /// @param num_rows How many rows `d_in` has.
  /// @param width How many items a row has.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_offsets `num_segments + 1` ascending row numbers, which are clamped to `num_rows`. Segment i is the rows
  ///   from `d_offsets[i]` up to `d_offsets[i + 1]`. If they do not ascend, the results are unspecified.
  /// @note `d_out` overlaps no input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class OffsetIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Max(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, std::int64_t num_rows, std::int64_t width, Size num_segments,
                                         OffsetIt d_offsets, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::offsets<OffsetIt>,
                                        detail::needs::segment_extreme_value<InputIt, OutputIt, Size>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const auto segments = detail::segments_of_rows(num_rows, width, num_segments, d_offsets);
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRowReduce::Max", num_segments);
      return detail::segmented_row_reduce(call, d_in, d_out, segments,
                                          detail::extreme_rule<detail::extreme::first_greatest>{});
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_segmented_row_reduce.inc>
};

}  // namespace cub_ext
