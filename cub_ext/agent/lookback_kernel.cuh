// The one kernel behind every scan, selection, partition, keyed call and set operation. See docs/design-lookback.md.
//
// A problem plugs in with these members:
//   aggregate                     What a stretch of items sums up to.
//   shape                         A `tile_shape`.
//   stage                         The memory that a tile works in.
//   size                          The number of items, as a `host_size` or the like.
//   combine(earlier, later)       Associative. Called only on aggregates of real items, and on the seed.
//   seed()                        What comes before the first item, as a `maybe<aggregate>`.
//   summarize(chunk, stage)       Loads the chunk. Returns what the lane must remember, with the aggregate of its
//                                 strip in the member `total` unless the strip is empty.
//   emit(chunk, stage, summary, sums, look_back)    Writes the chunk's results. Calls `look_back()` once for the
//                                 `prefixes`, after doing whatever needs only the chunk's own `sums`.
//   finish(total)                 Called once, with the seed and all items combined.
// Every thread of a tile calls `summarize` and `emit`. A problem that derives from `total_only` has no `emit`.
#pragma once

#include <cub_ext/agent/scanner.cuh>
#include <cub_ext/agent/tile_link.cuh>
#include <cub_ext/tile/chunk.cuh>

namespace cub_ext::detail {

/// The base of a problem that writes nothing but its total, so that only its last tile waits for a prefix.
struct total_only {};

template <class Problem>
struct lookback_layout {
  using aggregate = typename Problem::aggregate;
  static constexpr bool emits = !std::is_base_of_v<total_only, Problem>;
  static constexpr int warps = Problem::shape.warps;
  static constexpr int strip_items = Problem::shape.items;
  static constexpr int threads = warps * warp_threads;
  static constexpr int tile_items = threads * strip_items;

  /// Tiles that wait need the scanner's rounds short. Those that do not can outrun it, unless its rounds are wide.
  static constexpr int scanner_turns = emits || sizeof(aggregate) > 32 ? 1 : 2;

  struct tile_memory {
    typename Problem::stage stage;
    tile_link<aggregate, warps> link;
    std::uint64_t load_barriers[warps];
  };

  union memory {
    tile_memory tile;
    scanner<aggregate, warps, scanner_turns> scanning;
  };

  static constexpr bool in_shared = fits_in_shared<memory>;
  static constexpr int shared_bytes = shared_bytes_for<memory>;
  static constexpr int resident_blocks = blocks_to_aim_for(Problem::shape, shared_bytes);

  /// An empty input has one tile too, which writes the count.
  static CUB_EXT_HOST_DEVICE std::int64_t tiles(std::int64_t size) {
    return larger<std::int64_t>(divide_up<std::int64_t>(size, tile_items), 1);
  }

  static CUB_EXT_DEVICE chunk<strip_items, in_shared> make_chunk(memory& own, std::int64_t tile, std::int64_t size) {
    const auto lane = static_cast<int>(threadIdx.x % warp_threads);
    const auto warp = static_cast<int>(threadIdx.x / warp_threads);
    return {{lane, own.tile.load_barriers + warp}, warp, tile, 0, size, 0};
  }
};

template <class Layout, class Problem>
CUB_EXT_DEVICE void run_scanner(Problem& problem, const tile_states<typename Problem::aggregate>& states,
                                typename Layout::memory& memory, std::int64_t size) {
  const auto last_tile = static_cast<unsigned>(Layout::tiles(size) - 1);
  memory.scanning.run(states, last_tile, Layout::emits, combiner(problem));
}

/// The whole block takes `chunk`'s tile from load to store.
template <class Layout, class Problem, class Chunk>
CUB_EXT_DEVICE void run_tile(Problem& problem, const tile_states<typename Problem::aggregate>& states,
                             typename Layout::tile_memory& shared, Chunk& chunk) {
  using aggregate = typename Problem::aggregate;
  const auto combine = combiner(problem);
  const int lane = chunk.lane();
  const std::int64_t tile = chunk.tile;
  const std::int64_t remaining = chunk.size - tile * Layout::tile_items;
  const int tile_count = static_cast<int>(smaller<std::int64_t>(remaining, Layout::tile_items));
  chunk.offset = tile * Layout::tile_items + chunk.warp * Chunk::capacity;
  chunk.count = clamp(tile_count - chunk.warp * Chunk::capacity, 0, int{Chunk::capacity});
  auto summary = problem.summarize(chunk, shared.stage);

  const int lanes = (chunk.count + Layout::strip_items - 1) / Layout::strip_items;
  uninitialized<aggregate> through_lane = summary.total;
  warp_scan_in_place(through_lane, combine, lane, lanes);
  if (lane == lanes - 1) shared.link.through_warp[chunk.warp] = through_lane;

  // Invariant: past this barrier the whole tile is staged, and a later tile gets its prefix only through this one's
  // aggregate. A call may therefore overwrite its own input up to the end of the tile that writes.
  __syncthreads();
  if (chunk.warp == 0) {
    const int warps = (tile_count + Chunk::capacity - 1) / Chunk::capacity;
    shared.link.send(problem, states, tile, warps, remaining <= Layout::tile_items, lane);
  }
  if constexpr (Layout::emits) {
    const chunk_sums<aggregate> sums{{shuffle_up(through_lane, 1), lane > 0 && lane < lanes},
                                     {shuffle(through_lane, lanes - 1), lanes > 0}};
    problem.emit(chunk, shared.stage, summary, sums, [&] {
      if (threadIdx.x == 0) shared.link.receive(problem, states, /*wants_prefix=*/true);
      __syncthreads();
      // Worked out again, since packing needs every register, and each one that spills costs about 1%.
      chunk.offset = std::int64_t{shared.link.tile} * Layout::tile_items + chunk.warp * Chunk::capacity;
      chunk.count = static_cast<int>(clamp<std::int64_t>(chunk.size - chunk.offset, 0, Chunk::capacity));
      maybe<aggregate> before = shared.link.before_tile;
      if (chunk.warp > 0 && chunk.count > 0) before.append(shared.link.through_warp[chunk.warp - 1].get(), combine);
      prefixes<aggregate> known{before, before};
      if (sums.before_strip.present) known.before_strip.append(sums.before_strip.get(), combine);
      return known;
    });
    chunk.finish_stores();
  } else if (threadIdx.x == 0) {
    shared.link.receive(problem, states, /*wants_prefix=*/false);
  }
}

/// A grid of one block is a single tile. In any other, block 0 is the scanner and block b has tile b - 1.
/// Unless the grid clears its states itself, the previous grid does, and tiles load while it runs.
template <class Problem, class Layout = lookback_layout<Problem>>
__global__ void __launch_bounds__(Layout::threads, Layout::resident_blocks)
    lookback_kernel(Problem problem, tile_states<typename Problem::aggregate> states, typename Layout::memory* spill) {
  const std::int64_t tile = gridDim.x == 1 ? 0 : std::int64_t{blockIdx.x} - 1;
  if (states.clears_itself || tile < 0) wait_for_previous_grid();
  const std::int64_t size = problem.size.get();
  if (tile > 0 && tile * Layout::tile_items >= size) return;
  release_next_grid();
  auto& memory = block_memory(spill);
  if (tile < 0) return run_scanner<Layout>(problem, states, memory, size);
  auto chunk = Layout::make_chunk(memory, tile, size);
  run_tile<Layout>(problem, states, memory.tile, chunk);
}

}  // namespace cub_ext::detail
