// What calls need of the types of their arguments.
//
// A need is a type with a `value` that says whether it is met. Asking for that value never stops the build. A need that
// is not met also has `explain`, which stops at a `static_assert` that says what is wrong. `all_of` asks its needs in
// order and stands for the first that is not met, so a need may rely on those before it.
//
// A need must never refuse types that the kernels can serve, so it counts as met where the host cannot tell. nvcc's
// host pass sees neither the parameters nor the result of a `__device__` lambda, and takes the result of a `__device__`
// function that returns `auto` for `void`.
#pragma once

#include <cub_ext/core/initial_values.cuh>
#include <cub_ext/core/originals.cuh>
#include <cub_ext/core/outputs.cuh>
#include <cub_ext/device/environment.cuh>

CUB_EXT_DETAIL_BEGIN

/// What a call does in the place of its work if its `Needs` are not met, so that their message is its only error.
template <class Needs>
cudaError_t refuse() {
  Needs::explain();
  return cudaErrorNotSupported;
}

namespace needs {

template <class... Needs>
using all_of = std::conjunction<Needs...>;

/// If none is met, the last one explains.
template <class... Needs>
using one_of = std::disjunction<Needs...>;

template <bool IsExempt, class Need>
using unless = one_of<std::bool_constant<IsExempt>, Need>;

// ---- Questions about types. Each may be asked of any type.

template <class It>
using names_items = std::enable_if_t<!std::is_void_v<std::remove_pointer_t<It>>, traits_of<std::remove_cv_t<It>>>;

template <class It, class = void>
struct item_type {
  static constexpr bool is_named = false;
  using type = void;
};
template <class It>
struct item_type<It, std::void_t<typename names_items<It>::value_type>> {
  static constexpr bool is_named = true;
  using type = value_of<It>;
};

/// An iterator's value type, or `void` if it has none.
template <class It>
using item = typename item_type<It>::type;

/// The value type of an output, or `Fallback` if it has no real one.
template <class It, class Fallback>
using item_or = std::conditional_t<detail::is_placeholder<item<It>>(), Fallback, item<It>>;

template <template <class...> class Wrapper, class T>
inline constexpr bool is_wrapped_in = false;
template <template <class...> class Wrapper, class... Types>
inline constexpr bool is_wrapped_in<Wrapper, Wrapper<Types...>> = true;

template <class From, class To, class = void>
inline constexpr bool casts_to = false;
template <class From, class To>
inline constexpr bool casts_to<From, To, std::void_t<decltype(static_cast<To>(std::declval<From&>()))>> = true;

template <class It>
using indexed = decltype(std::declval<It&>()[0]);
template <class It>
using dereferenced = decltype(*std::declval<It&>());

template <class Target, class T>
inline constexpr bool is_assigned = std::is_assignable_v<Target, T&> || std::is_assignable_v<Target, T>;

/// Whether a `T` can be assigned to what `Access` gives of `It`: as it is, or as the iterator's value type.
template <template <class> class Access, class It, class T>
constexpr bool is_written_through() {
  if constexpr (!has<Access, It>) {
    return false;
  } else if constexpr (std::is_void_v<Access<It>>) {
    return std::is_class_v<It>;
  } else if constexpr (std::is_same_v<It, T*> || is_assigned<Access<It>, T>) {
    return true;
  } else {
    using converted = item_or<It, T>;
    // From C++20 on, a number casts to any struct that starts with one. That is no conversion.
    constexpr bool only_fills_member = std::is_aggregate_v<converted> && !std::is_class_v<T>;
    return casts_to<T, converted> && !only_fills_member && is_assigned<Access<It>, converted>;
  }
}

template <class It, class T>
constexpr bool is_writable() {
  if constexpr (needs::is_written_through<indexed, It, T>()) {
    return true;
  } else {
    return needs::is_written_through<dereferenced, It, T>();
  }
}

template <class Function>
inline constexpr bool is_device_lambda =
#ifdef __CUDACC_EXTENDED_LAMBDA__
    __nv_is_extended_device_lambda_closure_type(Function);
#else
    false;
#endif

template <class It>
using plain_reference = decltype(detail::raw_reference(std::declval<indexed<It>&>(), 0))&;

/// Whether `Function` takes an item of each of the `Inputs`: as copies, or else where they lie.
template <class Function, class... Inputs>
constexpr bool takes_items_of() {
  if constexpr (is_callable<Function, item<Inputs>&...>) {
    return true;
  } else if constexpr ((has<plain_reference, Inputs> && ...)) {
    return is_callable<Function, plain_reference<Inputs>...> || is_callable<Function, item<Inputs>...>;
  } else {
    return is_callable<Function, item<Inputs>...>;
  }
}

template <class T>
using less_result = decltype(std::declval<T&>() < std::declval<T&>());
template <class T>
using equal_result = decltype(std::declval<T&>() == std::declval<T&>());

// ---- Sizes.

template <class Size>
struct number : std::bool_constant<is_size<Size> || is_in_kernel_form<Size>> {
  static void explain() { static_assert(number::value, "a size must be an integer, or args::deferred"); }
};

template <class It, class Bounds>
struct number<args::deferred<It, Bounds>> : std::is_integral<item<It>> {
  static void explain() { static_assert(number::value, "a size on the device must be an integer"); }
};

template <class Size>
struct bounded : std::bool_constant<is_cccl_deferred<Size> || !may_be_unbounded<Size>> {
  static void explain() {
    static_assert(bounded::value,
                  "a size on the device needs a capacity: args::deferred{count, args::bounds(0, capacity)}");
  }
};

template <class Size>
using size = all_of<number<Size>, bounded<Size>>;

// ---- Inputs.

template <class It>
struct input : std::bool_constant<!std::is_void_v<item<It>>> {
  static void explain() { static_assert(input::value, "an input must be a readable iterator"); }
};

/// Items that a user's function gets by reference need no value type.
template <class It>
struct indexable : std::bool_constant<has<indexed, It>> {
  static void explain() { static_assert(indexable::value, "the items must come through a random-access iterator"); }
};

template <class It>
struct integers : std::is_integral<item<It>> {
  static void explain() { static_assert(integers::value, "these sizes, counts or keys must be integers"); }
};

template <class... Its>
struct offsets : std::conjunction<std::is_integral<item<Its>>...> {
  static void explain() { static_assert(offsets::value, "segment offsets must be integers"); }
};

template <class It>
struct flags_as_bool : std::bool_constant<casts_to<item<It>, bool>> {
  static void explain() { static_assert(flags_as_bool::value, "flags must convert to bool"); }
};

template <class It>
using flags = unless<std::is_same_v<It, args::bitmask>, all_of<input<It>, flags_as_bool<It>>>;

template <class T>
struct ordered : std::bool_constant<has<less_result, T>> {
  static void explain() { static_assert(ordered::value, "the items need an operator <"); }
};

template <class T>
struct comparable : std::bool_constant<has<equal_result, T>> {
  static void explain() { static_assert(comparable::value, "the items need an operator =="); }
};

// ---- Outputs.

template <class It, class T>
struct output : std::bool_constant<needs::is_writable<It, T>()> {
  static void explain() {
    static_assert(output::value, "an output must be a writable iterator that takes the results");
  }
};

/// An output whose length depends on the data.
template <class It, class T>
struct sink : output<It, T> {};
template <class It, class T>
struct sink<args::bounded<It>, T> : output<It, T> {};

/// An output whose value type decides how the call computes.
template <class It>
struct typed_output : std::bool_constant<item_type<It>::is_named> {
  static void explain() { static_assert(typed_output::value, "an output must be an iterator with a value_type"); }
};

template <class It>
struct count : std::bool_constant<needs::is_writable<It, std::int64_t>()> {
  static void explain() { static_assert(count::value, "a count or an index must be a writable iterator of integers"); }
};

template <class It>
struct count_or_append : count<It> {};
template <class It>
struct count_or_append<args::append<It>> : count<It> {};

template <class It>
struct long_count : std::bool_constant<sizeof(item_or<It, std::int64_t>) >= 8> {
  static void explain() {
    static_assert(long_count::value, "the count must have 64 bits: it may exceed any input's size");
  }
};
template <class It>
struct long_count<args::append<It>> : long_count<It> {};

// ---- Functions.

template <class Operator>
struct no_stream : std::bool_constant<detail::may_be_operator<Operator>()> {
  static void explain() {
    static_assert(no_stream::value, "the stream is in an operator's place: pass {} for the default operator before it");
  }
};

template <class Function, class... Inputs>
struct callable_on : std::bool_constant<needs::takes_items_of<Function, Inputs...>()> {
  static void explain() {
    static_assert(callable_on::value, "the predicate, comparator or operator does not take the input's items");
  }
};

template <class Function, class... Inputs>
using function_of = unless<is_device_lambda<Function>, callable_on<Function, Inputs...>>;

/// A comparator or an equality that has a default.
template <class Operator, class Input>
using comparison = all_of<no_stream<Operator>, function_of<Operator, Input, Input>>;

}  // namespace needs

CUB_EXT_DETAIL_END
