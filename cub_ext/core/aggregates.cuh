// What `DeviceGroupBy::Aggregate` can compute beside the distinct keys.
//
// Inputs and outputs are iterators. An output for each group may be `args::bounded`.
#pragma once

#include <cub_ext/core/arguments.cuh>

namespace cub_ext {
namespace per_group {

/// How many rows each group has.
template <class OutputIt>
struct count {
  explicit count(OutputIt d_out) : d_out(d_out) {}
  OutputIt d_out;
};

/// The sum of each group's values, in the output's type. Integers wrap around. Sums of `float`, `__half` and
/// `__nv_bfloat16` in one of those types are exact, and rounded once. Any other sum is a `reduce` by `+`.
template <class ValueIt, class OutputIt>
struct sum {
  sum(ValueIt d_values, OutputIt d_out) : d_values(d_values), d_out(d_out) {}
  ValueIt d_values;
  OutputIt d_out;
};

/// The least of each group's numbers, in the output's type. A NaN beats every number, and -0 is less than +0.
template <class ValueIt, class OutputIt>
struct minimum {
  minimum(ValueIt d_values, OutputIt d_out) : d_values(d_values), d_out(d_out) {}
  ValueIt d_values;
  OutputIt d_out;
};

/// The greatest of each group's numbers, in the output's type. A NaN beats every number, and -0 is less than +0.
template <class ValueIt, class OutputIt>
struct maximum {
  maximum(ValueIt d_values, OutputIt d_out) : d_values(d_values), d_out(d_out) {}
  ValueIt d_values;
  OutputIt d_out;
};

/// Each group's values in the order of their rows, combined by an associative operator. It needs no identity, and need
/// not commute. A group's result depends only on its own values and their order.
template <class ValueIt, class OutputIt, class Operator>
struct reduce {
  reduce(ValueIt d_values, OutputIt d_out, Operator op) : d_values(d_values), d_out(d_out), op(op) {}
  ValueIt d_values;
  OutputIt d_out;
  Operator op;
};

}  // namespace per_group

namespace per_row {

/// For each row, the position of its key among the distinct keys.
template <class OutputIt>
struct group_number {
  explicit group_number(OutputIt d_out) : d_out(d_out) {}
  OutputIt d_out;
};

}  // namespace per_row
}  // namespace cub_ext
