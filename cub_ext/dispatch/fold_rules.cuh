// Turns the arguments of a `Reduce`, `Sum`, `Min` or `Max` call into a `segment_fold`, for lines and rows alike.
#pragma once

#include <cub_ext/agent/segments/problems/reduce_folds.cuh>
#include <cub_ext/dispatch/reduce.cuh>

CUB_EXT_DETAIL_BEGIN

/// The *rule* of a `Reduce` call: items are combined by `op`, starting from `initial`.
template <class Operator, class Initial>
struct operator_rule {
  Operator op;
  Initial initial;
};

template <class Operator, class Initial>
auto make_operator_rule(Operator op, const Initial& initial) {
  return operator_rule<Operator, decltype(detail::as_initial(initial))>{op, detail::as_initial(initial)};
}

/// The rule of a `Sum` call: items are added to a zero of the output's type.
struct sum_rule {};

/// The rule of a `Min` or `Max` call: items are compared in their own type, and there is no initial value.
template <extreme Which>
struct extreme_rule {};

template <class Accumulator, class Out, class Operator, class Initial, class Empty>
auto make_segment_fold(Out out, Operator op, Initial initial, Empty empty) {
  using fold = segment_fold<Accumulator, decltype(detail::unwrap(out)), Operator, Initial, Empty>;
  return fold{detail::unwrap(out), op, initial, empty};
}

/// An output that combines has no use for an initial value, or for the result of an empty segment.
template <class Accumulator, class Out, class Operator, class Initial, class Empty>
auto make_segment_fold(args::combine_into<Out> out, Operator op, Initial /*initial*/, Empty /*empty*/) {
  using fold = combining_fold<Accumulator, decltype(detail::unwrap(out.where)), Operator>;
  return fold{{detail::unwrap(out.where), op, {}, {}}};
}

/// Returns `run(operands, fold)`. The `fold` follows the rule and writes to `out`, and `operands` are the items of `in`
/// as a kernel reads them.
template <class Input, class Out, class Operator, class Initial, class Run>
cudaError_t with_fold(Input in, Out out, const operator_rule<Operator, Initial>& rule, Run run) {
  using accumulator = accumulator_of<Input, Operator, Initial>;
  if constexpr (detail::is_found<accumulator>()) {
    const auto fold = detail::make_segment_fold<accumulator>(out, rule.op, rule.initial, no_initial{});
    return run(detail::as_operands<accumulator>(input_traits<Input>::items(in)), fold);
  } else {
    return cudaErrorInvalidValue;
  }
}

template <class Input, class Out, class Run>
cudaError_t with_fold(Input in, Out out, sum_rule /*rule*/, Run run) {
  using zero = output_value_of<Out, item_of<Input>>;
  return detail::with_fold(in, out, detail::make_operator_rule(cuda::std::plus<>{}, zero{}), run);
}

template <class Input, class Out, extreme Which, class Run>
cudaError_t with_fold(Input in, Out out, extreme_rule<Which> /*rule*/, Run run) {
  using item = item_of<Input>;
  const auto empty = detail::extremum_of_nothing<Which, item>();
  const auto fold = detail::make_segment_fold<item>(out, keep_extreme<Which>{}, no_initial{}, empty);
  return run(detail::as_operands<item>(input_traits<Input>::items(in)), fold);
}

CUB_EXT_DETAIL_END
