// Launches a segmented scan: one pass over the offsets, then one over the items.
#pragma once

#include <cub_ext/agent/segments/problems/scan.cuh>
#include <cub_ext/dispatch/scan.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Scan, class Begins, class Ends, class OutBegins>
cudaError_t run_segmented_scan(call_context call, const Scan& values, Begins begins, Ends ends, OutBegins out_begins,
                               std::int64_t segments) {
  const bool is_one_array = detail::are_one_array(begins, ends) && detail::are_one_array(out_begins, ends);
  segment_table<Begins, Ends, OutBegins> table{begins, ends, out_begins, segments, is_one_array, nullptr};
  using problem = run_scan_problem<Scan, segment_runs<decltype(table)>, device_size<std::int64_t*>>;
  constexpr int least_places = divide_up(problem::shape.items * warp_threads, most_segment_groups);

  storage_layout space(call);
  const lookback_launch<measuring_problem<group_starts_table<decltype(table)>, host_size>> measure(space, segments);
  table.group_starts = space.take<line_position>(table.groups() + 1);
  const persistent_launch<problem> start(space);
  if (!space.ready()) return space.status();
  if (segments == 0) return cudaSuccess;
  CUB_EXT_TRY(measure({{table, least_places, start.to_zero(), start.pairs_to_zero}, {segments}}, call.stream));
  return start({values, {table}, {INT64_MAX, 0, &table.group_starts[table.groups()].places}}, call.stream);
}

template <scan_kind Kind, class Input, class Output, class Begins, class Ends, class OutBegins, class Operator,
          class Initial>
cudaError_t segmented_scan(call_context call, Input in, Output out, Begins begins, Ends ends, OutBegins out_begins,
                           std::int64_t segments, Operator op, const Initial& initial) {
  static_assert(std::is_integral_v<value_of<Begins>> && std::is_integral_v<value_of<Ends>> &&
                    std::is_integral_v<value_of<OutBegins>>,
                "segment offsets must be integers");
  static_assert(!is_carry<Initial>, "a segmented scan restarts in every segment, so it has no total to carry");
  if constexpr (detail::is_found<accumulator_of<Input, Operator, decltype(detail::as_initial(initial))>>()) {
    return detail::run_segmented_scan(call, detail::make_lane_scan<Kind>(in, out, op, detail::as_initial(initial)),
                                      detail::unwrap(begins), detail::unwrap(ends), detail::unwrap(out_begins),
                                      segments);
  } else {
    return cudaErrorInvalidValue;
  }
}

CUB_EXT_DETAIL_END
