// The kernels in which one warp or one block answers the queries of a whole segment.
#pragma once

#include <cub_ext/agent/top_k/contract.cuh>
#include <cub_ext/tile/kernel_chain.cuh>
#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

struct segment_work {
  std::int64_t segments;
  std::int64_t longest_for_warp;  ///< Blocks take the longer segments.
  slot_table slot_list;
  int room;         ///< For the candidates that one group puts in order.
  int group_bytes;  ///< Of one group's shared memory.
  bool is_last;     ///< Of the call's kernels.
};

template <int Items, class Problem, class Group, class Order = typename Problem::order_type>
CUB_EXT_DEVICE void answer_queries(Problem& problem, Group& group, const select_memory<Order>& memory,
                                   std::int64_t segment, typename Order::position size) {
  using position = typename Order::position;
  selector<Order, Group, typename Problem::source_type, Items, Problem::orders_few ? few_factor<Order> * Items : 0>
      select(problem.order, group, problem.source_of(segment), size, memory);
#pragma unroll 1
  for (int query = 0; query < problem.queries; ++query) {
    const auto k = static_cast<position>(problem.k_of(segment, query, size));
    if (k > 0) problem.finish(select, selection_job<position>{segment, query, no_slot, 0, k});
    group.synchronise();
  }
}

template <class Problem>
__global__ void CUB_EXT_BOUNDS(warp_kernel_threads, Problem::order_type::is_numeric ? warp_kernel_blocks : 1)
    warp_select_kernel(Problem problem, segment_work work) {
  using order = typename Problem::order_type;
  detail::follow_previous_kernel(work.is_last);
  if (Problem::is_ragged && work.slot_list.claimed != nullptr && blockIdx.x == 0 && threadIdx.x == 0)
    *work.slot_list.claimed = 0;
  shared_carver carver{dynamic_shared() + warp_rank() * work.group_bytes};
  const select_layout<order> layout(carver, warp_threads, work.room);
  select_group<warp_threads, typename order::candidate> warp(lane_rank(), layout.messages);
  const std::int64_t segment = std::int64_t{blockIdx.x} * block_warps() + warp_rank();
  if (segment >= work.segments) return;
  const std::int64_t size = problem.size_of(segment);
  if (size == 0 || size > work.longest_for_warp) return;
  detail::answer_queries<warp_held_items<order>>(problem, warp, layout.memory, segment,
                                                 static_cast<typename order::position>(size));
}

/// A block for each segment, unless their sizes differ.
template <class Problem>
__global__ void CUB_EXT_GUEST_BOUNDS(detail::most_select_threads<typename Problem::order_type>())
    block_select_kernel(Problem problem, segment_work work) {
  using order = typename Problem::order_type;
  detail::follow_previous_kernel(work.is_last);
  shared_carver carver{dynamic_shared()};
  const select_layout<order> layout(carver, block_threads(), work.room);
  select_group<whole_block, typename order::candidate> block(thread_rank(), layout.messages);

  const auto answer = [&](std::int64_t segment, std::int64_t size) {
    detail::answer_queries<block_held_items<order>>(problem, block, layout.memory, segment,
                                                    static_cast<typename order::position>(size));
  };
  if constexpr (!Problem::is_ragged) {
    if (const std::int64_t size = problem.size_of(blockIdx.x); size > 0) answer(blockIdx.x, size);
  } else {
    // Most segments may be the warps', so each lane asks about one of the block's next.
    const std::int64_t blocks = gridDim.x;
    for (std::int64_t first = blockIdx.x; first < work.segments; first += warp_threads * blocks) {
      const std::int64_t asked = first + lane_rank() * blocks;
      const bool is_long = asked < work.segments && problem.size_of(asked) > work.longest_for_warp;
      for (unsigned rest = __ballot_sync(all_lanes, is_long); rest != 0; rest &= rest - 1) {
        const std::int64_t segment = first + (__ffs(static_cast<int>(rest)) - 1) * blocks;
        const std::int64_t size = problem.size_of(segment);
        const bool is_filtered =
            size >= work.slot_list.least_size && block.any(threadIdx.x == 0 && work.slot_list.claim(segment, size));
        if (!is_filtered) answer(segment, size);
      }
    }
  }
}

CUB_EXT_DETAIL_END
