#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/segmented_scan.cuh>

namespace cub_ext {

/// `DeviceScan`'s calls for many segments at once, with the work shared out evenly, whatever the segments' lengths.
/// Segments are fastest when each begins where the one before it ends.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::InclusiveSegmentedSum<Arguments...>` and its siblings say whether
/// a call takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> in{1, 2, 3, 4}, offsets{0, 1, 4}, out(4);
/// const auto begins = offsets.begin();
/// const cudaError_t status =
///     cub_ext::DeviceSegmentedScan::InclusiveSegmentedSum(in.begin(), out.begin(), begins, begins + 1, 2);
/// // Now `out` is 1 2 5 9.
/// ```
struct DeviceSegmentedScan {
  /// Writes for each item the sum of the items of its segment before it, starting from zero. Segments may be empty,
  /// apart and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets each item's result, at that item's position.
  /// @param d_in_begin_offsets For each segment, the position of its first item.
  /// @param d_in_end_offsets For each segment, the position after its last item.
  /// @param num_segments How many segments there are.
  /// @note The segments' results do not overlap each other. `d_out` may be exactly `d_in`.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, detail::if_size<std::int64_t, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSegmentedSum(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                           InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                           EndIt d_in_end_offsets, std::int64_t num_segments,
                                                           cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::offsets<BeginIt, EndIt>,
                                        detail::needs::exclusive_sum<InputIt, OutputIt, std::int64_t>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedScan::ExclusiveSegmentedSum", num_segments);
      return detail::segmented_scan<detail::scan_kind::exclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                  d_in_end_offsets, d_in_begin_offsets, num_segments,
                                                                  cuda::std::plus<>{}, detail::item_of<InputIt>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item the sum of the items of its segment before it, starting from zero. Segments may be empty,
  /// apart and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the results.
  /// @param d_in_begin_offsets For each segment, the position of its first item.
  /// @param d_in_end_offsets For each segment, the position after its last item.
  /// @param d_out_begin_offsets For each segment, the position in `d_out` of its first result.
  /// @param num_segments How many segments there are.
  /// @note The segments' results do not overlap each other. `d_out` may be exactly `d_in`, if the results have the
  ///   items' offsets.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt,
            detail::if_size<std::int64_t, OutputIt, OutputBeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSegmentedSum(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                           InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                           EndIt d_in_end_offsets, OutputBeginIt d_out_begin_offsets,
                                                           std::int64_t num_segments, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::offsets<BeginIt, EndIt, OutputBeginIt>,
                                        detail::needs::exclusive_sum<InputIt, OutputIt, std::int64_t>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedScan::ExclusiveSegmentedSum", num_segments);
      return detail::segmented_scan<detail::scan_kind::exclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                  d_in_end_offsets, d_out_begin_offsets, num_segments,
                                                                  cuda::std::plus<>{}, detail::item_of<InputIt>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item the sum of the items of its segment up to and including it. Segments may be empty, apart and
  /// in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets each item's result, at that item's position.
  /// @param d_in_begin_offsets For each segment, the position of its first item.
  /// @param d_in_end_offsets For each segment, the position after its last item.
  /// @param num_segments How many segments there are.
  /// @note The segments' results do not overlap each other. `d_out` may be exactly `d_in`.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, detail::if_size<std::int64_t, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSegmentedSum(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                           InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                           EndIt d_in_end_offsets, std::int64_t num_segments,
                                                           cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::offsets<BeginIt, EndIt>,
                                        detail::needs::inclusive_scan<InputIt, OutputIt, std::int64_t>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedScan::InclusiveSegmentedSum", num_segments);
      return detail::segmented_scan<detail::scan_kind::inclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                  d_in_end_offsets, d_in_begin_offsets, num_segments,
                                                                  cuda::std::plus<>{}, detail::no_initial{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item the sum of the items of its segment up to and including it. Segments may be empty, apart and
  /// in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the results.
  /// @param d_in_begin_offsets For each segment, the position of its first item.
  /// @param d_in_end_offsets For each segment, the position after its last item.
  /// @param d_out_begin_offsets For each segment, the position in `d_out` of its first result.
  /// @param num_segments How many segments there are.
  /// @note The segments' results do not overlap each other. `d_out` may be exactly `d_in`, if the results have the
  ///   items' offsets.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt,
            detail::if_size<std::int64_t, OutputIt, OutputBeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSegmentedSum(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                           InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                           EndIt d_in_end_offsets, OutputBeginIt d_out_begin_offsets,
                                                           std::int64_t num_segments, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::offsets<BeginIt, EndIt, OutputBeginIt>,
                                        detail::needs::inclusive_scan<InputIt, OutputIt, std::int64_t>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedScan::InclusiveSegmentedSum", num_segments);
      return detail::segmented_scan<detail::scan_kind::inclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                  d_in_end_offsets, d_out_begin_offsets, num_segments,
                                                                  cuda::std::plus<>{}, detail::no_initial{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item `init_value` combined with the items of its segment before it. Segments may be empty, apart
  /// and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets each item's result, at that item's position.
  /// @param d_in_begin_offsets For each segment, the position of its first item.
  /// @param d_in_end_offsets For each segment, the position after its last item.
  /// @param num_segments How many segments there are.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @param init_value What every segment starts from: a value, or a `FutureValue`.
  /// @note The segments' results do not overlap each other. `d_out` may be exactly `d_in`.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class Operator, class Initial,
            detail::if_size<std::int64_t, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSegmentedScan(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                            InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                            EndIt d_in_end_offsets, std::int64_t num_segments,
                                                            Operator scan_op, Initial init_value,
                                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::offsets<BeginIt, EndIt>, detail::needs::no_carry<Initial>,
                                        detail::needs::scan<InputIt, OutputIt, std::int64_t, Operator, Initial>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedScan::ExclusiveSegmentedScan", num_segments);
      return detail::segmented_scan<detail::scan_kind::exclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                  d_in_end_offsets, d_in_begin_offsets, num_segments,
                                                                  scan_op, init_value);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item `init_value` combined with the items of its segment before it. Segments may be empty, apart
  /// and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the results.
  /// @param d_in_begin_offsets For each segment, the position of its first item.
  /// @param d_in_end_offsets For each segment, the position after its last item.
  /// @param d_out_begin_offsets For each segment, the position in `d_out` of its first result.
  /// @param num_segments How many segments there are.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @param init_value What every segment starts from: a value, or a `FutureValue`.
  /// @note The segments' results do not overlap each other. `d_out` may be exactly `d_in`, if the results have the
  ///   items' offsets.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt, class Operator,
            class Initial, detail::if_size<std::int64_t, OutputIt, OutputBeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSegmentedScan(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                            InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                            EndIt d_in_end_offsets, OutputBeginIt d_out_begin_offsets,
                                                            std::int64_t num_segments, Operator scan_op,
                                                            Initial init_value, cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::offsets<BeginIt, EndIt, OutputBeginIt>, detail::needs::no_carry<Initial>,
                              detail::needs::scan<InputIt, OutputIt, std::int64_t, Operator, Initial>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedScan::ExclusiveSegmentedScan", num_segments);
      return detail::segmented_scan<detail::scan_kind::exclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                  d_in_end_offsets, d_out_begin_offsets, num_segments,
                                                                  scan_op, init_value);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item the combination of the items of its segment up to and including it. Segments may be empty,
  /// apart and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets each item's result, at that item's position.
  /// @param d_in_begin_offsets For each segment, the position of its first item.
  /// @param d_in_end_offsets For each segment, the position after its last item.
  /// @param num_segments How many segments there are.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @note The segments' results do not overlap each other. `d_out` may be exactly `d_in`.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class Operator,
            detail::if_size<std::int64_t, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSegmentedScan(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                            InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                            EndIt d_in_end_offsets, std::int64_t num_segments,
                                                            Operator scan_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::offsets<BeginIt, EndIt>,
                                        detail::needs::inclusive_scan<InputIt, OutputIt, std::int64_t, Operator>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedScan::InclusiveSegmentedScan", num_segments);
      return detail::segmented_scan<detail::scan_kind::inclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                  d_in_end_offsets, d_in_begin_offsets, num_segments,
                                                                  scan_op, detail::no_initial{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item the combination of the items of its segment up to and including it. Segments may be empty,
  /// apart and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the results.
  /// @param d_in_begin_offsets For each segment, the position of its first item.
  /// @param d_in_end_offsets For each segment, the position after its last item.
  /// @param d_out_begin_offsets For each segment, the position in `d_out` of its first result.
  /// @param num_segments How many segments there are.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @note The segments' results do not overlap each other. `d_out` may be exactly `d_in`, if the results have the
  ///   items' offsets.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt, class Operator,
            detail::if_size<std::int64_t, OutputIt, OutputBeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSegmentedScan(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                            InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                            EndIt d_in_end_offsets, OutputBeginIt d_out_begin_offsets,
                                                            std::int64_t num_segments, Operator scan_op,
                                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::offsets<BeginIt, EndIt, OutputBeginIt>,
                                        detail::needs::inclusive_scan<InputIt, OutputIt, std::int64_t, Operator>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedScan::InclusiveSegmentedScan", num_segments);
      return detail::segmented_scan<detail::scan_kind::inclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                  d_in_end_offsets, d_out_begin_offsets, num_segments,
                                                                  scan_op, detail::no_initial{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item `init_value` combined with the items of its segment up to and including it. Segments may be
  /// empty, apart and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets each item's result, at that item's position.
  /// @param d_in_begin_offsets For each segment, the position of its first item.
  /// @param d_in_end_offsets For each segment, the position after its last item.
  /// @param num_segments How many segments there are.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @param init_value What every segment starts from: a value, or a `FutureValue`.
  /// @note The segments' results do not overlap each other. `d_out` may be exactly `d_in`.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class Operator, class Initial,
            detail::if_size<std::int64_t, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSegmentedScanInit(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                                InputIt d_in, OutputIt d_out,
                                                                BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                                                                std::int64_t num_segments, Operator scan_op,
                                                                Initial init_value, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::offsets<BeginIt, EndIt>, detail::needs::no_carry<Initial>,
                                        detail::needs::scan<InputIt, OutputIt, std::int64_t, Operator, Initial>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedScan::InclusiveSegmentedScanInit", num_segments);
      return detail::segmented_scan<detail::scan_kind::inclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                  d_in_end_offsets, d_in_begin_offsets, num_segments,
                                                                  scan_op, init_value);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item `init_value` combined with the items of its segment up to and including it. Segments may be
  /// empty, apart and in any order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the results.
  /// @param d_in_begin_offsets For each segment, the position of its first item.
  /// @param d_in_end_offsets For each segment, the position after its last item.
  /// @param d_out_begin_offsets For each segment, the position in `d_out` of its first result.
  /// @param num_segments How many segments there are.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @param init_value What every segment starts from: a value, or a `FutureValue`.
  /// @note The segments' results do not overlap each other. `d_out` may be exactly `d_in`, if the results have the
  ///   items' offsets.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt, class Operator,
            class Initial, detail::if_size<std::int64_t, OutputIt, OutputBeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSegmentedScanInit(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                                InputIt d_in, OutputIt d_out,
                                                                BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                                                                OutputBeginIt d_out_begin_offsets,
                                                                std::int64_t num_segments, Operator scan_op,
                                                                Initial init_value, cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::offsets<BeginIt, EndIt, OutputBeginIt>, detail::needs::no_carry<Initial>,
                              detail::needs::scan<InputIt, OutputIt, std::int64_t, Operator, Initial>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedScan::InclusiveSegmentedScanInit", num_segments);
      return detail::segmented_scan<detail::scan_kind::inclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                  d_in_end_offsets, d_out_begin_offsets, num_segments,
                                                                  scan_op, init_value);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_segmented_scan.inc>
};

}  // namespace cub_ext
