// Sums and extremes over a block whose size is known only at run time.
#pragma once

#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/warp/warp_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// Each warp has a stretch of a tile, in rows. A thread has the places from `first` up to `end`, a warp apart.
struct thread_rows {
  int first, end, rows;

  CUB_EXT_DEVICE thread_rows(int count, int rows)
      : first(warp_rank() * rows * warp_threads + lane_rank()),
        end(smaller(first + rows * warp_threads, count)),
        rows(rows) {}

  /// With as few rows as will do.
  CUB_EXT_DEVICE explicit thread_rows(int count)
      : thread_rows(count, static_cast<int>((count + blockDim.x - 1) / blockDim.x)) {}

  /// How many items the thread's warp has.
  CUB_EXT_DEVICE int in_warp() const { return clamp(end - first + lane_rank(), 0, rows * warp_threads); }

  CUB_EXT_DEVICE bool has(int row) const { return row * warp_threads < end - first; }
  CUB_EXT_DEVICE int place(int row) const { return first + row * warp_threads; }
};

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

/// A word for each warp. All of a warp's lanes give, and after a barrier they take.
template <class Word>
struct warp_words {
  Word words[warp_threads];

  /// Returns the sum of the earlier lanes.
  CUB_EXT_DEVICE Word give_sum(Word own) {
    const Word through = detail::warp_inclusive_scan(own, cuda::std::plus<>{}, lane_rank());
    if (lane_rank() == warp_threads - 1) words[warp_rank()] = through;
    return through - own;
  }

  CUB_EXT_DEVICE void give(Word whole_warp) {
    if (lane_rank() == 0) words[warp_rank()] = whole_warp;
  }

  /// Of the first `warps`.
  CUB_EXT_DEVICE Word take_sum(int warps) const { return detail::warp_sum(own_word(warps)); }
  CUB_EXT_DEVICE Word take_greatest() const { return detail::warp_greatest(own_word(block_warps())); }
  CUB_EXT_DEVICE Word take_any_bits() const { return detail::warp_any_bits(own_word(block_warps())); }

 private:
  CUB_EXT_DEVICE Word own_word(int warps) const { return lane_rank() < warps ? words[lane_rank()] : 0; }
};

CUB_EXT_DETAIL_END
