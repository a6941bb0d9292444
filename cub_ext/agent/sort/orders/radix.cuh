// The order of a range of a key's bits.
#pragma once

#include <cub_ext/agent/bucket/problems/digits.cuh>
#include <cub_ext/agent/sort/tuning.cuh>

CUB_EXT_DETAIL_BEGIN

/// An unsigned integer of more than 64 bits.
template <int Words>
struct wide_integer {
  std::uint32_t words[Words];  ///< The least significant first.

  CUB_EXT_DEVICE bool operator<(const wide_integer& other) const {
    bool is_less = false;
#pragma unroll
    for (int word = 0; word < Words; ++word)
      is_less = (words[word] < other.words[word]) | ((words[word] == other.words[word]) & is_less);
    return is_less;
  }

  /// The 32 bits from `bit` on.
  CUB_EXT_DEVICE std::uint32_t operator>>(int bit) const {
    std::uint32_t found = 0;
#pragma unroll
    for (int word = 0; word < Words; ++word) {
      if (bit / 32 == word) found = __funnelshift_r(words[word], word + 1 < Words ? words[(word + 1) % Words] : 0, bit);
    }
    return found;
  }
};

template <class Key, class Decomposer>
class radix_order {
  using fields = fields_of<Key, Decomposer>;
  static constexpr int words = divide_up(fields::bits, 32);

 public:
  static constexpr int bits = fields::bits;
  static constexpr bool is_numeric = words <= 2;
  static constexpr bool has_digits = true;
  static constexpr bool is_strict = true;
  static constexpr bool looks_up = false;
  static constexpr bool is_whole_key = std::is_same_v<Decomposer, whole_key>;
  static constexpr bool runs_users_code = !is_whole_key;
  using projection = std::conditional_t<is_numeric, unsigned_of<4 * words>, wide_integer<words>>;

  int begin_bit, end_bit;

  radix_order(bool descending, Decomposer decomposer, int begin_bit = 0, int end_bit = bits)
      : begin_bit(begin_bit), end_bit(end_bit), decomposer_(decomposer), flip_(descending ? ~0U : 0U) {
    const auto below = [](std::int64_t bit) { return (std::uint64_t{1} << clamp<std::int64_t>(bit, 0, 32)) - 1; };
    for (std::int64_t word = 0; word < words; ++word)
      masks_[word] = static_cast<std::uint32_t>(below(end_bit - 32 * word) & ~below(begin_bit - 32 * word));
  }

  bool valid() const { return 0 <= begin_bit && begin_bit <= end_bit && end_bit <= bits; }

  int digits() const { return divide_up(end_bit - begin_bit, digit_bits); }

  /// Whether keys that tie have the same bits, but for the two zeros of a floating-point type.
  CUB_EXT_HOST_DEVICE bool ties_are_identical() const { return is_whole_key && end_bit - begin_bit == bits; }

  /// The key's bits in the range, where they are, such that the least comes first.
  CUB_EXT_DEVICE projection project(Key key) {
    const auto parts = decomposer_(key);
    std::uint32_t found[words];
#pragma unroll
    for (int word = 0; word < words; ++word) found[word] = (fields::word_at(parts, 32 * word) ^ flip_) & masks_[word];
    return detail::from_bytes<projection>(found);
  }

  /// Undoes `project`, if `ties_are_identical`. It takes -0.0 for +0.0.
  CUB_EXT_DEVICE Key key_of(projection number) const {
    const auto ordered = static_cast<unsigned_of<sizeof(Key)>>(number ^ (std::uint64_t{flip_} << 32 | flip_));
    return detail::number_with_ordered_bits<Key>(ordered);
  }

  /// For a `float` or a `double`, if `ties_are_identical`: a value that rises with the projection.
  CUB_EXT_DEVICE float value_of(projection number) const {
    return static_cast<float>(key_of(number)) * (flip_ == 0 ? 1.0F : -1.0F);
  }

  static CUB_EXT_DEVICE bool precedes(const projection& a, const projection& b) { return a < b; }
  CUB_EXT_DEVICE bool operator()(const Key& a, const Key& b) { return project(a) < project(b); }

  static CUB_EXT_DEVICE unsigned digit(const projection& number, int bit) {
    return static_cast<unsigned>(number >> bit) % digit_values;
  }

  using buckets = digit_buckets<Key, Decomposer, digit_bits>;

  /// The buckets of a pass by the digit at `bit`. They are the projection's digits, in fewer instructions.
  CUB_EXT_DEVICE buckets buckets_at(int bit) { return {decomposer_, bit, end_bit, detail::opaque(flip_)}; }

 private:
  Decomposer decomposer_;
  std::uint32_t flip_;
  std::uint32_t masks_[words];
};

template <class Key>
CUB_EXT_DEVICE bool is_negative_zero([[maybe_unused]] const Key& key) {
  if constexpr (is_float_key<Key>) {
    return detail::from_bytes<unsigned_of<sizeof(Key)>>(&key) == std::uint64_t{1} << (8 * sizeof(Key) - 1);
  } else {
    return false;
  }
}

CUB_EXT_DETAIL_END
