// Reductions and run-length encoding as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_run_length_encode.cuh>
#include <cub_ext/device/one_call/macros.cuh>

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// Writes `initial` combined with all items of `in`, in order, to the first item of `out`. `op` must be associative.
/// `out` may be any item of `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Initial, class Operator = cuda::std::plus<>>
void reduce(In&& in, Out&& out, Initial initial, Operator op = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceReduce::Reduce, detail::start_of(in), CUB_EXT_HOLDING(out, 1), detail::size_of(in),
                   detail::as_operator(op), initial);
}

/// Writes `initial` combined with `transform` of each item of `in`, in order, to the first item of `out`. `op` must be
/// associative. `out` may be any item of `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Transform, class Initial, class Operator = cuda::std::plus<>>
void transform_reduce(In&& in, Out&& out, Transform transform, Initial initial, Operator op = {},
                      const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceReduce::TransformReduce, detail::start_of(in), CUB_EXT_HOLDING(out, 1), detail::size_of(in),
                   detail::as_operator(op), transform, initial);
}

/// Writes the first least item of `in` under `less` to `value`, and its position to `index`. Each may be any item of
/// `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Value, class Index, class Less = cuda::std::less<>>
void arg_min(In&& in, Value&& value, Index&& index, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceReduce::ArgMin, detail::start_of(in), CUB_EXT_HOLDING(value, 1), CUB_EXT_HOLDING(index, 1),
                   detail::size_of(in), detail::as_operator(less));
}

/// Writes the first greatest item of `in` under `less` to `value`, and its position to `index`. Each may be any item of
/// `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Value, class Index, class Less = cuda::std::less<>>
void arg_max(In&& in, Value&& value, Index&& index, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceReduce::ArgMax, detail::start_of(in), CUB_EXT_HOLDING(value, 1), CUB_EXT_HOLDING(index, 1),
                   detail::size_of(in), detail::as_operator(less));
}

/// Writes the first least and the first greatest item of `in` under `less` to `min` and `max`, and their positions to
/// `min_index` and `max_index`. An empty input writes nothing. Each output may be any item of `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Min, class MinIndex, class Max, class MaxIndex, class Less = cuda::std::less<>>
void arg_min_max(In&& in, Min&& min, MinIndex&& min_index, Max&& max, MaxIndex&& max_index, Less less = {},
                 const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceReduce::ArgMinMax, detail::start_of(in), CUB_EXT_HOLDING(min, 1),
                   CUB_EXT_HOLDING(min_index, 1), CUB_EXT_HOLDING(max, 1), CUB_EXT_HOLDING(max_index, 1),
                   detail::size_of(in), detail::as_operator(less));
}

/// For each run of neighbouring `keys` for which `equal` holds, writes its last key to `keys_out`, and its `values`
/// combined by `op` to `values_out`. `count` gets the number of runs, on the device. Each output may be its own input.
/// Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Values, class KeysOut, class ValuesOut, class Count, class Equal = cuda::std::equal_to<>,
          class Operator = cuda::std::plus<>>
void reduce_by_key(Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out, Count&& count,
                   Equal equal = {}, Operator op = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceReduce::ReduceByKey, detail::start_of(keys), detail::sink_of(keys_out),
                   CUB_EXT_AS_LONG_AS(values, keys), detail::sink_of(values_out), CUB_EXT_HOLDING(count, 1),
                   detail::as_operator(op), detail::size_of(keys), detail::as_operator(equal));
}

/// For each run of `==` neighbours in `in`, writes its last item to `keys` and its length to `lengths`. `count` gets
/// the number of runs, on the device. `keys` may be `in`. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Keys, class Lengths, class Count>
void run_length_encode(In&& in, Keys&& keys, Lengths&& lengths, Count&& count, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceRunLengthEncode::Encode, detail::start_of(in), detail::sink_of(keys), detail::sink_of(lengths),
                   CUB_EXT_HOLDING(count, 1), detail::size_of(in));
}

/// For each run of two or more `==` neighbours in `in`, writes its start to `offsets` and its length to `lengths`.
/// `count` gets the number of such runs, on the device. No output overlaps an input. Nothing is written past the end of
/// an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Offsets, class Lengths, class Count>
void non_trivial_runs(In&& in, Offsets&& offsets, Lengths&& lengths, Count&& count, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceRunLengthEncode::NonTrivialRuns, detail::start_of(in), detail::sink_of(offsets),
                   detail::sink_of(lengths), CUB_EXT_HOLDING(count, 1), detail::size_of(in));
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
