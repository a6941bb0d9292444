// The tile that a finish gives to `sort_tile`: where its items come from and where they go.
#pragma once

#include <cub_ext/agent/sort/segments.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Problem, class Segments>
using finish_layout = tile_sort_layout<Problem, Segments::exist>;

/// Whether keys are numbers, and a block holds them with their values. Most ways to sort small sizes need both.
template <class Problem, class Layout = finish_layout<Problem, no_segments>>
inline constexpr bool has_staged_numbers = Layout::spreads && Layout::stages_all;

/// Starts to copy a thread's items of both columns to the tile, from `index_of(place)` in the buffer `from`.
template <class Problem, class Layout, class IndexOf>
CUB_EXT_DEVICE void stage_items(Problem& problem, const Layout& tile, buffer_place from, thread_rows own,
                                IndexOf index_of) {
  const auto stage = [&](auto& column, auto* items) {
    detail::view_of(column, from.buffer, from.begin)
        .stage(own.first, own.end, [&](int place) { return items + place; }, index_of);
  };
  stage(problem.keys, tile.keys);
  if constexpr (Problem::has_values) stage(problem.values, tile.values);
}

/// A range, a pack, or a sample of a long segment. A sample is not written, but yields the segment's splitters.
template <class Problem, class Segments, class Layout = finish_layout<Problem, Segments>>
struct finish_tile {
  using layout = Layout;
  using held = typename layout::held;

  Problem& problem;
  const layout& memory;
  column_buffer from, to;
  std::int64_t begin = 0;
  int count = 0;
  bool is_packed = false;
  bool has_gaps = false;  ///< Between the segments of a pack.
  std::int64_t* splitters = nullptr;
  std::int64_t stretch = 0;  ///< Of items, for each sample.
  int samples_per_bucket = 0;
  unsigned seed = 0;
  std::int64_t borrowed = -1;  ///< Where the tile has room in the spare buffer, unless that is at its own positions.

  CUB_EXT_DEVICE bool is_pack() const { return Segments::exist && is_packed; }
  CUB_EXT_DEVICE bool is_scattered() const { return Segments::exist && has_gaps; }
  CUB_EXT_DEVICE bool is_sample() const { return splitters != nullptr; }

  CUB_EXT_DEVICE bool needs_indices() const { return Problem::has_values || is_sample(); }
  CUB_EXT_DEVICE typename layout::order& order() const { return problem.order; }

  /// From `begin`, unless this is a sample.
  CUB_EXT_DEVICE std::int64_t offset_of(int place) const {
    return is_scattered() ? memory.pack.shifts[memory.pack.segment_of[place]] + place : place;
  }

  CUB_EXT_DEVICE std::int64_t source_of(int place) const {
    return is_sample() ? detail::sample_place(place, stretch, seed) : offset_of(place);
  }

  CUB_EXT_DEVICE void load(thread_rows own) const {
    if constexpr (layout::stages_keys) {
      const auto keys = detail::view_of(problem.keys, from, begin);
      const auto place_of = [&](int place) { return memory.keys + place; };
      if (is_sample() || is_scattered()) {
        keys.stage(own.first, own.end, place_of, [&](int place) { return source_of(place); });
      } else {
        keys.stage(own.first, own.end, place_of, [](int place) { return place; });
      }
      finish_staging();
    } else {
      for (int place = own.first; place < own.end; place += warp_threads) memory.keys[place].set(place);
    }
    if constexpr (layout::stages_values) {
      if (is_sample()) return;
      detail::view_of(problem.values, from, begin)
          .stage(
              own.first, own.end, [&](int place) { return memory.values + place; },
              [&](int place) { return offset_of(place); });
    }
  }

  CUB_EXT_DEVICE bool operator()(held& later, held& earlier, int later_place, int earlier_place) const {
    if (is_pack() && memory.pack.segment_of[later_place] != memory.pack.segment_of[earlier_place]) return false;
    if constexpr (layout::stages_keys) {
      return problem.order(later, earlier);
    } else {
      const auto keys = detail::view_of(problem.keys, from, begin);
      auto&& later_key = keys[source_of(later)];
      auto&& earlier_key = keys[source_of(earlier)];
      return problem.order(later_key, earlier_key);
    }
  }

  template <class KeyAt, class IndexAt>
  CUB_EXT_DEVICE void write(int low, int end, int rank, int step, KeyAt key_at, IndexAt index_at) const {
    int first = low + rank;
    const auto write_one = [&](int place, std::int64_t offset) {
      if constexpr (layout::stages_keys) {
        detail::view_of(problem.keys, to, begin).write(offset, key_at(place));
      } else {
        move_wide(problem.keys, place, key_at(place));
      }
      if constexpr (layout::stages_values) {
        detail::view_of(problem.values, to, begin).write(offset, memory.values[index_at(place)].get());
      } else if constexpr (Problem::has_values) {
        move_wide(problem.values, place, index_at(place));
      }
    };
    if (is_sample()) {
#pragma unroll 1
      for (int place = first; place < end; place += step) {
        const int bucket = place / samples_per_bucket;
        if (bucket > 0 && place == bucket * samples_per_bucket) splitters[bucket - 1] = source_of(index_at(place));
      }
    } else if (is_scattered()) {
#pragma unroll 2
      for (int place = first; place < end; place += step) write_one(place, offset_of(place));
    } else {
      first -= static_cast<int>(begin + low) & 7;  // So that no two rows share a sector.
      if (first >= low && first < end) write_one(first, first);
#pragma unroll 4
      for (int place = first + step; place < end; place += step) write_one(place, place);
    }
  }

  /// Comes after all writes and a barrier. Wide items cannot move within a buffer, so they may have gone astray.
  CUB_EXT_DEVICE void bring_wide_items_home() const {
    if constexpr (!layout::stages_all) {
      if (is_sample() || next_buffer(from) == to) return;
      for (int place = thread_rank(); place < count; place += block_threads()) {
        if constexpr (!layout::stages_keys) bring_home(problem.keys, place);
        if constexpr (Problem::has_values && !layout::stages_values) bring_home(problem.values, place);
      }
      __syncthreads();
    }
  }

 private:
  /// Where a wide item goes first, in the buffer after `from`.
  CUB_EXT_DEVICE std::int64_t next_position(int place) const {
    return Segments::exist && borrowed >= 0 ? borrowed + place : begin + offset_of(place);
  }

  template <class Column>
  CUB_EXT_DEVICE void move_wide(Column& column, int place, int index) const {
    detail::view_of(column, next_buffer(from))
        .write(next_position(place), detail::view_of(column, from, begin)[offset_of(index)]);
  }

  template <class Column>
  CUB_EXT_DEVICE void bring_home(Column& column, int place) const {
    detail::view_of(column, to, begin)
        .write(offset_of(place), detail::view_of(column, next_buffer(from))[next_position(place)]);
  }
};

CUB_EXT_DETAIL_END
