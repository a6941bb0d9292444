// Codes: unsigned integers that order as the items of any type do. With them, all types of one size share kernels.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cub_ext/core/nan_greatest.cuh>

#include "arrays.hpp"

namespace cub_ext_python {

/// A floating-point type of a `Word`'s size. All such types have the same order of bits.
template <class Word>
using float_like = std::conditional_t<sizeof(Word) == 8, double, std::conditional_t<sizeof(Word) == 4, float, __half>>;

/// The code that the library's radix sorts give to a floating-point item. It orders NaNs by their sign and their bits.
template <class Word>
CUB_EXT_HOST_DEVICE Word radix_code_of([[maybe_unused]] Word bits) {
  if constexpr (sizeof(Word) == 1) {
    return 0;  // No floating-point item has one byte.
  } else {
    return cub_ext::detail::ordered_bits(cub_ext::detail::from_bytes<float_like<Word>>(&bits));
  }
}

/// Undoes `radix_code_of`. It gives +0.0 for the code of both zeros, and -0.0 for the code below that.
template <class Word>
CUB_EXT_DEVICE Word item_of_radix_code([[maybe_unused]] Word code) {
  if constexpr (sizeof(Word) == 1) {
    return 0;
  } else {
    const auto item = cub_ext::detail::number_with_ordered_bits<float_like<Word>>(code);
    return cub_ext::detail::from_bytes<Word>(&item);
  }
}

/// The bits of positive infinity.
inline std::uint64_t infinity_of(dtype type) {
  using cub_ext::detail::greatest_magnitude;
  if (type == dtype::float16) return greatest_magnitude<__half>;
  if (type == dtype::bfloat16) return greatest_magnitude<__nv_bfloat16>;
  return type == dtype::float32 ? greatest_magnitude<float> : greatest_magnitude<double>;
}

/// `Word` is the unsigned integer of the items' size.
///
/// Floating-point codes are radix codes that count up from minus infinity, which leaves all codes from `first_nan()` on
/// for NaNs.
template <class Word>
class coder {
 public:
  explicit coder(dtype type)
      : is_floating_(is_floating(type)),
        infinity_(static_cast<Word>(is_floating_ ? infinity_of(type) : sign - 1)),
        least_(radix_code_of<Word>(sign | infinity_)),
        first_nan_(static_cast<Word>(radix_code_of(infinity_) - least_ + 1)),
        flip_(is_signed_integer(type) ? sign : Word{0}) {}

  CUB_EXT_HOST_DEVICE bool is_nan(Word bits) const { return magnitude(bits) > infinity_; }
  CUB_EXT_HOST_DEVICE Word first_nan() const { return first_nan_; }

  /// Both zeros have one code, and so have all NaNs.
  CUB_EXT_HOST_DEVICE Word code_of(Word bits) const {
    const Word floating = is_nan(bits) ? first_nan_ : static_cast<Word>(radix_code_of(bits) - least_);
    return is_floating_ ? floating : static_cast<Word>(bits ^ flip_);
  }

  /// Undoes `code_of`. It gives +0.0 for a zero, and a quiet NaN for any code from `first_nan()` on.
  CUB_EXT_DEVICE Word item_of(std::uint64_t code) const {
    if (!is_floating_) return static_cast<Word>(code ^ flip_);
    if (code >= first_nan_) return sign - 1;
    return item_of_radix_code(static_cast<Word>(code + least_));
  }

  /// Whether other bits have the same code.
  CUB_EXT_HOST_DEVICE bool shares_code(Word bits) const {
    return is_floating_ && (magnitude(bits) == 0 || is_nan(bits));
  }

  static constexpr auto sign = static_cast<Word>(Word{1} << (8 * sizeof(Word) - 1));

  static CUB_EXT_HOST_DEVICE Word magnitude(Word bits) { return static_cast<Word>(bits & (sign - 1)); }

 private:
  bool is_floating_;
  Word infinity_, least_, first_nan_, flip_;
};

/// Sorts and groupings have kernels for `int32` and `int64` keys. This is the key that has the code.
template <class Key>
CUB_EXT_DEVICE Key key_of_code(std::uint64_t code) {
  return cub_ext::detail::number_with_ordered_bits<Key>(static_cast<std::make_unsigned_t<Key>>(code));
}

/// The narrowest key that holds the codes of a `Word`.
template <class Word>
using key_for = std::conditional_t<sizeof(Word) == 8, std::int64_t, std::int32_t>;

template <class Key>
inline constexpr dtype dtype_of_key = sizeof(Key) == 8 ? dtype::int64 : dtype::int32;

}  // namespace cub_ext_python
