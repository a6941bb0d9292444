#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/sorts.cuh>
#include <cub_ext/dispatch/top_k.cuh>

namespace cub_ext {

/// The k greatest or least keys, in `DeviceRadixSort`'s order: the first k that a stable sort would give.
///
/// A k on the device needs no bounds, though temporary storage follows them. An environment that requires only unsorted
/// output acts as `args::any_order(k)` does.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::MaxKeys<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> keys{4, 9, 1, 7}, top(2);
/// const cudaError_t status = cub_ext::DeviceTopK::MaxKeys(keys.begin(), top.begin(), 4, 2);
/// // Now `top` is 9 7.
/// ```
struct DeviceTopK {
  /// Writes the `k` greatest keys, the greatest first. Of equal keys, the earlier comes first. Keys are integers or
  /// floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets the chosen keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param k How many keys to choose, or all if there are fewer. It may be `args::deferred`. `args::any_order(k)`
  ///   gives the same keys sooner, in any order.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class Size, class K, detail::if_size<Size, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MaxKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                             KeyInputIt d_keys_in, KeyOutputIt d_keys_out, Size num_items, K k,
                                             cudaStream_t stream = nullptr) {
    using needs = detail::needs::top_k<KeyInputIt, KeyOutputIt, Size, K>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTopK::MaxKeys", num_items);
      return detail::top_k<true, false>(call, detail::batch_of_one(d_keys_in, d_keys_out), detail::no_values{},
                                        num_items, k, 1, detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` greatest keys, the greatest first. Of equal keys, the earlier comes first. Keys are in the given
  /// `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets the chosen keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param k How many keys to choose, or all if there are fewer. It may be `args::deferred`. `args::any_order(k)`
  ///   gives the same keys sooner, in any order.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class Size, class K, class Order,
            detail::if_size<Size, KeyOutputIt> = 0, detail::if_order<Order, detail::needs::item<KeyInputIt>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MaxKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                             KeyInputIt d_keys_in, KeyOutputIt d_keys_out, Size num_items, K k,
                                             Order order, cudaStream_t stream = nullptr) {
    using needs = detail::needs::top_k<KeyInputIt, KeyOutputIt, Size, K, Order>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTopK::MaxKeys", num_items);
      return detail::top_k<true, false>(call, detail::batch_of_one(d_keys_in, d_keys_out), detail::no_values{},
                                        num_items, k, 1, order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` least keys, the least first. Of equal keys, the earlier comes first. Keys are integers or
  /// floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets the chosen keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param k How many keys to choose, or all if there are fewer. It may be `args::deferred`. `args::any_order(k)`
  ///   gives the same keys sooner, in any order.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class Size, class K, detail::if_size<Size, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MinKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                             KeyInputIt d_keys_in, KeyOutputIt d_keys_out, Size num_items, K k,
                                             cudaStream_t stream = nullptr) {
    using needs = detail::needs::top_k<KeyInputIt, KeyOutputIt, Size, K>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTopK::MinKeys", num_items);
      return detail::top_k<false, false>(call, detail::batch_of_one(d_keys_in, d_keys_out), detail::no_values{},
                                         num_items, k, 1, detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` least keys, the least first. Of equal keys, the earlier comes first. Keys are in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets the chosen keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param k How many keys to choose, or all if there are fewer. It may be `args::deferred`. `args::any_order(k)`
  ///   gives the same keys sooner, in any order.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class Size, class K, class Order,
            detail::if_size<Size, KeyOutputIt> = 0, detail::if_order<Order, detail::needs::item<KeyInputIt>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MinKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                             KeyInputIt d_keys_in, KeyOutputIt d_keys_out, Size num_items, K k,
                                             Order order, cudaStream_t stream = nullptr) {
    using needs = detail::needs::top_k<KeyInputIt, KeyOutputIt, Size, K, Order>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTopK::MinKeys", num_items);
      return detail::top_k<false, false>(call, detail::batch_of_one(d_keys_in, d_keys_out), detail::no_values{},
                                         num_items, k, 1, order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` greatest keys, and their values, the greatest first. Of equal keys, the earlier comes first. Keys
  /// are integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets the chosen keys.
  /// @param d_values_in A value for each key. Only those of the chosen keys are read.
  /// @param d_values_out Gets the chosen keys' values.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param k How many keys to choose, or all if there are fewer. It may be `args::deferred`. `args::any_order(k)`
  ///   gives the same keys sooner, in any order.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class ValueInputIt, class ValueOutputIt, class Size, class K,
            detail::if_size<Size, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MaxPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              KeyInputIt d_keys_in, KeyOutputIt d_keys_out, ValueInputIt d_values_in,
                                              ValueOutputIt d_values_out, Size num_items, K k,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::top_k<KeyInputIt, KeyOutputIt, Size, K>,
                                        detail::needs::picked<ValueInputIt, ValueOutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTopK::MaxPairs", num_items);
      return detail::top_k<true, false>(call, detail::batch_of_one(d_keys_in, d_keys_out),
                                        detail::batch_of_one(d_values_in, d_values_out), num_items, k, 1,
                                        detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` greatest keys, and their values, the greatest first. Of equal keys, the earlier comes first. Keys
  /// are in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets the chosen keys.
  /// @param d_values_in A value for each key. Only those of the chosen keys are read.
  /// @param d_values_out Gets the chosen keys' values.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param k How many keys to choose, or all if there are fewer. It may be `args::deferred`. `args::any_order(k)`
  ///   gives the same keys sooner, in any order.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class ValueInputIt, class ValueOutputIt, class Size, class K,
            class Order, detail::if_size<Size, KeyOutputIt> = 0,
            detail::if_order<Order, detail::needs::item<KeyInputIt>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MaxPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              KeyInputIt d_keys_in, KeyOutputIt d_keys_out, ValueInputIt d_values_in,
                                              ValueOutputIt d_values_out, Size num_items, K k, Order order,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::top_k<KeyInputIt, KeyOutputIt, Size, K, Order>,
                                        detail::needs::picked<ValueInputIt, ValueOutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTopK::MaxPairs", num_items);
      return detail::top_k<true, false>(call, detail::batch_of_one(d_keys_in, d_keys_out),
                                        detail::batch_of_one(d_values_in, d_values_out), num_items, k, 1, order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` least keys, and their values, the least first. Of equal keys, the earlier comes first. Keys are
  /// integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets the chosen keys.
  /// @param d_values_in A value for each key. Only those of the chosen keys are read.
  /// @param d_values_out Gets the chosen keys' values.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param k How many keys to choose, or all if there are fewer. It may be `args::deferred`. `args::any_order(k)`
  ///   gives the same keys sooner, in any order.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class ValueInputIt, class ValueOutputIt, class Size, class K,
            detail::if_size<Size, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MinPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              KeyInputIt d_keys_in, KeyOutputIt d_keys_out, ValueInputIt d_values_in,
                                              ValueOutputIt d_values_out, Size num_items, K k,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::top_k<KeyInputIt, KeyOutputIt, Size, K>,
                                        detail::needs::picked<ValueInputIt, ValueOutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTopK::MinPairs", num_items);
      return detail::top_k<false, false>(call, detail::batch_of_one(d_keys_in, d_keys_out),
                                         detail::batch_of_one(d_values_in, d_values_out), num_items, k, 1,
                                         detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` least keys, and their values, the least first. Of equal keys, the earlier comes first. Keys are in
  /// the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets the chosen keys.
  /// @param d_values_in A value for each key. Only those of the chosen keys are read.
  /// @param d_values_out Gets the chosen keys' values.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param k How many keys to choose, or all if there are fewer. It may be `args::deferred`. `args::any_order(k)`
  ///   gives the same keys sooner, in any order.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class ValueInputIt, class ValueOutputIt, class Size, class K,
            class Order, detail::if_size<Size, KeyOutputIt> = 0,
            detail::if_order<Order, detail::needs::item<KeyInputIt>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MinPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              KeyInputIt d_keys_in, KeyOutputIt d_keys_out, ValueInputIt d_values_in,
                                              ValueOutputIt d_values_out, Size num_items, K k, Order order,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::top_k<KeyInputIt, KeyOutputIt, Size, K, Order>,
                                        detail::needs::picked<ValueInputIt, ValueOutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTopK::MinPairs", num_items);
      return detail::top_k<false, false>(call, detail::batch_of_one(d_keys_in, d_keys_out),
                                         detail::batch_of_one(d_values_in, d_values_out), num_items, k, 1, order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` greatest keys, and their positions, the greatest first. Of equal keys, the earlier comes first.
  /// Keys are integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets the chosen keys.
  /// @param d_positions_out Gets the chosen keys' positions in the input.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param k How many keys to choose, or all if there are fewer. It may be `args::deferred`. `args::any_order(k)`
  ///   gives the same keys sooner, in any order.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the positions' type cannot number the keys. Otherwise
  ///   the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class PositionIt, class Size, class K,
            detail::if_size<Size, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputIt d_keys_in,
                                            KeyOutputIt d_keys_out, PositionIt d_positions_out, Size num_items, K k,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::top_k<KeyInputIt, KeyOutputIt, Size, K>,
                                        detail::needs::picked_positions<PositionIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTopK::ArgMax", num_items);
      return detail::arg_top_k<true, false, detail::output_value_of<PositionIt, std::int64_t>>(
          call, detail::batch_of_one(d_keys_in, d_keys_out),
          detail::batch_of_one(detail::own_positions{}, d_positions_out).outputs, num_items, k, 1, detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` greatest keys, and their positions, the greatest first. Of equal keys, the earlier comes first.
  /// Keys are in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets the chosen keys.
  /// @param d_positions_out Gets the chosen keys' positions in the input.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param k How many keys to choose, or all if there are fewer. It may be `args::deferred`. `args::any_order(k)`
  ///   gives the same keys sooner, in any order.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the positions' type cannot number the keys. Otherwise
  ///   the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class PositionIt, class Size, class K, class Order,
            detail::if_size<Size, KeyOutputIt> = 0, detail::if_order<Order, detail::needs::item<KeyInputIt>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputIt d_keys_in,
                                            KeyOutputIt d_keys_out, PositionIt d_positions_out, Size num_items, K k,
                                            Order order, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::top_k<KeyInputIt, KeyOutputIt, Size, K, Order>,
                                        detail::needs::picked_positions<PositionIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTopK::ArgMax", num_items);
      return detail::arg_top_k<true, false, detail::output_value_of<PositionIt, std::int64_t>>(
          call, detail::batch_of_one(d_keys_in, d_keys_out),
          detail::batch_of_one(detail::own_positions{}, d_positions_out).outputs, num_items, k, 1, order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` least keys, and their positions, the least first. Of equal keys, the earlier comes first. Keys are
  /// integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets the chosen keys.
  /// @param d_positions_out Gets the chosen keys' positions in the input.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param k How many keys to choose, or all if there are fewer. It may be `args::deferred`. `args::any_order(k)`
  ///   gives the same keys sooner, in any order.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the positions' type cannot number the keys. Otherwise
  ///   the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class PositionIt, class Size, class K,
            detail::if_size<Size, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputIt d_keys_in,
                                            KeyOutputIt d_keys_out, PositionIt d_positions_out, Size num_items, K k,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::top_k<KeyInputIt, KeyOutputIt, Size, K>,
                                        detail::needs::picked_positions<PositionIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTopK::ArgMin", num_items);
      return detail::arg_top_k<false, false, detail::output_value_of<PositionIt, std::int64_t>>(
          call, detail::batch_of_one(d_keys_in, d_keys_out),
          detail::batch_of_one(detail::own_positions{}, d_positions_out).outputs, num_items, k, 1, detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the `k` least keys, and their positions, the least first. Of equal keys, the earlier comes first. Keys are
  /// in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets the chosen keys.
  /// @param d_positions_out Gets the chosen keys' positions in the input.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param k How many keys to choose, or all if there are fewer. It may be `args::deferred`. `args::any_order(k)`
  ///   gives the same keys sooner, in any order.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the positions' type cannot number the keys. Otherwise
  ///   the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class PositionIt, class Size, class K, class Order,
            detail::if_size<Size, KeyOutputIt> = 0, detail::if_order<Order, detail::needs::item<KeyInputIt>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputIt d_keys_in,
                                            KeyOutputIt d_keys_out, PositionIt d_positions_out, Size num_items, K k,
                                            Order order, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::top_k<KeyInputIt, KeyOutputIt, Size, K, Order>,
                                        detail::needs::picked_positions<PositionIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTopK::ArgMin", num_items);
      return detail::arg_top_k<false, false, detail::output_value_of<PositionIt, std::int64_t>>(
          call, detail::batch_of_one(d_keys_in, d_keys_out),
          detail::batch_of_one(detail::own_positions{}, d_positions_out).outputs, num_items, k, 1, order);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_topk.inc>
};

}  // namespace cub_ext
