// Lays out a block's dynamic shared memory, where sizes are known only at run time.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// Deals out a block's dynamic shared memory. The host makes the same calls, from null, to learn how much it needs.
struct shared_carver {
  unsigned char* memory;
  int used = 0;

  template <class T>
  CUB_EXT_HOST_DEVICE T* take(int count) {
    constexpr int alignment = alignof(T) < vector_bytes ? vector_bytes : alignof(T);
    const int start = (used + alignment - 1) & -alignment;
    used = start + count * bytes_of<T>;
#if defined(__CUDA_ARCH__)
    return reinterpret_cast<T*>(memory + start);
#else
    return memory == nullptr ? nullptr : reinterpret_cast<T*>(memory + start);
#endif
  }
};

/// The shared memory of a `Layout` that is made of a carver and these arguments.
template <class Layout, class... Arguments>
int carved_bytes(Arguments... arguments) {
  shared_carver carver{nullptr};
  static_cast<void>(Layout(carver, arguments...));
  return carver.used;
}

CUB_EXT_DETAIL_END
