#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/join.cuh>

namespace cub_ext {

/// Joins of two sorted inputs. Unsorted inputs give unspecified indices, which lie inside the inputs.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Semi<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> left{1, 2, 4}, right{2, 2, 4}, rows(2), count(1);
/// const cudaError_t status =
///     cub_ext::DeviceJoin::Semi(left.begin(), 3, right.begin(), 3, rows.begin(), count.begin());
/// // Now `rows` is 1 2, and `count` is 2.
/// ```
struct DeviceJoin {
  /// Writes the indices of each pair of a left and a right key that match, ordered by the left and then by the right.
  /// Two keys match if neither is less than the other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_left_keys The left keys, sorted by `compare_op`.
  /// @param num_left How many left keys there are: an integer, or `args::deferred` with bounds.
  /// @param d_right_keys The right keys, sorted by `compare_op`.
  /// @param num_right How many right keys there are, likewise.
  /// @param d_left_indices_out Gets the left indices. There may be `num_left * num_right`, against which
  ///   `args::bounded` is safe.
  /// @param d_right_indices_out Gets the right indices, likewise.
  /// @param d_num_pairs_out Gets the number of pairs, on the device. It has 64 bits.
  /// @param compare_op The order of both inputs. It gets one key of each, in either order and in their own types.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or an output's type cannot hold its input's size. Otherwise
  ///   the status of the launches.
  template <class LeftIt, class LeftSize, class RightIt, class RightSize, class LeftOutputIt, class RightOutputIt,
            class CountIt, class Less = cuda::std::less<>, detail::if_size<RightSize, RightOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Inner(void* d_temp_storage, std::size_t& temp_storage_bytes, LeftIt d_left_keys,
                                           LeftSize num_left, RightIt d_right_keys, RightSize num_right,
                                           LeftOutputIt d_left_indices_out, RightOutputIt d_right_indices_out,
                                           CountIt d_num_pairs_out, Less compare_op = {},
                                           cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<
        detail::needs::join<LeftIt, LeftSize, RightIt, RightSize, CountIt, Less, LeftOutputIt, RightOutputIt>,
        detail::needs::long_count<CountIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceJoin::Inner", num_left);
      return detail::join_pairs<false>(call, d_left_keys, num_left, d_right_keys, num_right, d_left_indices_out,
                                       d_right_indices_out, d_num_pairs_out, detail::as_operator(compare_op));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the indices of each pair of a left and a right key that match, ordered by the left and then by the right. A
  /// left key without a match gives one pair, whose right index is -1. Two keys match if neither is less than the
  /// other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_left_keys The left keys, sorted by `compare_op`.
  /// @param num_left How many left keys there are: an integer, or `args::deferred` with bounds.
  /// @param d_right_keys The right keys, sorted by `compare_op`.
  /// @param num_right How many right keys there are, likewise.
  /// @param d_left_indices_out Gets the left indices. There may be `num_left * num_right`, against which
  ///   `args::bounded` is safe.
  /// @param d_right_indices_out Gets the right indices, likewise.
  /// @param d_num_pairs_out Gets the number of pairs, on the device. It has 64 bits.
  /// @param compare_op The order of both inputs. It gets one key of each, in either order and in their own types.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or an output's type cannot hold its input's size. Otherwise
  ///   the status of the launches.
  template <class LeftIt, class LeftSize, class RightIt, class RightSize, class LeftOutputIt, class RightOutputIt,
            class CountIt, class Less = cuda::std::less<>, detail::if_size<RightSize, RightOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Left(void* d_temp_storage, std::size_t& temp_storage_bytes, LeftIt d_left_keys,
                                          LeftSize num_left, RightIt d_right_keys, RightSize num_right,
                                          LeftOutputIt d_left_indices_out, RightOutputIt d_right_indices_out,
                                          CountIt d_num_pairs_out, Less compare_op = {},
                                          cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<
        detail::needs::join<LeftIt, LeftSize, RightIt, RightSize, CountIt, Less, LeftOutputIt, RightOutputIt>,
        detail::needs::long_count<CountIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceJoin::Left", num_left);
      return detail::join_pairs<true>(call, d_left_keys, num_left, d_right_keys, num_right, d_left_indices_out,
                                      d_right_indices_out, d_num_pairs_out, detail::as_operator(compare_op));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the index of each left key that matches a right key, once and in order. Two keys match if neither is less
  /// than the other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_left_keys The left keys, sorted by `compare_op`.
  /// @param num_left How many left keys there are: an integer, or `args::deferred` with bounds.
  /// @param d_right_keys The right keys, sorted by `compare_op`.
  /// @param num_right How many right keys there are, likewise.
  /// @param d_left_indices_out Gets the left indices.
  /// @param d_num_selected_out Gets the number of indices, on the device.
  /// @param compare_op The order of both inputs. It gets one key of each, in either order and in their own types.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or an output's type cannot hold its input's size. Otherwise
  ///   the status of the launches.
  template <class LeftIt, class LeftSize, class RightIt, class RightSize, class OutputIt, class CountIt,
            class Less = cuda::std::less<>, detail::if_size<RightSize, CountIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Semi(void* d_temp_storage, std::size_t& temp_storage_bytes, LeftIt d_left_keys,
                                          LeftSize num_left, RightIt d_right_keys, RightSize num_right,
                                          OutputIt d_left_indices_out, CountIt d_num_selected_out, Less compare_op = {},
                                          cudaStream_t stream = nullptr) {
    using needs = detail::needs::join<LeftIt, LeftSize, RightIt, RightSize, CountIt, Less, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceJoin::Semi", num_left);
      return detail::join_rows<true>(call, d_left_keys, num_left, d_right_keys, num_right, d_left_indices_out,
                                     d_num_selected_out, detail::as_operator(compare_op));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the index of each left key that matches no right key, in order. Two keys match if neither is less than the
  /// other.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_left_keys The left keys, sorted by `compare_op`.
  /// @param num_left How many left keys there are: an integer, or `args::deferred` with bounds.
  /// @param d_right_keys The right keys, sorted by `compare_op`.
  /// @param num_right How many right keys there are, likewise.
  /// @param d_left_indices_out Gets the left indices.
  /// @param d_num_selected_out Gets the number of indices, on the device.
  /// @param compare_op The order of both inputs. It gets one key of each, in either order and in their own types.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative, or an output's type cannot hold its input's size. Otherwise
  ///   the status of the launches.
  template <class LeftIt, class LeftSize, class RightIt, class RightSize, class OutputIt, class CountIt,
            class Less = cuda::std::less<>, detail::if_size<RightSize, CountIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Anti(void* d_temp_storage, std::size_t& temp_storage_bytes, LeftIt d_left_keys,
                                          LeftSize num_left, RightIt d_right_keys, RightSize num_right,
                                          OutputIt d_left_indices_out, CountIt d_num_selected_out, Less compare_op = {},
                                          cudaStream_t stream = nullptr) {
    using needs = detail::needs::join<LeftIt, LeftSize, RightIt, RightSize, CountIt, Less, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceJoin::Anti", num_left);
      return detail::join_rows<false>(call, d_left_keys, num_left, d_right_keys, num_right, d_left_indices_out,
                                      d_num_selected_out, detail::as_operator(compare_op));
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_join.inc>
};

}  // namespace cub_ext
