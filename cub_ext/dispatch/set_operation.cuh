// Chooses between the two problems that carry out a set operation.
#pragma once

#include <cub_ext/agent/lookback/problems/set_lookup.cuh>
#include <cub_ext/agent/lookback/problems/set_operation.cuh>
#include <cub_ext/core/outputs.cuh>
#include <cub_ext/dispatch/lookback.cuh>
#include <cub_ext/dispatch/merge.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Rule, class Inputs, class KeysOut, class Values, class Count, class Combine = keep_first>
cudaError_t set_operation(call_context call, const Inputs& inputs, KeysOut keys_out, const Values& values, Count count,
                          Combine combine = {}) {
  using operation_type =
      set_call<Rule, Inputs, decltype(detail::as_sink(keys_out)), Values, decltype(detail::as_counter(count)), Combine>;
  const operation_type operation{inputs, detail::as_sink(keys_out), values, detail::as_counter(count), combine};
  const auto& size = inputs.size;
  storage_layout space(call);
  space.require(operation.keys_out.valid() && !detail::is_read_from(size.first, operation.counter) &&
                !detail::is_read_from(size.second, operation.counter));
  if constexpr (operation_type::has_values) space.require(values.out.valid());

  // Storage is that of the general problem either way, so that it never shrinks as an input grows.
  constexpr int tile_items = set_problem<operation_type>::tile_items;
  const std::int64_t tiles = divide_up<std::int64_t>(size.capacity, tile_items);
  auto cuts = reserve_cuts<true>(space, tiles);
  const lookback_launch<set_problem<operation_type>> start(space, size.capacity);
  if constexpr (!Rule::keeps_seconds) {
    constexpr int ratio = larger(bytes_per_lookup / bytes_of<typename Inputs::key>, 16);
    const lookback_launch<set_lookup_problem<operation_type>> start_lookups(space, size.capacity / ratio);
    const bool is_first = Rule::keeps_firsts || size.first.capacity <= size.second.capacity;
    const std::int64_t small = is_first ? size.first.capacity : size.second.capacity;
    if (space.ready() && small <= size.capacity / ratio)
      return start_lookups({operation, {size, is_first, small}}, call.stream);
  }
  if (!space.ready()) return space.status();
  if (tiles > cuts.searching_tiles) {
    cuts.searching_tiles = 0;
    CUB_EXT_TRY(detail::find_cuts(inputs, cuts, tiles, tile_items, call.stream));
  }
  return start({operation, size, cuts}, call.stream);
}

CUB_EXT_DETAIL_END
