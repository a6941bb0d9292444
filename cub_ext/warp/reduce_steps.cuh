// Reductions over the lanes of a warp, which WarpReduce and BlockReduce share.
#pragma once

#include <cub_ext/core/extrema.cuh>

#include <cub_ext/warp/warp_steps.cuh>

namespace cub_ext::detail {

/// Combines, in order, the values from this lane up to lane `end`, in a group of `Lanes` adjacent lanes.
///
/// The lanes in that range must have the same `end`. Lanes from their `end` on take part in the shuffles, but `op`
/// never sees their values.
template <int Lanes, class T, class Operator>
CUB_EXT_DEVICE T warp_reduce_until(T value, Operator& op, int lane, int end, unsigned members) {
#pragma unroll(sizeof(T) <= 64 ? 5 : 1)
  for (int distance = 1; distance < Lanes; distance *= 2) {
    const T later = detail::shuffle_down(value, distance, members);
    if (lane + distance < end) value = static_cast<T>(op(value, later));
  }
  return value;
}

/// The least of floating-point items depends on their order, where there are NaNs or zeros of both signs.
template <class Operator, class T>
inline constexpr bool commutes =
    is_built_in<cuda::std::plus, Operator, T> ||
    (std::is_integral_v<T> && (is_built_in<minimum, Operator, T> || is_built_in<maximum, Operator, T>));

template <class Operator, class T>
inline constexpr bool reduces_in_one_instruction =
    has_warp_reductions && std::is_integral_v<T> && sizeof(T) <= 4 && commutes<Operator, T>;

/// Gives lane 0 the total of the first `valid` lanes, which is the same number in every lane.
template <int Lanes, class T, class Operator>
CUB_EXT_DEVICE T warp_reduce(T value, Operator& op, int lane, int valid, unsigned members = all_lanes) {
  if constexpr (Lanes == warp_threads && reduces_in_one_instruction<Operator, T>) {
    if (valid >= Lanes) {
      if constexpr (is_integer_sum<Operator, T>) return static_cast<T>(__reduce_add_sync(members, +value));
      if constexpr (is_built_in<minimum, Operator, T>) return static_cast<T>(__reduce_min_sync(members, +value));
      if constexpr (is_built_in<maximum, Operator, T>) return static_cast<T>(__reduce_max_sync(members, +value));
    }
  } else if constexpr (Lanes == warp_threads && is_built_in<cuda::std::plus, Operator, T>) {
    // Sums commute, so partners can swap values and no lane has to sit out. Lane 0's grouping stays the same.
    if (valid >= Lanes) {
#pragma unroll
      for (int distance = 1; distance < Lanes; distance *= 2)
        value = detail::opaque(static_cast<T>(value + detail::shuffle_xor(value, distance, members)));
      return value;
    }
  }
  return detail::warp_reduce_until<Lanes>(value, op, lane, smaller(valid, Lanes), members);
}

/// Gives that total to every lane of the group, which begins with lane `first` of its warp.
template <int Lanes, class T, class Operator>
CUB_EXT_DEVICE T warp_all_reduce(const T& value, Operator& op, int lane, int valid, int first = 0,
                                 unsigned members = all_lanes) {
  constexpr bool spreads_itself =
      Lanes == warp_threads && (reduces_in_one_instruction<Operator, T> || is_built_in<cuda::std::plus, Operator, T>);
  const T total = detail::warp_reduce<Lanes>(value, op, lane, valid, members);
  return spreads_itself && valid >= Lanes ? total : detail::shuffle(total, first, members);
}

/// Gives lane 0 the root of the tree over the first `valid` lanes, in a loop with only as many steps as those need.
template <class T, class Operator>
CUB_EXT_DEVICE void fold_few_lanes(uninitialized<T>& value, Operator& op, int lane, int valid) {
#pragma unroll 1
  for (int distance = 1; distance < valid; distance *= 2) {
    const uninitialized<T> later = detail::shuffle_down(value, distance);
    if (lane + distance < valid) value.set(static_cast<T>(op(value.get(), later.get())));
  }
}

/// The same for lanes that are usually all valid. It never copies a huge value outside a loop.
template <class T, class Operator>
CUB_EXT_DEVICE void fold_lanes(uninitialized<T>& value, Operator& op, int lane, int valid) {
  if constexpr (!is_huge<T>) {
    value.set(detail::warp_reduce<warp_threads>(value.get(), op, lane, valid));
  } else {
    detail::fold_few_lanes(value, op, lane, valid);
  }
}

}  // namespace cub_ext::detail
