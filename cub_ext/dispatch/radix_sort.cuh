// Builds a radix sort's problem from CUB's arguments.
#pragma once

#include <cub_ext/core/nan_greatest.cuh>
#include <cub_ext/dispatch/sort_arrays.cuh>

CUB_EXT_DETAIL_BEGIN

/// `bits` is a `begin_bit` and an `end_bit`, or nothing.
template <bool Descending, class Keys, class Values, class Size, class Decomposer, class... Bits>
cudaError_t radix_sort(call_context call, Keys keys, Values values, Size size, Decomposer decomposer, Bits... bits) {
  const radix_order<typename Keys::item, Decomposer> order(Descending, decomposer, bits...);
  const auto known_size = detail::as_size(size);
  if (!order.valid()) return cudaErrorInvalidValue;
  const bool may_swap = order.digits() % 2 == 1 && known_size.capacity > 0;
  return detail::sort_arrays(
      call, keys, values, known_size.capacity, order, may_swap,
      [&](auto problem, sort_start start) { return detail::sort_whole(call, problem, known_size, start); });
}

template <bool Descending, class Key, class Position, class Size, class... Order>
cudaError_t radix_arg_sort(call_context call, two_arrays<Key> keys, Position* positions, Size size, Order... order) {
  if (!detail::can_number<Position>(detail::as_size(size).capacity)) return cudaErrorInvalidValue;
  return detail::radix_sort<Descending>(call, keys, two_arrays<Position, own_positions>{{}, positions}, size, order...);
}

template <class Decomposer, class Key>
using if_decomposer = std::enable_if_t<cuda::std::is_invocable_v<Decomposer&, Key&>, int>;

CUB_EXT_DETAIL_END
