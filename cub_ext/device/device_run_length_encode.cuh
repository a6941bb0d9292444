#pragma once

#include <cub_ext/dispatch/runs.cuh>

namespace cub_ext {

/// Finds runs of neighbours that are `==`, and writes how many it reports to `*d_num_runs_out`.
///
/// Outputs do not overlap the input.
///
/// With a null `d_temp_storage`, a call only sets `temp_storage_bytes`. Otherwise it enqueues its work on `stream` and
/// returns without waiting. A negative size or too little storage gives `cudaErrorInvalidValue` before any launch.
struct DeviceRunLengthEncode {
  /// Writes the last item and the length of every run.
  template <class InputIt, class KeyOutputIt, class LengthIt, class CountIt, class Size>
  CUB_EXT_ABI_TAG static cudaError_t Encode(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            KeyOutputIt d_unique_out, LengthIt d_counts_out, CountIt d_num_runs_out,
                                            Size num_items, cudaStream_t stream = nullptr) {
    return detail::run_length<detail::all_runs>(d_temp_storage, temp_storage_bytes, d_in, d_unique_out, d_counts_out,
                                                d_num_runs_out, num_items, stream);
  }

  /// Writes the offset and the length of every run of two items or more.
  template <class InputIt, class OffsetIt, class LengthIt, class CountIt, class Size>
  CUB_EXT_ABI_TAG static cudaError_t NonTrivialRuns(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                    OffsetIt d_offsets_out, LengthIt d_lengths_out,
                                                    CountIt d_num_runs_out, Size num_items,
                                                    cudaStream_t stream = nullptr) {
    return detail::run_length<detail::nontrivial_runs>(d_temp_storage, temp_storage_bytes, d_in, d_offsets_out,
                                                       d_lengths_out, d_num_runs_out, num_items, stream);
  }
};

}  // namespace cub_ext
