// How the lookback kernel cuts its input, and what it tells a problem about each piece.
#pragma once

#include <cub_ext/tile/column.cuh>
#include <cub_ext/tile/team.cuh>

namespace cub_ext::detail {

struct tile_shape {
  int warps;
  int items;  ///< In each lane's strip.
};

/// Seven tiles of this size fit on a Hopper multiprocessor, which keeps enough bytes in flight while tiles wait.
inline constexpr int tile_bytes = TUNE_TILE * 1024;

/// The shape for items that stage `item_bytes` in all, of which the best-aligned column has `widest` bytes.
///
/// A strip is an odd number of vectors, so that lanes read theirs without bank conflicts.
constexpr tile_shape shape_for(int warps, int item_bytes, int widest) {
  const int strip_bytes = tile_bytes / (warps * warp_threads);
  int step = vector_bytes / access_width(widest);
  while (step > 1 && step * item_bytes > strip_bytes) step /= 2;
  const int steps = (larger(strip_bytes / (step * item_bytes), 1) - 1) | 1;
  while (warps > 1 && warps * warp_threads * step * steps * item_bytes > tile_bytes) warps /= 2;
  return {warps, step * steps};
}

/// The shape for columns whose items have these sizes. A size of zero is a column that is not there.
template <class... Sizes>
constexpr tile_shape shape_of_columns(int warps, Sizes... sizes) {
  int widest = 1;
  ((widest = larger(widest, access_width(sizes))), ...);
  return shape_for(warps, (sizes + ...), widest);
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

/// How many blocks the compiler should leave registers for. Left alone it hoists a whole strip's loads, and halves
/// that.
constexpr int blocks_to_aim_for(tile_shape shape, int shared_bytes) {
  constexpr int multiprocessor_bytes = 228 * 1024;
  constexpr int reserved_bytes = 1024;
  return shape.items == 1 ? 1
                          : smaller(multiprocessor_bytes / (shared_bytes + reserved_bytes), TUNE_RESIDENT(shape.warps));
}

/// One warp's part of a tile. The warp's lanes are its team.
template <int Items, bool StageIsShared>
struct chunk : team<warp_threads, StageIsShared> {
  static constexpr int capacity = warp_threads * Items;
  static constexpr bool stage_is_shared = StageIsShared;

  int warp;
  std::int64_t tile;
  std::int64_t offset;  ///< Of its first item in the input.
  std::int64_t size;    ///< Of the whole input.
  int count;            ///< Less than `capacity`, perhaps zero, in the last tile.

  CUB_EXT_DEVICE int lane() const { return this->rank; }
  CUB_EXT_DEVICE int strip_start() const { return lane() * Items; }
  CUB_EXT_DEVICE int strip_count() const { return clamp(count - strip_start(), 0, Items); }

  /// Starts to load this chunk's part of an input.
  template <class T, int Routes, class It>
  CUB_EXT_DEVICE void fetch(column<T, Items, Routes>& stage, It input) const {
    if (count > 0) this->load(stage.items(), input + offset, count);
    const std::int64_t ahead = offset + std::int64_t{KNOB(0, 0)} * capacity;
    if (ahead > offset && ahead + capacity <= size) this->prefetch(input + ahead, capacity);
  }

  /// Starts to store this chunk's part of an output, which the lanes have written to the stage.
  template <class It, class T, int Routes>
  CUB_EXT_DEVICE void deliver(It output, column<T, Items, Routes>& stage) const {
    this->hand_over_stage();
    if (count > 0) this->store(output + offset, stage.items(), count);
  }
};

/// What comes before a lane's strip.
template <class Aggregate>
struct prefixes {
  maybe<Aggregate> before_chunk;  ///< Includes the problem's seed.
  maybe<Aggregate> within_chunk;  ///< Absent in lane 0.
  maybe<Aggregate> chunk_total;   ///< Absent in an empty chunk.
  maybe<Aggregate> before_strip;  ///< The first two, combined.
};

}  // namespace cub_ext::detail
