#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/join.cuh>

#define CUB_EXT_JOIN_PAIRS(Name, keeps_unmatched)                                                                   \
  CUB_EXT_CALL(                                                                                                     \
      Name,                                                                                                         \
      (class LeftIt, class LeftSize, class RightIt, class RightSize, class LeftOutputIt, class RightOutputIt,       \
       class CountIt, class Less = cuda::std::less<>, detail::if_size<RightSize, RightOutputIt> = 0),               \
      (LeftIt d_left_keys, LeftSize num_left, RightIt d_right_keys, RightSize num_right,                            \
       LeftOutputIt d_left_indices_out, RightOutputIt d_right_indices_out, CountIt d_num_pairs_out,                 \
       Less compare_op = {}),                                                                                       \
      detail::join_pairs<keeps_unmatched>(call, d_left_keys, num_left, d_right_keys, num_right, d_left_indices_out, \
                                          d_right_indices_out, d_num_pairs_out, detail::as_operator(compare_op)))

#define CUB_EXT_JOIN_ROWS(Name, keeps_matched)                                                                        \
  CUB_EXT_CALL(                                                                                                       \
      Name,                                                                                                           \
      (class LeftIt, class LeftSize, class RightIt, class RightSize, class OutputIt, class CountIt,                   \
       class Less = cuda::std::less<>, detail::if_size<RightSize, CountIt> = 0),                                      \
      (LeftIt d_left_keys, LeftSize num_left, RightIt d_right_keys, RightSize num_right, OutputIt d_left_indices_out, \
       CountIt d_num_selected_out, Less compare_op = {}),                                                             \
      detail::join_rows<keeps_matched>(call, d_left_keys, num_left, d_right_keys, num_right, d_left_indices_out,      \
                                       d_num_selected_out, detail::as_operator(compare_op)))

namespace cub_ext {

/// Joins of two inputs that are sorted by `compare_op`. Two keys match if neither is less than the other.
///
/// Keys keep their own types, and `compare_op` gets one of each, in either order. An output whose type cannot hold its
/// input's size gives `cudaErrorInvalidValue`. Unsorted inputs give unspecified indices, which lie inside the inputs.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceJoin {
  /// Writes the indices of each matching pair, ordered by the left and then by the right, and their number in 64 bits.
  /// That may be as much as the product of the sizes: `args::bounded` outputs are safe against it.
  CUB_EXT_JOIN_PAIRS(Inner, false)

  /// The same, and a left key without a match gives one pair, whose right index is -1.
  CUB_EXT_JOIN_PAIRS(Left, true)

  /// Writes the index of each left key that has a match, once and in order, and their number.
  CUB_EXT_JOIN_ROWS(Semi, true)

  /// The same for the left keys that have none.
  CUB_EXT_JOIN_ROWS(Anti, false)
};

}  // namespace cub_ext

#undef CUB_EXT_JOIN_PAIRS
#undef CUB_EXT_JOIN_ROWS
