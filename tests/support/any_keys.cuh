// Unsorted keys for groupings and joins, and thresholds that send few rows down each of their routes.
#pragma once

#include <cuda/std/tuple>

#include "sorts.cuh"

namespace test {

/// A key of 10 bytes, which fits no table.
using wide_key = cuda::std::tuple<std::int16_t, double>;

/// Different numbers give different keys, of both signs.
template <class Key>
Key key_numbered(std::uint32_t number) {
  const auto mixed = static_cast<std::int32_t>(number % 2 == 0 ? number / 2 : ~(number / 2));
  if constexpr (std::is_arithmetic_v<Key>) {
    return static_cast<Key>(mixed);
  } else {
    using first = cuda::std::tuple_element_t<0, Key>;
    using second = cuda::std::tuple_element_t<1, Key>;
    const std::int32_t quotient = mixed / 3;
    return Key(static_cast<first>(mixed % 3), static_cast<second>(quotient));
  }
}

/// Up to `kinds` keys: even, skewed, in runs, or with a few frequent ones that come late.
template <class Key>
std::vector<Key> unsorted_keys(draw& random, std::size_t count, std::size_t kinds) {
  const std::size_t shape = random.below(4);
  std::vector<Key> keys;
  for (std::size_t row = 0; row < count; ++row) {
    std::size_t number = random.below(kinds);
    if (shape == 1) number >>= random.below(16);
    if (shape == 2) number = row * kinds / count;
    if (shape == 3 && row > count / 3) number = kinds + random.below(2);
    keys.push_back(key_numbered<Key>(static_cast<std::uint32_t>(number)));
  }
  return keys;
}

/// Any size tries the table. A low limit on probes stands for keys that were chosen against the hash.
inline planning table_planning(draw& random) {
  planning made;
  if (!random.chance(8)) made.thresholds.tabled_rows = 0;
  if (random.chance(4)) made.thresholds.table_probes = 1;
  if (random.chance(3)) made.thresholds.table_shared_bytes = 0;
  if (!random.chance(4)) made.thresholds.guest_items = 0;
  return made;
}

}  // namespace test
