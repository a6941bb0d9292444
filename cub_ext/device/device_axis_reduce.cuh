#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/axes.cuh>
#include <cub_ext/dispatch/axes.cuh>

namespace cub_ext {

/// Reductions of every line along one axis of a dense array, in one pass. `AxisShape` says what a line is.
///
/// A line's floating-point result depends only on its own items and the call's types: not on the array's other sizes,
/// its layout, the run or the GPU.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Sum<Arguments...>` and its siblings say whether a call
/// takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> in{1, 2, 3, 10, 20, 30}, sums(3);
/// const cuda::std::mdspan matrix(in.data().get(), 2, 3);
/// const cudaError_t status = cub_ext::DeviceAxisReduce::Sum(matrix, sums.begin(), 0);
/// // Now `sums` is 11 22 33.
/// ```
struct DeviceAxisReduce {
  /// Writes for each line `initial_value` combined with its items, in order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items: an iterator, or an `mdspan` with `layout_right` or `layout_left`.
  /// @param d_out Gets a result for each line, at `o * inner + j`: an iterator, or an `mdspan` like the input whose
  ///   axis is left out or has an extent of one.
  /// @param axis An `AxisShape` if `d_in` is an iterator. If it is an `mdspan`, the number of its axis, from zero.
  /// @param reduction_op Combines two values. It must be associative, but need not commute.
  /// @param initial_value What every line starts from, and the result of an empty one.
  /// @note `d_out` does not overlap `d_in`.
  /// @return `cudaErrorInvalidValue` if a size is negative, if there is no such axis, or if an output's extents or
  ///   layout do not fit. Otherwise the status of the launches.
  template <class Input, class Output, class Operator, class Initial, class Axis = AxisShape, detail::if_axis<Axis> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Reduce(void* d_temp_storage, std::size_t& temp_storage_bytes, Input d_in,
                                            Output d_out, Axis axis, Operator reduction_op, Initial initial_value,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::axis_fold<Input, Output, Axis, Operator, Initial>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const AxisShape shape = detail::shape_along(d_in, axis, detail::axis_result::each_line, d_out);
      const detail::traced_call trace(call.runs(), "DeviceAxisReduce::Reduce", detail::items_of(shape));
      return detail::reduce_along(call, d_in, d_out, shape, detail::make_operator_rule(reduction_op, initial_value));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the sum of each line, starting from a zero of the output's type.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items: an iterator, or an `mdspan` with `layout_right` or `layout_left`.
  /// @param d_out Gets a result for each line, at `o * inner + j`: an iterator, or an `mdspan` like the input whose
  ///   axis is left out or has an extent of one.
  /// @param axis An `AxisShape` if `d_in` is an iterator. If it is an `mdspan`, the number of its axis, from zero.
  /// @note `d_out` does not overlap `d_in`.
  /// @return `cudaErrorInvalidValue` if a size is negative, if there is no such axis, or if an output's extents or
  ///   layout do not fit. Otherwise the status of the launches.
  template <class Input, class Output, class Axis = AxisShape, detail::if_axis<Axis> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Sum(void* d_temp_storage, std::size_t& temp_storage_bytes, Input d_in,
                                         Output d_out, Axis axis, cudaStream_t stream = nullptr) {
    using needs = detail::needs::axis_sum<Input, Output, Axis>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const AxisShape shape = detail::shape_along(d_in, axis, detail::axis_result::each_line, d_out);
      const detail::traced_call trace(call.runs(), "DeviceAxisReduce::Sum", detail::items_of(shape));
      return detail::reduce_along(call, d_in, d_out, shape, detail::sum_rule{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the least item of each line. An empty line gets the greatest value of the items' type.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items: an iterator, or an `mdspan` with `layout_right` or `layout_left`.
  /// @param d_out Gets a result for each line, at `o * inner + j`: an iterator, or an `mdspan` like the input whose
  ///   axis is left out or has an extent of one.
  /// @param axis An `AxisShape` if `d_in` is an iterator. If it is an `mdspan`, the number of its axis, from zero.
  /// @note `d_out` does not overlap `d_in`.
  /// @return `cudaErrorInvalidValue` if a size is negative, if there is no such axis, or if an output's extents or
  ///   layout do not fit. Otherwise the status of the launches.
  template <class Input, class Output, class Axis = AxisShape, detail::if_axis<Axis> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Min(void* d_temp_storage, std::size_t& temp_storage_bytes, Input d_in,
                                         Output d_out, Axis axis, cudaStream_t stream = nullptr) {
    using needs = detail::needs::axis_extreme_value<Input, Output, Axis>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const AxisShape shape = detail::shape_along(d_in, axis, detail::axis_result::each_line, d_out);
      const detail::traced_call trace(call.runs(), "DeviceAxisReduce::Min", detail::items_of(shape));
      return detail::reduce_along(call, d_in, d_out, shape, detail::extreme_rule<detail::extreme::first_least>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the greatest item of each line. An empty line gets the lowest value of the items' type.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items: an iterator, or an `mdspan` with `layout_right` or `layout_left`.
  /// @param d_out Gets a result for each line, at `o * inner + j`: an iterator, or an `mdspan` like the input whose
  ///   axis is left out or has an extent of one.
  /// @param axis An `AxisShape` if `d_in` is an iterator. If it is an `mdspan`, the number of its axis, from zero.
  /// @note `d_out` does not overlap `d_in`.
  /// @return `cudaErrorInvalidValue` if a size is negative, if there is no such axis, or if an output's extents or
  ///   layout do not fit. Otherwise the status of the launches.
  template <class Input, class Output, class Axis = AxisShape, detail::if_axis<Axis> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Max(void* d_temp_storage, std::size_t& temp_storage_bytes, Input d_in,
                                         Output d_out, Axis axis, cudaStream_t stream = nullptr) {
    using needs = detail::needs::axis_extreme_value<Input, Output, Axis>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const AxisShape shape = detail::shape_along(d_in, axis, detail::axis_result::each_line, d_out);
      const detail::traced_call trace(call.runs(), "DeviceAxisReduce::Max", detail::items_of(shape));
      return detail::reduce_along(call, d_in, d_out, shape, detail::extreme_rule<detail::extreme::first_greatest>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the first least item of each line, and its index along the axis.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items: an iterator, or an `mdspan` with `layout_right` or `layout_left`.
  /// @param d_values_out Gets that item for each line, at `o * inner + j`: an iterator, or an `mdspan` like the input
  ///   whose axis is left out or has an extent of one.
  /// @param d_indices_out Gets the indices likewise, as integers.
  /// @param axis An `AxisShape` if `d_in` is an iterator. If it is an `mdspan`, the number of its axis, from zero.
  /// @note No output overlaps the input or the other output.
  /// @return `cudaErrorInvalidValue` if a size is negative, if there is no such axis, if an output's extents or layout
  ///   do not fit, if the lines are empty, or if the indices' type is too narrow. Otherwise the status of the launches.
  template <class Input, class ValuesOutput, class IndicesOutput, class Axis = AxisShape, detail::if_axis<Axis> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, Input d_in,
                                            ValuesOutput d_values_out, IndicesOutput d_indices_out, Axis axis,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::axis_extreme_and_rank<Input, ValuesOutput, IndicesOutput, Axis>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const AxisShape shape =
          detail::shape_along(d_in, axis, detail::axis_result::each_line, d_values_out, d_indices_out);
      const detail::traced_call trace(call.runs(), "DeviceAxisReduce::ArgMin", detail::items_of(shape));
      return detail::find_extreme_along<detail::extreme::first_least>(call, d_in, d_values_out, d_indices_out, shape);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the first greatest item of each line, and its index along the axis.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items: an iterator, or an `mdspan` with `layout_right` or `layout_left`.
  /// @param d_values_out Gets that item for each line, at `o * inner + j`: an iterator, or an `mdspan` like the input
  ///   whose axis is left out or has an extent of one.
  /// @param d_indices_out Gets the indices likewise, as integers.
  /// @param axis An `AxisShape` if `d_in` is an iterator. If it is an `mdspan`, the number of its axis, from zero.
  /// @note No output overlaps the input or the other output.
  /// @return `cudaErrorInvalidValue` if a size is negative, if there is no such axis, if an output's extents or layout
  ///   do not fit, if the lines are empty, or if the indices' type is too narrow. Otherwise the status of the launches.
  template <class Input, class ValuesOutput, class IndicesOutput, class Axis = AxisShape, detail::if_axis<Axis> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, Input d_in,
                                            ValuesOutput d_values_out, IndicesOutput d_indices_out, Axis axis,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::axis_extreme_and_rank<Input, ValuesOutput, IndicesOutput, Axis>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const AxisShape shape =
          detail::shape_along(d_in, axis, detail::axis_result::each_line, d_values_out, d_indices_out);
      const detail::traced_call trace(call.runs(), "DeviceAxisReduce::ArgMax", detail::items_of(shape));
      return detail::find_extreme_along<detail::extreme::first_greatest>(call, d_in, d_values_out, d_indices_out,
                                                                         shape);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_axis_reduce.inc>
};

}  // namespace cub_ext
