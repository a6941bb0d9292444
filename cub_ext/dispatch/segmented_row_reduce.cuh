// Launches a reduction of segments whose items are whole rows: one kernel for each level of the segments' trees.
#pragma once

#include <cub_ext/agent/segments/row_kernels.cuh>
#include <cub_ext/dispatch/fold_rules.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Offsets, class Size>
auto segments_of_rows(std::int64_t rows, std::int64_t width, Size num_segments, Offsets offsets) {
  return row_segments<decltype(detail::unwrap(offsets)), decltype(detail::as_size(num_segments))>{
      detail::unwrap(offsets), detail::as_size(num_segments), rows, width};
}

/// The levels that a segment of all the rows would have. The last holds only roots, and so takes no storage.
template <class T>
struct row_fold_levels {
  row_fold_level<T> levels[divide_up(64, row_fold_chunk_bits)] = {};
  int count = 0;

  row_fold_levels(storage_layout& space, std::int64_t rows, std::int64_t width) {
    for (bool has_parents = true; has_parents; ++count) {
      row_fold_level<T>& level = levels[count];
      level.bits = (count + 1) * row_fold_chunk_bits;
      has_parents = level.nodes_in(rows) > 1;
      if (has_parents) level.partial_results = space.take<T>(level.slots_per_cell * level.nodes_in(rows) * width);
    }
  }
};

inline launch_shape row_fold_grid(std::int64_t jobs, std::int64_t threads_each, cudaStream_t stream) {
  const auto blocks = divide_up<std::int64_t>(jobs * threads_each, row_fold_threads);
  return {blocks, row_fold_threads, 0, stream, launch_order::beside_previous};
}

/// Row i of the segments is row `row_numbers[i]` of `in`. `row_fold_node` says what a `Fold` is.
template <class In, class RowNumbers, class Fold, class Segments>
cudaError_t reduce_row_segments(call_context call, In in, RowNumbers row_numbers, const Fold& fold,
                                const Segments& segments) {
  using item = value_of<In>;
  const std::int64_t rows = segments.rows;
  const std::int64_t width = segments.width;
  const std::int64_t outputs = detail::items_in(segments.count.capacity, width);
  if (detail::items_in(rows, width) < 0 || outputs < 0) return cudaErrorInvalidValue;

  storage_layout space(call);
  const row_fold_levels<typename Fold::accumulator> tree(space, width > 0 ? rows : 0, width);
  const std::int64_t cells = width > 0 ? tree.levels[0].nodes_in(rows) : 0;
  auto* const owners = space.take<row_segment>(cells);
  if (!space.ready()) return space.status();
  if (outputs == 0) return cudaSuccess;

  auto lowest_kernel = fold_rows_kernel<1, In, RowNumbers, Fold, Segments>;
  int columns = 1;
  if constexpr (points_to<In, item> && sizeof(item) < vector_bytes && detail::is_power_of_two(bytes_of<item>)) {
    constexpr int vector_columns = vector_bytes / bytes_of<item>;
    if (detail::misalignment(in) == 0 && width % vector_columns == 0) {
      lowest_kernel = fold_rows_kernel<vector_columns, In, RowNumbers, Fold, Segments>;
      columns = vector_columns;
    }
  }
  CUB_EXT_TRY(detail::launch(lowest_kernel,
                             detail::row_fold_grid(cells + segments.count.capacity, width / columns, call.stream), in,
                             row_numbers, fold, segments, tree.levels[0], owners, tree.count == 1));
  for (int level = 1; level < tree.count; ++level) {
    const auto& below = tree.levels[level - 1];
    CUB_EXT_TRY(detail::launch(fold_nodes_kernel<Fold>, detail::row_fold_grid(below.nodes_in(rows), width, call.stream),
                               fold, rows, width, below, tree.levels[level], owners, level == tree.count - 1));
  }
  return cudaSuccess;
}

/// `Rule` is one of those in fold_rules.cuh.
template <class Input, class Out, class Segments, class Rule>
cudaError_t segmented_row_reduce(call_context call, Input in, Out out, const Segments& segments, const Rule& rule) {
  const auto reduce = [&](auto operands, const auto& fold) {
    return detail::reduce_row_segments(call, operands, indices<std::int64_t>{}, fold, segments);
  };
  return detail::with_fold(in, out, rule, reduce);
}

CUB_EXT_DETAIL_END
