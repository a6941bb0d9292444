// A top-k of many results in order: this copies the items within each segment's bound, in the order of their positions.
// A stable sort of those then gives the result.
#pragma once

#include <cub_ext/agent/top_k/problems/top_k.cuh>
#include <cub_ext/tile/kernel_chain.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

/// Where the outputs cannot be sorted in place, the target is storage for projections and positions, with `pitch`
/// places for each segment.
template <class Order>
struct into_storage {
  typename Order::key* keys;
  typename Order::position* positions;
  std::int64_t pitch;

  template <class Problem>
  CUB_EXT_DEVICE typename Order::candidate read(Problem& problem, std::int64_t segment, std::int64_t place) const {
    uninitialized<typename Problem::source_type::item> item;
    item.set(problem.source_of(segment).items[place]);
    return Order::make(problem.order.order.project(item.get()), static_cast<typename Order::position>(place));
  }

  template <class Problem>
  CUB_EXT_DEVICE void write(Problem& /*problem*/, std::int64_t segment, std::int64_t rank,
                            const typename Order::candidate& found) const {
    reinterpret_cast<decltype(found.key)*>(keys)[segment * pitch + rank] = found.key;
    positions[segment * pitch + rank] = found.position;
  }
};

template <class Problem>
struct copy_layout {
  using order = typename Problem::order_type;
  using block = select_group<filter_threads, typename order::candidate>;
  using warp = select_group<warp_threads, typename order::candidate>;
  static constexpr int items = smaller(detail::filter_items(bytes_of<typename Problem::source_type::item>), 16);
  static constexpr int tile_items = filter_threads * items;

  warp_message<typename order::candidate> messages[block::messages_for(filter_threads)];
  std::uint16_t chosen[tile_items];  ///< Their places in the tile, in order.
};

/// Copies the chosen items from `begin` up to `end`, which have the ranks from `rank` on. Each warp has a stretch of
/// the tile, so that places rise with warps, then with items, and then with lanes.
template <class Problem, class Target, class Block>
CUB_EXT_DEVICE void copy_range(Problem& problem, const Target& target, Block& block, std::int64_t segment,
                               std::int64_t begin, std::int64_t end, std::int64_t rank) {
  using layout = copy_layout<Problem>;
  using position = typename Problem::position;
  auto& shared = *reinterpret_cast<layout*>(dynamic_shared());
  const std::int64_t k = problem.k_of(segment, 0, problem.size_of(segment));
  const auto bound = problem.bounds.entries[segment].bound;
  const int warp_offset = warp_rank() * warp_threads * layout::items;
  typename layout::warp warp(lane_rank(), nullptr);
  candidate_tiles<typename layout::order, typename layout::warp, typename Problem::source_type, layout::items> tiles(
      problem.order, warp, problem.source_of(segment), static_cast<position>(end));

#pragma unroll 1
  for (; begin < end && rank < k; begin += layout::tile_items) {
    unsigned mask = 0;
    if (begin + warp_offset < end) {
      tiles.load(static_cast<position>(begin + warp_offset));
      mask = tiles.within(bound);
    }
    const auto [earlier, total] = block.sum_of_warps(detail::warp_sum<unsigned>(__popc(mask)));
    if (total == 0) continue;
    unsigned slot = earlier;
#pragma unroll 1
    for (unsigned rest = detail::warp_any_bits(mask); rest != 0; rest &= rest - 1) {
      const int item = __ffs(static_cast<int>(rest)) - 1;
      const bool is_chosen = (mask >> item & 1U) != 0;
      const unsigned lanes = __ballot_sync(all_lanes, is_chosen);
      if (is_chosen) {
        shared.chosen[slot + __popc(lanes & ((1U << lane_rank()) - 1))] =
            static_cast<std::uint16_t>(warp_offset + item * warp_threads + lane_rank());
      }
      slot += __popc(lanes);
    }
    __syncthreads();
    const auto count = static_cast<int>(smaller<std::int64_t>(total, k - rank));
    detail::move_all_chosen(problem, target, segment, rank, count, thread_rank(), filter_threads,
                            [&](int index) { return begin + shared.chosen[index]; });
    rank += total;
  }
}

/// Its jobs are the parts of the slots, and then the segments. For each of those it writes its number of results to
/// `counts`, and copies them unless they were tallied.
template <class Problem, class Target>
__global__ void CUB_EXT_BOUNDS(filter_threads, Problem::order_type::is_numeric
                                                   ? detail::resident_filter_blocks(copy_layout<Problem>::items, true)
                                                   : 1)
    copy_chosen_kernel(Problem problem, Target target, slot_table slot_list, std::int64_t segments,
                       std::int64_t* counts) {
  follow_previous_kernel();
  using layout = copy_layout<Problem>;
  typename layout::block block(thread_rank(), reinterpret_cast<layout*>(dynamic_shared())->messages);
  const auto& table = problem.bounds;
  const std::int64_t all_parts = std::int64_t{slot_list.count} * table.parts;
  for (std::int64_t job = blockIdx.x; job < all_parts + segments; job += gridDim.x) {
    const bool is_part = job < all_parts;
    const int slot = is_part ? static_cast<int>(job / table.parts) : no_slot;
    const std::int64_t segment = is_part ? slot_list[slot].segment : job - all_parts;
    if (segment < 0) continue;
    const std::int64_t size = problem.size_of(segment);
    const std::int64_t k = problem.k_of(segment, 0, size);
    if (!is_part && threadIdx.x == 0) counts[segment] = k;
    if (k == 0 || table.entries[segment].slot != slot) continue;

    std::int64_t begin = 0;
    std::int64_t end = size;
    unsigned long long earlier = 0;
    if (is_part) {
      if (table.tallies[job] == 0) continue;
      const std::int64_t part = job % table.parts;
      begin = part << table.part_bits;
      end = smaller(size, (part + 1) << table.part_bits);
      for (std::int64_t other = thread_rank(); other < part; other += filter_threads)
        earlier += table.tallies[job - part + other];
      earlier = block.sum(earlier);
    }
    detail::copy_range(problem, target, block, segment, begin, end, static_cast<std::int64_t>(earlier));
  }
}

/// For the for-each kernel: a step for each of `pitch` ranks of each segment, unless the segment has fewer results.
template <class Problem, class Step>
struct each_result {
  Problem problem;
  Step step;
  std::int64_t pitch;

  CUB_EXT_DEVICE void visit(std::int64_t index) {
    const std::int64_t segment = index / pitch;
    const std::int64_t rank = index - segment * pitch;
    if (rank < problem.k_of(segment, 0, problem.size_of(segment))) step(problem, segment, rank);
  }
};

/// Gives each rank the item at that position. That serves a k that takes all items, and the ranks which an inconsistent
/// comparator keeps the copy from reaching.
template <class Target>
struct filling_target {
  Target target;

  template <class Problem>
  CUB_EXT_DEVICE void operator()(Problem& problem, std::int64_t segment, std::int64_t rank) const {
    detail::move_chosen(problem, target, segment, rank, rank);
  }
};

template <class Order>
struct writing_sorted {
  into_storage<Order> sorted;

  template <class Problem>
  CUB_EXT_DEVICE void operator()(Problem& problem, std::int64_t segment, std::int64_t rank) const {
    detail::move_chosen(problem, into_outputs{}, segment, rank, sorted.positions[segment * sorted.pitch + rank]);
  }
};

/// Where each segment's results begin in storage, or with `counts`, where they end.
struct result_offsets {
  using value_type = std::int64_t;
  std::int64_t pitch;
  const std::int64_t* counts;

  CUB_EXT_DEVICE std::int64_t operator[](std::int64_t segment) const {
    return segment * pitch + (counts != nullptr ? counts[segment] : 0);
  }
};

CUB_EXT_DETAIL_END
