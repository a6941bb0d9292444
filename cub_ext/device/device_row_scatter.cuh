#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/scatter.cuh>
#include <cub_ext/dispatch/scatter.cuh>

namespace cub_ext {

/// Reduces a matrix's rows by their group numbers, column by column, as the gradient of an embedding does. The numbers
/// come in any order, and the width is known only at run time.
///
/// A floating-point result depends only on the items of its own group and column, their order, and the call's types.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Sum<Arguments...>` and its siblings say whether a call
/// takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> indices{1, 0, 1}, rows{1, 2, 10, 20, 100, 200}, sums(4);  // Three rows of two.
/// const cudaError_t status = cub_ext::DeviceRowScatter::Sum(indices.begin(), rows.begin(), sums.begin(), 3, 2, 2);
/// // Now `sums` is 10 20 101 202.
/// ```
struct DeviceRowScatter {
  /// Writes the sum of each group's rows, starting from zeros of the output's type. If that is a 16-bit float, rows are
  /// added as `float`. The sums repeat, but are not exact.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_indices Each row's group number. One outside 0 to `num_groups - 1` is skipped, and
  ///   `args::count_skipped(d_indices, d_count)` also writes how many were.
  /// @param d_values The items, row after row.
  /// @param d_out Gets a row of `width` results for each group. With `args::combine_into(d_out)`, a group starts from
  ///   what its output holds, and one without items keeps that.
  /// @param num_rows How many rows there are: an integer, or `args::deferred` with bounds.
  /// @param width How many items a row has.
  /// @param num_groups How many groups there are, in the same forms as `num_rows`.
  /// @note No output overlaps an input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^32 rows or 2^31 - 1 groups. Otherwise
  ///   the status of the launches.
  template <class IndexIt, class ValueIt, class OutputIt, class Size, class GroupCount,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Sum(void* d_temp_storage, std::size_t& temp_storage_bytes, IndexIt d_indices,
                                         ValueIt d_values, OutputIt d_out, Size num_rows, std::int64_t width,
                                         GroupCount num_groups, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::scattered<IndexIt, Size, GroupCount>,
                                        detail::needs::group_row_sum<ValueIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRowScatter::Sum", num_rows);
      const auto rows = detail::indices_of(d_indices, num_rows, num_groups);
      return detail::scatter_row_sum(call, rows, d_values, d_out, width);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the least item, by `<`, of each column of each group's rows. A group without rows gets the greatest value
  /// of the items' type.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_indices Each row's group number. One outside 0 to `num_groups - 1` is skipped, and
  ///   `args::count_skipped(d_indices, d_count)` also writes how many were.
  /// @param d_values The items, row after row.
  /// @param d_out Gets a row of `width` results for each group. With `args::combine_into(d_out)`, a group starts from
  ///   what its output holds, and one without items keeps that.
  /// @param num_rows How many rows there are: an integer, or `args::deferred` with bounds.
  /// @param width How many items a row has.
  /// @param num_groups How many groups there are, in the same forms as `num_rows`.
  /// @note No output overlaps an input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^32 rows or 2^31 - 1 groups. Otherwise
  ///   the status of the launches.
  template <class IndexIt, class ValueIt, class OutputIt, class Size, class GroupCount,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Min(void* d_temp_storage, std::size_t& temp_storage_bytes, IndexIt d_indices,
                                         ValueIt d_values, OutputIt d_out, Size num_rows, std::int64_t width,
                                         GroupCount num_groups, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::scattered<IndexIt, Size, GroupCount>,
                                        detail::needs::group_row_extreme<ValueIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRowScatter::Min", num_rows);
      const auto rows = detail::indices_of(d_indices, num_rows, num_groups);
      return detail::scatter_row_reduce(call, rows, d_values, d_out, width,
                                        detail::extreme_rule<detail::extreme::first_least>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the greatest item, by `<`, of each column of each group's rows. A group without rows gets the lowest value
  /// of the items' type.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_indices Each row's group number. One outside 0 to `num_groups - 1` is skipped, and
  ///   `args::count_skipped(d_indices, d_count)` also writes how many were.
  /// @param d_values The items, row after row.
  /// @param d_out Gets a row of `width` results for each group. With `args::combine_into(d_out)`, a group starts from
  ///   what its output holds, and one without items keeps that.
  /// @param num_rows How many rows there are: an integer, or `args::deferred` with bounds.
  /// @param width How many items a row has.
  /// @param num_groups How many groups there are, in the same forms as `num_rows`.
  /// @note No output overlaps an input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^32 rows or 2^31 - 1 groups. Otherwise
  ///   the status of the launches.
  template <class IndexIt, class ValueIt, class OutputIt, class Size, class GroupCount,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Max(void* d_temp_storage, std::size_t& temp_storage_bytes, IndexIt d_indices,
                                         ValueIt d_values, OutputIt d_out, Size num_rows, std::int64_t width,
                                         GroupCount num_groups, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::scattered<IndexIt, Size, GroupCount>,
                                        detail::needs::group_row_extreme<ValueIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRowScatter::Max", num_rows);
      const auto rows = detail::indices_of(d_indices, num_rows, num_groups);
      return detail::scatter_row_reduce(call, rows, d_values, d_out, width,
                                        detail::extreme_rule<detail::extreme::first_greatest>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the least item, by `<`, of each column of each group's rows, and the first row of the input that has it
  /// there. A group without rows gets the greatest value of the items' type, and row -1.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_indices Each row's group number. One outside 0 to `num_groups - 1` is skipped, and
  ///   `args::count_skipped(d_indices, d_count)` also writes how many were.
  /// @param d_values The items, row after row.
  /// @param d_values_out Gets a row of `width` items for each group. With `args::combine_into(d_values_out)`, a place
  ///   in the two outputs changes only if an item beats the value there.
  /// @param d_rows_out Gets `width` row numbers for each group.
  /// @param num_rows How many rows there are: an integer, or `args::deferred` with bounds.
  /// @param width How many items a row has.
  /// @param num_groups How many groups there are, in the same forms as `num_rows`.
  /// @note No output overlaps an input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^32 rows or 2^31 - 1 groups, or the row
  ///   numbers' type is too narrow. Otherwise the status of the launches.
  template <class IndexIt, class ValueIt, class OutputIt, class RowIt, class Size, class GroupCount,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, IndexIt d_indices,
                                            ValueIt d_values, OutputIt d_values_out, RowIt d_rows_out, Size num_rows,
                                            std::int64_t width, GroupCount num_groups, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::scattered<IndexIt, Size, GroupCount>,
                                        detail::needs::group_row_extreme<ValueIt, OutputIt>,
                                        detail::needs::group_positions<RowIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRowScatter::ArgMin", num_rows);
      const auto rows = detail::indices_of(d_indices, num_rows, num_groups);
      return detail::scatter_row_arg_extreme<detail::extreme::first_least>(call, rows, d_values, d_values_out,
                                                                           d_rows_out, width);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the greatest item, by `<`, of each column of each group's rows, and the first row of the input that has it
  /// there. A group without rows gets the lowest value of the items' type, and row -1.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_indices Each row's group number. One outside 0 to `num_groups - 1` is skipped, and
  ///   `args::count_skipped(d_indices, d_count)` also writes how many were.
  /// @param d_values The items, row after row.
  /// @param d_values_out Gets a row of `width` items for each group. With `args::combine_into(d_values_out)`, a place
  ///   in the two outputs changes only if an item beats the value there.
  /// @param d_rows_out Gets `width` row numbers for each group.
  /// @param num_rows How many rows there are: an integer, or `args::deferred` with bounds.
  /// @param width How many items a row has.
  /// @param num_groups How many groups there are, in the same forms as `num_rows`.
  /// @note No output overlaps an input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^32 rows or 2^31 - 1 groups, or the row
  ///   numbers' type is too narrow. Otherwise the status of the launches.
  template <class IndexIt, class ValueIt, class OutputIt, class RowIt, class Size, class GroupCount,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, IndexIt d_indices,
                                            ValueIt d_values, OutputIt d_values_out, RowIt d_rows_out, Size num_rows,
                                            std::int64_t width, GroupCount num_groups, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::scattered<IndexIt, Size, GroupCount>,
                                        detail::needs::group_row_extreme<ValueIt, OutputIt>,
                                        detail::needs::group_positions<RowIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRowScatter::ArgMax", num_rows);
      const auto rows = detail::indices_of(d_indices, num_rows, num_groups);
      return detail::scatter_row_arg_extreme<detail::extreme::first_greatest>(call, rows, d_values, d_values_out,
                                                                              d_rows_out, width);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each group and column `initial_value` combined with the items there, in the order of the rows.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_indices Each row's group number. One outside 0 to `num_groups - 1` is skipped, and
  ///   `args::count_skipped(d_indices, d_count)` also writes how many were.
  /// @param d_values The items, row after row.
  /// @param d_out Gets a row of `width` results for each group. With `args::combine_into(d_out)`, a group starts from
  ///   what its output holds, and one without items keeps that.
  /// @param num_rows How many rows there are: an integer, or `args::deferred` with bounds.
  /// @param width How many items a row has.
  /// @param num_groups How many groups there are, in the same forms as `num_rows`.
  /// @param reduction_op Combines two values. It must be associative, but need not commute.
  /// @param initial_value What every group starts from, and the result of one without items. With `args::combine_into`,
  ///   only its type counts.
  /// @note No output overlaps an input.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^32 rows or 2^31 - 1 groups. Otherwise
  ///   the status of the launches.
  template <class IndexIt, class ValueIt, class OutputIt, class Operator, class Initial, class Size, class GroupCount,
            detail::if_size<Size, ValueIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Reduce(void* d_temp_storage, std::size_t& temp_storage_bytes, IndexIt d_indices,
                                            ValueIt d_values, OutputIt d_out, Size num_rows, std::int64_t width,
                                            GroupCount num_groups, Operator reduction_op, Initial initial_value,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::scattered<IndexIt, Size, GroupCount>,
                                        detail::needs::group_fold<ValueIt, OutputIt, Operator, Initial>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRowScatter::Reduce", num_rows);
      const auto rows = detail::indices_of(d_indices, num_rows, num_groups);
      return detail::scatter_row_reduce(call, rows, d_values, d_out, width,
                                        detail::make_operator_rule(reduction_op, initial_value));
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_row_scatter.inc>
};

}  // namespace cub_ext
