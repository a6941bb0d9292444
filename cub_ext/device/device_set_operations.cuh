#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/set_operation.cuh>

#define CUB_EXT_SET_OF_KEYS(Name, rule)                                                                              \
  CUB_EXT_CALL(                                                                                                      \
      Name,                                                                                                          \
      (class KeyIt1, class Size1, class KeyIt2, class Size2, class KeyOutputIt, class CountIt,                       \
       class Less = cuda::std::less<>, detail::if_size<Size2, KeyOutputIt> = 0),                                     \
      (KeyIt1 d_keys_in1, Size1 num_keys1, KeyIt2 d_keys_in2, Size2 num_keys2, KeyOutputIt d_keys_out,               \
       CountIt d_num_out, Less compare_op = {}),                                                                     \
      detail::set_operation<detail::rule>(                                                                           \
          call,                                                                                                      \
          detail::make_sorted_inputs(d_keys_in1, num_keys1, d_keys_in2, num_keys2, detail::as_operator(compare_op)), \
          d_keys_out, detail::no_values{}, d_num_out))

/// Each value travels with its key. `types` and `operators` end the two lists of parameters.
#define CUB_EXT_SET_OF_PAIRS(Name, rule, types, operators, combine)                                                    \
  CUB_EXT_CALL(                                                                                                        \
      Name,                                                                                                            \
      (class KeyIt1, class ValueIt1, class Size1, class KeyIt2, class ValueIt2, class Size2, class KeyOutputIt,        \
       class ValueOutputIt, class CountIt, CUB_EXT_UNPACK types, detail::if_size<Size2, ValueIt1> = 0),                \
      (KeyIt1 d_keys_in1, ValueIt1 d_values_in1, Size1 num_pairs1, KeyIt2 d_keys_in2, ValueIt2 d_values_in2,           \
       Size2 num_pairs2, KeyOutputIt d_keys_out, ValueOutputIt d_values_out, CountIt d_num_out,                        \
       CUB_EXT_UNPACK operators),                                                                                      \
      detail::set_operation<detail::rule>(                                                                             \
          call,                                                                                                        \
          detail::make_sorted_inputs(d_keys_in1, num_pairs1, d_keys_in2, num_pairs2, detail::as_operator(compare_op)), \
          d_keys_out, detail::make_paired_values(d_values_in1, d_values_in2, detail::as_sink(d_values_out)),           \
          d_num_out, combine))

/// `Name` on keys, and `NamePairs`, in which matched keys get the first input's value.
#define CUB_EXT_SET_OPERATION(Name, rule) \
  CUB_EXT_SET_OF_KEYS(Name, rule)         \
  CUB_EXT_SET_OF_PAIRS(Name##Pairs, rule, (class Less = cuda::std::less<>), (Less compare_op = {}), keep_first{})

/// `NamePairs`, in which matched keys get the value `combine_op(first, second)`.
#define CUB_EXT_COMBINING_SET_OPERATION(Name, rule)                                                             \
  CUB_EXT_SET_OF_PAIRS(Name##Pairs, rule, (class Less, class Combine, detail::if_not_environment<Combine> = 0), \
                       (Less compare_op, Combine combine_op), combine_op)

namespace cub_ext {

/// The `std::set_*` algorithms in one pass. Each call writes its output's length to `*d_num_out`, on the device.
///
/// Inputs are multisets sorted by `compare_op`. Where a key has `a` copies in the first and `b` in the second, the k-th
/// copies match. The second input is converted to the first's types. Outputs lie apart from the inputs. Unsorted inputs
/// give an unspecified result, which stays within the room stated for the call.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceSetOperations {
  /// Writes `max(a, b)` copies: the first input's, then the last of the second's. Needs room for both inputs.
  CUB_EXT_SET_OPERATION(Union, set_union)
  CUB_EXT_COMBINING_SET_OPERATION(Union, set_union)

  /// Writes the first `min(a, b)` copies of the first input. Needs room for the smaller input. `d_values_in2` is read
  /// only for a `combine_op`.
  CUB_EXT_SET_OPERATION(Intersection, set_intersection)
  CUB_EXT_COMBINING_SET_OPERATION(Intersection, set_intersection)

  /// Writes the last `a - b` copies of the first input. Needs room for the first input. `d_values_in2` is not read.
  CUB_EXT_SET_OPERATION(Difference, set_difference)

  /// Writes the last `abs(a - b)` copies of the input that has more. Needs room for both inputs.
  CUB_EXT_SET_OPERATION(SymmetricDifference, set_symmetric_difference)
};

}  // namespace cub_ext

#undef CUB_EXT_COMBINING_SET_OPERATION
#undef CUB_EXT_SET_OF_KEYS
#undef CUB_EXT_SET_OF_PAIRS
#undef CUB_EXT_SET_OPERATION
