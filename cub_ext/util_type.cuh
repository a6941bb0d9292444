// CUB's small types: `DoubleBuffer`, `FutureValue`, `KeyValuePair`, `NullType` and `Uninitialized`.
#pragma once

#include <cub_ext/core/arguments.cuh>
#include <cub_ext/warp/logical_warp.cuh>

namespace cub_ext {

/// Room for a `T` that runs no constructor, so that it can be `__shared__` or a member of a union.
template <class T>
struct Uninitialized {
  detail::uninitialized<T> storage;

  CUB_EXT_HOST_DEVICE T& Alias() { return storage.get(); }
};

}  // namespace cub_ext
