// A tile's side of the exchange with the scanner.
#pragma once

#include <cub_ext/agent/lookback/handover.cuh>
#include <cub_ext/agent/lookback/tuning.cuh>
#include <cub_ext/tile/combiner.cuh>

CUB_EXT_DETAIL_BEGIN

/// Lives in the block's memory, because between `send` and `receive` a lane's items may need nearly every register.
template <class Aggregate, int Warps>
struct scanner_client {
  uninitialized<Aggregate> through_warp[Warps];  ///< Each warp's total; after `send`, with those before it.
  maybe<Aggregate> before_tile;                  ///< The prefix, after `receive` or this block's turn as the scanner.
  int tile;
  int warps;  ///< That have items.
  bool is_last;
  bool takes_over;  ///< From the scanner, which left before it served this tile.

  CUB_EXT_DEVICE void start_as_scanner() {
    tile = -1;
    takes_over = true;
  }

  /// The first warp calls this.
  template <class Problem, class States>
  CUB_EXT_DEVICE void send(Problem& problem, const States& states, int index, int used_warps, bool last, int lane) {
    uninitialized<Aggregate> sum = through_warp[lane % Warps];
    detail::warp_scan_in_place<Warps>(sum, detail::combiner(problem), lane, used_warps);
    __syncwarp();
    if (lane < used_warps) through_warp[lane] = sum;
    __syncwarp();
    if (lane != 0) return;
    tile = index;
    warps = used_warps;
    is_last = last;
    before_tile = index == 0 ? problem.seed() : maybe<Aggregate>{};
    if (!last) states.publish_aggregate(index, through_tile(problem).get());
  }

  /// The first thread calls this. It returns with the prefix, unless this tile `takes_over`.
  template <class States>
  CUB_EXT_DEVICE void receive(const States& states) {
    takes_over = tile > 0;
    if (!takes_over) return;
    for (unsigned polls = 1;; ++polls, detail::pause_polling()) {
      const maybe<Aggregate> prefix = states.peek_prefix(tile);
      const bool is_named = polls % polls_per_handover_check == 0 && states.handover->names(tile, states.tag);
      if (prefix.present) {
        before_tile = prefix;
        takes_over = false;
        return states.erase_prefix(tile);
      }
      if (is_named) return states.handover->accept();
    }
  }

  /// Until the prefix has arrived this is the tile's own aggregate, which in tile 0 includes the seed.
  template <class Problem>
  CUB_EXT_DEVICE maybe<Aggregate> through_tile(Problem& problem) const {
    const auto combine = detail::combiner(problem);
    maybe<Aggregate> sum = before_tile;
    if (warps > 0) sum.append(through_warp[warps - 1].get(), combine);
    return sum;
  }
};

CUB_EXT_DETAIL_END
