// Cuts two sorted inputs into tiles, and launches the merge-path kernel or a set operation over them.
#pragma once

#include <cub_ext/agent/merge_path/kernel.cuh>
#include <cub_ext/agent/merge_path/problems/merge.cuh>
#include <cub_ext/runtime/launch.cuh>
#include <cub_ext/runtime/storage_layout.cuh>

CUB_EXT_DETAIL_BEGIN

template <class FirstSize, class SecondSize>
auto make_two_sizes(FirstSize first_size, SecondSize second_size) {
  two_sizes<decltype(detail::as_size(first_size)), decltype(detail::as_size(second_size))> sizes{
      detail::as_size(first_size), detail::as_size(second_size), -1};
  if (sizes.first.capacity >= 0 && sizes.second.capacity >= 0 &&
      sizes.first.capacity <= INT64_MAX - sizes.second.capacity) {
    sizes.capacity = sizes.first.capacity + sizes.second.capacity;
  }
  return sizes;
}

template <class First, class FirstSize, class Second, class SecondSize, class Less>
auto make_sorted_inputs(First first, FirstSize first_size, Second second, SecondSize second_size, Less less) {
  static_assert(std::is_constructible_v<value_of<First>, value_of<Second>>,
                "the second input's keys must convert to the first's");
  auto sizes = detail::make_two_sizes(first_size, second_size);
  return sorted_inputs<decltype(detail::unwrap(first)), decltype(detail::unwrap(second)), Less, decltype(sizes)>{
      detail::unwrap_input(first), detail::unwrap_input(second), less, sizes};
}

template <class First, class Second, class Out>
auto make_paired_values(First first, Second second, Out out) {
  static_assert(std::is_constructible_v<value_of<First>, value_of<Second>>,
                "the second input's values must convert to the first's");
  return paired_values<decltype(detail::unwrap(first)), decltype(detail::unwrap(second)), Out>{
      detail::unwrap_input(first), detail::unwrap_input(second), out};
}

template <bool Balanced>
tile_cuts<Balanced> reserve_cuts(storage_layout& space, std::int64_t tiles) {
  const std::int64_t searching = self_searching_tiles;
  return {space.take<split<std::int64_t>>(tiles > searching ? tiles + 2 : 0), searching};
}

template <bool Balanced, class Inputs>
cudaError_t find_cuts(const Inputs& inputs, tile_cuts<Balanced> cuts, std::int64_t tiles, int tile_items,
                      cudaStream_t stream) {
  return detail::launch(cut_kernel<Balanced, Inputs>,
                        {(tiles + 1) / cut_threads + 1, cut_threads, bytes_of<split<std::int64_t>[2]>, stream}, inputs,
                        cuts, tile_items);
}

template <class Problem>
cudaError_t run_merge_path(call_context call, const Problem& problem) {
  using memory = merge_path_memory<Problem>;
  constexpr tile_shape shape = Problem::shape;
  const std::int64_t tiles = divide_up<std::int64_t>(problem.inputs.size.capacity, shape.tile_items());
  storage_layout space(call);
  space.require(problem.inputs.size.capacity >= 0 && tiles < max_grid_blocks);
  const auto cuts = reserve_cuts<false>(space, tiles);
  memory* const spill = space.take<memory>(fits_in_shared<memory> ? 0 : tiles);
  if (!space.ready()) return space.status();
  if (tiles == 0) return cudaSuccess;

  if (tiles > cuts.searching_tiles)
    CUB_EXT_TRY(detail::find_cuts(problem.inputs, cuts, tiles, shape.tile_items(), call.stream));
  return detail::launch(merge_path_kernel<Problem>,
                        {tiles,
                         shape.threads(),
                         shared_bytes_for<memory>,
                         call.stream,
                         launch_order::beside_previous,
                         {shape.resident.blocks_of(shared_bytes_for<memory>), shape.resident.shared_percent()}},
                        problem, cuts, spill);
}

template <class Inputs, class KeysOut>
cudaError_t merge(call_context call, const Inputs& inputs, KeysOut keys_out) {
  return detail::run_merge_path(
      call, merge_keys_problem<Inputs, decltype(detail::unwrap(keys_out))>{inputs, detail::unwrap(keys_out)});
}

template <class Inputs, class KeysOut, class Values>
cudaError_t merge(call_context call, const Inputs& inputs, KeysOut keys_out, const Values& values) {
  return detail::run_merge_path(call, merge_pairs_problem<Inputs, decltype(detail::unwrap(keys_out)), Values>{
                                          {inputs, detail::unwrap(keys_out)}, values});
}

CUB_EXT_DETAIL_END
