// The keys that the sorts are timed on.
#pragma once

#include "inputs.cuh"

namespace bench {

enum class keys : std::uint8_t {
  uniform,
  normal,
  ascending,
  nearly_ascending,
  descending,
  all_equal,
  two_values,
  few_bits,
  thousand_values,
  crowded,
  ids,
  zipf,
  edges,
  tile_and_depth,
};

inline std::string name_of(keys shape) {
  const char* const names[] = {"uniform",   "normal",      "ascending",    "nearly ascending", "descending",
                               "all equal", "two values",  "few bits set", "1000 values",      "crowded",
                               "ids",       "hashed Zipf", "graph edges",  "tile and depth"};
  return names[static_cast<int>(shape)];
}

template <class Key>
struct sort_key {
  keys shape;
  std::int64_t size;

  __device__ Key operator()(std::int64_t index) const {
    const std::uint64_t bits = random_bits(index);
    const std::uint64_t other = random_bits(bits);
    const double share = (static_cast<double>(bits >> 11) + 0.5) * 0x1p-53;
    const auto rank = static_cast<std::uint64_t>(exp2(24 * share));  // Rank r has a share of about 1 / r.
    switch (shape) {
      case keys::uniform:
        return static_cast<Key>(bits);
      case keys::normal:
        return static_cast<Key>(normcdfinv(share));
      case keys::ascending:
        return static_cast<Key>(13 * index);
      case keys::nearly_ascending:
        return static_cast<Key>(13 * index + bits % 4096);
      case keys::descending:
        return static_cast<Key>(13 * (size - index));
      case keys::all_equal:
        return static_cast<Key>(random_bits(0));
      case keys::two_values:
        return static_cast<Key>(random_bits(bits % 2));
      case keys::few_bits:
        return static_cast<Key>(bits & other & random_bits(other));
      case keys::thousand_values:
        return static_cast<Key>(bits % 1000);
      case keys::crowded:  // Nine keys in ten lie in one of a few narrow ranges.
        return static_cast<Key>(other % 10 == 0 ? bits : random_bits(other % 7) + bits % 100000);
      case keys::ids:
        return static_cast<Key>(bits % 50000000);
      case keys::zipf:
        return static_cast<Key>(random_bits(rank));
      case keys::edges:
        return static_cast<Key>(rank << 24 | other >> 40);
      default:
        return static_cast<Key>((other % 8160) << 32 | __float_as_uint(static_cast<float>(0.5 + 100 * share)));
    }
  }
};

struct position {
  __device__ unsigned operator()(std::int64_t index) const { return static_cast<unsigned>(index); }
};

/// Keys, their positions as values, and room for the results.
template <class Key>
struct unsorted {
  template <class Make>
  unsorted(int size, bool has_values, Make make)
      : in(size, make), out(size), values_in(has_values ? size : 0, position{}), values_out(has_values ? size : 0) {}
  unsorted(int size, bool has_values, keys shape) : unsorted(size, has_values, sort_key<Key>{shape, size}) {}

  void measure(const std::string& name, const call& ours, const call& peer) const {
    bench::measure({name, ours, peer, {out, values_out}, exactly(0), timing::compute});
  }

  buffer<Key> in, out;
  buffer<unsigned> values_in, values_out;
};

}  // namespace bench
