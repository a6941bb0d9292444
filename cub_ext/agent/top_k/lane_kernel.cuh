// The kernel for segments of up to 32 numbers. Each lane holds one and counts those that precede it, and a warp takes
// as many segments as fit.
#pragma once

#include <cub_ext/agent/top_k/contract.cuh>
#include <cub_ext/tile/kernel_chain.cuh>
#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/warp/logical_warp.cuh>

CUB_EXT_DETAIL_BEGIN

/// Has the calls of a `selector`, for lanes that know their ranks. Its bounds only count the candidates within them.
template <class Order>
struct ranked_lanes {
  using candidate = typename Order::candidate;
  using position = typename Order::position;

  int lane;          ///< In its segment, and so the position of its key.
  int rank;          ///< A lane without a key follows all that have one.
  unsigned members;  ///< The segment's lanes.

  CUB_EXT_DEVICE bool is_first_thread() const { return lane == 0; }
  static CUB_EXT_DEVICE candidate find_bound(position k, position /*slack*/) { return {k, {}}; }

  template <class Deliver>
  CUB_EXT_DEVICE candidate select(position k, bool /*in_order*/, Deliver deliver) const {
    if (rank < k) deliver(rank, lane);
    return find_bound(k, 0);
  }

  CUB_EXT_DEVICE position next_to(const candidate& bound, bool within) const {
    const unsigned lanes = __ballot_sync(members, rank == bound.position - (within ? 1 : 0)) & members;
    return __ffs(static_cast<int>(lanes)) - __ffs(static_cast<int>(members));
  }
};

/// Each segment has two to the power of `lane_bits` lanes.
template <class Problem>
__global__ void __launch_bounds__(warp_kernel_threads)
    lane_select_kernel(Problem problem, std::int64_t segments, int lane_bits, bool is_last) {
  using order = typename Problem::order_type;
  using position = typename order::position;
  constexpr int step = 4;
  detail::follow_previous_kernel(is_last);
  const int lanes = 1 << lane_bits;
  const int lane = lane_rank() & (lanes - 1);
  const std::int64_t segment = (std::int64_t{blockIdx.x} * warp_kernel_threads + threadIdx.x) >> lane_bits;
  const int size = segment < segments ? static_cast<int>(problem.size_of(segment)) : 0;

  auto own = ~typename order::key{0};
  if (lane < size) {
    uninitialized<typename Problem::source_type::item> item;
    item.set(problem.source_of(segment).items[lane]);
    own = problem.order.order.project(item.get());
  }
  unsigned rank = 0;
#pragma unroll 1
  for (int first = 0; first < lanes; first += step) {
#pragma unroll
    for (int other = first; other < first + step; ++other) {
      const auto key = detail::shuffle(own, other, all_lanes, lanes);
      detail::add_in_place_if(problem.order.precedes(order::make(key, other), order::make(own, lane)), rank, 1);
    }
  }
  if (size == 0) return;

  ranked_lanes<order> select{lane, static_cast<int>(rank), detail::first_lanes(lanes) << (lane_rank() - lane)};
#pragma unroll 1
  for (int query = 0; query < problem.queries; ++query) {
    const auto k = static_cast<position>(problem.k_of(segment, query, size));
    if (k > 0) problem.finish(select, selection_job<position>{segment, query, no_slot, 0, k});
  }
}

/// The fewest `lane_bits`, for which the kernel's steps are whole.
inline constexpr int least_lane_bits = 2;

CUB_EXT_DETAIL_END
