// What a segmented reduction makes of a segment's items, and how lanes and warps fold those that are staged.
//
// The grouping follows from the number of items alone.
#pragma once

#include <cub_ext/agent/segments/problems/reduce_tree.cuh>
#include <cub_ext/agent/segments/tuning.cuh>
#include <cub_ext/core/arguments.cuh>
#include <cub_ext/core/contract.cuh>
#include <cub_ext/core/initial_values.cuh>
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
    maybe<accumulator> result = initial.template get<accumulator>();
    if (total.present) result.append(total.get(), op);
    if (!result.present) result = empty.template get<accumulator>();
    return result;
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

/// Finds the first least or greatest item as a `Pair` of rank and value. An empty segment has `limit` at rank 1.
template <bool IsLeast, class Rank, class Value, class Pair, class Out>
struct segment_extremum {
  using accumulator = KeyValuePair<Rank, Value>;

  struct choice {
    CUB_EXT_DEVICE accumulator operator()(const accumulator& earlier, const accumulator& later) const {
      return (IsLeast ? later.value < earlier.value : earlier.value < later.value) ? later : earlier;
    }
  };

  Out out;
  Value limit;
  choice op = {};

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

/// A whole warp folds `count` items, at least one, and every lane gets the total. A lane has an odd number of them, or
/// of words of narrow ones, so that lanes read different banks.
template <class Reduction, class Item>
CUB_EXT_DEVICE auto fold_as_warp(Reduction& reduction, const Item* items, int count, std::int64_t first_rank,
                                 int lane) {
  constexpr int row = warp_threads * items_per_bank<Item>;
  const int share = ((count + row - 1) / row | 1) * items_per_bank<Item>;
  const int own = smaller(count - lane * share, share);
  uninitialized<typename Reduction::accumulator> total = {};
  if (own > 0) detail::fold_as_lane(total, reduction, items + lane * share, own, first_rank + lane * share, 0, true);
  const int lanes = __popc(__ballot_sync(all_lanes, own > 0));
  detail::fold_lanes(total, reduction.op, lane, lanes);
  return detail::shuffle(total, 0);
}

CUB_EXT_DETAIL_END
