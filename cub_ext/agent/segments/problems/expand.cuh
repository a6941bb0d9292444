// Gives each item of a line its segment and its rank there. Neighbouring lanes have neighbouring items.
#pragma once

#include <cub_ext/agent/segments/line_kernel.cuh>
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
                                    sizeof(loaded) <= 32 ? expand_shape.resident : residency{}};
  static constexpr int padding = line_group;
  static constexpr int batch_items = shape.items * warp_threads;
  static constexpr int slab_items = warp_threads * vector_bytes;
  static_assert(expand_stage_items % slab_items == 0 && slab_items % batch_items == 0);

  struct stage {
    /// For each item, the number of its segment in the group. At first, how much that exceeds the item's before it.
    alignas(vector_bytes) std::uint8_t segments[expand_stage_items];
    /// For each segment, where its first item is among the span's, or zero if that is earlier.
    alignas(vector_bytes) int starts[line_group];
    std::int64_t first_rank;
  };

  Line line;
  Action action;

  CUB_EXT_DEVICE line_plan plan(std::int64_t places, std::int64_t groups, int warps) const {
    if (action.limit < places - groups * padding) places = action.limit + groups * padding;
    int span_places = expand_stage_items - warp_threads;
    while (span_places > least_expand_span && std::int64_t{span_places} / 2 * warps >= places) span_places /= 2;
    return {places, span_places};
  }

  template <class Warp>
  CUB_EXT_DEVICE void visit(Warp& warp, stage& staged, const group_part& part) {
    const std::int64_t first = part.first_item + part.from;
    const std::int64_t wanted = smaller(part.first_item + smaller(part.items, part.to), action.limit) - first;
    if (wanted <= 0) return;
    const group_lengths<Line> lengths(line, part, warp.rank);
    // Unsorted offsets may give the segments fewer items than their group has.
    const auto count = static_cast<int>(clamp<std::int64_t>(lengths.total - part.from, 0, wanted));
    // Rows start on whole multiples of a warp's items, so that their stores fill whole sectors.
    const auto skew = static_cast<int>(first & (warp_threads - 1));
    number_items(warp, staged, lengths, part.from, skew, count);

    const std::int64_t first_rank = staged.first_rank;
    const auto visit_batch = [&](int index, auto is_item) {
      uninitialized<loaded> items[shape.items] = {};
#pragma unroll
      for (int row = 0; row < shape.items; ++row) {
        if (!is_item(index + row * warp_threads)) continue;
        const int segment = staged.segments[skew + index + row * warp_threads];
        const int start = staged.starts[segment];
        items[row].set(action.read(part.first_segment() | segment,
                                   (start == 0 ? first_rank : 0) + (index + row * warp_threads - start)));
      }
#pragma unroll
      for (int row = 0; row < shape.items; ++row) {
        if (is_item(index + row * warp_threads)) action.visit(first + index + row * warp_threads, items[row].get());
      }
    };
#pragma unroll 1
    for (int batch = -skew; batch < count; batch += batch_items) {
      if (batch >= 0 && batch + batch_items <= count) {
        visit_batch(batch + warp.rank, [](int /*index*/) { return true; });
      } else {
        visit_batch(batch + warp.rank, [=](int index) { return index >= 0 && index < count; });
      }
    }
  }

 private:
  static constexpr int per_lane = group_lengths<Line>::per_lane;

  /// Fills the stage for `count` items, from the group's item `from` on.
  template <class Warp>
  CUB_EXT_DEVICE void number_items(Warp& warp, stage& staged, const group_lengths<Line>& lengths, std::int64_t from,
                                   int skew, int count) {
    using slab_part = item_vector<std::uint32_t, vector_bytes / 4>;
    auto* const slabs = reinterpret_cast<slab_part*>(staged.segments) + warp.rank;
    warp.sync();
#pragma unroll 1
    for (int slab = 0; slab * slab_items < skew + count; ++slab) slabs[slab * warp_threads] = {};

    int starts[per_lane + 1];
    const auto find_starts = [&](auto position) {
      using wide = decltype(position);
#pragma unroll
      for (int index = 0; index < per_lane; ++index) {
        const wide end = position + static_cast<wide>(lengths.of[index]);
        starts[index] = static_cast<int>(clamp<wide>(position, 0, count));
        if (position <= 0 && end > 0) staged.first_rank = -position;
        position = end;
      }
      starts[per_lane] = static_cast<int>(clamp<wide>(position, 0, count));
    };
    if (larger(lengths.total, from) <= INT_MAX) {
      find_starts(static_cast<int>(lengths.start - from));
    } else {
      find_starts(lengths.start - from);
    }
    item_vector<int, per_lane> own_starts;
    int last = 0;
#pragma unroll
    for (int index = 0; index < per_lane; ++index) {
      own_starts.set(index, starts[index]);
      if (starts[index] < starts[index + 1]) last = warp.rank * per_lane + index;
    }
    reinterpret_cast<item_vector<int, per_lane>*>(staged.starts)[warp.rank] = own_starts;
    const unsigned earlier = __ballot_sync(all_lanes, last > 0) & ((1U << warp.rank) - 1);
    int previous = detail::shuffle(last, 31 - __clz(static_cast<int>(earlier)));
    if (earlier == 0) previous = 0;
    warp.sync();
#pragma unroll
    for (int index = 0; index < per_lane; ++index) {
      if (starts[index] == starts[index + 1]) continue;
      staged.segments[skew + starts[index]] = static_cast<std::uint8_t>(warp.rank * per_lane + index - previous);
      previous = warp.rank * per_lane + index;
    }
    warp.sync();

    // No sum exceeds a byte, so one multiplication gives a word's four running sums.
    constexpr std::uint32_t each_byte = 0x01010101;
    std::uint32_t before = 0;
#pragma unroll 1
    for (int slab = 0; slab * slab_items < skew + count; ++slab) {
      slab_part own = slabs[slab * warp_threads];
      std::uint32_t sum = 0;
#pragma unroll
      for (auto& word : own.words) sum = (word = (word + sum) * each_byte) >> 24;
      const std::uint32_t through = before + detail::warp_inclusive_scan(sum, cuda::std::plus<>{}, warp.rank);
#pragma unroll
      for (auto& word : own.words) word += (through - sum) * each_byte;
      slabs[slab * warp_threads] = own;
      before = detail::shuffle(through, warp_threads - 1);
    }
    warp.sync();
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
