// The columns of a table, whose number and types are known only at run time.
#pragma once

#include <cub_ext/core/integers.cuh>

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

CUB_EXT_DETAIL_END
