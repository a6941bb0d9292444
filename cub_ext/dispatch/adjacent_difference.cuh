// Builds the adjacent differences from a call's arguments.
#pragma once

#include <cub_ext/agent/for_each/problems/differences.cuh>
#include <cub_ext/agent/lookback/problems/adjacent_difference.cuh>
#include <cub_ext/core/initial_values.cuh>
#include <cub_ext/dispatch/lookback.cuh>
#include <cub_ext/dispatch/stand_ins.cuh>

CUB_EXT_DETAIL_BEGIN

/// Results are staged in the type of an array of numbers or of items, so that they can leave by a bulk copy.
template <class Out, class Item>
inline constexpr bool names_staged_difference = false;
template <class T, class Item>
inline constexpr bool names_staged_difference<T*, Item> = std::is_arithmetic_v<T> || std::is_same_v<T, Item>;

template <class Out, class Operator, class Item, bool = names_staged_difference<Out, Item>>
struct staged_difference {
  using type = typename decltype(detail::yield_result<Operator, Item&, Item&>())::type;
};
template <class T, class Operator, class Item>
struct staged_difference<T*, Operator, Item, true> {
  using type = T;
};

template <neighbour Side, class In, class Out, class Size, class Operator>
cudaError_t adjacent_difference(call_context call, In in, Out out, Size num_items, Operator op) {
  auto input = detail::unwrap_input(in);
  auto output = detail::unwrap(out);
  auto size = detail::as_size(num_items);
  using result = typename staged_difference<decltype(output), Operator, value_of<In>>::type;
  static_assert(std::is_constructible_v<result, value_of<In>&>,
                "the item without a neighbour is copied, so items must convert to differences");
  using item = value_of<In>;
  if constexpr (moves_as_bytes<item> && moves_as_bytes<result>) {
    using problem =
        adjacent_difference_problem<Side, result, decltype(input), decltype(output), Operator, decltype(size)>;
    return detail::run_lookback(call, problem{input, output, op, size});
  } else {
    constexpr int step = Side == neighbour::left ? -1 : 1;
    using problem = differences_of_originals<step, item, decltype(output), Operator, decltype(size)>;
    const auto run = [&](call_context nested, const item* items) {
      return detail::for_each(nested, problem{items, output, op, size}, size);
    };
    const bool is_safe =
        detail::are_apart(detail::span_of(input, size.capacity), detail::span_of(output, size.capacity));
    return detail::with_copies<item>(call, input, size, is_safe, run);
  }
}

CUB_EXT_DETAIL_END
