// Measures a line: finds the number of each group's first item, and whether its segments are contiguous.
#pragma once

#include <cub_ext/agent/lookback/warp_tile.cuh>
#include <cub_ext/agent/merge_path/line.cuh>
#include <cub_ext/warp/reduce_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// What the pass also does for an expansion: numbers items from where a `Counter` starts, and leaves their count there.
template <class Counter>
struct counting_items : Counter {
  static constexpr bool finds_gaps = false;
  static constexpr bool is_followed = false;  ///< Whether another kernel of the call is sure to come next.

  template <class Warp>
  CUB_EXT_DEVICE void note_range(const Warp& /*warp*/, std::int64_t /*first_item*/, std::int64_t /*last_item*/) const {}
};

/// What it also does for a batched copy: zeroes the counter from which warps draw their spans.
struct zeroing_draws {
  static constexpr bool finds_gaps = false;
  static constexpr bool is_followed = true;

  unsigned* drawn;

  CUB_EXT_DEVICE std::int64_t start() const { return 0; }
  CUB_EXT_DEVICE void put(std::int64_t /*items*/) const { *drawn = 0; }

  template <class Warp>
  CUB_EXT_DEVICE void note_range(const Warp& /*warp*/, std::int64_t /*first_item*/, std::int64_t /*last_item*/) const {}
};

/// What it also does for a reduction: zeroes as many counters as the line can need, and the pair before them.
template <int Padding, int PlacesPerPair>
struct zeroing_counters {
  static constexpr bool finds_gaps = true;
  static constexpr bool is_followed = true;

  word_pair* pairs;
  int count;

  CUB_EXT_DEVICE std::int64_t start() const { return 0; }
  CUB_EXT_DEVICE void put(std::int64_t /*items*/) const {}

  /// Takes the numbers of the warp's first item, and of the one after its last.
  template <class Warp>
  CUB_EXT_DEVICE void note_range(const Warp& warp, std::int64_t first_item, std::int64_t last_item) const {
    const auto pairs_before = [&](std::int64_t segment, std::int64_t item) {
      const std::int64_t place = item + divide_up<std::int64_t>(segment, line_group) * Padding;
      return segment == 0 ? 0 : static_cast<int>(smaller<std::int64_t>(place / PlacesPerPair + 2, count));
    };
    const int end = pairs_before(warp.offset + warp.count, last_item);
    for (int pair = pairs_before(warp.offset, first_item) + warp.lane(); pair < end; pair += warp_threads)
      pairs[pair] = {};
  }
};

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
                                ? count_items<true>(segment, warp.lane(), 0, has_gaps)
                                : count_items<false>(segment, warp.lane(), warp.count - first - 1, has_gaps);
      const aggregate items =
          detail::shuffle(detail::warp_reduce<warp_threads>(own, plus, warp.lane(), warp_threads), 0);
      if (warp.lane_offset() == first) mine = items;
      if constexpr (Extra::finds_gaps) {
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
    extra.note_range(warp, known.before_warp.get(),
                     detail::shuffle(first_item + mine.total.get(), (warp.count - 1) / shape.items));
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t segments) {
    *line.segments = segments;
    line.first_items[divide_up<std::int64_t>(segments, line_group)] = total.get();
    extra.put(total.get());
  }

 private:
  /// Adds up a lane's striped segments of one group. Unless another follows, lanes past its `last` read that one again,
  /// since branches would put the loads one after another.
  template <bool HasNext>
  CUB_EXT_DEVICE aggregate count_items(std::int64_t first, int lane, int last, bool& has_gaps) {
    const auto at = [&](int index) { return first + (HasNext ? index : smaller(index, last)); };
    aggregate items = 0;
#pragma unroll
    for (int step = 0; step < line_group; step += warp_threads) {
      const int index = lane + step;
      const value_of<decltype(line.begins)> begin = line.begins[at(index)];
      const value_of<decltype(line.ends)> end = line.ends[at(index)];
      items += HasNext || index <= last ? detail::length_between(begin, end) : 0;
      if constexpr (Extra::finds_gaps) {
        const auto next = static_cast<std::int64_t>(line.begins[at(index + 1)]);
        has_gaps |= static_cast<std::int64_t>(end) < static_cast<std::int64_t>(begin);
        has_gaps |= (HasNext || index < last) && next != static_cast<std::int64_t>(end);
      }
    }
    return items;
  }
};

CUB_EXT_DETAIL_END
