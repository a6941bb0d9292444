// The kernel of scans along an axis. See docs/design-axes.md.
#pragma once

#include <cub_ext/agent/axes/tile_work.cuh>
#include <cub_ext/agent/lookback/problems/scan.cuh>

#ifndef AX_MARK
#define AX_MARK(i)
#endif
CUB_EXT_DETAIL_BEGIN

template <scan_kind Kind, class Accumulator, class In, class Out, class Operator, class Initial>
struct axis_scan {
  using item = value_of<In>;

  /// Results are staged in the output's type where that lets them leave in vectors. No bits depend on that choice.
  using output = std::conditional_t<std::is_pointer_v<Out>, value_of<Out>, Accumulator>;
  using result =
      std::conditional_t<std::is_convertible_v<Accumulator, output> && std::is_trivially_copyable_v<output> &&
                             sizeof(output) <= larger(sizeof(Accumulator), sizeof(std::int64_t)),
                         output, Accumulator>;
  using memory = axis_memory<item, Accumulator, result>;

  In in;
  Out out;
  Operator op;
  Initial initial;

  CUB_EXT_DEVICE Accumulator lift(const item& value, std::int64_t /*rank*/) const {
    return static_cast<Accumulator>(value);
  }

  /// Scans `count` items that lie `step` apart, from left to right. `running` is everything before them.
  CUB_EXT_DEVICE void scan(const item* items, result* results, int count, int step, maybe<Accumulator> running) {
    const auto take = [&](int rank, const item& value) {
      const Accumulator operand = lift(value, rank);
      auto& place = *reinterpret_cast<uninitialized<result>*>(results + rank * step);
      if constexpr (Kind == scan_kind::exclusive) place.set(static_cast<result>(running.get()));
      running.append(operand, op);
      if constexpr (Kind == scan_kind::inclusive) place.set(static_cast<result>(running.get()));
    };
    take(0, *items);
    detail::visit_later_items(items, count, step, take);
  }
};

/// A tile reads and writes only its own items, so the output may be the input.
template <class Scan, class Memory = typename Scan::memory>
__global__ void CUB_EXT_BOUNDS(axis_threads, axis_blocks_for(bytes_of<typename Memory::accumulator>))
    axis_scan_kernel(Scan problem, axis_tiling tiling, posted<typename Memory::accumulator>* nodes,
                     store_method stores) {
  using result = typename Scan::result;
  axis_tile_work<Memory> work(tiling, {dynamic_shared()}, stores);
  wait_for_previous_grid();
  AX_MARK(0);
  work.load(problem.in);
  AX_MARK(1);
  const auto seed = problem.initial.template get<typename Memory::accumulator>();
  if (Memory::has_trees(tiling)) {
    work.build_trees(problem);
    AX_MARK(2);
    work.exchange_nodes(nodes, /*needs_prefix=*/true, seed, problem.op);
  }

  AX_MARK(3);
  const tile_strips strips = work.tile.strips(tiling);
  result* const results = Memory::is_overlaid ? reinterpret_cast<result*>(work.memory.items)
                                              : detail::place_in_stage(work.memory.results, problem.out, strips);
  work.for_own_stretches([&](line_stretch stretch) {
    problem.scan(work.memory.items + stretch.start, results + stretch.start, stretch.items, work.tile.columns,
                 work.prefix_of(stretch.line, stretch.index, seed, problem.op));
  });
  AX_MARK(4);
  detail::store_tile(work.block, problem.out, results, strips);
  AX_MARK(5);
}

CUB_EXT_DETAIL_END
