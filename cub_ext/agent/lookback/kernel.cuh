// The one kernel behind every scan, selection, partition, keyed call and set operation. See docs/design-lookback.md.
#pragma once

#include <cub_ext/agent/lookback/contract.cuh>
#include <cub_ext/agent/lookback/scanner.cuh>
#include <cub_ext/agent/lookback/scanner_client.cuh>
#include <cub_ext/agent/lookback/size_snapshot.cuh>
#include <cub_ext/agent/lookback/tile_length.cuh>
#include <cub_ext/agent/lookback/tile_states.cuh>
#include <cub_ext/tile/ranks.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Problem>
struct lookback_layout {
  static_assert(holds<lookback_contract<Problem>>);
  static_assert(holds<writing_contract<Problem>>);

  using aggregate = typename Problem::aggregate;
  static constexpr int warps = Problem::shape.warps;
  static constexpr int items_per_lane = Problem::shape.items;
  static constexpr int threads = Problem::shape.threads();
  using whole_length = whole_tiles<warps, items_per_lane>;
  using length = std::conditional_t<has_short_tiles<Problem>, short_tiles<warps, items_per_lane>, whole_length>;

  struct memory {
    scanner_client<aggregate, warps> client;
    std::uint64_t load_barriers[warps];
    std::int64_t broadcast;
    scanner<aggregate, warps> scanning;
    alignas(128) alignas(typename Problem::stage) typename Problem::stage stage;
  };

  static constexpr bool in_shared = fits_in_shared<memory>;
  static constexpr int shared_bytes = shared_bytes_for<memory>;
  static constexpr int resident_blocks = Problem::shape.resident.blocks_of(shared_bytes);

  static CUB_EXT_DEVICE warp_tile<items_per_lane, in_shared> make_warp_tile(memory& own, std::int64_t tile,
                                                                            std::int64_t size, store_method stores) {
    const int lane = lane_rank();
    const auto warp = static_cast<int>(threadIdx.x / warp_threads);
    return {{lane, own.load_barriers + warp, stores}, warp, tile, 0, size, 0};
  }
};

/// The whole block takes `warp`'s tile from its load to the start of its stores. Tile -1 only scans.
///
/// The scanner's code stands here once, between a tile's two halves, for whichever block has that work.
template <class Layout, class Problem, class Length, class States, class Warp>
CUB_EXT_DEVICE void run_tile(Problem& problem, const Length& length, const States& states,
                             typename Layout::memory& shared, Warp& warp) {
  using aggregate = typename Problem::aggregate;
  const auto combine = detail::combiner(problem);
  const int warp_items = length.warp_items();
  const int tile_items = length.tile_items();
  auto& client = shared.client;
  typename preparation_contract<Problem>::prepared prepared{};
  maybe<aggregate> before_lane{};

  if (warp.tile < 0) {
    if (threadIdx.x == 0) client.start_as_scanner();
  } else {
    const int lane = warp.rank;
    const std::int64_t remaining = warp.size - warp.tile * tile_items;
    const int tile_count = static_cast<int>(smaller<std::int64_t>(remaining, tile_items));
    warp.offset = warp.tile * tile_items + warp.index * warp_items;
    warp.count = clamp(tile_count - warp.index * warp_items, 0, warp_items);
    auto summary = problem.summarize(warp, shared.stage);

    const int lanes = (warp.count + Layout::items_per_lane - 1) / Layout::items_per_lane;
    uninitialized<aggregate> through_lane = summary.total;
    detail::warp_scan_in_place(through_lane, combine, lane, lanes);
    if (lane == lanes - 1) client.through_warp[warp.index] = through_lane;

    // Invariant: past this barrier the whole tile is staged, and a later tile gets its prefix only through this one's
    // aggregate. A call may therefore overwrite its own input up to the end of the tile that writes.
    __syncthreads();
    if (warp.index == 0) {
      const int warps = (tile_count + warp_items - 1) / warp_items;
      client.send(problem, states, warp.tile, warps, remaining <= tile_items, lane);
    }
    const warp_sums<aggregate> sums{{detail::shuffle_up(through_lane, 1), lane > 0 && lane < lanes},
                                    {detail::shuffle(through_lane, lanes - 1), lanes > 0}};
    if constexpr (prepares<Problem>) {
      prepared = problem.prepare(warp, shared.stage, summary, sums);
    } else {
      prepared = summary;
    }
    before_lane = sums.before_lane;
    if (threadIdx.x == 0) client.receive(states);
  }
  __syncthreads();

  // Worked out again, since packing needs every register, and each one that spills costs about 1%.
  const unsigned thread = thread_index_afresh();
  warp.rank = static_cast<int>(thread % warp_threads);
  warp.index = static_cast<int>(thread / warp_threads);

  if (client.takes_over) {
    const auto last_tile = static_cast<unsigned>(length.tiles(warp.size) - 1);
    shared.scanning.run(states, thread, client.tile, client.before_tile, last_tile, combine);
    __syncthreads();
    if (client.tile < 0) return;
  }

  if (threadIdx.x == 0 && client.is_last) problem.finish(client.through_tile(problem), warp.size);
  warp.offset = std::int64_t{client.tile} * tile_items + warp.index * warp_items;
  warp.count = static_cast<int>(clamp<std::int64_t>(warp.size - warp.offset, 0, warp_items));
  maybe<aggregate> before = client.before_tile;
  if (warp.index > 0 && warp.count > 0) before.append(client.through_warp[warp.index - 1].get(), combine);
  prefixes<aggregate> known{before, before};
  if (before_lane.present) known.before_lane.append(before_lane.get(), combine);
  problem.write(warp, shared.stage, prepared, known);
}

/// A grid of one block is a single tile. In any other, block 0 is the first scanner and block b has tile b - 1.
template <class Problem, class Layout = lookback_layout<Problem>>
__global__ void CUB_EXT_PADDED_BOUNDS(Layout::threads, Layout::resident_blocks)
    lookback_kernel(Problem problem, typename Layout::length length, tile_states<typename Problem::aggregate> states,
                    size_snapshot<decltype(Problem::size)> snapshot, typename Layout::memory* spill,
                    store_method stores) {
  const std::int64_t tile = gridDim.x == 1 ? 0 : std::int64_t{blockIdx.x} - 1;
  if (threadIdx.x >= Layout::threads) return;
  wait_for_previous_grid();
  auto& memory = detail::block_memory(spill);
  const std::int64_t size = snapshot.get(problem.size, memory.broadcast, Layout::threads, states.tag);
  if (tile > 0 && tile * length.tile_items() >= size) return;
  auto warp = Layout::make_warp_tile(memory, tile, size, stores);
  detail::run_tile<Layout>(problem, length, states, memory, warp);
  warp.finish_stores();
}

CUB_EXT_DETAIL_END
