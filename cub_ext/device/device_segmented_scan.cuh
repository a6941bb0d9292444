#pragma once

#include <cub_ext/dispatch/segmented_scan.cuh>

namespace cub_ext {

/// `DeviceScan`'s calls for many segments at once, with the work shared out by items, whatever the segments' lengths.
///
/// Segment i is the items from `d_in_begin_offsets[i]` up to `d_in_end_offsets[i]`. Segments may be empty, apart and in
/// any order; they are fastest when each begins where the one before it ends. Their outputs must not overlap. The
/// output may be the input if it has the same offsets.
///
/// With a null `d_temp_storage`, a call only sets `temp_storage_bytes`. Otherwise it enqueues its work on `stream` and
/// returns without waiting. A negative size or too little storage gives `cudaErrorInvalidValue` before any launch.
struct DeviceSegmentedScan {
  /// An `ExclusiveSum` of each segment.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSegmentedSum(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                           InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                           EndIt d_in_end_offsets, std::int64_t num_segments,
                                                           cudaStream_t stream = nullptr) {
    return ExclusiveSegmentedSum(d_temp_storage, temp_storage_bytes, d_in, d_out, d_in_begin_offsets, d_in_end_offsets,
                                 d_in_begin_offsets, num_segments, stream);
  }

  /// The same, with each segment's results at an offset of their own.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt,
            detail::if_size<std::int64_t, OutputBeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSegmentedSum(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                           InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                           EndIt d_in_end_offsets, OutputBeginIt d_out_begin_offsets,
                                                           std::int64_t num_segments, cudaStream_t stream = nullptr) {
    return detail::segmented_scan<detail::scan_kind::exclusive>(
        d_temp_storage, temp_storage_bytes, d_in, d_out, d_in_begin_offsets, d_in_end_offsets, d_out_begin_offsets,
        num_segments, cuda::std::plus<>{}, typename detail::input_traits<InputIt>::item{}, stream);
  }

  /// An `InclusiveSum` of each segment.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSegmentedSum(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                           InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                           EndIt d_in_end_offsets, std::int64_t num_segments,
                                                           cudaStream_t stream = nullptr) {
    return InclusiveSegmentedSum(d_temp_storage, temp_storage_bytes, d_in, d_out, d_in_begin_offsets, d_in_end_offsets,
                                 d_in_begin_offsets, num_segments, stream);
  }

  /// The same, with each segment's results at an offset of their own.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt,
            detail::if_size<std::int64_t, OutputBeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSegmentedSum(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                           InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                           EndIt d_in_end_offsets, OutputBeginIt d_out_begin_offsets,
                                                           std::int64_t num_segments, cudaStream_t stream = nullptr) {
    return detail::segmented_scan<detail::scan_kind::inclusive>(
        d_temp_storage, temp_storage_bytes, d_in, d_out, d_in_begin_offsets, d_in_end_offsets, d_out_begin_offsets,
        num_segments, cuda::std::plus<>{}, detail::no_initial{}, stream);
  }

  /// An `ExclusiveScan` of each segment.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class Operator, class Initial>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSegmentedScan(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                            InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                            EndIt d_in_end_offsets, std::int64_t num_segments,
                                                            Operator scan_op, Initial init_value,
                                                            cudaStream_t stream = nullptr) {
    return ExclusiveSegmentedScan(d_temp_storage, temp_storage_bytes, d_in, d_out, d_in_begin_offsets, d_in_end_offsets,
                                  d_in_begin_offsets, num_segments, scan_op, init_value, stream);
  }

  /// The same, with each segment's results at an offset of their own.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt, class Operator,
            class Initial, detail::if_size<std::int64_t, OutputBeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSegmentedScan(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                            InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                            EndIt d_in_end_offsets, OutputBeginIt d_out_begin_offsets,
                                                            std::int64_t num_segments, Operator scan_op,
                                                            Initial init_value, cudaStream_t stream = nullptr) {
    return detail::segmented_scan<detail::scan_kind::exclusive>(
        d_temp_storage, temp_storage_bytes, d_in, d_out, d_in_begin_offsets, d_in_end_offsets, d_out_begin_offsets,
        num_segments, scan_op, init_value, stream);
  }

  /// An `InclusiveScan` of each segment.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSegmentedScan(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                            InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                            EndIt d_in_end_offsets, std::int64_t num_segments,
                                                            Operator scan_op, cudaStream_t stream = nullptr) {
    return InclusiveSegmentedScan(d_temp_storage, temp_storage_bytes, d_in, d_out, d_in_begin_offsets, d_in_end_offsets,
                                  d_in_begin_offsets, num_segments, scan_op, stream);
  }

  /// The same, with each segment's results at an offset of their own.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt, class Operator,
            detail::if_size<std::int64_t, OutputBeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSegmentedScan(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                            InputIt d_in, OutputIt d_out, BeginIt d_in_begin_offsets,
                                                            EndIt d_in_end_offsets, OutputBeginIt d_out_begin_offsets,
                                                            std::int64_t num_segments, Operator scan_op,
                                                            cudaStream_t stream = nullptr) {
    return detail::segmented_scan<detail::scan_kind::inclusive>(
        d_temp_storage, temp_storage_bytes, d_in, d_out, d_in_begin_offsets, d_in_end_offsets, d_out_begin_offsets,
        num_segments, scan_op, detail::no_initial{}, stream);
  }

  /// An `InclusiveScanInit` of each segment.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class Operator, class Initial>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSegmentedScanInit(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                                InputIt d_in, OutputIt d_out,
                                                                BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                                                                std::int64_t num_segments, Operator scan_op,
                                                                Initial init_value, cudaStream_t stream = nullptr) {
    return InclusiveSegmentedScanInit(d_temp_storage, temp_storage_bytes, d_in, d_out, d_in_begin_offsets,
                                      d_in_end_offsets, d_in_begin_offsets, num_segments, scan_op, init_value, stream);
  }

  /// The same, with each segment's results at an offset of their own.
  template <class InputIt, class OutputIt, class BeginIt, class EndIt, class OutputBeginIt, class Operator,
            class Initial, detail::if_size<std::int64_t, OutputBeginIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSegmentedScanInit(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                                InputIt d_in, OutputIt d_out,
                                                                BeginIt d_in_begin_offsets, EndIt d_in_end_offsets,
                                                                OutputBeginIt d_out_begin_offsets,
                                                                std::int64_t num_segments, Operator scan_op,
                                                                Initial init_value, cudaStream_t stream = nullptr) {
    return detail::segmented_scan<detail::scan_kind::inclusive>(
        d_temp_storage, temp_storage_bytes, d_in, d_out, d_in_begin_offsets, d_in_end_offsets, d_out_begin_offsets,
        num_segments, scan_op, init_value, stream);
  }
};

}  // namespace cub_ext
