#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/sorts.cuh>
#include <cub_ext/dispatch/radix_sort.cuh>
#include <cub_ext/dispatch/sort_by.cuh>

namespace cub_ext {

/// Stable sorts of keys that are numbers, or are made of numbers. -0.0 equals +0.0, and NaNs order by their bits.
///
/// Keys and values go from one array to another, or come in a `DoubleBuffer`, which saves temporary storage. A key that
/// is not a number needs a decomposer. `SortBy` and its siblings take iterators, and a function that gives the keys.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::SortPairs<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> keys{30, 10, 20}, values{0, 1, 2};
/// int* const d_keys = keys.data().get();
/// int* const d_values = values.data().get();
/// const cudaError_t status = cub_ext::DeviceRadixSort::SortPairs(d_keys, d_keys, d_values, d_values, 3);
/// // Now `keys` is 10 20 30, and `values` is 1 2 0.
/// ```
struct DeviceRadixSort {
  /// Sorts keys into ascending order. Equal keys keep their order. Keys are integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note `d_keys_out` may overlap `d_keys_in` in any way.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              const Key* d_keys_in, Key* d_keys_out, Size num_items, int begin_bit = 0,
                                              int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortKeys", num_items);
      return detail::radix_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{}, num_items,
                                       detail::whole_key{}, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into ascending order. Equal keys keep their order. A key is ordered by the numbers that `decomposer`
  /// finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note `d_keys_out` may overlap `d_keys_in` in any way.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Size, class Decomposer, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              const Key* d_keys_in, Key* d_keys_out, Size num_items,
                                              Decomposer decomposer, cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size, Decomposer>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortKeys", num_items);
      return detail::radix_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{}, num_items,
                                       decomposer);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into ascending order. Equal keys keep their order. A key is ordered by the numbers that `decomposer`
  /// finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note `d_keys_out` may overlap `d_keys_in` in any way.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Size, class Decomposer, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              const Key* d_keys_in, Key* d_keys_out, Size num_items,
                                              Decomposer decomposer, int begin_bit, int end_bit,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size, Decomposer>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortKeys", num_items);
      return detail::radix_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{}, num_items,
                                       decomposer, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into ascending order. Equal keys keep their order. Keys are integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Size, template <class> class Buffer, detail::if_double_buffer<Buffer<Key>> = 0,
            detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              Buffer<Key>& d_keys, Size num_items, int begin_bit = 0,
                                              int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortKeys", num_items);
      return detail::radix_sort<false>(call, detail::arrays_of(d_keys), detail::no_values{}, num_items,
                                       detail::whole_key{}, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into ascending order. Equal keys keep their order. A key is ordered by the numbers that `decomposer`
  /// finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Size, class Decomposer, template <class> class Buffer,
            detail::if_double_buffer<Buffer<Key>> = 0, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              Buffer<Key>& d_keys, Size num_items, Decomposer decomposer,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size, Decomposer>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortKeys", num_items);
      return detail::radix_sort<false>(call, detail::arrays_of(d_keys), detail::no_values{}, num_items, decomposer);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into ascending order. Equal keys keep their order. A key is ordered by the numbers that `decomposer`
  /// finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Size, class Decomposer, template <class> class Buffer,
            detail::if_double_buffer<Buffer<Key>> = 0, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              Buffer<Key>& d_keys, Size num_items, Decomposer decomposer, int begin_bit,
                                              int end_bit, cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size, Decomposer>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortKeys", num_items);
      return detail::radix_sort<false>(call, detail::arrays_of(d_keys), detail::no_values{}, num_items, decomposer,
                                       begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into descending order. Equal keys keep their order. Keys are integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note `d_keys_out` may overlap `d_keys_in` in any way.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeysDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        const Key* d_keys_in, Key* d_keys_out, Size num_items,
                                                        int begin_bit = 0, int end_bit = 8 * sizeof(Key),
                                                        cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortKeysDescending", num_items);
      return detail::radix_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{}, num_items,
                                      detail::whole_key{}, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into descending order. Equal keys keep their order. A key is ordered by the numbers that `decomposer`
  /// finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note `d_keys_out` may overlap `d_keys_in` in any way.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Size, class Decomposer, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeysDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        const Key* d_keys_in, Key* d_keys_out, Size num_items,
                                                        Decomposer decomposer, cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size, Decomposer>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortKeysDescending", num_items);
      return detail::radix_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{}, num_items,
                                      decomposer);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into descending order. Equal keys keep their order. A key is ordered by the numbers that `decomposer`
  /// finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note `d_keys_out` may overlap `d_keys_in` in any way.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Size, class Decomposer, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeysDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        const Key* d_keys_in, Key* d_keys_out, Size num_items,
                                                        Decomposer decomposer, int begin_bit, int end_bit,
                                                        cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size, Decomposer>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortKeysDescending", num_items);
      return detail::radix_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out), detail::no_values{}, num_items,
                                      decomposer, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into descending order. Equal keys keep their order. Keys are integers or floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Size, template <class> class Buffer, detail::if_double_buffer<Buffer<Key>> = 0,
            detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeysDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        Buffer<Key>& d_keys, Size num_items, int begin_bit = 0,
                                                        int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortKeysDescending", num_items);
      return detail::radix_sort<true>(call, detail::arrays_of(d_keys), detail::no_values{}, num_items,
                                      detail::whole_key{}, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into descending order. Equal keys keep their order. A key is ordered by the numbers that `decomposer`
  /// finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Size, class Decomposer, template <class> class Buffer,
            detail::if_double_buffer<Buffer<Key>> = 0, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeysDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        Buffer<Key>& d_keys, Size num_items, Decomposer decomposer,
                                                        cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size, Decomposer>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortKeysDescending", num_items);
      return detail::radix_sort<true>(call, detail::arrays_of(d_keys), detail::no_values{}, num_items, decomposer);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into descending order. Equal keys keep their order. A key is ordered by the numbers that `decomposer`
  /// finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Size, class Decomposer, template <class> class Buffer,
            detail::if_double_buffer<Buffer<Key>> = 0, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortKeysDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        Buffer<Key>& d_keys, Size num_items, Decomposer decomposer,
                                                        int begin_bit, int end_bit, cudaStream_t stream = nullptr) {
    using needs = detail::needs::radix_sort<Key, Size, Decomposer>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortKeysDescending", num_items);
      return detail::radix_sort<true>(call, detail::arrays_of(d_keys), detail::no_values{}, num_items, decomposer,
                                      begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values into ascending order of the keys. Equal keys keep their order. Keys are integers or
  /// floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note The outputs may overlap the inputs in any way, but not each other.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Value, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               const Key* d_keys_in, Key* d_keys_out, const Value* d_values_in,
                                               Value* d_values_out, Size num_items, int begin_bit = 0,
                                               int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortPairs", num_items);
      return detail::radix_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                       detail::values_of(d_values_in, d_values_out), num_items, detail::whole_key{},
                                       begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values into ascending order of the keys. Equal keys keep their order. A key is ordered by the
  /// numbers that `decomposer` finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note The outputs may overlap the inputs in any way, but not each other.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class Size, class Decomposer, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               const Key* d_keys_in, Key* d_keys_out, const Value* d_values_in,
                                               Value* d_values_out, Size num_items, Decomposer decomposer,
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size, Decomposer>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortPairs", num_items);
      return detail::radix_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                       detail::values_of(d_values_in, d_values_out), num_items, decomposer);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values into ascending order of the keys. Equal keys keep their order. A key is ordered by the
  /// numbers that `decomposer` finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note The outputs may overlap the inputs in any way, but not each other.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Value, class Size, class Decomposer, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               const Key* d_keys_in, Key* d_keys_out, const Value* d_values_in,
                                               Value* d_values_out, Size num_items, Decomposer decomposer,
                                               int begin_bit, int end_bit, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size, Decomposer>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortPairs", num_items);
      return detail::radix_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                       detail::values_of(d_values_in, d_values_out), num_items, decomposer, begin_bit,
                                       end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values into ascending order of the keys. Equal keys keep their order. Keys are integers or
  /// floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param d_values A `DoubleBuffer` of a value for each key, likewise.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Value, class Size, template <class> class Buffer, template <class> class ValueBuffer,
            detail::if_double_buffer<Buffer<Key>> = 0, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               Buffer<Key>& d_keys, ValueBuffer<Value>& d_values, Size num_items,
                                               int begin_bit = 0, int end_bit = 8 * sizeof(Key),
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortPairs", num_items);
      return detail::radix_sort<false>(call, detail::arrays_of(d_keys), detail::values_of(d_values), num_items,
                                       detail::whole_key{}, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values into ascending order of the keys. Equal keys keep their order. A key is ordered by the
  /// numbers that `decomposer` finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param d_values A `DoubleBuffer` of a value for each key, likewise.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class Size, class Decomposer, template <class> class Buffer,
            template <class> class ValueBuffer, detail::if_double_buffer<Buffer<Key>> = 0, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               Buffer<Key>& d_keys, ValueBuffer<Value>& d_values, Size num_items,
                                               Decomposer decomposer, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size, Decomposer>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortPairs", num_items);
      return detail::radix_sort<false>(call, detail::arrays_of(d_keys), detail::values_of(d_values), num_items,
                                       decomposer);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values into ascending order of the keys. Equal keys keep their order. A key is ordered by the
  /// numbers that `decomposer` finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param d_values A `DoubleBuffer` of a value for each key, likewise.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Value, class Size, class Decomposer, template <class> class Buffer,
            template <class> class ValueBuffer, detail::if_double_buffer<Buffer<Key>> = 0, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               Buffer<Key>& d_keys, ValueBuffer<Value>& d_values, Size num_items,
                                               Decomposer decomposer, int begin_bit, int end_bit,
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size, Decomposer>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortPairs", num_items);
      return detail::radix_sort<false>(call, detail::arrays_of(d_keys), detail::values_of(d_values), num_items,
                                       decomposer, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values into descending order of the keys. Equal keys keep their order. Keys are integers or
  /// floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note The outputs may overlap the inputs in any way, but not each other.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Value, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairsDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         const Key* d_keys_in, Key* d_keys_out,
                                                         const Value* d_values_in, Value* d_values_out, Size num_items,
                                                         int begin_bit = 0, int end_bit = 8 * sizeof(Key),
                                                         cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortPairsDescending", num_items);
      return detail::radix_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                      detail::values_of(d_values_in, d_values_out), num_items, detail::whole_key{},
                                      begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values into descending order of the keys. Equal keys keep their order. A key is ordered by
  /// the numbers that `decomposer` finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note The outputs may overlap the inputs in any way, but not each other.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class Size, class Decomposer, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairsDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         const Key* d_keys_in, Key* d_keys_out,
                                                         const Value* d_values_in, Value* d_values_out, Size num_items,
                                                         Decomposer decomposer, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size, Decomposer>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortPairsDescending", num_items);
      return detail::radix_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                      detail::values_of(d_values_in, d_values_out), num_items, decomposer);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values into descending order of the keys. Equal keys keep their order. A key is ordered by
  /// the numbers that `decomposer` finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_values_in A value for each key.
  /// @param d_values_out Gets the values, in the order of their keys.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note The outputs may overlap the inputs in any way, but not each other.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Value, class Size, class Decomposer, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairsDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         const Key* d_keys_in, Key* d_keys_out,
                                                         const Value* d_values_in, Value* d_values_out, Size num_items,
                                                         Decomposer decomposer, int begin_bit, int end_bit,
                                                         cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size, Decomposer>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortPairsDescending", num_items);
      return detail::radix_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out),
                                      detail::values_of(d_values_in, d_values_out), num_items, decomposer, begin_bit,
                                      end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values into descending order of the keys. Equal keys keep their order. Keys are integers or
  /// floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param d_values A `DoubleBuffer` of a value for each key, likewise.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Value, class Size, template <class> class Buffer, template <class> class ValueBuffer,
            detail::if_double_buffer<Buffer<Key>> = 0, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairsDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         Buffer<Key>& d_keys, ValueBuffer<Value>& d_values,
                                                         Size num_items, int begin_bit = 0,
                                                         int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortPairsDescending", num_items);
      return detail::radix_sort<true>(call, detail::arrays_of(d_keys), detail::values_of(d_values), num_items,
                                      detail::whole_key{}, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values into descending order of the keys. Equal keys keep their order. A key is ordered by
  /// the numbers that `decomposer` finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param d_values A `DoubleBuffer` of a value for each key, likewise.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Key, class Value, class Size, class Decomposer, template <class> class Buffer,
            template <class> class ValueBuffer, detail::if_double_buffer<Buffer<Key>> = 0, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairsDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         Buffer<Key>& d_keys, ValueBuffer<Value>& d_values,
                                                         Size num_items, Decomposer decomposer,
                                                         cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size, Decomposer>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortPairsDescending", num_items);
      return detail::radix_sort<true>(call, detail::arrays_of(d_keys), detail::values_of(d_values), num_items,
                                      decomposer);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys and their values into descending order of the keys. Equal keys keep their order. A key is ordered by
  /// the numbers that `decomposer` finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys A `DoubleBuffer` whose `Current()` holds the keys, before and after. Its other array is overwritten.
  /// @param d_values A `DoubleBuffer` of a value for each key, likewise.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note The arrays of the buffers do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key. Otherwise the status of
  ///   the launches.
  template <class Key, class Value, class Size, class Decomposer, template <class> class Buffer,
            template <class> class ValueBuffer, detail::if_double_buffer<Buffer<Key>> = 0, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortPairsDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         Buffer<Key>& d_keys, ValueBuffer<Value>& d_values,
                                                         Size num_items, Decomposer decomposer, int begin_bit,
                                                         int end_bit, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size, Decomposer>, detail::needs::sized<Value>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortPairsDescending", num_items);
      return detail::radix_sort<true>(call, detail::arrays_of(d_keys), detail::values_of(d_values), num_items,
                                      decomposer, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into ascending order, and writes where each stood. Equal keys keep their order. Keys are integers or
  /// floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_positions_out Gets for each sorted key its position in the input.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note `d_keys_out` may overlap `d_keys_in` in any way. `d_positions_out` overlaps neither.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key, or `Position` cannot
  ///   number the keys. Otherwise the status of the launches.
  template <class Key, class Position, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSort(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                             const Key* d_keys_in, Key* d_keys_out, Position* d_positions_out,
                                             Size num_items, int begin_bit = 0, int end_bit = 8 * sizeof(Key),
                                             cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size>, detail::needs::positions<Position>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::ArgSort", num_items);
      return detail::radix_arg_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out), d_positions_out, num_items,
                                           detail::whole_key{}, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into ascending order, and writes where each stood. Equal keys keep their order. A key is ordered by the
  /// numbers that `decomposer` finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_positions_out Gets for each sorted key its position in the input.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note `d_keys_out` may overlap `d_keys_in` in any way. `d_positions_out` overlaps neither.
  /// @return `cudaErrorInvalidValue` if a size is negative, or `Position` cannot number the keys. Otherwise the status
  ///   of the launches.
  template <class Key, class Position, class Size, class Decomposer, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSort(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                             const Key* d_keys_in, Key* d_keys_out, Position* d_positions_out,
                                             Size num_items, Decomposer decomposer, cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::radix_sort<Key, Size, Decomposer>, detail::needs::positions<Position>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::ArgSort", num_items);
      return detail::radix_arg_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out), d_positions_out, num_items,
                                           decomposer);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into ascending order, and writes where each stood. Equal keys keep their order. A key is ordered by the
  /// numbers that `decomposer` finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_positions_out Gets for each sorted key its position in the input.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note `d_keys_out` may overlap `d_keys_in` in any way. `d_positions_out` overlaps neither.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key, or `Position` cannot
  ///   number the keys. Otherwise the status of the launches.
  template <class Key, class Position, class Size, class Decomposer, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSort(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                             const Key* d_keys_in, Key* d_keys_out, Position* d_positions_out,
                                             Size num_items, Decomposer decomposer, int begin_bit, int end_bit,
                                             cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::radix_sort<Key, Size, Decomposer>, detail::needs::positions<Position>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::ArgSort", num_items);
      return detail::radix_arg_sort<false>(call, detail::arrays_of(d_keys_in, d_keys_out), d_positions_out, num_items,
                                           decomposer, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into descending order, and writes where each stood. Equal keys keep their order. Keys are integers or
  /// floating-point numbers.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_positions_out Gets for each sorted key its position in the input.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note `d_keys_out` may overlap `d_keys_in` in any way. `d_positions_out` overlaps neither.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key, or `Position` cannot
  ///   number the keys. Otherwise the status of the launches.
  template <class Key, class Position, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSortDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       const Key* d_keys_in, Key* d_keys_out, Position* d_positions_out,
                                                       Size num_items, int begin_bit = 0, int end_bit = 8 * sizeof(Key),
                                                       cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::radix_sort<Key, Size>, detail::needs::positions<Position>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::ArgSortDescending", num_items);
      return detail::radix_arg_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out), d_positions_out, num_items,
                                          detail::whole_key{}, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into descending order, and writes where each stood. Equal keys keep their order. A key is ordered by
  /// the numbers that `decomposer` finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_positions_out Gets for each sorted key its position in the input.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @note `d_keys_out` may overlap `d_keys_in` in any way. `d_positions_out` overlaps neither.
  /// @return `cudaErrorInvalidValue` if a size is negative, or `Position` cannot number the keys. Otherwise the status
  ///   of the launches.
  template <class Key, class Position, class Size, class Decomposer, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSortDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       const Key* d_keys_in, Key* d_keys_out, Position* d_positions_out,
                                                       Size num_items, Decomposer decomposer,
                                                       cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::radix_sort<Key, Size, Decomposer>, detail::needs::positions<Position>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::ArgSortDescending", num_items);
      return detail::radix_arg_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out), d_positions_out, num_items,
                                          decomposer);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts keys into descending order, and writes where each stood. Equal keys keep their order. A key is ordered by
  /// the numbers that `decomposer` finds in it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_keys_out Gets the sorted keys.
  /// @param d_positions_out Gets for each sorted key its position in the input.
  /// @param num_items How many keys there are: an integer, or `args::deferred` with bounds.
  /// @param decomposer Returns a `cuda::std::tuple` of references to a key's fields, the most significant first.
  /// @param begin_bit The lowest bit of a key that counts.
  /// @param end_bit One past the highest bit that counts.
  /// @note `d_keys_out` may overlap `d_keys_in` in any way. `d_positions_out` overlaps neither.
  /// @return `cudaErrorInvalidValue` if a size is negative, or the bits lie outside the key, or `Position` cannot
  ///   number the keys. Otherwise the status of the launches.
  template <class Key, class Position, class Size, class Decomposer, detail::if_size<Size> = 0,
            detail::if_decomposer<Decomposer, Key> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSortDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       const Key* d_keys_in, Key* d_keys_out, Position* d_positions_out,
                                                       Size num_items, Decomposer decomposer, int begin_bit,
                                                       int end_bit, cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::radix_sort<Key, Size, Decomposer>, detail::needs::positions<Position>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::ArgSortDescending", num_items);
      return detail::radix_arg_sort<true>(call, detail::arrays_of(d_keys_in, d_keys_out), d_positions_out, num_items,
                                          decomposer, begin_bit, end_bit);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts items of any type into the ascending order of a key that a function computes. Items with equal keys keep
  /// their order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_items_in The items.
  /// @param d_items_out Gets the sorted items. It is read back.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param key_of Takes an item, once, and returns a number, or a `cuda::std::tuple` or `pair` of numbers, the most
  ///   significant first.
  /// @note `d_items_out` may be exactly `d_items_in`. Otherwise they do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^32 items of over 16 bytes. Otherwise
  /// the
  ///   status of the launches.
  template <class InputIt, class OutputIt, class Size, class KeyOf, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortBy(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_items_in,
                                            OutputIt d_items_out, Size num_items, KeyOf key_of,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::sort_by<InputIt, OutputIt, Size, KeyOf>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortBy", num_items);
      return detail::sort_by(call, d_items_in, d_items_out, num_items, key_of, /*descending=*/false);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Sorts items of any type into the descending order of a key that a function computes. Items with equal keys keep
  /// their order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_items_in The items.
  /// @param d_items_out Gets the sorted items. It is read back.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param key_of Takes an item, once, and returns a number, or a `cuda::std::tuple` or `pair` of numbers, the most
  ///   significant first.
  /// @note `d_items_out` may be exactly `d_items_in`. Otherwise they do not overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative, or there are over 2^32 items of over 16 bytes. Otherwise
  /// the
  ///   status of the launches.
  template <class InputIt, class OutputIt, class Size, class KeyOf, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SortByDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                      InputIt d_items_in, OutputIt d_items_out, Size num_items,
                                                      KeyOf key_of, cudaStream_t stream = nullptr) {
    using needs = detail::needs::sort_by<InputIt, OutputIt, Size, KeyOf>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::SortByDescending", num_items);
      return detail::sort_by(call, d_items_in, d_items_out, num_items, key_of, /*descending=*/true);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the positions of items of any type, in the ascending order of a key that a function computes. Of items with
  /// equal keys, the earlier comes first.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_items_in The items. They do not move.
  /// @param d_positions_out Gets the positions.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param key_of Takes an item, once, and returns a number, or a `cuda::std::tuple` or `pair` of numbers, the most
  ///   significant first.
  /// @note `d_positions_out` overlaps nothing that is read.
  /// @return `cudaErrorInvalidValue` if a size is negative, or `Position` cannot number the items. Otherwise the status
  ///   of the launches.
  template <class InputIt, class Position, class Size, class KeyOf, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSortBy(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               InputIt d_items_in, Position* d_positions_out, Size num_items,
                                               KeyOf key_of, cudaStream_t stream = nullptr) {
    using needs = detail::needs::arg_sort_by<InputIt, Position, Size, KeyOf>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::ArgSortBy", num_items);
      return detail::arg_sort_by(call, d_items_in, d_positions_out, num_items, key_of, /*descending=*/false);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the positions of items of any type, in the descending order of a key that a function computes. Of items
  /// with equal keys, the earlier comes first.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_items_in The items. They do not move.
  /// @param d_positions_out Gets the positions.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param key_of Takes an item, once, and returns a number, or a `cuda::std::tuple` or `pair` of numbers, the most
  ///   significant first.
  /// @note `d_positions_out` overlaps nothing that is read.
  /// @return `cudaErrorInvalidValue` if a size is negative, or `Position` cannot number the items. Otherwise the status
  ///   of the launches.
  template <class InputIt, class Position, class Size, class KeyOf, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgSortByDescending(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         InputIt d_items_in, Position* d_positions_out, Size num_items,
                                                         KeyOf key_of, cudaStream_t stream = nullptr) {
    using needs = detail::needs::arg_sort_by<InputIt, Position, Size, KeyOf>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRadixSort::ArgSortByDescending", num_items);
      return detail::arg_sort_by(call, d_items_in, d_positions_out, num_items, key_of, /*descending=*/true);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_radix_sort.inc>
};

}  // namespace cub_ext
