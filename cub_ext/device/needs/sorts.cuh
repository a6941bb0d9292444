// What sorts and top-k need of their types. arguments.cuh says what a need is.
#pragma once

#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/orders.cuh>
#include <cub_ext/warp/selection/tuning.cuh>

CUB_EXT_DETAIL_BEGIN

namespace needs {

template <class Field>
struct radix_number : std::bool_constant<is_radix_number<Field>> {
  static void explain() {
    static_assert(radix_number::value,
                  "a radix key, or each field that its decomposer gives, must be an integer or floating-point number");
  }
};

template <class Fields>
struct radix_fields : std::bool_constant<is_wrapped_in<cuda::std::tuple, Fields>> {
  static void explain() {
    static_assert(radix_fields::value, "a decomposer must return a cuda::std::tuple of references to the key's fields");
  }
};
template <class... Fields>
struct radix_fields<cuda::std::tuple<Fields...>> : all_of<radix_number<std::decay_t<Fields>>...> {};

template <class Key, class Decomposer = whole_key>
struct radix_key : radix_fields<result_of<Decomposer, Key&>> {};
template <class Key>
struct radix_key<Key, whole_key> : radix_number<std::remove_cv_t<Key>> {};

template <class Key, class Size, class Decomposer = whole_key>
using radix_sort = all_of<size<Size>, radix_key<Key, Decomposer>>;

/// The items of an array of values.
template <class Value>
struct sized : std::bool_constant<!std::is_void_v<Value>> {
  static void explain() { static_assert(sized::value, "values need a type: a pointer to void has none"); }
};

template <class Position>
struct positions : std::bool_constant<std::is_integral_v<Position> && !std::is_same_v<Position, bool>> {
  static void explain() { static_assert(positions::value, "positions must be integers"); }
};

template <class Key, class Size, class Count, class Begins, class Ends>
using segmented_sort = all_of<radix_sort<Key, Size>, size<Count>, offsets<Begins, Ends>>;

template <class Output>
struct read_back : std::bool_constant<input<Output>::value> {
  static void explain() {
    static_assert(read_back::value, "a sort reads its outputs back, so they must be readable iterators");
  }
};

template <class Input, class Output>
struct sorted_into : std::is_constructible<item<Output>, item<Input>> {
  static void explain() { static_assert(sorted_into::value, "a sort's inputs must convert to its outputs"); }
};

/// The keys or the values of a sort by a comparator.
template <class Input, class Output = Input>
using column = all_of<read_back<Output>, input<Input>, sorted_into<Input, Output>, output<Output, item<Output>>>;

template <class Input, class Output, class Size, class Less>
using comparison_sort = all_of<size<Size>, column<Input, Output>, comparison<Less, Output>>;

template <class KeyOf, class Input>
struct takes_item : std::bool_constant<is_device_lambda<KeyOf> || is_callable<KeyOf, item<Input>&>> {
  static void explain() { static_assert(takes_item::value, "the key function does not take the input's items"); }
};

template <class KeyOf>
struct shows_result : std::bool_constant<!hides_result<KeyOf>> {
  static void explain() {
    static_assert(shows_result::value,
                  "the host cannot see what this __device__ lambda returns: give it a trailing return type, or make it "
                  "__host__ __device__");
  }
};

template <class KeyOf, class Input, class Result = result_of<KeyOf, item<Input>&>>
inline constexpr bool returns_radix_key = is_radix_number<Result> || number_tuple<Result>::value;

template <class KeyOf, class Input>
struct gives_radix_key : std::bool_constant<returns_radix_key<KeyOf, Input>> {
  static void explain() {
    static_assert(gives_radix_key::value,
                  "a key function must return a number, or a cuda::std::tuple or pair of numbers, and a __device__ "
                  "function must name that type");
  }
};

template <class Input, class KeyOf>
using key_function = all_of<input<Input>, no_stream<KeyOf>, takes_item<KeyOf, Input>, shows_result<KeyOf>,
                            gives_radix_key<KeyOf, Input>>;

template <class Input, class Output, class Size, class KeyOf>
using sort_by = all_of<size<Size>, column<Input, Output>, key_function<Input, KeyOf>>;

template <class Input, class Position, class Size, class KeyOf>
using arg_sort_by = all_of<size<Size>, positions<Position>, key_function<Input, KeyOf>>;

// ---- Top-k.

/// A k, or a size that may differ between segments.
template <class Number>
struct segment_number : number<Number> {};
template <class It, class Bounds>
struct segment_number<args::deferred_sequence<It, Bounds>> : number<args::deferred<It, Bounds>> {};
template <class K>
struct segment_number<args::any_order<K>> : segment_number<K> {};

template <class Count>
struct on_host : std::bool_constant<!decltype(detail::as_any_size(std::declval<Count>()))::is_on_device> {
  static void explain() {
    static_assert(on_host::value,
                  "the number of segments comes from the host: give the unused ones a size of zero on the device");
  }
};

template <class Input, class Output>
using picked = all_of<input<Input>, output<Output, item<Input>>>;

template <class Output>
using picked_positions = all_of<typed_output<Output>, positions<item_or<Output, std::int64_t>>, count<Output>>;

template <class Key>
struct held_whole : std::bool_constant<moves_as_bytes<Key> && sizeof(Key) <= widest_compared_key> {
  static void explain() {
    static_assert(held_whole::value,
                  "keys under a comparator must be trivially copyable and have at most 96 bytes: choose among their "
                  "row numbers instead");
  }
};

template <class Order, class Key>
constexpr bool decomposes() {
  if constexpr (detail::is_decomposer<Order, Key>()) {
    return true;
  } else {
    return !is_device_lambda<Order> && is_callable<Order, Key&> && !is_callable<Order, Key&, Key&>;
  }
}

/// A decomposer or a comparator.
template <class Keys, class Order>
struct selection_order
    : std::conditional_t<
          needs::decomposes<Order, item<Keys>>(), radix_key<item<Keys>, Order>,
          unless<is_radix_order<Order, item<Keys>>, all_of<comparison<Order, Keys>, held_whole<item<Keys>>>>> {};

template <class Keys, class KeysOut, class Sizes, class K, class Order = whole_key>
using top_k = all_of<segment_number<Sizes>, bounded<Sizes>, segment_number<K>, picked<Keys, KeysOut>,
                     selection_order<Keys, Order>>;

template <class Keys, class KeysOut, class Sizes, class K, class Count, class Order = whole_key>
using batched_top_k = all_of<number<Count>, on_host<Count>, top_k<item<Keys>, item<KeysOut>, Sizes, K, Order>>;

}  // namespace needs

/// Tells the overloads that take an order from those that have a stream or an environment in its place.
template <class Order, class Key, class Reference = Key&>
using if_order = std::enable_if_t<
    is_callable<Order, Reference> || is_callable<Order, Reference, Reference> || needs::is_device_lambda<Order>, int>;

CUB_EXT_DETAIL_END
