// The overlay's `cub::DispatchSegmentedRadixSort`. CUB's own, which a macro has renamed, must come before this.
#pragma once

// CUB's device_segmented_radix_sort.cuh includes this header while a macro renames its class.
#pragma push_macro("DeviceSegmentedRadixSort")
#undef DeviceSegmentedRadixSort

#include <cub_ext/device/device_segmented_radix_sort.cuh>
#include <cub_ext_overlay/sort_dispatch.cuh>

CUB_NAMESPACE_BEGIN

template <auto Order, class Key, class Value, class BeginIt, class EndIt, class Offset, class... Tuning>
struct DispatchSegmentedRadixSort
    : StockDispatchSegmentedRadixSort<Order, Key, Value, BeginIt, EndIt, Offset, Tuning...> {
  using stock = StockDispatchSegmentedRadixSort<Order, Key, Value, BeginIt, EndIt, Offset, Tuning...>;
  using stock::stock;
};

template <auto Order, class Key, class Value, class BeginIt, class EndIt, class Offset>
struct DispatchSegmentedRadixSort<Order, Key, Value, BeginIt, EndIt, Offset>
    : StockDispatchSegmentedRadixSort<Order, Key, Value, BeginIt, EndIt, Offset> {
  using stock = StockDispatchSegmentedRadixSort<Order, Key, Value, BeginIt, EndIt, Offset>;
  using stock::stock;

  template <class... Extras>
  CUB_EXT_ABI_TAG CUB_RUNTIME_FUNCTION static cudaError_t Dispatch(
      void* d_temp_storage, ::std::size_t& temp_storage_bytes, DoubleBuffer<Key>& d_keys, DoubleBuffer<Value>& d_values,
      ::std::int64_t num_items, ::std::int64_t num_segments, BeginIt d_begin_offsets, EndIt d_end_offsets,
      int begin_bit, int end_bit, bool is_overwrite_okay, cudaStream_t stream, Extras... extras) {
    using ours = ::cub_ext::detail::overlay::sort_dispatch<::cub_ext::DeviceSegmentedRadixSort, Order, Key, Value,
                                                           ::std::int64_t, BeginIt, EndIt>;
    return ::cub_ext::detail::overlay::route_dispatch<ours, stock, sizeof...(Extras)>(
        num_items, d_temp_storage, temp_storage_bytes, d_keys, d_values, num_items, num_segments, d_begin_offsets,
        d_end_offsets, begin_bit, end_bit, is_overwrite_okay, stream, extras...);
  }
};

CUB_NAMESPACE_END

#pragma pop_macro("DeviceSegmentedRadixSort")
