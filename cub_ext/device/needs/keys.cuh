// What grouping and joins of unsorted keys need of their types. arguments.cuh says what a need is.
#pragma once

#include <cub_ext/agent/sort/orders/tuples.cuh>
#include <cub_ext/core/aggregates.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/device/needs/scatter.cuh>

CUB_EXT_DETAIL_BEGIN

namespace needs {

template <class Key>
struct coded_key : std::bool_constant<is_radix_number<Key> || number_tuple<Key>::value> {
  static void explain() {
    static_assert(coded_key::value, "keys must be numbers, or a cuda::std::tuple or pair of numbers");
  }
};

template <class Left, class Right>
struct same_keys : std::is_same<item<Left>, item<Right>> {
  static void explain() { static_assert(same_keys::value, "both sides of a hash join must have one type of key"); }
};

template <class Count, class... Outputs>
using listed_rows = all_of<count<unbounded<Outputs>>..., count_or_append<Count>>;

template <class Left, class LeftSize, class Right, class RightSize, class... Results>
using hash_join = all_of<size<LeftSize>, size<RightSize>, input<Left>, input<Right>, coded_key<item<Left>>,
                         same_keys<Left, Right>, Results...>;

template <class Range>
using range_size = decltype(std::declval<Range&>().size());

template <class... Its>
struct no_ranges : std::bool_constant<!(has<range_size, Its> || ...)> {
  static void explain() { static_assert(no_ranges::value, "an aggregate takes iterators, not containers"); }
};

template <class Values>
struct moved_values : std::bool_constant<moves_as_bytes<item<Values>>> {
  static void explain() { static_assert(moved_values::value, "an aggregate's values must be trivially copyable"); }
};

template <class Values, class Out>
using aggregated_column = all_of<no_ranges<Values, Out>, input<Values>, moved_values<Values>>;

template <class Aggregate>
struct aggregation : std::bool_constant<sizeof(Aggregate) == 0> {
  static void explain() {
    static_assert(aggregation::value, "aggregates come from per_group and per_row, alone or in a cuda::std::tuple");
  }
};

template <class Out>
struct aggregation<per_group::count<Out>> : all_of<no_ranges<Out>, count<unbounded<Out>>> {};

template <class Out>
struct aggregation<per_row::group_number<Out>> : all_of<no_ranges<Out>, count<Out>> {};

template <class Values, class Out>
struct aggregation<per_group::sum<Values, Out>>
    : all_of<aggregated_column<Values, Out>, group_sum<Values, unbounded<Out>>> {};

template <class Values, class Out>
struct aggregation<per_group::minimum<Values, Out>>
    : all_of<aggregated_column<Values, Out>, group_extreme<Values, unbounded<Out>>> {};

template <class Values, class Out>
struct aggregation<per_group::maximum<Values, Out>> : aggregation<per_group::minimum<Values, Out>> {};

template <class Values, class Out, class Operator>
struct aggregation<per_group::reduce<Values, Out, Operator>>
    : all_of<aggregated_column<Values, Out>, fold<Values, unbounded<Out>, Operator, no_initial>> {};

template <class Aggregates>
struct aggregates : aggregation<Aggregates> {};
template <class... Aggregates>
struct aggregates<cuda::std::tuple<Aggregates...>> : all_of<aggregation<Aggregates>...> {};

template <class Keys, class KeysOut, class Count, class Size, class Aggregates>
using group_by = all_of<size<Size>, input<Keys>, coded_key<item<Keys>>, sink<KeysOut, item<Keys>>, count<Count>,
                        aggregates<Aggregates>>;

}  // namespace needs

CUB_EXT_DETAIL_END
