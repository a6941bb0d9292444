// Builds the keyed reduction and run-length problems from a call's arguments.
#pragma once

#include <cub_ext/agent/lookback/problems/reduce_by_key.cuh>
#include <cub_ext/agent/lookback/problems/run_length.cuh>
#include <cub_ext/core/initial_values.cuh>
#include <cub_ext/dispatch/lookback.cuh>
#include <cub_ext/dispatch/stand_ins.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Keys, class KeysOut, class Values, class ValuesOut, class Count, class Operator, class Size,
          class Equal>
cudaError_t reduce_by_key(call_context call, Keys keys, KeysOut keys_out, Values values, ValuesOut values_out,
                          Count count, Operator op, Size size, Equal equal) {
  if constexpr (detail::is_found<accumulator_of<Values, Operator>>()) {
    using key = value_of<Keys>;
    using accumulator = accumulator_of<Values, Operator>;
    auto key_sink = detail::as_sink(detail::movable_output<key>(keys_out));
    auto value_sink = detail::as_sink(values_out);
    auto items = detail::as_operands<accumulator>(input_traits<Values>::items(values));
    auto is_same_run = detail::movable_test<key>(equal);
    const auto run = [&](call_context nested, auto movable_keys) {
      using problem = reduce_by_key_problem<accumulator, decltype(movable_keys), decltype(key_sink), decltype(items),
                                            decltype(value_sink), decltype(detail::as_counter(count)), Operator,
                                            decltype(is_same_run), decltype(detail::as_size(size))>;
      return detail::run_lookback(nested,
                                  problem{movable_keys, key_sink, items, value_sink, detail::as_counter(count), op,
                                          is_same_run, detail::as_size(size)},
                                  detail::can_write(size, count, keys_out, values_out));
    };
    return detail::with_movable_items<key>(call, keys, size, run, detail::output_span(keys_out, size, count),
                                           detail::output_span(values_out, size, count));
  } else {
    return cudaErrorInvalidValue;
  }
}

template <template <class> class Report, class Keys, class Out, class Lengths, class Count, class Size>
cudaError_t run_length(call_context call, Keys keys, Out out, Lengths lengths, Count count, Size size) {
  using key = value_of<Keys>;
  using written = std::conditional_t<Report<open_sink<int*>>::writes_keys, key, std::int64_t>;
  auto sink = detail::as_sink(detail::movable_output<written>(out));
  const auto run = [&](call_context nested, auto movable_keys) {
    using problem =
        run_length_problem<decltype(movable_keys), Report<decltype(sink)>, decltype(detail::as_sink(lengths)),
                           decltype(detail::as_counter(count)), decltype(detail::as_size(size))>;
    return detail::run_lookback(
        nested,
        problem{movable_keys, {sink}, detail::as_sink(lengths), detail::as_counter(count), detail::as_size(size)},
        detail::can_write(size, count, out, lengths));
  };
  return detail::with_movable_items<key>(call, keys, size, run, detail::output_span(out, size, count),
                                         detail::output_span(lengths, size, count));
}

CUB_EXT_DETAIL_END
