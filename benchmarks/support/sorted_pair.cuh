// Two sorted inputs with values, and room for any merge of them.
#pragma once

#include "inputs.cuh"

namespace bench {

template <class T>
struct random_gap {
  unsigned largest;
  std::uint64_t seed;

  __device__ T operator()(std::int64_t index) const { return 1 + uniform<T>{largest, seed}(index); }
};

/// Keys start out interleaved at random. About a quarter of them have a match in the other input.
template <class T>
struct sorted_pair {
  explicit sorted_pair(std::int64_t first_size = large / 2, std::int64_t second_size = large / 2)
      : first(first_size),
        second(second_size),
        first_values(first_size),
        second_values(second_size),
        out(first_size + second_size),
        values_out(first_size + second_size) {
    const std::int64_t most = std::max(first_size, second_size);
    fill_sorted(first, random_gap<T>{static_cast<unsigned>(7 * most / first_size), 1});
    fill_sorted(second, random_gap<T>{static_cast<unsigned>(7 * most / second_size), 2});
    fill(first_values, uniform<T>{1000000, 3});
    fill(second_values, uniform<T>{1000000, 4});
  }

  buffer<T> first, second, first_values, second_values, out, values_out;
  buffer<std::int64_t> count{1};
};

}  // namespace bench
