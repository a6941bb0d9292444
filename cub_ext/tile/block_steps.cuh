// Sums and extremes over a block whose size is known only at run time.
#pragma once

#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/warp/word_steps.cuh>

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
