#pragma once

#include <cub_ext/dispatch/merge.cuh>

namespace cub_ext {

/// Stable merges of two inputs that are sorted by `compare_op`: among equal keys, those of the first input come first.
///
/// The second input is converted to the first's types. Outputs lie apart from the inputs. Unsorted inputs fill the
/// output with items of the inputs in no particular order, and nothing outside it is touched.
///
/// With a null `d_temp_storage`, a call only sets `temp_storage_bytes`. Otherwise it enqueues its work on `stream` and
/// returns without waiting. A negative size or too little storage gives `cudaErrorInvalidValue` before any launch.
struct DeviceMerge {
  /// Writes all keys of both inputs, in order.
  template <class KeyIt1, class Size1, class KeyIt2, class Size2, class KeyOutputIt, class Less = cuda::std::less<>>
  CUB_EXT_ABI_TAG static cudaError_t MergeKeys(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt1 d_keys_in1,
                                               Size1 num_keys1, KeyIt2 d_keys_in2, Size2 num_keys2,
                                               KeyOutputIt d_keys_out, Less compare_op = {},
                                               cudaStream_t stream = nullptr) {
    return detail::merge(d_temp_storage, temp_storage_bytes,
                         detail::make_sorted_inputs(d_keys_in1, num_keys1, d_keys_in2, num_keys2, compare_op),
                         d_keys_out, detail::no_values{}, stream);
  }

  /// The same, and each value travels with its key.
  template <class KeyIt1, class ValueIt1, class Size1, class KeyIt2, class ValueIt2, class Size2, class KeyOutputIt,
            class ValueOutputIt, class Less = cuda::std::less<>>
  CUB_EXT_ABI_TAG static cudaError_t MergePairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                KeyIt1 d_keys_in1, ValueIt1 d_values_in1, Size1 num_pairs1,
                                                KeyIt2 d_keys_in2, ValueIt2 d_values_in2, Size2 num_pairs2,
                                                KeyOutputIt d_keys_out, ValueOutputIt d_values_out,
                                                Less compare_op = {}, cudaStream_t stream = nullptr) {
    return detail::merge(d_temp_storage, temp_storage_bytes,
                         detail::make_sorted_inputs(d_keys_in1, num_pairs1, d_keys_in2, num_pairs2, compare_op),
                         d_keys_out,
                         detail::make_paired_values(d_values_in1, d_values_in2, detail::unwrap(d_values_out)), stream);
  }
};

}  // namespace cub_ext
