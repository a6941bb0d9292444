// Cuts two sorted inputs into tiles, and launches the merge-path kernel or a set operation over them.
#pragma once

#include <cub_ext/agent/merge_kernel.cuh>
#include <cub_ext/dispatch/scratch.cuh>
#include <cub_ext/util/operands.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

template <class First, class FirstSize, class Second, class SecondSize, class Less>
auto make_sorted_inputs(First first, FirstSize first_size, Second second, SecondSize second_size, Less less) {
  static_assert(std::is_constructible_v<value_of<First>, value_of<Second>>,
                "the second input's keys must convert to the first's");
  two_sizes<decltype(as_size(first_size)), decltype(as_size(second_size))> sizes{as_size(first_size),
                                                                                 as_size(second_size), -1};
  if (sizes.first.capacity >= 0 && sizes.second.capacity >= 0 &&
      sizes.first.capacity <= INT64_MAX - sizes.second.capacity) {
    sizes.capacity = sizes.first.capacity + sizes.second.capacity;
  }
  return sorted_inputs<decltype(unwrap(first)), decltype(unwrap(second)), Less, decltype(sizes)>{
      unwrap_input(first), unwrap_input(second), less, sizes};
}

template <class First, class Second, class Out>
auto make_paired_values(First first, Second second, Out out) {
  static_assert(std::is_constructible_v<value_of<First>, value_of<Second>>,
                "the second input's values must convert to the first's");
  return paired_values<decltype(unwrap(first)), decltype(unwrap(second)), Out>{unwrap_input(first),
                                                                               unwrap_input(second), out};
}

/// About as many tiles as are resident at once can search for their own cuts in less time than a launch takes.
inline constexpr int self_searching_tiles = 768;

template <bool Balanced>
tile_cuts<Balanced> reserve_cuts(scratch& space, std::int64_t tiles) {
  const std::int64_t searching = self_searching_tiles;
  return {space.take<split<std::int64_t>>(tiles > searching ? tiles + 2 : 0), searching};
}

template <bool Balanced, class Inputs>
cudaError_t find_cuts(const Inputs& inputs, tile_cuts<Balanced> cuts, std::int64_t tiles, int tile_items,
                      cudaStream_t stream) {
  return launch(cut_kernel<Balanced, Inputs>,
                {(tiles + 1) / cut_threads + 1, cut_threads, bytes_of<split<std::int64_t>[2]>, stream}, inputs, cuts,
                tile_items);
}

template <class Inputs, class KeysOut, class Values>
cudaError_t merge(void* storage, std::size_t& bytes, const Inputs& inputs, KeysOut keys_out, const Values& values,
                  cudaStream_t stream) {
  using memory = merge_memory<typename Inputs::key, Values>;
  const std::int64_t tiles = divide_up<std::int64_t>(inputs.size.capacity, memory::tile_items);
  scratch space(storage, bytes);
  space.require(inputs.size.capacity >= 0 && tiles < max_grid_blocks);
  const auto cuts = reserve_cuts<false>(space, tiles);
  memory* const spill = space.take<memory>(fits_in_shared<memory> ? 0 : tiles);
  if (!space.ready()) return space.status();
  if (tiles == 0) return cudaSuccess;

  if (tiles > cuts.searching_tiles) CUB_EXT_TRY(find_cuts(inputs, cuts, tiles, memory::tile_items, stream));
  return launch(merge_kernel<Inputs, decltype(unwrap(keys_out)), Values>,
                {tiles, memory::threads, shared_bytes_for<memory>, stream, launch_order::beside_previous}, inputs,
                unwrap(keys_out), values, cuts, spill);
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
