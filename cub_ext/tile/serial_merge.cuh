// A tile's part of two sorted inputs, staged side by side, and the serial merge that each thread runs over it.
#pragma once

#include <cub_ext/tile/bit_set.cuh>
#include <cub_ext/tile/merge_path.cuh>
#include <cub_ext/tile/stage.cuh>

CUB_EXT_DETAIL_BEGIN

/// Which items of the two inputs a tile merges.
struct tile_span {
  split<std::int64_t> begin;
  split<int> counts;
  split<std::int64_t> sizes;  ///< Of the whole inputs.
};

/// One of a thread's steps takes an item from either range, or a matched pair from both.
template <int Items>
struct merge_steps {
  split<int> begin;
  bit_set<Items> took_first, took_second;
};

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

  CUB_EXT_DEVICE explicit stage_cursor(const uninitialized<T>* item) : place(detail::shared_address(item)) {}
  CUB_EXT_DEVICE const uninitialized<T>& operator*() const {
    return *static_cast<const uninitialized<T>*>(detail::at_shared_address(place));
  }
  CUB_EXT_DEVICE void advance_if(bool wanted) { detail::add_in_place_if(wanted, place, bytes_of<T>); }
};

/// A balanced tile has one more item, a merge reads one ahead, and each of two ranges is aligned as its source is.
template <class T, int Items, int Threads>
using staged_ranges = staged_items<T, Items, Threads, 2 * bytes_of<T> + 4 * stage_alignment<T>>;

/// Starts to load a tile. Returns its origin: the byte of the stage at which each range begins.
template <class Group, class Staged, class First, class Second>
CUB_EXT_DEVICE split<int> fetch_ranges(const Group& group, Staged& stage, First first, Second second,
                                       const tile_span& span) {
  int free = 0;
  const int first_byte = stage.append(group, first, span.begin.first, span.counts.first, span.sizes.first, free);
  return {first_byte, stage.append(group, second, span.begin.second, span.counts.second, span.sizes.second, free)};
}

template <class T, int Items, int Threads, int Spare, class Less>
CUB_EXT_DEVICE sorted_ranges<int, const T*, const T*, Less> ranges_in(staged_items<T, Items, Threads, Spare>& stage,
                                                                      split<int> origin, split<int> counts,
                                                                      Less& less) {
  return {&stage.at(origin.first).get(), &stage.at(origin.second).get(), counts, less};
}

template <class T>
CUB_EXT_DEVICE split<int> advance(split<int> origin, split<int> items) {
  return {origin.first + items.first * bytes_of<T>, origin.second + items.second * bytes_of<T>};
}

/// Merges from `begin` towards `end`, without branches. With `Matches`, equal keys leave as a pair.
template <bool Matches, bool StageIsShared, class Staged, class Less, class T, int Items>
CUB_EXT_DEVICE merge_steps<Items> serial_merge(Staged& stage, split<int> origin, split<int> begin, split<int> end,
                                               Less& less, uninitialized<T> (&merged)[Items]) {
  using cursor = stage_cursor<T, StageIsShared>;
  const split<int> last = detail::advance<T>(origin, end);
  const split<int> start = detail::advance<T>(origin, begin);
  const split<cursor> stop{cursor(&stage.at(last.first)), cursor(&stage.at(last.second))};
  split<cursor> next{cursor(&stage.at(start.first)), cursor(&stage.at(start.second))};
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
    detail::add_in_place_if(takes_first, steps.took_first.words[step / 32], 1U << step % 32);
    detail::add_in_place_if(takes_second, steps.took_second.words[step / 32], 1U << step % 32);
    next.first.advance_if(takes_first);
    next.second.advance_if(takes_second);
    if (takes_first) first = *next.first;
    if (takes_second) second = *next.second;
  }
  return steps;
}

/// Reads the values that go with the steps of a merge of keys.
template <class Staged, class T, int Items>
CUB_EXT_DEVICE void gather_merged(Staged& stage, split<int> origin, const merge_steps<Items>& steps,
                                  uninitialized<T> (&gathered)[Items]) {
  split<int> next = detail::advance<T>(origin, steps.begin);
#pragma unroll
  for (int step = 0; step < Items; ++step) {
    const bool took_first = steps.took_first.has(step);
    gathered[step] = stage.at(took_first ? next.first : next.second);
    if (took_first) next.first += bytes_of<T>;
    if (steps.took_second.has(step)) next.second += bytes_of<T>;
  }
}

CUB_EXT_DETAIL_END
