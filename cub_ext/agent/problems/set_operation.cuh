// Operations on sorted multisets: tiles cut along the balanced path, whose output offsets come from the lookback.
#pragma once

#include <cub_ext/agent/problems/set_call.cuh>
#include <cub_ext/agent/tile_cuts.cuh>
#include <cub_ext/block/warp_steps.cuh>
#include <cub_ext/tile/compaction.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

/// Where in a tile's part of each input a step found its key.
struct alignas(4) key_source {
  static constexpr std::uint16_t absent = 0xffff;
  std::uint16_t first, second;
};

/// Only keys are staged, which doubles the items of a tile. The values of those that are kept are read at the end.
template <class Call>
struct set_problem : Call {
  using key = typename Call::key;

  /// Leaves registers for a strip of merged keys with seven tiles resident.
  static constexpr tile_shape shape = merge_shape({4, (Call::has_values ? 24 : 28) * 1024}, bytes_of<key>);
  static constexpr int items = shape.items;
  static constexpr int threads = shape.warps * warp_threads;
  static constexpr int tile_items = threads * items;

  struct stage {
    union {
      merge_stage<key, shape.warps, items> merging;
      union {
        column<key, items> keys;
        column<key_source, Call::has_values ? items : 1> sources;
      } packed[shape.warps];
    };
    split<std::int64_t> found_cuts[2], tile_begin;
    split<int> warp_begins[shape.warps + 1];
    std::int64_t output_end;
    std::uint64_t load_barrier;
  };

  struct summary {
    uninitialized<std::int64_t> total;
    merge_steps<items> steps;
    register_strip<key, items> keys;
  };

  struct prepared {
    merge_steps<items> steps;
    share<items> kept;
  };

  decltype(Call::inputs.size) size;
  tile_cuts<true> tiles;

  template <class Chunk>
  CUB_EXT_DEVICE summary summarize(Chunk& chunk, stage& staged) {
    auto& inputs = this->inputs;
    team<threads, Chunk::stage_is_shared> block(static_cast<int>(threadIdx.x), &staged.load_barrier);
    const tile_span span =
        tiles.template span_of<shape.warps>(chunk.tile, tile_items, inputs.ranges(), staged.found_cuts);
    const split<int> origin = staged.merging.fetch(block, inputs.first, inputs.second, span);
    if (chunk.warp == shape.warps - 1) prefetch_keys(chunk);
    if (block.rank == 0) {
      staged.tile_begin = span.begin;
      staged.warp_begins[shape.warps] = span.counts;
      staged.output_end = this->output_end();
    }
    block.finish_loads();

    const auto ranges = staged.merging.ranges(origin, span.counts, inputs.less);
    const split<int> begin = ranges.balance(ranges.cut(smaller(block.rank * items, span.counts.sum())));
    if (chunk.lane() == 0) staged.warp_begins[chunk.warp] = begin;
    block.sync();
    split<int> end = shuffle_down(begin, 1);
    if (chunk.lane() == warp_threads - 1) end = staged.warp_begins[chunk.warp + 1];
    summary mine;
    mine.steps =
        staged.merging.template merge<true, Chunk::stage_is_shared>(origin, begin, end, inputs.less, mine.keys);
    mine.total.set(kept_of(mine.steps).count());
    return mine;
  }

  template <class Chunk>
  CUB_EXT_DEVICE prepared prepare(Chunk& chunk, stage& staged, const summary& mine,
                                  const chunk_sums<std::int64_t>& sums) {
    const auto kept = share_of(kept_of(mine.steps), sums, [](std::int64_t sum) { return sum; });
    pack_strip(staged.packed[chunk.warp].keys, mine.keys, kept);
    return {mine.steps, kept};
  }

  template <class Chunk>
  CUB_EXT_DEVICE void emit(Chunk& chunk, stage& staged, const prepared& mine, const prefixes<std::int64_t>& known) {
    const std::int64_t first = known.before_chunk.get();
    const auto count = static_cast<int>(clamp<std::int64_t>(staged.output_end - first, 0, mine.kept.count));
    if (count == 0) return;
    write_packed(chunk, staged.packed[chunk.warp].keys.items(), count, this->keys_out, first);
    if constexpr (Call::has_values) {
      chunk.finish_stores();
      chunk.sync();
      pack_sources(staged.packed[chunk.warp].sources, mine.steps, mine.kept);
      chunk.sync();
      write_values(chunk, staged, first, this->values.out.room(first, count));
    }
  }

 private:
  static CUB_EXT_DEVICE bit_set<items> kept_of(const merge_steps<items>& steps) {
    return bit_set<items>::from_words(
        [&](int word) { return Call::rule::keeps(steps.took_first.words[word], steps.took_second.words[word]); });
  }

  /// Asks L2 for the keys of the tile about 5 MB further on.
  template <class Chunk>
  CUB_EXT_DEVICE void prefetch_keys(const Chunk& chunk) const {
    const std::int64_t later = chunk.tile + 192;
    if (tiles.searching_tiles > 0 || later * tile_items >= chunk.size) return;
    const tile_span span = tiles.stored_span(later, {});
    chunk.prefetch(this->inputs.first + span.begin.first, span.counts.first);
    chunk.prefetch(this->inputs.second + span.begin.second, span.counts.second);
  }

  template <class Column>
  static CUB_EXT_DEVICE void pack_sources(Column& sources, const merge_steps<items>& steps, const share<items>& kept) {
    key_source* slot = sources.items() + kept.rank;
    split<int> next = steps.begin;
#pragma unroll
    for (int step = 0; step < items; ++step) {
      const key_source source{
          static_cast<std::uint16_t>(steps.took_first.has(step) ? next.first++ : key_source::absent),
          static_cast<std::uint16_t>(steps.took_second.has(step) ? next.second++ : key_source::absent)};
      if (kept.marks.has(step)) *slot++ = source;
    }
  }

  template <class Chunk>
  CUB_EXT_DEVICE void write_values(const Chunk& chunk, stage& staged, std::int64_t first, int count) {
    using value = typename decltype(Call::values)::value;
    const key_source* const sources = staged.packed[chunk.warp].sources.items();
    auto firsts = this->values.first + staged.tile_begin.first;
    auto seconds = this->values.second + staged.tile_begin.second;
    auto out = this->values.out.items + first;
    const auto read = [&](std::ptrdiff_t index) {
      const key_source source = sources[index];
      const bool has_first = !Call::rule::keeps_seconds || source.first != key_source::absent;
      return has_first ? static_cast<value>(firsts[source.first]) : static_cast<value>(seconds[source.second]);
    };
    const auto skew = static_cast<int>(first % warp_threads);
    if constexpr (Call::combines) {
      // All of a batch's reads come before the first call of the operator, which would wait for its own.
      struct both {
        uninitialized<value> own;
        maybe<value> match;
      };
      chunk.template copy<both>(
          count, skew,
          [&](std::ptrdiff_t index) {
            const key_source source = sources[index];
            both found{just(read(index)).value, {}};
            if (source.first != key_source::absent && source.second != key_source::absent)
              found.match.set(static_cast<value>(seconds[source.second]));
            return found;
          },
          [&](std::ptrdiff_t index, both found) {
            if (found.match.present)
              found.own.set(static_cast<value>(this->combine_values(found.own.get(), found.match.value.get())));
            out[index] = found.own.get();
          });
    } else {
      chunk.template copy<value>(count, skew, read,
                                 [&](std::ptrdiff_t index, const value& found) { out[index] = found; });
    }
  }
};

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
