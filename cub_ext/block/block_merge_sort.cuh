// BlockMergeSort: a stable sort of a block's keys, or keys and values, by any comparator.
#pragma once

#include <cub_ext/block/block_thread.cuh>
#include <cub_ext/warp/merge_sorter.cuh>

namespace cub_ext {
namespace detail {

template <int Threads>
struct sorting_block {
  int rank;

  CUB_EXT_DEVICE unsigned members() const { return detail::first_lanes(block_thread<Threads>{rank}.lanes()); }

  /// The first round meets the whole block, so that one sort may follow another without a barrier, as in CUB.
  CUB_EXT_DEVICE void synchronise(int threads) const {
    if (threads > 2 && threads <= warp_threads && Threads % warp_threads == 0) {
      __syncwarp();
    } else {
      synchronise_all();
    }
  }

  CUB_EXT_DEVICE void synchronise_all() const { __syncthreads(); }
};

}  // namespace detail

/// Sorts a blocked tile of `Items` keys per thread. `Sort` and `StableSort` are the same: see merge_sorter.cuh.
///
/// The whole block makes each call, and synchronises before it puts the storage to another use. The comparator sees
/// only the tile's valid keys. `Unroll` tunes CUB's sort, and has no effect here.
template <class Key, int DimX, int Items, class Value = NullType, int DimY = 1, int DimZ = 1, bool Unroll = true>
class BlockMergeSort : public detail::merge_sorter<Key, Value, detail::block_size<DimX, DimY, DimZ>(), Items,
                                                   detail::sorting_block<DimX * DimY * DimZ>> {
  using sorter = detail::merge_sorter<Key, Value, DimX * DimY * DimZ, Items, detail::sorting_block<DimX * DimY * DimZ>>;

 public:
  CUB_EXT_DEVICE BlockMergeSort() : BlockMergeSort(detail::static_shared<typename sorter::TempStorage>()) {}
  CUB_EXT_DEVICE explicit BlockMergeSort(typename sorter::TempStorage& storage)
      : sorter(storage, {detail::this_thread<DimX, DimY, DimZ>().rank}) {}
};

}  // namespace cub_ext
