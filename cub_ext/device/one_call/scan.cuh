// Scans as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_scan.cuh>
#include <cub_ext/device/device_segmented_scan.cuh>
#include <cub_ext/device/one_call/macros.cuh>

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// `DeviceScan::InclusiveScan`.
template <class In, class Out, class Operator = cuda::std::plus<>>
void inclusive_scan(In&& in, Out&& out, Operator op = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScan::InclusiveScan, detail::start_of(in), CUB_EXT_AS_LONG_AS(out, in),
                   detail::operator_of(op), detail::size_of(in));
}

/// `DeviceScan::InclusiveScanInit`.
template <class In, class Out, class Initial, class Operator = cuda::std::plus<>>
void inclusive_scan_init(In&& in, Out&& out, Initial initial, Operator op = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScan::InclusiveScanInit, detail::start_of(in), CUB_EXT_AS_LONG_AS(out, in),
                   detail::operator_of(op), initial, detail::size_of(in));
}

/// `DeviceScan::ExclusiveScan`.
template <class In, class Out, class Initial, class Operator = cuda::std::plus<>>
void exclusive_scan(In&& in, Out&& out, Initial initial, Operator op = {}, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScan::ExclusiveScan, detail::start_of(in), CUB_EXT_AS_LONG_AS(out, in),
                   detail::operator_of(op), initial, detail::size_of(in));
}

/// `DeviceScan::InclusiveScanByKey`.
template <class Keys, class Values, class Out, class Equal = cuda::std::equal_to<>, class Operator = cuda::std::plus<>>
void inclusive_scan_by_key(Keys&& keys, Values&& values, Out&& out, Equal equal = {}, Operator op = {},
                           const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScan::InclusiveScanByKey, detail::start_of(keys), CUB_EXT_AS_LONG_AS(values, keys),
                   CUB_EXT_AS_LONG_AS(out, keys), detail::operator_of(op), detail::size_of(keys),
                   detail::operator_of(equal));
}

/// `DeviceScan::ExclusiveScanByKey`.
template <class Keys, class Values, class Out, class Initial, class Equal = cuda::std::equal_to<>,
          class Operator = cuda::std::plus<>>
void exclusive_scan_by_key(Keys&& keys, Values&& values, Out&& out, Initial initial, Equal equal = {}, Operator op = {},
                           const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceScan::ExclusiveScanByKey, detail::start_of(keys), CUB_EXT_AS_LONG_AS(values, keys),
                   CUB_EXT_AS_LONG_AS(out, keys), detail::operator_of(op), initial, detail::size_of(keys),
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

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
