#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/sorts.cuh>
#include <cub_ext/dispatch/any_sort.cuh>

namespace cub_ext {

/// Sorts by any comparator. All are stable, whatever their names. The method is a sample sort, but the name is CUB's.
///
/// The comparator sees only real keys. If it is no strict weak order, the output still gets every item once, in no
/// particular order.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::SortKeys<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> keys{1, 3, 2};
/// const cudaError_t status = cub_ext::DeviceMergeSort::SortKeys(keys.begin(), 3, cuda::std::greater<>{});
/// // Now `keys` is 3 2 1.
/// ```
struct DeviceMergeSort {
  /// Sorts keys by `compare_op`, in place. Equal keys keep their order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys The keys, which the sorted keys replace.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param compare_op Says whether its first key comes before its second. It never sees a key beside itself.
  /// @note The call works in place.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt, class Size, class Less, detail::if_size<Size> = 0, detail::if_iterator<KeyIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys,
                                              Size num_items, Less compare_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::comparison_sort<KeyIt, KeyIt, Size, Less>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceMergeSort::SortKeys", num_items);
      return detail::comparison_sort(call, detail::make_column(d_keys), detail::no_values{}, num_items,
                                     detail::as_operator(compare_op), detail::column_buffer::output);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys by `compare_op`, in place. Equal keys keep their order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys The keys, which the sorted keys replace.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param compare_op Says whether its first key comes before its second. It never sees a key beside itself.
  /// @note The call works in place.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt, class Size, class Less, detail::if_size<Size> = 0, detail::if_iterator<KeyIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableSortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys,
                                                    Size num_items, Less compare_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::comparison_sort<KeyIt, KeyIt, Size, Less>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceMergeSort::StableSortKeys", num_items);
      return detail::comparison_sort(call, detail::make_column(d_keys), detail::no_values{}, num_items,
                                     detail::as_operator(compare_op), detail::column_buffer::output);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values by `compare_op`, in place. Equal keys keep their order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys The keys, which the sorted keys replace.
  /// @param d_values A value for each key, which moves with it.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param compare_op Says whether its first key comes before its second. It never sees a key beside itself.
  /// @note The keys do not overlap the values.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt, class ValueIt, class Size, class Less, detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys,
                                               ValueIt d_values, Size num_items, Less compare_op,
                                               cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::comparison_sort<KeyIt, KeyIt, Size, Less>, detail::needs::column<ValueIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceMergeSort::SortPairs", num_items);
      return detail::comparison_sort(call, detail::make_column(d_keys), detail::make_column(d_values), num_items,
                                     detail::as_operator(compare_op), detail::column_buffer::output);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values by `compare_op`, in place. Equal keys keep their order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys The keys, which the sorted keys replace.
  /// @param d_values A value for each key, which moves with it.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param compare_op Says whether its first key comes before its second. It never sees a key beside itself.
  /// @note The keys do not overlap the values.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt, class ValueIt, class Size, class Less, detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableSortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                     KeyIt d_keys, ValueIt d_values, Size num_items, Less compare_op,
                                                     cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::comparison_sort<KeyIt, KeyIt, Size, Less>, detail::needs::column<ValueIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceMergeSort::StableSortPairs", num_items);
      return detail::comparison_sort(call, detail::make_column(d_keys), detail::make_column(d_values), num_items,
                                     detail::as_operator(compare_op), detail::column_buffer::output);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys by `compare_op`. Equal keys keep their order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_input_keys The keys.
  /// @param d_output_keys Gets the sorted keys. It must be readable too.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param compare_op Says whether its first key comes before its second. It never sees a key beside itself.
  /// @note An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyIt, class Size, class Less, detail::if_size<Size, KeyIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeysCopy(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                  KeyInputIt d_input_keys, KeyIt d_output_keys, Size num_items,
                                                  Less compare_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::comparison_sort<KeyInputIt, KeyIt, Size, Less>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceMergeSort::SortKeysCopy", num_items);
      return detail::comparison_sort(call, detail::make_column(d_input_keys, d_output_keys), detail::no_values{},
                                     num_items, detail::as_operator(compare_op), detail::column_buffer::input);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys by `compare_op`. Equal keys keep their order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_input_keys The keys.
  /// @param d_output_keys Gets the sorted keys. It must be readable too.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param compare_op Says whether its first key comes before its second. It never sees a key beside itself.
  /// @note An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyIt, class Size, class Less, detail::if_size<Size, KeyIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableSortKeysCopy(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        KeyInputIt d_input_keys, KeyIt d_output_keys, Size num_items,
                                                        Less compare_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::comparison_sort<KeyInputIt, KeyIt, Size, Less>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceMergeSort::StableSortKeysCopy", num_items);
      return detail::comparison_sort(call, detail::make_column(d_input_keys, d_output_keys), detail::no_values{},
                                     num_items, detail::as_operator(compare_op), detail::column_buffer::input);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values by `compare_op`. Equal keys keep their order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_input_keys The keys.
  /// @param d_input_values A value for each key.
  /// @param d_output_keys Gets the sorted keys. It must be readable too.
  /// @param d_output_values Gets the values, in the order of their keys. It must be readable too.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param compare_op Says whether its first key comes before its second. It never sees a key beside itself.
  /// @note An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class ValueInputIt, class KeyIt, class ValueIt, class Size, class Less,
            detail::if_size<Size, ValueInputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairsCopy(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                   KeyInputIt d_input_keys, ValueInputIt d_input_values,
                                                   KeyIt d_output_keys, ValueIt d_output_values, Size num_items,
                                                   Less compare_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::comparison_sort<KeyInputIt, KeyIt, Size, Less>,
                                        detail::needs::column<ValueInputIt, ValueIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceMergeSort::SortPairsCopy", num_items);
      return detail::comparison_sort(call, detail::make_column(d_input_keys, d_output_keys),
                                     detail::make_column(d_input_values, d_output_values), num_items,
                                     detail::as_operator(compare_op), detail::column_buffer::input);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_merge_sort.inc>
};

}  // namespace cub_ext
