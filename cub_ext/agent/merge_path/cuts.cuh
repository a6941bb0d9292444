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

/// What a call needs of its cuts.
enum class cut_kind : std::uint8_t {
  plain,     ///< They lie on the merge path, if the inputs are sorted.
  balanced,  ///< They lie on the balanced path, if the inputs are sorted.
  nested,    ///< They are plain, and give every item to exactly one tile whatever the inputs and the comparator are.
};

template <cut_kind Kind, class Ranges>
CUB_EXT_DEVICE split<std::int64_t> balanced_if([[maybe_unused]] const Ranges& ranges, split<std::int64_t> at) {
  if constexpr (Kind == cut_kind::balanced) at = ranges.balance(at);
  return at;
}

/// The memory in which a block's warps share what they have found.
template <cut_kind Kind>
struct found_cuts {
  split<std::int64_t> ends[2];
};

template <>
struct found_cuts<cut_kind::nested> {
  std::int64_t taken[most_cut_levels];
  int warp_cuts[warp_threads];  ///< For `share_merge`.
};

/// The span of the `1 << level` tiles from `tile` on. The whole block calls this, and a warp finds each end.
template <int Warps, cut_kind Kind, class Ranges>
CUB_EXT_DEVICE tile_span search_span(const Ranges& ranges, std::int64_t tile, int level, int tile_items,
                                     found_cuts<Kind>& found) {
  const int lane = static_cast<int>(threadIdx.x) % warp_threads;
#pragma unroll 1
  for (int side = static_cast<int>(threadIdx.x) / warp_threads; side < 2; side += Warps) {
    const auto at =
        ranges.cut(smaller((tile + (side << level)) * tile_items, ranges.sizes.sum()),
                   [&](auto low, auto high, auto holds) { return detail::search_as_warp(low, high, lane, holds); });
    if (lane == 0) found.ends[side] = detail::balanced_if<Kind>(ranges, at);
  }
  __syncthreads();
  return {found.ends[0], detail::counts_between(found.ends[0], found.ends[1]), ranges.sizes};
}

/// The same for `nested_cuts`, of which a group of lanes finds each.
template <int Warps, class Ranges>
CUB_EXT_DEVICE tile_span search_span(const Ranges& ranges, std::int64_t tile, int level, int tile_items,
                                     found_cuts<cut_kind::nested>& found) {
  if (tile * tile_items >= ranges.sizes.sum()) return {ranges.sizes, {0, 0}, ranges.sizes};
  const nested_cuts<std::int64_t> cuts{tile, tile_items, {{0, 0}, {ranges.sizes.first, ranges.sizes.sum()}}};
  const int levels = cuts.levels();
  const int lanes = levels <= most_levels_for_whole_warps ? warp_threads : warp_threads / 2;
  const int groups = warp_threads / lanes;
  const int lane = static_cast<int>(threadIdx.x) % warp_threads;
#pragma unroll 1
  for (int first = level + static_cast<int>(threadIdx.x) / warp_threads * groups; first < levels;
       first += Warps * groups) {
    const int own = first + (lane >= lanes ? 1 : 0);
    const auto at = ranges.cut(own < levels ? cuts.diagonal(own) : 0, [&](auto low, auto high, auto holds) {
      return detail::search_as_group(low, high, lane, lanes, holds);
    });
    if (own < levels && (lane & (lanes - 1)) == 0) found.taken[own] = at.first;
  }
  __syncthreads();
  const merge_part<std::int64_t> part = cuts.part(found.taken, lane, level);
  return {detail::split_at(part.begin),
          detail::counts_between(detail::split_at(part.begin), detail::split_at(part.end)), ranges.sizes};
}

template <cut_kind Kind>
struct tile_cuts {
  split<std::int64_t>* cuts;     ///< Written by `cut_kernel`, up to the first that lies past the end.
  std::int64_t searching_tiles;  ///< The first tiles find their own cuts, and so need not wait for that kernel.

  /// The whole block calls this.
  template <int Warps, class Ranges>
  CUB_EXT_DEVICE tile_span span_of(std::int64_t tile, int tile_items, const Ranges& ranges,
                                   found_cuts<Kind>& found) const {
    if (tile < searching_tiles) return detail::search_span<Warps>(ranges, tile, 0, tile_items, found);
    wait_for_previous_grid();
    return stored_span(tile, ranges.sizes);
  }

  CUB_EXT_DEVICE tile_span stored_span(std::int64_t tile, split<std::int64_t> sizes) const {
    return {cuts[tile], detail::counts_between(cuts[tile], cuts[tile + 1]), sizes};
  }
};

/// Balancing waits for the cuts of single tiles.
template <cut_kind Kind>
using base_cuts = found_cuts<Kind == cut_kind::nested ? Kind : cut_kind::plain>;

/// Each block searches the whole input for two base cuts, and each of its threads between those for one more.
template <cut_kind Kind, class Inputs>
__global__ void __launch_bounds__(cut_threads) cut_kernel(Inputs inputs, tile_cuts<Kind> tiles, int tile_items) {
  release_next_grid();
  const auto whole = inputs.ranges();
  const std::int64_t first_tile = std::int64_t{blockIdx.x} * cut_threads;
  const std::int64_t base = first_tile * tile_items;
  if (base - tile_items > whole.sizes.sum()) return;
  auto& found = *reinterpret_cast<base_cuts<Kind>*>(dynamic_shared());
  const tile_span span =
      detail::search_span<cut_threads / warp_threads>(whole, first_tile, cut_thread_bits, tile_items, found);

  const int offset = static_cast<int>(threadIdx.x) * tile_items;
  const sorted_ranges<int, decltype(inputs.first), decltype(inputs.second), decltype(inputs.less)> part{
      inputs.first + span.begin.first, inputs.second + span.begin.second, span.counts, inputs.less};
  const int diagonal = smaller(offset, part.sizes.sum());

  // Every probe is a fetch from memory, so start where the cut would be if the inputs interleaved evenly, with strides
  // of about the square root of the range: how far a random interleaving strays from there.
  const auto even = static_cast<int>(std::int64_t{diagonal} * part.sizes.first / larger(part.sizes.sum(), 1));
  split<int> local = part.cut(diagonal, [&](int low, int high, auto holds) {
    return detail::gallop(low, high, smaller(even, high - 1), 1 << (31 - __clz(high - low + 1)) / 2, holds);
  });
  if constexpr (Kind == cut_kind::nested) {
    const merging_threads threads{static_cast<int>(threadIdx.x), cut_threads, tile_items};
    local = detail::split_at(detail::share_split(local, span.counts, threads, found.warp_cuts).begin);
  }
  if (base + offset - tile_items > whole.sizes.sum()) return;
  const split<std::int64_t> at{span.begin.first + local.first, span.begin.second + local.second};
  tiles.cuts[first_tile + threadIdx.x] = detail::balanced_if<Kind>(whole, at);
}

CUB_EXT_DETAIL_END
