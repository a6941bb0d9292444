// WarpMergeSort: a stable sort of a warp's keys, or keys and values, by any comparator.
#pragma once

#include <cub_ext/warp/merge_sorter.cuh>

namespace cub_ext {
namespace detail {

template <int Lanes>
struct sorting_warp {
  logical_warp<Lanes> warp;
  int rank = warp.lane;

  CUB_EXT_DEVICE unsigned members() const { return warp.members; }
  CUB_EXT_DEVICE void synchronise(int /*threads*/) const { synchronise_all(); }
  CUB_EXT_DEVICE void synchronise_all() const { __syncwarp(warp.members); }
};

}  // namespace detail

/// `BlockMergeSort` for each logical warp of `Lanes` adjacent lanes. Each has its own storage.
template <class Key, int Items, int Lanes = detail::warp_threads, class Value = NullType>
class WarpMergeSort : public detail::merge_sorter<Key, Value, Lanes, Items, detail::sorting_warp<Lanes>> {
  using sorter = detail::merge_sorter<Key, Value, Lanes, Items, detail::sorting_warp<Lanes>>;

 public:
  CUB_EXT_DEVICE WarpMergeSort(typename sorter::TempStorage& storage) : sorter(storage, {}) {}

  CUB_EXT_DEVICE unsigned get_member_mask() const { return this->group().members(); }
};

}  // namespace cub_ext
