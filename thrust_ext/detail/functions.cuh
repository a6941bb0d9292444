// The default operators of Thrust's algorithms, and the function objects that wrap a user's function.
#pragma once

#include <thrust/functional.h>

#include <cub_ext/core/computed.cuh>
#include <cub_ext/core/originals.cuh>
#include <thrust_ext/detail/thrust_parts.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

using cub_ext::detail::value_of;

// Most algorithms default to an operator of one type, such as `less<Key>`. It converts its operands to that type, and a
// program may specialise it. Merges, binary searches and scans default to the transparent operators instead.
#if THRUST_VERSION >= 300000
#define THRUST_EXT_TYPED_OPERATOR(name) \
  template <class T>                    \
  using typed_##name = cuda::std::name<T>;
#else
// Before 3.0, Thrust has operators of its own. Numbers keep libcu++'s, for which the kernels have fast paths.
#define THRUST_EXT_TYPED_OPERATOR(name) \
  template <class T>                    \
  using typed_##name = std::conditional_t<std::is_arithmetic_v<T>, cuda::std::name<T>, THRUST_NS_QUALIFIER::name<T>>;
#endif

THRUST_EXT_TYPED_OPERATOR(less)
THRUST_EXT_TYPED_OPERATOR(equal_to)
THRUST_EXT_TYPED_OPERATOR(plus)
THRUST_EXT_TYPED_OPERATOR(minus)
THRUST_EXT_TYPED_OPERATOR(multiplies)

#undef THRUST_EXT_TYPED_OPERATOR

/// The number of items in a range. The iterators' subtraction may exist on the host alone.
CUB_EXT_ANY_SPACE
template <class It>
CUB_EXT_HOST_DEVICE std::int64_t length(It first, It last) {
  return static_cast<std::int64_t>(last - first);
}

/// Inside a kernel these go to Thrust's algorithms, whose argument-dependent lookup must not find ours beside them.
namespace functions {

/// Passes its items on without a copy, and converts the predicate's result to `bool`.
template <class Predicate>
struct satisfies {
  Predicate predicate;

  template <class... Items>
  CUB_EXT_DEVICE bool operator()(Items&&... items) {
    return static_cast<bool>(predicate(items...));
  }
};

/// Passes its items on without a copy, and returns the opposite of the predicate's result.
template <class Predicate>
struct negated {
  Predicate predicate;

  template <class... Items>
  CUB_EXT_DEVICE bool operator()(Items&&... items) {
    return !static_cast<bool>(predicate(items...));
  }
};

/// Tests `item == value`, with each operand in its own type.
template <class T>
struct equal_to_value {
  T value;

  template <class Item>
  CUB_EXT_DEVICE bool operator()(Item&& item) const {
    return static_cast<bool>(cuda::std::equal_to<>{}(item, value));
  }
};

/// Applies a function to the two items that have one index in two inputs. It sees the items themselves, and no copies.
template <class Result, class First, class Second, class Function>
struct of_pair {
  First first;
  Second second;
  Function function;

  CUB_EXT_DEVICE Result operator()(std::int64_t index) {
    auto&& first_reference = first[index];
    auto&& second_reference = second[index];
    auto&& first_item = cub_ext::detail::raw_reference(first_reference, 0);
    auto&& second_item = cub_ext::detail::raw_reference(second_reference, 0);
    return static_cast<Result>(function(first_item, second_item));
  }
};

}  // namespace functions

using functions::equal_to_value;
using functions::negated;
using functions::satisfies;

template <class First, class Second, class Predicate>
using test_of_pair = functions::of_pair<bool, First, Second, Predicate>;

/// The type of an inner product's terms. It is `Total` for a `__device__` lambda that does not name its return type,
/// and as in Thrust always before CCCL 2.8.
template <class Total, class Multiply, class First, class Second>
using product_type = std::conditional_t<(THRUST_VERSION < 200800) || cub_ext::detail::hides_result<Multiply>, Total,
                                        cub_ext::detail::result_of<Multiply, value_of<First>&, value_of<Second>&>>;

/// An input whose item `i` is `function(first[i], second[i])`, as a `Result`.
template <class Result, class First, class Second, class Function>
auto apply_to_each_pair(First first, Second second, Function function) {
  namespace ours = cub_ext::detail;
  using applied = functions::of_pair<Result, decltype(ours::unwrap(first)), decltype(ours::unwrap(second)), Function>;
  return ours::computed<Result, applied>{{ours::unwrap(first), ours::unwrap(second), function}};
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail

CUB_EXT_DETAIL_BEGIN

template <class Predicate>
struct by_value<thrust_ext::detail::satisfies<Predicate>> : by_value<Predicate> {};
template <class Predicate>
struct by_value<thrust_ext::detail::negated<Predicate>> : by_value<Predicate> {};
template <class T>
struct by_value<thrust_ext::detail::equal_to_value<T>> : ignores_addresses {};

#if THRUST_VERSION < 300000
template <class T>
struct by_value<THRUST_NS_QUALIFIER::less<T>> : ignores_addresses {};
template <class T>
struct by_value<THRUST_NS_QUALIFIER::greater<T>> : ignores_addresses {};
template <class T>
inline constexpr bool is_standard_equality<THRUST_NS_QUALIFIER::equal_to<T>> = true;
#endif

CUB_EXT_DETAIL_END
