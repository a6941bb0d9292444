// Operations on sorted multisets: tiles cut along the balanced path, whose output offsets come from the lookback.
#pragma once

#include <cub_ext/agent/lookback/problems/set_call.cuh>
#include <cub_ext/agent/lookback/warp_tile.cuh>
#include <cub_ext/agent/merge_path/cuts.cuh>
#include <cub_ext/tile/compaction.cuh>

CUB_EXT_DETAIL_BEGIN

/// Where in a tile's part of each input a step found its key.
struct alignas(4) key_source {
  static constexpr std::uint16_t absent = 0xffff;
  std::uint16_t first, second;
};

/// Only keys are staged, which doubles the items of a tile. The values of those that are kept are read at the end.
template <class Call>
struct set_problem : Call {
  using key = typename Call::key;

  static constexpr tile_shape shape = detail::shape_for_merging(decltype(Call::inputs)::looks_up ? set_lookup_tile
                                                                : Call::has_values               ? set_pairs_tile
                                                                                                 : set_keys_tile,
                                                                bytes_of<key>);
  static constexpr int items = shape.items;
  static constexpr int threads = shape.threads();
  static constexpr int tile_items = shape.tile_items();

  struct stage {
    union {
      staged_ranges<key, items, threads> merging;
      union {
        staged_items<key, items> keys;
        staged_items<key_source, Call::has_values ? items : 1> sources;
      } packed[shape.warps];
    };
    found_cuts<cut_kind::balanced> found;
    split<std::int64_t> tile_begin;
    split<int> warp_begins[shape.warps + 1];
    std::int64_t output_end;
    std::uint64_t load_barrier;
  };

  struct summary {
    uninitialized<std::int64_t> total;
    merge_steps<items> steps;
    uninitialized<key> keys[items];
  };

  struct prepared {
    merge_steps<items> steps;
    selection<items> kept;
  };

  decltype(Call::inputs.size) size;
  tile_cuts<cut_kind::balanced> tiles;

  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& staged) {
    auto& inputs = this->inputs;
    copy_group<threads, Warp::stage_is_shared> block(static_cast<int>(threadIdx.x), &staged.load_barrier);
    const tile_span span = tiles.template span_of<shape.warps>(warp.tile, tile_items, inputs.ranges(), staged.found);
    const split<int> origin = detail::fetch_ranges(block, staged.merging, inputs.first, inputs.second, span);
    if (warp.index == shape.warps - 1) prefetch_keys(warp);
    if (block.rank == 0) {
      staged.tile_begin = span.begin;
      staged.warp_begins[shape.warps] = span.counts;
      staged.output_end = this->output_end();
    }
    block.finish_loads();

    const auto ranges = detail::ranges_in(staged.merging, origin, span.counts, inputs.less);
    const split<int> begin = ranges.balance(ranges.cut(smaller(block.rank * items, span.counts.sum())));
    if (warp.rank == 0) staged.warp_begins[warp.index] = begin;
    block.sync();
    split<int> end = shuffle_down(begin, 1);
    if (warp.rank == warp_threads - 1) end = staged.warp_begins[warp.index + 1];
    summary mine;
    mine.steps =
        detail::serial_merge<true, Warp::stage_is_shared>(staged.merging, origin, begin, end, inputs.less, mine.keys);
    mine.total.set(kept_of(mine.steps).count());
    return mine;
  }

  template <class Warp>
  CUB_EXT_DEVICE prepared prepare(Warp& warp, stage& staged, const summary& mine, const warp_sums<std::int64_t>& sums) {
    const auto kept = detail::selection_of(kept_of(mine.steps), sums, [](std::int64_t sum) { return sum; });
    detail::pack_lane(staged.packed[warp.index].keys, mine.keys, kept);
    return {mine.steps, kept};
  }

  template <class Warp>
  CUB_EXT_DEVICE void write(Warp& warp, stage& staged, const prepared& mine, const prefixes<std::int64_t>& known) {
    const std::int64_t first = known.before_warp.get();
    const auto count = static_cast<int>(clamp<std::int64_t>(staged.output_end - first, 0, mine.kept.count));
    if (count == 0) return;
    detail::write_packed(warp, staged.packed[warp.index].keys.items(), count, this->keys_out, first);
    if constexpr (Call::has_values) {
      warp.finish_stores();
      warp.sync();
      pack_sources(staged.packed[warp.index].sources, mine.steps, mine.kept);
      warp.sync();
      write_values(warp, staged, first, this->values.out.room(first, count));
    }
  }

 private:
  static CUB_EXT_DEVICE bit_set<items> kept_of(const merge_steps<items>& steps) {
    return bit_set<items>::from_words(
        [&](int word) { return Call::rule::keeps(steps.took_first.words[word], steps.took_second.words[word]); });
  }

  /// Asks L2 for the keys of a later tile.
  template <class Warp>
  CUB_EXT_DEVICE void prefetch_keys(const Warp& warp) const {
    const std::int64_t later = warp.tile + set_prefetch_tiles;
    if (tiles.searching_tiles > 0 || later * tile_items >= warp.size) return;
    const tile_span span = tiles.stored_span(later, {});
    warp.prefetch(this->inputs.first + span.begin.first, span.counts.first);
    warp.prefetch(this->inputs.second + span.begin.second, span.counts.second);
  }

  template <class Staged>
  static CUB_EXT_DEVICE void pack_sources(Staged& sources, const merge_steps<items>& steps,
                                          const selection<items>& kept) {
    key_source* slot = sources.items() + kept.rank;
    split<int> next = steps.begin;
#pragma unroll
    for (int step = 0; step < items; ++step) {
      const key_source source{
          static_cast<std::uint16_t>(steps.took_first.has(step) ? next.first++ : key_source::absent),
          static_cast<std::uint16_t>(steps.took_second.has(step) ? next.second++ : key_source::absent)};
      if (kept.flags.has(step)) *slot++ = source;
    }
  }

  template <class Warp>
  CUB_EXT_DEVICE void write_values(const Warp& warp, stage& staged, std::int64_t first, int count) {
    using value = typename decltype(Call::values)::value;
    const key_source* const sources = staged.packed[warp.index].sources.items();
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
      warp.template copy<both>(
          count, skew,
          [&](std::ptrdiff_t index) {
            const key_source source = sources[index];
            both found{detail::just(read(index)).value, {}};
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
      warp.template copy<value>(count, skew, read,
                                [&](std::ptrdiff_t index, const value& found) { out[index] = found; });
    }
  }
};

CUB_EXT_DETAIL_END
