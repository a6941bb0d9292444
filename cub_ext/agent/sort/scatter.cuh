// One stable pass that scatters tiles into buckets, for digits and for splitters alike. See docs/design-sort.md.
#pragma once

#include <cub_ext/agent/sort/handles.cuh>

CUB_EXT_DETAIL_BEGIN

struct scatter_memory {
  std::int64_t bases[most_buckets];  ///< A bucket's position in the output, less its place in the ordered tile.
  int ends[most_buckets];
  warp_words<unsigned> tile_sums;
  warp_words<unsigned long long> segment_sums;
  scatter_tile tiles[2];
};

template <class Stage>
struct scatter_layout {
  scatter_memory* shared;
  unsigned* counters;  ///< For each warp and bucket.
  unsigned* ordered;
  Stage stage;

  CUB_EXT_HOST_DEVICE scatter_layout(shared_carver& carver, int threads, int items)
      : shared(carver.take<scatter_memory>(1)),
        counters(carver.take<unsigned>(threads / warp_threads * most_buckets)),
        ordered(carver.take<unsigned>(items)),
        stage(carver, items) {}
};

/// A warp's two fullest buckets, if they are so full that atomics on them would queue.
struct common_buckets {
  unsigned first, second;
  bool exist;

  /// `forced`, unless it is -1, is one of them whatever its count. So is the last bucket, if padding must end it.
  CUB_EXT_DEVICE common_buckets(const unsigned* counts, int rows, int forced, bool is_padded) {
    unsigned best = 0;
    unsigned runner_up = 0;
#pragma unroll
    for (int bucket = 0; bucket < most_buckets; bucket += warp_threads) {
      const unsigned entry = counts[bucket + lane_rank()] * most_buckets + bucket + lane_rank();
      runner_up = larger(runner_up, smaller(best, entry));
      best = larger(best, entry);
    }
    const unsigned greatest = detail::warp_greatest(best);
    first = is_padded ? most_buckets - 1 : greatest % most_buckets;
    second = forced >= 0 ? forced : detail::warp_greatest(best == greatest ? runner_up : best) % most_buckets;
    exist =
        is_padded || forced >= 0 || greatest / most_buckets * common_share > static_cast<unsigned>(rows * warp_threads);
  }
};

/// Puts a warp's handles where its `counters` say. Rows keep their order. So do the lanes of a row wherever shared
/// memory serves their atomics in order, which no GPU promises; `store_tile` finds out.
template <bool HasCommon, class Handles>
CUB_EXT_DEVICE void order_handles(const Handles& items, const unsigned (&handles)[most_scatter_rows], int rows,
                                  [[maybe_unused]] common_buckets common, unsigned* counters, unsigned* ordered) {
  [[maybe_unused]] const unsigned earlier_lanes = (1U << lane_rank()) - 1;
  [[maybe_unused]] unsigned next_first = HasCommon ? counters[common.first] : 0;
  [[maybe_unused]] unsigned next_second = HasCommon ? counters[common.second] : 0;
  detail::for_each_batch(rows, [&](int first, int last) {
    unsigned places[row_batch] = {};
#pragma unroll
    for (int step = 0; step < row_batch; ++step) {
      if (first + step >= last) break;
      const unsigned bucket = items.bucket(handles[first + step]);
      if constexpr (HasCommon) {
        const bool is_first = bucket == common.first;
        const unsigned firsts = __ballot_sync(all_lanes, is_first);
        const unsigned seconds = __ballot_sync(all_lanes, bucket == common.second);
        places[step] = (is_first ? next_first : next_second) + __popc((is_first ? firsts : seconds) & earlier_lanes);
        next_first += __popc(firsts);
        next_second += __popc(seconds);
        detail::count_in_shared_if(!is_first && bucket != common.second, counters + bucket, places[step]);
      } else {
        places[step] = atomicAdd(counters + bucket, 1U);
      }
      __syncwarp();
    }
#pragma unroll
    for (int step = 0; step < row_batch; ++step) {
      if (first + step < last) ordered[places[step]] = handles[first + step];
    }
  });
}

/// Returns whether this thread saw a handle out of order.
template <class Handles>
CUB_EXT_DEVICE bool store_tile(const Handles& items, const scatter_tile& tile, const scatter_memory& shared,
                               const unsigned* ordered, int mode) {
  const std::int64_t begin = tile.begin;
  const thread_rows own(tile.count);
  const int lane = lane_rank();
  bool is_disordered = false;
  if (mode == 0) {
#pragma unroll 4
    for (int place = own.first; place < own.end; place += warp_threads) {
      const unsigned handle = ordered[place];
      is_disordered |= items.rank(ordered[larger(place - 1, 0)]) > items.rank(handle);
      items.write(begin, handle, shared.bases[items.bucket(handle)] + place);
    }
  } else if (mode == 1) {
    const int end = smaller(own.first - lane + own.rows * warp_threads, tile.count);
    for (int row = own.first - lane; row < end;) {
      const int place = smaller(row + lane, end - 1);
      const unsigned handle = ordered[place];
      const std::int64_t position = shared.bases[items.bucket(handle)] + place;
      const int taken = warp_threads - ((__shfl_sync(all_lanes, static_cast<int>(position), 31) + 1) & 7);
      is_disordered |= items.rank(ordered[larger(place - 1, 0)]) > items.rank(handle);
      if (lane < taken && row + lane < end) items.write(begin, handle, position);
      row += taken;
    }
  } else {
#pragma unroll 4
    for (int bucket = warp_rank(); bucket < most_buckets; bucket += block_warps()) {
      const int low = bucket > 0 ? shared.ends[bucket - 1] : 0;
      const int high = shared.ends[bucket];
      const std::int64_t base = shared.bases[bucket];
#pragma unroll 1
      for (int place = low - ((static_cast<int>(base) + low) & 7) + lane; place < high; place += warp_threads) {
        if (place < low) continue;
        const unsigned handle = ordered[place];
        is_disordered |= items.rank(ordered[larger(place - 1, 0)]) > items.rank(handle);
        items.write(begin, handle, base + place);
      }
    }
  }
  return is_disordered;
}

/// Stores a tile again whose atomics were served out of order. Only the lanes of one row can have changed places, so a
/// handle is less than a warp from where it belongs.
template <class Handles>
CUB_EXT_DEVICE void store_tile_mended(const Handles& items, const scatter_tile& tile, const scatter_memory& shared,
                                      const unsigned* ordered) {
#pragma unroll 1
  for (int place = thread_rank(); place < tile.count; place += block_threads()) {
    const unsigned handle = ordered[place];
    int mended = larger(place - warp_threads + 1, 0);
#pragma unroll 1
    for (int other = mended; other < smaller(place + warp_threads, tile.count); ++other) {
      const unsigned rank = items.rank(ordered[other]);
      mended += rank < items.rank(handle) || (rank == items.rank(handle) && other < place) ? 1 : 0;
    }
    items.write(tile.begin, handle, shared.bases[items.bucket(handle)] + mended);
  }
}

/// The grid scatters `lookback.tiles` tiles, of which `tile_at` describes any. Blocks draw them from the counter
/// `ticket`, so a tile waits only for tiles that a running block has. A grid with a block for each needs no counter.
template <class Handles, class Stage, class TileAt>
CUB_EXT_DEVICE void scatter_tiles(Handles items, const scatter_layout<Stage>& layout, bucket_lookback lookback,
                                  unsigned* ticket, TileAt tile_at, int store_mode, int draw_mode) {
  scatter_memory& shared = *layout.shared;
  const bool draws_tickets = static_cast<unsigned>(lookback.tiles) > gridDim.x;
  const auto draw = [&](scatter_tile& tile, bool is_first, bool prefetches) {
    const auto number = static_cast<int>(draws_tickets ? atomicAdd(ticket, 1U) : is_first ? blockIdx.x : INT_MAX);
    tile.count = 0;
    if (number >= lookback.tiles) return;
    tile = tile_at(number);
    if (prefetches) items.problem.prefetch(items.from, tile.begin, tile.count);
  };
  const bool is_drawer = threadIdx.x == blockDim.x - 1;
  const int bucket = thread_rank();
  unsigned* const counters = layout.counters + warp_rank() * most_buckets;
  if (is_drawer) draw(shared.tiles[0], true, false);
  __syncthreads();

  for (int turn = 0; shared.tiles[turn].count > 0; turn ^= 1) {
    const scatter_tile& tile = shared.tiles[turn];
    const thread_rows own(tile.count, thread_rows(tile.count).rows | (row_batch - 1));
    const int rows = own.in_warp() == 0 ? 0 : divide_up(own.in_warp(), warp_threads) | (row_batch - 1);
    const unsigned long long segment_total = bucket < tile.buckets ? tile.totals[bucket] : 0;
    unsigned handles[most_scatter_rows] = {};
    const int forced = items.load(tile, own, rows, handles);
    if (draw_mode >= 2 && is_drawer && tile.number + draw_mode < lookback.tiles) {
      const scatter_tile ahead = tile_at(tile.number + draw_mode);
      items.problem.prefetch(items.from, ahead.begin, ahead.count);
    }
#pragma unroll
    for (int first = 0; first < most_buckets; first += 4 * warp_threads)
      *reinterpret_cast<uninitialized<word_pair>*>(counters + first + 4 * lane_rank()) = {};
    __syncwarp();
    detail::for_each_row(rows, [&](int row) {
      atomicAdd(counters + items.bucket(handles[row]), 1U);
      handles[row] = detail::opaque(handles[row]);  // Or the compiler would keep every bucket in a register too.
    });
    const int padding = rows * warp_threads - own.in_warp();
    if (padding > 0 && lane_rank() == 0) atomicAdd(counters + most_buckets - 1, 0U - padding);
    __syncwarp();
    const common_buckets common(counters, rows, forced, padding > 0);
    __syncthreads();

    unsigned count = 0;
    unsigned place = 0;
    if (bucket < most_buckets) {
#pragma unroll 8
      for (int warp = 0; warp < block_warps(); ++warp) count += layout.counters[warp * most_buckets + bucket];
      if (bucket < tile.buckets) lookback.publish(tile, bucket, count);
      place = shared.tile_sums.give_sum(count);
      shared.bases[bucket] = static_cast<std::int64_t>(shared.segment_sums.give_sum(segment_total));
    }
    __syncthreads();
    if (bucket < most_buckets) {
      place += shared.tile_sums.take_sum(warp_rank());
      shared.ends[bucket] = place + count;
      unsigned next = place;
#pragma unroll 1
      for (int first = 0; first < block_warps(); first += 8) {
        unsigned* const column = layout.counters + first * most_buckets + bucket;
        unsigned counts[8];
#pragma unroll
        for (int warp = 0; warp < 8; ++warp) counts[warp] = column[warp * most_buckets];
#pragma unroll
        for (int warp = 0; warp < 8; ++warp) {
          column[warp * most_buckets] = next;
          next += counts[warp];
        }
      }
    }
    __syncthreads();

    if (common.exist) {
      detail::order_handles<true>(items, handles, rows, common, counters, layout.ordered);
    } else {
      detail::order_handles<false>(items, handles, rows, common, counters, layout.ordered);
    }
    if (is_drawer && draw_mode == 0) draw(shared.tiles[turn ^ 1], false, true);
    if (bucket < tile.buckets) {
      std::int64_t start = tile.segment_begin + shared.bases[bucket];
      for (int warp = 0; warp < warp_rank(); ++warp) start += shared.segment_sums.words[warp];
      // Segments that overlap overwrite each other's items, and must not lead outside.
      shared.bases[bucket] = smaller(lookback.position(tile, bucket, count, start), tile.segment_end - count) - place;
    }
    finish_staging();
    __syncthreads();

    if (is_drawer && draw_mode == 1) draw(shared.tiles[turn ^ 1], false, true);
    const bool is_disordered = detail::store_tile(items, tile, shared, layout.ordered, store_mode);
    if (is_drawer && draw_mode >= 2) draw(shared.tiles[turn ^ 1], false, false);
    if (__syncthreads_count(is_disordered) > 0) {
      detail::store_tile_mended(items, tile, shared, layout.ordered);
      __syncthreads();
    }
  }
}

CUB_EXT_DETAIL_END
