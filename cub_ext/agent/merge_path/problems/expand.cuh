// Gives each item of a line its segment and its rank there. Neighbouring lanes have neighbouring items.
#pragma once

#include <cub_ext/agent/merge_path/line_kernel.cuh>
#include <cub_ext/warp/warp_steps.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Action>
struct expansion_contract {
  static const std::int64_t item, segment, rank;

  /// Items from this number on are left out.
  CUB_EXT_REQUIRE_MEMBER(Action, std::int64_t, limit);
  /// Comes first for several of a lane's items, so that its loads are in flight together.
  CUB_EXT_REQUIRE_MEMBER(Action, void, read(segment, rank));

  static decltype(std::declval<Action&>().read(segment, rank)) loaded;
  CUB_EXT_REQUIRE_MEMBER(Action, void, visit(item, loaded));
};

template <class Line, class Action>
struct expand_problem {
  static_assert(holds<expansion_contract<Action>>);

  using loaded = decltype(std::declval<Action&>().read(0, 0));
  static constexpr tile_shape shape{expand_shape.warps, sizeof(loaded) <= 16 ? expand_shape.items : 1,
                                    sizeof(loaded) <= 16 ? expand_shape.resident : residency{}};
  static constexpr int batch_items = shape.items * warp_threads;

  struct stage {
    /// For each item, the number in its group of the segment that it begins, or zero.
    alignas(vector_bytes) std::uint8_t marks[round_up(most_expand_span + warp_threads, batch_items)];
    std::int64_t first_rank;  ///< Of the first item, whose segment has no mark.
    int first_segment;
  };

  Line line;
  Action action;

  CUB_EXT_DEVICE line_plan plan(std::int64_t places, std::int64_t groups, int warps) const {
    const std::int64_t gaps = groups * line_group;
    if (action.limit < places - gaps) places = action.limit + gaps;
    int span_places = most_expand_span;
    while (span_places > least_expand_span && std::int64_t{span_places} / 2 * warps >= places) span_places /= 2;
    return {places, span_places};
  }

  template <class Warp>
  CUB_EXT_DEVICE void visit(Warp& warp, stage& staged, const group_part& part) {
    const std::int64_t first = line.item_of(part.group) + part.from;
    const std::int64_t wanted = smaller(line.item_of(part.group + 1), action.limit) - first;
    if (wanted <= 0) return;
    // Rows start on whole multiples of a warp's items, so that their stores fill whole sectors.
    const auto skew = static_cast<int>(first & (warp_threads - 1));
    const auto count = static_cast<int>(smaller<std::int64_t>(smaller(wanted, part.to - part.from), most_expand_span));
    const int end = skew + mark_segments(warp, staged, part, skew, count);

    // A head is a segment's number in its low byte, and above that the place of its first item.
    const int first_head = skew << 8 | staged.first_segment;
    const std::int64_t first_rank = staged.first_rank;
    const unsigned through_lane = all_lanes >> (warp_threads - 1 - warp.rank);
    int open_head = first_head;
#pragma unroll 1
    for (int batch = 0; batch < end; batch += batch_items) {
      uninitialized<loaded> items[shape.items] = {};
#pragma unroll
      for (int row = 0; row < shape.items; ++row) {
        const int place = batch + row * warp_threads + warp.rank;
        const int mark = staged.marks[place];
        const unsigned heads = __ballot_sync(all_lanes, mark != 0) & through_lane;
        const int nearest = __shfl_sync(all_lanes, place << 8 | mark, 31 - __clz(static_cast<int>(heads)));
        const int head = heads != 0 ? nearest : open_head;
        open_head = __shfl_sync(all_lanes, head, warp_threads - 1);
        if (place >= skew && place < end) {
          items[row].set(action.read(part.first_segment() + (head & 0xff),
                                     (head == first_head ? first_rank : 0) + (place - (head >> 8))));
        }
      }
#pragma unroll
      for (int row = 0; row < shape.items; ++row) {
        const int place = batch + row * warp_threads + warp.rank;
        if (place >= skew && place < end)
          action.visit(first - skew + batch + warp.rank + row * warp_threads, items[row].get());
      }
    }
  }

 private:
  /// Marks where segments begin among `count` items. Returns that count, or less if offsets are not sorted.
  template <class Warp>
  CUB_EXT_DEVICE int mark_segments(Warp& warp, stage& staged, const group_part& part, int skew, int count) {
    constexpr int rows = line_group / warp_threads;
    uninitialized<loaded_segment<Line>> segments[rows];
#pragma unroll
    for (int row = 0; row < rows; ++row)
      segments[row].set(loaded_segment<Line>::read(line, part, row * warp_threads + warp.rank));
    warp.sync();
    for (int vector = warp.rank; vector * vector_bytes < round_up(skew + count, batch_items); vector += warp_threads)
      reinterpret_cast<word_pair*>(staged.marks)[vector] = {};
    warp.sync();

    std::int64_t position = -part.from;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const int segment = row * warp_threads + warp.rank;
      const std::int64_t length = segment < part.segments ? segments[row].get().length() : 0;
      const std::int64_t end = position + detail::warp_inclusive_scan(length, cuda::std::plus<>{}, warp.rank);
      const std::int64_t start = end - length;
      if (length > 0 && start > 0 && start < count) staged.marks[skew + start] = static_cast<std::uint8_t>(segment);
      if (start <= 0 && end > 0) {
        staged.first_rank = -start;
        staged.first_segment = segment;
      }
      position = detail::shuffle(end, warp_threads - 1);
    }
    warp.sync();
    return static_cast<int>(clamp<std::int64_t>(position, 0, count));
  }
};

template <class Function>
struct on_each_item {
  static constexpr std::int64_t limit = INT64_MAX;
  Function function;

  struct position {
    std::int64_t segment, rank;
  };

  CUB_EXT_DEVICE position read(std::int64_t segment, std::int64_t rank) const { return {segment, rank}; }
  CUB_EXT_DEVICE void visit(std::int64_t item, const position& at) {
    static_cast<void>(function(item, at.segment, at.rank));
  }
};

template <class Values, class Out>
struct repeating {
  std::int64_t limit;
  Values values;
  Out out;

  CUB_EXT_DEVICE value_of<Values> read(std::int64_t segment, std::int64_t /*rank*/) {
    return static_cast<value_of<Values>>(values[segment]);
  }
  CUB_EXT_DEVICE void visit(std::int64_t item, const value_of<Values>& value) { out[item] = value; }
};

CUB_EXT_DETAIL_END
