// One bit for each of a thread's items, in registers.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// No member indexes `words` by a run-time value, which would move them to local memory.
template <int Bits>
struct bit_set {
  static constexpr int word_count = divide_up(Bits, 32);
  std::uint32_t words[word_count] = {};

  /// The set whose word number w is `make(w)`.
  template <class Make>
  static CUB_EXT_DEVICE bit_set from_words(Make make) {
    bit_set result;
#pragma unroll
    for (int word = 0; word < word_count; ++word) result.words[word] = make(word);
    return result;
  }

  static CUB_EXT_DEVICE std::uint32_t mask_in(int word, int bit) {
    return word_count == 1 || bit >> 5 == word ? 1U << (bit & 31) : 0;
  }

  /// Bits 0 to `count - 1`.
  static CUB_EXT_DEVICE bit_set below(int count) {
    return from_words([=](int word) {
      const int bits = count - word * 32;
      return bits >= 32 ? ~0U : (1U << larger(bits, 0)) - 1;
    });
  }

  CUB_EXT_DEVICE void add_if(bool wanted, int bit) {
#pragma unroll
    for (int word = 0; word < word_count; ++word) {
      if (wanted) words[word] |= mask_in(word, bit);
    }
  }

  CUB_EXT_DEVICE bool has(int bit) const {
    std::uint32_t found = 0;
#pragma unroll
    for (int word = 0; word < word_count; ++word) found |= words[word] & mask_in(word, bit);
    return found != 0;
  }

  CUB_EXT_DEVICE bit_set within(const bit_set& other) const {
    return from_words([&](int word) { return words[word] & other.words[word]; });
  }

  CUB_EXT_DEVICE bit_set without(const bit_set& other) const {
    return from_words([&](int word) { return words[word] & ~other.words[word]; });
  }

  /// Every bit moved up by one place, with `lowest` shifted in.
  CUB_EXT_DEVICE bit_set shifted_up(bool lowest) const {
    return from_words(
        [&](int word) { return words[word] << 1 | (word > 0 ? words[word - 1] >> 31 : unsigned{lowest}); });
  }

  CUB_EXT_DEVICE int count() const {
    int total = 0;
#pragma unroll
    for (const std::uint32_t word : words) total += __popc(word);
    return total;
  }

  /// -1 if the set is empty.
  CUB_EXT_DEVICE int highest() const {
    int found = -1;
#pragma unroll
    for (int word = 0; word < word_count; ++word) {
      if (words[word] != 0) found = word * 32 + 31 - __clz(static_cast<int>(words[word]));
    }
    return found;
  }

  /// -1 if the set is empty.
  CUB_EXT_DEVICE int lowest() const {
    int found = -1;
#pragma unroll
    for (int word = word_count - 1; word >= 0; --word) {
      if (words[word] != 0) found = word * 32 + __ffs(static_cast<int>(words[word])) - 1;
    }
    return found;
  }

  /// Calls `visit(bit)` for each set bit, lowest first.
  template <class Visit>
  CUB_EXT_DEVICE void for_each(Visit visit) const {
#pragma unroll
    for (int word = 0; word < word_count; ++word) {
#pragma unroll 1
      for (std::uint32_t rest = words[word]; rest != 0; rest &= rest - 1) {
        visit(word * 32 + __ffs(static_cast<int>(rest)) - 1);
      }
    }
  }
};

CUB_EXT_DETAIL_END
