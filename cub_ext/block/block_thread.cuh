// Where a thread stands in its block.
#pragma once

#include <cub_ext/warp/logical_warp.cuh>

namespace cub_ext::detail {

/// A thread of a block of `Threads`, whose last warp may be short.
template <int Threads>
struct block_thread {
  static constexpr int warps = divide_up(Threads, warp_threads);

  int rank;

  // Unsigned arithmetic spares the compiler a correction for negative ranks.
  CUB_EXT_DEVICE int warp() const { return warps == 1 ? 0 : static_cast<int>(unsigned(rank) / warp_threads); }
  CUB_EXT_DEVICE int lane() const { return static_cast<int>(unsigned(rank) % warp_threads); }

  /// How many threads this one's warp has.
  CUB_EXT_DEVICE int lanes() const {
    return Threads % warp_threads != 0 && warp() == warps - 1 ? Threads % warp_threads : warp_threads;
  }
};

template <int DimX, int DimY, int DimZ>
CUB_EXT_HOST_DEVICE constexpr int block_size() {
  static_assert(DimX > 0 && DimY > 0 && DimZ > 0 && DimX * DimY * DimZ <= 1024, "a block has 1 to 1024 threads");
  return DimX * DimY * DimZ;
}

/// The calling thread, ranked row-major.
template <int DimX, int DimY, int DimZ>
CUB_EXT_DEVICE block_thread<DimX * DimY * DimZ> this_thread() {
  const unsigned row = (DimY > 1 ? threadIdx.y : 0) + (DimZ > 1 ? threadIdx.z * DimY : 0);
  return {static_cast<int>(row * DimX + threadIdx.x)};
}

}  // namespace cub_ext::detail
