// What each call that runs on atomics makes of an item, and of a group's total. `Output` is a `group_output`.
#pragma once

#include <cub_ext/agent/scatter/items.cuh>
#include <cub_ext/agent/scatter/totals.cuh>
#include <cub_ext/core/radix_keys.cuh>

CUB_EXT_DETAIL_BEGIN

// ---- Sums.

template <class Result, class Output>
struct rounded_results {
  Output out;

  CUB_EXT_DEVICE void put(std::int64_t group, exact_sum sum) {
    if constexpr (Output::combines) {
      if (sum.is_empty()) return;
      sum.add(out.template held<Result>(group));
    }
    out.where[group] = sum.rounded<Result>();
  }
};

template <class Word>
struct own_value {
  template <class Value>
  CUB_EXT_DEVICE Word operator()(unsigned /*group*/, const Value& value, std::int64_t /*position*/) const {
    return static_cast<Word>(value);
  }
};

template <class Result, class Output>
struct integer_results {
  using word = atomic_word<Result>;

  Output out;

  CUB_EXT_DEVICE void put(std::int64_t group, word sum) {
    if constexpr (Output::combines) {
      if (sum == 0) return;
      sum += out.template held<word>(group);
    }
    out.where[group] = static_cast<Result>(sum);
  }
};

// ---- Extremes.

template <class T>
inline constexpr bool is_word_integer = std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

template <class T>
inline constexpr bool is_word_float = has_exact_sum<T> || std::is_same_v<T, double>;

/// Turns a `Number` into its *merit*, an unsigned integer that is greatest for the number sought, and back. A NaN has
/// the greatest merit, and -0 is less than +0.
template <class Number, bool SeeksLeast>
struct merit_of {
  using word = atomic_word<Number>;
  using bits = unsigned_of<sizeof(Number)>;
  static constexpr auto all_bits = static_cast<bits>(~bits{0});
  static constexpr auto sign = static_cast<bits>(all_bits ^ all_bits >> 1);
  static constexpr bits reversal = SeeksLeast ? all_bits : 0;

  template <class Value>
  CUB_EXT_DEVICE word operator()(unsigned /*group*/, const Value& value, std::int64_t /*position*/) const {
    return of(static_cast<Number>(value));
  }

  static CUB_EXT_DEVICE word of(const Number& number) {
    const auto own = detail::from_bytes<bits>(&number);
    bits flipped = std::is_signed_v<Number> ? sign : 0;
    if constexpr (is_word_float<Number>) {
      if (static_cast<bits>(own & ~sign) > float_format<Number>::infinity) return all_bits;
      flipped = own >= sign ? all_bits : sign;
    }
    return static_cast<bits>(own ^ flipped ^ reversal);
  }

  /// The merit of a group without items, which is zero, gives the worst finite number.
  static CUB_EXT_DEVICE Number number_with(word merit) {
    auto ordered = static_cast<bits>(merit ^ reversal);
    if constexpr (is_word_float<Number>) {
      constexpr auto greatest_finite = static_cast<bits>(sign | (float_format<Number>::infinity - 1));
      if (merit == 0) ordered = static_cast<bits>(~greatest_finite ^ reversal);
    }
    return detail::number_with_ordered_bits<Number>(ordered);
  }
};

template <class Number, bool SeeksLeast, class Output>
struct extreme_results {
  using merits = merit_of<Number, SeeksLeast>;

  Output out;

  /// Returns whether it wrote the output.
  CUB_EXT_DEVICE bool put(std::int64_t group, typename merits::word merit) {
    if constexpr (Output::combines) {
      if (merit <= merits::of(out.template held<Number>(group))) return false;
    }
    out.where[group] = merits::number_with(merit);
    return true;
  }
};

/// In a second pass, an item that has its group's best merit offers its position. That is inverted, so that the first
/// is the greatest, and a group without items gets -1.
template <class Merits>
struct position_if_best {
  const typename Merits::word* best;

  template <class Value>
  CUB_EXT_DEVICE unsigned long long operator()(unsigned group, const Value& value, std::int64_t position) const {
    return Merits{}(group, value, position) == best[group] ? ~static_cast<unsigned long long>(position) : 0;
  }
};

template <class Extremes, class Positions>
struct position_results {
  Extremes extremes;
  const typename Extremes::merits::word* best;
  Positions out;

  CUB_EXT_DEVICE void put(std::int64_t group, unsigned long long inverted) {
    if (extremes.put(group, best[group]))
      out[group] = static_cast<output_value_of<Positions, std::int64_t>>(static_cast<std::int64_t>(~inverted));
  }
};

CUB_EXT_DETAIL_END
