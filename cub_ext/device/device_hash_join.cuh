#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/keys.cuh>
#include <cub_ext/dispatch/hash_join.cuh>

namespace cub_ext {

/// Joins of two inputs in any order, with repeated keys on both sides. Results are in the order of the left rows, and
/// then of the right rows. For floating-point keys, -0.0 matches +0.0, and a NaN matches a NaN with the same bits.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Semi<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> left{4, 1, 2}, right{2, 4, 2}, rows(2), count(1);
/// const cudaError_t status =
///     cub_ext::DeviceHashJoin::Semi(left.begin(), 3, right.begin(), 3, rows.begin(), count.begin());
/// // Now `rows` is 0 2, and `count` is 2.
/// ```
struct DeviceHashJoin {
  /// Writes the indices of each pair of a left and a right key that match, ordered by the left and then by the right.
  /// Keys match if a radix sort would tie them.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_left_keys The left keys, in any order: numbers, or tuples or pairs of them.
  /// @param num_left How many left keys there are: an integer, or `args::deferred` with bounds.
  /// @param d_right_keys The right keys, of the same type and in any order. They go into the table, so this should be
  ///   the smaller side.
  /// @param num_right How many right keys there are, likewise. At most 2^31 - 1.
  /// @param d_left_indices_out Gets the left indices. There may be `num_left * num_right`, against which
  ///   `args::bounded` is safe.
  /// @param d_right_indices_out Gets the right indices, likewise.
  /// @param d_num_pairs_out Gets the number of pairs, on the device. It has 64 bits.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative or too large, or an output's type cannot hold its input's
  ///   size. Otherwise the status of the launches.
  template <class LeftIt, class LeftSize, class RightIt, class RightSize, class LeftOutputIt, class RightOutputIt,
            class CountIt, detail::if_size<RightSize, RightOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Inner(void* d_temp_storage, std::size_t& temp_storage_bytes, LeftIt d_left_keys,
                                           LeftSize num_left, RightIt d_right_keys, RightSize num_right,
                                           LeftOutputIt d_left_indices_out, RightOutputIt d_right_indices_out,
                                           CountIt d_num_pairs_out, cudaStream_t stream = nullptr) {
    using needs = detail::needs::hash_join<LeftIt, LeftSize, RightIt, RightSize,
                                           detail::needs::listed_rows<CountIt, LeftOutputIt, RightOutputIt>,
                                           detail::needs::long_count<CountIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHashJoin::Inner", num_left);
      return detail::hash_join_pairs<false>(call, d_left_keys, num_left, d_right_keys, num_right, d_left_indices_out,
                                            d_right_indices_out, d_num_pairs_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the indices of each pair of a left and a right key that match, ordered by the left and then by the right. A
  /// left key without a match gives one pair, whose right index is -1. Keys match if a radix sort would tie them.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_left_keys The left keys, in any order: numbers, or tuples or pairs of them.
  /// @param num_left How many left keys there are: an integer, or `args::deferred` with bounds.
  /// @param d_right_keys The right keys, of the same type and in any order. They go into the table, so this should be
  ///   the smaller side.
  /// @param num_right How many right keys there are, likewise. At most 2^31 - 1.
  /// @param d_left_indices_out Gets the left indices. There may be `num_left * num_right`, against which
  ///   `args::bounded` is safe.
  /// @param d_right_indices_out Gets the right indices, likewise.
  /// @param d_num_pairs_out Gets the number of pairs, on the device. It has 64 bits.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative or too large, or an output's type cannot hold its input's
  ///   size. Otherwise the status of the launches.
  template <class LeftIt, class LeftSize, class RightIt, class RightSize, class LeftOutputIt, class RightOutputIt,
            class CountIt, detail::if_size<RightSize, RightOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Left(void* d_temp_storage, std::size_t& temp_storage_bytes, LeftIt d_left_keys,
                                          LeftSize num_left, RightIt d_right_keys, RightSize num_right,
                                          LeftOutputIt d_left_indices_out, RightOutputIt d_right_indices_out,
                                          CountIt d_num_pairs_out, cudaStream_t stream = nullptr) {
    using needs = detail::needs::hash_join<LeftIt, LeftSize, RightIt, RightSize,
                                           detail::needs::listed_rows<CountIt, LeftOutputIt, RightOutputIt>,
                                           detail::needs::long_count<CountIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHashJoin::Left", num_left);
      return detail::hash_join_pairs<true>(call, d_left_keys, num_left, d_right_keys, num_right, d_left_indices_out,
                                           d_right_indices_out, d_num_pairs_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the index of each left key that matches a right key, once and in order. Keys match if a radix sort would
  /// tie them.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_left_keys The left keys, in any order: numbers, or tuples or pairs of them.
  /// @param num_left How many left keys there are: an integer, or `args::deferred` with bounds.
  /// @param d_right_keys The right keys, of the same type and in any order. They go into the table, so this should be
  ///   the smaller side.
  /// @param num_right How many right keys there are, likewise. At most 2^31 - 1.
  /// @param d_left_indices_out Gets the left indices.
  /// @param d_num_selected_out Gets the number of indices, on the device.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative or too large, or an output's type cannot hold its input's
  ///   size. Otherwise the status of the launches.
  template <class LeftIt, class LeftSize, class RightIt, class RightSize, class OutputIt, class CountIt,
            detail::if_size<RightSize, CountIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Semi(void* d_temp_storage, std::size_t& temp_storage_bytes, LeftIt d_left_keys,
                                          LeftSize num_left, RightIt d_right_keys, RightSize num_right,
                                          OutputIt d_left_indices_out, CountIt d_num_selected_out,
                                          cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::hash_join<LeftIt, LeftSize, RightIt, RightSize, detail::needs::listed_rows<CountIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHashJoin::Semi", num_left);
      return detail::hash_join_rows<true>(call, d_left_keys, num_left, d_right_keys, num_right, d_left_indices_out,
                                          d_num_selected_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the index of each left key that matches no right key, in order. Keys match if a radix sort would tie them.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_left_keys The left keys, in any order: numbers, or tuples or pairs of them.
  /// @param num_left How many left keys there are: an integer, or `args::deferred` with bounds.
  /// @param d_right_keys The right keys, of the same type and in any order. They go into the table, so this should be
  ///   the smaller side.
  /// @param num_right How many right keys there are, likewise. At most 2^31 - 1.
  /// @param d_left_indices_out Gets the left indices.
  /// @param d_num_selected_out Gets the number of indices, on the device.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative or too large, or an output's type cannot hold its input's
  ///   size. Otherwise the status of the launches.
  template <class LeftIt, class LeftSize, class RightIt, class RightSize, class OutputIt, class CountIt,
            detail::if_size<RightSize, CountIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Anti(void* d_temp_storage, std::size_t& temp_storage_bytes, LeftIt d_left_keys,
                                          LeftSize num_left, RightIt d_right_keys, RightSize num_right,
                                          OutputIt d_left_indices_out, CountIt d_num_selected_out,
                                          cudaStream_t stream = nullptr) {
    using needs =
        detail::needs::hash_join<LeftIt, LeftSize, RightIt, RightSize, detail::needs::listed_rows<CountIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHashJoin::Anti", num_left);
      return detail::hash_join_rows<false>(call, d_left_keys, num_left, d_right_keys, num_right, d_left_indices_out,
                                           d_num_selected_out);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each left key whether it matches a right key. Keys match if a radix sort would tie them.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_left_keys The left keys, in any order: numbers, or tuples or pairs of them.
  /// @param num_left How many left keys there are: an integer, or `args::deferred` with bounds.
  /// @param d_right_keys The right keys, of the same type and in any order. They go into the table, so this should be
  ///   the smaller side.
  /// @param num_right How many right keys there are, likewise. At most 2^31 - 1.
  /// @param d_flags_out Gets a `bool` for each left key.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative or too large. Otherwise the status of the launches.
  template <class LeftIt, class LeftSize, class RightIt, class RightSize, class FlagIt,
            detail::if_size<RightSize, RightIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Contains(void* d_temp_storage, std::size_t& temp_storage_bytes, LeftIt d_left_keys,
                                              LeftSize num_left, RightIt d_right_keys, RightSize num_right,
                                              FlagIt d_flags_out, cudaStream_t stream = nullptr) {
    using needs = detail::needs::hash_join<LeftIt, LeftSize, RightIt, RightSize, detail::needs::output<FlagIt, bool>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceHashJoin::Contains", num_left);
      return detail::hash_join_flags(call, d_left_keys, num_left, d_right_keys, num_right, d_flags_out);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_hash_join.inc>
};

}  // namespace cub_ext
