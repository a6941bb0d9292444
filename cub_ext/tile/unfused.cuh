// Keeps floating-point bits independent of whether an iterator's items passed through a stage.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// Hides how an item was computed, as a stage does. Otherwise an iterator's multiplication could fuse with an
/// operator's addition.
template <class T>
CUB_EXT_DEVICE T unfused(const T& item) {
  if constexpr (std::is_integral_v<T>) {
    return item;
  } else {
    constexpr int count = divide_up(bytes_of<T>, 4);
    std::uint32_t words[count];
    words[count - 1] = 0;
    memcpy(words, static_cast<const void*>(&item), sizeof(T));
    const std::uint32_t zero = gridDim.y - 1;  // `opaque` would not do, since ptxas sees through it and fuses too.
#pragma unroll(unroll_words<count>)
    for (std::uint32_t& word : words) word ^= zero;
    return detail::from_bytes<T>(words);
  }
}

CUB_EXT_DETAIL_END
