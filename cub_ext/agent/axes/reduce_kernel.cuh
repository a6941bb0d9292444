// The kernel of reductions along an axis. See docs/design-axes.md.
#pragma once

#include <cub_ext/agent/axes/tile_work.cuh>
#include <cub_ext/agent/lookback/problems/extrema.cuh>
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

/// The for-each problem for lines of no items.
template <class Reduction>
struct empty_lines {
  Reduction reduction;

  CUB_EXT_DEVICE void visit(std::int64_t line) { reduction.put(line, {}); }
};

/// A line's total is the prefix of its last stretch, combined with that stretch. Only its last tile needs a prefix.
template <class In, class Reduction, class Memory = axis_memory<value_of<In>, typename Reduction::accumulator>>
__global__ void CUB_EXT_BOUNDS(axis_threads, axis_blocks_for(bytes_of<typename Memory::accumulator>))
    axis_reduce_kernel(In in, Reduction reduction, axis_tiling tiling, posted<typename Memory::accumulator>* nodes) {
  static_assert(holds<segment_reduction_contract<Reduction, value_of<In>>>);
  axis_tile_work<Memory> work(tiling, {dynamic_shared()}, store_method::plain);
  wait_for_previous_grid();
  work.load(in);
  const std::int64_t first_line = work.tile.first_line(tiling);
  if (!Memory::has_trees(tiling)) {
    work.for_own_stretches([&](line_stretch whole_line) {
      reduction.put(first_line + whole_line.line, {work.fold(whole_line, reduction), true});
    });
    return;
  }

  work.build_trees(reduction);
  work.exchange_nodes(nodes, /*needs_prefix=*/work.tile.is_last, {}, reduction.op);
  if (!work.tile.is_last) return;
#pragma unroll 1
  for (int line = work.block.rank; line < work.tile.lines(); line += axis_threads) {
    auto total = work.prefix_of(line, work.last_stretch(), {}, reduction.op);
    total.append(work.tree.at(line, work.last_stretch()).get(), reduction.op);
    reduction.put(first_line + line, total);
  }
}

CUB_EXT_DETAIL_END
