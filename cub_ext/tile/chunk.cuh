// How the lookback kernel cuts its input, and what it tells a problem about each piece.
#pragma once

#include <cub_ext/tile/column.cuh>
#include <cub_ext/tile/team.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

struct tile_shape {
  int warps;
  int items;  ///< In each lane's strip.
};

/// The most warps and staged bytes that a tile may have.
struct tile_budget {
  int warps;
  int bytes;
};

/// Seven of these fit on a Hopper multiprocessor, which keeps enough bytes in flight while tiles wait.
inline constexpr tile_budget usual_tile{4, 30 * 1024};

/// For tiles that pack a strip in registers beside many marks or cursors. The usual size would spill.
inline constexpr tile_budget tight_tile{4, 26 * 1024};

/// For keys with values, which the usual size would cut into more tiles than the scanner can serve on an H200.
inline constexpr tile_budget keyed_tile{4, 36 * 1024};

/// For tiles that wait for no prefix. Fewer and larger ones mean less work for the scanner and fewer cuts to find.
inline constexpr tile_budget large_tile{8, 46 * 1024};

/// The shape for columns whose items have these sizes. A size of zero is a column that is not there.
///
/// A strip of the best-aligned column is an odd number of vectors, so that lanes read theirs without bank conflicts.
template <class... Sizes>
constexpr tile_shape shape_of_columns(tile_budget budget, Sizes... sizes) {
  const int item_bytes = (sizes + ...);
  const int strip_bytes = budget.bytes / (budget.warps * warp_threads);
  int step = vector_bytes;
  ((step = smaller(step, vector_bytes / larger(access_width(sizes), 1))), ...);
  while (step > 1 && step * item_bytes > strip_bytes) step /= 2;
  const int items = step * ((larger(strip_bytes / (step * item_bytes), 1) - 1) | 1);
  int warps = budget.warps;
  while (warps > 1 && warps * warp_threads * items * item_bytes > budget.bytes) warps /= 2;
  return {warps, items};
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
  return shape.items == 1
             ? 1
             : smaller(multiprocessor_bytes / (shared_bytes + reserved_bytes), shape.warps <= usual_tile.warps ? 7 : 4);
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
  CUB_EXT_DEVICE bool is_whole() const { return count == capacity; }
  CUB_EXT_DEVICE int strip_start() const { return lane() * Items; }
  CUB_EXT_DEVICE int strip_count() const { return clamp(count - strip_start(), 0, Items); }

  /// Starts to load this chunk's part of an input, and perhaps asks L2 for the part of a chunk about 2 MB further on.
  /// That gains a few percent where a call writes as much as it reads, and on an H200 loses more where it does not.
  template <int Batch = usual_batch, class T, class It>
  CUB_EXT_DEVICE void fetch(column<T, Items>& stage, It input, bool prefetches = true) const {
    constexpr std::int64_t distance = std::int64_t{256} * capacity;
    if (count > 0) this->template load<Batch>(stage.items(), input + offset, count);
    if (prefetches && offset + distance + capacity <= size) this->prefetch(input + offset + distance, capacity);
  }

  /// Starts to store this chunk's part of an output, which the lanes have written to the stage.
  template <class It, class T>
  CUB_EXT_DEVICE void deliver(It output, column<T, Items>& stage) const {
    this->hand_over_stage();
    if (count > 0) this->store(output + offset, stage.items(), count);
  }
};

/// What a chunk knows without its tile's prefix.
template <class Aggregate>
struct chunk_sums {
  maybe<Aggregate> before_strip;  ///< Absent in lane 0, and for an empty strip.
  maybe<Aggregate> total;         ///< Absent in an empty chunk.
};

/// Everything earlier in the input, and the problem's seed.
template <class Aggregate>
struct prefixes {
  maybe<Aggregate> before_chunk;
  maybe<Aggregate> before_strip;
};

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
