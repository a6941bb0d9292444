#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/segmented_reduce.cuh>

/// Two overloads: one for offsets, and one for segments of one size. `types` and `last` end the lists of parameters,
/// and `rest` that of the arguments.
#define CUB_EXT_SEGMENTED_REDUCE(Name, function, types, last, rest)                                                \
  CUB_EXT_CALL(                                                                                                    \
      Name,                                                                                                        \
      (class InputIt, class OutputIt, class BeginIt, class EndIt, CUB_EXT_UNPACK types class Size,                 \
       detail::if_size<Size, OutputIt> = 0, detail::if_iterator<BeginIt> = 0),                                     \
      (InputIt d_in, OutputIt d_out, Size num_segments, BeginIt d_begin_offsets,                                   \
       EndIt d_end_offsets CUB_EXT_UNPACK last),                                                                   \
      detail::function(call, d_in, d_out,                                                                          \
                       detail::segments_of(num_segments, d_begin_offsets, d_end_offsets) CUB_EXT_UNPACK rest))     \
  CUB_EXT_CALL(                                                                                                    \
      Name, (class InputIt, class OutputIt, CUB_EXT_UNPACK types class Size, detail::if_size<Size, OutputIt> = 0), \
      (InputIt d_in, OutputIt d_out, Size num_segments, std::int64_t segment_size CUB_EXT_UNPACK last),            \
      detail::function(call, d_in, d_out, detail::segments_of(num_segments, segment_size) CUB_EXT_UNPACK rest))

namespace cub_ext {

/// `DeviceReduce`'s calls for many segments at once, with the work shared out evenly, whatever the segments' lengths.
///
/// Segment i is the items from `d_begin_offsets[i]` up to `d_end_offsets[i]`, and its result goes to `d_out[i]`.
/// Segments may be empty, apart, overlapping and in any order, and one that ends before it begins is empty. Each call
/// has a second form, with a `segment_size` in place of the offsets. The output lies apart from the inputs.
///
/// Operators must be associative, but need not commute. A segment's floating-point result depends only on its own items
/// and the call's types: not on its place, the other segments, the form of the call, the run or the GPU.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceSegmentedReduce {
  /// Writes `initial_value` combined with each segment's items.
  CUB_EXT_SEGMENTED_REDUCE(Reduce, segmented_reduce, (class Operator, class Initial, ),
                           (, Operator reduction_op, Initial initial_value), (, reduction_op, initial_value))

  /// Writes each segment's sum, starting from a zero of the output's type.
  CUB_EXT_SEGMENTED_REDUCE(Sum, segmented_sum, (), (), ())

  /// Writes each segment's least item, or `numeric_limits::max()` if it has none.
  CUB_EXT_SEGMENTED_REDUCE(Min, segmented_extreme_value<detail::extreme::first_least>, (), (), ())

  /// Writes each segment's greatest item, or `numeric_limits::lowest()` if it has none.
  CUB_EXT_SEGMENTED_REDUCE(Max, segmented_extreme_value<detail::extreme::first_greatest>, (), (), ())

  /// Writes the rank in its segment of each first least item, and that item, as a `KeyValuePair` or a `pair`. An empty
  /// segment gives 1 and `numeric_limits::max()`.
  CUB_EXT_SEGMENTED_REDUCE(ArgMin, segmented_extreme_pair<detail::extreme::first_least>, (), (), ())

  /// The same for each first greatest item. An empty segment gives 1 and `numeric_limits::lowest()`.
  CUB_EXT_SEGMENTED_REDUCE(ArgMax, segmented_extreme_pair<detail::extreme::first_greatest>, (), (), ())
};

}  // namespace cub_ext

#undef CUB_EXT_SEGMENTED_REDUCE
