// What a fold needs whose operator `commutes`, and whose lanes therefore take striped items.
#pragma once

#include <cuda/std/limits>

#include <cub_ext/warp/reduce_steps.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Operator, class T>
CUB_EXT_DEVICE constexpr T identity_of() {
  if (is_built_in<minimum, Operator, T>) return (cuda::std::numeric_limits<T>::max)();
  if (is_built_in<maximum, Operator, T>) return cuda::std::numeric_limits<T>::lowest();
  return static_cast<T>(-0.0);  // Adding 0.0 would lose the sign of -0.0.
}

/// A sum must not fuse with an iterator's multiplication, or its bits would differ from those of stored products.
template <class Operator, class T>
CUB_EXT_DEVICE T combine_unfused(Operator& op, T earlier, T later) {
  if constexpr (std::is_same_v<T, float>) {
    return __fadd_rn(earlier, later);
  } else if constexpr (std::is_same_v<T, double>) {
    return __dadd_rn(earlier, later);
  } else {
    return static_cast<T>(op(earlier, later));
  }
}

CUB_EXT_DETAIL_END
