#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/runs.cuh>

namespace cub_ext {

/// Finds runs of neighbours that are `==`, and writes on the device how many it reports.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Encode<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> in{7, 7, 2}, keys(2), lengths(2), count(1);
/// const cudaError_t status =
///     cub_ext::DeviceRunLengthEncode::Encode(in.begin(), keys.begin(), lengths.begin(), count.begin(), 3);
/// // Now `keys` is 7 2, `lengths` is 2 1, and `count` is 2.
/// ```
struct DeviceRunLengthEncode {
  /// Writes the last item and the length of each run of neighbours that are `==`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_unique_out Gets the last item of each run.
  /// @param d_counts_out Gets the length of each run.
  /// @param d_num_runs_out Gets the number of runs, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note `d_unique_out` may be exactly `d_in`. Nothing else overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class KeyOutputIt, class LengthIt, class CountIt, class Size,
            detail::if_size<Size, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Encode(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            KeyOutputIt d_unique_out, LengthIt d_counts_out, CountIt d_num_runs_out,
                                            Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::runs<InputIt, detail::needs::copied<InputIt, KeyOutputIt>, LengthIt, CountIt, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRunLengthEncode::Encode", num_items);
      return detail::run_length<detail::all_runs>(call, d_in, d_unique_out, d_counts_out, d_num_runs_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the offset and the length of each run of two or more neighbours that are `==`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_offsets_out Gets the position at which each such run starts.
  /// @param d_lengths_out Gets the length of each such run.
  /// @param d_num_runs_out Gets the number of such runs, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OffsetIt, class LengthIt, class CountIt, class Size,
            detail::if_size<Size, OffsetIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t NonTrivialRuns(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                    OffsetIt d_offsets_out, LengthIt d_lengths_out,
                                                    CountIt d_num_runs_out, Size num_items,
                                                    cudaStream_t stream = nullptr) {
    using needs = detail::needs::runs<InputIt, detail::needs::run_numbers<OffsetIt>, LengthIt, CountIt, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceRunLengthEncode::NonTrivialRuns", num_items);
      return detail::run_length<detail::nontrivial_runs>(call, d_in, d_offsets_out, d_lengths_out, d_num_runs_out,
                                                         num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_run_length_encode.inc>
};

}  // namespace cub_ext
