#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/sort.cuh>

#define CUB_EXT_SORT_KEYS(Name)                                                                                        \
  CUB_EXT_CALL(Name, (class KeyIt, class Size, class Less, detail::if_size<Size> = 0, detail::if_iterator<KeyIt> = 0), \
               (KeyIt d_keys, Size num_items, Less compare_op),                                                        \
               detail::comparison_sort(call, detail::make_column(d_keys), detail::no_values{}, num_items,              \
                                       detail::as_operator(compare_op), detail::column_buffer::output))

#define CUB_EXT_SORT_PAIRS(Name)                                                                                    \
  CUB_EXT_CALL(Name, (class KeyIt, class ValueIt, class Size, class Less, detail::if_size<Size, ValueIt> = 0),      \
               (KeyIt d_keys, ValueIt d_values, Size num_items, Less compare_op),                                   \
               detail::comparison_sort(call, detail::make_column(d_keys), detail::make_column(d_values), num_items, \
                                       detail::as_operator(compare_op), detail::column_buffer::output))

#define CUB_EXT_SORT_KEYS_COPY(Name)                                                                                \
  CUB_EXT_CALL(Name, (class KeyInputIt, class KeyIt, class Size, class Less, detail::if_size<Size, KeyIt> = 0),     \
               (KeyInputIt d_input_keys, KeyIt d_output_keys, Size num_items, Less compare_op),                     \
               detail::comparison_sort(call, detail::make_column(d_input_keys, d_output_keys), detail::no_values{}, \
                                       num_items, detail::as_operator(compare_op), detail::column_buffer::input))

#define CUB_EXT_SORT_PAIRS_COPY(Name)                                                                               \
  CUB_EXT_CALL(Name,                                                                                                \
               (class KeyInputIt, class ValueInputIt, class KeyIt, class ValueIt, class Size, class Less,           \
                detail::if_size<Size, ValueInputIt> = 0),                                                           \
               (KeyInputIt d_input_keys, ValueInputIt d_input_values, KeyIt d_output_keys, ValueIt d_output_values, \
                Size num_items, Less compare_op),                                                                   \
               detail::comparison_sort(call, detail::make_column(d_input_keys, d_output_keys),                      \
                                       detail::make_column(d_input_values, d_output_values), num_items,             \
                                       detail::as_operator(compare_op), detail::column_buffer::input))

namespace cub_ext {

/// Sorts by any comparator. All are stable, whatever their names. The method is a sample sort, but the name is CUB's.
///
/// Outputs are read back, so they must be readable. The comparator sees only real keys, and never one beside itself. If
/// it is no strict weak order, the output is filled with items of the input, some perhaps twice, in no particular
/// order.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceMergeSort {
  /// Sorts `d_keys, num_items` in place, by `compare_op`.
  CUB_EXT_SORT_KEYS(SortKeys)
  CUB_EXT_SORT_KEYS(StableSortKeys)

  /// The same for `d_keys, d_values, num_items`.
  CUB_EXT_SORT_PAIRS(SortPairs)
  CUB_EXT_SORT_PAIRS(StableSortPairs)

  /// From `d_input_keys` to `d_output_keys`.
  CUB_EXT_SORT_KEYS_COPY(SortKeysCopy)
  CUB_EXT_SORT_KEYS_COPY(StableSortKeysCopy)

  /// From `d_input_keys, d_input_values` to `d_output_keys, d_output_values`.
  CUB_EXT_SORT_PAIRS_COPY(SortPairsCopy)
};

}  // namespace cub_ext

#undef CUB_EXT_SORT_KEYS
#undef CUB_EXT_SORT_KEYS_COPY
#undef CUB_EXT_SORT_PAIRS
#undef CUB_EXT_SORT_PAIRS_COPY
