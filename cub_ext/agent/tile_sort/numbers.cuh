// Steps on the unsigned numbers, of 32 or 64 bits, that stand for a tile's keys.
#pragma once

#include <cub_ext/block/radix_rank.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Number>
CUB_EXT_DEVICE int leading_zeros(Number number) {
  return sizeof(Number) == 4 ? __clz(static_cast<int>(number)) : __clzll(static_cast<long long>(number));
}

/// @pre `bits` is not zero.
template <class Number>
CUB_EXT_DEVICE int lowest_bit(Number bits) {
  return 8 * bytes_of<Number> - 1 - detail::leading_zeros<Number>(bits & (0 - bits));
}

/// Clears the `width` bits from `first` on, and all below them.
template <class Number>
CUB_EXT_DEVICE Number bits_above(Number bits, int first, int width) {
  return bits & ~Number{0} << width << first;
}

template <class Number>
CUB_EXT_DEVICE unsigned digit_at(Number number, int bit) {
  return static_cast<unsigned>(number >> bit) % (1U << ranked_digit_bits);
}

/// How many digits cover these bits, if each starts at one of them.
template <class Number>
CUB_EXT_DEVICE int digits_over(Number bits) {
  int digits = 0;
  for (; bits != 0; bits = detail::bits_above(bits, detail::lowest_bit(bits), ranked_digit_bits)) ++digits;
  return digits;
}

/// The stable order of two numbers that have these places. One comparison of wide integers has no branch.
template <class Number>
CUB_EXT_DEVICE bool is_before(Number number, unsigned place, Number other, unsigned other_place) {
  using both = std::conditional_t<sizeof(Number) == 4, std::uint64_t, __uint128_t>;
  return (both{number} << 32 | place) < (both{other} << 32 | other_place);
}

template <class Number>
struct number_range {
  Number least, greatest;

  /// How many digits the distance between the two has.
  CUB_EXT_DEVICE int digits() const {
    return divide_up(8 * bytes_of<Number> - detail::leading_zeros<Number>(greatest - least), ranked_digit_bits);
  }
};

CUB_EXT_DETAIL_END
