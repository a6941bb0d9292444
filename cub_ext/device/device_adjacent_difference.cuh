#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/adjacent_difference.cuh>

namespace cub_ext {

/// Combines each item with its neighbour, in one pass.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::SubtractLeft<Arguments...>` and its siblings say whether a call
/// takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> items{1, 4, 9};
/// const cudaError_t status = cub_ext::DeviceAdjacentDifference::SubtractLeft(items.begin(), 3);
/// // Now `items` is 1 3 5.
/// ```
struct DeviceAdjacentDifference {
  /// Writes for each item `difference_op(item, the item before it)`, and copies the first item.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_input The items.
  /// @param d_output Gets a result for each item.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param difference_op Takes an item and its neighbour. By default it subtracts.
  /// @note `d_output` may be exactly `d_input`. No other overlap is allowed.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Operator = cuda::std::minus<>, class Size,
            detail::if_size<Size, OutputIt> = 0, detail::if_not_environment<Operator> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SubtractLeftCopy(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                      InputIt d_input, OutputIt d_output, Size num_items,
                                                      Operator difference_op = {}, cudaStream_t stream = nullptr) {
    using needs = detail::needs::differences<InputIt, OutputIt, Size, Operator>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceAdjacentDifference::SubtractLeftCopy", num_items);
      return detail::adjacent_difference<detail::neighbour::left>(call, d_input, d_output, num_items, difference_op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Replaces each item but the first by `difference_op(item, the item before it)`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_input The items, which the results replace.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param difference_op Takes an item and its neighbour. By default it subtracts.
  /// @note The call works in place, and `difference_op` sees only the original items.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class Operator = cuda::std::minus<>, class Size, detail::if_size<Size, Operator> = 0,
            detail::if_not_environment<Operator> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SubtractLeft(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_input,
                                                  Size num_items, Operator difference_op = {},
                                                  cudaStream_t stream = nullptr) {
    using needs = detail::needs::differences<It, It, Size, Operator>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceAdjacentDifference::SubtractLeft", num_items);
      return detail::adjacent_difference<detail::neighbour::left>(call, d_input, d_input, num_items, difference_op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each item `difference_op(item, the item after it)`, and copies the last item.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_input The items.
  /// @param d_output Gets a result for each item.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param difference_op Takes an item and its neighbour. By default it subtracts.
  /// @note `d_output` may be exactly `d_input`. No other overlap is allowed.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Operator = cuda::std::minus<>, class Size,
            detail::if_size<Size, OutputIt> = 0, detail::if_not_environment<Operator> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SubtractRightCopy(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                       InputIt d_input, OutputIt d_output, Size num_items,
                                                       Operator difference_op = {}, cudaStream_t stream = nullptr) {
    using needs = detail::needs::differences<InputIt, OutputIt, Size, Operator>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceAdjacentDifference::SubtractRightCopy", num_items);
      return detail::adjacent_difference<detail::neighbour::right>(call, d_input, d_output, num_items, difference_op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Replaces each item but the last by `difference_op(item, the item after it)`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_input The items, which the results replace.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param difference_op Takes an item and its neighbour. By default it subtracts.
  /// @note The call works in place, and `difference_op` sees only the original items.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class Operator = cuda::std::minus<>, class Size, detail::if_size<Size, Operator> = 0,
            detail::if_not_environment<Operator> = 0>
  CUB_EXT_ABI_TAG static cudaError_t SubtractRight(void* d_temp_storage, std::size_t& temp_storage_bytes, It d_input,
                                                   Size num_items, Operator difference_op = {},
                                                   cudaStream_t stream = nullptr) {
    using needs = detail::needs::differences<It, It, Size, Operator>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceAdjacentDifference::SubtractRight", num_items);
      return detail::adjacent_difference<detail::neighbour::right>(call, d_input, d_input, num_items, difference_op);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_adjacent_difference.inc>
};

}  // namespace cub_ext
