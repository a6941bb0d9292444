// Sums and extremes of unsigned integers over a whole warp. Every lane gets the result.
#pragma once

#include <cub_ext/warp/warp_steps.cuh>

namespace cub_ext::detail {

template <class Word>
CUB_EXT_DEVICE Word warp_greatest(Word own) {
  if constexpr (sizeof(Word) == 8) {
    const unsigned high = detail::warp_greatest(static_cast<unsigned>(own >> 32));
    return Word{high} << 32 | detail::warp_greatest(own >> 32 == high ? static_cast<unsigned>(own) : 0U);
  } else if constexpr (has_warp_reductions) {
    return __reduce_max_sync(all_lanes, own);
  } else {
    for (int flip = 1; flip < warp_threads; flip *= 2) own = larger(own, detail::shuffle_xor(own, flip));
    return own;
  }
}

template <class Word>
CUB_EXT_DEVICE Word warp_least(Word own) {
  if constexpr (has_warp_reductions && sizeof(Word) == 4) {
    return __reduce_min_sync(all_lanes, own);
  } else {
    return ~detail::warp_greatest<Word>(~own);
  }
}

/// The bits that any lane has.
template <class Word>
CUB_EXT_DEVICE Word warp_any_bits(Word own) {
  if constexpr (sizeof(Word) == 8) {
    const unsigned high = detail::warp_any_bits(static_cast<unsigned>(own >> 32));
    return Word{high} << 32 | detail::warp_any_bits(static_cast<unsigned>(own));
  } else if constexpr (has_warp_reductions) {
    return __reduce_or_sync(all_lanes, own);
  } else {
    for (int flip = 1; flip < warp_threads; flip *= 2) own |= detail::shuffle_xor(own, flip);
    return own;
  }
}

template <class Word>
CUB_EXT_DEVICE Word warp_sum(Word own) {
  if constexpr (has_warp_reductions && sizeof(Word) == 4) {
    return __reduce_add_sync(all_lanes, own);
  } else {
    for (int flip = 1; flip < warp_threads; flip *= 2) own += detail::shuffle_xor(own, flip);
    return own;
  }
}

}  // namespace cub_ext::detail
