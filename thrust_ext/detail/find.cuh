// Thrust's algorithms that look for the first item of some kind.
#pragma once

#include <cub_ext/dispatch/find.cuh>
#include <thrust_ext/detail/call.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

/// The index of the first item that passes, or `size`.
template <class Policy, class It, class Predicate>
std::int64_t first_passing(const Policy& policy, It items, Predicate predicate, std::int64_t size) {
  if (size == 0) return 0;
  return detail::run_for<std::int64_t>(
      policy, "find_if", [&](void* storage, std::size_t& bytes, cudaStream_t stream, std::int64_t* result) {
        return cub_ext::detail::find_first({storage, bytes, stream}, items, result, predicate, size);
      });
}

/// The first index at which `predicate(first[index], second[index])` holds, or `size`.
template <class Policy, class First, class Second, class Predicate>
std::int64_t find_pair(const Policy& policy, First first, Second second, std::int64_t size, Predicate predicate) {
  const auto passes = detail::apply_to_each_pair<bool>(first, second, predicate);
  return detail::first_passing(policy, passes, equal_to_value<bool>{true}, size);
}

template <class Policy, class It, class Predicate>
It find_if(const Policy& policy, It first, It last, Predicate predicate) {
  return first + detail::first_passing(policy, first, predicate, detail::length(first, last));
}

template <class Policy, class It, class Predicate>
It find_if_not(const Policy& policy, It first, It last, Predicate predicate) {
  return detail::find_if(policy, first, last, negated<Predicate>{predicate});
}

template <class Policy, class It, class T>
It find(const Policy& policy, It first, It last, const T& value) {
  return detail::find_if(policy, first, last, equal_to_value<T>{value});
}

template <class Policy, class First, class Second, class Equal = typed_equal_to<value_of<First>>>
cuda::std::pair<First, Second> mismatch(const Policy& policy, First first, First last, Second second, Equal same = {}) {
  const std::int64_t index =
      detail::find_pair(policy, first, second, detail::length(first, last), negated<Equal>{same});
  return {first + index, second + index};
}

/// Compares as many items as the shorter range has.
template <class Policy, class First, class Second, class Equal = typed_equal_to<value_of<First>>>
cuda::std::pair<First, Second> mismatch(const Policy& policy, First first1, First last1, Second first2, Second last2,
                                        Equal same = {}) {
  const std::int64_t size = cub_ext::detail::smaller(detail::length(first1, last1), detail::length(first2, last2));
  return detail::mismatch(policy, first1, first1 + size, first2, same);
}

template <class Policy, class First, class Second, class Equal = typed_equal_to<value_of<First>>>
bool equal(const Policy& policy, First first, First last, Second second, Equal same = {}) {
  const std::int64_t size = detail::length(first, last);
  return detail::find_pair(policy, first, second, size, negated<Equal>{same}) == size;
}

template <class Policy, class It, class Less>
It is_sorted_until(const Policy& policy, It first, It last, Less less) {
  if (detail::length(first, last) < 2) return last;
  return first + 1 + detail::find_pair(policy, first + 1, first, detail::length(first, last) - 1, less);
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
