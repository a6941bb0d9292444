// Searches and joins as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_find.cuh>
#include <cub_ext/device/device_join.cuh>
#include <cub_ext/device/one_call/macros.cuh>

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// Writes to `index` the position of the first item of `in` for which `predicate` is true, or the size of `in` if there
/// is none. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Index, class Predicate>
void find_if(In&& in, Index&& index, Predicate predicate, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceFind::FindIf, detail::start_of(in), CUB_EXT_HOLDING(index, 1), predicate, detail::size_of(in));
}

/// For `keys` that are ascending integers, writes `num_keys + 1` items of `offsets`, of which number k is how many keys
/// are less than k. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Offsets, class KeyCount>
void sorted_keys_to_offsets(Keys&& keys, Offsets&& offsets, KeyCount num_keys, const env& where = {}) {
  const std::int64_t needed = detail::one_more_than(num_keys).capacity;
  CUB_EXT_ONE_CALL(DeviceFind::SortedKeysToOffsets, detail::start_of(keys), CUB_EXT_HOLDING(offsets, needed),
                   detail::size_of(keys), num_keys);
}

/// Writes to `out` for each of the `values` the first position in `range` at which `less(item, value)` is false.
/// `range` is sorted by `less`, and the values may come in any order. `out` may be `values`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Range, class Values, class Out, class Less = cuda::std::less<>>
void lower_bound(Range&& range, Values&& values, Out&& out, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceFind::LowerBound, CUB_EXT_KEYS(range), CUB_EXT_KEYS(values), CUB_EXT_AS_LONG_AS(out, values),
                   detail::as_operator(less));
}

/// Writes to `out` for each of the `values` the first position in `range` at which `less(value, item)` is true. `range`
/// is sorted by `less`, and the values may come in any order. `out` may be `values`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Range, class Values, class Out, class Less = cuda::std::less<>>
void upper_bound(Range&& range, Values&& values, Out&& out, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceFind::UpperBound, CUB_EXT_KEYS(range), CUB_EXT_KEYS(values), CUB_EXT_AS_LONG_AS(out, values),
                   detail::as_operator(less));
}

/// Writes to `lower` and `upper` for each of the `values` where the items of `range` that equal it start and end.
/// `range` is sorted by `less`, and the values may come in any order. One of the outputs may be `values`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Range, class Values, class Lower, class Upper, class Less = cuda::std::less<>>
void equal_range(Range&& range, Values&& values, Lower&& lower, Upper&& upper, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceFind::EqualRange, CUB_EXT_KEYS(range), CUB_EXT_KEYS(values), CUB_EXT_AS_LONG_AS(lower, values),
                   CUB_EXT_AS_LONG_AS(upper, values), detail::as_operator(less));
}

/// Writes to `out` for each of the `values` the first position in `range` at which `less(item, value)` is false.
/// `range` is sorted by `less`, and the values are sorted likewise. `out` may be `values`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Range, class Values, class Out, class Less = cuda::std::less<>>
void lower_bound_sorted_values(Range&& range, Values&& values, Out&& out, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceFind::LowerBoundSortedValues, CUB_EXT_KEYS(range), CUB_EXT_KEYS(values),
                   CUB_EXT_AS_LONG_AS(out, values), detail::as_operator(less));
}

/// Writes to `out` for each of the `values` the first position in `range` at which `less(value, item)` is true. `range`
/// is sorted by `less`, and the values are sorted likewise. `out` may be `values`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Range, class Values, class Out, class Less = cuda::std::less<>>
void upper_bound_sorted_values(Range&& range, Values&& values, Out&& out, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceFind::UpperBoundSortedValues, CUB_EXT_KEYS(range), CUB_EXT_KEYS(values),
                   CUB_EXT_AS_LONG_AS(out, values), detail::as_operator(less));
}

/// Writes to `lower` and `upper` for each of the `values` where the items of `range` that equal it start and end.
/// `range` is sorted by `less`, and the values are sorted likewise. One of the outputs may be `values`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Range, class Values, class Lower, class Upper, class Less = cuda::std::less<>>
void equal_range_sorted_values(Range&& range, Values&& values, Lower&& lower, Upper&& upper, Less less = {},
                               const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceFind::EqualRangeSortedValues, CUB_EXT_KEYS(range), CUB_EXT_KEYS(values),
                   CUB_EXT_AS_LONG_AS(lower, values), CUB_EXT_AS_LONG_AS(upper, values), detail::as_operator(less));
}

/// Writes the indices of each matching pair of a `left` and a `right` key to `left_indices` and `right_indices`. Both
/// inputs are sorted by `less`, and two keys match if neither is less than the other. `count` gets the number of pairs,
/// on the device, and has 64 bits. No output overlaps an input. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Left, class Right, class LeftOut, class RightOut, class Count, class Less = cuda::std::less<>>
void inner_join(Left&& left, Right&& right, LeftOut&& left_indices, RightOut&& right_indices, Count&& count,
                Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceJoin::Inner, CUB_EXT_KEYS(left), CUB_EXT_KEYS(right), detail::sink_of(left_indices),
                   detail::sink_of(right_indices), CUB_EXT_HOLDING(count, 1), detail::as_operator(less));
}

/// Writes the indices of each matching pair of a `left` and a `right` key to `left_indices` and `right_indices`. A left
/// key without a match gives one pair, whose right index is -1. Both inputs are sorted by `less`, and two keys match if
/// neither is less than the other. `count` gets the number of pairs, on the device, and has 64 bits. No output overlaps
/// an input. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Left, class Right, class LeftOut, class RightOut, class Count, class Less = cuda::std::less<>>
void left_join(Left&& left, Right&& right, LeftOut&& left_indices, RightOut&& right_indices, Count&& count,
               Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceJoin::Left, CUB_EXT_KEYS(left), CUB_EXT_KEYS(right), detail::sink_of(left_indices),
                   detail::sink_of(right_indices), CUB_EXT_HOLDING(count, 1), detail::as_operator(less));
}

/// Writes to `left_indices` the index of each `left` key that matches a `right` key. `count` gets their number, on the
/// device. Both inputs are sorted by `less`, and two keys match if neither is less than the other. No output overlaps
/// an input. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Left, class Right, class Out, class Count, class Less = cuda::std::less<>>
void semi_join(Left&& left, Right&& right, Out&& left_indices, Count&& count, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceJoin::Semi, CUB_EXT_KEYS(left), CUB_EXT_KEYS(right), detail::sink_of(left_indices),
                   CUB_EXT_HOLDING(count, 1), detail::as_operator(less));
}

/// Writes to `left_indices` the index of each `left` key that matches no `right` key. `count` gets their number, on the
/// device. Both inputs are sorted by `less`, and two keys match if neither is less than the other. No output overlaps
/// an input. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Left, class Right, class Out, class Count, class Less = cuda::std::less<>>
void anti_join(Left&& left, Right&& right, Out&& left_indices, Count&& count, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceJoin::Anti, CUB_EXT_KEYS(left), CUB_EXT_KEYS(right), detail::sink_of(left_indices),
                   CUB_EXT_HOLDING(count, 1), detail::as_operator(less));
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
