// The steps of a stable merge sort of a blocked tile, which the collectives and the device-wide sorts share.
//
// `goes_before(later, earlier, later_place, earlier_place)` says whether two keys must change places. It sees only the
// tile's first `valid` keys, and never one key as both.
#pragma once

#include <cub_ext/warp/logical_warp.cuh>
#include <cub_ext/warp/merge_cuts.cuh>

namespace cub_ext::detail {

/// Makes a `goes_before` of a comparator.
template <class Less>
struct by_comparator {
  Less& less;

  template <class Key>
  CUB_EXT_DEVICE bool operator()(Key& later, Key& earlier, int /*later_place*/, int /*earlier_place*/) const {
    return static_cast<bool>(less(later, earlier));
  }
};

/// Chooses word by word. Given `?:` on structs, the compiler may choose an address, and so move them to local memory.
template <class T>
CUB_EXT_DEVICE uninitialized<T> either(bool takes_first, const uninitialized<T>& first,
                                       const uninitialized<T>& second) {
  constexpr int count = std::extent_v<decltype(first.storage.words)>;
  auto chosen = second.storage;
  const auto other = first.storage;
#pragma unroll(unroll_words<count>)
  for (int word = 0; word < count; ++word) {
    const auto a = other.words[word];
    const auto b = chosen.words[word];
    chosen.words[word] = takes_first ? a : b;
  }
  return {chosen};
}

template <class T>
CUB_EXT_DEVICE void exchange_if(bool wanted, uninitialized<T>& a, uninitialized<T>& b) {
  const uninitialized<T> old_a = a;
  const uninitialized<T> old_b = b;
  a = detail::either(wanted, old_b, old_a);
  b = detail::either(wanted, old_a, old_b);
}

/// Sorts the keys of the thread that has the places from `first` on. Only neighbours change places, so it is stable.
template <bool Unrolls, class Key, int Items, class GoesBefore, class... Payloads>
CUB_EXT_DEVICE void sort_in_thread(int first, int valid, GoesBefore& goes_before, uninitialized<Key> (&keys)[Items],
                                   Payloads&... payloads) {
  const auto order = [&](int item) {
    const bool exchanges =
        item < valid - first && goes_before(keys[item].get(), keys[item - 1].get(), first + item, first + item - 1);
    detail::exchange_if(exchanges, keys[item - 1], keys[item]);
    (detail::exchange_if(exchanges, payloads[item - 1], payloads[item]), ...);
  };
#pragma unroll(Unrolls ? Items : 1)
  for (int round = 0;; round += 2) {
#pragma unroll
    for (int item = 1; item < Items; item += 2) order(item);
    if (round + 1 == Items) break;
#pragma unroll
    for (int item = 2; item < Items; item += 2) order(item);
    if (round + 2 == Items) break;
  }
}

/// The two sorted runs of `threads / 2` threads each that a thread helps to merge.
template <int Items>
struct run_pair {
  int first, begin, middle, end;

  CUB_EXT_DEVICE run_pair(int rank, int threads, int valid)
      : first(rank * Items),
        begin((rank & -threads) * Items),
        middle(begin + threads / 2 * Items),
        end(smaller(begin + threads * Items, valid)) {}

  /// If not, the thread's keys stay as they are.
  CUB_EXT_DEVICE bool has_work() const { return middle < end && first < end; }

  /// A cut's numbers are places: the first key of the earlier run that is not yet taken, and the first not yet filled.
  CUB_EXT_DEVICE merge_part<int> whole() const {
    return {{smaller(begin, end), smaller(begin, end)}, {smaller(middle, end), end}};
  }

  /// Where the thread's part of the merge begins.
  template <class Key, class GoesBefore>
  CUB_EXT_DEVICE merge_cut<int> find_cut(uninitialized<Key>* stage, GoesBefore& goes_before) const {
    const int merged = smaller(first, end);
    const int sum = merged + middle;
    int high = smaller(merged, middle);
    int low = smaller(larger(begin, sum - end), high);
    while (low < high) {
      const int probe = (low + high) >> 1;
      const int other = sum - 1 - probe;
      const bool overshoots = goes_before(stage[other].get(), stage[probe].get(), other, probe);
      high = overshoots ? probe : high;
      low = overshoots ? low : probe + 1;
    }
    return {low, merged};
  }

  /// The thread's part of the merge. All threads call this, with or without work: see `share_merge`, which a comparator
  /// that `IsStrict` can do without. The part may then reach to the end of the runs.
  template <bool IsStrict, class Key, class GoesBefore>
  CUB_EXT_DEVICE merge_part<int> find_part(uninitialized<Key>* stage, GoesBefore& goes_before,
                                           [[maybe_unused]] merging_threads threads,
                                           [[maybe_unused]] int* warp_cuts) const {
    const merge_cut<int> own = find_cut(stage, goes_before);
    if constexpr (IsStrict) {
      return {own, {middle, end}};
    } else {
      return detail::share_merge(own, whole(), threads, warp_cuts);
    }
  }

  /// Gives the thread the first keys of its `part`, and the place in `stage` of each. Returns the place of
  /// the first key of the earlier run that it has not taken.
  template <class Key, class GoesBefore>
  CUB_EXT_DEVICE int merge(merge_part<int> part, uninitialized<Key>* stage, GoesBefore& goes_before,
                           uninitialized<Key> (&keys)[Items], int (&places)[Items]) const {
    const int earlier_end = part.end.taken;
    const int later_end = part.end.merged + middle - earlier_end;
    int earlier = part.begin.taken;
    int later = first + middle - earlier;
    uninitialized<Key> earlier_key = stage[earlier];
    uninitialized<Key> later_key = stage[smaller(later, end - 1)];
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      const bool takes_later = later < later_end && (earlier >= earlier_end ||
                                                     goes_before(later_key.get(), earlier_key.get(), later, earlier));
      keys[item] = detail::either(takes_later, later_key, earlier_key);
      places[item] = takes_later ? later : earlier;
      if (takes_later) ++later;
      if (!takes_later) ++earlier;
      if (item == Items - 1) break;
      const uninitialized<Key> next_key = stage[takes_later ? smaller(later, end - 1) : earlier];
      later_key = detail::either(takes_later, next_key, later_key);
      earlier_key = detail::either(takes_later, earlier_key, next_key);
    }
    return earlier;
  }
};

}  // namespace cub_ext::detail
