// Sends `cub::DispatchRadixSort` to our kernels. Before CCCL 3.2, this header has the segmented sort too.
#pragma once
#pragma GCC system_header

#include <cub/version.cuh>

#include <cub_ext_overlay/config.cuh>

#ifndef CUB_EXT_OVERLAY
#include_next <cub/device/dispatch/dispatch_radix_sort.cuh>
#else

#pragma push_macro("DispatchSegmentedRadixSort")
#if CUB_VERSION < 300200
#define DispatchSegmentedRadixSort StockDispatchSegmentedRadixSort
#endif
#define DispatchRadixSort StockDispatchRadixSort
#include_next <cub/device/dispatch/dispatch_radix_sort.cuh>
#undef DispatchRadixSort
#pragma pop_macro("DispatchSegmentedRadixSort")

#if CUB_VERSION < 300200
#include <cub_ext_overlay/segmented_sort_dispatch.cuh>
#endif

// CUB's device_radix_sort.cuh includes this header while a macro renames its class.
#pragma push_macro("DeviceRadixSort")
#undef DeviceRadixSort

#include <cub_ext/device/device_radix_sort.cuh>
#include <cub_ext_overlay/sort_dispatch.cuh>

CUB_NAMESPACE_BEGIN

template <auto Order, class Key, class Value, class Offset, class... Tuning>
struct DispatchRadixSort : StockDispatchRadixSort<Order, Key, Value, Offset, Tuning...> {
  using stock = StockDispatchRadixSort<Order, Key, Value, Offset, Tuning...>;
  using stock::stock;
};

template <auto Order, class Key, class Value, class Offset>
struct DispatchRadixSort<Order, Key, Value, Offset> : StockDispatchRadixSort<Order, Key, Value, Offset> {
  using stock = StockDispatchRadixSort<Order, Key, Value, Offset>;
  using stock::stock;

  template <class... Extras>
  CUB_EXT_ABI_TAG CUB_RUNTIME_FUNCTION static cudaError_t Dispatch(
      void* d_temp_storage, ::std::size_t& temp_storage_bytes, DoubleBuffer<Key>& d_keys, DoubleBuffer<Value>& d_values,
      Offset num_items, int begin_bit, int end_bit, bool is_overwrite_okay, cudaStream_t stream, Extras... extras) {
    using ours = ::cub_ext::detail::overlay::sort_dispatch< ::cub_ext::DeviceRadixSort, Order, Key, Value>;
    return ::cub_ext::detail::overlay::route_dispatch<ours, stock, sizeof...(Extras)>(
        num_items, d_temp_storage, temp_storage_bytes, d_keys, d_values, num_items, begin_bit, end_bit,
        is_overwrite_okay, stream, extras...);
  }
};

CUB_NAMESPACE_END

#pragma pop_macro("DeviceRadixSort")

#endif
