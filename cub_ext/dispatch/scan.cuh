// Builds the scan problems from a call's arguments.
#pragma once

#include <cub_ext/agent/lookback/problems/scan_by_key.cuh>
#include <cub_ext/dispatch/lookback.cuh>
#include <cub_ext/dispatch/stand_ins.cuh>

CUB_EXT_DETAIL_BEGIN

template <scan_kind Kind, class Input, class Output, class Operator, class Initial>
auto make_lane_scan(Input in, Output out, Operator op, Initial initial) {
  using accumulator = accumulator_of<Input, Operator, Initial>;
  static_assert(std::is_constructible_v<accumulator, value_of<decltype(input_traits<Input>::items(in))>>,
                "a scan's items must convert to its accumulator, the type that the operator returns");
  auto items = detail::as_operands<accumulator>(input_traits<Input>::items(in));
  return lane_scan<Kind, accumulator, decltype(items), decltype(detail::unwrap(out)), Operator, Initial>{
      items, detail::unwrap(out), op, initial};
}

template <class Scan, class Size>
cudaError_t run_scan(call_context call, const Scan& values, Size size) {
  return detail::run_lookback(call, scan_problem<Scan, Size>{values, size});
}

template <scan_kind Kind, class Input, class Output, class Operator, class Initial, class Size>
cudaError_t scan(call_context call, Input in, Output out, Operator op, const Initial& initial, Size size) {
  if constexpr (detail::is_found<accumulator_of<Input, Operator, decltype(detail::as_initial(initial))>>()) {
    return detail::run_scan(call, detail::make_lane_scan<Kind>(in, out, op, detail::as_initial(initial)),
                            detail::as_size(size));
  } else {
    return cudaErrorInvalidValue;
  }
}

template <class Initial>
inline constexpr bool is_carry = false;
template <class It>
inline constexpr bool is_carry<args::carry<It>> = true;

template <scan_kind Kind, class Keys, class Input, class Output, class Operator, class Initial, class Size, class Equal>
cudaError_t scan_by_key(call_context call, Keys keys, Input in, Output out, Operator op, const Initial& initial,
                        Size size, Equal equal) {
  static_assert(!is_carry<Initial>, "a keyed scan restarts in every run, so it has no total to carry");
  if constexpr (detail::is_found<accumulator_of<Input, Operator, decltype(detail::as_initial(initial))>>()) {
    auto values = detail::make_lane_scan<Kind>(in, out, op, detail::as_initial(initial));
    auto known_size = detail::as_size(size);
    auto is_same_run = detail::movable_test<value_of<Keys>>(equal);
    const auto run = [&](call_context nested, auto movable_keys) {
      using runs = keyed_runs<decltype(movable_keys), decltype(is_same_run), typename decltype(values)::accumulator>;
      using problem = run_scan_problem<decltype(values), runs, decltype(known_size)>;
      return detail::run_lookback(nested, problem{values, {{}, movable_keys, is_same_run}, known_size});
    };
    return detail::with_movable_items<value_of<Keys>>(call, keys, size, run, detail::span_of(out, known_size.capacity));
  } else {
    return cudaErrorInvalidValue;
  }
}

template <class Sizes, class Offsets, class Total, class Size>
cudaError_t sizes_to_offsets(call_context call, Sizes sizes, Offsets offsets, Total total, Size size) {
  static_assert(std::is_integral_v<value_of<Sizes>>, "sizes must be integers");
  static_assert(sizeof(output_value_of<Total, std::int64_t>) >= 8, "the total must have 64 bits, to show an overflow");
  auto values = detail::make_lane_scan<scan_kind::exclusive>(args::accumulate_as<std::int64_t>(sizes), offsets,
                                                             cuda::std::plus<>{}, as_initial(std::int64_t{0}));
  using problem = offsets_problem<decltype(values), decltype(detail::as_size(size)), decltype(detail::unwrap(total))>;
  return detail::run_lookback(call, problem{{values, detail::as_size(size)}, detail::unwrap(total)});
}

CUB_EXT_DETAIL_END
