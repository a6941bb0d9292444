// The ways to find a sample's bin. Each has a `count` of bins, and gives a sample that is in none a number past them.
#pragma once

#include <cmath>

#include <cub_ext/tile/search.cuh>

CUB_EXT_DETAIL_BEGIN

/// An enumeration counts as its integer.
template <class T>
using number_of = typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::remove_cv<T>>::type;

/// An integer that holds every value of both types.
template <class A, class B>
using common_integer =
    std::conditional_t<std::is_signed_v<A> == std::is_signed_v<B>, std::common_type_t<A, B>,
                       std::conditional_t<(sizeof(A) < 8 && sizeof(B) < 8), std::int64_t, __int128_t>>;

template <class... Types>
using common_float = std::conditional_t<(std::is_same_v<Types, double> || ...), double, float>;

/// Exact: a sample is multiplied by bins over width, rounded up to 64 binary places.
template <class Sample, class Level>
struct even_integer_bins {
  using number = common_integer<Sample, Level>;
  using distance = std::conditional_t<sizeof(Level) <= 4, std::uint32_t, std::uint64_t>;

  unsigned count;
  number lower, upper;
  __uint128_t scale;

  static even_integer_bins between(unsigned count, Level lower, Level upper) {
    even_integer_bins bins{lower < upper ? count : 0, lower, upper, 0};
    if (bins.count > 0) bins.scale = ((__uint128_t{count} << 64) - 1) / bins.distance_to(upper) + 1;
    return bins;
  }

  CUB_EXT_HOST_DEVICE distance distance_to(number sample) const {
    return static_cast<distance>(sample) - static_cast<distance>(lower);
  }

  CUB_EXT_DEVICE unsigned operator()(number sample) const {
    auto bin = static_cast<unsigned>(distance_to(sample) * scale >> 64);
    // The rounding reaches the next bin only for widths past 2^32.
    if constexpr (sizeof(distance) == 8)
      bin -= __uint128_t{bin} * distance_to(upper) > __uint128_t{count} * distance_to(sample) ? 1 : 0;
    return lower <= sample && sample < upper ? bin : count;
  }
};

template <class Sample, class Level>
struct even_float_bins {
  using number = common_float<Sample, Level>;

  unsigned count;
  number lower, upper, scale;

  static even_float_bins between(unsigned count, Level lower, Level upper) {
    const auto low = static_cast<number>(lower);
    const auto high = static_cast<number>(upper);
    const number scale = static_cast<number>(count) / (high - low);
    return {scale > 0 && std::isfinite(scale) ? count : 0, low, high, scale};
  }

  CUB_EXT_DEVICE unsigned operator()(Sample given) const {
    const auto sample = static_cast<number>(given);
    return lower <= sample && sample < upper ? smaller(static_cast<unsigned>((sample - lower) * scale), count - 1)
                                             : count;
  }
};

/// Levels that enclose nothing give no bins.
template <class Sample, class Level>
using even_bins =
    std::conditional_t<std::is_integral_v<number_of<Sample>> && std::is_integral_v<number_of<Level>>,
                       even_integer_bins<number_of<Sample>, number_of<Level>>, even_float_bins<Sample, Level>>;

template <class Sample, class Level>
struct range_bins {
  unsigned count;
  const Level* levels;

  CUB_EXT_DEVICE unsigned operator()(Sample sample) const {
    if constexpr (!std::is_integral_v<number_of<Level>>) {
      return search<common_float<Level>>(sample);
    } else if constexpr (std::is_integral_v<number_of<Sample>>) {
      return search<common_integer<number_of<Sample>, number_of<Level>>>(sample);
    } else {
      return search<double>(sample);
    }
  }

  template <class Number>
  CUB_EXT_DEVICE unsigned search(Sample sample) const {
    return detail::bisect(
               0U, count + 1,
               [&](unsigned level) { return static_cast<Number>(levels[level]) <= static_cast<Number>(sample); }) -
           1;
  }
};

/// How much memory the search for a bin reads.
template <class Bins>
std::int64_t searched_bytes(const Bins& /*bins*/) {
  return 0;
}

template <class Sample, class Level>
std::int64_t searched_bytes(const range_bins<Sample, Level>& bins) {
  return std::int64_t{bins.count} * bytes_of<Level>;
}

CUB_EXT_DETAIL_END
