// The kernels that reduce segments whose items are whole rows. See docs/design-segments.md.
//
// Each segment has a tree. A *node* of its lowest level folds a chunk of rows, counted from the segment's start, and a
// node of each higher level folds a chunk of the nodes below. One kernel makes one level of all the trees. A thread
// makes some columns of one node, and no thread talks to another.
#pragma once

#include <cub_ext/agent/segments/problems/reduce_folds.cuh>
#include <cub_ext/tile/item_vector.cuh>
#include <cub_ext/tile/kernel_chain.cuh>
#include <cub_ext/tile/search.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

inline constexpr int row_fold_chunk = 1 << row_fold_chunk_bits;

struct row_segment {
  std::int64_t number;
  std::int64_t begin;
  std::int64_t rows;
};

/// Offsets are clamped to the rows, so that no offset can lead out of the input or the storage.
template <class Offsets, class Size>
struct row_segments {
  Offsets offsets;
  Size count;
  std::int64_t rows;
  std::int64_t width;

  CUB_EXT_DEVICE std::int64_t offset(std::int64_t index) {
    const value_of<Offsets> found = offsets[index];
    return found > 0 ? static_cast<std::int64_t>(smaller<std::uint64_t>(found, rows)) : 0;
  }

  CUB_EXT_DEVICE row_segment at(std::int64_t number) {
    const std::int64_t begin = offset(number);
    return {number, begin, larger<std::int64_t>(offset(number + 1) - begin, 0)};
  }

  /// The segment that has this row. If none has, it is one of no rows.
  CUB_EXT_DEVICE row_segment holding(std::int64_t row) {
    const std::int64_t segments = count.get();
    const auto ends_before = [&](std::int64_t number) { return offset(number + 1) <= row; };
    const auto number = detail::bisect<std::int64_t>(0, segments, ends_before);
    if (number == segments) return {};
    const row_segment found = at(number);
    return found.begin <= row ? found : row_segment{};
  }
};

/// The nodes of one level that are not roots. The rows are cut into *cells* as long as a whole node.
///
/// Invariant: with ascending offsets, no two nodes share a slot. In one cell begins at most one later node, since its
/// segment has the cell's first row, and one first node that has a sibling, since its segment has the cell's last row.
template <class T>
struct row_fold_level {
  static constexpr int slots_per_cell = 2;

  T* partial_results;  ///< A row for each slot.
  int bits;            ///< A whole node has 2 to this power of rows.

  /// How many cells or nodes so many rows make.
  CUB_EXT_HOST_DEVICE std::int64_t nodes_in(std::int64_t rows) const { return ((rows - 1) >> bits) + 1; }

  CUB_EXT_DEVICE std::int64_t slot_of(const row_segment& segment, std::int64_t node) const {
    return slots_per_cell * ((segment.begin >> bits) + node) + (node == 0 ? 1 : 0);
  }

  /// Of the segment that has a cell's first row, the node that would begin in that cell.
  CUB_EXT_DEVICE std::int64_t node_in(std::int64_t cell, const row_segment& segment) const {
    return cell - (segment.begin >> bits);
  }
};

/// Reads `Columns` neighbouring items. If they are several, they are one aligned vector.
template <int Columns, class In>
CUB_EXT_DEVICE item_vector<uninitialized<value_of<In>>, Columns> read_columns(In in, std::int64_t first) {
  using item = value_of<In>;
  item_vector<uninitialized<item>, Columns> columns;
  if constexpr (Columns > 1) {
    columns = *reinterpret_cast<const item_vector<uninitialized<item>, Columns>*>(in + first);
  } else if constexpr (std::is_pointer_v<In> || std::is_integral_v<item>) {
    columns.set(0, detail::just<item>(in[first]).value);
  } else {
    columns.set(0, detail::just(unfused_items<In>{in + first}[0]).value);
  }
  return columns;
}

/// Writes `value(column)` to `Columns` neighbouring places, in vectors if they are plain numbers and aligned.
template <int Columns, class Out, class Value>
CUB_EXT_DEVICE void write_columns(Out out, std::int64_t first, Value value) {
  if constexpr (Columns > 1 && std::is_pointer_v<Out>) {
    using output = value_of<Out>;
    if constexpr (std::is_trivially_copyable_v<output> && std::is_convertible_v<decltype(value(0)), output>) {
      using vector = item_vector<output, Columns>;
      if (reinterpret_cast<std::uintptr_t>(out + first) % alignof(vector) == 0) {
        vector columns{};
#pragma unroll
        for (int column = 0; column < Columns; ++column) columns.set(column, static_cast<output>(value(column)));
        *reinterpret_cast<vector*>(out + first) = columns;
        return;
      }
    }
  }
#pragma unroll
  for (int column = 0; column < Columns; ++column) out[first + column] = value(column);
}

/// Gives a fold the totals of neighbouring places, from `first` on. Folds that have one output write them together.
template <class Fold, class Total, int Columns>
CUB_EXT_DEVICE void put_columns(Fold& fold, std::int64_t first, const maybe<Total> (&totals)[Columns]) {
#pragma unroll
  for (int column = 0; column < Columns; ++column) fold.put(first + column, totals[column]);
}

template <class Total, class Out, class Operator, class Initial, class Empty, int Columns>
CUB_EXT_DEVICE void put_columns(segment_fold<Total, Out, Operator, Initial, Empty>& fold, std::int64_t first,
                                const maybe<Total> (&totals)[Columns]) {
  detail::write_columns<Columns>(fold.out, first,
                                 [&](int column) -> Total { return fold.result_for(totals[column]).get(); });
}

template <class Total, class Out, class Operator, int Columns>
CUB_EXT_DEVICE void put_columns(combining_fold<Total, Out, Operator>& fold, std::int64_t first,
                                const maybe<Total> (&totals)[Columns]) {
  if (!totals[0].present) return;
  detail::write_columns<Columns>(fold.out, first,
                                 [&](int column) { return fold.after_held(first + column, totals[column].get()); });
}

/// One thread's `Columns` of one node. `Fold` keeps the `segment_reduction_contract`, but is told an item's row in the
/// input for its rank, and must lift a partial result to itself.
template <int Columns, class Fold>
struct row_fold_node {
  using accumulator = typename Fold::accumulator;

  Fold& fold;
  std::int64_t width;
  std::int64_t first_column;
  maybe<accumulator> totals[Columns] = {};

  /// Folds `count` rows of `in` from left to right. The first is row `row_of(0)`.
  template <class In, class RowOf>
  CUB_EXT_DEVICE void fold_rows(In in, int count, RowOf row_of) {
    constexpr int batch = row_fold_batch<Columns * bytes_of<value_of<In>>>;
    int done = 0;
#pragma unroll 1
    for (; done + batch <= count; done += batch) fold_batch<batch>(in, done, row_of);
    fold_rest<batch / 2>(in, done, count, row_of);
  }

  /// A root goes to the output, and any other node to its slot.
  CUB_EXT_DEVICE void put(const row_segment& segment, const row_fold_level<accumulator>& level, std::int64_t node) {
    if (level.nodes_in(segment.rows) <= 1) {
      detail::put_columns(fold, segment.number * width + first_column, totals);
    } else {
      detail::write_columns<Columns>(reinterpret_cast<uninitialized<accumulator>*>(level.partial_results),
                                     level.slot_of(segment, node) * width + first_column,
                                     [&](int column) { return totals[column].value; });
    }
  }

 private:
  template <int Rows, class In, class RowOf>
  CUB_EXT_DEVICE void fold_batch(In& in, int first, RowOf& row_of) {
    item_vector<uninitialized<value_of<In>>, Columns> rows[Rows];
    std::int64_t numbers[Rows];
#pragma unroll
    for (int step = 0; step < Rows; ++step) {
      numbers[step] = static_cast<std::int64_t>(row_of(first + step));
      rows[step] = detail::read_columns<Columns>(in, numbers[step] * width + first_column);
    }
#pragma unroll
    for (int step = 0; step < Rows; ++step) {
#pragma unroll
      for (int column = 0; column < Columns; ++column)
        totals[column].append(fold.lift(rows[step].get(column).get(), numbers[step]), fold.op);
    }
  }

  /// Fewer than twice `Rows` are left. Batches of halving size take them without a test for each row.
  template <int Rows, class In, class RowOf>
  CUB_EXT_DEVICE void fold_rest(In& in, int done, int count, RowOf& row_of) {
    if constexpr (Rows > 0) {
      if (done + Rows <= count) {
        fold_batch<Rows>(in, done, row_of);
        done += Rows;
      }
      fold_rest<Rows / 2>(in, done, count, row_of);
    }
  }
};

/// A row of threads has one job. This is the calling thread's, and its first column there.
struct row_fold_job {
  std::int64_t number;
  std::int64_t first_column;

  CUB_EXT_DEVICE row_fold_job(std::int64_t width, int columns) {
    const std::int64_t thread = std::int64_t{blockIdx.x} * row_fold_threads + threadIdx.x;
    number = thread / (width / columns);
    first_column = thread * columns - number * width;
  }
};

/// Makes the lowest level. A job for each cell makes the later node that begins there, and notes the cell's segment in
/// `owners`. Then a job for each segment makes its first node. Row i of the segments is row `row_numbers[i]` of `in`.
template <int Columns, class In, class RowNumbers, class Fold, class Segments>
__global__ void CUB_EXT_BOUNDS(row_fold_threads, (row_fold_blocks<typename Fold::accumulator, Columns>))
    fold_rows_kernel(In in, RowNumbers row_numbers, Fold fold, Segments segments,
                     row_fold_level<typename Fold::accumulator> level, row_segment* owners, bool is_last) {
  follow_previous_kernel(is_last);
  const row_fold_job job(segments.width, Columns);
  const std::int64_t cells = level.nodes_in(segments.rows);
  row_segment segment{};
  std::int64_t node = 0;
  if (job.number < cells) {
    segment = segments.holding(job.number << level.bits);
    if (job.first_column == 0) owners[job.number] = segment;
    node = level.node_in(job.number, segment);
    if (node == 0 || node >= level.nodes_in(segment.rows)) return;
  } else {
    if (job.number - cells >= segments.count.get()) return;
    segment = segments.at(job.number - cells);
  }

  const std::int64_t first_row = segment.begin + node * row_fold_chunk;
  const auto rows = static_cast<int>(smaller<std::int64_t>(segment.rows - node * row_fold_chunk, row_fold_chunk));
  row_fold_node<Columns, Fold> own{fold, segments.width, job.first_column};
  own.fold_rows(in, rows, [&](int rank) -> value_of<RowNumbers> { return row_numbers[first_row + rank]; });
  own.put(segment, level, node);
}

/// Makes a higher `level` from the one `below`, with a job for each cell of that one.
template <class Fold>
__global__ void CUB_EXT_BOUNDS(row_fold_threads, (row_fold_blocks<typename Fold::accumulator, 1>))
    fold_nodes_kernel(Fold fold, std::int64_t rows, std::int64_t width,
                      row_fold_level<typename Fold::accumulator> below,
                      row_fold_level<typename Fold::accumulator> level, const row_segment* owners, bool is_last) {
  follow_previous_kernel(is_last);
  const row_fold_job job(width, 1);
  if (job.number >= below.nodes_in(rows)) return;
  const row_segment segment = owners[job.number << (below.bits - row_fold_chunk_bits)];
  const std::int64_t children = below.nodes_in(segment.rows);
  if (children <= 1) return;

  // A node is the job of the cell in which its first child begins. That cell may have another owner if the child is the
  // segment's first, so the first node is the job of the first cell that the segment owns.
  const bool is_first_cell = job.number == below.nodes_in(segment.begin);
  const std::int64_t first_child = is_first_cell ? 0 : below.node_in(job.number, segment);
  if (first_child % row_fold_chunk != 0 || first_child >= children) return;

  row_fold_node<1, Fold> own{fold, width, job.first_column};
  own.fold_rows(below.partial_results, static_cast<int>(smaller<std::int64_t>(children - first_child, row_fold_chunk)),
                [&](int rank) { return below.slot_of(segment, first_child + rank); });
  own.put(segment, level, first_child / row_fold_chunk);
}

CUB_EXT_DETAIL_END
