#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/expand.cuh>

namespace cub_ext {

/// Turns segments into their items, with the work shared out evenly whatever their lengths. The host need not know how
/// many items there are.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceExpand {
  /// Calls `op(item, segment, rank)` once for each item of each segment, in no particular order, with `std::int64_t`s.
  ///
  /// There are `num_segments + 1` ascending offsets, and `item` is `d_offsets[segment] + rank`. If they are not sorted,
  /// which calls are made is unspecified. Even then `item` lies between the first offset and the last, and `rank` is
  /// less than the segment's length.
  CUB_EXT_CALL(ForEach, (class OffsetIt, class Size, class Operator, detail::if_size<Size, Operator> = 0),
               (OffsetIt d_offsets, Size num_segments, Operator op), detail::expand(call, d_offsets, num_segments, op))

  /// Writes each value as many times as its count says, in order, and how many items that makes, in 64 bits. This
  /// undoes `DeviceRunLengthEncode::Encode`. A negative count is zero. The output lies apart from the inputs.
  CUB_EXT_CALL(Repeat,
               (class ValueIt, class CountsIt, class OutputIt, class TotalIt, class Size,
                detail::if_size<Size, CountsIt> = 0),
               (ValueIt d_values, CountsIt d_counts, OutputIt d_out, TotalIt d_num_items_out, Size num_values),
               detail::repeat(call, d_values, d_counts, d_out, d_num_items_out, num_values))
};

}  // namespace cub_ext
