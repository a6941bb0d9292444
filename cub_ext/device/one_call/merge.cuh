// Merges and set operations as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_merge.cuh>
#include <cub_ext/device/device_set_operations.cuh>
#include <cub_ext/device/one_call/macros.cuh>

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// Merges `first` and `second`, which are sorted by `less`, into `out`. Among equal items, those of `first` come first.
/// No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class First, class Second, class Out, class Less = cuda::std::less<>>
void merge(First&& first, Second&& second, Out&& out, Less less = {}, const env& where = {}) {
  const std::int64_t size = detail::capacity_of(first) + detail::capacity_of(second);
  CUB_EXT_ONE_CALL(DeviceMerge::MergeKeys, CUB_EXT_KEYS(first), CUB_EXT_KEYS(second), CUB_EXT_HOLDING(out, size),
                   detail::as_operator(less));
}

/// Merges `keys1` and `keys2`, which are sorted by `less`, into `keys_out`. Each value of `values1` and `values2` moves
/// with its key, to `values_out`. Among equal keys, those of `keys1` come first. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut,
          class Less = cuda::std::less<>>
void merge_by_key(Keys1&& keys1, Values1&& values1, Keys2&& keys2, Values2&& values2, KeysOut&& keys_out,
                  ValuesOut&& values_out, Less less = {}, const env& where = {}) {
  const std::int64_t size = detail::capacity_of(keys1) + detail::capacity_of(keys2);
  CUB_EXT_ONE_CALL(DeviceMerge::MergePairs, CUB_EXT_PAIRS(keys1, values1), CUB_EXT_PAIRS(keys2, values2),
                   CUB_EXT_HOLDING(keys_out, size), CUB_EXT_HOLDING(values_out, size), detail::as_operator(less));
}

/// Writes the union of `first` and `second`, which are sorted by `less`, to `out`, as `std::set_union` does. `count`
/// gets its size, on the device. No output overlaps an input. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class First, class Second, class Out, class Count, class Less = cuda::std::less<>>
void set_union(First&& first, Second&& second, Out&& out, Count&& count, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSetOperations::Union, CUB_EXT_KEYS(first), CUB_EXT_KEYS(second), detail::sink_of(out),
                   CUB_EXT_HOLDING(count, 1), detail::as_operator(less));
}

/// Writes the intersection of `first` and `second`, which are sorted by `less`, to `out`, as `std::set_intersection`
/// does. `count` gets its size, on the device. `out` may be `first` or `second`. Nothing is written past the end of an
/// output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class First, class Second, class Out, class Count, class Less = cuda::std::less<>>
void set_intersection(First&& first, Second&& second, Out&& out, Count&& count, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSetOperations::Intersection, CUB_EXT_KEYS(first), CUB_EXT_KEYS(second), detail::sink_of(out),
                   CUB_EXT_HOLDING(count, 1), detail::as_operator(less));
}

/// Writes the difference of `first` and `second`, which are sorted by `less`, to `out`, as `std::set_difference` does.
/// `count` gets its size, on the device. `out` may be `first`. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class First, class Second, class Out, class Count, class Less = cuda::std::less<>>
void set_difference(First&& first, Second&& second, Out&& out, Count&& count, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSetOperations::Difference, CUB_EXT_KEYS(first), CUB_EXT_KEYS(second), detail::sink_of(out),
                   CUB_EXT_HOLDING(count, 1), detail::as_operator(less));
}

/// Writes the symmetric difference of `first` and `second`, which are sorted by `less`, to `out`, as
/// `std::set_symmetric_difference` does. `count` gets its size, on the device. No output overlaps an input. Nothing is
/// written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class First, class Second, class Out, class Count, class Less = cuda::std::less<>>
void set_symmetric_difference(First&& first, Second&& second, Out&& out, Count&& count, Less less = {},
                              const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSetOperations::SymmetricDifference, CUB_EXT_KEYS(first), CUB_EXT_KEYS(second),
                   detail::sink_of(out), CUB_EXT_HOLDING(count, 1), detail::as_operator(less));
}

/// Writes the union of `keys1` and `keys2`, which are sorted by `less`, to `keys_out`, as `std::set_union` does. Each
/// value of `values1` and `values2` moves with its key, to `values_out`. Matched keys get `combine` of their two
/// values, or by default the first. `count` gets the result's size, on the device. No output overlaps an input. Nothing
/// is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut, class Count,
          class Less = cuda::std::less<>, class Combine = keep_first>
void set_union_by_key(Keys1&& keys1, Values1&& values1, Keys2&& keys2, Values2&& values2, KeysOut&& keys_out,
                      ValuesOut&& values_out, Count&& count, Less less = {}, Combine combine = {},
                      const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSetOperations::UnionPairs, CUB_EXT_PAIRS(keys1, values1), CUB_EXT_PAIRS(keys2, values2),
                   detail::sink_of(keys_out), detail::sink_of(values_out), CUB_EXT_HOLDING(count, 1),
                   detail::as_operator(less), detail::as_operator(combine));
}

/// Writes the intersection of `keys1` and `keys2`, which are sorted by `less`, to `keys_out`, as
/// `std::set_intersection` does. Each value of `values1` and `values2` moves with its key, to `values_out`. Matched
/// keys get `combine` of their two values, or by default the first. `count` gets the result's size, on the device.
/// `keys_out` may be `keys1` or `keys2`. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut, class Count,
          class Less = cuda::std::less<>, class Combine = keep_first>
void set_intersection_by_key(Keys1&& keys1, Values1&& values1, Keys2&& keys2, Values2&& values2, KeysOut&& keys_out,
                             ValuesOut&& values_out, Count&& count, Less less = {}, Combine combine = {},
                             const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSetOperations::IntersectionPairs, CUB_EXT_PAIRS(keys1, values1), CUB_EXT_PAIRS(keys2, values2),
                   detail::sink_of(keys_out), detail::sink_of(values_out), CUB_EXT_HOLDING(count, 1),
                   detail::as_operator(less), detail::as_operator(combine));
}

/// Writes the difference of `keys1` and `keys2`, which are sorted by `less`, to `keys_out`, as `std::set_difference`
/// does. Each value of `values1` and `values2` moves with its key, to `values_out`. `count` gets the result's size, on
/// the device. `keys_out` may be `keys1`. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut, class Count,
          class Less = cuda::std::less<>>
void set_difference_by_key(Keys1&& keys1, Values1&& values1, Keys2&& keys2, Values2&& values2, KeysOut&& keys_out,
                           ValuesOut&& values_out, Count&& count, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSetOperations::DifferencePairs, CUB_EXT_PAIRS(keys1, values1), CUB_EXT_PAIRS(keys2, values2),
                   detail::sink_of(keys_out), detail::sink_of(values_out), CUB_EXT_HOLDING(count, 1),
                   detail::as_operator(less));
}

/// Writes the symmetric difference of `keys1` and `keys2`, which are sorted by `less`, to `keys_out`, as
/// `std::set_symmetric_difference` does. Each value of `values1` and `values2` moves with its key, to `values_out`.
/// `count` gets the result's size, on the device. No output overlaps an input. Nothing is written past the end of an
/// output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut, class Count,
          class Less = cuda::std::less<>>
void set_symmetric_difference_by_key(Keys1&& keys1, Values1&& values1, Keys2&& keys2, Values2&& values2,
                                     KeysOut&& keys_out, ValuesOut&& values_out, Count&& count, Less less = {},
                                     const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSetOperations::SymmetricDifferencePairs, CUB_EXT_PAIRS(keys1, values1),
                   CUB_EXT_PAIRS(keys2, values2), detail::sink_of(keys_out), detail::sink_of(values_out),
                   CUB_EXT_HOLDING(count, 1), detail::as_operator(less));
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
