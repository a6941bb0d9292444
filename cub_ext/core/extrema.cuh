// `minimum` and `maximum`. They are libcu++'s, so that the kernels know them when a user passes them. Before CCCL 2.8
// it has none.
#pragma once

#include <cuda/functional>

#include <cub_ext/core/config.cuh>

namespace cub_ext::detail {

#if CCCL_VERSION >= 2008000

using cuda::maximum;
using cuda::minimum;

#else

template <class = void>
struct minimum {
  template <class A, class B>
  CUB_EXT_HOST_DEVICE std::common_type_t<A, B> operator()(const A& a, const B& b) const {
    return a < b ? a : b;
  }
};

template <class = void>
struct maximum {
  template <class A, class B>
  CUB_EXT_HOST_DEVICE std::common_type_t<A, B> operator()(const A& a, const B& b) const {
    return a < b ? b : a;
  }
};

#endif

}  // namespace cub_ext::detail
