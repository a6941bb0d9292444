// For-each problems that come before and after a sort by a key function.
#pragma once

#include <cub_ext/agent/sort/orders/tuples.cuh>
#include <cub_ext/core/no_values.cuh>

CUB_EXT_DETAIL_BEGIN

/// The radix order of what a key function returns: a number, or a tuple or a pair of numbers.
template <class Result, bool IsTuple = number_tuple<Result>::value>
struct computed_key {
  using key = Result;
  using order = radix_order<key, whole_key>;
};

template <class Result>
struct computed_key<Result, true> {
  using key = typename number_tuple<Result>::values;
  using order = radix_order<key, tuple_fields>;
};

/// References to the words of a `wide_integer`, the most significant first.
template <int Words, class Indices = std::make_index_sequence<Words>>
struct word_references;

template <int Words, std::size_t... Index>
struct word_references<Words, std::index_sequence<Index...>> {
  using tuple = cuda::std::tuple<std::enable_if_t<(Index < Words), std::uint32_t&>...>;

  static CUB_EXT_DEVICE tuple of(wide_integer<Words>& number) { return tuple(number.words[Words - 1 - Index]...); }
};

/// The decomposer of a `wide_integer`.
struct integer_words {
  template <int Words>
  CUB_EXT_DEVICE typename word_references<Words>::tuple operator()(wide_integer<Words>& number) const {
    return word_references<Words>::of(number);
  }
};

/// Reads each item once, and writes the number that orders it. It also writes the item to `copies` and its position to
/// `positions`, either of which may be `no_values`.
template <class Items, class KeyOf, class Computed, class Copies, class Positions>
struct computing_keys {
  using item = value_of<Items>;

  Items items;
  KeyOf key_of;
  typename Computed::order order;
  typename Computed::order::projection* numbers;
  Copies copies;
  Positions positions;
  bool needs_copies;

  CUB_EXT_DEVICE void visit(std::int64_t index) {
    item own = items[index];
    if constexpr (are_given<Copies>) {
      if (needs_copies) copies[index] = own;
    }
    if constexpr (are_given<Positions>) positions[index] = static_cast<value_of<Positions>>(index);
    numbers[index] = order.project(typename Computed::key(key_of(own)));
  }
};

/// Assigns to an array of items that move as bytes, and has no objects yet.
template <class Item>
struct item_room {
  uninitialized<Item>* items;

  struct slot {
    uninitialized<Item>& room;
    CUB_EXT_DEVICE void operator=(const Item& item) const { room.set(item); }  // NOLINT(*-assign-operator): a proxy's.
  };

  CUB_EXT_DEVICE slot operator[](std::int64_t index) const { return {items[index]}; }
};

template <class Item, class Output>
struct gathering_items {
  const Item* items;
  const std::uint32_t* positions;
  Output output;

  CUB_EXT_DEVICE void visit(std::int64_t index) {
    uninitialized<Item> own;
    own.set(items[positions[index]]);
    output[index] = own.get();
  }
};

CUB_EXT_DETAIL_END
