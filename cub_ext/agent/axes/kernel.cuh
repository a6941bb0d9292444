// The kernel of scans and reductions along an axis, and what a problem must have to run on it. See docs/design-axes.md.
#pragma once

#include <cub_ext/agent/axes/tile_work.cuh>
#include <cub_ext/core/contract.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Problem>
struct axis_contract {
  /// An `axis_memory`, which names its types.
  CUB_EXT_REQUIRE_TYPE(Problem, memory);

  static axis_tile_work<typename Problem::memory> work;
  static posted<typename Problem::memory::accumulator>* nodes;

  /// Whether it needs a tile's items again once it has the tile's prefix. If not, a tile may exceed the stage.
  CUB_EXT_REQUIRE_MEMBER(Problem, bool, keeps_items);
  /// Whether it has `in_packs()`, which gives the same problem on packs, and `is_aligned_for_packs()`.
  CUB_EXT_REQUIRE_MEMBER(Problem, bool, has_packs);
  /// Takes one tile from its load to its results. The whole block calls it.
  CUB_EXT_REQUIRE_MEMBER(Problem, void, run(work, nodes));
};

template <class Problem, class Memory = typename Problem::memory>
__global__ void CUB_EXT_BOUNDS(axis_threads, detail::axis_blocks_for(column_bytes<typename Memory::accumulator>))
    axis_kernel(Problem problem, axis_tiling tiling, posted<typename Memory::accumulator>* nodes) {
  static_assert(holds<axis_contract<Problem>>);
  axis_tile_work<Memory> work(tiling, {dynamic_shared()});
  wait_for_previous_grid();
  problem.run(work, nodes);
}

CUB_EXT_DETAIL_END
