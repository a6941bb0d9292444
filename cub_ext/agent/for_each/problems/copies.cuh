// Makes copies of items in temporary storage by their constructor, and destroys them.
#pragma once

#include <cub_ext/core/originals.cuh>

CUB_EXT_DETAIL_BEGIN

template <class T, class In>
struct constructing_copies {
  In in;
  T* copies;

  CUB_EXT_DEVICE void visit(std::int64_t index) {
    ::new (static_cast<void*>(copies + index)) T(static_cast<T>(detail::raw_reference(in[index], 0)));
  }
};

template <class T>
struct destroying_copies {
  T* copies;

  CUB_EXT_DEVICE void visit(std::int64_t index) const { copies[index].~T(); }
};

/// Keeps a size that is on the device, which the call's own count may overwrite.
template <class Size>
struct keeping_size {
  Size size;
  std::int64_t* kept;

  CUB_EXT_DEVICE void visit(std::int64_t /*index*/) const { *kept = size.get(); }
};

CUB_EXT_DETAIL_END
