// What scatters and exact sums need of their types. arguments.cuh says what a need is.
#pragma once

#include <cub_ext/agent/scatter/results.cuh>
#include <cub_ext/device/needs/calls.cuh>

CUB_EXT_DETAIL_BEGIN

namespace needs {

template <class It, class Index = item_or<It, float>>
struct group_numbers : std::bool_constant<std::is_integral_v<Index> && sizeof(Index) <= 8> {
  static void explain() { static_assert(group_numbers::value, "indices must be integers of at most 64 bits"); }
};

template <class It>
struct given_indices : group_numbers<It> {};
template <class It, class Count>
struct given_indices<args::count_skipped<It, Count>> : all_of<group_numbers<It>, count<Count>> {};

template <class Out>
struct group_target {
  using iterator = Out;
  using readable = std::true_type;
};
template <class Out>
struct group_target<args::combine_into<Out>> {
  using iterator = Out;
  using readable = input<Out>;
};

/// The iterator in an output that may be wrapped by `args::combine_into`.
template <class Out>
using target = typename group_target<Out>::iterator;

/// The type of the results that `Out` gets of `Values`.
template <class Values, class Out>
using result_in = item_or<target<Out>, item<Values>>;

template <class Out>
using typed_target = all_of<typed_output<target<Out>>, typename group_target<Out>::readable>;

template <class Indices, class Size, class Groups>
using scattered = all_of<size<Size>, size<Groups>, given_indices<Indices>>;

template <class Value, class Sum>
struct exactly_summed : std::bool_constant<has_exact_sum<Value> && has_exact_sum<Sum>> {
  static void explain() {
    static_assert(exactly_summed::value, "an exact sum's items and output must be float, __half or __nv_bfloat16");
  }
};

template <class Input, class Out>
using exact_sum_into = all_of<input<Input>, typed_target<Out>, exactly_summed<item<Input>, result_in<Input, Out>>,
                              output<target<Out>, result_in<Input, Out>>>;

template <class Value>
struct sorted_as_bytes : std::bool_constant<moves_as_bytes<Value>> {
  static void explain() { static_assert(sorted_as_bytes::value, "a scatter's values must be trivially copyable"); }
};

template <class Values, class Out, class Operator, class Initial>
using group_fold = all_of<typename group_target<Out>::readable, no_carry<Initial>,
                          fold<Values, target<Out>, Operator, Initial>, sorted_as_bytes<item<operands<Values>>>>;

template <class Values, class Out, class Sum = result_in<Values, Out>>
struct inexact_group_sum : group_fold<Values, Out, cuda::std::plus<>, Sum> {};

template <class Values, class Out>
using group_sum =
    all_of<input<Values>, typed_target<Out>, one_of<exact_sum_into<Values, Out>, inexact_group_sum<Values, Out>>>;

template <class Values, class Out, class Sum = result_in<Values, Out>>
using group_row_sum = all_of<input<Values>, typed_target<Out>,
                             inexact_group_sum<Values, Out, std::conditional_t<is_16_bit_float<Sum>, float, Sum>>>;

template <class Count>
struct whole_counts : std::bool_constant<is_word_integer<Count>> {
  static void explain() {
    static_assert(whole_counts::value, "counts and positions must be integers of up to 64 bits");
  }
};

template <class Out>
using group_counts = all_of<typed_target<Out>, count<target<Out>>, whole_counts<item_or<target<Out>, std::int64_t>>>;

template <class It>
using group_positions = all_of<typed_output<It>, group_counts<It>>;

template <class Value, class Number>
struct plain_numbers
    : std::bool_constant<(is_word_integer<Number> || is_word_float<Number>) && casts_to<Value, Number>> {
  static void explain() {
    static_assert(plain_numbers::value, "a scatter's extremes are numbers of 1 to 8 bytes: use Reduce for other types");
  }
};

template <class Values, class Out>
using group_extreme = all_of<input<Values>, typed_target<Out>, plain_numbers<item<Values>, result_in<Values, Out>>,
                             output<target<Out>, result_in<Values, Out>>>;

template <class Values, class Out>
using group_row_extreme = all_of<typename group_target<Out>::readable, segment_extreme_value<Values, target<Out>, int>>;

template <class Sample, class Level>
struct binned_numbers : std::bool_constant<sizeof(Sample) <= 8 && sizeof(Level) <= 8 && casts_to<Sample, double> &&
                                           casts_to<Level, double>> {
  static void explain() {
    static_assert(binned_numbers::value, "a histogram's samples and levels are numbers of at most 64 bits");
  }
};

template <class Samples, class Level>
using binned_samples = all_of<input<Samples>, binned_numbers<item<Samples>, Level>>;

}  // namespace needs

CUB_EXT_DETAIL_END
