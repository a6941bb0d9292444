// The calls that Python makes. Each takes items of every `dtype` unless it says otherwise, and any size from zero up.
//
// Python has checked the shapes, and no output overlaps an input. Positions and counts are `int64`. A call enqueues its
// work and returns, unless it says that it waits. It throws on errors.
#pragma once

#include <tuple>

#include <cub_ext/core/axis_shape.cuh>

#include "arrays.hpp"

namespace cub_ext_python {

using cub_ext::AxisShape;
using cub_ext::detail::items_of;

// ---- Moving items.

/// Converts as a C++ cast does.
void convert(const context& where, array in, array out, std::int64_t count);

/// The same for an input whose `strides` count items, and may be negative or zero.
void copy(const context& where, array in, array out, const integers& shape, const integers& strides);

void fill(const context& where, array out, std::int64_t count, number value);

/// Writes 0, 1, 2 and so on.
void number_items(const context& where, array out, std::int64_t count);

/// Writes item `positions[i]` of each line for each i below `count`, or `absent` if the line has no such item.
void take(const context& where, array in, array positions, array out, AxisShape shape, std::int64_t count,
          number absent);

/// Writes the lines of `target` to `out`, which may be `target`. But item i of a line of `source` replaces the item at
/// its index, and the last of equal indices wins. `indices` and `source` have lines of `source_length` items. An index
/// out of range fails the stream.
void overwrite(const context& where, array target, array indices, array source, array out, AxisShape shape,
               int source_length);

/// Writes each line with `first` in front of it.
void prepend(const context& where, array in, array out, AxisShape shape, number first);

/// Writes `position / stride % extent` for each position, or `absent` for a negative one.
void unravel(const context& where, array positions, array out, std::int64_t count, std::int64_t stride,
             std::int64_t extent, std::int64_t absent);

// ---- Ordering rows. Ties go to the earlier item, and every NaN is the greatest unless a call says otherwise.

/// Either output may be left out. With `nans_by_sign`, a NaN whose sign bit is set is the least, as in a radix sort.
void sort(const context& where, array in, array values, array positions, std::int64_t rows, std::int64_t length,
          bool descending, bool nans_by_sign);

void top_k(const context& where, array in, array values, array positions, std::int64_t rows, int length, int k,
           bool largest);

inline constexpr int most_ranks = 16;

/// Writes the items of each row at up to `most_ranks` ranks, and their positions.
void select_ranks(const context& where, array in, array values, array positions, std::int64_t rows, int length,
                  const integers& ranks);

/// The same for one rank. If `nan_wins`, a row that has a NaN gives a NaN.
void select_rank(const context& where, array in, array values, array positions, std::int64_t rows, int length, int rank,
                 bool nan_wins);

/// Writes the point at `weight` between two columns of each ascending row, or a NaN if the row ends with one.
void interpolate(const context& where, array in, array out, std::int64_t rows, std::int64_t length, std::int64_t lower,
                 std::int64_t upper, double weight);

// ---- Scans and reductions. Integers wrap around, and a NaN wins a minimum or a maximum.

/// `Operation` in _dtypes.py has the same numbers.
enum class operation : std::uint8_t { sum, product, minimum, maximum, log_sum_exp };

/// Converts the items to the output's type, and scans each line. The output may be the input.
void scan(const context& where, array in, array out, AxisShape shape, operation op);

/// The running minimum or maximum, and the last position at which it stands. Lines have under 2^31 items.
void scan_extremes(const context& where, array in, array values, array positions, AxisShape shape, operation op);

/// Writes `segments + 1` ascending offsets between 0 and `rows`, from as many `bounds` or from `segments` lengths.
void make_offsets(const context& where, array bounds, array offsets, std::int64_t segments, std::int64_t rows,
                  bool are_lengths);

/// Reduces each segment of rows to one row, which starts from `initial`. The `offsets` are those of `make_offsets`.
void segment_reduce(const context& where, array in, array offsets, array out, std::int64_t rows, std::int64_t width,
                    std::int64_t segments, operation op, number initial);

/// Combines row i into row `indices[i]` of `out`. An index out of range is skipped, and fails the stream if
/// `is_strict`.
void index_reduce(const context& where, array in, array indices, array out, std::int64_t rows, std::int64_t width,
                  std::int64_t groups, operation op, bool is_strict);

/// Divides each row of floating-point `sums` by its count, or by its segment's length if `counts` holds offsets.
void average(const context& where, array sums, array counts, array out, std::int64_t groups, std::int64_t width,
             bool are_offsets, double of_nothing);

/// Waits for the least item, the greatest and the sum. All are NaN if an item is. There is at least one item.
std::tuple<number, number, number> summarize(const context& where, array in, std::int64_t count);

/// The same for integers.
inline std::tuple<std::int64_t, std::int64_t, std::int64_t> summarize_integers(const context& where, array in,
                                                                               std::int64_t count) {
  const auto [least, greatest, sum] = summarize(where, in, count);
  return {least.integer, greatest.integer, sum.integer};
}

// ---- Counting.

/// How often each number below `groups` occurs.
void count_indices(const context& where, array indices, array out, std::int64_t count, std::int64_t groups);

/// Writes the `bins + 1` edges of bins of one width, as `float32` or `float64`.
void even_edges(const context& where, array edges, std::int64_t bins, double first, double last);

/// Counts the samples in each bin, or sums their `weights`. The last bin includes its upper edge. A positive
/// `bins_per_unit` says that the bins have one width.
void histogram(const context& where, array samples, array weights, array edges, array out, std::int64_t count,
               std::int64_t bins, double bins_per_unit);

// ---- Searching and grouping. The two inputs of a call have one type.

void search_sorted(const context& where, array sorted, array values, array out, std::int64_t length, std::int64_t count,
                   bool right);

/// Writes whether each of `in` equals any of `tests`, or with `invert` whether it equals none.
void contains(const context& where, array in, array tests, array out, std::int64_t count, std::int64_t test_count,
              bool invert);

/// Writes the first `capacity` distinct items in order, and how often each occurs. `total` gets the number of all.
/// `inverse`, which gets the rank of each item among them, may be left out.
void unique(const context& where, array in, array values, array counts, array inverse, array total, std::int64_t count,
            std::int64_t capacity, bool nans_are_equal);

// ---- Selecting and repeating. Without an input, these write positions. They write at most `capacity` items.

/// Waits for the number of true `flags`.
std::int64_t count_true(const context& where, array flags, std::int64_t count);

void compress(const context& where, array in, array flags, array out, std::int64_t count, std::int64_t capacity);

/// A negative number of `repeats` counts as zero.
void repeat(const context& where, array in, array repeats, array out, std::int64_t count, std::int64_t capacity);

}  // namespace cub_ext_python
