// The words through which tiles and the scanner pass aggregates and prefixes.
#pragma once

#include <cub_ext/util/seam.cuh>

namespace cub_ext::detail {

/// Carries one value from one writer to one reader.
///
/// Invariant: every 64-bit word holds 32 bits of the value beside a tag, and is stored and loaded whole. A reader that
/// finds the tag in every word therefore has the whole value, in whatever order the words arrived, so a value of any
/// size needs no release or acquire. Tag 0 means empty.
template <class T>
struct mailbox {
  static constexpr int pair_count = divide_up(bytes_of<T>, 8);
  word_pair pairs[pair_count];

  CUB_EXT_DEVICE void clear() {
#pragma unroll(unroll_words<pair_count>)
    for (word_pair& pair : pairs) store_relaxed(&pair, {0, 0});
  }

  CUB_EXT_DEVICE void publish(const T& value, std::uint32_t tag) {
    std::uint32_t pieces[2 * pair_count];
    pieces[2 * pair_count - 2] = pieces[2 * pair_count - 1] = 0;
    memcpy(pieces, static_cast<const void*>(&value), sizeof(T));
    const std::uint64_t high = std::uint64_t{tag} << 32;
#pragma unroll(unroll_words<pair_count>)
    for (int pair = 0; pair < pair_count; ++pair) {
      store_relaxed(pairs + pair, {high | pieces[2 * pair], high | pieces[2 * pair + 1]});
    }
  }

  CUB_EXT_DEVICE maybe<T> peek(std::uint32_t tag, bool acquires = false) const {
    std::uint32_t pieces[2 * pair_count];
    std::uint64_t mismatch = 0;
#pragma unroll(unroll_words<pair_count>)
    for (int pair = 0; pair < pair_count; ++pair) {
      const word_pair words =
          acquires && pair == pair_count - 1 ? load_acquire(pairs + pair) : load_relaxed(pairs + pair);
      pieces[2 * pair] = static_cast<std::uint32_t>(words.first);
      pieces[2 * pair + 1] = static_cast<std::uint32_t>(words.second);
      mismatch |= (words.first >> 32 ^ tag) | (words.second >> 32 ^ tag);
    }
    return {from_bytes<uninitialized<T>>(pieces), mismatch == 0};
  }
};

/// Mailboxes start as garbage. Either they are all cleared beforehand, or the grid `clears_itself`, with no barrier:
///  - Each mailbox is cleared by its reader, who therefore never sees garbage.
///  - The scanner may wipe out an early aggregate, so a tile stays until it is answered and publishes again if need be.
///  - The scanner answers a tile only after seeing that tile's own aggregate. The release in `introduce` pairs with the
///    acquire in `peek_aggregate`; without them the tile's clearing could land after the answer, and wipe that out.
template <class Aggregate>
struct tile_states {
  /// A sector to itself, so that a tile's polls do not meet the writes to its neighbours.
  struct alignas(32) prefix_mailbox : mailbox<Aggregate> {};

  mailbox<Aggregate>* aggregates;
  prefix_mailbox* prefixes;
  bool clears_itself;
  int ring_bits;  ///< Tiles whose numbers agree in this many low bits share a slot, and their tags tell them apart.

  CUB_EXT_DEVICE unsigned slot(unsigned tile) const { return tile & ((1U << ring_bits) - 1); }
  CUB_EXT_DEVICE std::uint32_t tag(unsigned tile) const { return (tile >> ring_bits) + 1; }

  CUB_EXT_DEVICE void clear(unsigned tile) const {
    aggregates[tile].clear();
    prefixes[tile].clear();
  }

  CUB_EXT_DEVICE void publish_aggregate(unsigned tile, const Aggregate& value) const {
    aggregates[slot(tile)].publish(value, tag(tile));
  }
  CUB_EXT_DEVICE maybe<Aggregate> peek_aggregate(unsigned tile) const {
    return aggregates[slot(tile)].peek(tag(tile), clears_itself);
  }

  CUB_EXT_DEVICE void publish_prefix(unsigned tile, const Aggregate& value) const {
    prefixes[slot(tile)].publish(value, tag(tile));
  }

  /// Comes before a tile's first `publish_aggregate` in a grid that clears itself.
  CUB_EXT_DEVICE void introduce(unsigned tile) const {
    prefixes[tile].clear();
    release_fence();
  }

  template <class Publish>
  CUB_EXT_DEVICE maybe<Aggregate> wait_for_prefix(unsigned tile, Publish publish_again) const {
    for (;; pause_polling(100)) {
      const maybe<Aggregate> prefix = prefixes[slot(tile)].peek(tag(tile));
      const bool was_wiped = clears_itself && !aggregates[tile].peek(tag(tile)).present;
      if (prefix.present) return prefix;
      if (was_wiped) publish_again();
    }
  }
};

inline constexpr int clear_threads = 256;

template <class Aggregate>
__global__ void __launch_bounds__(clear_threads) clear_kernel(tile_states<Aggregate> states, std::int64_t tiles) {
  release_next_grid();
  const std::int64_t tile = std::int64_t{blockIdx.x} * clear_threads + threadIdx.x;
  if (tile < tiles) states.clear(tile);
}

}  // namespace cub_ext::detail
