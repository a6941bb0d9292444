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
  if constexpr (detail::is_found<accumulator_of<Values, Operator>>()) {
    auto key_sink = detail::as_sink(keys_out);
    auto value_sink = detail::as_sink(values_out);
    auto items = input_traits<Values>::items(values);
    using problem =
        reduce_by_key_problem<accumulator_of<Values, Operator>, decltype(detail::unwrap(keys)), decltype(key_sink),
                              decltype(items), decltype(value_sink), decltype(detail::as_counter(count)), Operator,
                              Equal, decltype(detail::as_size(size))>;
    return detail::run_lookback(call,
                                problem{detail::unwrap_input(keys), key_sink, items, value_sink,
                                        detail::as_counter(count), op, equal, detail::as_size(size)},
                                detail::can_write(size, count, keys_out, values_out));
  } else {
    return cudaErrorInvalidValue;
  }
}

template <template <class> class Report, class Keys, class Out, class Lengths, class Count, class Size>
cudaError_t run_length(call_context call, Keys keys, Out out, Lengths lengths, Count count, Size size) {
  using problem = run_length_problem<decltype(detail::unwrap(keys)), Report<decltype(detail::as_sink(out))>,
                                     decltype(detail::as_sink(lengths)), decltype(detail::as_counter(count)),
                                     decltype(detail::as_size(size))>;
  return detail::run_lookback(call,
                              problem{detail::unwrap_input(keys),
                                      {detail::as_sink(out)},
                                      detail::as_sink(lengths),
                                      detail::as_counter(count),
                                      detail::as_size(size)},
                              detail::can_write(size, count, out, lengths));
}

CUB_EXT_DETAIL_END
