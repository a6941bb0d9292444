// Builds and launches the scans and reductions along an axis.
#pragma once

#include <cub_ext/agent/axes/kernel.cuh>
#include <cub_ext/agent/axes/problems/reduce.cuh>
#include <cub_ext/agent/axes/problems/scan.cuh>
#include <cub_ext/dispatch/axis_arguments.cuh>
#include <cub_ext/dispatch/axis_plan.cuh>
#include <cub_ext/dispatch/fold_rules.cuh>
#include <cub_ext/runtime/looping_grid.cuh>

CUB_EXT_DETAIL_BEGIN

/// Both phases of a `Problem`'s kernel on an array that has items.
template <class Problem>
cudaError_t run_axis_tiles(call_context call, const Problem& problem, const AxisShape& shape) {
  using memory = typename Problem::memory;
  using accumulator = typename memory::accumulator;
  const axis_tiling tiling =
      detail::plan_axis(shape, {bytes_of<typename memory::item>, memory::staged_bytes, bytes_of<accumulator>,
                                memory::stretch_items, Problem::keeps_items});
  if (tiling.tiles() > max_grid_blocks) return cudaErrorInvalidValue;

  storage_layout space(call);
  const std::int64_t words = tile_tree<accumulator>::nodes_for(tiling) * posted<accumulator>::word_count;
  const auto pairs = divide_up<std::int64_t>(words, 2);
  auto* const nodes = space.take<word_pair>(pairs);
  if (!space.ready()) return space.status();

  if (pairs > 0) {
    const looping_grid clearing{node_clearing_blocks, axis_threads};
    const auto blocks = divide_up<std::int64_t>(pairs, axis_threads);
    CUB_EXT_TRY(detail::launch(clear_nodes_kernel<axis_threads>, clearing.on(call.stream, blocks), nodes, pairs));
  }
  launch_shape grid{tiling.tiles(), axis_threads, detail::carved_bytes<memory>(tiling), call.stream,
                    launch_order::beside_previous};
  grid.most_shared_bytes = max_shared_bytes;
  return detail::launch(axis_kernel<Problem>, grid, problem, tiling, reinterpret_cast<posted<accumulator>*>(nodes));
}

/// The same, on packs where the shape and the arrays' alignment allow. The storage serves both ways, since the query of
/// its size may have other pointers. Lines of one stretch take no packs, which would scatter a reduction's many
/// results.
template <class Problem>
cudaError_t run_axis_problem(call_context call, const Problem& problem, const AxisShape& shape) {
  const auto on_items = [&](call_context nested) { return detail::run_axis_tiles(nested, problem, shape); };
  if constexpr (Problem::has_packs) {
    if (shape.inner % pack_columns == 0 && shape.length > Problem::memory::stretch_items) {
      const auto on_packs = [&](call_context nested) {
        return detail::run_axis_tiles(nested, problem.in_packs(),
                                      {shape.outer, shape.length, shape.inner / pack_columns});
      };
      storage_layout space(call);
      nested_storage either = space.take_for(on_items, on_packs);
      if (!space.ready()) return space.status();
      return problem.is_aligned_for_packs() ? on_packs(either.call()) : on_items(either.call());
    }
  }
  return on_items(call);
}

template <scan_kind Kind, class Input, class Output, class Operator, class Initial>
cudaError_t scan_lines(call_context call, Input in, Output out, const AxisShape& shape, Operator op, Initial initial) {
  using accumulator = accumulator_of<Input, Operator, Initial>;
  if constexpr (detail::is_found<accumulator>()) {
    if (items_of(shape) < 0) return cudaErrorInvalidValue;
    if (items_of(shape) == 0) {
      storage_layout space(call);
      return space.ready() ? cudaSuccess : space.status();
    }
    auto items = detail::as_operands<accumulator>(input_traits<Input>::items(in));
    using problem = axis_scan<Kind, accumulator, decltype(items), decltype(detail::unwrap(out)), Operator, Initial>;
    return detail::run_axis_problem(call, problem{items, detail::unwrap(out), op, initial}, shape);
  } else {
    return cudaErrorInvalidValue;
  }
}

template <class In, class Reduction>
cudaError_t reduce_lines(call_context call, In in, const AxisShape& shape, const Reduction& reduction) {
  if (items_of(shape) < 0) return cudaErrorInvalidValue;
  if (items_of(shape) == 0) {
    storage_layout space(call);
    if (!space.ready()) return space.status();
    return detail::for_each(empty_lines<Reduction>{reduction}, lines_of(shape), call.stream);
  }
  return detail::run_axis_problem(call, axis_reduction<In, Reduction>{in, reduction}, shape);
}

// ---- The public calls' own arguments: iterators or `mdspan`s, and the shape that `shape_along` has made of them.

template <scan_kind Kind, class Input, class Output, class Operator, class Initial>
cudaError_t scan_along(call_context call, Input in, Output out, const AxisShape& shape, Operator op,
                       const Initial& initial) {
  return detail::scan_lines<Kind>(call, detail::array_start(in), detail::array_start(out), shape, op,
                                  detail::as_initial(initial));
}

/// `Rule` is one of those in fold_rules.cuh.
template <class Input, class Output, class Rule>
cudaError_t reduce_along(call_context call, Input in, Output out, const AxisShape& shape, const Rule& rule) {
  const auto reduce = [&](auto operands, const auto& fold) {
    return detail::reduce_lines(call, operands, shape, fold);
  };
  return detail::with_fold(detail::array_start(in), detail::array_start(out), rule, reduce);
}

template <extreme Which, class Input, class ValuesOutput, class RanksOutput>
cudaError_t find_extreme_along(call_context call, Input in, ValuesOutput values_output, RanksOutput ranks_output,
                               const AxisShape& shape) {
  auto items = detail::unwrap_input(detail::array_start(in));
  auto values_out = detail::unwrap(detail::array_start(values_output));
  auto ranks_out = detail::unwrap(detail::array_start(ranks_output));
  using rank = output_value_of<decltype(ranks_out), std::int64_t>;
  if (shape.length == 0 && lines_of(shape) != 0) return cudaErrorInvalidValue;
  if constexpr (std::is_integral_v<rank>) {
    if (!detail::can_number<rank>(shape.length)) return cudaErrorInvalidValue;
  }
  using reduction = line_extremum<Which, value_of<decltype(items)>, decltype(values_out), decltype(ranks_out)>;
  return detail::reduce_lines(call, items, shape, reduction{values_out, ranks_out});
}

CUB_EXT_DETAIL_END
