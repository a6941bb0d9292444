#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/merge.cuh>

namespace cub_ext {

/// Stable merges of two inputs that are sorted by `compare_op`: among equal keys, those of the first input come first.
///
/// The second input is converted to the first's types. Outputs lie apart from the inputs. Unsorted inputs fill the
/// output with items of the inputs in no particular order, and nothing outside it is touched.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceMerge {
  /// Writes all keys of both inputs, in order.
  CUB_EXT_CALL(MergeKeys,
               (class KeyIt1, class KeyIt2, class KeyOutputIt, class Less = cuda::std::less<>, class Size1, class Size2,
                detail::if_size<Size2, KeyOutputIt> = 0),
               (KeyIt1 d_keys_in1, Size1 num_keys1, KeyIt2 d_keys_in2, Size2 num_keys2, KeyOutputIt d_keys_out,
                Less compare_op = {}),
               detail::merge(call,
                             detail::make_sorted_inputs(d_keys_in1, num_keys1, d_keys_in2, num_keys2,
                                                        detail::as_operator(compare_op)),
                             d_keys_out))

  /// The same, and each value travels with its key.
  CUB_EXT_CALL(MergePairs,
               (class KeyIt1, class ValueIt1, class KeyIt2, class ValueIt2, class KeyOutputIt, class ValueOutputIt,
                class Less = cuda::std::less<>, class Size1, class Size2, detail::if_size<Size2, ValueIt1> = 0),
               (KeyIt1 d_keys_in1, ValueIt1 d_values_in1, Size1 num_pairs1, KeyIt2 d_keys_in2, ValueIt2 d_values_in2,
                Size2 num_pairs2, KeyOutputIt d_keys_out, ValueOutputIt d_values_out, Less compare_op = {}),
               detail::merge(call,
                             detail::make_sorted_inputs(d_keys_in1, num_pairs1, d_keys_in2, num_pairs2,
                                                        detail::as_operator(compare_op)),
                             d_keys_out,
                             detail::make_paired_values(d_values_in1, d_values_in2, detail::unwrap(d_values_out))))
};

}  // namespace cub_ext
