// Where each tile of a merge or a set operation begins in the two inputs. See docs/design-merge.md.
#pragma once

#include <cub_ext/agent/merge_path/inputs.cuh>
#include <cub_ext/agent/merge_path/tuning.cuh>
#include <cub_ext/tile/serial_merge.cuh>

CUB_EXT_DETAIL_BEGIN

/// The counts of `total` items that follow `begin`, as near to `end` as is possible. Unsorted inputs can give cuts
/// that run backwards; these counts stay inside the inputs all the same.
CUB_EXT_DEVICE split<int> counts_between(split<std::int64_t> begin, split<std::int64_t> end) {
  const auto total = static_cast<int>(end.sum() - begin.sum());
  const auto first = static_cast<int>(clamp<std::int64_t>(end.first - begin.first, 0, total));
  return {first, total - first};
}

template <bool Balanced, class Ranges>
CUB_EXT_DEVICE split<std::int64_t> balanced_if([[maybe_unused]] const Ranges& ranges, split<std::int64_t> at) {
  if constexpr (Balanced) at = ranges.balance(at);
  return at;
}

/// Finds the cuts at `begin` and `end`, each by a warp. The whole block calls this, and then has them in `found`.
template <int Warps, bool Balanced, class Ranges>
CUB_EXT_DEVICE void search_both_ends(const Ranges& ranges, std::int64_t begin, std::int64_t end,
                                     split<std::int64_t> (&found)[2]) {
  const int lane = static_cast<int>(threadIdx.x) % warp_threads;
#pragma unroll 1
  for (int side = static_cast<int>(threadIdx.x) / warp_threads; side < 2; side += Warps) {
    const auto at =
        ranges.cut(smaller(side == 0 ? begin : end, ranges.sizes.sum()),
                   [&](auto low, auto high, auto holds) { return detail::search_as_warp(low, high, lane, holds); });
    if (lane == 0) found[side] = detail::balanced_if<Balanced>(ranges, at);
  }
  __syncthreads();
}

template <bool Balanced>
struct tile_cuts {
  split<std::int64_t>* cuts;     ///< Written by `cut_kernel`, up to the first that lies past the end.
  std::int64_t searching_tiles;  ///< The first tiles find their own cuts, and so need not wait for that kernel.

  /// The whole block calls this.
  template <int Warps, class Ranges>
  CUB_EXT_DEVICE tile_span span_of(std::int64_t tile, int tile_items, const Ranges& ranges,
                                   split<std::int64_t> (&found)[2]) const {
    if (tile < searching_tiles) {
      detail::search_both_ends<Warps, Balanced>(ranges, tile * tile_items, (tile + 1) * tile_items, found);
      return {found[0], counts_between(found[0], found[1]), ranges.sizes};
    }
    wait_for_previous_grid();
    return stored_span(tile, ranges.sizes);
  }

  CUB_EXT_DEVICE tile_span stored_span(std::int64_t tile, split<std::int64_t> sizes) const {
    return {cuts[tile], counts_between(cuts[tile], cuts[tile + 1]), sizes};
  }
};

/// Each block searches the whole input for two base cuts, and each of its threads between those for one more.
template <bool Balanced, class Inputs>
__global__ void __launch_bounds__(cut_threads) cut_kernel(Inputs inputs, tile_cuts<Balanced> tiles, int tile_items) {
  release_next_grid();
  const auto whole = inputs.ranges();
  const std::int64_t base = std::int64_t{blockIdx.x} * cut_threads * tile_items;
  if (base - tile_items > whole.sizes.sum()) return;
  auto& bases = *reinterpret_cast<split<std::int64_t>(*)[2]>(dynamic_shared());
  detail::search_both_ends<cut_threads / warp_threads, false>(whole, base, base + cut_threads * tile_items, bases);

  const int offset = static_cast<int>(threadIdx.x) * tile_items;
  if (base + offset - tile_items > whole.sizes.sum()) return;
  const sorted_ranges<int, decltype(inputs.first), decltype(inputs.second), decltype(inputs.less)> part{
      inputs.first + bases[0].first, inputs.second + bases[0].second, counts_between(bases[0], bases[1]), inputs.less};
  const int diagonal = smaller(offset, part.sizes.sum());

  // Every probe is a fetch from memory, so start where the cut would be if the inputs interleaved evenly, with strides
  // of about the square root of the range: how far a random interleaving strays from there.
  const auto even = static_cast<int>(std::int64_t{diagonal} * part.sizes.first / larger(part.sizes.sum(), 1));
  const split<int> local = part.cut(diagonal, [&](int low, int high, auto holds) {
    return detail::gallop(low, high, smaller(even, high - 1), 1 << (31 - __clz(high - low + 1)) / 2, holds);
  });
  const split<std::int64_t> at{bases[0].first + local.first, bases[0].second + local.second};
  tiles.cuts[std::int64_t{blockIdx.x} * cut_threads + threadIdx.x] = detail::balanced_if<Balanced>(whole, at);
}

CUB_EXT_DETAIL_END
