// What a segmented reduction makes of a segment's items, and how lanes and warps fold those that are staged.
//
// The grouping follows from the number of items alone.
#pragma once

#include <cub_ext/agent/segments/problems/reduce_tree.cuh>
#include <cub_ext/agent/segments/tuning.cuh>
#include <cub_ext/core/arguments.cuh>
#include <cub_ext/core/contract.cuh>
#include <cub_ext/core/initial_values.cuh>
#include <cub_ext/tile/commutative.cuh>
#include <cub_ext/tile/unfused.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Reduction, class Item>
struct segment_reduction_contract {
  CUB_EXT_REQUIRE_TYPE(Reduction, accumulator);

  using accumulator = typename Reduction::accumulator;
  static const Item item;
  static const accumulator earlier, later;
  static const maybe<accumulator> total;
  static const std::int64_t segment, rank;

  /// The partial result of one item, which has that `rank` in its segment.
  CUB_EXT_REQUIRE_MEMBER(Reduction, accumulator, lift(item, rank));
  CUB_EXT_REQUIRE_MEMBER(Reduction, void, op(earlier, later));
  /// Takes a segment's total, which is absent if it has no items.
  CUB_EXT_REQUIRE_MEMBER(Reduction, void, put(segment, total));
};

/// Folds the items into the initial value, if there is one. Writes `empty` if there is neither.
template <class Accumulator, class Out, class Operator, class Initial, class Empty>
struct segment_fold {
  using accumulator = Accumulator;

  Out out;
  Operator op;
  Initial initial;
  Empty empty;

  /// Saves a copy of a huge item.
  CUB_EXT_DEVICE const accumulator& lift(const accumulator& item, std::int64_t /*rank*/) const {
    return item;  // NOLINT(bugprone-return-const-ref-from-parameter): it is in the stage.
  }

  template <class Item>
  CUB_EXT_DEVICE accumulator lift(const Item& item, std::int64_t /*rank*/) const {
    return static_cast<accumulator>(item);
  }

  /// What a segment with this total gets, which is always present.
  CUB_EXT_DEVICE maybe<accumulator> result_for(const maybe<accumulator>& total) {
    return detail::result_of_reduction(total, initial, empty, op);
  }

  CUB_EXT_DEVICE void put(std::int64_t segment, const maybe<accumulator>& total) {
    maybe<accumulator> result = result_for(total);
    out[segment] = result.get();
  }
};

/// A `segment_fold` whose results start from what the output holds. It does not write that of an empty segment.
template <class Accumulator, class Out, class Operator>
struct combining_fold : segment_fold<Accumulator, Out, Operator, no_initial, no_initial> {
  CUB_EXT_DEVICE Accumulator after_held(std::int64_t place, const Accumulator& total) {
    const value_of<Out> held = this->out[place];
    return static_cast<Accumulator>(this->op(static_cast<Accumulator>(held), total));
  }

  CUB_EXT_DEVICE void put(std::int64_t segment, const maybe<Accumulator>& total) {
    if (total.present) this->out[segment] = after_held(segment, total.get());
  }
};

/// Of two partial results, keeps the one whose `value` is the first least or greatest.
template <bool IsLeast>
struct first_extreme_value {
  template <class Value>
  static CUB_EXT_DEVICE bool beats(const Value& later, const Value& earlier) {
    return IsLeast ? later < earlier : earlier < later;
  }

  template <class T>
  CUB_EXT_DEVICE T operator()(const T& earlier, const T& later) const {
    return beats(later.value, earlier.value) ? later : earlier;
  }
};

/// Finds the first least or greatest item as a `Pair` of rank and value. An empty segment has `limit` at rank 1.
template <bool IsLeast, class Rank, class Value, class Pair, class Out>
struct segment_extremum {
  using accumulator = KeyValuePair<Rank, Value>;

  Out out;
  Value limit;
  first_extreme_value<IsLeast> op = {};

  template <class Item>
  CUB_EXT_DEVICE accumulator lift(const Item& item, std::int64_t rank) const {
    return {static_cast<Rank>(rank), static_cast<Value>(item)};
  }

  CUB_EXT_DEVICE void put(std::int64_t segment, const maybe<accumulator>& total) {
    const accumulator found = total.present ? total.get() : accumulator{1, limit};
    out[segment] = Pair{found.key, found.value};
  }
};

/// One lane folds `count` items, at least one, from left to right. It idles for `delay` steps after the first.
///
/// Without a delay it may go `in_strides`, which need no predicates. That pays unless lanes have very different counts.
template <class Reduction, class Items>
CUB_EXT_DEVICE void fold_as_lane(uninitialized<typename Reduction::accumulator>& total, Reduction& reduction,
                                 Items items, int count, std::int64_t first_rank, int delay, bool in_strides = false) {
  using accumulator = typename Reduction::accumulator;
  constexpr int batch = sizeof(accumulator) <= 16 ? 8 : sizeof(accumulator) <= 32 && !std::is_pointer_v<Items> ? 4 : 1;
  const auto append = [&](int index) {
    const value_of<Items>& item = items[index];
    const accumulator& later = reduction.lift(item, first_rank + index);
    total.set(static_cast<accumulator>(reduction.op(total.get(), later)));
  };
  total.set(reduction.lift(static_cast<const value_of<Items>&>(items[0]), first_rank));
  int first = 1 - delay;
  if constexpr (sizeof(accumulator) <= 16) {
#pragma unroll 1
    for (; in_strides && first + fold_stride <= count; first += fold_stride) {
#pragma unroll
      for (int step = 0; step < fold_stride; ++step) append(first + step);
    }
  }
#pragma unroll 1
  for (; first < count; first += batch) {
    // One instruction turns such bits into several predicates.
    const unsigned steps = ~(~0U << smaller(count - first, batch)) & ~0U << larger(1 - first, 0);
#pragma unroll
    for (int step = 0; step < batch; ++step) {
      if ((steps & 1U << step) != 0) append(first + step);
    }
  }
}

/// An iterator's items, such that a segment's bits do not depend on whether it was staged.
template <class In>
struct unfused_items {
  using value_type = value_of<In>;
  In in;

  CUB_EXT_DEVICE value_type operator[](int index) { return detail::unfused<value_type>(in[index]); }
};

/// One lane folds a whole segment of `count` items, at least one, from where they are.
template <class Reduction, class In>
CUB_EXT_DEVICE void fold_unstaged(uninitialized<typename Reduction::accumulator>& total, Reduction& reduction, In in,
                                  int count) {
  if constexpr (std::is_pointer_v<In> || std::is_integral_v<value_of<In>>) {
    detail::fold_as_lane(total, reduction, in, count, 0, 0);
  } else {
    detail::fold_as_lane(total, reduction, unfused_items<In>{in}, count, 0, 0);
  }
}

/// How many narrow items share a bank of shared memory.
template <class Item>
inline constexpr int items_per_bank = larger(4 / bytes_of<Item>, 1);

/// Whether the lanes of a warp take a segment's items in striped order. Narrower items would take too many loads.
template <class Reduction, class Item, class Accumulator = typename Reduction::accumulator>
inline constexpr bool folds_in_strips =
    commutes<decltype(Reduction::op), Accumulator> && (sizeof(Item) == 4 || sizeof(Item) == 8) && moves_as_bytes<Item>;

/// A *strip* is what a warp then loads at once.
template <class Item>
inline constexpr int strip_items = warp_threads * strip_lane_bytes / bytes_of<Item>;

/// A lane's rows of a strip.
template <class Accumulator, int Rows>
struct lane_rows {
  Accumulator lifted[Rows];

  /// For the strip that starts at `first` of `count` items. One that `IsWhole` needs no predicates.
  template <bool IsWhole, class Reduction, class Items>
  CUB_EXT_DEVICE void load(Reduction& reduction, Items items, int first, int count, std::int64_t first_rank, int lane) {
    const int own_first = first + lane;
    auto own = items + (IsWhole ? own_first : smaller(own_first, count));
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const int step = row * warp_threads;
      lifted[row] = detail::identity_of<decltype(reduction.op), Accumulator>();
      if (IsWhole || step < count - own_first)
        lifted[row] = reduction.lift(static_cast<value_of<Items>>(own[step]), first_rank + own_first + step);
    }
  }

  /// Every lane gets the strip's total.
  template <class Operator>
  CUB_EXT_DEVICE Accumulator fold(Operator& op, int lane) const {
    Accumulator total = lifted[0];
#pragma unroll
    for (int row = 1; row < Rows; ++row) total = detail::combine_unfused(op, total, lifted[row]);
    return detail::warp_all_reduce<warp_threads>(total, op, lane, warp_threads);
  }
};

template <class Reduction, class Items>
using strip_rows = lane_rows<typename Reduction::accumulator, strip_items<value_of<Items>> / warp_threads>;

/// A whole warp folds the strip that starts at `first` of `count` items, and every lane gets its total.
template <class Reduction, class Items>
CUB_EXT_DEVICE auto fold_strip(Reduction& reduction, Items items, int first, int count, std::int64_t first_rank,
                               int lane) {
  strip_rows<Reduction, Items> rows;
  if (count - first >= strip_items<value_of<Items>>) {
    rows.template load<true>(reduction, items, first, count, first_rank, lane);
  } else {
    rows.template load<false>(reduction, items, first, count, first_rank, lane);
  }
  __syncwarp();  // The compiler would otherwise save registers, by adding some rows before it loads the others.
  return rows.fold(reduction.op, lane);
}

/// The same for up to a chunk, which is a node of four strips in their binary tree.
template <class Reduction, class Items>
CUB_EXT_DEVICE auto fold_strips(Reduction& reduction, Items items, int count, std::int64_t first_rank, int lane) {
  using accumulator = typename Reduction::accumulator;
  constexpr int strip = strip_items<value_of<Items>>;
  static_assert(strips_in_a_chunk == 4);
  auto first_pair = detail::identity_of<decltype(reduction.op), accumulator>();
  auto second_pair = first_pair;
#pragma unroll 1
  for (int first = 0; first < count; first += strip) {
    const accumulator folded = detail::fold_strip(reduction, items, first, count, first_rank, lane);
    if (first < 2 * strip) {
      first_pair = detail::combine_unfused(reduction.op, first_pair, folded);
    } else {
      second_pair = detail::combine_unfused(reduction.op, second_pair, folded);
    }
  }
  return detail::combine_unfused(reduction.op, first_pair, second_pair);
}

/// The same for staged items. A stage is idle while they are folded, so the strips of a long chunk go side by side.
template <class Reduction, class Item>
CUB_EXT_DEVICE auto fold_staged_strips(Reduction& reduction, const Item* items, int count, std::int64_t first_rank,
                                       int lane) {
  constexpr int strip = strip_items<Item>;
  if (count <= 3 * strip) return detail::fold_strips(reduction, items, count, first_rank, lane);
  const auto fold_one = [&](int index, auto is_whole) {
    strip_rows<Reduction, const Item*> rows;
    rows.template load<decltype(is_whole)::value>(reduction, items, index * strip, count, first_rank, lane);
    return rows.fold(reduction.op, lane);
  };
  const auto first = fold_one(0, std::true_type{});
  const auto second = fold_one(1, std::true_type{});
  const auto third = fold_one(2, std::true_type{});
  const auto fourth = fold_one(3, std::false_type{});
  return detail::combine_unfused(reduction.op, detail::combine_unfused(reduction.op, first, second),
                                 detail::combine_unfused(reduction.op, third, fourth));
}

/// A whole warp folds `count` staged items, at least one, and every lane gets the total. Unless it `folds_in_strips`, a
/// lane has an odd number of them, or of words of narrow ones, so that lanes read different banks.
template <class Reduction, class Item>
CUB_EXT_DEVICE auto fold_as_warp(Reduction& reduction, const Item* items, int count, std::int64_t first_rank,
                                 int lane) {
  if constexpr (folds_in_strips<Reduction, Item>) {
    return detail::just(detail::fold_staged_strips(reduction, items, count, first_rank, lane)).value;
  } else {
    constexpr int row = warp_threads * items_per_bank<Item>;
    const int share = ((count + row - 1) / row | 1) * items_per_bank<Item>;
    const int own = smaller(count - lane * share, share);
    uninitialized<typename Reduction::accumulator> total = {};
    if (own > 0) detail::fold_as_lane(total, reduction, items + lane * share, own, first_rank + lane * share, 0, true);
    const int lanes = __popc(__ballot_sync(all_lanes, own > 0));
    detail::fold_lanes(total, reduction.op, lane, lanes);
    return detail::shuffle(total, 0);
  }
}

CUB_EXT_DETAIL_END
