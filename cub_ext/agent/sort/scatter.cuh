// One stable pass that scatters tiles into buckets, for digits and for splitters alike. See docs/design-sort.md.
#pragma once

#include <cub_ext/agent/sort/scatter_items.cuh>

CUB_EXT_DETAIL_BEGIN

struct scatter_memory {
  std::int64_t bases[most_buckets];  ///< A bucket's position in the output, less its place in the ordered tile.
  warp_words<unsigned> tile_sums;
  warp_words<unsigned long long> segment_sums;
  scatter_tile tiles[3];
};

template <class Items>
struct scatter_layout {
  static constexpr int threads = Items::budget.threads;
  static constexpr int warps = threads / warp_threads;

  scatter_memory* shared;
  unsigned* counters;  ///< For each warp and bucket.
  unsigned* handles;   ///< In order, after one that precedes all.
  typename Items::stage stage;

  CUB_EXT_HOST_DEVICE scatter_layout(shared_carver& carver, int items)
      : shared(carver.take<scatter_memory>(1)),
        counters(carver.take<unsigned>(warps * most_buckets)),
        handles(carver.take<unsigned>(items + 1)),
        stage(carver, items) {}
};

/// Atomics on one counter queue, and may be served in any order. So votes rank two buckets of each row: these, or if
/// they are -1, the first two that the row has.
struct voted_buckets {
  int first, second;

  /// Takes a row's places from the `counters`. A bucket that had a vote needs one atomic for all its lanes.
  CUB_EXT_DEVICE unsigned take_place(unsigned bucket, unsigned* counters) const {
    const unsigned leading = __shfl_sync(all_lanes, bucket, 0);
    const bool is_first = bucket == (first >= 0 ? first : leading);
    const unsigned firsts = __ballot_sync(all_lanes, is_first);
    const unsigned other = __shfl_sync(all_lanes, bucket, 31 - __clz(static_cast<int>(~firsts | 1)));
    const bool is_second = bucket == (second >= 0 ? second : other);
    const unsigned seconds = __ballot_sync(all_lanes, is_second);
    const unsigned own = 1U << lane_rank();
    const unsigned peers = is_first ? firsts : is_second ? seconds : own;
    const int last = 31 - __clz(static_cast<int>(peers));
    const unsigned before = __popc(peers & (own - 1));
    unsigned place = 0;
    if (last == lane_rank()) place = atomicAdd(counters + bucket, before + 1);
    return __shfl_sync(all_lanes, place, last) + before;
  }
};

/// Puts a warp's items where `take_place` says. Rows keep their order. So do the lanes of a row wherever shared memory
/// serves their atomics in order, which no GPU promises; `store_tile` finds out.
template <class Items, class TakePlace>
CUB_EXT_DEVICE void order_items(Items& items, thread_rows own, int rows, unsigned* handles, TakePlace take_place) {
  detail::for_each_batch<Items::most_rows>(rows, [&](int first, int last) {
    unsigned places[row_batch] = {};
#pragma unroll
    for (int step = 0; step < row_batch; ++step) {
      if (first + step >= last) break;
      places[step] = take_place(items.bucket_of_row(first + step));
      __syncwarp();
    }
#pragma unroll
    for (int step = 0; step < row_batch; ++step) {
      if (first + step < last) handles[places[step]] = items.put(first + step, own, places[step]);
    }
  });
}

/// Returns whether this thread saw a handle out of order.
///
/// L2 is slow to take a sector in two parts. So rows overlap, and each writes the sectors that start in its first
/// lanes.
template <class Items>
CUB_EXT_DEVICE bool store_tile(const Items& items, const scatter_tile& tile, const scatter_memory& shared,
                               const unsigned* handles) {
  constexpr int overlap = clamp(SECTOR / access_width(Items::narrowest_bytes), 1, 8) - 1;
  constexpr int pitch = warp_threads - overlap;
  constexpr int stride = scatter_layout<Items>::warps * pitch;
  const std::int64_t begin = tile.begin;
  const int count = tile.count;
  const int lane = lane_rank();
  const int first = warp_rank() * pitch + lane - overlap;
  unsigned disorder = 0;
  const auto store = [&](auto batch, int from) {
    constexpr int size = decltype(batch)::value;
    unsigned found[size];
    std::int64_t positions[size];
#pragma unroll
    for (int step = 0; step < size; ++step) {
      const int place = from + step * stride;
      found[step] = handles[place];
      disorder |= items.rank(handles[place - 1]) > items.rank(found[step]) ? 1 : 0;
      positions[step] = shared.bases[items.bucket(found[step])] + static_cast<unsigned>(place);
    }
#pragma unroll
    for (int step = 0; step < size; ++step) {
      if (lane - (static_cast<unsigned>(positions[step]) & overlap) < pitch)
        items.write(begin, from + step * stride, found[step], positions[step]);
    }
  };
  int place = first;
  if (place >= 0 && place < count) store(std::integral_constant<int, 1>{}, place);
  place += stride;
  const int last_lane = warp_threads - 1 - lane;
#pragma unroll 1
  for (; place + last_lane + (row_batch - 1) * stride < count; place += row_batch * stride)
    store(std::integral_constant<int, row_batch>{}, place);
#pragma unroll 1
  for (; place < count; place += stride) store(std::integral_constant<int, 1>{}, place);
  return disorder != 0;
}

/// Stores a tile again whose atomics were served out of order. Only the lanes of one row can have changed places, so a
/// handle is less than a warp from where it belongs.
template <class Items>
CUB_EXT_DEVICE void store_tile_mended(const Items& items, const scatter_tile& tile, const scatter_memory& shared,
                                      const unsigned* handles) {
#pragma unroll 1
  for (int place = thread_rank(); place < tile.count; place += block_threads()) {
    const unsigned handle = handles[place];
    int mended = larger(place - warp_threads + 1, 0);
#pragma unroll 1
    for (int other = mended; other < smaller(place + warp_threads, tile.count); ++other) {
      const unsigned rank = items.rank(handles[other]);
      mended += rank < items.rank(handle) || (rank == items.rank(handle) && other < place) ? 1 : 0;
    }
    items.write(tile.begin, place, handle, shared.bases[items.bucket(handle)] + mended);
  }
}

/// What the thread of a bucket knows of its items in a tile.
struct bucket_run {
  unsigned count, place;
  std::int64_t start;  ///< Of the whole bucket, in the output.
};

/// Publishes the tile's counts, and turns each warp's counters into its first places. It has a barrier inside.
template <class Items>
CUB_EXT_DEVICE bucket_run scan_counters(const scatter_layout<Items>& layout, const scatter_tile& tile,
                                        const bucket_lookback& lookback, unsigned long long segment_total) {
  constexpr int warps = scatter_layout<Items>::warps;
  scatter_memory& shared = *layout.shared;
  const int bucket = thread_rank();
  bucket_run run{};
  if (bucket < most_buckets) {
#pragma unroll
    for (int warp = 0; warp < warps; ++warp) run.count += layout.counters[warp * most_buckets + bucket];
    if (bucket < tile.buckets) lookback.publish(tile, bucket, run.count);
    run.place = shared.tile_sums.give_sum(run.count);
    run.start = tile.segment_begin + static_cast<std::int64_t>(shared.segment_sums.give_sum(segment_total));
  }
  __syncthreads();
  if (bucket >= most_buckets) return run;
  run.place += shared.tile_sums.take_sum(warp_rank());
#pragma unroll
  for (int warp = 0; warp < most_buckets / warp_threads - 1; ++warp)
    run.start += warp < warp_rank() ? static_cast<std::int64_t>(shared.segment_sums.words[warp]) : 0;
  unsigned next = run.place;
#pragma unroll
  for (int warp = 0; warp < warps; ++warp) {
    const unsigned count = layout.counters[warp * most_buckets + bucket];
    layout.counters[warp * most_buckets + bucket] = next;
    next += count;
  }
  return run;
}

/// The grid scatters `lookback.tiles` tiles, of which `tile_at` describes any. Blocks draw them from the counter
/// `ticket`, so a tile waits only for tiles that a running block has. A grid with a block for each needs no counter.
///
/// A block publishes a tile's counts before it stores the tile before, and looks back only afterwards, so it seldom
/// waits.
template <class Items, class TileAt>
CUB_EXT_DEVICE void scatter_tiles(Items& items, const scatter_layout<Items>& layout, bucket_lookback lookback,
                                  unsigned* ticket, TileAt tile_at, int prefetches) {
  constexpr int threads = scatter_layout<Items>::threads;
  scatter_memory& shared = *layout.shared;
  const bool draws_tickets = static_cast<unsigned>(lookback.tiles) > gridDim.x;
  const auto draw = [&](scatter_tile& tile, unsigned otherwise) {
    const unsigned number = draws_tickets ? atomicAdd(ticket, 1U) : otherwise;
    tile = number < static_cast<unsigned>(lookback.tiles) ? tile_at(static_cast<int>(number)) : scatter_tile{};
  };
  const int bucket = thread_rank();
  const bool is_drawer = bucket == threads - 1;
  unsigned* const counters = layout.counters + detail::opaque(warp_rank() * most_buckets);
  unsigned* const handles = layout.handles + 1;
  if (is_drawer) draw(shared.tiles[0], blockIdx.x);
  if (bucket == 0) {
    shared.tiles[2] = {};
    handles[-1] = items.least_handle();
  }
  __syncthreads();

  bucket_run run{};
  for (int turn = 0;; turn = turn == 2 ? 0 : turn + 1) {
    const scatter_tile& ordered = shared.tiles[turn == 0 ? 2 : turn - 1];
    const scatter_tile& tile = shared.tiles[turn];
    scatter_tile& next = shared.tiles[turn == 2 ? 0 : turn + 1];
    const int count = tile.count;
    const thread_rows own(count, static_cast<int>((count + threads - 1U) / threads) | (row_batch - 1));
    const int rows = own.in_warp() == 0 ? 0 : (own.in_warp() + warp_threads - 1) / warp_threads | (row_batch - 1);
    const unsigned long long segment_total = bucket < tile.buckets ? tile.totals[bucket] : 0;
    items.start_loads(tile, own);
    if (is_drawer && count > 0) draw(next, UINT_MAX);
    if (bucket < ordered.buckets) {
      // Segments that overlap overwrite each other's items, and must not lead outside.
      const std::int64_t position = lookback.position(ordered, bucket, run.count, run.start);
      shared.bases[bucket] = smaller(position, ordered.segment_end - run.count) - run.place;
    }

    const int forced = items.find_buckets(tile, own, rows);
    __syncwarp();
#pragma unroll
    for (int first = 0; first < most_buckets; first += 4 * warp_threads)
      *reinterpret_cast<uninitialized<word_pair>*>(counters + first + 4 * lane_rank()) = {};
    __syncwarp();
    detail::for_each_row<Items::most_rows>(rows, [&](int row) { atomicAdd(counters + items.bucket_of_row(row), 1U); });
    const int padding = rows * warp_threads - own.in_warp();
    if (padding > 0 && lane_rank() == 0) atomicAdd(counters + most_buckets - 1, 0U - padding);
    __syncthreads();
    if (count > 0) run = detail::scan_counters(layout, tile, lookback, segment_total);

    if (__syncthreads_count(detail::store_tile(items, ordered, shared, handles)) > 0) {
      detail::store_tile_mended(items, ordered, shared, handles);
      __syncthreads();
    }
    if (count == 0) return;
    if (is_drawer && prefetches) items.problem.prefetch(items.from, next.begin, next.count);

    items.forget_buckets();
    const auto equal_neighbours = [&](int row) {
      return __popc(__ballot_sync(all_lanes,
                                  items.bucket_of_row(row) == __shfl_xor_sync(all_lanes, items.bucket_of_row(row), 1)));
    };
    if (equal_neighbours(0) + equal_neighbours(2) >= 2 * least_equal_neighbours || forced >= 0 || padding > 0) {
      const voted_buckets voted{forced, padding > 0 ? most_buckets - 1 : -1};
      detail::order_items(items, own, rows, handles, [&](unsigned found) { return voted.take_place(found, counters); });
    } else {
      detail::order_items(items, own, rows, handles, [&](unsigned found) { return atomicAdd(counters + found, 1U); });
    }
  }
}

CUB_EXT_DETAIL_END
