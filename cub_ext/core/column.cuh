// The columns of a table, whose number and types are known only at run time.
#pragma once

#include <cub_ext/core/uninitialized.cuh>

namespace cub_ext {

/// Where a call reads one column of a table, and where it writes that.
///
/// A validity mask is Apache Arrow's: bit i, counted from the lowest of the first byte, is set unless row i is null.
struct Column {
  const void* d_in = nullptr;
  void* d_out = nullptr;
  int item_bytes = 0;                       ///< Zero moves only the mask, which is how a column of bits travels.
  const void* d_validity_in = nullptr;      ///< Without one, no row is null.
  std::uint32_t* d_validity_out = nullptr;  ///< Needed if the input has one. Bits beside the written rows stay.
  std::int64_t validity_offset = 0;         ///< The bit of `d_validity_in` that belongs to row 0.
};

}  // namespace cub_ext

CUB_EXT_DETAIL_BEGIN

/// So many columns travel as a kernel's parameters, of which there may be 4 KB.
inline constexpr int columns_at_hand = 32;

struct column_list {
  Column first[columns_at_hand];
  const Column* rest;  ///< In temporary storage.
  int count;

  CUB_EXT_DEVICE Column operator[](int index) const {
    if (index >= columns_at_hand) return rest[index - columns_at_hand];
    return first[index];
  }
};

template <int Bytes>
struct alignas(Bytes) column_word {
  unsigned_of<Bytes> parts[Bytes == vector_bytes ? 2 : 1];
};

/// Calls `move(in, out, stride)` for each of the widest words that a column's items can move in. Row i of that word is
/// at `in[i * stride]`.
template <int Bytes = vector_bytes, class Move>
CUB_EXT_DEVICE void for_each_word(const Column& column, Move move) {
  if constexpr (Bytes > 1) {
    if ((column.item_bytes | misalignment(column.d_in) | misalignment(column.d_out)) % Bytes != 0) {
      return detail::for_each_word<Bytes / 2>(column, move);
    }
  }
  using word = column_word<Bytes>;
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

CUB_EXT_DETAIL_END
