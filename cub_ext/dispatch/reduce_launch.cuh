// Reserves storage for the reduction kernel and launches it.
#pragma once

#include <cub_ext/agent/reduce/kernel.cuh>
#include <cub_ext/dispatch/secret_tag.cuh>
#include <cub_ext/runtime/launch.cuh>
#include <cub_ext/runtime/storage_layout.cuh>

CUB_EXT_DETAIL_BEGIN

/// No memory holds more, so a larger size is a mistake.
inline constexpr std::int64_t most_reduced_items = std::int64_t{1} << 48;

/// The shared memory of a block, whose stage serves the size, or on the device any up to the capacity.
template <class Problem, class Memory = reduce_memory<Problem>>
int reduction_shared_bytes(const Problem& problem) {
  using planner = typename Problem::planner;
  if (!fits_in_shared<Memory>) return 0;
  const std::int64_t capacity = problem.size.capacity;
  int staged = problem.staged_items_for(planner::plan(capacity));
  if (problem.size.is_on_device)
    staged = larger(staged, problem.staged_items_for(planner::plan(smaller(capacity, planner::most_lone_size))));
  return bytes_of<Memory> - (Problem::most_staged - staged) * Memory::row_bytes;
}

/// Whether a small call's stage would keep it from joining any other kernel. Arrays of wide items keep theirs.
template <class Problem>
bool stage_is_in_the_way(const Problem& problem, const launch_shape& grid, const kernel_properties& properties) {
  constexpr bool is_wide_array = std::is_pointer_v<decltype(problem.in)> && sizeof(typename Problem::item) > 4;
  if (is_wide_array || problem.size.capacity > most_guest_reduction_items) return false;
  const auto blocks_each = divide_up<std::int64_t>(grid.blocks, properties.multiprocessors);
  const int block_bytes = grid.shared_bytes + properties.static_shared_bytes + reserved_shared_bytes;
  // The other kernel's block has its own reserved bytes.
  return blocks_each * block_bytes + reserved_shared_bytes > reduction_guest_kilobytes * 1024;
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
cudaError_t launch_reduction(Problem problem, reduce_mailboxes<typename Problem::aggregate> boxes, Memory* spill,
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
  grid.shared_bytes = detail::reduction_shared_bytes(problem);
  problem.skips_stage = detail::stage_is_in_the_way(problem, grid, properties);
  if (problem.skips_stage) grid.shared_bytes = detail::reduction_shared_bytes(problem);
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
