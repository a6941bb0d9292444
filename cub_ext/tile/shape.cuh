// How many items a tile has, and where its block keeps them.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

struct tile_shape {
  int warps;
  int items;  ///< For each lane.

  CUB_EXT_HOST_DEVICE constexpr int threads() const { return warps * warp_threads; }
  CUB_EXT_HOST_DEVICE constexpr int tile_items() const { return threads() * items; }
};

/// The most warps and staged bytes that a tile may have.
struct tile_budget {
  int warps;
  int bytes;
};

/// The shape for lanes that read items of these sizes in vectors. A size of zero is an input that is not there.
///
/// A lane has an odd number of vectors of the best-aligned input, so that lanes read theirs without bank conflicts.
template <class... Sizes>
constexpr tile_shape shape_for(tile_budget budget, Sizes... sizes) {
  const int item_bytes = (sizes + ...);
  const int lane_bytes = budget.bytes / (budget.warps * warp_threads);
  int step = vector_bytes;
  ((step = smaller(step, vector_bytes / larger(access_width(sizes), 1))), ...);
  while (step > 1 && step * item_bytes > lane_bytes) step /= 2;
  const int items = step * ((larger(lane_bytes / (step * item_bytes), 1) - 1) | 1);
  int warps = budget.warps;
  while (warps > 1 && warps * warp_threads * items * item_bytes > budget.bytes) warps /= 2;
  return {warps, items};
}

/// The shape for lanes that read and write item by item. An odd number of them avoids bank conflicts.
constexpr tile_shape shape_for_merging(tile_budget budget, int item_bytes) {
  int warps = budget.warps;
  while (warps > 1 && warps * warp_threads * item_bytes > budget.bytes) warps /= 2;
  return {warps, (larger(budget.bytes / (warps * warp_threads * larger(item_bytes, 4)), 1) - 1) | 1};
}

/// Whether a block can keep its `Memory` in shared memory. If not, each block has one in temporary storage.
template <class Memory>
inline constexpr bool fits_in_shared = sizeof(Memory) <= max_shared_bytes;

template <class Memory>
inline constexpr int shared_bytes_for = fits_in_shared<Memory> ? bytes_of<Memory> : 0;

template <class Memory>
CUB_EXT_DEVICE Memory& block_memory(Memory* spill) {
  return fits_in_shared<Memory> ? *reinterpret_cast<Memory*>(dynamic_shared()) : spill[blockIdx.x];
}

/// How many blocks, up to `most`, the compiler should leave registers for. Left alone it hoists all of a lane's loads.
constexpr int blocks_to_aim_for(tile_shape shape, int shared_bytes, int most) {
  constexpr int multiprocessor_bytes = 228 * 1024;
  constexpr int reserved_bytes = 1024;
  return shape.items == 1 ? 1 : smaller(multiprocessor_bytes / (shared_bytes + reserved_bytes), most);
}

CUB_EXT_DETAIL_END
