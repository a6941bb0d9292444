#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/batched_copy.cuh>
#include <cub_ext/dispatch/copy_points.cuh>

namespace cub_ext {

/// Inputs may overlap, and an output overlaps nothing.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceCopy {
  /// Copies `sizes[i]` items from the iterator `input_it[i]` to `output_it[i]`, with the work shared out by items. A
  /// negative size is zero.
  CUB_EXT_CALL(Batched,
               (class InputsIt, class OutputsIt, class SizesIt, class Size, detail::if_size<Size, OutputsIt> = 0),
               (InputsIt input_it, OutputsIt output_it, SizesIt sizes, Size num_ranges),
               detail::batched_copy<detail::plain_item_bytes<detail::value_of<InputsIt>, detail::value_of<OutputsIt>>>(
                   call, input_it, output_it, sizes, num_ranges))

  /// Copies each point of an `mdspan` to one of any layout. Fails unless they have the same extents.
  CUB_EXT_CALL_WITHOUT_STORAGE(Copy, (class... In, class... Out),
                               (cuda::std::mdspan<In...> mdspan_in, cuda::std::mdspan<Out...> mdspan_out),
                               detail::copy_points(call, mdspan_in, mdspan_out))
};

}  // namespace cub_ext
