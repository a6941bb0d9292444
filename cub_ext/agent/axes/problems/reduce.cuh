// Reductions along an axis.
#pragma once

#include <cub_ext/agent/axes/tile_work.cuh>
#include <cub_ext/agent/reduce/problems/extrema.cuh>
#include <cub_ext/agent/segments/problems/reduce_folds.cuh>

CUB_EXT_DETAIL_BEGIN

/// The reduction that finds a line's first least or greatest item, and its rank. No line is empty.
template <extreme Which, class Value, class ValuesOut, class RanksOut>
struct line_extremum {
  using accumulator = located<Value>;

  struct choice {
    CUB_EXT_DEVICE accumulator operator()(const accumulator& earlier, const accumulator& later) const {
      const bool is_beyond = Which == extreme::first_least ? later.value < earlier.value : earlier.value < later.value;
      return is_beyond ? later : earlier;
    }
  };

  ValuesOut values_out;
  RanksOut ranks_out;
  choice op = {};

  CUB_EXT_DEVICE accumulator lift(const Value& item, std::int64_t rank) const { return {item, rank}; }

  CUB_EXT_DEVICE void put(std::int64_t line, const maybe<accumulator>& total) {
    values_out[line] = total.get().value;
    ranks_out[line] = total.get().index;
  }
};

/// Does for the lines of a pack what `Reduction` does for one. No line is empty.
template <class Reduction>
struct pack_reduction {
  using accumulator = column_pack<typename Reduction::accumulator>;

  Reduction each;
  on_packs<decltype(Reduction::op)> op{each.op};

  template <class Item>
  CUB_EXT_DEVICE accumulator lift(const column_pack<Item>& items, std::int64_t rank) const {
    return accumulator::made_by([&](int column) { return each.lift(items[column], rank); });
  }

  CUB_EXT_DEVICE void put(std::int64_t pack, const maybe<accumulator>& totals) {
#pragma unroll
    for (int column = 0; column < pack_columns; ++column)
      each.put(pack * pack_columns + column, detail::just(totals.get()[column]));
  }
};

/// The for-each problem for lines of no items.
template <class Reduction>
struct empty_lines {
  Reduction reduction;

  CUB_EXT_DEVICE void visit(std::int64_t line) { reduction.put(line, {}); }
};

/// `Reduction` says what to make of a line, as it does of a segment in a segmented reduction.
template <class In, class Reduction>
struct axis_reduction {
  using item = value_of<In>;
  using accumulator = typename Reduction::accumulator;
  using memory = axis_memory<item, accumulator>;
  static_assert(holds<segment_reduction_contract<Reduction, item>>);

  static constexpr bool keeps_items = false;
  static constexpr bool has_packs = points_to<In, item> && are_packable<item, accumulator>;

  In in;
  Reduction reduction;

  bool is_aligned_for_packs() const { return detail::starts_pack(in); }

  auto in_packs() const {
    using packs_in = const column_pack<item>*;
    return axis_reduction<packs_in, pack_reduction<Reduction>>{reinterpret_cast<packs_in>(in), {reduction}};
  }

  CUB_EXT_DEVICE void run(axis_tile_work<memory>& work, posted<accumulator>* nodes) {
    const bool has_trees = memory::has_trees(work.tiling);
#pragma unroll 1
    for (int begin = 0; begin < work.tile.rows; begin += work.tiling.staged_rows) {
      const axis_tile part = work.tile.fill_from(work.tiling, begin);
      if (begin > 0) work.block.hand_over_stage();
      work.load(in, part, /*is_constant=*/true);
      if (has_trees) {
        work.fold_into_trees(part, reduction);
      } else {
        put_short_lines(work);
      }
    }
    if (!has_trees) return;
    work.build_trees(reduction.op);
    work.exchange_nodes(nodes, /*needs_prefix=*/work.tile.is_last, {}, reduction.op);
    if (work.tile.is_last) put_long_lines(work);
  }

  /// Each line is one stretch.
  CUB_EXT_DEVICE void put_short_lines(const axis_tile_work<memory>& work) {
    work.for_own_stretches(work.tile, [&](line_stretch whole) {
      reduction.put(work.tile.first_line(work.tiling) + whole.line, {work.fold(work.tile, whole, reduction), true});
    });
  }

  /// A line's total is the prefix of its last stretch, combined with that stretch.
  CUB_EXT_DEVICE void put_long_lines(const axis_tile_work<memory>& work) {
#pragma unroll 1
    for (int line = work.block.rank; line < work.tile.lines(); line += axis_threads) {
      maybe<accumulator> total = work.prefix_of(line, work.last_stretch(), {}, reduction.op);
      total.append(work.tree.at(line, work.last_stretch()).get(), reduction.op);
      reduction.put(work.tile.first_line(work.tiling) + line, total);
    }
  }
};

CUB_EXT_DETAIL_END
