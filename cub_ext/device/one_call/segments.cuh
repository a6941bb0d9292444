// Expansions and segmented reductions as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_expand.cuh>
#include <cub_ext/device/device_segmented_reduce.cuh>
#include <cub_ext/device/one_call/macros.cuh>

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// Calls `function(item, segment, rank)` once for each item of each segment, in no particular order. There are
/// `num_segments + 1` ascending `offsets`, and `item` is `offsets[segment] + rank`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Offsets, class Size, class Function>
void expand(Offsets&& offsets, Size num_segments, Function function, const env& where = {}) {
  const std::int64_t needed = detail::one_more_than(num_segments).capacity;
  CUB_EXT_ONE_CALL(DeviceExpand::ForEach, CUB_EXT_HOLDING(offsets, needed > 1 ? needed : 0), num_segments, function);
}

/// Writes each of the `values` to `out` as many times as its item of `counts` says. `total` gets the number of copies,
/// on the device, and has 64 bits. No output overlaps an input. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Values, class Counts, class Out, class Total>
void repeat(Values&& values, Counts&& counts, Out&& out, Total&& total, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceExpand::Repeat, detail::start_of(values), CUB_EXT_AS_LONG_AS(counts, values),
                   detail::sink_of(out), CUB_EXT_HOLDING(total, 1), detail::size_of(values));
}

/// Writes to `out` for each segment of `in` the value `initial` combined with its items by `op`. Segment i is the items
/// from `begins[i]` up to `ends[i]`. `out` may be `begins` or `ends`, and does not overlap `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Begins, class Ends, class Initial, class Operator = cuda::std::plus<>,
          std::enable_if_t<!detail::is_only_size<std::decay_t<Begins>>, int> = 0>
void segmented_reduce(In&& in, Out&& out, Begins&& begins, Ends&& ends, Initial initial, Operator op = {},
                      const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSegmentedReduce::Reduce, detail::start_of(in), CUB_EXT_AS_LONG_AS(out, begins),
                   detail::size_of(begins), detail::start_of(begins), CUB_EXT_AS_LONG_AS(ends, begins),
                   detail::as_operator(op), initial);
}

/// Cuts `in` into `num_segments` segments of `segment_size` items, and writes to `out` for each the value `initial`
/// combined with its items by `op`. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Size, class Initial, class Operator = cuda::std::plus<>, detail::if_size<Size> = 0>
void segmented_reduce(In&& in, Out&& out, Size num_segments, std::int64_t segment_size, Initial initial,
                      Operator op = {}, const env& where = {}) {
  const std::int64_t segments = detail::as_size(num_segments).capacity;
  CUB_EXT_ONE_CALL(DeviceSegmentedReduce::Reduce, CUB_EXT_HOLDING(in, detail::items_in(segments, segment_size)),
                   CUB_EXT_HOLDING(out, segments), num_segments, segment_size, detail::as_operator(op), initial);
}

/// Writes to `out` for each segment of `in` a pair: the rank in it of its first least item, and that item. Segment i is
/// the items from `begins[i]` up to `ends[i]`. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Begins, class Ends>
void segmented_arg_min(In&& in, Out&& out, Begins&& begins, Ends&& ends, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSegmentedReduce::ArgMin, detail::start_of(in), CUB_EXT_AS_LONG_AS(out, begins),
                   detail::size_of(begins), detail::start_of(begins), CUB_EXT_AS_LONG_AS(ends, begins));
}

/// Writes to `out` for each segment of `in` a pair: the rank in it of its first greatest item, and that item. Segment i
/// is the items from `begins[i]` up to `ends[i]`. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Begins, class Ends>
void segmented_arg_max(In&& in, Out&& out, Begins&& begins, Ends&& ends, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSegmentedReduce::ArgMax, detail::start_of(in), CUB_EXT_AS_LONG_AS(out, begins),
                   detail::size_of(begins), detail::start_of(begins), CUB_EXT_AS_LONG_AS(ends, begins));
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
