// Chooses between the two problems that carry out a set operation.
#pragma once

#include <cub_ext/agent/lookback/problems/set_lookup.cuh>
#include <cub_ext/agent/lookback/problems/set_operation.cuh>
#include <cub_ext/core/outputs.cuh>
#include <cub_ext/dispatch/lookback.cuh>
#include <cub_ext/dispatch/merge.cuh>

CUB_EXT_DETAIL_BEGIN

/// The output of keys may be either input. Unless it `is_apart` from both, no tile may read outside its own keys.
template <class Rule, class Inputs, class KeysOut, class Values, class Count, class Combine>
cudaError_t run_set_operation(call_context call, const Inputs& inputs, KeysOut keys_out, const Values& values,
                              Count count, Combine combine, bool is_apart) {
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
  auto cuts = reserve_cuts<cut_kind::balanced>(space, tiles);
  const lookback_launch<set_problem<operation_type>> start(space, size.capacity);
  if constexpr (!Rule::keeps_seconds) {
    constexpr int ratio = larger(bytes_per_lookup / bytes_of<typename Inputs::key>, 16);
    const lookback_launch<set_lookup_problem<operation_type>> start_lookups(space, size.capacity / ratio);
    const bool is_first = Rule::keeps_firsts || size.first.capacity <= size.second.capacity;
    const std::int64_t small = is_first ? size.first.capacity : size.second.capacity;
    if (space.ready() && is_apart && small <= size.capacity / ratio)
      return start_lookups({operation, {size, is_first, small}}, call.stream);
  }
  if (!space.ready()) return space.status();
  if (tiles > (is_apart ? cuts.searching_tiles : 1)) {
    cuts.searching_tiles = 0;
    CUB_EXT_TRY(detail::find_cuts(inputs, cuts, tiles, tile_items, call.stream));
  }
  return start({operation, size, cuts}, call.stream);
}

template <class Rule, class Inputs, class KeysOut, class Values, class Count, class Combine = keep_first>
cudaError_t set_operation(call_context call, const Inputs& inputs, KeysOut keys_out, const Values& values, Count count,
                          Combine combine = {}) {
  using key = typename Inputs::key;
  const split<std::int64_t> sizes{inputs.size.first.capacity, inputs.size.second.capacity};
  const std::int64_t most = inputs.size.capacity < 0 ? 0 : Rule::most(sizes);
  const auto written = detail::span_of(detail::as_sink(keys_out), most, detail::as_counter(count));
  const bool is_apart =
      !moves_as_bytes<key> || detail::is_apart_from(written, detail::span_of(inputs.first, sizes.first),
                                                    detail::span_of(inputs.second, sizes.second));
  const auto run = [&](call_context nested, auto keys) {
    return detail::run_set_operation<Rule>(nested, keys, detail::movable_output<key>(keys_out), values, count, combine,
                                           is_apart);
  };
  return detail::with_movable_keys(call, inputs, run, written);
}

CUB_EXT_DETAIL_END
