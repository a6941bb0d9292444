#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/scan.cuh>

namespace cub_ext {

/// Prefix scans in one pass. Operators must be associative; they need no identity and need not commute.
///
/// Partial results have the type that the operator returns for the initial value (or an item) and an item.
/// Floating-point results have the same bits on every run. An output may be its input exactly, or in the keyed forms
/// the keys.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceScan {
  /// `d_out[i]` is the sum of the items before `d_in[i]`, starting from zero.
  CUB_EXT_CALL(ExclusiveSum, (class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, Size num_items),
               detail::scan<detail::scan_kind::exclusive>(call, d_in, d_out, cuda::std::plus<>{},
                                                          detail::item_of<InputIt>{}, num_items))

  /// The same in place.
  CUB_EXT_CALL(ExclusiveSum, (class It, class Size, detail::if_size<Size> = 0), (It d_data, Size num_items),
               detail::scan<detail::scan_kind::exclusive>(call, d_data, d_data, cuda::std::plus<>{},
                                                          detail::item_of<It>{}, num_items))

  /// `d_out[i]` is `init_value` combined with the items before `d_in[i]`. `init_value` may be a `FutureValue`.
  CUB_EXT_CALL(ExclusiveScan,
               (class InputIt, class OutputIt, class Operator, class Initial, class Size, detail::if_size<Size> = 0,
                detail::if_iterator<OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, Operator scan_op, Initial init_value, Size num_items),
               detail::scan<detail::scan_kind::exclusive>(call, d_in, d_out, scan_op, init_value, num_items))

  /// The same in place.
  CUB_EXT_CALL(ExclusiveScan, (class It, class Operator, class Initial, class Size, detail::if_size<Size> = 0),
               (It d_data, Operator scan_op, Initial init_value, Size num_items),
               detail::scan<detail::scan_kind::exclusive>(call, d_data, d_data, scan_op, init_value, num_items))

  /// `d_out[i]` is the sum of the items up to and including `d_in[i]`.
  CUB_EXT_CALL(InclusiveSum, (class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, Size num_items),
               detail::scan<detail::scan_kind::inclusive>(call, d_in, d_out, cuda::std::plus<>{}, detail::no_initial{},
                                                          num_items))

  /// The same in place.
  CUB_EXT_CALL(InclusiveSum, (class It, class Size, detail::if_size<Size> = 0), (It d_data, Size num_items),
               detail::scan<detail::scan_kind::inclusive>(call, d_data, d_data, cuda::std::plus<>{},
                                                          detail::no_initial{}, num_items))

  /// `d_out[i]` is the items up to and including `d_in[i]`, combined.
  CUB_EXT_CALL(InclusiveScan,
               (class InputIt, class OutputIt, class Operator, class Size,
                detail::if_size<Size, Operator, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, Operator scan_op, Size num_items),
               detail::scan<detail::scan_kind::inclusive>(call, d_in, d_out, scan_op, detail::no_initial{}, num_items))

  /// The same in place.
  CUB_EXT_CALL(InclusiveScan, (class It, class Operator, class Size, detail::if_size<Size, Operator> = 0),
               (It d_data, Operator scan_op, Size num_items),
               detail::scan<detail::scan_kind::inclusive>(call, d_data, d_data, scan_op, detail::no_initial{},
                                                          num_items))

  /// `d_out[i]` is `init_value` combined with the items up to and including `d_in[i]`.
  CUB_EXT_CALL(InclusiveScanInit,
               (class InputIt, class OutputIt, class Operator, class Initial, class Size,
                detail::if_size<Size, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, Operator scan_op, Initial init_value, Size num_items),
               detail::scan<detail::scan_kind::inclusive>(call, d_in, d_out, scan_op, init_value, num_items))

  /// An `ExclusiveSum` of each run of values whose neighbouring keys are equal.
  CUB_EXT_CALL(ExclusiveSumByKey,
               (class KeyIt, class ValueIt, class ValueOutputIt, class Equal = cuda::std::equal_to<>, class Size,
                detail::if_size<Size, ValueIt> = 0),
               (KeyIt d_keys_in, ValueIt d_values_in, ValueOutputIt d_values_out, Size num_items,
                Equal equality_op = {}),
               detail::scan_by_key<detail::scan_kind::exclusive>(call, d_keys_in, d_values_in, d_values_out,
                                                                 cuda::std::plus<>{}, detail::item_of<ValueIt>{},
                                                                 num_items, detail::as_operator(equality_op)))

  /// An `ExclusiveScan` of each run. Every run starts from `init_value`, and `scan_op` never mixes two runs.
  CUB_EXT_CALL(ExclusiveScanByKey,
               (class KeyIt, class ValueIt, class ValueOutputIt, class Operator, class Initial,
                class Equal = cuda::std::equal_to<>, class Size, detail::if_size<Size, ValueIt> = 0),
               (KeyIt d_keys_in, ValueIt d_values_in, ValueOutputIt d_values_out, Operator scan_op, Initial init_value,
                Size num_items, Equal equality_op = {}),
               detail::scan_by_key<detail::scan_kind::exclusive>(call, d_keys_in, d_values_in, d_values_out, scan_op,
                                                                 init_value, num_items,
                                                                 detail::as_operator(equality_op)))

  /// An `InclusiveSum` of each run.
  CUB_EXT_CALL(InclusiveSumByKey,
               (class KeyIt, class ValueIt, class ValueOutputIt, class Equal = cuda::std::equal_to<>, class Size,
                detail::if_size<Size, ValueIt> = 0),
               (KeyIt d_keys_in, ValueIt d_values_in, ValueOutputIt d_values_out, Size num_items,
                Equal equality_op = {}),
               detail::scan_by_key<detail::scan_kind::inclusive>(call, d_keys_in, d_values_in, d_values_out,
                                                                 cuda::std::plus<>{}, detail::no_initial{}, num_items,
                                                                 detail::as_operator(equality_op)))

  /// An `InclusiveScan` of each run.
  CUB_EXT_CALL(InclusiveScanByKey,
               (class KeyIt, class ValueIt, class ValueOutputIt, class Operator, class Equal = cuda::std::equal_to<>,
                class Size, detail::if_size<Size, ValueIt> = 0),
               (KeyIt d_keys_in, ValueIt d_values_in, ValueOutputIt d_values_out, Operator scan_op, Size num_items,
                Equal equality_op = {}),
               detail::scan_by_key<detail::scan_kind::inclusive>(call, d_keys_in, d_values_in, d_values_out, scan_op,
                                                                 detail::no_initial{}, num_items,
                                                                 detail::as_operator(equality_op)))

  /// Turns `num_items` sizes into `num_items + 1` offsets, from zero to their total. The output may be the input.
  ///
  /// The sums have 64 bits, and so has `*d_total_out`: where it differs from the last offset, the offsets overflowed.
  CUB_EXT_CALL(SizesToOffsets,
               (class InputIt, class OffsetIt, class TotalIt, class Size, detail::if_size<Size, OffsetIt> = 0),
               (InputIt d_sizes, OffsetIt d_offsets_out, TotalIt d_total_out, Size num_items),
               detail::sizes_to_offsets(call, d_sizes, d_offsets_out, d_total_out, num_items))
};

}  // namespace cub_ext
