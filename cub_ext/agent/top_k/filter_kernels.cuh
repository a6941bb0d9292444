// The read that keeps what lies in each query's window, and the block that finishes a query after the last such read.
#pragma once

#include <cub_ext/agent/top_k/filter_work.cuh>
#include <cub_ext/tile/kernel_chain.cuh>
#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

/// Each warp has a buffer for what each query keeps, and one for what it takes if the problem could need that.
template <class Problem>
struct filter_layout {
  using candidate = typename Problem::order_type::candidate;
  using block = select_group<filter_threads, candidate>;

  int buffers, capacity;
  candidate_window<typename Problem::order_type>* windows;
  warp_message<candidate>* messages;
  candidate* all_buffers;

  /// A buffer must hold what one step of a warp adds, and should hold two.
  CUB_EXT_HOST_DEVICE filter_layout(shared_carver& carver, int queries, bool takes)
      : buffers(takes ? 2 : queries),
        capacity(larger(warp_buffer_bytes / bytes_of<candidate> / buffers, warp_threads + 128 / bytes_of<candidate>)),
        windows(carver.take<candidate_window<typename Problem::order_type>>(queries)),
        messages(carver.take<warp_message<candidate>>(block::messages_for(filter_threads))),
        all_buffers(carver.take<candidate>(filter_threads / warp_threads * buffers * capacity)) {}
};

/// One warp's part in a filter. It meets other warps only at the end, so its loads never wait for theirs. A counter in
/// global memory is slow, so the warp collects many candidates before it draws places for them.
template <class Problem>
class warp_filter {
  using order = typename Problem::order_type;
  using position = typename order::position;
  using candidate = typename order::candidate;

 public:
  /// Only a problem with one query `takes`. Buffer 1 then holds what it takes.
  CUB_EXT_DEVICE warp_filter(Problem& problem, const filter_result<order>& result, const filtered_query<Problem>& first,
                             const filter_layout<Problem>& layout, bool takes)
      : problem_(problem),
        result_(result),
        first_(first),
        windows_(layout.windows),
        buffers_(layout.all_buffers + warp_rank() * layout.buffers * layout.capacity),
        capacity_(layout.capacity),
        takes_(takes) {}

  /// Filters the tile that is loaded for one query, counted from the first.
  template <class Tiles>
  CUB_EXT_DEVICE void filter(Tiles& tiles, int query) {
    const candidate_window<order>& window = windows_[query];
    if (window.pool.k == 0) return;
    unsigned taken = 0;
    if (window.has_low != 0) {
      taken = tiles.within(window.low);
      if (!takes_) count_taken(tiles, taken, query);
    }
    const unsigned kept = tiles.within(window.high) & ~taken;
#pragma unroll 1
    for (int turn = 0; turn < (takes_ ? 2 : 1); ++turn) collect(tiles, turn == 0 ? kept : taken, query + turn);
  }

  /// The whole block calls this, and draws places for all its warps at once.
  template <class Block>
  CUB_EXT_DEVICE void finish(Block& block, int queries) {
#pragma unroll 1
    for (int buffer = 0; buffer < (takes_ ? 2 : queries); ++buffer)
      empty(block, buffer, detail::shuffle(buffered_, buffer));
#pragma unroll 1
    for (int query = 0; query < (takes_ ? 0 : queries); ++query) {
      const auto total = block.sum_of_warps(detail::shuffle(counted_, query)).total;
      if (total > 0 && block.rank() == 0) atomicAdd(&first_.sibling(query).window_in(result_).taken, 0ULL + total);
    }
  }

 private:
  template <class Tiles>
  CUB_EXT_DEVICE void count_taken(Tiles& tiles, unsigned mask, int query) {
    const unsigned count = detail::warp_sum<unsigned>(__popc(mask));
    if (count == 0 || lane_rank() != query) return;
    counted_ += count;
    problem_.count_taken(first_.slot, tiles.read_position(0), static_cast<int>(count));
  }

  template <class Tiles>
  CUB_EXT_DEVICE void collect(Tiles& tiles, unsigned mask, int buffer) {
    unsigned lanes = __ballot_sync(all_lanes, mask != 0);
    if (lanes == 0) return;
    int count = detail::shuffle(buffered_, buffer);
    candidate* const own = buffers_ + buffer * capacity_;
#pragma unroll 1
    do {
      if (count + __popc(lanes) > capacity_) {
        empty(tiles.group, buffer, count);
        count = 0;
      }
      const int place = count + __popc(lanes & ((1U << lane_rank()) - 1));
      if (mask != 0) own[place] = tiles.read(__ffs(static_cast<int>(mask)) - 1);
      count += __popc(lanes);
      mask &= mask - 1;
      lanes = __ballot_sync(all_lanes, mask != 0);
    } while (lanes != 0);
    if (lane_rank() == buffer) buffered_ = count;
  }

  /// Each warp of the group hands on the `count` candidates of its buffer.
  template <class Group>
  CUB_EXT_DEVICE void empty(Group& group, int buffer, int count) {
    const bool is_taken = takes_ && buffer == 1;
    const filtered_query<Problem> query = first_.sibling(is_taken ? 0 : buffer);
    query_window<order>& window = query.window_in(result_);
    const auto counts = group.sum_of_warps(static_cast<unsigned>(count));
    if (counts.total == 0) return;
    unsigned long long drawn = 0;
    if (group.rank() == 0) drawn = atomicAdd(is_taken ? &window.taken : &window.kept, 0ULL + counts.total);
    const auto first = static_cast<std::int64_t>(group.broadcast(drawn) + counts.prefix);

    const candidate* const own = buffers_ + buffer * capacity_;
    __syncwarp();
    if (is_taken) {
      const candidate_pool<position> pool = windows_[0].pool;
      problem_.take(first_.job_for(pool), first, own, static_cast<int>(clamp<std::int64_t>(pool.k - first, 0, count)));
    } else {
      candidate* const list = query.list_in(result_) + first;
      const auto fitting = static_cast<int>(clamp<std::int64_t>(query.room_in(result_) - first, 0, count));
#pragma unroll 1
      for (int place = lane_rank(); place < fitting; place += warp_threads) list[place] = own[place];
    }
    __syncwarp();
  }

  Problem& problem_;
  const filter_result<order>& result_;
  const filtered_query<Problem>& first_;
  const candidate_window<order>* windows_;
  candidate* buffers_;
  int capacity_;
  bool takes_;
  int buffered_ = 0;                   ///< Lane b says how many candidates buffer b holds.
  bin_counter<position> counted_ = 0;  ///< Lane q says how many query q has taken without a buffer.
};

template <class Problem>
constexpr int first_filter_blocks() {
  constexpr int items = detail::filter_items(bytes_of<typename Problem::source_type::item>);
  return Problem::order_type::is_numeric ? detail::resident_filter_blocks(items, Problem::orders_few) : 1;
}

/// The blocks of the first filter are shared out evenly among the slots, whose queries share the read. Those of later
/// ones are shared out among the queries.
template <class Problem, bool IsFirst>
__global__ void CUB_EXT_BOUNDS(filter_threads, detail::first_filter_blocks<Problem>())
    filter_kernel(Problem problem, filter_work<typename Problem::order_type> work) {
  using order = typename Problem::order_type;
  using position = typename order::position;
  using candidate = typename order::candidate;
  using source_type = std::conditional_t<IsFirst, typename Problem::source_type, candidate_source<candidate>>;
  constexpr int items = detail::filter_items(bytes_of<typename source_type::item>);
  follow_previous_kernel();
  const int queries = IsFirst ? problem.queries : 1;
  const int jobs = work.slot_list.in_use() * (IsFirst ? 1 : problem.queries);
  const unsigned parts = gridDim.x / larger(jobs, 1);
  if (blockIdx.x >= jobs * parts) return;
  const filtered_query<Problem> first(problem, work.slot_list, blockIdx.x / parts * queries);
  if (first.entry.segment < 0) return;

  const bool takes = work.shape.sides == 2 && problem.needs_each_taken(IsFirst);
  shared_carver carver{dynamic_shared()};
  const filter_layout<Problem> layout(carver, queries, takes);
  if (thread_rank() < queries) layout.windows[thread_rank()] = first.sibling(thread_rank()).window_in(work.own);
  __syncthreads();
  warp_filter<Problem> filter(problem, work.own, first, layout, takes);
  const auto source = [&] {
    if constexpr (IsFirst) {
      return problem.source_of(first.entry.segment);
    } else {
      return source_type{first.list_in(work.previous)};
    }
  }();
  const std::int64_t size = IsFirst ? problem.size_of(first.entry.segment) : layout.windows[0].pool.size;
  select_group<warp_threads, candidate> warp(lane_rank(), nullptr);
  candidate_tiles<order, decltype(warp), source_type, items> tiles(problem.order, warp, source,
                                                                   static_cast<position>(size));

  const int first_thread = static_cast<int>(blockIdx.x % parts) * filter_threads + thread_rank() - lane_rank();
#pragma unroll 1
  for (std::int64_t begin = first_thread * items; begin < size; begin += std::int64_t{parts} * filter_threads * items) {
    tiles.load(static_cast<position>(begin));
#pragma unroll 1
    for (int query = 0; query < queries; ++query) filter.filter(tiles, query);
  }
  typename filter_layout<Problem>::block block(thread_rank(), layout.messages);
  filter.finish(block, queries);
}

/// A block for each query. Where a sample has misled a filter, which is rare, it starts again from the segment's items.
template <class Problem>
__global__ void CUB_EXT_GUEST_BOUNDS(detail::most_select_threads<typename Problem::order_type>())
    finish_list_kernel(Problem problem, slot_table slot_list, filter_result<typename Problem::order_type> lists,
                       int room, bool is_last) {
  using order = typename Problem::order_type;
  using group = select_group<whole_block, typename order::candidate>;
  detail::follow_previous_kernel(is_last);
  shared_carver carver{dynamic_shared()};
  const select_layout<order> layout(carver, block_threads(), room);
  group block(thread_rank(), layout.messages);
  const filtered_query<Problem> query(problem, slot_list, blockIdx.x);

  const auto rest = query.pool_after(problem, lists);
  if (rest.k > 0) {
    selector<order, group, candidate_source<typename order::candidate>, list_held_items<order>> select(
        problem.order, block, {query.list_in(lists)}, rest.size, layout.memory);
    problem.finish(select, query.job_for(rest));
    return;
  }

  const auto whole = query.whole_segment(problem);
  if (whole.k == 0) return;
  selector<order, group, typename Problem::source_type, smaller(list_held_items<order>, 4)> select(
      problem.order, block, problem.source_of(query.entry.segment), whole.size, layout.memory);
  auto job = query.job_for(whole);
  job.slot = no_slot;
  problem.finish(select, job);
}

CUB_EXT_DETAIL_END
