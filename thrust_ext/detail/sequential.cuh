// What a Thrust call does inside a kernel: it runs in the calling thread.
//
// nvcc's device pass compiles this for every call, also for those that only the host makes. So it may ask no more of
// iterators and items than Thrust's CUDA system does. Most algorithms go to `thrust::seq`, as they do in that system.
// Those written out here are the ones that it builds in another way, and for which `thrust::seq` would ask for more,
// such as an iterator's `!=` or a copy of an item, or would choose another default.
#pragma once

#include <cuda/std/utility>

#include <cub_ext/tile/bounds.cuh>
#include <thrust_ext/detail/functions.cuh>

/// Defines the general `sequential::name`, once Thrust has declared its own `name`.
#define THRUST_EXT_IN_SEQUENCE(name)                                          \
  namespace thrust_ext::detail {                                              \
  inline namespace CUB_EXT_ABI {                                              \
  namespace sequential {                                                      \
  CUB_EXT_ANY_SPACE                                                           \
  template <class... Arguments>                                               \
  CUB_EXT_HOST_DEVICE auto name(Arguments... arguments) {                     \
    return THRUST_NS_QUALIFIER::name(THRUST_NS_QUALIFIER::seq, arguments...); \
  }                                                                           \
  }                                                                           \
  }                                                                           \
  }

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {
namespace sequential {

#define THRUST_EXT_ROUTE(name)  \
  CUB_EXT_ANY_SPACE             \
  template <class... Arguments> \
  CUB_EXT_HOST_DEVICE auto name(Arguments... arguments);
#include <thrust_ext/detail/algorithms.inc>
#undef THRUST_EXT_ROUTE

// ---- Item by item.

CUB_EXT_ANY_SPACE
template <class It, class Size, class Function>
CUB_EXT_HOST_DEVICE It for_each_n(It first, Size size, Function function) {
  const auto count = cub_ext::detail::larger<std::int64_t>(size, 0);
  for (std::int64_t index = 0; index < count; ++index) {
    auto&& reference = *(first + index);
    static_cast<void>(function(cub_ext::detail::raw_reference(reference, 0)));
  }
  return first + count;
}

CUB_EXT_ANY_SPACE
template <class It, class Function>
CUB_EXT_HOST_DEVICE It for_each(It first, It last, Function function) {
  return sequential::for_each_n(first, detail::length(first, last), function);
}

// ---- Counts, and searches for the first item of some kind.

/// The first index below `size` for which `test(index)` holds, or `size`.
CUB_EXT_ANY_SPACE
template <class Test>
CUB_EXT_HOST_DEVICE std::int64_t find_index(std::int64_t size, Test test) {
  std::int64_t index = 0;
  while (index < size && !test(index)) ++index;
  return index;
}

/// For how many indices below `size` `test(index)` holds.
CUB_EXT_ANY_SPACE
template <class Test>
CUB_EXT_HOST_DEVICE std::int64_t count_indices(std::int64_t size, Test test) {
  std::int64_t found = 0;
  for (std::int64_t index = 0; index < size; ++index) found += test(index) ? 1 : 0;
  return found;
}

/// Tests the item that has an index. The predicate sees the item itself, and no copy.
template <class It, class Predicate>
struct test_of_item {
  It items;
  Predicate predicate;

  CUB_EXT_DEVICE bool operator()(std::int64_t index) {
    auto&& reference = items[index];
    auto&& item = cub_ext::detail::raw_reference(reference, 0);
    return static_cast<bool>(predicate(item));
  }
};

CUB_EXT_ANY_SPACE
template <class It, class Predicate>
CUB_EXT_HOST_DEVICE std::int64_t count_if(It first, It last, Predicate predicate) {
  return sequential::count_indices(detail::length(first, last), test_of_item<It, Predicate>{first, predicate});
}

CUB_EXT_ANY_SPACE
template <class It, class T>
CUB_EXT_HOST_DEVICE std::int64_t count(It first, It last, T value) {
  return sequential::count_if(first, last, equal_to_value<T>{value});
}

CUB_EXT_ANY_SPACE
template <class It, class Equal>
CUB_EXT_HOST_DEVICE std::int64_t unique_count(It first, It last, Equal equal) {
  const std::int64_t size = detail::length(first, last);
  if (size == 0) return 0;
  return size - sequential::count_indices(size - 1, test_of_pair<It, It, Equal>{first, first + 1, equal});
}

CUB_EXT_ANY_SPACE
template <class It, class Predicate>
CUB_EXT_HOST_DEVICE It find_if(It first, It last, Predicate predicate) {
  return first + sequential::find_index(detail::length(first, last), test_of_item<It, Predicate>{first, predicate});
}

CUB_EXT_ANY_SPACE
template <class It, class Predicate>
CUB_EXT_HOST_DEVICE It find_if_not(It first, It last, Predicate predicate) {
  return sequential::find_if(first, last, negated<Predicate>{predicate});
}

CUB_EXT_ANY_SPACE
template <class It, class T>
CUB_EXT_HOST_DEVICE It find(It first, It last, T value) {
  return sequential::find_if(first, last, equal_to_value<T>{value});
}

/// How many items at the start of two ranges are the same.
CUB_EXT_ANY_SPACE
template <class First, class Second, class Equal>
CUB_EXT_HOST_DEVICE std::int64_t count_same(First first, Second second, std::int64_t size, Equal same) {
  return sequential::find_index(size, test_of_pair<First, Second, negated<Equal>>{first, second, {same}});
}

CUB_EXT_ANY_SPACE
template <class First, class Second, class Equal = typed_equal_to<value_of<First>>>
CUB_EXT_HOST_DEVICE cuda::std::pair<First, Second> mismatch(First first, First last, Second second, Equal same = {}) {
  const std::int64_t index = sequential::count_same(first, second, detail::length(first, last), same);
  return {first + index, second + index};
}

CUB_EXT_ANY_SPACE
template <class First, class Second, class Equal = typed_equal_to<value_of<First>>>
CUB_EXT_HOST_DEVICE cuda::std::pair<First, Second> mismatch(First first1, First last1, Second first2, Second last2,
                                                            Equal same = {}) {
  const std::int64_t size = cub_ext::detail::smaller(detail::length(first1, last1), detail::length(first2, last2));
  return sequential::mismatch(first1, first1 + size, first2, same);
}

CUB_EXT_ANY_SPACE
template <class First, class Second, class Equal = typed_equal_to<value_of<First>>>
CUB_EXT_HOST_DEVICE bool equal(First first, First last, Second second, Equal same = {}) {
  const std::int64_t size = detail::length(first, last);
  return sequential::count_same(first, second, size, same) == size;
}

CUB_EXT_ANY_SPACE
template <class It, class Less>
CUB_EXT_HOST_DEVICE It is_sorted_until(It first, It last, Less less) {
  const std::int64_t size = detail::length(first, last);
  if (size < 2) return last;
  return first + (1 + sequential::find_index(size - 1, test_of_pair<It, It, Less>{first + 1, first, less}));
}

// ---- Inner products.

CUB_EXT_ANY_SPACE
template <class First, class Second, class T, class Add = typed_plus<T>, class Multiply = typed_multiplies<T>>
CUB_EXT_HOST_DEVICE T inner_product(First first, First last, Second second, T total, Add add = {},
                                    Multiply multiply = {}) {
  functions::of_pair<product_type<T, Multiply, First, Second>, First, Second, Multiply> product{first, second,
                                                                                                multiply};
  const std::int64_t size = detail::length(first, last);
  for (std::int64_t index = 0; index < size; ++index) total = static_cast<T>(add(total, product(index)));
  return total;
}

// ---- Binary searches.

using cub_ext::detail::sought;

/// The index of the lower or the upper bound of `value`. For `sought::presence`, 1 if the range holds it, or else 0.
CUB_EXT_ANY_SPACE
template <sought What, class It, class T, class Less>
CUB_EXT_HOST_DEVICE std::int64_t bisect(It first, It last, const T& value, Less& less) {
  const std::int64_t size = detail::length(first, last);
  std::int64_t low = 0;
  for (std::int64_t high = size; low < high;) {
    const std::int64_t middle = low + (high - low) / 2;
    auto&& reference = first[middle];
    auto&& item = cub_ext::detail::raw_reference(reference, 0);
    bool is_before_bound = false;
    if constexpr (What == sought::upper) {
      is_before_bound = !static_cast<bool>(less(value, item));
    } else {
      is_before_bound = static_cast<bool>(less(item, value));
    }
    if (is_before_bound) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  if constexpr (What == sought::presence) {
    if (low == size) return 0;
    auto&& reference = first[low];
    return less(value, cub_ext::detail::raw_reference(reference, 0)) ? 0 : 1;
  } else {
    return low;
  }
}

CUB_EXT_ANY_SPACE
template <sought What, class It, class Values, class Out, class Less>
CUB_EXT_HOST_DEVICE Out bisect_for_each(It first, It last, Values values, Values values_last, Out out, Less less) {
  using result = std::conditional_t<What == sought::presence, bool, std::int64_t>;
  const std::int64_t count = detail::length(values, values_last);
  for (std::int64_t index = 0; index < count; ++index) {
    auto&& reference = values[index];
    auto&& value = cub_ext::detail::raw_reference(reference, 0);
    out[index] = static_cast<result>(sequential::bisect<What>(first, last, value, less));
  }
  return out + count;
}

CUB_EXT_ANY_SPACE
template <class It, class Values, class Out, class Less>
CUB_EXT_HOST_DEVICE Out lower_bound(It first, It last, Values values, Values values_last, Out out, Less less) {
  return sequential::bisect_for_each<sought::lower>(first, last, values, values_last, out, less);
}

CUB_EXT_ANY_SPACE
template <class It, class Values, class Out, class Less>
CUB_EXT_HOST_DEVICE Out upper_bound(It first, It last, Values values, Values values_last, Out out, Less less) {
  return sequential::bisect_for_each<sought::upper>(first, last, values, values_last, out, less);
}

CUB_EXT_ANY_SPACE
template <class It, class Values, class Out, class Less>
CUB_EXT_HOST_DEVICE Out binary_search(It first, It last, Values values, Values values_last, Out out, Less less) {
  return sequential::bisect_for_each<sought::presence>(first, last, values, values_last, out, less);
}

CUB_EXT_ANY_SPACE
template <class It, class T, class Less>
CUB_EXT_HOST_DEVICE It lower_bound(It first, It last, T value, Less less) {
  return first + sequential::bisect<sought::lower>(first, last, value, less);
}

CUB_EXT_ANY_SPACE
template <class It, class T, class Less>
CUB_EXT_HOST_DEVICE It upper_bound(It first, It last, T value, Less less) {
  return first + sequential::bisect<sought::upper>(first, last, value, less);
}

CUB_EXT_ANY_SPACE
template <class It, class T, class Less>
CUB_EXT_HOST_DEVICE bool binary_search(It first, It last, T value, Less less) {
  return sequential::bisect<sought::presence>(first, last, value, less) == 1;
}

CUB_EXT_ANY_SPACE
template <class It, class T, class Less>
CUB_EXT_HOST_DEVICE cuda::std::pair<It, It> equal_range(It first, It last, T value, Less less) {
  return {sequential::lower_bound(first, last, value, less), sequential::upper_bound(first, last, value, less)};
}

// ---- Algorithms whose default differs from that of `thrust::seq`.

CUB_EXT_ANY_SPACE
template <class It, class T>
CUB_EXT_HOST_DEVICE It remove(It first, It last, T value) {
  return sequential::remove_if(first, last, equal_to_value<T>{value});
}

CUB_EXT_ANY_SPACE
template <class First, class Second, class Out>
CUB_EXT_HOST_DEVICE Out merge(First first1, First last1, Second first2, Second last2, Out out) {
  return sequential::merge(first1, last1, first2, last2, out, cuda::std::less<>{});
}

CUB_EXT_ANY_SPACE
template <class First, class Second, class Values1, class Values2, class Out, class ValuesOut>
CUB_EXT_HOST_DEVICE cuda::std::pair<Out, ValuesOut> merge_by_key(First first1, First last1, Second first2, Second last2,
                                                                 Values1 values1, Values2 values2, Out out,
                                                                 ValuesOut values_out) {
  return sequential::merge_by_key(first1, last1, first2, last2, values1, values2, out, values_out, cuda::std::less<>{});
}

}  // namespace sequential
}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
