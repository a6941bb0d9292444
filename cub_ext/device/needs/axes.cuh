// What the calls along an axis need of their types. arguments.cuh says what a need is.
#pragma once

#include <cub_ext/agent/axes/tuning.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/axis_arguments.cuh>

CUB_EXT_DETAIL_BEGIN

/// Tells overloads apart, as `if_size` does.
template <class Axis>
using if_axis = std::enable_if_t<std::is_same_v<Axis, AxisShape> || std::is_integral_v<Axis>, int>;

namespace needs {

template <class Axis, class Input, class... Outputs>
struct named_axis : std::bool_constant<std::is_same_v<Axis, AxisShape>
                                           ? !(array_traits<Input>::is_span || ... || array_traits<Outputs>::is_span)
                                           : array_traits<Input>::is_span> {
  static void explain() {
    static_assert(named_axis::value, "pass iterators with an AxisShape, or an mdspan with the number of its axis");
  }
};

template <class... Arrays>
struct dense : std::bool_constant<(array_traits<Arrays>::is_dense && ...)> {
  static void explain() {
    static_assert(dense::value, "an mdspan must have layout_right or layout_left, and the default accessor");
  }
};

template <class... Types>
struct fit_in_tiles : std::bool_constant<((sizeof(Types) <= widest_axis_item) && ...)> {
  static void explain() {
    static_assert(fit_in_tiles::value, "along an axis, items and partial results have at most 1,024 bytes");
  }
};

template <class Input, class Operator, class Initial>
struct fold_fits
    : fit_in_tiles<item<operands<Input>>,
                   accumulator_of<Input, Operator, decltype(detail::as_initial(std::declval<const Initial&>()))>> {};

template <class Axis, class Input, class... Outputs>
using along = all_of<named_axis<Axis, Input, Outputs...>, dense<Input, Outputs...>>;

template <class Input, class Output, class Axis, class Operator, class Initial = no_initial>
using axis_fold = all_of<along<Axis, Input, Output>, no_carry<Initial>,
                         fold<array_iterator<Input>, array_iterator<Output>, Operator, Initial>,
                         unless<hides_result<Operator>, fold_fits<array_iterator<Input>, Operator, Initial>>>;

template <class Input, class Output, class Axis>
using axis_exclusive_sum = axis_fold<Input, Output, Axis, cuda::std::plus<>, operand_of<array_iterator<Input>>>;

template <class Input, class Output, class Axis>
using axis_sum = all_of<typed_output<array_iterator<Output>>,
                        axis_fold<Input, Output, Axis, cuda::std::plus<>,
                                  item_or<array_iterator<Output>, operand_of<array_iterator<Input>>>>>;

template <class Input, class Output, class Axis, class In = array_iterator<Input>>
using axis_extreme_value = all_of<along<Axis, Input, Output>, segment_extreme_value<In, array_iterator<Output>, int>,
                                  fit_in_tiles<item<operands<In>>, operand_of<In>>>;

template <class Input, class Values, class Ranks, class Axis, class In = array_iterator<Input>>
using axis_extreme_and_rank =
    all_of<along<Axis, Input, Values, Ranks>, input<In>, ordered<item<In>>, fit_in_tiles<item<In>>,
           output<array_iterator<Values>, item<In>>, typed_output<array_iterator<Ranks>>, count<array_iterator<Ranks>>>;

}  // namespace needs

CUB_EXT_DETAIL_END
