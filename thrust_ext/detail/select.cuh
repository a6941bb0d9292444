// Thrust's copying, removing and unique algorithms.
#pragma once

#include <thrust/iterator/discard_iterator.h>

#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_select.cuh>
#include <thrust_ext/detail/call.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

template <class Policy, class In, class Out, class Predicate>
Out copy_if(const Policy& policy, In first, In last, Out out, Predicate keep) {
  return out + THRUST_EXT_COUNT(DeviceSelect::If, first, out, result, detail::length(first, last), keep);
}

template <class Policy, class In, class Stencil, class Out, class Predicate>
Out copy_if(const Policy& policy, In first, In last, Stencil stencil, Out out, Predicate keep) {
  return out +
         THRUST_EXT_COUNT(DeviceSelect::FlaggedIf, first, stencil, out, result, detail::length(first, last), keep);
}

template <class Policy, class In, class Out, class Predicate>
Out remove_copy_if(const Policy& policy, In first, In last, Out out, Predicate drop) {
  return detail::copy_if(policy, first, last, out, negated<Predicate>{drop});
}

template <class Policy, class In, class Stencil, class Out, class Predicate>
Out remove_copy_if(const Policy& policy, In first, In last, Stencil stencil, Out out, Predicate drop) {
  return detail::copy_if(policy, first, last, stencil, out, negated<Predicate>{drop});
}

template <class Policy, class In, class Out, class T>
Out remove_copy(const Policy& policy, In first, In last, Out out, T value) {
  return detail::remove_copy_if(policy, first, last, out, equal_to_value<T>{value});
}

template <class Policy, class It, class Predicate>
It remove_if(const Policy& policy, It first, It last, Predicate drop) {
  return first +
         THRUST_EXT_COUNT(DeviceSelect::If, first, result, detail::length(first, last), negated<Predicate>{drop});
}

template <class Policy, class It, class Stencil, class Predicate>
It remove_if(const Policy& policy, It first, It last, Stencil stencil, Predicate drop) {
  return first + THRUST_EXT_COUNT(DeviceSelect::FlaggedIf, first, stencil, result, detail::length(first, last),
                                  negated<Predicate>{drop});
}

template <class Policy, class It, class T>
It remove(const Policy& policy, It first, It last, T value) {
  return detail::remove_if(policy, first, last, equal_to_value<T>{value});
}

template <class Policy, class In, class Out, class Equal = typed_equal_to<value_of<In>>>
Out unique_copy(const Policy& policy, In first, In last, Out out, Equal equal = {}) {
  return out + THRUST_EXT_COUNT(DeviceSelect::Unique, first, out, result, detail::length(first, last), equal);
}

template <class Policy, class It, class Equal = typed_equal_to<value_of<It>>>
It unique(const Policy& policy, It first, It last, Equal equal = {}) {
  return first + THRUST_EXT_COUNT(DeviceSelect::Unique, first, result, detail::length(first, last), equal);
}

/// A selection compares copies of the items, which only the plain equality of numbers is sure not to notice.
template <class Policy, class It, class Equal>
std::int64_t unique_count(const Policy& policy, It first, It last, Equal equal) {
  const std::int64_t size = detail::length(first, last);
  if constexpr (cub_ext::detail::is_built_in<cuda::std::equal_to, Equal, value_of<It>>) {
    const auto nowhere = THRUST_NS_QUALIFIER::make_discard_iterator();
    return THRUST_EXT_COUNT(DeviceSelect::Unique, first, nowhere, result, size, equal);
  } else {
    if (size == 0) return 0;
    const auto starts_run = detail::apply_to_each_pair<bool>(first, first + 1, negated<Equal>{equal});
    return THRUST_EXT_COUNT(DeviceReduce::Reduce, starts_run, result, size - 1, cuda::std::plus<>{}, std::int64_t{1});
  }
}

template <class Policy, class Keys, class Values, class KeysOut, class ValuesOut,
          class Equal = typed_equal_to<value_of<Keys>>>
cuda::std::pair<KeysOut, ValuesOut> unique_by_key_copy(const Policy& policy, Keys first, Keys last, Values values,
                                                       KeysOut keys_out, ValuesOut values_out, Equal equal = {}) {
  const auto count = THRUST_EXT_COUNT(DeviceSelect::UniqueByKey, first, values, keys_out, values_out, result,
                                      detail::length(first, last), equal);
  return {keys_out + count, values_out + count};
}

template <class Policy, class Keys, class Values, class Equal = typed_equal_to<value_of<Keys>>>
cuda::std::pair<Keys, Values> unique_by_key(const Policy& policy, Keys first, Keys last, Values values,
                                            Equal equal = {}) {
  return detail::unique_by_key_copy(policy, first, last, values, first, values, equal);
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
