// Sorts for the front ends that take a comparator, and leave the method to us.
#pragma once

#include <cub_ext/dispatch/orders.cuh>
#include <cub_ext/dispatch/radix_sort.cuh>

CUB_EXT_DETAIL_BEGIN

/// Returns `sort(order)`, with the quickest order that agrees with `less`.
template <class Key, class Less, class Sort>
cudaError_t with_order_of(Less less, Sort sort) {
  if constexpr (has_hidden_pointer<Less> && !may_read_memory<Key>) {
    if (!captures_may_read_memory<Less>) return sort(comparator_order<Key, Less, /*LooksUp=*/false>{less});
  }
  return sort(detail::order_of<Key>(less));
}

/// A column for an iterator, or `no_values`.
template <class Values>
auto column_in_place(Values values) {
  if constexpr (are_given<Values>) {
    return detail::make_column(values);
  } else {
    return values;
  }
}

/// Returns `sort(problem)`.
template <class Keys, class Values, class Less, class Sort>
cudaError_t with_problem_in_place(Keys keys, Values values, Less less, Sort sort) {
  return detail::with_order_of<value_of<Keys>>(less, [&](auto order) {
    return sort(detail::make_sort_problem(detail::make_column(keys), detail::column_in_place(values), order));
  });
}

/// `values` is an iterator, or `no_values`.
template <class Keys, class Values, class Size, class Less>
cudaError_t sort_in_place(call_context call, Keys keys, Values values, Size size, Less less) {
  return detail::with_problem_in_place(keys, values, less, [&](auto problem) {
    return detail::sort_whole(call, problem, detail::as_size(size), {column_buffer::output});
  });
}

template <class Keys, class Values, class Size, class Begins, class Count, class Ends, class Less>
cudaError_t sort_segments_in_place(call_context call, Keys keys, Values values, Size size, Begins begins, Count count,
                                   Ends ends, Less less) {
  return detail::with_problem_in_place(keys, values, less, [&](auto problem) {
    return detail::sort_each_segment(call, problem, detail::as_size(size), detail::as_size(count),
                                     detail::make_sort_segments(begins, ends), {column_buffer::output});
  });
}

template <class Keys, class Values, class Count, class Less>
cudaError_t sort_rows_in_place(call_context call, Keys keys, Values values, Count rows, std::int64_t length,
                               Less less) {
  return detail::with_problem_in_place(keys, values, less, [&](auto problem) {
    return detail::sort_each_row(call, problem, detail::as_size(rows), length, {column_buffer::output});
  });
}

/// `DeviceMergeSort` on two columns. CUB's always calls its comparator, so only one that is surely plain is passed
/// over.
template <class Keys, class Values, class Size, class Less>
cudaError_t comparison_sort(call_context call, Keys keys, Values values, Size size, Less less, column_buffer start) {
  using key = typename Keys::item;
  const auto sort = [&](auto order) {
    return detail::sort_whole(call, detail::make_sort_problem(keys, values, order), detail::as_size(size), {start});
  };
  if constexpr (is_radix_order<Less, key> && !(std::is_arithmetic_v<key> && is_unspecialised<Less, key>)) {
    return sort(comparator_order<key, Less>{less});
  } else {
    return detail::with_order_of<key>(less, sort);
  }
}

CUB_EXT_DETAIL_END
