// What the kernels of a top-k leave for each other.
//
// Invariant: each kernel starts only when the one before it has ended, so no table needs a fence. The kernel that finds
// the bounds zeroes a segment's two counters. The filter's blocks draw places from them, and so never write the same
// place. They go on counting past the room, which is how the last kernel learns that the sample misled them.
#pragma once

#include <cmath>

#include <cub_ext/agent/top_k/tuning.cuh>

CUB_EXT_DETAIL_BEGIN

/// What becomes of the candidates that a block selects.
enum class selection_end : std::uint8_t {
  written,  ///< Any order will do, so the block writes them to the outputs as it finds them.
  ranked,   ///< The block collects them in shared memory, and writes them in order.
  kept,     ///< The block leaves them in storage, for a sort.
};

/// The part of a top-k's plan that its kernels see.
struct selection_shape {
  std::int64_t segments;
  std::int64_t stretch;  ///< Of items, for each sample. Zero if there is no filter.
  float deviations;      ///< The margin of safety, in standard deviations.
  bool is_grouped;       ///< Whether `draw_groups_kernel` draws the samples.
  selection_end end;
  bool is_sorted_after;  ///< Whether a sort of the candidates follows. A block then selects only if the filter failed.
  int ranked;            ///< The most candidates that a block puts in order.
  std::int64_t room;     ///< For each segment's candidates.

  CUB_EXT_HOST_DEVICE bool has_filter() const { return stretch > 0; }
  CUB_EXT_HOST_DEVICE bool needs_order() const { return end != selection_end::written; }

  /// How far the number of samples among the first k may lie from `k / stretch`.
  CUB_EXT_HOST_DEVICE double sample_margin(std::int64_t k) const {
    return deviations * (::sqrt(expected_samples(k)) + 0.75);
  }

  CUB_EXT_HOST_DEVICE double expected_samples(std::int64_t k) const {
    return static_cast<double>(k) / static_cast<double>(stretch);
  }
};

template <class Candidate>
struct select_work : selection_shape {
  Candidate* candidates;
  Candidate* bounds;            ///< Two for each segment. What precedes the first goes straight to the outputs.
  unsigned long long* counts;   ///< Of each segment's candidates.
  unsigned long long* written;  ///< How many of its results went straight to the outputs.
};

/// How many candidates beyond k are cheaper to sort than to rule out.
CUB_EXT_HOST_DEVICE std::int64_t slack_for(std::int64_t k) { return k / 16 + 32; }

CUB_EXT_DETAIL_END
