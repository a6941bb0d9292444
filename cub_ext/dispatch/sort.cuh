// Builds a sort's problem from a call's arguments, plans it, and runs the plan.
#pragma once

#include <cub_ext/agent/sort/orders/comparator.cuh>
#include <cub_ext/dispatch/overlap.cuh>
#include <cub_ext/dispatch/sort_launch.cuh>

CUB_EXT_DETAIL_BEGIN

/// A column that is sorted where it is.
template <class It>
auto make_column(It items) {
  return detail::make_column(static_cast<const value_of<It>*>(nullptr), items);
}

template <class Keys, class Values, class Order>
sort_problem<Keys, Values, Order> make_sort_problem(Keys keys, Values values, Order order) {
  return {keys, values, order};
}

template <class Begins, class Ends>
auto make_sort_segments(Begins begins, Ends ends) {
  static_assert(std::is_integral_v<value_of<Begins>> && std::is_integral_v<value_of<Ends>>,
                "segment offsets must be integers");
  return sort_segments<decltype(detail::unwrap(begins)), decltype(detail::unwrap(ends))>{detail::unwrap(begins),
                                                                                         detail::unwrap(ends)};
}

template <>
inline constexpr bool is_counting_iterator<own_positions> = true;
template <>
inline constexpr bool is_counting_iterator<positions_in_rows> = true;

/// Makes the plan for the current device.
template <class Problem, class Segments>
cudaError_t plan_sort_here(const call_context& call, const sort_request& request, sort_plan& plan) {
  if (!is_sortable_size(request.capacity) || !is_sortable_size(request.segments)) return cudaErrorInvalidValue;
  device_properties device{};
  CUB_EXT_TRY(describe(device));
  // Any code of the user's that a sort's kernels run, the finish runs too.
  if (Problem::runs_users_code || Segments::runs_users_code)
    CUB_EXT_TRY(detail::leave_room_for(finish_kernel<Problem, Segments>, device));
  plan = detail::plan_sort<Problem, Segments>(request, device, thresholds_of(call));
  return cudaSuccess;
}

/// Both phases of a sort without segments, in any order.
template <class Problem, class Size>
cudaError_t sort_whole(call_context call, Problem problem, Size size, sort_start start) {
  sort_request request{size.capacity, Size::is_on_device};
  if constexpr (Problem::order_type::has_digits) request.digits = problem.order.digits();
  sort_plan plan{};
  CUB_EXT_TRY((detail::plan_sort_here<Problem, no_segments>(call, request, plan)));

  // An iterator may draw a new key at each read.
  using keys = typename Problem::keys_type;
  const bool reads_keys_once = plan.route == sort_route::runs && keys::staged_bytes > 0;
  start.copies_input |=
      start.buffer == column_buffer::input && !reads_keys_once && !detail::repeats_items<decltype(keys::input)>();

  storage_layout space(call);
  const sort_launch<Problem> launch(space, plan, problem, {}, start, call.stream);
  if (!space.ready()) return space.status();
  return size.capacity == 0 ? cudaSuccess : launch.sort_whole(size);
}

/// Both phases of a sort in segments. See `sort_request` for `longest`.
template <class Problem, class Size, class Count, class Segments>
cudaError_t sort_each_segment(call_context call, Problem problem, Size size, Count count, Segments segments,
                              sort_start start, std::int64_t longest = INT64_MAX) {
  sort_request request{size.capacity, Count::is_on_device, /*digits=*/0, count.capacity, longest};
  if constexpr (Problem::order_type::has_digits) request.digits = problem.order.digits();
  sort_plan plan{};
  CUB_EXT_TRY((detail::plan_sort_here<Problem, Segments>(call, request, plan)));
  storage_layout space(call);
  const sort_launch<Problem, Segments> launch(space, plan, problem, segments, start, call.stream);
  if (!space.ready()) return space.status();
  return size.capacity == 0 || count.capacity == 0 ? cudaSuccess : launch.sort_each_segment(size, count);
}

/// Both phases of a sort of `rows` that each have `length` items.
template <class Problem, class Count>
cudaError_t sort_each_row(call_context call, Problem problem, Count rows, std::int64_t length, sort_start start) {
  const host_size size{detail::items_in(rows.capacity, length)};
  return detail::sort_each_segment(call, problem, size, rows, equal_rows{length}, start, length);
}

CUB_EXT_DETAIL_END
