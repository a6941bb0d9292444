#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/reduce.cuh>
#include <cub_ext/dispatch/runs.cuh>

namespace cub_ext {

/// Reductions, in input order: operators must be associative, but need no identity and need not commute.
///
/// Floating-point results have the same bits on every run.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceReduce {
  /// Writes `init` combined with all items. Partial results have the type that `reduction_op` returns for `init` and an
  /// item.
  CUB_EXT_CALL(Reduce,
               (class InputIt, class OutputIt, class Operator, class Initial, class Size,
                detail::if_size<Size, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, Size num_items, Operator reduction_op, Initial init),
               detail::reduce(call, d_in, d_out, num_items, reduction_op, detail::unchanged{}, init))

  /// The same for the results of `transform_op`, which sees each item once.
  CUB_EXT_CALL(TransformReduce,
               (class InputIt, class OutputIt, class Operator, class Transform, class Initial, class Size,
                detail::if_size<Size, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, Size num_items, Operator reduction_op, Transform transform_op,
                Initial init),
               detail::reduce(call, d_in, d_out, num_items, reduction_op, transform_op, init))

  /// Writes the sum, starting from a zero of the output's type.
  CUB_EXT_CALL(Sum, (class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, Size num_items),
               detail::reduce(call, d_in, d_out, num_items, cuda::std::plus<>{}, detail::unchanged{},
                              detail::output_value_of<OutputIt, detail::item_of<InputIt>>{}))

  /// Writes the least item, or `numeric_limits::max()` if there is none.
  CUB_EXT_CALL(Min, (class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, Size num_items),
               detail::extreme_value<detail::extreme::first_least>(call, d_in, d_out, num_items))

  /// Writes the greatest item, or `numeric_limits::lowest()` if there is none.
  CUB_EXT_CALL(Max, (class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, Size num_items),
               detail::extreme_value<detail::extreme::first_greatest>(call, d_in, d_out, num_items))

  /// Writes the first least item and its index. Items are compared in the value output's type.
  ///
  /// An empty input gives `numeric_limits::max()` and index 1; for a type without limits it writes nothing.
  CUB_EXT_CALL(ArgMin,
               (class InputIt, class ValueOutputIt, class IndexOutputIt, class Less, class Size,
                detail::if_size<Size, ValueOutputIt> = 0, detail::if_not_environment<Less> = 0),
               (InputIt d_in, ValueOutputIt d_min_out, IndexOutputIt d_index_out, Size num_items, Less compare_op),
               detail::find_extreme<detail::extreme::first_least>(call, d_in, d_min_out, d_index_out, num_items,
                                                                  compare_op))

  /// The same, by `<`.
  CUB_EXT_CALL(ArgMin,
               (class InputIt, class ValueOutputIt, class IndexOutputIt, class Size,
                detail::if_size<Size, IndexOutputIt, ValueOutputIt> = 0),
               (InputIt d_in, ValueOutputIt d_min_out, IndexOutputIt d_index_out, Size num_items),
               detail::find_extreme<detail::extreme::first_least>(call, d_in, d_min_out, d_index_out, num_items,
                                                                  cuda::std::less<>{}))

  /// The same, as one `KeyValuePair` whose key is the index.
  CUB_EXT_CALL(ArgMin, (class InputIt, class OutputIt, detail::if_size<int, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, int num_items),
               detail::find_extreme_pair<detail::extreme::first_least>(call, d_in, d_out, num_items))

  /// Writes the first greatest item and its index. Items are compared in the value output's type.
  ///
  /// An empty input gives `numeric_limits::lowest()` and index 1; for a type without limits it writes nothing.
  CUB_EXT_CALL(ArgMax,
               (class InputIt, class ValueOutputIt, class IndexOutputIt, class Less, class Size,
                detail::if_size<Size, ValueOutputIt> = 0, detail::if_not_environment<Less> = 0),
               (InputIt d_in, ValueOutputIt d_max_out, IndexOutputIt d_index_out, Size num_items, Less compare_op),
               detail::find_extreme<detail::extreme::first_greatest>(call, d_in, d_max_out, d_index_out, num_items,
                                                                     compare_op))

  /// The same, by `<`.
  CUB_EXT_CALL(ArgMax,
               (class InputIt, class ValueOutputIt, class IndexOutputIt, class Size,
                detail::if_size<Size, IndexOutputIt, ValueOutputIt> = 0),
               (InputIt d_in, ValueOutputIt d_max_out, IndexOutputIt d_index_out, Size num_items),
               detail::find_extreme<detail::extreme::first_greatest>(call, d_in, d_max_out, d_index_out, num_items,
                                                                     cuda::std::less<>{}))

  /// The same, as one `KeyValuePair` whose key is the index.
  CUB_EXT_CALL(ArgMax, (class InputIt, class OutputIt, detail::if_size<int, OutputIt> = 0),
               (InputIt d_in, OutputIt d_out, int num_items),
               detail::find_extreme_pair<detail::extreme::first_greatest>(call, d_in, d_out, num_items))

  /// Writes the first least and the first greatest item, and their indices. Items are compared in their own type. An
  /// empty input writes nothing.
  CUB_EXT_CALL(ArgMinMax,
               (class InputIt, class MinIt, class MinIndexIt, class MaxIt, class MaxIndexIt, class Less, class Size,
                detail::if_size<Size, MinIt> = 0, detail::if_not_environment<Less> = 0),
               (InputIt d_in, MinIt d_min_out, MinIndexIt d_min_index_out, MaxIt d_max_out, MaxIndexIt d_max_index_out,
                Size num_items, Less compare_op),
               detail::find_extremes<detail::extreme::first_greatest>(call, d_in, d_min_out, d_min_index_out, d_max_out,
                                                                      d_max_index_out, num_items, compare_op))

  /// The same, by `<`.
  CUB_EXT_CALL(ArgMinMax,
               (class InputIt, class MinIt, class MinIndexIt, class MaxIt, class MaxIndexIt, class Size,
                detail::if_size<Size, MinIt> = 0),
               (InputIt d_in, MinIt d_min_out, MinIndexIt d_min_index_out, MaxIt d_max_out, MaxIndexIt d_max_index_out,
                Size num_items),
               detail::find_extremes<detail::extreme::first_greatest>(call, d_in, d_min_out, d_min_index_out, d_max_out,
                                                                      d_max_index_out, num_items, cuda::std::less<>{}))

  /// The same with the last greatest item, as `std::minmax_element` finds it.
  CUB_EXT_CALL(ArgMinLastMax,
               (class InputIt, class MinIt, class MinIndexIt, class MaxIt, class MaxIndexIt, class Less, class Size,
                detail::if_size<Size, MinIt> = 0, detail::if_not_environment<Less> = 0),
               (InputIt d_in, MinIt d_min_out, MinIndexIt d_min_index_out, MaxIt d_max_out, MaxIndexIt d_max_index_out,
                Size num_items, Less compare_op),
               detail::find_extremes<detail::extreme::last_greatest>(call, d_in, d_min_out, d_min_index_out, d_max_out,
                                                                     d_max_index_out, num_items, compare_op))

  /// The same, by `<`.
  CUB_EXT_CALL(ArgMinLastMax,
               (class InputIt, class MinIt, class MinIndexIt, class MaxIt, class MaxIndexIt, class Size,
                detail::if_size<Size, MinIt> = 0),
               (InputIt d_in, MinIt d_min_out, MinIndexIt d_min_index_out, MaxIt d_max_out, MaxIndexIt d_max_index_out,
                Size num_items),
               detail::find_extremes<detail::extreme::last_greatest>(call, d_in, d_min_out, d_min_index_out, d_max_out,
                                                                     d_max_index_out, num_items, cuda::std::less<>{}))

  /// Writes the last key of each run of `==` keys, its values combined in order, and the number of runs.
  ///
  /// Keys are compared in the key output's type. Partial results have the type that `reduction_op` returns for two
  /// values, and it never mixes two runs.
  CUB_EXT_CALL(ReduceByKey,
               (class KeyIt, class KeyOutputIt, class ValueIt, class ValueOutputIt, class CountIt, class Operator,
                class Size, detail::if_size<Size, KeyOutputIt> = 0),
               (KeyIt d_keys_in, KeyOutputIt d_unique_out, ValueIt d_values_in, ValueOutputIt d_aggregates_out,
                CountIt d_num_runs_out, Operator reduction_op, Size num_items),
               detail::reduce_by_key(call, d_keys_in, d_unique_out, d_values_in, d_aggregates_out, d_num_runs_out,
                                     reduction_op, num_items, detail::equal_as_output<KeyOutputIt>{}))

  /// The same for the runs in which `equality_op(previous, current)` holds. It sees keys in the input's type.
  CUB_EXT_CALL(ReduceByKey,
               (class KeyIt, class KeyOutputIt, class ValueIt, class ValueOutputIt, class CountIt, class Operator,
                class Size, class Equal, detail::if_size<Size, KeyOutputIt> = 0, detail::if_not_environment<Equal> = 0),
               (KeyIt d_keys_in, KeyOutputIt d_unique_out, ValueIt d_values_in, ValueOutputIt d_aggregates_out,
                CountIt d_num_runs_out, Operator reduction_op, Size num_items, Equal equality_op),
               detail::reduce_by_key(call, d_keys_in, d_unique_out, d_values_in, d_aggregates_out, d_num_runs_out,
                                     reduction_op, num_items, equality_op))
};

}  // namespace cub_ext
