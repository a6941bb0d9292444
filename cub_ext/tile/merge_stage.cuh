// A tile's part of two sorted inputs, staged side by side, and the serial merge that each thread runs over it.
#pragma once

#include <cub_ext/tile/bit_set.cuh>
#include <cub_ext/tile/chunk.cuh>
#include <cub_ext/tile/merge_path.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

/// An odd number of items for each thread, so that strips are written without bank conflicts.
constexpr tile_shape merge_shape(tile_budget budget, int item_bytes) {
  int warps = budget.warps;
  while (warps > 1 && warps * warp_threads * item_bytes > budget.bytes) warps /= 2;
  return {warps, (larger(budget.bytes / (warps * warp_threads * larger(item_bytes, 4)), 1) - 1) | 1};
}

/// Which items of the two inputs a tile merges.
struct tile_span {
  split<std::int64_t> begin;
  split<int> counts;
  split<std::int64_t> sizes;  ///< Of the whole inputs.
};

/// One step of a strip takes an item from either range, or a matched pair from both.
template <int Items>
struct merge_steps {
  split<int> begin;
  bit_set<Items> took_first, took_second;
};

template <class T, int Items>
using register_strip = uninitialized<T>[Items];

/// Points into a stage. In shared memory it is a bare address, so that to step, compare or read is one instruction.
template <class T, bool StageIsShared>
struct stage_cursor {
  const uninitialized<T>* place;

  CUB_EXT_DEVICE explicit stage_cursor(const uninitialized<T>* item) : place(item) {}
  CUB_EXT_DEVICE const uninitialized<T>& operator*() const { return *place; }
  CUB_EXT_DEVICE void advance_if(bool wanted) { place += wanted ? 1 : 0; }
};

template <class T>
struct stage_cursor<T, true> {
  unsigned place;

  CUB_EXT_DEVICE explicit stage_cursor(const uninitialized<T>* item) : place(shared_address(item)) {}
  CUB_EXT_DEVICE const uninitialized<T>& operator*() const {
    return *static_cast<const uninitialized<T>*>(at_shared_address(place));
  }
  CUB_EXT_DEVICE void advance_if(bool wanted) { add_in_place_if(wanted, place, bytes_of<T>); }
};

template <class T, int Warps, int Items>
struct merge_stage {
  /// A balanced tile has one more item, a merge reads one ahead, and each range is aligned as its source is.
  alignas(
      stage_alignment<T>) unsigned char bytes[(Warps * warp_threads * Items + 2) * sizeof(T) + 4 * stage_alignment<T>];

  /// Starts to load the tile. Returns the byte at which each range begins.
  template <class Team, class First, class Second>
  CUB_EXT_DEVICE split<int> fetch(const Team& team, First first, Second second, const tile_span& span) {
    int free = 0;
    const int first_byte = fetch_range(team, first, span.begin.first, span.counts.first, span.sizes.first, free);
    return {first_byte, fetch_range(team, second, span.begin.second, span.counts.second, span.sizes.second, free)};
  }

  template <class Less>
  CUB_EXT_DEVICE sorted_ranges<int, const T*, const T*, Less> ranges(split<int> origin, split<int> counts, Less& less) {
    return {&at(origin.first).get(), &at(origin.second).get(), counts, less};
  }

  /// Merges from `begin` towards `end`, without branches. With `Matches`, equal keys leave as a pair.
  template <bool Matches, bool StageIsShared, class Less>
  CUB_EXT_DEVICE merge_steps<Items> merge(split<int> origin, split<int> begin, split<int> end, Less& less,
                                          register_strip<T, Items>& merged) {
    using cursor = stage_cursor<T, StageIsShared>;
    const split<int> last = advance(origin, end);
    const split<int> start = advance(origin, begin);
    const split<cursor> stop{cursor(&at(last.first)), cursor(&at(last.second))};
    split<cursor> next{cursor(&at(start.first)), cursor(&at(start.second))};
    uninitialized<T> first = *next.first;
    uninitialized<T> second = *next.second;
    merge_steps<Items> steps{begin, {}, {}};
#pragma unroll
    for (int step = 0; step < Items; ++step) {
      const bool has_first = next.first.place < stop.first.place;
      const bool has_second = next.second.place < stop.second.place;
      const bool both = has_first && has_second;
      const bool takes_first = has_first & !(both && less(second.get(), first.get()));
      const bool takes_second = has_second & (Matches ? !(both && less(first.get(), second.get())) : !takes_first);
      merged[step] = takes_first ? first : second;
      add_in_place_if(takes_first, steps.took_first.words[step / 32], 1U << step % 32);
      add_in_place_if(takes_second, steps.took_second.words[step / 32], 1U << step % 32);
      next.first.advance_if(takes_first);
      next.second.advance_if(takes_second);
      if (takes_first) first = *next.first;
      if (takes_second) second = *next.second;
    }
    return steps;
  }

  /// Reads the values that go with the steps of a merge of keys.
  CUB_EXT_DEVICE void gather(split<int> origin, const merge_steps<Items>& steps, register_strip<T, Items>& gathered) {
    split<int> next = advance(origin, steps.begin);
#pragma unroll
    for (int step = 0; step < Items; ++step) {
      const bool took_first = steps.took_first.has(step);
      gathered[step] = at(took_first ? next.first : next.second);
      if (took_first) next.first += bytes_of<T>;
      if (steps.took_second.has(step)) next.second += bytes_of<T>;
    }
  }

  CUB_EXT_DEVICE uninitialized<T>& at(int byte) { return *reinterpret_cast<uninitialized<T>*>(bytes + byte); }

 private:
  static CUB_EXT_DEVICE split<int> advance(split<int> origin, split<int> items) {
    return {origin.first + items.first * bytes_of<T>, origin.second + items.second * bytes_of<T>};
  }

  /// Plain memory is read out to whole vectors where the input has them, so that one bulk copy brings it all.
  template <class Team, class It>
  CUB_EXT_DEVICE int fetch_range(const Team& team, It input, std::int64_t begin, int count, std::int64_t size,
                                 int& free) {
    int start = free;
    const int length = count * bytes_of<T>;
    if constexpr (points_to<It, T>) {
      const int lead = misalignment(input + begin);
      start += lead;
      const auto before = static_cast<int>(smaller<std::int64_t>(lead, begin * bytes_of<T>));
      const auto after = static_cast<int>(
          smaller<std::int64_t>(-(lead + length) & (vector_bytes - 1), (size - begin - count) * bytes_of<T>));
      if (count > 0) {
        team.template load_bytes<vector_bytes>(
            bytes + start - before, reinterpret_cast<const char*>(input + begin) - before, before + length + after);
      }
    } else {
      team.load(&at(start).get(), input + begin, count);
    }
    free = round_up(start + length, stage_alignment<T>);
    return start;
  }
};

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
