#pragma once

#include <cub_ext/dispatch/scan.cuh>

namespace cub_ext {

/// Prefix scans in one pass. Operators must be associative; they need no identity and need not commute.
///
/// Partial results have the type that the operator returns for the initial value (or an item) and an item.
/// Floating-point results have the same bits on every run. An output may be its input exactly, or in the keyed forms
/// the keys.
///
/// With a null `d_temp_storage`, a call only sets `temp_storage_bytes`. Otherwise it enqueues its work on `stream` and
/// returns without waiting. A negative size or too little storage gives `cudaErrorInvalidValue` before any launch.
struct DeviceScan {
  /// `d_out[i]` is the sum of the items before `d_in[i]`, starting from zero.
  template <class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSum(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                  OutputIt d_out, Size num_items, cudaStream_t stream = nullptr) {
    return ExclusiveScan(d_temp_storage, temp_storage_bytes, d_in, d_out, cuda::std::plus<>{},
                         typename detail::input_traits<InputIt>::item{}, num_items, stream);
  }

  /// The same in place.
  template <class It, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSum(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                                  Size num_items, cudaStream_t stream = nullptr) {
    return ExclusiveSum(d_temp_storage, temp_storage_bytes, d_data, d_data, num_items, stream);
  }

  /// `d_out[i]` is `init_value` combined with the items before `d_in[i]`. `init_value` may be a `FutureValue`.
  template <class InputIt, class OutputIt, class Operator, class Initial, class Size,
            detail::if_size<Size, Operator> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveScan(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                   OutputIt d_out, Operator scan_op, Initial init_value, Size num_items,
                                                   cudaStream_t stream = nullptr) {
    return detail::scan<detail::scan_kind::exclusive>(d_temp_storage, temp_storage_bytes, d_in, d_out, scan_op,
                                                      init_value, num_items, stream);
  }

  /// The same in place.
  template <class It, class Operator, class Initial, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveScan(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                                   Operator scan_op, Initial init_value, Size num_items,
                                                   cudaStream_t stream = nullptr) {
    return ExclusiveScan(d_temp_storage, temp_storage_bytes, d_data, d_data, scan_op, init_value, num_items, stream);
  }

  /// `d_out[i]` is the sum of the items up to and including `d_in[i]`.
  template <class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSum(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                  OutputIt d_out, Size num_items, cudaStream_t stream = nullptr) {
    return InclusiveScan(d_temp_storage, temp_storage_bytes, d_in, d_out, cuda::std::plus<>{}, num_items, stream);
  }

  /// The same in place.
  template <class It, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSum(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                                  Size num_items, cudaStream_t stream = nullptr) {
    return InclusiveSum(d_temp_storage, temp_storage_bytes, d_data, d_data, num_items, stream);
  }

  /// `d_out[i]` is the items up to and including `d_in[i]`, combined.
  template <class InputIt, class OutputIt, class Operator, class Size, detail::if_size<Size, Operator> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveScan(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                   OutputIt d_out, Operator scan_op, Size num_items,
                                                   cudaStream_t stream = nullptr) {
    return InclusiveScanInit(d_temp_storage, temp_storage_bytes, d_in, d_out, scan_op, detail::no_initial{}, num_items,
                             stream);
  }

  /// The same in place.
  template <class It, class Operator, class Size, detail::if_size<Size> = 0>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveScan(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_data,
                                                   Operator scan_op, Size num_items, cudaStream_t stream = nullptr) {
    return InclusiveScan(d_temp_storage, temp_storage_bytes, d_data, d_data, scan_op, num_items, stream);
  }

  /// `d_out[i]` is `init_value` combined with the items up to and including `d_in[i]`.
  template <class InputIt, class OutputIt, class Operator, class Initial, class Size>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveScanInit(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       InputIt d_in, OutputIt d_out, Operator scan_op,
                                                       Initial init_value, Size num_items,
                                                       cudaStream_t stream = nullptr) {
    return detail::scan<detail::scan_kind::inclusive>(d_temp_storage, temp_storage_bytes, d_in, d_out, scan_op,
                                                      init_value, num_items, stream);
  }

  /// An `ExclusiveSum` of each run of values whose neighbouring keys are equal.
  template <class KeyIt, class ValueIt, class ValueOutputIt, class Size, class Equal = cuda::std::equal_to<>>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveSumByKey(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       KeyIt d_keys_in, ValueIt d_values_in, ValueOutputIt d_values_out,
                                                       Size num_items, Equal equality_op = {},
                                                       cudaStream_t stream = nullptr) {
    return ExclusiveScanByKey(d_temp_storage, temp_storage_bytes, d_keys_in, d_values_in, d_values_out,
                              cuda::std::plus<>{}, typename detail::input_traits<ValueIt>::item{}, num_items,
                              equality_op, stream);
  }

  /// An `ExclusiveScan` of each run. Every run starts from `init_value`, and `scan_op` never mixes two runs.
  template <class KeyIt, class ValueIt, class ValueOutputIt, class Operator, class Initial, class Size,
            class Equal = cuda::std::equal_to<>>
  CUB_EXT_ABI_TAG static cudaError_t ExclusiveScanByKey(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        KeyIt d_keys_in, ValueIt d_values_in,
                                                        ValueOutputIt d_values_out, Operator scan_op,
                                                        Initial init_value, Size num_items, Equal equality_op = {},
                                                        cudaStream_t stream = nullptr) {
    return detail::scan_by_key<detail::scan_kind::exclusive>(d_temp_storage, temp_storage_bytes, d_keys_in, d_values_in,
                                                             d_values_out, scan_op, init_value, num_items, equality_op,
                                                             stream);
  }

  /// An `InclusiveSum` of each run.
  template <class KeyIt, class ValueIt, class ValueOutputIt, class Size, class Equal = cuda::std::equal_to<>>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveSumByKey(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       KeyIt d_keys_in, ValueIt d_values_in, ValueOutputIt d_values_out,
                                                       Size num_items, Equal equality_op = {},
                                                       cudaStream_t stream = nullptr) {
    return InclusiveScanByKey(d_temp_storage, temp_storage_bytes, d_keys_in, d_values_in, d_values_out,
                              cuda::std::plus<>{}, num_items, equality_op, stream);
  }

  /// An `InclusiveScan` of each run.
  template <class KeyIt, class ValueIt, class ValueOutputIt, class Operator, class Size,
            class Equal = cuda::std::equal_to<>>
  CUB_EXT_ABI_TAG static cudaError_t InclusiveScanByKey(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                        KeyIt d_keys_in, ValueIt d_values_in,
                                                        ValueOutputIt d_values_out, Operator scan_op, Size num_items,
                                                        Equal equality_op = {}, cudaStream_t stream = nullptr) {
    return detail::scan_by_key<detail::scan_kind::inclusive>(d_temp_storage, temp_storage_bytes, d_keys_in, d_values_in,
                                                             d_values_out, scan_op, detail::no_initial{}, num_items,
                                                             equality_op, stream);
  }

  /// Turns `num_items` sizes into `num_items + 1` offsets, from zero to their total. The output may be the input.
  ///
  /// The sums have 64 bits, and so has `*d_total_out`: where it differs from the last offset, the offsets overflowed.
  template <class InputIt, class OffsetIt, class TotalIt, class Size>
  CUB_EXT_ABI_TAG static cudaError_t SizesToOffsets(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                    InputIt d_sizes, OffsetIt d_offsets_out, TotalIt d_total_out,
                                                    Size num_items, cudaStream_t stream = nullptr) {
    return detail::sizes_to_offsets(d_temp_storage, temp_storage_bytes, d_sizes, d_offsets_out, d_total_out, num_items,
                                    stream);
  }
};

}  // namespace cub_ext
