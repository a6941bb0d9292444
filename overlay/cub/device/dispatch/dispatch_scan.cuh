// Sends `cub::DispatchScan` to our kernels.
#pragma once
#pragma GCC system_header

#include <cub_ext_overlay/config.cuh>

#ifndef CUB_EXT_OVERLAY
#include_next <cub/device/dispatch/dispatch_scan.cuh>
#else

// CUB's device_scan.cuh includes this header while a macro renames its class.
#pragma push_macro("DeviceScan")
#undef DeviceScan
#include <cub_ext_overlay/scan_dispatch.cuh>
#pragma pop_macro("DeviceScan")

#define DispatchScan StockDispatchScan
#include_next <cub/device/dispatch/dispatch_scan.cuh>
#undef DispatchScan

CUB_NAMESPACE_BEGIN

namespace cub_ext_overlay {

using unnamed = ::cub_ext::detail::unnamed_argument;

/// `Stock` has CUB's default tuning.
template <class Stock, class In, class Out, class Operator, class Initial, class Offset, class Accumulator,
          bool IsForcedInclusive = false>
struct routed_scan : Stock {
  using Stock::Stock;

  template <class... Extras>
  CUB_EXT_ABI_TAG CUB_RUNTIME_FUNCTION static cudaError_t Dispatch(void* d_temp_storage,
                                                                   ::std::size_t& temp_storage_bytes, In d_in,
                                                                   Out d_out, Operator scan_op, Initial init_value,
                                                                   Offset num_items, cudaStream_t stream,
                                                                   Extras... extras) {
    using ours = ::cub_ext::detail::overlay::scan_dispatch<In, Out, Operator, Initial, Accumulator, IsForcedInclusive>;
    return ::cub_ext::detail::overlay::route_dispatch<ours, Stock, sizeof...(Extras)>(
        num_items, d_temp_storage, temp_storage_bytes, d_in, d_out, scan_op, init_value, num_items, stream, extras...);
  }
};

// The arguments after the accumulator changed their order in CCCL 3.0.
#if CUB_VERSION >= 300000

template <class In, class Out, class Operator, class Initial, class Offset, class Accumulator, ForceInclusive Force,
          class... Tuning>
struct scan_base {
  using stock = StockDispatchScan<In, Out, Operator, Initial, Offset, Accumulator, Force, Tuning...>;
  using type = ::std::conditional_t<
      (sizeof...(Tuning) > 0), stock,
      routed_scan<stock, In, Out, Operator, Initial, Offset, Accumulator, Force == ForceInclusive::Yes> >;
};
template <class In, class Out, class Operator, class Initial, class Offset>
struct scan_base<In, Out, Operator, Initial, Offset, unnamed, ForceInclusive::No> {
  using type =
      routed_scan<StockDispatchScan<In, Out, Operator, Initial, Offset>, In, Out, Operator, Initial, Offset, unnamed>;
};

}  // namespace cub_ext_overlay

template <class In, class Out, class Operator, class Initial, class Offset,
          class Accumulator = cub_ext_overlay::unnamed, ForceInclusive Force = ForceInclusive::No, class... Tuning>
struct DispatchScan
    : cub_ext_overlay::scan_base<In, Out, Operator, Initial, Offset, Accumulator, Force, Tuning...>::type {
  using base =
      typename cub_ext_overlay::scan_base<In, Out, Operator, Initial, Offset, Accumulator, Force, Tuning...>::type;
  using base::base;
};

#else

/// CUB's class for these arguments, of which the last may be `unnamed`.
template <class In, class Out, class Operator, class Initial, class Offset, class Accumulator>
struct stock_scan {
  using type = StockDispatchScan<In, Out, Operator, Initial, Offset, Accumulator>;
};
template <class In, class Out, class Operator, class Initial, class Offset>
struct stock_scan<In, Out, Operator, Initial, Offset, unnamed> {
  using type = StockDispatchScan<In, Out, Operator, Initial, Offset>;
};

template <class In, class Out, class Operator, class Initial, class Offset, class Accumulator, class Tuning,
          bool... Force>
struct scan_base {
#if CUB_VERSION >= 200700
  using type = StockDispatchScan<In, Out, Operator, Initial, Offset, Accumulator, Tuning, Force...>;
#else
  using type = StockDispatchScan<In, Out, Operator, Initial, Offset, Accumulator, Tuning>;
#endif
};
template <class In, class Out, class Operator, class Initial, class Offset, class Accumulator>
struct scan_base<In, Out, Operator, Initial, Offset, Accumulator, unnamed> {
  using stock = typename stock_scan<In, Out, Operator, Initial, Offset, Accumulator>::type;
  using type = routed_scan<stock, In, Out, Operator, Initial, Offset, Accumulator>;
};

}  // namespace cub_ext_overlay

template <class In, class Out, class Operator, class Initial, class Offset,
          class Accumulator = cub_ext_overlay::unnamed, class Tuning = cub_ext_overlay::unnamed, bool... Force>
struct DispatchScan
    : cub_ext_overlay::scan_base<In, Out, Operator, Initial, Offset, Accumulator, Tuning, Force...>::type {
  using base =
      typename cub_ext_overlay::scan_base<In, Out, Operator, Initial, Offset, Accumulator, Tuning, Force...>::type;
  using base::base;
};

#endif

CUB_NAMESPACE_END

#endif
