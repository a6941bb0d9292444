// A user's shared library, with default visibility. The build makes several, with different flags.
#include <cub_ext/device/one_call.cuh>

template <int Library>
struct own_plus {
  __device__ int operator()(int earlier, int later) const { return earlier + later; }
};

/// Scans twice: by a call that every library has, and by one that is this library's own.
extern "C" void scan_twice(int* items, int size, const cub_ext::env& where) {
  cub_ext::inclusive_scan(cub_ext::args::counted(items, size), items, {}, where);
  cub_ext::inclusive_scan(cub_ext::args::counted(items, size), items, own_plus<LIBRARY>{}, where);
}

extern "C" cudaMemPool_t scratch_pool() { return cub_ext::detail::current_pool(); }
