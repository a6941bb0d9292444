// Segments given by their offsets. A scan lays them end to end, and cuts that line into tiles of equal length.
//
// Only every `segment_group`-th segment's place on the line is stored. A chunk finds its group there and adds up the
// rest.
#pragma once

#include <cub_ext/block/warp_steps.cuh>
#include <cub_ext/tile/bit_set.cuh>
#include <cub_ext/tile/chunk.cuh>
#include <cub_ext/tile/search.cuh>
#include <cub_ext/util/operands.cuh>

namespace cub_ext::detail {

inline constexpr int segments_per_lane = 8;
inline constexpr int segment_group = segments_per_lane * warp_threads;

template <class Begins, class Ends>
struct segment_table {
  Begins begins;
  Ends ends;
  std::int64_t count;
  std::int64_t* group_starts;  ///< And after the last group's, the length of the line.

  CUB_EXT_HOST_DEVICE std::int64_t groups() const { return divide_up<std::int64_t>(count, segment_group); }

  /// A segment that ends before it begins is empty.
  CUB_EXT_DEVICE std::int64_t length(std::int64_t segment) const {
    if (segment >= count) return 0;
    return larger<std::int64_t>(static_cast<std::int64_t>(ends[segment]) - static_cast<std::int64_t>(begins[segment]),
                                0);
  }
};

/// Fills in a table's `group_starts`.
template <class Table>
struct group_starts_problem {
  using aggregate = std::int64_t;
  static constexpr int groups_per_chunk = 2;
  static constexpr int lanes_per_group = warp_threads / groups_per_chunk;
  static constexpr tile_shape shape{8, groups_per_chunk * segments_per_lane};
  struct stage {};
  struct summary {
    uninitialized<aggregate> total;
  };

  Table table;
  host_size size;

  CUB_EXT_DEVICE aggregate combine(aggregate earlier, aggregate later) const { return earlier + later; }
  CUB_EXT_DEVICE maybe<aggregate> seed() const { return just<aggregate>(0); }

  /// The whole warp reads each group, and the lane whose strip begins it reports its length.
  template <class Chunk>
  CUB_EXT_DEVICE summary summarize(Chunk& chunk, stage& /*staged*/) const {
    aggregate sums[groups_per_chunk] = {};
#pragma unroll
    for (int row = 0; row < shape.items; ++row) {
      sums[row / segments_per_lane] += table.length(chunk.offset + row * warp_threads + chunk.lane());
    }
    aggregate mine = 0;
#pragma unroll
    for (int group = 0; group < groups_per_chunk; ++group) {
      const aggregate sum =
          shuffle(warp_inclusive_scan(sums[group], cuda::std::plus<>{}, chunk.lane()), warp_threads - 1);
      if (chunk.lane() == group * lanes_per_group) mine = sum;
    }
    return {just(mine).value};
  }

  template <class Chunk, class LookBack>
  CUB_EXT_DEVICE void emit(Chunk& chunk, stage& /*staged*/, const summary& /*mine*/,
                           const chunk_sums<aggregate>& /*sums*/, LookBack look_back) const {
    const aggregate start = look_back().before_strip.get();
    if (chunk.lane() % lanes_per_group != 0 || chunk.strip_count() == 0) return;
    table.group_starts[(chunk.offset + chunk.strip_start()) / segment_group] = start;
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total) const { table.group_starts[table.groups()] = total.get(); }
};

/// The part of a segment that lies in a chunk. Those of other segments have a `count` of zero.
struct segment_piece {
  std::int64_t segment;
  std::int64_t start;  ///< Of the segment, counted from the chunk's first item.
  int first, count;
  bool ends_here;
};

/// The runs of a `run_scan_problem`.
template <class Table, class OutBegins>
struct segment_runs {
  static constexpr int staged_bytes = 0;
  static constexpr std::int64_t scattered = INT64_MIN;

  template <int Items>
  struct stage {
    std::uint32_t end_bits[Items + 2];
    std::int64_t first_group;
    std::int64_t out_origin;  ///< Where the chunk's results go if they lie together, or else `scattered`.
  };

  Table table;
  OutBegins out_begins;
  bool shares_offsets;  ///< One array holds all three kinds of offset, so each segment begins where the last one ends.

  template <int Items, class Chunk, class Column, class In>
  CUB_EXT_DEVICE bit_set<Items> load(Chunk& chunk, stage<Items>& own, Column& values, In in) {
    if (chunk.count == 0) return {};
    // Segments that lie in memory as they do on the line can load while the chunk looks for their ends.
    const auto line_start = static_cast<std::int64_t>(table.begins[0]);
    const bool in_line =
        shares_offsets && static_cast<std::int64_t>(table.ends[table.count - 1]) - line_start == chunk.size;
    if (in_line) chunk.load(values.items(), in + (line_start + chunk.offset), chunk.count);

    for (int word = chunk.lane(); word < Items + 2; word += warp_threads) own.end_bits[word] = 0;
    const std::int64_t first_group =
        search_as_warp(1, table.groups(), chunk.lane(),
                       [&](std::int64_t group) { return table.group_starts[group] <= chunk.offset; }) -
        1;
    chunk.sync();
    origin source;
    origin target;
    for_each_piece(chunk, first_group, [&](const segment_piece& piece) {
      if (piece.count == 0) return;
      const int last = piece.first + piece.count - 1;
      if (piece.ends_here) atomicOr(own.end_bits + last / 32, 1U << last % 32);
      if (in_line) return;
      source.note(static_cast<std::int64_t>(table.begins[piece.segment]) - piece.start);
      target.note(static_cast<std::int64_t>(out_begins[piece.segment]) - piece.start);
    });
    const std::int64_t out_origin = in_line ? line_start + chunk.offset : target.of_warp();
    if (chunk.lane() == 0) {
      own.first_group = first_group;
      own.out_origin = out_origin;
    }
    if (!in_line) load_pieces(chunk, first_group, source.of_warp(), values, in);
    chunk.finish_loads();
    const shifted_words words{own.end_bits + chunk.strip_start() / 32, static_cast<unsigned>(chunk.strip_start() % 32)};
    return bit_set<Items>::from_words([&](int word) { return words[word]; }).within(bit_set<Items>::below(Items));
  }

  template <int Items, class Chunk, class Column, class Out>
  CUB_EXT_DEVICE void store(const Chunk& chunk, stage<Items>& own, Column& results, Out out) {
    if (chunk.count == 0) return;
    chunk.hand_over_stage();
    if (own.out_origin != scattered) return chunk.store(out + own.out_origin, results.items(), chunk.count);
    for_each_item(chunk, own.first_group, out_begins,
                  [&](int slot, std::int64_t index) { out[index] = results.items()[slot]; });
  }

 private:
  /// Finds out whether all pieces agree on where in memory the chunk's first item is.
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

  template <class Chunk, class Column, class In>
  CUB_EXT_DEVICE void load_pieces(const Chunk& chunk, std::int64_t group, std::int64_t in_origin, Column& values,
                                  In in) const {
    if (in_origin != scattered) return chunk.load(values.items(), in + in_origin, chunk.count);
    for_each_item(chunk, group, table.begins, [&](int slot, std::int64_t index) {
      values.slots()[slot].set(static_cast<value_of<In>>(in[index]));
    });
  }

  /// All lanes call `visit` together, each with a segment of the groups that reach into the chunk.
  template <class Chunk, class Visit>
  CUB_EXT_DEVICE void for_each_piece(const Chunk& chunk, std::int64_t group, Visit visit) const {
    for (std::int64_t reached = table.group_starts[group] - chunk.offset;;) {
      const std::int64_t first = group * segment_group + chunk.lane() * segments_per_lane;
      std::int64_t lengths[segments_per_lane];
      std::int64_t sum = 0;
#pragma unroll
      for (int step = 0; step < segments_per_lane; ++step) sum += lengths[step] = table.length(first + step);
      const std::int64_t through = warp_inclusive_scan(sum, cuda::std::plus<>{}, chunk.lane());
      std::int64_t start = reached + through - sum;
#pragma unroll
      for (int step = 0; step < segments_per_lane; ++step) {
        const std::int64_t end = start + lengths[step];
        const auto from = static_cast<int>(clamp<std::int64_t>(start, 0, chunk.count));
        const auto to = static_cast<int>(clamp<std::int64_t>(end, 0, chunk.count));
        visit(segment_piece{first + step, start, from, to - from, end == to});
        start = end;
      }
      reached += shuffle(through, warp_threads - 1);
      if (reached >= chunk.count) return;
      // Skips the groups that have only empty segments.
      group =
          gallop<std::int64_t>(group + 2, table.groups(), group + 2, 1,
                               [&](std::int64_t next) { return table.group_starts[next] <= chunk.offset + reached; }) -
          1;
    }
  }

  /// Calls `move(slot, index)` for each item of the chunk. A lane takes its short pieces alone, and shares long ones.
  template <class Chunk, class Begins, class Move>
  CUB_EXT_DEVICE void for_each_item(const Chunk& chunk, std::int64_t group, Begins begins, Move move) const {
    for_each_piece(chunk, group, [&](const segment_piece& piece) {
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
        for (int slot = shuffle(piece.first, owner) + chunk.lane(); slot < its_end; slot += warp_threads)
          move(slot, its_base + slot);
      }
    });
  }
};

}  // namespace cub_ext::detail
