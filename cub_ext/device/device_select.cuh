#pragma once

#include <cub_ext/dispatch/select.cuh>

namespace cub_ext {

/// Stable selection in one pass. Each call writes how many items it kept to `*d_num_selected_out`, on the device.
///
/// A predicate sees each item once. An output needs room for the kept items and, but for the in-place forms, lies apart
/// from the input.
///
/// With a null `d_temp_storage`, a call only sets `temp_storage_bytes`. Otherwise it enqueues its work on `stream` and
/// returns without waiting. A negative size or too little storage gives `cudaErrorInvalidValue` before any launch.
struct DeviceSelect {
  /// Keeps the items for which `select_op` is true.
  template <class InputIt, class OutputIt, class CountIt, class Size, class Predicate, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t If(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                        OutputIt d_out, CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                        cudaStream_t stream = nullptr) {
    return detail::select<detail::selected_only>(d_temp_storage, temp_storage_bytes, detail::by_item(select_op), d_in,
                                                 d_num_selected_out, num_items, stream, d_out);
  }

  /// The same in place.
  template <class It, class CountIt, class Size, class Predicate, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t If(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                        CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                        cudaStream_t stream = nullptr) {
    return If(d_temp_storage, temp_storage_bytes, d_data, d_data, d_num_selected_out, num_items, select_op, stream);
  }

  /// Keeps the items whose flag converts to true.
  template <class InputIt, class FlagIt, class OutputIt, class CountIt, class Size, detail::if_size<Size, CountIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Flagged(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                             FlagIt d_flags, OutputIt d_out, CountIt d_num_selected_out, Size num_items,
                                             cudaStream_t stream = nullptr) {
    return FlaggedIf(d_temp_storage, temp_storage_bytes, d_in, d_flags, d_out, d_num_selected_out, num_items,
                     detail::to_bool{}, stream);
  }

  /// The same in place. `d_flags` may be `d_data`.
  template <class It, class FlagIt, class CountIt, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Flagged(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                             FlagIt d_flags, CountIt d_num_selected_out, Size num_items,
                                             cudaStream_t stream = nullptr) {
    return FlaggedIf(d_temp_storage, temp_storage_bytes, d_data, d_flags, d_num_selected_out, num_items,
                     detail::to_bool{}, stream);
  }

  /// Keeps the items for whose flag `select_op` is true.
  template <class InputIt, class FlagIt, class OutputIt, class CountIt, class Size, class Predicate,
            detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t FlaggedIf(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                               FlagIt d_flags, OutputIt d_out, CountIt d_num_selected_out,
                                               Size num_items, Predicate select_op, cudaStream_t stream = nullptr) {
    return detail::select_flagged(d_temp_storage, temp_storage_bytes, detail::by_flag(d_flags, select_op), d_in, d_out,
                                  d_num_selected_out, num_items, stream);
  }

  /// The same in place. `d_flags` may be `d_data`.
  template <class It, class FlagIt, class CountIt, class Size, class Predicate, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t FlaggedIf(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                               FlagIt d_flags, CountIt d_num_selected_out, Size num_items,
                                               Predicate select_op, cudaStream_t stream = nullptr) {
    return detail::select<detail::selected_only>(d_temp_storage, temp_storage_bytes,
                                                 detail::by_flag(d_flags, select_op), d_data, d_num_selected_out,
                                                 num_items, stream, d_data);
  }

  /// Keeps the first item of each run. `equality_op(previous, current)` compares neighbours in the input.
  template <class InputIt, class OutputIt, class CountIt, class Size, class Equal, detail::if_size<Size> = 0,
            detail::if_not_stream<Equal> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Unique(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, CountIt d_num_selected_out, Size num_items,
                                            Equal equality_op, cudaStream_t stream = nullptr) {
    return detail::select<detail::selected_only>(d_temp_storage, temp_storage_bytes, detail::by_run(equality_op), d_in,
                                                 d_num_selected_out, num_items, stream, d_out);
  }

  /// The same, by `==`.
  template <class InputIt, class OutputIt, class CountIt, class Size, detail::if_size<Size, CountIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Unique(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, CountIt d_num_selected_out, Size num_items,
                                            cudaStream_t stream = nullptr) {
    return Unique(d_temp_storage, temp_storage_bytes, d_in, d_out, d_num_selected_out, num_items,
                  cuda::std::equal_to<>{}, stream);
  }

  /// The same in place.
  template <class It, class CountIt, class Size, class Equal, detail::if_size<Size> = 0,
            detail::if_not_stream<Equal> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Unique(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                            CountIt d_num_selected_out, Size num_items, Equal equality_op,
                                            cudaStream_t stream = nullptr) {
    return Unique(d_temp_storage, temp_storage_bytes, d_data, d_data, d_num_selected_out, num_items, equality_op,
                  stream);
  }

  /// The same in place, by `==`.
  template <class It, class CountIt, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Unique(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                            CountIt d_num_selected_out, Size num_items, cudaStream_t stream = nullptr) {
    return Unique(d_temp_storage, temp_storage_bytes, d_data, d_data, d_num_selected_out, num_items, stream);
  }

  /// Keeps the first key of each run, and its value. Either output may be its input.
  template <class KeyIt, class ValueIt, class KeyOutputIt, class ValueOutputIt, class CountIt, class Size, class Equal,
            detail::if_not_stream<Equal> = 0>
  CUB_EXT_ABI_TAG static cudaError_t UniqueByKey(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys_in,
                                                 ValueIt d_values_in, KeyOutputIt d_keys_out,
                                                 ValueOutputIt d_values_out, CountIt d_num_selected_out, Size num_items,
                                                 Equal equality_op, cudaStream_t stream = nullptr) {
    return detail::unique_by_key(d_temp_storage, temp_storage_bytes, d_keys_in, d_values_in, d_keys_out, d_values_out,
                                 d_num_selected_out, num_items, equality_op, stream);
  }

  /// The same, by `==`.
  template <class KeyIt, class ValueIt, class KeyOutputIt, class ValueOutputIt, class CountIt, class Size>
  CUB_EXT_ABI_TAG static cudaError_t UniqueByKey(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys_in,
                                                 ValueIt d_values_in, KeyOutputIt d_keys_out,
                                                 ValueOutputIt d_values_out, CountIt d_num_selected_out, Size num_items,
                                                 cudaStream_t stream = nullptr) {
    return UniqueByKey(d_temp_storage, temp_storage_bytes, d_keys_in, d_values_in, d_keys_out, d_values_out,
                       d_num_selected_out, num_items, cuda::std::equal_to<>{}, stream);
  }
};

}  // namespace cub_ext
