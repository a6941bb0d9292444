// What `BlockMergeSort` and `WarpMergeSort` have in common, which is all but how their threads meet.
#pragma once

#include <cub_ext/warp/merge_sort_steps.cuh>

namespace cub_ext::detail {

/// `Group` has a thread's `rank`, and `synchronise(threads)` for aligned groups of so many.
template <class Key, class Value, int Threads, int Items, class Group>
class merge_sorter {
  static_assert(detail::check_item<Key>() && detail::check_item<Value>());
  static constexpr int tile_items = Threads * Items;

 public:
  union TempStorage {
    uninitialized<Key> keys[tile_items];
    uninitialized<Value> values[tile_items];
  };

  CUB_EXT_DEVICE merge_sorter(TempStorage& storage, Group group) : storage_(storage), group_(group) {}

  CUB_EXT_DEVICE unsigned get_linear_tid() const { return group_.rank; }

  template <class Less>
  CUB_EXT_DEVICE void Sort(Key (&keys)[Items], Less compare_op) {
    sort<true>(compare_op, tile_items, as_bytes(keys));
  }

  template <class Less>
  CUB_EXT_DEVICE void Sort(Key (&keys)[Items], Value (&values)[Items], Less compare_op) {
    sort<true>(compare_op, tile_items, as_bytes(keys), as_bytes(values));
  }

  /// Sorts only the first `valid_items`. The other keys become `oob_default`, which `compare_op` never sees.
  template <class Less>
  CUB_EXT_DEVICE void Sort(Key (&keys)[Items], Less compare_op, int valid_items, Key oob_default) {
    sort<false>(compare_op, smaller(valid_items, tile_items), as_bytes(keys));
    fill_rest(keys, valid_items, oob_default);
  }

  /// The other values become unspecified.
  template <class Less, bool IsPartial = true>
  CUB_EXT_DEVICE void Sort(Key (&keys)[Items], Value (&values)[Items], Less compare_op, int valid_items,
                           Key oob_default) {
    sort<!IsPartial>(compare_op, IsPartial ? smaller(valid_items, tile_items) : tile_items, as_bytes(keys),
                     as_bytes(values));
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
      if (group_.rank * Items + item >= valid) as_bytes(keys)[item].set(other);
    }
  }

  /// Keys and values take turns in the storage. While warps merge by themselves, each keeps to a part of its own.
  template <class T>
  CUB_EXT_DEVICE uninitialized<T>* stage_of(int threads) const {
    constexpr int unused_bytes = (bytes_of<TempStorage> / tile_items - bytes_of<T>)*Items * warp_threads;
    const int skipped =
        Threads > warp_threads && threads <= warp_threads ? group_.rank / warp_threads * unused_bytes : 0;
    return reinterpret_cast<uninitialized<T>*>(reinterpret_cast<unsigned char*>(&storage_) + skipped);
  }

  template <class T>
  CUB_EXT_DEVICE void stage(int threads, const uninitialized<T> (&items)[Items]) const {
    group_.synchronise(threads);
#pragma unroll
    for (int item = 0; item < Items; ++item) stage_of<T>(threads)[group_.rank * Items + item] = items[item];
    group_.synchronise(threads);
  }

  /// `values` is one array or none.
  template <bool IsFull, class Less, class... Values>
  CUB_EXT_DEVICE void sort(Less& less, int valid, uninitialized<Key> (&keys)[Items], Values&... values) const {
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
      const auto part = runs.template find_part<true>(stage_of<Key>(threads), goes_before, {}, nullptr);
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

  TempStorage& storage_;
  Group group_;
};

}  // namespace cub_ext::detail
