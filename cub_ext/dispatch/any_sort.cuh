// Sorts for the front ends that take a comparator, and leave the method to us.
#pragma once

#include <functional>

#include <cub_ext/dispatch/radix_sort.cuh>

CUB_EXT_DETAIL_BEGIN

template <template <class> class Standard, class Less, class Key>
inline constexpr bool is_standard = std::is_same_v<Less, Standard<void>> || std::is_same_v<Less, Standard<Key>>;

template <class Less, class Key>
inline constexpr bool is_plain_less = is_standard<cuda::std::less, Less, Key> || is_standard<std::less, Less, Key>;
template <class Less, class Key>
inline constexpr bool is_plain_greater =
    is_standard<cuda::std::greater, Less, Key> || is_standard<std::greater, Less, Key>;

/// Whether a sort by the keys' bits gives the order of `Less`.
template <class Less, class Key>
inline constexpr bool is_radix_order =
    (cuda::std::is_integral_v<Key> || is_float_key<Key>) && (is_plain_less<Less, Key> || is_plain_greater<Less, Key>);

template <class Key, class Less>
auto order_of([[maybe_unused]] Less less) {
  if constexpr (is_radix_order<Less, Key>) {
    return radix_order<Key, whole_key>(is_plain_greater<Less, Key>, {});
  } else {
    return comparator_order<Key, Less>{less};
  }
}

template <class Keys, class Values, class Less>
auto problem_in_place(Keys keys, Values values, Less less) {
  const auto order = detail::order_of<value_of<Keys>>(less);
  if constexpr (std::is_same_v<Values, no_values>) {
    return detail::make_sort_problem(detail::make_column(keys), values, order);
  } else {
    return detail::make_sort_problem(detail::make_column(keys), detail::make_column(values), order);
  }
}

/// `values` is an iterator, or `no_values`.
template <class Keys, class Values, class Size, class Less>
cudaError_t sort_in_place(call_context call, Keys keys, Values values, Size size, Less less) {
  return detail::sort_whole(call, detail::problem_in_place(keys, values, less), detail::as_size(size),
                            {column_buffer::output});
}

template <class Keys, class Values, class Size, class Begins, class Count, class Ends, class Less>
cudaError_t sort_segments_in_place(call_context call, Keys keys, Values values, Size size, Begins begins, Count count,
                                   Ends ends, Less less) {
  return detail::sort_each_segment(call, detail::problem_in_place(keys, values, less), detail::as_size(size),
                                   detail::as_size(count), detail::make_sort_segments(begins, ends),
                                   {column_buffer::output});
}

CUB_EXT_DETAIL_END
