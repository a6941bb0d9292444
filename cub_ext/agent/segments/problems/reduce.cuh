// Reduces each segment of a line, in a grouping that follows from its length alone. See docs/design-segments.md.
//
// A segment of up to a chunk belongs to the span in which it begins. A longer one is cut into pieces, counted from its
// own start, and each piece belongs to the span in which it begins.
#pragma once

#include <cub_ext/agent/segments/line_kernel.cuh>
#include <cub_ext/agent/segments/problems/reduce_folds.cuh>
#include <cub_ext/agent/segments/problems/reduce_tree.cuh>
#include <cub_ext/core/may_read_memory.cuh>
#include <cub_ext/tile/stage.cuh>

CUB_EXT_DETAIL_BEGIN

/// Whether `In` makes wide items of narrow ones in plain memory. A stage would hold few of them.
template <class In>
constexpr bool widens_items() {
  if constexpr (is_transform_iterator<In>) {
    using base = std::decay_t<decltype(std::declval<In>().base())>;
    return std::is_pointer_v<base> && !may_read_memory<In> &&
           bytes_of<value_of<In>> >= larger(2 * bytes_of<value_of<base>>, least_widened_bytes);
  } else {
    return false;
  }
}

template <class In, class Reduction>
struct segment_chunks {
  static constexpr bool are_widened = detail::widens_items<In>();
  static constexpr tile_budget budget = may_read_memory<In> ? segment_lookup_tile
                                        : are_widened       ? segment_widening_tile
                                                            : segment_tile;
  static constexpr tile_shape of_words = detail::shape_for_merging(budget, bytes_of<value_of<In>>);
  static constexpr tile_shape shape{of_words.warps, of_words.items * items_per_bank<value_of<In>>, of_words.resident};
  static constexpr bool have_strips = folds_in_strips<Reduction, value_of<In>>;
  static constexpr int stage_items = shape.items * warp_threads;
  static constexpr int items = have_strips ? strips_in_a_chunk * strip_items<value_of<In>> : stage_items;
  static_assert(items <= stage_items);
  static constexpr int most_cells = detail::most_line_cells(bytes_of<typename Reduction::accumulator>);
  static constexpr int padding = segment_group_padding;
  /// Huge items and results have only the line kernel, since each kernel for them takes seconds to compile.
  static constexpr bool are_small = !is_huge<value_of<In>> && !is_huge<typename Reduction::accumulator>;
};

/// If it `IsDirect`, segments of up to `most_direct` items are for `reduce_directly`, and `visit` passes over them.
/// One that `IsUnstaged` has strips, and a stage only for one lane's segment. `strip_teams` takes the others.
template <class Line, class In, class Reduction, bool IsDirect = false, bool IsUnstaged = false>
struct segmented_reduce_problem {
  using item = value_of<In>;
  static_assert(holds<segment_reduction_contract<Reduction, item>>);

  using accumulator = typename Reduction::accumulator;
  using chunks = segment_chunks<In, Reduction>;
  static constexpr bool is_unstaged = IsUnstaged;
  static constexpr tile_shape shape = IsUnstaged ? unstaged_segments_shape : chunks::shape;
  static constexpr int padding = chunks::padding;
  using stage = staged_items<item, shape.items, warp_threads, stage_alignment<item>>;

  Line line;
  In in;
  Reduction reduction;
  piece_tree<accumulator> pieces;
  unsigned most_direct = 0;  ///< With a stage, at most a chunk for each lane.
  int piece_bits = 0;        ///< A piece has this power of two of chunks, so that it is a node of its segment's tree.

  CUB_EXT_DEVICE line_plan plan(std::int64_t places, std::int64_t /*groups*/, int warps) {
    while ((places - 1) / chunks::most_cells >> piece_bits >= chunks::items) ++piece_bits;
    const std::int64_t even = places / (std::int64_t{warps} * segment_spans_per_warp) + 1;
    const std::int64_t only = smaller<std::int64_t>(places / warps + 1, most_chunks_in_only_span * chunks::items);
    // Where only pieces are left, a shorter span would often have none.
    const std::int64_t least =
        IsDirect ? std::int64_t{chunks::items} << piece_bits : smaller(chunks::items, least_segment_span);
    return {places, larger(larger(even, only), least)};
  }

  template <class Warp>
  CUB_EXT_DEVICE void visit(Warp& warp, stage& staged, const group_part& part) {
    const bool is_contiguous = !IsDirect && line.is_contiguous(part.group);
    owned_segments owned{0, 0, part.segments, 0};
    if (part.from > 0 || part.to <= part.items) owned = find_owned(part, warp.rank);
    if (owned.first_seen == owned.end) return;
    detail::prefetch_offsets(warp, line, part.first_segment() + owned.first_seen, owned.end - owned.first_seen);
    auto begins = line.begins + part.first_segment();
    auto ends = line.ends + part.first_segment();
    value_of<decltype(begins)> next_begin = begins[smaller(owned.first_seen + warp.rank, owned.end - 1)];
    value_of<decltype(ends)> next_end = ends[smaller(owned.first_seen + warp.rank, owned.end - 1)];
    // Where segments are contiguous, their offsets serve as their positions.
    const std::int64_t origin =
        is_contiguous ? detail::shuffle(static_cast<std::int64_t>(next_begin), 0) - owned.position : 0;
    window open{nullptr, 0, INT64_MIN, origin + smaller(part.items, part.to), is_contiguous};

#pragma unroll 1
    for (int index = owned.first_seen + warp.rank; index - warp.rank < owned.end; index += warp_threads) {
      const auto length = index < owned.end ? detail::length_between(next_begin, next_end) : 0;
      const bool is_short = length <= chunks::items && index >= owned.first && index < owned.end;
      short_segment own{static_cast<std::int64_t>(next_begin), static_cast<std::int64_t>(next_begin),
                        is_short ? static_cast<int>(length) : 0};
      next_begin = begins[smaller(index + warp_threads, owned.end - 1)];
      next_end = ends[smaller(index + warp_threads, owned.end - 1)];
      if (!is_contiguous) {
        const auto through =
            detail::warp_inclusive_scan<warp_threads, std::int64_t>(length, cuda::std::plus<>{}, warp.rank);
        own.position = owned.position + through - length;
        owned.position += detail::shuffle(through, warp_threads - 1);
      }
      const unsigned long_ones = __ballot_sync(all_lanes, length > (IsDirect ? most_direct : chunks::items));
      if constexpr (!IsDirect) {
        const maybe<accumulator> total = reduce_row(warp, staged, open, own, long_ones == 0);
        if (is_short) reduction.put(part.first_segment() + index, total);
      }

#pragma unroll 1
      for (unsigned rest = long_ones; rest != 0; rest &= rest - 1) {
        const int owner = __ffs(static_cast<int>(rest)) - 1;
        reduce_pieces(warp, staged, part, part.first_segment() + (index - warp.rank + owner),
                      detail::shuffle(own.begin, owner), detail::shuffle(length, owner),
                      detail::shuffle(own.position, owner) - origin);
        open.end = INT64_MIN;
      }
    }
  }

  /// The warps that take a segment together: one alone, or the whole block.
  struct team {
    int size, member;
    uninitialized<accumulator>* totals;  ///< Room in the block's memory for a result from each lane.
  };

  /// Takes `count` segments, up to one for each lane. A whole block takes only one.
  template <class Warp>
  CUB_EXT_DEVICE void reduce_directly(Warp& warp, stage& staged, const team& warps, std::int64_t first, int count) {
    const bool has_segment = warp.rank < count;
    const std::int64_t segment = first + smaller(warp.rank, count - 1);
    const value_of<decltype(line.begins)> offset = line.begins[segment];
    const auto length = detail::length_between(offset, static_cast<value_of<decltype(line.ends)>>(line.ends[segment]));
    const auto begin = static_cast<std::int64_t>(offset);
    const bool is_short = has_segment && length <= chunks::items && warps.member == 0;
    short_segment own{begin, begin, is_short ? static_cast<int>(length) : 0};
    const bool follows = detail::shuffle_up(begin + own.count, 1) == begin || warp.rank == 0;
    window open{nullptr, 0, INT64_MIN, INT64_MIN, __ballot_sync(all_lanes, has_segment && !follows) == 0};
    if (!open.is_contiguous)
      own.position = detail::warp_inclusive_scan(own.count, cuda::std::plus<>{}, warp.rank) - own.count;
    maybe<accumulator> total = reduce_row(warp, staged, open, own, false);
    if (is_short) reduction.put(segment, total);

    const bool has_chunks = has_segment && length > chunks::items && length <= most_direct;
#pragma unroll 1
    for (unsigned rest = __ballot_sync(all_lanes, has_chunks); rest != 0; rest &= rest - 1) {
      const int owner = __ffs(static_cast<int>(rest)) - 1;
      total = fold_as_team(warp, staged, warps, detail::shuffle(begin, owner), 0,
                           detail::shuffle(static_cast<int>(length), owner));
      if (total.present) reduction.put(first + owner, total);
    }
  }

  /// Folds `count` items, up to `most_direct`, from `rank` of the segment at `begin`. The first thread gets the total.
  template <class Warp>
  CUB_EXT_DEVICE maybe<accumulator> fold_as_team(Warp& warp, stage& staged, const team& warps, std::int64_t begin,
                                                 std::int64_t rank, int count) {
    const int chunk_count = divide_up(count, chunks::items);
    maybe<accumulator> total{{}, warp.rank == 0 && warps.member == 0};
#pragma unroll 1
    for (int chunk = warps.member; chunk < chunk_count; chunk += warps.size) {
      const auto folded = fold_chunk(warp, staged, begin, rank + chunk * chunks::items, rank + count);
      if (warp.rank == chunk) total.value = folded;
      if (warp.rank == chunk && warps.size > 1) warps.totals[chunk] = folded;
    }
    if (warps.size > 1) {
      __syncthreads();
      if (warps.member > 0) return total;
      if (warp.rank < chunk_count) total.value = warps.totals[warp.rank];
    }
    detail::fold_lanes(total.value, reduction.op, warp.rank, chunk_count);
    return total;
  }

 private:
  /// The segments of a group from `first` to `end` begin in this span. The one before may reach into it.
  struct owned_segments {
    int first_seen, first, end;
    std::int64_t position;  ///< Of the first that is seen, among the group's items.
  };

  struct short_segment {
    std::int64_t begin;     ///< In the input.
    std::int64_t position;  ///< Where it would be if the group's segments lay end to end.
    int count;              ///< Zero once it is reduced, or if the lane has none.
  };

  /// The positions that are staged.
  struct window {
    const item* items;
    std::int64_t start, end;
    std::int64_t furthest;  ///< No segment that begins from here on is this warp's.
    bool is_contiguous;
  };

  CUB_EXT_DEVICE owned_segments find_owned(const group_part& part, int lane) {
    const group_lengths<Line> lengths(line, part, lane);
    std::int64_t position = lengths.start;
    std::int64_t last_before = 0;
    int before = 0;
    int through = 0;
#pragma unroll
    for (const auto length : lengths.of) {
      if (position < part.from) {
        ++before;
        last_before = position;
      }
      if (position < part.to) ++through;
      position += length;
    }
    const int first_lane = larger(__popc(__ballot_sync(all_lanes, before > 0)) - 1, 0);
    const int last_lane = __popc(__ballot_sync(all_lanes, through > 0)) - 1;
    const int first = first_lane * lengths.per_lane + detail::shuffle(before, first_lane);
    const int end = smaller(last_lane * lengths.per_lane + detail::shuffle(through, last_lane), part.segments);
    return {larger(first - 1, 0), first, end, detail::shuffle(last_before, first_lane)};
  }

  /// Reduces each lane's segment. Its total is absent if it has no items.
  template <class Warp>
  CUB_EXT_DEVICE maybe<accumulator> reduce_row(Warp& warp, stage& staged, window& open, short_segment own,
                                               bool may_look_ahead) {
    maybe<accumulator> total{{}, own.count > 0};
    if constexpr (chunks::are_widened) {
      if (__ballot_sync(all_lanes, own.count > most_unstaged_items) == 0) {
        if (!IsDirect && open.is_contiguous && may_look_ahead) prefetch_rows(warp, open, own);
        if (total.present) detail::fold_unstaged(total.value, reduction, in + own.begin, own.count);
        return total;
      }
    }
#pragma unroll 1
    while (__ballot_sync(all_lanes, own.count > 0) != 0) {
      if (__ballot_sync(all_lanes, own.count > 0 && own.position + own.count <= open.end) == 0)
        move_window(warp, staged, open, own, may_look_ahead);
      const int count = own.position + own.count <= open.end ? own.count : 0;
      const auto place = static_cast<int>(own.position - open.start);
      own.count -= count;

      // Lengths that are multiples of eight would put lanes on the same banks, so then they start out of step.
      const int alone = count <= most_items_for_a_lane ? count : 0;
      int delay = 0;
      const bool collide = __popc(__ballot_sync(all_lanes, alone > 0 && alone % 8 == 0)) >= 8;
      if (collide) delay = (place - warp.rank) & (__ballot_sync(all_lanes, alone >= 32) != 0 ? 31 : 7);
      if (alone > 0)
        detail::fold_as_lane(total.value, reduction, open.items + place, alone, 0, delay, IsDirect && !collide);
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

  /// Asks L2 for the items of these contiguous segments, and for as many after them.
  template <class Warp>
  CUB_EXT_DEVICE void prefetch_rows(Warp& warp, const window& open, const short_segment& own) {
    const std::int64_t begin = detail::shuffle(own.begin, 0);
    const std::int64_t items = detail::shuffle(own.begin + own.count, warp_threads - 1) - begin;
    warp.prefetch(in + begin, static_cast<int>(smaller(2 * items, open.furthest - begin)));
  }

  /// Stages as many of the lanes' segments as fit. If they have few items, it takes the next rows' along.
  template <class Warp>
  CUB_EXT_DEVICE void move_window(Warp& warp, stage& staged, window& open, const short_segment& own,
                                  bool may_look_ahead) {
    open.start = detail::shuffle(own.position, __ffs(static_cast<int>(__ballot_sync(all_lanes, own.count > 0))) - 1);
    const bool fits = own.count > 0 && own.position - open.start <= chunks::items - own.count;
    const int place = fits ? static_cast<int>(own.position - open.start) : 0;
    const unsigned fitting = __ballot_sync(all_lanes, fits);
    int count = detail::shuffle(place + own.count, 31 - __clz(static_cast<int>(fitting)));
    if (open.is_contiguous) {
      if (may_look_ahead && count <= chunks::items / 4 && __ballot_sync(all_lanes, own.count > 0) == fitting)
        count = static_cast<int>(clamp<std::int64_t>(open.furthest - open.start, count, chunks::items));
      open.items = fetch(warp, staged, open.start, count);
    } else {
      gather(warp, staged, own.begin, fits ? own.count : 0, place);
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

  /// Folds the chunk at `rank` of the segment at `begin`, as far as `end`. Every lane gets its total.
  template <class Warp>
  CUB_EXT_DEVICE auto fold_chunk(Warp& warp, stage& staged, std::int64_t begin, std::int64_t rank, std::int64_t end) {
    const auto count = static_cast<int>(smaller<std::int64_t>(end - rank, chunks::items));
    if constexpr (IsUnstaged) {
      return detail::just(detail::fold_strips(reduction, in + (begin + rank), count, rank, warp.rank)).value;
    } else {
      return detail::fold_as_warp(reduction, fetch(warp, staged, begin + rank, count), count, rank, warp.rank);
    }
  }

  /// Reduces those pieces of a long segment that begin in this span.
  template <class Warp>
  CUB_EXT_DEVICE void reduce_pieces(Warp& warp, stage& staged, const group_part& part, std::int64_t segment,
                                    std::int64_t begin, std::int64_t length, std::int64_t position) {
    const auto whole_pieces = [&](std::int64_t items) {
      return static_cast<int>(static_cast<std::uint64_t>(items) / chunks::items >> piece_bits);
    };
    const std::int64_t piece_items = std::int64_t{chunks::items} << piece_bits;
    const std::int64_t stop = smaller(length, part.to - position);
#pragma unroll 1
    for (int piece = position >= part.from ? 0 : whole_pieces(part.from - position - 1) + 1; piece * piece_items < stop;
         ++piece) {
      const std::int64_t end = smaller(length, (piece + 1) * piece_items);
      chunk_tree<accumulator> tree;
      maybe<accumulator> total{{}, true};
      unsigned chunk = 0;
#pragma unroll 1
      for (std::int64_t rank = piece * piece_items; rank < end; rank += chunks::items) {
        total.value = fold_chunk(warp, staged, begin, rank, end);
        tree.add(total.value, chunk++, rank + chunks::items >= end, reduction.op, warp.rank);
      }
      const bool has_root = pieces.add(total.value, whole_pieces(part.place + position), piece,
                                       whole_pieces(length - 1) + 1, reduction.op, warp.rank);
      if (has_root && warp.rank == 0) reduction.put(segment, total);
    }
  }
};

/// The for-each problem for segments of one size that is too small to repay staging.
template <class In, class Reduction>
struct short_segments_problem {
  In in;
  Reduction reduction;
  int items_each;

  CUB_EXT_DEVICE void visit(std::int64_t segment) {
    maybe<typename Reduction::accumulator> total{{}, items_each > 0};
    if (total.present) detail::fold_unstaged(total.value, reduction, in + segment * items_each, items_each);
    reduction.put(segment, total);
  }
};

/// The same for segments that are a few aligned vectors.
template <class Item, class Reduction>
struct vector_segments_problem {
  using accumulator = typename Reduction::accumulator;
  static constexpr int width = vector_bytes / bytes_of<Item>;
  using vector = item_vector<uninitialized<Item>, width>;

  const Item* in;
  Reduction reduction;
  int items_each;

  CUB_EXT_DEVICE void visit(std::int64_t segment) {
    vector vectors[most_unstaged_vectors] = {};
#pragma unroll
    for (int index = 0; index < most_unstaged_vectors; ++index) {
      if (index == 0 || index * width < items_each)
        vectors[index] = reinterpret_cast<const vector*>(in + segment * items_each)[index];
    }
    maybe<accumulator> total{{}, true};
#pragma unroll
    for (int rank = 0; rank < most_unstaged_vectors * width; ++rank) {
      if (rank > 0 && rank % width == 0 && rank == items_each) break;
      const accumulator later = reduction.lift(vectors[rank / width].get(rank % width).get(), rank);
      total.value.set(rank == 0 ? later : static_cast<accumulator>(reduction.op(total.get(), later)));
    }
    reduction.put(segment, total);
  }
};

/// The for-each problem that zeroes a `piece_tree`'s counters, where no other kernel comes first.
struct zeroing {
  word_pair* pairs;

  CUB_EXT_DEVICE void visit(std::int64_t index) const { pairs[index] = {}; }
};

CUB_EXT_DETAIL_END
