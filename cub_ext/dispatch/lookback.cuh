// Reserves storage for the lookback kernel and launches it.
#pragma once

#include <cub_ext/agent/lookback_kernel.cuh>
#include <cub_ext/dispatch/scratch.cuh>

namespace cub_ext::detail {

template <class Aggregate>
tile_states<Aggregate> reserve_states(scratch& space, std::int64_t slots, int ring_bits = 31) {
  return {space.take<mailbox<Aggregate>>(slots), space.take<typename tile_states<Aggregate>::prefix_mailbox>(slots),
          false, ring_bits};
}

/// A tile waits for the scanner, so the device must hold both at once.
template <class Layout, class Kernel>
cudaError_t describe_lookback(Kernel kernel, kernel_facts& facts) {
  CUB_EXT_TRY(describe(kernel, Layout::threads, Layout::shared_bytes, facts));
  return facts.resident_blocks >= 2 ? cudaSuccess : cudaErrorLaunchOutOfResources;
}

template <class Problem>
class lookback_launch {
  using layout = lookback_layout<Problem>;
  using aggregate = typename Problem::aggregate;

 public:
  lookback_launch(scratch& space, std::int64_t capacity)
      : states_(reserve_states<aggregate>(space, layout::tiles(capacity))),
        spill_(space.take<typename layout::memory>(layout::in_shared ? 0 : layout::tiles(capacity) + 1)) {
    space.require(capacity >= 0 && layout::tiles(capacity) < max_grid_blocks);
  }

  /// A small call has at most two waves of tiles, so its latency counts for more than its traffic.
  static cudaError_t find_if_small(std::int64_t capacity, bool& is_small) {
    kernel_facts facts{};
    CUB_EXT_TRY(describe_lookback<layout>(lookback_kernel<Problem>, facts));
    is_small = layout::tiles(capacity) <= std::int64_t{2} * facts.resident_blocks;
    return cudaSuccess;
  }

  /// One launch for a small call. Otherwise a kernel that clears the states comes first.
  cudaError_t operator()(const Problem& problem, cudaStream_t stream) const {
    const std::int64_t tiles = layout::tiles(problem.size.capacity);
    tile_states<aggregate> states = states_;
    CUB_EXT_TRY(find_if_small(problem.size.capacity, states.clears_itself));
    if (!states.clears_itself) {
      CUB_EXT_TRY(launch(clear_kernel<aggregate>,
                         {divide_up<std::int64_t>(tiles, clear_threads), clear_threads, 0, stream}, states, tiles));
    }
    return launch(
        lookback_kernel<Problem>,
        {tiles == 1 ? 1 : tiles + 1, layout::threads, layout::shared_bytes, stream, launch_order::beside_previous},
        problem, states, spill_);
  }

 private:
  tile_states<aggregate> states_;
  typename layout::memory* spill_;
};

/// Both phases of a call that is one problem, if its arguments are `valid`.
template <class Problem>
cudaError_t run_lookback(void* storage, std::size_t& bytes, const Problem& problem, cudaStream_t stream,
                         bool valid = true) {
  scratch space(storage, bytes);
  space.require(valid);
  const lookback_launch<Problem> start(space, problem.size.capacity);
  return space.ready() ? start(problem, stream) : space.status();
}

}  // namespace cub_ext::detail
