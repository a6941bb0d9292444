// Sorts and top-k as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_batched_topk.cuh>
#include <cub_ext/device/one_call/macros.cuh>
#include <cub_ext/dispatch/any_sort.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Less, class Key>
constexpr bool takes_greatest() {
  static_assert(is_radix_order<Less, Key>, "a top-k takes numbers, in the order of the plain less or greater");
  return is_plain_greater<Less, Key>;
}

template <class Range>
using range_item_of = value_of<decltype(detail::start_of(std::declval<Range&>()))>;

/// The most items that a top-k of `keys` writes.
template <class Keys, class K>
std::int64_t most_written(const Keys& keys, K k) {
  return smaller(detail::capacity_of(keys), detail::as_segment_numbers(k).size.capacity);
}

CUB_EXT_DETAIL_END

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// A stable sort in place: `DeviceRadixSort`'s for numbers and the plain less or greater, else `DeviceMergeSort`'s.
template <class Keys, class Less = cuda::std::less<>>
void sort(Keys&& keys, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_DISPATCH(detail::sort_in_place, detail::start_of(keys), detail::no_values{}, detail::size_of(keys),
                       detail::operator_of(less));
}

template <class Keys, class Values, class Less = cuda::std::less<>>
void sort_by_key(Keys&& keys, Values&& values, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_DISPATCH(detail::sort_in_place, CUB_EXT_PAIRS(keys, values), detail::operator_of(less));
}

/// The same in segments, which are as for `DeviceSegmentedSort`.
template <class Keys, class Begins, class Ends, class Less = cuda::std::less<>>
void segmented_sort(Keys&& keys, Begins&& begins, Ends&& ends, Less less = {}, const env& where = {}) {
  CUB_EXT_ONE_DISPATCH(detail::sort_segments_in_place, detail::start_of(keys), detail::no_values{},
                       detail::size_of(keys), CUB_EXT_KEYS(begins), CUB_EXT_AS_LONG_AS(ends, begins),
                       detail::operator_of(less));
}

template <class Keys, class Values, class Begins, class Ends, class Less = cuda::std::less<>>
void segmented_sort_by_key(Keys&& keys, Values&& values, Begins&& begins, Ends&& ends, Less less = {},
                           const env& where = {}) {
  CUB_EXT_ONE_DISPATCH(detail::sort_segments_in_place, CUB_EXT_PAIRS(keys, values), CUB_EXT_KEYS(begins),
                       CUB_EXT_AS_LONG_AS(ends, begins), detail::operator_of(less));
}

/// `DeviceTopK::MaxKeys`, or with the plain less `MinKeys`.
template <class Keys, class KeysOut, class K, class Less = cuda::std::greater<>>
void top_k(Keys&& keys, KeysOut&& keys_out, K k, Less /*less*/ = {}, const env& where = {}) {
  const std::int64_t most = detail::most_written(keys, k);
  CUB_EXT_ONE_DISPATCH((detail::top_k<detail::takes_greatest<Less, detail::range_item_of<Keys>>(), false>),
                       detail::batch_of_one(detail::start_of(keys), CUB_EXT_HOLDING(keys_out, most)),
                       detail::no_values{}, detail::size_of(keys), k, 1, detail::whole_key{});
}

/// `DeviceTopK::MaxPairs`, or `MinPairs`.
template <class Keys, class Values, class KeysOut, class ValuesOut, class K, class Less = cuda::std::greater<>>
void top_k_by_key(Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out, K k, Less /*less*/ = {},
                  const env& where = {}) {
  const std::int64_t most = detail::most_written(keys, k);
  CUB_EXT_ONE_DISPATCH((detail::top_k<detail::takes_greatest<Less, detail::range_item_of<Keys>>(), false>),
                       detail::batch_of_one(detail::start_of(keys), CUB_EXT_HOLDING(keys_out, most)),
                       detail::batch_of_one(CUB_EXT_AS_LONG_AS(values, keys), CUB_EXT_HOLDING(values_out, most)),
                       detail::size_of(keys), k, 1, detail::whole_key{});
}

/// `DeviceBatchedTopK::MaxKeys`, or `MinKeys`. `keys` is a range of iterators, one for each segment.
template <class Keys, class KeysOut, class Sizes, class K, class Less = cuda::std::greater<>>
void batched_top_k(Keys&& keys, KeysOut&& keys_out, Sizes sizes, K k, Less /*less*/ = {}, const env& where = {}) {
  CUB_EXT_ONE_DISPATCH(
      (detail::top_k<detail::takes_greatest<Less, detail::value_of<detail::range_item_of<Keys>>>(), true>),
      detail::make_batched_column(detail::start_of(keys), CUB_EXT_AS_LONG_AS(keys_out, keys)), detail::no_values{},
      sizes, k, detail::as_host_size(detail::size_of(keys)), detail::whole_key{});
}

/// `DeviceBatchedTopK::MaxPairs`, or `MinPairs`.
template <class Keys, class Values, class KeysOut, class ValuesOut, class Sizes, class K,
          class Less = cuda::std::greater<>>
void batched_top_k_by_key(Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out, Sizes sizes, K k,
                          Less /*less*/ = {}, const env& where = {}) {
  CUB_EXT_ONE_DISPATCH(
      (detail::top_k<detail::takes_greatest<Less, detail::value_of<detail::range_item_of<Keys>>>(), true>),
      detail::make_batched_column(detail::start_of(keys), CUB_EXT_AS_LONG_AS(keys_out, keys)),
      detail::make_batched_column(CUB_EXT_AS_LONG_AS(values, keys), CUB_EXT_AS_LONG_AS(values_out, keys)), sizes, k,
      detail::as_host_size(detail::size_of(keys)), detail::whole_key{});
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
