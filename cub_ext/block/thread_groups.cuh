// Where a thread stands in its block, and in its logical warp.
#pragma once

#include <cub_ext/util/seam_warp.cuh>

namespace cub_ext::detail {

/// The storage of a collective that needs none.
struct no_storage {};

/// Asks for less than a trivial copy, which `__half2` and `cuda::std::tuple` lack only in name.
template <class T>
CUB_EXT_HOST_DEVICE constexpr bool check_item() {
  static_assert(std::is_trivially_destructible_v<T>,
                "items move between threads as bytes, so they can have no destructor");
  return true;
}

/// A mask of the first `count` lanes, from 1 to 32.
CUB_EXT_HOST_DEVICE constexpr unsigned first_lanes(int count) { return all_lanes >> (warp_threads - count); }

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

/// The group of `Lanes` adjacent lanes that holds the calling thread.
template <int Lanes>
struct logical_warp {
  static_assert(Lanes > 0 && Lanes <= warp_threads, "a logical warp has 1 to 32 threads");

  int lane = lane_id() % Lanes;
  int first = Lanes == warp_threads ? 0 : lane_id() - lane;  ///< Where the group starts in its physical warp.
  unsigned members = first_lanes(Lanes) << first;
};

}  // namespace cub_ext::detail
