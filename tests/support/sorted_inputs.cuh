// Two sorted inputs whose values are their positions, with outputs, and the comparison with a standard algorithm.
#pragma once

#include <cmath>
#include <iterator>
#include <numeric>

#include "draws.cuh"

namespace test {

template <class T>
struct sorted_inputs {
  /// Sizes are alike or very unequal. Keys range from all equal to nearly all distinct.
  explicit sorted_inputs(draw& random) : sorted_inputs(random, draw_sizes(random)) {}

  sorted_inputs(draw& random, std::size_t first_size, std::size_t second_size, std::uint64_t distinct)
      : first(random.sorted<T>(first_size, distinct), random.shift()),
        second(random.sorted<T>(second_size, distinct), random.shift()),
        first_values(positions(0, first_size), random.shift()),
        second_values(positions(first_size, second_size), random.shift()),
        keys_out(first_size + second_size, random.shift()),
        values_out(first_size + second_size, random.shift()) {}

  /// Runs `algorithm` as `std::merge` is run, on positions, and requires that the outputs hold what it chose.
  template <class Algorithm>
  std::size_t require_result(bool with_values, Algorithm algorithm) const {
    std::vector<T> keys = first.to_host();
    for (const T& key : second.to_host()) keys.push_back(key);
    const auto all = positions(0, keys.size());
    const std::uint32_t* const middle = all.data() + first.size();
    std::vector<std::uint32_t> chosen;
    algorithm(all.data(), middle, middle, all.data() + all.size(), std::back_inserter(chosen),
              [&](std::uint32_t a, std::uint32_t b) { return by_key{}(keys[a], keys[b]); });
    std::vector<T> expected;
    expected.reserve(chosen.size());
    for (const std::uint32_t position : chosen) expected.push_back(keys[position]);
    require_only(keys_out, expected);
    if (with_values) require_only(values_out, chosen);
    return chosen.size();
  }

  device_buffer<T> first, second;
  device_buffer<std::uint32_t> first_values, second_values;
  device_buffer<T> keys_out;
  device_buffer<std::uint32_t> values_out;

 private:
  struct sizes {
    std::size_t first, second;
    std::uint64_t distinct;
  };

  sorted_inputs(draw& random, sizes drawn) : sorted_inputs(random, drawn.first, drawn.second, drawn.distinct) {}

  static sizes draw_sizes(draw& random) {
    const std::size_t total = random.size<T>();
    const std::size_t part = random.below(total / (random.chance(3) ? 200 : 1) + 1);
    const std::uint64_t distinct = 1 + total / random.run_length();
    return random.chance(2) ? sizes{part, total - part, distinct} : sizes{total - part, part, distinct};
  }

  static std::vector<std::uint32_t> positions(std::size_t from, std::size_t count) {
    std::vector<std::uint32_t> made(count);
    std::iota(made.begin(), made.end(), static_cast<std::uint32_t>(from));
    return made;
  }
};

/// Keys that rise from zero, but for the NaNs among them.
inline std::vector<float> sorted_with_nans(draw& random) {
  std::vector<float> keys(random.size<float>());
  const std::size_t rarity = random.run_length();
  float next = 0;
  for (float& key : keys) key = random.chance(rarity) ? NAN : next += static_cast<float>(random.below(2));
  return keys;
}

}  // namespace test
