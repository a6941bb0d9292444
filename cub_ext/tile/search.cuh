// Three ways to find the first index in [low, high) at which `holds` is false, or `high` if there is none.
//
// They ask only about indices inside the range and end within it, also when `holds` is not monotonic.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Index, class Holds>
CUB_EXT_DEVICE Index bisect(Index low, Index high, Holds holds) {
  while (low < high) {
    const Index middle = low + ((high - low) >> 1);
    if (holds(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Quick when the answer is within about `stride` of `guess`.
template <class Index, class Holds>
CUB_EXT_DEVICE Index gallop(Index low, Index high, Index guess, Index stride, Holds holds) {
  for (Index probe = guess; low <= probe && probe < high; stride *= 4) {
    if (holds(probe)) {
      low = probe + 1;
      probe += stride;
    } else {
      high = probe;
      probe -= stride;
    }
  }
  return detail::bisect(low, high, holds);
}

/// A whole warp calls this with the same range, and gains five bits for each wait on memory.
template <class Holds>
CUB_EXT_DEVICE std::int64_t search_as_warp(std::int64_t low, std::int64_t high, int lane, Holds holds) {
  while (low < high) {
    const std::int64_t stride = divide_up<std::int64_t>(high - low, warp_threads);
    const std::int64_t probe = low + (lane + 1) * stride - 1;
    const int passed = __popc(__ballot_sync(all_lanes, probe < high && holds(probe)));
    low += passed * stride;
    high = smaller(high, low + stride - 1);
  }
  return low;
}

/// The same for each aligned group of `lanes`, which is a power of two. The whole warp calls it, and each group has a
/// range of its own.
template <class Holds>
CUB_EXT_DEVICE std::int64_t search_as_group(std::int64_t low, std::int64_t high, int lane, int lanes, Holds holds) {
  const int rank = lane & (lanes - 1);
  const unsigned own_group = all_lanes >> (warp_threads - lanes) << (lane - rank);
  const int lane_bits = __ffs(lanes) - 1;
  while (__all_sync(all_lanes, low >= high) == 0) {
    const std::int64_t stride = (high - low + lanes - 1) >> lane_bits;
    const std::int64_t probe = low + (rank + 1) * stride - 1;
    const int passed = __popc(own_group & __ballot_sync(all_lanes, low < high && probe < high && holds(probe)));
    low += passed * stride;
    high = clamp(low + stride - 1, low, high);
  }
  return low;
}

/// `search_as_warp`, but quick when the answer is within half a warp of `guess`.
template <class Holds>
CUB_EXT_DEVICE std::int64_t search_as_warp_near(std::int64_t guess, std::int64_t low, std::int64_t high, int lane,
                                                Holds holds) {
  const std::int64_t first = larger(smaller(guess - warp_threads / 2, high - warp_threads), low);
  const int passed = __popc(__ballot_sync(all_lanes, first + lane < high && holds(first + lane)));
  return detail::search_as_warp(passed == 0 ? low : first + passed, passed == warp_threads ? high : first + passed,
                                lane, holds);
}

CUB_EXT_DETAIL_END
