// Codes: unsigned integers that order as the items of any type do. With them, all types of one size share kernels.
#pragma once

#include "arrays.hpp"

namespace cub_ext_python {

/// The bits of positive infinity.
inline std::uint64_t infinity_of(dtype type) {
  if (type == dtype::float16) return 0x7c00;
  if (type == dtype::bfloat16) return 0x7f80;
  return type == dtype::float32 ? 0x7f800000 : 0x7ff0000000000000;
}

/// `Word` is the unsigned integer of the items' size.
///
/// Floating-point codes count up from minus infinity, which leaves all codes from `first_nan()` on for NaNs.
template <class Word>
class coder {
 public:
  explicit coder(dtype type)
      : is_floating_(is_floating(type)),
        infinity_(static_cast<Word>(is_floating_ ? infinity_of(type) : sign - 1)),
        flip_(is_signed_integer(type) ? sign : Word{0}) {}

  CUB_EXT_HOST_DEVICE bool is_nan(Word bits) const { return magnitude(bits) > infinity_; }
  CUB_EXT_HOST_DEVICE Word first_nan() const { return static_cast<Word>(2 * infinity_ + 1); }

  /// Both zeros have one code, and so have all NaNs.
  CUB_EXT_HOST_DEVICE Word code_of(Word bits) const {
    const auto rising = static_cast<Word>(bits >= sign ? infinity_ - magnitude(bits) : infinity_ + magnitude(bits));
    const Word floating = is_nan(bits) ? first_nan() : rising;
    return is_floating_ ? floating : static_cast<Word>(bits ^ flip_);
  }

  /// Undoes `code_of`. It gives +0.0 for a zero, and a quiet NaN for any code from `first_nan()` on.
  CUB_EXT_HOST_DEVICE Word item_of(std::uint64_t code) const {
    if (!is_floating_) return static_cast<Word>(code ^ flip_);
    if (code >= first_nan()) return sign - 1;
    return static_cast<Word>(code >= infinity_ ? code - infinity_ : sign | (infinity_ - code));
  }

  /// Whether other bits have the same code.
  CUB_EXT_HOST_DEVICE bool shares_code(Word bits) const {
    return is_floating_ && (magnitude(bits) == 0 || is_nan(bits));
  }

  static constexpr auto sign = static_cast<Word>(Word{1} << (8 * sizeof(Word) - 1));

  static CUB_EXT_HOST_DEVICE Word magnitude(Word bits) { return static_cast<Word>(bits & (sign - 1)); }

 private:
  bool is_floating_;
  Word infinity_, flip_;
};

/// Sorts and groupings have kernels for `int32` and `int64` keys. A code becomes such a key by its top bit's flip.
template <class Key>
CUB_EXT_HOST_DEVICE Key key_of_code(std::uint64_t code) {
  using word = std::make_unsigned_t<Key>;
  return static_cast<Key>(static_cast<word>(code) ^ coder<word>::sign);
}

template <class Key>
CUB_EXT_HOST_DEVICE std::uint64_t code_of_key(Key key) {
  using word = std::make_unsigned_t<Key>;
  return static_cast<word>(key) ^ coder<word>::sign;
}

/// The narrowest key that holds the codes of a `Word`.
template <class Word>
using key_for = std::conditional_t<sizeof(Word) == 8, std::int64_t, std::int32_t>;

template <class Key>
inline constexpr dtype dtype_of_key = sizeof(Key) == 8 ? dtype::int64 : dtype::int32;

}  // namespace cub_ext_python
