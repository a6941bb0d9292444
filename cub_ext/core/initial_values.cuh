// How kernels take the initial value of a scan or a reduction, and which type its partial results have.
#pragma once

#include <cub_ext/core/arguments.cuh>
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
    const Value value = holder;
    return just(static_cast<T>(value));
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
held_initial<T, T> as_initial(const T& value) {
  return {value};
}

/// Our `FutureValue`, or CUB's.
template <template <class, class> class Future, class T, class It, class = typename Future<T, It>::iterator_type>
held_initial<T, Future<T, It>> as_initial(const Future<T, It>& value) {
  return {value};
}

template <class It, class Bounds>
auto as_initial(const args::deferred<It, Bounds>& value) {
  return as_initial(FutureValue(unwrap(value.where)));
}

template <class It>
auto as_initial(const args::carry<It>& value) {
  const auto where = unwrap(value.where);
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

/// CUB's rule: partial results have the type that the operator returns for the initial value and an item.
template <class It>
struct input_traits {
  using item = value_of<It>;
  template <class Operator, class Initial, class Item = item>
  using accumulator = result_of<Operator, typename initial_value<Initial, Item>::type, Item>;
  static auto items(It input) { return unwrap_input(input); }
};

template <class Accumulator, class It>
struct input_traits<args::accumulated_input<Accumulator, It>> {
  using item = Accumulator;
  template <class Operator, class Initial, class Item = item>
  using accumulator = Accumulator;
  static auto items(args::accumulated_input<Accumulator, It> input) { return unwrap_input(input.items); }
};

template <class Input>
using item_of = typename input_traits<Input>::item;

template <class Input, class Operator, class Initial = no_initial>
using accumulator_of = typename input_traits<Input>::template accumulator<Operator, Initial>;

CUB_EXT_DETAIL_END
