// The lookback kernel for a size of which the host knows no bound.
#pragma once

#include <cub_ext/agent/lookback_kernel.cuh>
#include <cub_ext/util/seam_grid.cuh>

namespace cub_ext::detail {

/// The grid is resident all at once, and its blocks take tiles in turn.
///
/// @pre The states are a ring with a scanner's group of slots more than there are blocks. A slot is then reused only by
/// a block whose previous tile was served, by which time the slot's old aggregate and prefix have been read.
template <class Problem, class Layout = lookback_layout<Problem>>
__global__ void __launch_bounds__(Layout::threads, Layout::resident_blocks)
    persistent_lookback_kernel(Problem problem, tile_states<typename Problem::aggregate> states,
                               typename Layout::memory* spill) {
  auto& memory = block_memory(spill);
  const std::int64_t size = problem.size.get();
  for (unsigned slot = blockIdx.x * blockDim.x + threadIdx.x; slot < 1U << states.ring_bits;
       slot += gridDim.x * blockDim.x) {
    states.clear(slot);
  }
  sync_grid();
  if (blockIdx.x == 0) return run_scanner<Layout>(problem, states, memory, size);
  for (auto chunk = Layout::make_chunk(memory, blockIdx.x - 1, size); chunk.tile < Layout::tiles(size);
       chunk.tile += gridDim.x - 1) {
    run_tile<Layout>(problem, states, memory.tile, chunk);
    chunk.hand_over_stage();
    __syncthreads();
  }
}

}  // namespace cub_ext::detail
