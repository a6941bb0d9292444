// Launches the search for the first item that passes a test.
#pragma once

#include <cub_ext/agent/search/find_kernel.cuh>
#include <cub_ext/dispatch/for_each.cuh>

CUB_EXT_DETAIL_BEGIN

template <class In, class Out, class Predicate, class Size>
cudaError_t find_first(call_context call, In in, Out out, Predicate predicate, Size num_items) {
  using tiles = find_tiles<decltype(detail::unwrap(in)), Predicate>;
  const auto size = detail::as_size(num_items);
  storage_layout space(call);
  space.require(size.capacity >= 0);
  const find_state state{space.take<find_state::memory>(1)};
  if (!space.ready()) return space.status();

  const auto kernel = find_kernel<tiles, decltype(detail::as_size(num_items)), decltype(detail::unwrap(out))>;
  launch_shape grid{0, for_each_threads, bytes_of<int[for_each_threads / warp_threads]>, call.stream,
                    launch_order::beside_previous};
  kernel_properties properties{};
  CUB_EXT_TRY(detail::describe(kernel, grid, properties));
  grid.blocks = clamp<std::int64_t>(divide_up<std::int64_t>(size.capacity, tiles::tile_items), 1,
                                    larger(properties.resident_blocks, 1));
  if (grid.blocks > 1) CUB_EXT_TRY(detail::for_each(state, 1, call.stream));
  return detail::launch(kernel, grid, tiles{detail::unwrap_input(in), predicate}, size, detail::unwrap(out), state);
}

CUB_EXT_DETAIL_END
