// Sorts as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_radix_sort.cuh>
#include <cub_ext/device/one_call/macros.cuh>
#include <cub_ext/dispatch/any_sort.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Range>
using iterator_of = decltype(detail::start_of(std::declval<Range&>()));

template <class Range>
using range_item_of = value_of<iterator_of<Range>>;

namespace needs {

template <class Keys, class Less, class It = iterator_of<Keys>>
using sorted_range = all_of<column<It>, unless<is_radix_order<Less, item<It>>, comparison<Less, It>>>;

template <class Less, class KeyOf, class Items>
struct plain_direction : std::bool_constant<is_plain_less<Less, result_of<KeyOf, range_item_of<Items>&>> ||
                                            is_plain_greater<Less, result_of<KeyOf, range_item_of<Items>&>>> {
  static void explain() {
    static_assert(plain_direction::value, "a sort by a key function takes the plain less or greater as its direction");
  }
};

template <class Items, class KeyOf, class Less>
using keyed_range = all_of<key_function<iterator_of<Items>, KeyOf>, plain_direction<Less, KeyOf, Items>>;

template <class Values>
using moved_range = column<iterator_of<Values>>;

template <class Begins, class Ends>
using offset_ranges = offsets<iterator_of<Begins>, iterator_of<Ends>>;

}  // namespace needs

CUB_EXT_DETAIL_END

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// Sorts `keys` by `less`, in place. Equal keys keep their order. Numbers under the plain less or greater get the radix
/// sort.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Less = cuda::std::less<>>
void sort(Keys&& keys, Less less = {}, const env& where = {}) {
  using needs = detail::needs::sorted_range<Keys, Less>;
  if constexpr (needs::value) {
    CUB_EXT_ONE_DISPATCH(detail::sort_in_place, detail::start_of(keys), detail::no_values{}, detail::size_of(keys),
                         detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

/// Sorts `keys` by `less` in place, and moves each of the `values` with its key. Equal keys keep their order. Numbers
/// under the plain less or greater get the radix sort.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Values, class Less = cuda::std::less<>>
void sort_by_key(Keys&& keys, Values&& values, Less less = {}, const env& where = {}) {
  using needs = detail::needs::all_of<detail::needs::sorted_range<Keys, Less>, detail::needs::moved_range<Values>>;
  if constexpr (needs::value) {
    CUB_EXT_ONE_DISPATCH(detail::sort_in_place, CUB_EXT_PAIRS(keys, values), detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

/// Sorts `items` in place by the key that `key_of` computes once for each: a number, or a `cuda::std::tuple` or `pair`
/// of numbers. `less` is the plain less or greater. Items with equal keys keep their order.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Items, class KeyOf, class Less = cuda::std::less<>>
void sort_by(Items&& items, KeyOf key_of, Less /*less*/ = {}, const env& where = {}) {
  using needs =
      detail::needs::all_of<detail::needs::moved_range<Items>, detail::needs::keyed_range<Items, KeyOf, Less>>;
  if constexpr (needs::value) {
    if constexpr (detail::is_plain_greater<Less, detail::result_of<KeyOf, detail::range_item_of<Items>&>>) {
      CUB_EXT_ONE_CALL(DeviceRadixSort::SortByDescending, detail::start_of(items), CUB_EXT_KEYS(items), key_of);
    } else {
      CUB_EXT_ONE_CALL(DeviceRadixSort::SortBy, detail::start_of(items), CUB_EXT_KEYS(items), key_of);
    }
  } else {
    detail::refuse<needs>();
  }
}

/// Writes the positions of `items` to the array `positions`, in the order of the key that `key_of` computes once for
/// each: a number, or a `cuda::std::tuple` or `pair` of numbers. `less` is the plain less or greater. Of items with
/// equal keys, the earlier comes first.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Items, class Positions, class KeyOf, class Less = cuda::std::less<>>
void arg_sort_by(Items&& items, Positions&& positions, KeyOf key_of, Less /*less*/ = {}, const env& where = {}) {
  using needs = detail::needs::keyed_range<Items, KeyOf, Less>;
  if constexpr (!needs::value) {
    detail::refuse<needs>();
  } else if constexpr (detail::is_plain_greater<Less, detail::result_of<KeyOf, detail::range_item_of<Items>&>>) {
    CUB_EXT_ONE_CALL(DeviceRadixSort::ArgSortByDescending, detail::start_of(items),
                     detail::unwrap(CUB_EXT_AS_LONG_AS(positions, items)), detail::size_of(items), key_of);
  } else {
    CUB_EXT_ONE_CALL(DeviceRadixSort::ArgSortBy, detail::start_of(items),
                     detail::unwrap(CUB_EXT_AS_LONG_AS(positions, items)), detail::size_of(items), key_of);
  }
}

/// Sorts each segment of `keys` by `less`, in place. Segment i is the items from `begins[i]` up to `ends[i]`. Segments
/// do not overlap. Equal keys keep their order. Numbers under the plain less or greater get the radix sort.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Begins, class Ends, class Less = cuda::std::less<>>
void segmented_sort(Keys&& keys, Begins&& begins, Ends&& ends, Less less = {}, const env& where = {}) {
  using needs =
      detail::needs::all_of<detail::needs::sorted_range<Keys, Less>, detail::needs::offset_ranges<Begins, Ends>>;
  if constexpr (needs::value) {
    CUB_EXT_ONE_DISPATCH(detail::sort_segments_in_place, detail::start_of(keys), detail::no_values{},
                         detail::size_of(keys), CUB_EXT_KEYS(begins), CUB_EXT_AS_LONG_AS(ends, begins),
                         detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

/// Sorts each segment of `keys` by `less` in place, and moves each of the `values` with its key. Segment i is the items
/// from `begins[i]` up to `ends[i]`. Segments do not overlap. Equal keys keep their order. Numbers under the plain less
/// or greater get the radix sort.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Values, class Begins, class Ends, class Less = cuda::std::less<>>
void segmented_sort_by_key(Keys&& keys, Values&& values, Begins&& begins, Ends&& ends, Less less = {},
                           const env& where = {}) {
  using needs = detail::needs::all_of<detail::needs::sorted_range<Keys, Less>, detail::needs::moved_range<Values>,
                                      detail::needs::offset_ranges<Begins, Ends>>;
  if constexpr (needs::value) {
    CUB_EXT_ONE_DISPATCH(detail::sort_segments_in_place, CUB_EXT_PAIRS(keys, values), CUB_EXT_KEYS(begins),
                         CUB_EXT_AS_LONG_AS(ends, begins), detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

/// Cuts `keys` into `num_rows` rows of `row_length` items, and sorts each by `less`, in place. Equal keys keep their
/// order. Numbers under the plain less or greater get the radix sort.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Size, class Less = cuda::std::less<>>
void sort_rows(Keys&& keys, Size num_rows, std::int64_t row_length, Less less = {}, const env& where = {}) {
  using needs = detail::needs::all_of<detail::needs::sorted_range<Keys, Less>, detail::needs::size<Size>>;
  if constexpr (needs::value) {
    const std::int64_t size = detail::items_in(detail::as_size(num_rows).capacity, row_length);
    CUB_EXT_ONE_DISPATCH(detail::sort_rows_in_place, CUB_EXT_HOLDING(keys, size), detail::no_values{}, num_rows,
                         row_length, detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

/// Cuts `keys` into `num_rows` rows of `row_length` items, sorts each by `less` in place, and moves each of the
/// `values` with its key. Equal keys keep their order. Numbers under the plain less or greater get the radix sort.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Values, class Size, class Less = cuda::std::less<>>
void sort_rows_by_key(Keys&& keys, Values&& values, Size num_rows, std::int64_t row_length, Less less = {},
                      const env& where = {}) {
  using needs = detail::needs::all_of<detail::needs::sorted_range<Keys, Less>, detail::needs::moved_range<Values>,
                                      detail::needs::size<Size>>;
  if constexpr (needs::value) {
    const std::int64_t size = detail::items_in(detail::as_size(num_rows).capacity, row_length);
    CUB_EXT_ONE_DISPATCH(detail::sort_rows_in_place, CUB_EXT_HOLDING(keys, size), CUB_EXT_HOLDING(values, size),
                         num_rows, row_length, detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext
