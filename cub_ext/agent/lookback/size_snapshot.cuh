// Makes all blocks of a call agree on a size that is on the device, even if the call's results overwrite it.
#pragma once

#include <cub_ext/tile/mailbox.cuh>

CUB_EXT_DETAIL_BEGIN

/// The size is read in one place, before anything is written: by a kernel that comes first, or else by block 0.
template <class Size, bool = Size::is_on_device>
struct size_snapshot {
  std::int64_t* from_previous_grid;  ///< Null if there is no such kernel.
  mailbox<std::int64_t>* for_block;

  /// All of a block's `threads` call this, with a `word` of its memory.
  CUB_EXT_DEVICE std::int64_t get(const Size& size, std::int64_t& word, unsigned threads, mailbox_tag tag) const {
    if (from_previous_grid != nullptr) return *from_previous_grid;
    if (threadIdx.x == 0) word = blockIdx.x == 0 ? size.get() : for_block[blockIdx.x].receive(tag);
    __syncthreads();
    if (blockIdx.x == 0) {
      for (unsigned block = threadIdx.x + 1; block < gridDim.x; block += threads) for_block[block].publish(word, tag);
    }
    return word;
  }
};

template <class Size>
struct size_snapshot<Size, false> {
  CUB_EXT_DEVICE std::int64_t get(const Size& size, std::int64_t& /*word*/, unsigned /*threads*/,
                                  mailbox_tag /*tag*/) const {
    return size.get();
  }
};

/// Comes before a large grid, and lets it start at once.
template <class Size>
__global__ void copy_size_kernel(Size size, std::int64_t* copy) {
  wait_for_previous_grid();
  release_next_grid();
  *copy = size.get();
}

CUB_EXT_DETAIL_END
