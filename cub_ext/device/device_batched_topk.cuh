#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/sorts.cuh>
#include <cub_ext/dispatch/top_k.cuh>

#if CCCL_VERSION >= 3005000
CUB_EXT_DETAIL_BEGIN
template <class It, class Bounds>
inline constexpr bool is_sequence<cuda::args::deferred_sequence<It, Bounds>> = true;
CUB_EXT_DETAIL_END
#endif

namespace cub_ext {

/// `DeviceTopK` of each of many segments, of any length. The sizes and k may each be one for all segments, from the
/// host or `args::deferred`, or an `args::deferred_sequence` with one for each.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::MaxKeys<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> keys{4, 9, 1, 7, 2, 3}, top(2);
/// thrust::device_vector<int*> inputs{keys.data().get(), keys.data().get() + 3};
/// thrust::device_vector<int*> outputs{top.data().get(), top.data().get() + 1};
/// const cudaError_t status = cub_ext::DeviceBatchedTopK::MaxKeys(inputs.begin(), outputs.begin(), 3, 1, 2);
/// // Now `top` is 9 7.
/// ```
struct DeviceBatchedTopK {
  /// Writes the `k` greatest keys of each segment, the greatest first. Of equal keys, the earlier comes first. Keys are
  /// integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in For each segment, an iterator to its keys.
  /// @param d_keys_out For each segment, an iterator that gets its chosen keys.
  /// @param segment_sizes One size for all segments, or an `args::deferred_sequence`. Sizes on the device need bounds.
  /// @param k One number for all segments, or an `args::deferred_sequence`. More than a segment's size means all its
  ///   keys.
  /// @param num_segments How many segments there are, on the host.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputs, class KeyOutputs, class Sizes, class K, class Count,
            detail::if_size<Count, KeyOutputs> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MaxKeys(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputs d_keys_in,
                                             KeyOutputs d_keys_out, Sizes segment_sizes, K k, Count num_segments,
                                             cudaStream_t stream = nullptr) {
    using needs = detail::needs::batched_top_k<KeyInputs, KeyOutputs, Sizes, K, Count>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceBatchedTopK::MaxKeys", num_segments);
      return detail::top_k<true, true>(call, detail::make_batched_column(d_keys_in, d_keys_out), detail::no_values{},
                                       segment_sizes, k, detail::as_host_size(num_segments), detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` greatest keys of each segment, the greatest first. Of equal keys, the earlier comes first. Keys are
  /// in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in For each segment, an iterator to its keys.
  /// @param d_keys_out For each segment, an iterator that gets its chosen keys.
  /// @param segment_sizes One size for all segments, or an `args::deferred_sequence`. Sizes on the device need bounds.
  /// @param k One number for all segments, or an `args::deferred_sequence`. More than a segment's size means all its
  ///   keys.
  /// @param num_segments How many segments there are, on the host.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputs, class KeyOutputs, class Sizes, class K, class Count, class Order,
            detail::if_size<Count, KeyOutputs> = 0,
            detail::if_order<Order, detail::needs::item<detail::needs::item<KeyInputs>>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MaxKeys(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputs d_keys_in,
                                             KeyOutputs d_keys_out, Sizes segment_sizes, K k, Count num_segments,
                                             Order order, cudaStream_t stream = nullptr) {
    using needs = detail::needs::batched_top_k<KeyInputs, KeyOutputs, Sizes, K, Count, Order>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceBatchedTopK::MaxKeys", num_segments);
      return detail::top_k<true, true>(call, detail::make_batched_column(d_keys_in, d_keys_out), detail::no_values{},
                                       segment_sizes, k, detail::as_host_size(num_segments), order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` least keys of each segment, the least first. Of equal keys, the earlier comes first. Keys are
  /// integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in For each segment, an iterator to its keys.
  /// @param d_keys_out For each segment, an iterator that gets its chosen keys.
  /// @param segment_sizes One size for all segments, or an `args::deferred_sequence`. Sizes on the device need bounds.
  /// @param k One number for all segments, or an `args::deferred_sequence`. More than a segment's size means all its
  ///   keys.
  /// @param num_segments How many segments there are, on the host.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputs, class KeyOutputs, class Sizes, class K, class Count,
            detail::if_size<Count, KeyOutputs> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MinKeys(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputs d_keys_in,
                                             KeyOutputs d_keys_out, Sizes segment_sizes, K k, Count num_segments,
                                             cudaStream_t stream = nullptr) {
    using needs = detail::needs::batched_top_k<KeyInputs, KeyOutputs, Sizes, K, Count>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceBatchedTopK::MinKeys", num_segments);
      return detail::top_k<false, true>(call, detail::make_batched_column(d_keys_in, d_keys_out), detail::no_values{},
                                        segment_sizes, k, detail::as_host_size(num_segments), detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` least keys of each segment, the least first. Of equal keys, the earlier comes first. Keys are in
  /// the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in For each segment, an iterator to its keys.
  /// @param d_keys_out For each segment, an iterator that gets its chosen keys.
  /// @param segment_sizes One size for all segments, or an `args::deferred_sequence`. Sizes on the device need bounds.
  /// @param k One number for all segments, or an `args::deferred_sequence`. More than a segment's size means all its
  ///   keys.
  /// @param num_segments How many segments there are, on the host.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputs, class KeyOutputs, class Sizes, class K, class Count, class Order,
            detail::if_size<Count, KeyOutputs> = 0,
            detail::if_order<Order, detail::needs::item<detail::needs::item<KeyInputs>>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MinKeys(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputs d_keys_in,
                                             KeyOutputs d_keys_out, Sizes segment_sizes, K k, Count num_segments,
                                             Order order, cudaStream_t stream = nullptr) {
    using needs = detail::needs::batched_top_k<KeyInputs, KeyOutputs, Sizes, K, Count, Order>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceBatchedTopK::MinKeys", num_segments);
      return detail::top_k<false, true>(call, detail::make_batched_column(d_keys_in, d_keys_out), detail::no_values{},
                                        segment_sizes, k, detail::as_host_size(num_segments), order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` greatest keys of each segment, and their values, the greatest first. Of equal keys, the earlier
  /// comes first. Keys are integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in For each segment, an iterator to its keys.
  /// @param d_keys_out For each segment, an iterator that gets its chosen keys.
  /// @param d_values_in For each segment, an iterator to its values.
  /// @param d_values_out For each segment, an iterator that gets the chosen keys' values.
  /// @param segment_sizes One size for all segments, or an `args::deferred_sequence`. Sizes on the device need bounds.
  /// @param k One number for all segments, or an `args::deferred_sequence`. More than a segment's size means all its
  ///   keys.
  /// @param num_segments How many segments there are, on the host.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputs, class KeyOutputs, class ValueInputs, class ValueOutputs, class Sizes, class K, class Count,
            detail::if_size<Count, KeyOutputs> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MaxPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              KeyInputs d_keys_in, KeyOutputs d_keys_out, ValueInputs d_values_in,
                                              ValueOutputs d_values_out, Sizes segment_sizes, K k, Count num_segments,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<
        detail::needs::batched_top_k<KeyInputs, KeyOutputs, Sizes, K, Count>,
        detail::needs::picked<detail::needs::item<ValueInputs>, detail::needs::item<ValueOutputs>>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceBatchedTopK::MaxPairs", num_segments);
      return detail::top_k<true, true>(call, detail::make_batched_column(d_keys_in, d_keys_out),
                                       detail::make_batched_column(d_values_in, d_values_out), segment_sizes, k,
                                       detail::as_host_size(num_segments), detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` greatest keys of each segment, and their values, the greatest first. Of equal keys, the earlier
  /// comes first. Keys are in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in For each segment, an iterator to its keys.
  /// @param d_keys_out For each segment, an iterator that gets its chosen keys.
  /// @param d_values_in For each segment, an iterator to its values.
  /// @param d_values_out For each segment, an iterator that gets the chosen keys' values.
  /// @param segment_sizes One size for all segments, or an `args::deferred_sequence`. Sizes on the device need bounds.
  /// @param k One number for all segments, or an `args::deferred_sequence`. More than a segment's size means all its
  ///   keys.
  /// @param num_segments How many segments there are, on the host.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputs, class KeyOutputs, class ValueInputs, class ValueOutputs, class Sizes, class K, class Count,
            class Order, detail::if_size<Count, KeyOutputs> = 0,
            detail::if_order<Order, detail::needs::item<detail::needs::item<KeyInputs>>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MaxPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              KeyInputs d_keys_in, KeyOutputs d_keys_out, ValueInputs d_values_in,
                                              ValueOutputs d_values_out, Sizes segment_sizes, K k, Count num_segments,
                                              Order order, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<
        detail::needs::batched_top_k<KeyInputs, KeyOutputs, Sizes, K, Count, Order>,
        detail::needs::picked<detail::needs::item<ValueInputs>, detail::needs::item<ValueOutputs>>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceBatchedTopK::MaxPairs", num_segments);
      return detail::top_k<true, true>(call, detail::make_batched_column(d_keys_in, d_keys_out),
                                       detail::make_batched_column(d_values_in, d_values_out), segment_sizes, k,
                                       detail::as_host_size(num_segments), order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` least keys of each segment, and their values, the least first. Of equal keys, the earlier comes
  /// first. Keys are integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in For each segment, an iterator to its keys.
  /// @param d_keys_out For each segment, an iterator that gets its chosen keys.
  /// @param d_values_in For each segment, an iterator to its values.
  /// @param d_values_out For each segment, an iterator that gets the chosen keys' values.
  /// @param segment_sizes One size for all segments, or an `args::deferred_sequence`. Sizes on the device need bounds.
  /// @param k One number for all segments, or an `args::deferred_sequence`. More than a segment's size means all its
  ///   keys.
  /// @param num_segments How many segments there are, on the host.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputs, class KeyOutputs, class ValueInputs, class ValueOutputs, class Sizes, class K, class Count,
            detail::if_size<Count, KeyOutputs> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MinPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              KeyInputs d_keys_in, KeyOutputs d_keys_out, ValueInputs d_values_in,
                                              ValueOutputs d_values_out, Sizes segment_sizes, K k, Count num_segments,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<
        detail::needs::batched_top_k<KeyInputs, KeyOutputs, Sizes, K, Count>,
        detail::needs::picked<detail::needs::item<ValueInputs>, detail::needs::item<ValueOutputs>>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceBatchedTopK::MinPairs", num_segments);
      return detail::top_k<false, true>(call, detail::make_batched_column(d_keys_in, d_keys_out),
                                        detail::make_batched_column(d_values_in, d_values_out), segment_sizes, k,
                                        detail::as_host_size(num_segments), detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` least keys of each segment, and their values, the least first. Of equal keys, the earlier comes
  /// first. Keys are in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in For each segment, an iterator to its keys.
  /// @param d_keys_out For each segment, an iterator that gets its chosen keys.
  /// @param d_values_in For each segment, an iterator to its values.
  /// @param d_values_out For each segment, an iterator that gets the chosen keys' values.
  /// @param segment_sizes One size for all segments, or an `args::deferred_sequence`. Sizes on the device need bounds.
  /// @param k One number for all segments, or an `args::deferred_sequence`. More than a segment's size means all its
  ///   keys.
  /// @param num_segments How many segments there are, on the host.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputs, class KeyOutputs, class ValueInputs, class ValueOutputs, class Sizes, class K, class Count,
            class Order, detail::if_size<Count, KeyOutputs> = 0,
            detail::if_order<Order, detail::needs::item<detail::needs::item<KeyInputs>>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MinPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              KeyInputs d_keys_in, KeyOutputs d_keys_out, ValueInputs d_values_in,
                                              ValueOutputs d_values_out, Sizes segment_sizes, K k, Count num_segments,
                                              Order order, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<
        detail::needs::batched_top_k<KeyInputs, KeyOutputs, Sizes, K, Count, Order>,
        detail::needs::picked<detail::needs::item<ValueInputs>, detail::needs::item<ValueOutputs>>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceBatchedTopK::MinPairs", num_segments);
      return detail::top_k<false, true>(call, detail::make_batched_column(d_keys_in, d_keys_out),
                                        detail::make_batched_column(d_values_in, d_values_out), segment_sizes, k,
                                        detail::as_host_size(num_segments), order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` greatest keys of each segment, and their positions, the greatest first. Of equal keys, the earlier
  /// comes first. Keys are integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in For each segment, an iterator to its keys.
  /// @param d_keys_out For each segment, an iterator that gets its chosen keys.
  /// @param d_positions_out For each segment, an iterator that gets the chosen keys' positions in the segment.
  /// @param segment_sizes One size for all segments, or an `args::deferred_sequence`. Sizes on the device need bounds.
  /// @param k One number for all segments, or an `args::deferred_sequence`. More than a segment's size means all its
  ///   keys.
  /// @param num_segments How many segments there are, on the host.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the positions' type cannot number the keys. Otherwise
  ///   the status of the launches.
  template <class KeyInputs, class KeyOutputs, class Positions, class Sizes, class K, class Count,
            detail::if_size<Count, KeyOutputs> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputs d_keys_in,
                                            KeyOutputs d_keys_out, Positions d_positions_out, Sizes segment_sizes, K k,
                                            Count num_segments, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::batched_top_k<KeyInputs, KeyOutputs, Sizes, K, Count>,
                                        detail::needs::picked_positions<detail::needs::item<Positions>>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceBatchedTopK::ArgMax", num_segments);
      return detail::arg_top_k<true, true, detail::output_value_of<detail::value_of<Positions>, std::int64_t>>(
          call, detail::make_batched_column(d_keys_in, d_keys_out), d_positions_out, segment_sizes, k,
          detail::as_host_size(num_segments), detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` greatest keys of each segment, and their positions, the greatest first. Of equal keys, the earlier
  /// comes first. Keys are in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in For each segment, an iterator to its keys.
  /// @param d_keys_out For each segment, an iterator that gets its chosen keys.
  /// @param d_positions_out For each segment, an iterator that gets the chosen keys' positions in the segment.
  /// @param segment_sizes One size for all segments, or an `args::deferred_sequence`. Sizes on the device need bounds.
  /// @param k One number for all segments, or an `args::deferred_sequence`. More than a segment's size means all its
  ///   keys.
  /// @param num_segments How many segments there are, on the host.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the positions' type cannot number the keys. Otherwise
  ///   the status of the launches.
  template <class KeyInputs, class KeyOutputs, class Positions, class Sizes, class K, class Count, class Order,
            detail::if_size<Count, KeyOutputs> = 0,
            detail::if_order<Order, detail::needs::item<detail::needs::item<KeyInputs>>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputs d_keys_in,
                                            KeyOutputs d_keys_out, Positions d_positions_out, Sizes segment_sizes, K k,
                                            Count num_segments, Order order, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::batched_top_k<KeyInputs, KeyOutputs, Sizes, K, Count, Order>,
                                        detail::needs::picked_positions<detail::needs::item<Positions>>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceBatchedTopK::ArgMax", num_segments);
      return detail::arg_top_k<true, true, detail::output_value_of<detail::value_of<Positions>, std::int64_t>>(
          call, detail::make_batched_column(d_keys_in, d_keys_out), d_positions_out, segment_sizes, k,
          detail::as_host_size(num_segments), order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` least keys of each segment, and their positions, the least first. Of equal keys, the earlier comes
  /// first. Keys are integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in For each segment, an iterator to its keys.
  /// @param d_keys_out For each segment, an iterator that gets its chosen keys.
  /// @param d_positions_out For each segment, an iterator that gets the chosen keys' positions in the segment.
  /// @param segment_sizes One size for all segments, or an `args::deferred_sequence`. Sizes on the device need bounds.
  /// @param k One number for all segments, or an `args::deferred_sequence`. More than a segment's size means all its
  ///   keys.
  /// @param num_segments How many segments there are, on the host.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the positions' type cannot number the keys. Otherwise
  ///   the status of the launches.
  template <class KeyInputs, class KeyOutputs, class Positions, class Sizes, class K, class Count,
            detail::if_size<Count, KeyOutputs> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputs d_keys_in,
                                            KeyOutputs d_keys_out, Positions d_positions_out, Sizes segment_sizes, K k,
                                            Count num_segments, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::batched_top_k<KeyInputs, KeyOutputs, Sizes, K, Count>,
                                        detail::needs::picked_positions<detail::needs::item<Positions>>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceBatchedTopK::ArgMin", num_segments);
      return detail::arg_top_k<false, true, detail::output_value_of<detail::value_of<Positions>, std::int64_t>>(
          call, detail::make_batched_column(d_keys_in, d_keys_out), d_positions_out, segment_sizes, k,
          detail::as_host_size(num_segments), detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` least keys of each segment, and their positions, the least first. Of equal keys, the earlier comes
  /// first. Keys are in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in For each segment, an iterator to its keys.
  /// @param d_keys_out For each segment, an iterator that gets its chosen keys.
  /// @param d_positions_out For each segment, an iterator that gets the chosen keys' positions in the segment.
  /// @param segment_sizes One size for all segments, or an `args::deferred_sequence`. Sizes on the device need bounds.
  /// @param k One number for all segments, or an `args::deferred_sequence`. More than a segment's size means all its
  ///   keys.
  /// @param num_segments How many segments there are, on the host.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the positions' type cannot number the keys. Otherwise
  ///   the status of the launches.
  template <class KeyInputs, class KeyOutputs, class Positions, class Sizes, class K, class Count, class Order,
            detail::if_size<Count, KeyOutputs> = 0,
            detail::if_order<Order, detail::needs::item<detail::needs::item<KeyInputs>>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputs d_keys_in,
                                            KeyOutputs d_keys_out, Positions d_positions_out, Sizes segment_sizes, K k,
                                            Count num_segments, Order order, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::batched_top_k<KeyInputs, KeyOutputs, Sizes, K, Count, Order>,
                                        detail::needs::picked_positions<detail::needs::item<Positions>>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceBatchedTopK::ArgMin", num_segments);
      return detail::arg_top_k<false, true, detail::output_value_of<detail::value_of<Positions>, std::int64_t>>(
          call, detail::make_batched_column(d_keys_in, d_keys_out), d_positions_out, segment_sizes, k,
          detail::as_host_size(num_segments), order);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_batched_topk.inc>
};

}  // namespace cub_ext
