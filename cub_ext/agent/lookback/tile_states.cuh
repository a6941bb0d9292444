// The words through which tiles and the scanner pass aggregates and prefixes, where each tile has a block.
#pragma once

#include <cub_ext/agent/lookback/handover.cuh>

CUB_EXT_DETAIL_BEGIN

/// Mailboxes start as garbage. Either they are all cleared beforehand, or the grid `clears_itself`, with no barrier:
///  - Each mailbox is cleared by its reader, who therefore never sees garbage.
///  - The scanner may wipe out an early aggregate, so a tile stays until it is answered and publishes again if need be.
///  - The scanner answers a tile only after seeing that tile's own aggregate. The tile's fence pairs with the
///    acquire in `peek_aggregate`; without them the tile's clearing could land after the answer, and wipe that out.
template <class Aggregate>
struct tile_states {
  static constexpr bool needs_every_tile_to_wait = false;

  static constexpr std::uint32_t tag = 1;

  mailbox<Aggregate>* aggregates;
  padded_mailbox<Aggregate>* prefixes;
  scanner_handover<Aggregate>* handover;
  bool clears_itself;

  CUB_EXT_DEVICE void publish_aggregate(unsigned tile, const Aggregate& value) const {
    aggregates[tile].publish(value, tag);
  }
  CUB_EXT_DEVICE maybe<Aggregate> peek_aggregate(unsigned tile) const {
    return aggregates[tile].peek(tag, clears_itself);
  }

  /// Which of the `prefixes` a tile polls.
  CUB_EXT_DEVICE maybe<unsigned> peek_address(unsigned tile) const { return just(tile); }

  CUB_EXT_DEVICE void publish_prefix(unsigned /*tile*/, unsigned address, const Aggregate& value) const {
    prefixes[address].publish(value, tag);
  }
  CUB_EXT_DEVICE maybe<Aggregate> peek_prefix(unsigned tile) const { return prefixes[tile].peek(tag); }

  // ---- For a grid that clears itself.

  CUB_EXT_DEVICE bool was_wiped(unsigned tile) const { return !aggregates[tile].peek(tag).present; }

  /// The first thread calls this, and later a `memory_fence` before the tile's first `publish_aggregate`.
  CUB_EXT_DEVICE void clear_prefix(unsigned tile) const { prefixes[tile].clear(); }
};

CUB_EXT_DETAIL_END
