#pragma once

#include <cub_ext/dispatch/partition_in_place.cuh>

namespace cub_ext {

/// Splits items into selected and rejected ones, and writes how many were selected to `*d_num_selected_out`.
///
/// A predicate sees each item once. Outputs overlap neither the inputs nor each other.
///
/// With a null `d_temp_storage`, a call only sets `temp_storage_bytes`. Otherwise it enqueues its work on `stream` and
/// returns without waiting. A negative size or too little storage gives `cudaErrorInvalidValue` before any launch.
struct DevicePartition {
  /// Selected items fill `d_out` from the front, in order. Rejected ones fill it from the back, so they end up
  /// reversed.
  template <class InputIt, class OutputIt, class CountIt, class Size, class Predicate, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t If(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                        OutputIt d_out, CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                        cudaStream_t stream = nullptr) {
    return detail::select<detail::front_and_back>(d_temp_storage, temp_storage_bytes, detail::by_item(select_op), d_in,
                                                  d_num_selected_out, num_items, stream, d_out);
  }

  /// The same for the items whose flag converts to true.
  template <class InputIt, class FlagIt, class OutputIt, class CountIt, class Size, detail::if_size<Size, CountIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Flagged(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                             FlagIt d_flags, OutputIt d_out, CountIt d_num_selected_out, Size num_items,
                                             cudaStream_t stream = nullptr) {
    return FlaggedIf(d_temp_storage, temp_storage_bytes, d_in, d_flags, d_out, d_num_selected_out, num_items,
                     detail::to_bool{}, stream);
  }

  /// The same for the items for whose flag `select_op` is true.
  template <class InputIt, class FlagIt, class OutputIt, class CountIt, class Size, class Predicate,
            detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t FlaggedIf(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                               FlagIt d_flags, OutputIt d_out, CountIt d_num_selected_out,
                                               Size num_items, Predicate select_op, cudaStream_t stream = nullptr) {
    return detail::select<detail::front_and_back>(d_temp_storage, temp_storage_bytes,
                                                  detail::by_flag(d_flags, select_op), d_in, d_num_selected_out,
                                                  num_items, stream, d_out);
  }

  /// `If` in place. The storage holds one copy of the input.
  template <class It, class CountIt, class Size, class Predicate, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t If(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                        CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                        cudaStream_t stream = nullptr) {
    return detail::partition_in_place<detail::rejected_order::reversed>(
        d_temp_storage, temp_storage_bytes, detail::by_item(select_op), d_data, d_num_selected_out, num_items, stream);
  }

  /// `Flagged` in place. `d_flags` may be `d_data`.
  template <class It, class FlagIt, class CountIt, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Flagged(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                             FlagIt d_flags, CountIt d_num_selected_out, Size num_items,
                                             cudaStream_t stream = nullptr) {
    return FlaggedIf(d_temp_storage, temp_storage_bytes, d_data, d_flags, d_num_selected_out, num_items,
                     detail::to_bool{}, stream);
  }

  /// `FlaggedIf` in place.
  template <class It, class FlagIt, class CountIt, class Size, class Predicate, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t FlaggedIf(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                               FlagIt d_flags, CountIt d_num_selected_out, Size num_items,
                                               Predicate select_op, cudaStream_t stream = nullptr) {
    return detail::partition_in_place<detail::rejected_order::reversed>(d_temp_storage, temp_storage_bytes,
                                                                        detail::by_flag(d_flags, select_op), d_data,
                                                                        d_num_selected_out, num_items, stream);
  }

  /// Three parts, each in input order. The second predicate sees only the items that the first refused.
  ///
  /// `d_num_selected_out[0]` and `[1]` get the sizes of the first two parts.
  template <class InputIt, class FirstIt, class SecondIt, class RestIt, class CountIt, class Size, class FirstPredicate,
            class SecondPredicate>
  CUB_EXT_ABI_TAG static cudaError_t If(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                        FirstIt d_first_part_out, SecondIt d_second_part_out, RestIt d_unselected_out,
                                        CountIt d_num_selected_out, Size num_items, FirstPredicate select_first_part_op,
                                        SecondPredicate select_second_part_op, cudaStream_t stream = nullptr) {
    const detail::three_way_marker<FirstPredicate, SecondPredicate> marker{
        {}, select_first_part_op, select_second_part_op};
    return detail::select<detail::three_parts>(d_temp_storage, temp_storage_bytes, marker, d_in, d_num_selected_out,
                                               num_items, stream, d_first_part_out, d_second_part_out,
                                               d_unselected_out);
  }

  /// Writes selected and rejected items to two outputs, both in input order.
  template <class InputIt, class SelectedIt, class RejectedIt, class CountIt, class Size, class Predicate>
  CUB_EXT_ABI_TAG static cudaError_t IfCopy(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            SelectedIt d_selected_out, RejectedIt d_rejected_out,
                                            CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                            cudaStream_t stream = nullptr) {
    return detail::select<detail::selected_and_rejected>(d_temp_storage, temp_storage_bytes, detail::by_item(select_op),
                                                         d_in, d_num_selected_out, num_items, stream, d_selected_out,
                                                         d_rejected_out);
  }

  /// The same for the items whose flag converts to true.
  template <class InputIt, class FlagIt, class SelectedIt, class RejectedIt, class CountIt, class Size>
  CUB_EXT_ABI_TAG static cudaError_t FlaggedCopy(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                 FlagIt d_flags, SelectedIt d_selected_out, RejectedIt d_rejected_out,
                                                 CountIt d_num_selected_out, Size num_items,
                                                 cudaStream_t stream = nullptr) {
    return FlaggedIfCopy(d_temp_storage, temp_storage_bytes, d_in, d_flags, d_selected_out, d_rejected_out,
                         d_num_selected_out, num_items, detail::to_bool{}, stream);
  }

  /// The same for the items for whose flag `select_op` is true.
  template <class InputIt, class FlagIt, class SelectedIt, class RejectedIt, class CountIt, class Size, class Predicate>
  CUB_EXT_ABI_TAG static cudaError_t FlaggedIfCopy(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                   FlagIt d_flags, SelectedIt d_selected_out, RejectedIt d_rejected_out,
                                                   CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                                   cudaStream_t stream = nullptr) {
    return detail::select<detail::selected_and_rejected>(d_temp_storage, temp_storage_bytes,
                                                         detail::by_flag(d_flags, select_op), d_in, d_num_selected_out,
                                                         num_items, stream, d_selected_out, d_rejected_out);
  }

  /// Moves the selected items to the front, and keeps the order on both sides. The storage holds one copy of the input.
  template <class It, class CountIt, class Size, class Predicate>
  CUB_EXT_ABI_TAG static cudaError_t StableIf(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                              CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                              cudaStream_t stream = nullptr) {
    return detail::partition_in_place<detail::rejected_order::kept>(
        d_temp_storage, temp_storage_bytes, detail::by_item(select_op), d_data, d_num_selected_out, num_items, stream);
  }

  /// The same for the items whose flag converts to true. `d_flags` may be `d_data`.
  template <class It, class FlagIt, class CountIt, class Size>
  CUB_EXT_ABI_TAG static cudaError_t StableFlagged(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                                   FlagIt d_flags, CountIt d_num_selected_out, Size num_items,
                                                   cudaStream_t stream = nullptr) {
    return StableFlaggedIf(d_temp_storage, temp_storage_bytes, d_data, d_flags, d_num_selected_out, num_items,
                           detail::to_bool{}, stream);
  }

  /// The same for the items for whose flag `select_op` is true.
  template <class It, class FlagIt, class CountIt, class Size, class Predicate>
  CUB_EXT_ABI_TAG static cudaError_t StableFlaggedIf(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                                     FlagIt d_flags, CountIt d_num_selected_out, Size num_items,
                                                     Predicate select_op, cudaStream_t stream = nullptr) {
    return detail::partition_in_place<detail::rejected_order::kept>(d_temp_storage, temp_storage_bytes,
                                                                    detail::by_flag(d_flags, select_op), d_data,
                                                                    d_num_selected_out, num_items, stream);
  }
};

}  // namespace cub_ext
