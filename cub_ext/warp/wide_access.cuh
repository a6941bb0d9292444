// Moves a value or an array between registers and memory, in the widest equal words that divide it.
#pragma once

#include <cub_ext/core/maybe.cuh>

namespace cub_ext::detail {

template <class T>
struct alignas(access_width(bytes_of<T>)) wide_word {
  static constexpr int bytes = access_width(bytes_of<T>);
  static constexpr int count = bytes_of<T> / bytes;

  unsigned_of<smaller(bytes, 4)> parts[divide_up(bytes, 4)];
};

/// `address(offset)` gives the place of the word that starts `offset` bytes into `value`, aligned to the word's size.
template <class T, class Address>
CUB_EXT_DEVICE void read_wide(T& value, Address address) {
  using word = wide_word<T>;
  word words[word::count];
#pragma unroll
  for (int index = 0; index < word::count; ++index) {
    words[index] = *reinterpret_cast<const word*>(address(index * word::bytes));
  }
  memcpy(static_cast<void*>(&value), words, sizeof(T));
}

template <class T, class Address>
CUB_EXT_DEVICE void write_wide(const T& value, Address address) {
  using word = wide_word<T>;
  word words[word::count];
  memcpy(words, static_cast<const void*>(&value), sizeof(T));
#pragma unroll
  for (int index = 0; index < word::count; ++index) {
    *reinterpret_cast<word*>(address(index * word::bytes)) = words[index];
  }
}

/// Whether the items behind an `It` can move to or from an array of `T` as bytes.
template <class It, class T>
inline constexpr bool is_plain_memory =
    std::is_trivially_copyable_v<T> && (std::is_same_v<It, T*> || std::is_same_v<It, const T*>);

}  // namespace cub_ext::detail
