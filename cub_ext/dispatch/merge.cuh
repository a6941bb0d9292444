// Cuts two sorted inputs into tiles, and launches the merge-path kernel or a set operation over them.
#pragma once

#include <cub_ext/agent/merge_path/kernel.cuh>
#include <cub_ext/agent/merge_path/problems/merge.cuh>
#include <cub_ext/dispatch/stand_ins.cuh>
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

template <cut_kind Kind>
tile_cuts<Kind> reserve_cuts(storage_layout& space, std::int64_t tiles) {
  return {space.take<split<std::int64_t>>(tiles + 2), self_searching_tiles};
}

template <cut_kind Kind, class Inputs>
cudaError_t find_cuts(const Inputs& inputs, tile_cuts<Kind> cuts, std::int64_t tiles, int tile_items,
                      cudaStream_t stream) {
  return detail::launch(cut_kernel<Kind, Inputs>,
                        {(tiles + 1) / cut_threads + 1, cut_threads, bytes_of<base_cuts<Kind>>, stream}, inputs, cuts,
                        tile_items);
}

/// A tile that searches for its own cuts reads anywhere in the inputs. So in a call that `may_overwrite` them, all cuts
/// are found before the first tile starts.
template <class Problem>
cudaError_t run_merge_path(call_context call, const Problem& problem, bool may_overwrite = false) {
  using memory = merge_path_memory<Problem>;
  constexpr tile_shape shape = Problem::shape;
  const std::int64_t tiles = divide_up<std::int64_t>(problem.inputs.size.capacity, shape.tile_items());
  storage_layout space(call);
  space.require(problem.inputs.size.capacity >= 0 && tiles < max_grid_blocks);
  auto cuts = detail::reserve_cuts<Problem::cuts>(space, tiles);
  memory* const spill = space.take<memory>(fits_in_shared<memory> ? 0 : tiles);
  if (!space.ready()) return space.status();
  if (tiles == 0) return cudaSuccess;

  if (may_overwrite && tiles > 1) cuts.searching_tiles = 0;
  if (tiles > cuts.searching_tiles)
    CUB_EXT_TRY(detail::find_cuts(problem.inputs, cuts, tiles, shape.tile_items(), call.stream));
  const launch_shape grid{tiles,
                          shape.threads(),
                          shared_bytes_for<memory>,
                          call.stream,
                          launch_order::beside_previous,
                          {shape.resident.blocks_of(shared_bytes_for<memory>), shape.resident.shared_percent()}};
  return detail::launch_padded(merge_path_kernel<Problem>, grid, shape.resident.guest_kilobytes, problem, cuts, spill,
                               usual_stores());
}

/// Both phases of `run(call, inputs)`, with keys that are those of the `inputs` or stand for them.
template <class Inputs, class Run, class... Outputs>
cudaError_t with_movable_keys(call_context call, const Inputs& inputs, Run run, Outputs... outputs) {
  using key = typename Inputs::key;
  const auto run_with_first = [&](call_context outer, auto first) {
    const auto run_with_both = [&](call_context nested, auto second) {
      auto less = detail::movable_test<key>(inputs.less);
      using movable = sorted_inputs<decltype(first), decltype(second), decltype(less), decltype(inputs.size)>;
      return run(nested, movable{first, second, less, inputs.size});
    };
    return detail::with_movable_items<key>(outer, inputs.second, inputs.size.second, run_with_both, outputs...);
  };
  return detail::with_movable_items<key>(call, inputs.first, inputs.size.first, run_with_first, outputs...);
}

template <class Inputs, class KeysOut>
cudaError_t merge(call_context call, const Inputs& inputs, KeysOut keys_out) {
  auto out = detail::movable_output<typename Inputs::key>(detail::unwrap(keys_out));
  return detail::with_movable_keys(call, inputs, [&](call_context nested, auto keys) {
    return detail::run_merge_path(nested, merge_keys_problem<decltype(keys), decltype(out)>{keys, out});
  });
}

template <class Inputs, class KeysOut, class Values>
cudaError_t merge(call_context call, const Inputs& inputs, KeysOut keys_out, const Values& values) {
  using value = typename Values::value;
  auto out = detail::movable_output<typename Inputs::key>(detail::unwrap(keys_out));
  return detail::with_movable_keys(call, inputs, [&](call_context with_keys, auto keys) {
    return detail::with_movable_items<value>(
        with_keys, values.first, keys.size.first, [&](call_context outer, auto first) {
          return detail::with_movable_items<value>(
              outer, values.second, keys.size.second, [&](call_context nested, auto second) {
                auto paired = detail::make_paired_values(first, second, detail::movable_output<value>(values.out));
                using problem = merge_pairs_problem<decltype(keys), decltype(out), decltype(paired)>;
                return detail::run_merge_path(nested, problem{{keys, out}, paired});
              });
        });
  });
}

CUB_EXT_DETAIL_END
