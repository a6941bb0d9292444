// Folds and scans over one thread's items, and the operators that allow short cuts.
#pragma once

#include <cub_ext/util/iterators.cuh>
#include <cub_ext/util/seam_warp.cuh>

namespace cub_ext::detail {

/// Whether `Operator` is `Standard<>` or `Standard<T>` over a built-in type, so that no user code sees how it is used.
template <template <class> class Standard, class Operator, class T>
inline constexpr bool is_built_in = std::is_arithmetic_v<T> && sizeof(T) <= 8 && !std::is_same_v<T, bool> &&
                                    (std::is_same_v<Operator, Standard<void>> || std::is_same_v<Operator, Standard<T>>);

/// Such sums have an exact identity and an exact inverse.
template <class Operator, class T>
inline constexpr bool is_integer_sum = std::is_integral_v<T> && is_built_in<cuda::std::plus, Operator, T>;

/// Combines the first `valid` items, at least one, from left to right.
template <class T, int Items, class Operator>
CUB_EXT_DEVICE T thread_reduce(const T (&items)[Items], Operator& op, int valid = Items) {
  T total = items[0];
#pragma unroll
  for (int item = 1; item < Items; ++item) {
    if (item < valid) total = static_cast<T>(op(total, items[item]));
  }
  return opaque(total);
}

/// Scans in place, after `prefix`. Without a prefix, an exclusive scan's first item is unspecified.
template <bool Inclusive, class T, int Items, class Operator>
CUB_EXT_DEVICE void thread_scan(T (&items)[Items], Operator& op, maybe<T> prefix) {
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    const T input = items[item];
    if (!Inclusive && prefix.present) items[item] = prefix.get();
    if (Inclusive || item + 1 < Items) prefix.append(input, op);
    prefix.value.set(opaque(prefix.get()));
    if (Inclusive) items[item] = prefix.get();
  }
}

}  // namespace cub_ext::detail
