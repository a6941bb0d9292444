// Builds the reduction problems from a call's arguments.
#pragma once

#include <cuda/std/limits>

#include <cub_ext/agent/reduce/problems/extrema.cuh>
#include <cub_ext/agent/reduce/problems/fold.cuh>
#include <cub_ext/core/initial_values.cuh>
#include <cub_ext/dispatch/reduce_launch.cuh>
#include <cub_ext/dispatch/stand_ins.cuh>
#include <cub_ext/tile/call_order.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Accumulator, class Out, class Operator, class Transform, class Initial, class Empty = no_initial>
auto make_fold(Out out, Operator op, Transform transform, Initial initial, Empty empty = {}) {
  return fold<Accumulator, decltype(detail::unwrap(out)), Operator, Transform, Initial, Empty>{
      {}, detail::unwrap(out), op, transform, initial, empty};
}

/// Whether `It` only computes wide items from narrow ones in plain memory, which a stage can hold instead.
template <class It>
struct widens_plain_memory : std::false_type {};

template <class Function, class Base, class Reference, class Value>
struct widens_plain_memory<THRUST_NS_QUALIFIER::transform_iterator<Function, Base, Reference, Value>> {
  using narrow = value_of<Base>;
  using wide = value_of<THRUST_NS_QUALIFIER::transform_iterator<Function, Base, Reference, Value>>;
  static constexpr bool value =
      std::is_pointer_v<decltype(detail::unwrap(std::declval<Base>()))> &&
      is_transform_iterator<THRUST_NS_QUALIFIER::transform_iterator<Function, Base, Reference, Value>> &&
      !may_read_memory<Function, narrow> && moves_as_bytes<narrow> && moves_as_bytes<wide> &&
      2 * sizeof(narrow) <= sizeof(wide) && sizeof(wide) <= most_widened_bytes;
};

/// A transform that wants a striped order, in a reduction that needs a blocked one, runs as the items load. The
/// function of an iterator that widens its items runs after they have. The shape suits both ways, since floating-point
/// bits must not depend on the kind of iterator.
template <class Accumulator, class In, class Out, class Size, class Operator, class Transform, class Initial>
cudaError_t reduce_as(call_context call, In items, Out out, Size size, Operator op, Transform transform,
                      Initial initial) {
  using item = value_of<In>;
  using transformed = result_of<Transform, item&>;
  static_assert(std::is_constructible_v<Accumulator, transformed>,
                "a reduction's items must convert to its accumulator, the type that the operator returns");
  constexpr bool may_index = !std::is_same_v<Transform, unchanged> && std::is_integral_v<item> && sizeof(item) >= 4;
  constexpr int item_bytes = larger(bytes_of<item>, may_index ? bytes_of<transformed> : 0);
  detail::require_same_kernel<!hides_result<Transform> || item_bytes == bytes_of<item>>();
  if constexpr (may_index && !commutes<Operator, Accumulator> &&
                unary_call_order<In, Transform> == arrangement::striped) {
    return detail::run_reduction<item_bytes>(call, detail::make_fold<Accumulator>(out, op, unchanged{}, initial),
                                             applied<In, Transform>{items, transform}, size);
  } else if constexpr (std::is_same_v<Transform, unchanged> && !commutes<Operator, Accumulator> &&
                       widens_plain_memory<In>::value) {
    const widening<In, std::decay_t<decltype(items.functor())>> widen{items.functor()};
    constexpr int shaped_bytes = std::is_integral_v<Accumulator> ? 0 : item_bytes;
    return detail::run_reduction<shaped_bytes>(call, detail::make_fold<Accumulator>(out, op, widen, initial),
                                               detail::unwrap(items.base()), size);
  } else if constexpr (std::is_same_v<Transform, unchanged>) {
    return detail::run_reduction(call, detail::make_fold<Accumulator>(out, op, transform, initial),
                                 detail::as_operands<Accumulator>(items), size);
  } else {
    return detail::run_reduction<item_bytes>(call, detail::make_fold<Accumulator>(out, op, transform, initial), items,
                                             size);
  }
}

template <class Input, class Out, class Size, class Operator, class Transform, class Initial>
cudaError_t reduce(call_context call, Input in, Out out, Size size, Operator op, Transform transform,
                   const Initial& initial) {
  auto items = input_traits<Input>::items(in);
  using item = value_of<decltype(items)>;
  static_assert(is_callable<Transform, item&>,
                "the transform does not take an item: are the arguments in the right order?");
  if constexpr (is_callable<Transform, item&>) {
    using accumulator =
        typename input_traits<Input>::template accumulator<Operator, decltype(detail::as_initial(initial)),
                                                           result_of<Transform, item&>>;
    using on_host = typename input_traits<Input>::template accumulator<Operator, decltype(detail::as_initial(initial)),
                                                                       host_result_of<Transform, item&>>;
    detail::require_same_kernel<std::is_same_v<accumulator, on_host>>();
    if constexpr (detail::is_found<accumulator>())
      return detail::reduce_as<accumulator>(call, items, out, size, op, transform, detail::as_initial(initial));
  }
  return cudaErrorInvalidValue;
}

/// The greatest finite `T` if the least item is sought, and otherwise the lowest.
template <extreme Which, class T>
T opposite_limit() {
  using limits = cuda::std::numeric_limits<T>;
  return Which == extreme::first_least ? (limits::max)() : limits::lowest();
}

/// What CUB documents as the extremum of no items. Types without numeric limits have none.
template <extreme Which, class T>
auto extremum_of_nothing() {
  if constexpr (cuda::std::numeric_limits<T>::is_specialized) {
    return detail::as_initial(detail::opposite_limit<Which, T>());
  } else {
    return no_initial{};
  }
}

/// The operator that keeps the extreme of two items. It is a built-in one, if that commutes.
template <extreme Which, class T,
          class BuiltIn = std::conditional_t<Which == extreme::first_least, minimum<>, maximum<>>>
using choice_of = std::conditional_t<commutes<BuiltIn, T>, BuiltIn, keep_extreme<Which>>;

template <extreme Which, class Input, class Out, class Size>
cudaError_t extreme_value(call_context call, Input in, Out out, Size size) {
  using item = item_of<Input>;
  const auto reduction = detail::make_fold<item>(out, choice_of<Which, item>{}, unchanged{}, no_initial{},
                                                 detail::extremum_of_nothing<Which, item>());
  return detail::run_reduction(call, reduction, input_traits<Input>::items(in), size);
}

template <extreme Which, class Value, class Less, class Target>
auto make_extremum(Less less, Target target) {
  const auto empty = detail::extremum_of_nothing<Which, Value>();
  return extremum<Which, Value, Less, Target, std::decay_t<decltype(empty)>>{{}, less, target, empty};
}

template <class ValueOut, class IndexOut>
auto make_two_outputs(ValueOut value_out, IndexOut index_out) {
  return two_outputs<decltype(detail::unwrap(value_out)), decltype(detail::unwrap(index_out))>{
      detail::unwrap(value_out), detail::unwrap(index_out)};
}

/// A type with numeric limits is a number. It moves as bytes, since an empty input's result is no item to stand for.
template <class Value>
using moved_extreme = std::conditional_t<cuda::std::numeric_limits<Value>::is_specialized, char, Value>;

template <extreme Which, class In, class ValueOut, class IndexOut, class Size, class Less>
cudaError_t find_extreme(call_context call, In in, ValueOut value_out, IndexOut index_out, Size size, Less less) {
  using value = output_value_of<ValueOut, value_of<In>>;
  using moved = moved_extreme<value>;
  const auto run = [&](call_context nested, auto items) {
    using compared = std::conditional_t<moves_as_bytes<moved>, value, value_of<decltype(items)>>;
    const auto target = detail::make_two_outputs(detail::movable_output<moved>(value_out), index_out);
    const auto finder = detail::make_extremum<Which, compared>(detail::movable_test<moved>(less), target);
    return detail::run_reduction(nested, finder, detail::as_operands<compared>(items), detail::as_size(size));
  };
  return detail::with_movable_items<moved>(call, in, size, run);
}

template <extreme Which, class In, class Out>
cudaError_t find_extreme_pair(call_context call, In in, Out out, int size) {
  using pair = output_value_of<Out, KeyValuePair<int, value_of<In>>>;
  const pair_output<pair, decltype(detail::unwrap(out))> target{detail::unwrap(out)};
  return detail::run_reduction(call, detail::make_extremum<Which, decltype(pair::value)>(cuda::std::less<>{}, target),
                               detail::unwrap_input(in), size);
}

template <extreme Greatest, class In, class MinOut, class MinIndexOut, class MaxOut, class MaxIndexOut, class Size,
          class Less>
cudaError_t find_extremes(call_context call, In in, MinOut min_out, MinIndexOut min_index_out, MaxOut max_out,
                          MaxIndexOut max_index_out, Size size, Less less) {
  using moved = moved_extreme<value_of<In>>;
  const auto movable_less = detail::movable_test<moved>(less);
  const auto least_target = detail::make_two_outputs(detail::movable_output<moved>(min_out), min_index_out);
  const auto greatest_target = detail::make_two_outputs(detail::movable_output<moved>(max_out), max_index_out);
  const auto run = [&](call_context nested, auto items) {
    using compared = value_of<decltype(items)>;
    auto least = detail::make_extremum<extreme::first_least, compared>(movable_less, least_target);
    auto greatest = detail::make_extremum<Greatest, compared>(movable_less, greatest_target);
    return detail::run_reduction(nested, both_reductions<decltype(least), decltype(greatest)>{{}, least, greatest},
                                 items, detail::as_size(size));
  };
  return detail::with_movable_items<moved>(call, in, size, run);
}

CUB_EXT_DETAIL_END
