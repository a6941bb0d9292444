// The stable pass, in which blocks scatter tiles into buckets. See docs/design-sort.md.
#pragma once

#include <cub_ext/agent/bucket/items.cuh>

CUB_EXT_DETAIL_BEGIN

struct scatter_memory {
  /// For each label, its bucket's position in the output, less its place in the ordered tile.
  std::int64_t shifts[most_buckets];

  warp_words<unsigned> tile_sums;
  warp_words<unsigned long long> segment_sums;
  scatter_tile tiles[3];
};

template <class Items>
struct scatter_layout {
  static constexpr int threads = Items::budget.threads;
  static constexpr int warps = threads / warp_threads;

  scatter_memory* shared;
  unsigned* counters;  ///< For each warp and label.
  unsigned* handles;   ///< In order, after one that precedes all.
  typename Items::stage stage;

  CUB_EXT_HOST_DEVICE scatter_layout(shared_carver& carver, int items)
      : shared(carver.take<scatter_memory>(1)),
        counters(carver.take<unsigned>(warps * most_buckets)),
        handles(carver.take<unsigned>(places_for(items) + 1)),
        stage(carver, places_for(items)) {}

  /// A tile's last warp also puts its padding.
  static CUB_EXT_HOST_DEVICE int places_for(int items) {
    const bool has_whole_batches = items / threads % row_batch == row_batch - 1;
    return has_whole_batches ? items : items + (row_batch - 1) * warp_threads;
  }
};

/// A thread's places in a tile, and how many rows its warp works on.
struct warp_rows : thread_rows {
  int padded_rows;
};

template <class Items>
CUB_EXT_DEVICE warp_rows rows_of(const scatter_tile& tile) {
  constexpr unsigned threads = Items::budget.threads;
  const thread_rows own(tile.count, static_cast<int>((tile.count + threads - 1) / threads) | (row_batch - 1));
  return {own, own.in_warp() == 0 ? 0 : (own.in_warp() + warp_threads - 1) / warp_threads | (row_batch - 1)};
}

/// Puts a warp's items where its `counters` say. Rows keep their order. So do the lanes of a row wherever shared memory
/// serves their atomics in order, which no GPU promises; `store_tile` finds out.
///
/// Where rows have few buckets, lanes match with their peers instead, which is quicker there, and sure.
///
/// Each row's registers then take a row of the `next` tile. Many loads at once would hold up everything behind them.
template <class Items>
CUB_EXT_DEVICE void order_and_load(Items& items, warp_rows own, const scatter_tile& next, unsigned* counters,
                                   unsigned* handles) {
  const unsigned earlier_lanes = (1U << lane_rank()) - 1;
  const warp_rows coming = detail::rows_of<Items>(next);
  const auto load = items.start_loads(next, coming);
  int equal_neighbours = 0;
  items.forget_buckets();
#pragma unroll
  for (int row = 0; row < row_batch - 1; ++row)
    equal_neighbours += __popc(
        __ballot_sync(all_lanes, items.label_of_row(row) == __shfl_up_sync(all_lanes, items.label_of_row(row), 1)) >>
        1);
  // Padding must come last, and no check would see it.
  const int first_matched_row = equal_neighbours >= least_equal_neighbours ? 0 : own.in_warp() / warp_threads;
  detail::for_each_batch<Items::budget.rows>(larger(own.padded_rows, coming.padded_rows), [&](int first, int last) {
    unsigned places[row_batch] = {};
    const auto for_each_step = [&](auto body) {
#pragma unroll
      for (int step = 0; step < row_batch; ++step) {
        if (first + step < last) body(first + step, places[step]);
      }
    };
    if (last <= own.padded_rows) {
      if (last <= first_matched_row) {
        for_each_step([&](int row, unsigned& place) {
          place = atomicAdd(counters + items.label_of_row(row), 1U);
          __syncwarp();
        });
      } else {
        for_each_step([&](int row, unsigned& place) {
          const unsigned label = items.label_of_row(row);
          place = counters[label] + __popc(__match_any_sync(all_lanes, label) & earlier_lanes);
          __syncwarp();
          atomicAdd(counters + label, 1U);
          __syncwarp();
        });
      }
      for_each_step([&](int row, unsigned place) { handles[place] = items.put(row, own, place); });
    }
    for_each_step([&](int row, unsigned /*place*/) {
      if (coming.has(row)) load(row);
    });
  });
}

/// Returns whether this thread saw a handle out of order.
///
/// L2 is slow to take a sector in two parts. So rows overlap, and each writes the sectors that start in its first
/// lanes.
template <class Items>
CUB_EXT_DEVICE bool store_tile(const Items& items, const scatter_tile& tile, const std::int64_t* shifts,
                               const unsigned* handles) {
  constexpr int overlap = clamp(sector_bytes / access_width(Items::narrowest_bytes), 1, 8) - 1;
  constexpr int pitch = warp_threads - overlap;
  constexpr int stride = scatter_layout<Items>::warps * pitch;
  static_assert(stride % (overlap + 1) == 0);
  const int first = warp_rank() * pitch + lane_rank() - overlap;
  const unsigned lane = lane_rank();
  int remaining = tile.count - first;
  auto writer = items.writer_at(tile.begin, first);
  handles += first;
  bool is_disordered = false;
  const auto store = [&](auto rows, bool exist) {
    constexpr int size = decltype(rows)::value;
    if (exist) {
      unsigned found[size];
      std::int64_t shift[size];
#pragma unroll
      for (int row = 0; row < size; ++row) {
        found[row] = handles[row * stride];
        is_disordered |= handles[row * stride - 1] > (found[row] | items.unordered_bits);
        shift[row] = shifts[Items::label_of_handle(found[row])];
      }
#pragma unroll
      for (int row = 0; row < size; ++row) {
        if (overlap == 0 || lane - ((static_cast<unsigned>(shift[row]) + first) & overlap) < pitch)
          writer.write(row * stride, found[row], shift[row]);
      }
    }
    writer.advance(size * stride);
    handles += size * stride;
    remaining -= size * stride;
  };
  store(std::integral_constant<int, 1>{}, first >= 0 && remaining > 0);
#pragma unroll 1
  while (remaining > (store_batch - 1) * stride + warp_threads - 1 - lane_rank())
    store(std::integral_constant<int, store_batch>{}, true);
#pragma unroll 1
  while (remaining > 0) store(std::integral_constant<int, 1>{}, true);  // NOLINT(*-infinite-loop): it counts down.
  return is_disordered;
}

/// Stores a tile again whose atomics were served out of order. Only the lanes of one row can have changed places, so a
/// handle is less than a warp from where it belongs.
template <class Items>
CUB_EXT_DEVICE void store_tile_mended(const Items& items, const scatter_tile& tile, const std::int64_t* shifts,
                                      const unsigned* handles) {
#pragma unroll 1
  for (int place = thread_rank(); place < tile.count; place += block_threads()) {
    const unsigned own = handles[place] | items.unordered_bits;
    int mended = larger(place - warp_threads + 1, 0);
#pragma unroll 1
    for (int other = mended; other < smaller(place + warp_threads, tile.count); ++other) {
      const unsigned theirs = handles[other] | items.unordered_bits;
      mended += theirs < own || (theirs == own && other < place) ? 1 : 0;
    }
    items.writer_at(tile.begin, place).write(0, handles[place], shifts[Items::label_of_handle(own)] + mended - place);
  }
}

/// What the thread of a label knows of its bucket's items in a tile.
struct bucket_run {
  unsigned count, place;
  std::int64_t start;  ///< Of the whole bucket, in the output.
};

/// Publishes the tile's counts, and turns each warp's counters into its first places. It has a barrier inside.
///
/// A thread has the label of its own rank, but brings the `segment_total` of the bucket of that rank.
template <class Items>
CUB_EXT_DEVICE bucket_run scan_counters(const scatter_layout<Items>& layout, const scatter_tile& tile,
                                        const bucket_lookback& lookback, unsigned long long segment_total) {
  constexpr int warps = scatter_layout<Items>::warps;
  scatter_memory& shared = *layout.shared;
  const int label = thread_rank();
  bucket_run run{};
  if (label < most_buckets) {
    const auto bucket = static_cast<int>(detail::label_of<Items>(label));
#pragma unroll
    for (int warp = 0; warp < warps; ++warp) run.count += layout.counters[warp * most_buckets + label];
    if (bucket < tile.buckets) lookback.publish(tile, bucket, run.count);
    run.place = shared.tile_sums.give_sum(run.count);
    const auto in_warp = static_cast<std::int64_t>(shared.segment_sums.give_sum(segment_total));
    run.start = tile.segment_begin + (Items::scrambles ? detail::shuffle_xor(in_warp, bucket ^ label) : in_warp);
  }
  __syncthreads();
  if (label >= most_buckets) return run;
  run.place += shared.tile_sums.take_sum(warp_rank());
#pragma unroll
  for (int warp = 0; warp < most_buckets / warp_threads - 1; ++warp)
    run.start += warp < warp_rank() ? static_cast<std::int64_t>(shared.segment_sums.words[warp]) : 0;
  unsigned next = run.place;
#pragma unroll
  for (int warp = 0; warp < warps; ++warp) {
    const unsigned count = layout.counters[warp * most_buckets + label];
    layout.counters[warp * most_buckets + label] = next;
    next += count;
  }
  return run;
}

/// A warp counts the buckets of the items that it holds, in `counters` of its own.
template <class Items>
CUB_EXT_DEVICE void count_buckets(Items& items, const scatter_tile& tile, warp_rows own, unsigned* counters) {
  const int rows = own.padded_rows;
  items.find_buckets(tile, own, rows);
  __syncwarp();
#pragma unroll
  for (int first = 0; first < most_buckets; first += 4 * warp_threads)
    *reinterpret_cast<uninitialized<word_pair>*>(counters + first + 4 * lane_rank()) = {};
  __syncwarp();
  detail::for_each_row<Items::budget.rows>(rows, [&](int row) { atomicAdd(counters + items.label_of_row(row), 1U); });
  const int padding = rows * warp_threads - own.in_warp();
  if (padding > 0 && lane_rank() == 0) atomicAdd(counters + Items::padding_label, 0U - padding);
}

/// The grid scatters `lookback.tiles` tiles, of which `tile_at(number)` describes any.
///
/// In each turn a block orders the tile that it counted in the turn before, loads and counts a new tile, and stores the
/// ordered one. So it publishes a tile's counts a whole turn before it looks back for that tile, and seldom waits.
///
/// Invariant: blocks draw tiles from the counter `ticket`, which starts at zero, so every lower tile belongs to a block
/// that is running. One resident block is therefore enough. A grid with a block for each tile needs no counter, as long
/// as blocks start in order.
template <class Items, class TileAt>
CUB_EXT_DEVICE void scatter_tiles(Items& items, const scatter_layout<Items>& layout, bucket_lookback lookback,
                                  unsigned* ticket, TileAt tile_at) {
  static_assert(holds<items_contract<Items>>);
  constexpr int threads = scatter_layout<Items>::threads;
  scatter_memory& shared = *layout.shared;
  const bool draws_tickets = static_cast<unsigned>(lookback.tiles) > gridDim.x;
  const auto draw = [&](scatter_tile& tile, unsigned otherwise) {
    const unsigned number = draws_tickets ? atomicAdd(ticket, 1U) : otherwise;
    tile = number < static_cast<unsigned>(lookback.tiles) ? tile_at(static_cast<int>(number)) : scatter_tile{};
  };
  const int label = thread_rank();
  const auto bucket = static_cast<int>(detail::label_of<Items>(label));
  const bool is_drawer = thread_rank() == threads - 1;
  auto* const counters = static_cast<unsigned*>(
      detail::at_shared_address(detail::opaque(detail::shared_address(layout.counters + warp_rank() * most_buckets))));
  unsigned* const handles = layout.handles + 1;
  if (is_drawer) draw(shared.tiles[0], blockIdx.x);
  if (thread_rank() == 0) {
    shared.tiles[2] = {};
    handles[-1] = 0;
  }
  __syncthreads();

  bucket_run run{};
  for (int turn = 0;; turn = turn == 2 ? 0 : turn + 1) {
    const scatter_tile& ordered = shared.tiles[turn == 0 ? 2 : turn - 1];
    const scatter_tile& tile = shared.tiles[turn];
    scatter_tile& next = shared.tiles[turn == 2 ? 0 : turn + 1];
    const int count = tile.count;
    detail::order_and_load(items, detail::rows_of<Items>(ordered), tile, counters, handles);
    const warp_rows own = detail::rows_of<Items>(tile);
    const unsigned long long segment_total = thread_rank() < tile.buckets ? tile.totals[thread_rank()] : 0;
    if (is_drawer && count > 0) draw(next, UINT_MAX);
    // A barrier must lie between this and the next ordering. Lanes that poll may stay apart until one, and their
    // atomics would then be served out of order.
    if (bucket < ordered.buckets)
      shared.shifts[label] = lookback.position(ordered, bucket, run.count, run.start) - run.place;

    detail::count_buckets(items, tile, own, counters);
    __syncthreads();
    if (count > 0) run = detail::scan_counters(layout, tile, lookback, segment_total);

    const bool is_disordered = detail::store_tile(items, ordered, shared.shifts, handles);
    if (is_drawer && count > 0 && next.count > 0) items.prefetch(next);
    if (__syncthreads_count(is_disordered) > 0) {
      detail::store_tile_mended(items, ordered, shared.shifts, handles);
      __syncthreads();
    }
    if (count == 0) return;
  }
}

CUB_EXT_DETAIL_END
