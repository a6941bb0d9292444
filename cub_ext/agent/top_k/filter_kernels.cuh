// The read that keeps what lies in each query's window, and the block that finishes a query after the last such read.
#pragma once

#include <cub_ext/agent/top_k/filter_work.cuh>
#include <cub_ext/tile/kernel_chain.cuh>
#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

/// Filters the tile that is loaded. The block draws its places with one atomic for each counter, since a counter takes
/// only about one in a nanosecond.
template <class Problem, class Tiles, class Order>
CUB_EXT_DEVICE void filter_tile(Problem& problem, Tiles& tiles, const filter_result<Order>& result,
                                const filtered_query<Problem>& query) {
  using position = typename Order::position;
  constexpr int count_bits = 16;  // Both counts travel in one word.
  constexpr unsigned count_mask = (1U << count_bits) - 1;
  query_window<Order>& window = result.windows[query.index];
  const candidate_pool<position> pool = window.pool;
  if (pool.k == 0) return;

  const unsigned taken = window.has_low ? tiles.within(window.low) : 0;
  const unsigned kept = tiles.within(window.high) & ~taken;
  const unsigned of_warp = detail::warp_sum<unsigned>(__popc(taken) << count_bits | __popc(kept));
  const auto [earlier, total] = tiles.group.sum_of_warps(of_warp);
  if (total == 0) return;

  struct first_places {
    position taken, kept;
  };
  first_places first{};
  if (threadIdx.x == 0) {
    if (total >> count_bits != 0)
      first.taken = static_cast<position>(atomicAdd(&window.taken, 0ULL + (total >> count_bits)));
    if ((total & count_mask) != 0)
      first.kept = static_cast<position>(atomicAdd(&window.kept, 0ULL + (total & count_mask)));
  }
  first = tiles.group.broadcast(first);

  auto* const list = result.kept + query.index * result.room;
  tiles.group.deal_slots(kept, first.kept + static_cast<position>(earlier & count_mask), [&](position place, int item) {
    if (place < result.room) list[place] = tiles.read(item);
  });
  if (of_warp >> count_bits == 0) return;
  problem.take(tiles, taken, static_cast<int>(of_warp >> count_bits),
               first.taken + static_cast<position>(earlier >> count_bits), query.job_for(pool));
}

template <class Order, class Source>
using filter_tiles = candidate_tiles<Order, select_group<filter_threads, typename Order::candidate>, Source,
                                     filter_items(bytes_of<typename Source::item>)>;

/// The first filter has `parts` blocks for each slot, whose queries share the read. Later ones have as many for each
/// query.
template <class Problem, bool IsFirst>
__global__ void CUB_EXT_BOUNDS(filter_threads, Problem::order_type::is_numeric ? 4 : 1)
    filter_kernel(Problem problem, filter_work<typename Problem::order_type> work, int parts) {
  using order = typename Problem::order_type;
  using candidate = typename order::candidate;
  using tiles_type =
      filter_tiles<order, std::conditional_t<IsFirst, typename Problem::source_type, candidate_source<candidate>>>;
  constexpr int tile_items = filter_threads * tiles_type::items;
  follow_previous_kernel();
  const int queries = IsFirst ? problem.queries : 1;
  const filtered_query<Problem> first(problem, work.slots, std::int64_t{blockIdx.x / parts} * queries);
  if (first.segment < 0) return;

  typename tiles_type::group_type block(thread_rank(), reinterpret_cast<warp_message<candidate>*>(dynamic_shared()));
  const auto filter = [&](auto source, std::int64_t size) {
    tiles_type tiles(problem.order, block, source, static_cast<typename order::position>(size));
#pragma unroll 1
    for (std::int64_t tile = blockIdx.x % parts; tile * tile_items < size; tile += parts) {
      tiles.load(static_cast<typename order::position>(tile * tile_items));
      filtered_query<Problem> query = first;
#pragma unroll 1
      for (int turn = 0; turn < queries; ++turn) {
        detail::filter_tile(problem, tiles, work.own, query);
        ++query.index;
        ++query.query;
      }
    }
  };
  if constexpr (IsFirst) {
    filter(problem.source_of(first.segment), problem.size_of(first.segment));
  } else {
    filter(first.list_in(work.previous), work.own.windows[first.index].pool.size);
  }
}

/// A block for each query. Where a sample has misled a filter, which is rare, it starts again from the segment's items.
template <class Problem>
__global__ void __launch_bounds__(most_select_threads<typename Problem::order_type>())
    finish_list_kernel(Problem problem, slot_table slots, filter_result<typename Problem::order_type> lists, int room,
                       bool is_last) {
  using order = typename Problem::order_type;
  using group = select_group<whole_block, typename order::candidate>;
  detail::follow_previous_kernel(is_last);
  shared_carver carver{dynamic_shared()};
  const select_layout<order> layout(carver, block_threads(), room);
  group block(thread_rank(), layout.messages);
  const filtered_query<Problem> query(problem, slots, blockIdx.x);

  const auto rest = query.pool_after(problem, lists);
  if (rest.k > 0) {
    using tiles_type = candidate_tiles<order, group, decltype(query.list_in(lists)), list_held_items<order>>;
    tiles_type tiles(problem.order, block, query.list_in(lists), rest.size);
    tiles.load(0);
    selector<tiles_type> select(tiles, layout.memory);
    problem.finish(select, query.job_for(rest));
    return;
  }

  const auto whole = query.whole_segment(problem);
  if (whole.k == 0) return;
  using tiles_type = candidate_tiles<order, group, typename Problem::source_type, smaller(list_held_items<order>, 4)>;
  tiles_type tiles(problem.order, block, problem.source_of(query.segment), whole.size);
  selector<tiles_type> select(tiles, layout.memory);
  auto job = query.job_for(whole);
  job.slot = no_slot;
  problem.finish(select, job);
}

CUB_EXT_DETAIL_END
