// Thrust's reductions, counts and extrema.
#pragma once

#include <thrust/iterator/discard_iterator.h>
#include <thrust/version.h>

#include <cub_ext/device/device_reduce.cuh>
#include <thrust_ext/detail/call.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

template <class Policy, class In, class T = value_of<In>, class Operator = typed_plus<T>>
T reduce(const Policy& policy, In first, In last, T initial = T(0), Operator op = {}) {
  return THRUST_EXT_RUN_FOR(T, DeviceReduce::Reduce, first, constructing_output<T>{result}, detail::length(first, last),
                            op, initial);
}

template <class Policy, class In, class Out, class T = value_of<In>, class Operator = typed_plus<T>>
void reduce_into(const Policy& policy, In first, In last, Out out, T initial = T(0), Operator op = {}) {
  THRUST_EXT_RUN(DeviceReduce::Reduce, first, out, detail::length(first, last), op, initial);
}

template <class Policy, class In, class Transform, class T, class Operator>
T transform_reduce(const Policy& policy, In first, In last, Transform transform, T initial, Operator op) {
  return THRUST_EXT_RUN_FOR(T, DeviceReduce::TransformReduce, first, constructing_output<T>{result},
                            detail::length(first, last), op, transform, initial);
}

template <class Policy, class First, class Second, class T, class Add = typed_plus<T>,
          class Multiply = typed_multiplies<T>>
T inner_product(const Policy& policy, First first, First last, Second second, T initial, Add add = {},
                Multiply multiply = {}) {
  const auto products = detail::apply_to_each_pair<product_type<T, Multiply, First, Second>>(first, second, multiply);
  return THRUST_EXT_RUN_FOR(T, DeviceReduce::Reduce, products, constructing_output<T>{result},
                            detail::length(first, last), add, initial);
}

template <class Policy, class In, class Predicate>
std::int64_t count_if(const Policy& policy, In first, In last, Predicate predicate) {
  return detail::transform_reduce(policy, first, last, satisfies<Predicate>{predicate}, std::int64_t{0},
                                  cuda::std::plus<>{});
}

template <class Policy, class In, class T>
std::int64_t count(const Policy& policy, In first, In last, T value) {
  return detail::count_if(policy, first, last, equal_to_value<T>{value});
}

template <class Policy, class Keys, class In, class KeysOut, class Out, class Equal = typed_equal_to<value_of<Keys>>,
          class Operator = typed_plus<cub_ext::detail::output_value_of<Out, value_of<In>>>>
cuda::std::pair<KeysOut, Out> reduce_by_key(const Policy& policy, Keys first, Keys last, In values, KeysOut keys_out,
                                            Out out, Equal equal = {}, Operator op = {}) {
  const auto items = cub_ext::args::accumulate_as<value_of<In>>(values);
  const auto runs = THRUST_EXT_COUNT(DeviceReduce::ReduceByKey, first, keys_out, items, out, result, op,
                                     detail::length(first, last), equal);
  return {keys_out + runs, out + runs};
}

template <class Policy, class It, class Less = typed_less<value_of<It>>>
It min_element(const Policy& policy, It first, It last, Less less = {}) {
  if (detail::length(first, last) == 0) return last;
  return first + THRUST_EXT_COUNT(DeviceReduce::ArgMin, first, THRUST_NS_QUALIFIER::make_discard_iterator(), result,
                                  detail::length(first, last), less);
}

template <class Policy, class It, class Less = typed_less<value_of<It>>>
It max_element(const Policy& policy, It first, It last, Less less = {}) {
  if (detail::length(first, last) == 0) return last;
  return first + THRUST_EXT_COUNT(DeviceReduce::ArgMax, first, THRUST_NS_QUALIFIER::make_discard_iterator(), result,
                                  detail::length(first, last), less);
}

template <class Policy, class It, class Less = typed_less<value_of<It>>>
cuda::std::pair<It, It> minmax_element(const Policy& policy, It first, It last, Less less = {}) {
  if (detail::length(first, last) == 0) return {last, last};
  using indices = cuda::std::pair<std::int64_t, std::int64_t>;
  const auto nowhere = THRUST_NS_QUALIFIER::make_discard_iterator();
  const indices found = THRUST_EXT_RUN_FOR(indices, DeviceReduce::ArgMinMax, first, nowhere, &result->first, nowhere,
                                           &result->second, detail::length(first, last), less);
  return {first + found.first, first + found.second};
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
