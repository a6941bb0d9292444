#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/runs.cuh>

namespace cub_ext {

/// Finds runs of neighbours that are `==`, and writes how many it reports to `*d_num_runs_out`.
///
/// Outputs do not overlap the input.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceRunLengthEncode {
  /// Writes the last item and the length of every run.
  CUB_EXT_CALL(Encode,
               (class InputIt, class KeyOutputIt, class LengthIt, class CountIt, class Size,
                detail::if_size<Size, KeyOutputIt> = 0),
               (InputIt d_in, KeyOutputIt d_unique_out, LengthIt d_counts_out, CountIt d_num_runs_out, Size num_items),
               detail::run_length<detail::all_runs>(call, d_in, d_unique_out, d_counts_out, d_num_runs_out, num_items))

  /// Writes the offset and the length of every run of two items or more.
  CUB_EXT_CALL(NonTrivialRuns,
               (class InputIt, class OffsetIt, class LengthIt, class CountIt, class Size,
                detail::if_size<Size, OffsetIt> = 0),
               (InputIt d_in, OffsetIt d_offsets_out, LengthIt d_lengths_out, CountIt d_num_runs_out, Size num_items),
               detail::run_length<detail::nontrivial_runs>(call, d_in, d_offsets_out, d_lengths_out, d_num_runs_out,
                                                           num_items))
};

}  // namespace cub_ext
