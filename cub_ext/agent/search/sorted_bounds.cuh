// Bounds of sorted needles: a merge of the needles with the range, which notes how many items come before each needle.
#pragma once

#include <cub_ext/agent/merge_path/cuts.cuh>
#include <cub_ext/agent/search/tuning.cuh>
#include <cub_ext/core/computed.cuh>
#include <cub_ext/tile/bounds.cuh>
#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/tile/serial_merge.cuh>

CUB_EXT_DETAIL_BEGIN

/// The first of the `Inputs` is the needles, and the second the range. Computed needles are not staged.
template <class Inputs, class Results>
struct sorted_bounds_problem {
  static_assert(holds<bounds_contract<Results>>);

  using needle = value_of<decltype(Inputs::first)>;
  using item = value_of<decltype(Inputs::second)>;
  static constexpr bool stages_needles = !is_computed<decltype(Inputs::first)>;
  static constexpr bool looks_up =
      may_read_memory<decltype(Inputs::second), needle, item, decltype(std::declval<Inputs>().less.less)> ||
      (stages_needles && may_read_memory<decltype(Inputs::first)>);
  static constexpr int key_bytes = larger(stages_needles ? bytes_of<needle> : 0, bytes_of<item>);
  static constexpr tile_shape shape =
      detail::shape_for_merging(looks_up ? merge_lookup_tile : bounds_tile, key_bytes + bytes_of<std::uint16_t>);
  static constexpr cut_kind cuts = cut_kind::plain;

  /// A merge reads one ahead, and each input is aligned as its source is.
  static constexpr int alignment = larger(stage_alignment<needle>, stage_alignment<item>);
  static constexpr int spare_bytes = (shape.tile_items() + 1) * key_bytes + 4 * alignment;

  struct stage {
    union {
      staged_items<needle, 1, 1, spare_bytes> needles;
      staged_items<item, 1, 1, spare_bytes> items;
    };
    std::uint16_t bounds[shape.tile_items()];
  };

  Inputs inputs;
  Results results;

  template <class Block>
  CUB_EXT_DEVICE void process(Block& block, stage& staged, const tile_span& span, std::int64_t /*offset*/) {
    if (span.counts.first == 0) return;
    int free = 0;
    const auto needles = fetch_needles(block, staged, span, free);
    free = round_up(free, alignment);
    const int first_byte =
        staged.items.append(block, inputs.second, span.begin.second, span.counts.second, span.sizes.second, free);
    const item* const items = &staged.items.at(first_byte).get();
    const std::int64_t tile_end = span.begin.second + span.counts.second;
    const std::int64_t last_end = end_of_last_needle(span, tile_end);
    const auto item_at = [=](int index) { return items[index]; };
    block.finish_loads();
    merge(block.rank, needles, items, span.counts, staged.bounds);
    block.sync();

#pragma unroll(Results::wanted == sought::both ? 1 : 4)
    for (int index = block.rank; index < span.counts.first; index += shape.threads()) {
      // Unsorted inputs may leave a bound unwritten.
      const int bound = smaller<int>(staged.bounds[index], span.counts.second);
      std::int64_t end = span.begin.second + inputs.less.end_from(bound, item_at, span.counts.second, needles[index]);
      if constexpr (finds_matches) {
        if (end == tile_end && last_end > end &&
            inputs.less.matches(static_cast<item>(inputs.second[end]), needles[index]))
          end = last_end;
      }
      results.put(span.begin.first + index, span.begin.second + bound, end);
    }
  }

 private:
  static constexpr bool finds_matches = Results::wanted == sought::both || Results::wanted == sought::presence;

  template <class Block>
  CUB_EXT_DEVICE auto fetch_needles([[maybe_unused]] Block& block, [[maybe_unused]] stage& staged,
                                    const tile_span& span, [[maybe_unused]] int& free) const {
    if constexpr (stages_needles) {
      const int first_byte =
          staged.needles.append(block, inputs.first, span.begin.first, span.counts.first, span.sizes.first, free);
      return static_cast<const needle*>(&staged.needles.at(first_byte).get());
    } else {
      return inputs.first + span.begin.first;
    }
  }

  /// Needles whose matches go on past the tile all equal its last, so one search serves them all.
  CUB_EXT_DEVICE std::int64_t end_of_last_needle([[maybe_unused]] const tile_span& span, std::int64_t tile_end) {
    if constexpr (finds_matches) {
      const auto last = static_cast<needle>(inputs.first[span.begin.first + span.counts.first - 1]);
      const std::int64_t limit =
          Results::wanted == sought::both ? span.sizes.second : smaller(span.sizes.second, tile_end + 1);
      return detail::search_as_warp_near(tile_end, tile_end, limit, lane_rank(), [&](std::int64_t at) {
        return inputs.less.matches(static_cast<item>(inputs.second[at]), last);
      });
    } else {
      return tile_end;
    }
  }

  /// Takes a thread's steps without branches.
  template <class Needles>
  CUB_EXT_DEVICE void merge(int thread, Needles needles, const item* items, split<int> counts, std::uint16_t* bounds) {
    const sorted_ranges<int, Needles, const item*, decltype(inputs.less)> ranges{needles, items, counts, inputs.less};
    split<int> next = ranges.cut(smaller(thread * shape.items, counts.sum()));
    const auto read_needle = [&] {
      if constexpr (stages_needles) {
        return reinterpret_cast<const uninitialized<needle>*>(needles)[next.first];
      } else {
        return detail::just(needles[next.first]).value;
      }
    };
    uninitialized<needle> own_needle = read_needle();
    uninitialized<item> own_item = reinterpret_cast<const uninitialized<item>*>(items)[next.second];
#pragma unroll
    for (int step = 0; step < shape.items; ++step) {
      const bool has_needle = next.first < counts.first;
      const bool takes_item =
          has_needle && next.second < counts.second && inputs.less(own_item.get(), own_needle.get());
      if (has_needle && !takes_item) {
        bounds[next.first++] = static_cast<std::uint16_t>(next.second);
        own_needle = read_needle();
      }
      if (takes_item) own_item = reinterpret_cast<const uninitialized<item>*>(items)[++next.second];
    }
  }
};

CUB_EXT_DETAIL_END
