#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/segmented_reduce.cuh>

namespace cub_ext {

/// `DeviceReduce`'s calls for many segments at once, with the work shared out evenly, whatever the segments' lengths. A
/// segment that ends before it begins is empty.
///
/// A segment's floating-point result depends only on its own items and the call's types: not on its place, the other
/// segments, the form of the call, the run or the GPU.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Sum<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> in{1, 2, 3, 4}, offsets{0, 1, 4}, sums(2);
/// const auto begins = offsets.begin();
/// const cudaError_t status = cub_ext::DeviceSegmentedReduce::Sum(in.begin(), sums.begin(), 2, begins, begins + 1);
/// // Now `sums` is 1 9.
/// ```
struct DeviceSegmentedReduce {
  /// Writes for each segment `initial_value` combined with its items, in order. Segments may be empty, apart,
  /// overlapping and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a result for each segment.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @param reduction_op Combines two values. It must be associative, but need not commute.
  /// @param initial_value What every segment starts from, and the result of an empty one.
  /// @note `d_out` may be exactly the array of begins or of ends, if the query of the storage's size gets the same
  ///   pointers. It does not overlap the items.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class Operator, class Initial, class Size,
            detail::if_size<Size, OutputIt> = 0, detail::if_iterator<BeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Reduce(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, Size num_segments, BeginIt d_begin_offsets,
                                            EndIt d_end_offsets, Operator reduction_op, Initial initial_value,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::offsets<BeginIt, EndIt>,
                                        detail::needs::no_carry<Initial>,
                                        detail::needs::reduce<InputIt, OutputIt, Size, Operator, Initial>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedReduce::Reduce", num_segments);
      return detail::segmented_reduce(call, d_in, d_out,
                                      detail::segments_of(num_segments, d_begin_offsets, d_end_offsets), reduction_op,
                                      initial_value);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each segment `initial_value` combined with its items, in order. The segments have one size, and follow
  /// each other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a result for each segment.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param segment_size How many items each segment has.
  /// @param reduction_op Combines two values. It must be associative, but need not commute.
  /// @param initial_value What every segment starts from, and the result of an empty one.
  /// @note `d_out` overlaps no input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Operator, class Initial, class Size,
            detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Reduce(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, Size num_segments, std::int64_t segment_size,
                                            Operator reduction_op, Initial initial_value,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::no_carry<Initial>,
                                        detail::needs::reduce<InputIt, OutputIt, Size, Operator, Initial>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedReduce::Reduce", num_segments);
      return detail::segmented_reduce(call, d_in, d_out, detail::segments_of(num_segments, segment_size), reduction_op,
                                      initial_value);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the sum of each segment, starting from a zero of the output's type. Segments may be empty, apart,
  /// overlapping and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a result for each segment.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note `d_out` may be exactly the array of begins or of ends, if the query of the storage's size gets the same
  ///   pointers. It does not overlap the items.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class Size, detail::if_size<Size, OutputIt> = 0,
            detail::if_iterator<BeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Sum(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, Size num_segments, BeginIt d_begin_offsets,
                                         EndIt d_end_offsets, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::offsets<BeginIt, EndIt>,
                                        detail::needs::sum<InputIt, OutputIt, Size>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedReduce::Sum", num_segments);
      return detail::segmented_sum(call, d_in, d_out,
                                   detail::segments_of(num_segments, d_begin_offsets, d_end_offsets));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the sum of each segment, starting from a zero of the output's type. The segments have one size, and follow
  /// each other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a result for each segment.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param segment_size How many items each segment has.
  /// @note `d_out` overlaps no input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Sum(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, Size num_segments, std::int64_t segment_size,
                                         cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::sum<InputIt, OutputIt, Size>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedReduce::Sum", num_segments);
      return detail::segmented_sum(call, d_in, d_out, detail::segments_of(num_segments, segment_size));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the least item of each segment, or `numeric_limits::max()` if it has none. Segments may be empty, apart,
  /// overlapping and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a result for each segment.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note `d_out` may be exactly the array of begins or of ends, if the query of the storage's size gets the same
  ///   pointers. It does not overlap the items.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class Size, detail::if_size<Size, OutputIt> = 0,
            detail::if_iterator<BeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Min(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, Size num_segments, BeginIt d_begin_offsets,
                                         EndIt d_end_offsets, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::offsets<BeginIt, EndIt>,
                                        detail::needs::segment_extreme_value<InputIt, OutputIt, Size>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedReduce::Min", num_segments);
      return detail::segmented_extreme_value<detail::extreme::first_least>(
          call, d_in, d_out, detail::segments_of(num_segments, d_begin_offsets, d_end_offsets));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the least item of each segment, or `numeric_limits::max()` if it has none. The segments have one size, and
  /// follow each other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a result for each segment.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param segment_size How many items each segment has.
  /// @note `d_out` overlaps no input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Min(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, Size num_segments, std::int64_t segment_size,
                                         cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::size<Size>, detail::needs::segment_extreme_value<InputIt, OutputIt, Size>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedReduce::Min", num_segments);
      return detail::segmented_extreme_value<detail::extreme::first_least>(
          call, d_in, d_out, detail::segments_of(num_segments, segment_size));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the greatest item of each segment, or `numeric_limits::lowest()` if it has none. Segments may be empty,
  /// apart, overlapping and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a result for each segment.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note `d_out` may be exactly the array of begins or of ends, if the query of the storage's size gets the same
  ///   pointers. It does not overlap the items.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class Size, detail::if_size<Size, OutputIt> = 0,
            detail::if_iterator<BeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Max(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, Size num_segments, BeginIt d_begin_offsets,
                                         EndIt d_end_offsets, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::offsets<BeginIt, EndIt>,
                                        detail::needs::segment_extreme_value<InputIt, OutputIt, Size>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedReduce::Max", num_segments);
      return detail::segmented_extreme_value<detail::extreme::first_greatest>(
          call, d_in, d_out, detail::segments_of(num_segments, d_begin_offsets, d_end_offsets));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the greatest item of each segment, or `numeric_limits::lowest()` if it has none. The segments have one
  /// size, and follow each other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a result for each segment.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param segment_size How many items each segment has.
  /// @note `d_out` overlaps no input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Max(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, Size num_segments, std::int64_t segment_size,
                                         cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::size<Size>, detail::needs::segment_extreme_value<InputIt, OutputIt, Size>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedReduce::Max", num_segments);
      return detail::segmented_extreme_value<detail::extreme::first_greatest>(
          call, d_in, d_out, detail::segments_of(num_segments, segment_size));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each segment the rank in it of its first least item, and that item. An empty segment gives 1 and
  /// `numeric_limits::max()`. Segments may be empty, apart, overlapping and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a `KeyValuePair` or a `pair` for each segment.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note `d_out` overlaps no input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class Size, detail::if_size<Size, OutputIt> = 0,
            detail::if_iterator<BeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, Size num_segments, BeginIt d_begin_offsets,
                                            EndIt d_end_offsets, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::offsets<BeginIt, EndIt>,
                                        detail::needs::segment_extreme_pair<InputIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedReduce::ArgMin", num_segments);
      return detail::segmented_extreme_pair<detail::extreme::first_least>(
          call, d_in, d_out, detail::segments_of(num_segments, d_begin_offsets, d_end_offsets));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each segment the rank in it of its first least item, and that item. An empty segment gives 1 and
  /// `numeric_limits::max()`. The segments have one size, and follow each other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a `KeyValuePair` or a `pair` for each segment.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param segment_size How many items each segment has.
  /// @note `d_out` overlaps no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the pair's index type cannot number a segment's items.
  ///   Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, Size num_segments, std::int64_t segment_size,
                                            cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::size<Size>, detail::needs::segment_extreme_pair<InputIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedReduce::ArgMin", num_segments);
      return detail::segmented_extreme_pair<detail::extreme::first_least>(
          call, d_in, d_out, detail::segments_of(num_segments, segment_size));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each segment the rank in it of its first greatest item, and that item. An empty segment gives 1 and
  /// `numeric_limits::lowest()`. Segments may be empty, apart, overlapping and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a `KeyValuePair` or a `pair` for each segment.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note `d_out` overlaps no input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class Size, detail::if_size<Size, OutputIt> = 0,
            detail::if_iterator<BeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, Size num_segments, BeginIt d_begin_offsets,
                                            EndIt d_end_offsets, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::offsets<BeginIt, EndIt>,
                                        detail::needs::segment_extreme_pair<InputIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedReduce::ArgMax", num_segments);
      return detail::segmented_extreme_pair<detail::extreme::first_greatest>(
          call, d_in, d_out, detail::segments_of(num_segments, d_begin_offsets, d_end_offsets));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each segment the rank in it of its first greatest item, and that item. An empty segment gives 1 and
  /// `numeric_limits::lowest()`. The segments have one size, and follow each other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a `KeyValuePair` or a `pair` for each segment.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param segment_size How many items each segment has.
  /// @note `d_out` overlaps no input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the pair's index type cannot number a segment's items.
  ///   Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, Size num_segments, std::int64_t segment_size,
                                            cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::size<Size>, detail::needs::segment_extreme_pair<InputIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedReduce::ArgMax", num_segments);
      return detail::segmented_extreme_pair<detail::extreme::first_greatest>(
          call, d_in, d_out, detail::segments_of(num_segments, segment_size));
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_segmented_reduce.inc>
};

}  // namespace cub_ext
