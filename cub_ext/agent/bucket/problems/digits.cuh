// The buckets of a radix sort: one digit of a key's bits.
#pragma once

#include <cub_ext/agent/bucket/tuning.cuh>
#include <cub_ext/core/radix_keys.cuh>

CUB_EXT_DETAIL_BEGIN

/// `Bits` is the digit's width. Keys are read as a radix sort orders them, through their `Decomposer`.
template <class Key, class Decomposer, int Bits>
class digit_buckets {
  static_assert(1 << Bits <= most_buckets, "a pass has at most `most_buckets`");

 public:
  static constexpr bool are_stored = false;
  static constexpr bool runs_users_code = !std::is_same_v<Decomposer, whole_key>;

  /// The digit that starts at `bit`, without any bits from `end_bit` on. Its bits are inverted where `flip` has ones.
  CUB_EXT_HOST_DEVICE digit_buckets(Decomposer decomposer, int bit, int end_bit, unsigned flip)
      : decomposer_(decomposer), bit_(bit), flip_(flip), mask_((1U << smaller(end_bit - bit, Bits)) - 1) {}

  CUB_EXT_DEVICE unsigned operator()(Key key) {
    return (fields_of<Key, Decomposer>::word_at(decomposer_(key), bit_) ^ flip_) & mask_;
  }

 private:
  Decomposer decomposer_;
  int bit_;
  unsigned flip_, mask_;
};

CUB_EXT_DETAIL_END
