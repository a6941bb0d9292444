#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/partition_in_place.cuh>

namespace cub_ext {

/// Splits items into selected and rejected ones, and writes how many were selected to `*d_num_selected_out`.
///
/// A predicate sees each item once. Outputs overlap neither the inputs nor each other.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DevicePartition {
  /// Selected items fill `d_out` from the front, in order. Rejected ones fill it from the back, so they end up
  /// reversed.
  CUB_EXT_CALL(If,
               (class InputIt, class OutputIt, class CountIt, class Predicate, class Size,
                detail::if_size<Size, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, CountIt d_num_selected_out, Size num_items, Predicate select_op),
               detail::select<detail::front_and_back>(call, detail::by_item(select_op), d_in, d_num_selected_out,
                                                      num_items, d_out))

  /// The same for the items whose flag converts to true.
  CUB_EXT_CALL(Flagged,
               (class InputIt, class FlagIt, class OutputIt, class CountIt, class Size,
                detail::if_size<Size, CountIt, FlagIt> = 0),
               (InputIt d_in, FlagIt d_flags, OutputIt d_out, CountIt d_num_selected_out, Size num_items),
               detail::select<detail::front_and_back>(call, detail::by_flag(d_flags), d_in, d_num_selected_out,
                                                      num_items, d_out))

  /// The same for the items for whose flag `select_op` is true.
  CUB_EXT_CALL(FlaggedIf,
               (class InputIt, class FlagIt, class OutputIt, class CountIt, class Size, class Predicate,
                detail::if_size<Size, FlagIt> = 0),
               (InputIt d_in, FlagIt d_flags, OutputIt d_out, CountIt d_num_selected_out, Size num_items,
                Predicate select_op),
               detail::select<detail::front_and_back>(call, detail::by_flag(d_flags, select_op), d_in,
                                                      d_num_selected_out, num_items, d_out))

  /// `If` in place. The storage holds one copy of the input.
  CUB_EXT_CALL(If, (class It, class CountIt, class Size, class Predicate, detail::if_size<Size, CountIt> = 0),
               (It d_data, CountIt d_num_selected_out, Size num_items, Predicate select_op),
               detail::partition_in_place<detail::rejected_order::reversed>(call, detail::by_item(select_op), d_data,
                                                                            d_num_selected_out, num_items))

  /// `Flagged` in place. `d_flags` may be `d_data`.
  CUB_EXT_CALL(Flagged, (class It, class FlagIt, class CountIt, class Size, detail::if_size<Size, FlagIt> = 0),
               (It d_data, FlagIt d_flags, CountIt d_num_selected_out, Size num_items),
               detail::partition_in_place<detail::rejected_order::reversed>(call, detail::by_flag(d_flags), d_data,
                                                                            d_num_selected_out, num_items))

  /// `FlaggedIf` in place.
  CUB_EXT_CALL(FlaggedIf,
               (class It, class FlagIt, class CountIt, class Size, class Predicate, detail::if_size<Size, FlagIt> = 0),
               (It d_data, FlagIt d_flags, CountIt d_num_selected_out, Size num_items, Predicate select_op),
               detail::partition_in_place<detail::rejected_order::reversed>(call, detail::by_flag(d_flags, select_op),
                                                                            d_data, d_num_selected_out, num_items))

  /// Three parts, each in input order. The second predicate sees only the items that the first refused.
  ///
  /// `d_num_selected_out[0]` and `[1]` get the sizes of the first two parts.
  CUB_EXT_CALL(If,
               (class InputIt, class FirstIt, class SecondIt, class RestIt, class CountIt, class FirstPredicate,
                class SecondPredicate, class Size, detail::if_size<Size, FirstIt> = 0),
               (InputIt d_in, FirstIt d_first_part_out, SecondIt d_second_part_out, RestIt d_unselected_out,
                CountIt d_num_selected_out, Size num_items, FirstPredicate select_first_part_op,
                SecondPredicate select_second_part_op),
               detail::select<detail::three_parts>(call, detail::by_items(select_first_part_op, select_second_part_op),
                                                   d_in, d_num_selected_out, num_items, d_first_part_out,
                                                   d_second_part_out, d_unselected_out))

  /// Writes selected and rejected items to two outputs, both in input order.
  CUB_EXT_CALL(IfCopy,
               (class InputIt, class SelectedIt, class RejectedIt, class CountIt, class Size, class Predicate,
                detail::if_size<Size, SelectedIt> = 0),
               (InputIt d_in, SelectedIt d_selected_out, RejectedIt d_rejected_out, CountIt d_num_selected_out,
                Size num_items, Predicate select_op),
               detail::select<detail::selected_and_rejected>(call, detail::by_item(select_op), d_in, d_num_selected_out,
                                                             num_items, d_selected_out, d_rejected_out))

  /// The same for the items whose flag converts to true.
  CUB_EXT_CALL(FlaggedCopy,
               (class InputIt, class FlagIt, class SelectedIt, class RejectedIt, class CountIt, class Size,
                detail::if_size<Size, FlagIt> = 0),
               (InputIt d_in, FlagIt d_flags, SelectedIt d_selected_out, RejectedIt d_rejected_out,
                CountIt d_num_selected_out, Size num_items),
               detail::select<detail::selected_and_rejected>(call, detail::by_flag(d_flags), d_in, d_num_selected_out,
                                                             num_items, d_selected_out, d_rejected_out))

  /// The same for the items for whose flag `select_op` is true.
  CUB_EXT_CALL(FlaggedIfCopy,
               (class InputIt, class FlagIt, class SelectedIt, class RejectedIt, class CountIt, class Size,
                class Predicate, detail::if_size<Size, FlagIt> = 0),
               (InputIt d_in, FlagIt d_flags, SelectedIt d_selected_out, RejectedIt d_rejected_out,
                CountIt d_num_selected_out, Size num_items, Predicate select_op),
               detail::select<detail::selected_and_rejected>(call, detail::by_flag(d_flags, select_op), d_in,
                                                             d_num_selected_out, num_items, d_selected_out,
                                                             d_rejected_out))

  /// Moves the selected items to the front, and keeps the order on both sides. The storage holds one copy of the input.
  CUB_EXT_CALL(StableIf, (class It, class CountIt, class Size, class Predicate, detail::if_size<Size, CountIt> = 0),
               (It d_data, CountIt d_num_selected_out, Size num_items, Predicate select_op),
               detail::partition_in_place<detail::rejected_order::kept>(call, detail::by_item(select_op), d_data,
                                                                        d_num_selected_out, num_items))

  /// The same for the items whose flag converts to true. `d_flags` may be `d_data`.
  CUB_EXT_CALL(StableFlagged, (class It, class FlagIt, class CountIt, class Size, detail::if_size<Size, FlagIt> = 0),
               (It d_data, FlagIt d_flags, CountIt d_num_selected_out, Size num_items),
               detail::partition_in_place<detail::rejected_order::kept>(call, detail::by_flag(d_flags), d_data,
                                                                        d_num_selected_out, num_items))

  /// The same for the items for whose flag `select_op` is true.
  CUB_EXT_CALL(StableFlaggedIf,
               (class It, class FlagIt, class CountIt, class Size, class Predicate, detail::if_size<Size, FlagIt> = 0),
               (It d_data, FlagIt d_flags, CountIt d_num_selected_out, Size num_items, Predicate select_op),
               detail::partition_in_place<detail::rejected_order::kept>(call, detail::by_flag(d_flags, select_op),
                                                                        d_data, d_num_selected_out, num_items))
};

}  // namespace cub_ext
