// The two ways in which one block hands a value to another.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// A pair's second word has the tag in this form, so that an array of equal numbers never passes for a value. It is
/// zero for no tag in use.
CUB_EXT_HOST_DEVICE constexpr std::uint32_t other_form(std::uint32_t tag) { return tag ^ 0xa0b428db; }

/// Carries one value from one writer to one reader.
///
/// Invariant: every 64-bit word holds 32 bits of the value beside a tag, and is stored and loaded whole. A reader that
/// finds the tag in every word therefore has the whole value, in whatever order the words arrived, so a value of any
/// size needs no release or acquire. Tag 0 means empty.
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

  CUB_EXT_DEVICE void publish(const T& value, std::uint32_t tag) {
    std::uint32_t pieces[2 * pair_count];
    pieces[2 * pair_count - 2] = pieces[2 * pair_count - 1] = 0;
    memcpy(pieces, static_cast<const void*>(&value), sizeof(T));
    const std::uint64_t high = std::uint64_t{tag} << 32;
    const std::uint64_t other_high = std::uint64_t{other_form(tag)} << 32;
#pragma unroll(unroll_words<pair_count>)
    for (int pair = 0; pair < pair_count; ++pair) {
      detail::store_relaxed(pairs + pair, {high | pieces[2 * pair], other_high | pieces[2 * pair + 1]});
    }
  }

  CUB_EXT_DEVICE maybe<T> peek(std::uint32_t tag) const {
    std::uint32_t pieces[2 * pair_count];
    std::uint64_t mismatch = 0;
#pragma unroll(unroll_words<pair_count>)
    for (int pair = 0; pair < pair_count; ++pair) {
      const word_pair words = detail::load_relaxed(pairs + pair);
      pieces[2 * pair] = static_cast<std::uint32_t>(words.first);
      pieces[2 * pair + 1] = static_cast<std::uint32_t>(words.second);
      mismatch |= (words.first >> 32 ^ tag) | (words.second >> 32 ^ other_form(tag));
    }
    return {detail::from_bytes<uninitialized<T>>(pieces), mismatch == 0};
  }
};

/// A sector to itself, so that a tile's polls do not meet the writes to its neighbours.
template <class T>
struct alignas(32) padded_mailbox : mailbox<T> {};

/// Carries a number that is not negative to a reader that may start later, through memory that nobody has cleared.
///
/// Each word holds the number under a key of its own, so other data passes for a number once in 2^65. The reader erases
/// it, so that no call leaves one behind for the next.
struct keyed_mailbox {
  static constexpr std::uint64_t first_key = 0xd1b54a32d192ed03, second_key = 0x9fb21c651e98df25;
  word_pair words;

  CUB_EXT_DEVICE void post(std::int64_t number) { store_relaxed(&words, {first_key ^ number, second_key ^ number}); }
  CUB_EXT_DEVICE void erase() { store_relaxed(&words, {0, 0}); }

  /// Negative if there is none.
  CUB_EXT_DEVICE std::int64_t peek() const {
    const word_pair found = load_relaxed(&words);
    const std::uint64_t number = found.first ^ first_key;
    return number == (found.second ^ second_key) ? static_cast<std::int64_t>(number) : -1;
  }

  /// Waits for the number, and erases it.
  CUB_EXT_DEVICE std::int64_t receive() {
    for (;; pause_polling()) {
      const std::int64_t number = peek();
      if (number < 0) continue;
      erase();
      return number;
    }
  }
};

CUB_EXT_DETAIL_END
