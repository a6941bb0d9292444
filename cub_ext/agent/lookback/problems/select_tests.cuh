// The ways in which a selection or a partition decides where each item goes, and what a new one must have.
#pragma once

#include <cub_ext/agent/lookback/warp_tile.cuh>
#include <cub_ext/tile/runs.cuh>

CUB_EXT_DETAIL_BEGIN

/// For each of a test's parts, which of the lane's blocked items go there. No item is in two, and the others are the
/// rest.
template <int Items, int Parts = 1>
struct item_flags {
  bit_set<Items> of[Parts];
};

template <class Test, class In, class Staged>
struct test_contract : staging_contract<Test> {
  /// How many parts it sorts items into, beside the rest.
  CUB_EXT_REQUIRE_MEMBER(Test, int, parts);
  /// Whether the functions and iterators that it holds `may_read_memory`.
  CUB_EXT_REQUIRE_MEMBER(Test, bool, looks_up);

  static warp_tile<1, true> warp;
  static typename Test::template stage<1> own;
  static Staged items;
  static const In in;
  using flags = item_flags<1, Test::parts>;

  /// Every lane calls this while the warp's `items`, from the input `in`, are on their way. It starts what loads it
  /// needs itself, and then calls `warp.finish_loads()` once. It flags none but the lane's `warp.lane_items()`.
  CUB_EXT_REQUIRE_MEMBER(Test, flags, template apply<1>(warp, own, items, in));
};

/// The base of a test that stages a `T` for each item, or with `void` nothing, and holds the user's `Functions`.
template <class T, int Parts, class... Functions>
struct test_base : stages<T> {
  static constexpr int parts = Parts;
  static constexpr bool looks_up = may_read_memory<Functions...>;
};

struct to_bool {
  template <class T>
  CUB_EXT_DEVICE bool operator()(const T& flag) const {
    return static_cast<bool>(flag);
  }
};

/// Waits for the staged items of `In`, and puts each in the part of the first of the `predicates` that holds for it.
template <class In, class Warp, class T, int Items, class... Predicates>
CUB_EXT_DEVICE auto flag_where(Warp& warp, staged_items<T, Items>& tested, Predicates&... predicates) {
  warp.finish_loads();
  constexpr arrangement order = unary_call_order<In, Predicates...>;
  item_flags<Items, sizeof...(Predicates)> found;
  bit_set<Items>* next = found.of;
  if constexpr (order == arrangement::striped) {  // One predicate after the other, so that its look-ups overlap.
    bit_set<Items> placed;
    const auto test_all = [&](auto& predicate) {
      detail::visit_items<order>(warp, tested, [&](int row, T item) {
        next->add_if(!placed.has(row) && static_cast<bool>(predicate(item)), row);
      });
      placed = *next++;
    };
    static_assert(sizeof...(Predicates) <= 2);
    (test_all(predicates), ...);
  } else if constexpr (sizeof...(Predicates) == 1 && suits_one_mask<T, Items>) {
    *next = detail::test_blocked(warp, tested, predicates...);
  } else {
    detail::visit_items<order>(warp, tested, [&](int index, T item) {
      bit_set<Items>* part = next;
      bool is_placed = false;
      const auto test = [&](auto& predicate) {
        const bool is_here = !is_placed && static_cast<bool>(predicate(item));
        part++->add_if(is_here, index);
        is_placed |= is_here;
      };
      (test(predicates), ...);
    });
  }
#pragma unroll
  for (bit_set<Items>& part : found.of) part = detail::to_blocked<order>(part, warp.rank);
  return found;
}

template <class Predicate>
struct item_test : test_base<void, 1, Predicate> {
  Predicate predicate;

  template <int Items, class Warp, class Own, class Staged, class In>
  CUB_EXT_DEVICE item_flags<Items> apply(Warp& warp, Own& /*own*/, Staged& items, In /*in*/) {
    return detail::flag_where<In>(warp, items, predicate);
  }
};

template <class First, class Second>
struct three_way_test : test_base<void, 2, First, Second> {
  First first;
  Second second;

  template <int Items, class Warp, class Own, class Staged, class In>
  CUB_EXT_DEVICE item_flags<Items, 2> apply(Warp& warp, Own& /*own*/, Staged& items, In /*in*/) {
    return detail::flag_where<In>(warp, items, first, second);
  }
};

template <class Flags, class Predicate>
struct flag_test : test_base<value_of<Flags>, 1, Flags, Predicate> {
  Flags flags;
  Predicate predicate;

  template <int Items, class Warp, class Own, class Staged, class In>
  CUB_EXT_DEVICE item_flags<Items> apply(Warp& warp, Own& own, Staged& /*items*/, In /*in*/) {
    warp.fetch(own, flags);
    return detail::flag_where<Flags>(warp, own, predicate);
  }
};

/// Reads a bitmap, and of it only the bytes that hold the warp's bits.
struct bitmask_test : test_base<void, 1> {
  template <int Items>
  struct alignas(vector_bytes) stage {
    std::uint32_t words[Items + 8];  ///< With room for any alignment, and for reading a word ahead.
  };

  const unsigned char* bytes;
  std::int64_t offset;

  template <int Items, class Warp, class Staged, class In>
  CUB_EXT_DEVICE item_flags<Items> apply(Warp& warp, stage<Items>& own, Staged& /*items*/, In /*in*/) {
    const unsigned char* const from = bytes + ((offset + warp.offset) >> 3);
    const auto skipped = static_cast<int>((offset + warp.offset) & 7);
    if (warp.count > 0) {
      warp.template load_bytes<vector_bytes>(reinterpret_cast<unsigned char*>(own.words) + misalignment(from), from,
                                             divide_up(skipped + warp.count, 8));
    }
    warp.finish_loads();
    const int first = misalignment(from) * 8 + skipped + warp.lane_offset();
    const shifted_words words{own.words + first / 32, static_cast<unsigned>(first % 32)};
    const auto bits = bit_set<Items>::from_words([&](int word) { return words[word]; });
    return {{bits.within(bit_set<Items>::below(warp.lane_items()))}};
  }
};

/// Keeps the first item of each run.
///
/// In place, the item before a warp's may be written while it is read here, but only with its own value: an earlier
/// tile reaches that position only if nothing was dropped so far.
template <class Equal>
struct unique_test : test_base<void, 1, Equal> {
  Equal equal;

  template <int Items, class Warp, class Own, class Staged, class In>
  CUB_EXT_DEVICE item_flags<Items> apply(Warp& warp, Own& /*own*/, Staged& items, In in) {
    const auto previous = detail::load_key_before(warp, in);
    warp.finish_loads();
    return {{detail::find_run_starts<call_order<value_of<In>, Equal>>(warp, items, previous, equal)}};
  }
};

CUB_EXT_DETAIL_END
