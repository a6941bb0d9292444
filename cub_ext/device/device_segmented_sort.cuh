#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/sort_arrays.cuh>

/// `last` ends the list of parameters, and `bits` passes them on. Each starts with a comma, or is empty.
#define CUB_EXT_SEGMENTED_SORT(Name, descending, last, bits, types, conditions, parameters, ...)                       \
  CUB_EXT_CALL(Name,                                                                                                   \
               (CUB_EXT_UNPACK types, class BeginIt, class EndIt, class Size, class Count, CUB_EXT_UNPACK conditions), \
               (CUB_EXT_UNPACK parameters, Size num_items, Count num_segments, BeginIt d_begin_offsets,                \
                EndIt d_end_offsets CUB_EXT_UNPACK last),                                                              \
               detail::segmented_sort<descending>(call, __VA_ARGS__, num_items, num_segments, d_begin_offsets,         \
                                                  d_end_offsets CUB_EXT_UNPACK bits))

#define CUB_EXT_SEGMENTED_SORT_KEYS(Name, descending, last, bits)                                           \
  CUB_EXT_SEGMENTED_SORT(Name, descending, last, bits, (class Key), (detail::if_size<Size> = 0),            \
                         (const Key* d_keys_in, Key* d_keys_out), detail::arrays_of(d_keys_in, d_keys_out), \
                         detail::no_values{})                                                               \
  CUB_EXT_SEGMENTED_SORT(Name, descending, last, bits, (class Key),                                         \
                         (template <class> class Buffer, detail::if_double_buffer<Buffer<Key>> = 0),        \
                         (Buffer<Key> & d_keys), detail::arrays_of(d_keys), detail::no_values{})

#define CUB_EXT_SEGMENTED_SORT_PAIRS(Name, descending, last, bits)                                                    \
  CUB_EXT_SEGMENTED_SORT(Name, descending, last, bits, (class Key, class Value), (detail::if_size<Size> = 0),         \
                         (const Key* d_keys_in, Key* d_keys_out, const Value* d_values_in, Value* d_values_out),      \
                         detail::arrays_of(d_keys_in, d_keys_out), detail::values_of(d_values_in, d_values_out))      \
  CUB_EXT_SEGMENTED_SORT(                                                                                             \
      Name, descending, last, bits, (class Key, class Value),                                                         \
      (template <class> class Buffer, template <class> class ValueBuffer, detail::if_double_buffer<Buffer<Key>> = 0), \
      (Buffer<Key> & d_keys, ValueBuffer<Value> & d_values), detail::arrays_of(d_keys), detail::values_of(d_values))

#define CUB_EXT_BIT_RANGE (, int begin_bit = 0, int end_bit = 8 * sizeof(Key))

namespace cub_ext {

/// `DeviceRadixSort`'s order in many segments at once. Time follows the number of items, whatever the segments'
/// lengths.
///
/// The keys and values come as for `DeviceRadixSort`, and then `num_items, num_segments, d_begin_offsets,
/// d_end_offsets`. Segments may be empty, apart and in any order, and nothing between them is written. One that ends
/// before it begins is empty, and one that reaches outside the `num_items` is cut to them. They must not overlap. All
/// sorts are stable.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceSegmentedSort {
  CUB_EXT_SEGMENTED_SORT_KEYS(SortKeys, false, (), ())
  CUB_EXT_SEGMENTED_SORT_KEYS(SortKeysDescending, true, (), ())
  CUB_EXT_SEGMENTED_SORT_KEYS(StableSortKeys, false, (), ())
  CUB_EXT_SEGMENTED_SORT_KEYS(StableSortKeysDescending, true, (), ())
  CUB_EXT_SEGMENTED_SORT_PAIRS(SortPairs, false, (), ())
  CUB_EXT_SEGMENTED_SORT_PAIRS(SortPairsDescending, true, (), ())
  CUB_EXT_SEGMENTED_SORT_PAIRS(StableSortPairs, false, (), ())
  CUB_EXT_SEGMENTED_SORT_PAIRS(StableSortPairsDescending, true, (), ())
};

/// The same, but the offsets may be followed by `begin_bit, end_bit`.
struct DeviceSegmentedRadixSort {
  CUB_EXT_SEGMENTED_SORT_KEYS(SortKeys, false, CUB_EXT_BIT_RANGE, (, begin_bit, end_bit))
  CUB_EXT_SEGMENTED_SORT_KEYS(SortKeysDescending, true, CUB_EXT_BIT_RANGE, (, begin_bit, end_bit))
  CUB_EXT_SEGMENTED_SORT_PAIRS(SortPairs, false, CUB_EXT_BIT_RANGE, (, begin_bit, end_bit))
  CUB_EXT_SEGMENTED_SORT_PAIRS(SortPairsDescending, true, CUB_EXT_BIT_RANGE, (, begin_bit, end_bit))
};

}  // namespace cub_ext

#undef CUB_EXT_BIT_RANGE
#undef CUB_EXT_SEGMENTED_SORT
#undef CUB_EXT_SEGMENTED_SORT_KEYS
#undef CUB_EXT_SEGMENTED_SORT_PAIRS
