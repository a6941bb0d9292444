#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/set_operation.cuh>

namespace cub_ext {

/// The `std::set_*` algorithms in one pass. Where a key has several copies in both inputs, the k-th copies match.
/// Unsorted inputs give an unspecified result, which stays within the room stated for the call.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Union<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> first{1, 3}, second{3, 4}, out(4), count(1);
/// const cudaError_t status =
///     cub_ext::DeviceSetOperations::Union(first.begin(), 2, second.begin(), 2, out.begin(), count.begin());
/// // Now `out` is 1 3 4 0, and `count` is 3.
/// ```
struct DeviceSetOperations {
  /// Writes the union of two sorted multisets. Of a key with `a` copies in the first input and `b` in the second, it
  /// writes all `a`, and then the last `b - a` of the second's.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in1 The first input's sorted keys.
  /// @param num_keys1 The first input's size: an integer, or `args::deferred` with bounds.
  /// @param d_keys_in2 The second input's sorted keys. They are converted to the first's type.
  /// @param num_keys2 The second input's size, likewise.
  /// @param d_keys_out Gets the resulting keys. It needs room for both inputs, or is `args::bounded`.
  /// @param d_num_out Gets the number of resulting keys, on the device.
  /// @param compare_op The order by which both inputs are sorted.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a size is read from `d_num_out`. Otherwise the status of
  ///   the launches.
  template <class KeyIt1, class Size1, class KeyIt2, class Size2, class KeyOutputIt, class CountIt,
            class Less = cuda::std::less<>, detail::if_size<Size2, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Union(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt1 d_keys_in1,
                                           Size1 num_keys1, KeyIt2 d_keys_in2, Size2 num_keys2, KeyOutputIt d_keys_out,
                                           CountIt d_num_out, Less compare_op = {}, cudaStream_t stream = nullptr) {
    using needs = detail::needs::set_operation<KeyIt1, Size1, KeyIt2, Size2, KeyOutputIt, CountIt, Less>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSetOperations::Union", num_keys1);
      return detail::set_operation<detail::set_union>(
          call,
          detail::make_sorted_inputs(d_keys_in1, num_keys1, d_keys_in2, num_keys2, detail::as_operator(compare_op)),
          d_keys_out, detail::no_values{}, d_num_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the union of two sorted multisets. Of a key with `a` copies in the first input and `b` in the second, it
  /// writes all `a`, and then the last `b - a` of the second's. Each value moves with its key, and matched keys get the
  /// first input's value.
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
  /// @param d_keys_out Gets the resulting keys. It needs room for both inputs, or is `args::bounded`.
  /// @param d_values_out Gets their values.
  /// @param d_num_out Gets the number of resulting keys, on the device.
  /// @param compare_op The order by which both inputs are sorted.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a size is read from `d_num_out`. Otherwise the status of
  ///   the launches.
  template <class KeyIt1, class ValueIt1, class Size1, class KeyIt2, class ValueIt2, class Size2, class KeyOutputIt,
            class ValueOutputIt, class CountIt, class Less = cuda::std::less<>, detail::if_size<Size2, ValueIt1> = 0>
  CUB_EXT_ABI_TAG static cudaError_t UnionPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                KeyIt1 d_keys_in1, ValueIt1 d_values_in1, Size1 num_pairs1,
                                                KeyIt2 d_keys_in2, ValueIt2 d_values_in2, Size2 num_pairs2,
                                                KeyOutputIt d_keys_out, ValueOutputIt d_values_out, CountIt d_num_out,
                                                Less compare_op = {}, cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::set_operation<KeyIt1, Size1, KeyIt2, Size2, KeyOutputIt, CountIt, Less>,
                              detail::needs::merged<ValueIt1, ValueIt2, detail::needs::unbounded<ValueOutputIt>>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSetOperations::UnionPairs", num_pairs1);
      return detail::set_operation<detail::set_union>(
          call,
          detail::make_sorted_inputs(d_keys_in1, num_pairs1, d_keys_in2, num_pairs2, detail::as_operator(compare_op)),
          d_keys_out, detail::make_paired_values(d_values_in1, d_values_in2, detail::as_sink(d_values_out)), d_num_out,
          keep_first{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the union of two sorted multisets. Of a key with `a` copies in the first input and `b` in the second, it
  /// writes all `a`, and then the last `b - a` of the second's. Each value moves with its key, but matched keys get
  /// their two values combined.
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
  /// @param d_keys_out Gets the resulting keys. It needs room for both inputs, or is `args::bounded`.
  /// @param d_values_out Gets their values.
  /// @param d_num_out Gets the number of resulting keys, on the device.
  /// @param compare_op The order by which both inputs are sorted.
  /// @param combine_op `combine_op(first, second)` gives the value of two matched keys.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a size is read from `d_num_out`. Otherwise the status of
  ///   the launches.
  template <class KeyIt1, class ValueIt1, class Size1, class KeyIt2, class ValueIt2, class Size2, class KeyOutputIt,
            class ValueOutputIt, class CountIt, class Less, class Combine, detail::if_not_environment<Combine> = 0,
            detail::if_size<Size2, ValueIt1> = 0>
  CUB_EXT_ABI_TAG static cudaError_t UnionPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                KeyIt1 d_keys_in1, ValueIt1 d_values_in1, Size1 num_pairs1,
                                                KeyIt2 d_keys_in2, ValueIt2 d_values_in2, Size2 num_pairs2,
                                                KeyOutputIt d_keys_out, ValueOutputIt d_values_out, CountIt d_num_out,
                                                Less compare_op, Combine combine_op, cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::set_operation<KeyIt1, Size1, KeyIt2, Size2, KeyOutputIt, CountIt, Less>,
                              detail::needs::merged<ValueIt1, ValueIt2, detail::needs::unbounded<ValueOutputIt>>,
                              detail::needs::combination<Combine, ValueIt1>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSetOperations::UnionPairs", num_pairs1);
      return detail::set_operation<detail::set_union>(
          call,
          detail::make_sorted_inputs(d_keys_in1, num_pairs1, d_keys_in2, num_pairs2, detail::as_operator(compare_op)),
          d_keys_out, detail::make_paired_values(d_values_in1, d_values_in2, detail::as_sink(d_values_out)), d_num_out,
          combine_op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the intersection of two sorted multisets. Of a key with `a` copies in the first input and `b` in the
  /// second, it writes the first `min(a, b)` of the first's.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in1 The first input's sorted keys.
  /// @param num_keys1 The first input's size: an integer, or `args::deferred` with bounds.
  /// @param d_keys_in2 The second input's sorted keys. They are converted to the first's type.
  /// @param num_keys2 The second input's size, likewise.
  /// @param d_keys_out Gets the resulting keys. It needs room for the smaller input, or is `args::bounded`.
  /// @param d_num_out Gets the number of resulting keys, on the device.
  /// @param compare_op The order by which both inputs are sorted.
  /// @note `d_keys_out` may be exactly `d_keys_in1` or `d_keys_in2`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a size is read from `d_num_out`. Otherwise the status of
  ///   the launches.
  template <class KeyIt1, class Size1, class KeyIt2, class Size2, class KeyOutputIt, class CountIt,
            class Less = cuda::std::less<>, detail::if_size<Size2, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Intersection(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                  KeyIt1 d_keys_in1, Size1 num_keys1, KeyIt2 d_keys_in2,
                                                  Size2 num_keys2, KeyOutputIt d_keys_out, CountIt d_num_out,
                                                  Less compare_op = {}, cudaStream_t stream = nullptr) {
    using needs = detail::needs::set_operation<KeyIt1, Size1, KeyIt2, Size2, KeyOutputIt, CountIt, Less>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSetOperations::Intersection", num_keys1);
      return detail::set_operation<detail::set_intersection>(
          call,
          detail::make_sorted_inputs(d_keys_in1, num_keys1, d_keys_in2, num_keys2, detail::as_operator(compare_op)),
          d_keys_out, detail::no_values{}, d_num_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the intersection of two sorted multisets. Of a key with `a` copies in the first input and `b` in the
  /// second, it writes the first `min(a, b)` of the first's. Each value moves with its key, and matched keys get the
  /// first input's value.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in1 The first input's sorted keys.
  /// @param d_values_in1 The first input's values.
  /// @param num_pairs1 The first input's size: an integer, or `args::deferred` with bounds.
  /// @param d_keys_in2 The second input's sorted keys. They are converted to the first's type.
  /// @param d_values_in2 The second input's values, which are not read.
  /// @param num_pairs2 The second input's size, likewise.
  /// @param d_keys_out Gets the resulting keys. It needs room for the smaller input, or is `args::bounded`.
  /// @param d_values_out Gets their values.
  /// @param d_num_out Gets the number of resulting keys, on the device.
  /// @param compare_op The order by which both inputs are sorted.
  /// @note `d_keys_out` may be exactly `d_keys_in1` or `d_keys_in2`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a size is read from `d_num_out`. Otherwise the status of
  ///   the launches.
  template <class KeyIt1, class ValueIt1, class Size1, class KeyIt2, class ValueIt2, class Size2, class KeyOutputIt,
            class ValueOutputIt, class CountIt, class Less = cuda::std::less<>, detail::if_size<Size2, ValueIt1> = 0>
  CUB_EXT_ABI_TAG static cudaError_t IntersectionPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       KeyIt1 d_keys_in1, ValueIt1 d_values_in1, Size1 num_pairs1,
                                                       KeyIt2 d_keys_in2, ValueIt2 d_values_in2, Size2 num_pairs2,
                                                       KeyOutputIt d_keys_out, ValueOutputIt d_values_out,
                                                       CountIt d_num_out, Less compare_op = {},
                                                       cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::set_operation<KeyIt1, Size1, KeyIt2, Size2, KeyOutputIt, CountIt, Less>,
                              detail::needs::merged<ValueIt1, ValueIt2, detail::needs::unbounded<ValueOutputIt>>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSetOperations::IntersectionPairs", num_pairs1);
      return detail::set_operation<detail::set_intersection>(
          call,
          detail::make_sorted_inputs(d_keys_in1, num_pairs1, d_keys_in2, num_pairs2, detail::as_operator(compare_op)),
          d_keys_out, detail::make_paired_values(d_values_in1, d_values_in2, detail::as_sink(d_values_out)), d_num_out,
          keep_first{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the intersection of two sorted multisets. Of a key with `a` copies in the first input and `b` in the
  /// second, it writes the first `min(a, b)` of the first's. Each value moves with its key, but matched keys get their
  /// two values combined.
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
  /// @param d_keys_out Gets the resulting keys. It needs room for the smaller input, or is `args::bounded`.
  /// @param d_values_out Gets their values.
  /// @param d_num_out Gets the number of resulting keys, on the device.
  /// @param compare_op The order by which both inputs are sorted.
  /// @param combine_op `combine_op(first, second)` gives the value of two matched keys.
  /// @note `d_keys_out` may be exactly `d_keys_in1` or `d_keys_in2`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a size is read from `d_num_out`. Otherwise the status of
  ///   the launches.
  template <class KeyIt1, class ValueIt1, class Size1, class KeyIt2, class ValueIt2, class Size2, class KeyOutputIt,
            class ValueOutputIt, class CountIt, class Less, class Combine, detail::if_not_environment<Combine> = 0,
            detail::if_size<Size2, ValueIt1> = 0>
  CUB_EXT_ABI_TAG static cudaError_t IntersectionPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       KeyIt1 d_keys_in1, ValueIt1 d_values_in1, Size1 num_pairs1,
                                                       KeyIt2 d_keys_in2, ValueIt2 d_values_in2, Size2 num_pairs2,
                                                       KeyOutputIt d_keys_out, ValueOutputIt d_values_out,
                                                       CountIt d_num_out, Less compare_op, Combine combine_op,
                                                       cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::set_operation<KeyIt1, Size1, KeyIt2, Size2, KeyOutputIt, CountIt, Less>,
                              detail::needs::merged<ValueIt1, ValueIt2, detail::needs::unbounded<ValueOutputIt>>,
                              detail::needs::combination<Combine, ValueIt1>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSetOperations::IntersectionPairs", num_pairs1);
      return detail::set_operation<detail::set_intersection>(
          call,
          detail::make_sorted_inputs(d_keys_in1, num_pairs1, d_keys_in2, num_pairs2, detail::as_operator(compare_op)),
          d_keys_out, detail::make_paired_values(d_values_in1, d_values_in2, detail::as_sink(d_values_out)), d_num_out,
          combine_op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the difference of two sorted multisets. Of a key with `a` copies in the first input and `b` in the second,
  /// it writes the last `a - b` of the first's.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in1 The first input's sorted keys.
  /// @param num_keys1 The first input's size: an integer, or `args::deferred` with bounds.
  /// @param d_keys_in2 The second input's sorted keys. They are converted to the first's type.
  /// @param num_keys2 The second input's size, likewise.
  /// @param d_keys_out Gets the resulting keys. It needs room for the first input, or is `args::bounded`.
  /// @param d_num_out Gets the number of resulting keys, on the device.
  /// @param compare_op The order by which both inputs are sorted.
  /// @note `d_keys_out` may be exactly `d_keys_in1`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a size is read from `d_num_out`. Otherwise the status of
  ///   the launches.
  template <class KeyIt1, class Size1, class KeyIt2, class Size2, class KeyOutputIt, class CountIt,
            class Less = cuda::std::less<>, detail::if_size<Size2, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Difference(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                KeyIt1 d_keys_in1, Size1 num_keys1, KeyIt2 d_keys_in2, Size2 num_keys2,
                                                KeyOutputIt d_keys_out, CountIt d_num_out, Less compare_op = {},
                                                cudaStream_t stream = nullptr) {
    using needs = detail::needs::set_operation<KeyIt1, Size1, KeyIt2, Size2, KeyOutputIt, CountIt, Less>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSetOperations::Difference", num_keys1);
      return detail::set_operation<detail::set_difference>(
          call,
          detail::make_sorted_inputs(d_keys_in1, num_keys1, d_keys_in2, num_keys2, detail::as_operator(compare_op)),
          d_keys_out, detail::no_values{}, d_num_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the difference of two sorted multisets. Of a key with `a` copies in the first input and `b` in the second,
  /// it writes the last `a - b` of the first's. Each value moves with its key.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in1 The first input's sorted keys.
  /// @param d_values_in1 The first input's values.
  /// @param num_pairs1 The first input's size: an integer, or `args::deferred` with bounds.
  /// @param d_keys_in2 The second input's sorted keys. They are converted to the first's type.
  /// @param d_values_in2 The second input's values, which are not read.
  /// @param num_pairs2 The second input's size, likewise.
  /// @param d_keys_out Gets the resulting keys. It needs room for the first input, or is `args::bounded`.
  /// @param d_values_out Gets their values.
  /// @param d_num_out Gets the number of resulting keys, on the device.
  /// @param compare_op The order by which both inputs are sorted.
  /// @note `d_keys_out` may be exactly `d_keys_in1`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a size is read from `d_num_out`. Otherwise the status of
  ///   the launches.
  template <class KeyIt1, class ValueIt1, class Size1, class KeyIt2, class ValueIt2, class Size2, class KeyOutputIt,
            class ValueOutputIt, class CountIt, class Less = cuda::std::less<>, detail::if_size<Size2, ValueIt1> = 0>
  CUB_EXT_ABI_TAG static cudaError_t DifferencePairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                     KeyIt1 d_keys_in1, ValueIt1 d_values_in1, Size1 num_pairs1,
                                                     KeyIt2 d_keys_in2, ValueIt2 d_values_in2, Size2 num_pairs2,
                                                     KeyOutputIt d_keys_out, ValueOutputIt d_values_out,
                                                     CountIt d_num_out, Less compare_op = {},
                                                     cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::set_operation<KeyIt1, Size1, KeyIt2, Size2, KeyOutputIt, CountIt, Less>,
                              detail::needs::merged<ValueIt1, ValueIt2, detail::needs::unbounded<ValueOutputIt>>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSetOperations::DifferencePairs", num_pairs1);
      return detail::set_operation<detail::set_difference>(
          call,
          detail::make_sorted_inputs(d_keys_in1, num_pairs1, d_keys_in2, num_pairs2, detail::as_operator(compare_op)),
          d_keys_out, detail::make_paired_values(d_values_in1, d_values_in2, detail::as_sink(d_values_out)), d_num_out,
          keep_first{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the symmetric difference of two sorted multisets. Of a key with `a` copies in the first input and `b` in
  /// the second, it writes the last `abs(a - b)` of the input that has more.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in1 The first input's sorted keys.
  /// @param num_keys1 The first input's size: an integer, or `args::deferred` with bounds.
  /// @param d_keys_in2 The second input's sorted keys. They are converted to the first's type.
  /// @param num_keys2 The second input's size, likewise.
  /// @param d_keys_out Gets the resulting keys. It needs room for both inputs, or is `args::bounded`.
  /// @param d_num_out Gets the number of resulting keys, on the device.
  /// @param compare_op The order by which both inputs are sorted.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a size is read from `d_num_out`. Otherwise the status of
  ///   the launches.
  template <class KeyIt1, class Size1, class KeyIt2, class Size2, class KeyOutputIt, class CountIt,
            class Less = cuda::std::less<>, detail::if_size<Size2, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SymmetricDifference(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                         KeyIt1 d_keys_in1, Size1 num_keys1, KeyIt2 d_keys_in2,
                                                         Size2 num_keys2, KeyOutputIt d_keys_out, CountIt d_num_out,
                                                         Less compare_op = {}, cudaStream_t stream = nullptr) {
    using needs = detail::needs::set_operation<KeyIt1, Size1, KeyIt2, Size2, KeyOutputIt, CountIt, Less>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSetOperations::SymmetricDifference", num_keys1);
      return detail::set_operation<detail::set_symmetric_difference>(
          call,
          detail::make_sorted_inputs(d_keys_in1, num_keys1, d_keys_in2, num_keys2, detail::as_operator(compare_op)),
          d_keys_out, detail::no_values{}, d_num_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the symmetric difference of two sorted multisets. Of a key with `a` copies in the first input and `b` in
  /// the second, it writes the last `abs(a - b)` of the input that has more. Each value moves with its key.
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
  /// @param d_keys_out Gets the resulting keys. It needs room for both inputs, or is `args::bounded`.
  /// @param d_values_out Gets their values.
  /// @param d_num_out Gets the number of resulting keys, on the device.
  /// @param compare_op The order by which both inputs are sorted.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or a size is read from `d_num_out`. Otherwise the status of
  ///   the launches.
  template <class KeyIt1, class ValueIt1, class Size1, class KeyIt2, class ValueIt2, class Size2, class KeyOutputIt,
            class ValueOutputIt, class CountIt, class Less = cuda::std::less<>, detail::if_size<Size2, ValueIt1> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SymmetricDifferencePairs(
      void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt1 d_keys_in1, ValueIt1 d_values_in1, Size1 num_pairs1,
      KeyIt2 d_keys_in2, ValueIt2 d_values_in2, Size2 num_pairs2, KeyOutputIt d_keys_out, ValueOutputIt d_values_out,
      CountIt d_num_out, Less compare_op = {}, cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::all_of<detail::needs::set_operation<KeyIt1, Size1, KeyIt2, Size2, KeyOutputIt, CountIt, Less>,
                              detail::needs::merged<ValueIt1, ValueIt2, detail::needs::unbounded<ValueOutputIt>>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceSetOperations::SymmetricDifferencePairs", num_pairs1);
      return detail::set_operation<detail::set_symmetric_difference>(
          call,
          detail::make_sorted_inputs(d_keys_in1, num_pairs1, d_keys_in2, num_pairs2, detail::as_operator(compare_op)),
          d_keys_out, detail::make_paired_values(d_values_in1, d_values_in2, detail::as_sink(d_values_out)), d_num_out,
          keep_first{});
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_set_operations.inc>
};

}  // namespace cub_ext
