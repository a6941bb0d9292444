// The exact sum of floats as one long binary number, which shares no code with the library's limbs.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <vector>

namespace test {

/// A binary floating-point format of so many significant `digits`. Its numbers are multiples of 2^`least_power`, below
/// 2^`overflow_power`.
struct binary_format {
  int digits;
  int least_power;
  int overflow_power;
};

inline constexpr binary_format binary32{24, -149, 128};
inline constexpr binary_format binary16{11, -24, 16};
inline constexpr binary_format brain16{8, -133, 128};

class big_sum {
 public:
  void add(float item, std::int64_t times = 1) {
    has_only_negative_zeros_ = (is_empty_ || has_only_negative_zeros_) && item == 0 && std::signbit(item);
    is_empty_ = false;
    if (!std::isfinite(item)) {
      not_finite_ += item;
      return;
    }
    int power = 0;
    auto significand = static_cast<std::int64_t>(std::ldexp(std::frexp(std::abs(item), &power), binary32.digits));
    for (int digit = power - binary32.digits - unit_power; significand != 0; significand /= 2, ++digit)
      digits_[digit] += significand % 2 * (item < 0 ? -times : times);
  }

  /// Every number of the three formats is a `float`.
  float rounded(binary_format format) const {
    if (not_finite_ != 0) return not_finite_;
    if (has_only_negative_zeros_) return -0.0F;
    std::vector<int> bits;
    const bool is_negative = !write_bits(bits, 1);
    if (is_negative) write_bits(bits, -1);
    int top = length - 1;
    while (top >= 0 && bits[top] == 0) --top;
    const int last = std::max(top + 1 - format.digits, format.least_power - unit_power);
    std::int64_t kept = 0;
    for (int digit = top; digit >= last; --digit) kept = 2 * kept + bits[digit];
    bool passes_half = false;
    for (int digit = 0; digit < last - 1; ++digit) passes_half = passes_half || bits[digit] == 1;
    if (bits[last - 1] == 1 && (passes_half || kept % 2 == 1)) ++kept;
    double magnitude = std::ldexp(static_cast<double>(kept), last + unit_power);
    if (magnitude >= std::ldexp(1.0, format.overflow_power)) magnitude = std::numeric_limits<double>::infinity();
    return static_cast<float>(is_negative ? -magnitude : magnitude);
  }

 private:
  static constexpr int unit_power = -180;
  static constexpr int length = 380;

  /// Writes the sum times `sign` in zeros and ones. Returns false if that is negative.
  bool write_bits(std::vector<int>& bits, int sign) const {
    bits.clear();
    std::int64_t carry = 0;
    for (const std::int64_t digit : digits_) {
      carry += sign * digit;
      bits.push_back(carry % 2 != 0 ? 1 : 0);
      carry = (carry - bits.back()) / 2;
    }
    return carry == 0;
  }

  std::vector<std::int64_t> digits_ = std::vector<std::int64_t>(length);
  float not_finite_ = 0;
  bool is_empty_ = true;
  bool has_only_negative_zeros_ = false;
};

/// The same for all NaNs, and different for the two zeros.
inline std::uint32_t telling_bits(float number) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return std::isnan(number) ? ~0U : bits;
}

}  // namespace test
