#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/columns.cuh>

namespace cub_ext {

/// Moves the same rows of many columns in one call, with their validity masks. `columns` is on the host, and is read
/// before the call returns. No output overlaps an input or another output.
///
/// A column with neither items nor a mask, an output that is its input, and a validity mask without one to write give
/// `cudaErrorInvalidValue`.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceColumns {
  /// Keeps the rows whose flag is true, in order, and writes how many. `d_flags` is an iterator or an `args::bitmask`.
  CUB_EXT_CALL(Filter, (class FlagIt, class CountIt, class Size, detail::if_size<Size, FlagIt> = 0),
               (cuda::std::span<const Column> columns, FlagIt d_flags, CountIt d_num_selected_out, Size num_rows),
               detail::filter_columns(call, columns, d_flags, d_num_selected_out, num_rows))

  /// Row i of each output is row `d_rows[i]` of its input, which has `num_source_rows`. A row number outside the input
  /// gives an item of zero bytes, which is null if the output has a mask.
  CUB_EXT_CALL(Gather, (class RowIt, class Size, class SourceSize, detail::if_size<Size, RowIt> = 0),
               (cuda::std::span<const Column> columns, RowIt d_rows, Size num_rows, SourceSize num_source_rows),
               detail::gather_rows(call, columns, d_rows, num_rows, num_source_rows))
};

}  // namespace cub_ext
