// Operators on the pairs of an `ArgIndexInputIterator`. They take our `KeyValuePair` or CUB's.
#pragma once

#include <cub_ext/util_type.cuh>

namespace cub_ext {

/// The pair with the lesser value, or among equal values the one with the lesser key.
struct ArgMin {
  template <class Pair>
  CUB_EXT_HOST_DEVICE Pair operator()(const Pair& a, const Pair& b) const {
    return b.value < a.value || (a.value == b.value && b.key < a.key) ? b : a;
  }
};

/// The pair with the greater value, or among equal values the one with the lesser key.
struct ArgMax {
  template <class Pair>
  CUB_EXT_HOST_DEVICE Pair operator()(const Pair& a, const Pair& b) const {
    return b.value > a.value || (a.value == b.value && b.key < a.key) ? b : a;
  }
};

}  // namespace cub_ext
