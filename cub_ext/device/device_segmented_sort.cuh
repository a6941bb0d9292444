#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/sorts.cuh>
#include <cub_ext/dispatch/sort_arrays.cuh>

namespace cub_ext {

/// `DeviceRadixSort`'s order in many segments at once. Time follows the number of items, whatever the segments'
/// lengths. All sorts are stable, whatever their names. A segment that ends before it begins is empty.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::SortKeys<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> keys{5, 4, 3, 1, 2}, offsets{0, 2, 5};
/// int* const d_keys = keys.data().get();
/// const auto begins = offsets.begin();
/// const cudaError_t status = cub_ext::DeviceSegmentedSort::SortKeys(d_keys, d_keys, 5, 2, begins, begins + 1);
/// // Now `keys` is 4 5 1 2 3.
/// ```
struct DeviceSegmentedSort {
  /// Sorts each segment's keys into ascending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. Segments may be empty, apart and in any order, and nothing between them is written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class BeginIt, class EndIt, class Size, class Count, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              const Key* d_keys_in, Key* d_keys_out, Size num_items, Count num_segments,
                                              BeginIt d_begin_offsets, EndIt d_end_offsets,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::SortKeys", num_items);
      return detail::segmented_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{},
                                           num_items, num_segments, d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into ascending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. Segments may be empty, apart and in any order, and nothing between them is written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class BeginIt, class EndIt, class Size, class Count, template <class> class Buffer,
            detail::if_double_buffer<Buffer<Key>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              Buffer<Key>& d_keys, Size num_items, Count num_segments,
                                              BeginIt d_begin_offsets, EndIt d_end_offsets,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::SortKeys", num_items);
      return detail::segmented_sort<false>(call, detail::arrays_of(d_keys), detail::no_values{}, num_items,
                                           num_segments, d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into descending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. Segments may be empty, apart and in any order, and nothing between them is written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class BeginIt, class EndIt, class Size, class Count, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeysDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        const Key* d_keys_in, Key* d_keys_out, Size num_items,
                                                        Count num_segments, BeginIt d_begin_offsets,
                                                        EndIt d_end_offsets, cudaStream_t stream = nullptr) {
    using needs = detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::SortKeysDescending", num_items);
      return detail::segmented_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{},
                                          num_items, num_segments, d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into descending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. Segments may be empty, apart and in any order, and nothing between them is written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class BeginIt, class EndIt, class Size, class Count, template <class> class Buffer,
            detail::if_double_buffer<Buffer<Key>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeysDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        Buffer<Key>& d_keys, Size num_items, Count num_segments,
                                                        BeginIt d_begin_offsets, EndIt d_end_offsets,
                                                        cudaStream_t stream = nullptr) {
    using needs = detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::SortKeysDescending", num_items);
      return detail::segmented_sort<true>(call, detail::arrays_of(d_keys), detail::no_values{}, num_items, num_segments,
                                          d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into ascending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. Segments may be empty, apart and in any order, and nothing between them is written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class BeginIt, class EndIt, class Size, class Count, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableSortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                    const Key* d_keys_in, Key* d_keys_out, Size num_items,
                                                    Count num_segments, BeginIt d_begin_offsets, EndIt d_end_offsets,
                                                    cudaStream_t stream = nullptr) {
    using needs = detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::StableSortKeys", num_items);
      return detail::segmented_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{},
                                           num_items, num_segments, d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into ascending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. Segments may be empty, apart and in any order, and nothing between them is written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class BeginIt, class EndIt, class Size, class Count, template <class> class Buffer,
            detail::if_double_buffer<Buffer<Key>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableSortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                    Buffer<Key>& d_keys, Size num_items, Count num_segments,
                                                    BeginIt d_begin_offsets, EndIt d_end_offsets,
                                                    cudaStream_t stream = nullptr) {
    using needs = detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::StableSortKeys", num_items);
      return detail::segmented_sort<false>(call, detail::arrays_of(d_keys), detail::no_values{}, num_items,
                                           num_segments, d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into descending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. Segments may be empty, apart and in any order, and nothing between them is written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class BeginIt, class EndIt, class Size, class Count, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableSortKeysDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                              const Key* d_keys_in, Key* d_keys_out, Size num_items,
                                                              Count num_segments, BeginIt d_begin_offsets,
                                                              EndIt d_end_offsets, cudaStream_t stream = nullptr) {
    using needs = detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::StableSortKeysDescending", num_items);
      return detail::segmented_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{},
                                          num_items, num_segments, d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into descending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. Segments may be empty, apart and in any order, and nothing between them is written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class BeginIt, class EndIt, class Size, class Count, template <class> class Buffer,
            detail::if_double_buffer<Buffer<Key>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableSortKeysDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                              Buffer<Key>& d_keys, Size num_items, Count num_segments,
                                                              BeginIt d_begin_offsets, EndIt d_end_offsets,
                                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::StableSortKeysDescending", num_items);
      return detail::segmented_sort<true>(call, detail::arrays_of(d_keys), detail::no_values{}, num_items, num_segments,
                                          d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys and their values into ascending order of the keys. Equal keys keep their order. Keys are
  /// integers or floating-point numbers. Segments may be empty, apart and in any order, and nothing between them is
  /// written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class BeginIt, class EndIt, class Size, class Count, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               const Key* d_keys_in, Key* d_keys_out, const Value* d_values_in,
                                               Value* d_values_out, Size num_items, Count num_segments,
                                               BeginIt d_begin_offsets, EndIt d_end_offsets,
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>,
                                        detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::SortPairs", num_items);
      return detail::segmented_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                           detail::values_of(d_values_in, d_values_out), num_items, num_segments,
                                           d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys and their values into ascending order of the keys. Equal keys keep their order. Keys are
  /// integers or floating-point numbers. Segments may be empty, apart and in any order, and nothing between them is
  /// written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param d_values A `DoubleBuffer` of a value for each key, likewise.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class BeginIt, class EndIt, class Size, class Count, template <class> class Buffer,
            template <class> class ValueBuffer, detail::if_double_buffer<Buffer<Key>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               Buffer<Key>& d_keys, ValueBuffer<Value>& d_values, Size num_items,
                                               Count num_segments, BeginIt d_begin_offsets, EndIt d_end_offsets,
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>,
                                        detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::SortPairs", num_items);
      return detail::segmented_sort<false>(call, detail::arrays_of(d_keys), detail::values_of(d_values), num_items,
                                           num_segments, d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys and their values into descending order of the keys. Equal keys keep their order. Keys
  /// are integers or floating-point numbers. Segments may be empty, apart and in any order, and nothing between them is
  /// written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class BeginIt, class EndIt, class Size, class Count, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairsDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         const Key* d_keys_in, Key* d_keys_out,
                                                         const Value* d_values_in, Value* d_values_out, Size num_items,
                                                         Count num_segments, BeginIt d_begin_offsets,
                                                         EndIt d_end_offsets, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>,
                                        detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::SortPairsDescending", num_items);
      return detail::segmented_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                          detail::values_of(d_values_in, d_values_out), num_items, num_segments,
                                          d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys and their values into descending order of the keys. Equal keys keep their order. Keys
  /// are integers or floating-point numbers. Segments may be empty, apart and in any order, and nothing between them is
  /// written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param d_values A `DoubleBuffer` of a value for each key, likewise.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class BeginIt, class EndIt, class Size, class Count, template <class> class Buffer,
            template <class> class ValueBuffer, detail::if_double_buffer<Buffer<Key>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairsDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         Buffer<Key>& d_keys, ValueBuffer<Value>& d_values,
                                                         Size num_items, Count num_segments, BeginIt d_begin_offsets,
                                                         EndIt d_end_offsets, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>,
                                        detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::SortPairsDescending", num_items);
      return detail::segmented_sort<true>(call, detail::arrays_of(d_keys), detail::values_of(d_values), num_items,
                                          num_segments, d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys and their values into ascending order of the keys. Equal keys keep their order. Keys are
  /// integers or floating-point numbers. Segments may be empty, apart and in any order, and nothing between them is
  /// written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class BeginIt, class EndIt, class Size, class Count, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableSortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                     const Key* d_keys_in, Key* d_keys_out, const Value* d_values_in,
                                                     Value* d_values_out, Size num_items, Count num_segments,
                                                     BeginIt d_begin_offsets, EndIt d_end_offsets,
                                                     cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>,
                                        detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::StableSortPairs", num_items);
      return detail::segmented_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                           detail::values_of(d_values_in, d_values_out), num_items, num_segments,
                                           d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys and their values into ascending order of the keys. Equal keys keep their order. Keys are
  /// integers or floating-point numbers. Segments may be empty, apart and in any order, and nothing between them is
  /// written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param d_values A `DoubleBuffer` of a value for each key, likewise.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class BeginIt, class EndIt, class Size, class Count, template <class> class Buffer,
            template <class> class ValueBuffer, detail::if_double_buffer<Buffer<Key>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableSortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                     Buffer<Key>& d_keys, ValueBuffer<Value>& d_values, Size num_items,
                                                     Count num_segments, BeginIt d_begin_offsets, EndIt d_end_offsets,
                                                     cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>,
                                        detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::StableSortPairs", num_items);
      return detail::segmented_sort<false>(call, detail::arrays_of(d_keys), detail::values_of(d_values), num_items,
                                           num_segments, d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys and their values into descending order of the keys. Equal keys keep their order. Keys
  /// are integers or floating-point numbers. Segments may be empty, apart and in any order, and nothing between them is
  /// written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class BeginIt, class EndIt, class Size, class Count, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableSortPairsDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                               const Key* d_keys_in, Key* d_keys_out,
                                                               const Value* d_values_in, Value* d_values_out,
                                                               Size num_items, Count num_segments,
                                                               BeginIt d_begin_offsets, EndIt d_end_offsets,
                                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>,
                                        detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::StableSortPairsDescending", num_items);
      return detail::segmented_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                          detail::values_of(d_values_in, d_values_out), num_items, num_segments,
                                          d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys and their values into descending order of the keys. Equal keys keep their order. Keys
  /// are integers or floating-point numbers. Segments may be empty, apart and in any order, and nothing between them is
  /// written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param d_values A `DoubleBuffer` of a value for each key, likewise.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @note Segments do not overlap. The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class BeginIt, class EndIt, class Size, class Count, template <class> class Buffer,
            template <class> class ValueBuffer, detail::if_double_buffer<Buffer<Key>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t StableSortPairsDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                               Buffer<Key>& d_keys, ValueBuffer<Value>& d_values,
                                                               Size num_items, Count num_segments,
                                                               BeginIt d_begin_offsets, EndIt d_end_offsets,
                                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>,
                                        detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::StableSortPairsDescending", num_items);
      return detail::segmented_sort<true>(call, detail::arrays_of(d_keys), detail::values_of(d_values), num_items,
                                          num_segments, d_begin_offsets, d_end_offsets);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into ascending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. The segments have one size, and follow each other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param segment_size How many items each segment has.
  /// @note An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              const Key* d_keys_in, Key* d_keys_out, Size num_segments,
                                              std::int64_t segment_size, cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::SortKeys", num_segments);
      return detail::row_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{}, num_segments,
                                     segment_size);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into ascending order, and moves each value with its key. Equal keys keep their order.
  /// Keys are integers or floating-point numbers. The segments have one size, and follow each other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in The values.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param segment_size How many items each segment has.
  /// @note An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               const Key* d_keys_in, Key* d_keys_out, const Value* d_values_in,
                                               Value* d_values_out, Size num_segments, std::int64_t segment_size,
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::SortPairs", num_segments);
      return detail::row_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                     detail::values_of(d_values_in, d_values_out), num_segments, segment_size);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into ascending order, and writes where in its segment each stood. Equal keys keep their
  /// order. Keys are integers or floating-point numbers. The segments have one size, and follow each other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_positions_out Gets for each sorted key its position in its segment, from zero on.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param segment_size How many items each segment has.
  /// @note `d_keys_out` may be exactly `d_keys_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, or `Position` cannot number a segment's keys. Otherwise the
  ///   status of the launches.
  template <class Key, class Position, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSort(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                             const Key* d_keys_in, Key* d_keys_out, Position* d_positions_out,
                                             Size num_segments, std::int64_t segment_size,
                                             cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size>, detail::needs::positions<Position>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::ArgSort", num_segments);
      return detail::row_arg_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out), d_positions_out, num_segments,
                                         segment_size);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into descending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. The segments have one size, and follow each other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param segment_size How many items each segment has.
  /// @note An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeysDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        const Key* d_keys_in, Key* d_keys_out, Size num_segments,
                                                        std::int64_t segment_size, cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::SortKeysDescending", num_segments);
      return detail::row_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{}, num_segments,
                                    segment_size);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into descending order, and moves each value with its key. Equal keys keep their order.
  /// Keys are integers or floating-point numbers. The segments have one size, and follow each other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in The values.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param segment_size How many items each segment has.
  /// @note An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairsDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         const Key* d_keys_in, Key* d_keys_out,
                                                         const Value* d_values_in, Value* d_values_out,
                                                         Size num_segments, std::int64_t segment_size,
                                                         cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::SortPairsDescending", num_segments);
      return detail::row_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                    detail::values_of(d_values_in, d_values_out), num_segments, segment_size);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into descending order, and writes where in its segment each stood. Equal keys keep their
  /// order. Keys are integers or floating-point numbers. The segments have one size, and follow each other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_positions_out Gets for each sorted key its position in its segment, from zero on.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param segment_size How many items each segment has.
  /// @note `d_keys_out` may be exactly `d_keys_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, or `Position` cannot number a segment's keys. Otherwise the
  ///   status of the launches.
  template <class Key, class Position, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSortDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       const Key* d_keys_in, Key* d_keys_out, Position* d_positions_out,
                                                       Size num_segments, std::int64_t segment_size,
                                                       cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size>, detail::needs::positions<Position>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedSort::ArgSortDescending", num_segments);
      return detail::row_arg_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out), d_positions_out, num_segments,
                                        segment_size);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_segmented_sort.inc>
};

/// The sorts of `DeviceSegmentedSort`, by a range of the keys' bits.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::SortKeys<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<unsigned> keys{3, 4, 7, 6}, offsets{0, 2, 4};
/// unsigned* const d_keys = keys.data().get();
/// const auto begins = offsets.begin();
/// const cudaError_t status =
///     cub_ext::DeviceSegmentedRadixSort::SortKeys(d_keys, d_keys, 4, 2, begins, begins + 1, 0, 2);
/// // Now `keys` is 4 3 6 7.
/// ```
struct DeviceSegmentedRadixSort {
  /// Sorts each segment's keys into ascending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. Segments may be empty, apart and in any order, and nothing between them is written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note Segments do not overlap. An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class BeginIt, class EndIt, class Size, class Count, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              const Key* d_keys_in, Key* d_keys_out, Size num_items, Count num_segments,
                                              BeginIt d_begin_offsets, EndIt d_end_offsets, int begin_bit = 0,
                                              int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    using needs = detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRadixSort::SortKeys", num_items);
      return detail::segmented_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{},
                                           num_items, num_segments, d_begin_offsets, d_end_offsets, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into ascending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. Segments may be empty, apart and in any order, and nothing between them is written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note Segments do not overlap. The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class BeginIt, class EndIt, class Size, class Count, template <class> class Buffer,
            detail::if_double_buffer<Buffer<Key>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              Buffer<Key>& d_keys, Size num_items, Count num_segments,
                                              BeginIt d_begin_offsets, EndIt d_end_offsets, int begin_bit = 0,
                                              int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    using needs = detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRadixSort::SortKeys", num_items);
      return detail::segmented_sort<false>(call, detail::arrays_of(d_keys), detail::no_values{}, num_items,
                                           num_segments, d_begin_offsets, d_end_offsets, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into descending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. Segments may be empty, apart and in any order, and nothing between them is written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note Segments do not overlap. An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class BeginIt, class EndIt, class Size, class Count, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeysDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        const Key* d_keys_in, Key* d_keys_out, Size num_items,
                                                        Count num_segments, BeginIt d_begin_offsets,
                                                        EndIt d_end_offsets, int begin_bit = 0,
                                                        int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    using needs = detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRadixSort::SortKeysDescending", num_items);
      return detail::segmented_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{},
                                          num_items, num_segments, d_begin_offsets, d_end_offsets, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys into descending order. Equal keys keep their order. Keys are integers or floating-point
  /// numbers. Segments may be empty, apart and in any order, and nothing between them is written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note Segments do not overlap. The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class BeginIt, class EndIt, class Size, class Count, template <class> class Buffer,
            detail::if_double_buffer<Buffer<Key>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeysDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        Buffer<Key>& d_keys, Size num_items, Count num_segments,
                                                        BeginIt d_begin_offsets, EndIt d_end_offsets, int begin_bit = 0,
                                                        int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    using needs = detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRadixSort::SortKeysDescending", num_items);
      return detail::segmented_sort<true>(call, detail::arrays_of(d_keys), detail::no_values{}, num_items, num_segments,
                                          d_begin_offsets, d_end_offsets, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys and their values into ascending order of the keys. Equal keys keep their order. Keys are
  /// integers or floating-point numbers. Segments may be empty, apart and in any order, and nothing between them is
  /// written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note Segments do not overlap. An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Value, class BeginIt, class EndIt, class Size, class Count, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               const Key* d_keys_in, Key* d_keys_out, const Value* d_values_in,
                                               Value* d_values_out, Size num_items, Count num_segments,
                                               BeginIt d_begin_offsets, EndIt d_end_offsets, int begin_bit = 0,
                                               int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>,
                                        detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRadixSort::SortPairs", num_items);
      return detail::segmented_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                           detail::values_of(d_values_in, d_values_out), num_items, num_segments,
                                           d_begin_offsets, d_end_offsets, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys and their values into ascending order of the keys. Equal keys keep their order. Keys are
  /// integers or floating-point numbers. Segments may be empty, apart and in any order, and nothing between them is
  /// written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param d_values A `DoubleBuffer` of a value for each key, likewise.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note Segments do not overlap. The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Value, class BeginIt, class EndIt, class Size, class Count, template <class> class Buffer,
            template <class> class ValueBuffer, detail::if_double_buffer<Buffer<Key>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               Buffer<Key>& d_keys, ValueBuffer<Value>& d_values, Size num_items,
                                               Count num_segments, BeginIt d_begin_offsets, EndIt d_end_offsets,
                                               int begin_bit = 0, int end_bit = 8 * sizeof(Key),
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>,
                                        detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRadixSort::SortPairs", num_items);
      return detail::segmented_sort<false>(call, detail::arrays_of(d_keys), detail::values_of(d_values), num_items,
                                           num_segments, d_begin_offsets, d_end_offsets, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys and their values into descending order of the keys. Equal keys keep their order. Keys
  /// are integers or floating-point numbers. Segments may be empty, apart and in any order, and nothing between them is
  /// written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note Segments do not overlap. An output may be exactly its input. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Value, class BeginIt, class EndIt, class Size, class Count, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairsDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         const Key* d_keys_in, Key* d_keys_out,
                                                         const Value* d_values_in, Value* d_values_out, Size num_items,
                                                         Count num_segments, BeginIt d_begin_offsets,
                                                         EndIt d_end_offsets, int begin_bit = 0,
                                                         int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>,
                                        detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRadixSort::SortPairsDescending", num_items);
      return detail::segmented_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                          detail::values_of(d_values_in, d_values_out), num_items, num_segments,
                                          d_begin_offsets, d_end_offsets, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts each segment's keys and their values into descending order of the keys. Equal keys keep their order. Keys
  /// are integers or floating-point numbers. Segments may be empty, apart and in any order, and nothing between them is
  /// written.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param d_values A `DoubleBuffer` of a value for each key, likewise.
  /// @param num_items How many keys the arrays hold: an integer, or `args::deferred` with bounds.
  /// @param num_segments How many segments there are: an integer, or `args::deferred` with bounds.
  /// @param d_begin_offsets For each segment, the position of its first item.
  /// @param d_end_offsets For each segment, the position after its last item.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note Segments do not overlap. The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Value, class BeginIt, class EndIt, class Size, class Count, template <class> class Buffer,
            template <class> class ValueBuffer, detail::if_double_buffer<Buffer<Key>> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairsDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         Buffer<Key>& d_keys, ValueBuffer<Value>& d_values,
                                                         Size num_items, Count num_segments, BeginIt d_begin_offsets,
                                                         EndIt d_end_offsets, int begin_bit = 0,
                                                         int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::segmented_sort<Key, Size, Count, BeginIt, EndIt>,
                                        detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSegmentedRadixSort::SortPairsDescending", num_items);
      return detail::segmented_sort<true>(call, detail::arrays_of(d_keys), detail::values_of(d_values), num_items,
                                          num_segments, d_begin_offsets, d_end_offsets, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_segmented_radix_sort.inc>
};

}  // namespace cub_ext
