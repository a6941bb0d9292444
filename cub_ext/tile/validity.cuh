// Writes the validity masks of columns.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// A whole warp writes one word of a mask, with a bit from each lane that `has_row`. Other warps may be writing the
/// other bits.
CUB_EXT_DEVICE void write_validity(std::uint32_t* word, int lane, bool has_row, bool is_valid) {
  const unsigned rows = __ballot_sync(all_lanes, has_row);
  const unsigned valid = __ballot_sync(all_lanes, has_row && is_valid);
  if (lane != 0 || rows == 0) return;
  if (rows == all_lanes) {
    *word = valid;
  } else {
    atomicAnd(word, valid | ~rows);
    atomicOr(word, valid);
  }
}

CUB_EXT_DETAIL_END
