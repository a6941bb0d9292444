// What a reduction must have to run on the reduction kernel. Each thread has its own copy.
#pragma once

#include <cub_ext/core/contract.cuh>
#include <cub_ext/core/maybe.cuh>
#include <cub_ext/tile/combiner.cuh>

CUB_EXT_DETAIL_BEGIN

/// The base of a reduction whose lanes fold their items in order, from copies.
///
/// One that `is_commutative` has an `op` that `commutes`. It also has `lift_in_place(items, index)`, as does one that
/// `reads_originals`.
struct ordered_reduction {
  static constexpr bool is_commutative = false;

  /// Whether the items of `In` must be lifted where they lie.
  template <class In>
  static constexpr bool reads_originals = false;

  /// Whether it has a `fold_staged(lane)` for these items, which is quicker than `lift` and `combine`.
  template <class Item>
  static constexpr bool folds_staged = false;
};

template <class Reduction, class Item>
struct reduction_contract {
  static_assert(std::is_base_of_v<ordered_reduction, Reduction>);

  /// What a stretch of items sums up to. It is copied as bytes.
  CUB_EXT_REQUIRE_TYPE(Reduction, aggregate);

  using aggregate = typename Reduction::aggregate;
  static const aggregate earlier, later;
  static aggregate lane_total;
  static const maybe<aggregate> total;
  static const std::int64_t first;
  static const int rank;
  static Item item;

  /// Associative. Unless the reduction commutes, it sees only aggregates of real items.
  CUB_EXT_REQUIRE_MEMBER(Reduction, aggregate, combine(earlier, later));
  /// The aggregate of an item that has this `rank` in its lane.
  CUB_EXT_REQUIRE_MEMBER(Reduction, aggregate, lift(item, rank));
  /// Tells a lane's total where in the input the lane's first item is.
  CUB_EXT_REQUIRE_MEMBER(Reduction, void, place(lane_total, first));
  /// One thread calls this, after every block has read the size and its items. The total is absent if there are none.
  CUB_EXT_REQUIRE_MEMBER(Reduction, void, finish(total));
};

CUB_EXT_DETAIL_END
