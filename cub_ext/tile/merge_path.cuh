// Cuts the merge of two sorted ranges at a diagonal: the point at which that many items have been merged.
#pragma once

#include <cub_ext/core/iterators.cuh>
#include <cub_ext/tile/search.cuh>
#include <cub_ext/warp/merge_cuts.cuh>

CUB_EXT_DETAIL_BEGIN

/// A position in each of two ranges, or the two ranges' sizes.
template <class Index>
struct split {
  Index first, second;

  CUB_EXT_HOST_DEVICE Index sum() const { return first + second; }
};

template <class Index>
CUB_EXT_DEVICE split<Index> split_at(merge_cut<Index> cut) {
  return {cut.taken, cut.merged - cut.taken};
}

/// `share_merge` for two ranges of these `sizes`, where each thread has found its `own` cut.
CUB_EXT_DEVICE merge_part<int> share_split(split<int> own, split<int> sizes, merging_threads threads, int* warp_cuts) {
  return share_merge({own.first, own.sum()}, {{0, 0}, {sizes.first, sizes.sum()}}, threads, warp_cuts);
}

/// Whether `Less` takes a key of the second range and one of the first, each in its own type.
template <class Less>
inline constexpr bool keeps_types = false;

/// Two sorted ranges, in global memory or in a stage. Keys are compared in the type of the first.
template <class Index, class First, class Second, class Less>
struct sorted_ranges {
  using key = value_of<First>;
  using second_key = std::conditional_t<keeps_types<Less>, value_of<Second>, key>;

  First first;
  Second second;
  split<Index> sizes;
  Less& less;

  CUB_EXT_DEVICE bool is_less(second_key a, key b) const { return static_cast<bool>(less(a, b)); }
  CUB_EXT_DEVICE key from_first(Index index) const { return static_cast<key>(first[index]); }
  CUB_EXT_DEVICE second_key from_second(Index index) const { return static_cast<second_key>(second[index]); }

  /// The merge path: among equal keys, those of the first range come first. `search` is one of search.cuh's.
  template <class Search>
  CUB_EXT_DEVICE split<Index> cut(Index diagonal, Search search) const {
    const Index taken =
        search(larger<Index>(diagonal - sizes.second, 0), smaller(diagonal, sizes.first),
               [&](Index index) { return !is_less(from_second(diagonal - 1 - index), from_first(index)); });
    return {taken, diagonal - taken};
  }

  CUB_EXT_DEVICE split<Index> cut(Index diagonal) const {
    return cut(diagonal, [](Index low, Index high, auto holds) { return detail::bisect(low, high, holds); });
  }

  /// Moves a cut onto the balanced path, which never parts the k-th copy of a key in one range from the k-th in the
  /// other. The diagonal grows by one where it would fall between the two.
  CUB_EXT_DEVICE split<Index> balance(split<Index> at) const {
    if (at.first == 0 || at.second == sizes.second) return at;
    const key tied = from_second(at.second);
    if (is_less(from_first(at.first - 1), tied)) return at;

    const split<Index> run{detail::gallop<Index>(0, at.first - 1, at.first - 2, 1,
                                                 [&](Index index) { return is_less(from_first(index), tied); }),
                           detail::gallop<Index>(0, at.second, at.second - 1, 1,
                                                 [&](Index index) { return is_less(from_second(index), tied); })};
    const Index merged = at.sum() - run.sum();
    const Index wanted = larger<Index>(merged / 2, at.second - run.second);
    const Index limit = smaller<Index>(run.second + wanted + 1, sizes.second);
    const Index copies = detail::gallop<Index>(at.second + 1, limit, limit - 1, sizes.second,
                                               [&](Index index) { return !is_less(tied, from_second(index)); }) -
                         run.second;
    const Index seconds = smaller(wanted, copies);
    const Index firsts = merged - seconds;
    return {run.first + firsts, run.second + (firsts == seconds + 1 && seconds < copies ? firsts : seconds)};
  }
};

CUB_EXT_DETAIL_END
