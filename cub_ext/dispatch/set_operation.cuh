// Chooses between the two problems that carry out a set operation.
#pragma once

#include <cub_ext/agent/problems/set_lookup.cuh>
#include <cub_ext/agent/problems/set_operation.cuh>
#include <cub_ext/dispatch/lookback.cuh>
#include <cub_ext/dispatch/merge.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

/// A lookup costs about as much as streaming this many bytes of the large input.
inline constexpr int bytes_per_lookup = 512;

template <class Rule, class Inputs, class KeysOut, class Values, class Count, class Combine = keep_first>
cudaError_t set_operation(void* storage, std::size_t& bytes, const Inputs& inputs, KeysOut keys_out,
                          const Values& values, Count count, cudaStream_t stream, Combine combine = {}) {
  using call_type = set_call<Rule, Inputs, decltype(as_sink(keys_out)), Values, decltype(as_counter(count)), Combine>;
  const call_type call{inputs, as_sink(keys_out), values, as_counter(count), combine};
  const auto& size = inputs.size;
  scratch space(storage, bytes);
  space.require(call.keys_out.valid() && !is_read_from(size.first, call.counter) &&
                !is_read_from(size.second, call.counter));
  if constexpr (call_type::has_values) space.require(values.out.valid());

  // Storage is that of the general problem either way, so that it never shrinks as an input grows.
  constexpr int tile_items = set_problem<call_type>::tile_items;
  const std::int64_t tiles = divide_up<std::int64_t>(size.capacity, tile_items);
  auto cuts = reserve_cuts<true>(space, tiles);
  const lookback_launch<set_problem<call_type>> start(space, size.capacity);
  if constexpr (!Rule::keeps_seconds) {
    constexpr int ratio = larger(bytes_per_lookup / bytes_of<typename Inputs::key>, 16);
    const lookback_launch<set_lookup_problem<call_type>> start_lookups(space, size.capacity / ratio);
    const bool is_first = Rule::keeps_firsts || size.first.capacity <= size.second.capacity;
    const std::int64_t small = is_first ? size.first.capacity : size.second.capacity;
    if (space.ready() && small <= size.capacity / ratio) return start_lookups({call, {size, is_first, small}}, stream);
  }
  if (!space.ready()) return space.status();
  if (tiles > cuts.searching_tiles) {
    cuts.searching_tiles = 0;
    CUB_EXT_TRY(find_cuts(inputs, cuts, tiles, tile_items, stream));
  }
  return start({call, size, cuts}, stream);
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
