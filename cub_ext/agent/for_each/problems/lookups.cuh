// Bounds of needles in any order: each needle has a thread. See docs/design-merge.md.
#pragma once

#include <cub_ext/agent/for_each/problems/sampled_index.cuh>
#include <cub_ext/agent/for_each/tuning.cuh>
#include <cub_ext/tile/bounds.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Range, class Size, class Order>
struct searched_range {
  using item = value_of<Range>;

  Range items;
  Size size;
  Order order;

  template <class Needle>
  CUB_EXT_DEVICE std::int64_t bound_in(std::int64_t low, std::int64_t high, const Needle& needle) {
    return detail::bisect(low, high, [&](std::int64_t at) { return order(static_cast<item>(items[at]), needle); });
  }
};

/// Finds a bound with no help.
struct by_bisection {
  struct hint {};

  CUB_EXT_DEVICE hint hint_for(std::int64_t /*index*/) const { return {}; }

  template <class Range, class Needle>
  CUB_EXT_DEVICE std::int64_t find(Range& range, std::int64_t size, const Needle& needle, hint /*none*/) const {
    return range.bound_in(0, size, needle);
  }
};

/// Where the guides on both sides of a needle lie near each other, it gallops from between them. Others use the index.
template <class Item>
struct by_guides {
  std::int64_t* guides;
  sampled_index<Item> index;
  bool* has_index;

  struct hint {
    std::int64_t earlier, later;
    int place;  ///< Of the needle, counted from the earlier guide.
  };

  static CUB_EXT_DEVICE std::int64_t reach(std::int64_t size) {
    return smaller<std::int64_t>(static_cast<std::uint64_t>(size) / near_guides_share, INT_MAX / needles_per_guide);
  }

  static CUB_EXT_DEVICE bool is_near(const hint& given, std::int64_t size) {
    return static_cast<std::uint64_t>(given.later - given.earlier + reach(size)) <= 2ULL * reach(size);
  }

  CUB_EXT_DEVICE hint hint_for(std::uint64_t needle) const {
    const std::int64_t* const pair = guides + needle / needles_per_guide;
    return {pair[0], pair[1], static_cast<int>(needle % needles_per_guide)};
  }

  template <class Range, class Needle>
  CUB_EXT_DEVICE std::int64_t find(Range& range, std::int64_t size, const Needle& needle, const hint& given) const {
    if (is_near(given, size)) {
      const auto gap = static_cast<int>(given.later - given.earlier);
      const std::int64_t guess = given.earlier + gap * given.place / needles_per_guide;
      const auto low = static_cast<int>(-smaller(guess, 2 * reach(size)));
      const auto high = static_cast<int>(smaller(size - guess, 2 * reach(size)));
      // How far from an even spread the needles of a random interleaving stray.
      const int width = larger(gap, -gap) + 1;
      const int stride = (1 << (32 - __clz(width)) / 2) + width / 64;
      auto around = range.items + guess;
      const int found = detail::gallop(low, high, smaller(0, high - 1), stride,
                                       [&](int at) { return range.order(static_cast<Item>(around[at]), needle); });
      if (larger(found, -found) < 2 * reach(size)) return guess + found;
    }
    std::int64_t low = 0;
    if (*has_index) {
      low = index.descend(size, [&](const Item& item) { return range.order(item, needle); });
      size = smaller(size, low + (std::int64_t{1} << index.shift) - 1);
    }
    return range.bound_in(low, size, needle);
  }
};

template <class Needles, class Range, class Results, class Way>
struct lookup_problem {
  static_assert(holds<bounds_contract<Results>>);

  struct loaded {
    value_of<Needles> needle;
    std::int64_t index;
    typename Way::hint hint;
  };

  Needles needles;
  Range range;
  Results results;
  Way way;

  CUB_EXT_DEVICE loaded read(std::int64_t index) {
    return {static_cast<value_of<Needles>>(needles[index]), index, way.hint_for(index)};
  }

  CUB_EXT_DEVICE void visit(const loaded& own) {
    const std::int64_t size = range.size.get();
    const std::int64_t bound = way.find(range, size, own.needle, own.hint);
    results.put(own.index, bound, range.order.end_from(bound, range.items, size, own.needle));
  }
};

/// Finds the guides' bounds. The last needle is a guide too.
template <class Needles, class Size, class Range>
struct guides_problem {
  Needles needles;
  Size count;
  Range range;
  std::int64_t* guides;

  CUB_EXT_DEVICE std::int64_t read(std::int64_t guide) const { return guide; }

  CUB_EXT_DEVICE void visit(std::int64_t guide) {
    const std::int64_t last = count.get() - 1;
    if (last < 0 || (guide - 1) * needles_per_guide > last) return;
    const auto needle = static_cast<value_of<Needles>>(needles[smaller(guide * needles_per_guide, last)]);
    guides[guide] = range.bound_in(0, range.size.get(), needle);
  }
};

/// Fills the index, unless a few pairs of guides all say that needles will not need it.
template <class Size, class Range>
struct sampling_problem {
  using item = typename Range::item;
  static constexpr int pairs_asked = 4;

  Size needles;
  Range range;
  by_guides<item> way;

  struct loaded {
    maybe<item> sample;
    int index;
    bool is_needed;
  };

  CUB_EXT_DEVICE loaded read(std::int64_t index) {
    const std::int64_t count = needles.get();
    const std::int64_t size = range.size.get();
    loaded own{{}, static_cast<int>(index), false};
    for (int pair = 0; pair < pairs_asked && count > 0; ++pair)
      own.is_needed |= !way.is_near(way.hint_for(count / (2 * pairs_asked) * (2 * pair + 1)), size);
    const std::int64_t place = ((index + 1) << way.index.shift) - 1;
    if (own.is_needed && place < size) own.sample.set(static_cast<item>(range.items[place]));
    return own;
  }

  CUB_EXT_DEVICE void visit(const loaded& own) const {
    if (own.index == 0) *way.has_index = own.is_needed;
    if (own.sample.present) way.index.put(own.index, own.sample.get());
  }
};

CUB_EXT_DETAIL_END
