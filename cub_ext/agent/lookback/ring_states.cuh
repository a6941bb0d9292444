// The words through which tiles and the scanner pass aggregates and prefixes, where blocks draw tile after tile.
#pragma once

#include <cub_ext/agent/lookback/handover.cuh>

CUB_EXT_DETAIL_BEGIN

/// Has the members of `tile_states`. All of the ring starts as zeros.
///
/// Tiles whose numbers agree in their low bits share a slot, and their tags tell them apart. Prefixes go to a mailbox
/// for each block, so that however slow a block is, no later tile's prefix overwrites its own.
///
/// Invariant: each tile that is drawn and has no prefix holds a block, and the scanner rereads less than a group of
/// those that have one. So with a group more slots than blocks, a slot is free by the time that it comes round.
template <class Aggregate>
struct ring_states {
  static constexpr unsigned slot_count = sizeof(Aggregate) <= 32 ? 1024 : 128;
  static constexpr int most_blocks = slot_count - warp_threads;

  struct memory {
    padded_mailbox<Aggregate> prefixes[most_blocks];
    mailbox<Aggregate> aggregates[slot_count];
    mailbox<unsigned> blocks[slot_count];
    alignas(32) unsigned drawn;
  };

  memory* ring;
  scanner_handover<Aggregate>* handover;
  mailbox_tag tag;  ///< Of the `handover`, which nobody clears.

  static CUB_EXT_DEVICE mailbox_tag tag_of(unsigned tile) { return {tile + 1, tile + 1}; }

  /// The first to draw gets -1, and is the scanner.
  CUB_EXT_DEVICE int draw_tile() const { return static_cast<int>(atomicAdd(&ring->drawn, 1U) - 1); }
  CUB_EXT_DEVICE void claim(unsigned tile) const { ring->blocks[tile % slot_count].publish(blockIdx.x, tag_of(tile)); }

  CUB_EXT_DEVICE void publish_aggregate(unsigned tile, const Aggregate& value) const {
    ring->aggregates[tile % slot_count].publish(value, tag_of(tile));
  }
  CUB_EXT_DEVICE maybe<Aggregate> peek_aggregate(unsigned tile) const {
    return ring->aggregates[tile % slot_count].peek(tag_of(tile));
  }

  CUB_EXT_DEVICE maybe<unsigned> peek_address(unsigned tile) const {
    return ring->blocks[tile % slot_count].peek(tag_of(tile));
  }

  CUB_EXT_DEVICE void publish_prefix(unsigned tile, unsigned address, const Aggregate& value) const {
    ring->prefixes[address].publish(value, tag_of(tile));
  }
  CUB_EXT_DEVICE maybe<Aggregate> peek_prefix(unsigned tile) const {
    return ring->prefixes[blockIdx.x].peek(tag_of(tile));
  }

  CUB_EXT_DEVICE void erase_aggregate(unsigned /*tile*/) const {}
  CUB_EXT_DEVICE void erase_aggregates(unsigned /*begin*/, unsigned /*end*/, unsigned /*thread*/,
                                       unsigned /*threads*/) const {}
  CUB_EXT_DEVICE void erase_prefix(unsigned /*tile*/) const {}
};

CUB_EXT_DETAIL_END
