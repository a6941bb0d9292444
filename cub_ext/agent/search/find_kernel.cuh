// Finds the first item that passes a test, and stops soon after it.
#pragma once

#include <cub_ext/agent/search/tuning.cuh>
#include <cub_ext/core/originals.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/tile/item_vector.cuh>
#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/warp/reduce_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// What the blocks of one call share. It is also the for-each problem that sets this up.
struct find_state {
  struct memory {
    word_pair least;  ///< Its first word is the least index that has passed so far.
    unsigned blocks_done;
  };
  memory* shared;

  CUB_EXT_DEVICE void visit(std::int64_t /*index*/) const { *shared = {{UINT64_MAX, 0}, 0}; }
};

template <class In, class Predicate>
struct find_tiles {
  using item = value_of<In>;
  static constexpr bool has_vectors = points_to<In, item> && alignof(item) == sizeof(item) && sizeof(item) <= 8;
  static constexpr int width = has_vectors ? vector_bytes / bytes_of<item> : 1;
  static constexpr int rows = clamp(find_thread_bytes / (width * bytes_of<item>), 1, 16);
  static constexpr int row_items = for_each_threads * width;
  static constexpr int tile_items = rows * row_items;

  In in;
  Predicate predicate;

  /// Tile 0 starts this many items before the input, so that the others start on a vector.
  CUB_EXT_HOST_DEVICE int lead() const {
    if constexpr (has_vectors) return detail::misalignment(in) / bytes_of<item>;
    return 0;
  }

  /// Where in the tile that starts at `first` this thread's first item that passes is, or `tile_items`.
  CUB_EXT_DEVICE int search(std::int64_t first, std::int64_t size) {
    const auto thread = static_cast<int>(threadIdx.x);
    int found = tile_items;
    if (first < 0 || size - first < tile_items) {
#pragma unroll 4
      for (int place = tile_items - for_each_threads + thread; place >= 0; place -= for_each_threads) {
        const std::int64_t index = first + place;
        if (index >= 0 && index < size && passes(in, index)) found = place;
      }
      return found;
    }
    if constexpr (needs_originals<Predicate, In>) {
      return search_originals(first, thread);
    } else {
      return search_copies(first, thread);
    }
  }

 private:
  template <class It>
  CUB_EXT_DEVICE bool passes(It items, std::int64_t index) {
    return static_cast<bool>(detail::call_on_item(predicate, items, index));
  }

  /// Where a thread's item of that number lies, counted from its first.
  static CUB_EXT_DEVICE int place_of(int index) { return index / width * row_items + index % width; }

  /// The same in a whole tile, for a predicate that gets the items where they lie. The compiler is told that they are
  /// aligned, so it joins their loads into vectors wherever the predicate allows that.
  CUB_EXT_DEVICE int search_originals(std::int64_t first, int thread) {
    int found = tile_items;
    auto own = in + (first + thread * width);
    if constexpr (has_vectors) {  // This changes no bit. nvcc does not act on `__builtin_assume_aligned`.
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      own = reinterpret_cast<decltype(own)>(reinterpret_cast<std::uintptr_t>(own) & ~std::uintptr_t{vector_bytes - 1});
    }
#pragma unroll
    for (int index = rows * width - 1; index >= 0; --index)
      found = passes(own, place_of(index)) ? place_of(index) : found;
    return smaller(found + thread * width, tile_items);
  }

  /// The same for any other predicate. All items are loaded before the first test.
  CUB_EXT_DEVICE int search_copies(std::int64_t first, int thread) {
    int found = tile_items;
    const auto test = [&](item value, int place) { found = predicate(value) ? place : found; };
    auto own = in + (first + thread * width);
    std::conditional_t<has_vectors, item_vector<item, width>, uninitialized<item>> loaded[rows];
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      if constexpr (has_vectors) {
        loaded[row] = *reinterpret_cast<const item_vector<item, width>*>(own + row * row_items);
      } else {
        loaded[row].set(static_cast<item>(own[row * row_items]));
      }
    }
#pragma unroll
    for (int index = rows * width - 1; index >= 0; --index) {
      const int place = place_of(index);
      if constexpr (has_vectors) {
        test(loaded[index / width].get(index % width), place);
      } else {
        test(loaded[index].get(), place);
      }
    }
    return smaller(found + thread * width, tile_items);
  }
};

/// Blocks take tiles in turn, until one of theirs or an earlier one has a hit. The last to end writes the result.
///
/// A grid of one block shares nothing, and needs no `state`.
template <class Tiles, class Size, class Out>
__global__ void __launch_bounds__(for_each_threads) find_kernel(Tiles tiles, Size given, Out out, find_state state) {
  constexpr int warps = for_each_threads / warp_threads;
  wait_for_previous_grid();
  const std::int64_t size = given.get();
  const std::int64_t stride = std::int64_t{gridDim.x} * Tiles::tile_items;
  const bool polls = threadIdx.x == 0 && gridDim.x > 1;
  std::int64_t first = std::int64_t{blockIdx.x} * Tiles::tile_items - tiles.lead();
  int found = Tiles::tile_items;
  for (; first < size; first += stride) {
    const std::uint64_t known = polls ? load_relaxed(&state.shared->least).first : UINT64_MAX;
    found = tiles.search(first, size);
    if (__syncthreads_count(found < Tiles::tile_items || known < static_cast<std::uint64_t>(first + stride)) > 0) break;
  }

  minimum<> least;
  int* const of_warps = reinterpret_cast<int*>(dynamic_shared());
  found = detail::warp_reduce<warp_threads>(found, least, lane_rank(), warp_threads);
  if (lane_rank() == 0) of_warps[threadIdx.x / warp_threads] = found;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < warps; ++warp) found = smaller(found, of_warps[warp]);
  std::uint64_t result = found < Tiles::tile_items ? first + found : size;
  if (polls) {
    if (found < Tiles::tile_items) lower_relaxed(&state.shared->least.first, result);
    if (detail::count_arrival(&state.shared->blocks_done, 1) != gridDim.x - 1) return;
    result = smaller(result, load_relaxed(&state.shared->least).first);
  }
  *out = static_cast<std::int64_t>(result);
}

CUB_EXT_DETAIL_END
