// The pass that measures segments. It is a scan over their groups, on the lookback kernel, and leaves each group's
// start in a table. Every call on segments whose offsets are not known to be sorted begins with it.
#pragma once

#include <cub_ext/agent/lookback/warp_tile.cuh>
#include <cub_ext/agent/segments/line.cuh>
#include <cub_ext/warp/reduce_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// What the pass found in one group of segments.
struct measured_group {
  std::int64_t number;
  std::int64_t items;
  bool is_contiguous;  ///< No segment is reversed, and the next continues each. Known only if the table `finds_gaps`.
  bool is_last;
};

/// What a table must have for the pass to fill it.
template <class Table>
struct measured_table_contract {
  /// How much of the line lies before a group. Positions add up with `+`.
  CUB_EXT_REQUIRE_TYPE(Table, position);
  /// A constant: the pass's tile. A warp has a whole number of groups.
  CUB_EXT_REQUIRE_MEMBER(Table, tile_shape, shape);
  /// Has the iterators `begins` and `ends`.
  CUB_EXT_REQUIRE_MEMBER(Table, void, segments);
  /// A constant: whether the table asks if groups are contiguous.
  CUB_EXT_REQUIRE_MEMBER(Table, bool, finds_gaps);

  using position = typename Table::position;
  static const warp_tile<Table::shape.items, true> warp;
  static const measured_group group;
  static const position start;
  static const std::int64_t number, end, length;

  /// The position of the first group.
  CUB_EXT_REQUIRE_MEMBER(Table, position, origin());
  /// Each warp calls this first.
  CUB_EXT_REQUIRE_MEMBER(Table, void, prepare(warp));
  /// Whether every segment is known to begin where the one before it ends, in one array, which saves the pass most of
  /// its work.
  CUB_EXT_REQUIRE_MEMBER(Table, bool, all_continue());
  /// Whether the second of two segments continues the first, which has this `end` and `length`.
  CUB_EXT_REQUIRE_MEMBER(Table, bool, continues(number, number, end, length));
  /// One thread calls this for each group. It returns how much of the line the group takes.
  CUB_EXT_REQUIRE_MEMBER(Table, position, note_group(group));
  /// One thread calls this for each group.
  CUB_EXT_REQUIRE_MEMBER(Table, void, put_start(number, start));
  /// A whole warp calls this with the start of its first group. A lane's second position is the end of its own part.
  CUB_EXT_REQUIRE_MEMBER(Table, void, note_range(warp, start, start));
  /// One thread calls this, with the end of the line and the number of segments.
  CUB_EXT_REQUIRE_MEMBER(Table, void, finish(start, number));
};

/// Adds up a lane's striped segments of one group, and calls `note(index, begin, end)` for each. Unless another group
/// follows, lanes past its `last` read that one again, since branches would put the loads one after another.
template <bool HasNext, class Line, class Note>
CUB_EXT_DEVICE std::int64_t count_items(Line& line, std::int64_t first, int lane, int last, Note note) {
  std::int64_t items = 0;
#pragma unroll
  for (int step = 0; step < line_group; step += warp_threads) {
    const int index = lane + step;
    const std::int64_t segment = first + (HasNext ? index : smaller(index, last));
    const value_of<decltype(line.begins)> begin = line.begins[segment];
    const value_of<decltype(line.ends)> end = line.ends[segment];
    items += HasNext || index <= last ? detail::length_between(begin, end) : 0;
    note(index, begin, end);
  }
  return items;
}

template <class Table, class Size>
struct measuring_problem {
  static_assert(holds<measured_table_contract<Table>>);

  using aggregate = typename Table::position;
  static constexpr tile_shape shape = Table::shape;
  static constexpr int lanes_per_group = line_group / shape.items;
  struct stage {};
  using summary = lane_total<aggregate>;

  Table table;
  Size size;

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) const { return earlier + later; }
  CUB_EXT_DEVICE maybe<aggregate> seed() const { return detail::just(table.origin()); }

  /// The whole warp reads each group, and the lane whose items begin it reports its length. Where the offsets are
  /// sorted, that is the distance between its bounds.
  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& /*staged*/) {
    table.prepare(warp);
    measured_group own{};
    if (are_sorted(warp)) {
      const std::int64_t first = warp.offset + warp.rank / lanes_per_group * line_group;
      const value_of<decltype(table.segments.begins)> begin = table.segments.begins[first];
      const value_of<decltype(table.segments.ends)> end = table.segments.ends[first + line_group - 1];
      own = {first / line_group, static_cast<std::int64_t>(detail::length_between(begin, end)), true, false};
    } else {
#pragma unroll 1
      for (int first = 0; first < warp.count; first += line_group) {
        const measured_group group = measure_group(warp, first);
        if (warp.lane_offset() == first) own = group;
      }
    }
    const bool begins_group = warp.rank % lanes_per_group == 0 && warp.lane_items() > 0;
    const aggregate mine = begins_group ? table.note_group(own) : aggregate{};
    return {detail::just(mine).value};
  }

  template <class Warp>
  CUB_EXT_DEVICE void write(Warp& warp, stage& /*staged*/, const summary& mine,
                            const prefixes<aggregate>& known) const {
    if (warp.count == 0) return;
    const aggregate start = known.before_lane.get();
    if (warp.rank % lanes_per_group == 0 && warp.lane_items() > 0)
      table.put_start((warp.offset + warp.lane_offset()) / line_group, start);
    table.note_range(warp, known.before_warp.get(), start + mine.total.get());
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t segments) {
    table.finish(total.get(), segments);
  }

 private:
  /// Measures the group that starts at the warp's segment number `first`.
  template <class Warp>
  CUB_EXT_DEVICE measured_group measure_group(const Warp& warp, int first) {
    const std::int64_t segment = warp.offset + first;
    const bool has_next = segment + line_group < warp.size;
    bool has_gaps = false;
    const std::int64_t own = has_next ? measure_lane<true>(segment, warp.rank, 0, has_gaps)
                                      : measure_lane<false>(segment, warp.rank, warp.count - first - 1, has_gaps);
    cuda::std::plus<> plus;
    const std::int64_t items =
        detail::shuffle(detail::warp_reduce<warp_threads>(own, plus, warp.rank, warp_threads), 0);
    const bool is_contiguous = Table::finds_gaps && __ballot_sync(all_lanes, has_gaps) == 0;
    return {segment / line_group, items, is_contiguous, !has_next};
  }

  /// Whether the warp's segments all continue, none is reversed, and another comes after them.
  template <class Warp>
  CUB_EXT_DEVICE bool are_sorted(const Warp& warp) {
    if (!table.all_continue() || warp.offset + Warp::capacity >= warp.size) return false;
    using offset = value_of<decltype(table.segments.begins)>;
    auto own = table.segments.begins + (warp.offset + warp.rank * segments_per_lane);
    bool is_reversed = false;
#pragma unroll(sizeof(offset) <= 4 ? 4 : 2)
    for (int first = 0; first < Warp::capacity; first += line_group) {
      offset begins[segments_per_lane];
      detail::load_lane_offsets(begins, own + first, segments_per_lane);
      const offset next = own[first + segments_per_lane];
#pragma unroll
      for (int index = 0; index < segments_per_lane; ++index) {
        const offset end = index + 1 < segments_per_lane ? begins[index + 1] : next;
        is_reversed |= static_cast<std::int64_t>(end) < static_cast<std::int64_t>(begins[index]);
      }
    }
    return __ballot_sync(all_lanes, is_reversed) == 0;
  }

  template <bool HasNext>
  CUB_EXT_DEVICE std::int64_t measure_lane(std::int64_t first, int lane, int last, bool& has_gaps) {
    const auto find_gap = [&]([[maybe_unused]] int index, [[maybe_unused]] auto begin, [[maybe_unused]] auto end) {
      if constexpr (Table::finds_gaps) {
        const auto own_begin = static_cast<std::int64_t>(begin);
        const auto own_end = static_cast<std::int64_t>(end);
        has_gaps |= own_end < own_begin;
        const std::int64_t own = first + (HasNext ? index : smaller(index, last));
        const std::int64_t next = first + (HasNext ? index + 1 : smaller(index + 1, last));
        const bool is_continued = table.continues(own, next, own_end, own_end - own_begin);
        has_gaps |= (HasNext || index < last) && !is_continued;
      }
    };
    return detail::count_items<HasNext>(table.segments, first, lane, last, find_gap);
  }
};

CUB_EXT_DETAIL_END
