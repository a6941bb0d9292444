// Operations on sorted multisets: tiles cut along the balanced path, whose output offsets come from the lookback.
#pragma once
#ifndef SETKB
#define SETKB 28
#endif
#ifndef AHEAD
#define AHEAD 0
#endif

#include <cub_ext/agent/merge_kernel.cuh>
#include <cub_ext/block/warp_steps.cuh>
#include <cub_ext/tile/compaction.cuh>

namespace cub_ext::detail {

/// Which keys an operation keeps: the unmatched ones of either input, and one of each matched pair.
template <bool Firsts, bool Seconds, bool Pairs>
struct set_rule {
  static constexpr bool keeps_firsts = Firsts, keeps_seconds = Seconds;

  static CUB_EXT_DEVICE std::uint32_t keeps(std::uint32_t first, std::uint32_t second) {
    return (Firsts ? first & ~second : 0) | (Seconds ? second & ~first : 0) | (Pairs ? first & second : 0);
  }

  /// The documented capacity of the output. Only unsorted inputs can yield more, and the excess is dropped.
  static CUB_EXT_DEVICE std::int64_t most(split<std::int64_t> sizes) {
    if (Seconds) return sizes.sum();
    return Firsts ? sizes.first : smaller(sizes.first, sizes.second);
  }
};

using set_union = set_rule<true, true, true>;
using set_intersection = set_rule<false, false, true>;
using set_difference = set_rule<true, false, false>;
using set_symmetric_difference = set_rule<true, true, false>;

/// Leaves registers for a strip of merged keys with seven tiles resident.
inline constexpr tile_budget set_tile{4, SETKB * 1024};

/// The arguments of a set operation, and the counting that its two problems share.
template <class Rule, class Inputs, class KeySink, class Values, class Counter>
struct set_call {
  using rule = Rule;
  using key = typename Inputs::key;
  using memory = merge_memory<key, Values, set_tile>;
  using aggregate = std::int64_t;

  Inputs inputs;
  KeySink keys_out;
  Values values;
  Counter counter;

  CUB_EXT_DEVICE aggregate combine(aggregate earlier, aggregate later) const { return earlier + later; }
  CUB_EXT_DEVICE maybe<aggregate> seed() const { return just(counter.start()); }

  /// Tiles ask before they publish, since the last one changes the count.
  CUB_EXT_DEVICE std::int64_t output_end() const { return counter.start() + Rule::most(inputs.size.each()); }
  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total) { counter.put(smaller(total.get(), output_end())); }
};

template <class Call>
struct set_problem : Call {
  using stage = typename Call::memory;
  using value = typename decltype(Call::values)::value;
  static constexpr tile_shape shape = stage::shape;
  static constexpr int items = shape.items;
  static constexpr bool reads_second_values = Call::rule::keeps_seconds || !std::is_same_v<typename decltype(Call::values)::combiner, keep_first>;

  struct summary {
    uninitialized<std::int64_t> total;
    std::int64_t output_end;
    bit_set<items> kept;
    register_strip<typename Call::key, items> keys;
    register_strip<value, stage::has_values ? items : 1> values;
  };

  decltype(Call::inputs.size) size;
  tile_cuts<true> tiles;

  template <class Chunk>
  CUB_EXT_DEVICE summary summarize(Chunk& chunk, stage& staged) {
    auto& inputs = this->inputs;
    [[maybe_unused]] auto& values = this->values;
    team<stage::threads, Chunk::stage_is_shared> block(static_cast<int>(threadIdx.x), &staged.load_barrier);
    tile_span span =
        tiles.template span_of<stage::warps>(chunk.tile, stage::tile_items, inputs.ranges(), staged.found_cuts);
    const split<int> counts = span.counts;
    const split<int> key_origin = staged.keys.fetch(block, inputs.first, inputs.second, span);
    [[maybe_unused]] split<int> value_origin{};
    if constexpr (stage::has_values) {
      if (!reads_second_values) span.counts.second = 0;
      value_origin = staged.values.fetch(block, values.first, values.second, span);
    }
    if (const std::int64_t later = chunk.tile + AHEAD; AHEAD > 0 && tiles.searching_tiles == 0 && chunk.warp == stage::warps - 1 && later * stage::tile_items < chunk.size) {
      const tile_span ahead = tiles.stored_span(later, span.sizes);
      chunk.prefetch(inputs.first + ahead.begin.first, ahead.counts.first);
      chunk.prefetch(inputs.second + ahead.begin.second, ahead.counts.second);
      if constexpr (stage::has_values) {
        chunk.prefetch(values.first + ahead.begin.first, ahead.counts.first);
        if (reads_second_values) chunk.prefetch(values.second + ahead.begin.second, ahead.counts.second);
      }
    }
    summary mine;
    mine.output_end = this->output_end();
    block.finish_loads();

    const auto ranges = staged.keys.ranges(key_origin, counts, inputs.less);
    const split<int> begin = ranges.balance(ranges.cut(smaller(block.rank * items, counts.sum())));
    if (chunk.lane() == 0) staged.warp_begins[chunk.warp] = begin;
    block.sync();
    split<int> end = shuffle_down(begin, 1);
    if (chunk.lane() == warp_threads - 1)
      end = chunk.warp + 1 < stage::warps ? staged.warp_begins[chunk.warp + 1] : counts;
    const auto steps =
        staged.keys.template merge<true, Chunk::stage_is_shared>(key_origin, begin, end, inputs.less, mine.keys);
    mine.kept = bit_set<items>::from_words(
        [&](int word) { return Call::rule::keeps(steps.took_first.words[word], steps.took_second.words[word]); });
    if constexpr (stage::has_values) staged.values.gather(value_origin, steps, mine.kept, values.combine, mine.values);
    mine.total.set(mine.kept.count());
    return mine;
  }

  template <class Chunk, class LookBack>
  CUB_EXT_DEVICE void emit(Chunk& chunk, stage& staged, const summary& mine, const chunk_sums<std::int64_t>& sums,
                           LookBack look_back) {
    const auto kept = share_of(mine.kept, sums, [](std::int64_t sum) { return sum; });
    pack_strip(staged.keys.packed[chunk.warp], mine.keys, kept);
    if constexpr (stage::has_values) pack_strip(staged.values.packed[chunk.warp], mine.values, kept);
    const std::int64_t first = look_back().before_chunk.get();
    const auto count = static_cast<int>(clamp<std::int64_t>(mine.output_end - first, 0, kept.count));
    if (count == 0) return;
    write_packed(chunk, staged.keys.packed[chunk.warp].items(), count, this->keys_out, first);
    if constexpr (stage::has_values)
      write_packed(chunk, staged.values.packed[chunk.warp].items(), count, this->values.out, first);
  }
};

}  // namespace cub_ext::detail
