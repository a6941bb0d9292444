#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/scatter.cuh>
#include <cub_ext/dispatch/scatter.cuh>

namespace cub_ext {

/// Reduces items by their group numbers, which come in any order. It replaces a kernel that calls
/// `atomicAdd(out + indices[i], values[i])`, but its results have the same bits on every run, and crowded groups do
/// not slow it down.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Sum<Arguments...>` and its siblings say whether a call
/// takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> indices{2, 0, 2, 2};
/// thrust::device_vector<float> values{1e30F, 5, 1, -1e30F}, sums(3);
/// const cudaError_t status = cub_ext::DeviceScatter::Sum(indices.begin(), values.begin(), sums.begin(), 4, 3);
/// // Now `sums` is 5 0 1.
/// ```
struct DeviceScatter {
  /// Writes the sum of each group's values, in the output's type. A group without items gets zero.
  ///
  /// If both the values and the output are `float`, `__half` or `__nv_bfloat16`, a result is the exact sum, rounded
  /// once to nearest, and does not depend on the order of the items. Integers wrap around. Other types are added as by
  /// `Reduce`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_indices Each item's group number. One outside 0 to `num_groups - 1` is skipped, and
  ///   `args::count_skipped(d_indices, d_count)` also writes how many were.
  /// @param d_values Each item's value.
  /// @param d_out Gets a sum for each group. With `args::combine_into(d_out)`, a group starts from what its output
  ///   holds, and one without items keeps that.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param num_groups How many groups there are, in the same forms.
  /// @note No output overlaps an input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^40 items or 2^31 - 1 groups. Otherwise
  ///   the status of the launches.
  template <class IndexIt, class ValueIt, class OutputIt, class Size, class GroupCount,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Sum(void* d_temp_storage, std::size_t& temp_storage_bytes, IndexIt d_indices,
                                         ValueIt d_values, OutputIt d_out, Size num_items, GroupCount num_groups,
                                         cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::scattered<IndexIt, Size, GroupCount>,
                                        detail::needs::group_sum<ValueIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScatter::Sum", num_items);
      const auto items = detail::indices_of(d_indices, num_items, num_groups);
      return detail::scatter_sum(call, items, d_values, d_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the least value of each group. A group without items gets the greatest finite value.
  ///
  /// Values are converted to the output's type, which is an integer or a floating-point number. A NaN beats every
  /// number, and -0 is less than +0.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_indices Each item's group number. One outside 0 to `num_groups - 1` is skipped, and
  ///   `args::count_skipped(d_indices, d_count)` also writes how many were.
  /// @param d_values Each item's value.
  /// @param d_out Gets a value for each group. With `args::combine_into(d_out)`, a group starts from what its output
  ///   holds, and one without items keeps that.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param num_groups How many groups there are, in the same forms.
  /// @note No output overlaps an input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^40 items or 2^31 - 1 groups. Otherwise
  ///   the status of the launches.
  template <class IndexIt, class ValueIt, class OutputIt, class Size, class GroupCount,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Min(void* d_temp_storage, std::size_t& temp_storage_bytes, IndexIt d_indices,
                                         ValueIt d_values, OutputIt d_out, Size num_items, GroupCount num_groups,
                                         cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::scattered<IndexIt, Size, GroupCount>,
                                        detail::needs::group_extreme<ValueIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScatter::Min", num_items);
      const auto items = detail::indices_of(d_indices, num_items, num_groups);
      return detail::scatter_extreme</*SeeksLeast=*/true>(call, items, d_values, d_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the greatest value of each group. A group without items gets the lowest finite value.
  ///
  /// Values are converted to the output's type, which is an integer or a floating-point number. A NaN beats every
  /// number, and -0 is less than +0.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_indices Each item's group number. One outside 0 to `num_groups - 1` is skipped, and
  ///   `args::count_skipped(d_indices, d_count)` also writes how many were.
  /// @param d_values Each item's value.
  /// @param d_out Gets a value for each group. With `args::combine_into(d_out)`, a group starts from what its output
  ///   holds, and one without items keeps that.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param num_groups How many groups there are, in the same forms.
  /// @note No output overlaps an input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^40 items or 2^31 - 1 groups. Otherwise
  ///   the status of the launches.
  template <class IndexIt, class ValueIt, class OutputIt, class Size, class GroupCount,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Max(void* d_temp_storage, std::size_t& temp_storage_bytes, IndexIt d_indices,
                                         ValueIt d_values, OutputIt d_out, Size num_items, GroupCount num_groups,
                                         cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::scattered<IndexIt, Size, GroupCount>,
                                        detail::needs::group_extreme<ValueIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScatter::Max", num_items);
      const auto items = detail::indices_of(d_indices, num_items, num_groups);
      return detail::scatter_extreme</*SeeksLeast=*/false>(call, items, d_values, d_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the least value of each group, and the position in the input of its first item with that value. A group
  /// without items gets the greatest finite value, and position -1.
  ///
  /// Values are converted to the output's type, which is an integer or a floating-point number. A NaN beats every
  /// number, and -0 is less than +0. The inputs are read twice.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_indices Each item's group number. One outside 0 to `num_groups - 1` is skipped, and
  ///   `args::count_skipped(d_indices, d_count)` also writes how many were.
  /// @param d_values Each item's value.
  /// @param d_values_out Gets a value for each group. With `args::combine_into(d_values_out)`, a group's two outputs
  ///   change only if it has an item that beats the value there.
  /// @param d_positions_out Gets a position for each group.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param num_groups How many groups there are, in the same forms.
  /// @note No output overlaps an input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^40 items or 2^31 - 1 groups, or the
  ///   positions' type is too narrow. Otherwise the status of the launches.
  template <class IndexIt, class ValueIt, class OutputIt, class PositionIt, class Size, class GroupCount,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, IndexIt d_indices,
                                            ValueIt d_values, OutputIt d_values_out, PositionIt d_positions_out,
                                            Size num_items, GroupCount num_groups, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::scattered<IndexIt, Size, GroupCount>,
                                        detail::needs::group_extreme<ValueIt, OutputIt>,
                                        detail::needs::group_positions<PositionIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScatter::ArgMin", num_items);
      const auto items = detail::indices_of(d_indices, num_items, num_groups);
      return detail::scatter_arg_extreme</*SeeksLeast=*/true>(call, items, d_values, d_values_out, d_positions_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the greatest value of each group, and the position in the input of its first item with that value. A group
  /// without items gets the lowest finite value, and position -1.
  ///
  /// Values are converted to the output's type, which is an integer or a floating-point number. A NaN beats every
  /// number, and -0 is less than +0. The inputs are read twice.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_indices Each item's group number. One outside 0 to `num_groups - 1` is skipped, and
  ///   `args::count_skipped(d_indices, d_count)` also writes how many were.
  /// @param d_values Each item's value.
  /// @param d_values_out Gets a value for each group. With `args::combine_into(d_values_out)`, a group's two outputs
  ///   change only if it has an item that beats the value there.
  /// @param d_positions_out Gets a position for each group.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param num_groups How many groups there are, in the same forms.
  /// @note No output overlaps an input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^40 items or 2^31 - 1 groups, or the
  ///   positions' type is too narrow. Otherwise the status of the launches.
  template <class IndexIt, class ValueIt, class OutputIt, class PositionIt, class Size, class GroupCount,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, IndexIt d_indices,
                                            ValueIt d_values, OutputIt d_values_out, PositionIt d_positions_out,
                                            Size num_items, GroupCount num_groups, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::scattered<IndexIt, Size, GroupCount>,
                                        detail::needs::group_extreme<ValueIt, OutputIt>,
                                        detail::needs::group_positions<PositionIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScatter::ArgMax", num_items);
      const auto items = detail::indices_of(d_indices, num_items, num_groups);
      return detail::scatter_arg_extreme</*SeeksLeast=*/false>(call, items, d_values, d_values_out, d_positions_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes how many items each group has. A count that its type cannot hold wraps around.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_indices Each item's group number. One outside 0 to `num_groups - 1` is skipped, and
  ///   `args::count_skipped(d_indices, d_count)` also writes how many were.
  /// @param d_out Gets a count for each group. With `args::combine_into(d_out)`, a group starts from what its output
  ///   holds, and one without items keeps that.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param num_groups How many groups there are, in the same forms.
  /// @note No output overlaps an input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^40 items or 2^31 - 1 groups. Otherwise
  ///   the status of the launches.
  template <class IndexIt, class OutputIt, class Size, class GroupCount, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Count(void* d_temp_storage, std::size_t& temp_storage_bytes, IndexIt d_indices,
                                           OutputIt d_out, Size num_items, GroupCount num_groups,
                                           cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::scattered<IndexIt, Size, GroupCount>,
                                        detail::needs::group_counts<OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScatter::Count", num_items);
      return detail::scatter_count(call, detail::indices_of(d_indices, num_items, num_groups), d_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each group `initial_value` combined with its values, in the order of the input. A floating-point result
  /// depends only on the group's own values and their order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_indices Each item's group number. One outside 0 to `num_groups - 1` is skipped, and
  ///   `args::count_skipped(d_indices, d_count)` also writes how many were.
  /// @param d_values Each item's value, which is trivially copyable.
  /// @param d_out Gets a result for each group. With `args::combine_into(d_out)`, a group starts from what its output
  ///   holds, and one without items keeps that.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param num_groups How many groups there are, in the same forms.
  /// @param reduction_op Combines two values. It must be associative, but need not commute.
  /// @param initial_value What every group starts from, and the result of one without items. With `args::combine_into`,
  ///   only its type counts.
  /// @note No output overlaps an input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^31 - 1 groups. Otherwise the status of
  ///   the launches.
  template <class IndexIt, class ValueIt, class OutputIt, class Operator, class Initial, class Size, class GroupCount,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Reduce(void* d_temp_storage, std::size_t& temp_storage_bytes, IndexIt d_indices,
                                            ValueIt d_values, OutputIt d_out, Size num_items, GroupCount num_groups,
                                            Operator reduction_op, Initial initial_value,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::scattered<IndexIt, Size, GroupCount>,
                                        detail::needs::group_fold<ValueIt, OutputIt, Operator, Initial>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceScatter::Reduce", num_items);
      const auto items = detail::indices_of(d_indices, num_items, num_groups);
      return detail::scatter_reduce(call, items, d_values, d_out, reduction_op, initial_value);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_scatter.inc>
};

}  // namespace cub_ext
