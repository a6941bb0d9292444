#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/bounds.cuh>
#include <cub_ext/dispatch/find.cuh>

#define CUB_EXT_BOUND(Name, search, bound)                                                                  \
  CUB_EXT_CALL(Name,                                                                                        \
               (class RangeIt, class RangeSize, class ValuesIt, class ValuesSize, class OutputIt,           \
                class Less = cuda::std::less<>, detail::if_size<ValuesSize, OutputIt> = 0),                 \
               (RangeIt d_range, RangeSize range_num_items, ValuesIt d_values, ValuesSize values_num_items, \
                OutputIt d_output, Less comp = {}),                                                         \
               detail::search(call, d_range, range_num_items, d_values, values_num_items,                   \
                              detail::make_one_result<detail::sought::bound>(d_output), detail::as_operator(comp)))

#define CUB_EXT_BOTH_BOUNDS(Name, search)                                                                       \
  CUB_EXT_CALL(Name,                                                                                            \
               (class RangeIt, class RangeSize, class ValuesIt, class ValuesSize, class LowerIt, class UpperIt, \
                class Less = cuda::std::less<>, detail::if_size<ValuesSize, UpperIt> = 0),                      \
               (RangeIt d_range, RangeSize range_num_items, ValuesIt d_values, ValuesSize values_num_items,     \
                LowerIt d_lower_out, UpperIt d_upper_out, Less comp = {}),                                      \
               detail::search(call, d_range, range_num_items, d_values, values_num_items,                       \
                              detail::make_both_bounds(d_lower_out, d_upper_out), detail::as_operator(comp)))

namespace cub_ext {

/// Searches. The bounds of a value are positions in a range that is sorted by `comp`.
///
/// Values and the range's items keep their own types, and `comp` always gets one of each. Outputs lie apart from the
/// inputs. Where an input must be sorted and is not, bounds are unspecified, but lie between zero and the range's size.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceFind {
  /// Writes the index of the first item for which `scan_op` is true, or `num_items` if there is none. It stops soon
  /// after that item, so `scan_op` sees some later ones, but none twice.
  CUB_EXT_CALL(FindIf,
               (class InputIt, class OutputIt, class Predicate, class Size, detail::if_size<Size, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, Predicate scan_op, Size num_items),
               detail::find_first(call, d_in, d_out, scan_op, num_items))

  /// Writes for each value the position of the first item for which `comp(item, value)` is false. Values may come in
  /// any order, and are found sooner if neighbours lie near each other.
  CUB_EXT_BOUND(LowerBound, find_bounds, lower)

  /// The same for the first item for which `comp(value, item)` is true.
  CUB_EXT_BOUND(UpperBound, find_bounds, upper)

  /// Writes both of these bounds, in one pass.
  CUB_EXT_BOTH_BOUNDS(EqualRange, find_bounds)

  /// `LowerBound` for values that are sorted as the range is.
  CUB_EXT_BOUND(LowerBoundSortedValues, find_sorted_bounds, lower)

  /// `UpperBound` for values that are sorted as the range is.
  CUB_EXT_BOUND(UpperBoundSortedValues, find_sorted_bounds, upper)

  /// `EqualRange` for values that are sorted as the range is.
  CUB_EXT_BOTH_BOUNDS(EqualRangeSortedValues, find_sorted_bounds)

  /// For ascending integers, writes `num_keys + 1` offsets, of which number k is how many items are less than k. So the
  /// items that equal k lie between offsets k and k + 1, and an absent key has an empty segment.
  CUB_EXT_CALL(SortedKeysToOffsets,
               (class KeyIt, class OffsetIt, class Size, class KeyCount, detail::if_size<Size, OffsetIt> = 0),
               (KeyIt d_keys, OffsetIt d_offsets_out, Size num_items, KeyCount num_keys),
               detail::keys_to_offsets(call, d_keys, num_items, d_offsets_out, num_keys))
};

}  // namespace cub_ext

#undef CUB_EXT_BOTH_BOUNDS
#undef CUB_EXT_BOUND
