// Takes the selected rows of every column of a table to their outputs.
#pragma once

#include <cub_ext/agent/lookback/problems/select.cuh>
#include <cub_ext/tile/columns.cuh>

CUB_EXT_DETAIL_BEGIN

struct column_transfer : staged_positions {
  static constexpr bool looks_up = false;
  static constexpr const char* in = nullptr;  ///< A test by flags reads no items.
  static constexpr writes_first_part destination{};

  column_list columns;

  template <class Warp, int Items>
  CUB_EXT_DEVICE void write(const Warp& warp, stage<Items>& positions, const selection<Items> (&parts)[1],
                            part_counts<1> before) const {
    const int count = parts[0].count;
    const auto skew = static_cast<int>(before.of[0] % warp_threads);
    const std::uint16_t* const rows = positions.items();
#pragma unroll 1
    for (int index = 0; index < columns.count && count > 0; ++index) {
      const Column column = columns[index];
      detail::for_each_word(column, [&](auto* from, auto* to, std::size_t stride) {
        using word = std::remove_pointer_t<decltype(to)>;
        from += warp.offset * stride;
        to += before.of[0] * stride;
        warp.template copy<word, column_load_batch>(
            count, skew, [&](std::ptrdiff_t kept) { return from[rows[kept] * stride]; },
            [&](std::ptrdiff_t kept, const word& item) { to[kept * stride] = item; });
      });
      if (column.d_validity_out == nullptr) continue;
      std::uint32_t* word = column.d_validity_out + before.of[0] / warp_threads;
      for (int first = -skew; first < count; first += warp_threads) {
        const int kept = first + warp.lane();
        const bool has_row = kept >= 0 && kept < count;
        detail::write_validity(word++, warp.lane(), has_row,
                               has_row && detail::is_valid(column, warp.offset + rows[kept]));
      }
    }
  }
};

template <>
inline constexpr bool moves_columns<column_transfer> = true;

CUB_EXT_DETAIL_END
