// Segments given by their offsets. A scan lays their items end to end, and cuts that line into tiles of equal length.
//
// Segments form groups, and only where each group starts is stored. A group with few items is padded with gaps, so that
// the work of reading offsets is shared out too.
#pragma once

#include <cub_ext/agent/segments/measure.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/tile/search.cuh>

CUB_EXT_DETAIL_BEGIN

/// How much of the line lies before a group.
struct line_position {
  std::int64_t places;  ///< Items and gaps.
  std::int64_t items;
  /// Groups in which some segment does not begin where the last one ends, in the input or the output.
  std::int64_t breaks;

  CUB_EXT_DEVICE line_position operator+(const line_position& later) const {
    return {places + later.places, items + later.items, breaks + later.breaks};
  }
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

  CUB_EXT_HOST_DEVICE std::int64_t groups() const { return divide_up<std::int64_t>(count, line_group); }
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
        detail::search_as_warp_near(even, 1, groups(), warp.rank,
                                    [&](std::int64_t group) { return group_starts[group].places <= warp.offset; }) -
        1;
    const line_position start = group_starts[smaller(first + warp.rank, groups())];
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

/// Has the measuring pass fill in a `segment_table`. It saves a launch by zeroing what the scan of the items needs.
template <class Segments>
struct group_starts_table {
  using position = line_position;
  static constexpr tile_shape shape = scan_measuring_shape;
  static constexpr bool finds_gaps = true;

  Segments segments;
  int least_places;  ///< Of any group but the last.
  word_pair* to_zero;
  int pairs_to_zero;

  CUB_EXT_DEVICE position origin() const { return {}; }

  template <class Warp>
  CUB_EXT_DEVICE void prepare(const Warp& warp) const {
    if (warp.tile == 0) {
      for (int pair = static_cast<int>(threadIdx.x); pair < pairs_to_zero; pair += shape.threads()) to_zero[pair] = {};
    }
    segments.prefetch(warp, warp.offset, Warp::capacity);
  }

  CUB_EXT_DEVICE bool all_continue() const { return segments.shares_offsets; }

  /// Both comparisons are made, since a branch would put their loads one after the other.
  CUB_EXT_DEVICE bool continues(std::int64_t segment, std::int64_t next, std::int64_t end, std::int64_t length) const {
    return (segments.begin(next) == end) & (segments.out_begin(next) == segments.out_begin(segment) + length);
  }

  CUB_EXT_DEVICE position note_group(const measured_group& group) const {
    const auto places = larger<std::int64_t>(group.items, group.is_last ? 0 : least_places);
    return {places, group.items, group.is_contiguous ? 0 : 1};
  }

  CUB_EXT_DEVICE void put_start(std::int64_t group, const position& start) const {
    segments.group_starts[group] = start;
  }

  template <class Warp>
  CUB_EXT_DEVICE void note_range(const Warp& /*warp*/, const position& /*first*/, const position& /*lane_end*/) const {}

  CUB_EXT_DEVICE void finish(const position& end, std::int64_t /*count*/) const { put_start(segments.groups(), end); }
};

CUB_EXT_DETAIL_END
