// The servers of operators that work along one dimension: sorts, top-k, ranks and scans.
#pragma once

#include "server.hpp"
#include "thresholds.hpp"

namespace cub_ext_python::pytorch {

/// The lines of numbers along `dim`, if the tensor has that dimension and an `int` numbers a line's items.
inline std::optional<AxisShape> numbered_lines(const tensor& self, std::int64_t dim) {
  const std::optional<std::int64_t> axis = axis_of(self, dim);
  if (!axis || self.type() == dtype::boolean) return std::nullopt;
  const AxisShape lines = lines_along(self, *axis);
  return fits_int(lines.length) ? std::optional(lines) : std::nullopt;
}

/// The same if they are rows that lie end to end.
inline std::optional<AxisShape> dense_rows(const tensor& self, std::int64_t dim) {
  const std::optional<AxisShape> lines = numbered_lines(self, dim);
  return lines && lines->inner == 1 && self.is_dense() ? lines : std::nullopt;
}

/// On a GPU, PyTorch sorts by the items' bits. Only an unstable sort of short rows has every NaN as the greatest.
inline bool orders_nans_by_sign([[maybe_unused]] bool is_stable, [[maybe_unused]] std::int64_t length) {
#ifdef CUB_EXT_SIMULATOR
  return false;
#else
  constexpr std::int64_t longest_compared_row = 32;
  return is_stable || length > longest_compared_row;
#endif
}

inline results serve_sort(const outputs& out, const tensor& self, std::optional<bool> stable, std::int64_t dim,
                          bool descending) {
  const std::optional<AxisShape> rows = dense_rows(self, dim);
  if (!rows || !should_serve(sort_pays(rows->outer, rows->length, self.type()))) return handed_over();
  // New results have even those strides of the input whose extents are one.
  results sorted = out.are_given() ? out.take({self, self.shape(), {self.type(), dtype::int64}})
                                   : results_of(new_tensor(self, self.type(), self.shape(), self.strides()),
                                                new_tensor(self, dtype::int64, self.shape(), self.strides()));
  if (sorted.empty()) return handed_over();
  sort(place_of(self), self.items(), sorted[0].items(), sorted[1].items(), rows->outer, rows->length, descending,
       orders_nans_by_sign(stable.value_or(false), rows->length));
  return sorted;
}

inline results serve_top_k(const outputs& out, const tensor& self, std::int64_t k, std::int64_t dim, bool largest,
                           bool sorted) {
  const std::optional<AxisShape> rows = dense_rows(self, dim);
  if (!rows || self.rank() == 0 || k < 0 || k > rows->length) return handed_over();
  if (!should_serve(top_k_pays(rows->outer, rows->length, k, sorted, self.type()))) return handed_over();
  integers shape(self.shape().begin(), self.shape().end());
  shape[dim < 0 ? dim + self.rank() : dim] = k;
  results best = out.take({self, extents_of(shape), {self.type(), dtype::int64}});
  if (best.empty()) return handed_over();
  top_k(place_of(self), self.items(), best[0].items(), best[1].items(), rows->outer, static_cast<int>(rows->length),
        static_cast<int>(k), largest);
  return best;
}

/// Serves `kthvalue`, or without a `k` the median, which is NaN if any item is.
inline results serve_rank(const outputs& out, const tensor& self, std::optional<std::int64_t> k, std::int64_t dim,
                          bool keepdim) {
  const std::optional<AxisShape> lines = numbered_lines(self, dim);
  if (!lines || k.value_or(1) < 1 || k.value_or(1) > lines->length) return handed_over();
  const bool is_needed = is_deterministic();  // PyTorch's choice among ties varies.
  if (!should_serve(is_needed || rank_pays(*lines))) return handed_over();
  if (out.are_given() && out[0].may_overlap(self)) return handed_over();

  integers shape(self.shape().begin(), self.shape().end());
  if (!shape.empty()) {
    const auto along = shape.begin() + (dim < 0 ? dim + self.rank() : dim);
    *along = 1;
    if (!keepdim) shape.erase(along);
  }
  results found = out.take({self, extents_of(shape), {self.type(), dtype::int64}, is_needed});
  if (found.empty()) return handed_over();
  const tensor rows = lines->inner == 1 ? self.dense() : self.with_last_axis(dim).dense();
  const std::int64_t rank = k ? *k - 1 : (lines->length - 1) / 2;
  select_rank(place_of(self), rows.items(), found[0].items(), found[1].items(), lines->outer * lines->inner,
              static_cast<int>(lines->length), static_cast<int>(rank), /*nan_wins=*/!k);
  return out.finish(std::move(found));
}

inline results serve_median_along(const outputs& out, const tensor& self, std::int64_t dim, bool keepdim) {
  return serve_rank(out, self, std::nullopt, dim, keepdim);
}

inline results serve_median(const outputs& /*out*/, const tensor& self) {
  const std::int64_t count = self.count();
  if (count == 0 || !fits_int(count) || self.type() == dtype::boolean) return handed_over();
  if (!should_serve(whole_median_pays(count, self.type()))) return handed_over();
  const place_of where(self);
  tensor median = new_tensor(self, self.type(), {});
  const temporary position(where, dtype::int64, 1);
  select_rank(where, self.dense().items(), median.items(), position, /*rows=*/1, static_cast<int>(count),
              static_cast<int>((count - 1) / 2), /*nan_wins=*/true);
  return results_of(std::move(median));
}

inline results serve_scan_to(dtype type, operation op, const outputs& out, const tensor& self, std::int64_t dim) {
  const std::optional<std::int64_t> axis = axis_of(self, dim);
  if (!axis || type == dtype::boolean) return handed_over();
  const AxisShape lines = lines_along(self, *axis);
  // PyTorch's scan of a single line groups its items as the blocks happen to finish.
  const bool is_needed = lines.outer == 1 && lines.inner == 1 && is_floating(type) && is_deterministic();
  if (!should_serve(is_needed || scan_pays(op, lines, self.type(), type))) return handed_over();
  results scanned = out.take({self, self.shape(), {type}, is_needed, /*works_in_place=*/true});
  if (scanned.empty()) return handed_over();
  scan(place_of(self), self.dense().items(), scanned[0].items(), lines, op);
  return out.finish(std::move(scanned));
}

/// Serves `cumsum` and `cumprod`. `asked` is PyTorch's number for the result's type.
template <operation Operation>
results serve_scan(const outputs& out, const tensor& self, std::int64_t dim, std::optional<std::int64_t> asked) {
  const dtype usual = is_floating(self.type()) ? self.type() : dtype::int64;
  const dtype unless_asked = out.are_given() ? out[0].type() : usual;
  const std::optional<dtype> type = asked ? served_type(*asked) : unless_asked;
  return type ? serve_scan_to(*type, Operation, out, self, dim) : handed_over();
}

inline results serve_log_sum_exp(const outputs& out, const tensor& self, std::int64_t dim) {
  return is_floating(self.type()) ? serve_scan_to(self.type(), operation::log_sum_exp, out, self, dim) : handed_over();
}

/// Serves `cummin` and `cummax`.
template <operation Operation>
results serve_extremes(const outputs& out, const tensor& self, std::int64_t dim) {
  const std::optional<AxisShape> lines = numbered_lines(self, dim);
  if (!lines || !should_serve(lines_pay(*lines, /*takes_one_pass=*/bytes_of(self.type()) >= 4))) return handed_over();
  results extremes = out.take({self, self.shape(), {self.type(), dtype::int64}});
  if (extremes.empty()) return handed_over();
  scan_extremes(place_of(self), self.dense().items(), extremes[0].items(), extremes[1].items(), *lines, Operation);
  return extremes;
}

}  // namespace cub_ext_python::pytorch
