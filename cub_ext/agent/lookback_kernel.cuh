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
//   emit(chunk, stage, summary, prefixes)    Writes the chunk's results.
//   finish(total)                 Called once, with the seed and all items combined.
// Every thread of a tile calls `summarize` and `emit`. A problem that derives from `total_only` has no `emit`.
#pragma once

#include <cub_ext/agent/scanner.cuh>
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

  struct tile_memory {
    typename Problem::stage stage;
    uninitialized<aggregate> through_warp[warps];
    uninitialized<aggregate> before_tile;
    bool has_prefix;
    std::uint64_t load_barriers[warps];
  };

  union memory {
    tile_memory tile;
    scanner<aggregate, warps> scanning;
  };

  static constexpr bool in_shared = fits_in_shared<memory>;
  static constexpr int shared_bytes = shared_bytes_for<memory>;
  static constexpr int resident_blocks = blocks_to_aim_for(Problem::shape, shared_bytes);

  /// An empty input has one tile too, which writes the count.
  static CUB_EXT_HOST_DEVICE std::int64_t tiles(std::int64_t size) {
    return larger<std::int64_t>(divide_up<std::int64_t>(size, tile_items), 1);
  }
};

/// A grid of one block is a single tile. In any other, block 0 is the scanner and block b has tile b - 1.
/// With `clears_states` the grid is resident all at once; otherwise the previous grid clears the states.
template <class Problem, class Layout = lookback_layout<Problem>>
__global__ void __launch_bounds__(Layout::threads, Layout::resident_blocks)
    lookback_kernel(Problem problem, tile_states<typename Problem::aggregate> states, typename Layout::memory* spill,
                    bool clears_states) {
  using aggregate = typename Problem::aggregate;
  using chunk_type = chunk<Layout::strip_items, Layout::in_shared>;
  auto& memory = block_memory(spill);
  const auto combine = [&](const aggregate& earlier, const aggregate& later) {
    return problem.combine(earlier, later);
  };
  const int lane = static_cast<int>(threadIdx.x) % warp_threads;
  const int warp = static_cast<int>(threadIdx.x) / warp_threads;
  const std::int64_t size = problem.size.get();
  const std::int64_t tile = gridDim.x == 1 ? 0 : std::int64_t{blockIdx.x} - 1;
  const std::int64_t remaining = size - tile * Layout::tile_items;

  unsigned token = 0;
  if (clears_states) {
    if (tile >= 0 && threadIdx.x == 0) states.clear(tile);
    token = arrive_at_grid_barrier();
  }
  if (tile > 0 && remaining <= 0) return;
  if (tile < 0) {
    clears_states ? wait_at_grid_barrier(token) : wait_for_previous_grid();
    memory.scanning.run(states, Layout::tiles(size) - 1, combine);
    return;
  }

  auto& shared = memory.tile;
  const int tile_count = static_cast<int>(smaller<std::int64_t>(remaining, Layout::tile_items));
  const int chunk_start = warp * chunk_type::capacity;
  chunk_type chunk{
      {lane, shared.load_barriers + warp},     warp, tile,
      tile * Layout::tile_items + chunk_start, size, clamp(tile_count - chunk_start, 0, int{chunk_type::capacity})};
  auto summary = problem.summarize(chunk, shared.stage);

  const int lanes = (chunk.count + Layout::strip_items - 1) / Layout::strip_items;
  uninitialized<aggregate> through_lane;
  through_lane.set(warp_inclusive_scan(summary.total.get(), combine, lane, lanes));
  if (lane == lanes - 1) shared.through_warp[warp] = through_lane;

  // Invariant: past this barrier the whole tile is staged, and a later tile gets its prefix only through this one's
  // aggregate. A call may therefore overwrite its own input up to the end of the tile that writes.
  clears_states ? wait_at_grid_barrier(token) : __syncthreads();
  if (warp == 0) {
    const int warps = (tile_count + chunk_type::capacity - 1) / chunk_type::capacity;
    uninitialized<aggregate> sum;
    if (lane < warps) sum = shared.through_warp[lane];
    sum.set(warp_inclusive_scan<Layout::warps>(sum.get(), combine, lane, warps));
    if (lane < warps) shared.through_warp[lane] = sum;
    if (lane == larger(warps - 1, 0)) {
      const bool is_last = remaining <= Layout::tile_items;
      if (!clears_states) wait_for_previous_grid();
      if (tile > 0 && !is_last) states.publish_aggregate(tile, sum.get());
      if (tile > 0 && !is_last && !Layout::emits) return;
      maybe<aggregate> total = tile == 0 ? problem.seed() : states.wait_for_prefix(tile);
      shared.before_tile = total.value;
      shared.has_prefix = total.present;
      if ((tile == 0 || is_last) && warps > 0) total.append(sum.get(), combine);
      if (is_last) {
        problem.finish(total);
      } else if (tile == 0) {
        states.publish_aggregate(0, total.get());
      }
    }
  }

  if constexpr (Layout::emits) {
    __syncthreads();
    prefixes<aggregate> known{{shared.before_tile, shared.has_prefix},
                              {shuffle_up(through_lane, 1), lane > 0 && lane < lanes},
                              {shuffle(through_lane, lanes - 1), lanes > 0},
                              {}};
    if (warp > 0 && lanes > 0) known.before_chunk.append(shared.through_warp[warp - 1].get(), combine);
    known.before_strip = known.before_chunk;
    if (known.within_chunk.present) known.before_strip.append(known.within_chunk.get(), combine);
    problem.emit(chunk, shared.stage, summary, known);
    chunk.finish_stores();
  }
}

}  // namespace cub_ext::detail
