// Scans and reductions along an axis, and reductions of segments of rows, as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_axis_reduce.cuh>
#include <cub_ext/device/device_axis_scan.cuh>
#include <cub_ext/device/device_segmented_row_reduce.cuh>
#include <cub_ext/device/one_call/macros.cuh>

CUB_EXT_DETAIL_BEGIN

/// How many items and lines a call's input has. They are negative if the call will refuse its arguments.
struct axis_counts {
  std::int64_t items = -1;
  std::int64_t lines = -1;

  template <class In, class Axis>
  axis_counts([[maybe_unused]] const In& in, [[maybe_unused]] const Axis& axis) {
    if constexpr (needs::along<Axis, In>::value) {
      const AxisShape shape = detail::shape_along(in, axis, axis_result::each_item);
      items = items_of(shape);
      lines = lines_of(shape);
    }
  }
};

CUB_EXT_DETAIL_END

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// Writes to `out` for each item of `in` the items of its line up to and including it, combined by `op`. `axis` is an
/// `AxisShape`, or if `in` is an `mdspan` the number of its axis. `op` must be associative. `out` may be `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Axis = AxisShape, class Operator = cuda::std::plus<>>
void inclusive_axis_scan(In&& in, Out&& out, Axis axis, Operator op = {}, const env& where = {}) {
  const std::int64_t items = detail::axis_counts(in, axis).items;
  CUB_EXT_ONE_CALL(DeviceAxisScan::InclusiveScan, CUB_EXT_HOLDING(in, items), CUB_EXT_HOLDING(out, items), axis,
                   detail::as_operator(op));
}

/// Writes to `out` for each item of `in` the value `initial` combined with the items before it in its line. `axis` is
/// an `AxisShape`, or if `in` is an `mdspan` the number of its axis. `op` must be associative. `out` may be `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Initial, class Axis = AxisShape, class Operator = cuda::std::plus<>>
void exclusive_axis_scan(In&& in, Out&& out, Axis axis, Initial initial, Operator op = {}, const env& where = {}) {
  const std::int64_t items = detail::axis_counts(in, axis).items;
  CUB_EXT_ONE_CALL(DeviceAxisScan::ExclusiveScan, CUB_EXT_HOLDING(in, items), CUB_EXT_HOLDING(out, items), axis,
                   detail::as_operator(op), initial);
}

/// Writes to `out` for each line of `in` the value `initial` combined with its items by `op`. `axis` is an `AxisShape`,
/// or if `in` is an `mdspan` the number of its axis. `op` must be associative. `out` does not overlap `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Initial, class Axis = AxisShape, class Operator = cuda::std::plus<>>
void axis_reduce(In&& in, Out&& out, Axis axis, Initial initial, Operator op = {}, const env& where = {}) {
  const detail::axis_counts counts(in, axis);
  CUB_EXT_ONE_CALL(DeviceAxisReduce::Reduce, CUB_EXT_HOLDING(in, counts.items), CUB_EXT_HOLDING(out, counts.lines),
                   axis, detail::as_operator(op), initial);
}

/// Writes the first least item of each line of `in` to `values`, and its index along the axis to `indices`. `axis` is
/// an `AxisShape`, or if `in` is an `mdspan` the number of its axis. No output overlaps the input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Values, class Indices, class Axis = AxisShape>
void axis_arg_min(In&& in, Values&& values, Indices&& indices, Axis axis, const env& where = {}) {
  const detail::axis_counts counts(in, axis);
  CUB_EXT_ONE_CALL(DeviceAxisReduce::ArgMin, CUB_EXT_HOLDING(in, counts.items), CUB_EXT_HOLDING(values, counts.lines),
                   CUB_EXT_HOLDING(indices, counts.lines), axis);
}

/// Writes the first greatest item of each line of `in` to `values`, and its index along the axis to `indices`. `axis`
/// is an `AxisShape`, or if `in` is an `mdspan` the number of its axis. No output overlaps the input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Values, class Indices, class Axis = AxisShape>
void axis_arg_max(In&& in, Values&& values, Indices&& indices, Axis axis, const env& where = {}) {
  const detail::axis_counts counts(in, axis);
  CUB_EXT_ONE_CALL(DeviceAxisReduce::ArgMax, CUB_EXT_HOLDING(in, counts.items), CUB_EXT_HOLDING(values, counts.lines),
                   CUB_EXT_HOLDING(indices, counts.lines), axis);
}

/// Takes `in` as `num_rows` rows of `width` items, and writes to `out` a row for each segment of them: `initial`
/// combined with each column's items by `op`. There are `num_segments + 1` ascending `offsets`. `out` overlaps no
/// input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Size, class Offsets, class Initial, class Operator = cuda::std::plus<>>
void segmented_row_reduce(In&& in, Out&& out, std::int64_t num_rows, std::int64_t width, Size num_segments,
                          Offsets&& offsets, Initial initial, Operator op = {}, const env& where = {}) {
  const std::int64_t segments = detail::as_size(num_segments).capacity;
  const std::int64_t bounds = segments > 0 ? detail::one_more_than(num_segments).capacity : 0;
  CUB_EXT_ONE_CALL(DeviceSegmentedRowReduce::Reduce, CUB_EXT_HOLDING(in, detail::items_in(num_rows, width)),
                   CUB_EXT_HOLDING(out, detail::items_in(segments, width)), num_rows, width, num_segments,
                   CUB_EXT_HOLDING(offsets, bounds), detail::as_operator(op), initial);
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
