// Sorts a tile of numbers by a step for each digit in which they differ. How they are distributed plays no part.
#pragma once

#include <cub_ext/agent/tile_sort/numbers.cuh>
#include <cub_ext/agent/tile_sort/order_by_buckets.cuh>

CUB_EXT_DETAIL_BEGIN

/// How many digits cover these bits, if each starts at one of them.
template <class Number>
CUB_EXT_DEVICE int digits_over(Number bits) {
  int digits = 0;
  for (; bits != 0; bits = detail::bits_above(bits, detail::lowest_bit(bits), ranked_digit_bits)) ++digits;
  return digits;
}

/// Comes after a barrier, before which all keys were loaded.
template <class Tile, class Number>
CUB_EXT_DEVICE void digit_sort_tile(const Tile& tile, number_range<Number> range) {
  using layout = typename Tile::layout;
  const layout& memory = tile.memory;
  const auto number_at = [&](unsigned place) { return tile.order().project(memory.keys[place].get()); };
  const thread_rows own(tile.count);
  bucket_ordering<layout> ordering(memory, own);
  unsigned* const order = ordering.order();

  Number differing = 0;
#pragma unroll 2
  for (int place = own.first; place < own.end; place += warp_threads) {
    differing |= number_at(place) ^ range.least;
    order[place] = place;
  }
  memory.shared->differing.give(detail::warp_any_bits(differing));
  __syncthreads();
  differing = memory.shared->differing.take_any_bits();

  // Numbers on both sides of a power of two differ in many bits, though their distances from the least have few.
  Number origin = 0;
  if (range.digits() < detail::digits_over(differing)) {
    origin = range.least;
    differing = ~Number{0} >> detail::leading_zeros<Number>(range.greatest - range.least);
  }

  // In a pack, the last steps bring each segment together again.
  bool is_by_segment = false;
  while (true) {
    if (differing == 0 && tile.is_pack() && !is_by_segment) {
      is_by_segment = true;
      const unsigned last_segment = memory.pack.segment_of[tile.count - 1];
      differing = ~0U >> __clz(static_cast<int>(last_segment | 1U));
    }
    if (differing == 0) break;
    const int bit = detail::lowest_bit(differing);
    differing = detail::bits_above(differing, bit, ranked_digit_bits);
    detail::for_each_used_row<layout::items>(own, [&](int row) {
      const unsigned place = own.has(row) ? order[own.place(row)] : 0;
      const Number number = tile.is_pack() && is_by_segment ? memory.pack.segment_of[place] : number_at(place) - origin;
      ordering.give(row, place, static_cast<unsigned>(number >> bit) % (1U << ranked_digit_bits));
    });
    ordering.run();
  }
  finish_staging();
  __syncthreads();
  tile.write(
      0, tile.count, thread_rank(), block_threads(), [&](int place) { return memory.keys[order[place]].get(); },
      [&](int place) { return static_cast<int>(order[place]); });
  __syncthreads();
}

CUB_EXT_DETAIL_END
