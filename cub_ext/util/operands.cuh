// The forms in which kernels take a call's arguments. Each plain form compiles to nothing but the value itself.
#pragma once

#include <cub_ext/util/arguments.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

// ---- Sizes. A negative capacity marks an invalid one.

struct host_size {
  static constexpr bool is_on_device = false;
  std::int64_t capacity;
  CUB_EXT_HOST_DEVICE std::int64_t get() const { return capacity; }
};

template <class It>
struct device_size {
  static constexpr bool is_on_device = true;
  std::int64_t capacity;
  std::int64_t lowest;
  It where;

  CUB_EXT_DEVICE std::int64_t get() const {
    const value_of<It> count = *where;
    if (count > 0 && static_cast<std::uint64_t>(count) > static_cast<std::uint64_t>(capacity)) return capacity;
    return larger(static_cast<std::int64_t>(count), lowest);
  }
};

template <class Size>
host_size as_size(Size size) {
  return {static_cast<std::int64_t>(size)};
}

template <class It, class Bounds>
auto as_size(args::deferred<It, Bounds> size) {
  static_assert(std::is_same_v<Bounds, args::bounds>,
                "a size on the device needs a capacity: args::deferred{count, args::bounds(0, capacity)}");
  static_assert(std::is_integral_v<value_of<It>>, "a size on the device must be an integer");
  const auto [lowest, highest] = size.limits;
  const auto where = unwrap(size.where);
  return device_size<std::decay_t<decltype(where)>>{lowest <= highest ? highest : -1, larger<std::int64_t>(lowest, 0),
                                                    where};
}

template <class Size>
inline constexpr bool is_size = std::is_convertible_v<Size, std::int64_t>;
template <class It, class Bounds>
inline constexpr bool is_size<args::deferred<It, Bounds>> = true;

/// Tells overloads apart: `Size` is a size, and none of `Others` is one.
template <class Size, class... Others>
using if_size = std::enable_if_t<is_size<Size> && !(is_size<Others> || ...), int>;

/// Keeps a stream out of an optional operator's place.
template <class Operator>
using if_not_stream =
    std::enable_if_t<!std::is_convertible_v<Operator, cudaStream_t> && !std::is_integral_v<Operator>, int>;

// ---- Initial values. `get` gives the value, if any; `put` takes the total.

/// Also the base of initial values that may turn out to be absent.
struct no_initial {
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

template <class Input, class Operator, class Initial = no_initial>
using accumulator_of = typename input_traits<Input>::template accumulator<Operator, Initial>;

// ---- Outputs whose length depends on the data. `room` says how many of `count` items fit at position `first`.

template <class It>
struct open_sink {
  using iterator = It;
  It items;

  bool valid() const { return true; }
  CUB_EXT_DEVICE int room(std::int64_t /*first*/, int count) const { return count; }
};

template <class It>
struct bounded_sink {
  using iterator = It;
  It items;
  std::int64_t capacity;

  bool valid() const { return capacity >= 0; }
  CUB_EXT_DEVICE int room(std::int64_t first, int count) const {
    return static_cast<int>(clamp<std::int64_t>(capacity - first, 0, count));
  }
};

template <class It>
auto as_sink(It items) {
  return open_sink<decltype(unwrap(items))>{unwrap(items)};
}

template <class It>
auto as_sink(args::bounded<It> output) {
  return bounded_sink<decltype(unwrap(output.items))>{unwrap(output.items), output.capacity};
}

// ---- Counts. `start` is the position of the first output item; `put` takes the position after the last.

template <class It, bool Appends>
struct counter {
  static constexpr bool appends = Appends;
  It where;

  CUB_EXT_DEVICE std::int64_t start() const {
    if constexpr (Appends) {
      const value_of<It> count = *where;
      return larger<std::int64_t>(static_cast<std::int64_t>(count), 0);
    } else {
      return 0;
    }
  }

  CUB_EXT_DEVICE void put(std::int64_t count, int slot = 0) { where[slot] = count; }
};

template <class It>
auto as_counter(It count) {
  return counter<decltype(unwrap(count)), false>{unwrap(count)};
}

template <class It>
auto as_counter(args::append<It> count) {
  return counter<decltype(unwrap(count.count)), true>{unwrap(count.count)};
}

/// Whether a size is read from where the count is written, which calls that append and set operations refuse.
template <class Size, class Counter>
bool is_read_from(const Size& /*size*/, const Counter& /*count*/) {
  return false;
}

template <class Size, class Count, bool Appends>
bool is_read_from(const device_size<Size*>& size, const counter<Count*, Appends>& count) {
  return size.where != nullptr && static_cast<const void*>(size.where) == count.where;
}

/// The checks on the arguments of a call that writes at most one item for each that it reads.
template <class Size, class Count, class... Outputs>
bool can_write(Size size, Count count, Outputs... outputs) {
  const auto target = as_counter(count);
  return (as_sink(outputs).valid() && ...) && !(target.appends && is_read_from(as_size(size), target));
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail
