// How the blocks of a grid of any size share out rows. A size on the device may be far under its bound, and blocks that
// only find that out would take longer than a pass over few keys.
#pragma once

#include <cub_ext/agent/keys/tuning.cuh>
#include <cub_ext/core/iterators.cuh>
#include <cub_ext/tile/item_vector.cuh>
#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

/// A lane's rows of those that its warp takes together. They lie a warp apart.
template <int Rows>
struct lane_batch {
  static constexpr int warp_rows = Rows * warp_threads;

  std::int64_t first;
  bool is_whole;  ///< In all lanes.
  int count;

  CUB_EXT_DEVICE lane_batch(std::int64_t warp_first, std::int64_t size)
      : first(warp_first + lane_rank()),
        is_whole(size - warp_first >= warp_rows),
        count(is_whole ? Rows : static_cast<int>(size - first + warp_threads - 1) / warp_threads) {}

  /// A bit for each of the lane's rows.
  CUB_EXT_DEVICE unsigned mask() const { return (1U << count) - 1; }

  /// Calls `visit(index, row)` for each of them, with an `index` that is known at compile time.
  template <class Visit>
  CUB_EXT_DEVICE void for_each(Visit visit) const {
    if (is_whole) {
#pragma unroll
      for (int index = 0; index < Rows; ++index) visit(index, first + index * warp_threads);
    } else {
#pragma unroll
      for (int index = 0; index < Rows; ++index) {
        if (index < count) visit(index, first + index * warp_threads);
      }
    }
  }
};

/// Each warp calls `take(batch)` for its batches of `size` rows, for as long as that returns true.
template <int Rows, class Take>
CUB_EXT_DEVICE void for_each_lane_batch(std::int64_t size, Take take) {
  constexpr int warp_rows = lane_batch<Rows>::warp_rows;
  const std::int64_t stride = std::int64_t{gridDim.x} * block_warps() * warp_rows;
  for (std::int64_t first = (std::int64_t{blockIdx.x} * block_warps() + warp_rank()) * warp_rows; first < size;
       first += stride) {
    if (!take(lane_batch<Rows>(first, size))) return;
  }
}

inline constexpr int step_rows_per_lane = 4;

/// The for-each kernel, with blocks that loop. A `Step` has `visit(index, read(index))`, and all of a batch is read
/// first.
template <class Step, class Size>
__global__ void __launch_bounds__(smaller(step_threads, most_block_threads<true>)) step_kernel(Step step, Size size) {
  wait_for_previous_grid();
  detail::for_each_lane_batch<step_rows_per_lane>(size.get(), [&](const lane_batch<step_rows_per_lane>& batch) {
    uninitialized<decltype(step.read(0))> items[step_rows_per_lane] = {};
    batch.for_each([&](int index, std::int64_t row) { items[index].set(step.read(row)); });
    batch.for_each([&](int index, std::int64_t row) { step.visit(row, items[index].get()); });
    return true;
  });
}

/// The step that copies an input to an output.
template <class In, class Out>
struct copying_rows {
  In in;
  Out out;

  CUB_EXT_DEVICE value_of<In> read(std::int64_t row) { return in[row]; }
  CUB_EXT_DEVICE void visit(std::int64_t row, const value_of<In>& item) { out[row] = item; }
};

CUB_EXT_DETAIL_END
