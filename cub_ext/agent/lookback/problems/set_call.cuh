// What each set operation keeps, and what the two problems that carry one out have in common.
#pragma once

#include <cub_ext/agent/merge_path/inputs.cuh>

CUB_EXT_DETAIL_BEGIN

/// Which keys an operation keeps: the unmatched ones of either input, and one of each matched pair.
template <bool Firsts, bool Seconds, bool Pairs>
struct set_rule {
  static constexpr bool keeps_firsts = Firsts, keeps_seconds = Seconds;

  static CUB_EXT_DEVICE std::uint32_t keeps(std::uint32_t first, std::uint32_t second) {
    return (Firsts ? first & ~second : 0) | (Seconds ? second & ~first : 0) | (Pairs ? first & second : 0);
  }

  /// The documented capacity of the output. Only unsorted inputs can yield more, and the excess is dropped.
  static CUB_EXT_HOST_DEVICE std::int64_t most(split<std::int64_t> sizes) {
    if (Seconds) return sizes.sum();
    return Firsts ? sizes.first : smaller(sizes.first, sizes.second);
  }
};

using set_union = set_rule<true, true, true>;
using set_intersection = set_rule<false, false, true>;
using set_difference = set_rule<true, false, false>;
using set_symmetric_difference = set_rule<true, true, false>;

/// The arguments of a set operation, and the counting that its two problems share.
template <class Rule, class Inputs, class KeySink, class Values, class Counter, class Combine>
struct set_call {
  using rule = Rule;
  using key = typename Inputs::key;
  static constexpr bool has_values = are_given<Values>;
  static constexpr bool combines = !std::is_same_v<Combine, keep_first>;
  using aggregate = std::int64_t;

  Inputs inputs;
  KeySink keys_out;
  Values values;
  Counter counter;
  Combine combine_values;

  CUB_EXT_DEVICE aggregate combine(aggregate earlier, aggregate later) const { return earlier + later; }
  CUB_EXT_DEVICE maybe<aggregate> seed() const { return detail::just(counter.start()); }

  /// Tiles ask before they publish, since the last one changes the count.
  CUB_EXT_DEVICE std::int64_t output_end() const { return counter.start() + Rule::most(inputs.size.each()); }
  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t /*size*/) {
    counter.put(smaller(total.get(), output_end()));
  }
};

CUB_EXT_DETAIL_END
