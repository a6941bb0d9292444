// Where our kernels beat PyTorch's.
//
// The rules come from `benchmarks/pytorch_switch.py sweep --always`, on an H200 with PyTorch 2.11. A figure in a
// comment is PyTorch's time on the GPU over ours. The items are not known beforehand, so a rule must hold for the least
// favourable ones. Where we launch more kernels than PyTorch does, a rule asks for a clear saving on the GPU, since
// each launch takes the host a few microseconds.
#pragma once

#include <atomic>
#include <string_view>

#include "../calls.hpp"

namespace cub_ext_python::pytorch {

/// Set by `enable(always=True)`.
inline std::atomic<bool> ignores_thresholds = false;

inline bool should_serve(bool pays) { return pays || ignores_thresholds.load(std::memory_order_relaxed); }

/// The sweep has no smaller calls, and they have little to gain.
inline constexpr std::int64_t least_items = 1 << 12;

/// The types that reductions and most scans take without a pass that converts them.
inline bool is_direct(dtype type) { return type == dtype::float32 || type == dtype::float64 || type == dtype::int64; }
inline bool is_narrow_float(dtype type) { return is_floating(type) && type != dtype::float64; }

/// PyTorch sorts many rows of 1,024 or 2,048 items well: 0.97 for 16-bit keys. Long rows of bytes gain 0.75.
inline bool sort_pays(std::int64_t rows, std::int64_t length, dtype type) {
  const std::int64_t count = rows * length;
  if (count < least_items) return false;
  if (bytes_of(type) == 1) return length <= 128 || count <= 1 << 16;
  return count <= 1 << 20 || length <= 512 || length > (bytes_of(type) == 2 ? 2048 : 1024);
}

/// We always sort the results. For a quarter of a long row, unsorted, that gains 0.6.
inline bool top_k_pays(std::int64_t rows, std::int64_t length, std::int64_t k, bool is_sorted, dtype type) {
  if (bytes_of(type) == 1 || (rows * length < 1 << 18 && length < 8192)) return false;
  return k <= 1024 || (is_sorted && bytes_of(type) >= 4);
}

/// PyTorch gives each row one block, in one launch. Ours take the host 10 to 20 microseconds longer.
inline bool rank_pays(AxisShape lines) {
  return lines.length >= 1 << 15 || (lines.inner == 1 && items_of(lines) >= 1 << 22);
}

/// PyTorch sorts, which is quick for bytes.
inline bool whole_median_pays(std::int64_t count, dtype type) {
  return count >= (bytes_of(type) > 1 ? least_items : 1 << 22);
}

/// PyTorch walks each line with a few threads, so it needs many lines. It walks many columns at the speed of a copy.
inline bool lines_pay(AxisShape lines, bool takes_one_pass) {
  if (items_of(lines) < least_items) return false;
  if (lines.inner > 1) return lines.length >= 256 && (takes_one_pass || lines.outer * lines.inner <= 1 << 14);
  return lines.length >= 1024 || items_of(lines) >= (takes_one_pass ? 1 << 20 : 1 << 22);
}

/// PyTorch gives a single line to CUB. At 2^24 items, sums gain 1.4 to 3, and products 0.55 to 0.87.
inline bool scan_pays(operation op, AxisShape lines, dtype source, dtype result) {
  const bool takes_one_pass = source == result && (is_direct(result) || (op == operation::sum && is_floating(result)));
  if (lines.outer > 1 || lines.inner > 1) return lines_pay(lines, takes_one_pass);
  return takes_one_pass && op != operation::product && lines.length >= 1 << 24;
}

/// Random values gain 0.92 to 1.05 in a sequence of 4,096 items or more, and about 1 in one of four.
inline bool search_pays(std::int64_t count, std::int64_t length, dtype type) {
  return count >= 1 << 22 && bytes_of(type) >= 4 && length >= 16 && length <= 256;
}

/// PyTorch compares each item with each of a few tests: four gain 0.7 up to 2^18 items.
inline bool isin_pays(std::int64_t count, std::int64_t test_count) {
  return (test_count >= 64 && count >= least_items) || (test_count >= 4 && count >= 1 << 22);
}

/// Many distinct 32-bit items gain 0.85 to 1.05 without the inverse.
inline bool unique_pays(std::int64_t count, bool has_inverse, dtype type) {
  return count >= least_items && (bytes_of(type) == 8 || (bytes_of(type) == 4 && has_inverse));
}

inline bool masked_select_pays(std::int64_t count) { return count >= least_items; }

/// Our positions have 64 bits.
inline bool repeat_pays(std::int64_t count, dtype type) { return type == dtype::int64 && count >= least_items; }

/// Small calls gain about 1.5. With as many bins as items, 2^22 items gain 0.83, 2^24 gain 0.95, and weights 0.4.
inline bool bincount_pays(std::int64_t count, dtype type, bool has_weights) {
  return type == dtype::int64 && !has_weights && count >= least_items && (count <= 1 << 20 || count >= 1 << 24);
}

/// PyTorch gives a segment of items one block, and a column of a segment of rows one thread.
inline bool segments_pay(std::int64_t rows, std::int64_t width, std::int64_t segments, dtype type) {
  if (rows * width < least_items) return false;
  if (width == 1) return segments >= 1 << 16 && (is_direct(type) || rows <= 256 * segments);
  return is_direct(type) && rows >= 1000 * segments;
}

/// Our time follows the size of the target, and that of PyTorch's sort the number of indices.
inline bool overwrite_pays(std::int64_t count, std::int64_t target_count) { return target_count <= 4 * count; }

/// For dense rows, against PyTorch's atomics on evenly spread indices. Sums of items into a million groups gain 0.5.
///
/// The atomics of PyTorch's `scatter_add` and `scatter_reduce` take rows up to twice as fast as those of `index_add`.
/// Our launches and the server in Python take the host about 50 microseconds longer.
inline bool scatter_pays(std::int64_t rows, std::int64_t width, std::int64_t groups, std::string_view reduce,
                         dtype type, bool has_wide_atomics) {
  const bool adds = reduce == "sum" || reduce == "mean";
  if (rows * width < 1 << 22 || !(is_direct(type) || (adds && is_floating(type)))) return false;
  const bool are_crowded = rows >= 16 * groups;
  if (width == 1) {
    const bool sorts = reduce == "prod" || (adds && type == dtype::float64);
    const std::int64_t most_summed_groups = rows >= 1 << 24 ? 1 << 14 : 1 << 12;
    return !sorts && (adds ? groups <= most_summed_groups : are_crowded);
  }
  if (rows * width < (has_wide_atomics ? 1 << 26 : 1 << 24)) return false;
  const bool are_wide = width >= 128;
  if (reduce == "sum" && is_narrow_float(type) && !has_wide_atomics) return are_wide || (are_crowded && width >= 16);
  return are_crowded && are_wide;
}

}  // namespace cub_ext_python::pytorch
