// Reduces each run of equal keys to its last key and one value.
#pragma once

#include <cub_ext/tile/compaction.cuh>
#include <cub_ext/tile/runs.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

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

  using prepared = share<shape.items>;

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
  template <class Chunk>
  CUB_EXT_DEVICE prepared prepare(Chunk& chunk, stage& staged, const summary& mine, const chunk_sums<aggregate>& sums) {
    auto& results = staged[chunk.warp].values.out;
    const auto runs = share_of(mine.ends, sums, [](const aggregate& sum) { return sum.ends; });
    if (const int first_end = mine.ends.lowest(); first_end >= 0)
      prepend(sums.before_strip, results.slots()[chunk.strip_start() + first_end]);
    pack_kept(chunk, staged[chunk.warp].keys, runs);
    pack_kept(chunk, results, runs);
    return runs;
  }

  template <class Chunk>
  CUB_EXT_DEVICE void emit(Chunk& chunk, stage& staged, const prepared& runs, const prefixes<aggregate>& known) {
    auto& results = staged[chunk.warp].values.out;
    if (const int first_end = runs.marks.lowest(); runs.rank == 0 && first_end >= 0)
      prepend(known.before_chunk, results.slots()[runs.is_worth_packing() ? 0 : chunk.strip_start() + first_end]);
    write_kept(chunk, staged[chunk.warp].keys, runs, keys_out, known.before_chunk.get().ends);
    write_kept(chunk, results, runs, values_out, known.before_chunk.get().ends);
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t /*size*/) { counter.put(total.get().ends); }

 private:
  CUB_EXT_DEVICE void prepend(const maybe<aggregate>& earlier, uninitialized<Accumulator>& result) {
    if (!earlier.present || !earlier.get().is_open) return;
    result.set(static_cast<Accumulator>(op(earlier.get().value.get(), result.get())));
  }
};

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
