// The words through which tiles and the scanner pass aggregates and prefixes, where each tile has a block.
#pragma once

#include <cub_ext/agent/lookback/handover.cuh>

CUB_EXT_DETAIL_BEGIN

/// Nobody clears these mailboxes, so whatever is published must have a reader, who erases it. See `secret_tag`.
template <class Aggregate>
struct tile_states {
  mailbox<Aggregate>* aggregates;
  padded_mailbox<Aggregate>* prefixes;
  scanner_handover<Aggregate>* handover;
  mailbox_tag tag;

  CUB_EXT_DEVICE void publish_aggregate(unsigned tile, const Aggregate& value) const {
    aggregates[tile].publish(value, tag);
  }
  CUB_EXT_DEVICE maybe<Aggregate> peek_aggregate(unsigned tile) const { return aggregates[tile].peek(tag); }
  CUB_EXT_DEVICE void erase_aggregate(unsigned tile) const { aggregates[tile].erase(); }
  CUB_EXT_DEVICE void erase_aggregates(unsigned begin, unsigned end, unsigned thread, unsigned threads) const {
    mailbox<Aggregate>::erase_together(aggregates + begin, end - begin, thread, threads);
  }

  /// Which of the `prefixes` a tile polls.
  CUB_EXT_DEVICE maybe<unsigned> peek_address(unsigned tile) const { return just(tile); }

  CUB_EXT_DEVICE void publish_prefix(unsigned /*tile*/, unsigned address, const Aggregate& value) const {
    prefixes[address].publish(value, tag);
  }
  CUB_EXT_DEVICE maybe<Aggregate> peek_prefix(unsigned tile) const { return prefixes[tile].peek(tag); }
  CUB_EXT_DEVICE void erase_prefix(unsigned tile) const { prefixes[tile].erase(); }
};

CUB_EXT_DETAIL_END
