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
//   prepare(chunk, stage, summary, sums)    Optional. Does what needs only the chunk's own `sums`, while its prefix is
//                                 on its way. Returns a `prepared`, which replaces the summary.
//   emit(chunk, stage, summary, prefixes)   Writes the chunk's results.
//   finish(total, size)           Called once, with the seed and all items combined.
// Every thread of a tile calls all but `finish`. A problem that derives from `total_only` has no `emit`.
#pragma once

#include <cub_ext/agent/scanner.cuh>
#include <cub_ext/agent/size_snapshot.cuh>
#include <cub_ext/agent/tile_link.cuh>
#include <cub_ext/agent/tile_states.cuh>
#include <cub_ext/tile/chunk.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

/// The base of a problem that writes nothing but its total, so that only its last tile waits for a prefix.
struct total_only {};

template <class Problem, class = void>
struct preparation {
  using type = typename Problem::summary;

  template <class... Anything>
  static CUB_EXT_DEVICE type run(const type& summary, const Anything&... /*anything*/) {
    return summary;
  }
};

template <class Problem>
struct preparation<Problem, std::void_t<typename Problem::prepared>> {
  using type = typename Problem::prepared;

  template <class Chunk, class Sums>
  static CUB_EXT_DEVICE type run(const typename Problem::summary& summary, Problem& problem, Chunk& chunk,
                                 typename Problem::stage& stage, const Sums& sums) {
    return problem.prepare(chunk, stage, summary, sums);
  }
};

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

  struct memory {
    typename Problem::stage stage;
    tile_link<aggregate, warps> link;
    std::uint64_t load_barriers[warps];
    std::int64_t broadcast;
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
    return {{lane, own.load_barriers + warp}, warp, tile, 0, size, 0};
  }
};

/// The whole block takes `chunk`'s tile from its load to the start of its stores. Tile -1 only scans.
///
/// The scanner's code stands here once, between a tile's two halves, for whichever block has that work.
template <class Layout, class Problem, class States, class Chunk>
CUB_EXT_DEVICE void run_tile(Problem& problem, const States& states, typename Layout::memory& shared, Chunk& chunk) {
  using aggregate = typename Problem::aggregate;
  const auto combine = combiner(problem);
  auto& link = shared.link;
  typename preparation<Problem>::type prepared{};
  maybe<aggregate> before_strip{};

  if (chunk.tile < 0) {
    if (threadIdx.x == 0) link.start_as_scanner();
  } else {
    const int lane = chunk.lane();
    const std::int64_t remaining = chunk.size - chunk.tile * Layout::tile_items;
    const int tile_count = static_cast<int>(smaller<std::int64_t>(remaining, Layout::tile_items));
    chunk.offset = chunk.tile * Layout::tile_items + chunk.warp * Chunk::capacity;
    chunk.count = clamp(tile_count - chunk.warp * Chunk::capacity, 0, int{Chunk::capacity});
    auto summary = problem.summarize(chunk, shared.stage);

    const int lanes = (chunk.count + Layout::strip_items - 1) / Layout::strip_items;
    uninitialized<aggregate> through_lane = summary.total;
    warp_scan_in_place(through_lane, combine, lane, lanes);
    if (lane == lanes - 1) link.through_warp[chunk.warp] = through_lane;

    // Invariant: past this barrier the whole tile is staged, and a later tile gets its prefix only through this one's
    // aggregate. A call may therefore overwrite its own input up to the end of the tile that writes.
    __syncthreads();
    if (chunk.warp == 0) {
      const int warps = (tile_count + Chunk::capacity - 1) / Chunk::capacity;
      link.send(problem, states, chunk.tile, warps, remaining <= Layout::tile_items, lane);
    }
    if constexpr (Layout::emits) {
      const chunk_sums<aggregate> sums{{shuffle_up(through_lane, 1), lane > 0 && lane < lanes},
                                       {shuffle(through_lane, lanes - 1), lanes > 0}};
      prepared = preparation<Problem>::run(summary, problem, chunk, shared.stage, sums);
      before_strip = sums.before_strip;
    }
    if (threadIdx.x == 0) link.receive(problem, states, Layout::emits);
  }
  __syncthreads();

  // Worked out again, since packing needs every register, and each one that spills costs about 1%.
  const unsigned thread = thread_index_afresh();
  chunk.rank = static_cast<int>(thread % warp_threads);
  chunk.warp = static_cast<int>(thread / warp_threads);

  if (link.takes_over) {
    const auto last_tile = static_cast<unsigned>(Layout::tiles(chunk.size) - 1);
    shared.scanning.run(states, thread, link.tile, last_tile, Layout::emits, combine);
    __syncthreads();
    if (link.tile < 0) return;
    if (threadIdx.x == 0) link.keep(states.peek_prefix(link.tile));
    __syncthreads();
  }

  if (threadIdx.x == 0 && link.is_last) problem.finish(link.through_tile(problem), chunk.size);
  if constexpr (Layout::emits) {
    chunk.offset = std::int64_t{link.tile} * Layout::tile_items + chunk.warp * Chunk::capacity;
    chunk.count = static_cast<int>(clamp<std::int64_t>(chunk.size - chunk.offset, 0, Chunk::capacity));
    maybe<aggregate> before = link.before_tile;
    if (chunk.warp > 0 && chunk.count > 0) before.append(link.through_warp[chunk.warp - 1].get(), combine);
    prefixes<aggregate> known{before, before};
    if (before_strip.present) known.before_strip.append(before_strip.get(), combine);
    problem.emit(chunk, shared.stage, prepared, known);
  }
}

inline constexpr int clear_threads = 256;

/// Comes before a `lookback_kernel` that does not clear its states itself, and lets it start at once.
template <class Aggregate, class Size>
__global__ void __launch_bounds__(clear_threads)
    clear_kernel(tile_states<Aggregate> states, std::int64_t tiles, Size size, size_snapshot<Size> snapshot) {
  release_next_grid();
  const std::int64_t tile = std::int64_t{blockIdx.x} * clear_threads + threadIdx.x;
  if (tile >= tiles) return;
  states.aggregates[tile].clear();
  states.prefixes[tile].clear();
  if (tile > 0) return;
  states.handover->successor.erase();
  snapshot.take(size);
}

/// A grid of one block is a single tile. In any other, block 0 is the first scanner and block b has tile b - 1.
/// Unless the grid clears its states itself, the previous grid does, and tiles load while it runs.
template <class Problem, class Layout = lookback_layout<Problem>>
__global__ void __launch_bounds__(Layout::threads, Layout::resident_blocks)
    lookback_kernel(Problem problem, tile_states<typename Problem::aggregate> states,
                    size_snapshot<decltype(Problem::size)> snapshot, typename Layout::memory* spill) {
  const std::int64_t tile = gridDim.x == 1 ? 0 : std::int64_t{blockIdx.x} - 1;
  if (states.clears_itself || tile < 0) wait_for_previous_grid();
  if (states.clears_itself && tile < 0) {  // First of all, so that few tiles have to publish twice.
    for (unsigned other = threadIdx.x; other < gridDim.x - 1; other += Layout::threads)
      states.aggregates[other].clear();
  }
  auto& memory = block_memory(spill);
  const std::int64_t size = snapshot.get(problem.size, !states.clears_itself, memory.broadcast);
  if (tile > 0 && tile * Layout::tile_items >= size) return;
  auto chunk = Layout::make_chunk(memory, tile, size);
  run_tile<Layout>(problem, states, memory, chunk);
  if constexpr (Layout::emits) chunk.finish_stores();
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
