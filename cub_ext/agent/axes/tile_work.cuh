// What scans and reductions along an axis share: a block stages its tile, and builds the trees of its lines.
#pragma once

#include <cub_ext/agent/axes/packs.cuh>
#include <cub_ext/agent/axes/staging.cuh>
#include <cub_ext/agent/axes/tile_tree.cuh>
#include <cub_ext/tile/shared_carver.cuh>

CUB_EXT_DETAIL_BEGIN

/// The shared memory of a block that stages an `Item` and a `Result` for each item. They share a place if they can.
template <class Item, class Accumulator, class Result = Item>
struct axis_memory {
  using item = Item;
  using accumulator = Accumulator;

  static constexpr bool is_overlaid = sizeof(Result) == sizeof(Item) && alignof(Result) <= alignof(Item);
  static constexpr int staged_bytes = bytes_of<Item> + (is_overlaid ? 0 : bytes_of<Result>);
  static constexpr int stretch_items = detail::stretch_items_for(column_bytes<Item>, column_bytes<Accumulator>);

  std::uint64_t* load_barrier;
  Item* items;
  Result* results;
  uninitialized<Accumulator>* nodes;        ///< Unless each line is one stretch.
  uninitialized<Accumulator>* before_tile;  ///< Each line's prefix, if lines have several tiles.

  CUB_EXT_HOST_DEVICE axis_memory(shared_carver& carver, const axis_tiling& tiling) {
    const int staged = tiling.slabs * tiling.slab_pitch;
    const int lines = tiling.slabs * tiling.columns;
    const int stretches = has_trees(tiling) ? lines * divide_up(tiling.rows, stretch_items) : 0;
    load_barrier = carver.take<std::uint64_t>(1);
    items = carver.take<Item>(staged + spare_items<Item>);
    results = carver.take<Result>(is_overlaid ? 0 : staged + spare_items<Result>);
    nodes = carver.take<uninitialized<Accumulator>>(stretch_tree<Accumulator>::places_for(stretches));
    before_tile = carver.take<uninitialized<Accumulator>>(tiling.row_tiles > 1 ? lines : 0);
  }

  static CUB_EXT_HOST_DEVICE bool has_trees(const axis_tiling& tiling) { return tiling.shape.length > stretch_items; }

 private:
  /// For `place_in_stage`.
  template <class T>
  static constexpr int spare_items = divide_up(vector_bytes, bytes_of<T>);
};

/// Calls `visit(rank, item)` in order on a stretch's items after its first, which lie `step` apart.
///
/// It reads several before it visits them, since the compiler cannot move a read above a visit's write.
template <class Item, class Visit>
CUB_EXT_DEVICE void visit_later_items(const Item* first, int count, int step, Visit visit) {
  constexpr int batch = stretch_batch<Item>;
  int rank = 1;
  if constexpr (batch > 1) {
#pragma unroll 1
    for (; rank + batch <= count; rank += batch) {
      uninitialized<Item> items[batch];
#pragma unroll
      for (int index = 0; index < batch; ++index) items[index].set(first[(rank + index) * step]);
#pragma unroll
      for (int index = 0; index < batch; ++index) visit(rank + index, items[index].get());
    }
  }
#pragma unroll 1
  for (; rank < count; ++rank) visit(rank, first[rank * step]);
}

/// One block's work on its tile. All its threads make the same calls, but for `fold`, `prefetch` and `prefix_of`.
///
/// A `Fold` has `lift` and `op`, as in `segment_reduction_contract`.
template <class Memory>
struct axis_tile_work {
  using item = typename Memory::item;
  using accumulator = typename Memory::accumulator;

  const axis_tiling& tiling;
  Memory memory;
  axis_tile tile;
  axis_block block;
  stretch_tree<accumulator> tree;
  item* items = nullptr;  ///< Where those that were last loaded begin.

  CUB_EXT_DEVICE axis_tile_work(const axis_tiling& tiling, shared_carver carver)
      : tiling(tiling),
        memory(carver, tiling),
        tile(tiling, blockIdx.x),
        block(static_cast<int>(threadIdx.x), memory.load_barrier, axis_stores),
        tree(memory.nodes, tile.lines()) {}

  CUB_EXT_DEVICE int last_stretch() const { return (tile.rows - 1) / Memory::stretch_items; }

  /// Stages a `part` of the tile, or all of it. If the input `is_constant`, no block writes to it.
  template <class In>
  CUB_EXT_DEVICE void load(In in, const axis_tile& part, bool is_constant) {
    const tile_strips strips = part.strips(tiling);
    items = detail::place_in_stage(memory.items, in, strips);
    detail::start_loading(block, items, in, strips, is_constant && part.has_margins(tiling, /*margin=*/4));
    if (tiling.prefetch_items > 0 && block.rank == 0) prefetch(in);
    axis_block::finish_item_loads();
    block.finish_loads();
  }

  /// The tiles of the same rows share out a contiguous part of the array that lies further on.
  template <class In>
  CUB_EXT_DEVICE void prefetch(In in) const {
    const AxisShape& shape = tiling.shape;
    const std::int64_t band = tile.first_item(shape) - tile.first_column;
    const std::int64_t first = band + tile.first_column * tile.rows + tiling.prefetch_items;
    const int count = tile.lines() * tile.rows;
    if (first + count <= shape.outer * shape.length * shape.inner) block.prefetch(in + first, count);
  }

  template <class Visit>
  CUB_EXT_DEVICE void for_own_stretches(const axis_tile& part, Visit visit) const {
    detail::for_each_stretch<Memory::stretch_items, axis_threads>(tiling, part, visit);
  }

  /// The total of a stretch of the staged `part`, from left to right.
  template <class Fold>
  CUB_EXT_DEVICE uninitialized<accumulator> fold(const axis_tile& part, const line_stretch& stretch,
                                                 Fold& folding) const {
    const item* const first = items + stretch.start;
    const std::int64_t first_rank = part.first_row + stretch.index * Memory::stretch_items;
    uninitialized<accumulator> total;
    total.set(folding.lift(*first, first_rank));
    detail::visit_later_items(first, stretch.items, tile.columns, [&](int rank, const item& later) {
      total.set(static_cast<accumulator>(folding.op(total.get(), folding.lift(later, first_rank + rank))));
    });
    return total;
  }

  /// Puts the totals of the staged `part`'s stretches into the trees.
  template <class Fold>
  CUB_EXT_DEVICE void fold_into_trees(const axis_tile& part, Fold& folding) const {
    const int earlier = static_cast<int>(part.first_row - tile.first_row) / Memory::stretch_items;
    for_own_stretches(part, [&](line_stretch stretch) {
      tree.at(stretch.line, earlier + stretch.index) = fold(part, stretch, folding);
    });
  }

  /// A line's last stretch joins no node, so that its place in the tree keeps its own total.
  template <class Operator>
  CUB_EXT_DEVICE void build_trees(Operator& op) const {
    tree.build(tile.is_last ? last_stretch() : last_stretch() + 1, op);
  }

  /// Gives the lines' later tiles their nodes. If this one `needs_prefix`, it then folds the earlier ones' into `seed`.
  template <class Operator>
  CUB_EXT_DEVICE void exchange_nodes(posted<accumulator>* nodes, bool needs_prefix, maybe<accumulator> seed,
                                     Operator& op) const {
    if (tiling.row_tiles == 1) return;
    tile_tree<accumulator> tiles(nodes, tiling, tile);
    if (__ballot_sync(all_lanes, tiles.has_line()) != 0) {
      tiles.publish(tree.at(tiles.has_line() ? tiles.line() : 0, last_stretch()), needs_prefix, op);
      if (needs_prefix) {
        tiles.advance(seed, op);
        if (tiles.leads_team()) memory.before_tile[tiles.line()] = seed.value;
      }
    }
    if (needs_prefix) __syncthreads();
  }

  /// Everything before a stretch. It comes after `exchange_nodes`, with the same `seed`.
  template <class Operator>
  CUB_EXT_DEVICE maybe<accumulator> prefix_of(int line, int stretch, const maybe<accumulator>& seed,
                                              Operator& op) const {
    maybe<accumulator> prefix = seed;
    if (tile.row_tile > 0) prefix.set(memory.before_tile[line].get());
    tree.advance(prefix, line, stretch, op);
    return prefix;
  }
};

CUB_EXT_DETAIL_END
