// Thrust's binary searches. This needs Thrust's own header before it, for the name of its default comparator.
#pragma once

#include <cub_ext/dispatch/bounds.cuh>
#include <thrust_ext/detail/call.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

using cub_ext::detail::sought;

template <sought What, class Policy, class It, class Values, class Out, class Less>
Out search_for_each(const Policy& policy, const char* name, It first, It last, Values values, Values values_last,
                    Out out, Less less) {
  namespace ours = cub_ext::detail;
  const std::int64_t size = detail::length(first, last);
  const std::int64_t count = detail::length(values, values_last);
  const auto results = ours::make_one_result<What>(out);
  const auto with_scratch = [&](void* storage, std::size_t& bytes, cudaStream_t stream) {
    return ours::find_bounds({storage, bytes, stream}, first, size, values, count, results, less);
  };
  if (ours::bounds_gain_from_storage(count) && detail::try_run(policy, name, with_scratch)) return out + count;
  const cudaError_t status = ours::bisect_bounds(first, size, values, count, results, less, get_stream(policy));
  detail::finish(policy, status, name);
  return out + count;
}

struct found_bounds {
  std::int64_t bound, end;
};

template <sought What>
struct bounds_to_host {
  static constexpr sought wanted = What;
  found_bounds* result;

  CUB_EXT_DEVICE void put(std::int64_t /*needle*/, std::int64_t bound, std::int64_t end) const {
    *result = {bound, end};
  }
};

template <sought What, class Policy, class It, class T, class Less>
found_bounds search_for_one(const Policy& policy, const char* name, It first, It last, const T& value, Less less) {
  namespace ours = cub_ext::detail;
  const auto range = ours::make_searched_range<bounds_to_host<What>>(first, detail::length(first, last), less);
  return detail::run_for<found_bounds>(
      policy, name, [&](void* storage, std::size_t& bytes, cudaStream_t stream, found_bounds* result) {
        bytes = 1;
        return storage == nullptr ? cudaSuccess
                                  : ours::look_up(range, ours::computed<T, ours::same_value<T>>{{value}}, 1,
                                                  bounds_to_host<What>{result}, ours::by_bisection{}, stream);
      });
}

template <class Policy, class It, class Values, class Out, class Less>
Out lower_bound(const Policy& policy, It first, It last, Values values, Values values_last, Out out, Less less) {
  return detail::search_for_each<sought::lower>(policy, __func__, first, last, values, values_last, out, less);
}

template <class Policy, class It, class Values, class Out, class Less>
Out upper_bound(const Policy& policy, It first, It last, Values values, Values values_last, Out out, Less less) {
  return detail::search_for_each<sought::upper>(policy, __func__, first, last, values, values_last, out, less);
}

template <class Policy, class It, class Values, class Out, class Less>
Out binary_search(const Policy& policy, It first, It last, Values values, Values values_last, Out out, Less less) {
  return detail::search_for_each<sought::presence>(policy, __func__, first, last, values, values_last, out, less);
}

template <class Policy, class It, class T, class Less>
It lower_bound(const Policy& policy, It first, It last, const T& value, Less less) {
  return first + detail::search_for_one<sought::lower>(policy, __func__, first, last, value, less).bound;
}

template <class Policy, class It, class T, class Less>
It upper_bound(const Policy& policy, It first, It last, const T& value, Less less) {
  return first + detail::search_for_one<sought::upper>(policy, __func__, first, last, value, less).bound;
}

template <class Policy, class It, class T, class Less>
bool binary_search(const Policy& policy, It first, It last, const T& value, Less less) {
  const found_bounds found = detail::search_for_one<sought::presence>(policy, __func__, first, last, value, less);
  return found.end > found.bound;
}

template <class Policy, class It, class T, class Less>
cuda::std::pair<It, It> equal_range(const Policy& policy, It first, It last, const T& value, Less less) {
  const found_bounds found = detail::search_for_one<sought::both>(policy, __func__, first, last, value, less);
  return {first + found.bound, first + found.end};
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail

// Before 3.2, Thrust's searches default to a private class that only says `a < b`. It keeps the fast paths of `less<>`.
#if THRUST_VERSION < 300200
CUB_EXT_DETAIL_BEGIN

using thrust_search_less = THRUST_NS_QUALIFIER::system::detail::generic::detail::binary_search_less;

template <>
struct by_value<thrust_search_less> : ignores_addresses {};
template <class Key>
inline constexpr bool is_strict_order<thrust_search_less, Key> = is_strict_order<cuda::std::less<>, Key>;

CUB_EXT_DETAIL_END
#endif
