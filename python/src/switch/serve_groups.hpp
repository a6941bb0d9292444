// The servers of operators that work by group: counts, segments and scatters.
#pragma once

#include <cmath>

#include "server.hpp"
#include "thresholds.hpp"

namespace cub_ext_python::pytorch {

/// The rows of `index_reduce` have 32-bit numbers.
inline constexpr std::int64_t most_weights = UINT32_MAX;

inline results serve_bincount(const outputs& /*out*/, const tensor& self, const tensor* weights,
                              std::int64_t least_bins) {
  const std::int64_t count = self.count();
  const bool is_refused = weights != nullptr && is_deterministic();
  if (!should_serve(is_refused || bincount_pays(count, self.type(), weights != nullptr))) return handed_over();
  if (self.rank() != 1 || !is_integer(self.type()) || least_bins < 0 || !fits_int(least_bins)) return handed_over();
  if (weights != nullptr && (weights->shape() != self.shape() || count > most_weights)) return handed_over();

  const place_of where(self);
  const tensor indices = self.dense();
  std::int64_t bins = least_bins;
  if (count > 0) {
    const auto [least, greatest, sum] = summarize_integers(where, indices.items(), count);
    if (least < 0 || greatest >= INT_MAX) return handed_over();
    bins = std::max(bins, greatest + 1);
  }
  if (weights == nullptr || count == 0) {
    tensor counts = new_vector(self, dtype::int64, bins);
    count_indices(where, indices.items(), counts.items(), count, bins);
    return results_of(std::move(counts));
  }
  tensor sums = new_vector(self, weights->type() == dtype::float32 ? dtype::float32 : dtype::float64, bins);
  fill(where, sums.items(), bins, signed_number(0));
  index_reduce(where, weights->dense().items(), indices.items(), sums.items(), count, /*width=*/1, bins, operation::sum,
               /*is_strict=*/false);
  return results_of(std::move(sums));
}

/// A reduction of floating-point numbers, and what it gives for none.
struct reduction {
  operation op;
  double identity;
};

inline std::optional<reduction> segment_reduction(std::string_view name) {
  if (name == "sum" || name == "mean") return reduction{operation::sum, 0};
  if (name == "prod") return reduction{operation::product, 1};
  if (name == "min") return reduction{operation::minimum, HUGE_VAL};
  if (name == "max") return reduction{operation::maximum, -HUGE_VAL};
  return std::nullopt;
}

/// A `Scalar` of PyTorch's that is a real number.
inline std::optional<double> real_number(const value& scalar) {
  if (scalar.held == value::kind::real) return scalar.real;
  if (scalar.held == value::kind::integer) return static_cast<double>(scalar.integer);
  return std::nullopt;
}

inline results serve_segments(const outputs& /*out*/, const tensor& data, std::string_view reduce,
                              const tensor* lengths, const tensor* indices, const tensor* offsets, std::int64_t dim,
                              bool unsafe, const value& initial) {
  const bool has_lengths = offsets == nullptr;
  const tensor* const bounds = has_lengths ? lengths : offsets;
  if (bounds == nullptr || indices != nullptr || data.rank() == 0 || data.count() == 0) return handed_over();
  const std::int64_t rows = data.extent(0);
  const std::int64_t width = data.count() / rows;
  const std::int64_t segments = has_lengths ? bounds->count() : bounds->count() - 1;
  if (!should_serve(segments_pay(rows, width, segments, data.type()))) return handed_over();

  const std::optional<reduction> chosen = segment_reduction(reduce);
  const std::optional<double> start = real_number(initial);
  if (!chosen || (!start && initial.held != value::kind::none)) return handed_over();
  if (!is_floating(data.type()) || axis_of(data, dim) != 0) return handed_over();
  if (bounds->rank() != 1 || !is_index_type(bounds->type()) || bounds->count() == 0) return handed_over();
  const place_of where(data);
  const tensor dense_bounds = bounds->dense();
  if (has_lengths && !unsafe) {
    const auto [least, greatest, total] = summarize_integers(where, dense_bounds.items(), segments);
    if (least < 0 || total != rows) return handed_over();
  }

  integers shape(data.shape().begin(), data.shape().end());
  shape[0] = segments;
  tensor reduced = new_tensor(data, data.type(), extents_of(shape));
  const temporary starts(where, dtype::int64, segments + 1);
  make_offsets(where, dense_bounds.items(), starts, segments, rows, has_lengths);
  const auto reduce_into = [&](array totals) {
    segment_reduce(where, data.dense().items(), starts, totals, rows, width, segments, chosen->op,
                   floating_number(start.value_or(chosen->identity)));
  };
  if (reduce == "mean") {
    const temporary sums(where, data.type() == dtype::float64 ? dtype::float64 : dtype::float32, segments * width);
    reduce_into(sums);
    average(where, sums, starts, reduced.items(), segments, width, /*are_offsets=*/true, start.value_or(NAN));
  } else {
    reduce_into(reduced.items());
  }
  return results_of(std::move(reduced));
}

/// Serves `scatter` in deterministic mode, in which PyTorch sorts the indices so that the last of equal ones wins.
inline results serve_overwrite(const outputs& out, const tensor& self, std::int64_t dim, const tensor& index,
                               const tensor& source) {
  const std::int64_t count = index.count();
  if (!should_serve(is_deterministic() && overwrite_pays(count, self.count()))) return handed_over();
  const std::optional<std::int64_t> axis = axis_of(self, dim);
  if (!axis || count == 0 || self.count() == 0 || index.rank() != self.rank()) return handed_over();
  if (source.type() != self.type() || !is_index_type(index.type())) return handed_over();
  if (source.shape() != index.shape() || !self.is_dense()) return handed_over();
  for (std::int64_t other = 0; other < self.rank(); ++other) {
    if (other != *axis && index.extent(other) != self.extent(other)) return handed_over();
  }
  const std::int64_t source_length = lines_along(index, *axis).length;
  if (!fits_int(source_length)) return handed_over();
  if (out.are_given() && (out[0].may_overlap(index) || out[0].may_overlap(source))) return handed_over();

  results written = out.take({self, self.shape(), {self.type()}, /*is_needed=*/false, /*works_in_place=*/true});
  if (written.empty()) return handed_over();
  overwrite(place_of(self), self.items(), index.dense().items(), source.dense().items(), written[0].items(),
            lines_along(self, *axis), static_cast<int>(source_length));
  return written;
}

// ---- Reductions by index and `histc` are served in Python, with PyTorch's own operators for their layouts. These
// functions take their arguments, and say whether a call goes there.

/// Whether `source` has dense rows that go into dense rows of `self`, and we reduce those faster.
inline bool dense_rows_pay(const tensor& self, std::int64_t dim, const tensor& source, std::string_view reduce,
                           bool has_wide_atomics) {
  if (self.rank() == 0 || source.rank() != self.rank() || axis_of(self, dim) != 0) return false;
  const AxisShape rows = lines_along(source, 0);
  const AxisShape groups = lines_along(self, 0);
  if (rows.inner != groups.inner || !self.is_dense() || !source.is_dense()) return false;
  return scatter_pays(rows.length, rows.inner, groups.length, reduce, self.type(), has_wide_atomics);
}

/// In deterministic mode PyTorch's sums sort each item, and take 1.8 times as long as ours or more.
inline bool wants_index_add(const tensor& self, std::int64_t dim, const tensor& /*index*/, const tensor& source,
                            const value& alpha) {
  if (real_number(alpha) != 1.0) return false;
  return should_serve(is_deterministic() || dense_rows_pay(self, dim, source, "sum", /*has_wide_atomics=*/false));
}

/// PyTorch refuses it in deterministic mode.
inline bool wants_index_reduce(const tensor& self, std::int64_t dim, const tensor& /*index*/, const tensor& source,
                               std::string_view reduce, bool /*include_self*/) {
  return should_serve(is_deterministic() || dense_rows_pay(self, dim, source, reduce, /*has_wide_atomics=*/false));
}

/// Whether all the items of each row have one index.
inline bool indexes_rows(const tensor& index) {
  for (std::int64_t axis = 1; axis < index.rank(); ++axis) {
    if (index.extent(axis) > 1 && index.stride(axis) != 0) return false;
  }
  return true;
}

/// In deterministic mode PyTorch keeps its atomics for extremes, sorts for sums, and refuses products.
inline bool wants_scatter_reduce(const tensor& self, std::int64_t dim, const tensor& index, const tensor& source,
                                 std::string_view reduce, bool /*include_self*/) {
  if (is_deterministic() && reduce != "amin" && reduce != "amax") return true;
  return should_serve(dense_rows_pay(self, dim, source, reduce, /*has_wide_atomics=*/true) &&
                      index.shape() == source.shape() && indexes_rows(index));
}

inline bool wants_scatter_add(const tensor& self, std::int64_t dim, const tensor& index, const tensor& source) {
  return wants_scatter_reduce(self, dim, index, source, "sum", /*include_self=*/true);
}

/// We serve it only where PyTorch refuses it.
inline bool wants_histc(const tensor& self, std::int64_t /*bins*/, const value& /*lower*/, const value& /*upper*/) {
  return is_deterministic() && (self.type() == dtype::float32 || self.type() == dtype::float64);
}

}  // namespace cub_ext_python::pytorch
