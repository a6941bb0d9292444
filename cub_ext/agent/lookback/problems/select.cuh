// Selection, unique and every partition: a test says where each item goes, and transfers take it there.
#pragma once

#include <cub_ext/agent/lookback/problems/select_tests.cuh>
#include <cub_ext/agent/lookback/problems/select_transfers.cuh>
#include <cub_ext/core/no_values.cuh>

CUB_EXT_DETAIL_BEGIN

/// Whether a transfer moves many columns for each item that it stages.
template <class Transfer>
inline constexpr bool moves_columns = false;

/// The test sees the items of `Items`. Those of `Values` travel with them.
template <class Test, class Counter, class Size, class Items, class Values = no_values>
struct select_problem {
  static_assert(holds<test_contract<Test, decltype(Items::in), typename Items::template stage<1>>>);
  static constexpr int parts = Test::parts;
  using aggregate = part_counts<parts>;
  static constexpr bool looks_up = Test::looks_up || Items::looks_up || Values::looks_up;
  static constexpr bool writes_rest = decltype(Items::destination)::writes_rest;
  static constexpr tile_budget budget = moves_columns<Items>
                                            ? column_tile
                                            : detail::selection_tile(Items::staged_bytes, Test::staged_bytes,
                                                                     Values::staged_bytes, writes_rest, looks_up);
  static constexpr tile_shape shape =
      detail::shape_for(budget, Items::staged_bytes, Values::staged_bytes, Test::staged_bytes)
          .joining(writes_rest || Values::staged_bytes > 0 ? partition_guest_kilobytes
                                                           : budget.resident.guest_kilobytes);

  /// A partition has no register to spare for that: on an H200, a decision tree's split would take 7% longer.
  static constexpr bool shortens_tiles = Test::looks_up && !writes_rest && Items::staged_bytes >= 4 && shape.items > 1;

  struct stage {
    typename Items::template stage<shape.items> items[shape.warps];
    typename std::conditional_t<are_given<Values>, Values, stages<void>>::template stage<shape.items>
        values[shape.warps];
    typename Test::template stage<shape.items> test[shape.warps];
  };

  struct summary {
    uninitialized<aggregate> total;
    item_flags<shape.items, parts> flags;
  };

  struct prepared {
    selection<shape.items> selections[parts];
  };

  Test test;
  Counter counter;
  Size size;
  Items items;
  Values values;

  CUB_EXT_DEVICE aggregate combine(aggregate earlier, const aggregate& later) const {
    for (int part = 0; part < parts; ++part) earlier.of[part] += later.of[part];
    return earlier;
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return detail::just(aggregate{{counter.start()}}); }

  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& staged) {
    items.fetch(warp, staged.items[warp.index]);
    if constexpr (are_given<Values>) values.fetch(warp, staged.values[warp.index]);
    summary mine{{},
                 test.template apply<shape.items>(warp, staged.test[warp.index], staged.items[warp.index], items.in)};
    for (int part = 0; part < parts; ++part) mine.total.get().of[part] = mine.flags.of[part].count();
    return mine;
  }

  template <class Warp>
  CUB_EXT_DEVICE prepared prepare(Warp& warp, stage& staged, const summary& mine, const warp_sums<aggregate>& sums) {
    prepared packed;
    for (int part = 0; part < parts; ++part) {
      packed.selections[part] =
          detail::selection_of(mine.flags.of[part], sums, [=](const aggregate& sum) { return sum.of[part]; });
    }
    items.pack(warp, staged.items[warp.index], packed.selections);
    if constexpr (are_given<Values>) values.pack(warp, staged.values[warp.index], packed.selections);
    return packed;
  }

  template <class Warp>
  CUB_EXT_DEVICE void write(Warp& warp, stage& staged, const prepared& packed, const prefixes<aggregate>& known) {
    if (warp.count == 0) return;
    items.write(warp, staged.items[warp.index], packed.selections, known.before_warp.get());
    if constexpr (are_given<Values>)
      values.write(warp, staged.values[warp.index], packed.selections, known.before_warp.get());
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t /*size*/) {
    for (int part = 0; part < parts; ++part) counter.put(total.get().of[part], part);
  }
};

/// A partition that also leaves in `sides` how many items were selected and how many rejected.
template <class Partition>
struct two_sided : Partition {
  std::int64_t* sides;

  CUB_EXT_DEVICE void finish(const maybe<part_counts<1>>& total, std::int64_t size) {
    sides[0] = total.get().of[0];
    sides[1] = size - total.get().of[0];
    Partition::finish(total, size);
  }
};

CUB_EXT_DETAIL_END
