// Scatters, weighted histograms and exact sums as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_row_scatter.cuh>
#include <cub_ext/device/device_scatter.cuh>
#include <cub_ext/device/device_weighted_histogram.cuh>
#include <cub_ext/device/one_call/elementwise.cuh>
#include <cub_ext/device/one_call/macros.cuh>

#define CUB_EXT_FOR_GROUPS(out) CUB_EXT_HOLDING(out, detail::as_size(num_groups).capacity)

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// Writes the exact sum of the `float`s or 16-bit floats of `in`, rounded once, to the first item of `out`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out>
void exact_sum(In&& in, Out&& out, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceReduce::ExactSum, detail::start_of(in), CUB_EXT_HOLDING(out, 1), detail::size_of(in));
}

/// Writes to `out` the sum of each group's `values`, which is exact for `float` and 16-bit floats. `indices` has each
/// value's group number, and one that is not below `num_groups` is skipped. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Indices, class Values, class Out, class Groups>
void scatter_sum(Indices&& indices, Values&& values, Out&& out, Groups num_groups, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScatter::Sum, CUB_EXT_AS_LONG_AS(indices, values), detail::start_of(values),
                   CUB_EXT_FOR_GROUPS(out), detail::size_of(values), num_groups);
}

/// Writes to `out` the least of each group's `values`. `indices` has each value's group number, and one that is not
/// below `num_groups` is skipped. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Indices, class Values, class Out, class Groups>
void scatter_min(Indices&& indices, Values&& values, Out&& out, Groups num_groups, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScatter::Min, CUB_EXT_AS_LONG_AS(indices, values), detail::start_of(values),
                   CUB_EXT_FOR_GROUPS(out), detail::size_of(values), num_groups);
}

/// Writes to `out` the greatest of each group's `values`. `indices` has each value's group number, and one that is not
/// below `num_groups` is skipped. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Indices, class Values, class Out, class Groups>
void scatter_max(Indices&& indices, Values&& values, Out&& out, Groups num_groups, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScatter::Max, CUB_EXT_AS_LONG_AS(indices, values), detail::start_of(values),
                   CUB_EXT_FOR_GROUPS(out), detail::size_of(values), num_groups);
}

/// Writes to `out` the least of each group's `values`, and to `positions` where it first stands, or -1. `indices` has
/// each value's group number, and one that is not below `num_groups` is skipped. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Indices, class Values, class Out, class Positions, class Groups>
void scatter_arg_min(Indices&& indices, Values&& values, Out&& out, Positions&& positions, Groups num_groups,
                     const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScatter::ArgMin, CUB_EXT_AS_LONG_AS(indices, values), detail::start_of(values),
                   CUB_EXT_FOR_GROUPS(out), CUB_EXT_FOR_GROUPS(positions), detail::size_of(values), num_groups);
}

/// Writes to `out` the greatest of each group's `values`, and to `positions` where it first stands, or -1. `indices`
/// has each value's group number, and one that is not below `num_groups` is skipped. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Indices, class Values, class Out, class Positions, class Groups>
void scatter_arg_max(Indices&& indices, Values&& values, Out&& out, Positions&& positions, Groups num_groups,
                     const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScatter::ArgMax, CUB_EXT_AS_LONG_AS(indices, values), detail::start_of(values),
                   CUB_EXT_FOR_GROUPS(out), CUB_EXT_FOR_GROUPS(positions), detail::size_of(values), num_groups);
}

/// Writes to `out` how often each number below `num_groups` stands in `indices`. `out` does not overlap `indices`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Indices, class Out, class Groups>
void scatter_count(Indices&& indices, Out&& out, Groups num_groups, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScatter::Count, detail::start_of(indices), CUB_EXT_FOR_GROUPS(out), detail::size_of(indices),
                   num_groups);
}

/// Writes to `out` for each group `initial` combined with its `values`, in order, by the associative `op`. `indices`
/// has each value's group number, and one that is not below `num_groups` is skipped. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Indices, class Values, class Out, class Groups, class Initial, class Operator = cuda::std::plus<>>
void scatter_reduce(Indices&& indices, Values&& values, Out&& out, Groups num_groups, Initial initial, Operator op = {},
                    const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScatter::Reduce, CUB_EXT_AS_LONG_AS(indices, values), detail::start_of(values),
                   CUB_EXT_FOR_GROUPS(out), detail::size_of(values), num_groups, detail::as_operator(op), initial);
}

/// Takes `values` as a row of `width` items for each of the `indices`, and writes to `out` a row for each group:
/// `initial` combined with each column's items, in order, by the associative `op`. `out` overlaps no input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Indices, class Values, class Out, class Groups, class Initial, class Operator = cuda::std::plus<>>
void scatter_row_reduce(Indices&& indices, Values&& values, Out&& out, std::int64_t width, Groups num_groups,
                        Initial initial, Operator op = {}, const env& where = {}) {
  const std::int64_t items = detail::items_in(detail::capacity_of(indices), width);
  const std::int64_t results = detail::items_in(detail::as_size(num_groups).capacity, width);
  CUB_EXT_ONE_CALL(DeviceRowScatter::Reduce, detail::start_of(indices), CUB_EXT_HOLDING(values, items),
                   CUB_EXT_HOLDING(out, results), detail::size_of(indices), width, num_groups, detail::as_operator(op),
                   initial);
}

/// Overwrites the range `histogram` with the sums of the `weights` of the `samples` in as many bins of equal width,
/// from `lower` up to `upper`. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Samples, class Weights, class Histogram, class Level>
void weighted_histogram_even(Samples&& samples, Weights&& weights, Histogram&& histogram, Level lower, Level upper,
                             const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceWeightedHistogram::HistogramEven, detail::start_of(samples),
                   CUB_EXT_AS_LONG_AS(weights, samples), detail::start_of(histogram), detail::levels_of(histogram),
                   lower, upper, detail::size_of(samples));
}

/// Overwrites the range `histogram` with the sums of the `weights` of the `samples` from each of the ascending `levels`
/// up to the next. There is one more level than there are bins. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Samples, class Weights, class Levels, class Histogram>
void weighted_histogram_range(Samples&& samples, Weights&& weights, Levels&& levels, Histogram&& histogram,
                              const env& where = {}) {
  const int count = detail::levels_of(histogram);
  CUB_EXT_ONE_CALL(DeviceWeightedHistogram::HistogramRange, detail::start_of(samples),
                   CUB_EXT_AS_LONG_AS(weights, samples), detail::start_of(histogram), count,
                   detail::unwrap(CUB_EXT_HOLDING(levels, count)), detail::size_of(samples));
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext

#undef CUB_EXT_FOR_GROUPS
