// Every algorithm as one call that brings its own scratch, leaves its counts on the device, and never waits.
//
// The input that gives a call its size is a range: anything with `data()` and `size()`. Other arguments are ranges or
// iterators. A range that is known to be too short throws `std::length_error`, which names it. Where the length of an
// output depends on the data, nothing is written past the end of a range, and the count is the true one. CUDA errors
// throw `thrust::system_error`, and a lack of memory `std::bad_alloc`.
#pragma once

#include <cub_ext/device/device_for.cuh>
#include <cub_ext/device/device_merge.cuh>
#include <cub_ext/device/device_partition.cuh>
#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_run_length_encode.cuh>
#include <cub_ext/device/device_scan.cuh>
#include <cub_ext/device/device_segmented_scan.cuh>
#include <cub_ext/device/device_select.cuh>
#include <cub_ext/device/device_set_operations.cuh>
#include <cub_ext/device/one_call_arguments.cuh>

#define CUB_EXT_HOLDING(argument, needed) detail::start_of(argument, needed, name, #argument)
#define CUB_EXT_ONE_CALL(function, ...)                                                                                \
  detail::call_with_scratch(where, where.stream(), __func__, [&, name = __func__](void* storage, std::size_t& bytes) { \
    return function(storage, bytes, __VA_ARGS__, where.stream());                                                      \
  })

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// `DeviceScan::InclusiveScan`.
template <class In, class Out, class Operator = cuda::std::plus<>>
void inclusive_scan(In&& in, Out&& out, Operator op = {}, const env& where = {}) {
  const std::int64_t size = detail::capacity_of(in);
  CUB_EXT_ONE_CALL(DeviceScan::InclusiveScan, detail::start_of(in), CUB_EXT_HOLDING(out, size), detail::operator_of(op),
                   detail::size_of(in));
}

/// `DeviceScan::InclusiveScanInit`.
template <class In, class Out, class Initial, class Operator = cuda::std::plus<>>
void inclusive_scan_init(In&& in, Out&& out, Initial initial, Operator op = {}, const env& where = {}) {
  const std::int64_t size = detail::capacity_of(in);
  CUB_EXT_ONE_CALL(DeviceScan::InclusiveScanInit, detail::start_of(in), CUB_EXT_HOLDING(out, size),
                   detail::operator_of(op), initial, detail::size_of(in));
}

/// `DeviceScan::ExclusiveScan`.
template <class In, class Out, class Initial, class Operator = cuda::std::plus<>>
void exclusive_scan(In&& in, Out&& out, Initial initial, Operator op = {}, const env& where = {}) {
  const std::int64_t size = detail::capacity_of(in);
  CUB_EXT_ONE_CALL(DeviceScan::ExclusiveScan, detail::start_of(in), CUB_EXT_HOLDING(out, size), detail::operator_of(op),
                   initial, detail::size_of(in));
}

/// `DeviceScan::InclusiveScanByKey`.
template <class Keys, class Values, class Out, class Equal = cuda::std::equal_to<>, class Operator = cuda::std::plus<>>
void inclusive_scan_by_key(Keys&& keys, Values&& values, Out&& out, Equal equal = {}, Operator op = {},
                           const env& where = {}) {
  const std::int64_t size = detail::capacity_of(keys);
  CUB_EXT_ONE_CALL(DeviceScan::InclusiveScanByKey, detail::start_of(keys), CUB_EXT_HOLDING(values, size),
                   CUB_EXT_HOLDING(out, size), detail::operator_of(op), detail::size_of(keys),
                   detail::operator_of(equal));
}

/// `DeviceScan::ExclusiveScanByKey`.
template <class Keys, class Values, class Out, class Initial, class Equal = cuda::std::equal_to<>,
          class Operator = cuda::std::plus<>>
void exclusive_scan_by_key(Keys&& keys, Values&& values, Out&& out, Initial initial, Equal equal = {}, Operator op = {},
                           const env& where = {}) {
  const std::int64_t size = detail::capacity_of(keys);
  CUB_EXT_ONE_CALL(DeviceScan::ExclusiveScanByKey, detail::start_of(keys), CUB_EXT_HOLDING(values, size),
                   CUB_EXT_HOLDING(out, size), detail::operator_of(op), initial, detail::size_of(keys),
                   detail::operator_of(equal));
}

/// `DeviceScan::SizesToOffsets`.
template <class Sizes, class Offsets, class Total>
void sizes_to_offsets(Sizes&& sizes, Offsets&& offsets, Total&& total, const env& where = {}) {
  const std::int64_t needed = detail::capacity_of(sizes) + 1;
  CUB_EXT_ONE_CALL(DeviceScan::SizesToOffsets, detail::start_of(sizes), CUB_EXT_HOLDING(offsets, needed),
                   CUB_EXT_HOLDING(total, 1), detail::size_of(sizes));
}

/// `DeviceSegmentedScan::InclusiveSegmentedScan`.
template <class In, class Out, class Begins, class Ends, class Operator = cuda::std::plus<>>
void inclusive_segmented_scan(In&& in, Out&& out, Begins&& begins, Ends&& ends, Operator op = {},
                              const env& where = {}) {
  const std::int64_t segments = detail::size_of(begins);
  CUB_EXT_ONE_CALL(DeviceSegmentedScan::InclusiveSegmentedScan, detail::start_of(in), detail::start_of(out),
                   detail::start_of(begins), CUB_EXT_HOLDING(ends, segments), segments, detail::operator_of(op));
}

/// `DeviceSegmentedScan::ExclusiveSegmentedScan`.
template <class In, class Out, class Begins, class Ends, class Initial, class Operator = cuda::std::plus<>>
void exclusive_segmented_scan(In&& in, Out&& out, Begins&& begins, Ends&& ends, Initial initial, Operator op = {},
                              const env& where = {}) {
  const std::int64_t segments = detail::size_of(begins);
  CUB_EXT_ONE_CALL(DeviceSegmentedScan::ExclusiveSegmentedScan, detail::start_of(in), detail::start_of(out),
                   detail::start_of(begins), CUB_EXT_HOLDING(ends, segments), segments, detail::operator_of(op),
                   initial);
}

/// `DeviceSelect::If`.
template <class In, class Out, class Count, class Predicate>
void copy_if(In&& in, Out&& out, Count&& count, Predicate keep, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSelect::If, detail::start_of(in), detail::sink_of(out), CUB_EXT_HOLDING(count, 1),
                   detail::size_of(in), keep);
}

/// `DeviceSelect::Flagged`.
template <class In, class Flags, class Out, class Count>
void copy_flagged(In&& in, Flags&& flags, Out&& out, Count&& count, const env& where = {}) {
  const std::int64_t size = detail::capacity_of(in);
  CUB_EXT_ONE_CALL(DeviceSelect::Flagged, detail::start_of(in), CUB_EXT_HOLDING(flags, size), detail::sink_of(out),
                   CUB_EXT_HOLDING(count, 1), detail::size_of(in));
}

/// `DeviceSelect::If` in place.
template <class Data, class Count, class Predicate>
void keep_if(Data&& data, Count&& count, Predicate keep, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSelect::If, detail::start_of(data), CUB_EXT_HOLDING(count, 1), detail::size_of(data), keep);
}

/// `DeviceSelect::Unique`. `out` may be `in`.
template <class In, class Out, class Count, class Equal = cuda::std::equal_to<>>
void unique_copy(In&& in, Out&& out, Count&& count, Equal equal = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSelect::Unique, detail::start_of(in), detail::sink_of(out), CUB_EXT_HOLDING(count, 1),
                   detail::size_of(in), detail::operator_of(equal));
}

/// `DeviceSelect::UniqueByKey`. The outputs may be the inputs.
template <class Keys, class Values, class KeysOut, class ValuesOut, class Count, class Equal = cuda::std::equal_to<>>
void unique_by_key_copy(Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out, Count&& count,
                        Equal equal = {}, const env& where = {}) {
  const std::int64_t size = detail::capacity_of(keys);
  CUB_EXT_ONE_CALL(DeviceSelect::UniqueByKey, detail::start_of(keys), CUB_EXT_HOLDING(values, size),
                   detail::sink_of(keys_out), detail::sink_of(values_out), CUB_EXT_HOLDING(count, 1),
                   detail::size_of(keys), detail::operator_of(equal));
}

/// `DevicePartition::If`.
template <class In, class Out, class Count, class Predicate>
void partition(In&& in, Out&& out, Count&& count, Predicate keep, const env& where = {}) {
  const std::int64_t size = detail::capacity_of(in);
  CUB_EXT_ONE_CALL(DevicePartition::If, detail::start_of(in), CUB_EXT_HOLDING(out, size), CUB_EXT_HOLDING(count, 1),
                   detail::size_of(in), keep);
}

/// `DevicePartition::IfCopy`.
template <class In, class Selected, class Rejected, class Count, class Predicate>
void partition_copy(In&& in, Selected&& selected, Rejected&& rejected, Count&& count, Predicate keep,
                    const env& where = {}) {
  CUB_EXT_ONE_CALL(DevicePartition::IfCopy, detail::start_of(in), detail::sink_of(selected), detail::sink_of(rejected),
                   CUB_EXT_HOLDING(count, 1), detail::size_of(in), keep);
}

/// `DevicePartition::FlaggedCopy`.
template <class In, class Flags, class Selected, class Rejected, class Count>
void partition_copy_flagged(In&& in, Flags&& flags, Selected&& selected, Rejected&& rejected, Count&& count,
                            const env& where = {}) {
  const std::int64_t size = detail::capacity_of(in);
  CUB_EXT_ONE_CALL(DevicePartition::FlaggedCopy, detail::start_of(in), CUB_EXT_HOLDING(flags, size),
                   detail::sink_of(selected), detail::sink_of(rejected), CUB_EXT_HOLDING(count, 1),
                   detail::size_of(in));
}

/// The three-way `DevicePartition::If`.
template <class In, class First, class Second, class Rest, class Counts, class IsFirst, class IsSecond>
void three_way_partition(In&& in, First&& first, Second&& second, Rest&& rest, Counts&& counts, IsFirst is_first,
                         IsSecond is_second, const env& where = {}) {
  CUB_EXT_ONE_CALL(DevicePartition::If, detail::start_of(in), detail::sink_of(first), detail::sink_of(second),
                   detail::sink_of(rest), CUB_EXT_HOLDING(counts, 2), detail::size_of(in), is_first, is_second);
}

/// `DevicePartition::StableIf`.
template <class Data, class Count, class Predicate>
void stable_partition(Data&& data, Count&& count, Predicate keep, const env& where = {}) {
  CUB_EXT_ONE_CALL(DevicePartition::StableIf, detail::start_of(data), CUB_EXT_HOLDING(count, 1), detail::size_of(data),
                   keep);
}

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
  const std::int64_t size = detail::capacity_of(keys);
  CUB_EXT_ONE_CALL(DeviceReduce::ReduceByKey, detail::start_of(keys), detail::sink_of(keys_out),
                   CUB_EXT_HOLDING(values, size), detail::sink_of(values_out), CUB_EXT_HOLDING(count, 1),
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

/// `DeviceMerge::MergeKeys`.
template <class First, class Second, class Out, class Less = cuda::std::less<>>
void merge(First&& first, Second&& second, Out&& out, Less less = {}, const env& where = {}) {
  const std::int64_t size = detail::capacity_of(first) + detail::capacity_of(second);
  CUB_EXT_ONE_CALL(DeviceMerge::MergeKeys, detail::start_of(first), detail::size_of(first), detail::start_of(second),
                   detail::size_of(second), CUB_EXT_HOLDING(out, size), detail::operator_of(less));
}

/// `DeviceMerge::MergePairs`.
template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut,
          class Less = cuda::std::less<>>
void merge_by_key(Keys1&& keys1, Values1&& values1, Keys2&& keys2, Values2&& values2, KeysOut&& keys_out,
                  ValuesOut&& values_out, Less less = {}, const env& where = {}) {
  const std::int64_t size1 = detail::capacity_of(keys1);
  const std::int64_t size2 = detail::capacity_of(keys2);
  const std::int64_t size = size1 + size2;
  CUB_EXT_ONE_CALL(DeviceMerge::MergePairs, detail::start_of(keys1), CUB_EXT_HOLDING(values1, size1),
                   detail::size_of(keys1), detail::start_of(keys2), CUB_EXT_HOLDING(values2, size2),
                   detail::size_of(keys2), CUB_EXT_HOLDING(keys_out, size), CUB_EXT_HOLDING(values_out, size),
                   detail::operator_of(less));
}

/// `DeviceSetOperations::Union`.
template <class First, class Second, class Out, class Count, class Less = cuda::std::less<>>
void set_union(First&& first, Second&& second, Out&& out, Count&& count, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSetOperations::Union, detail::start_of(first), detail::size_of(first),
                   detail::start_of(second), detail::size_of(second), detail::sink_of(out), CUB_EXT_HOLDING(count, 1),
                   detail::operator_of(less));
}

/// `DeviceSetOperations::UnionPairs`. By default matched keys get the first input's value.
template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut, class Count,
          class Less = cuda::std::less<>, class Combine = detail::keep_first>
void set_union_by_key(Keys1&& keys1, Values1&& values1, Keys2&& keys2, Values2&& values2, KeysOut&& keys_out,
                      ValuesOut&& values_out, Count&& count, Less less = {}, Combine combine = {},
                      const env& where = {}) {
  const std::int64_t size1 = detail::capacity_of(keys1);
  const std::int64_t size2 = detail::capacity_of(keys2);
  CUB_EXT_ONE_CALL(DeviceSetOperations::UnionPairs, detail::start_of(keys1), CUB_EXT_HOLDING(values1, size1),
                   detail::size_of(keys1), detail::start_of(keys2), CUB_EXT_HOLDING(values2, size2),
                   detail::size_of(keys2), detail::sink_of(keys_out), detail::sink_of(values_out),
                   CUB_EXT_HOLDING(count, 1), detail::operator_of(less), detail::operator_of(combine));
}

/// `DeviceSetOperations::Intersection`.
template <class First, class Second, class Out, class Count, class Less = cuda::std::less<>>
void set_intersection(First&& first, Second&& second, Out&& out, Count&& count, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSetOperations::Intersection, detail::start_of(first), detail::size_of(first),
                   detail::start_of(second), detail::size_of(second), detail::sink_of(out), CUB_EXT_HOLDING(count, 1),
                   detail::operator_of(less));
}

/// `DeviceSetOperations::IntersectionPairs`. By default matched keys get the first input's value.
template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut, class Count,
          class Less = cuda::std::less<>, class Combine = detail::keep_first>
void set_intersection_by_key(Keys1&& keys1, Values1&& values1, Keys2&& keys2, Values2&& values2, KeysOut&& keys_out,
                             ValuesOut&& values_out, Count&& count, Less less = {}, Combine combine = {},
                             const env& where = {}) {
  const std::int64_t size1 = detail::capacity_of(keys1);
  const std::int64_t size2 = detail::capacity_of(keys2);
  CUB_EXT_ONE_CALL(DeviceSetOperations::IntersectionPairs, detail::start_of(keys1), CUB_EXT_HOLDING(values1, size1),
                   detail::size_of(keys1), detail::start_of(keys2), CUB_EXT_HOLDING(values2, size2),
                   detail::size_of(keys2), detail::sink_of(keys_out), detail::sink_of(values_out),
                   CUB_EXT_HOLDING(count, 1), detail::operator_of(less), detail::operator_of(combine));
}

/// `DeviceSetOperations::Difference`.
template <class First, class Second, class Out, class Count, class Less = cuda::std::less<>>
void set_difference(First&& first, Second&& second, Out&& out, Count&& count, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSetOperations::Difference, detail::start_of(first), detail::size_of(first),
                   detail::start_of(second), detail::size_of(second), detail::sink_of(out), CUB_EXT_HOLDING(count, 1),
                   detail::operator_of(less));
}

/// `DeviceSetOperations::DifferencePairs`.
template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut, class Count,
          class Less = cuda::std::less<>>
void set_difference_by_key(Keys1&& keys1, Values1&& values1, Keys2&& keys2, Values2&& values2, KeysOut&& keys_out,
                           ValuesOut&& values_out, Count&& count, Less less = {}, const env& where = {}) {
  const std::int64_t size1 = detail::capacity_of(keys1);
  const std::int64_t size2 = detail::capacity_of(keys2);
  CUB_EXT_ONE_CALL(DeviceSetOperations::DifferencePairs, detail::start_of(keys1), CUB_EXT_HOLDING(values1, size1),
                   detail::size_of(keys1), detail::start_of(keys2), CUB_EXT_HOLDING(values2, size2),
                   detail::size_of(keys2), detail::sink_of(keys_out), detail::sink_of(values_out),
                   CUB_EXT_HOLDING(count, 1), detail::operator_of(less));
}

/// `DeviceSetOperations::SymmetricDifference`.
template <class First, class Second, class Out, class Count, class Less = cuda::std::less<>>
void set_symmetric_difference(First&& first, Second&& second, Out&& out, Count&& count, Less less = {},
                              const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSetOperations::SymmetricDifference, detail::start_of(first), detail::size_of(first),
                   detail::start_of(second), detail::size_of(second), detail::sink_of(out), CUB_EXT_HOLDING(count, 1),
                   detail::operator_of(less));
}

/// `DeviceSetOperations::SymmetricDifferencePairs`.
template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut, class Count,
          class Less = cuda::std::less<>>
void set_symmetric_difference_by_key(Keys1&& keys1, Values1&& values1, Keys2&& keys2, Values2&& values2,
                                     KeysOut&& keys_out, ValuesOut&& values_out, Count&& count, Less less = {},
                                     const env& where = {}) {
  const std::int64_t size1 = detail::capacity_of(keys1);
  const std::int64_t size2 = detail::capacity_of(keys2);
  CUB_EXT_ONE_CALL(DeviceSetOperations::SymmetricDifferencePairs, detail::start_of(keys1),
                   CUB_EXT_HOLDING(values1, size1), detail::size_of(keys1), detail::start_of(keys2),
                   CUB_EXT_HOLDING(values2, size2), detail::size_of(keys2), detail::sink_of(keys_out),
                   detail::sink_of(values_out), CUB_EXT_HOLDING(count, 1), detail::operator_of(less));
}

/// `DeviceFor::ForEachN`.
template <class Items, class Function>
void for_each(Items&& items, Function function, const env& where = {}) {
  detail::throw_on_error(DeviceFor::ForEachN(detail::start_of(items), detail::size_of(items), function, where.stream()),
                         __func__);
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext

#undef CUB_EXT_HOLDING
#undef CUB_EXT_ONE_CALL
