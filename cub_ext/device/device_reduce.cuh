#pragma once

#include <cub_ext/dispatch/reduce.cuh>
#include <cub_ext/dispatch/runs.cuh>

namespace cub_ext {

/// Reductions, in input order: operators must be associative, but need no identity and need not commute.
///
/// Floating-point results have the same bits on every run.
///
/// With a null `d_temp_storage`, a call only sets `temp_storage_bytes`. Otherwise it enqueues its work on `stream` and
/// returns without waiting. A negative size or too little storage gives `cudaErrorInvalidValue` before any launch.
struct DeviceReduce {
  /// Writes `init` combined with all items. Partial results have the type that `reduction_op` returns for `init` and an
  /// item.
  template <class InputIt, class OutputIt, class Size, class Operator, class Initial>
  CUB_EXT_ABI_TAG static cudaError_t Reduce(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, Size num_items, Operator reduction_op, Initial init,
                                            cudaStream_t stream = nullptr) {
    return detail::reduce(d_temp_storage, temp_storage_bytes, d_in, d_out, num_items, reduction_op, detail::unchanged{},
                          init, stream);
  }

  /// The same for the results of `transform_op`, which sees each item once.
  template <class InputIt, class OutputIt, class Size, class Operator, class Transform, class Initial>
  CUB_EXT_ABI_TAG static cudaError_t TransformReduce(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                     InputIt d_in, OutputIt d_out, Size num_items,
                                                     Operator reduction_op, Transform transform_op, Initial init,
                                                     cudaStream_t stream = nullptr) {
    return detail::reduce(d_temp_storage, temp_storage_bytes, d_in, d_out, num_items, reduction_op, transform_op, init,
                          stream);
  }

  /// Writes the sum, starting from a zero of the output's type.
  template <class InputIt, class OutputIt, class Size>
  CUB_EXT_ABI_TAG static cudaError_t Sum(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, Size num_items, cudaStream_t stream = nullptr) {
    using zero = detail::output_value_of<OutputIt, typename detail::input_traits<InputIt>::item>;
    return Reduce(d_temp_storage, temp_storage_bytes, d_in, d_out, num_items, cuda::std::plus<>{}, zero{}, stream);
  }

  /// Writes the least item, or `numeric_limits::max()` if there is none.
  template <class InputIt, class OutputIt, class Size>
  CUB_EXT_ABI_TAG static cudaError_t Min(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, Size num_items, cudaStream_t stream = nullptr) {
    return detail::extreme_value<detail::extreme::first_least>(d_temp_storage, temp_storage_bytes, d_in, d_out,
                                                               num_items, stream);
  }

  /// Writes the greatest item, or `numeric_limits::lowest()` if there is none.
  template <class InputIt, class OutputIt, class Size>
  CUB_EXT_ABI_TAG static cudaError_t Max(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, Size num_items, cudaStream_t stream = nullptr) {
    return detail::extreme_value<detail::extreme::first_greatest>(d_temp_storage, temp_storage_bytes, d_in, d_out,
                                                                  num_items, stream);
  }

  /// Writes the first least item and its index. Items are compared in the value output's type.
  ///
  /// An empty input gives `numeric_limits::max()` and index 1; for a type without limits it writes nothing.
  template <class InputIt, class ValueOutputIt, class IndexOutputIt, class Size, class Less, detail::if_size<Size> = 0,
            detail::if_not_stream<Less> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            ValueOutputIt d_min_out, IndexOutputIt d_index_out, Size num_items,
                                            Less compare_op, cudaStream_t stream = nullptr) {
    return detail::run_reduction(
        d_temp_storage, temp_storage_bytes,
        detail::extremum_to<detail::extreme::first_least, InputIt>(d_min_out, d_index_out, compare_op),
        detail::unwrap_input(d_in), num_items, stream);
  }

  /// The same, by `<`.
  template <class InputIt, class ValueOutputIt, class IndexOutputIt, class Size,
            detail::if_size<Size, IndexOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            ValueOutputIt d_min_out, IndexOutputIt d_index_out, Size num_items,
                                            cudaStream_t stream = nullptr) {
    return ArgMin(d_temp_storage, temp_storage_bytes, d_in, d_min_out, d_index_out, num_items, cuda::std::less<>{},
                  stream);
  }

  /// The same, as one `KeyValuePair` whose key is the index.
  template <class InputIt, class OutputIt>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, int num_items, cudaStream_t stream = nullptr) {
    return detail::run_reduction(
        d_temp_storage, temp_storage_bytes,
        detail::extremum_to_pair<detail::extreme::first_least, InputIt>(d_out, cuda::std::less<>{}),
        detail::unwrap_input(d_in), num_items, stream);
  }

  /// Writes the first greatest item and its index. Items are compared in the value output's type.
  ///
  /// An empty input gives `numeric_limits::lowest()` and index 1; for a type without limits it writes nothing.
  template <class InputIt, class ValueOutputIt, class IndexOutputIt, class Size, class Less, detail::if_size<Size> = 0,
            detail::if_not_stream<Less> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            ValueOutputIt d_max_out, IndexOutputIt d_index_out, Size num_items,
                                            Less compare_op, cudaStream_t stream = nullptr) {
    return detail::run_reduction(
        d_temp_storage, temp_storage_bytes,
        detail::extremum_to<detail::extreme::first_greatest, InputIt>(d_max_out, d_index_out, compare_op),
        detail::unwrap_input(d_in), num_items, stream);
  }

  /// The same, by `<`.
  template <class InputIt, class ValueOutputIt, class IndexOutputIt, class Size,
            detail::if_size<Size, IndexOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            ValueOutputIt d_max_out, IndexOutputIt d_index_out, Size num_items,
                                            cudaStream_t stream = nullptr) {
    return ArgMax(d_temp_storage, temp_storage_bytes, d_in, d_max_out, d_index_out, num_items, cuda::std::less<>{},
                  stream);
  }

  /// The same, as one `KeyValuePair` whose key is the index.
  template <class InputIt, class OutputIt>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, int num_items, cudaStream_t stream = nullptr) {
    return detail::run_reduction(
        d_temp_storage, temp_storage_bytes,
        detail::extremum_to_pair<detail::extreme::first_greatest, InputIt>(d_out, cuda::std::less<>{}),
        detail::unwrap_input(d_in), num_items, stream);
  }

  /// Writes the first least and the first greatest item, and their indices. Items are compared in their own type. An
  /// empty input writes nothing.
  template <class InputIt, class MinIt, class MinIndexIt, class MaxIt, class MaxIndexIt, class Size, class Less,
            detail::if_not_stream<Less> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMinMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                               MinIt d_min_out, MinIndexIt d_min_index_out, MaxIt d_max_out,
                                               MaxIndexIt d_max_index_out, Size num_items, Less compare_op,
                                               cudaStream_t stream = nullptr) {
    return detail::run_reduction(d_temp_storage, temp_storage_bytes,
                                 detail::both_extrema_to<detail::extreme::first_greatest, InputIt>(
                                     d_min_out, d_min_index_out, d_max_out, d_max_index_out, compare_op),
                                 detail::unwrap_input(d_in), num_items, stream);
  }

  /// The same, by `<`.
  template <class InputIt, class MinIt, class MinIndexIt, class MaxIt, class MaxIndexIt, class Size>
  CUB_EXT_ABI_TAG static cudaError_t ArgMinMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                               MinIt d_min_out, MinIndexIt d_min_index_out, MaxIt d_max_out,
                                               MaxIndexIt d_max_index_out, Size num_items,
                                               cudaStream_t stream = nullptr) {
    return ArgMinMax(d_temp_storage, temp_storage_bytes, d_in, d_min_out, d_min_index_out, d_max_out, d_max_index_out,
                     num_items, cuda::std::less<>{}, stream);
  }

  /// The same with the last greatest item, as `std::minmax_element` finds it.
  template <class InputIt, class MinIt, class MinIndexIt, class MaxIt, class MaxIndexIt, class Size, class Less,
            detail::if_not_stream<Less> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMinLastMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                   MinIt d_min_out, MinIndexIt d_min_index_out, MaxIt d_max_out,
                                                   MaxIndexIt d_max_index_out, Size num_items, Less compare_op,
                                                   cudaStream_t stream = nullptr) {
    return detail::run_reduction(d_temp_storage, temp_storage_bytes,
                                 detail::both_extrema_to<detail::extreme::last_greatest, InputIt>(
                                     d_min_out, d_min_index_out, d_max_out, d_max_index_out, compare_op),
                                 detail::unwrap_input(d_in), num_items, stream);
  }

  /// The same, by `<`.
  template <class InputIt, class MinIt, class MinIndexIt, class MaxIt, class MaxIndexIt, class Size>
  CUB_EXT_ABI_TAG static cudaError_t ArgMinLastMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                   MinIt d_min_out, MinIndexIt d_min_index_out, MaxIt d_max_out,
                                                   MaxIndexIt d_max_index_out, Size num_items,
                                                   cudaStream_t stream = nullptr) {
    return ArgMinLastMax(d_temp_storage, temp_storage_bytes, d_in, d_min_out, d_min_index_out, d_max_out,
                         d_max_index_out, num_items, cuda::std::less<>{}, stream);
  }

  /// Writes the last key of each run of `==` keys, its values combined in order, and the number of runs.
  ///
  /// Keys are compared in the key output's type. Partial results have the type that `reduction_op` returns for two
  /// values, and it never mixes two runs.
  template <class KeyIt, class KeyOutputIt, class ValueIt, class ValueOutputIt, class CountIt, class Operator,
            class Size>
  CUB_EXT_ABI_TAG static cudaError_t ReduceByKey(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys_in,
                                                 KeyOutputIt d_unique_out, ValueIt d_values_in,
                                                 ValueOutputIt d_aggregates_out, CountIt d_num_runs_out,
                                                 Operator reduction_op, Size num_items, cudaStream_t stream = nullptr) {
    return detail::reduce_by_key(d_temp_storage, temp_storage_bytes, d_keys_in, d_unique_out, d_values_in,
                                 d_aggregates_out, d_num_runs_out, reduction_op, num_items,
                                 detail::equal_as_output<KeyOutputIt>{}, stream);
  }

  /// The same for the runs in which `equality_op(previous, current)` holds. It sees keys in the input's type.
  template <class KeyIt, class KeyOutputIt, class ValueIt, class ValueOutputIt, class CountIt, class Operator,
            class Size, class Equal, detail::if_not_stream<Equal> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ReduceByKey(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys_in,
                                                 KeyOutputIt d_unique_out, ValueIt d_values_in,
                                                 ValueOutputIt d_aggregates_out, CountIt d_num_runs_out,
                                                 Operator reduction_op, Size num_items, Equal equality_op,
                                                 cudaStream_t stream = nullptr) {
    return detail::reduce_by_key(d_temp_storage, temp_storage_bytes, d_keys_in, d_unique_out, d_values_in,
                                 d_aggregates_out, d_num_runs_out, reduction_op, num_items, equality_op, stream);
  }
};

}  // namespace cub_ext
