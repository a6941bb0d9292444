// A tile's part of two sorted inputs, staged side by side, and the serial merge that each thread runs over it.
#pragma once

#include <cub_ext/tile/bit_set.cuh>
#include <cub_ext/tile/chunk.cuh>
#include <cub_ext/tile/merge_path.cuh>

namespace cub_ext::detail {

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

/// Stands in for the operator that combines the values of matched keys.
struct keep_first {};

template <class T, int Warps, int Items>
union merge_stage {
  /// A balanced tile has one more item, a merge reads one ahead, and each range is aligned as its source is.
  alignas(
      stage_alignment<T>) unsigned char bytes[(Warps * warp_threads * Items + 2) * sizeof(T) + 4 * stage_alignment<T>];
  column<T, Items> packed[Warps];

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
  template <bool Matches, class Less>
  CUB_EXT_DEVICE merge_steps<Items> merge(split<int> origin, split<int> begin, split<int> end, Less& less,
                                          register_strip<T, Items>& merged) {
    const split<int> stop = advance(origin, end);
    split<int> next = advance(origin, begin);
    uninitialized<T> first = at(next.first);
    uninitialized<T> second = at(next.second);
    merge_steps<Items> steps{begin, {}, {}};
#pragma unroll
    for (int step = 0; step < Items; ++step) {
      const bool has_first = next.first < stop.first;
      const bool has_second = next.second < stop.second;
      const bool both = has_first && has_second;
      const bool takes_first = has_first & !(both && less(second.get(), first.get()));
      const bool takes_second = has_second & (Matches ? !(both && less(first.get(), second.get())) : !takes_first);
      merged[step] = takes_first ? first : second;
      const split<unsigned> taken{takes_first, takes_second};
      steps.took_first.words[step / 32] += taken.first << step % 32;
      steps.took_second.words[step / 32] += taken.second << step % 32;
      next = advance(next, {static_cast<int>(taken.first), static_cast<int>(taken.second)});
      if (takes_first) first = at(next.first);
      if (takes_second) second = at(next.second);
    }
    return steps;
  }

  /// Reads the values that go with the `wanted` steps of a merge of keys.
  template <class Combine>
  CUB_EXT_DEVICE void gather(split<int> origin, const merge_steps<Items>& steps, const bit_set<Items>& wanted,
                             Combine& combine, register_strip<T, Items>& gathered) {
    split<int> next = advance(origin, steps.begin);
#pragma unroll
    for (int step = 0; step < Items; ++step) {
      const bool took_first = steps.took_first.has(step);
      const bool took_second = steps.took_second.has(step);
      gathered[step] = wanted.has(step) ? at(took_first ? next.first : next.second) : uninitialized<T>{};
      if constexpr (!std::is_same_v<Combine, keep_first>) {
        if (took_first && took_second) {
          gathered[step].set(static_cast<T>(combine(gathered[step].get(), at(next.second).get())));
        }
      }
      if (took_first) next.first += bytes_of<T>;
      if (took_second) next.second += bytes_of<T>;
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

}  // namespace cub_ext::detail
