#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/radix_sort.cuh>

/// Three overloads, which end with `[begin_bit[, end_bit]]`, with `decomposer`, and with all three.
#define CUB_EXT_RADIX_ORDERS(Name, function, types, conditions, parameters, ...)                                       \
  CUB_EXT_CALL(Name, (CUB_EXT_UNPACK types, CUB_EXT_UNPACK conditions),                                                \
               (CUB_EXT_UNPACK parameters, Size num_items, int begin_bit = 0, int end_bit = 8 * sizeof(Key)),          \
               function(call, __VA_ARGS__, num_items, detail::whole_key{}, begin_bit, end_bit))                        \
  CUB_EXT_CALL(                                                                                                        \
      Name,                                                                                                            \
      (CUB_EXT_UNPACK types, class Decomposer, CUB_EXT_UNPACK conditions, detail::if_decomposer<Decomposer, Key> = 0), \
      (CUB_EXT_UNPACK parameters, Size num_items, Decomposer decomposer),                                              \
      function(call, __VA_ARGS__, num_items, decomposer))                                                              \
  CUB_EXT_CALL(                                                                                                        \
      Name,                                                                                                            \
      (CUB_EXT_UNPACK types, class Decomposer, CUB_EXT_UNPACK conditions, detail::if_decomposer<Decomposer, Key> = 0), \
      (CUB_EXT_UNPACK parameters, Size num_items, Decomposer decomposer, int begin_bit, int end_bit),                  \
      function(call, __VA_ARGS__, num_items, decomposer, begin_bit, end_bit))

#define CUB_EXT_RADIX_SORT_KEYS(Name, descending)                                                                  \
  CUB_EXT_RADIX_ORDERS(Name, detail::radix_sort<descending>, (class Key, class Size), (detail::if_size<Size> = 0), \
                       (const Key* d_keys_in, Key* d_keys_out), detail::arrays_of(d_keys_in, d_keys_out),          \
                       detail::no_values{})                                                                        \
  CUB_EXT_RADIX_ORDERS(                                                                                            \
      Name, detail::radix_sort<descending>, (class Key, class Size),                                               \
      (template <class> class Buffer, detail::if_double_buffer<Buffer<Key>> = 0, detail::if_size<Size> = 0),       \
      (Buffer<Key> & d_keys), detail::arrays_of(d_keys), detail::no_values{})

#define CUB_EXT_RADIX_SORT_PAIRS(Name, descending)                                                             \
  CUB_EXT_RADIX_ORDERS(Name, detail::radix_sort<descending>, (class Key, class Value, class Size),             \
                       (detail::if_size<Size> = 0),                                                            \
                       (const Key* d_keys_in, Key* d_keys_out, const Value* d_values_in, Value* d_values_out), \
                       detail::arrays_of(d_keys_in, d_keys_out), detail::values_of(d_values_in, d_values_out)) \
  CUB_EXT_RADIX_ORDERS(Name, detail::radix_sort<descending>, (class Key, class Value, class Size),             \
                       (template <class> class Buffer, template <class> class ValueBuffer,                     \
                        detail::if_double_buffer<Buffer<Key>> = 0, detail::if_size<Size> = 0),                 \
                       (Buffer<Key> & d_keys, ValueBuffer<Value> & d_values), detail::arrays_of(d_keys),       \
                       detail::values_of(d_values))

#define CUB_EXT_RADIX_ARG_SORT(Name, descending)                                                          \
  CUB_EXT_RADIX_ORDERS(Name, detail::radix_arg_sort<descending>, (class Key, class Position, class Size), \
                       (detail::if_size<Size> = 0),                                                       \
                       (const Key* d_keys_in, Key* d_keys_out, Position* d_positions_out),                \
                       detail::arrays_of(d_keys_in, d_keys_out), d_positions_out)

namespace cub_ext {

/// Stable sorts of keys that are numbers, or are made of numbers. Descending sorts keep the order of equal keys too.
///
/// Keys and values go from one array to another, which may be the same one, or come in a `DoubleBuffer`, which saves
/// temporary storage. After `num_items` comes `[decomposer][, begin_bit, end_bit]`. Only the bits from `begin_bit` up
/// to `end_bit` count; by default, all. A key that is not a number needs a decomposer, which returns a
/// `cuda::std::tuple` of references to its fields, the most significant first. -0.0 equals +0.0, and NaNs order by
/// their bits. A range of bits outside the key gives `cudaErrorInvalidValue`.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceRadixSort {
  /// Takes `d_keys_in, d_keys_out` or `d_keys`, and then `num_items`.
  CUB_EXT_RADIX_SORT_KEYS(SortKeys, false)
  CUB_EXT_RADIX_SORT_KEYS(SortKeysDescending, true)

  /// Takes `d_keys_in, d_keys_out, d_values_in, d_values_out` or `d_keys, d_values`, and then `num_items`.
  CUB_EXT_RADIX_SORT_PAIRS(SortPairs, false)
  CUB_EXT_RADIX_SORT_PAIRS(SortPairsDescending, true)

  /// Takes `d_keys_in, d_keys_out, d_positions_out, num_items`, and writes where each sorted key stood in the input.
  /// A size that the positions' type cannot number gives `cudaErrorInvalidValue`.
  CUB_EXT_RADIX_ARG_SORT(ArgSort, false)
  CUB_EXT_RADIX_ARG_SORT(ArgSortDescending, true)
};

}  // namespace cub_ext

#undef CUB_EXT_RADIX_ARG_SORT
#undef CUB_EXT_RADIX_ORDERS
#undef CUB_EXT_RADIX_SORT_KEYS
#undef CUB_EXT_RADIX_SORT_PAIRS
