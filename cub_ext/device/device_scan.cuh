#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/scan.cuh>

namespace cub_ext {

/// Prefix scans in one pass. Operators must be associative; they need no identity and need not commute.
///
/// Partial results have the type that the operator returns for the initial value (or an item) and an item.
/// Floating-point results have the same bits on every run.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::ExclusiveSum<Arguments...>` and its siblings say whether a call
/// takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> in{3, 1, 4}, out(3);
/// const cudaError_t status = cub_ext::DeviceScan::ExclusiveSum(in.begin(), out.begin(), 3);
/// // Now `out` is 0 3 4.
/// ```
struct DeviceScan {
  /// Writes for each item the sum of the items before it, starting from zero.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a result for each item.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note `d_out` may be `d_in`, or an earlier place in the same array. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSum(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                  OutputIt d_out, Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::exclusive_sum<InputIt, OutputIt, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::ExclusiveSum", num_items);
      return detail::scan<detail::scan_kind::exclusive>(call, d_in, d_out, cuda::std::plus<>{},
                                                        detail::item_of<InputIt>{}, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Replaces each item by the sum of the items before it, starting from zero.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note The call works in place, and needs no second array.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSum(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                                  Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::exclusive_sum<It, It, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::ExclusiveSum", num_items);
      return detail::scan<detail::scan_kind::exclusive>(call, d_data, d_data, cuda::std::plus<>{},
                                                        detail::item_of<It>{}, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item `init_value` combined with the items before it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a result for each item.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @param init_value What the scan starts from: a value, a `FutureValue`, or `args::carry`.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note `d_out` may be `d_in`, or an earlier place in the same array. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Operator, class Initial, class Size, detail::if_size<Size> = 0,
            detail::if_iterator<OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveScan(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                   OutputIt d_out, Operator scan_op, Initial init_value, Size num_items,
                                                   cudaStream_t stream = nullptr) {
    using needs = detail::needs::scan<InputIt, OutputIt, Size, Operator, Initial>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::ExclusiveScan", num_items);
      return detail::scan<detail::scan_kind::exclusive>(call, d_in, d_out, scan_op, init_value, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Replaces each item by `init_value` combined with the items before it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @param init_value What the scan starts from: a value, a `FutureValue`, or `args::carry`.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note The call works in place, and needs no second array.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class Operator, class Initial, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveScan(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                                   Operator scan_op, Initial init_value, Size num_items,
                                                   cudaStream_t stream = nullptr) {
    using needs = detail::needs::scan<It, It, Size, Operator, Initial>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::ExclusiveScan", num_items);
      return detail::scan<detail::scan_kind::exclusive>(call, d_data, d_data, scan_op, init_value, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item the sum of the items up to and including it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a result for each item.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note `d_out` may be `d_in`, or an earlier place in the same array. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSum(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                  OutputIt d_out, Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::inclusive_scan<InputIt, OutputIt, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::InclusiveSum", num_items);
      return detail::scan<detail::scan_kind::inclusive>(call, d_in, d_out, cuda::std::plus<>{}, detail::no_initial{},
                                                        num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Replaces each item by the sum of the items up to and including it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note The call works in place, and needs no second array.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSum(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                                  Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::inclusive_scan<It, It, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::InclusiveSum", num_items);
      return detail::scan<detail::scan_kind::inclusive>(call, d_data, d_data, cuda::std::plus<>{}, detail::no_initial{},
                                                        num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item the combination of the items up to and including it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a result for each item.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note `d_out` may be `d_in`, or an earlier place in the same array. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Operator, class Size, detail::if_size<Size, Operator, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveScan(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                   OutputIt d_out, Operator scan_op, Size num_items,
                                                   cudaStream_t stream = nullptr) {
    using needs = detail::needs::inclusive_scan<InputIt, OutputIt, Size, Operator>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::InclusiveScan", num_items);
      return detail::scan<detail::scan_kind::inclusive>(call, d_in, d_out, scan_op, detail::no_initial{}, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Replaces each item by the combination of the items up to and including it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note The call works in place, and needs no second array.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class Operator, class Size, detail::if_size<Size, Operator> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveScan(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                                   Operator scan_op, Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::inclusive_scan<It, It, Size, Operator>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::InclusiveScan", num_items);
      return detail::scan<detail::scan_kind::inclusive>(call, d_data, d_data, scan_op, detail::no_initial{}, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item `init_value` combined with the items up to and including it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a result for each item.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @param init_value What the scan starts from: a value, a `FutureValue`, or `args::carry`.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note `d_out` may be `d_in`, or an earlier place in the same array. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Operator, class Initial, class Size,
            detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveScanInit(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       InputIt d_in, OutputIt d_out, Operator scan_op,
                                                       Initial init_value, Size num_items,
                                                       cudaStream_t stream = nullptr) {
    using needs = detail::needs::scan<InputIt, OutputIt, Size, Operator, Initial>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::InclusiveScanInit", num_items);
      return detail::scan<detail::scan_kind::inclusive>(call, d_in, d_out, scan_op, init_value, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each value the sum of the values of its run before it, starting from zero. A run is a stretch of equal
  /// neighbouring keys.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets a result for each value.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param equality_op `equality_op(previous, current)` says whether two neighbouring keys belong to one run.
  /// @note `d_values_out` may be exactly `d_values_in` or `d_keys_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt, class ValueIt, class ValueOutputIt, class Equal = cuda::std::equal_to<>, class Size,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSumByKey(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       KeyIt d_keys_in, ValueIt d_values_in, ValueOutputIt d_values_out,
                                                       Size num_items, Equal equality_op = {},
                                                       cudaStream_t stream = nullptr) {
    using needs = detail::needs::keyed<KeyIt, Equal, detail::needs::exclusive_sum<ValueIt, ValueOutputIt, Size>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::ExclusiveSumByKey", num_items);
      return detail::scan_by_key<detail::scan_kind::exclusive>(call, d_keys_in, d_values_in, d_values_out,
                                                               cuda::std::plus<>{}, detail::item_of<ValueIt>{},
                                                               num_items, detail::as_operator(equality_op));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each value `init_value` combined with the values of its run before it. A run is a stretch of equal
  /// neighbouring keys.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets a result for each value.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @param init_value What every run starts from: a value, or a `FutureValue`.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param equality_op `equality_op(previous, current)` says whether two neighbouring keys belong to one run.
  /// @note `d_values_out` may be exactly `d_values_in` or `d_keys_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt, class ValueIt, class ValueOutputIt, class Operator, class Initial,
            class Equal = cuda::std::equal_to<>, class Size, detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveScanByKey(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        KeyIt d_keys_in, ValueIt d_values_in,
                                                        ValueOutputIt d_values_out, Operator scan_op,
                                                        Initial init_value, Size num_items, Equal equality_op = {},
                                                        cudaStream_t stream = nullptr) {
    using needs = detail::needs::keyed<KeyIt, Equal,
                                       detail::needs::scan<ValueIt, ValueOutputIt, Size, Operator, Initial>, Initial>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::ExclusiveScanByKey", num_items);
      return detail::scan_by_key<detail::scan_kind::exclusive>(call, d_keys_in, d_values_in, d_values_out, scan_op,
                                                               init_value, num_items, detail::as_operator(equality_op));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each value the sum of the values of its run up to and including it. A run is a stretch of equal
  /// neighbouring keys.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets a result for each value.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param equality_op `equality_op(previous, current)` says whether two neighbouring keys belong to one run.
  /// @note `d_values_out` may be exactly `d_values_in` or `d_keys_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt, class ValueIt, class ValueOutputIt, class Equal = cuda::std::equal_to<>, class Size,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSumByKey(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       KeyIt d_keys_in, ValueIt d_values_in, ValueOutputIt d_values_out,
                                                       Size num_items, Equal equality_op = {},
                                                       cudaStream_t stream = nullptr) {
    using needs = detail::needs::keyed<KeyIt, Equal, detail::needs::inclusive_scan<ValueIt, ValueOutputIt, Size>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::InclusiveSumByKey", num_items);
      return detail::scan_by_key<detail::scan_kind::inclusive>(call, d_keys_in, d_values_in, d_values_out,
                                                               cuda::std::plus<>{}, detail::no_initial{}, num_items,
                                                               detail::as_operator(equality_op));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each value the combination of the values of its run up to and including it. A run is a stretch of equal
  /// neighbouring keys.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets a result for each value.
  /// @param scan_op Combines two values. It must be associative, but need not commute.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param equality_op `equality_op(previous, current)` says whether two neighbouring keys belong to one run.
  /// @note `d_values_out` may be exactly `d_values_in` or `d_keys_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt, class ValueIt, class ValueOutputIt, class Operator, class Equal = cuda::std::equal_to<>,
            class Size, detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveScanByKey(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        KeyIt d_keys_in, ValueIt d_values_in,
                                                        ValueOutputIt d_values_out, Operator scan_op, Size num_items,
                                                        Equal equality_op = {}, cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::keyed<KeyIt, Equal, detail::needs::inclusive_scan<ValueIt, ValueOutputIt, Size, Operator>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::InclusiveScanByKey", num_items);
      return detail::scan_by_key<detail::scan_kind::inclusive>(call, d_keys_in, d_values_in, d_values_out, scan_op,
                                                               detail::no_initial{}, num_items,
                                                               detail::as_operator(equality_op));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Turns `num_items` sizes into `num_items + 1` offsets, from zero to their total. The sums have 64 bits, so where
  /// the total differs from the last offset, the offsets overflowed.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_sizes The sizes, which are integers.
  /// @param d_offsets_out Gets `num_items + 1` offsets.
  /// @param d_total_out Gets the sum of all sizes, on the device. It has 64 bits.
  /// @param num_items How many sizes there are: an integer, or `args::deferred` with bounds.
  /// @note `d_offsets_out` may be exactly `d_sizes`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OffsetIt, class TotalIt, class Size, detail::if_size<Size, OffsetIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SizesToOffsets(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                    InputIt d_sizes, OffsetIt d_offsets_out, TotalIt d_total_out,
                                                    Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::sizes_to_offsets<InputIt, OffsetIt, TotalIt, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScan::SizesToOffsets", num_items);
      return detail::sizes_to_offsets(call, d_sizes, d_offsets_out, d_total_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_scan.inc>
};

}  // namespace cub_ext
