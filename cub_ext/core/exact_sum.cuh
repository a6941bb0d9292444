// The exact sum of floats or 16-bit floats, which is rounded once and so depends on no order. See
// docs/design-scatter.md. tile/exact_sums.cuh has the form that many threads add to.
//
// A float is a 24-bit integer times a power of two. Sixteen neighbouring powers share a signed 64-bit *limb*, whose
// unit is 2^(16 * limb - 150). What no integer can hold, such as a NaN or a zero's sign, sets a *mark*.
#pragma once

#include <cub_ext/core/maybe.cuh>

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's names, declared here to spare everyone their headers.
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier)

CUB_EXT_DETAIL_BEGIN

template <class T>
inline constexpr bool is_16_bit_float = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

/// The types that an exact sum takes, and those that it is rounded to.
template <class T>
inline constexpr bool has_exact_sum = std::is_same_v<T, float> || is_16_bit_float<T>;

template <class T>
struct float_format {
  using bits = unsigned_of<sizeof(T)>;
  static constexpr int fraction_bits = std::is_same_v<T, double>   ? 52
                                       : std::is_same_v<T, float>  ? 23
                                       : std::is_same_v<T, __half> ? 10
                                                                   : 7;
  static constexpr int top_exponent = (1 << (8 * bytes_of<T> - 1 - fraction_bits)) - 1;
  static constexpr int bias = top_exponent / 2;
  static constexpr auto sign = static_cast<bits>(bits{1} << (8 * sizeof(T) - 1));
  static constexpr auto infinity = static_cast<bits>(bits{top_exponent} << fraction_bits);
  static constexpr auto nan = static_cast<bits>(sign - 1);
};

inline constexpr int limb_spacing = 16;

/// Items go to so many limbs. One more takes only carries.
inline constexpr int item_limbs = 16;
inline constexpr int exact_limbs = item_limbs + 1;

/// The last limb cannot overflow in a sum of up to so many items.
inline constexpr std::int64_t most_exact_items = std::int64_t{1} << 40;

/// So many items' amounts, of under 2^39 each, can be added to an empty limb without a look for a carry.
inline constexpr int most_items_without_carry = 1 << 24;

/// A sum of zero is negative only if all its items are. `other_zero` tells of an item of +0, or of items that
/// cancelled.
enum class exact_mark : std::uint8_t { other_zero, negative_zero, positive_infinity, negative_infinity, nan };

CUB_EXT_HOST_DEVICE constexpr unsigned bit_of(exact_mark mark) { return 1U << static_cast<int>(mark); }

/// What an item adds to a sum: an amount in one limb, or a mark. Terms of one `place` may be added up first.
struct exact_term {
  int place;  ///< A limb's number, or `exact_limbs` plus a mark's.
  std::int64_t amount;

  static CUB_EXT_HOST_DEVICE exact_term of(exact_mark mark) { return {exact_limbs + static_cast<int>(mark), 0}; }
  CUB_EXT_HOST_DEVICE bool is_mark() const { return place >= exact_limbs; }
  CUB_EXT_HOST_DEVICE unsigned mark_bit() const { return 1U << (place - exact_limbs); }
};

/// The fields of a `T`.
template <class T>
struct float_fields {
  static_assert(has_exact_sum<T>, "an exact sum takes float, __half or __nv_bfloat16");
  using format = float_format<T>;
  static constexpr unsigned leading_one = 1U << format::fraction_bits;

  unsigned bits;

  CUB_EXT_HOST_DEVICE explicit float_fields(const T& item) : bits(detail::from_bytes<typename format::bits>(&item)) {}
  CUB_EXT_HOST_DEVICE bool is_negative() const { return (bits & format::sign) != 0; }
  CUB_EXT_HOST_DEVICE unsigned exponent() const { return bits >> format::fraction_bits & format::top_exponent; }
  CUB_EXT_HOST_DEVICE unsigned fraction() const { return bits % leading_one; }
  CUB_EXT_HOST_DEVICE bool is_zero() const { return (bits & (format::sign - 1U)) == 0; }
  CUB_EXT_HOST_DEVICE bool is_normal() const { return exponent() - 1 < format::top_exponent - 1U; }

  /// The number's term, if it `is_normal`. This has no branch.
  CUB_EXT_HOST_DEVICE exact_term normal_term() const { return term_with(leading_one | fraction(), exponent()); }

  CUB_EXT_HOST_DEVICE exact_term term_with(unsigned significand, unsigned stored_exponent) const {
    using widest = float_format<float>;
    const auto widened = static_cast<int>(significand << (widest::fraction_bits - format::fraction_bits));
    const unsigned power = stored_exponent + (widest::bias - format::bias);
    const int factor = (is_negative() ? -1 : 1) * (1 << power % limb_spacing);
    return {static_cast<int>(power / limb_spacing), std::int64_t{widened} * factor};
  }
};

template <class T>
CUB_EXT_HOST_DEVICE exact_term exact_term_of(const T& item) {
  const float_fields<T> fields(item);
  if (fields.is_normal()) return fields.normal_term();
  const bool is_tiny = fields.exponent() == 0;
  if (fields.fraction() != 0) {
    // A subnormal number has the least exponent of normal ones, and no leading one.
    return is_tiny ? fields.term_with(fields.fraction(), 1) : exact_term::of(exact_mark::nan);
  }
  if (is_tiny) return exact_term::of(fields.is_negative() ? exact_mark::negative_zero : exact_mark::other_zero);
  return exact_term::of(fields.is_negative() ? exact_mark::negative_infinity : exact_mark::positive_infinity);
}

/// What a limb holds after an addition, and what else the sum then needs.
struct limb_addition {
  std::int64_t result;
  int wraps;  ///< 1 if the limb passed its greatest value, -1 if it passed its least, and otherwise 0.

  CUB_EXT_HOST_DEVICE limb_addition(std::int64_t before, std::int64_t amount)
      : result(static_cast<std::int64_t>(static_cast<std::uint64_t>(before) + static_cast<std::uint64_t>(amount))),
        wraps(((before ^ result) & (amount ^ result)) >= 0 ? 0 : (amount < 0 ? -1 : 1)) {}

  /// The 2^64 units that `limb` lost by wrapping, in a higher limb.
  CUB_EXT_HOST_DEVICE exact_term carry_from(int limb) const {
    const int even_limb = limb + 64 / limb_spacing;
    const int higher = smaller(even_limb, exact_limbs - 1);
    return {higher, wraps * (std::int64_t{1} << (even_limb - higher) * limb_spacing)};
  }
};

/// A magnitude's leading 32 bits, of which the last is also set if any later one is.
struct leading_bits {
  std::uint32_t bits;  ///< Zero for a magnitude of zero.
  int position;        ///< Of the first, where the lowest limb's unit has position 0.

  /// The bits of the nearest `T`, or at a tie the even one. The magnitude is not zero.
  template <class T>
  CUB_EXT_DEVICE unsigned nearest() const {
    using format = float_format<T>;
    using widest = float_format<float>;
    constexpr int drops_everything = 33;
    const int exponent = position - widest::fraction_bits - (widest::bias - format::bias);
    if (exponent >= format::top_exponent) return format::infinity;
    const int stored_exponent = larger(exponent, 1);
    const int dropped = smaller(31 - format::fraction_bits + stored_exponent - exponent, drops_everything);
    const std::uint64_t under_half = (std::uint64_t{1} << (dropped - 1)) - 1;
    const std::uint64_t is_odd = std::uint64_t{bits} >> dropped & 1;
    const auto significand = static_cast<unsigned>((bits + under_half + is_odd) >> dropped);
    // The leading one, and a carry out of the fraction, go into the exponent. That may make an infinity.
    return (static_cast<unsigned>(stored_exponent - 1) << format::fraction_bits) + significand;
  }
};

/// One thread's sum. `exact_sum sum{}` is empty. Then `add` items or `merge` other sums, and take it `rounded<T>()`.
struct exact_sum {
  std::int64_t limbs[exact_limbs];
  unsigned marks;

  /// Visits every limb, so that the limbs stay in registers. Long inputs belong in `exact_sums`.
  CUB_EXT_DEVICE void add(exact_term term) {
    if (term.is_mark()) marks |= term.mark_bit();
#pragma unroll
    for (int limb = 0; limb < exact_limbs; ++limb) {
      if (limb != term.place) continue;
      const limb_addition addition(limbs[limb], term.amount);
      limbs[limb] = addition.result;
      if (addition.result == 0) marks |= bit_of(exact_mark::other_zero);
      if (addition.wraps != 0) term = addition.carry_from(limb);
    }
  }

  template <class T>
  CUB_EXT_DEVICE void add(const T& item) {
    add(detail::exact_term_of(item));
  }

  CUB_EXT_DEVICE void merge(const exact_sum& other) {
    marks |= other.marks;
#pragma unroll 1
    for (int limb = 0; limb < exact_limbs; ++limb) {
      if (other.limbs[limb] != 0) add(exact_term{limb, other.limbs[limb]});
    }
  }

  CUB_EXT_DEVICE bool is_empty() const { return marks == 0 && !has_amounts(); }

  /// What IEEE 754 makes of the exact sum when it rounds to nearest. An empty sum is +0, and all NaNs are one.
  template <class T>
  CUB_EXT_DEVICE T rounded() const {
    static_assert(has_exact_sum<T>, "an exact sum is rounded to float, __half or __nv_bfloat16");
    const auto bits = static_cast<typename float_format<T>::bits>(rounded_bits<T>());
    return detail::from_bytes<T>(&bits);
  }

 private:
  static constexpr int words = item_limbs / 2 + 2;

  CUB_EXT_DEVICE bool has_amounts() const {
    std::int64_t any = 0;
#pragma unroll
    for (const std::int64_t limb : limbs) any |= limb;
    return any != 0;
  }

  template <class T>
  CUB_EXT_DEVICE unsigned rounded_bits() const {
    using format = float_format<T>;
    const bool is_above_all = (marks & bit_of(exact_mark::positive_infinity)) != 0;
    const bool is_below_all = (marks & bit_of(exact_mark::negative_infinity)) != 0;
    if ((marks & bit_of(exact_mark::nan)) != 0 || (is_above_all && is_below_all)) return format::nan;
    if (is_above_all) return format::infinity;
    if (is_below_all) return format::sign | format::infinity;
    if (marks == bit_of(exact_mark::negative_zero) && !has_amounts()) return format::sign;

    std::uint32_t integer[words];
    write_as_integer(integer);
    const bool is_negative = static_cast<std::int32_t>(integer[words - 1]) < 0;
    const leading_bits leading = lead_of_magnitude(integer, is_negative);
    if (leading.bits == 0) return 0;
    return (is_negative ? format::sign : 0U) | leading.nearest<T>();
  }

  /// In two's complement, the lowest word first. Two limbs make a word.
  CUB_EXT_DEVICE void write_as_integer(std::uint32_t (&integer)[words]) const {
    std::int64_t carry = 0;
#pragma unroll
    for (int word = 0; word < item_limbs / 2; ++word) {
      const std::int64_t lower = limbs[2 * word];
      const std::int64_t upper = limbs[2 * word + 1];
      carry += static_cast<std::uint32_t>(lower);
      carry += static_cast<std::uint32_t>(upper) << limb_spacing;
      integer[word] = static_cast<std::uint32_t>(carry);
      carry = (carry >> 32) + (lower >> 32) + (upper >> limb_spacing);
    }
    carry += limbs[item_limbs];
    integer[words - 2] = static_cast<std::uint32_t>(carry);
    integer[words - 1] = static_cast<std::uint32_t>(carry >> 32);
  }

  static CUB_EXT_DEVICE int zeros_above(std::uint32_t word) {
#ifdef __CUDA_ARCH__
    return __clz(static_cast<int>(word));
#else
    return __builtin_clz(word);
#endif
  }

  static CUB_EXT_DEVICE leading_bits lead_of_magnitude(const std::uint32_t (&integer)[words], bool is_negative) {
    const std::uint32_t flip = is_negative ? ~0U : 0U;
    std::uint64_t carry = is_negative ? 1 : 0;
    std::uint32_t previous = 0;
    std::uint32_t before_previous = 0;  // All earlier words, combined by `or`.
    std::uint64_t top_pair = 0;
    std::uint32_t under_top_pair = 0;
    int top_word = 0;
#pragma unroll
    for (int word = 0; word < words; ++word) {
      carry += integer[word] ^ flip;
      const auto current = static_cast<std::uint32_t>(carry);
      carry >>= 32;
      if (current != 0) {
        top_pair = std::uint64_t{current} << 32 | previous;
        under_top_pair = before_previous;
        top_word = word;
      }
      before_previous |= previous;
      previous = current;
    }
    if (top_pair == 0) return {0, 0};
    const int zeros = zeros_above(static_cast<std::uint32_t>(top_pair >> 32));
    const std::uint64_t aligned = top_pair << zeros;
    const bool has_more = (static_cast<std::uint32_t>(aligned) | under_top_pair) != 0;
    return {static_cast<std::uint32_t>(aligned >> 32) | (has_more ? 1U : 0U), 32 * top_word + 31 - zeros};
  }
};

CUB_EXT_DETAIL_END
