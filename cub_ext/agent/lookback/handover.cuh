// How a scanner that leaves passes its work to a tile.
#pragma once

#include <cub_ext/tile/mailbox.cuh>

CUB_EXT_DETAIL_BEGIN

/// One for each call. Its members are called by the first thread of a block.
template <class Aggregate>
struct scanner_handover {
  mailbox<unsigned> successor;
  unsigned served;
  maybe<Aggregate> carry;

  /// @pre `tile` has no prefix yet, and will wait for one.
  CUB_EXT_DEVICE void pass_to(unsigned tile, unsigned served_tiles, const maybe<Aggregate>& whole_groups,
                              mailbox_tag tag) {
    served = served_tiles;
    carry = whole_groups;
    memory_fence();
    successor.publish(tile, tag);
  }

  CUB_EXT_DEVICE bool names(unsigned tile, mailbox_tag tag) const {
    const maybe<unsigned> named = successor.peek(tag);
    return named.present && named.get() == tile;
  }

  /// After this and a barrier, the block may read `served` and `carry`.
  CUB_EXT_DEVICE void accept() {
    memory_fence();
    successor.erase();
  }
};

CUB_EXT_DETAIL_END
