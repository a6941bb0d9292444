// Bounds of needles in any order: each needle has a thread. See docs/design-merge.md.
//
// A range may begin or end with items that compare as equal to every needle, such as NaNs. Thrust's bisection finds the
// right bound unless it meets one of them. Every other way here ends between an item that is before the bound and one
// that is not, which is the right bound too, or else at an end of the range. There a bisection has the last word.
#pragma once

#include <cub_ext/agent/search/sampled_index.cuh>
#include <cub_ext/agent/search/tuning.cuh>
#include <cub_ext/tile/bounds.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Range, class Size, class Order>
struct searched_range {
  using item = value_of<Range>;

  Range items;
  Size size;
  Order order;

  /// Whether the comparator gets the items of `It` where they lie.
  template <class It = Range>
  static CUB_EXT_DEVICE constexpr bool passes_originals() {
    return needs_originals<typename Order::comparator, It>;
  }

  template <class It>
  using operand = original_or_value<needs_originals<typename Order::comparator, It>, It>;

  /// An item or a needle, as `order` takes it.
  template <class It>
  static CUB_EXT_DEVICE auto read(const It& from, std::int64_t index) {
    return detail::original_or_copy<passes_originals<It>()>(from, index);
  }

  /// Offsets of 32 bits take fewer instructions, and lead to the same items.
  template <class Needle>
  CUB_EXT_DEVICE std::int64_t bound_in(std::int64_t low, std::int64_t high, const Needle& needle) {
    if (high - low <= INT_MAX) {
      const auto part = items + low;
      return low + detail::bisect(0U, static_cast<unsigned>(high - low),
                                  [&](unsigned at) { return order(read(part, std::int64_t{at}), needle); });
    }
    return detail::bisect(low, high, [&](std::int64_t at) { return order(read(items, at), needle); });
  }
};

/// A part of the range that holds a warp's bounds, which may be at its very end.
struct search_window {
  std::int64_t first = 0;
  int count = -1;  ///< Negative if there is no window.
};

/// Finds bounds with no help.
struct by_bisection {
  static constexpr bool bisects_whole_range = true;

  template <class Range, class Loaded>
  CUB_EXT_DEVICE search_window window_for(Range& /*range*/, std::int64_t size, Loaded& /*needles*/) const {
    return {0, size <= most_bytes_in_step / bytes_of<typename Range::item> ? static_cast<int>(size) : -1};
  }

  template <class Range, class Needle>
  CUB_EXT_DEVICE std::int64_t find(Range& range, std::int64_t size, const Needle& needle) const {
    return range.bound_in(0, size, needle);
  }
};

/// Each block's first needle is a guide, whose bound is known beforehand.
inline constexpr int needles_per_guide = for_each_threads * for_each_items;

/// Looks around a block's guide and the next, if those lie near each other. Needles that lie elsewhere use the index.
template <class Item>
struct by_guides {
  static constexpr bool bisects_whole_range = false;

  std::int64_t* guides;
  sampled_index<Item> index;
  bool* has_index;
  bool are_dense;  ///< Whether the needles are enough to share a window's cache lines.

  /// The greatest distance that is near.
  static CUB_EXT_DEVICE int reach(std::int64_t size) {
    return static_cast<int>(smaller<std::uint64_t>(static_cast<std::uint64_t>(size) / near_guides_share, INT_MAX / 16));
  }

  CUB_EXT_DEVICE split<std::int64_t> around(std::uint64_t needle) const {
    const std::int64_t* const pair = guides + needle / needles_per_guide;
    return {smaller(pair[0], pair[1]), larger(pair[0], pair[1])};
  }

  /// Starts between the guides, and widens until the items on both sides show that no bound is outside.
  template <class Range, class Loaded>
  CUB_EXT_DEVICE search_window window_for(Range& range, std::int64_t size, Loaded& needles) const {
    const split<std::int64_t> ends = around(needles[0].get().index);
    if (!are_dense || ends.second - ends.first > reach(size)) return {};
    const auto gap = static_cast<int>(ends.second - ends.first);
#pragma unroll 1
    for (int margin = 0; margin <= reach(size); margin = 2 * margin + gap + 1) {
      const auto first = larger<std::int64_t>(ends.first - margin, 0);
      const auto last = smaller(ends.second + margin, size);
      bool holds_all = true;
      if (first > 0) {
        const auto before = range.read(range.items, first - 1);
        for (auto& each : needles) holds_all &= range.order(before, each.get().needle);
      }
      if (last < size) {
        const auto after = range.read(range.items, last);
        for (auto& each : needles) holds_all &= !range.order(after, each.get().needle);
      }
      if (__all_sync(all_lanes, holds_all) != 0) return {first, static_cast<int>(last - first)};
    }
    // A few strays do not keep the others from taking the same steps.
    if (!*has_index && size <= INT_MAX) return {0, static_cast<int>(size)};
    return {};
  }

  template <class Range, class Needle>
  CUB_EXT_DEVICE std::int64_t find(Range& range, std::int64_t size, const Needle& needle) const {
    std::int64_t low = 0;
    if constexpr (!Range::passes_originals()) {  // The index holds copies.
      if (*has_index) {
        low = index.descend(size, [&](const Item& item) { return range.order(item, needle); });
        size = smaller(size, low + (std::int64_t{1} << index.shift) - 1);
      }
    }
    return range.bound_in(low, size, needle);
  }
};

template <class Needles, class Range, class Results, class Way>
struct lookup_problem {
  static_assert(holds<bounds_contract<Results>>);

  struct loaded {
    typename Range::template operand<Needles> needle;
    std::int64_t index;
  };

  Needles needles;
  Range range;
  Results results;
  Way way;

  CUB_EXT_DEVICE loaded read(std::int64_t index) { return {Range::read(needles, index), index}; }

  CUB_EXT_DEVICE void visit(const loaded& own) {
    const std::int64_t size = range.size.get();
    const std::int64_t bound = way.find(range, size, own.needle);
    finish(own, Way::bisects_whole_range ? bound : confirmed(bound, size, own), size);
  }

  /// Bisects one window for all of a thread's needles in step, so that their loads are in flight together.
  CUB_EXT_DEVICE void visit_together(uninitialized<loaded> (&own)[for_each_items]) {
    const std::int64_t size = range.size.get();
    const search_window window = way.window_for(range, size, own);
    if (window.count < 0) {
#pragma unroll 1
      for (int step = 0; step < for_each_items; ++step) visit(read(own[0].get().index + step * for_each_threads));
      return;
    }
    auto items = range.items + window.first;
    unsigned passed[for_each_items] = {};
#pragma unroll 1
    for (auto rest = static_cast<unsigned>(window.count); rest > 0; rest /= 2) {
      const unsigned stride = (rest + 1) / 2;
#pragma unroll
      for (int step = 0; step < for_each_items; ++step) {
        const unsigned further = passed[step] + stride;
        if (range.order(Range::read(items, std::int64_t{further} - 1), own[step].get().needle)) passed[step] = further;
      }
    }
#pragma unroll
    for (int step = 0; step < for_each_items; ++step)
      finish(own[step].get(), confirmed(window.first + passed[step], size, own[step].get()), size);
  }

 private:
  static constexpr bool may_have_unordered_items =
      !is_strict_order<typename decltype(Range::order)::comparator, typename Range::item>;

  /// Unordered items lead an upper bound to the range's end, and a lower one to its start.
  CUB_EXT_DEVICE std::int64_t confirmed(std::int64_t bound, std::int64_t size, const loaded& own) {
    const std::int64_t doubtful = Results::wanted == sought::upper ? size : 0;
    return may_have_unordered_items && bound == doubtful ? range.bound_in(0, size, own.needle) : bound;
  }

  CUB_EXT_DEVICE void finish(const loaded& own, std::int64_t bound, std::int64_t size) {
    const auto item_at = [&](std::int64_t at) { return Range::read(range.items, at); };
    std::int64_t end = range.order.end_from(bound, item_at, size, own.needle);
    if constexpr (Results::wanted == sought::both && may_have_unordered_items) {
      const auto matches = [&](std::int64_t at) { return range.order.matches(item_at(at), own.needle); };
      if (end == size) end = larger(detail::bisect<std::int64_t>(0, size, matches), bound);
    }
    results.put(own.index, bound, end);
  }
};

/// Finds the guides' bounds. The last needle is a guide too.
template <class Needles, class Size, class Range>
struct guides_problem {
  Needles needles;
  Size count;
  Range range;
  std::int64_t* guides;

  CUB_EXT_DEVICE void visit(std::int64_t guide) {
    const std::int64_t last = count.get() - 1;
    if (last < 0 || (guide - 1) * needles_per_guide > last) return;
    const auto needle = Range::read(needles, smaller(guide * needles_per_guide, last));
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
    for (int pair = 0; pair < pairs_asked && count > 0 && !Range::passes_originals(); ++pair) {
      const split<std::int64_t> ends = way.around(count / (2 * pairs_asked) * (2 * pair + 1));
      own.is_needed |= ends.second - ends.first > way.reach(size);
    }
    const std::int64_t place = ((index + 1) << way.index.shift) - 1;
    if constexpr (!Range::passes_originals()) {
      if (own.is_needed && place < size) own.sample.set(Range::read(range.items, place));
    }
    return own;
  }

  CUB_EXT_DEVICE void visit(const loaded& own) const {
    if (own.index == 0) *way.has_index = own.is_needed;
    if (own.sample.present) way.index.put(own.index, own.sample.get());
  }
};

CUB_EXT_DETAIL_END
