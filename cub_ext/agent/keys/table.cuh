// The hash table of grouping and of joins, in shared or in global memory.
#pragma once

#include <cub_ext/agent/keys/tuning.cuh>

CUB_EXT_DETAIL_BEGIN

/// A hash that maps no two words to one, so a table keeps it in the key's place. Use the top bits of the result.
///
/// The `secret` keeps an input from being chosen against it. No result depends on the secret.
template <class Word>
struct scrambler {
  Word secret;

  CUB_EXT_DEVICE Word operator()(Word word) const { return folded((word ^ secret) * first_factor) * second_factor; }

  CUB_EXT_HOST_DEVICE Word undo(Word hash) const {
    constexpr Word first_inverse = inverse_of(first_factor);
    constexpr Word second_inverse = inverse_of(second_factor);
    return (folded(hash * second_inverse) * first_inverse) ^ secret;
  }

 private:
  static constexpr auto first_factor = static_cast<Word>(sizeof(Word) == 4 ? 0x9e3779b1U : 0x9e3779b97f4a7c15U);
  static constexpr auto second_factor = static_cast<Word>(sizeof(Word) == 4 ? 0x85ebca6bU : 0xbf58476d1ce4e5b9U);

  /// Its own inverse.
  static CUB_EXT_HOST_DEVICE Word folded(Word word) { return word ^ (word >> 4 * sizeof(Word)); }

  /// Newton's method. An odd number is its own inverse in three bits, and each step doubles them.
  static CUB_EXT_HOST_DEVICE constexpr Word inverse_of(Word odd) {
    Word inverse = odd;
    for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;
    return inverse;
  }
};

/// Probes do not wrap around, so a table has this many buckets after the last home. A lane's copy of a key starts up to
/// a warp further on.
inline constexpr unsigned table_margin = most_table_probes + warp_threads;

/// A table has more homes than its margin has buckets. `empty_in` says why.
inline constexpr unsigned least_homes = table_margin + 1;

inline constexpr int not_in_table = -1;

/// Open addressing over hashes. A `Bucket` is read by one access, and starts with `Width` slots. A hash lies in the
/// first slot that was empty, from its home bucket on. Slots are numbered in order.
///
/// Invariant: a slot changes once, from empty to a hash, by a compare-and-swap. So a thread that sees a hash can rely
/// on it, and a thread that sees an empty slot learns the truth from its own swap. Threads that insert the same hash
/// pass the same full slots, and so end at the same one.
template <class Word, class Bucket, int Width = bytes_of<Bucket> / bytes_of<Word>>
struct key_table {
  using word = Word;
  static constexpr int width = Width;

  Bucket* buckets;
  unsigned homes;
  int most_probes;

  CUB_EXT_HOST_DEVICE unsigned bucket_count() const { return homes + table_margin; }
  CUB_EXT_HOST_DEVICE int slot_count() const { return static_cast<int>(bucket_count() * Width); }

  CUB_EXT_DEVICE unsigned home_of(Word hash) const {
    return __umulhi(static_cast<unsigned>(hash >> (8 * sizeof(Word) - 32)), homes);
  }

  /// What marks an empty slot: a hash that cannot come to this bucket. Zero stays within the first `table_margin`
  /// buckets, and the greatest word starts after them. So no key is set aside, and a probe needs no test for one.
  static CUB_EXT_DEVICE Word empty_in(unsigned bucket) { return bucket < table_margin ? ~Word{0} : Word{0}; }

  CUB_EXT_DEVICE void clear(unsigned bucket) const {
    Word words[bytes_of<Bucket> / bytes_of<Word>];
    for (Word& each : words) each = empty_in(bucket);
    buckets[bucket] = detail::from_bytes<Bucket>(words);
  }

  static CUB_EXT_DEVICE Word word_in(const Bucket& held, int place) {
    return detail::from_bytes<Word>(reinterpret_cast<const unsigned char*>(&held) + place * sizeof(Word));
  }

  /// Where in a bucket `hash` is, or `not_in_table`.
  static CUB_EXT_DEVICE int place_in(const Bucket& held, Word hash) {
    int found = not_in_table;
#pragma unroll
    for (int place = 0; place < Width; ++place) found = word_in(held, place) == hash ? place : found;
    return found;
  }

  /// Whether a search that has not found its hash in this bucket must go on.
  static CUB_EXT_DEVICE bool is_full(const Bucket& held, unsigned bucket) {
    return word_in(held, Width - 1) != empty_in(bucket);
  }

  /// A bucket that other threads may be filling. Those of 8 bytes are in shared memory.
  CUB_EXT_DEVICE Bucket peek(unsigned bucket) const {
    if constexpr (sizeof(Bucket) == 8) {
      return detail::peek_shared(buckets + bucket);
    } else {
      return detail::load_relaxed(buckets + bucket);
    }
  }

  /// The slot of `hash`, which is inserted if need be. Gives `not_in_table` if `most_probes` buckets have no room for
  /// it.
  CUB_EXT_DEVICE int find_or_insert(Word hash, unsigned home) const {
    using swapped = atomic_word<Word>;
#pragma unroll 1
    for (unsigned bucket = home; bucket < home + most_probes; ++bucket) {
      const Bucket held = peek(bucket);
      const auto first_slot = static_cast<int>(bucket * Width);
      if (const int place = place_in(held, hash); place != not_in_table) return first_slot + place;
      if (place_in(held, empty_in(bucket)) == not_in_table) continue;
      const swapped empty = empty_in(bucket);
#pragma unroll
      for (int place = 0; place < Width; ++place) {
        if (word_in(held, place) != empty) continue;
        auto* const slot = reinterpret_cast<swapped*>(buckets + bucket) + place;
        const swapped before = atomicCAS(slot, empty, swapped{hash});
        if (before == empty || before == hash) return first_slot + place;
      }
    }
    return not_in_table;
  }

  /// Calls `visit(slot, hash)` for a bucket's full slots, once nobody inserts.
  template <class Visit>
  CUB_EXT_DEVICE void for_each_in(unsigned bucket, Visit visit) const {
    const Bucket held = buckets[bucket];
#pragma unroll
    for (int place = 0; place < Width; ++place) {
      const Word hash = word_in(held, place);
      if (hash != empty_in(bucket)) visit(static_cast<int>(bucket * Width) + place, hash);
    }
  }
};

CUB_EXT_DETAIL_END
