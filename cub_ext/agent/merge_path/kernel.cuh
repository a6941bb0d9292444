// The merge-path kernel: each block has one tile of the merge of two inputs. See docs/design-merge.md.
#pragma once

#include <cub_ext/agent/merge_path/contract.cuh>
#include <cub_ext/agent/merge_path/cuts.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Problem>
struct merge_path_memory {
  static_assert(holds<merge_path_contract<Problem>>);

  typename Problem::stage stage;
  found_cuts<Problem::cuts> found;
  std::uint64_t load_barrier;
};

template <class Problem, class Memory = merge_path_memory<Problem>>
__global__ void CUB_EXT_PADDED_BOUNDS(Problem::shape.threads(), Problem::shape.resident.blocks_of(bytes_of<Memory>))
    merge_path_kernel(Problem problem, tile_cuts<Problem::cuts> tiles, Memory* spill, store_method stores) {
  constexpr tile_shape shape = Problem::shape;
  if (threadIdx.x >= shape.threads()) return;
  // After `cut_kernel` the inputs are ready, but even if no tile needs its cuts, this grid must not end before it.
  const bool follows_cuts = gridDim.x > tiles.searching_tiles;
  if (!follows_cuts || blockIdx.x == gridDim.x - 1) wait_for_previous_grid();
  Memory& memory = detail::block_memory(spill);
  const auto whole = problem.inputs.ranges();
  const std::int64_t offset = std::int64_t{blockIdx.x} * shape.tile_items();
  if (offset >= whole.sizes.sum()) return;

  copy_group<shape.threads(), fits_in_shared<Memory>> block(static_cast<int>(threadIdx.x), &memory.load_barrier,
                                                            stores);
  problem.process(block, memory.stage,
                  tiles.template span_of<shape.warps>(blockIdx.x, shape.tile_items(), whole, memory.found), offset);
  block.finish_stores();
}

CUB_EXT_DETAIL_END
