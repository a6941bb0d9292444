#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/select.cuh>

namespace cub_ext {

/// Stable selection in one pass. Each call writes on the device how many items it kept. With `args::append(count)` in
/// the count's place, it writes after the items that the output holds already.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::If<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> in{1, 2, 3, 4}, out(2), count(1);
/// const auto is_odd = [] __host__ __device__(int item) { return item % 2 != 0; };
/// const cudaError_t status = cub_ext::DeviceSelect::If(in.begin(), out.begin(), count.begin(), 4, is_odd);
/// // Now `out` is 1 3, and `count` is 2.
/// ```
struct DeviceSelect {
  /// Copies the items for which `select_op` is true to `d_out`, in order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the selected items. It needs room for them, or is `args::bounded`.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param select_op The predicate. It sees each item once.
  /// @note `d_out` may be `d_in`, or an earlier place in the array of items. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class CountIt, class Predicate, class Size,
            detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t If(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                        OutputIt d_out, CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                        cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::select<InputIt, CountIt, Size, detail::needs::function_of<Predicate, InputIt>, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSelect::If", num_items);
      return detail::select<detail::selected_only>(call, detail::by_item(select_op), d_in, d_num_selected_out,
                                                   num_items, d_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Moves the items for which `select_op` is true to the front of `d_data`, in order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param select_op The predicate. It sees each item once.
  /// @note The call works in place.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class CountIt, class Predicate, class Size, detail::if_size<Size, CountIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t If(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                        CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                        cudaStream_t stream = nullptr) {
    using needs = detail::needs::select<It, CountIt, Size, detail::needs::function_of<Predicate, It>, It>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSelect::If", num_items);
      return detail::select<detail::selected_only>(call, detail::by_item(select_op), d_data, d_num_selected_out,
                                                   num_items, d_data);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Copies the items whose flag converts to true to `d_out`, in order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_flags A flag for each item: an iterator, or an `args::bitmask`.
  /// @param d_out Gets the selected items. It needs room for them, or is `args::bounded`.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note `d_out` may be `d_in`, `d_flags`, or an earlier place in the array of items. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class FlagIt, class OutputIt, class CountIt, class Size,
            detail::if_size<Size, CountIt, FlagIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Flagged(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                             FlagIt d_flags, OutputIt d_out, CountIt d_num_selected_out, Size num_items,
                                             cudaStream_t stream = nullptr) {
    using needs = detail::needs::select<InputIt, CountIt, Size, detail::needs::flags<FlagIt>, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSelect::Flagged", num_items);
      return detail::select_flagged(call, detail::by_flag(d_flags), d_in, d_out, d_num_selected_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Moves the items whose flag converts to true to the front of `d_data`, in order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param d_flags A flag for each item: an iterator, or an `args::bitmask`.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note The call works in place. `d_flags` may be `d_data`.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class FlagIt, class CountIt, class Size, detail::if_size<Size, FlagIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Flagged(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                             FlagIt d_flags, CountIt d_num_selected_out, Size num_items,
                                             cudaStream_t stream = nullptr) {
    using needs = detail::needs::select<It, CountIt, Size, detail::needs::flags<FlagIt>, It>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSelect::Flagged", num_items);
      return detail::select<detail::selected_only>(call, detail::by_flag(d_flags), d_data, d_num_selected_out,
                                                   num_items, d_data);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Copies the items for whose flag `select_op` is true to `d_out`, in order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_flags A flag for each item.
  /// @param d_out Gets the selected items. It needs room for them, or is `args::bounded`.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param select_op The predicate. It sees each flag once.
  /// @note `d_out` may be `d_in`, `d_flags`, or an earlier place in the array of items. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class FlagIt, class OutputIt, class CountIt, class Predicate, class Size,
            detail::if_size<Size, FlagIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t FlaggedIf(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                               FlagIt d_flags, OutputIt d_out, CountIt d_num_selected_out,
                                               Size num_items, Predicate select_op, cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::select<InputIt, CountIt, Size, detail::needs::tested_flags<FlagIt, Predicate>, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSelect::FlaggedIf", num_items);
      return detail::select_flagged(call, detail::by_flag(d_flags, select_op), d_in, d_out, d_num_selected_out,
                                    num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Moves the items for whose flag `select_op` is true to the front of `d_data`, in order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param d_flags A flag for each item.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param select_op The predicate. It sees each flag once.
  /// @note The call works in place. `d_flags` may be `d_data`.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class FlagIt, class CountIt, class Predicate, class Size, detail::if_size<Size, FlagIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t FlaggedIf(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                               FlagIt d_flags, CountIt d_num_selected_out, Size num_items,
                                               Predicate select_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::select<It, CountIt, Size, detail::needs::tested_flags<FlagIt, Predicate>, It>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSelect::FlaggedIf", num_items);
      return detail::select<detail::selected_only>(call, detail::by_flag(d_flags, select_op), d_data,
                                                   d_num_selected_out, num_items, d_data);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Copies the first item of each run of equal neighbours to `d_out`, in order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the selected items. It needs room for them, or is `args::bounded`.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param equality_op `equality_op(previous, current)` says whether two neighbouring items belong to one run.
  /// @note `d_out` may be `d_in`, or an earlier place in the array of items. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class CountIt, class Equal, class Size, detail::if_size<Size, OutputIt> = 0,
            detail::if_not_environment<Equal> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Unique(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, CountIt d_num_selected_out, Size num_items,
                                            Equal equality_op, cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::select<InputIt, CountIt, Size, detail::needs::function_of<Equal, InputIt, InputIt>, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSelect::Unique", num_items);
      return detail::select<detail::selected_only>(call, detail::by_run(equality_op), d_in, d_num_selected_out,
                                                   num_items, d_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Copies the first item of each run of equal neighbours to `d_out`, in order. Items are compared by `==`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the selected items. It needs room for them, or is `args::bounded`.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note `d_out` may be `d_in`, or an earlier place in the array of items. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class CountIt, class Size, detail::if_size<Size, CountIt, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Unique(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, CountIt d_num_selected_out, Size num_items,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::select<InputIt, CountIt, Size,
                                        detail::needs::function_of<cuda::std::equal_to<>, InputIt, InputIt>, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSelect::Unique", num_items);
      return detail::select<detail::selected_only>(call, detail::by_run(cuda::std::equal_to<>{}), d_in,
                                                   d_num_selected_out, num_items, d_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Moves the first item of each run of equal neighbours to the front of `d_data`, in order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param equality_op `equality_op(previous, current)` says whether two neighbouring items belong to one run.
  /// @note The call works in place.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class CountIt, class Equal, class Size, detail::if_size<Size, CountIt> = 0,
            detail::if_not_environment<Equal> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Unique(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                            CountIt d_num_selected_out, Size num_items, Equal equality_op,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::select<It, CountIt, Size, detail::needs::function_of<Equal, It, It>, It>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSelect::Unique", num_items);
      return detail::select<detail::selected_only>(call, detail::by_run(equality_op), d_data, d_num_selected_out,
                                                   num_items, d_data);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Moves the first item of each run of equal neighbours to the front of `d_data`, in order. Items are compared by
  /// `==`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note The call works in place.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class CountIt, class Size, detail::if_size<Size, CountIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Unique(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                            CountIt d_num_selected_out, Size num_items, cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::select<It, CountIt, Size, detail::needs::function_of<cuda::std::equal_to<>, It, It>, It>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSelect::Unique", num_items);
      return detail::select<detail::selected_only>(call, detail::by_run(cuda::std::equal_to<>{}), d_data,
                                                   d_num_selected_out, num_items, d_data);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Copies the first key of each run of equal neighbouring keys, and its value, in order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_values_in A value for each key.
  /// @param d_keys_out Gets the first key of each run.
  /// @param d_values_out Gets the first value of each run.
  /// @param d_num_selected_out Gets the number of runs, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param equality_op `equality_op(previous, current)` says whether two neighbouring keys belong to one run.
  /// @note Each output may be its own input, or an earlier place in the same array. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt, class ValueIt, class KeyOutputIt, class ValueOutputIt, class CountIt, class Size, class Equal,
            detail::if_size<Size, ValueIt> = 0, detail::if_not_environment<Equal> = 0>
  CUB_EXT_ABI_TAG static cudaError_t UniqueByKey(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys_in,
                                                 ValueIt d_values_in, KeyOutputIt d_keys_out,
                                                 ValueOutputIt d_values_out, CountIt d_num_selected_out, Size num_items,
                                                 Equal equality_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<
        detail::needs::select<KeyIt, CountIt, Size, detail::needs::function_of<Equal, KeyIt, KeyIt>, KeyOutputIt>,
        detail::needs::copied<ValueIt, ValueOutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSelect::UniqueByKey", num_items);
      return detail::unique_by_key(call, d_keys_in, d_values_in, d_keys_out, d_values_out, d_num_selected_out,
                                   num_items, equality_op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Copies the first key of each run of equal neighbouring keys, and its value, in order. Keys are compared by `==`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_values_in A value for each key.
  /// @param d_keys_out Gets the first key of each run.
  /// @param d_values_out Gets the first value of each run.
  /// @param d_num_selected_out Gets the number of runs, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note Each output may be its own input, or an earlier place in the same array. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt, class ValueIt, class KeyOutputIt, class ValueOutputIt, class CountIt, class Size,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t UniqueByKey(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys_in,
                                                 ValueIt d_values_in, KeyOutputIt d_keys_out,
                                                 ValueOutputIt d_values_out, CountIt d_num_selected_out, Size num_items,
                                                 cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<
        detail::needs::select<KeyIt, CountIt, Size, detail::needs::function_of<cuda::std::equal_to<>, KeyIt, KeyIt>,
                              KeyOutputIt>,
        detail::needs::copied<ValueIt, ValueOutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSelect::UniqueByKey", num_items);
      return detail::unique_by_key(call, d_keys_in, d_values_in, d_keys_out, d_values_out, d_num_selected_out,
                                   num_items, cuda::std::equal_to<>{});
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_select.inc>
};

}  // namespace cub_ext
