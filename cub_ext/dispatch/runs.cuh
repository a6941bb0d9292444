// Builds the keyed reduction and run-length problems from a call's arguments.
#pragma once

#include <cub_ext/agent/lookback/problems/reduce_by_key.cuh>
#include <cub_ext/agent/lookback/problems/run_length.cuh>
#include <cub_ext/core/initial_values.cuh>
#include <cub_ext/dispatch/lookback.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Keys, class KeysOut, class Values, class ValuesOut, class Count, class Operator, class Size,
          class Equal>
cudaError_t reduce_by_key(call_context call, Keys keys, KeysOut keys_out, Values values, ValuesOut values_out,
                          Count count, Operator op, Size size, Equal equal) {
  if constexpr (is_found<accumulator_of<Values, Operator>>()) {
    auto key_sink = as_sink(keys_out);
    auto value_sink = as_sink(values_out);
    auto items = input_traits<Values>::items(values);
    using problem = reduce_by_key_problem<accumulator_of<Values, Operator>, decltype(unwrap(keys)), decltype(key_sink),
                                          decltype(items), decltype(value_sink), decltype(as_counter(count)), Operator,
                                          Equal, decltype(as_size(size))>;
    return run_lookback(
        call, problem{unwrap_input(keys), key_sink, items, value_sink, as_counter(count), op, equal, as_size(size)},
        can_write(size, count, keys_out, values_out));
  } else {
    return cudaErrorInvalidValue;
  }
}

template <template <class> class Report, class Keys, class Out, class Lengths, class Count, class Size>
cudaError_t run_length(call_context call, Keys keys, Out out, Lengths lengths, Count count, Size size) {
  using problem = run_length_problem<decltype(unwrap(keys)), Report<decltype(as_sink(out))>, decltype(as_sink(lengths)),
                                     decltype(as_counter(count)), decltype(as_size(size))>;
  return run_lookback(call,
                      problem{unwrap_input(keys), {as_sink(out)}, as_sink(lengths), as_counter(count), as_size(size)},
                      can_write(size, count, out, lengths));
}

CUB_EXT_DETAIL_END
