#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/expand.cuh>

namespace cub_ext {

/// Turns segments into their items, with the work shared out evenly whatever their lengths. The host need not know how
/// many items there are.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Repeat<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> values{7, 8}, counts{1, 2}, out(3);
/// thrust::device_vector<std::int64_t> total(1);
/// const cudaError_t status =
///     cub_ext::DeviceExpand::Repeat(values.begin(), counts.begin(), out.begin(), total.begin(), 2);
/// // Now `out` is 7 8 8, and `total` is 3.
/// ```
struct DeviceExpand {
  /// Calls `op(item, segment, rank)` once for each item of each segment, in no particular order. `item` is
  /// `d_offsets[segment] + rank`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_offsets `num_segments + 1` ascending offsets. If they do not ascend, which calls are made is unspecified,
  ///   but `item` still lies between the first and the last, and `rank` inside its segment.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param op Takes three `std::int64_t`.
  /// @note `op` does not write to the offsets.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class OffsetIt, class Size, class Operator, detail::if_size<Size, Operator> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ForEach(void* d_temp_storage, std::size_t& temp_storage_bytes, OffsetIt d_offsets,
                                             Size num_segments, Operator op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::offsets<OffsetIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceExpand::ForEach", num_segments);
      return detail::expand(call, d_offsets, num_segments, op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes each value as many times as its count says, in order. This undoes `DeviceRunLengthEncode::Encode`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_values The values.
  /// @param d_counts An integer for each value. A negative one is zero.
  /// @param d_out Gets the copies. It needs room for them, or is `args::bounded`.
  /// @param d_num_items_out Gets the number of copies, on the device. It has 64 bits.
  /// @param num_values How many values there are: an integer, or `args::deferred` with bounds.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class ValueIt, class CountsIt, class OutputIt, class TotalIt, class Size,
            detail::if_size<Size, CountsIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Repeat(void* d_temp_storage, std::size_t& temp_storage_bytes, ValueIt d_values,
                                            CountsIt d_counts, OutputIt d_out, TotalIt d_num_items_out, Size num_values,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::integers<CountsIt>,
                                        detail::needs::copied<ValueIt, OutputIt>,
                                        detail::needs::count_or_append<TotalIt>, detail::needs::long_count<TotalIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceExpand::Repeat", num_values);
      return detail::repeat(call, d_values, d_counts, d_out, d_num_items_out, num_values);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_expand.inc>
};

}  // namespace cub_ext
