// Decides whether a Thrust call goes to our kernels, or is left to Thrust and to the user's own overloads.
//
// Our overloads beat Thrust's by taking the policy's exact type, and would beat most of a user's in the same way. So
// ours withdraw from every call for which Thrust alone would have chosen an overload of the user's.
//
// To find that out, each of Thrust's overloads has a *twin* here, with the same parameters. A trial call sees both, and
// none of ours. Neither of the two is better than the other, so the trial is ambiguous unless a third overload beats
// both. That third one is the user's, and it would have beaten Thrust's alone too.
#pragma once

#include <cub_ext/core/config.cuh>
#include <thrust_ext/detail/thrust_parts.cuh>

// Thrust has some algorithms for its CUDA system, and the others only for any system. Alias templates would not do for
// these bases: nvcc takes a parameter that is spelled with one for more specialised than Thrust's.
#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
#define THRUST_EXT_CUDA_POLICY THRUST_NS_QUALIFIER::cuda::execution_policy
#define THRUST_EXT_ANY_POLICY THRUST_NS_QUALIFIER::execution_policy
#else
#define THRUST_EXT_CUDA_POLICY THRUST_NS_QUALIFIER::device_execution_policy
#define THRUST_EXT_ANY_POLICY THRUST_NS_QUALIFIER::device_execution_policy
#endif

/// Declares a twin, whose policy belongs to the system `CUDA` or to `ANY`, and whose other parameters have the types
/// `T1` to `T7`.
#define THRUST_EXT_TWIN(name, system, ...)                                                                \
  template <class Policy, class T1 = int, class T2 = int, class T3 = int, class T4 = int, class T5 = int, \
            class T6 = int, class T7 = int>                                                               \
  CUB_EXT_HOST_DEVICE twin_result name(THRUST_EXT_##system##_POLICY<Policy>&, __VA_ARGS__);

/// Makes the trial calls of one algorithm. `with_twins` sees only the twins, and `with_all` every overload.
#define THRUST_EXT_ROUTE(name)                                                          \
  struct name##_trial {                                                                 \
    template <class... Arguments>                                                       \
    static auto with_twins(int) -> decltype(twins::name(std::declval<Arguments>()...)); \
    template <class... Arguments>                                                       \
    static no_result with_twins(...);                                                   \
    template <class... Arguments>                                                       \
    static auto with_all(int) -> decltype(name(std::declval<Arguments>()...));          \
    template <class... Arguments>                                                       \
    static no_result with_all(...);                                                     \
  };

namespace thrust_ext::detail {
namespace twins {

struct twin_result {};

/// What a trial gives if it is ambiguous, or if no overload takes its arguments.
struct no_result {};

// An arity that has no twin is left to Thrust. Those are the short forms of the searches and of `unique_count`, which
// Thrust passes on to the long forms through the policy.
THRUST_EXT_TWIN(for_each, CUDA, T1, T1, T2)
THRUST_EXT_TWIN(for_each_n, CUDA, T1, T2, T3)
THRUST_EXT_TWIN(adjacent_difference, CUDA, T1, T1, T2, T3 = {})
THRUST_EXT_TWIN(gather, CUDA, T1, T1, T2, T3)

THRUST_EXT_TWIN(merge, CUDA, T1, T1, T2, T2, T3, T4 = {})
THRUST_EXT_TWIN(merge_by_key, CUDA, T1, T1, T2, T2, T3, T4, T5, T6, T7 = {})
THRUST_EXT_TWIN(set_union, CUDA, T1, T1, T2, T2, T3, T4 = {})
THRUST_EXT_TWIN(set_union_by_key, CUDA, T1, T1, T2, T2, T3, T4, T5, T6, T7 = {})
THRUST_EXT_TWIN(set_intersection, CUDA, T1, T1, T2, T2, T3, T4 = {})
THRUST_EXT_TWIN(set_intersection_by_key, CUDA, T1, T1, T2, T2, T3, T4, T5, T6 = {})
THRUST_EXT_TWIN(set_difference, CUDA, T1, T1, T2, T2, T3, T4 = {})
THRUST_EXT_TWIN(set_difference_by_key, CUDA, T1, T1, T2, T2, T3, T4, T5, T6, T7 = {})
THRUST_EXT_TWIN(set_symmetric_difference, CUDA, T1, T1, T2, T2, T3, T4 = {})
THRUST_EXT_TWIN(set_symmetric_difference_by_key, CUDA, T1, T1, T2, T2, T3, T4, T5, T6, T7 = {})

THRUST_EXT_TWIN(partition, CUDA, T1, T1, T2, T3 = {})
THRUST_EXT_TWIN(stable_partition, CUDA, T1, T1, T2, T3 = {})
THRUST_EXT_TWIN(partition_copy, CUDA, T1, T1, T2, T3, T4, T5 = {})
THRUST_EXT_TWIN(stable_partition_copy, CUDA, T1, T1, T2, T3, T4, T5 = {})

THRUST_EXT_TWIN(reduce, CUDA, T1, T1, T2 = {}, T3 = {})
THRUST_EXT_TWIN(reduce_into, CUDA, T1, T1, T2, T3 = {}, T4 = {})
THRUST_EXT_TWIN(transform_reduce, CUDA, T1, T1, T2, T3, T4)
THRUST_EXT_TWIN(inner_product, CUDA, T1, T1, T2, T3, T4 = {}, T5 = {})
THRUST_EXT_TWIN(count, CUDA, T1, T1, const T2&)
THRUST_EXT_TWIN(count_if, CUDA, T1, T1, T2)
THRUST_EXT_TWIN(reduce_by_key, CUDA, T1, T1, T2, T3, T4, T5 = {}, T6 = {})
THRUST_EXT_TWIN(min_element, CUDA, T1, T1, T2 = {})
THRUST_EXT_TWIN(max_element, CUDA, T1, T1, T2 = {})
THRUST_EXT_TWIN(minmax_element, CUDA, T1, T1, T2 = {})

THRUST_EXT_TWIN(lower_bound, ANY, T1, T1, const T2&, T3)
THRUST_EXT_TWIN(lower_bound, ANY, T1, T1, T2, T2, T3, T4)
THRUST_EXT_TWIN(upper_bound, ANY, T1, T1, const T2&, T3)
THRUST_EXT_TWIN(upper_bound, ANY, T1, T1, T2, T2, T3, T4)
THRUST_EXT_TWIN(binary_search, ANY, T1, T1, const T2&, T3)
THRUST_EXT_TWIN(binary_search, ANY, T1, T1, T2, T2, T3, T4)
THRUST_EXT_TWIN(equal_range, ANY, T1, T1, const T2&, T3)
THRUST_EXT_TWIN(find, CUDA, T1, T1, const T2&)
THRUST_EXT_TWIN(find_if, CUDA, T1, T1, T2)
THRUST_EXT_TWIN(find_if_not, CUDA, T1, T1, T2)
THRUST_EXT_TWIN(equal, CUDA, T1, T1, T2, T3 = {})
THRUST_EXT_TWIN(mismatch, CUDA, T1, T1, T2, T3 = {})
THRUST_EXT_TWIN(mismatch, CUDA, T1, T1, T2, T2, T3 = {})
THRUST_EXT_TWIN(is_sorted_until, ANY, T1, T1, T2)

THRUST_EXT_TWIN(inclusive_scan, CUDA, T1, T1, T2, T3 = {}, T4 = {})
THRUST_EXT_TWIN(exclusive_scan, CUDA, T1, T1, T2, T3 = {}, T4 = {})
THRUST_EXT_TWIN(transform_inclusive_scan, CUDA, T1, T1, T2, T3, T4, T5 = {})
THRUST_EXT_TWIN(transform_exclusive_scan, CUDA, T1, T1, T2, T3, T4, T5)
THRUST_EXT_TWIN(inclusive_scan_by_key, CUDA, T1, T1, T2, T3, T4 = {}, T5 = {})
THRUST_EXT_TWIN(exclusive_scan_by_key, CUDA, T1, T1, T2, T3, T4 = {}, T5 = {}, T6 = {})

THRUST_EXT_TWIN(copy_if, CUDA, T1, T1, T2, T3, T4 = {})
THRUST_EXT_TWIN(remove, CUDA, T1, T1, const T2&)
THRUST_EXT_TWIN(remove_if, CUDA, T1, T1, T2, T3 = {})
THRUST_EXT_TWIN(remove_copy, CUDA, T1, T1, T2, const T3&)
THRUST_EXT_TWIN(remove_copy_if, CUDA, T1, T1, T2, T3, T4 = {})
THRUST_EXT_TWIN(unique, CUDA, T1, T1, T2 = {})
THRUST_EXT_TWIN(unique_copy, CUDA, T1, T1, T2, T3 = {})
THRUST_EXT_TWIN(unique_count, CUDA, T1, T1, T2)
THRUST_EXT_TWIN(unique_by_key, CUDA, T1, T1, T2, T3 = {})
THRUST_EXT_TWIN(unique_by_key_copy, CUDA, T1, T1, T2, T3, T4, T5 = {})

THRUST_EXT_TWIN(sort, CUDA, T1, T1, T2 = {})
THRUST_EXT_TWIN(sort_by_key, CUDA, T1, T1, T2, T3 = {})
THRUST_EXT_TWIN(stable_sort, CUDA, T1, T1, T2 = {})
THRUST_EXT_TWIN(stable_sort_by_key, CUDA, T1, T1, T2, T3 = {})

#include <thrust_ext/detail/algorithms.inc>

/// Whether a trial's result came from an overload of the user's.
template <class Result>
inline constexpr bool is_users = !std::is_same_v<Result, twin_result> && !std::is_same_v<Result, no_result>;

/// Whether Thrust would choose an overload of the user's for these arguments.
///
/// The first argument after the policy is passed as a const rvalue. No real call does that, so our overloads know the
/// trial by it.
template <class Trial, class Policy, class First, class... Rest>
inline constexpr bool has_own_overload =
    is_users<decltype(Trial::template with_all<Policy&, const First&&, Rest&...>(0))>;

/// Stands for a function object that Thrust makes for one of an algorithm's steps.
struct any_test {
  template <class Item>
  CUB_EXT_HOST_DEVICE bool operator()(const Item& /*item*/) const {
    return false;
  }
};

/// Whether the user has an overload of `for_each`, `find_if` or `count_if` that takes any range and any function.
template <class Trial, class Policy>
inline constexpr bool has_own_step = has_own_overload<Trial, Policy, int*, int*, any_test>;

/// Whether Thrust would reach an overload of the user's, at once or through an algorithm on which it builds this one.
template <class Trial, class Policy, class... Arguments>
constexpr bool reaches_own_overload() {
  constexpr bool is_search = std::is_same_v<Trial, lower_bound_trial> || std::is_same_v<Trial, upper_bound_trial> ||
                             std::is_same_v<Trial, binary_search_trial>;
  if constexpr (has_own_overload<Trial, Policy, Arguments...>) {
    return true;
  } else if constexpr (is_search) {
    return has_own_step<for_each_trial, Policy>;
  } else if constexpr (std::is_same_v<Trial, equal_range_trial>) {
    return twins::reaches_own_overload<lower_bound_trial, Policy, Arguments...>() ||
           twins::reaches_own_overload<upper_bound_trial, Policy, Arguments...>();
  } else if constexpr (std::is_same_v<Trial, is_sorted_until_trial>) {
    return has_own_step<find_if_trial, Policy>;
  } else if constexpr (std::is_same_v<Trial, unique_count_trial>) {
    return has_own_step<count_if_trial, Policy>;
  } else {
    return false;
  }
}

/// Whether we take a call. `First` is deduced from a forwarding reference, so it is const only in a trial.
template <class Trial, class Policy, class First, class... Rest>
constexpr bool is_routed() {
  constexpr bool is_trial = std::is_const_v<First>;
  using by_twins = decltype(Trial::template with_twins<Policy&, First, Rest&...>(0));
  if constexpr (is_trial || std::is_same_v<by_twins, no_result>) {
    return false;
  } else {
    return !twins::reaches_own_overload<Trial, Policy, std::decay_t<First>, Rest...>();
  }
}

}  // namespace twins

/// Enables one of our overloads for the calls that we take.
template <class Trial, class Policy, class... Arguments>
using if_routed = std::enable_if_t<twins::is_routed<Trial, Policy, Arguments...>(), int>;

}  // namespace thrust_ext::detail

#undef THRUST_EXT_ANY_POLICY
#undef THRUST_EXT_CUDA_POLICY
#undef THRUST_EXT_ROUTE
#undef THRUST_EXT_TWIN
