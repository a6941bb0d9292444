// A key's *code* is an integer that is equal and ordered where keys are, and from which the key can be restored.
#pragma once

#include <cub_ext/agent/sort/computed_keys.cuh>
#include <cub_ext/core/computed.cuh>

CUB_EXT_DETAIL_BEGIN

/// The fields of a key. A number is its own only field.
template <class Key, bool IsTuple = number_tuple<Key>::value>
struct key_parts {
  using fields = cuda::std::tuple<Key>;

  template <std::size_t Index>
  static CUB_EXT_DEVICE const Key& field(const Key& whole) {
    return whole;  // NOLINT(bugprone-return-const-ref-from-parameter): it is used within the caller's expression.
  }
};

template <class Key>
struct key_parts<Key, true> {
  using fields = typename number_tuple<Key>::values;

  template <std::size_t Index>
  static CUB_EXT_DEVICE cuda::std::tuple_element_t<Index, fields> field(const Key& whole) {
    return cuda::std::get<Index>(whole);
  }
};

template <class Key, class Fields = typename key_parts<Key>::fields,
          class Indices = std::make_index_sequence<cuda::std::tuple_size<Fields>::value>>
struct key_coding;

/// An integer of up to 8 bytes is its own code. Any other code has the ordered bits of each field, the first on top.
template <class Key, class... Fields, std::size_t... Index>
struct key_coding<Key, cuda::std::tuple<Fields...>, std::index_sequence<Index...>> {
  static constexpr int bytes = (bytes_of<Fields> + ...);
  static constexpr bool is_own_code = std::is_integral_v<Key> && !std::is_same_v<Key, bool> && bytes <= 8;

  /// Only such codes go into a table, as one atomic must write them.
  static constexpr bool fits_word = bytes <= 8;

  using word = unsigned_of<bytes <= 4 ? 4 : 8>;
  using packed = std::conditional_t<fits_word, word, wide_integer<divide_up(bytes, 4)>>;
  using code = std::conditional_t<is_own_code, Key, packed>;
  using order = radix_order<code, std::conditional_t<fits_word, whole_key, integer_words>>;

  static order sort_order() { return order(/*descending=*/false, {}, 0, 8 * bytes); }

  static CUB_EXT_DEVICE code encode(const Key& key) {
    if constexpr (is_own_code) {
      return key;
    } else {
      code made{};
      (put<Index>(made, detail::ordered_bits(key_parts<Key>::template field<Index>(key))), ...);
      return made;
    }
  }

  static CUB_EXT_DEVICE Key decode(const code& made) {
    if constexpr (is_own_code) {
      return made;
    } else {
      return Key(take<Index, Fields>(made)...);
    }
  }

 private:
  /// The fields after it lie below it, and a code's least significant byte comes first.
  template <std::size_t Field>
  static constexpr int offset_of = ((Index > Field ? bytes_of<Fields> : 0) + ...);

  template <std::size_t Field, class Bits>
  static CUB_EXT_DEVICE void put(code& made, Bits bits) {
    memcpy(reinterpret_cast<unsigned char*>(&made) + offset_of<Field>, &bits, sizeof bits);
  }

  template <std::size_t Field, class Number>
  static CUB_EXT_DEVICE Number take(const code& made) {
    std::conditional_t<sizeof(Number) == 16, __uint128_t, unsigned_of<sizeof(Number)>> bits = 0;
    memcpy(&bits, reinterpret_cast<const unsigned char*>(&made) + offset_of<Field>, sizeof bits);
    return detail::number_with_ordered_bits<Number>(bits);
  }
};

struct same_code {
  template <class Code>
  CUB_EXT_DEVICE bool operator()(const Code& a, const Code& b) const {
    if constexpr (std::is_integral_v<Code>) {
      return a == b;
    } else {
      return !(a < b) && !(b < a);
    }
  }
};

template <class Keys>
struct code_at {
  using coding = key_coding<value_of<Keys>>;
  Keys keys;

  CUB_EXT_DEVICE typename coding::code operator()(std::int64_t row) {
    return coding::encode(static_cast<value_of<Keys>>(keys[row]));
  }
};

/// The codes of some keys, as an input. An array of integers stays an array.
template <class Keys>
auto codes_of(Keys keys) {
  using coding = key_coding<value_of<Keys>>;
  if constexpr (coding::is_own_code && points_to<Keys, value_of<Keys>>) {
    return static_cast<const value_of<Keys>*>(keys);
  } else {
    return computed<typename coding::code, code_at<Keys>>{{keys}};
  }
}

/// An output that calls `write(position, item)` for each assignment.
template <class T, class Write>
struct written_by {
  using value_type = T;

  struct reference {
    Write write;
    std::int64_t position;

    CUB_EXT_DEVICE void operator=(const T& item) { write(position, item); }
  };

  Write write;
  std::int64_t first = 0;

  CUB_EXT_DEVICE reference operator[](std::int64_t index) const { return {write, first + index}; }
  CUB_EXT_HOST_DEVICE written_by operator+(std::int64_t steps) const { return {write, first + steps}; }
};

/// Writes the key that a code stands for to a sink, if there is room.
template <class Key, class Sink>
struct key_writer {
  Sink sink;

  CUB_EXT_DEVICE void operator()(std::int64_t group, const typename key_coding<Key>::code& code) {
    if (sink.room(group, 1) > 0) sink.items[group] = key_coding<Key>::decode(code);
  }
};

CUB_EXT_DETAIL_END
