// The lookback kernel for a size of which the host knows no bound.
#pragma once

#include <cub_ext/agent/lookback/kernel.cuh>
#include <cub_ext/agent/lookback/ring_states.cuh>

CUB_EXT_DETAIL_BEGIN

/// Blocks draw tiles from a counter until none is left, so any number of them may be resident, in any order.
///
/// @pre The previous grid zeroes the ring, and writes the size to where no result goes.
template <class Problem, class Layout = lookback_layout<Problem>>
__global__ void CUB_EXT_BOUNDS(Layout::threads, Layout::resident_blocks)
    persistent_lookback_kernel(Problem problem, ring_states<typename Problem::aggregate> states,
                               typename Layout::memory* spill, store_method stores) {
  const typename Layout::whole_length length;
  wait_for_previous_grid();
  const std::int64_t size = problem.size.get();
  if (blockIdx.x > length.tiles(size)) return;
  auto& memory = detail::block_memory(spill);
  for (auto warp = Layout::make_warp_tile(memory, 0, size, stores);;) {
    const int drawn = threadIdx.x == 0 ? states.draw_tile() : 0;
    warp.finish_stores();
    warp.hand_over_stage();
    if (threadIdx.x == 0) memory.broadcast = drawn;
    __syncthreads();
    warp.tile = memory.broadcast;
    if (warp.tile >= length.tiles(size)) return;
    if (threadIdx.x == 0 && drawn > 0) states.claim(drawn);
    detail::run_tile<Layout>(problem, length, states, memory, warp);
  }
}

CUB_EXT_DETAIL_END
