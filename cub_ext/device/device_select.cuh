#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/select.cuh>

namespace cub_ext {

/// Stable selection in one pass. Each call writes how many items it kept to `*d_num_selected_out`, on the device.
///
/// A predicate sees each item once. An output needs room for the kept items and, but for the in-place forms, lies apart
/// from the input.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceSelect {
  /// Keeps the items for which `select_op` is true.
  CUB_EXT_CALL(If,
               (class InputIt, class OutputIt, class CountIt, class Predicate, class Size,
                detail::if_size<Size, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, CountIt d_num_selected_out, Size num_items, Predicate select_op),
               detail::select<detail::selected_only>(call, detail::by_item(select_op), d_in, d_num_selected_out,
                                                     num_items, d_out))

  /// The same in place.
  CUB_EXT_CALL(If, (class It, class CountIt, class Predicate, class Size, detail::if_size<Size, CountIt> = 0),
               (It d_data, CountIt d_num_selected_out, Size num_items, Predicate select_op),
               detail::select<detail::selected_only>(call, detail::by_item(select_op), d_data, d_num_selected_out,
                                                     num_items, d_data))

  /// Keeps the items whose flag converts to true.
  CUB_EXT_CALL(Flagged,
               (class InputIt, class FlagIt, class OutputIt, class CountIt, class Size,
                detail::if_size<Size, CountIt, FlagIt> = 0),
               (InputIt d_in, FlagIt d_flags, OutputIt d_out, CountIt d_num_selected_out, Size num_items),
               detail::select_flagged(call, detail::by_flag(d_flags), d_in, d_out, d_num_selected_out, num_items))

  /// The same in place. `d_flags` may be `d_data`.
  CUB_EXT_CALL(Flagged, (class It, class FlagIt, class CountIt, class Size, detail::if_size<Size, FlagIt> = 0),
               (It d_data, FlagIt d_flags, CountIt d_num_selected_out, Size num_items),
               detail::select<detail::selected_only>(call, detail::by_flag(d_flags), d_data, d_num_selected_out,
                                                     num_items, d_data))

  /// Keeps the items for whose flag `select_op` is true.
  CUB_EXT_CALL(FlaggedIf,
               (class InputIt, class FlagIt, class OutputIt, class CountIt, class Predicate, class Size,
                detail::if_size<Size, FlagIt> = 0),
               (InputIt d_in, FlagIt d_flags, OutputIt d_out, CountIt d_num_selected_out, Size num_items,
                Predicate select_op),
               detail::select_flagged(call, detail::by_flag(d_flags, select_op), d_in, d_out, d_num_selected_out,
                                      num_items))

  /// The same in place. `d_flags` may be `d_data`.
  CUB_EXT_CALL(FlaggedIf,
               (class It, class FlagIt, class CountIt, class Predicate, class Size, detail::if_size<Size, FlagIt> = 0),
               (It d_data, FlagIt d_flags, CountIt d_num_selected_out, Size num_items, Predicate select_op),
               detail::select<detail::selected_only>(call, detail::by_flag(d_flags, select_op), d_data,
                                                     d_num_selected_out, num_items, d_data))

  /// Keeps the first item of each run. `equality_op(previous, current)` compares neighbours in the input.
  CUB_EXT_CALL(Unique,
               (class InputIt, class OutputIt, class CountIt, class Equal, class Size,
                detail::if_size<Size, OutputIt> = 0, detail::if_not_environment<Equal> = 0),
               (InputIt d_in, OutputIt d_out, CountIt d_num_selected_out, Size num_items, Equal equality_op),
               detail::select<detail::selected_only>(call, detail::by_run(equality_op), d_in, d_num_selected_out,
                                                     num_items, d_out))

  /// The same, by `==`.
  CUB_EXT_CALL(Unique,
               (class InputIt, class OutputIt, class CountIt, class Size, detail::if_size<Size, CountIt, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, CountIt d_num_selected_out, Size num_items),
               detail::select<detail::selected_only>(call, detail::by_run(cuda::std::equal_to<>{}), d_in,
                                                     d_num_selected_out, num_items, d_out))

  /// The same in place.
  CUB_EXT_CALL(Unique,
               (class It, class CountIt, class Equal, class Size, detail::if_size<Size, CountIt> = 0,
                detail::if_not_environment<Equal> = 0),
               (It d_data, CountIt d_num_selected_out, Size num_items, Equal equality_op),
               detail::select<detail::selected_only>(call, detail::by_run(equality_op), d_data, d_num_selected_out,
                                                     num_items, d_data))

  /// The same in place, by `==`.
  CUB_EXT_CALL(Unique, (class It, class CountIt, class Size, detail::if_size<Size, CountIt> = 0),
               (It d_data, CountIt d_num_selected_out, Size num_items),
               detail::select<detail::selected_only>(call, detail::by_run(cuda::std::equal_to<>{}), d_data,
                                                     d_num_selected_out, num_items, d_data))

  /// Keeps the first key of each run, and its value. Either output may be its input.
  CUB_EXT_CALL(UniqueByKey,
               (class KeyIt, class ValueIt, class KeyOutputIt, class ValueOutputIt, class CountIt, class Size,
                class Equal, detail::if_size<Size, ValueIt> = 0, detail::if_not_environment<Equal> = 0),
               (KeyIt d_keys_in, ValueIt d_values_in, KeyOutputIt d_keys_out, ValueOutputIt d_values_out,
                CountIt d_num_selected_out, Size num_items, Equal equality_op),
               detail::unique_by_key(call, d_keys_in, d_values_in, d_keys_out, d_values_out, d_num_selected_out,
                                     num_items, equality_op))

  /// The same, by `==`.
  CUB_EXT_CALL(UniqueByKey,
               (class KeyIt, class ValueIt, class KeyOutputIt, class ValueOutputIt, class CountIt, class Size,
                detail::if_size<Size, ValueIt> = 0),
               (KeyIt d_keys_in, ValueIt d_values_in, KeyOutputIt d_keys_out, ValueOutputIt d_values_out,
                CountIt d_num_selected_out, Size num_items),
               detail::unique_by_key(call, d_keys_in, d_values_in, d_keys_out, d_values_out, d_num_selected_out,
                                     num_items, cuda::std::equal_to<>{}))
};

}  // namespace cub_ext
