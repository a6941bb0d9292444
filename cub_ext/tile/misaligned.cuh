// Reads words that lie across the aligned ones.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// The word that starts `shift` bits into `low`, and goes on in `high`.
template <class Word>
CUB_EXT_DEVICE Word straddling_word(Word low, std::uint32_t high, unsigned shift) {
  if constexpr (sizeof(Word) == 4) {
    return __funnelshift_r(low, high, shift);
  } else {
    return static_cast<Word>((high << 16 | low) >> shift);
  }
}

/// Reads aligned words as if they started `shift` bits later. It reads one word past the last that is asked for.
struct shifted_words {
  const std::uint32_t* words;
  unsigned shift;

  CUB_EXT_DEVICE std::uint32_t operator[](std::ptrdiff_t index) const {
    return detail::straddling_word(words[index], words[index + 1], shift);
  }
};

CUB_EXT_DETAIL_END
