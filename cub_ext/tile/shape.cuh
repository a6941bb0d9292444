// How many items a tile has, and where its block keeps them.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// What a Hopper multiprocessor can make shared memory of. The rest of its 256 KB is L1.
inline constexpr int most_shared_kilobytes = 228;

/// How much of a multiprocessor a kernel's tiles may take together. No result depends on it.
struct residency {
  int blocks = 1;  ///< The compiler leaves registers for this many. Left alone it hoists all of a lane's loads.
  int shared_kilobytes = most_shared_kilobytes;
  int guest_kilobytes = most_guest_kilobytes;  ///< The least carve-out that a small call can join: see `as_guest`.

  /// `blocks`, or as many as fit if each has `shared_bytes`.
  constexpr int blocks_of(int shared_bytes) const {
    constexpr int reserved_bytes = 1024;
    return smaller(shared_kilobytes * 1024 / (shared_bytes + reserved_bytes), blocks);
  }
  constexpr int shared_percent() const { return 100 * shared_kilobytes / most_shared_kilobytes; }
};

/// For `__launch_bounds__`, where ptxas warns of more threads than a multiprocessor of its architecture holds.
constexpr int blocks_that_fit(int threads, int blocks) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000 || \
    __CUDA_ARCH__ == 1030
  constexpr int most_threads = 2048;
#elif __CUDA_ARCH__ / 100 == 8 || __CUDA_ARCH__ == 1010 || __CUDA_ARCH__ == 1100 || __CUDA_ARCH__ == 1200 || \
    __CUDA_ARCH__ == 1210
  constexpr int most_threads = 1536;
#else
  constexpr int most_threads = 1024;  // What sm_75 and sm_107 hold. Any architecture that is not named holds as many.
#endif
  return smaller(blocks, most_threads / threads);
}

/// Blocks that leave a thread as many registers as `blocks` of `threads` do, and are as large as can be.
struct padded_bounds {
  int blocks, threads;

  constexpr padded_bounds(int own_threads, int own_blocks)
      : blocks(divide_up(own_threads * blocks_that_fit(own_threads, larger(own_blocks, 1)), 1024)),
        threads(own_threads * blocks_that_fit(own_threads, larger(own_blocks, 1)) / blocks / warp_threads *
                warp_threads) {}
};

// `CUB_EXT_BOUNDS` is `__launch_bounds__` for a kernel that runs a user's code. `CUB_EXT_PADDED_BOUNDS` is the same for
// a kernel that `launch_padded` starts, and whose threads from `threads` on return at once.
//
// In relocatable code the user's function may be in another file, with more registers than these bounds would leave.
// That fails to link, so such code bounds only the threads.
#ifdef __CUDACC_RDC__
#define CUB_EXT_BOUNDS(threads, blocks) __launch_bounds__(threads)
#define CUB_EXT_PADDED_BOUNDS(threads, blocks) __launch_bounds__(threads)
#else
#define CUB_EXT_BOUNDS(threads, blocks) __launch_bounds__(threads, ::cub_ext::detail::blocks_that_fit(threads, blocks))
#define CUB_EXT_PADDED_BOUNDS(own_threads, own_blocks)                                 \
  __launch_bounds__(::cub_ext::detail::padded_bounds(own_threads, own_blocks).threads, \
                    ::cub_ext::detail::padded_bounds(own_threads, own_blocks).blocks)
#endif

/// The most registers for each of a block's `threads`, if each quarter of its multiprocessor is to keep room for a warp
/// of another kernel.
constexpr int guest_registers(int threads) {
  constexpr int all = 64 * 1024;
  constexpr int spared = 4 * warp_threads * 64;
  constexpr int unit = 8;
  constexpr int most = 255;
  return smaller((all - spared) / threads / unit * unit, most);
}

// `CUB_EXT_GUEST_BOUNDS` holds a kernel to those. Relocatable code has blocks too small to need it.
#if defined(__NVCC__) && !defined(__CUDACC_RDC__)
#define CUB_EXT_GUEST_BOUNDS(threads) __maxnreg__((::cub_ext::detail::guest_registers(threads)))
#else
#define CUB_EXT_GUEST_BOUNDS(threads) __launch_bounds__(threads)
#endif

struct tile_shape {
  int warps;
  int items;  ///< For each lane.
  residency resident = {};

  CUB_EXT_HOST_DEVICE constexpr int threads() const { return warps * warp_threads; }
  CUB_EXT_HOST_DEVICE constexpr int tile_items() const { return threads() * items; }

  constexpr tile_shape joining(int guest_kilobytes) const {
    return {warps, items, {resident.blocks, resident.shared_kilobytes, guest_kilobytes}};
  }
};

/// The most warps and staged bytes that a tile may have.
struct tile_budget {
  int warps;
  int bytes;
  residency resident;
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
  return {warps, items, items == 1 ? residency{} : budget.resident};
}

/// The shape for lanes that read and write item by item. An odd number of them avoids bank conflicts.
constexpr tile_shape shape_for_merging(tile_budget budget, int item_bytes) {
  int warps = budget.warps;
  while (warps > 1 && warps * warp_threads * item_bytes > budget.bytes) warps /= 2;
  const int items = (larger(budget.bytes / (warps * warp_threads * larger(item_bytes, 4)), 1) - 1) | 1;
  return {warps, items, items == 1 ? residency{} : budget.resident};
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

CUB_EXT_DETAIL_END
