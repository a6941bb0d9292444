// Loads and stores a warp's part of the line that a table's segments form, and finds where in it they end.
#pragma once

#include <cub_ext/agent/lookback/problems/segment_table.cuh>

CUB_EXT_DETAIL_BEGIN

/// The runs of a `run_scan_problem`.
template <class Table>
struct segment_runs {
  static constexpr int staged_bytes = 0;
  static constexpr tile_budget budget = usual_tile;
  static constexpr bool leaves_gaps = true;
  static constexpr std::int64_t scattered = INT64_MIN;

  template <int Items>
  struct stage {
    std::uint32_t end_bits[Items + 2];
    std::int64_t first_group, first_item;
    std::int64_t out_origin;  ///< Where the warp's results go if they lie together, or else `scattered`.

    /// The 32 bits from item `first` on.
    CUB_EXT_DEVICE shifted_words ends_from(int first) const {
      return {end_bits + first / 32, static_cast<unsigned>(first % 32)};
    }
  };

  Table table;

  template <int Items, class Warp, class Staged, class In>
  CUB_EXT_DEVICE bit_set<Items> load(Warp& warp, stage<Items>& own, Staged& values, In in) {
    if (warp.count == 0) return {};
    // Items that lie in memory as they do on the line can load while the warp looks for their segments.
    const bool is_contiguous = *table.is_contiguous;
    const std::int64_t origin = table.begin(0);
    const bool loads_early = is_contiguous && table.group_starts[table.groups()].items == warp.size;
    if (loads_early) values.load(warp, in + (origin + warp.offset), warp.count);

    for (int word = warp.lane(); word < Items + 2; word += warp_threads) own.end_bits[word] = 0;
    const line_span span = table.locate(warp);
    warp.count = span.items;
    if (span.groups > 1)
      table.prefetch(warp, (span.first_group + 1) * segment_group, (span.groups - 1) * segment_group);
    if (warp.lane() == 0) {
      own.first_group = span.first_group;
      own.first_item = span.first_item;
      own.out_origin = is_contiguous ? table.out_begin(0) + span.first_item : scattered;
    }
    warp.sync();
    const auto load_all = [&](std::int64_t first) { values.load(warp, in + first, warp.count); };
    if (!is_contiguous) {
      move_items<true>(warp, own, table.begins, load_all,
                       [&](int place, std::int64_t index) { warp.load_item(values.places()[place], in, index); });
      warp.finish_item_loads();
    } else if (warp.count > 0) {
      if (!loads_early) load_all(origin + span.first_item);
      flag_contiguous_ends(warp, own, span, origin + span.first_item);
    }
    warp.finish_loads();
    const shifted_words words = own.ends_from(warp.lane_offset());
    return bit_set<Items>::from_words([&](int word) { return words[word]; }).within(bit_set<Items>::below(Items));
  }

  template <int Items, class Warp, class Staged, class Out>
  CUB_EXT_DEVICE void store(const Warp& warp, stage<Items>& own, Staged& results, Out out) {
    if (warp.count == 0) return;
    warp.hand_over_stage();
    const auto store_all = [&](std::int64_t first) { warp.store(out + first, results.items(), warp.count); };
    if (own.out_origin != scattered) return store_all(own.out_origin);
    move_items<false>(warp, own, table.out_begins, store_all,
                      [&](int place, std::int64_t index) { out[index] = results.items()[place]; });
  }

 private:
  /// An offset is then a place among the items, and needs no sum of lengths. A lane takes consecutive segments, so that
  /// short ones cost one atomic for each word and not for each segment. `first` is the warp's first item in memory.
  template <class Warp, class Stage>
  CUB_EXT_DEVICE void flag_contiguous_ends(const Warp& warp, Stage& own, const line_span& span,
                                           std::int64_t first) const {
#pragma unroll 1
    for (int group = 0; group < span.groups; ++group) {
      const std::int64_t segment = (span.first_group + group) * segment_group + warp.lane() * segments_per_lane;
      std::int64_t ends[segments_per_lane];
#pragma unroll
      for (int step = 0; step < segments_per_lane; ++step)
        ends[step] = table.end(smaller(segment + step, table.count - 1));
      unsigned word = 0;
      std::uint32_t bits = 0;
#pragma unroll
      for (const std::int64_t end : ends) {
        const std::uint64_t last = end - first - 1;  // Huge for an end before the warp's items.
        if (last >= static_cast<std::uint64_t>(warp.count)) continue;
        if (last / 32 != word && bits != 0) atomicOr(own.end_bits + word, bits);
        bits = (last / 32 == word ? bits : 0) | 1U << last % 32;
        word = static_cast<unsigned>(last / 32);
      }
      if (bits != 0) atomicOr(own.end_bits + word, bits);
    }
  }

  /// Calls `move(place, index)` for each of the warp's items, where segments start at `begins`. If they all lie in one,
  /// it calls `move_all(first)` instead. It takes a row of 32 segments at a time, and the first call `FlagsEnds`.
  template <bool FlagsEnds, class Warp, class Stage, class Begins, class MoveAll, class Move>
  CUB_EXT_DEVICE void move_items(const Warp& warp, Stage& own, Begins begins, MoveAll move_all, Move move) const {
    std::int64_t reached = table.group_starts[own.first_group].items - own.first_item;
    for (std::int64_t first = own.first_group * segment_group; reached < warp.count && first < table.count;
         first += segment_group) {
      unsigned filled_rows = 0;  // Finding these also brings the whole group to L1 at once.
#pragma unroll
      for (int row = 0; row < segments_per_lane; ++row)
        filled_rows |= unsigned{table.extent(first + row * warp_threads + warp.lane()) > 0} << row;
#pragma unroll 1
      for (int row = 0; row < segments_per_lane && reached < warp.count; ++row) {
        if (__ballot_sync(all_lanes, (filled_rows >> row & 1) != 0) == 0) continue;
        const std::int64_t segment = first + row * warp_threads + warp.lane();
        const auto length = larger<std::int64_t>(table.extent(segment), 0);
        const std::int64_t end = reached + warp_inclusive_scan(length, cuda::std::plus<>{}, warp.lane());
        reached = shuffle(end, warp_threads - 1);
        const auto from = static_cast<int>(clamp<std::int64_t>(end - length, 0, warp.count));
        const auto to = static_cast<int>(clamp<std::int64_t>(end, 0, warp.count));
        const unsigned pieces = __ballot_sync(all_lanes, to > from);
        if (pieces == 0) continue;
        if constexpr (FlagsEnds) {
          warp.sync();
          if (to > from && to == end) atomicOr(own.end_bits + (to - 1) / 32, 1U << (to - 1) % 32);
          warp.sync();
        }
        const std::int64_t shift = shuffle(to > from ? static_cast<std::int64_t>(begins[segment]) - (end - length) : 0,
                                           nth_lane(pieces, warp.lane()));
        if (__ballot_sync(all_lanes, to - from == warp.count) != 0) return move_all(shuffle(shift, 0));
        move_pieces(warp.lane(), own, shuffle(from, 0), shuffle(to, warp_threads - 1), shift, move);
      }
    }
  }

  /// Lane k's `shift` takes the k-th piece from the stage to memory. An item's piece is the number of ends before it.
  template <class Stage, class Move>
  static CUB_EXT_DEVICE void move_pieces(int lane, const Stage& own, int from, int to, std::int64_t shift, Move& move) {
#pragma unroll 2
    for (int passed = 0; from < to; from += warp_threads) {
      const std::uint32_t ends = own.ends_from(from)[0];
      const std::int64_t index =
          shuffle(shift, (passed + __popc(ends & ((1U << lane) - 1))) % warp_threads) + from + lane;
      if (from + lane < to) move(from + lane, index);
      passed += __popc(ends);
    }
  }

  /// The one of some `lanes` that has `rank` of them below it.
  static CUB_EXT_DEVICE int nth_lane(unsigned lanes, int rank) {
    int lane = 0;
#pragma unroll
    for (int step = warp_threads / 2; step > 0; step /= 2)
      lane += __popc(lanes & ((1U << (lane + step)) - 1)) <= rank ? step : 0;
    return lane;
  }
};

CUB_EXT_DETAIL_END
