#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/segmented_scan.cuh>

namespace cub_ext {

/// `DeviceScan`'s calls for many segments at once, with the work shared out by items, whatever the segments' lengths.
///
/// Segment i is the items from `d_in_begin_offsets[i]` up to `d_in_end_offsets[i]`. Segments may be empty, apart and in
/// any order; they are fastest when each begins where the one before it ends. Their outputs must not overlap. The
/// output may be the input if it has the same offsets.
///
/// Each call takes `d_temp_storage, temp_storage_bytes` before these arguments and a stream after: see call_forms.cuh.
struct DeviceSegmentedScan {
  /// An `ExclusiveSum` of each segment.
  CUB_EXT_CALL(ExclusiveSegmentedSum, (class InputIt, class OutputIt, class BeginIt, class EndIt),
               (InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                std::int64_t num_segments),
               detail::segmented_scan<detail::scan_kind::exclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                    d_in_end_offsets, d_in_begin_offsets, num_segments,
                                                                    cuda::std::plus<>{}, detail::item_of<InputIt>{}))

  /// The same, with each segment's results at an offset of their own.
  CUB_EXT_CALL(ExclusiveSegmentedSum,
               (class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt,
                detail::if_size<std::int64_t, OutputBeginIt> = 0),
               (InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                OutputBeginIt d_out_begin_offsets, std::int64_t num_segments),
               detail::segmented_scan<detail::scan_kind::exclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                    d_in_end_offsets, d_out_begin_offsets, num_segments,
                                                                    cuda::std::plus<>{}, detail::item_of<InputIt>{}))

  /// An `InclusiveSum` of each segment.
  CUB_EXT_CALL(InclusiveSegmentedSum, (class InputIt, class OutputIt, class BeginIt, class EndIt),
               (InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                std::int64_t num_segments),
               detail::segmented_scan<detail::scan_kind::inclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                    d_in_end_offsets, d_in_begin_offsets, num_segments,
                                                                    cuda::std::plus<>{}, detail::no_initial{}))

  /// The same, with each segment's results at an offset of their own.
  CUB_EXT_CALL(InclusiveSegmentedSum,
               (class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt,
                detail::if_size<std::int64_t, OutputBeginIt> = 0),
               (InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                OutputBeginIt d_out_begin_offsets, std::int64_t num_segments),
               detail::segmented_scan<detail::scan_kind::inclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                    d_in_end_offsets, d_out_begin_offsets, num_segments,
                                                                    cuda::std::plus<>{}, detail::no_initial{}))

  /// An `ExclusiveScan` of each segment.
  CUB_EXT_CALL(ExclusiveSegmentedScan,
               (class InputIt, class OutputIt, class BeginIt, class EndIt, class Operator, class Initial),
               (InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                std::int64_t num_segments, Operator scan_op, Initial init_value),
               detail::segmented_scan<detail::scan_kind::exclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                    d_in_end_offsets, d_in_begin_offsets, num_segments,
                                                                    scan_op, init_value))

  /// The same, with each segment's results at an offset of their own.
  CUB_EXT_CALL(ExclusiveSegmentedScan,
               (class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt, class Operator,
                class Initial, detail::if_size<std::int64_t, OutputBeginIt> = 0),
               (InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                OutputBeginIt d_out_begin_offsets, std::int64_t num_segments, Operator scan_op, Initial init_value),
               detail::segmented_scan<detail::scan_kind::exclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                    d_in_end_offsets, d_out_begin_offsets, num_segments,
                                                                    scan_op, init_value))

  /// An `InclusiveScan` of each segment.
  CUB_EXT_CALL(InclusiveSegmentedScan, (class InputIt, class OutputIt, class BeginIt, class EndIt, class Operator),
               (InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                std::int64_t num_segments, Operator scan_op),
               detail::segmented_scan<detail::scan_kind::inclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                    d_in_end_offsets, d_in_begin_offsets, num_segments,
                                                                    scan_op, detail::no_initial{}))

  /// The same, with each segment's results at an offset of their own.
  CUB_EXT_CALL(InclusiveSegmentedScan,
               (class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt, class Operator,
                detail::if_size<std::int64_t, OutputBeginIt> = 0),
               (InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                OutputBeginIt d_out_begin_offsets, std::int64_t num_segments, Operator scan_op),
               detail::segmented_scan<detail::scan_kind::inclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                    d_in_end_offsets, d_out_begin_offsets, num_segments,
                                                                    scan_op, detail::no_initial{}))

  /// An `InclusiveScanInit` of each segment.
  CUB_EXT_CALL(InclusiveSegmentedScanInit,
               (class InputIt, class OutputIt, class BeginIt, class EndIt, class Operator, class Initial),
               (InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                std::int64_t num_segments, Operator scan_op, Initial init_value),
               detail::segmented_scan<detail::scan_kind::inclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                    d_in_end_offsets, d_in_begin_offsets, num_segments,
                                                                    scan_op, init_value))

  /// The same, with each segment's results at an offset of their own.
  CUB_EXT_CALL(InclusiveSegmentedScanInit,
               (class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt, class Operator,
                class Initial, detail::if_size<std::int64_t, OutputBeginIt> = 0),
               (InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                OutputBeginIt d_out_begin_offsets, std::int64_t num_segments, Operator scan_op, Initial init_value),
               detail::segmented_scan<detail::scan_kind::inclusive>(call, d_in, d_out, d_in_begin_offsets,
                                                                    d_in_end_offsets, d_out_begin_offsets, num_segments,
                                                                    scan_op, init_value))
};

}  // namespace cub_ext
