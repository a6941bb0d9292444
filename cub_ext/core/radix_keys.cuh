// Reads the digits of a radix sort's keys.
#pragma once

#include <cuda/std/tuple>
#include <cuda/std/type_traits>

#include <cub_ext/core/maybe.cuh>

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's names, declared here to spare everyone their headers.
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
// NOLINTEND(bugprone-reserved-identifier)

namespace cub_ext::detail {

template <class T>
inline constexpr bool is_float_key =
    std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, __half> ||
    std::is_same_v<T, __nv_bfloat16> || std::is_same_v<T, __nv_fp8_e4m3> || std::is_same_v<T, __nv_fp8_e5m2>;

/// An unsigned integer that orders as `key` does. Both zeros give the same one, and NaNs go to the end of their sign.
template <class T>
CUB_EXT_HOST_DEVICE auto ordered_bits(const T& key) {
  static_assert(cuda::std::is_integral_v<T> || is_float_key<T>,
                "a radix key, or each field that its decomposer gives, must be an integer or floating-point number");
  using bits_type = typename std::conditional_t<sizeof(T) == 16, cuda::std::make_unsigned<T>,
                                                cuda::std::remove_cv<unsigned_of<sizeof(T)>>>::type;
  constexpr auto sign = static_cast<bits_type>(bits_type{1} << (8 * sizeof(T) - 1));
  const auto bits = detail::from_bytes<bits_type>(&key);
  if constexpr (is_float_key<T>) {
    return static_cast<bits_type>(bits > sign ? ~bits : bits | sign);
  } else {
    return static_cast<bits_type>(cuda::std::is_signed_v<T> ? bits ^ sign : bits);
  }
}

/// Undoes `ordered_bits`. It gives +0.0 for both zeros, and -0.0 for the integer below theirs.
template <class Number, class Bits>
CUB_EXT_DEVICE Number number_with_ordered_bits(Bits ordered) {
  constexpr int top_bit = 8 * bytes_of<Bits> - 1;
  constexpr auto sign = static_cast<Bits>(Bits{1} << top_bit);
  Bits flipped = cuda::std::is_signed_v<Number> ? sign : 0;
  if constexpr (is_float_key<Number>)
    flipped = static_cast<Bits>(~(static_cast<std::make_signed_t<Bits>>(ordered) >> top_bit) | sign);
  const auto bits = static_cast<Bits>(ordered ^ flipped);
  return detail::from_bytes<Number>(&bits);
}

/// The decomposer of a key that is a number.
struct whole_key {
  template <class Key>
  CUB_EXT_DEVICE cuda::std::tuple<Key&> operator()(Key& key) const {
    return cuda::std::tuple<Key&>(key);
  }
};

/// The bits of a key whose decomposer gives `Tuple`: those of all its fields, the most significant first.
template <class Tuple>
struct key_fields {
  static_assert(sizeof(Tuple) == 0, "a decomposer must return a cuda::std::tuple of references to the key's fields");
};

template <class... Fields>
struct key_fields<cuda::std::tuple<Fields...>> {
  static constexpr int bits = 8 * (bytes_of<Fields> + ...);

  /// The 32 bits from `first` on, which is below `bits`.
  template <std::size_t Index = 0, int End = bits>
  CUB_EXT_DEVICE static unsigned word_at(const cuda::std::tuple<Fields...>& fields, int first) {
    const auto field = detail::ordered_bits(cuda::std::get<Index>(fields));
    constexpr int begin = End - 8 * bytes_of<decltype(field)>;
    unsigned word = 0;
    if (begin == 0 || first >= begin) {
      if (End == bits || first < End) word = static_cast<unsigned>(field >> (first - begin));
    } else if (begin - first < 32) {
      word = static_cast<unsigned>(field) << (begin - first);
    }
    if constexpr (begin > 0) word |= word_at<Index + 1, begin>(fields, first);
    return word;
  }
};

template <class Key, class Decomposer>
using fields_of = key_fields<cuda::std::invoke_result_t<Decomposer&, Key&>>;

}  // namespace cub_ext::detail
