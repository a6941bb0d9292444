// Segments given by their offsets. A scan lays their items end to end, and cuts that line into tiles of equal length.
//
// Segments form groups, and only where each group starts is stored. A group with few items is padded with gaps, so that
// the work of reading offsets is shared out too.
#pragma once

#include <cub_ext/agent/lookback/warp_tile.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/tile/search.cuh>

CUB_EXT_DETAIL_BEGIN

inline constexpr int segment_group = segments_per_lane * warp_threads;

/// How much of the line lies before a group.
struct line_position {
  std::int64_t places;  ///< Items and gaps.
  std::int64_t items;
  std::int64_t
      breaks;  ///< Groups in which some segment does not begin where the last one ends, in the input or the output.
};

/// The part of the line that a warp has.
struct line_span {
  std::int64_t first_group;
  std::int64_t skipped;  ///< Items of that group that earlier warps have.
  int groups, items;
  bool is_contiguous;
};

template <class Begins, class Ends, class OutBegins>
struct segment_table {
  Begins begins;
  Ends ends;
  OutBegins out_begins;
  std::int64_t count;
  bool shares_offsets;          ///< One array holds all three kinds of offset.
  line_position* group_starts;  ///< And after the last group's, the end of the line.

  CUB_EXT_HOST_DEVICE std::int64_t groups() const { return divide_up<std::int64_t>(count, segment_group); }
  CUB_EXT_DEVICE std::int64_t begin(std::int64_t segment) const { return static_cast<std::int64_t>(begins[segment]); }
  CUB_EXT_DEVICE std::int64_t end(std::int64_t segment) const { return static_cast<std::int64_t>(ends[segment]); }
  CUB_EXT_DEVICE std::int64_t out_begin(std::int64_t segment) const {
    return static_cast<std::int64_t>(out_begins[segment]);
  }

  /// Negative for a segment that ends before it begins, which is empty.
  CUB_EXT_DEVICE std::int64_t extent(std::int64_t segment) const {
    return segment < count ? end(segment) - begin(segment) : 0;
  }

  /// @pre The warp has some places, which reach into fewer groups than it has lanes.
  template <class Warp>
  CUB_EXT_DEVICE line_span locate(const Warp& warp) const {
    const auto even = static_cast<std::int64_t>(static_cast<float>(warp.offset) / static_cast<float>(warp.size) *
                                                static_cast<float>(groups()));
    const std::int64_t first =
        detail::search_as_warp_near(even, 1, groups(), warp.lane(),
                                    [&](std::int64_t group) { return group_starts[group].places <= warp.offset; }) -
        1;
    const line_position start = group_starts[smaller(first + warp.lane(), groups())];
    const std::int64_t next_items = shuffle_down(start.items, 1);
    const auto items_before = [&](std::int64_t place, int lane) {
      return shuffle(smaller(start.items + place - start.places, next_items), lane);
    };
    const int reached = __popc(__ballot_sync(all_lanes, start.places < warp.offset + warp.count));
    const std::int64_t first_item = items_before(warp.offset, 0);
    return {first, first_item - shuffle(start.items, 0), reached,
            static_cast<int>(items_before(warp.offset + warp.count, reached - 1) - first_item),
            shuffle(start.breaks, 0) == shuffle(start.breaks, reached)};
  }

  /// Asks L2 for the offsets of some segments.
  template <class Warp>
  CUB_EXT_DEVICE void prefetch(const Warp& warp, std::int64_t first, int segments) const {
    if (first >= count) return;
    segments = static_cast<int>(smaller<std::int64_t>(segments, count - first));
    warp.prefetch(ends + first, segments);
    if (!shares_offsets) warp.prefetch(begins + first, segments);
  }
};

/// Fills in a table, and saves a launch by zeroing the memory that the scan of the items needs.
template <class Table>
struct group_starts_problem {
  using aggregate = line_position;
  static constexpr int lanes_per_group = warp_threads / segment_groups_per_warp;
  static constexpr tile_shape shape{8, segment_groups_per_warp * segments_per_lane, {4}};
  struct stage {};
  using summary = lane_total<aggregate>;

  Table table;
  host_size size;
  int least_places;  ///< Of any group but the last.
  word_pair* to_zero;
  int pairs_to_zero;

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) const {
    return {earlier.places + later.places, earlier.items + later.items, earlier.breaks + later.breaks};
  }
  CUB_EXT_DEVICE maybe<aggregate> seed() const { return just(aggregate{}); }

  /// The whole warp reads each group, and the lane whose items begin it reports its length.
  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& /*staged*/) const {
    if (warp.tile == 0) {
      for (int pair = static_cast<int>(threadIdx.x); pair < pairs_to_zero; pair += shape.threads()) to_zero[pair] = {};
    }
    table.prefetch(warp, warp.offset, Warp::capacity);
    aggregate mine{};
#pragma unroll 1
    for (int group = 0; group * segment_group < warp.count; ++group) {
      const std::int64_t first = warp.offset + group * segment_group;
      const bool is_last = first + segment_group >= table.count;
      bool is_broken = false;
      const std::int64_t items = is_last || !table.shares_offsets ? count_items<false>(first + warp.lane(), is_broken)
                                                                  : count_items<true>(first + warp.lane(), is_broken);
      const std::int64_t sum =
          detail::shuffle(detail::warp_inclusive_scan(items, cuda::std::plus<>{}, warp.lane()), warp_threads - 1);
      const int breaks = __ballot_sync(all_lanes, is_broken) != 0 ? 1 : 0;
      if (warp.lane() == group * lanes_per_group)
        mine = {larger<std::int64_t>(sum, is_last ? 0 : least_places), sum, breaks};
    }
    return {just(mine).value};
  }

  template <class Warp>
  CUB_EXT_DEVICE void write(Warp& warp, stage& /*staged*/, const summary& /*mine*/,
                            const prefixes<aggregate>& known) const {
    if (warp.lane() % lanes_per_group != 0 || warp.lane_items() == 0) return;
    table.group_starts[(warp.offset + warp.lane_offset()) / segment_group] = known.before_lane.get();
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t /*size*/) const {
    table.group_starts[table.groups()] = total.get();
  }

 private:
  /// Adds up a lane's striped segments of one group. If it `IsPlain`, the table shares offsets and goes on after it.
  template <bool IsPlain>
  CUB_EXT_DEVICE std::int64_t count_items(std::int64_t first, bool& is_broken) const {
    const auto last = static_cast<int>(smaller<std::int64_t>(table.count - 1 - first, segment_group));
    std::int64_t items = 0;
#pragma unroll
    for (int step = 0; step < segment_group; step += warp_threads) {
      const std::int64_t segment = first + (IsPlain ? step : smaller(step, last));
      const std::int64_t extent = table.end(segment) - table.begin(segment);
      if (extent > 0 && (IsPlain || step <= last)) items += extent;
      is_broken |= extent < 0;
      if constexpr (!IsPlain) {
        const std::int64_t next = first + smaller(step + 1, last);
        const bool joins =
            (table.begin(next) == table.end(segment)) & (table.out_begin(next) == table.out_begin(segment) + extent);
        is_broken |= step < last && !joins;
      }
    }
    return items;
  }
};

CUB_EXT_DETAIL_END
