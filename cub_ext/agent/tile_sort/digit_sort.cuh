// Sorts a tile of numbers by a step for each digit in which they differ. How they are distributed plays no part.
#pragma once

#include <cub_ext/agent/tile_sort/numbers.cuh>
#include <cub_ext/agent/tile_sort/order_by_buckets.cuh>

CUB_EXT_DETAIL_BEGIN

/// Comes after a barrier, before which all keys were loaded.
template <class Tile, class Number>
CUB_EXT_DEVICE void digit_sort_tile(const Tile& tile, number_range<Number> range) {
  using layout = typename Tile::layout;
  const layout& memory = tile.memory;
  const auto number_at = [&](unsigned place) { return tile.order().project(memory.keys[place].get()); };
  const bucket_ordering<layout> ordering(memory, tile.count);
  unsigned* const order = ordering.order();

  Number differing = 0;
#pragma unroll 2
  for (int place = thread_rank(); place < tile.count; place += block_threads()) {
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

  constexpr bool may_be_narrow = layout::items > quick_tile_items;  // A few rows would not repay the second code.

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
    const bool is_narrow = may_be_narrow && detail::digit_at(differing, bit) >> narrow_digit_bits == 0;
    const unsigned mask = is_narrow ? (1U << narrow_digit_bits) - 1 : (1U << ranked_digit_bits) - 1;
    differing = detail::bits_above(differing, bit, ranked_digit_bits);
    const auto item_at = [&](int place) {
      const unsigned item = order[place];
      const Number number = tile.is_pack() && is_by_segment ? memory.pack.segment_of[item] : number_at(item) - origin;
      return bucketed_item{item, static_cast<unsigned>(number >> bit) & mask};
    };
    ordering.run(item_at, is_narrow);
  }
  finish_staging();
  __syncthreads();
  tile.write(
      0, tile.count, thread_rank(), block_threads(), [&](int place) { return memory.keys[order[place]].get(); },
      [&](int place) { return static_cast<int>(order[place]); });
  __syncthreads();
}

CUB_EXT_DETAIL_END
