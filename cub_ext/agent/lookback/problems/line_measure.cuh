// Measures a line: finds the number of each group's first item, and whether its segments are contiguous.
#pragma once

#include <cub_ext/agent/lookback/warp_tile.cuh>
#include <cub_ext/agent/merge_path/line.cuh>
#include <cub_ext/warp/reduce_steps.cuh>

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
    for (int pair = pairs_before(warp.offset, first_item) + warp.lane(); pair < end; pair += warp_threads)
      pairs[pair] = {};
  }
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

template <class Line, class Size, class Extra>
struct measuring_problem {
  using aggregate = std::int64_t;
  static constexpr tile_shape shape = measuring_shape;
  static constexpr int lanes_per_group = line_group / shape.items;
  struct stage {};
  using summary = lane_total<aggregate>;

  Line line;
  Size size;
  Extra extra;

  CUB_EXT_DEVICE aggregate combine(aggregate earlier, aggregate later) const { return earlier + later; }
  CUB_EXT_DEVICE maybe<aggregate> seed() const { return detail::just(extra.start()); }

  /// The whole warp reads each group, and the lane whose items begin it reports its length.
  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& /*staged*/) {
    if constexpr (Extra::is_followed) release_next_grid();
    cuda::std::plus<> plus;
    aggregate mine = 0;
#pragma unroll 1
    for (int first = 0; first < warp.count; first += line_group) {
      const std::int64_t segment = warp.offset + first;
      bool has_gaps = false;
      const aggregate own = segment + line_group < warp.size
                                ? measure_group<true>(segment, warp.lane(), 0, has_gaps)
                                : measure_group<false>(segment, warp.lane(), warp.count - first - 1, has_gaps);
      const aggregate items =
          detail::shuffle(detail::warp_reduce<warp_threads>(own, plus, warp.lane(), warp_threads), 0);
      if (warp.lane_offset() == first) mine = items;
      if constexpr (Extra::is_reduction) {
        const bool is_contiguous = __ballot_sync(all_lanes, has_gaps) == 0;
        if (warp.lane() == 0) line.are_contiguous[segment / line_group] = is_contiguous;
      }
    }
    return {detail::just(mine).value};
  }

  template <class Warp>
  CUB_EXT_DEVICE void write(Warp& warp, stage& /*staged*/, const summary& mine,
                            const prefixes<aggregate>& known) const {
    if (warp.count == 0) return;
    const aggregate first_item = known.before_lane.get();
    if (warp.lane() % lanes_per_group == 0 && warp.lane_items() > 0)
      line.first_items[(warp.offset + warp.lane_offset()) / line_group] = first_item;
    if constexpr (Extra::is_reduction) {
      extra.note_range(warp, known.before_warp.get(),
                       detail::shuffle(first_item + mine.total.get(), (warp.count - 1) / shape.items));
    }
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t segments) {
    *line.segments = segments;
    line.first_items[divide_up<std::int64_t>(segments, line_group)] = total.get();
    extra.put(total.get());
  }

 private:
  template <bool HasNext>
  CUB_EXT_DEVICE aggregate measure_group(std::int64_t first, int lane, int last, bool& has_gaps) {
    return detail::count_items<HasNext>(
        line, first, lane, last,
        [&]([[maybe_unused]] int index, [[maybe_unused]] auto begin, [[maybe_unused]] auto end) {
          if constexpr (Extra::is_reduction) {
            const auto next =
                static_cast<std::int64_t>(line.begins[first + (HasNext ? index + 1 : smaller(index + 1, last))]);
            has_gaps |= static_cast<std::int64_t>(end) < static_cast<std::int64_t>(begin);
            has_gaps |= (HasNext || index < last) && next != static_cast<std::int64_t>(end);
          }
        });
  }
};

CUB_EXT_DETAIL_END
