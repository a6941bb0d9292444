// How kernels take the initial value of a scan or a reduction, and which type its partial results have.
#pragma once

#include <cub_ext/core/arguments.cuh>
#include <cub_ext/core/cccl_arguments.cuh>
#include <cub_ext/core/contract.cuh>
#include <cub_ext/core/operators.cuh>

CUB_EXT_DETAIL_BEGIN

// ---- Initial values. `get` gives the value, which `may_be_absent`, and `put` takes the total.

struct no_initial {
  static constexpr bool may_be_absent = true;

  template <class T>
  CUB_EXT_DEVICE maybe<T> get() const {
    return {};
  }
  template <class T>
  CUB_EXT_DEVICE void put(const T& /*total*/) const {}
};

template <class Value, class Holder>
struct held_initial {
  using value_type = Value;
  static constexpr bool may_be_absent = false;
  Holder holder;

  template <class T>
  CUB_EXT_DEVICE maybe<T> get() const {
    Holder own = holder;  // CCCL 2.8's `FutureValue` converts only if it is not const.
    const Value value = own;
    return detail::just(static_cast<T>(value));
  }
  template <class T>
  CUB_EXT_DEVICE void put(const T& /*total*/) const {}
};

template <class It>
struct carried_initial : held_initial<value_of<It>, FutureValue<value_of<It>, It>> {
  It where;

  template <class T>
  CUB_EXT_DEVICE void put(const T& total) const {
    *where = total;
  }
};

inline no_initial as_initial(no_initial none) { return none; }

template <class T>
auto as_initial(const T& value) {
  if constexpr (is_cccl_deferred<T>) {
    const FutureValue future(detail::unwrap(cccl_argument<T>::held(value)));
    return held_initial<typename decltype(future)::value_type, std::decay_t<decltype(future)>>{future};
  } else if constexpr (is_cccl_argument<T>) {
    using held = decltype(cccl_argument<T>::held(value));
    return held_initial<held, held>{cccl_argument<T>::held(value)};
  } else {
    return held_initial<T, T>{value};
  }
}

/// Our `FutureValue`, or CUB's.
template <template <class, class> class Future, class T, class It, class = typename Future<T, It>::iterator_type>
held_initial<T, Future<T, It>> as_initial(const Future<T, It>& value) {
  return {value};
}

template <class It, class Bounds>
auto as_initial(const args::deferred<It, Bounds>& value) {
  return detail::as_initial(FutureValue(detail::unwrap(value.where)));
}

template <class It>
auto as_initial(const args::carry<It>& value) {
  const auto where = detail::unwrap(value.where);
  return carried_initial<std::decay_t<decltype(where)>>{{FutureValue(where)}, where};
}

// ---- Inputs of scans and reductions.

template <class Initial, class Item>
struct initial_value {
  using type = typename Initial::value_type;
};
template <class Item>
struct initial_value<no_initial, Item> {
  using type = Item;
};

/// A reduction's result: its `total` folded into the `initial` value. It is `empty`'s value if both are absent.
template <class T, class Initial, class Empty, class Operator>
CUB_EXT_DEVICE maybe<T> result_of_reduction(const maybe<T>& total, Initial& initial, Empty& empty, Operator& op) {
  maybe<T> result = initial.template get<T>();
  if (total.present) result.append(total.get(), op);
  if (!result.present) result = empty.template get<T>();
  return result;
}

/// Stops a call whose host pass would launch another kernel than its device pass compiles.
template <bool PassesAgree>
constexpr void require_same_kernel() {
  static_assert(PassesAgree,
                "the host cannot see what this __device__ lambda returns: give it a trailing return type, or make it "
                "__host__ __device__");
}

template <class Operator, class Earlier, class Later>
auto yield_result() {
  using result = result_of<Operator, Earlier, Later>;
  detail::require_same_kernel<std::is_same_v<result, host_result_of<Operator, Earlier, Later>>>();
  return yielding<result>{};
}

/// CUB's rule: partial results have the type that the operator returns for the initial value and an item. Where it
/// takes no such pair, as for a `float` and a `__half`, the item is converted first. It is `void` if that fails too.
template <class Operator, class Initial, class Item>
auto find_accumulator() {
  if constexpr (is_callable<Operator, Initial, Item>) {
    return detail::yield_result<Operator, Initial, Item>();
  } else if constexpr (std::is_constructible_v<Initial, Item> && is_callable<Operator, Initial, Initial>) {
    return detail::yield_result<Operator, Initial, Initial>();
  } else {
    return yielding<void>{};
  }
}

template <class It>
struct input_traits {
  using item = value_of<It>;
  template <class Operator, class Initial, class Item = item>
  using accumulator =
      typename decltype(detail::find_accumulator<Operator, typename initial_value<Initial, Item>::type, Item>())::type;
  static auto items(It input) { return detail::unwrap_input(input); }
};

template <class Accumulator, class It>
struct input_traits<args::accumulated_input<Accumulator, It>> {
  using item = Accumulator;
  template <class Operator, class Initial, class Item = item>
  using accumulator = std::conditional_t<is_callable<Operator, const item&, const item&>, item, void>;
  static auto items(args::accumulated_input<Accumulator, It> input) { return detail::unwrap_input(input.items); }
};

template <class Input>
using item_of = typename input_traits<Input>::item;

template <class Input, class Operator, class Initial = no_initial>
using accumulator_of = typename input_traits<Input>::template accumulator<Operator, Initial>;

/// A call goes on only `if constexpr (is_found<Accumulator>())`, so that this is its only error.
template <class Accumulator>
constexpr bool is_found() {
  static_assert(!std::is_void_v<Accumulator>,
                "the operator does not take the initial value and an item: are the arguments in the right order?");
  return !std::is_void_v<Accumulator>;
}

CUB_EXT_DETAIL_END
