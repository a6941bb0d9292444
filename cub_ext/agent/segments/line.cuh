// A line: the items of many segments laid end to end, with padding after each group of segments for the work of reading
// their offsets. Cutting it evenly is the merge path of segments and items, a group at a time.
#pragma once

#include <cub_ext/agent/segments/tuning.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/tile/copy_group.cuh>
#include <cub_ext/tile/item_vector.cuh>
#include <cub_ext/warp/warp_steps.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Line>
struct line_contract {
  static const std::int64_t group;

  /// Each thread calls this first. It returns the number of segments.
  CUB_EXT_REQUIRE_MEMBER(Line, std::int64_t, open());
  /// Iterators to the segments' offsets.
  CUB_EXT_REQUIRE_MEMBER(Line, void, begins[0]);
  CUB_EXT_REQUIRE_MEMBER(Line, void, ends[0]);
  /// A constant: whether `ends` is always `begins + 1`.
  CUB_EXT_REQUIRE_MEMBER(Line, bool, is_one_array);
  /// The number of a group's first item, where all items are numbered in a row. The group after the last has one too.
  CUB_EXT_REQUIRE_MEMBER(Line, std::int64_t, item_of(group));
  /// Whether each of a group's segments begins where the one before it ends, and none is reversed.
  CUB_EXT_REQUIRE_MEMBER(Line, bool, is_contiguous(group));
};

/// The line of segments that have one array of sorted offsets, which needs no table.
template <class Offsets, class Size>
struct offsets_line {
  static constexpr bool is_one_array = true;

  Offsets begins, ends;
  Size size;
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

  CUB_EXT_DEVICE bool is_contiguous(std::int64_t /*group*/) const { return true; }
};

/// The line of segments that may lie anywhere, or have only lengths. A first pass has measured their groups.
template <class Begins, class Ends>
struct measured_line {
  static constexpr bool is_one_array = false;

  Begins begins;
  Ends ends;
  std::int64_t* segments;  ///< A copy, since the call's own results may overwrite a size on the device.
  std::int64_t* first_items;
  bool* are_contiguous;

  CUB_EXT_DEVICE std::int64_t open() const { return *segments; }
  CUB_EXT_DEVICE std::int64_t item_of(std::int64_t group) const { return first_items[group]; }
  CUB_EXT_DEVICE bool is_contiguous(std::int64_t group) const { return are_contiguous[group]; }
};

template <class Begin, class End>
using length_type = std::conditional_t<sizeof(Begin) <= 4 && sizeof(End) <= 4, std::uint32_t, std::int64_t>;

/// Zero for a reversed segment.
template <class Begin, class End>
CUB_EXT_DEVICE length_type<Begin, End> length_between(Begin begin, End end) {
  using wrapping = std::make_unsigned_t<length_type<Begin, End>>;
  const bool has_items = static_cast<std::int64_t>(begin) < static_cast<std::int64_t>(end);
  return has_items ? static_cast<wrapping>(end) - static_cast<wrapping>(begin) : 0;
}

/// Whether one array in memory holds both kinds of offset.
template <class Begins, class Ends>
CUB_EXT_HOST_DEVICE bool are_one_array([[maybe_unused]] Begins begins, [[maybe_unused]] Ends ends) {
  if constexpr (points_to<Begins, value_of<Begins>> && points_to<Ends, value_of<Begins>>) {
    return ends == begins + 1;
  } else {
    return false;
  }
}

/// Asks L2 for the offsets of `count` segments.
template <class Warp, class Line>
CUB_EXT_DEVICE void prefetch_offsets(const Warp& warp, const Line& line, std::int64_t first, int count) {
  warp.prefetch(line.ends + first, count);
  if constexpr (!Line::is_one_array && std::is_pointer_v<decltype(line.begins)>) {
    if (!detail::are_one_array(line.begins, line.ends)) warp.prefetch(line.begins + first, count);
  }
}

/// What a span has of one group.
struct group_part {
  std::int64_t group;
  int segments;
  std::int64_t place;       ///< Where the group starts on the line.
  std::int64_t first_item;  ///< The number of its first item.
  std::int64_t items;
  std::int64_t from, to;  ///< The span's bounds, counted from the group's start. `from` is at most `items`.

  CUB_EXT_DEVICE std::int64_t first_segment() const { return group * line_group; }
};

/// Loads a lane's consecutive offsets, in vectors if it can. Those from `valid` on are zero.
template <class T, class It>
CUB_EXT_DEVICE void load_lane_offsets(T (&offsets)[segments_per_lane], It from, int valid) {
  if constexpr (points_to<It, T>) {
    if (valid >= segments_per_lane && detail::misalignment(from) == 0) {
      const lane_copy<T, segments_per_lane> vectors(from);
#pragma unroll
      for (int index = 0; index < segments_per_lane; ++index) offsets[index] = vectors[index].get();
      return;
    }
  }
#pragma unroll
  for (int index = 0; index < segments_per_lane; ++index)
    offsets[index] = index < valid ? static_cast<T>(from[index]) : T{};
}

/// A warp holds the lengths of a group's segments, and each lane has consecutive ones.
template <class Line>
struct group_lengths {
  static constexpr int per_lane = segments_per_lane;
  using begin = value_of<decltype(Line::begins)>;
  using end = value_of<decltype(Line::ends)>;

  length_type<begin, end> of[per_lane];
  std::int64_t start;  ///< Of the lane's first segment, among the group's items.
  std::int64_t total;

  CUB_EXT_DEVICE group_lengths(Line& line, const group_part& part, int lane) {
    const int first = smaller(lane * per_lane, part.segments);
    const int valid = part.segments - first;
    begin begins[per_lane];
    end ends[per_lane];
    if constexpr (Line::is_one_array) {
      detail::load_lane_offsets(begins, line.begins + (part.first_segment() + first), valid + 1);
      ends[per_lane - 1] = line.begins[part.first_segment() + first + smaller(valid, per_lane)];
#pragma unroll
      for (int index = 1; index < per_lane; ++index) ends[index - 1] = begins[index];
    } else {
      detail::load_lane_offsets(begins, line.begins + (part.first_segment() + first), valid);
      detail::load_lane_offsets(ends, line.ends + (part.first_segment() + first), valid);
    }
    std::int64_t sum = 0;
#pragma unroll
    for (int index = 0; index < per_lane; ++index) {
      of[index] = index < valid ? detail::length_between(begins[index], ends[index]) : 0;
      if constexpr (Line::is_one_array && sizeof(of[index]) == 8)  // Or unsorted offsets could overflow the sum.
        of[index] = static_cast<std::int64_t>(smaller<std::uint64_t>(of[index], part.items));
      sum += of[index];
    }
    const std::int64_t through = detail::warp_inclusive_scan(sum, cuda::std::plus<>{}, lane);
    start = through - sum;
    total = detail::shuffle(through, warp_threads - 1);
  }
};

CUB_EXT_DETAIL_END
