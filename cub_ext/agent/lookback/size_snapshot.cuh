// Makes all blocks of a call agree on a size that is on the device, even if the call's results overwrite it.
#pragma once

#include <cub_ext/agent/lookback/mailbox.cuh>

CUB_EXT_DETAIL_BEGIN

/// The size is read in one place, before anything is written: by the kernel that clears the states, or else by block 0.
template <class Size, bool = Size::is_on_device>
struct size_snapshot {
  std::int64_t* from_previous_grid;
  keyed_mailbox* for_block;

  CUB_EXT_DEVICE void take(const Size& size) const { *from_previous_grid = size.get(); }

  /// The whole block calls this, with a `word` of its memory.
  CUB_EXT_DEVICE std::int64_t get(const Size& size, bool was_taken, std::int64_t& word) const {
    if (was_taken) {
      wait_for_previous_grid();
      return *from_previous_grid;
    }
    if (threadIdx.x == 0) word = blockIdx.x == 0 ? size.get() : receive();
    __syncthreads();
    if (blockIdx.x == 0) {
      for (unsigned block = threadIdx.x + 1; block < gridDim.x; block += blockDim.x) for_block[block].post(word);
    }
    return word;
  }

 private:
  CUB_EXT_DEVICE std::int64_t receive() const {
    for (;; pause_polling(0)) {
      const std::int64_t size = for_block[blockIdx.x].peek();
      if (size < 0) continue;
      for_block[blockIdx.x].erase();
      return size;
    }
  }
};

template <class Size>
struct size_snapshot<Size, false> {
  CUB_EXT_DEVICE void take(const Size& /*size*/) const {}
  CUB_EXT_DEVICE std::int64_t get(const Size& size, bool /*was_taken*/, std::int64_t& /*word*/) const {
    return size.get();
  }
};

CUB_EXT_DETAIL_END
