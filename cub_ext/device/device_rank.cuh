#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/ranks.cuh>

namespace cub_ext {

/// The keys that a sort would put at given ranks, and medians and quantiles, in about one read and with no sort.
///
/// Each further rank costs a part of a read. For more than about twenty, a sort is quicker.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Select<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> keys{4, 9, 1, 7}, found(2);
/// const cudaError_t status = cub_ext::DeviceRank::Select(keys.begin(), found.begin(), 4, std::array{1, 3});
/// // Now `found` is 4 9.
/// ```
struct DeviceRank {
  /// Writes the keys that a stable sort would put at the `ranks`, without sorting. Rank 0 is the least. Keys are
  /// integers or floating-point numbers, in `DeviceRadixSort`'s order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets a key for each rank.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param ranks An integer or an `array` of them, on the host. On the device, `args::deferred` for one and
  ///   `args::deferred_list` for several. A rank on the device, or one past a size that only the device knows, is
  ///   clamped.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a rank on the host is out of range. Otherwise the status
  ///   of the launches.
  template <class KeyInputIt, class KeyOutputIt, class Size, class Ranks, detail::if_size<Size, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Select(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputIt d_keys_in,
                                            KeyOutputIt d_keys_out, Size num_items, Ranks ranks,
                                            cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::size<Size>, detail::needs::ranks<KeyInputIt, KeyOutputIt, Ranks>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRank::Select", num_items);
      return detail::select_ranks(call, d_keys_in, d_keys_out, detail::no_values{}, detail::one_segment(num_items),
                                  ranks, detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the keys that a stable sort would put at the `ranks`, without sorting. Rank 0 is the least. Keys are in the
  /// given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets a key for each rank.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param ranks An integer or an `array` of them, on the host. On the device, `args::deferred` for one and
  ///   `args::deferred_list` for several. A rank on the device, or one past a size that only the device knows, is
  ///   clamped.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a rank on the host is out of range. Otherwise the status
  ///   of the launches.
  template <class KeyInputIt, class KeyOutputIt, class Size, class Ranks, class Order,
            detail::if_size<Size, KeyOutputIt> = 0, detail::if_order<Order, detail::needs::item<KeyInputIt>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Select(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputIt d_keys_in,
                                            KeyOutputIt d_keys_out, Size num_items, Ranks ranks, Order order,
                                            cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::size<Size>, detail::needs::ranks<KeyInputIt, KeyOutputIt, Ranks, Order>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRank::Select", num_items);
      return detail::select_ranks(call, d_keys_in, d_keys_out, detail::no_values{}, detail::one_segment(num_items),
                                  ranks, order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the keys that a stable sort would put at the `ranks`, and their positions, without sorting. Rank 0 is the
  /// least. Keys are integers or floating-point numbers, in `DeviceRadixSort`'s order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets a key for each rank.
  /// @param d_positions_out Gets the position of each of those keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param ranks An integer or an `array` of them, on the host. On the device, `args::deferred` for one and
  ///   `args::deferred_list` for several. A rank on the device, or one past a size that only the device knows, is
  ///   clamped.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a rank on the host is out of range, or the positions'
  ///   type cannot number the keys. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class PositionIt, class Size, class Ranks,
            detail::if_size<Size, KeyOutputIt, PositionIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSelect(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               KeyInputIt d_keys_in, KeyOutputIt d_keys_out, PositionIt d_positions_out,
                                               Size num_items, Ranks ranks, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::ranks<KeyInputIt, KeyOutputIt, Ranks>,
                                        detail::needs::picked_positions<PositionIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRank::ArgSelect", num_items);
      return detail::select_ranks(call, d_keys_in, d_keys_out, d_positions_out, detail::one_segment(num_items), ranks,
                                  detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the keys that a stable sort would put at the `ranks`, and their positions, without sorting. Rank 0 is the
  /// least. Keys are in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets a key for each rank.
  /// @param d_positions_out Gets the position of each of those keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param ranks An integer or an `array` of them, on the host. On the device, `args::deferred` for one and
  ///   `args::deferred_list` for several. A rank on the device, or one past a size that only the device knows, is
  ///   clamped.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a rank on the host is out of range, or the positions'
  ///   type cannot number the keys. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class PositionIt, class Size, class Ranks, class Order,
            detail::if_size<Size, KeyOutputIt, PositionIt> = 0,
            detail::if_order<Order, detail::needs::item<KeyInputIt>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSelect(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               KeyInputIt d_keys_in, KeyOutputIt d_keys_out, PositionIt d_positions_out,
                                               Size num_items, Ranks ranks, Order order,
                                               cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::size<Size>, detail::needs::ranks<KeyInputIt, KeyOutputIt, Ranks, Order>,
                              detail::needs::picked_positions<PositionIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRank::ArgSelect", num_items);
      return detail::select_ranks(call, d_keys_in, d_keys_out, d_positions_out, detail::one_segment(num_items), ranks,
                                  order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the median, without sorting. Of an even number of keys, that is the mean of the middle two. Keys are
  /// integers or floating-point numbers, and every NaN counts as the greatest.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_out Gets the result, converted to its own type. One that lies between two keys is computed as a `double`.
  ///   Without keys, nothing is written.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Median(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputIt d_keys_in,
                                            OutputIt d_out, Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::quantiles<KeyInputIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRank::Median", num_items);
      return detail::find_quantiles(call, d_keys_in, d_out, detail::one_segment(num_items), 0.5,
                                    quantile_method::linear);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the quantiles at the `fractions`, as NumPy defines them, without sorting. Keys are integers or floating-
  /// point numbers, and every NaN counts as the greatest.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_out Gets a result for each fraction, converted to its own type. One that lies between two keys is
  ///   computed as a `double`. Without keys, nothing is written.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param fractions From 0 to 1: a floating-point number or an `array` of them, on the host. On the device,
  ///   `args::deferred` for one and `args::deferred_list` for several. Those on the device are clamped.
  /// @param method What a quantile is where it falls between two keys. NumPy's default is `quantile_method::linear`.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a fraction on the host is out of range. Otherwise the
  ///   status of the launches.
  template <class KeyInputIt, class OutputIt, class Size, class Fractions, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Quantiles(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               KeyInputIt d_keys_in, OutputIt d_out, Size num_items,
                                               Fractions fractions, quantile_method method,
                                               cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::size<Size>, detail::needs::quantiles<KeyInputIt, OutputIt, Fractions>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRank::Quantiles", num_items);
      return detail::find_quantiles(call, d_keys_in, d_out, detail::one_segment(num_items), fractions, method);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_rank.inc>
};

}  // namespace cub_ext
