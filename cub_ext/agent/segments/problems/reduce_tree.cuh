// Combines the results of a long segment's chunks in one binary tree, however they are shared out among warps.
//
// Each node of the tree covers an aligned power of two of chunks, or as many of those as there are.
#pragma once

#include <cub_ext/warp/reduce_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// The tree over the chunks that one warp takes in a row. Lane k holds the open node of height k.
template <class T>
struct chunk_tree {
  uninitialized<T> node = {};

  /// Takes the result of chunk `index`, which every lane has. After the last chunk, `result` is the root.
  template <class Operator>
  CUB_EXT_DEVICE void add(uninitialized<T>& result, unsigned index, bool is_last, Operator& op, int lane) {
    int height = 0;
#pragma unroll 1
    for (; is_last ? index != 0 : index % 2 != 0; index /= 2, ++height) {
      if (index % 2 != 0) result.set(static_cast<T>(op(detail::shuffle(node, height).get(), result.get())));
    }
    if (lane == height) node = result;
  }
};

/// The rest of the tree, over the pieces that different warps take. The last of 32 siblings to arrive combines them.
///
/// The line is cut into cells as long as a piece, so a segment's pieces begin in consecutive ones. In one cell begin at
/// most one later piece, and one first piece that has a sibling.
template <class T>
struct piece_tree {
  static constexpr int slots_per_cell = 2;

  uninitialized<T>* results;
  unsigned* arrivals;  ///< They start as zeros. Each counts in one byte for each of the tree's levels.

  /// Takes the result of piece `index`, which lane 0 has. Returns whether that lane now has the root in its place.
  template <class Operator>
  CUB_EXT_DEVICE bool add(uninitialized<T>& result, int first_cell, int index, int pieces, Operator& op,
                          int lane) const {
    const auto slot_of = [&](int piece) { return slots_per_cell * (first_cell + piece) + (piece == 0 ? 1 : 0); };
#pragma unroll 1
    for (int level = 0, stride = 1; stride < pieces; ++level, stride *= warp_threads) {
      const int eldest = index & -(stride * warp_threads);
      const int siblings = smaller(((pieces - 1 - eldest) >> 5 * level) + 1, warp_threads);
      unsigned before = 0;
      if (lane == 0) {
        results[slot_of(index)] = result;
        before = detail::count_arrival(arrivals + slot_of(eldest), 1U << 8 * level);
      }
      if (static_cast<int>(__shfl_sync(all_lanes, before, 0) >> 8 * level & 0xff) != siblings - 1) return false;
      __syncwarp();  // Passes on to the other lanes what lane 0 has acquired.
      if (lane < siblings) result = results[slot_of(eldest + lane * stride)];
      detail::fold_lanes(result, op, lane, siblings);
      index = eldest;
    }
    return true;
  }
};

CUB_EXT_DETAIL_END
