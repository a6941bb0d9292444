#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/ranks.cuh>

namespace cub_ext {

/// `DeviceRank` of each of many segments, which have one size or are given by offsets.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Select<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<float> keys{4, 9, 1, 7, 2, 3}, medians(2);
/// const cudaError_t status = cub_ext::DeviceSegmentedRank::Median(keys.begin(), medians.begin(), 2, 3);
/// // Now `medians` is 4 3.
/// ```
struct DeviceSegmentedRank {
  /// Writes the keys that a stable sort of each of `num_segments` segments of one size would put at the `ranks`,
  /// without sorting. Rank 0 is the least. Keys are integers or floating-point numbers, in `DeviceRadixSort`'s order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets a key for each rank. Each segment has as many results as the list is long, and they lie end
  ///   to end.
  /// @param num_segments How many segments there are, on the host.
  /// @param segment_size How many keys each has, on the host. The segments lie end to end.
  /// @param ranks An integer or an `array` of them, on the host. On the device, `args::deferred` for one and
  ///   `args::deferred_list` for several. An `args::deferred_sequence` has one for each segment. A rank on the device,
  ///   or one past a size that only the device knows, is clamped.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a rank on the host is out of range. Otherwise the status
  ///   of the launches.
  template <class KeyInputIt, class KeyOutputIt, class Count, class Size, class Ranks,
            detail::if_size<Count, KeyOutputIt> = 0, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Select(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputIt d_keys_in,
                                            KeyOutputIt d_keys_out, Count num_segments, Size segment_size, Ranks ranks,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::equal_sizes<Count, Size>,
                                        detail::needs::ranks<KeyInputIt, KeyOutputIt, Ranks>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRank::Select", num_segments);
      return detail::select_ranks(call, d_keys_in, d_keys_out, detail::no_values{},
                                  detail::segments_of_size(detail::as_size(num_segments).capacity, segment_size), ranks,
                                  detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the keys that a stable sort of each of `num_segments` segments of one size would put at the `ranks`,
  /// without sorting. Rank 0 is the least. Keys are in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets a key for each rank. Each segment has as many results as the list is long, and they lie end
  ///   to end.
  /// @param num_segments How many segments there are, on the host.
  /// @param segment_size How many keys each has, on the host. The segments lie end to end.
  /// @param ranks An integer or an `array` of them, on the host. On the device, `args::deferred` for one and
  ///   `args::deferred_list` for several. An `args::deferred_sequence` has one for each segment. A rank on the device,
  ///   or one past a size that only the device knows, is clamped.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a rank on the host is out of range. Otherwise the status
  ///   of the launches.
  template <class KeyInputIt, class KeyOutputIt, class Count, class Size, class Ranks, class Order,
            detail::if_size<Count, KeyOutputIt> = 0, detail::if_order<Order, detail::needs::item<KeyInputIt>> = 0,
            detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Select(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputIt d_keys_in,
                                            KeyOutputIt d_keys_out, Count num_segments, Size segment_size, Ranks ranks,
                                            Order order, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::equal_sizes<Count, Size>,
                                        detail::needs::ranks<KeyInputIt, KeyOutputIt, Ranks, Order>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRank::Select", num_segments);
      return detail::select_ranks(call, d_keys_in, d_keys_out, detail::no_values{},
                                  detail::segments_of_size(detail::as_size(num_segments).capacity, segment_size), ranks,
                                  order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the keys that a stable sort of each segment would put at the `ranks`, without sorting. Rank 0 is the least.
  /// Keys are integers or floating-point numbers, in `DeviceRadixSort`'s order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets a key for each rank. Each segment has as many results as the list is long, and they lie end
  ///   to end.
  /// @param num_items How many keys the segments have in all, or more. A segment that is longer is cut to this.
  /// @param num_segments How many segments there are, on the host.
  /// @param d_begin_offsets Where each segment begins.
  /// @param d_end_offsets Where each segment ends. An empty one writes nothing.
  /// @param ranks An integer or an `array` of them, on the host. On the device, `args::deferred` for one and
  ///   `args::deferred_list` for several. An `args::deferred_sequence` has one for each segment. A rank on the device,
  ///   or one past a size that only the device knows, is clamped.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a rank on the host is out of range. Otherwise the status
  ///   of the launches.
  template <class KeyInputIt, class KeyOutputIt, class Size, class Count, class Begins, class Ends, class Ranks,
            detail::if_size<Size, KeyOutputIt, Begins, Ends> = 0, detail::if_iterator<Begins> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Select(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputIt d_keys_in,
                                            KeyOutputIt d_keys_out, Size num_items, Count num_segments,
                                            Begins d_begin_offsets, Ends d_end_offsets, Ranks ranks,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::sizes_by_offsets<Size, Count, Begins, Ends>,
                                        detail::needs::ranks<KeyInputIt, KeyOutputIt, Ranks>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRank::Select", num_segments);
      return detail::select_ranks(
          call, d_keys_in, d_keys_out, detail::no_values{},
          detail::segments_between(num_items, detail::as_size(num_segments).capacity, d_begin_offsets, d_end_offsets),
          ranks, detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the keys that a stable sort of each segment would put at the `ranks`, without sorting. Rank 0 is the least.
  /// Keys are in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets a key for each rank. Each segment has as many results as the list is long, and they lie end
  ///   to end.
  /// @param num_items How many keys the segments have in all, or more. A segment that is longer is cut to this.
  /// @param num_segments How many segments there are, on the host.
  /// @param d_begin_offsets Where each segment begins.
  /// @param d_end_offsets Where each segment ends. An empty one writes nothing.
  /// @param ranks An integer or an `array` of them, on the host. On the device, `args::deferred` for one and
  ///   `args::deferred_list` for several. An `args::deferred_sequence` has one for each segment. A rank on the device,
  ///   or one past a size that only the device knows, is clamped.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a rank on the host is out of range. Otherwise the status
  ///   of the launches.
  template <class KeyInputIt, class KeyOutputIt, class Size, class Count, class Begins, class Ends, class Ranks,
            class Order, detail::if_size<Size, KeyOutputIt, Begins, Ends> = 0,
            detail::if_order<Order, detail::needs::item<KeyInputIt>> = 0, detail::if_iterator<Begins> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Select(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputIt d_keys_in,
                                            KeyOutputIt d_keys_out, Size num_items, Count num_segments,
                                            Begins d_begin_offsets, Ends d_end_offsets, Ranks ranks, Order order,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::sizes_by_offsets<Size, Count, Begins, Ends>,
                                        detail::needs::ranks<KeyInputIt, KeyOutputIt, Ranks, Order>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRank::Select", num_segments);
      return detail::select_ranks(
          call, d_keys_in, d_keys_out, detail::no_values{},
          detail::segments_between(num_items, detail::as_size(num_segments).capacity, d_begin_offsets, d_end_offsets),
          ranks, order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the keys that a stable sort of each of `num_segments` segments of one size would put at the `ranks`, and
  /// their positions, without sorting. Rank 0 is the least. Keys are integers or floating-point numbers, in
  /// `DeviceRadixSort`'s order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets a key for each rank. Each segment has as many results as the list is long, and they lie end
  ///   to end.
  /// @param d_positions_out Gets the position of each of those keys in its segment.
  /// @param num_segments How many segments there are, on the host.
  /// @param segment_size How many keys each has, on the host. The segments lie end to end.
  /// @param ranks An integer or an `array` of them, on the host. On the device, `args::deferred` for one and
  ///   `args::deferred_list` for several. An `args::deferred_sequence` has one for each segment. A rank on the device,
  ///   or one past a size that only the device knows, is clamped.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a rank on the host is out of range, or the positions'
  ///   type cannot number the keys. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class PositionIt, class Count, class Size, class Ranks,
            detail::if_size<Count, KeyOutputIt, PositionIt> = 0, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSelect(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               KeyInputIt d_keys_in, KeyOutputIt d_keys_out, PositionIt d_positions_out,
                                               Count num_segments, Size segment_size, Ranks ranks,
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::equal_sizes<Count, Size>,
                                        detail::needs::ranks<KeyInputIt, KeyOutputIt, Ranks>,
                                        detail::needs::picked_positions<PositionIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRank::ArgSelect", num_segments);
      return detail::select_ranks(call, d_keys_in, d_keys_out, d_positions_out,
                                  detail::segments_of_size(detail::as_size(num_segments).capacity, segment_size), ranks,
                                  detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the keys that a stable sort of each of `num_segments` segments of one size would put at the `ranks`, and
  /// their positions, without sorting. Rank 0 is the least. Keys are in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets a key for each rank. Each segment has as many results as the list is long, and they lie end
  ///   to end.
  /// @param d_positions_out Gets the position of each of those keys in its segment.
  /// @param num_segments How many segments there are, on the host.
  /// @param segment_size How many keys each has, on the host. The segments lie end to end.
  /// @param ranks An integer or an `array` of them, on the host. On the device, `args::deferred` for one and
  ///   `args::deferred_list` for several. An `args::deferred_sequence` has one for each segment. A rank on the device,
  ///   or one past a size that only the device knows, is clamped.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a rank on the host is out of range, or the positions'
  ///   type cannot number the keys. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class PositionIt, class Count, class Size, class Ranks, class Order,
            detail::if_size<Count, KeyOutputIt, PositionIt> = 0,
            detail::if_order<Order, detail::needs::item<KeyInputIt>> = 0, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSelect(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               KeyInputIt d_keys_in, KeyOutputIt d_keys_out, PositionIt d_positions_out,
                                               Count num_segments, Size segment_size, Ranks ranks, Order order,
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::equal_sizes<Count, Size>,
                                        detail::needs::ranks<KeyInputIt, KeyOutputIt, Ranks, Order>,
                                        detail::needs::picked_positions<PositionIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRank::ArgSelect", num_segments);
      return detail::select_ranks(call, d_keys_in, d_keys_out, d_positions_out,
                                  detail::segments_of_size(detail::as_size(num_segments).capacity, segment_size), ranks,
                                  order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the keys that a stable sort of each segment would put at the `ranks`, and their positions, without sorting.
  /// Rank 0 is the least. Keys are integers or floating-point numbers, in `DeviceRadixSort`'s order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets a key for each rank. Each segment has as many results as the list is long, and they lie end
  ///   to end.
  /// @param d_positions_out Gets the position of each of those keys in its segment.
  /// @param num_items How many keys the segments have in all, or more. A segment that is longer is cut to this.
  /// @param num_segments How many segments there are, on the host.
  /// @param d_begin_offsets Where each segment begins.
  /// @param d_end_offsets Where each segment ends. An empty one writes nothing.
  /// @param ranks An integer or an `array` of them, on the host. On the device, `args::deferred` for one and
  ///   `args::deferred_list` for several. An `args::deferred_sequence` has one for each segment. A rank on the device,
  ///   or one past a size that only the device knows, is clamped.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a rank on the host is out of range, or the positions'
  ///   type cannot number the keys. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class PositionIt, class Size, class Count, class Begins, class Ends,
            class Ranks, detail::if_size<Size, KeyOutputIt, PositionIt, Begins, Ends> = 0,
            detail::if_iterator<Begins> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSelect(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               KeyInputIt d_keys_in, KeyOutputIt d_keys_out, PositionIt d_positions_out,
                                               Size num_items, Count num_segments, Begins d_begin_offsets,
                                               Ends d_end_offsets, Ranks ranks, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::sizes_by_offsets<Size, Count, Begins, Ends>,
                                        detail::needs::ranks<KeyInputIt, KeyOutputIt, Ranks>,
                                        detail::needs::picked_positions<PositionIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRank::ArgSelect", num_segments);
      return detail::select_ranks(
          call, d_keys_in, d_keys_out, d_positions_out,
          detail::segments_between(num_items, detail::as_size(num_segments).capacity, d_begin_offsets, d_end_offsets),
          ranks, detail::whole_key{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the keys that a stable sort of each segment would put at the `ranks`, and their positions, without sorting.
  /// Rank 0 is the least. Keys are in the given `order`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_keys_out Gets a key for each rank. Each segment has as many results as the list is long, and they lie end
  ///   to end.
  /// @param d_positions_out Gets the position of each of those keys in its segment.
  /// @param num_items How many keys the segments have in all, or more. A segment that is longer is cut to this.
  /// @param num_segments How many segments there are, on the host.
  /// @param d_begin_offsets Where each segment begins.
  /// @param d_end_offsets Where each segment ends. An empty one writes nothing.
  /// @param ranks An integer or an `array` of them, on the host. On the device, `args::deferred` for one and
  ///   `args::deferred_list` for several. An `args::deferred_sequence` has one for each segment. A rank on the device,
  ///   or one past a size that only the device knows, is clamped.
  /// @param order A comparator that says whether one key is less than another, such as `nan_greatest<>{}`. Or a
  ///   decomposer, which returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a rank on the host is out of range, or the positions'
  ///   type cannot number the keys. Otherwise the status of the launches.
  template <class KeyInputIt, class KeyOutputIt, class PositionIt, class Size, class Count, class Begins, class Ends,
            class Ranks, class Order, detail::if_size<Size, KeyOutputIt, PositionIt, Begins, Ends> = 0,
            detail::if_order<Order, detail::needs::item<KeyInputIt>> = 0, detail::if_iterator<Begins> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSelect(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               KeyInputIt d_keys_in, KeyOutputIt d_keys_out, PositionIt d_positions_out,
                                               Size num_items, Count num_segments, Begins d_begin_offsets,
                                               Ends d_end_offsets, Ranks ranks, Order order,
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::sizes_by_offsets<Size, Count, Begins, Ends>,
                                        detail::needs::ranks<KeyInputIt, KeyOutputIt, Ranks, Order>,
                                        detail::needs::picked_positions<PositionIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRank::ArgSelect", num_segments);
      return detail::select_ranks(
          call, d_keys_in, d_keys_out, d_positions_out,
          detail::segments_between(num_items, detail::as_size(num_segments).capacity, d_begin_offsets, d_end_offsets),
          ranks, order);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the median of each of `num_segments` segments of one size, without sorting. Of an even number of keys, that
  /// is the mean of the middle two. Keys are integers or floating-point numbers, and every NaN counts as the greatest.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_out Gets each segment's result, converted to its own type. One that lies between two keys is computed as
  ///   a `double`.
  /// @param num_segments How many segments there are, on the host.
  /// @param segment_size How many keys each has, on the host. The segments lie end to end.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class OutputIt, class Count, class Size, detail::if_size<Count, OutputIt> = 0,
            detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Median(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputIt d_keys_in,
                                            OutputIt d_out, Count num_segments, Size segment_size,
                                            cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::equal_sizes<Count, Size>, detail::needs::quantiles<KeyInputIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRank::Median", num_segments);
      return detail::find_quantiles(call, d_keys_in, d_out,
                                    detail::segments_of_size(detail::as_size(num_segments).capacity, segment_size), 0.5,
                                    quantile_method::linear);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the median of each segment, without sorting. Of an even number of keys, that is the mean of the middle two.
  /// Keys are integers or floating-point numbers, and every NaN counts as the greatest.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_out Gets each segment's result, converted to its own type. One that lies between two keys is computed as
  ///   a `double`.
  /// @param num_items How many keys the segments have in all, or more. A segment that is longer is cut to this.
  /// @param num_segments How many segments there are, on the host.
  /// @param d_begin_offsets Where each segment begins.
  /// @param d_end_offsets Where each segment ends. An empty one writes nothing.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyInputIt, class OutputIt, class Size, class Count, class Begins, class Ends,
            detail::if_size<Size, OutputIt, Begins, Ends> = 0, detail::if_iterator<Begins> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Median(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyInputIt d_keys_in,
                                            OutputIt d_out, Size num_items, Count num_segments, Begins d_begin_offsets,
                                            Ends d_end_offsets, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::sizes_by_offsets<Size, Count, Begins, Ends>,
                                        detail::needs::quantiles<KeyInputIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRank::Median", num_segments);
      return detail::find_quantiles(
          call, d_keys_in, d_out,
          detail::segments_between(num_items, detail::as_size(num_segments).capacity, d_begin_offsets, d_end_offsets),
          0.5, quantile_method::linear);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the quantiles of each of `num_segments` segments of one size at the `fractions`, as NumPy defines them,
  /// without sorting. Keys are integers or floating-point numbers, and every NaN counts as the greatest.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_out Gets a result for each fraction, converted to its own type. One that lies between two keys is
  ///   computed as a `double`. Each segment has as many results as the list is long, and they lie end to end.
  /// @param num_segments How many segments there are, on the host.
  /// @param segment_size How many keys each has, on the host. The segments lie end to end.
  /// @param fractions From 0 to 1: a floating-point number or an `array` of them, on the host. On the device,
  ///   `args::deferred` for one and `args::deferred_list` for several. An `args::deferred_sequence` has one for each
  ///   segment. Those on the device are clamped.
  /// @param method What a quantile is where it falls between two keys. NumPy's default is `quantile_method::linear`.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a fraction on the host is out of range. Otherwise the
  ///   status of the launches.
  template <class KeyInputIt, class OutputIt, class Count, class Size, class Fractions,
            detail::if_size<Count, OutputIt> = 0, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Quantiles(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               KeyInputIt d_keys_in, OutputIt d_out, Count num_segments,
                                               Size segment_size, Fractions fractions, quantile_method method,
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::equal_sizes<Count, Size>,
                                        detail::needs::quantiles<KeyInputIt, OutputIt, Fractions>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRank::Quantiles", num_segments);
      return detail::find_quantiles(call, d_keys_in, d_out,
                                    detail::segments_of_size(detail::as_size(num_segments).capacity, segment_size),
                                    fractions, method);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the quantiles of each segment at the `fractions`, as NumPy defines them, without sorting. Keys are integers
  /// or floating-point numbers, and every NaN counts as the greatest.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys, which are read more than once.
  /// @param d_out Gets a result for each fraction, converted to its own type. One that lies between two keys is
  ///   computed as a `double`. Each segment has as many results as the list is long, and they lie end to end.
  /// @param num_items How many keys the segments have in all, or more. A segment that is longer is cut to this.
  /// @param num_segments How many segments there are, on the host.
  /// @param d_begin_offsets Where each segment begins.
  /// @param d_end_offsets Where each segment ends. An empty one writes nothing.
  /// @param fractions From 0 to 1: a floating-point number or an `array` of them, on the host. On the device,
  ///   `args::deferred` for one and `args::deferred_list` for several. An `args::deferred_sequence` has one for each
  ///   segment. Those on the device are clamped.
  /// @param method What a quantile is where it falls between two keys. NumPy's default is `quantile_method::linear`.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a fraction on the host is out of range. Otherwise the
  ///   status of the launches.
  template <class KeyInputIt, class OutputIt, class Size, class Count, class Begins, class Ends, class Fractions,
            detail::if_size<Size, OutputIt, Begins, Ends> = 0, detail::if_iterator<Begins> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Quantiles(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               KeyInputIt d_keys_in, OutputIt d_out, Size num_items, Count num_segments,
                                               Begins d_begin_offsets, Ends d_end_offsets, Fractions fractions,
                                               quantile_method method, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::sizes_by_offsets<Size, Count, Begins, Ends>,
                                        detail::needs::quantiles<KeyInputIt, OutputIt, Fractions>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRank::Quantiles", num_segments);
      return detail::find_quantiles(
          call, d_keys_in, d_out,
          detail::segments_between(num_items, detail::as_size(num_segments).capacity, d_begin_offsets, d_end_offsets),
          fractions, method);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_segmented_rank.inc>
};

}  // namespace cub_ext
