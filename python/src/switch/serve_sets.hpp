// The servers of operators that search, select and repeat.
#pragma once

#include "server.hpp"
#include "thresholds.hpp"

namespace cub_ext_python::pytorch {

inline bool hold_like_numbers(const tensor& first, const tensor& second) {
  return first.type() == second.type() && first.type() != dtype::boolean;
}

inline results serve_search(const outputs& /*out*/, const tensor& sequence, const tensor& self, bool out_int32,
                            bool right, std::optional<std::string_view> side, const tensor* sorter) {
  const std::int64_t length = sequence.count();
  if (!should_serve(search_pays(self.count(), length, self.type()))) return handed_over();
  if (sequence.rank() != 1 || sorter != nullptr || !hold_like_numbers(sequence, self)) return handed_over();
  const bool is_side_valid = !side || side == "right" || (side == "left" && !right);
  if (!is_side_valid || !self.is_dense() || !sequence.is_dense() || !fits_int(length + 1)) return handed_over();
  tensor places = new_tensor(self, out_int32 ? dtype::int32 : dtype::int64, self.shape());
  search_sorted(place_of(self), sequence.items(), self.items(), places.items(), length, self.count(),
                right || side == "right");
  return results_of(std::move(places));
}

inline results serve_bucketize(const outputs& out, const tensor& self, const tensor& boundaries, bool out_int32,
                               bool right) {
  return serve_search(out, boundaries, self, out_int32, right, std::nullopt, nullptr);
}

inline results serve_isin(const outputs& /*out*/, const tensor& self, const tensor& tests, bool /*assume_unique*/,
                          bool invert) {
  if (!should_serve(isin_pays(self.count(), tests.count()))) return handed_over();
  if (!hold_like_numbers(self, tests) || !fits_int(tests.count())) return handed_over();
  tensor found = new_tensor(self, dtype::boolean, self.shape());
  contains(place_of(self), self.dense().items(), tests.dense().items(), found.items(), self.count(), tests.count(),
           invert);
  return results_of(std::move(found));
}

/// Floating-point items stay with PyTorch, which orders NaNs by their bits and keeps the sign of a zero.
inline results serve_unique_with_counts(const outputs& /*out*/, const tensor& self, bool /*sorted*/, bool has_inverse,
                                        bool has_counts) {
  const std::int64_t count = self.count();
  if (!should_serve(unique_pays(count, has_inverse, self.type()))) return handed_over();
  if (!is_integer(self.type()) || count == 0 || !fits_int(count)) return handed_over();

  const place_of where(self);
  tensor inverse = has_inverse ? new_tensor(self, dtype::int64, self.shape()) : new_vector(self, dtype::int64, 0);
  const temporary all_values(where, self.type(), count);
  const temporary all_counts(where, dtype::int64, count);
  const temporary total(where, dtype::int64, 1);
  unique(where, self.dense().items(), all_values, all_counts, has_inverse ? inverse.items() : array{}, total, count,
         /*capacity=*/count, /*nans_are_equal=*/true);
  const std::int64_t distinct = read_integer(where, total);

  tensor values = new_vector(self, self.type(), distinct);
  tensor counts = new_vector(self, dtype::int64, has_counts ? distinct : 0);
  convert(where, all_values, values.items(), distinct);
  convert(where, all_counts, counts.items(), counts.count());
  return results_of(std::move(values), std::move(inverse), std::move(counts));
}

inline results serve_unique(const outputs& out, const tensor& self, bool sorted, bool has_inverse) {
  results found = serve_unique_with_counts(out, self, sorted, has_inverse, /*has_counts=*/false);
  if (!found.empty()) found.pop_back();
  return found;
}

inline results serve_masked_select(const outputs& /*out*/, const tensor& self, const tensor& mask) {
  const std::int64_t count = self.count();
  if (!should_serve(masked_select_pays(count))) return handed_over();
  if (mask.type() != dtype::boolean || self.type() == dtype::boolean) return handed_over();
  if (mask.shape() != self.shape() || !self.is_dense() || !mask.is_dense()) return handed_over();
  const place_of where(self);
  tensor kept = new_vector(self, self.type(), count_true(where, mask.items(), count));
  compress(where, self.items(), mask.items(), kept.items(), count, kept.count());
  return results_of(std::move(kept));
}

/// Given the size, PyTorch checks it on the device. Our kernel cannot.
inline results serve_repeat(const outputs& /*out*/, const tensor& repeats, std::optional<std::int64_t> output_size) {
  const std::int64_t count = repeats.count();
  if (output_size || !should_serve(repeat_pays(count, repeats.type()))) return handed_over();
  if (repeats.rank() != 1 || !is_index_type(repeats.type()) || count == 0 || !fits_int(count)) return handed_over();
  const place_of where(repeats);
  const tensor dense = repeats.dense();
  const auto [least, greatest, total] = summarize_integers(where, dense.items(), count);
  if (least < 0 || !fits_int(greatest)) return handed_over();
  tensor positions = new_vector(repeats, repeats.type(), total);
  const output_as wide(where, positions.items(), dtype::int64, total);
  repeat(where, array{}, dense.items(), wide, count, total);
  wide.finish();
  return results_of(std::move(positions));
}

}  // namespace cub_ext_python::pytorch
