// Turns the arguments of CUB's `DispatchScan` into those of our scans.
#pragma once

#include <cub_ext/device/device_scan.cuh>
#include <cub_ext_overlay/dispatch.cuh>

namespace cub_ext::detail {

/// Stands for a template argument of `DispatchScan` that the caller left to its default.
struct unnamed_argument;

}  // namespace cub_ext::detail

CUB_EXT_DETAIL_BEGIN
namespace overlay {

/// A scan without an initial value, whose `Initial` is the empty `NullType`, is inclusive. One with CUB's `InputValue`
/// is exclusive, unless it `IsForcedInclusive`.
template <class In, class Out, class Operator, class Initial, class Accumulator, bool IsForcedInclusive>
struct scan_dispatch {
  static constexpr const char* name = "DispatchScan";
  static constexpr bool has_initial = !std::is_empty_v<Initial>;

  using input =
      std::conditional_t<std::is_same_v<Accumulator, unnamed_argument>, In, args::accumulated_input<Accumulator, In>>;

  static constexpr bool is_served = [] {
    if constexpr (has_initial) {
      return DeviceScan::can_serve::ExclusiveScan<input, Out, Operator, Initial, std::int64_t>;
    } else {
      return DeviceScan::can_serve::InclusiveScan<input, Out, Operator, std::int64_t>;
    }
  }();

  static cudaError_t Dispatch(void* storage, std::size_t& bytes, In in, Out out, Operator op,
                              [[maybe_unused]] Initial initial, std::int64_t size, cudaStream_t stream) {
    const traced_call trace(storage != nullptr, name, size);
    const input items{in};
    if constexpr (!has_initial) {
      return DeviceScan::InclusiveScan(storage, bytes, items, out, op, size, stream);
    } else if constexpr (IsForcedInclusive) {
      return DeviceScan::InclusiveScanInit(storage, bytes, items, out, op, initial, size, stream);
    } else {
      return DeviceScan::ExclusiveScan(storage, bytes, items, out, op, initial, size, stream);
    }
  }
};

}  // namespace overlay
CUB_EXT_DETAIL_END
