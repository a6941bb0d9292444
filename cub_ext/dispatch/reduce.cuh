// Builds the reduction problems from a call's arguments.
#pragma once

#include <cuda/std/limits>

#include <cub_ext/agent/problems/extrema.cuh>
#include <cub_ext/agent/problems/reduce.cuh>
#include <cub_ext/dispatch/lookback.cuh>
#include <cub_ext/util/operands.cuh>

namespace cub_ext::detail {

template <class Reduction, class In, class Size>
cudaError_t run_reduction(void* storage, std::size_t& bytes, const Reduction& reduction, In in, Size size,
                          cudaStream_t stream) {
  using problem = reduce_problem<Reduction, In, decltype(as_size(size))>;
  return run_lookback(storage, bytes, problem{reduction, {}, in, as_size(size)}, stream);
}

template <class Accumulator, class Input, class Out, class Size, class Operator, class Transform, class Initial,
          class Empty = no_initial>
cudaError_t reduce_as(void* storage, std::size_t& bytes, Input in, Out out, Size size, Operator op, Transform transform,
                      const Initial& initial, cudaStream_t stream, const Empty& empty = {}) {
  using reduction = fold<Accumulator, decltype(unwrap(out)), Operator, Transform, decltype(as_initial(initial)), Empty>;
  return run_reduction(storage, bytes, reduction{unwrap(out), op, transform, as_initial(initial), empty},
                       input_traits<Input>::items(in), size, stream);
}

template <class Input, class Out, class Size, class Operator, class Transform, class Initial>
cudaError_t reduce(void* storage, std::size_t& bytes, Input in, Out out, Size size, Operator op, Transform transform,
                   const Initial& initial, cudaStream_t stream) {
  using transformed = result_of<Transform, value_of<decltype(input_traits<Input>::items(in))>&>;
  using accumulator =
      typename input_traits<Input>::template accumulator<Operator, decltype(as_initial(initial)), transformed>;
  static_assert(std::is_constructible_v<accumulator, transformed>,
                "a reduction's items must convert to its accumulator, the type that the operator returns");
  return reduce_as<accumulator>(storage, bytes, in, out, size, op, transform, initial, stream);
}

/// What CUB documents as the extremum of no items. Types without numeric limits have none.
template <extreme Which, class T>
auto extremum_of_nothing() {
  using limits = cuda::std::numeric_limits<T>;
  if constexpr (limits::is_specialized) {
    return as_initial(Which == extreme::first_least ? limits::max() : limits::lowest());
  } else {
    return no_initial{};
  }
}

template <extreme Which>
struct keep_extreme {
  template <class T>
  CUB_EXT_DEVICE T operator()(const T& earlier, const T& later) const {
    return (Which == extreme::first_least ? later < earlier : earlier < later) ? later : earlier;
  }
};

template <extreme Which, class Input, class Out, class Size>
cudaError_t extreme_value(void* storage, std::size_t& bytes, Input in, Out out, Size size, cudaStream_t stream) {
  using item = typename input_traits<Input>::item;
  return reduce_as<item>(storage, bytes, in, out, size, keep_extreme<Which>{}, unchanged{}, no_initial{}, stream,
                         extremum_of_nothing<Which, item>());
}

template <extreme Which, class Value, class Less, class Target>
auto make_extremum(Less less, Target target) {
  const auto empty = extremum_of_nothing<Which, Value>();
  return extremum<Which, Value, Less, Target, std::decay_t<decltype(empty)>>{less, target, empty};
}

template <extreme Which, class In, class ValueOut, class IndexOut, class Less>
auto extremum_to(ValueOut value_out, IndexOut index_out, Less less) {
  using target = two_outputs<decltype(unwrap(value_out)), decltype(unwrap(index_out))>;
  return make_extremum<Which, output_value_of<ValueOut, value_of<In>>>(less,
                                                                       target{unwrap(value_out), unwrap(index_out)});
}

template <extreme Which, class In, class Out, class Less>
auto extremum_to_pair(Out out, Less less) {
  using pair = output_value_of<Out, KeyValuePair<int, value_of<In>>>;
  return make_extremum<Which, decltype(pair::value)>(less, pair_output<pair, decltype(unwrap(out))>{unwrap(out)});
}

template <extreme Greatest, class In, class MinOut, class MinIndexOut, class MaxOut, class MaxIndexOut, class Less>
auto both_extrema_to(MinOut min_out, MinIndexOut min_index_out, MaxOut max_out, MaxIndexOut max_index_out, Less less) {
  auto least = extremum_to<extreme::first_least, In>(min_out, min_index_out, less);
  auto greatest = extremum_to<Greatest, In>(max_out, max_index_out, less);
  return both_reductions<decltype(least), decltype(greatest)>{least, greatest};
}

}  // namespace cub_ext::detail
