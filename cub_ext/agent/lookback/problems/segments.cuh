// Loads and stores a warp tile of the line that a table's segments form, and finds where in it they end.
#pragma once

#include <cub_ext/agent/lookback/problems/segment_table.cuh>

CUB_EXT_DETAIL_BEGIN

/// The part of a segment that lies in a warp tile. Those of other segments have a `count` of zero.
struct segment_piece {
  std::int64_t segment;
  std::int64_t start;  ///< Of the segment, counted from the warp tile's first item.
  int first, count;
  bool ends_here;
};

/// The runs of a `run_scan_problem`.
template <class Table, class OutBegins>
struct segment_runs {
  static constexpr int staged_bytes = 0;
  static constexpr tile_budget budget = usual_tile;
  static constexpr std::int64_t scattered = INT64_MIN;

  template <int Items>
  struct stage {
    std::uint32_t end_bits[Items + 2];
    std::int64_t first_group;
    std::int64_t out_origin;  ///< Where the warp tile's results go if they lie together, or else `scattered`.

    CUB_EXT_DEVICE void mark_end(unsigned last) { atomicOr(end_bits + last / 32, 1U << last % 32); }
  };

  Table table;
  OutBegins out_begins;
  bool shares_offsets;  ///< One array holds all three kinds of offset, so each segment begins where the last one ends.

  template <int Items, class Warp, class Staged, class In>
  CUB_EXT_DEVICE bit_set<Items> load(Warp& warp, stage<Items>& own, Staged& values, In in) {
    if (warp.count == 0) return {};
    // Segments that lie in memory as they do on the line can load while the warp tile looks for their ends.
    const auto line_start = static_cast<std::int64_t>(table.begins[0]);
    const bool in_line =
        shares_offsets && static_cast<std::int64_t>(table.ends[table.count - 1]) - line_start == warp.size;
    if (in_line) warp.load(values.items(), in + (line_start + warp.offset), warp.count);

    for (int word = warp.lane(); word < Items + 2; word += warp_threads) own.end_bits[word] = 0;
    const std::int64_t first_group =
        search_as_warp(1, table.groups(), warp.lane(),
                       [&](std::int64_t group) { return table.group_starts[group] <= warp.offset; }) -
        1;
    warp.sync();
    std::int64_t out_origin = line_start + warp.offset;
    if (in_line) {
      mark_ends_in_line(warp, own, first_group, out_origin);
    } else {
      origin source;
      origin target;
      for_each_piece(warp, first_group, [&](const segment_piece& piece) {
        if (piece.count == 0) return;
        if (piece.ends_here) own.mark_end(piece.first + piece.count - 1);
        source.note(static_cast<std::int64_t>(table.begins[piece.segment]) - piece.start);
        target.note(static_cast<std::int64_t>(out_begins[piece.segment]) - piece.start);
      });
      out_origin = target.of_warp();
      load_pieces(warp, first_group, source.of_warp(), values, in);
    }
    if (warp.lane() == 0) {
      own.first_group = first_group;
      own.out_origin = out_origin;
    }
    warp.finish_loads();
    const shifted_words words{own.end_bits + warp.lane_offset() / 32, static_cast<unsigned>(warp.lane_offset() % 32)};
    return bit_set<Items>::from_words([&](int word) { return words[word]; }).within(bit_set<Items>::below(Items));
  }

  template <int Items, class Warp, class Staged, class Out>
  CUB_EXT_DEVICE void store(const Warp& warp, stage<Items>& own, Staged& results, Out out) {
    if (warp.count == 0) return;
    warp.hand_over_stage();
    if (own.out_origin != scattered) return warp.store(out + own.out_origin, results.items(), warp.count);
    for_each_item(warp, own.first_group, out_begins,
                  [&](int slot, std::int64_t index) { out[index] = results.items()[slot]; });
  }

 private:
  /// Finds out whether all pieces agree on where in memory the warp tile's first item is.
  struct origin {
    std::int64_t value = 0;
    bool seen = false;

    CUB_EXT_DEVICE void note(std::int64_t other) {
      value = !seen || other == value ? other : scattered;
      seen = true;
    }

    CUB_EXT_DEVICE std::int64_t of_warp() const {
      const std::int64_t first = shuffle(value, __ffs(static_cast<int>(__ballot_sync(all_lanes, seen))) - 1);
      return __all_sync(all_lanes, !seen || value == first) ? first : scattered;
    }
  };

  /// In line, an offset is a place on the line, and needs no sum of lengths. `first_item` is the warp tile's, in
  /// memory.
  template <class Warp, class Stage>
  CUB_EXT_DEVICE void mark_ends_in_line(const Warp& warp, Stage& own, std::int64_t group,
                                        std::int64_t first_item) const {
    for (;; group = table.next_group(group)) {
      std::int64_t ends[segments_per_lane];
#pragma unroll
      for (int row = 0; row < segments_per_lane; ++row) {
        const std::int64_t segment = group * segment_group + row * warp_threads + warp.lane();
        ends[row] = static_cast<std::int64_t>(table.ends[smaller(segment, table.count - 1)]);
      }
#pragma unroll
      for (const std::int64_t end : ends) {
        const std::uint64_t last = end - first_item - 1;  // Huge for an end before the warp tile.
        if (last < static_cast<std::uint64_t>(warp.count)) own.mark_end(last);
      }
      if (table.group_starts[group + 1] >= warp.offset + warp.count) return;
    }
  }

  template <class Warp, class Staged, class In>
  CUB_EXT_DEVICE void load_pieces(const Warp& warp, std::int64_t group, std::int64_t in_origin, Staged& values,
                                  In in) const {
    if (in_origin != scattered) return warp.load(values.items(), in + in_origin, warp.count);
    for_each_item(warp, group, table.begins, [&](int slot, std::int64_t index) {
      values.places()[slot].set(static_cast<value_of<In>>(in[index]));
    });
  }

  /// All lanes call `visit` together, each with a segment of the groups that reach into the warp tile.
  template <class Warp, class Visit>
  CUB_EXT_DEVICE void for_each_piece(const Warp& warp, std::int64_t group, Visit visit) const {
    for (std::int64_t reached = table.group_starts[group] - warp.offset;;) {
      const std::int64_t first = group * segment_group + warp.lane() * segments_per_lane;
      std::int64_t lengths[segments_per_lane];
      std::int64_t sum = 0;
#pragma unroll
      for (int step = 0; step < segments_per_lane; ++step) sum += lengths[step] = table.length(first + step);
      const std::int64_t through = warp_inclusive_scan(sum, cuda::std::plus<>{}, warp.lane());
      std::int64_t start = reached + through - sum;
#pragma unroll
      for (int step = 0; step < segments_per_lane; ++step) {
        const std::int64_t end = start + lengths[step];
        const auto from = static_cast<int>(clamp<std::int64_t>(start, 0, warp.count));
        const auto to = static_cast<int>(clamp<std::int64_t>(end, 0, warp.count));
        visit(segment_piece{first + step, start, from, to - from, end == to});
        start = end;
      }
      reached += shuffle(through, warp_threads - 1);
      if (reached >= warp.count) return;
      group = table.next_group(group);
    }
  }

  /// Calls `move(slot, index)` for each item of the warp tile. A lane takes its short pieces alone, and shares long
  /// ones.
  template <class Warp, class Begins, class Move>
  CUB_EXT_DEVICE void for_each_item(const Warp& warp, std::int64_t group, Begins begins, Move move) const {
    for_each_piece(warp, group, [&](const segment_piece& piece) {
      const std::int64_t base = piece.count > 0 ? static_cast<std::int64_t>(begins[piece.segment]) - piece.start : 0;
      const int end = piece.first + piece.count;
      const bool is_long = piece.count > warp_threads;
#pragma unroll 1
      for (int slot = piece.first; slot < end && !is_long; ++slot) move(slot, base + slot);
      for (unsigned lanes = __ballot_sync(all_lanes, is_long); lanes != 0; lanes &= lanes - 1) {
        const int owner = __ffs(static_cast<int>(lanes)) - 1;
        const std::int64_t its_base = shuffle(base, owner);
        const int its_end = shuffle(end, owner);
#pragma unroll 1
        for (int slot = shuffle(piece.first, owner) + warp.lane(); slot < its_end; slot += warp_threads)
          move(slot, its_base + slot);
      }
    });
  }
};

CUB_EXT_DETAIL_END
