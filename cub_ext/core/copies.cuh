// Says when a copy will do in the place of an item: whether its bytes make one, and whether a function could tell.
#pragma once

#include <cub_ext/core/iterators.cuh>
#include <cub_ext/core/operators.cuh>

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.
struct __half2;
struct __nv_bfloat162;
// NOLINTEND(bugprone-reserved-identifier)

THRUST_NAMESPACE_BEGIN
template <class T>
struct proclaim_trivially_relocatable;
THRUST_NAMESPACE_END

CUB_EXT_DETAIL_BEGIN

// ---- Items.

template <class T, class = void>
inline constexpr bool is_proclaimed_relocatable = false;
// CCCL 3.6 deprecates the trait, which programs still specialise.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
template <class T>
inline constexpr bool
    is_proclaimed_relocatable<T, std::enable_if_t<THRUST_NS_QUALIFIER::proclaim_trivially_relocatable<T>::value>> =
        true;
#pragma GCC diagnostic pop

/// Whether kernels may copy a `T` as bytes. CUDA's pairs of 16-bit floats have a copy constructor that does only that.
template <class T>
inline constexpr bool moves_as_bytes = has_trivial_copies<T> || is_proclaimed_relocatable<T> ||
                                       std::is_same_v<T, __half2> || std::is_same_v<T, __nv_bfloat162>;

/// Whether items go between `It` and a stage of `T` as bytes.
template <class It, class T>
inline constexpr bool points_to_bytes = points_to<It, T> && moves_as_bytes<T>;

// ---- Functions.

template <class... Parameters>
struct parameter_list {
  template <class Parameter, class... Items>
  static constexpr bool is_copy = std::is_scalar_v<Parameter> || (std::is_same_v<Parameter, Items> || ...);

  template <class... Items>
  static constexpr bool are_copies_of = (is_copy<Parameters, Items...> && ...);
};

template <class Result, class Class, class... Parameters>
parameter_list<Parameters...> parameters_of(Result (Class::*)(Parameters...));
template <class Result, class Class, class... Parameters>
parameter_list<Parameters...> parameters_of(Result (Class::*)(Parameters...) const);

template <class Function, class = void>
struct by_signature {
  template <class... Items>
  static constexpr bool takes = false;
};

template <class Function>
struct by_signature<Function, std::void_t<decltype(detail::parameters_of(&Function::operator()))>> {
  template <class... Items>
  static constexpr bool takes =
      decltype(detail::parameters_of(&Function::operator()))::template are_copies_of<Items...>;
};

/// Whether `Function` is known to take its `Items` by value. A template or an overloaded one is not.
///
/// nvcc's host pass does not see a `__device__` lambda's parameters. So only device code may ask this, and neither the
/// type of a kernel nor its launch may depend on the answer.
template <class Function>
struct by_value : by_signature<Function> {};

/// For a function whose result depends only on the values of its arguments, however it takes them.
struct ignores_addresses {
  template <class... Items>
  static constexpr bool takes = true;
};

template <class T>
struct by_value<cuda::std::less<T>> : ignores_addresses {};
template <class T>
struct by_value<cuda::std::greater<T>> : ignores_addresses {};
template <class T>
struct by_value<cuda::std::equal_to<T>> : ignores_addresses {};
template <>
struct by_value<cuda::std::identity> : ignores_addresses {};

/// Whether `It` makes each item anew, as a counting iterator does. Such an item has no place of its own.
template <class It>
inline constexpr bool makes_items = std::is_same_v<std::remove_cv_t<decltype(std::declval<It&>()[0])>, value_of<It>>;

/// Whether `Function` must get the items of these iterators where they lie. It may use an item's address, or write
/// through a zip's references. Only device code may ask: see `by_value`.
template <class Function, class... Iterators>
inline constexpr bool needs_originals =
    !(moves_as_bytes<value_of<Iterators>> && ...) ||
    !((makes_items<Iterators> && ...) || by_value<Function>::template takes<value_of<Iterators>...>);

CUB_EXT_DETAIL_END
