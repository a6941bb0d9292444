// Loads and stores a warp's part of the line that a table's segments form, and finds where in it they end.
#pragma once

#include <cub_ext/agent/segments/problems/scan_table.cuh>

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
    std::int64_t first_segment;  ///< Of a row of 32 that is no later than the warp's first item.
    std::int64_t skipped;        ///< Items from that segment on that earlier warps have.
    std::int64_t out_origin;     ///< Where the warp's results go if they lie together, or else `scattered`.

    CUB_EXT_DEVICE void flag_end(unsigned item) { atomicOr(end_bits + item / 32, 1U << item % 32); }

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
    const line_position end = table.group_starts[table.groups()];
    const std::int64_t line_origin = table.begin(0);
    const bool loads_early = end.breaks == 0 && end.items == end.places;
    if (loads_early) warp.fetch(values, in + line_origin);

    for (int word = warp.rank; word < Items + 2; word += warp_threads) own.end_bits[word] = 0;
    const line_span span = table.locate(warp);
    const std::int64_t first = span.first_group * line_group;
    if (span.groups > 1) table.prefetch(warp, first + line_group, (span.groups - 1) * line_group);
    const std::int64_t origin = loads_early ? line_origin + warp.offset : table.begin(first) + span.skipped;
    if (warp.rank == 0) {
      own.first_segment = first;
      own.skipped = span.skipped;
      own.out_origin = !span.is_contiguous    ? scattered
                       : table.shares_offsets ? origin
                                              : table.out_begin(first) + span.skipped;
    }
    warp.count = span.items;
    warp.sync();
    const auto load_all = [&](std::int64_t from) { values.load(warp, in + from, warp.count); };
    if (!span.is_contiguous) {
      move_items<true>(warp, own, table.begins, load_all,
                       [&](int place, std::int64_t index) { warp.load_item(values.places()[place], in, index); });
      warp.finish_item_loads();
    } else if (warp.count > 0) {
      if (!loads_early) load_all(origin);
      flag_contiguous_ends(warp, own, first, span.groups, origin);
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
  /// An offset is then a place among the items, counted from `origin`, and needs no sum of lengths. A lane takes
  /// consecutive segments, so that the atomics of short ones seldom meet in a word. It reads their begins, which end
  /// the segments before, since those are the aligned ones where one array holds both.
  template <class Warp, class Stage>
  CUB_EXT_DEVICE void flag_contiguous_ends(const Warp& warp, Stage& own, std::int64_t first, int groups,
                                           std::int64_t origin) const {
    using begin_offset = value_of<decltype(table.begins)>;
    using offset =
        unsigned_of<larger(larger(sizeof(begin_offset), sizeof(value_of<decltype(table.ends)>)), sizeof(int))>;
    const auto segments = static_cast<int>(smaller<std::int64_t>(table.count - first, groups * line_group));
    const auto flag_before = [&](auto bound) {
      const offset item = static_cast<offset>(bound) - static_cast<offset>(origin + 1);  // Huge if before the warp's.
      if (item < static_cast<offset>(warp.count)) own.flag_end(item);
    };
    const std::int64_t last_end = table.end(first + segments - 1);
#pragma unroll 2
    for (int segment = warp.rank * segments_per_lane; segment < segments; segment += line_group) {
      begin_offset begins[segments_per_lane];
      detail::load_lane_offsets(begins, table.begins + (first + segment), segments - segment);
#pragma unroll
      for (int step = 0; step < segments_per_lane; ++step) {
        if (step == 0 || (begins[step] != begins[step - 1] && segment + step < segments)) flag_before(begins[step]);
      }
    }
    if (warp.rank == 0) flag_before(last_end);
  }

  /// Calls `move(place, index)` for each of the warp's items, where segments start at `begins`. If they all lie in one,
  /// it calls `move_all(first)` instead. It takes a row of 32 segments at a time.
  ///
  /// The first call `FlagsEnds`, and notes the row at which the next may start.
  template <bool FlagsEnds, class Warp, class Stage, class Begins, class MoveAll, class Move>
  CUB_EXT_DEVICE void move_items(const Warp& warp, Stage& own, Begins begins, MoveAll move_all, Move move) const {
    std::int64_t reached = -own.skipped;
    for (std::int64_t first = own.first_segment; reached < warp.count && first < table.count; first += line_group) {
      unsigned filled_rows = 0;  // Finding these also brings their offsets to L1 at once.
#pragma unroll
      for (int row = 0; row < segments_per_lane; ++row)
        filled_rows |= unsigned{table.extent(first + row * warp_threads + warp.rank) > 0} << row;
      // With a vote for each row, ptxas 13.0 can run out of predicate registers.
#pragma unroll
      for (int distance = 1; distance < warp_threads; distance *= 2)
        filled_rows |= detail::shuffle_xor(filled_rows, distance);
#pragma unroll 1
      for (; filled_rows != 0 && reached < warp.count; filled_rows &= filled_rows - 1) {
        const std::int64_t segment = first + (__ffs(static_cast<int>(filled_rows)) - 1) * warp_threads + warp.rank;
        const auto length = larger<std::int64_t>(table.extent(segment), 0);
        const std::int64_t begin = length > 0 ? static_cast<std::int64_t>(begins[segment]) : 0;
        const std::int64_t before = reached;
        const std::int64_t end = before + scan_lengths(length, warp.rank);
        reached = shuffle(end, warp_threads - 1);
        if (reached <= 0) continue;
        const auto from = static_cast<int>(clamp<std::int64_t>(end - length, 0, warp.count));
        const auto to = static_cast<int>(clamp<std::int64_t>(end, 0, warp.count));
        if constexpr (FlagsEnds) {
          warp.sync();
          if (before <= 0 && warp.rank == 0) {
            own.first_segment = segment;
            own.skipped = -before;
          }
          if (to > from && to == end) own.flag_end(to - 1);
          warp.sync();
        }
        const unsigned pieces = __ballot_sync(all_lanes, to > from);
        const std::int64_t shift = detail::shuffle(begin - (end - length), nth_lane(pieces, warp.rank));
        if (__popc(pieces) == 1 && before <= 0 && reached >= warp.count) return move_all(shuffle(shift, 0));
        move_pieces(warp.rank, own, static_cast<int>(larger<std::int64_t>(before, 0)),
                    static_cast<int>(smaller<std::int64_t>(reached, warp.count)), shift, move);
      }
    }
  }

  static CUB_EXT_DEVICE std::int64_t scan_lengths(std::int64_t length, int lane) {
    if (__ballot_sync(all_lanes, length >= INT_MAX / warp_threads) != 0)
      return warp_inclusive_scan(length, cuda::std::plus<>{}, lane);
    return warp_inclusive_scan(static_cast<int>(length), cuda::std::plus<>{}, lane);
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
    if (lanes == all_lanes) return rank;
    int lane = 0;
#pragma unroll
    for (int step = warp_threads / 2; step > 0; step /= 2)
      lane += __popc(lanes & ((1U << (lane + step)) - 1)) <= rank ? step : 0;
    return lane;
  }
};

CUB_EXT_DETAIL_END
