#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/partition_in_place.cuh>

namespace cub_ext {

/// Splits items into selected and rejected ones, and writes on the device how many were selected.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::If<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> in{1, 2, 3, 4}, out(4), count(1);
/// const auto is_odd = [] __host__ __device__(int item) { return item % 2 != 0; };
/// const cudaError_t status = cub_ext::DevicePartition::If(in.begin(), out.begin(), count.begin(), 4, is_odd);
/// // Now `out` is 1 3 4 2, and `count` is 2.
/// ```
struct DevicePartition {
  /// Copies the items for which `select_op` is true to the front of `d_out`, in order. The others fill it from the
  /// back, so they end up reversed.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets all `num_items` items.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param select_op The predicate. It sees each item once.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class CountIt, class Predicate, class Size,
            detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t If(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                        OutputIt d_out, CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                        cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::partition<InputIt, CountIt, Size, detail::needs::function_of<Predicate, InputIt>, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DevicePartition::If", num_items);
      return detail::select<detail::front_and_back>(call, detail::by_item(select_op), d_in, d_num_selected_out,
                                                    num_items, d_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Copies the items whose flag converts to true to the front of `d_out`, in order. The others fill it from the back,
  /// so they end up reversed.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_flags A flag for each item: an iterator, or an `args::bitmask`.
  /// @param d_out Gets all `num_items` items.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class FlagIt, class OutputIt, class CountIt, class Size,
            detail::if_size<Size, CountIt, FlagIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Flagged(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                             FlagIt d_flags, OutputIt d_out, CountIt d_num_selected_out, Size num_items,
                                             cudaStream_t stream = nullptr) {
    using needs = detail::needs::partition<InputIt, CountIt, Size, detail::needs::flags<FlagIt>, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DevicePartition::Flagged", num_items);
      return detail::select<detail::front_and_back>(call, detail::by_flag(d_flags), d_in, d_num_selected_out, num_items,
                                                    d_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Copies the items for whose flag `select_op` is true to the front of `d_out`, in order. The others fill it from the
  /// back, so they end up reversed.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_flags A flag for each item.
  /// @param d_out Gets all `num_items` items.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param select_op The predicate. It sees each flag once.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class FlagIt, class OutputIt, class CountIt, class Size, class Predicate,
            detail::if_size<Size, FlagIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t FlaggedIf(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                               FlagIt d_flags, OutputIt d_out, CountIt d_num_selected_out,
                                               Size num_items, Predicate select_op, cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::partition<InputIt, CountIt, Size, detail::needs::tested_flags<FlagIt, Predicate>, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DevicePartition::FlaggedIf", num_items);
      return detail::select<detail::front_and_back>(call, detail::by_flag(d_flags, select_op), d_in, d_num_selected_out,
                                                    num_items, d_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Moves the items for which `select_op` is true to the front of `d_data`, in order. The others follow them, in
  /// reverse order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param select_op The predicate. It sees each item once.
  /// @note The call works in place, with one copy of the input in its storage.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class CountIt, class Size, class Predicate, detail::if_size<Size, CountIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t If(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                        CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                        cudaStream_t stream = nullptr) {
    using needs = detail::needs::partition<It, CountIt, Size, detail::needs::function_of<Predicate, It>, It>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DevicePartition::If", num_items);
      return detail::partition_in_place<detail::rejected_order::reversed>(call, detail::by_item(select_op), d_data,
                                                                          d_num_selected_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Moves the items whose flag converts to true to the front of `d_data`, in order. The others follow them, in reverse
  /// order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param d_flags A flag for each item: an iterator, or an `args::bitmask`.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note The call works in place, with one copy of the input in its storage. `d_flags` may be `d_data`.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class FlagIt, class CountIt, class Size, detail::if_size<Size, FlagIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Flagged(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                             FlagIt d_flags, CountIt d_num_selected_out, Size num_items,
                                             cudaStream_t stream = nullptr) {
    using needs = detail::needs::partition<It, CountIt, Size, detail::needs::flags<FlagIt>, It>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DevicePartition::Flagged", num_items);
      return detail::partition_in_place<detail::rejected_order::reversed>(call, detail::by_flag(d_flags), d_data,
                                                                          d_num_selected_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Moves the items for whose flag `select_op` is true to the front of `d_data`, in order. The others follow them, in
  /// reverse order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param d_flags A flag for each item.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param select_op The predicate. It sees each flag once.
  /// @note The call works in place, with one copy of the input in its storage. `d_flags` may be `d_data`.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class FlagIt, class CountIt, class Size, class Predicate, detail::if_size<Size, FlagIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t FlaggedIf(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                               FlagIt d_flags, CountIt d_num_selected_out, Size num_items,
                                               Predicate select_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::partition<It, CountIt, Size, detail::needs::tested_flags<FlagIt, Predicate>, It>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DevicePartition::FlaggedIf", num_items);
      return detail::partition_in_place<detail::rejected_order::reversed>(call, detail::by_flag(d_flags, select_op),
                                                                          d_data, d_num_selected_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Splits the items into three parts, each in input order: those for which the first predicate is true, those of the
  /// others for which the second is true, and the rest.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_first_part_out Gets the first part.
  /// @param d_second_part_out Gets the second part.
  /// @param d_unselected_out Gets the rest.
  /// @param d_num_selected_out Gets two counts, on the device: the sizes of the first two parts.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param select_first_part_op The first predicate. It sees each item once.
  /// @param select_second_part_op The second predicate. It sees only the items that the first refused.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class FirstIt, class SecondIt, class RestIt, class CountIt, class FirstPredicate,
            class SecondPredicate, class Size, detail::if_size<Size, FirstIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t If(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                        FirstIt d_first_part_out, SecondIt d_second_part_out, RestIt d_unselected_out,
                                        CountIt d_num_selected_out, Size num_items, FirstPredicate select_first_part_op,
                                        SecondPredicate select_second_part_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::partition<InputIt, CountIt, Size,
                                           detail::needs::all_of<detail::needs::function_of<FirstPredicate, InputIt>,
                                                                 detail::needs::function_of<SecondPredicate, InputIt>>,
                                           FirstIt, SecondIt, RestIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DevicePartition::If", num_items);
      return detail::select<detail::three_parts>(call, detail::by_items(select_first_part_op, select_second_part_op),
                                                 d_in, d_num_selected_out, num_items, d_first_part_out,
                                                 d_second_part_out, d_unselected_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Copies the items for which `select_op` is true to one output and the others to a second, both in input order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_selected_out Gets the selected items.
  /// @param d_rejected_out Gets the other items.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param select_op The predicate. It sees each item once.
  /// @note `d_selected_out` may be exactly `d_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class SelectedIt, class RejectedIt, class CountIt, class Size, class Predicate,
            detail::if_size<Size, SelectedIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t IfCopy(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            SelectedIt d_selected_out, RejectedIt d_rejected_out,
                                            CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::partition<InputIt, CountIt, Size, detail::needs::function_of<Predicate, InputIt>,
                                           SelectedIt, RejectedIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DevicePartition::IfCopy", num_items);
      return detail::select<detail::selected_and_rejected>(call, detail::by_item(select_op), d_in, d_num_selected_out,
                                                           num_items, d_selected_out, d_rejected_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Copies the items whose flag converts to true to one output and the others to a second, both in input order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_flags A flag for each item: an iterator, or an `args::bitmask`.
  /// @param d_selected_out Gets the selected items.
  /// @param d_rejected_out Gets the other items.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note `d_selected_out` may be exactly `d_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class FlagIt, class SelectedIt, class RejectedIt, class CountIt, class Size,
            detail::if_size<Size, FlagIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t FlaggedCopy(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                 FlagIt d_flags, SelectedIt d_selected_out, RejectedIt d_rejected_out,
                                                 CountIt d_num_selected_out, Size num_items,
                                                 cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::partition<InputIt, CountIt, Size, detail::needs::flags<FlagIt>, SelectedIt, RejectedIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DevicePartition::FlaggedCopy", num_items);
      return detail::select<detail::selected_and_rejected>(call, detail::by_flag(d_flags), d_in, d_num_selected_out,
                                                           num_items, d_selected_out, d_rejected_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Copies the items for whose flag `select_op` is true to one output and the others to a second, both in input order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_flags A flag for each item.
  /// @param d_selected_out Gets the selected items.
  /// @param d_rejected_out Gets the other items.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param select_op The predicate. It sees each flag once.
  /// @note `d_selected_out` may be exactly `d_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class FlagIt, class SelectedIt, class RejectedIt, class CountIt, class Size, class Predicate,
            detail::if_size<Size, FlagIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t FlaggedIfCopy(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                   FlagIt d_flags, SelectedIt d_selected_out, RejectedIt d_rejected_out,
                                                   CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                                   cudaStream_t stream = nullptr) {
    using needs = detail::needs::partition<InputIt, CountIt, Size, detail::needs::tested_flags<FlagIt, Predicate>,
                                           SelectedIt, RejectedIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DevicePartition::FlaggedIfCopy", num_items);
      return detail::select<detail::selected_and_rejected>(call, detail::by_flag(d_flags, select_op), d_in,
                                                           d_num_selected_out, num_items, d_selected_out,
                                                           d_rejected_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Moves the items for which `select_op` is true to the front of `d_data`, in order. The others follow them, in order
  /// too.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param select_op The predicate. It sees each item once.
  /// @note The call works in place, with one copy of the input in its storage.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class CountIt, class Size, class Predicate, detail::if_size<Size, CountIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableIf(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                              CountIt d_num_selected_out, Size num_items, Predicate select_op,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::partition<It, CountIt, Size, detail::needs::function_of<Predicate, It>, It>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DevicePartition::StableIf", num_items);
      return detail::partition_in_place<detail::rejected_order::kept>(call, detail::by_item(select_op), d_data,
                                                                      d_num_selected_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Moves the items whose flag converts to true to the front of `d_data`, in order. The others follow them, in order
  /// too.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param d_flags A flag for each item: an iterator, or an `args::bitmask`.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note The call works in place, with one copy of the input in its storage. `d_flags` may be `d_data`.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class FlagIt, class CountIt, class Size, detail::if_size<Size, FlagIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableFlagged(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                                   FlagIt d_flags, CountIt d_num_selected_out, Size num_items,
                                                   cudaStream_t stream = nullptr) {
    using needs = detail::needs::partition<It, CountIt, Size, detail::needs::flags<FlagIt>, It>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DevicePartition::StableFlagged", num_items);
      return detail::partition_in_place<detail::rejected_order::kept>(call, detail::by_flag(d_flags), d_data,
                                                                      d_num_selected_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Moves the items for whose flag `select_op` is true to the front of `d_data`, in order. The others follow them, in
  /// order too.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_data The items, which the results replace.
  /// @param d_flags A flag for each item.
  /// @param d_num_selected_out Gets the number of selected items, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param select_op The predicate. It sees each flag once.
  /// @note The call works in place, with one copy of the input in its storage. `d_flags` may be `d_data`.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class FlagIt, class CountIt, class Size, class Predicate, detail::if_size<Size, FlagIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableFlaggedIf(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                                     FlagIt d_flags, CountIt d_num_selected_out, Size num_items,
                                                     Predicate select_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::partition<It, CountIt, Size, detail::needs::tested_flags<FlagIt, Predicate>, It>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DevicePartition::StableFlaggedIf", num_items);
      return detail::partition_in_place<detail::rejected_order::kept>(call, detail::by_flag(d_flags, select_op), d_data,
                                                                      d_num_selected_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_partition.inc>
};

}  // namespace cub_ext
