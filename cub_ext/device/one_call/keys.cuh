// Groupings and joins of keys in any order, as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_group_by.cuh>
#include <cub_ext/device/device_hash_join.cuh>
#include <cub_ext/device/one_call/macros.cuh>

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// Writes each distinct one of the `keys` to `keys_out`, in ascending order. The keys come in any order. `count` gets
/// the number of distinct keys, on the device. No output overlaps an input. Nothing is written past the end of an
/// output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class KeysOut, class Count>
void distinct(Keys&& keys, KeysOut&& keys_out, Count&& count, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceGroupBy::Distinct, detail::start_of(keys), detail::sink_of(keys_out),
                   CUB_EXT_HOLDING(count, 1), detail::size_of(keys));
}

/// Writes each distinct one of the `keys` to `keys_out`, in ascending order, and to `counts` how many rows have it. The
/// keys come in any order. `count` gets the number of distinct keys, on the device. No output overlaps an input.
/// Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class KeysOut, class Counts, class Count>
void value_counts(Keys&& keys, KeysOut&& keys_out, Counts&& counts, Count&& count, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceGroupBy::Count, detail::start_of(keys), detail::sink_of(keys_out), detail::sink_of(counts),
                   CUB_EXT_HOLDING(count, 1), detail::size_of(keys));
}

/// Writes each distinct one of the `keys` to `keys_out`, in ascending order, and the `aggregates` of its rows. Those
/// are one of `per_group` or `per_row`, or a `cuda::std::tuple` of them, and take iterators. The keys come in any
/// order. `count` gets the number of distinct keys, on the device. No output overlaps an input. Nothing is written past
/// the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class KeysOut, class Aggregates, class Count>
void group_by(Keys&& keys, KeysOut&& keys_out, Aggregates aggregates, Count&& count, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceGroupBy::Aggregate, detail::start_of(keys), detail::sink_of(keys_out), aggregates,
                   CUB_EXT_HOLDING(count, 1), detail::size_of(keys));
}

/// Writes the indices of each matching pair of a `left` and a `right` key to `left_indices` and `right_indices`,
/// ordered by the left and then by the right. Both inputs come in any order, and `right` should be the smaller. `count`
/// gets the number of pairs, on the device, and has 64 bits. No output overlaps an input. Nothing is written past the
/// end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Left, class Right, class LeftOut, class RightOut, class Count>
void inner_hash_join(Left&& left, Right&& right, LeftOut&& left_indices, RightOut&& right_indices, Count&& count,
                     const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceHashJoin::Inner, CUB_EXT_KEYS(left), CUB_EXT_KEYS(right), detail::sink_of(left_indices),
                   detail::sink_of(right_indices), CUB_EXT_HOLDING(count, 1));
}

/// Writes the indices of each matching pair of a `left` and a `right` key to `left_indices` and `right_indices`,
/// ordered by the left and then by the right. A left key without a match gives one pair, whose right index is -1. Both
/// inputs come in any order, and `right` should be the smaller. `count` gets the number of pairs, on the device, and
/// has 64 bits. No output overlaps an input. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Left, class Right, class LeftOut, class RightOut, class Count>
void left_hash_join(Left&& left, Right&& right, LeftOut&& left_indices, RightOut&& right_indices, Count&& count,
                    const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceHashJoin::Left, CUB_EXT_KEYS(left), CUB_EXT_KEYS(right), detail::sink_of(left_indices),
                   detail::sink_of(right_indices), CUB_EXT_HOLDING(count, 1));
}

/// Writes to `left_indices` the index of each `left` key that matches a `right` key. `count` gets their number, on the
/// device. Both inputs come in any order, and `right` should be the smaller. No output overlaps an input. Nothing is
/// written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Left, class Right, class Out, class Count>
void semi_hash_join(Left&& left, Right&& right, Out&& left_indices, Count&& count, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceHashJoin::Semi, CUB_EXT_KEYS(left), CUB_EXT_KEYS(right), detail::sink_of(left_indices),
                   CUB_EXT_HOLDING(count, 1));
}

/// Writes to `left_indices` the index of each `left` key that matches no `right` key. `count` gets their number, on the
/// device. Both inputs come in any order, and `right` should be the smaller. No output overlaps an input. Nothing is
/// written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Left, class Right, class Out, class Count>
void anti_hash_join(Left&& left, Right&& right, Out&& left_indices, Count&& count, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceHashJoin::Anti, CUB_EXT_KEYS(left), CUB_EXT_KEYS(right), detail::sink_of(left_indices),
                   CUB_EXT_HOLDING(count, 1));
}

/// Writes to `flags` for each `left` key whether it matches a `right` key. Both inputs come in any order, and `right`
/// should be the smaller. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Left, class Right, class Flags>
void is_in(Left&& left, Right&& right, Flags&& flags, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceHashJoin::Contains, CUB_EXT_KEYS(left), CUB_EXT_KEYS(right), CUB_EXT_AS_LONG_AS(flags, left));
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
