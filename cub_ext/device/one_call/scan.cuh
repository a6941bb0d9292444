// Scans as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_scan.cuh>
#include <cub_ext/device/device_segmented_scan.cuh>
#include <cub_ext/device/one_call/macros.cuh>

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// Writes to `out` for each item of `in` the items up to and including it, combined by `op`. `op` must be associative.
/// `out` may be `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Operator = cuda::std::plus<>>
void inclusive_scan(In&& in, Out&& out, Operator op = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScan::InclusiveScan, detail::start_of(in), CUB_EXT_AS_LONG_AS(out, in),
                   detail::as_operator(op), detail::size_of(in));
}

/// Writes to `out` for each item of `in` the value `initial` combined with the items up to and including it. `op` must
/// be associative. `out` may be `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Initial, class Operator = cuda::std::plus<>>
void inclusive_scan_init(In&& in, Out&& out, Initial initial, Operator op = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScan::InclusiveScanInit, detail::start_of(in), CUB_EXT_AS_LONG_AS(out, in),
                   detail::as_operator(op), initial, detail::size_of(in));
}

/// Writes to `out` for each item of `in` the value `initial` combined with the items before it. `op` must be
/// associative. `out` may be `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Initial, class Operator = cuda::std::plus<>>
void exclusive_scan(In&& in, Out&& out, Initial initial, Operator op = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScan::ExclusiveScan, detail::start_of(in), CUB_EXT_AS_LONG_AS(out, in),
                   detail::as_operator(op), initial, detail::size_of(in));
}

/// Writes to `out` for each of the `values` those of its run up to and including it, combined by `op`. A run is a
/// stretch of neighbouring keys for which `equal` holds. `op` must be associative. `out` may be `values` or `keys`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Values, class Out, class Equal = cuda::std::equal_to<>, class Operator = cuda::std::plus<>>
void inclusive_scan_by_key(Keys&& keys, Values&& values, Out&& out, Equal equal = {}, Operator op = {},
                           const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScan::InclusiveScanByKey, detail::start_of(keys), CUB_EXT_AS_LONG_AS(values, keys),
                   CUB_EXT_AS_LONG_AS(out, keys), detail::as_operator(op), detail::size_of(keys),
                   detail::as_operator(equal));
}

/// Writes to `out` for each of the `values` the value `initial` combined with those of its run before it. A run is a
/// stretch of neighbouring keys for which `equal` holds. `op` must be associative. `out` may be `values` or `keys`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Values, class Out, class Initial, class Equal = cuda::std::equal_to<>,
          class Operator = cuda::std::plus<>>
void exclusive_scan_by_key(Keys&& keys, Values&& values, Out&& out, Initial initial, Equal equal = {}, Operator op = {},
                           const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScan::ExclusiveScanByKey, detail::start_of(keys), CUB_EXT_AS_LONG_AS(values, keys),
                   CUB_EXT_AS_LONG_AS(out, keys), detail::as_operator(op), initial, detail::size_of(keys),
                   detail::as_operator(equal));
}

/// Turns n `sizes` into n + 1 `offsets`, from zero to their sum, and writes that sum to `total`, which has 64 bits.
/// `offsets` may start where `sizes` does.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Sizes, class Offsets, class Total>
void sizes_to_offsets(Sizes&& sizes, Offsets&& offsets, Total&& total, const env& where = {}) {
  const std::int64_t needed = detail::capacity_of(sizes) + 1;
  CUB_EXT_ONE_CALL(DeviceScan::SizesToOffsets, detail::start_of(sizes), CUB_EXT_HOLDING(offsets, needed),
                   CUB_EXT_HOLDING(total, 1), detail::size_of(sizes));
}

/// Writes to `out` for each item of `in` the items of its segment up to and including it, combined by `op`. Segment i
/// is the items from `begins[i]` up to `ends[i]`. Segments do not overlap. `op` must be associative. `out` may be `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Begins, class Ends, class Operator = cuda::std::plus<>>
void inclusive_segmented_scan(In&& in, Out&& out, Begins&& begins, Ends&& ends, Operator op = {},
                              const env& where = {}) {
  const std::int64_t segments = detail::size_of(begins);
  CUB_EXT_ONE_CALL(DeviceSegmentedScan::InclusiveSegmentedScan, detail::start_of(in), detail::start_of(out),
                   detail::start_of(begins), CUB_EXT_HOLDING(ends, segments), segments, detail::as_operator(op));
}

/// Writes to `out` for each item of `in` the value `initial` combined with the items of its segment before it. Segment
/// i is the items from `begins[i]` up to `ends[i]`. Segments do not overlap. `op` must be associative. `out` may be
/// `in`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class In, class Out, class Begins, class Ends, class Initial, class Operator = cuda::std::plus<>>
void exclusive_segmented_scan(In&& in, Out&& out, Begins&& begins, Ends&& ends, Initial initial, Operator op = {},
                              const env& where = {}) {
  const std::int64_t segments = detail::size_of(begins);
  CUB_EXT_ONE_CALL(DeviceSegmentedScan::ExclusiveSegmentedScan, detail::start_of(in), detail::start_of(out),
                   detail::start_of(begins), CUB_EXT_HOLDING(ends, segments), segments, detail::as_operator(op),
                   initial);
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
