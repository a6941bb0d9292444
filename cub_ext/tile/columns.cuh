// Reads and writes the items and the validity masks of columns.
#pragma once

#include <cub_ext/core/column.cuh>
#include <cub_ext/platform/platform.cuh>
#include <cub_ext/warp/wide_access.cuh>

CUB_EXT_DETAIL_BEGIN

/// Walks a lane through the words of consecutive items. Neighbouring lanes have neighbouring words, whatever the width.
struct word_cursor {
  unsigned stride;  ///< How many words an item has.
  int item;
  unsigned word;

  CUB_EXT_DEVICE word_cursor(unsigned stride, unsigned lane)
      : stride(stride), item(static_cast<int>(lane / stride)), word(lane % stride) {}

  CUB_EXT_DEVICE void advance() {
    word += warp_threads % stride;
    item += static_cast<int>(warp_threads / stride) + (word >= stride ? 1 : 0);
    if (word >= stride) word -= stride;
  }
};

/// Calls `move(in, out, cursor)` with the widest words that a column's items can move in, unless it has no items.
template <int Bytes = vector_bytes, class Move>
CUB_EXT_DEVICE void with_words(const Column& column, int lane, Move move) {
  if constexpr (Bytes > 1) {
    if ((column.item_bytes | misalignment(column.d_in) | misalignment(column.d_out)) % Bytes != 0) {
      return detail::with_words<Bytes / 2>(column, lane, move);
    }
  }
  using word = wide_word<unsigned char[Bytes]>;
  const auto* const in = static_cast<const word*>(column.d_in);
  auto* const out = static_cast<word*>(column.d_out);
  if (column.item_bytes == Bytes) {  // The constant leaves nothing of the cursor.
    move(in, out, word_cursor(1, lane));
  } else if (column.item_bytes > 0) {
    move(in, out, word_cursor(column.item_bytes / Bytes, lane));
  }
}

/// Byte `index` of a column's mask. Without one, no row is null.
CUB_EXT_DEVICE unsigned validity_byte(const Column& column, std::int64_t index) {
  return column.d_validity_in == nullptr ? 0xff : static_cast<const unsigned char*>(column.d_validity_in)[index];
}

/// The bits of a word that lie below `bit`, which may be outside it.
CUB_EXT_DEVICE unsigned bits_below(int bit) {
  return static_cast<unsigned>((std::uint64_t{1} << clamp(bit, 0, 32)) - 1);
}

/// Writes the bits of a mask's word that are set in `rows`. Other warps may be writing the others.
CUB_EXT_DEVICE void write_validity(std::uint32_t* word, unsigned rows, unsigned valid) {
  if (rows == all_lanes) {
    *word = valid;
  } else {
    atomicAnd(word, valid | ~rows);
    atomicOr(word, valid & rows);
  }
}

CUB_EXT_DETAIL_END
