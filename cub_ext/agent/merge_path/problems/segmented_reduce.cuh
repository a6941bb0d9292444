// Reduces each segment of a line, in a grouping that follows from its length alone. See docs/design-merge.md.
//
// A segment of up to a chunk belongs to the span in which it begins. A longer one is cut into pieces as long as a span,
// counted from its own start, and each piece belongs to the span in which it begins.
#pragma once

#include <cub_ext/agent/merge_path/line_kernel.cuh>
#include <cub_ext/agent/merge_path/problems/segment_folds.cuh>
#include <cub_ext/agent/merge_path/problems/segment_tree.cuh>
#include <cub_ext/core/may_read_memory.cuh>
#include <cub_ext/tile/stage.cuh>

CUB_EXT_DETAIL_BEGIN

template <class In, class Reduction>
struct segment_chunks {
  static constexpr tile_shape shape = detail::shape_for_merging(segment_tile, bytes_of<value_of<In>>);
  static constexpr int items = shape.items * warp_threads;
  static constexpr int most_spans = detail::most_segment_spans(bytes_of<typename Reduction::accumulator>);
};

template <class Line, class In, class Reduction>
struct segmented_reduce_problem {
  using item = value_of<In>;
  static_assert(holds<segment_reduction_contract<Reduction, item>>);

  using accumulator = typename Reduction::accumulator;
  using chunks = segment_chunks<In, Reduction>;
  static constexpr tile_shape shape = chunks::shape;
  using stage = staged_items<item, shape.items, warp_threads, stage_alignment<item>>;

  Line line;
  In in;
  Reduction reduction;
  piece_tree<accumulator> pieces;
  std::int64_t span_places = chunks::items;

  /// A span has a power of two of chunks, so that a piece is a node of its segment's tree.
  CUB_EXT_DEVICE line_plan plan(std::int64_t places, std::int64_t /*groups*/, int /*warps*/) {
    while (span_places <= (places - 1) / chunks::most_spans) span_places *= 2;
    return {places, span_places};
  }

  template <class Warp>
  CUB_EXT_DEVICE void visit(Warp& warp, stage& staged, const group_part& part) {
    auto next = loaded_segment<Line>::read(line, part, warp.rank);
    const std::int64_t items = line.item_of(part.group + 1) - line.item_of(part.group);
    window open{nullptr, 0, 0, smaller(items, part.to), line.is_contiguous(part.group)};
    if (part.from > items) return;

    std::int64_t position = 0;
#pragma unroll 1
    for (int index = warp.rank; index - warp.rank < part.segments && position < part.to; index += warp_threads) {
      extent own{static_cast<std::int64_t>(next.begin), index < part.segments ? next.length() : 0, position};
      next = loaded_segment<Line>::read(line, part, index + warp_threads);
      own.start += open.is_contiguous
                       ? own.begin - detail::shuffle(own.begin, 0)
                       : detail::warp_inclusive_scan(own.length, cuda::std::plus<>{}, warp.rank) - own.length;
      position = detail::shuffle(own.end(), warp_threads - 1);
      const bool is_near = index < part.segments && own.start < part.to;
      const std::int64_t segment = part.first_segment() + index;

      const bool is_own = is_near && own.start >= part.from && own.length <= chunks::items;
      const maybe<accumulator> total = reduce_row(warp, staged, open, own, is_own && own.length > 0);
      if (is_own) reduction.put(segment, total);

      const bool is_long = is_near && own.length > chunks::items && own.end() > part.from;
#pragma unroll 1
      for (unsigned rest = __ballot_sync(all_lanes, is_long); rest != 0; rest &= rest - 1) {
        const int owner = __ffs(static_cast<int>(rest)) - 1;
        reduce_piece(warp, staged, part, detail::shuffle(own, owner), segment - warp.rank + owner);
        open.end = 0;
      }
    }
  }

 private:
  struct extent {
    std::int64_t begin;  ///< In the input.
    std::int64_t length;
    std::int64_t start;  ///< Among its group's items.

    CUB_EXT_DEVICE std::int64_t end() const { return start + length; }
  };

  /// Which of a group's items are staged.
  struct window {
    const item* items;
    std::int64_t start, end;
    std::int64_t furthest;  ///< No segment that begins from here on is this warp's.
    bool is_contiguous;
  };

  /// Reduces the segments of the lanes that want it, which have from one item to a chunk.
  template <class Warp>
  CUB_EXT_DEVICE maybe<accumulator> reduce_row(Warp& warp, stage& staged, window& open, const extent& own, bool wants) {
    maybe<accumulator> total{{}, wants};
#pragma unroll 1
    while (__ballot_sync(all_lanes, wants) != 0) {
      if (__ballot_sync(all_lanes, wants && own.end() <= open.end) == 0) move_window(warp, staged, open, own, wants);
      const int count = wants && own.end() <= open.end ? static_cast<int>(own.length) : 0;
      const auto place = static_cast<int>(own.start - open.start);
      wants = wants && count == 0;

      // Lanes start out of step, so that they read different banks even if all lengths are one power of two.
      const int alone = count <= most_items_for_a_lane ? count : 0;
      const int period = __ballot_sync(all_lanes, alone >= 32) != 0  ? 32
                         : __ballot_sync(all_lanes, alone >= 8) != 0 ? 8
                                                                     : 1;
      if (alone > 0)
        detail::fold_as_lane(total.value, reduction, open.items + place, alone, 0, (place - warp.rank) & (period - 1));
#pragma unroll 1
      for (unsigned rest = __ballot_sync(all_lanes, count > alone); rest != 0; rest &= rest - 1) {
        const int owner = __ffs(static_cast<int>(rest)) - 1;
        const auto folded = detail::fold_as_warp(reduction, open.items + detail::shuffle(place, owner),
                                                 detail::shuffle(count, owner), 0, warp.rank);
        if (warp.rank == owner) total.value = folded;
      }
    }
    return total;
  }

  /// Stages as many of the wanted segments as fit. If they are few items, it takes the next rows' along.
  template <class Warp>
  CUB_EXT_DEVICE void move_window(Warp& warp, stage& staged, window& open, const extent& own, bool wants) {
    const int first = __ffs(static_cast<int>(__ballot_sync(all_lanes, wants))) - 1;
    open.start = detail::shuffle(own.start, first);
    const bool fits = wants && own.end() <= open.start + chunks::items;
    const int last = 31 - __clz(static_cast<int>(__ballot_sync(all_lanes, fits)));
    int count = detail::shuffle(static_cast<int>(own.end() - open.start), last);
    if (open.is_contiguous) {
      if (count <= chunks::items / 4 && __ballot_sync(all_lanes, own.length > chunks::items / 2) == 0)
        count = static_cast<int>(clamp<std::int64_t>(open.furthest - open.start, count, chunks::items));
      open.items = fetch(warp, staged, detail::shuffle(own.begin, first), count);
    } else {
      gather(warp, staged, own.begin, fits ? static_cast<int>(own.length) : 0,
             static_cast<int>(own.start - open.start));
      open.items = staged.items();
    }
    open.end = open.start + count;
  }

  template <class Warp>
  CUB_EXT_DEVICE const item* fetch(Warp& warp, stage& staged, std::int64_t begin, int count) {
    int free = 0;
    warp.hand_over_stage();
    const int first_byte = staged.append(warp, in + begin, 0, count, count, free);
    warp.finish_loads();
    return &staged.at(first_byte).get();
  }

  /// Stages each lane's `count` items from `begin` at its `place`. Nothing between segments is read.
  template <class Warp>
  CUB_EXT_DEVICE void gather(Warp& warp, stage& staged, std::int64_t begin, int count, int place) {
    const auto copy = [&](std::int64_t from, int to, int first, int items, int step) {
#pragma unroll(sizeof(item) <= 16 ? 4 : 1)
      for (int index = first; index < items; index += step)
        warp.load_item(staged.places()[to + index], in, from + index);
    };
    warp.sync();
    if (count <= most_items_a_lane_gathers) copy(begin, place, 0, count, 1);
#pragma unroll 1
    for (unsigned rest = __ballot_sync(all_lanes, count > most_items_a_lane_gathers); rest != 0; rest &= rest - 1) {
      const int owner = __ffs(static_cast<int>(rest)) - 1;
      copy(detail::shuffle(begin, owner), detail::shuffle(place, owner), warp.rank, detail::shuffle(count, owner),
           warp_threads);
    }
    warp.finish_item_loads();
    warp.sync();
  }

  /// Reduces the piece of a long segment that begins in this span, if there is one.
  template <class Warp>
  CUB_EXT_DEVICE void reduce_piece(Warp& warp, stage& staged, const group_part& part, const extent& whole,
                                   std::int64_t segment) {
    const auto index = static_cast<int>(whole.start >= part.from ? 0 : divide_up(part.from - whole.start, span_places));
    const std::int64_t end = smaller(whole.length, (index + 1) * span_places);
    std::int64_t rank = index * span_places;
    if (rank >= end) return;
    chunk_tree<accumulator> tree;
    maybe<accumulator> total{{}, true};
#pragma unroll 1
    for (unsigned chunk = 0; rank < end; ++chunk, rank += chunks::items) {
      const auto count = static_cast<int>(smaller<std::int64_t>(end - rank, chunks::items));
      total.value =
          detail::fold_as_warp(reduction, fetch(warp, staged, whole.begin + rank, count), count, rank, warp.rank);
      tree.add(total.value, chunk, rank + count == end, reduction.op, warp.rank);
    }
    const auto count = static_cast<int>(whole.length <= span_places ? 1 : divide_up(whole.length, span_places));
    const bool has_root =
        pieces.add(total.value, static_cast<int>(part.span) - index, index, count, reduction.op, warp.rank);
    if (has_root && warp.rank == 0) reduction.put(segment, total);
  }
};

/// The for-each problem that zeroes a `piece_tree`'s counters, where no other kernel comes first.
struct zeroing {
  word_pair* pairs;

  CUB_EXT_DEVICE std::int64_t read(std::int64_t index) const { return index; }
  CUB_EXT_DEVICE void visit(std::int64_t index) const { pairs[index] = {}; }
};

CUB_EXT_DETAIL_END
