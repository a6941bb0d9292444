#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/bounds.cuh>
#include <cub_ext/dispatch/find.cuh>

namespace cub_ext {

/// Searches. Where an input must be sorted and is not, bounds are unspecified, but lie between zero and the range's
/// size.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::LowerBound<Arguments...>` and its siblings say whether a call
/// takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> range{10, 20, 30}, values{25, 10}, bounds(2);
/// const cudaError_t status = cub_ext::DeviceFind::LowerBound(range.begin(), 3, values.begin(), 2, bounds.begin());
/// // Now `bounds` is 2 0.
/// ```
struct DeviceFind {
  /// Writes the index of the first item for which `scan_op` is true, or `num_items` if there is none.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the index, on the device.
  /// @param scan_op The predicate. It sees some items after the first hit, but none twice.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note `d_out` does not overlap the items.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Predicate, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t FindIf(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, Predicate scan_op, Size num_items,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::input<InputIt>,
                                        detail::needs::count<OutputIt>, detail::needs::function_of<Predicate, InputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFind::FindIf", num_items);
      return detail::find_first(call, d_in, d_out, scan_op, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Searches a sorted range, and writes for each value the first position at which `comp(item, value)` is false. Where
  /// there is no such position, the bound is the range's size.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_range The items, sorted by `comp`.
  /// @param range_num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param d_values The values to look for, in any order. They are found sooner if neighbours lie near each other.
  /// @param values_num_items How many values there are, likewise.
  /// @param d_output Gets a position for each value.
  /// @param comp The order of the range. It always gets one item and one value, each in its own type.
  /// @note `d_output` may be exactly `d_values`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class RangeIt, class RangeSize, class ValuesIt, class ValuesSize, class OutputIt,
            class Less = cuda::std::less<>, detail::if_size<ValuesSize, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t LowerBound(void* d_temp_storage, std::size_t& temp_storage_bytes, RangeIt d_range,
                                                RangeSize range_num_items, ValuesIt d_values,
                                                ValuesSize values_num_items, OutputIt d_output, Less comp = {},
                                                cudaStream_t stream = nullptr) {
    using needs = detail::needs::search<RangeIt, RangeSize, ValuesIt, ValuesSize, Less,
                                        detail::needs::function_of<Less, RangeIt, ValuesIt>, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFind::LowerBound", values_num_items);
      return detail::find_bounds(call, d_range, range_num_items, d_values, values_num_items,
                                 detail::make_one_result<detail::sought::lower>(d_output), detail::as_operator(comp));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Searches a sorted range, and writes for each value the first position at which `comp(value, item)` is true. Where
  /// there is no such position, the bound is the range's size.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_range The items, sorted by `comp`.
  /// @param range_num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param d_values The values to look for, in any order. They are found sooner if neighbours lie near each other.
  /// @param values_num_items How many values there are, likewise.
  /// @param d_output Gets a position for each value.
  /// @param comp The order of the range. It always gets one item and one value, each in its own type.
  /// @note `d_output` may be exactly `d_values`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class RangeIt, class RangeSize, class ValuesIt, class ValuesSize, class OutputIt,
            class Less = cuda::std::less<>, detail::if_size<ValuesSize, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t UpperBound(void* d_temp_storage, std::size_t& temp_storage_bytes, RangeIt d_range,
                                                RangeSize range_num_items, ValuesIt d_values,
                                                ValuesSize values_num_items, OutputIt d_output, Less comp = {},
                                                cudaStream_t stream = nullptr) {
    using needs = detail::needs::search<RangeIt, RangeSize, ValuesIt, ValuesSize, Less,
                                        detail::needs::function_of<Less, ValuesIt, RangeIt>, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFind::UpperBound", values_num_items);
      return detail::find_bounds(call, d_range, range_num_items, d_values, values_num_items,
                                 detail::make_one_result<detail::sought::upper>(d_output), detail::as_operator(comp));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Searches a sorted range, and writes for each value both the first position at which `comp(item, value)` is false
  /// and the first position at which `comp(value, item)` is true. Where there is no such position, the bound is the
  /// range's size.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_range The items, sorted by `comp`.
  /// @param range_num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param d_values The values to look for, in any order. They are found sooner if neighbours lie near each other.
  /// @param values_num_items How many values there are, likewise.
  /// @param d_lower_out Gets each value's lower bound.
  /// @param d_upper_out Gets each value's upper bound.
  /// @param comp The order of the range. It always gets one item and one value, each in its own type.
  /// @note One of the outputs may be exactly `d_values`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class RangeIt, class RangeSize, class ValuesIt, class ValuesSize, class LowerIt, class UpperIt,
            class Less = cuda::std::less<>, detail::if_size<ValuesSize, UpperIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t EqualRange(void* d_temp_storage, std::size_t& temp_storage_bytes, RangeIt d_range,
                                                RangeSize range_num_items, ValuesIt d_values,
                                                ValuesSize values_num_items, LowerIt d_lower_out, UpperIt d_upper_out,
                                                Less comp = {}, cudaStream_t stream = nullptr) {
    using needs = detail::needs::search<RangeIt, RangeSize, ValuesIt, ValuesSize, Less,
                                        detail::needs::both_orders<Less, RangeIt, ValuesIt>, LowerIt, UpperIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFind::EqualRange", values_num_items);
      return detail::find_bounds(call, d_range, range_num_items, d_values, values_num_items,
                                 detail::make_both_bounds(d_lower_out, d_upper_out), detail::as_operator(comp));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Searches a sorted range, and writes for each value the first position at which `comp(item, value)` is false. Where
  /// there is no such position, the bound is the range's size.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_range The items, sorted by `comp`.
  /// @param range_num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param d_values The values to look for, sorted as the range is.
  /// @param values_num_items How many values there are, likewise.
  /// @param d_output Gets a position for each value.
  /// @param comp The order of the range. It always gets one item and one value, each in its own type.
  /// @note `d_output` may be exactly `d_values`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class RangeIt, class RangeSize, class ValuesIt, class ValuesSize, class OutputIt,
            class Less = cuda::std::less<>, detail::if_size<ValuesSize, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t LowerBoundSortedValues(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                            RangeIt d_range, RangeSize range_num_items,
                                                            ValuesIt d_values, ValuesSize values_num_items,
                                                            OutputIt d_output, Less comp = {},
                                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::search<RangeIt, RangeSize, ValuesIt, ValuesSize, Less,
                                        detail::needs::function_of<Less, RangeIt, ValuesIt>, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFind::LowerBoundSortedValues", values_num_items);
      return detail::find_sorted_bounds(call, d_range, range_num_items, d_values, values_num_items,
                                        detail::make_one_result<detail::sought::lower>(d_output),
                                        detail::as_operator(comp));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Searches a sorted range, and writes for each value the first position at which `comp(value, item)` is true. Where
  /// there is no such position, the bound is the range's size.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_range The items, sorted by `comp`.
  /// @param range_num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param d_values The values to look for, sorted as the range is.
  /// @param values_num_items How many values there are, likewise.
  /// @param d_output Gets a position for each value.
  /// @param comp The order of the range. It always gets one item and one value, each in its own type.
  /// @note `d_output` may be exactly `d_values`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class RangeIt, class RangeSize, class ValuesIt, class ValuesSize, class OutputIt,
            class Less = cuda::std::less<>, detail::if_size<ValuesSize, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t UpperBoundSortedValues(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                            RangeIt d_range, RangeSize range_num_items,
                                                            ValuesIt d_values, ValuesSize values_num_items,
                                                            OutputIt d_output, Less comp = {},
                                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::search<RangeIt, RangeSize, ValuesIt, ValuesSize, Less,
                                        detail::needs::function_of<Less, ValuesIt, RangeIt>, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFind::UpperBoundSortedValues", values_num_items);
      return detail::find_sorted_bounds(call, d_range, range_num_items, d_values, values_num_items,
                                        detail::make_one_result<detail::sought::upper>(d_output),
                                        detail::as_operator(comp));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Searches a sorted range, and writes for each value both the first position at which `comp(item, value)` is false
  /// and the first position at which `comp(value, item)` is true. Where there is no such position, the bound is the
  /// range's size.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_range The items, sorted by `comp`.
  /// @param range_num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param d_values The values to look for, sorted as the range is.
  /// @param values_num_items How many values there are, likewise.
  /// @param d_lower_out Gets each value's lower bound.
  /// @param d_upper_out Gets each value's upper bound.
  /// @param comp The order of the range. It always gets one item and one value, each in its own type.
  /// @note One of the outputs may be exactly `d_values`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class RangeIt, class RangeSize, class ValuesIt, class ValuesSize, class LowerIt, class UpperIt,
            class Less = cuda::std::less<>, detail::if_size<ValuesSize, UpperIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t EqualRangeSortedValues(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                            RangeIt d_range, RangeSize range_num_items,
                                                            ValuesIt d_values, ValuesSize values_num_items,
                                                            LowerIt d_lower_out, UpperIt d_upper_out, Less comp = {},
                                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::search<RangeIt, RangeSize, ValuesIt, ValuesSize, Less,
                                        detail::needs::both_orders<Less, RangeIt, ValuesIt>, LowerIt, UpperIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFind::EqualRangeSortedValues", values_num_items);
      return detail::find_sorted_bounds(call, d_range, range_num_items, d_values, values_num_items,
                                        detail::make_both_bounds(d_lower_out, d_upper_out), detail::as_operator(comp));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes `num_keys + 1` offsets, of which number k is how many items are less than k. So the items that equal k lie
  /// between offsets k and k + 1, and an absent key has an empty segment.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys The items, which are ascending integers.
  /// @param d_offsets_out Gets the offsets.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param num_keys How many different keys there can be: an integer, or `args::deferred` with bounds.
  /// @note The offsets do not overlap the items.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the offsets' type cannot hold `num_items`. Otherwise the
  ///   status of the launches.
  template <class KeyIt, class OffsetIt, class Size, class KeyCount, detail::if_size<Size, OffsetIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortedKeysToOffsets(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         KeyIt d_keys, OffsetIt d_offsets_out, Size num_items,
                                                         KeyCount num_keys, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::size<KeyCount>,
                                        detail::needs::integers<KeyIt>, detail::needs::count<OffsetIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFind::SortedKeysToOffsets", num_items);
      return detail::keys_to_offsets(call, d_keys, num_items, d_offsets_out, num_keys);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_find.inc>
};

}  // namespace cub_ext
