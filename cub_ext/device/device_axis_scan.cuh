#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/axes.cuh>
#include <cub_ext/dispatch/axes.cuh>

namespace cub_ext {

/// Prefix scans of every line along one axis of a dense array, in one pass. `AxisShape` says what a line is.
///
/// A line's floating-point results depend only on its own items and the call's types: not on the array's other sizes,
/// its layout, the run or the GPU.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::InclusiveSum<Arguments...>` and its siblings say whether a call
/// takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> in{1, 2, 3, 10, 20, 30}, out(6);  // Two rows of three.
/// const cudaError_t status = cub_ext::DeviceAxisScan::InclusiveSum(in.begin(), out.begin(), {1, 2, 3});
/// // Now `out` is 1 2 3 11 22 33.
/// ```
struct DeviceAxisScan {
  /// Writes for each item the sum of the items before it in its line, starting from zero.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items: an iterator, or an `mdspan` with `layout_right` or `layout_left`.
  /// @param d_out Gets a result in the place of each item: an iterator, or an `mdspan` with the input's extents and
  ///   layout.
  /// @param axis An `AxisShape` if `d_in` is an iterator. If it is an `mdspan`, the number of its axis, from zero.
  /// @note `d_out` may be `d_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, if there is no such axis, or if an output's extents or
  ///   layout do not fit. Otherwise the status of the launches.
  template <class Input, class Output, class Axis = AxisShape, detail::if_axis<Axis> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSum(void* d_temp_storage, std::size_t& temp_storage_bytes, Input d_in,
                                                  Output d_out, Axis axis, cudaStream_t stream = nullptr) {
    using needs = detail::needs::axis_exclusive_sum<Input, Output, Axis>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const AxisShape shape = detail::shape_along(d_in, axis, detail::axis_result::each_item, d_out);
      const detail::traced_call trace(call.runs(), "DeviceAxisScan::ExclusiveSum", detail::items_of(shape));
      return detail::scan_along<detail::scan_kind::exclusive>(call, d_in, d_out, shape, cuda::std::plus<>{},
                                                              detail::item_of<detail::array_iterator<Input>>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item `init_value` combined with the items before it in its line.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items: an iterator, or an `mdspan` with `layout_right` or `layout_left`.
  /// @param d_out Gets a result in the place of each item: an iterator, or an `mdspan` with the input's extents and
  ///   layout.
  /// @param axis An `AxisShape` if `d_in` is an iterator. If it is an `mdspan`, the number of its axis, from zero.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @param init_value What every line starts from: a value, or a `FutureValue`.
  /// @note `d_out` may be `d_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, if there is no such axis, or if an output's extents or
  ///   layout do not fit. Otherwise the status of the launches.
  template <class Input, class Output, class Operator, class Initial, class Axis = AxisShape, detail::if_axis<Axis> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveScan(void* d_temp_storage, std::size_t& temp_storage_bytes, Input d_in,
                                                   Output d_out, Axis axis, Operator scan_op, Initial init_value,
                                                   cudaStream_t stream = nullptr) {
    using needs = detail::needs::axis_fold<Input, Output, Axis, Operator, Initial>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const AxisShape shape = detail::shape_along(d_in, axis, detail::axis_result::each_item, d_out);
      const detail::traced_call trace(call.runs(), "DeviceAxisScan::ExclusiveScan", detail::items_of(shape));
      return detail::scan_along<detail::scan_kind::exclusive>(call, d_in, d_out, shape, scan_op, init_value);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item the sum of its line up to and including it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items: an iterator, or an `mdspan` with `layout_right` or `layout_left`.
  /// @param d_out Gets a result in the place of each item: an iterator, or an `mdspan` with the input's extents and
  ///   layout.
  /// @param axis An `AxisShape` if `d_in` is an iterator. If it is an `mdspan`, the number of its axis, from zero.
  /// @note `d_out` may be `d_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, if there is no such axis, or if an output's extents or
  ///   layout do not fit. Otherwise the status of the launches.
  template <class Input, class Output, class Axis = AxisShape, detail::if_axis<Axis> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSum(void* d_temp_storage, std::size_t& temp_storage_bytes, Input d_in,
                                                  Output d_out, Axis axis, cudaStream_t stream = nullptr) {
    using needs = detail::needs::axis_fold<Input, Output, Axis, cuda::std::plus<>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const AxisShape shape = detail::shape_along(d_in, axis, detail::axis_result::each_item, d_out);
      const detail::traced_call trace(call.runs(), "DeviceAxisScan::InclusiveSum", detail::items_of(shape));
      return detail::scan_along<detail::scan_kind::inclusive>(call, d_in, d_out, shape, cuda::std::plus<>{},
                                                              detail::no_initial{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item the items of its line up to and including it, combined in order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items: an iterator, or an `mdspan` with `layout_right` or `layout_left`.
  /// @param d_out Gets a result in the place of each item: an iterator, or an `mdspan` with the input's extents and
  ///   layout.
  /// @param axis An `AxisShape` if `d_in` is an iterator. If it is an `mdspan`, the number of its axis, from zero.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @note `d_out` may be `d_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, if there is no such axis, or if an output's extents or
  ///   layout do not fit. Otherwise the status of the launches.
  template <class Input, class Output, class Operator, class Axis = AxisShape, detail::if_axis<Axis> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveScan(void* d_temp_storage, std::size_t& temp_storage_bytes, Input d_in,
                                                   Output d_out, Axis axis, Operator scan_op,
                                                   cudaStream_t stream = nullptr) {
    using needs = detail::needs::axis_fold<Input, Output, Axis, Operator>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const AxisShape shape = detail::shape_along(d_in, axis, detail::axis_result::each_item, d_out);
      const detail::traced_call trace(call.runs(), "DeviceAxisScan::InclusiveScan", detail::items_of(shape));
      return detail::scan_along<detail::scan_kind::inclusive>(call, d_in, d_out, shape, scan_op, detail::no_initial{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item `init_value` combined with the items of its line up to and including it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items: an iterator, or an `mdspan` with `layout_right` or `layout_left`.
  /// @param d_out Gets a result in the place of each item: an iterator, or an `mdspan` with the input's extents and
  ///   layout.
  /// @param axis An `AxisShape` if `d_in` is an iterator. If it is an `mdspan`, the number of its axis, from zero.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @param init_value What every line starts from: a value, or a `FutureValue`.
  /// @note `d_out` may be `d_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, if there is no such axis, or if an output's extents or
  ///   layout do not fit. Otherwise the status of the launches.
  template <class Input, class Output, class Operator, class Initial, class Axis = AxisShape, detail::if_axis<Axis> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveScanInit(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       Input d_in, Output d_out, Axis axis, Operator scan_op,
                                                       Initial init_value, cudaStream_t stream = nullptr) {
    using needs = detail::needs::axis_fold<Input, Output, Axis, Operator, Initial>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const AxisShape shape = detail::shape_along(d_in, axis, detail::axis_result::each_item, d_out);
      const detail::traced_call trace(call.runs(), "DeviceAxisScan::InclusiveScanInit", detail::items_of(shape));
      return detail::scan_along<detail::scan_kind::inclusive>(call, d_in, d_out, shape, scan_op, init_value);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_axis_scan.inc>
};

}  // namespace cub_ext
