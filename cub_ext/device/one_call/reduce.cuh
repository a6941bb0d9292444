// Reductions and run-length encoding as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_run_length_encode.cuh>
#include <cub_ext/device/one_call/macros.cuh>

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// `DeviceReduce::Reduce`.
template <class In, class Out, class Initial, class Operator = cuda::std::plus<>>
void reduce(In&& in, Out&& out, Initial initial, Operator op = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceReduce::Reduce, detail::start_of(in), CUB_EXT_HOLDING(out, 1), detail::size_of(in),
                   detail::operator_of(op), initial);
}

/// `DeviceReduce::TransformReduce`.
template <class In, class Out, class Transform, class Initial, class Operator = cuda::std::plus<>>
void transform_reduce(In&& in, Out&& out, Transform transform, Initial initial, Operator op = {},
                      const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceReduce::TransformReduce, detail::start_of(in), CUB_EXT_HOLDING(out, 1), detail::size_of(in),
                   detail::operator_of(op), transform, initial);
}

/// `DeviceReduce::ArgMin`.
template <class In, class Value, class Index, class Less = cuda::std::less<>>
void arg_min(In&& in, Value&& value, Index&& index, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceReduce::ArgMin, detail::start_of(in), CUB_EXT_HOLDING(value, 1), CUB_EXT_HOLDING(index, 1),
                   detail::size_of(in), detail::operator_of(less));
}

/// `DeviceReduce::ArgMax`.
template <class In, class Value, class Index, class Less = cuda::std::less<>>
void arg_max(In&& in, Value&& value, Index&& index, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceReduce::ArgMax, detail::start_of(in), CUB_EXT_HOLDING(value, 1), CUB_EXT_HOLDING(index, 1),
                   detail::size_of(in), detail::operator_of(less));
}

/// `DeviceReduce::ArgMinMax`.
template <class In, class Min, class MinIndex, class Max, class MaxIndex, class Less = cuda::std::less<>>
void arg_min_max(In&& in, Min&& min, MinIndex&& min_index, Max&& max, MaxIndex&& max_index, Less less = {},
                 const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceReduce::ArgMinMax, detail::start_of(in), CUB_EXT_HOLDING(min, 1),
                   CUB_EXT_HOLDING(min_index, 1), CUB_EXT_HOLDING(max, 1), CUB_EXT_HOLDING(max_index, 1),
                   detail::size_of(in), detail::operator_of(less));
}

/// `DeviceReduce::ReduceByKey`.
template <class Keys, class Values, class KeysOut, class ValuesOut, class Count, class Equal = cuda::std::equal_to<>,
          class Operator = cuda::std::plus<>>
void reduce_by_key(Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out, Count&& count,
                   Equal equal = {}, Operator op = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceReduce::ReduceByKey, detail::start_of(keys), detail::sink_of(keys_out),
                   CUB_EXT_AS_LONG_AS(values, keys), detail::sink_of(values_out), CUB_EXT_HOLDING(count, 1),
                   detail::operator_of(op), detail::size_of(keys), detail::operator_of(equal));
}

/// `DeviceRunLengthEncode::Encode`.
template <class In, class Keys, class Lengths, class Count>
void run_length_encode(In&& in, Keys&& keys, Lengths&& lengths, Count&& count, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceRunLengthEncode::Encode, detail::start_of(in), detail::sink_of(keys), detail::sink_of(lengths),
                   CUB_EXT_HOLDING(count, 1), detail::size_of(in));
}

/// `DeviceRunLengthEncode::NonTrivialRuns`.
template <class In, class Offsets, class Lengths, class Count>
void non_trivial_runs(In&& in, Offsets&& offsets, Lengths&& lengths, Count&& count, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceRunLengthEncode::NonTrivialRuns, detail::start_of(in), detail::sink_of(offsets),
                   detail::sink_of(lengths), CUB_EXT_HOLDING(count, 1), detail::size_of(in));
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
