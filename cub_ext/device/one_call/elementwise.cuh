// Transforms, differences, copies, histograms and calls on columns as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_adjacent_difference.cuh>
#include <cub_ext/device/device_columns.cuh>
#include <cub_ext/device/device_copy.cuh>
#include <cub_ext/device/device_histogram.cuh>
#include <cub_ext/device/device_transform.cuh>
#include <cub_ext/device/one_call/macros.cuh>

namespace cub_ext {
namespace detail {
inline namespace CUB_EXT_ABI {

/// How many levels a range of counters has, or an invalid number if that is no `int`.
template <class Counters>
int levels_of(const Counters& counters) {
  static_assert(std::is_integral_v<decltype(detail::size_of(counters))>, "the number of bins must be on the host");
  return detail::capacity_of(counters) < INT_MAX ? static_cast<int>(detail::capacity_of(counters)) + 1 : 0;
}

}  // namespace CUB_EXT_ABI
}  // namespace detail

inline namespace CUB_EXT_ABI {

/// Writes `function` of each item of `in` to `out`, which may be `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Function>
void transform(In&& in, Out&& out, Function function, const env& where = {}) {
  const char* const name = __func__;
  detail::throw_on_error(DeviceTransform::Transform(detail::start_of(in), CUB_EXT_AS_LONG_AS(out, in),
                                                    detail::size_of(in), function, where.stream()),
                         name);
}

/// Writes `value` to each item of the range `out`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Out, class Value>
void fill(Out&& out, Value value, const env& where = {}) {
  detail::throw_on_error(DeviceTransform::Fill(CUB_EXT_KEYS(out), value, where.stream()), __func__);
}

/// Writes `op(item, the item before it)` to `out` for each item of `in`, and copies the first item. `out` may be `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Operator = cuda::std::minus<>>
void adjacent_difference(In&& in, Out&& out, Operator op = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceAdjacentDifference::SubtractLeftCopy, detail::start_of(in), CUB_EXT_AS_LONG_AS(out, in),
                   detail::size_of(in), detail::as_operator(op));
}

/// Copies `sizes[i]` items from the iterator `inputs[i]` to the iterator `outputs[i]`, for each i. Inputs may overlap
/// each other, and an output overlaps nothing.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Inputs, class Sizes, class Outputs>
void batched_copy(Inputs&& inputs, Sizes&& sizes, Outputs&& outputs, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceCopy::Batched, detail::start_of(inputs), CUB_EXT_AS_LONG_AS(outputs, inputs),
                   CUB_EXT_AS_LONG_AS(sizes, inputs), detail::size_of(inputs));
}

/// Overwrites the range `counters` with the number of `samples` in as many bins of equal width, from `lower` up to
/// `upper`. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Samples, class Counters, class Level>
void histogram_even(Samples&& samples, Counters&& counters, Level lower, Level upper, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceHistogram::HistogramEven, CUB_EXT_HOLDING(samples, 0),
                   detail::unwrap(detail::start_of(counters)), detail::levels_of(counters), lower, upper,
                   detail::size_of(samples));
}

/// Overwrites the range `counters` with the number of `samples` from each of the ascending `levels` up to the next.
/// There is one more level than there are counters. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Samples, class Levels, class Counters>
void histogram_range(Samples&& samples, Levels&& levels, Counters&& counters, const env& where = {}) {
  const int count = detail::levels_of(counters);
  CUB_EXT_ONE_CALL(DeviceHistogram::HistogramRange, detail::start_of(samples),
                   detail::unwrap(detail::start_of(counters)), count, detail::unwrap(CUB_EXT_HOLDING(levels, count)),
                   detail::size_of(samples));
}

/// Of the first `num_rows` rows of all `columns`, copies those whose item of `flags` is true, in order. `count` gets
/// their number, on the device. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Flags, class Size, class Count>
void filter_columns(cuda::std::span<const Column> columns, Flags&& flags, Size num_rows, Count&& count,
                    const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceColumns::Filter, columns, CUB_EXT_HOLDING(flags, detail::as_size(num_rows).capacity),
                   CUB_EXT_HOLDING(count, 1), num_rows);
}

/// Makes row i of each output of `columns` a copy of row `rows[i]` of its input, which has `num_source_rows`. A row
/// number outside the input gives zero bytes. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Rows, class Size>
void gather_columns(cuda::std::span<const Column> columns, Rows&& rows, Size num_source_rows, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceColumns::Gather, columns, CUB_EXT_HOLDING(rows, 0), detail::size_of(rows), num_source_rows);
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
