// Selections and partitions as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_partition.cuh>
#include <cub_ext/device/device_select.cuh>
#include <cub_ext/device/one_call/macros.cuh>

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// Copies the items of `in` for which `keep` is true to `out`, in order. `count` gets their number, on the device.
/// `out` may be `in`. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Count, class Predicate>
void copy_if(In&& in, Out&& out, Count&& count, Predicate keep, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSelect::If, detail::start_of(in), detail::sink_of(out), CUB_EXT_HOLDING(count, 1),
                   detail::size_of(in), keep);
}

/// Copies the items of `in` whose item of `flags` converts to true to `out`, in order. `count` gets their number, on
/// the device. `out` may be `in` or `flags`. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Flags, class Out, class Count>
void copy_flagged(In&& in, Flags&& flags, Out&& out, Count&& count, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSelect::Flagged, detail::start_of(in), CUB_EXT_AS_LONG_AS(flags, in), detail::sink_of(out),
                   CUB_EXT_HOLDING(count, 1), detail::size_of(in));
}

/// Moves the items of `data` for which `keep` is true to its front, in order. `count` gets their number, on the device.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Data, class Count, class Predicate>
void keep_if(Data&& data, Count&& count, Predicate keep, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSelect::If, detail::start_of(data), CUB_EXT_HOLDING(count, 1), detail::size_of(data), keep);
}

/// Copies to `out` the first item of each run of neighbours in `in` for which `equal` holds. `count` gets their number,
/// on the device. `out` may be `in`. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Count, class Equal = cuda::std::equal_to<>>
void unique_copy(In&& in, Out&& out, Count&& count, Equal equal = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSelect::Unique, detail::start_of(in), detail::sink_of(out), CUB_EXT_HOLDING(count, 1),
                   detail::size_of(in), detail::as_operator(equal));
}

/// For each run of neighbouring `keys` for which `equal` holds, copies its first key to `keys_out`, and that key's item
/// of `values` to `values_out`. `count` gets the number of runs, on the device. Each output may be its own input.
/// Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Values, class KeysOut, class ValuesOut, class Count, class Equal = cuda::std::equal_to<>>
void unique_by_key_copy(Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out, Count&& count,
                        Equal equal = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceSelect::UniqueByKey, detail::start_of(keys), CUB_EXT_AS_LONG_AS(values, keys),
                   detail::sink_of(keys_out), detail::sink_of(values_out), CUB_EXT_HOLDING(count, 1),
                   detail::size_of(keys), detail::as_operator(equal));
}

/// Copies the items of `in` for which `keep` is true to the front of `out`, in order. `count` gets their number, on the
/// device. The others fill `out` from the back, so they end up reversed. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Count, class Predicate>
void partition(In&& in, Out&& out, Count&& count, Predicate keep, const env& where = {}) {
  CUB_EXT_ONE_CALL(DevicePartition::If, detail::start_of(in), CUB_EXT_AS_LONG_AS(out, in), CUB_EXT_HOLDING(count, 1),
                   detail::size_of(in), keep);
}

/// Copies the items of `in` for which `keep` is true to `selected`, and the others to `rejected`, both in order.
/// `count` gets the number of selected items, on the device. `selected` may be `in`. Nothing is written past the end of
/// an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Selected, class Rejected, class Count, class Predicate>
void partition_copy(In&& in, Selected&& selected, Rejected&& rejected, Count&& count, Predicate keep,
                    const env& where = {}) {
  CUB_EXT_ONE_CALL(DevicePartition::IfCopy, detail::start_of(in), detail::sink_of(selected), detail::sink_of(rejected),
                   CUB_EXT_HOLDING(count, 1), detail::size_of(in), keep);
}

/// Copies the items of `in` whose item of `flags` converts to true to `selected`, and the others to `rejected`, both in
/// order. `count` gets the number of selected items, on the device. `selected` may be `in`. Nothing is written past the
/// end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Flags, class Selected, class Rejected, class Count>
void partition_copy_flagged(In&& in, Flags&& flags, Selected&& selected, Rejected&& rejected, Count&& count,
                            const env& where = {}) {
  CUB_EXT_ONE_CALL(DevicePartition::FlaggedCopy, detail::start_of(in), CUB_EXT_AS_LONG_AS(flags, in),
                   detail::sink_of(selected), detail::sink_of(rejected), CUB_EXT_HOLDING(count, 1),
                   detail::size_of(in));
}

/// Copies the items of `in` for which `is_first` is true to `first`, those of the others for which `is_second` is true
/// to `second`, and the remainder to `rest`, all in order. `counts` gets the sizes of the first two parts, on the
/// device. No output overlaps an input. Nothing is written past the end of an output range.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class First, class Second, class Rest, class Counts, class IsFirst, class IsSecond>
void three_way_partition(In&& in, First&& first, Second&& second, Rest&& rest, Counts&& counts, IsFirst is_first,
                         IsSecond is_second, const env& where = {}) {
  CUB_EXT_ONE_CALL(DevicePartition::If, detail::start_of(in), detail::sink_of(first), detail::sink_of(second),
                   detail::sink_of(rest), CUB_EXT_HOLDING(counts, 2), detail::size_of(in), is_first, is_second);
}

/// Moves the items of `data` for which `keep` is true to its front, and keeps the order on both sides. `count` gets the
/// number of those items, on the device.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Data, class Count, class Predicate>
void stable_partition(Data&& data, Count&& count, Predicate keep, const env& where = {}) {
  CUB_EXT_ONE_CALL(DevicePartition::StableIf, detail::start_of(data), CUB_EXT_HOLDING(count, 1), detail::size_of(data),
                   keep);
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
