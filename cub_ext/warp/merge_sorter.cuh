// What `BlockMergeSort` and `WarpMergeSort` have in common, which is all but how their threads meet.
#pragma once

#include <cub_ext/warp/merge_sort_steps.cuh>
#include <cub_ext/warp/object_tile.cuh>

namespace cub_ext::detail {

/// A word for each warp, through which `share_merge` passes cuts. One warp needs none.
template <int Threads, bool HasSeveralWarps = (Threads > warp_threads)>
struct warp_cut_storage {
  uninitialized<int> cuts[divide_up(Threads, warp_threads)];

  CUB_EXT_DEVICE int* cuts_from(int warp) { return &cuts[warp].get(); }
};

template <int Threads>
struct warp_cut_storage<Threads, false> {
  CUB_EXT_DEVICE int* cuts_from(int /*warp*/) { return nullptr; }
};

/// `Group` has a thread's `rank`, the `members()` of its warp, `synchronise(threads)` for aligned groups of so many,
/// and `synchronise_all()`.
template <class Key, class Value, int Threads, int Items, class Group>
class merge_sorter {
  static constexpr int tile_items = Threads * Items;

  struct tile_storage {
    union {
      uninitialized<Key> keys[tile_items];
      uninitialized<Value> values[tile_items];
    };
  };

 public:
  struct TempStorage : aliased<TempStorage>, tile_storage, warp_cut_storage<Threads> {};

  CUB_EXT_DEVICE merge_sorter(TempStorage& storage, Group group) : storage_(storage), group_(group) {}

  CUB_EXT_DEVICE unsigned get_linear_tid() const { return group_.rank; }

  template <class Less>
  CUB_EXT_DEVICE void Sort(Key (&keys)[Items], Less compare_op) {
    sort<true>(compare_op, tile_items, keys);
  }

  template <class Less>
  CUB_EXT_DEVICE void Sort(Key (&keys)[Items], Value (&values)[Items], Less compare_op) {
    sort<true>(compare_op, tile_items, keys, values);
  }

  /// Sorts only the first `valid_items`. The other keys become unspecified.
  template <class Less>
  CUB_EXT_DEVICE void Sort(Key (&keys)[Items], Less compare_op, int valid_items) {
    sort<false>(compare_op, smaller(valid_items, tile_items), keys);
  }

  /// Sorts only the first `valid_items`. The other keys and values become unspecified.
  template <class Less>
  CUB_EXT_DEVICE void Sort(Key (&keys)[Items], Value (&values)[Items], Less compare_op, int valid_items) {
    sort<false>(compare_op, smaller(valid_items, tile_items), keys, values);
  }

  /// Sorts only the first `valid_items`. The other keys become `oob_default`, which `compare_op` never sees.
  template <class Less>
  CUB_EXT_DEVICE void Sort(Key (&keys)[Items], Less compare_op, int valid_items, Key oob_default) {
    sort<false>(compare_op, smaller(valid_items, tile_items), keys);
    fill_rest(keys, valid_items, oob_default);
  }

  /// The other values become unspecified.
  template <class Less, bool IsPartial = true>
  CUB_EXT_DEVICE void Sort(Key (&keys)[Items], Value (&values)[Items], Less compare_op, int valid_items,
                           Key oob_default) {
    sort<!IsPartial>(compare_op, IsPartial ? smaller(valid_items, tile_items) : tile_items, keys, values);
    if (IsPartial) fill_rest(keys, valid_items, oob_default);
  }

  template <class Less>
  CUB_EXT_DEVICE void StableSort(Key (&keys)[Items], Less compare_op) {
    Sort(keys, compare_op);
  }

  template <class Less>
  CUB_EXT_DEVICE void StableSort(Key (&keys)[Items], Value (&values)[Items], Less compare_op) {
    Sort(keys, values, compare_op);
  }

  template <class Less>
  CUB_EXT_DEVICE void StableSort(Key (&keys)[Items], Less compare_op, int valid_items) {
    Sort(keys, compare_op, valid_items);
  }

  template <class Less>
  CUB_EXT_DEVICE void StableSort(Key (&keys)[Items], Value (&values)[Items], Less compare_op, int valid_items) {
    Sort(keys, values, compare_op, valid_items);
  }

  template <class Less>
  CUB_EXT_DEVICE void StableSort(Key (&keys)[Items], Less compare_op, int valid_items, Key oob_default) {
    Sort(keys, compare_op, valid_items, oob_default);
  }

  template <class Less, bool IsPartial = true>
  CUB_EXT_DEVICE void StableSort(Key (&keys)[Items], Value (&values)[Items], Less compare_op, int valid_items,
                                 Key oob_default) {
    Sort<Less, IsPartial>(keys, values, compare_op, valid_items, oob_default);
  }

 protected:
  CUB_EXT_DEVICE const Group& group() const { return group_; }

 private:
  template <class T>
  static CUB_EXT_DEVICE auto& as_bytes(T (&items)[Items]) {
    return reinterpret_cast<uninitialized<T>(&)[Items]>(items);
  }

  CUB_EXT_DEVICE void fill_rest(Key (&keys)[Items], int valid, const Key& other) const {
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      if (group_.rank * Items + item < valid) continue;
      if constexpr (exchanges_as_bytes<Key>) {
        as_bytes(keys)[item].set(other);
      } else {
        keys[item] = other;
      }
    }
  }

  /// `values` is one array or none.
  template <bool IsFull, class Less, class... Values>
  CUB_EXT_DEVICE void sort(Less& less, int valid, Key (&keys)[Items], Values&... values) const {
    if constexpr (exchanges_as_bytes<Key> && (sizeof...(Values) == 0 || exchanges_as_bytes<Value>)) {
      sort_bytes<IsFull>(less, valid, as_bytes(keys), as_bytes(values)...);
    } else {
      sort_objects(less, valid, keys, values...);
    }
  }

  /// The thread's part of a merge by groups of `threads`. Every thread calls this.
  template <class Less, class GoesBefore>
  CUB_EXT_DEVICE merge_part<int> find_part(const run_pair<Items>& runs, int threads, uninitialized<Key>* stage,
                                           GoesBefore& goes_before) const {
    const merging_threads merging{group_.rank & (threads - 1), threads, Items, group_.members()};
    int* const warp_cuts = storage_.cuts_from((group_.rank & -threads) / warp_threads);
    return runs.template find_part<is_strict_order<Less, Key>>(stage, goes_before, merging, warp_cuts);
  }

  // ---- Items that move as bytes.

  /// Keys and values take turns in the storage. While warps merge by themselves, each keeps to a part of its own.
  template <class T>
  CUB_EXT_DEVICE uninitialized<T>* stage_of(int threads) const {
    constexpr int unused_bytes = (bytes_of<tile_storage> / tile_items - bytes_of<T>)*Items * warp_threads;
    const int skipped =
        Threads > warp_threads && threads <= warp_threads ? group_.rank / warp_threads * unused_bytes : 0;
    return reinterpret_cast<uninitialized<T>*>(reinterpret_cast<unsigned char*>(storage_.keys) + skipped);
  }

  template <class T>
  CUB_EXT_DEVICE void stage(int threads, const uninitialized<T> (&items)[Items]) const {
    group_.synchronise(threads);
#pragma unroll
    for (int item = 0; item < Items; ++item) stage_of<T>(threads)[group_.rank * Items + item] = items[item];
    group_.synchronise(threads);
  }

  template <bool IsFull, class Less, class... Values>
  CUB_EXT_DEVICE void sort_bytes(Less& less, int valid, uninitialized<Key> (&keys)[Items], Values&... values) const {
    by_comparator<Less> goes_before{less};
    detail::sort_in_thread<true>(IsFull ? 0 : group_.rank * Items, valid, goes_before, keys, values...);
#pragma unroll
    for (int threads = 2; threads < 2 * Threads; threads *= 2) {
      run_pair<Items> runs(group_.rank, threads, valid);
      constexpr bool has_whole_runs = IsFull && detail::is_power_of_two(Threads);
      if (has_whole_runs) runs.end = runs.begin + threads * Items;
      const bool has_work = has_whole_runs || runs.has_work();
      int places[Items] = {};
      stage(threads, keys);
      const auto part = find_part<Less>(runs, threads, stage_of<Key>(threads), goes_before);
      if (has_work) runs.merge(part, stage_of<Key>(threads), goes_before, keys, places);
      if constexpr (sizeof...(Values) > 0) {
        stage(threads, values...);
#pragma unroll
        for (int item = 0; item < Items; ++item) {
          if (has_work)
            ((values[item] = stage_of<Value>(threads)[IsFull ? places[item] : smaller(places[item], runs.end - 1)]),
             ...);
        }
      }
    }
  }

  // ---- Other items. The steps of the sort move only their places, and `less` sees the keys where they are staged.

  template <class Less, class... Values>
  CUB_EXT_DEVICE void sort_objects(Less& less, int valid, Key (&keys)[Items], Values&... values) const {
    int places[Items];
#pragma unroll 1
    for (int threads = 1; threads < 2 * Threads; threads *= 2) {
      construct_staged(storage_.keys, keys);
      find_places(less, valid, threads, places);
      take_staged(storage_.keys, places, keys);
      if constexpr (sizeof...(Values) > 0) {
        construct_staged(storage_.values, values...);
        take_staged(storage_.values, places, values...);
      }
    }
  }

  /// Says where the thread's keys are to come from, so that each group of `threads` then holds a sorted run.
  template <class Less>
  CUB_EXT_DEVICE void find_places(Less& less, int valid, int threads, int (&places)[Items]) const {
    const int first = group_.rank * Items;
#pragma unroll
    for (int item = 0; item < Items; ++item) places[item] = first + item;
    const auto is_less = [&](int later, int earlier) {
      return static_cast<bool>(less(storage_.keys[later].get(), storage_.keys[earlier].get()));
    };
    if (threads == 1) {
      by_comparator<decltype(is_less)> goes_before{is_less};
      detail::sort_in_thread<false>(first, valid, goes_before, as_bytes(places));
      return;
    }
    const run_pair<Items> runs(group_.rank, threads, valid);
    auto goes_before = [&](const Key& /*later*/, const Key& /*earlier*/, int later_place, int earlier_place) {
      return is_less(later_place, earlier_place);
    };
    const auto part = find_part<Less>(runs, threads, storage_.keys, goes_before);
    if (!runs.has_work()) return;
    uninitialized<Key> unused_bytes[Items];
    runs.merge(part, storage_.keys, goes_before, unused_bytes, places);
#pragma unroll
    for (int& place : places) place = smaller(place, runs.end - 1);
  }

  template <class T>
  CUB_EXT_DEVICE void construct_staged(uninitialized<T>* stage, const T (&items)[Items]) const {
    group_.synchronise_all();
#pragma unroll
    for (int item = 0; item < Items; ++item) detail::construct_in(stage[group_.rank * Items + item], items[item]);
    group_.synchronise_all();
  }

  /// Assigns the items at `places`, and then destroys the copies that this thread staged.
  template <class T>
  CUB_EXT_DEVICE void take_staged(uninitialized<T>* stage, const int (&places)[Items], T (&items)[Items]) const {
#pragma unroll
    for (int item = 0; item < Items; ++item) items[item] = stage[places[item]].get();
    if constexpr (!std::is_trivially_destructible_v<T>) {
      group_.synchronise_all();
#pragma unroll
      for (int item = 0; item < Items; ++item) stage[group_.rank * Items + item].get().~T();
    }
  }

  TempStorage& storage_;
  Group group_;
};

}  // namespace cub_ext::detail
