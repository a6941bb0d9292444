#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/merge.cuh>

namespace cub_ext {

/// Stable merges of two sorted inputs. If the inputs are not sorted, the output still gets every item once, in no
/// particular order.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::MergeKeys<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> first{1, 5}, second{2, 3}, out(4);
/// const cudaError_t status = cub_ext::DeviceMerge::MergeKeys(first.begin(), 2, second.begin(), 2, out.begin());
/// // Now `out` is 1 2 3 5.
/// ```
struct DeviceMerge {
  /// Merges two sorted inputs. Among equal keys, those of the first input come first.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in1 The first input's sorted keys.
  /// @param num_keys1 The first input's size: an integer, or `args::deferred` with bounds.
  /// @param d_keys_in2 The second input's sorted keys. They are converted to the first's type.
  /// @param num_keys2 The second input's size, likewise.
  /// @param d_keys_out Gets all keys of both inputs, in order.
  /// @param compare_op The order by which both inputs are sorted.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt1, class KeyIt2, class KeyOutputIt, class Less = cuda::std::less<>, class Size1, class Size2,
            detail::if_size<Size2, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MergeKeys(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt1 d_keys_in1,
                                               Size1 num_keys1, KeyIt2 d_keys_in2, Size2 num_keys2,
                                               KeyOutputIt d_keys_out, Less compare_op = {},
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::merge<KeyIt1, Size1, KeyIt2, Size2, KeyOutputIt, Less>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceMerge::MergeKeys", num_keys1);
      return detail::merge(
          call,
          detail::make_sorted_inputs(d_keys_in1, num_keys1, d_keys_in2, num_keys2, detail::as_operator(compare_op)),
          d_keys_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Merges two sorted inputs, and moves each value with its key. Among equal keys, those of the first input come
  /// first.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in1 The first input's sorted keys.
  /// @param d_values_in1 The first input's values.
  /// @param num_pairs1 The first input's size: an integer, or `args::deferred` with bounds.
  /// @param d_keys_in2 The second input's sorted keys. They are converted to the first's type.
  /// @param d_values_in2 The second input's values. They are converted to the first's type.
  /// @param num_pairs2 The second input's size, likewise.
  /// @param d_keys_out Gets all keys of both inputs, in order.
  /// @param d_values_out Gets their values.
  /// @param compare_op The order by which both inputs are sorted.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt1, class ValueIt1, class KeyIt2, class ValueIt2, class KeyOutputIt, class ValueOutputIt,
            class Less = cuda::std::less<>, class Size1, class Size2, detail::if_size<Size2, ValueIt1> = 0>
  CUB_EXT_ABI_TAG static cudaError_t MergePairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                KeyIt1 d_keys_in1, ValueIt1 d_values_in1, Size1 num_pairs1,
                                                KeyIt2 d_keys_in2, ValueIt2 d_values_in2, Size2 num_pairs2,
                                                KeyOutputIt d_keys_out, ValueOutputIt d_values_out,
                                                Less compare_op = {}, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::merge<KeyIt1, Size1, KeyIt2, Size2, KeyOutputIt, Less>,
                                        detail::needs::merged<ValueIt1, ValueIt2, ValueOutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceMerge::MergePairs", num_pairs1);
      return detail::merge(
          call,
          detail::make_sorted_inputs(d_keys_in1, num_pairs1, d_keys_in2, num_pairs2, detail::as_operator(compare_op)),
          d_keys_out, detail::make_paired_values(d_values_in1, d_values_in2, detail::unwrap(d_values_out)));
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_merge.inc>
};

}  // namespace cub_ext
