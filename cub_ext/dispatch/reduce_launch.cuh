// Reserves storage for the reduction kernel and launches it.
#pragma once

#include <cub_ext/agent/reduce/kernel.cuh>
#include <cub_ext/dispatch/secret_tag.cuh>
#include <cub_ext/runtime/launch.cuh>
#include <cub_ext/runtime/storage_layout.cuh>

CUB_EXT_DETAIL_BEGIN

/// No memory holds more, so a larger size is a mistake.
inline constexpr std::int64_t most_reduced_items = std::int64_t{1} << 48;

/// How many items of each lane the stage must hold, for this size or for any up to it.
template <class Problem>
int most_staged_items(std::int64_t capacity, bool may_be_less) {
  using planner = typename Problem::planner;
  const auto staged_for = [](std::int64_t size) { return Problem::staged_items_for(planner::plan(size)); };
  if (!may_be_less) return staged_for(capacity);
  return larger(staged_for(capacity), staged_for(smaller(capacity, planner::most_lone_size)));
}

/// How many blocks take the parts and gather them, for a size that is more than one block's.
template <class Problem>
int reduction_blocks(std::int64_t capacity, int most_blocks) {
  using planner = typename Problem::planner;
  const int parts = decltype(Problem::size)::is_on_device ? planner::parts_at_most(capacity) : planner::parts(capacity);
  if (takes_parts_in_turn<Problem>) return clamp(most_blocks, 2, parts + 1);
  return parts + divide_up(parts, planner::section_parts);
}

template <class Problem, class Memory = reduce_memory<Problem>>
cudaError_t launch_reduction(const Problem& problem, reduce_mailboxes<typename Problem::aggregate> boxes, Memory* spill,
                             cudaStream_t stream) {
  using planner = typename Problem::planner;
  constexpr bool is_on_device = decltype(Problem::size)::is_on_device;
  const std::int64_t capacity = problem.size.capacity;
  const bool is_lone = capacity <= planner::most_lone_size;
  if constexpr (Problem::has_lone_kernel) {
    const launch_shape block{1, planner::threads, bytes_of<decltype(Memory::totals)>, stream,
                             launch_order::beside_previous};
    if (is_lone) return detail::launch(lone_reduce_kernel<Problem>, block, problem);
  }
  launch_shape grid{1, planner::threads, shared_bytes_for<Memory>, stream, launch_order::beside_previous};
  kernel_properties properties{};
  CUB_EXT_TRY(detail::describe(reduce_kernel<Problem>, grid, properties));
  const int most_blocks = fits_in_shared<Memory> ? properties.resident_blocks : most_spilling_reduction_blocks;
  if (!is_lone) grid.blocks = detail::reduction_blocks<Problem>(capacity, most_blocks);
  if (fits_in_shared<Memory>) {
    const int unused_items = Problem::most_staged - detail::most_staged_items<Problem>(capacity, is_on_device);
    grid.shared_bytes -= unused_items * Memory::row_bytes;
  }
  CUB_EXT_TRY(detail::get_secret_tag(boxes.tag));
  return detail::launch(reduce_kernel<Problem>, detail::as_guest(grid, properties, reduction_guest_kilobytes), problem,
                        boxes, is_on_device ? 0 : planner::parts(capacity), spill);
}

/// Both phases of a reduction, in one launch. Its size may have no bound.
template <int LeastItemBytes = 0, class Reduction, class In, class GivenSize>
cudaError_t run_reduction(call_context call, const Reduction& reduction, In in, GivenSize given_size) {
  auto size = detail::as_any_size(given_size);
  using problem = reduce_problem<Reduction, In, decltype(size), larger(LeastItemBytes, bytes_of<value_of<In>>)>;
  using aggregate = typename problem::aggregate;
  using memory = reduce_memory<problem>;

  storage_layout space(call);
  space.require(size.capacity >= 0 && (size.is_on_device || size.capacity <= most_reduced_items));
  const int parts = problem::planner::parts_at_most(size.capacity);
  const reduce_mailboxes<aggregate> boxes{space.take<mailbox<aggregate>>(parts),
                                          space.take<mailbox<aggregate>>(parts / problem::planner::section_parts),
                                          {}};
  auto* const spill =
      space.take<memory>(fits_in_shared<memory> ? 0 : smaller(parts + 1, most_spilling_reduction_blocks));
  if (!space.ready()) return space.status();
  return detail::launch_reduction(problem{reduction, in, size}, boxes, spill, call.stream);
}

CUB_EXT_DETAIL_END
