#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/segmented_scan.cuh>

/// Two overloads: the second puts each segment's results at an offset of their own. `types` and `last` end the lists of
/// parameters.
#define CUB_EXT_SEGMENTED_SCAN(Name, kind, types, last, ...)                                                   \
  CUB_EXT_CALL(                                                                                                \
      Name,                                                                                                    \
      (class InputIt, class OutputIt, class BeginIt, class EndIt,                                              \
       CUB_EXT_UNPACK types detail::if_size<std::int64_t, OutputIt> = 0),                                      \
      (InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets, EndIt d_in_end_offsets, CUB_EXT_UNPACK last), \
      detail::segmented_scan<detail::scan_kind::kind>(call, d_in, d_out, d_in_begin_offsets, d_in_end_offsets, \
                                                      d_in_begin_offsets, num_segments, __VA_ARGS__))          \
  CUB_EXT_CALL(                                                                                                \
      Name,                                                                                                    \
      (class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt,                         \
       CUB_EXT_UNPACK types detail::if_size<std::int64_t, OutputIt, OutputBeginIt> = 0),                       \
      (InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,                       \
       OutputBeginIt d_out_begin_offsets, CUB_EXT_UNPACK last),                                                \
      detail::segmented_scan<detail::scan_kind::kind>(call, d_in, d_out, d_in_begin_offsets, d_in_end_offsets, \
                                                      d_out_begin_offsets, num_segments, __VA_ARGS__))

namespace cub_ext {

/// `DeviceScan`'s calls for many segments at once, with the work shared out evenly, whatever the segments' lengths.
///
/// Segment i is the items from `d_in_begin_offsets[i]` up to `d_in_end_offsets[i]`. Segments may be empty, apart and in
/// any order; they are fastest when each begins where the one before it ends. Their outputs must not overlap. The
/// output may be the input if it has the same offsets.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceSegmentedScan {
  /// An `ExclusiveSum` of each segment.
  CUB_EXT_SEGMENTED_SCAN(ExclusiveSegmentedSum, exclusive, (), (std::int64_t num_segments), cuda::std::plus<>{},
                         detail::item_of<InputIt>{})

  /// An `InclusiveSum` of each segment.
  CUB_EXT_SEGMENTED_SCAN(InclusiveSegmentedSum, inclusive, (), (std::int64_t num_segments), cuda::std::plus<>{},
                         detail::no_initial{})

  /// An `ExclusiveScan` of each segment.
  CUB_EXT_SEGMENTED_SCAN(ExclusiveSegmentedScan, exclusive, (class Operator, class Initial, ),
                         (std::int64_t num_segments, Operator scan_op, Initial init_value), scan_op, init_value)

  /// An `InclusiveScan` of each segment.
  CUB_EXT_SEGMENTED_SCAN(InclusiveSegmentedScan, inclusive, (class Operator, ),
                         (std::int64_t num_segments, Operator scan_op), scan_op, detail::no_initial{})

  /// An `InclusiveScanInit` of each segment.
  CUB_EXT_SEGMENTED_SCAN(InclusiveSegmentedScanInit, inclusive, (class Operator, class Initial, ),
                         (std::int64_t num_segments, Operator scan_op, Initial init_value), scan_op, init_value)
};

}  // namespace cub_ext

#undef CUB_EXT_SEGMENTED_SCAN
