#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/columns.cuh>

namespace cub_ext {

/// Moves the same rows of many columns in one call, with their validity masks.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Gather<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> in{10, 20, 30}, rows{2, 0}, out(2);
/// const cub_ext::Column columns[] = {{in.data().get(), out.data().get(), sizeof(int)}};
/// const cudaError_t status = cub_ext::DeviceColumns::Gather(columns, rows.begin(), 2, 3);
/// // Now `out` is 30 10.
/// ```
struct DeviceColumns {
  /// Copies the rows whose flag converts to true, in order, in all columns and their validity masks.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param columns The inputs, outputs and validity masks. This array is on the host, and is read before the call
  ///   returns.
  /// @param d_flags A flag for each row: an iterator, or an `args::bitmask`.
  /// @param d_num_selected_out Gets the number of selected rows, on the device.
  /// @param num_rows How many rows there are: an integer, or `args::deferred` with bounds.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a column has neither items nor a mask, or an output is
  ///   its input, or a mask has none to be written to. Otherwise the status of the launches.
  template <class FlagIt, class CountIt, class Size, detail::if_size<Size, FlagIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Filter(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                            cuda::std::span<const Column> columns, FlagIt d_flags,
                                            CountIt d_num_selected_out, Size num_rows, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::flags<FlagIt>,
                                        detail::needs::count_or_append<CountIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceColumns::Filter", num_rows);
      return detail::filter_columns(call, columns, d_flags, d_num_selected_out, num_rows);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Makes row i of each output a copy of row `d_rows[i]` of its input. A row number outside the input gives an item of
  /// zero bytes, which is null if the output has a mask.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param columns The inputs, outputs and validity masks. This array is on the host, and is read before the call
  ///   returns.
  /// @param d_rows For each row of the outputs, the number of a row of the inputs.
  /// @param num_rows How many rows the outputs get: an integer, or `args::deferred` with bounds.
  /// @param num_source_rows How many rows the inputs have, likewise.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a column has neither items nor a mask, or an output is
  ///   its input, or a mask has none to be written to. Otherwise the status of the launches.
  template <class RowIt, class Size, class SourceSize, detail::if_size<Size, RowIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Gather(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                            cuda::std::span<const Column> columns, RowIt d_rows, Size num_rows,
                                            SourceSize num_source_rows, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::size<SourceSize>,
                                        detail::needs::row_numbers<RowIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceColumns::Gather", num_rows);
      return detail::gather_rows(call, columns, d_rows, num_rows, num_source_rows);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_columns.inc>
};

}  // namespace cub_ext
