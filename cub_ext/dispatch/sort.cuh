// Builds a sort's problem from a call's arguments, plans it, and runs the plan.
#pragma once

#include <cub_ext/agent/sort/orders/comparator.cuh>
#include <cub_ext/agent/sort/wide_values.cuh>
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

/// Both phases of a sort without segments, whose kernels move both columns.
template <class Problem, class Size>
cudaError_t sort_columns(call_context call, Problem problem, Size size, sort_start start) {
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

/// The same for a problem that `gathers_values`. It needs no storage for the positions: during the sort they lie in the
/// buffer that the values are not in, and during the gather in the keys' spare one.
template <class Problem, class Size>
cudaError_t sort_and_gather(call_context call, Problem problem, Size size, sort_start start) {
  using values = typename Problem::values_type;
  storage_layout space(call);
  space.require(detail::can_number<std::uint32_t>(size.capacity));
  if (!start.has_spare) {
    problem.keys.spare = space.take<typename Problem::key>(size.capacity);
    problem.values.spare = space.take<typename Problem::value>(size.capacity);
  }
  const column_buffer from = start.copies_input ? column_buffer::spare : start.buffer;
  moved_column<const std::uint32_t*, std::uint32_t*> positions{};
  // A caller's buffer may be used only as far as the size, which the host does not know here.
  if (Size::is_on_device) positions.spare = space.take<std::uint32_t>(size.capacity);
  const auto sort = [&](call_context nested) {
    const sort_start numbered{from, /*has_spare=*/true, /*input_is_apart=*/false};
    return detail::sort_columns(nested, detail::make_sort_problem(problem.keys, positions, problem.order), size,
                                numbered);
  };
  nested_storage for_sort = space.take_for(sort);
  if (!space.ready()) return space.status();
  if (size.capacity == 0) return cudaSuccess;

  // Only a sort of arrays starts in the spare buffer.
  void* unused = problem.values.spare;
  if constexpr (std::is_pointer_v<decltype(values::output)>) {
    if (from == column_buffer::spare) unused = problem.values.output;
  }
  const auto misaligned = reinterpret_cast<std::uintptr_t>(unused) % sizeof(std::uint32_t);
  positions.output = reinterpret_cast<std::uint32_t*>(static_cast<char*>(unused) + sizeof(std::uint32_t) - misaligned);
  if (!Size::is_on_device) positions.spare = positions.output + size.capacity;
  positions.input = positions.output;
  auto* const kept = reinterpret_cast<std::uint32_t*>(problem.keys.spare);
  const auto visit = [&](auto step) { return detail::for_each(step, size, call.stream); };

  if (start.copies_input) CUB_EXT_TRY(visit(filling_spare<Problem>{problem, start.buffer}));
  CUB_EXT_TRY(visit(numbering{from == column_buffer::spare ? positions.spare : positions.output}));
  CUB_EXT_TRY(sort(for_sort.call()));
  if (from == column_buffer::input && start.input_is_apart)
    return visit(moving_values<values>{problem.values, from, column_buffer::output, positions.output});
  CUB_EXT_TRY(visit(copying_positions{positions.output, kept}));
  CUB_EXT_TRY(visit(moving_values<values>{problem.values, from, next_buffer(from), kept}));
  if (next_buffer(from) == column_buffer::output) return cudaSuccess;
  return visit(moving_values<values>{problem.values, column_buffer::spare, column_buffer::output, nullptr});
}

/// Both phases of a sort without segments, in any order.
template <class Problem, class Size>
cudaError_t sort_whole(call_context call, Problem problem, Size size, sort_start start) {
  if constexpr (gathers_values<Problem>) {
    return detail::sort_and_gather(call, problem, size, start);
  } else {
    return detail::sort_columns(call, problem, size, start);
  }
}

/// Both phases of a sort in segments. See `sort_request` for `longest`.
template <class Problem, class Size, class Count, class Segments>
cudaError_t sort_each_segment(call_context call, Problem problem, Size size, Count count, Segments segments,
                              sort_start start, std::int64_t longest = INT64_MAX) {
  sort_request request{size.capacity, Count::is_on_device, /*digits=*/0, count.capacity, longest};
  request.counts_keys = detail::counts_keys(problem);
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
