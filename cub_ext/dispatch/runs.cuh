// Builds the keyed reduction and run-length problems from a call's arguments.
#pragma once

#include <cub_ext/agent/problems/reduce_by_key.cuh>
#include <cub_ext/agent/problems/run_length.cuh>
#include <cub_ext/dispatch/lookback.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

/// Compares keys in the type in which they will be written to `KeysOut`.
template <class KeysOut>
struct equal_as_output {
  using output = typename decltype(as_sink(std::declval<KeysOut>()))::iterator;

  template <class T>
  CUB_EXT_DEVICE bool operator()(T& a, T& b) const {
    using key = output_value_of<output, T>;
    if constexpr (std::is_same_v<T, key> || !std::is_convertible_v<T, key>) {
      return static_cast<bool>(a == b);
    } else {
      return static_cast<bool>(static_cast<key>(a) == static_cast<key>(b));
    }
  }
};

template <class Keys, class KeysOut, class Values, class ValuesOut, class Count, class Operator, class Size,
          class Equal>
cudaError_t reduce_by_key(void* storage, std::size_t& bytes, Keys keys, KeysOut keys_out, Values values,
                          ValuesOut values_out, Count count, Operator op, Size size, Equal equal, cudaStream_t stream) {
  auto key_sink = as_sink(keys_out);
  auto value_sink = as_sink(values_out);
  auto items = input_traits<Values>::items(values);
  using problem = reduce_by_key_problem<accumulator_of<Values, Operator>, decltype(unwrap(keys)), decltype(key_sink),
                                        decltype(items), decltype(value_sink), decltype(as_counter(count)), Operator,
                                        Equal, decltype(as_size(size))>;
  return run_lookback(
      storage, bytes,
      problem{unwrap_input(keys), key_sink, items, value_sink, as_counter(count), op, equal, as_size(size)}, stream,
      can_write(size, count, keys_out, values_out));
}

template <template <class> class Report, class Keys, class Out, class Lengths, class Count, class Size>
cudaError_t run_length(void* storage, std::size_t& bytes, Keys keys, Out out, Lengths lengths, Count count, Size size,
                       cudaStream_t stream) {
  using problem = run_length_problem<decltype(unwrap(keys)), Report<decltype(as_sink(out))>, decltype(as_sink(lengths)),
                                     decltype(as_counter(count)), decltype(as_size(size))>;
  return run_lookback(storage, bytes,
                      problem{unwrap_input(keys), {as_sink(out)}, as_sink(lengths), as_counter(count), as_size(size)},
                      stream, can_write(size, count, out, lengths));
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
