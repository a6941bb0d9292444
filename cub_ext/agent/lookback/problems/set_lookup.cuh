// Intersection and difference of very unequal inputs: each key of the small one looks for its match in the large one.
#pragma once

#include <cub_ext/agent/lookback/problems/set_call.cuh>
#include <cub_ext/agent/lookback/warp_tile.cuh>

CUB_EXT_DETAIL_BEGIN

/// Where the match of `small[index]` is in `large`, or -1. The k-th copy of a key matches the k-th copy.
template <class Ranges, class Small, class Large>
CUB_EXT_DEVICE std::int64_t find_match(const Ranges& ranges, std::int64_t index, Small small, Large large,
                                       std::int64_t large_size) {
  const auto key = small(index);
  const std::int64_t first_copy = detail::gallop<std::int64_t>(
      0, index, index - 1, 1, [&](std::int64_t at) { return ranges.is_less(small(at), key); });
  const std::int64_t match =
      detail::bisect<std::int64_t>(0, large_size, [&](std::int64_t at) { return ranges.is_less(large(at), key); }) +
      index - first_copy;
  return match < large_size && !ranges.is_less(key, large(match)) ? match : -1;
}

/// The size of the small input.
template <class Sizes>
struct small_size {
  static constexpr bool is_on_device = Sizes::is_on_device;
  Sizes sizes;
  bool is_first;
  std::int64_t capacity;

  CUB_EXT_DEVICE std::int64_t get() const { return is_first ? sizes.first.get() : sizes.second.get(); }
};

template <class Call>
struct set_lookup_problem : Call {
  static constexpr tile_shape shape{8, 1};
  struct stage {};

  struct summary {
    uninitialized<std::int64_t> total;
    std::int64_t output_end;
    split<std::int64_t> at;
  };

  small_size<decltype(Call::inputs.size)> size;

  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& /*staged*/) {
    const auto ranges = this->inputs.ranges();
    const auto first = [&](std::int64_t at) { return ranges.from_first(at); };
    const auto second = [&](std::int64_t at) { return ranges.from_second(at); };
    const std::int64_t index = warp.offset + warp.rank;
    summary mine{just<std::int64_t>(0).value, this->output_end(), {index, index}};
    if (warp.lane_items() == 0) return mine;
    if (Call::rule::keeps_firsts || size.is_first) {
      mine.at.second = detail::find_match(ranges, index, first, second, ranges.sizes.second);
    } else {
      mine.at.first = detail::find_match(ranges, index, second, first, ranges.sizes.first);
    }
    mine.total.set(Call::rule::keeps(mine.at.first >= 0, mine.at.second >= 0));
    return mine;
  }

  template <class Warp>
  CUB_EXT_DEVICE void write(Warp& /*warp*/, stage& /*staged*/, const summary& mine,
                            const prefixes<std::int64_t>& known) {
    const std::int64_t slot = known.before_lane.get();
    if (mine.total.get() == 0 || slot >= mine.output_end) return;
    if (this->keys_out.room(slot, 1) > 0) this->keys_out.items[slot] = this->inputs.ranges().from_first(mine.at.first);
    if constexpr (Call::has_values) {
      auto& values = this->values;
      using value = typename decltype(Call::values)::value;
      if (values.out.room(slot, 1) == 0) return;
      auto first = static_cast<value>(values.first[mine.at.first]);
      if constexpr (!Call::combines) {
        values.out.items[slot] = first;
      } else {
        auto second = static_cast<value>(values.second[mine.at.second]);
        values.out.items[slot] = static_cast<value>(this->combine_values(first, second));
      }
    }
  }
};

CUB_EXT_DETAIL_END
