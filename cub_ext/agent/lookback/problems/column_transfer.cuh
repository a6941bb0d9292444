// Takes the selected rows of every column of a table to their outputs.
#pragma once

#include <cub_ext/agent/lookback/problems/select.cuh>
#include <cub_ext/tile/columns.cuh>

CUB_EXT_DETAIL_BEGIN

/// The rows that a warp keeps. It writes them in rounds of 32 that start on whole multiples of that.
struct kept_rows {
  const std::uint16_t* rows;  ///< Counted from `first_in`.
  int count;
  std::int64_t first_in, first_out;
  int lane;

  CUB_EXT_DEVICE int skew() const { return static_cast<int>(first_out & (warp_threads - 1)); }

  template <class Word>
  CUB_EXT_DEVICE void move_items(const Word* in, Word* out, word_cursor cursor) const {
    constexpr int batch = clamp(column_batch_bytes / bytes_of<Word>, 1, column_batch_words);
    const std::size_t stride = cursor.stride;
    if (stride == 1) cursor.item -= skew();
    in += first_in * stride;
#pragma unroll 1
    for (std::size_t place = (first_out + cursor.item) * stride + cursor.word; cursor.item < count;
         place += batch * warp_threads) {
      Word words[batch] = {};
      word_cursor written = cursor;
#pragma unroll
      for (int round = 0; round < batch; ++round, cursor.advance()) {
        if ((round > 0 || cursor.item >= 0) && cursor.item < count)
          words[round] = in[rows[cursor.item] * stride + cursor.word];
      }
#pragma unroll
      for (int round = 0; round < batch; ++round, written.advance()) {
        if ((round > 0 || written.item >= 0) && written.item < count) out[place + round * warp_threads] = words[round];
      }
    }
  }

  /// Lane l has word l of a mask in which row `first_in` is bit `lead`, and writes word l of the warp's output.
  CUB_EXT_DEVICE void move_bits(std::uint32_t word, int lead, std::uint32_t* out) const {
    unsigned valid = 0;
#pragma unroll 4
    for (int round = 0; round * warp_threads < count + skew(); ++round) {
      const unsigned bit = lead + rows[clamp(round * warp_threads + lane - skew(), 0, count - 1)];
      const unsigned votes =
          __ballot_sync(all_lanes, (detail::shuffle(word, static_cast<int>(bit / 32)) >> bit % 32 & 1) != 0);
      if (round == lane) valid = votes;
    }
    const int first = skew() - lane * warp_threads;
    const unsigned own = detail::bits_below(first + count) & ~detail::bits_below(first);
    if (own != 0) detail::write_validity(out + first_out / warp_threads + lane, own, valid);
  }
};

struct column_transfer : staged_positions {
  static constexpr bool looks_up = false;
  static constexpr const char* in = nullptr;  ///< A test by flags reads no items.
  static constexpr writes_first_part destination{};

  column_list columns;

  template <class Warp, int Items>
  CUB_EXT_DEVICE void write(const Warp& warp, stage<Items>& positions, const selection<Items> (&parts)[1],
                            part_counts<1> before) const {
    static_assert(Items < warp_threads, "a lane holds one word of the warp's part of a mask");
    const kept_rows kept{positions.items(), parts[0].count, warp.offset, before.of[0], warp.rank};
#pragma unroll 1
    for (int index = 0; index < columns.count && kept.count > 0; ++index) {
      const Column column = columns[index];
      // The mask's loads are in flight beside the items'.
      const std::int64_t first_bit = column.validity_offset + warp.offset;
      const auto lead = static_cast<int>(first_bit & 7);
      unsigned bytes[4] = {};
      if (column.d_validity_out != nullptr) {
#pragma unroll
        for (int byte = 0; byte < 4; ++byte) {
          const int own = 4 * warp.rank + byte;
          if (8 * own < lead + warp.count) bytes[byte] = detail::validity_byte(column, (first_bit >> 3) + own);
        }
      }
      detail::with_words(column, warp.rank,
                         [&](auto* in, auto* out, word_cursor cursor) { kept.move_items(in, out, cursor); });
      if (column.d_validity_out != nullptr)
        kept.move_bits(bytes[0] | bytes[1] << 8 | bytes[2] << 16 | bytes[3] << 24, lead, column.d_validity_out);
    }
  }
};

template <>
inline constexpr bool moves_columns<column_transfer> = true;

CUB_EXT_DETAIL_END
