// How one block hands a value to another.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// Marks a mailbox as full. Each pair of words holds both halves, and neither half is zero.
struct mailbox_tag {
  std::uint32_t first, second;
};

/// The tag of mailboxes in storage that nobody has cleared.
///
/// Invariant: what the storage held before the call does not have this tag. The tag's 62 random bits are the secret of
/// the process, and no call leaves them behind, since every value has one reader, who erases it. Without either half of
/// that, a tile could take old data for its prefix.
constexpr mailbox_tag secret_tag(std::uint64_t secret) {
  return {static_cast<std::uint32_t>(secret) | 1U, static_cast<std::uint32_t>(secret >> 32) | 1U};
}

/// Carries one value from one writer to one reader.
///
/// Invariant: every 64-bit word holds 32 bits of the value beside a tag, and is stored and loaded whole. A reader that
/// finds the tag in every word therefore has the whole value, in whatever order the words arrived, so a value of any
/// size needs no release or acquire.
template <class T>
struct mailbox {
  static constexpr int pair_count = divide_up(bytes_of<T>, 8);
  word_pair pairs[pair_count];

  CUB_EXT_DEVICE void erase() {
#pragma unroll(unroll_words<pair_count>)
    for (word_pair& pair : pairs) store_relaxed(&pair, {0, 0});
  }

  /// So many `threads` erase an array, with stores that coalesce.
  static CUB_EXT_DEVICE void erase_together(mailbox* boxes, unsigned count, unsigned thread, unsigned threads) {
#pragma unroll 1
    for (unsigned index = thread; index < count * pair_count; index += threads)
      detail::store_relaxed(boxes[index / pair_count].pairs + index % pair_count, {0, 0});
  }

  CUB_EXT_DEVICE void publish(const T& value, mailbox_tag tag) {
    std::uint32_t pieces[2 * pair_count];
    pieces[2 * pair_count - 2] = pieces[2 * pair_count - 1] = 0;
    memcpy(pieces, static_cast<const void*>(&value), sizeof(T));
    const std::uint64_t high = std::uint64_t{tag.first} << 32;
    const std::uint64_t other_high = std::uint64_t{tag.second} << 32;
#pragma unroll(unroll_words<pair_count>)
    for (int pair = 0; pair < pair_count; ++pair) {
      detail::store_relaxed(pairs + pair, {high | pieces[2 * pair], other_high | pieces[2 * pair + 1]});
    }
  }

  CUB_EXT_DEVICE maybe<T> peek(mailbox_tag tag) const {
    std::uint32_t pieces[2 * pair_count];
    std::uint64_t mismatch = 0;
#pragma unroll(unroll_words<pair_count>)
    for (int pair = 0; pair < pair_count; ++pair) {
      const word_pair words = detail::load_relaxed(pairs + pair);
      pieces[2 * pair] = static_cast<std::uint32_t>(words.first);
      pieces[2 * pair + 1] = static_cast<std::uint32_t>(words.second);
      mismatch |= (words.first >> 32 ^ tag.first) | (words.second >> 32 ^ tag.second);
    }
    return {detail::from_bytes<uninitialized<T>>(pieces), mismatch == 0};
  }

  /// Waits for the value, and erases it.
  CUB_EXT_DEVICE T receive(mailbox_tag tag) {
    for (;; pause_polling()) {
      const maybe<T> found = peek(tag);
      if (!found.present) continue;
      erase();
      return found.get();
    }
  }
};

/// A sector to itself, so that a tile's polls do not meet the writes to its neighbours.
template <class T>
struct alignas(32) padded_mailbox : mailbox<T> {};

CUB_EXT_DETAIL_END
