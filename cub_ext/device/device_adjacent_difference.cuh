#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/adjacent_difference.cuh>

/// `Name` and `NameCopy`, each with and without an operator.
#define CUB_EXT_ADJACENT_DIFFERENCE(Name, side)                                                                 \
  CUB_EXT_CALL(                                                                                                 \
      Name##Copy,                                                                                               \
      (class InputIt, class OutputIt, class Operator = cuda::std::minus<>, class Size,                          \
       detail::if_size<Size, OutputIt> = 0, detail::if_not_environment<Operator> = 0),                          \
      (InputIt d_input, OutputIt d_output, Size num_items, Operator difference_op = {}),                        \
      detail::adjacent_difference<detail::neighbour::side>(call, d_input, d_output, num_items, difference_op))  \
  CUB_EXT_CALL(Name,                                                                                            \
               (class It, class Operator = cuda::std::minus<>, class Size, detail::if_size<Size, Operator> = 0, \
                detail::if_not_environment<Operator> = 0),                                                      \
               (It d_input, Size num_items, Operator difference_op = {}),                                       \
               detail::adjacent_difference<detail::neighbour::side>(call, d_input, d_input, num_items, difference_op))

namespace cub_ext {

/// Writes `difference_op(item, neighbour)` for each item, and copies the one that has no neighbour. `SubtractLeft` and
/// `SubtractRight` work in place. The output of a `Copy` form may be exactly its input too.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceAdjacentDifference {
  /// The neighbour is the item before.
  CUB_EXT_ADJACENT_DIFFERENCE(SubtractLeft, left)

  /// The neighbour is the item after.
  CUB_EXT_ADJACENT_DIFFERENCE(SubtractRight, right)
};

}  // namespace cub_ext

#undef CUB_EXT_ADJACENT_DIFFERENCE
