// Reduces each run of equal keys to its last key and one value.
#pragma once

#include <cub_ext/tile/compaction.cuh>
#include <cub_ext/tile/runs.cuh>

namespace cub_ext::detail {

template <class Accumulator, class Keys, class KeySink, class Values, class ValueSink, class Counter, class Operator,
          class Equal, class Size>
struct reduce_by_key_problem {
  using key = value_of<Keys>;
  using item = value_of<Values>;
  using aggregate = run_state<Accumulator, std::int64_t>;
  static constexpr tile_shape shape = shape_of_columns(keyed_tile, bytes_of<key>, bytes_of<item>,
                                                       sizeof(item) == sizeof(Accumulator) ? 0 : bytes_of<Accumulator>);

  struct chunk_stage {
    column<key, shape.items> keys;
    column_pair<item, Accumulator, shape.items> values;
  };
  using stage = chunk_stage[shape.warps];

  struct summary {
    uninitialized<aggregate> total;
    bit_set<shape.items> ends;
  };

  Keys keys;
  KeySink keys_out;
  Values values;
  ValueSink values_out;
  Counter counter;
  Operator op;
  Equal equal;
  Size size;

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) {
    return aggregate::combine(earlier, later, op);
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return just(aggregate::of(counter.start(), {})); }

  /// Replaces each value by the partial result of its run within the strip.
  template <class Chunk>
  CUB_EXT_DEVICE summary summarize(Chunk& chunk, stage& staged) {
    chunk_stage& mine = staged[chunk.warp];
    chunk.fetch(mine.keys, keys, /*prefetches=*/false);
    chunk.fetch(mine.values.in, values, /*prefetches=*/false);
    const auto next = load_key_after(chunk, keys);
    chunk.finish_loads();
    const auto ends = find_run_ends(chunk, mine.keys, next, equal);
    maybe<Accumulator> running;
    rewrite_strip(chunk, mine.values, [&](int index, const item& value) {
      running.append(static_cast<Accumulator>(value), op);
      running.present = !ends.has(index);
      return running.get();
    });
    return {just(aggregate::of(ends.count(), running)).value, ends};
  }

  /// Only a strip's first run can have begun before the strip, and only the chunk's first before the chunk.
  template <class Chunk, class LookBack>
  CUB_EXT_DEVICE void emit(Chunk& chunk, stage& staged, const summary& mine, const chunk_sums<aggregate>& sums,
                           LookBack look_back) {
    auto& run_keys = staged[chunk.warp].keys;
    auto& results = staged[chunk.warp].values.out;
    const auto runs = share_of(mine.ends, sums, [](const aggregate& sum) { return sum.ends; });
    const int first_end = mine.ends.lowest();
    const auto prepend = [&](const maybe<aggregate>& earlier, int slot) {
      if (first_end < 0 || !earlier.present || !earlier.get().is_open) return;
      results.slots()[slot].set(static_cast<Accumulator>(op(earlier.get().value.get(), results.slots()[slot].get())));
    };
    prepend(sums.before_strip, chunk.strip_start() + first_end);
    pack_kept(chunk, run_keys, runs);
    pack_kept(chunk, results, runs);
    const maybe<aggregate> before = look_back().before_chunk;
    if (runs.rank == 0) prepend(before, runs.is_worth_packing() ? 0 : chunk.strip_start() + first_end);
    write_kept(chunk, run_keys, runs, keys_out, before.get().ends);
    write_kept(chunk, results, runs, values_out, before.get().ends);
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total) { counter.put(total.get().ends); }
};

}  // namespace cub_ext::detail
