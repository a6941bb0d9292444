// Keys of any number type, and their order.
#pragma once

#include <cuda/std/tuple>

#include "sorts.cuh"

namespace test {

using wide = __uint128_t;

struct reading {
  std::int16_t station;
  std::uint16_t unused;
  float level;
};

struct by_level_and_station {
  __host__ __device__ cuda::std::tuple<float&, std::int16_t&> operator()(reading& key) const {
    return {key.level, key.station};
  }
};

/// A number that orders as the key must, worked out by other means than the library's.
template <class Key>
wide ordinal(const Key& key) {
  constexpr wide sign = wide{1} << (8 * sizeof(Key) - 1);
  wide bits = 0;
  std::memcpy(&bits, &key, sizeof key);
  if constexpr (std::is_same_v<Key, reading>) {
    return ordinal(key.level) << 16 | ordinal(key.station);
  } else if constexpr (cuda::std::is_integral_v<Key>) {
    return static_cast<wide>(key) + (cuda::std::is_signed_v<Key> ? sign : 0);
  } else {
    return bits > sign ? sign - 1 - (bits - sign) : sign + bits % sign;
  }
}

template <class Key>
struct radix_case {
  static constexpr int bits = std::is_same_v<Key, reading> ? 48 : 8 * sizeof(Key);
  std::vector<Key> keys;
  bool descending;
  int begin_bit = 0, end_bit = bits;

  radix_case(draw& random, std::size_t size) : keys(size), descending(random.chance(2)) {
    const auto low = key_bits(random, size, 8 * sizeof(Key));
    const auto high = key_bits(random, size, 64);
    for (std::size_t index = 0; index < size; ++index) {
      const wide whole = wide{high[index]} << 64 | low[index];
      std::memcpy(static_cast<void*>(&keys[index]), &whole, sizeof(Key));
    }
    if (!random.chance(3)) return;
    begin_bit = static_cast<int>(random.below(random.chance(2) ? 4 : bits));
    end_bit = begin_bit + static_cast<int>(random.below(bits - begin_bit + 1));
  }

  /// Of the items from `first` up to `last`.
  std::vector<std::size_t> order(std::size_t first, std::size_t last) const {
    std::vector<wide> numbers(last - first);
    for (std::size_t index = first; index < last && end_bit > begin_bit; ++index)
      numbers[index - first] =
          (descending ? ~ordinal(keys[index]) : ordinal(keys[index])) >> begin_bit << (128 - end_bit + begin_bit);
    auto found = stable_order(last - first, [&](std::size_t a, std::size_t b) { return numbers[a] < numbers[b]; });
    for (std::size_t& position : found) position += first;
    return found;
  }
};

}  // namespace test
