// Fills in a `measured_line`: the number of each group's first item, and whether its segments are contiguous.
#pragma once

#include <cub_ext/agent/segments/measure.cuh>

CUB_EXT_DETAIL_BEGIN

/// What the pass also does for an expansion: numbers items from where a `Counter` starts, and leaves their count there.
template <class Counter>
struct counting_items : Counter {
  static constexpr bool is_reduction = false;  ///< Whether it needs to know of gaps, and has `note_range`.
  static constexpr bool is_followed = false;   ///< Whether another kernel of the call is sure to come next.
};

/// What it also does for a batched copy: zeroes the counter from which warps draw their spans.
struct zeroing_draws {
  static constexpr bool is_reduction = false;
  static constexpr bool is_followed = true;

  unsigned* drawn;

  CUB_EXT_DEVICE std::int64_t start() const { return 0; }
  CUB_EXT_DEVICE void put(std::int64_t /*items*/) const { *drawn = 0; }
};

/// What it also does for a reduction: zeroes as many counters as the line can need, and the pair before them.
template <int Padding, int PlacesPerPair>
struct zeroing_counters {
  static constexpr bool is_reduction = true;
  static constexpr bool is_followed = true;

  word_pair* pairs;
  int count;

  CUB_EXT_DEVICE std::int64_t start() const { return 0; }
  CUB_EXT_DEVICE void put(std::int64_t /*items*/) const {}

  CUB_EXT_DEVICE int pairs_before(std::int64_t segment, std::int64_t item) const {
    const std::int64_t place = item + divide_up<std::int64_t>(segment, line_group) * Padding;
    return segment == 0 ? 0 : static_cast<int>(smaller<std::int64_t>(place / PlacesPerPair + 2, count));
  }

  /// Takes the numbers of the warp's first item, and of the one after its last.
  template <class Warp>
  CUB_EXT_DEVICE void note_range(const Warp& warp, std::int64_t first_item, std::int64_t last_item) const {
    const int end = pairs_before(warp.offset + warp.count, last_item);
    for (int pair = pairs_before(warp.offset, first_item) + warp.rank; pair < end; pair += warp_threads)
      pairs[pair] = {};
  }
};

/// A table for the measuring pass. `Extra` is one of the types above.
template <class Line, class Extra>
struct line_table {
  using position = std::int64_t;
  static constexpr tile_shape shape = measuring_shape;
  static constexpr bool finds_gaps = Extra::is_reduction;

  Line segments;
  Extra extra;

  CUB_EXT_DEVICE position origin() const { return extra.start(); }

  template <class Warp>
  CUB_EXT_DEVICE void prepare(const Warp& /*warp*/) const {
    if constexpr (Extra::is_followed) release_next_grid();
  }

  CUB_EXT_DEVICE bool all_continue() const { return detail::are_one_array(segments.begins, segments.ends); }

  CUB_EXT_DEVICE bool continues(std::int64_t /*segment*/, std::int64_t next, std::int64_t end,
                                std::int64_t /*length*/) {
    return static_cast<std::int64_t>(segments.begins[next]) == end;
  }

  CUB_EXT_DEVICE position note_group(const measured_group& group) const {
    if (finds_gaps) segments.are_contiguous[group.number] = group.is_contiguous;
    return group.items;
  }

  CUB_EXT_DEVICE void put_start(std::int64_t group, position start) const { segments.first_items[group] = start; }

  template <class Warp>
  CUB_EXT_DEVICE void note_range([[maybe_unused]] const Warp& warp, [[maybe_unused]] position first,
                                 [[maybe_unused]] position lane_end) const {
    if constexpr (Extra::is_reduction)
      extra.note_range(warp, first, detail::shuffle(lane_end, (warp.count - 1) / shape.items));
  }

  CUB_EXT_DEVICE void finish(position end, std::int64_t count) {
    *segments.segments = count;
    put_start(divide_up<std::int64_t>(count, line_group), end);
    extra.put(end);
  }
};

CUB_EXT_DETAIL_END
