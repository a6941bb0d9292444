// The merge-path kernel: each block merges one tile of the output. See docs/design-merge.md.
#pragma once

#include <cub_ext/agent/tile_cuts.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

/// What a block needs to merge keys and, if there are any, values.
template <class Key, class Values>
struct merge_memory {
  static constexpr bool has_values = Values::staged_bytes > 0;
  static constexpr tile_shape shape = merge_shape(large_tile, bytes_of<Key> + Values::staged_bytes);
  static constexpr int warps = shape.warps;
  static constexpr int strip_items = shape.items;
  static constexpr int threads = warps * warp_threads;
  static constexpr int tile_items = threads * strip_items;

  merge_stage<Key, warps, strip_items> keys;
  std::conditional_t<has_values, merge_stage<typename Values::value, warps, strip_items>, char> values;
  split<std::int64_t> found_cuts[2];

  std::uint64_t load_barrier;
};

/// Writes each thread's strip over the stage, aligned as the output is, and starts to store the first `count` items.
template <class Team, class T, int Warps, int Items, class Out>
CUB_EXT_DEVICE void store_strips(const Team& team, merge_stage<T, Warps, Items>& stage,
                                 const register_strip<T, Items>& strip, Out out, int count) {
  uninitialized<T>* tile = &stage.at(0);
  if constexpr (points_to<Out, T>) tile = &stage.at(misalignment(out));
  team.sync();
#pragma unroll
  for (int index = 0; index < Items; ++index) tile[team.rank * Items + index] = strip[index];
  team.hand_over_stage();
  team.template store<true>(out, &tile->get(), count);
}

template <class Inputs, class KeysOut, class Values, class Memory = merge_memory<typename Inputs::key, Values>>
__global__ void __launch_bounds__(Memory::threads, blocks_to_aim_for(Memory::shape, bytes_of<Memory>))
    merge_kernel(Inputs inputs, KeysOut keys_out, Values values, tile_cuts<false> tiles, Memory* spill) {
  constexpr int items = Memory::strip_items;
  // After `cut_kernel` the inputs are ready, but even if no tile needs its cuts, this grid must not end before it.
  const bool follows_cuts = gridDim.x > tiles.searching_tiles;
  if (!follows_cuts || blockIdx.x == gridDim.x - 1) wait_for_previous_grid();
  Memory& memory = block_memory(spill);
  const auto whole = inputs.ranges();
  const std::int64_t offset = std::int64_t{blockIdx.x} * Memory::tile_items;
  if (offset >= whole.sizes.sum()) return;

  team<Memory::threads, fits_in_shared<Memory>> block(static_cast<int>(threadIdx.x), &memory.load_barrier);
  const tile_span span = tiles.span_of<Memory::warps>(blockIdx.x, Memory::tile_items, whole, memory.found_cuts);
  const split<int> key_origin = memory.keys.fetch(block, inputs.first, inputs.second, span);
  [[maybe_unused]] split<int> value_origin{};
  if constexpr (Memory::has_values) value_origin = memory.values.fetch(block, values.first, values.second, span);
  block.finish_loads();

  const int count = span.counts.sum();
  const split<int> begin =
      memory.keys.ranges(key_origin, span.counts, inputs.less).cut(smaller(block.rank * items, count));
  register_strip<typename Inputs::key, items> keys;
  [[maybe_unused]] const auto steps =
      memory.keys.template merge<false, fits_in_shared<Memory>>(key_origin, begin, span.counts, inputs.less, keys);
  store_strips(block, memory.keys, keys, keys_out + offset, count);
  if constexpr (Memory::has_values) {
    register_strip<typename Values::value, items> gathered;
    memory.values.gather(value_origin, steps, gathered);
    store_strips(block, memory.values, gathered, values.out + offset, count);
  }
  block.finish_stores();
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
