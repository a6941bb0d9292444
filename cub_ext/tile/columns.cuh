// Reads and writes the items and the validity masks of columns.
#pragma once

#include <cub_ext/core/column.cuh>
#include <cub_ext/platform/platform.cuh>
#include <cub_ext/warp/wide_access.cuh>

CUB_EXT_DETAIL_BEGIN

/// Calls `move(in, out, stride)` for each of the widest words that a column's items can move in. Row i of that word is
/// at `in[i * stride]`.
template <int Bytes = vector_bytes, class Move>
CUB_EXT_DEVICE void for_each_word(const Column& column, Move move) {
  if constexpr (Bytes > 1) {
    if ((column.item_bytes | misalignment(column.d_in) | misalignment(column.d_out)) % Bytes != 0) {
      return detail::for_each_word<Bytes / 2>(column, move);
    }
  }
  using word = wide_word<unsigned char[Bytes]>;
  const unsigned stride = static_cast<unsigned>(column.item_bytes) / Bytes;
#pragma unroll 1
  for (unsigned part = 0; part < stride; ++part) {
    move(static_cast<const word*>(column.d_in) + part, static_cast<word*>(column.d_out) + part, stride);
  }
}

CUB_EXT_DEVICE bool is_valid(const Column& column, std::int64_t row) {
  const std::int64_t bit = column.validity_offset + row;
  return column.d_validity_in == nullptr ||
         (static_cast<const unsigned char*>(column.d_validity_in)[bit >> 3] >> (bit & 7) & 1) != 0;
}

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
