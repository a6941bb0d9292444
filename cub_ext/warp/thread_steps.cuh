// Folds and scans over one thread's items.
#pragma once

#include <cub_ext/core/operators.cuh>
#include <cub_ext/platform/platform.cuh>

namespace cub_ext::detail {

/// Combines the first `valid` items, at least one, from left to right.
template <class T, int Items, class Operator>
CUB_EXT_DEVICE T thread_reduce(const T (&items)[Items], Operator& op, int valid = Items) {
  T total = items[0];
#pragma unroll
  for (int item = 1; item < Items; ++item) {
    if (item < valid) total = static_cast<T>(op(total, items[item]));
  }
  return detail::opaque(total);
}

/// Scans in place, after `prefix`. Without a prefix, an exclusive scan's first item is unspecified.
template <bool Inclusive, class T, int Items, class Operator>
CUB_EXT_DEVICE void thread_scan(T (&items)[Items], Operator& op, maybe<T> prefix) {
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    const T input = items[item];
    if (!Inclusive && prefix.present) items[item] = prefix.get();
    if (Inclusive || item + 1 < Items) prefix.append(input, op);
    prefix.value.set(detail::opaque(prefix.get()));
    if (Inclusive) items[item] = prefix.get();
  }
}

}  // namespace cub_ext::detail
