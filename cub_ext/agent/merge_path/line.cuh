// A line: the items of many segments laid end to end, with room between groups of segments for the work of reading
// their offsets. Cutting it evenly is the merge path of segments and items, a group at a time.
#pragma once

#include <cub_ext/agent/merge_path/tuning.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/tile/copy_group.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Line>
struct line_contract {
  static const std::int64_t group;
  static const copy_group<warp_threads, true> warp;

  /// Each thread calls this first. It returns the number of segments.
  CUB_EXT_REQUIRE_MEMBER(Line, std::int64_t, open());
  /// Iterators to the segments' offsets.
  CUB_EXT_REQUIRE_MEMBER(Line, void, begins[0]);
  CUB_EXT_REQUIRE_MEMBER(Line, void, ends[0]);
  /// Where a group starts on the line, from zero on, and for the one after the last where the line ends. A group has at
  /// least one place, and one for each item. All but the last have at least `line_group`.
  CUB_EXT_REQUIRE_MEMBER(Line, std::int64_t, place_of(group));
  /// The number of a group's first item, where all items are numbered in a row.
  CUB_EXT_REQUIRE_MEMBER(Line, std::int64_t, item_of(group));
  /// Whether each of a group's segments begins where the one before it ends.
  CUB_EXT_REQUIRE_MEMBER(Line, bool, is_contiguous(group));
  /// Asks L2 for a group's offsets.
  CUB_EXT_REQUIRE_MEMBER(Line, void, prefetch(warp, group));
};

/// What a span has of one group.
struct group_part {
  std::int64_t span;
  std::int64_t group;
  std::int64_t from, to;  ///< Counted from the group's start. With the group's last place, `to` is `INT64_MAX`.
  int segments;

  CUB_EXT_DEVICE std::int64_t first_segment() const { return group * line_group; }
};

/// A segment's offsets as they were loaded, so that nothing has to wait for them before they are used.
template <class Line>
struct loaded_segment {
  value_of<decltype(Line::begins)> begin;
  value_of<decltype(Line::ends)> end;

  /// Past the group's last segment, it reads that one.
  static CUB_EXT_DEVICE loaded_segment read(Line& line, const group_part& part, int index) {
    const std::int64_t segment = part.first_segment() + smaller(index, part.segments - 1);
    return {line.begins[segment], line.ends[segment]};
  }

  CUB_EXT_DEVICE std::int64_t length() const {
    return larger<std::int64_t>(static_cast<std::int64_t>(end) - static_cast<std::int64_t>(begin), 0);
  }
};

/// The line of segments that have one array of sorted offsets, which needs no table.
template <class Offsets, class Size>
struct offsets_line {
  Offsets begins, ends;
  Size size;
  int padding;  ///< Places that each group has after its items.
  std::int64_t segments = 0, first_item = 0, last_item = 0;

  CUB_EXT_DEVICE std::int64_t open() {
    segments = size.get();
    if (segments == 0) return 0;
    first_item = static_cast<std::int64_t>(begins[0]);
    last_item = larger(static_cast<std::int64_t>(begins[segments]), first_item);
    return segments;
  }

  CUB_EXT_DEVICE std::int64_t item_of(std::int64_t group) {
    return clamp(static_cast<std::int64_t>(begins[smaller(group * line_group, segments)]), first_item, last_item);
  }

  CUB_EXT_DEVICE std::int64_t place_of(std::int64_t group) { return item_of(group) - first_item + group * padding; }
  CUB_EXT_DEVICE bool is_contiguous(std::int64_t /*group*/) const { return true; }

  template <class Warp>
  CUB_EXT_DEVICE void prefetch(const Warp& warp, std::int64_t group) const {
    const std::int64_t first = group * line_group;
    warp.prefetch(begins + first, static_cast<int>(smaller<std::int64_t>(segments - first, line_group)));
  }
};

CUB_EXT_DETAIL_END
